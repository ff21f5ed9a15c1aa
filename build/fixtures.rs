//! Lists the findings' fixtures and their policies, from which the findings' pages take their examples.

use super::Result;
use std::fs;
use std::path::Path;

pub fn generate(out: &Path) -> Result<()> {
    let fixtures = table("FIXTURES", "tests/findings")?;
    let policies = table("POLICIES", "tests/policies")?;
    Ok(fs::write(out.join("fixtures.rs"), fixtures + &policies)?)
}

/// Each TOML file of a folder, by its name without the ending.
fn table(name: &str, folder: &str) -> Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut rows = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(stem) = file.strip_suffix(".toml") {
            rows.push(format!("({stem:?}, {:?}),\n", fs::read_to_string(&path)?));
        }
    }
    rows.sort();
    let rows = rows.concat();
    Ok(format!("static {name}: &[(&str, &str)] = &[\n{rows}];\n"))
}
