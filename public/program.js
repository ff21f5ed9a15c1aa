// Loads the tools' program, once. The generator fills in the file names, and
// puts this above `widgets.js` or `element.js`.

/** @param {string} name */
export function beside(name) {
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
export async function startWidget(widget) {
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
