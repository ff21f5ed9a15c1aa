// Each tool as a custom element, such as <clusterdocs-check>, for any site.

const PREFIX = "clusterdocs-";
const TOOLS = "TOOL_NAMES".split(" ");
const TAGS = TOOLS.map((tool) => PREFIX + tool).join();
const NEAR = "400px";
/** Both out of 255. */
const MIDDLE = 128;
const NEAR_WHITE = 190;
/** These are the page's, and say nothing to a tool. */
const PAGES_ATTRIBUTES = /^(id|class|style|hidden|lang|title|(data|aria)-.*)$/;
/** As Material, sphinx-design, sphinx-tabs and Docusaurus write them. */
const TAB_SET = ".tabbed-set, .sd-tab-set, .sphinx-tabs, .tabs-container";
const TAB = ".tabbed-labels > label, .sd-tab-label, [role=tab]";
const TAB_PANEL = ".tabbed-block, .sd-tab-content, [role=tabpanel]";
const SETTLING_MS = 100;
const FAILURE =
  "This tool could not be loaded. It needs WebAssembly, and the files beside its script.";

/** @type {Promise<CSSStyleSheet> | undefined} */
let styling;

/** @param {string} name */
async function fetchBeside(name) {
  const response = await fetch(beside(name));
  if (!response.ok) {
    throw new Error(`${response.url}: ${response.status}`);
  }
  return response;
}

/** A content security policy that forbids inline styles allows this one. */
function loadStyle() {
  styling ??= fetchBeside("STYLE_FILE")
    .then((response) => response.text())
    .then((text) => new CSSStyleSheet().replace(text));
  styling.catch(() => (styling = undefined));
  return styling;
}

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

// Light or dark. Every theme has a switch of its own, so the page's colours tell.

/**
 * A canvas reads every notation of a colour.
 * @param {string} colour
 */
function measure(colour) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  const lightness = 0.3 * red + 0.6 * green + 0.1 * blue;
  return { lightness, isSolid: alpha > MIDDLE };
}

/** @param {Element} host */
function standsOnDark(host) {
  for (let around = host.parentElement; around; around = around.parentElement) {
    const ground = measure(getComputedStyle(around).backgroundColor);
    if (ground.isSolid) {
      return ground.lightness < MIDDLE;
    }
  }
  return measure(getComputedStyle(host).color).lightness > NEAR_WHITE;
}

function allElements() {
  const all = [...document.querySelectorAll(TAGS)];
  return all.filter((host) => host instanceof ToolElement);
}

function followPage() {
  for (const host of allElements()) {
    host.followScheme();
  }
}

// Links. One names its element by `id`, or else as `check`, `check-2` and so on.

/** Hands the address's fragment to the element that it is for. */
function deliverLink(address = location.href) {
  const fragment = new URL(address).hash.slice(1);
  const fields = new URLSearchParams(fragment);
  if (!["element", "v", "paste"].some((key) => fields.get(key))) {
    return;
  }
  const all = allElements();
  const wanted = fields.get("element") ?? "check";
  const addressee =
    all.find((host) => host.id === wanted) ??
    all.find((host) => host.position === wanted) ??
    (fields.has("element") ? undefined : all[0]);
  if (addressee) {
    // The link may hold a whole script, and is stale after the first edit.
    history.replaceState(history.state, "", pageAddress());
    void addressee.start(fragment);
  }
}

/**
 * Opens the folds and tabs that hide an element, from the outside in.
 * @param {Element} inner
 */
async function reveal(inner) {
  const around = inner.parentElement?.closest(`details, ${TAB_PANEL}`);
  if (!around) {
    return;
  }
  await reveal(around);
  if (around instanceof HTMLDetailsElement) {
    around.open = true;
  } else {
    tabOf(around)?.click();
  }
  // Material sets tabs up once they show, which would undo an earlier click.
  await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
}

/** @param {Element} panel */
function tabOf(panel) {
  const set = panel.closest(TAB_SET);
  const own = (/** @type {string} */ selector) =>
    [...(set?.querySelectorAll(selector) ?? [])].filter(
      (part) => part.closest(TAB_SET) === set,
    );
  const tab = own(TAB)[own(TAB_PANEL).indexOf(panel)];
  return tab instanceof HTMLElement ? tab : undefined;
}

function pageAddress() {
  return location.origin + location.pathname + location.search;
}

/**
 * Without the blank lines around it, and the indentation that HTML has given it.
 * @param {string} text
 */
function dedented(text) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const margins = lines
    .map((line) => line.search(/\S/))
    .filter((at) => at >= 0);
  const margin = margins.reduce((least, at) => Math.min(least, at), Infinity);
  return lines.map((line) => line.slice(margin)).join("\n");
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target instanceof ToolElement) {
        void target.start();
      }
    }
  },
  { rootMargin: NEAR },
);

