//! The forms that Python-Markdown alone does not render: code, icons, maths and plugins' syntax.

use crate::support::*;
use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

const CONFIG: &str = "\
site_name: T
plugins: [autorefs, {macros: {include_yaml: [v.yml]}}]
extra: {host: login}
markdown_extensions:
  - extra
  - admonition
  - pymdownx.details
  - pymdownx.tabbed
  - pymdownx.snippets
  - pymdownx.keys
  - pymdownx.emoji
  - pymdownx.tasklist
  - pymdownx.mark
  - pymdownx.tilde
  - pymdownx.arithmatex
  - pymdownx.magiclink
  - pymdownx.inlinehilite
  - pymdownx.blocks.caption
";

/// A source, and what its article must hold, in order.
const CASES: &[(&str, &[&str])] = &[
    (
        "<details>\n<summary>S</summary>\n1. a\n```\nb\n```\n</details>\n\n\
         <a href=\"other.md\">c</a> [d](/other.md#deep) ![e](a b.png)",
        &[
            "<ol>",
            "<pre",
            "href=\"../other/\"",
            "href=\"../other/#deep\"",
            "src=\"../a%20b.png\"",
        ],
    ),
    (
        "```sh {.annotate}\ncc a.c \\ # (1)!\n  -O2 # fast (2)\necho # (3)!\n```\n\n1. One.\n2. Two.",
        &[
            "cc a.c \\<a class=\"annotation\" href=\"#__annotation_1_1\"",
            "# fast</span><a class=\"annotation\" href=\"#__annotation_1_2\"",
            "# (3)!",
            "<li id=\"__annotation_1_1\">One.",
        ],
    ),
    (
        "Double it, as in $$. So `$${NAME}` stays, and $5 or $6 too.",
        &["as in $$. So <code>$${NAME}</code> stays, and $5 or $6 too."],
    ),
    (
        "Text.\n\n:exclamation: Replace the name.",
        &["<p>Text.</p>", "❗</span> Replace the name."],
    ),
    (
        "```{ .python title=\"f.py\" linenums=\"4\" hl_lines=\"2\" }\nimport a\nb\n```",
        &["f.py", "data-line=\"4\"", "class=\"k\">import", "line hll"],
    ),
    (
        "```slurm\n#SBATCH -t 5\n# c\n```\n```mermaid\ngraph LR\na-->b\n```",
        &[
            "class=\"directive\"",
            "class=\"c\"",
            "<figure class=\"diagram\">",
            "<svg",
            "a--&gt;b",
        ],
    ),
    (
        "```\n--8<-- \"part.txt:2:2\"\n```\n\n--8<-- \"part.txt:named\"",
        &["<code>second\n</code>", "<p>inside</p>"],
    ),
    (
        "T\n:   d\n\nHPC ++ctrl+c++ ==m== ~~s~~ :smile: :material-home: \
         https://a.example `#!sh if`\n\n*[HPC]: Big",
        &[
            "<dt>T",
            "<abbr title=\"Big\">",
            "<kbd>Ctrl</kbd>+<kbd>C",
            "<mark>",
            "<del>",
            "😄",
            "<svg",
            "href=\"https://a.example\"",
            "class=\"k\">if",
        ],
    ),
    (
        "- [x] a\n\n\\(a_1 * b_2\\) $x$\n\n$$\n- y\n$$",
        &[
            "checkbox",
            "arithmatex\">\\(a_1 * b_2\\)",
            "\\(x\\)",
            "<div class=\"arithmatex\">\\[ - y \\]",
        ],
    ),
    (
        "[TOC]\n\n## A\n[x][deep] {{ host }} {{ port }}\n/// caption\nc\n///",
        &[
            "class=\"toc\"",
            "href=\"../other/#deep\"",
            "login 22",
            "class=\"caption\"",
        ],
    ),
    (
        "---\ntitle: Given\n---\n{% for n in [1, 2] %}n{{ n }} {% endfor %}\n\n\
         > !!! note\n>     q",
        &["<h1>Given</h1>", "n1 n2", "<blockquote>", "admonition"],
    ),
];

#[test]
fn each_form_renders() {
    let part = "first\nsecond\n--8<-- [start:named]\ninside\n--8<-- [end:named]\n";
    let folder = Folder::with(&[
        ("mkdocs.yml", CONFIG),
        ("v.yml", "port: 22"),
        ("part.txt", part),
        ("docs/other.md", "## Deep"),
        ("docs/a b.png", ""),
    ]);
    for (number, (source, _)) in CASES.iter().enumerate() {
        folder.write(&format!("docs/p{number}.md"), source);
        let as_windows_saves_it = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        folder.write(&format!("docs/w{number}.md"), &as_windows_saves_it);
    }
    folder.ok("build --strict");
    let mut failures = Vec::new();
    for (number, (_, parts)) in CASES.iter().enumerate() {
        for name in [format!("p{number}"), format!("w{number}")] {
            let page = folder.read(&format!("site/{name}/index.html"));
            let article = article_of(&page);
            if let Some(part) = first_missing(article, parts) {
                failures.push(format!("{name} lacks {part:?}: {article}"));
            }
        }
    }
    none_of(&failures);
}

#[test]
fn a_fence_that_shares_a_line_with_code_warns_and_hides_nothing() {
    let folder = Folder::with(&[
        ("mkdocs.yml", "site_name: T"),
        (
            "docs/index.md",
            "```text\na```\n\n## One\n\n```text\nb```\n\nc\n```\n\n## Two",
        ),
        ("docs/b.md", "\n```\nopen"),
    ]);
    let err = folder.ok("build").err;
    for place in ["index.md:2", "index.md:7", "b.md:2"] {
        has(&err, place);
    }
    has(&folder.read("site/index.html"), "id=\"two\"");
}

/// Pieces of every form, and characters of several bytes to cut between.
const PIECES: &[&str] = &[
    "\n",
    "\n\n",
    "    ",
    "\t",
    "> ",
    "- ",
    "1. ",
    ": ",
    "é",
    "\u{a0}",
    "<",
    ">",
    "\"",
    "</div>",
    "<div markdown>",
    "<p",
    "```",
    "**",
    "|",
    "-|-",
    "[^a]: ",
    "[^a]",
    "[a]:",
    "*[é]: x",
    "<!--",
    "-->",
    "<script>",
    "$$",
    "\\(",
    "#",
    "{: .a}",
    "[ ] ",
    "=== \"é\"",
    "!!! a",
    "[TOC]",
    "`",
    "](",
    "<h2>",
    "</code>",
    "---",
];

#[test]
fn any_jumble_of_forms_builds() {
    let folder = Folder::with(&[("mkdocs.yml", CONFIG), ("v.yml", "")]);
    let mut runner = TestRunner::deterministic();
    let pages = vec(select(PIECES), 1..40);
    for number in 0..500 {
        let page = pages.new_tree(&mut runner).unwrap().current().concat();
        folder.write(&format!("docs/p{number}.md"), &page);
    }
    has(&folder.ok("build").err, "Built 500 pages");
}
