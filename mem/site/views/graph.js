// Draws the graph. Each page takes one cell of a grid, so labels cannot collide.
(() => {
  "use strict";
  const [canvas, form, count, legend, rest, data] = ["graph", "filters", "count", "legend", "rest", "nodes"].map(
    (name) => document.getElementById(`mv-${name}`),
  );
  const FACETS = ["folder", "tag", "workstream"];
  const COLOURS = ["#4c7fe8", "#e8833a", "#2fa66a", "#c457c9", "#e5484d", "#1fa7b8", "#b59a1c", "#8a6d5a"];
  const ROW_HEIGHT = 84;
  const MAX_PAGES = 48;

  const nodes = JSON.parse(data.textContent); // the most linked first
  for (const node of nodes) node.near = new Set();
  for (const node of nodes) {
    for (const other of node.links.map((number) => nodes[number])) {
      node.near.add(other);
      other.near.add(node);
    }
  }
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const area = (node) => node.folder[0] ?? "top level";
  const areas = [...new Set(nodes.map(area))];
  const colour = (name) => COLOURS[areas.indexOf(name)] ?? "#8b8d98";

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  function dot(name, size) {
    const made = element("i", {});
    made.style.cssText = `--colour: ${colour(name)}; --size: ${size}px`;
    return made;
  }

  // Where room is short, the last give way: a match's neighbours, or else pages without links.
  function matching() {
    const passes = (node, facet) => !form[facet].value || node[facet].includes(form[facet].value);
    const kept = nodes.filter((node) => FACETS.every((facet) => passes(node, facet)));
    const words = plain(form.around.value).split(/\s+/).filter(Boolean);
    if (!words.length) return { found: kept, hits: new Set() };
    const hits = new Set(kept.filter((node) => words.every((word) => plain(node.title).includes(word))));
    const beside = kept.filter((node) => [...node.near].some((other) => hits.has(other)));
    return { found: [...new Set([...hits, ...beside])], hits };
  }

  function describe(found, shown, hits) {
    const pages = (number) => `${number} ${number === 1 ? "page" : "pages"}`;
    const left = found.slice(shown.length);
    let text = left.length ? `The ${shown.length} most linked of ${pages(found.length)}` : pages(found.length);
    if (hits.size) {
      const beside = found.length - hits.size;
      text = `${pages(hits.size)} with those words, marked, and ${beside} linked with them`;
      if (left.length) text += `; ${shown.length} fit`;
    }
    count.textContent = found.length ? text : "No page matches";
    rest.hidden = !left.length;
    rest.firstElementChild.textContent = `${pages(left.length)} that did not fit`;
    const line = (node) => element("a", { href: node.href }, hits.has(node) ? element("mark", {}, node.title) : node.title);
    rest.lastElementChild.replaceChildren(...left.map((node) => element("div", { className: "mv-line" }, line(node))));
  }

  // Swaps cells while that shortens the links, less and less tolerant of a step back.
  // The seed is fixed, so that the same pages always make the same picture.
  function arrange(shown, near, cells) {
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const holders = cells.map((_, at) => shown[at]);
    const place = new Map(shown.map((node, at) => [node, cells[at]]));
    const cost = (node) => {
      if (!node) return 0;
      const { x, y } = place.get(node);
      const length = (other) => Math.hypot(place.get(other).x - x, place.get(other).y - y);
      // Pages without links sink to the bottom.
      return near.get(node).reduce((sum, other) => sum + length(other), near.get(node).length ? y / 20 : 0);
    };
    const swap = (a, b) => {
      [holders[a], holders[b]] = [holders[b], holders[a]];
      for (const at of [a, b]) if (holders[at]) place.set(holders[at], cells[at]);
    };
    for (let steps = shown.length * 600, left = steps; left > 0; left--) {
      const [a, b] = [random(), random()].map((share) => Math.floor(share * cells.length));
      const before = cost(holders[a]) + cost(holders[b]);
      swap(a, b);
      const tolerance = -Math.log(random()) * 150 * (left / steps) ** 2;
      if (cost(holders[a]) + cost(holders[b]) - before > tolerance) swap(a, b);
    }
    return place;
  }

  // Rows are offset like bricks, so that fewer links run through a third page.
  function grid(pages, columns, width) {
    const cells = [];
    for (let row = 0; cells.length < pages * 1.15; row++) {
      for (let x = row % 2 ? 1 : 0.5; x <= columns - 0.5; x++) {
        cells.push({ x: x * width, y: row * ROW_HEIGHT + 24 });
      }
    }
    return cells;
  }

  function svg(name, attributes) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    return made;
  }

  function curve(from, to) {
    const bend = `${(from.x + to.x) / 2 + (to.y - from.y) / 8} ${(from.y + to.y) / 2 - Math.abs(to.x - from.x) / 12}`;
    return svg("path", { d: `M${from.x} ${from.y}Q${bend} ${to.x} ${to.y}` });
  }

  function draw() {
    const { found, hits } = matching();
    const fitting = Math.max(3, Math.floor(canvas.clientWidth / 125));
    const room = Math.min(MAX_PAGES, fitting * 8);
    const shown = found.slice(0, room);
    const columns = Math.min(fitting, Math.max(3, Math.ceil(Math.sqrt(shown.length * 2))));
    const width = canvas.clientWidth / columns;
    const near = new Map(shown.map((node) => [node, shown.filter((other) => node.near.has(other))]));
    const place = arrange(shown, near, grid(shown.length, columns, width));
    const edges = shown.flatMap((from, at) =>
      near.get(from)
        .filter((to) => shown.indexOf(to) > at)
        .map((to) => ({ ends: [from, to], line: curve(place.get(from), place.get(to)) })),
    );
    const highlight = (chosen) => {
      for (const { ends, line } of edges) line.classList.toggle("mv-lit", ends.includes(chosen));
      shown.forEach((node, at) => {
        links[at].classList.toggle("mv-dim", Boolean(chosen) && node !== chosen && !chosen.near.has(node));
      });
    };
    const links = shown.map((node) => {
      const size = Math.min(22, 8 + 3 * Math.sqrt(node.near.size));
      const properties = { href: node.href, title: node.title, className: node.retired ? "mv-past" : "" };
      const link = element("a", properties, dot(area(node), size), element(hits.has(node) ? "mark" : "span", {}, node.title));
      const { x, y } = place.get(node);
      link.style.cssText = `left: ${x - width / 2 + 4}px; top: ${y - 12}px; width: ${width - 8}px`;
      link.onmouseenter = link.onfocus = () => highlight(node);
      link.onmouseleave = link.onblur = () => highlight(null);
      return link;
    });
    const lines = svg("svg", { "aria-hidden": "true" });
    // The more links there are, the fainter each is.
    lines.style.setProperty("--strength", Math.min(1, Math.max(0.2, 50 / edges.length)));
    lines.append(...edges.map((edge) => edge.line));
    canvas.replaceChildren(lines, ...links);
    canvas.style.height = `${Math.max(0, ...[...place.values()].map((cell) => cell.y)) + 64}px`;
    const names = [...new Set(shown.map(area))].sort();
    legend.replaceChildren(...names.map((name) => element("span", {}, dot(name, 10), name)));
    describe(found, shown, hits);
  }

  for (const facet of FACETS) {
    const values = [...new Set(nodes.flatMap((node) => node[facet]))].sort();
    for (const value of values) form[facet].add(new Option(value, value));
    form[facet].parentElement.hidden = !values.length;
  }
  form.oninput = draw;
  form.onsubmit = (event) => event.preventDefault();
  // Going back restores the filters only after this script has run.
  addEventListener("pageshow", () => setTimeout(draw));
  let drawnAt = canvas.clientWidth;
  addEventListener("resize", () => {
    if (drawnAt !== (drawnAt = canvas.clientWidth)) draw();
  });
  draw();
})();
