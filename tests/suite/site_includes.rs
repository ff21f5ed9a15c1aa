//! The plugin `include-markdown` and the extension `markdown_include`.

use crate::support::*;

const CONFIG: &str = "site_name: T
plugins: [include-markdown]
markdown_extensions: [admonition, {markdown_include.include: {base_path: docs}}]";
const RATES: &str = "---\ntitle: Rates\n---\nOutside.\n<!--from-->\n## Cost\n\n\
    See [the rules](rules.md).\n<!--to-->\nBetween.\n<!--from-->\nAgain.\n<!--to-->\n";

fn site(page: &str) -> Folder {
    Folder::with(&[
        ("mkdocs.yml", CONFIG),
        ("docs/guide/index.md", page),
        ("docs/money/rates.md", RATES),
        ("docs/money/rules.md", "Be fair."),
    ])
}

fn built(page: &str) -> String {
    let folder = site(page);
    folder.ok("build --strict");
    article_of(&folder.read("site/guide/index.html")).into()
}

#[test]
fn the_marked_parts_come_with_their_links_and_the_includers_indentation() {
    let article = built(
        "!!! note\n    {%\n      include-markdown \"../money/rates.md\"\n      start=\"<!--from-->\"\n      \
         end='<!--to-->' heading-offset=1\n    %}\n\nAfter.",
    );
    let parts = [
        "admonition",
        "<h3 id=\"cost\"",
        "href=\"../money/rules/\"",
        "Again.",
        "</div>",
        "After.",
    ];
    has_in_order(&article, &parts);
    for outside in ["Outside", "Between", "include-markdown"] {
        lacks(&article, outside);
    }
}

#[test]
fn a_file_can_be_named_from_the_pages_folder_by_pattern_or_within_a_line() {
    has(
        &built("Rule: {% include 'money/rules.md' %} Always."),
        "Rule: Be fair. Always.",
    );
    let in_item = site("- {% include-markdown 'money/part.txt' %}");
    in_item.write("docs/money/part.txt", "[Rules](rules.md)");
    in_item.ok("build --strict");
    has(&built("{!money/rules.md!}"), "<p>Be fair.</p>");
    let all = built("{% include-markdown \"money/*.md\" %}");
    has_in_order(&all, &["Outside.", "Be fair."]);
    lacks(&all, "title:");
}

#[test]
fn what_cannot_be_included_is_left_out_with_a_warning() {
    for (directive, cause) in [
        ("\"money/rates.md\" end=\"<!--typo-->\"", "<!--typo-->"),
        ("\"gone.md\"", "no such file"),
        ("\"/etc/hostname\"", "is left out"),
        ("\"https://a.example/b.md\"", "nothing is fetched"),
        ("\"money/rates.md\" start=\"<!--none-->\"", "<!--none-->"),
        ("\"money/*.md\" exclude=\"money/rates.md\"", "`exclude`"),
    ] {
        let folder = site(&format!("# T\n\n{{% include-markdown {directive} %}}"));
        has_in_order(
            &folder.ok("build").err,
            &["warning[include]", cause, "index.md:3"],
        );
        let page = folder.read("site/guide/index.html");
        assert_eq!(article_of(&page).trim(), "<h1 id=\"t\">T</h1>");
    }
}

#[test]
fn a_fault_in_an_included_part_is_named_where_it_is_written() {
    let folder = site("{% include-markdown \"money/part.txt\" start=\"from\" %}");
    folder.write("docs/money/part.txt", "one\nfrom\n\n[gone](gone.md)\n");
    has(&folder.ok("build").err, "part.txt:4");
}

#[test]
fn a_page_that_includes_itself_is_refused() {
    let run = site("a {% include \"./index.md\" %} {% include \"./index.md\" %}").run("build");
    assert_eq!(run.status, 1);
    has(&run.err, "deeper than the limit of 16");
}
