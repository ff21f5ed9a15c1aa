//! Compiles the browser programs to WebAssembly, for the binary to embed.

use crate::Result;
use crate::split::split;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const PROGRAMS: [&str; 2] = ["widgets", "search"];
const INPUTS: [&str; 7] = [
    "Cargo.toml",
    "Cargo.lock",
    "src/lib.rs",
    "src/engine",
    "src/widgets",
    "src/web",
    "src/bin",
];

pub fn browser_programs(out: &Path) -> Result<()> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    require_target()?;
    // OUT_DIR is <target>/<profile>/build/<package>/out. Cargo locks per profile, so sharing <target> is safe.
    let target_dir = out
        .ancestors()
        .nth(4)
        .ok_or("OUT_DIR is not inside a target folder")?;
    let profile = match env::var("PROFILE")?.as_str() {
        "release" => "wasm",
        _ => "wasm-dev",
    };
    compile(profile, target_dir)?;
    let compiled = |program| target_dir.join(format!("{TARGET}/{profile}/{program}.wasm"));
    bindings(&compiled("search"))?.generate(out)?;

    let folder = out.join("widgets");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let core = split(&compiled("widgets"), &folder, "./widgets.js")?;
    // The pieces call into the core by these exports and names.
    bindings(&core)?
        .out_name("widgets")
        .keep_lld_exports(true)
        .demangle(false)
        .generate(&folder)?;
    list_files(&folder)
}

fn bindings(program: &Path) -> Result<Bindgen> {
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(program)
        .web(true)?
        .remove_name_section(true)
        .remove_producers_section(true);
    Ok(bindgen)
}

/// Writes a Rust list of the folder's files, each with its name, beside it.
fn list_files(folder: &Path) -> Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default();
        entries.push(format!("({name:?}, include_bytes!({path:?}))"));
    }
    entries.sort();
    let list = format!("&[{}]", entries.join(", "));
    Ok(fs::write(folder.with_extension("rs"), list)?)
}

fn require_target() -> Result<()> {
    let printed = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    if PathBuf::from(String::from_utf8(printed.stdout)?.trim()).exists() {
        return Ok(());
    }
    let advice = format!("run `rustup target add {TARGET}`, or build with `./x build`");
    Err(format!("this Rust has no {TARGET} target: {advice}").into())
}

fn compile(profile: &str, target_dir: &Path) -> Result<()> {
    let cargo_home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| env::home_dir().map(|home| home.join(".cargo")))
        .unwrap_or_default();
    // This replaces the host's flags, and no published file names the builder's home.
    let flag = format!("--remap-path-prefix={}=cargo", cargo_home.display());
    let status = Command::new(env::var("CARGO")?)
        .args([
            "build",
            "--locked",
            "--profile",
            profile,
            "--target",
            TARGET,
        ])
        .args(["--no-default-features", "--features", "web"])
        .args(PROGRAMS.iter().flat_map(|program| ["--bin", program]))
        .arg("--target-dir")
        .arg(target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", flag)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the browser programs did not compile".into());
    }
    Ok(())
}
