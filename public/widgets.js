// Starts each widget once it comes near the screen. Until then, a page loads
// none of the program. The generator fills in the file names.

const NEAR = "400px";

/** @param {string} name */
function beside(name) {
  return new URL(name, import.meta.url).href;
}

async function load() {
  const wasm = fetch(beside("PROGRAM_FOLDER/widgets_bg.wasm"));
  const packed = fetch(beside("POLICIES_FILE"));
  const program = await import(beside("PROGRAM_FOLDER/widgets.js"));
  await program.default({ module_or_path: wasm });
  const policies = new Uint8Array(await (await packed).arrayBuffer());
  return { program, policies };
}

/** @type {ReturnType<typeof load> | undefined} */
let loading;

/** @param {Element} widget */
async function start(widget) {
  let isLive = false;
  try {
    const { program, policies } = await (loading ??= load());
    isLive = await program.start(widget, policies);
  } catch (error) {
    // The next widget tries again.
    loading = undefined;
    throw error;
  } finally {
    widget.classList.add(isLive ? "live" : "failed");
  }
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        watcher.unobserve(target);
        void start(target);
      }
    }
  },
  { rootMargin: NEAR },
);

for (const widget of document.querySelectorAll("[data-widget]")) {
  if (widget.hasAttribute("data-embedded")) {
    watcher.observe(widget);
  } else {
    void start(widget);
  }
}

export {};
