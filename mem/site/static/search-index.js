// Reads the tables that mem/site/search.py writes, a file at a time.
const FOLDER = document.currentScript?.src;
const FIELDS = RULES.fieldWeights.length;
const loads = new Map();

function load(name) {
  const start = (resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: new URL(name, FOLDER), charset: "utf-8" });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.data) return resolve(script.data);
      loads.delete(name);
      reject(new Error(`${name} could not be loaded`));
    };
    document.head.append(script);
  };
  if (!loads.has(name)) loads.set(name, new Promise(start));
  return loads.get(name);
}

// The position of the last item that is not above `key`, or -1.
function floor(sorted, key) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= key) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function accumulated(steps) {
  let sum = 0;
  return steps.map((step) => (sum += step));
}

class Index {
  constructor(summary) {
    Object.assign(this, summary);
    this.starts = accumulated([0, ...this.lengths]);
    this.meanLength = this.starts.at(-1) / this.lengths.length;
    this.pageOf = this.passageCounts.flatMap((count, page) => Array(count).fill(page));
  }

  async rows(table, from, to = from) {
    const [keys, files] = [this.firstKeys[table], []];
    for (let number = Math.max(floor(keys, from), 0); number <= floor(keys, to); number++) {
      files.push(load(`${this.folder}/${table}-${number}.js`));
    }
    return (await Promise.all(files)).flat().filter(([key]) => key >= from && key <= to);
  }

  async words(from, to = from) {
    return (await this.rows("words", from, to)).map(([word, [pages, stem = word]]) => ({ word, pages, stem }));
  }

  starting(start) {
    return this.words(start, `${start}\uffff`);
  }

  // `total` is the number of passages with the stem if some were left out, and otherwise 0.
  async places(stem) {
    const [[, [total, ...steps]] = [stem, [0]]] = await this.rows("stems", stem);
    return { total, places: accumulated(steps) };
  }

  passageAt(place) {
    return floor(this.starts, Math.floor(place / FIELDS));
  }

  async passage(number) {
    const [[, [url, title, retired, anchor, heading, text]]] = await this.rows("passages", number);
    return { url, title, retired, anchor, heading, text };
  }
}
