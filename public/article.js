// In an article: copy buttons, and opening what hides a link's target.
(() => {
  const COPY_FEEDBACK_MS = 2000;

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

  function revealTarget() {
    const target = document.querySelector(":target");
    let wasHidden = false;
    for (let part = target; part; part = part.parentElement) {
      const tab = part.matches(".tabbed-content")
        ? part.previousElementSibling?.previousElementSibling
        : part;
      if (tab instanceof HTMLInputElement && tab.type === "radio") {
        tab.checked = wasHidden = true;
      } else if (part instanceof HTMLDetailsElement) {
        part.open = wasHidden = true;
      }
    }
    if (wasHidden) {
      target?.scrollIntoView();
    }
  }

  addEventListener("DOMContentLoaded", () => {
    for (const block of document.querySelectorAll(".highlight:has(code)")) {
      addCopyButton(block);
    }
  });
  addEventListener("load", revealTarget);
  addEventListener("hashchange", revealTarget);
})();
