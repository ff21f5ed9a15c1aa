// The list of pages. On a phone it opens as a modal dialog, which keeps taps
// and focus to itself. Without this script it is a popover.
(() => {
  /** @param {HTMLElement} scroller */
  function centreCurrentPage(scroller) {
    const current = scroller.querySelector("[aria-current]");
    if (current instanceof HTMLElement) {
      scroller.scrollTo(0, current.offsetTop - innerHeight / 2);
    }
  }

  /**
   * @param {HTMLDialogElement} dialog
   * @param {MouseEvent} event
   */
  function endsMenu(dialog, { target, clientX }) {
    const isBeside = clientX > dialog.getBoundingClientRect().right;
    return (
      isBeside || (target instanceof Element && target.closest("a, button"))
    );
  }

  /** @param {Element} list */
  function openMenu(list) {
    const close = document.createElement("button");
    close.type = "button";
    close.textContent = "Close";

    const dialog = document.createElement("dialog");
    dialog.className = "pages";
    dialog.ariaLabel = "Pages";
    dialog.append(close, list.cloneNode(true));
    dialog.onclick = (event) => {
      if (endsMenu(dialog, event)) {
        dialog.close();
      }
    };
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();

    /** @type {HTMLElement | null} */
    const current = dialog.querySelector("[aria-current]");
    current?.focus();
    centreCurrentPage(dialog);
  }

  addEventListener("click", (event) => {
    const list = document.querySelector("#site-nav > ul");
    const { target } = event;
    if (list && target instanceof Element && target.closest(".bar .menu")) {
      event.preventDefault();
      openMenu(list);
    }
  });
  addEventListener("DOMContentLoaded", () => {
    const beside = document.getElementById("site-nav");
    if (beside) {
      centreCurrentPage(beside);
    }
  });
  // A phone that is turned may have room for the list beside the page.
  matchMedia("(width < 54rem)").addEventListener("change", () => {
    document.querySelector("dialog.pages")?.remove();
  });
})();
