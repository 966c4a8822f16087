// Hides the rows of a view that its form does not ask for. The address keeps what was asked.
// A row has `data-row`, whose value is found besides its text; a group has `data-group`.
(() => {
  "use strict";
  const form = document.getElementById("mv-filter");
  const status = document.getElementById("mv-found");
  const elsewhere = document.getElementById("mv-elsewhere");
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const rows = [...document.querySelectorAll("[data-row]")].map((element) => ({
    element,
    text: plain(`${element.dataset.row} ${element.textContent}`),
    day: element.closest("[data-day]")?.dataset.day,
    verb: element.closest("[data-verb]")?.dataset.verb,
  }));
  const groups = [...document.querySelectorAll("[data-group]")];
  const folds = new Map(groups.filter((group) => group.matches("details")).map((fold) => [fold, fold.open]));
  const others = JSON.parse(elsewhere?.dataset.rows ?? "[]"); // of the view's other pages
  const scope = document.querySelector(".mem-parts") && !elsewhere ? " on this page" : "";
  const NAMES = ["words", "since", "verb"];
  const MOST_ELSEWHERE = 50;

  function apply() {
    const asked = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
    const words = plain(asked.words ?? "").split(/\s+/).filter(Boolean);
    const fits = (text) => words.every((word) => text.includes(word));
    const within = rows.filter((row) => fits(row.text) && !(row.day < asked.since));
    const shown = new Set(within.filter((row) => !asked.verb || row.verb === asked.verb));
    for (const row of rows) row.element.hidden = !shown.has(row);
    for (const group of groups) {
      const count = group.querySelectorAll("[data-row]:not([hidden])").length;
      group.hidden = !count;
      const counter = group.querySelector(":scope > :first-child [data-count]");
      if (counter) counter.textContent = count;
    }
    for (const [fold, wasOpen] of folds) fold.open = wasOpen || words.length > 0;
    for (const choice of form.querySelectorAll("[name=verb]")) {
      const counted = within.filter((row) => !choice.value || row.verb === choice.value);
      choice.parentElement.querySelector("small").textContent = counted.length;
    }
    const far = words.length ? others.filter(([text]) => fits(plain(text))) : [];
    if (elsewhere) listElsewhere(far);
    const isFiltered = Object.keys(asked).length > 0;
    status.textContent = isFiltered ? `${shown.size + far.length} of ${rows.length + others.length} match${scope}` : "";
    const address = new URL(location);
    for (const name of NAMES) address.searchParams.delete(name);
    for (const name in asked) address.searchParams.set(name, asked[name]);
    history.replaceState(history.state, "", address);
    for (const link of document.querySelectorAll(".mem-parts a")) link.search = new URLSearchParams(asked);
  }

  // The first matches, and after those the first on each page, which leads to that page's others.
  function listElsewhere(far) {
    const file = (row) => row?.[1].split("#")[0];
    const listed = far.filter((row, at) => at < MOST_ELSEWHERE || file(row) !== file(far[at - 1]));
    elsewhere.hidden = !far.length;
    elsewhere.lastElementChild.replaceChildren(
      ...listed.map(([text, href]) => {
        const link = Object.assign(document.createElement("a"), { href, textContent: text, className: "mv-line" });
        link.search = new URLSearchParams({ words: form.words.value });
        return link;
      }),
    );
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    if (NAMES.includes(name) && form[name]) form[name].value = value;
  }
  form.hidden = false;
  form.oninput = apply;
  form.onsubmit = (event) => event.preventDefault();
  apply();
})();
