//! `clusterdocs init`.

use super::{Answer, Outcome, print};
use crate::admin::file::PRIVATE_ENDING;
use crate::admin::reference;
use crate::site;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

const POLICY: &str = include_str!("starter/policy.toml");
const CONFIG: &str = include_str!("starter/mkdocs.yml");
const START_PAGE: &str = include_str!("starter/index.md");
const WORKFLOW: &str = include_str!("starter/pages.yml");

const POLICY_PATH: &str = "policies/cluster.toml";
const IGNORE_PATH: &str = "policies/.gitignore";

#[derive(clap::Args)]
pub struct Arguments {
    /// A new folder, or an existing MkDocs repository
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let dir = &arguments.dir;
    if site::config_file(dir).is_some() {
        create(&dir.join(POLICY_PATH), POLICY)?;
    } else {
        start_site(dir)?;
    }
    ignore_private_tables(&dir.join(IGNORE_PATH))?;
    print(format!(
        "\nNext: describe your cluster in {POLICY_PATH}, \
         or import it with `clusterdocs policy import`.\n\
         Then: clusterdocs serve {}",
        dir.display()
    ));
    Ok(Answer::Yes)
}

fn start_site(dir: &Path) -> Result<()> {
    let policy = format!("#:schema policy.schema.json\n{POLICY}");
    let schema = format!("{:#}\n", reference::schema());
    create(&dir.join(POLICY_PATH), &policy)?;
    create(&dir.join("policies/policy.schema.json"), &schema)?;
    create(&dir.join("mkdocs.yml"), CONFIG)?;
    create(&dir.join("docs/index.md"), START_PAGE)?;
    create(&dir.join(".github/workflows/pages.yml"), WORKFLOW)?;
    create(&dir.join(".gitignore"), "/site\n")
}

fn ignore_private_tables(path: &Path) -> Result<()> {
    let pattern = format!("*{PRIVATE_ENDING}");
    create(path, &format!("{pattern}\n"))?;
    let text = fs::read_to_string(path).unwrap_or_default();
    if !text.lines().any(|line| line.trim() == pattern) {
        print(format!(
            "Add the line `{pattern}` to it, to keep private tables out of git"
        ));
    }
    Ok(())
}

/// Never overwrites.
fn create(path: &Path, content: &str) -> Result<()> {
    let name = path.display();
    let cannot_write = || format!("cannot write {name}");
    fs::create_dir_all(path.with_file_name(""))
        .with_context(|| format!("cannot create the folder of {name}"))?;
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            print(format!("Kept {name}, which exists"));
            return Ok(());
        }
        created => created.with_context(cannot_write)?,
    };
    let written = file.write_all(content.as_bytes());
    if let Err(error) = written.and_then(|()| file.sync_all()) {
        // The next `init` would keep what is there.
        _ = fs::remove_file(path);
        return Err(error).with_context(cannot_write);
    }
    print(format!("Wrote {name}"));
    Ok(())
}
