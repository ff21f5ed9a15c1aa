// Starts the widgets. The generator puts this below the WebAssembly glue, and fills in the file names.
try {
  const [, policies] = await Promise.all([
    __wbg_init({ module_or_path: new URL("WIDGETS_WASM", import.meta.url) }),
    fetch(new URL("POLICIES", import.meta.url)).then((response) =>
      response.arrayBuffer(),
    ),
  ]);
  start(new Uint8Array(policies));
} finally {
  document.documentElement.classList.add("widgets-settled");
}
export {};
