//! The menu: from the folders' own files, with pages that stand for sections, and with the tools.

use crate::support::*;
use regex::Regex;

const POLICY: &str = "format = 1\ncluster.name = \"C\"\n[[partition]]\nname = \"batch\"\n";

/// Each page is titled with its file's name.
fn site(settings: &str, pages: &[&str]) -> Folder {
    let folder = Folder::with(&[("mkdocs.yml", &format!("site_name: T\n{settings}"))]);
    for page in pages {
        let name = page.rsplit('/').next().unwrap();
        folder.write(&format!("docs/{page}.md"), &format!("# {name}"));
    }
    folder
}

/// The titles in a page's menu, with brackets around each list.
fn menu(folder: &Folder, url: &str) -> String {
    let page = folder.read(&format!("site/{url}index.html"));
    let (_, from_menu) = page.split_once("popover><ul>").unwrap();
    let (menu, _) = from_menu.split_once("</ul></nav>").unwrap();
    let bracketed = menu
        .replace("<ul>", "[")
        .replace("</ul>", "]")
        .replace("</li><li", ", <li");
    Regex::new("<[^>]*>")
        .unwrap()
        .replace_all(&bracketed, "")
        .into()
}

#[test]
fn awesome_nav_names_orders_and_hides() {
    let pages = [
        "index",
        "z",
        "b10",
        "b9",
        "B9x",
        "draft",
        "news/2025",
        "news/2026",
        "old/x",
        "one/only",
    ];
    let folder = site("plugins: [awesome-nav]", &pages);
    folder.write(
        "docs/.nav.yml",
        "ignore: draft.md\nflatten_single_child_sections: true\n\
         nav: [index.md, '*', {First steps: z.md}, {More: [{Help: 'https://a.example'}]}]",
    );
    folder.write(
        "docs/news/.nav.yml",
        "title: Latest\nsort: {direction: desc}",
    );
    folder.write("docs/old/.nav.yml", "hide: true");
    folder.ok("build --strict");
    let expected = "index, B9x, b9, b10, only, Latest[2026, 2025], First steps, More[Help]";
    assert_eq!(menu(&folder, ""), expected);
    has(&folder.read("site/old/x/index.html"), "<h1");
}

#[test]
fn awesome_pages_reads_its_own_files_and_the_configs_rest() {
    let pages = ["index", "a", "b", "guide/x", "guide/y", "guide/z"];
    let folder = site(
        "plugins: [awesome-pages]\nnav: [{Last: b.md}, '...']",
        &pages,
    );
    folder.write(
        "docs/guide/.pages",
        "title: How to\nnav:\n  - z.md\n  - ...",
    );
    folder.ok("build --strict");
    assert_eq!(menu(&folder, ""), "Last, index, a, How to[z, x, y]");

    folder.write("docs/guide/.pages", "order: desc");
    let nav = "nav: ['... | guide/[xy].md', '... | regex=^[ab]', '...']";
    folder.write(
        "mkdocs.yml",
        &format!("site_name: T\nplugins: [awesome-pages]\n{nav}"),
    );
    folder.ok("build --strict");
    assert_eq!(menu(&folder, ""), "Guide[y, x], a, b, index, Guide[z]");
}

#[test]
fn a_folders_file_that_is_wrong_is_named() {
    let folder = site(
        "plugins: [{awesome-nav: {filename: .pages.yml}}]",
        &["index", "a/b", "c/d"],
    );
    folder.write(
        "docs/.pages.yml",
        "nav:\n  - index.md\n  - gone.md\n  - a\n  - c",
    );
    folder.write("docs/a/.pages.yml", "order: desc\nnav: ['..', b.md]");
    folder.write("docs/c/.pages.yml", "nav: [");
    let said = folder.ok("build").err;
    for part in [
        ".pages.yml:3",
        "`gone.md`",
        "`order` is not supported",
        "c/.pages.yml",
    ] {
        has(&said, part);
    }
    assert_eq!(menu(&folder, ""), "index, A[b], C[d]");
}

#[test]
fn not_in_nav_keeps_pages_out_of_the_menu_but_on_the_site() {
    let folder = site(
        "not_in_nav: |\n  /b.md\n  old/",
        &["index", "a", "b", "old/c"],
    );
    folder.ok("build --strict");
    assert_eq!(menu(&folder, ""), "index, a");
    has(&folder.read("site/b/index.html"), "<h1");
}

#[test]
fn a_page_can_stand_for_its_section() {
    let nav =
        "nav: [{Jobs: [jobs/intro.md, jobs/a.md]}, {Data: [{Start: data/index.md}, data/b.md]}]";
    let pages = ["index", "jobs/intro", "jobs/a", "data/index", "data/b"];
    for (settings, expected) in [
        ("", "Jobs[intro, a], Data[Start, b]"),
        ("plugins: [section-index]", "Jobs[a], Data[Start, b]"),
        (
            "theme: {features: [navigation.indexes]}",
            "Jobs[intro, a], Data[b]",
        ),
    ] {
        let folder = site(&format!("{nav}\n{settings}"), &pages);
        folder.ok("build --strict");
        assert_eq!(menu(&folder, ""), expected);
        has(&folder.read("site/index.html"), "href=\"./jobs/intro/\"");
    }
}

#[test]
fn a_tool_is_listed_where_a_policy_gives_it_meaning() {
    let folder = site("", &["index"]);
    folder.write("policies/c.toml", POLICY);
    folder.ok("build --strict");
    for meaningless in ["Fair-share", "interruption"] {
        lacks(&menu(&folder, ""), meaningless);
    }
    // Links that were shared must still open.
    has(&folder.read("site/fair-share/index.html"), "data-widget");

    let other = format!("{POLICY}preemption.mode = \"requeue\"\n[fairshare]\n");
    folder.write("policies/d.toml", &other);
    folder.ok("build --strict");
    has_in_order(&menu(&folder, ""), &["Fair-share", "interruption"]);
}

#[test]
fn a_tool_that_is_turned_off_has_no_page_and_no_link() {
    let folder = site(
        "extra: {clusterdocs: {tools: {check: false, fair-share: true}}}",
        &[],
    );
    folder.write("policies/c.toml", POLICY);
    folder.write(
        "docs/index.md",
        "```bash\nsbatch job.sh\n```\n\n```clusterdocs-plan\n```",
    );
    folder.ok("build --strict");
    has(&menu(&folder, ""), "Fair-share");
    for (path, bytes) in folder.tree("site") {
        assert!(!path.starts_with("check"));
        if path.ends_with("index.html") {
            lacks(&String::from_utf8(bytes).unwrap(), "/check/");
        }
    }

    folder.write(
        "mkdocs.yml",
        "site_name: T\nextra: {clusterdocs: {tools: {chek: false}}}",
    );
    has_in_order(&folder.run("build").err, &["error", "`chek`", "fair-share"]);
}
