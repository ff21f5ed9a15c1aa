//! What `clusterdocs embed` writes. `tests/browser/elements.test.js` tries it in pages.

use crate::support::*;

const POLICY: &str = "format = 1
cluster = { name = \"C\", docs = \"https://docs.example/cluster\" }
private.patterns = [\"compute-*\"]
[[partition]]
name = \"batch\"
docs = \"batch.md\"
";

#[test]
fn it_writes_one_script_and_names_the_docs_that_it_cannot_link() {
    let folder = Folder::with(&[("c.toml", POLICY)]);
    has(
        &folder.ok("embed --policy c.toml --out tools").err,
        "batch.md",
    );
    assert!(folder.read("tools/clusterdocs.js").len() < 10_000);
    let files = folder.tree("tools");
    let all: String = files
        .iter()
        .map(|(_, bytes)| String::from_utf8_lossy(bytes))
        .collect();
    assert!(all.contains("https://docs.example/cluster"));
    assert!(!all.contains("batch.md") && !all.contains("compute-*"));
}

#[test]
fn private_text_fails_it_and_leaves_the_last_files() {
    let folder = Folder::with(&[("c.toml", POLICY)]);
    folder.ok("embed --policy c.toml --out tools");
    folder.write("tools/own.txt", "kept");
    let good = folder.tree("tools");
    folder.write(
        "c.toml",
        &format!("{POLICY}summary = \"Runs on compute-7\""),
    );
    let run = folder.run("embed --policy c.toml --out tools");
    assert_eq!(run.status, 1);
    has(&run.err, "c.toml:7");
    assert!(folder.tree("tools") == good);

    folder.write("c.toml", &format!("{POLICY}summary = \"For all\""));
    folder.ok("embed --policy c.toml --out tools");
    assert_eq!(folder.tree("tools").len(), good.len());
    assert_eq!(folder.read("tools/own.txt"), "kept");
}

#[test]
fn it_needs_a_policy_and_a_folder_of_its_own() {
    let folder = Folder::with(&[("c.toml", POLICY), ("static/own.css", "")]);
    assert_eq!(folder.run("embed --policy c.toml --out static").status, 1);
    assert_eq!(folder.tree("static").len(), 1);
    has(&folder.run("embed --out tools").err, "--policy");
}

#[test]
fn a_build_takes_a_url_as_docs_too() {
    let policy = POLICY.replace("batch.md", "https://docs.example/batch") + "max_time = \"30\"";
    let page = "```clusterdocs-check\nsbatch -p batch -t 31 job.sh\n```";
    let folder = Folder::with(&[
        ("mkdocs.yml", "site_name: T"),
        ("policies/c.toml", &policy),
        ("docs/index.md", page),
    ]);
    folder.ok("build --strict");
    has(
        &folder.read("site/index.html"),
        "href=\"https://docs.example/batch\"",
    );
}
