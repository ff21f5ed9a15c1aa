// Starts the widgets. The generator puts this below the WebAssembly glue, and
// fills in the file names.

async function fetchPolicies() {
  const response = await fetch(new URL("POLICIES", import.meta.url));
  return new Uint8Array(await response.arrayBuffer());
}

try {
  const wasmUrl = new URL("WIDGETS_WASM", import.meta.url);
  const [, policies] = await Promise.all([
    __wbg_init({ module_or_path: wasmUrl }),
    fetchPolicies(),
  ]);
  start(policies);
} finally {
  // Also after a failure: the class uncovers the notice of an inert widget.
  document.documentElement.classList.add("widgets-settled");
}

export {};
