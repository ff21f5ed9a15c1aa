// The search dialog. The generator puts this below the WebAssembly glue, which has the tokenizer and the ranking.

/** @typedef {{ edition: string, sections: number, shards: string[], chunks: number[] }} Manifest */

/** @type {Map<string, Promise<string>>} */
const loaded = new Map();
/** @type {Promise<Manifest>} */
let ready;
/** @type {HTMLDialogElement | undefined} */
let dialog;

/**
 * @param {Manifest} manifest
 * @param {string} name
 */
function load(manifest, name) {
  const url = new URL(
    `search/${name}.txt?${manifest.edition}`,
    import.meta.url,
  );
  const text =
    loaded.get(name) ??
    fetch(url).then((response) =>
      response.ok ? response.text() : Promise.reject(new Error(name)),
    );
  loaded.set(name, text);
  text.catch(() => loaded.delete(name));
  return text;
}

/**
 * The index lines of every term that starts with `term`.
 * @param {Manifest} manifest
 * @param {string} term
 */
async function linesFor(manifest, term) {
  const first = Math.max(
    0,
    manifest.shards.findLastIndex((start) => start <= term),
  );
  const numbers = manifest.shards[first + 1]?.startsWith(term)
    ? [first, first + 1]
    : [first];
  const shards = await Promise.all(
    numbers.map((number) => load(manifest, `terms-${number}`)),
  );
  return shards
    .join("")
    .split("\n")
    .filter((line) => line.startsWith(term))
    .join("\n");
}

/**
 * @param {Manifest} manifest
 * @param {number} number
 */
async function section(manifest, number) {
  let chunk = 0;
  while (number >= manifest.chunks[chunk]) number -= manifest.chunks[chunk++];
  return (await load(manifest, `text-${chunk}`))
    .split("\n")
    [number].split("\t");
}

/** @param {string} query */
async function find(query) {
  const manifest = await ready;
  const typed = terms(query).split("\n").filter(Boolean);
  const found = await Promise.all(
    typed.map(async (term) => {
      const lines = await linesFor(manifest, term);
      const meant = lines
        ? undefined
        : correct(term, await load(manifest, "words"));
      return meant ? [meant, await linesFor(manifest, meant)] : [term, lines];
    }),
  );
  const words = found.map(([term]) => term);
  const best = rank(
    words.join("\n"),
    found.map(([, lines]) => lines).join("\n"),
    manifest.sections,
  );
  return {
    words,
    sections: await Promise.all(
      [...best].map((number) => section(manifest, number)),
    ),
  };
}

/**
 * @param {string} tag
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * The text around the first match, with the matches marked. Terms hold no character that a pattern treats specially.
 * @param {string} text
 * @param {string[]} words
 */
function excerpt(text, words) {
  const pattern = new RegExp(`(${words.join("|")})`, "i");
  const start = text.lastIndexOf(" ", text.search(pattern) - 50) + 1;
  const shown =
    (start ? "… " : "") +
    text.slice(start, start + 180) +
    (text.length > start + 180 ? " …" : "");
  return shown
    .split(pattern)
    .map((piece, index) => (index % 2 ? element("mark", piece) : piece));
}

/** @param {URL} root */
function create(root) {
  const made = document.createElement("dialog");
  made.className = "search";
  made.ariaLabel = "Search";
  made.innerHTML = `<form method="dialog"><input type="search" aria-label="Search the site" placeholder="A word, or an option such as --time" autocomplete="off" autocapitalize="off" spellcheck="false"><button type="button">Close</button></form><p role="status"></p><ul></ul>`;
  const [input, close, status, list] =
    /** @type {[HTMLInputElement, HTMLElement, HTMLElement, HTMLElement]} */ ([
      ...made.querySelectorAll("input, button, p, ul"),
    ]);
  /** @type {string | undefined} */
  let shown;
  const show = async () => {
    const query = input.value;
    const result = await find(query).catch(() => undefined);
    if (query !== input.value || (result && query === shown)) return;
    shown = result ? query : undefined;
    const items = (result?.sections ?? []).map(([url, page, heading, text]) => {
      const title = element(
        "b",
        heading && heading !== page ? `${page} › ${heading}` : page,
      );
      return element(
        "li",
        Object.assign(
          element(
            "a",
            title,
            element("span", ...excerpt(text, result?.words ?? [])),
          ),
          { href: root.href + url },
        ),
      );
    });
    list.replaceChildren(...items);
    status.textContent = !result
      ? "The search could not be loaded."
      : !query.trim()
        ? ""
        : items.length
          ? `Best matches: ${items.length}`
          : "Nothing found.";
  };
  let timer = 0;
  input.oninput = () => {
    clearTimeout(timer);
    timer = window.setTimeout(show, 150);
  };
  close.onclick = list.onclick = () => made.close();
  made.addEventListener(
    "click",
    (event) => event.target === made && made.close(),
  );
  made.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = event.key === "Enter" && event.target === input;
    if (step === undefined && !chosen && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape") return made.close();
    // A quick typist must not pick from the results of an earlier word.
    if (shown !== input.value) await show();
    const stops = [input, ...list.querySelectorAll("a")];
    if (step === undefined) stops[1]?.click();
    else
      stops
        .at(
          (stops.findIndex((stop) => stop === document.activeElement) + step) %
            stops.length,
        )
        ?.focus();
  };
  return document.body.appendChild(made);
}

/** @param {URL} root */
export function open(root) {
  ready ??= Promise.all([
    fetch(new URL("search/index.json", import.meta.url), {
      cache: "no-cache",
    }).then((response) => response.json()),
    __wbg_init({ module_or_path: new URL("SEARCH_WASM", import.meta.url) }),
  ]).then(([manifest]) => manifest);
  dialog ??= create(root);
  dialog.showModal();
  dialog.querySelector("input")?.select();
}
