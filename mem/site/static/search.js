// The search box, in the theme's clothes. What searches is loaded when it is first needed.
(() => {
  "use strict";
  const AT_ONCE = 10;
  const root = new URL("../../", document.currentScript.src);
  const toggle = document.getElementById("__search");
  const header = document.querySelector(".md-header__inner");
  if (!toggle || !header) return;

  const icon = (path) => `<svg viewBox="0 0 24 24" class="mem-icon"><path d="${path}"/></svg>`;
  const lens = icon("M15 15l5 5M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0");
  const template = document.createElement("template");
  template.innerHTML = `
    <label class="md-header__button md-icon mem-search-open" for="__search">${lens}<span>Open search</span></label>
    <div class="md-search" role="search" aria-label="Site">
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
          <button type="button" class="mem-search-more" hidden>Show more</button>
        </div></div></div>
      </div>
    </div>`;
  const [box, form, input, meta, list, more] = [".md-search", "form", "input", "[aria-live]", "ol", "button"].map(
    (selector) => template.content.querySelector(selector),
  );
  header.insertBefore(template.content, header.querySelector(".md-header__source"));

  let engine;
  function loadEngine() {
    return (engine ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: new URL("search/engine.js", root), charset: "utf-8" });
      script.onload = () => resolve(window.memSearch);
      script.onerror = () => reject((engine = undefined));
      document.head.append(script);
    }));
  }

  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  function row(hit, words) {
    const marked = (text, isExcerpt) => memSearch.marked(text, words, isExcerpt);
    const title = element("div", "mem-hit-title", ...marked(hit.title));
    if (hit.retired) title.append(" ", element("span", "mem-status mem-status-retired", hit.retired));
    const teaser = element("p", "", ...marked(hit.text, true));
    if (hit.heading && hit.heading !== hit.title) teaser.prepend(element("b", "", ...marked(hit.heading)), " · ");
    const link = element("a", "md-search-result__link", element("div", "md-search-result__article md-typeset", title, teaser));
    const search = new URLSearchParams({ mark: [...words].slice(0, 60).join(" ") });
    link.href = Object.assign(new URL(`./${hit.url}`, root), { search, hash: hit.anchor });
    return element("li", "md-search-result__item", link);
  }

  function summary({ total, mended }) {
    if (!total) return "No page matches";
    const read = [...mended].map(([typed, meant]) => `, reading “${typed}” as “${meant}”`);
    return `${total.toLocaleString("en")} ${total === 1 ? "page" : "pages"}${read.join("")}`;
  }

  const links = () => [...list.querySelectorAll("a")];
  let latest = 0;

  // Says whether the hits are shown. They are not if a later query has overtaken them.
  async function show(count = AT_ONCE) {
    const turn = ++latest;
    const text = input.value.trim();
    let [message, rows, hasMore] = ["Type words, a name, a path or an error message", [], false];
    list.ariaBusy = "true";
    if (text && !links().length) meta.textContent = "Loading…";
    try {
      const found = await (await loadEngine()).search(text, count);
      const words = new Set(found.words);
      if (text) [message, rows, hasMore] = [summary(found), found.hits.map((hit) => row(hit, words)), found.total > count];
    } catch {
      message = "The search data could not be loaded";
    }
    if (turn !== latest) return false;
    meta.textContent = message;
    list.replaceChildren(...rows);
    list.ariaBusy = "false";
    more.hidden = !hasMore;
    return true;
  }

  const setOpen = (isOpen) => toggle.checked !== isOpen && toggle.click();
  // What Back will find in this entry of the browser's history.
  const remember = (memSearch) => history.replaceState({ ...history.state, memSearch }, "");
  let pending, opener;

  toggle.addEventListener("change", () => {
    if (toggle.checked) {
      if (!box.contains(document.activeElement)) input.focus();
      if (!meta.textContent) show();
    } else if (box.contains(document.activeElement)) {
      document.activeElement.blur();
    }
  });
  input.addEventListener("focus", () => setOpen(true));
  input.addEventListener("input", () => {
    clearTimeout(pending);
    latest++;
    list.ariaBusy = "true";
    pending = setTimeout(show, 60);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    clearTimeout(pending);
    if ((await show()) && toggle.checked) links()[0]?.click();
  });
  more.addEventListener("click", async () => {
    const count = links().length;
    if (await show(count + 2 * AT_ONCE)) links()[count]?.focus();
  });
  list.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return; // it opens elsewhere
    remember({ text: input.value, count: links().length, at: links().indexOf(link) });
    setOpen(false);
    // Only the anchor differs, so the page is not loaded again.
    if (link.pathname + link.search === location.pathname + location.search) setTimeout(openAtMatch, 0, true);
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return; // the keys choose among an input method's words
    const stops = [input, ...links(), ...(more.hidden ? [] : [more])];
    const at = stops.indexOf(document.activeElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[at + step]?.focus();
    } else if (event.key === "Escape") {
      setOpen(false);
      opener?.focus({ preventScroll: true });
    } else if (at > 0 && /^(\S|Backspace)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
      input.focus();
    }
  });
  document.addEventListener("focusin", (event) => {
    if (box.contains(event.target)) return;
    if (event.target !== toggle) setOpen(false);
    opener = event.target;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") setOpen(false);
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input[type=text], input[type=search], textarea, select")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });

  async function openAtMatch(isArriving) {
    const words = new URLSearchParams(location.search).get("mark");
    if (!words) return;
    const anchor = document.querySelector(":target")?.id;
    const match = (await loadEngine()).reveal(new Set(words.split(" ")), anchor);
    if (!match || !isArriving) return; // after Back or a reload, the browser knows where the reader was
    match.tabIndex = -1; // so that Tab and a screen reader go on from there
    match.focus({ preventScroll: true });
    requestAnimationFrame(() => match.scrollIntoView({ block: "center" }));
  }

  async function restore() {
    const kept = history.state?.memSearch;
    if (!kept) return;
    remember(undefined);
    input.value = kept.text;
    input.focus();
    setOpen(true);
    if (await show(Math.max(kept.count, AT_ONCE))) links()[kept.at]?.focus();
  }

  addEventListener("popstate", restore);
  addEventListener("pageshow", (event) => {
    if (!event.persisted) openAtMatch(performance.getEntriesByType("navigation")[0]?.type === "navigate");
    setTimeout(restore); // after the browser has reset the form
  });
})();
