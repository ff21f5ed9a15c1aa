//! Each Markdown form, with the result that MkDocs gives, or CommonMark's where MkDocs garbles it.

use crate::support::*;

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
        "!!! tip\n    one\n\n    ??? warning \"A *b*\"\n        two\n\nthree",
        &[
            "class=\"admonition tip\"",
            "Tip",
            "<p>one",
            "<details class=\"warning\">",
            "<em>b</em>",
            "two",
            "</details>",
            "</div>",
            "<p>three",
        ],
    ),
    (
        "!!! note \"\"\n    x",
        &["<div class=\"admonition note\">\n\n<p>x"],
    ),
    (
        "1. item\n\n    === \"A\"\n        ```sh\n        ls\n        ```\n\
         \n    === \"B\"\n        b\n\n2. next",
        &[
            "<li>",
            "id=\"__tabbed_1_1\"",
            "<pre",
            "id=\"__tabbed_1_2\"",
            "<p>b",
            "<li>",
            "next",
            "</ol>",
        ],
    ),
    (
        "- a\n    - b\n        - c\n  - d",
        &["<ul>", "a\n<ul>", "b\n<ul>", "c</li>", "</ul>", "<li>d"],
    ),
    (
        "text\n- a\n\n3. c",
        &["<p>text</p>", "<li>a", "<ol start=\"3\">"],
    ),
    (
        "## Größe & CPUs\n## `--mem` flag\n#x\n## x\n## x\n## ?",
        &[
            "id=\"groe-cpus\"",
            "id=\"-mem-flag\"",
            "<h1 id=\"x\"",
            "id=\"x_1\"",
            "id=\"x_2\"",
            "id=\"_1\"",
        ],
    ),
    (
        "## A {#own .wide}\n[b](other.md#deep){ .md-button } \
         ![c](a b.png){: width=\"9\"}\n\np\n{: .lead}",
        &[
            "id=\"own\" class=\"wide\"",
            "href=\"../other/#deep\" class=\"md-button\"",
            "src=\"../a%20b.png\" alt=\"c\" width=\"9\"",
            "<p class=\"lead\">p",
        ],
    ),
    (
        "<div class=\"grid\" markdown>\n- *a*\n</div>\n*b*",
        &[
            "<div class=\"grid\">",
            "<li><em>a</em>",
            "</div>",
            "<em>b</em>",
        ],
    ),
    (
        "<details>\n<summary>S</summary>\n1. a\n```\nb\n```\n</details>\n\n\
         <a href=\"other.md\">c</a>",
        &["<ol>", "<pre", "href=\"../other/\""],
    ),
    (
        "a[^y] b[^x]\n\n[^x]: X\n[^y]: Y",
        &[
            "id=\"fnref:y\"><a href=\"#fn:y\">2",
            "<li id=\"fn:x\">",
            "<li id=\"fn:y\">",
        ],
    ),
    (
        "| a | b |\n|---|---|\n| `x|y` | z \\| w |",
        &["<code>x|y</code>", "z | w"],
    ),
    (
        "```{ .python title=\"f.py\" linenums=\"4\" hl_lines=\"2\" }\nimport a\nb\n```",
        &["f.py", "data-line=\"4\"", "class=\"k\">import", "line hll"],
    ),
    (
        "```slurm\n#SBATCH -t 5\n# c\n```\n```mermaid\na-->b\n```",
        &[
            "class=\"directive\"",
            "class=\"c\"",
            "<pre class=\"mermaid\"><code>a--&gt;b",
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
        "[TOC]\n\n## A\n[x][deep] {{ host }} {{ port }} {{ unknown }}\n/// caption\nc\n///",
        &[
            "class=\"toc\"",
            "href=\"../other/#deep\"",
            "login 22 {{ unknown }}",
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

fn article_of(page: &str) -> &str {
    let (_, from_start) = page.split_once("<article").unwrap();
    let (article, _) = from_start.split_once("</article>").unwrap();
    article
}

/// The first part that does not follow the one before it.
fn first_missing<'p>(mut text: &str, parts: &[&'p str]) -> Option<&'p str> {
    for part in parts {
        let Some((_, after)) = text.split_once(part) else {
            return Some(part);
        };
        text = after;
    }
    None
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