class ToolElement extends HTMLElement {
  #frame = element("div", "Loading…");
  /** The page on which it was started. */
  #page = "";
  /** What the page had given it then. */
  #given = "";

  constructor() {
    super();
    this.#frame.className = "frame js";
    this.#frame.onclick = (event) => this.#explainFinding(event);
    // To the page, these come from no field, so its shortcuts would take them.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#frame.addEventListener(type, (event) => event.stopPropagation());
    }
    this.attachShadow({ mode: "open" }).append(this.#frame);
    // A router may keep an element, and give it the next page's example.
    new MutationObserver(() => this.#startIfOutdated()).observe(this, {
      attributes: true,
      characterData: true,
      childList: true,
      subtree: true,
    });
  }

  #startIfOutdated() {
    if (this.#page !== pageAddress() || this.#given !== this.#firstState()) {
      watcher.observe(this);
    }
  }

  get tool() {
    return this.localName.slice(PREFIX.length);
  }

  get position() {
    const alike = [...document.querySelectorAll(this.localName)];
    const index = alike.indexOf(this);
    return index === 0 ? this.tool : `${this.tool}-${index + 1}`;
  }

  connectedCallback() {
    this.#startIfOutdated();
    // By then, the elements below this one have come too.
    setTimeout(() => deliverLink());
  }

  disconnectedCallback() {
    watcher.unobserve(this);
  }

  followScheme() {
    this.#frame.dataset.scheme = standsOnDark(this) ? "dark" : "light";
  }

  /** @param {string} [link] The fragment of a link that is for this element. */
  async start(link) {
    watcher.unobserve(this);
    this.#page = pageAddress();
    this.#given = this.#firstState();
    const widget = this.#emptyWidget(link);
    try {
      const root = /** @type {ShadowRoot} */ (this.shadowRoot);
      root.adoptedStyleSheets = [await loadStyle()];
      this.followScheme();
      await startWidget(widget);
    } finally {
      const isLive = widget.classList.contains("live");
      this.#frame.replaceChildren(isLive ? widget : element("p", FAILURE));
    }
    if (link !== undefined) {
      await reveal(this);
      this.scrollIntoView();
    }
  }

  /** @param {string} [link] */
  #emptyWidget(link) {
    const widget = element("div");
    const isAbsent = (/** @type {string} */ tool) =>
      !document.querySelector(PREFIX + tool);
    widget.className = "widget";
    widget.id = "widget";
    Object.assign(widget.dataset, {
      widget: this.tool,
      page: this.#page,
      element: this.id || this.position,
      state: this.#given,
      off: TOOLS.filter(isAbsent).join(" "),
    });
    if (link !== undefined) {
      widget.dataset.link = link;
    }
    return widget;
  }

  /** Its attributes are a link's keys, and its text fills the tool's box. */
  #firstState() {
    const fields = new URLSearchParams();
    for (const { name, value } of this.attributes) {
      if (!PAGES_ATTRIBUTES.test(name)) {
        fields.set(name, value);
      }
    }
    const text = dedented(this.textContent ?? "");
    if (text) {
      fields.set("paste", text);
    }
    return fields.toString();
  }

  /** @param {MouseEvent} event */
  async #explainFinding({ target }) {
    const code = target instanceof HTMLElement && target.dataset.finding;
    if (!code) {
      return;
    }
    const text = element("div");
    try {
      const explanations = await (await fetchBeside("FINDINGS_FILE")).json();
      text.innerHTML = explanations[code];
    } catch {
      text.append(element("p", "The explanation could not be loaded."));
    }
    const close = element("button", "Close");
    const dialog = element("dialog", element("h3", code), text, close);
    dialog.ariaLabel = code;
    close.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    this.#frame.append(dialog);
    dialog.showModal();
  }
}

function defineElements() {
  for (const tool of TOOLS) {
    customElements.define(PREFIX + tool, class extends ToolElement {});
  }
  const observer = new MutationObserver(followPage);
  for (const part of [document.documentElement, document.body]) {
    observer.observe(part, { attributes: true });
    // A theme may fade from light to dark.
    part.addEventListener("transitionend", ({ target }) => {
      if (target === part) {
        followPage();
      }
    });
  }
  matchMedia("(prefers-color-scheme: dark)").onchange = followPage;
  // By now, a theme that tracks headings may have replaced the fragment.
  addEventListener("hashchange", ({ newURL }) => deliverLink(newURL));
}

// A site's router may load this script again, under another address.
if (!customElements.get(PREFIX + TOOLS[0])) {
  defineElements();
}
