// The search dialog. The generator puts this below the WebAssembly glue, which
// has the tokenizer and the ranking, and shares its top-level names.

/**
 * @typedef {object} Manifest
 * @property {string} edition Keeps the files of two builds apart.
 * @property {number} sections How many sections the site has.
 * @property {string[]} shards The first term in each file of terms.
 * @property {number[]} chunks How many sections each file of text holds.
 */

/** @typedef {{ url: string, page: string, heading: string, text: string }} Section */
/** @typedef {{ words: string[], sections: Section[] }} Result */

const TYPING_PAUSE_MS = 150;
const EXCERPT_LENGTH = 180;
/** About how many characters an excerpt shows before the first match. */
const EXCERPT_LEAD = 50;

const DIALOG_MARKUP = `
  <form method="dialog">
    <input
      type="search"
      aria-label="Search the site"
      placeholder="A word, or an option such as --time"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
    >
    <button type="button">Close</button>
  </form>
  <p role="status"></p>
  <ul></ul>
`;

/** @type {Map<string, Promise<string>>} */
const indexFiles = new Map();
/** @type {Promise<Manifest> | undefined} */
let starting;
/** @type {SearchDialog | undefined} */
let searchDialog;

// Reading the index

/** @returns {Promise<Manifest>} */
async function fetchManifest() {
  const url = new URL("search/index.json", import.meta.url);
  const response = await fetch(url, { cache: "no-cache" });
  return response.json();
}

async function startEngine() {
  const wasmUrl = new URL("SEARCH_WASM", import.meta.url);
  const [manifest] = await Promise.all([
    fetchManifest(),
    __wbg_init({ module_or_path: wasmUrl }),
  ]);
  return manifest;
}

/** Starts the engine once, but tries again after a failure. */
function loadEngine() {
  if (!starting) {
    starting = startEngine();
    starting.catch(() => {
      starting = undefined;
    });
  }
  return starting;
}

/**
 * @param {Manifest} manifest
 * @param {string} name
 */
async function fetchIndexFile(manifest, name) {
  const path = `search/${name}.txt?${manifest.edition}`;
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) {
    throw new Error(name);
  }
  return response.text();
}

/**
 * Fetches each file once, but tries again after a failure.
 * @param {Manifest} manifest
 * @param {string} name
 */
function loadIndexFile(manifest, name) {
  const text = indexFiles.get(name) ?? fetchIndexFile(manifest, name);
  indexFiles.set(name, text);
  text.catch(() => indexFiles.delete(name));
  return text;
}

/**
 * The index lines of every term that starts with `term`.
 * @param {Manifest} manifest
 * @param {string} term
 */
async function linesFor(manifest, term) {
  const holder = manifest.shards.findLastIndex((start) => start <= term);
  const first = Math.max(0, holder);
  const numbers = [first];
  if (manifest.shards[first + 1]?.startsWith(term)) {
    numbers.push(first + 1);
  }
  const shards = await Promise.all(
    numbers.map((number) => loadIndexFile(manifest, `terms-${number}`)),
  );
  const lines = shards.join("").split("\n");
  return lines.filter((line) => line.startsWith(term)).join("\n");
}

/**
 * The index lines of a term, or else those of the words that were probably meant.
 * @param {Manifest} manifest
 * @param {string} term
 */
async function lookUp(manifest, term) {
  const lines = await linesFor(manifest, term);
  const meant = lines
    ? ""
    : correct(term, await loadIndexFile(manifest, "words"));
  if (!meant) {
    return [{ word: term, lines }];
  }
  return Promise.all(
    meant.split("\n").map(async (word) => ({
      word,
      lines: await linesFor(manifest, word),
    })),
  );
}

/**
 * @param {Manifest} manifest
 * @param {number} number
 * @returns {Promise<Section>}
 */
async function loadSection(manifest, number) {
  let chunk = 0;
  let row = number;
  while (row >= manifest.chunks[chunk]) {
    row -= manifest.chunks[chunk];
    chunk += 1;
  }
  const rows = (await loadIndexFile(manifest, `text-${chunk}`)).split("\n");
  const [url, page, heading, text] = rows[row].split("\t");
  return { url, page, heading, text };
}

/**
 * @param {string} query
 * @returns {Promise<Result>}
 */
async function find(query) {
  const manifest = await loadEngine();
  const typed = terms(query).split("\n").filter(Boolean);
  const found = await Promise.all(typed.map((term) => lookUp(manifest, term)));
  const byWord = new Map(found.flat().map(({ word, lines }) => [word, lines]));
  const words = [...byWord.keys()];
  const lines = [...byWord.values()];
  const best = rank(words.join("\n"), lines.join("\n"), manifest.sections);
  const sections = await Promise.all(
    [...best].map((number) => loadSection(manifest, number)),
  );
  return { words, sections };
}

// Showing the results

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * A whole word that starts with the term. Terms hold no character that a
 * pattern treats specially.
 * @param {string} term
 */
function patternOf(term) {
  if (term.length === 1) {
    return `\\b${term}\\b`;
  }
  // The index has `fairshare` for `fair-share` too, and spells `C++` out.
  const spelling = Array.from(term).join("-?");
  const word = `(?<![\\p{L}\\d])${spelling}\\p{L}*`;
  return term.startsWith("cplusplu") ? `c\\+\\+|${word}` : word;
}

