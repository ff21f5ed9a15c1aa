//! Macros with Python's methods, redirects from a file, tags, and dates from git.

use crate::support::*;

fn site(plugins: &str, page: &str) -> Folder {
    let config =
        format!("site_name: T\nplugins: {plugins}\nextra: {{quota: {{home: 1.5, work: 20}}}}");
    Folder::with(&[("mkdocs.yml", &config), ("docs/index.md", page)])
}

/// The results are Python's.
#[test]
fn macros_have_pythons_methods() {
    let expressions = [
        ("'{:,}'.format(1234567)", "1,234,567"),
        ("'{} is {:.0%}'.format('a', 0.256)", "a is 26%"),
        ("'a,b'.split(',') | last", "b"),
        ("'a.b.c'.rsplit('.', 1)[0]", "a.b"),
        ("' Ab '.strip().lower().startswith('a')", "True"),
        ("'gpu-a'.removeprefix('gpu-').rjust(3, 'x')", "xxa"),
        ("'-7'.zfill(4)", "-007"),
        ("'aB,c d'.title()", "Ab,C D"),
        ("'a=b=c'.partition('=')[2]", "b=c"),
        ("quota.keys() | join('+')", "home+work"),
        ("quota.get('tape', 'none')", "none"),
        ("quota.home * 2", "3.0"),
        ("'2000000' | filesizeformat", "2.0 MB"),
    ];
    let lines: Vec<String> = expressions
        .iter()
        .map(|(it, _)| format!("Is {{{{ {it} }}}}."))
        .collect();
    let folder = site("[macros]", &lines.join("\n\n"));
    folder.ok("build --strict");
    let page = folder.read("site/index.html");
    for (_, result) in expressions {
        has(&page, &format!("Is {result}."));
    }
}

#[test]
fn an_expression_may_run_over_two_lines() {
    let folder = site("[macros]", "You get {{\nquota.work }} TB.");
    folder.ok("build --strict");
    has(&folder.read("site/index.html"), "You get 20 TB.");
}

#[test]
fn what_a_python_module_would_define_is_named_and_the_page_stays() {
    let page = "# T\n\n{% for p in tagged('gpu') %}{{ p }}{% endfor %}\n\nThe rest.";
    let folder = site("[{macros: {module_name: hooks}}]", page);
    folder.write("hooks.py", "");
    has_in_order(
        &folder.ok("build").err,
        &["tagged", "index.md:3", "`hooks.py` is not run"],
    );
    has(&folder.read("site/index.html"), "The rest.");
}

#[test]
fn a_chain_of_operators_is_refused_before_it_overflows_the_stack() {
    let sum = |terms: usize| format!("Is {{{{ 1{} }}}}.", "+1".repeat(terms));
    let longest = site("[macros]", &sum(2040));
    longest.ok("build --strict");
    has(&longest.read("site/index.html"), "Is 2041.");
    has(
        &site("[macros]", &sum(30_000)).ok("build").err,
        "limit of 4096 bytes",
    );
}

#[test]
fn backups_do_not_publish_what_a_template_hides() {
    let folder = site("[macros]", "{# zebra #}");
    for name in ["index.md~", "#index.md#", "index.md.orig"] {
        folder.write(&format!("docs/{name}"), "{# zebra #}");
    }
    folder.shell("ln -s nobody.1 'docs/.#index.md'");
    folder.ok("build --strict");
    for (_, bytes) in folder.tree("site") {
        lacks(&String::from_utf8_lossy(&bytes), "zebra");
    }
}

#[test]
fn marked_text_stays_out_of_the_search() {
    let page = "one\n\nsecret\n{ data-search-exclude }\n\ntwo\n\n\
        ## Secret { data-search-exclude }\n\nsecret\n\n\
        ## Three\n\n<p data-search-exclude>secret</p>\n\n\
        <div data-search-exclude markdown>\nsecret\n</div>\n\nfour";
    let folder = site("[search]\nmarkdown_extensions: [extra]", page);
    folder.ok("build --strict");
    let index = folder
        .read("site/_clusterdocs/search/text-0.txt")
        .to_lowercase();
    has_in_order(&index, &["one two", "three", "four"]);
    lacks(&index, "secret");
}

#[test]
fn redirects_come_from_a_file_too() {
    let folder = site("[{redirects: {map_file: moved.yml, colour: red}}]", "# T");
    folder.write(
        "moved.yml",
        "old/a.md : index.md\nb.md: gone.md\nindex.md: index.md\n",
    );
    let said = folder.ok("build").err;
    has(&folder.read("site/old/a/index.html"), "url=../../\"");
    has_in_order(
        &said,
        &[
            "option `colour` is not supported",
            "`gone.md`",
            "moved.yml:2",
            "`index.md` is still a page",
        ],
    );
}

#[test]
fn tags_show_on_their_pages_and_lead_to_the_list() {
    let folder = site("[tags]", "# All\n\n<!-- material/tags -->");
    folder.write(
        "docs/b.md",
        "---\ntags: [Large Memory, <b>]\n---\n# B *and* [",
    );
    folder.write(
        "docs/deep/a.md",
        "---\ntags: Large Memory\nhide: [tags]\n---\n# A",
    );
    folder.ok("build --strict");
    let tagged = ["href=\"../#tag:large-memory\">Large Memory<", "&lt;b&gt;"];
    has_in_order(&folder.read("site/b/index.html"), &tagged);
    lacks(&folder.read("site/deep/a/index.html"), "md-tag");
    let list = [
        "id=\"tag:large-memory\"",
        "href=\"deep/a/\">A<",
        "href=\"b/\">B and [<",
    ];
    has_in_order(article_of(&folder.read("site/index.html")), &list);
}

fn commit(folder: &Folder, day: &str) {
    let time = format!("{day}T12:00:00Z");
    let run = folder.shell(&format!(
        "git init -q && git add . && GIT_COMMITTER_DATE={time} \
         git -c user.name=T -c user.email=t@example.org commit -qm Edit --date {time}"
    ));
    assert_eq!(run.status, 0, "{}", run.err);
}

#[test]
fn dates_come_from_git_and_are_never_made_up() {
    let plugins = "[macros, {git-revision-date-localized: {enable_creation_date: true}}]";
    let folder = site(plugins, "# T");
    folder.write("docs/größe.md", "# G");
    has(
        &folder.ok("build --out none").err,
        "the pages show no dates",
    );
    commit(&folder, "2024-03-05");
    folder.write("docs/index.md", "As of {{ git.date.strftime('%B %Y') }}.");
    commit(&folder, "2025-11-20");
    folder.write("docs/new.md", "# N");
    folder.ok("build --strict");
    let edited = [
        "As of November 2025.",
        "Last changed",
        "November 20, 2025",
        "Created",
        "March 5, 2024",
    ];
    has_in_order(&folder.read("site/index.html"), &edited);
    has_in_order(
        &folder.read("site/größe/index.html"),
        &["Last changed", "March 5, 2024"],
    );
    lacks(&folder.read("site/new/index.html"), "Last changed");

    let shallow = folder.shell("git clone -q --depth 1 file://$PWD copy && \"$0\" build copy");
    has(&shallow.err, "lacks the older history");
    lacks(&folder.read("copy/site/größe/index.html"), "Last changed");
}
