// What every page needs: the colour scheme, loading the search on first use,
// and `document$`.
(() => {
  const page = document.documentElement;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { root = "", search = "" } = script.dataset;
  const lightScheme = page.dataset.mdColorScheme;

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
    // Styles written for Material look for this.
    page.dataset.mdColorScheme = isDark() ? "slate" : lightScheme;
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
    document.querySelector(".search-failed")?.remove();
    page.classList.add("loading-search");
    const url = new URL(search, location.href);
    // A browser remembers an import that failed, so each try has its own URL.
    url.hash = String(failedSearchLoads);
    try {
      const module = await import(url.href);
      module.open(new URL(root, location.href), earlyLetters.join(""));
    } catch {
      failedSearchLoads += 1;
      showSearchFailure();
    }
    earlyLetters = undefined;
    page.classList.remove("loading-search");
  }

  function showSearchFailure() {
    const notice = document.createElement("p");
    notice.className = "search-failed";
    notice.role = "alert";
    notice.textContent = "The search could not be loaded. Please try again.";
    notice.onclick = () => notice.remove();
    document.body.append(notice);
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

  /** @param {MouseEvent} event */
  function pressButton({ target }) {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.matches(".bar .find")) {
      openSearch();
    } else if (button?.matches(".bar .scheme")) {
      switchScheme();
    }
  }

  /** Scripts for Material wait on this for the page, and for each other. */
  function offerDocument() {
    const loaded = new Promise((resolve) => {
      addEventListener("DOMContentLoaded", resolve);
    });
    /** @param {unknown} value */
    const once = (value) => ({
      /** @param {(value: unknown) => void} listener */
      subscribe(listener) {
        void loaded.then(() => listener(value));
        return { unsubscribe() {} };
      },
    });
    Object.assign(window, {
      document$: once(document),
      location$: once(new URL(location.href)),
    });
  }

  // These two come before the first paint, so that nothing flashes.
  page.classList.add("js");
  applyScheme();
  offerDocument();

  addEventListener("click", pressButton);
  addEventListener("keydown", (event) => {
    if (earlyLetters && !isInField(event)) {
      keepEarlyLetter(event);
    } else if (isSearchShortcut(event)) {
      event.preventDefault();
      openSearch();
    }
  });
})();
