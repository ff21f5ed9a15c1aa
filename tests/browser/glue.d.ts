// What wasm-bindgen's glue declares above the scripts in public/.
declare function __wbg_init(options: { module_or_path: URL }): Promise<unknown>;
declare function terms(query: string): string;
declare function rank(
  terms: string,
  index: string,
  sections: number,
): Uint32Array;
declare function correct(typed: string, vocabulary: string): string;

// What program.js declares above widgets.js and element.js.
declare function beside(name: string): string;
declare function startWidget(widget: Element): Promise<void>;
