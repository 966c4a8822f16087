// From text to words and queries, as in mem/recall/words.py and query.py. A test compares them.
const UNSPACED = /[\u0e01-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3]+/g;
const WORD = /[a-z]#(?![a-z0-9])|[\p{L}\p{N}\u0900-\u0963\u0966-\u0dff\u0e01-\u0eff]+(?:\+\+(?![a-z]))?/gu;
const ACCENTS = /[\u0300-\u0305\u0307-\u036f\u05b0-\u05bd\u064b-\u065f]|(?<![иИ])\u0306/g;
const HUMP = /(?=[A-Z])(?:(?<=[a-z])|(?<=[0-9])(?=.[a-z])|(?<=[A-Z])(?=.[a-z]{2}))/g;
const NAME = /(?<![\w.-])(?:--?[a-z][\w-]*|[.@$][a-z]\w*|[a-z0-9]+(?:(?:[._]|::)[a-z0-9]+)+)/g;
const VOLATILE = /^["'`<{#:+-]*\d|\d\W*\d(?:\D*\d){3}|:\d|\d[a-f]+\d|:\/\/|^["'`]?(?:~?\/|\w:\\)/;
const STACK_FRAMES =
  /Traceback \(most recent call last\):.*?(?= (?:\w+\.)*[A-Z]\w+: )|File "[^"]*", line \d+(?:, in \S+)?|\bat (?:async |new )?[^ ()]+ ?\([^()]*:\d+\)/g;

const all = (pattern, text) => text.match(pattern) ?? [];
const distinct = (items) => [...new Set(items.filter(Boolean))];
const pairwise = (items) => items.slice(1).map((item, at) => [items[at], item]);
const isStopWord = (word) => RULES.stopWords.includes(word);
const lower = (text) => text.toLowerCase().replace(/[^\0-~]/g, (letter) => RULES.plainLetters[letter] ?? letter);
const unaccented = (text) => text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC");
const inTwos = (run) => ` ${pairwise([...run]).map((two) => two.join("")).join(" ") || run} `;
const phrase = (text) => split(text)[0].slice(0, 40).join(" ");
const chunksOf = (text) => all(/[^ =,;()[\]]+/g, text).filter(phrase).slice(0, RULES.maxWords);

function split(typed) {
  const text = unaccented(typed);
  const humped = all(/[A-Za-z0-9]{2,80}/g, text).filter((run) => run.search(HUMP) >= 0);
  const words = all(WORD, lower(text.replace(HUMP, " ")).replace(UNSPACED, inTwos));
  return [words, [...all(NAME, text.toLowerCase()), ...humped.map(lower)]];
}

function parse(typed) {
  const pasted = typed.slice(0, 20000).normalize("NFKC").replace(/\s+/g, " ").trim();
  const frames = chunksOf(all(STACK_FRAMES, pasted).join(" "));
  const text = pasted.replace(STACK_FRAMES, " ");
  const chunks = chunksOf(text);
  const isPasted = chunks.filter((chunk) => !VOLATILE.test(chunk)).length >= 3;
  const [sequence, names, compounds, volatile] = [[], [], [], []];
  for (const chunk of chunks) {
    const [words, named] = split(chunk);
    if (isPasted && VOLATILE.test(chunk)) {
      volatile.push(phrase(chunk), ...words.slice(-2).filter((word) => !/\d/.test(word)));
      sequence.push("");
      continue;
    }
    sequence.push(...words);
    names.push(...named.filter((name) => !isStopWord(name)));
    if (words.length > 1) compounds.push(phrase(chunk));
  }
  volatile.push(...frames.reverse().filter((chunk) => !isStopWord(chunk)).map(phrase));
  sequence.splice(RULES.maxWords);
  const terms = sequence.filter((word) => word && !isStopWord(word));
  const pairs = pairwise(sequence).filter((two) => two.every(Boolean) && !two.every(isStopWord));
  const isError = volatile.length || text.includes(": ");
  const runs = isError ? sequence.slice(RULES.run - 1).map((_, at) => sequence.slice(at, at + RULES.run)) : [];
  return {
    terms: distinct(terms.length ? terms : sequence),
    names: distinct(names),
    compounds: distinct([...compounds, ...all(/"[^"]+"/g, text).map(phrase)]),
    pairs: distinct(pairs.map((two) => two.join(" "))),
    runs: distinct(runs.filter((run) => run.every(Boolean)).map((run) => run.join(" "))),
    volatile: distinct(volatile).slice(0, RULES.maxVolatile),
    whole: distinct([phrase(text)]),
  };
}
