//! The theme, and a site's own templates.

use crate::support::*;

const POLICY: &str = "format = 1\ncluster.name = \"C\"\n[[partition]]\nname = \"batch\"\n";
const EXTENDS: &str = "{% extends \"base.html\" %}\n";

fn site(main: &str) -> Folder {
    Folder::with(&[
        ("mkdocs.yml", "site_name: T\ntheme: {custom_dir: own}"),
        ("own/main.html", &format!("{EXTENDS}{main}")),
        ("docs/index.md", "# Home\n\nText."),
    ])
}

#[test]
fn each_of_materials_blocks_can_be_filled() {
    let blocks = [
        "site_meta",
        "htmltitle",
        "styles",
        "libs",
        "fonts",
        "analytics",
        "extrahead",
        "announce",
        "header",
        "hero",
        "tabs",
        "site_nav",
        "container",
        "content",
        "footer",
        "config",
        "scripts",
    ];
    let filled = |name| format!("{{% block {name} %}}[{name}]{{{{ super() }}}}{{% endblock %}}\n");
    let folder = site(&blocks.map(filled).concat());
    folder.ok("build --strict");
    let marks = blocks.map(|name| format!("[{name}]"));
    let page = folder.read("site/index.html");
    has_in_order(&page, &marks.each_ref().map(String::as_str));
    has(&page, "<p>Text.</p>");
}

#[test]
fn a_page_names_its_template_which_sees_mkdocss_variables() {
    let folder = site("");
    folder.write(
        "own/landing.html",
        "{{ config.site_name }}|{{ page.title }}|{{ page.meta.lead }}|{{ 'a.css' | url }}|\
         {% for item in nav %}{{ item.title }},{% endfor %}|{% include '.icons/own/dot.svg' %}|{{ page.content }}",
    );
    folder.write("own/.icons/own/dot.svg", "<?xml?><svg id=\"dot\"></svg>");
    folder.write(
        "docs/a.md",
        "---\ntemplate: landing.html\ntitle: R <& C\nlead: Hello\n---\nBody",
    );
    folder.ok("build --strict");
    let parts = [
        "T|R &lt;&amp; C|Hello|../a.css|Home,R &lt;&amp; C,|",
        "<svg id=\"dot\">",
        "|<p>Body</p>",
    ];
    has_in_order(&folder.read("site/a/index.html"), &parts);
}

#[test]
fn only_the_themes_files_are_published_and_the_pages_folder_goes_first() {
    let folder = site("");
    for name in [
        "a.css",
        "b.css",
        "hooks.py",
        "README.md",
        ".icons/c.svg",
        "partials/footer.html",
    ] {
        folder.write(&format!("own/{name}"), "of the theme");
    }
    folder.write("docs/b.css", "of the pages");
    folder.ok("build --strict");
    assert_eq!(folder.read("site/a.css"), "of the theme");
    assert_eq!(folder.read("site/b.css"), "of the pages");
    has(&folder.read("site/index.html"), "of the theme");
    for name in [
        "hooks.py",
        "README.md",
        "README",
        ".icons",
        "partials",
        "main.html",
    ] {
        assert!(!folder.path(&format!("site/{name}")).exists(), "{name}");
    }

    folder.write("mkdocs.yml", "site_name: T\ntheme: {custom_dir: .}");
    has(&folder.ok("build").err, "is not used");
    assert!(!folder.path("site/docs").exists());
}

#[test]
fn an_override_that_cannot_be_used_is_named_and_the_page_stays_whole() {
    for (main, cause) in [
        ("{% block content %}{{ 1 + }}{% endblock %}", "fails"),
        (
            "{% block content %}{% include 'partials/gone.html' %}{% endblock %}",
            "gone.html",
        ),
        (
            "{% block content %}{% include '../mkdocs.yml' %}{% endblock %}",
            "mkdocs.yml",
        ),
        (
            "{% block hero %}{% endblock %}{% block banner %}Hello{% endblock %}",
            "no block `banner`",
        ),
        (
            "{% block hero %}{{ page.parent.title }}{% endblock %}",
            "`page.parent`",
        ),
    ] {
        let folder = site(main);
        has_in_order(
            &folder.ok("build").err,
            &["warning[template]", cause, "main.html:2"],
        );
        has(&folder.read("site/index.html"), "<p>Text.</p>");
    }
    let folder = site("");
    folder.write("own/partials/header.html", "<header class=\"md-header\">");
    folder.write("docs/a.md", "---\ntitle: A\ntemplate: gone.html\n---");
    has_in_order(
        &folder.ok("build").err,
        &["`gone.html`", "a.md:3", "partials/header.html"],
    );
    lacks(&folder.read("site/index.html"), "md-header");
}

#[test]
fn no_override_can_listen_to_what_a_reader_types() {
    let folder = site(
        "{% block site_meta %}<script src=\"https://a.example/a.js\"></script>{% endblock %}\
         {% block announce %}Monday<script>listen()</script>{% endblock %}",
    );
    folder.write("policies/c.toml", POLICY);
    folder.write("own/bare.html", "{{ page.content }}");
    folder.write(
        "docs/a.md",
        "---\ntemplate: bare.html\n---\n```clusterdocs-check\n```",
    );
    has(&folder.ok("build").err, "must extend `base.html`");
    has_in_order(&folder.read("site/index.html"), &["a.example", "listen()"]);
    let checker = folder.read("site/check/index.html");
    has_in_order(
        &checker,
        &["Content-Security-Policy", "_clusterdocs/widgets-", "Monday"],
    );
    lacks(&checker, "a.example");
    lacks(&checker, "listen()");
    has(&folder.read("site/a/index.html"), "Content-Security-Policy");
}

#[test]
fn private_text_in_an_override_is_traced_to_it() {
    let folder = site("{% block announce %}compute-7 is down{% endblock %}");
    folder.write(
        "policies/c.toml",
        &format!("{POLICY}[private]\npatterns = [\"compute-*\"]"),
    );
    let run = folder.run("build");
    assert_eq!(run.status, 1);
    has(&run.err, "main.html:2");
}

#[test]
fn the_configs_author_tabs_and_social_links_show_as_text() {
    let config = "site_name: T\nsite_author: A \"B\"\ntheme: {features: [navigation.tabs]}\n\
        nav: [index.md, {Jobs <1>: [a.md]}]\n\
        extra: {social: [{icon: fontawesome/brands/github, link: 'https://a.example/b'}]}";
    let folder = Folder::with(&[
        ("mkdocs.yml", config),
        ("docs/index.md", "# Home"),
        ("docs/a.md", "# A"),
    ]);
    lacks(&folder.ok("build --strict").err, "mkdocs.yml");
    let parts = [
        "name=\"author\" content=\"A &quot;B&quot;\"",
        "class=\"tabs\"",
        "aria-current=\"true\">Jobs &lt;1&gt;</a>",
        "href=\"https://a.example/b\" title=\"a.example\"",
        "<svg",
    ];
    has_in_order(&folder.read("site/a/index.html"), &parts);
}
