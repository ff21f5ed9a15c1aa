//! Compiles the browser programs to WebAssembly, for the binary to embed.

use crate::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";
const PROGRAMS: [&str; 4] = ["checker", "calculator", "aftermath", "search"];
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
    for program in PROGRAMS {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(target_dir.join(format!("{TARGET}/{profile}/{program}.wasm")))
            .web(true)?
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(out)?;
    }
    Ok(())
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
        // Replaces the host's flags, and keeps the builder's home out of the published file.
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            format!("--remap-path-prefix={}=cargo", cargo_home.display()),
        )
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the browser programs did not compile".into());
    }
    Ok(())
}
