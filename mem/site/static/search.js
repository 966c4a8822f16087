// Search, in the theme's clothes. The pages' text is loaded when the box is first used, and scanned.
(() => {
  "use strict";
  const SHOWN = 30;
  const root = new URL("../../", document.currentScript.src);
  const toggle = document.getElementById("__search");
  const header = document.querySelector(".md-header__inner");
  if (!toggle || !header) return;

  const icon = (path) => `<svg viewBox="0 0 24 24" class="mem-icon"><path d="${path}"/></svg>`;
  const lens = icon("M15 15l5 5M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0");
  const template = document.createElement("template");
  template.innerHTML = `
    <label class="md-header__button md-icon" for="__search" aria-label="Open search">${lens}</label>
    <div class="md-search" role="search">
      <label class="md-search__overlay" for="__search"></label>
      <div class="md-search__inner">
        <form class="md-search__form">
          <input type="text" class="md-search__input" aria-label="Search" placeholder="Search"
            autocapitalize="off" autocorrect="off" autocomplete="off" spellcheck="false">
          <label class="md-search__icon md-icon" for="__search">${lens}${icon("M20 12H5M11 6l-6 6l6 6")}</label>
        </form>
        <div class="md-search__output"><div class="md-search__scrollwrap"><div class="md-search-result">
          <div class="md-search-result__meta" aria-live="polite"></div>
          <ol class="md-search-result__list"></ol>
        </div></div></div>
      </div>
    </div>`;
  const [box, form, input, meta, list] = [".md-search", "form", "input", "[aria-live]", "ol"].map(
    (selector) => template.content.querySelector(selector),
  );
  header.insertBefore(template.content, header.querySelector(".md-header__source"));

  const fold = (text) => text.toLowerCase();
  const wordsOf = (text) => [...new Set(text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [text])];
  let pages, loading;

  function load() {
    if (loading) return;
    meta.textContent = "Loading…";
    loading = Object.assign(document.createElement("script"), {
      src: new URL("search/pages.js", root),
      charset: "utf-8",
      onload() {
        pages = window.memPages.map(([url, title, retired, isIndex, queries, labels, sections]) => {
          const names = fold(`${title}\n${labels}`);
          const asked = queries.map(fold);
          const text = [names, ...asked, fold(sections.map((s) => `${s[1]}\n${s[2]}`).join("\n"))];
          return { url, title, retired, isIndex, sections, names, asked, text: text.join("\n") };
        });
        show();
      },
      onerror() {
        meta.textContent = "The search data could not be loaded";
        loading = null;
      },
    });
    document.head.append(loading);
  }

  function count(text, word) {
    let times = 0;
    for (let at = text.indexOf(word); at >= 0 && times < 5; at = text.indexOf(word, at + 1)) times++;
    return times;
  }

  // A pasted error holds values that no page has, so a page needs only half of the words.
  function find(phrase, words) {
    const counts = pages.map((page) => words.map((word) => count(page.text, word)));
    const rarity = words.map((_, i) => Math.log(1 + pages.length / (1 + counts.filter((c) => c[i]).length)));
    const whole = rarity.reduce((sum, weight) => sum + weight);
    const hits = [];
    pages.forEach((page, n) => {
      const held = counts[n].filter(Boolean).length;
      const isAsked = page.asked.some((query) => query === phrase || (query.length > 5 && phrase.includes(query)));
      if (!isAsked && held * 2 < words.length) return;
      let score = isAsked ? 10 : 0;
      words.forEach((word, i) => {
        if (counts[n][i]) score += (rarity[i] / whole) * (1 + counts[n][i] / 10 + page.names.includes(word));
      });
      if (held === words.length && page.text.includes(phrase)) {
        score += 3 + 2 * page.names.includes(phrase) + 3 * page.names.startsWith(`${phrase}\n`);
      }
      hits.push({ page, score: page.isIndex ? score / 2 : score, isFull: isAsked || held === words.length });
    });
    const full = hits.filter((hit) => hit.isFull);
    const best = full.length ? full : hits;
    best.sort((a, b) => !!a.page.retired - !!b.page.retired || b.score - a.score);
    return { hits: best, isPartial: !full.length };
  }

  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  function row({ page }, phrase, words) {
    const fit = ([, heading, text]) => {
      const folded = fold(`${heading}\n${text}`);
      return 100 * folded.includes(phrase) + words.filter((word) => folded.includes(word)).length;
    };
    const isTitle = fold(page.title).includes(phrase);
    const [anchor, heading, text] = (isTitle ? [] : page.sections).reduce(
      (best, section) => (fit(section) > fit(best) ? section : best),
      page.sections.find((section) => section[2]) ?? ["", "", ""],
    );
    const terms = [phrase, ...words.filter((word) => word.length > 1)].sort((a, b) => b.length - a.length);
    const pattern = new RegExp(`(${terms.map((t) => t.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    const marked = (part) => part.split(pattern).map((piece, i) => (i % 2 ? element("mark", "", piece) : piece));
    const at = terms.map((term) => fold(text).indexOf(term)).find((place) => place >= 0) ?? 0;
    const start = at < 60 ? 0 : Math.min(at, text.indexOf(" ", at - 60) + 1 || at - 60);
    const excerpt = `${start ? "…" : ""}${text.slice(start, start + 200)}${text.length > start + 200 ? "…" : ""}`;
    const isSection = anchor && heading !== page.title && !isTitle;

    const title = element("h1", "", ...marked(page.title));
    if (page.retired) title.append(" ", element("span", "mem-status mem-status-retired", page.retired));
    const teaser = element("p", "", ...marked(excerpt));
    if (isSection) teaser.prepend(element("b", "", ...marked(heading)), " · ");
    const link = element("a", "md-search-result__link", element("article", "md-search-result__article md-typeset", title, teaser));
    link.href = new URL(`./${page.url}${isSection ? `#${anchor}` : ""}`, root);
    return element("li", "md-search-result__item", link);
  }

  function show() {
    if (!pages) return load();
    const phrase = fold(input.value.trim().replace(/\s+/g, " ").replace(/^(["`])(.+)\1$/, "$2")).slice(0, 500);
    if (!phrase) {
      meta.textContent = "Type words, a name, a path or an error message";
      return list.replaceChildren();
    }
    const words = wordsOf(phrase).slice(0, 24);
    const { hits, isPartial } = find(phrase, words);
    const total = `${hits.length.toLocaleString("en")} ${hits.length === 1 ? "page" : "pages"}`;
    const cut = hits.length > SHOWN ? `; the best ${SHOWN} are shown` : "";
    meta.textContent = hits.length ? `${total}${isPartial ? " with some of the words" : ""}${cut}` : "No page matches";
    list.replaceChildren(...hits.slice(0, SHOWN).map((hit) => row(hit, phrase, words)));
  }

  const setOpen = (isOpen) => toggle.checked !== isOpen && toggle.click();
  let pending;
  toggle.addEventListener("change", () => (toggle.checked ? setTimeout(() => input.focus(), 100) : input.blur()));
  input.addEventListener("focus", () => (setOpen(true), load()));
  input.addEventListener("input", () => {
    clearTimeout(pending);
    pending = setTimeout(show, 60);
  });
  list.addEventListener("click", () => setOpen(false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show();
    list.querySelector("a")?.click();
  });
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") setOpen(false);
    if (!step) return;
    event.preventDefault();
    const stops = [input, ...list.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input[type=text], input[type=search], textarea, select")) return;
    event.preventDefault();
    input.focus();
  });
})();
