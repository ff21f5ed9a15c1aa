// What every page needs: the colour scheme, copy buttons, and loading the search on first use.
(() => {
  const page = document.documentElement;
  const { root = "", search = "" } = /** @type {HTMLScriptElement} */ (
    document.currentScript
  ).dataset;
  page.classList.add("js");

  /** @param {string} [scheme] */
  function keepScheme(scheme) {
    try {
      if (scheme) localStorage.setItem("scheme", scheme);
      scheme = localStorage.getItem("scheme") ?? undefined;
    } catch {
      // Where storage is blocked, the choice lasts for this page.
    }
    if (scheme) page.dataset.scheme = scheme;
  }
  keepScheme();

  function openSearch() {
    import(new URL(search, location.href).href).then((module) =>
      module.open(new URL(root, location.href)),
    );
  }

  /** @param {Element} block */
  function addCopyButton(block) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "copy",
      textContent: "Copy",
    });
    button.setAttribute("aria-live", "polite");
    button.onclick = async () => {
      const code = /** @type {HTMLElement} */ (block.querySelector("code"));
      const copy = /** @type {HTMLElement} */ (code.cloneNode(true));
      copy.querySelectorAll(".prompt").forEach((prompt) => prompt.remove());
      try {
        await navigator.clipboard.writeText(copy.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        getSelection()?.selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    };
    block.append(button);
  }

  /** Opens the tabs that hide the link's target. */
  function revealAnchor() {
    const target = document.querySelector(":target");
    if (target instanceof HTMLInputElement) target.checked = true;
    for (
      let tab = target?.closest(".tabbed-content");
      tab;
      tab = tab.parentElement?.closest(".tabbed-content")
    ) {
      /** @type {HTMLElement | null} */ (tab.previousElementSibling)?.click();
      target?.scrollIntoView();
    }
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll(".highlight").forEach(addCopyButton);
    document.querySelector(".find")?.addEventListener("click", openSearch);
    document.querySelector(".scheme")?.addEventListener("click", () => {
      const dark = page.dataset.scheme
        ? page.dataset.scheme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
      keepScheme(dark ? "light" : "dark");
    });
    const current = document.querySelector(".pages [aria-current]");
    if (current instanceof HTMLElement)
      current.closest("nav")?.scrollTo(0, current.offsetTop - innerHeight / 2);
  });
  addEventListener("load", revealAnchor);
  addEventListener("hashchange", revealAnchor);
  addEventListener("keydown", (event) => {
    const typing =
      event.target instanceof Element &&
      event.target.matches("input, textarea, select");
    if (
      event.key === "k"
        ? event.ctrlKey || event.metaKey
        : event.key === "/" && !typing
    ) {
      event.preventDefault();
      openSearch();
    }
  });
})();