/**
 * The text around the first match, with the matches marked.
 * @param {string} text
 * @param {string[]} words
 */
function excerpt(text, words) {
  const pattern = new RegExp(`(${words.map(patternOf).join("|")})`, "iu");
  const start = text.lastIndexOf(" ", text.search(pattern) - EXCERPT_LEAD) + 1;
  const wordEnd = text.indexOf(" ", start + EXCERPT_LENGTH);
  const end = Math.min(
    wordEnd < 0 ? text.length : wordEnd,
    start + 2 * EXCERPT_LENGTH,
  );
  const before = start > 0 ? "… " : "";
  const after = end < text.length ? " …" : "";
  // Splitting on a group leaves the matches at the odd places.
  const pieces = (before + text.slice(start, end) + after).split(pattern);
  return pieces.map((piece, index) =>
    index % 2 === 1 ? element("mark", piece) : piece,
  );
}

/**
 * @param {Section} section
 * @param {string[]} words
 * @param {URL} root
 */
function resultItem({ url, page, heading, text }, words, root) {
  const title = heading && heading !== page ? `${page} › ${heading}` : page;
  const link = element(
    "a",
    element("b", title),
    element("span", ...excerpt(text, words)),
  );
  link.href = root.href + url;
  return element("li", link);
}

/**
 * @param {string} query
 * @param {Result | undefined} result
 */
function statusText(query, result) {
  if (!result) {
    return "The search could not be loaded. Press Enter to try again.";
  }
  if (!query.trim()) {
    return "";
  }
  const count = result.sections.length;
  return count > 0 ? `Best matches: ${count}` : "Nothing found.";
}

/** @param {KeyboardEvent} event */
function isTyping({ key, ctrlKey, metaKey }) {
  return key === "Backspace" || (key.length === 1 && !ctrlKey && !metaKey);
}

class SearchDialog {
  /**
   * The query whose results are in the list.
   * @type {string | undefined}
   */
  shownQuery;
  typingTimer = 0;

  /** @param {URL} root */
  constructor(root) {
    this.root = root;
    this.dialog = element("dialog");
    this.dialog.className = "search";
    this.dialog.ariaLabel = "Search";
    this.dialog.innerHTML = DIALOG_MARKUP;
    this.input = this.part("input");
    this.status = this.part("p");
    this.list = this.part("ul");

    this.input.oninput = () => this.showResultsAfterPause();
    this.part("button").onclick = () => this.dialog.close();
    this.list.onclick = () => this.dialog.close();
    this.dialog.onclick = (event) => this.closeOnBackdrop(event);
    this.dialog.onkeydown = (event) => this.handleKey(event);
    document.body.append(this.dialog);
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   */
  part(tag) {
    return this.dialog.getElementsByTagName(tag)[0];
  }

  /** @param {string} typed */
  open(typed) {
    this.dialog.showModal();
    if (typed) {
      this.input.value = typed;
      this.showResultsAfterPause();
    } else {
      this.input.select();
    }
  }

  /** @param {MouseEvent} event */
  closeOnBackdrop(event) {
    if (event.target === this.dialog) {
      this.dialog.close();
    }
  }

  showResultsAfterPause() {
    clearTimeout(this.typingTimer);
    this.typingTimer = window.setTimeout(
      () => this.showResults(),
      TYPING_PAUSE_MS,
    );
  }

  async showResults() {
    const query = this.input.value;
    if (this.shownQuery === undefined) {
      this.status.textContent = "Searching…";
    }
    const result = await find(query).catch(() => undefined);
    const isOutdated = query !== this.input.value;
    const isShown = result && query === this.shownQuery;
    if (isOutdated || isShown) {
      return;
    }
    this.shownQuery = result ? query : undefined;
    const { sections = [], words = [] } = result ?? {};
    this.list.replaceChildren(
      ...sections.map((section) => resultItem(section, words, this.root)),
    );
    this.status.textContent = statusText(query, result);
  }

  /** A quick typist must not pick from the results of an earlier word. */
  async currentLinks() {
    if (this.shownQuery !== this.input.value) {
      await this.showResults();
    }
    return [...this.list.querySelectorAll("a")];
  }

  async followFirstLink() {
    const links = await this.currentLinks();
    links[0]?.click();
  }

  /** @param {1 | -1} step */
  async moveFocus(step) {
    const stops = [this.input, ...(await this.currentLinks())];
    const current = stops.findIndex((stop) => stop === document.activeElement);
    stops.at((current + step) % stops.length)?.focus();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (event.key === "Escape") {
      this.dialog.close();
    } else if (event.key === "ArrowDown") {
      this.moveFocus(1);
    } else if (event.key === "ArrowUp") {
      this.moveFocus(-1);
    } else if (event.key === "Enter" && event.target === this.input) {
      this.followFirstLink();
    } else {
      if (isTyping(event) && event.target instanceof HTMLAnchorElement) {
        this.input.focus();
      }
      return;
    }
    event.preventDefault();
  }
}

/**
 * @param {URL} root
 * @param {string} typed What the reader typed while this file was on its way.
 */
export function open(root, typed) {
  // The first query reports a failure.
  loadEngine().catch(() => {});
  searchDialog ??= new SearchDialog(root);
  searchDialog.open(typed);
}
