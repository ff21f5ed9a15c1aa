//! Cuts the widgets' program into a core and pieces that load on demand.

use crate::Result;
use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use wasm_encoder::Module;
use wasm_encoder::reencode::{self, Reencode};
use wasmparser::{CustomSectionReader, Parser};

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
        fs::write(&piece, stripped(&fs::read(&piece)?)?)?;
    }
    let linker = fs::read_to_string(folder.join(LINKER))?;
    if !linker.contains(STREAMING) {
        return Err(format!("{LINKER} no longer loads its pieces with `{STREAMING}`").into());
    }
    fs::write(folder.join(LINKER), linker.replace(STREAMING, BUFFERED))?;
    Ok(core)
}

/// Without names, and without the padding that the linker leaves for relocations.
fn stripped(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    Stripper.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Stripper;

impl Reencode for Stripper {
    type Error = Infallible;

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> std::result::Result<(), reencode::Error> {
        Ok(())
    }
}
