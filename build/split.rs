//! Cuts the widgets' program into a core and pieces that load on demand.

use crate::Result;
use std::fs;
use std::path::{Path, PathBuf};
use wasm_encoder::{Module, RawSection};
use wasmparser::{Parser, Payload};

const LINKER: &str = "pieces.js";
/// It fails on a host that serves `.wasm` under another media type.
const STREAMING: &str = "WebAssembly.instantiateStreaming(src, imports)";
const BUFFERED: &str = "WebAssembly.instantiate(await (await src).arrayBuffer(), imports)";

/// Writes the pieces and their loader into `folder`, and returns the core, which is still to be bound.
pub fn split(program: &Path, folder: &Path, main_module: &str) -> Result<PathBuf> {
    let whole = fs::read(program)?;
    let core = folder.with_extension("core.wasm");
    let link_name = format!("./{LINKER}");
    let mut options = wasm_split_cli_support::Options::new(&whole);
    options.output_dir = folder;
    options.main_out_path = &core;
    options.link_name = &link_name;
    options.main_module = main_module;
    let pieces = wasm_split_cli_support::transform(options).map_err(|why| why.to_string())?;
    for piece in pieces.split_modules {
        fs::write(&piece, without_names(&fs::read(&piece)?)?)?;
    }
    let linker = fs::read_to_string(folder.join(LINKER))?;
    fs::write(folder.join(LINKER), linker.replace(STREAMING, BUFFERED))?;
    Ok(core)
}

fn without_names(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if let Some((id, range)) = payload.as_section()
            && !matches!(payload, Payload::CustomSection(_))
        {
            let data = &wasm[range.start as usize..range.end as usize];
            module.section(&RawSection { id, data });
        }
    }
    Ok(module.finish())
}
