// What every page needs: the colour scheme, copy buttons, and loading the
// search on first use.
(() => {
  const COPY_FEEDBACK_MS = 2000;

  const page = document.documentElement;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { root = "", search = "" } = script.dataset;

  /**
   * Applies the reader's colour scheme, after storing a new choice if given.
   * @param {string} [choice]
   */
  function applyScheme(choice) {
    let scheme = choice;
    try {
      if (choice) {
        localStorage.setItem("scheme", choice);
      }
      scheme = localStorage.getItem("scheme") ?? undefined;
    } catch {
      // Where storage is blocked, the choice lasts for this page.
    }
    if (scheme) {
      page.dataset.scheme = scheme;
    }
  }

  function isDark() {
    if (page.dataset.scheme) {
      return page.dataset.scheme === "dark";
    }
    return matchMedia("(prefers-color-scheme: dark)").matches;
  }

  function switchScheme() {
    applyScheme(isDark() ? "light" : "dark");
  }

  async function openSearch() {
    const module = await import(new URL(search, location.href).href);
    module.open(new URL(root, location.href));
  }

  /** @param {KeyboardEvent} event */
  function isSearchShortcut(event) {
    if (event.key === "k") {
      return event.ctrlKey || event.metaKey;
    }
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("input, textarea, select");
    return event.key === "/" && !isTyping;
  }

  /** @param {Element} code */
  function textWithoutPrompts(code) {
    const copy = /** @type {Element} */ (code.cloneNode(true));
    for (const prompt of copy.querySelectorAll(".prompt")) {
      prompt.remove();
    }
    return copy.textContent ?? "";
  }

  /**
   * Selects the code instead where the browser withholds the clipboard.
   * @param {Element} block
   * @param {HTMLButtonElement} button
   */
  async function copyCode(block, button) {
    const code = /** @type {Element} */ (block.querySelector("code"));
    const text = textWithoutPrompts(code);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => {
      button.textContent = "Copy";
    }, COPY_FEEDBACK_MS);
  }

  /** @param {Element} block */
  function addCopyButton(block) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "copy";
    button.textContent = "Copy";
    button.setAttribute("aria-live", "polite");
    button.onclick = () => copyCode(block, button);
    block.append(button);
  }

  /** Opens the tabs that hide the link's target. */
  function revealAnchor() {
    const target = document.querySelector(":target");
    if (!target) {
      return;
    }
    if (target instanceof HTMLInputElement) {
      target.checked = true;
    }
    /** @type {Element | null | undefined} */
    let tab = target.closest(".tabbed-content");
    while (tab) {
      const label = /** @type {HTMLElement?} */ (tab.previousElementSibling);
      label?.click();
      target.scrollIntoView();
      tab = tab.parentElement?.closest(".tabbed-content");
    }
  }

  function centreCurrentPageInMenu() {
    const current = document.querySelector(".pages [aria-current]");
    if (current instanceof HTMLElement) {
      current.closest("nav")?.scrollTo(0, current.offsetTop - innerHeight / 2);
    }
  }

  function setUpPage() {
    for (const block of document.querySelectorAll(".highlight")) {
      addCopyButton(block);
    }
    document.querySelector(".find")?.addEventListener("click", openSearch);
    document.querySelector(".scheme")?.addEventListener("click", switchScheme);
    centreCurrentPageInMenu();
  }

  // These two come before the first paint, so that nothing flashes.
  page.classList.add("js");
  applyScheme();

  addEventListener("DOMContentLoaded", setUpPage);
  addEventListener("load", revealAnchor);
  addEventListener("hashchange", revealAnchor);
  addEventListener("keydown", (event) => {
    if (isSearchShortcut(event)) {
      event.preventDefault();
      openSearch();
    }
  });
})();
