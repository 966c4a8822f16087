// Ranks passages, as in mem/recall/spelling.py and index.py. A test compares the hits.
const SPELLED = /^[a-z\u00c0-\u0dff]{2,40}$/;
const [K1, B] = [1.2, 0.75]; // BM25, as SQLite has it

// What is left of each word after the start that they share, and the length of that.
function difference(first, second) {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  return [first.slice(same), second.slice(same), same];
}

function isSlip(typed, word) {
  if (Math.max(typed.length, word.length) < RULES.minForgiven) return false;
  const [a, b] = difference(typed, word);
  return [b, b.slice(1)].includes(a.slice(1)) || a === b.slice(1) || a === b[1] + b[0] + b.slice(2);
}

function commonest(entries) {
  const spelled = entries.filter(({ word }) => SPELLED.test(word) && !isStopWord(word));
  return spelled.sort((a, b) => b.pages - a.pages).map(({ word }) => word);
}

// At most one word, with one of those starts, that is a slip away.
async function likeliest(index, typed, starts) {
  const near = (await Promise.all(starts.sort().map((start) => index.starting(start)))).flat();
  const slips = (part) => commonest(near.filter((entry) => isSlip(typed, entry[part])));
  return [...slips("word"), ...slips("stem")].slice(0, 1);
}

function withOtherInitials(typed) {
  if (typed.length < RULES.minForgiven) return [];
  const letters = RULES.alphabets.find((alphabet) => alphabet.includes(typed[1])) ?? "";
  return [...letters].flatMap((letter) => [letter + typed.slice(1), letter + typed]);
}

// For a form that no page has, the stem that shares most with it, of those that `fits` accepts.
async function likelyStem(index, word, fits) {
  const near = SPELLED.test(word) && word.length > 2 ? await index.starting(word.slice(0, 3)) : [];
  const stems = distinct(near.map(({ stem }) => stem)).filter((stem) => fits(...difference(word, stem)));
  return stems.sort((a, b) => difference(word, b)[2] - difference(word, a)[2] || a.length - b.length)[0];
}

async function stemOf(index, word) {
  const [entry] = await index.words(word);
  const isUsual = (ending, rest) => !(ending || rest) || index.endings.includes(`${ending} ${rest}`);
  return entry?.stem ?? likelyStem(index, word, isUsual);
}

// The query with its last word completed and its typos mended, and the stem of each word.
async function read(index, text) {
  const query = parse(text);
  const [stems, mended] = [new Map(), new Map()];
  const learn = (words) => Promise.all(words.map(async (word) => stems.set(word, await stemOf(index, word))));
  await learn(distinct(Object.values(query).flat().join(" ").split(" ")));
  const isTyped = !query.volatile.length && query.terms.length <= RULES.maxTyped;
  const last = query.whole.join().split(" ").at(-1);
  for (const word of query.terms.filter((term) => isTyped && SPELLED.test(term) && !stems.get(term))) {
    let meant = word === last ? commonest(await index.starting(word)).slice(0, RULES.maxCompletions) : [];
    if (!meant.length) meant = await likeliest(index, word, [word[0], word[1]]);
    if (!meant.length) meant = await likeliest(index, word, withOtherInitials(word));
    await learn(meant);
    query.volatile.push(...meant.slice(1));
    if (meant.length) mended.set(word, meant[0]);
    // A few pages do not show every ending of their language.
    const isShort = (ending, rest, same) => ending.length <= Math.min(4, same - 1) && rest.length <= 1;
    stems.set(word, meant.length ? stems.get(meant[0]) : await likelyStem(index, word, isShort));
  }
  return { query, stems, mended };
}

// By passage, the BM25 score of a phrase, given the places of each of its words.
function scored(index, words) {
  // A word that is too common to have all its places given stands for any word.
  const known = words.map((word, at) => ({ ...word, at })).filter((word) => !word.total || words.length === 1);
  if (known.length <= words.length / 2) return new Map();
  const [first, ...others] = known.sort((a, b) => a.places.length - b.places.length);
  const has = ({ places }, place) => places[floor(places, place)] === place;
  const counts = new Map();
  for (const place of first.places) {
    if (!others.every((other) => has(other, place + (other.at - first.at) * FIELDS))) continue;
    const passage = index.passageAt(place);
    counts.set(passage, (counts.get(passage) ?? 0) + RULES.fieldWeights[place % FIELDS]);
  }
  const holding = first.total || counts.size;
  const rarity = Math.max(Math.log((index.lengths.length - holding + 0.5) / (holding + 0.5)), 1e-6);
  const score = (passage, count) =>
    (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * index.lengths[passage]) / index.meanLength));
  return new Map([...counts].map(([passage, count]) => [passage, score(passage, count)]));
}

// The number of each matching page's best passage, best first.
async function rank(index, query, stems) {
  const loading = distinct([...stems.values()]).map(async (stem) => [stem, await index.places(stem)]);
  const places = new Map(await Promise.all(loading));
  const stemmed = (each) => each.split(" ").map((word) => stems.get(word) ?? "?").join(" ");
  const placesOf = (each) => each.split(" ").map((stem) => places.get(stem) ?? { places: [] });
  const matches = (phrases) => distinct(phrases.map(stemmed)).map((each) => scored(index, placesOf(each)));
  const scores = new Map();
  const add = (phrases, share) => {
    for (const [passage, score] of matches(phrases).flatMap((found) => [...found])) {
      scores.set(passage, (scores.get(passage) ?? 0) + share * score * index.pageWeights[index.pageOf[passage]]);
    }
  };
  add(query.terms.length ? query.terms : query.volatile, 1);
  for (const [part, share] of Object.entries(RULES.shares)) add(query[part], share);
  for (const [part, factor] of Object.entries(RULES.boosts)) {
    if (query.terms.length <= 1 && part !== "names") continue;
    const [first = new Map(), ...others] = matches(query[part]);
    for (const passage of first.keys()) {
      if (scores.has(passage) && others.every((found) => found.has(passage))) scores.set(passage, scores.get(passage) * factor);
    }
  }
  const best = new Map();
  for (const [passage] of [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
    if (!best.has(index.pageOf[passage])) best.set(index.pageOf[passage], passage);
  }
  return [...best.values()];
}

// Every spelling of the query's terms that some page has.
async function spellings(index, query, stems, mended) {
  const terms = query.terms.length ? query.terms : query.volatile.join(" ").split(" ");
  const wanted = [...terms, ...query.names, ...(mended.size ? query.volatile : [])].filter((word) => stems.get(word));
  const forms = async (word) => {
    const stem = stems.get(word);
    if (wanted.length > RULES.maxTyped * 2 || stem.length < 3) return [word]; // not worth the download
    const near = await index.starting(stem.slice(0, Math.max(3, stem.length - 1)));
    return [mended.get(word) ?? word, ...near.filter((entry) => entry.stem === stem).map((entry) => entry.word)];
  };
  return distinct((await Promise.all(wanted.map(forms))).flat());
}

let summaryFile = "pages.js";

// The best `count` hits, how many there are in all, and the words to mark in them.
async function search(text, count) {
  const attempt = async () => {
    const index = new Index(await load(summaryFile));
    const { query, stems, mended } = await read(index, text);
    const [ranked, words] = await Promise.all([rank(index, query, stems), spellings(index, query, stems, mended)]);
    const hits = await Promise.all(ranked.slice(0, count).map((number) => index.passage(number)));
    return { hits, total: ranked.length, words, mended };
  };
  return attempt().catch(() => {
    summaryFile = `pages.js?${Date.now()}`; // the site may have been built anew since it was cached
    return attempt();
  });
}
