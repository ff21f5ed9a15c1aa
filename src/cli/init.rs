//! `clusterdocs init`.

use super::{Outcome, print};
use crate::admin::reference;
use anyhow::Context;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A new folder, or an existing MkDocs repository
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (schema, policy) = (
        format!("{:#}\n", reference::schema()),
        include_str!("starter/policy.toml"),
    );
    let with_schema = format!("#:schema policy.schema.json\n{policy}");
    let files = match crate::site::config_file(&arguments.dir) {
        Some(_) => vec![("policies/cluster.toml", policy)],
        None => vec![
            ("policies/cluster.toml", with_schema.as_str()),
            ("policies/policy.schema.json", &schema),
            ("mkdocs.yml", include_str!("starter/mkdocs.yml")),
            ("docs/index.md", include_str!("starter/index.md")),
            (
                ".github/workflows/pages.yml",
                include_str!("starter/pages.yml"),
            ),
            (".gitignore", "/site\n"),
        ],
    };
    for (name, content) in files {
        let path = arguments.dir.join(name);
        std::fs::create_dir_all(path.with_file_name(""))
            .with_context(|| format!("cannot create the folder of {}", path.display()))?;
        match std::fs::File::create_new(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {
                print(format!("Kept {}, which exists", path.display()))
            }
            file => {
                let cannot_write = || format!("cannot write {}", path.display());
                let mut file = file.with_context(cannot_write)?;
                if let Err(error) = file
                    .write_all(content.as_bytes())
                    .and_then(|()| file.sync_all())
                {
                    // The next `init` would keep what is there.
                    _ = std::fs::remove_file(&path);
                    return Err(error).with_context(cannot_write);
                }
                print(format!("Wrote {}", path.display()));
            }
        }
    }
    print(format!(
        "\nNext: describe your cluster in policies/cluster.toml, or import it with `clusterdocs policy import`.\nThen: clusterdocs serve {}",
        arguments.dir.display()
    ));
    Ok(true)
}
