//! What must not be published is not, and what cannot be read stops the build.

use crate::support::*;

const POLICY: &str = r#"format = 1
cluster.name = "T"
[[partition]]
name = "batch"
[private]
patterns = [
  "compute-*", "Project Falcon", "Müller", "login07", "gpu[01-04]", "data-*", "/gpfs/secret",
]
except = ["compute-example"]
"#;

fn site(settings: &str, files: &[(&str, &str)]) -> Folder {
    let config = format!("site_name: T\n{settings}\n");
    let folder = Folder::with(&[
        ("mkdocs.yml", &config),
        ("policies/t.toml", POLICY),
        ("docs/index.md", "# T\n"),
    ]);
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
}

fn publishes(folder: &Folder, text: &str) -> bool {
    folder
        .tree("site")
        .iter()
        .any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text))
}

#[track_caller]
fn fails_with(folder: &Folder, parts: &[&str]) {
    let run = folder.run("build");
    assert_eq!(run.status, 1, "{parts:?}: {}", run.err);
    assert!(!folder.path("site").exists(), "{parts:?}");
    for part in parts {
        has(&run.err, part);
    }
}

#[test]
fn private_text_is_found_however_it_is_written() {
    let long_job = format!(
        "```clusterdocs-check\n{}sbatch -J 'Project Falcon'\n```",
        "# filler\n".repeat(100)
    );
    for (name, text) in [
        ("docs/a.md", "This is Project\nFalcon."),
        ("docs/a.md", "Project&nbsp;*Falcon*"),
        ("docs/a.md", "Ask MÜLLER."),
        ("docs/a.md", "Ask Mu\u{308}l\u{ad}ler."),
        ("docs/a.md", "ssh compute-[01-17]"),
        ("docs/a.md", "ssh login[05-09]"),
        ("docs/a.md", "ssh login{05..09}"),
        ("docs/a.md", "ssh gpu03"),
        (
            "docs/a.md",
            "<table><tr><td>a</td><td>login07</td></tr></table>",
        ),
        ("docs/a.md", "<a title=\"compute&#45;1\">x</a>"),
        ("docs/a.md", "[x](https://example.org/Project%20Falcon)"),
        ("docs/a.md", "---\ndescription: On login07\n---\nx"),
        ("docs/a.md", &long_job),
        ("docs/a.json", r#"{"text": "on\ncompute-3"}"#),
        ("docs/a.json", r#"{"name": "M\u00fcller"}"#),
        ("docs/a.log", "\u{1b}[1mlogin07\u{1b}[0m"),
        ("docs/a.ipynb", r#""\u001b[32mlogin07""#),
        ("docs/a.json", r#""\/gpfs\/secret""#),
        ("docs/a.md", "<h2 id=\"compute-17\">Nodes</h2>"),
        (
            "docs/a.svg",
            "<svg><text>Project <tspan>Falcon</tspan></text></svg>",
        ),
        ("docs/_clusterdocs/a.md", "login07"),
        ("docs/notes_login07.txt", ""),
        ("docs/project_falcon/a.md", ""),
    ] {
        fails_with(&site("", &[(name, text)]), &["error[private]", name]);
    }
}

#[test]
fn private_text_is_found_in_other_encodings() {
    let utf16: Vec<u8> = "\u{feff}Müller"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [&utf16[..], b"M\xfcller"] {
        let folder = site("", &[]);
        std::fs::write(folder.path("docs/a.txt"), bytes).unwrap();
        fails_with(&folder, &["error[private]", "a.txt"]);
    }
}

#[test]
fn private_text_is_traced_to_the_setting_snippet_or_policy_that_holds_it() {
    for setting in [
        "repo_url: https://login07.example.org",
        "extra_css: [//login07/a.css]",
        "nav: [{Müller: index.md}]",
    ] {
        fails_with(&site(setting, &[]), &["error[private]", "mkdocs.yml:2"]);
    }
    let snippet = [
        ("docs/a.md", "--8<-- \"part.txt\""),
        ("part.txt", "\nlogin07"),
    ];
    fails_with(
        &site("markdown_extensions: [pymdownx.snippets]", &snippet),
        &["part.txt:2"],
    );
    let policy = POLICY.replace(
        "[private]",
        "summary = \"\"\"Runs on\ncompute-17\"\"\"\n[private]",
    );
    fails_with(
        &site("", &[("policies/t.toml", &policy)]),
        &["error[private]", "t.toml:6"],
    );
}

#[test]
fn near_misses_and_the_themes_own_markup_pass() {
    let page = "compute-example, login[01-06], login070, gpu05, Müllerstraße, \
        123_[1-9999999], job[1-9999999].out\n\n\
        ## Compute nodes\n\n\
        ## Compute nodes\n\n\
        ```clusterdocs-check\n-t 5\n```";
    site("", &[("docs/a.md", page)]).ok("build");
}

#[test]
fn a_text_file_too_large_to_search_is_not_published() {
    fails_with(
        &site("", &[("docs/big.txt", &"line\n".repeat(7 << 20))]),
        &["big.txt", "limit"],
    );
}

const HIDDEN: [(&str, &str); 2] = [
    ("docs/keys.json", "hunter2"),
    ("docs/drafts/a.md", "hunter2"),
];

#[test]
fn an_exclusion_is_honoured_as_its_author_meant_it() {
    for settings in [
        "exclude_docs: |\n  keys.json    # never publish\n  drafts/      # not ready",
        "exclude_docs:\n  - drafts/\n  - '*.json'",
        "exclude_docs: |\n  keys.json\n  drafts/\ndraft_docs: '!keys.json'",
        "plugins: [{exclude: {glob: ['drafts/*'], regex: '.*json$'}}]",
    ] {
        let folder = site(settings, &HIDDEN);
        folder.ok("build");
        assert!(!publishes(&folder, "hunter2"), "{settings}");
    }
}

#[test]
fn an_exclusion_that_cannot_be_read_stops_the_build() {
    for (settings, cause) in [
        ("exclude_docs: >\n  keys.json\n  drafts/", "matches no file"),
        ("exclude_docs: keys.json, drafts/", "matches no file"),
        ("exclude_docs: |\n  - drafts/", "matches no file"),
        ("exclude_docs: docs/drafts/", "matches no file"),
        ("exclude_docs: ./Drafts/", "matches no file"),
        ("exclude_docs: {drafts: yes}", "takes patterns"),
        ("exclude_docs: 'keys.[json'", "cannot be read"),
        ("exclude-docs: drafts/", "did you mean `exclude_docs`"),
        ("plugins: [file-filter]", "would be published"),
        ("exclude_docs: drafts/a", "matches no file"),
        (
            "exclude_docs: drafts/\nexclude_docs: keys.json",
            "given twice",
        ),
        ("extra:\n  exclude_docs: drafts/", "inside another setting"),
        ("exclude_docs: !ENV NO_SUCH_VARIABLE", "not set"),
        ("exclude_docs: !include list.txt", "tag"),
        (
            "plugins:\n- exclude:\n  glob: [drafts/*]",
            "indented below it",
        ),
        (
            "plugins: [{macros: {j2_block_start_string: '[%'}}]",
            "published as text",
        ),
    ] {
        fails_with(&site(settings, &HIDDEN), &[cause]);
    }
}

#[test]
fn a_macro_error_never_publishes_the_template() {
    for (fault, named) in [
        ("{{ typo }}", "typo"),
        ("{{ call() }}", "call"),
        ("{% if %}", "{% if %}"),
        ("{# hunter2 }", "comment"),
        ("{% include 'gone.md' %}", "gone.md"),
    ] {
        let page =
            format!("# T {{% if false %}}hunter2{{% endif %}}\n\n{{# hunter2 #}}\n\n{fault}\n");
        let folder = site("plugins: [macros]", &[("docs/index.md", &page)]);
        has(&folder.ok("build").err, named);
        assert!(!publishes(&folder, "hunter2"), "{fault}");
        assert_eq!(folder.run("build --strict").status, 1);
    }
    let folder = site(
        "plugins: [macros]",
        &[("docs/index.md", "{# hunter2 #}\n\n`${#list[@]}`\n")],
    );
    folder.ok("build --strict");
    assert!(!publishes(&folder, "hunter2"));
    assert!(publishes(&folder, "${#list[@]}"));
}

#[test]
fn a_policys_text_stays_text_in_prose_tables_and_code() {
    let summary = "summary = 'Use `a_b` <img id=live> | [x](y) *z* --a :x: {{ 6 * 7 }}'\n[private]";
    let page = "{{ policy.partition_table }}\n\n\
        {{ policy.partitions.batch.summary }}\n\n\
        ```\n{{ policy.partitions.batch.summary }}\n```";
    let folder = site(
        "plugins: [macros]\nmarkdown_extensions: [smarty, pymdownx.emoji]",
        &[
            ("policies/t.toml", &POLICY.replace("[private]", summary)),
            ("docs/index.md", page),
        ],
    );
    folder.ok("build --strict");
    let html = folder.read("site/index.html");
    let as_text = " &lt;img id=live&gt; | [x](y) *z* --a :x: {{ 6 * 7 }}";
    assert_eq!(html.matches(as_text).count(), 3, "{html}");
    assert_eq!(html.matches("Use <code>a_b</code>").count(), 2);
}

#[test]
fn a_small_page_cannot_grow_without_bound() {
    let outlines = "## A heading\n\n".repeat(1500) + &"[TOC]\n\n".repeat(3000);
    let abbreviation = format!("*[A]: {}\n\n{}", "long ".repeat(5000), "A ".repeat(10_000));
    let variable = format!(
        "---\nbig: {}\n---\n{}",
        "long".repeat(5000),
        "{{ big }}\n".repeat(3000)
    );
    let looped = format!(
        "{{% for _ in range(9999) %}}{}{{% endfor %}}",
        "long ".repeat(5000)
    );
    let settings = "plugins: [macros]\nmarkdown_extensions: [abbr]";
    for page in [outlines, abbreviation, variable, looped] {
        fails_with(&site(settings, &[("docs/a.md", &page)]), &["a.md", "limit"]);
    }
}

#[test]
fn a_small_site_cannot_nest_without_bound() {
    let deep_page = format!("docs/{}a.md", "d/".repeat(70));
    fails_with(&site("", &[(&deep_page, "")]), &["limit of 64 folders"]);

    let opening = "[".repeat(55);
    let closing = "]".repeat(55);
    let mut settings = String::from("extra:\n  a0: &a0 [index.md]\n");
    for n in 1..120 {
        settings += &format!("  a{n}: &a{n} {opening}*a{}{closing}\n", n - 1);
    }
    settings += "nav: *a119";
    fails_with(&site(&settings, &[]), &["limit of 64 levels"]);
}

#[test]
fn import_withholds_dotted_accounts_and_reads_booleans_as_slurm_does() {
    let import = |partitions: &str| {
        let conf = format!(
            "ClusterName=hpc\n\
             NodeName=cn1 CPUs=4\n\
             PartitionName=batch Nodes=cn1 Default=Up\n\
             {partitions}\n"
        );
        Folder::with(&[("slurm.conf", &conf)]).run("policy import slurm.conf")
    };
    let owned = import(
        "PartitionName=x AllowAccounts=smith.lab\n\
         PartitionName=smith.lab\n\
         PartitionName=gpu-smith_lab2",
    );
    has(&owned.out, "partition = \"batch\"");
    assert!(!owned.out.contains("smith"), "{}", owned.out);

    let upkeep = |settings: &str| import(&format!("PartitionName=upkeep {settings}"));
    for setting in [
        "RootOnly=True",
        "RootOnly=UP",
        "RootOnly=1",
        "Hidden=up",
        "Hidden=yes",
    ] {
        assert!(!upkeep(setting).out.contains("upkeep"), "{setting}");
    }
    has(&upkeep("RootOnly=False Hidden=down").out, "upkeep");
    has(&upkeep("Hidden=on").err, "write YES or NO");
}
