// What every page needs: the colour scheme, copy buttons, and loading the
// search on first use.
(() => {
  const COPY_FEEDBACK_MS = 2000;

  const page = document.documentElement;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { root = "", search = "" } = script.dataset;

  /**
   * What the reader types while the search loads; undefined at other times.
   * @type {string[] | undefined}
   */
  let earlyLetters;
  let failedSearchLoads = 0;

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
    if (earlyLetters) {
      return;
    }
    earlyLetters = [];
    const url = new URL(search, location.href);
    // A browser remembers an import that failed, so each try has its own URL.
    url.hash = String(failedSearchLoads);
    try {
      const module = await import(url.href);
      module.open(new URL(root, location.href), earlyLetters.join(""));
    } catch {
      failedSearchLoads += 1;
    }
    earlyLetters = undefined;
  }

  /** @param {KeyboardEvent} event */
  function keepEarlyLetter(event) {
    if (event.key === "Backspace") {
      earlyLetters?.pop();
    } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) {
      earlyLetters?.push(event.key);
      event.preventDefault();
    }
  }

  /** @param {KeyboardEvent} event */
  function isInField(event) {
    return (
      event.target instanceof Element &&
      event.target.matches("input, textarea, select")
    );
  }

  /** @param {KeyboardEvent} event */
  function isSearchShortcut(event) {
    if (event.key === "k") {
      return event.ctrlKey || event.metaKey;
    }
    return event.key === "/" && !isInField(event);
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
    if (earlyLetters && !isInField(event)) {
      keepEarlyLetter(event);
    } else if (isSearchShortcut(event)) {
      event.preventDefault();
      openSearch();
    }
  });
})();
