//! What a reader would see as broken is a warning with its file and line.

use crate::support::*;

const POLICY: &str = "format = 1\ncluster.name = \"C\"\n[[partition]]\nname = \"batch\"\n";

fn site(settings: &str, page: &str) -> Folder {
    Folder::with(&[
        ("mkdocs.yml", &format!("site_name: T\n{settings}")),
        ("policies/c.toml", POLICY),
        ("docs/index.md", &format!("# T\n\n{page}\n\n## End\n")),
    ])
}

#[test]
fn each_leftover_is_named_once_and_cuts_nothing_off() {
    let pages = [
        ("leftover", "{{ news_items }}"),
        ("leftover", "{%\n  include-markdown \"a.md\"\n%}"),
        ("leftover", "{!rates.md!}"),
        ("leftover", "<div>{{ banner }}</div>"),
        ("leftover", "[Write](mailto:{{support}})"),
        ("leftover", "!!! note\n    Needs its extension."),
        ("leftover", "--8<-- \"a.md\""),
        ("unclosed", "Submit it with sbatch <script> and wait."),
        ("unclosed", "<SCRIPT src=\"a.js\">"),
        ("unclosed", "<div><style></div>"),
        ("unclosed", "<title>"),
        ("unclosed", "<iframe src=\"https://a.example\" />"),
        ("unclosed", "<!-- to do"),
        ("unclosed", "<div class=\"a>"),
        ("leftover", "/// tab | A\nText.\n///"),
        ("leftover", "{# hidden? #}"),
        ("example", "```bash check=wrng\nls\n```"),
        ("unclosed", "Text <!-- to do"),
        ("unclosed", "<script>\n\n<script>let a;</script>"),
        ("unclosed", "<!-- one\n\nHidden.\n\n<!-- two -->"),
        ("figure", "{{ policy.cluster.name"),
        ("figure", "{{ policy.cluster.name }"),
        ("figure", "`{{ policy.cluster.name | upper }}`"),
        ("figure", "{ policy.cluster.name }}"),
        ("diagram", "```mermaid\nnonsense\n```"),
    ];
    for (code, page) in pages {
        let folder = site("", page);
        let said = folder.ok("build").err;
        has_in_order(&said, &[&format!("warning[{code}]"), "index.md:3"]);
        assert_eq!(said.matches("warning[").count(), 1, "{page}: {said}");
        let built = folder.read("site/index.html");
        let article = article_of(&built).to_lowercase();
        has(&article, "id=\"end\"");
        for (opening, closing) in [
            ("<script", "</script>"),
            ("<style", "</style>"),
            ("<title", "</title>"),
            ("<iframe", "</iframe>"),
        ] {
            assert_eq!(
                article.matches(opening).count(),
                article.matches(closing).count(),
                "{page}"
            );
        }
        assert_eq!(folder.run("build --strict").status, 1, "{page}");
    }
}

#[test]
fn syntax_that_is_meant_as_text_is_no_warning() {
    for page in [
        "`{{ name }}` and `<script>`",
        "```yaml\nname: {{ item }}\n{% if a %}\n```",
        "\\{{ name }} and &lt;!-- this",
        "<pre><code>{{ name }}</code></pre>",
        "<script>const a = `{{ name }}`;</script>",
        "<!-- {{ name }}\n\n<script> -->",
        "Give it a <title>, or see <iframe src=\"https://a.example\">\n</iframe>",
        "[Here](#:~:text=End)",
        "Sets {a, {b}} and 50%}.",
    ] {
        site("", page).ok("build --strict");
    }
    let raw = site(
        "plugins: [macros]",
        "{% raw %}{{ name }} `${#list}`{% endraw %}",
    );
    raw.ok("build --strict");
    has(
        &raw.read("site/index.html"),
        "{{ name }} <code>${#list}</code>",
    );
}

#[test]
fn an_expression_that_a_macro_cannot_fill_is_a_warning_even_in_code() {
    let folder = site(
        "plugins: [macros]",
        "{{ gone }}\n\n```\nload {{ app.version }}\n```",
    );
    let said = folder.ok("build").err;
    has_in_order(
        &said,
        &[
            "warning[macro]",
            "index.md:3",
            "warning[macro]",
            "index.md:6",
        ],
    );
    lacks(&said, "leftover");
}

#[test]
fn front_matter_that_has_no_effect_is_named() {
    for (page, place) in [
        ("---\ntitle: '{{ name }}'\n---", "index.md:2"),
        ("---\ncluster: [c]\n---", "index.md:2"),
        ("\n---\ntitle: A\n---", "index.md:1"),
    ] {
        let folder = site("", "");
        folder.write("docs/index.md", page);
        has_in_order(&folder.ok("build").err, &["warning", place]);
    }
}

#[test]
fn a_spare_closing_tag_closes_nothing_of_the_themes() {
    let folder = site("", "<div><!-- <div> -->a</div></div>");
    folder.ok("build --strict");
    let page = folder.read("site/index.html");
    assert_eq!(article_of(&page).matches("</div>").count(), 1);
}

#[test]
fn a_placeholder_in_angle_brackets_stays_visible() {
    let folder = site(
        "",
        "<prefix>/<your name> holds <b>it</b>,<br> and <quiz>this</quiz>.",
    );
    folder.ok("build --strict");
    let shown = "&lt;prefix&gt;/&lt;your name&gt; holds <b>it</b>,<br> and <quiz>this</quiz>.";
    has(&folder.read("site/index.html"), shown);
}
