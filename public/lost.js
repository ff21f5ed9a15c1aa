// The 404 page. A host shows it at any address, and the site may not be where
// its config says. Then this looks for the theme's script in each folder above
// the address, and points the page's links there.
addEventListener("DOMContentLoaded", async () => {
  /** @type {HTMLScriptElement | null} */
  const failed = document.querySelector("script[data-root]");
  if (!failed || document.documentElement.classList.contains("js")) {
    return;
  }
  const { root: assumed = "/", search = "" } = failed.dataset;
  const source = failed.getAttribute("src") ?? "";

  /**
   * @param {string} url
   * @param {string} root
   */
  function moved(url, root) {
    const isInside = url.startsWith(assumed) && !url.startsWith("//");
    return isInside ? root + url.slice(assumed.length) : url;
  }

  async function findRoot() {
    let root = "/";
    for (const folder of location.pathname.split("/").filter(Boolean)) {
      if (await hasScript(root)) {
        break;
      }
      root += `${folder}/`;
    }
    return (await hasScript(root)) ? root : undefined;
  }

  /** @param {string} root */
  async function hasScript(root) {
    const asking = fetch(moved(source, root), { method: "HEAD" });
    const response = await asking.catch(() => Response.error());
    // Some hosts answer any address with a page.
    const type = response.headers.get("content-type") ?? "";
    return response.ok && !type.includes("html");
  }

  const root = await findRoot();
  if (!root) {
    return;
  }
  for (const name of ["href", "src"]) {
    for (const element of document.querySelectorAll(`[${name}]`)) {
      element.setAttribute(name, moved(element.getAttribute(name) ?? "", root));
    }
  }
  const script = document.createElement("script");
  script.dataset.root = root;
  script.dataset.search = moved(search, root);
  script.src = moved(source, root);
  document.head.append(script);
});
