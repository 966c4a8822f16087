// Draws a page's Mermaid diagrams. Whatever fails, the diagram's source stays in view.
(() => {
  "use strict";
  const { source, hash } = document.currentScript.dataset;
  const blocks = [...document.querySelectorAll(".mem-diagram")];
  let drawn = 0;

  async function draw() {
    const theme = document.body.dataset.mdColorScheme === "slate" ? "dark" : "default";
    window.mermaid.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme });
    for (const block of blocks) {
      try {
        const { svg } = await window.mermaid.render(`mem-diagram-${drawn++}`, block.querySelector("code").textContent);
        const figure = block.querySelector(".mem-drawing") ?? block.appendChild(document.createElement("div"));
        Object.assign(figure, { className: "mem-drawing", innerHTML: svg, tabIndex: 0 });
        // Mermaid shrinks a wide diagram to fit. Below this size its labels cannot be read, so it scrolls.
        const drawing = figure.querySelector("svg");
        if (drawing?.viewBox.baseVal?.width) drawing.style.minWidth = `${drawing.viewBox.baseVal.width * 0.75}px`;
        block.querySelector("pre").hidden = true;
      } catch (error) {
        console.warn(error);
      }
    }
  }

  function start() {
    // A diagram's labels and styles can name images and fonts on other hosts.
    const content = ["img", "font", "media"].map((kind) => `${kind}-src 'self' file: data:`).join(";");
    document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }));
    new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
    draw();
  }

  const checked = hash ? { integrity: hash, crossOrigin: "anonymous" } : {};
  document.head.append(Object.assign(document.createElement("script"), checked, { src: source, referrerPolicy: "no-referrer", onload: start }));
})();
