//! The private table: its errors, and that only export reads it.

use crate::support::*;

const EXPORT: &str = "policy export policies/p.toml --as slurm-conf";
const TABLE: &str = "policies/p.private.toml";

fn site_with(table: &str) -> Folder {
    Folder::with(&[
        (
            "mkdocs.yml",
            "site_name: T\nmarkdown_extensions: [pymdownx.snippets]\n",
        ),
        ("docs/index.md", "# Start\n"),
        ("policies/p.toml", &data("export/owners.toml")),
        (TABLE, table),
    ])
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    for (line, cause) in [
        ("owner = []", "did you mean `owners`?"),
        (
            "owners = ['a-b', 'a_b']",
            "a second partition named `own_a_b`",
        ),
        ("owners = ['a*']", "it holds '*'"),
        ("facts.borowing = []", "did you mean `borrowing`?"),
        ("facts.borrowing = 'a'", "a list of accounts"),
        ("facts.borrowing = ['ALL']", "every account"),
        ("facts.borrowing = ['a b']", "it holds ' '"),
        ("facts.guest.borow = ['a']", "did you mean `borrow`?"),
        ("spare.desk = ['a']", "did you mean `desks`?"),
        ("spare.gpu = ['cpu']", "that of the public `cpu`"),
        (
            "spare.gpu = ['own_a']",
            "that of the public `own_{account}`",
        ),
        ("spare = { gpu = ['a'], desks = ['a'] }", "listed twice"),
        ("spare.gpu = [\"a\\nb\"]", "it holds '\\n'"),
        ("qos.ower = 'a'", "did you mean `owner`?"),
        ("qos.owner = 'Long'", "two QOS would be named `long`"),
        ("qos.owner = '$(a)'", "it holds '$'"),
    ] {
        let folder = site_with(&format!("# Ours\r\n{line}\r\n"));
        for command in [EXPORT, &format!("policy check {TABLE}")] {
            let run = folder.run(command);
            assert_eq!((run.status, run.out.as_str()), (2, ""), "{line}");
            has(&run.err, "p.private.toml:2");
            has(&run.err, cause);
        }
    }
}

#[test]
fn it_reads_the_same_however_it_is_saved_or_named() {
    let table = data("export/owners-table.toml");
    let clean = site_with(&table).ok(EXPORT).out;
    has(&clean, "idle_gpu");
    let saved = table.replace('\n', "\r\n").replace("imaging", "Imaging");
    let folder = site_with("not this one");
    folder.write("other", &format!("\u{feff}{saved}"));
    let before = folder.tree("");
    assert_eq!(folder.ok(&format!("{EXPORT} --private other")).out, clean);
    assert_eq!(folder.tree(""), before);
    assert_eq!(folder.run(&format!("{EXPORT} --private none")).status, 2);
}

#[test]
fn an_oversized_one_is_refused() {
    let run = site_with(&"#".repeat(5 << 20)).run(EXPORT);
    has(&run.err, "limit of 4 MiB");
    let owners: Vec<String> = (0..2001).map(|number| format!("a{number}")).collect();
    let run = site_with(&format!("owners = {owners:?}")).run(EXPORT);
    has(&run.err, "limit of 2000 partitions");
}

#[test]
fn it_is_never_taken_for_a_policy() {
    let folder = site_with(&data("export/owners-table.toml"));
    let run = folder.shell("\"$0\" policy check policies/*.toml");
    assert_eq!(run.status, 0, "{}", run.err);
    has(&run.out, "a valid private table for policies/p.toml");
    folder.ok("check --paste=--time=5");
    let run = folder.run(&format!("build --policy {TABLE}"));
    has(&run.err, "this is a private table");
    folder.write("lone.private.toml", "");
    let run = folder.run("policy check lone.private.toml");
    has(&run.err, "lone.toml, which does not exist");
}

#[test]
fn it_is_never_published() {
    let table = "owners = ['zebralab']\n";
    let folder = site_with(table);
    for copy in ["p.private.toml", "a/P.Private.TOML", "p.private.toml~"] {
        folder.write(&format!("docs/{copy}"), table);
    }
    folder.shell(&format!("ln -s ../{TABLE} docs/linked.txt"));
    let page = format!("# Start\n\n--8<-- \"{TABLE}\"\n\n--8<-- \"docs/linked.txt\"\n");
    folder.write("docs/index.md", &page);
    let run = folder.ok("build");
    has(&run.err, "it is a policy's private table");
    for (path, bytes) in folder.tree("site") {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("zebralab"), "{}", path.display());
    }
}

#[test]
fn init_keeps_it_out_of_git() {
    let folder = Folder::with(&[
        ("old/mkdocs.yml", "site_name: T\n"),
        ("own/policies/.gitignore", "mine\n"),
    ]);
    for name in ["new", "old"] {
        folder.ok(&format!("init {name}"));
        let ignored = folder.read(&format!("{name}/policies/.gitignore"));
        assert_eq!(ignored, "*.private.toml\n");
    }
    has(&folder.ok("init own").out, "Add the line `*.private.toml`");
    assert_eq!(folder.read("own/policies/.gitignore"), "mine\n");
}
