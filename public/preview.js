// What `clusterdocs serve` adds to each page: it reloads the page after an
// edit, and shows the build's errors and warnings.
(() => {
  /**
   * @typedef {object} News
   * @property {string} edition
   * @property {string[]} errors
   * @property {string[]} warnings The first of them.
   * @property {number} warningCount
   */

  const RETRY_MS = 1000;
  // The page may have any template, so nothing of the theme's is counted on.
  const STYLE = `
    details {
      position: fixed; z-index: 9999; right: 0.5rem; bottom: 0.5rem;
      max-width: min(60rem, 100vw - 3rem); max-height: 70vh; overflow: auto;
      padding: 0.5rem 1rem; border: 2px solid #855400; border-radius: 0.5rem;
      background: #fff8e6; color: #1b262b; font: 14px/1.5 system-ui;
    }
    details[role] { border-color: #b0261e; background: #fff1f0; }
    summary { font-weight: 650; cursor: pointer; }
    pre { white-space: pre-wrap; }
  `;

  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const panel = document.createElement("clusterdocs-messages");
  const shadow = panel.attachShadow({ mode: "open" });

  /** @type {WebSocket | undefined} */
  let socket;

  /**
   * @param {string} tag
   * @param {string} text
   */
  function element(tag, text) {
    const made = document.createElement(tag);
    made.textContent = text;
    return made;
  }

  /** @param {News} news */
  function showMessages({ errors, warnings, warningCount }) {
    const hasFailed = errors.length > 0;
    const messages = hasFailed ? errors : warnings;
    if (messages.length === 0) {
      panel.remove();
      return;
    }
    const title = hasFailed
      ? "The build failed. This is the last good page."
      : `${warningCount} ${warningCount === 1 ? "warning" : "warnings"} on this site`;
    const fold = document.createElement("details");
    fold.open = hasFailed;
    fold.role = hasFailed ? "alert" : null;
    fold.append(element("summary", title));
    fold.append(...messages.map((message) => element("pre", message)));
    shadow.replaceChildren(element("style", STYLE), fold);
    document.documentElement.append(panel);
  }

  /** @param {MessageEvent<string>} event */
  function hear(event) {
    /** @type {News} */
    const news = JSON.parse(event.data);
    if (news.edition === script.dataset.edition) {
      showMessages(news);
    } else {
      location.reload();
    }
  }

  function connect() {
    socket = new WebSocket(`ws://${location.host}/__reload`);
    socket.onmessage = hear;
    socket.onclose = () => setTimeout(connect, RETRY_MS);
  }

  function disconnect() {
    if (socket) {
      socket.onclose = null;
      socket.close();
    }
  }

  // Back and Forward can bring a page back without running its scripts again.
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => {
    if (event.persisted) {
      connect();
    }
  });
  connect();
})();
