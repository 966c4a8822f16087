// Marks the words that were found: in a hit's excerpt, and in the page that it opens.
const RUN = new RegExp(`(${UNSPACED.source})|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}])+(?:\\+\\+|#)?`, "gu");
const BLOCKS = "p, li, tr, dt, dd, pre, summary, h1, h2, h3, h4, h5, h6";
const EXCERPT = 200;

// The start and end of each stretch of `text` that holds one of the words.
function stretches(text, words) {
  const found = [];
  const add = (start, end) => (found.at(-1)?.[1] >= start ? (found.at(-1)[1] = end) : found.push([start, end]));
  for (const { 0: run, 1: isUnspaced, index } of text.matchAll(RUN)) {
    if (isUnspaced) {
      for (let at = 0; at < run.length; at++) {
        const word = [run.slice(at, at + 2), run[at]].find((each) => words.has(each));
        if (word) add(index + at, index + at + word.length);
      }
    } else if (split(run).flat().some((word) => words.has(word))) {
      add(index, index + run.length);
    }
  }
  return found;
}

// `text` as strings and `mark` elements. A long one is cut to the part with most of the words.
function marked(whole, words, isExcerpt) {
  const text = isExcerpt ? excerpt(whole.replace(/\s+/g, " "), words) : whole;
  const pieces = [];
  let done = 0;
  for (const [start, end] of stretches(text, words)) {
    const mark = Object.assign(document.createElement("mark"), { className: "mem-match" });
    mark.append(text.slice(start, end));
    pieces.push(text.slice(done, start), mark);
    done = end;
  }
  return [...pieces, text.slice(done)];
}

const variety = (texts) => new Set(texts.map(lower)).size;
const greatest = (items, measure) => items.reduce((best, item) => (measure(item) > measure(best) ? item : best), items[0]);

function excerpt(text, words) {
  const found = stretches(text, words).slice(0, 100);
  const from = ([first]) => found.filter(([start]) => start >= first && start < first + EXCERPT - 60);
  const [at] = greatest(found, (each) => variety(from(each).map((ends) => text.slice(...ends)))) ?? [0];
  const start = at < 60 ? 0 : Math.min(at, text.indexOf(" ", at - 60) + 1 || at - 60);
  return `${start ? "…" : ""}${text.slice(start, start + EXCERPT)}${text.length > start + EXCERPT ? "…" : ""}`;
}

function unfold(element) {
  for (let outer = element; outer; outer = outer.parentElement) {
    if (outer.matches("details")) outer.open = true;
    if (outer.matches(".tabbed-block")) {
      const tabs = outer.closest(".tabbed-set").querySelectorAll(":scope > input");
      tabs[[...outer.parentElement.children].indexOf(outer)]?.click();
    }
  }
}

// Marks the words in the page, and unfolds and returns the best match in the section at `anchor`.
function reveal(words, anchor) {
  const article = document.querySelector("article.md-content__inner");
  for (const old of article.querySelectorAll(".mem-match")) old.replaceWith(...old.childNodes);
  const [walker, texts] = [document.createTreeWalker(article, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const node of texts.filter((text) => !text.parentElement.closest("nav, .mem-findings, .mem-diagram, svg, math"))) {
    const pieces = marked(node.data, words);
    if (pieces.length > 1) node.replaceWith(...pieces);
  }
  const heading = document.getElementById(anchor);
  const inOrder = [...article.querySelectorAll(".mem-match, :is(h1, h2, h3, h4, h5, h6)[id]")];
  const following = inOrder.slice(inOrder.indexOf(heading) + 1);
  const end = following.findIndex((each, at) => !each.matches("mark") && (heading || at || !each.matches("h1")));
  const marks = following.slice(0, end < 0 ? 200 : Math.min(end, 200)).filter((each) => each.matches("mark"));
  // In code, a line is what is read at once.
  const lineOf = (mark) => {
    const range = new Range();
    range.setStart(mark.closest("pre") ?? mark, 0);
    range.setEnd(mark, 0);
    return range.toString().split("\n").length;
  };
  const spots = marks.map((mark) => ({ mark, block: mark.closest(BLOCKS), line: lineOf(mark) }));
  const beside = (spot) => spots.filter(({ block, line }) => block === spot.block && line === spot.line);
  const best = greatest(spots, (spot) => variety(beside(spot).map(({ mark }) => mark.textContent)));
  const target = best?.mark ?? heading;
  unfold(target);
  return target;
}
