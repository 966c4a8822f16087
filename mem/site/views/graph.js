// Draws the graph. Each page takes one cell of a grid, so labels cannot collide.
(() => {
  "use strict";
  const [canvas, form, count, legend, data] = ["graph", "filters", "count", "legend", "nodes"].map(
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

  function matching() {
    const passes = (node, facet) => !form[facet].value || node[facet].includes(form[facet].value);
    const kept = nodes.filter((node) => FACETS.every((facet) => passes(node, facet)));
    const words = form.around.value.trim().toLowerCase();
    if (!words) return kept;
    const hits = new Set(kept.filter((node) => node.title.toLowerCase().includes(words)));
    return [...new Set([...hits, ...kept.filter((node) => [...node.near].some((n) => hits.has(n)))])];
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
    const found = matching();
    const fitting = Math.max(3, Math.floor(canvas.clientWidth / 125));
    const room = Math.min(MAX_PAGES, fitting * 8);
    // Where room is short, pages without links give way.
    const linked = found.filter((node) => node.near.size);
    const shown = (found.length > room && linked.length ? linked : found).slice(0, room);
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
      const link = element("a", properties, dot(area(node), size), element("span", {}, node.title));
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
    count.textContent =
      shown.length < found.length
        ? `The ${shown.length} most linked of ${found.length} pages. Filter to see the others.`
        : `${found.length} ${found.length === 1 ? "page" : "pages"}`;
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
