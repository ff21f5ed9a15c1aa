//! Whole builds: config, checks, and what happens to the user's files.

use crate::centres::reported;
use crate::support::*;
use std::fs;
use std::os::unix::fs::symlink;

const POLICY: &str = r#"format = 1
cluster.name = "T"
defaults.partition = "quick"
[[partition]]
name = "quick"
max_time = "30"
[private]
patterns = ["compute-*", "10.20.*"]
except = ["compute-example"]
"#;

fn site(page: &str) -> Folder {
    Folder::with(&[
        (
            "mkdocs.yml",
            "site_name: T\nmarkdown_extensions: [pymdownx.snippets, pymdownx.tabbed]",
        ),
        ("policies/t.toml", POLICY),
        ("docs/index.md", page),
    ])
}

#[test]
fn the_shipped_site_builds_strictly_and_identically_twice() {
    let folder = Folder::with(&[]);
    folder.ok("build $ROOT/content --strict --out a");
    folder.ok("build $ROOT/content --strict --out b");
    assert!(folder.tree("a") == folder.tree("b"));
    has(
        &folder.read("a/index.html"),
        "Runs on <code>cpu_nodes</code>",
    );
    has(
        &folder.read("a/findings/late-directive/index.html"),
        "Put all directives first",
    );
}

#[test]
#[ignore = "needs the corpora of real sites in ../shared/corpora, which are not in the repository"]
fn real_sites_build_with_their_faults_reported() {
    let corpora = "../shared/corpora";
    assert!(root().join(corpora).exists(), "{corpora} is missing");
    let folder = Folder::with(&[]);
    let build = |site: &str, policy: &str| {
        let policy = format!("$ROOT/content/policies/{policy}.toml");
        let line = format!("build $ROOT/{corpora}/{site} --out {site} --policy {policy}");
        folder.ok(&line).err
    };
    let essen = build("clusterdocs", "essen");
    has(&essen, "resources.md:15");
    has(&essen, "slurm.md:292");
    for tool in ["check", "fair-share"] {
        let page = folder.read(&format!("clusterdocs/{tool}/index.html"));
        has(&page, "data-widget");
    }
    has(&build("yale", "yale"), "resource-requests.md:58");
}

const FULL_CONFIG: &str = "\
INHERIT: base.yml
site_name: !ENV [NO_SUCH_VARIABLE, Fallback]
site_url: https://example.org/sub/
repo_url: https://github.com/a/b
use_directory_urls: false
site_dir: public
exclude_docs: draft.md
extra_css: [my.css]
theme: {palette: {primary: red}}
plugins:
  - blog
  - redirects: {redirect_maps: {old.md: 'guide/a.md#x'}}
markdown_extensions:
  - pymdownx.emoji: {emoji_index: !!python/name:a.b }
nav:
  - README.md
  - Guide: [{Named: guide/a.md}, {Out: 'https://example.org'}]
";

#[test]
fn the_config_is_followed_and_what_is_not_is_named() {
    let folder = Folder::with(&[
        ("mkdocs.yml", FULL_CONFIG),
        ("base.yml", "docs_dir: src"),
        ("src/README.md", "# Start\n[a](guide/a.md)"),
        ("src/guide/a.md", "## x"),
        ("src/draft.md", ""),
        ("src/my.css", ""),
    ]);
    assert_eq!(folder.ok("build --strict").err.matches("`blog`").count(), 1);
    let page = folder.read("public/guide/a.html");
    for part in [
        "<title>Named · Fallback",
        "href=\"../my.css\"",
        "rel=\"prev\" href=\"../index.html\"",
        "a/b/edit/master/docs/guide/a.md",
        "--brand:#c62828",
    ] {
        has(&page, part);
    }
    has(&folder.read("public/old.html"), "guide/a.html#x");
    has(
        &folder.read("public/sitemap.xml"),
        "https://example.org/sub/guide/a.html",
    );
    has(&folder.read("public/404.html"), "href=\"/sub/\"");
    assert!(!folder.path("public/draft.html").exists());
}

#[test]
fn a_bad_config_is_told_where_and_why() {
    let mut aliases = String::from("site_name: T\na0: &a0 [x, x]\n");
    for level in 1..12 {
        let items = vec![format!("*a{}", level - 1); 9].join(", ");
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    for (config, cause) in [
        ("site_name: T\nnav: [a\nb: c", "mkdocs.yml:3"),
        ("site_name: T\nnav: 3", "`nav` must be a list"),
        ("site_name: T\ndocs_dir: ..", "outside"),
        ("INHERIT: mkdocs.yml", "limit"),
        (&aliases, "too large"),
    ] {
        let run = Folder::with(&[("mkdocs.yml", config), ("docs/index.md", "")]).run("build");
        assert_eq!(run.status, 1);
        has(&run.err, cause);
    }
}

#[test]
fn a_wrong_example_is_reported_at_its_own_line() {
    let folder = site(&reported("R19"));
    let err = folder.ok("build").err;
    has(&err, "index.md:7");
    has(&err, "allows 30 minutes");
    has(&folder.read("site/index.html"), "Check this job");
    assert_eq!(folder.run("build --strict").status, 1);

    folder.write("job.sh", "#!/bin/bash\n#SBATCH -t 99\n");
    folder.write(
        "docs/index.md",
        "- a\n\n    === \"T\"\n        ```sh\n        --8<-- \"job.sh\"\n        ```\n",
    );
    has(&folder.ok("build").err, "job.sh:2");

    let excused = [
        "sh\nsbatch -p <partition> -t <time> job.sh",
        "sh\nsbatch [options] -p YOUR_PARTITION job.sh",
        "sh\n#SBATCH --mem=4G",
        "sh check=wrong\nsbatch -t 99 job.sh",
        "sh check=skip\nsbatch -p long job.sh",
    ];
    let blocks = excused.map(|example| format!("```{example}\n```\n"));
    folder.write("docs/index.md", &blocks.concat());
    folder.ok("build --strict");
}

#[test]
fn prose_table_and_checker_follow_the_policy() {
    let folder = site(
        "At most {{ policy.partitions.quick.max_time }}.\n\n\
         {{ policy.partition_table }}\n\n\
         ```clusterdocs-check\n-t 600\n```",
    );
    for (limit, words) in [
        ("\"30\"", "30 minutes"),
        ("{ illustrative = \"45\" }", "45 minutes (illustrative)"),
    ] {
        folder.write("policies/t.toml", &POLICY.replace("\"30\"", limit));
        folder.ok("build --strict");
        let page = folder.read("site/index.html");
        has(&page, &format!("At most {words}."));
        has(&page, &format!("<td>{words}</td>"));
        has(&page, &format!("allows {words}"));
    }
    folder.write("docs/index.md", "{{ policy.partitions.quick.max_tim }}");
    has(&folder.run("build").err, "did you mean `max_time`?");
}

#[test]
fn a_figure_is_worded_by_its_type_and_not_by_its_look() {
    let keys = r#"max_time = "unlimited"
summary = "12:30"
max_mem_per_cpu = "2G"
per_user.memory = { illustrative = "1T" }
preemption = { mode = "requeue", grace = "90s" }
nodes = [{ cpus = 8, memory = "192G" }]"#;
    let figures = [
        ("max_time", "unlimited"),
        ("summary", "12:30"),
        ("max_mem_per_cpu", "2 GiB"),
        ("max_mem_per_cpu | flag", "2G"),
        ("per_user.memory", "1024 GiB (illustrative)"),
        ("preemption.grace", "1 minute 30 seconds"),
        ("nodes.0.memory", "192 GiB"),
    ];
    let lines = figures.map(|(path, _)| format!("Is {{{{ policy.partitions.quick.{path} }}}}."));
    let folder = site(&lines.join("\n\n"));
    folder.write(
        "policies/t.toml",
        &POLICY.replace("max_time = \"30\"", keys),
    );
    folder.ok("build");
    let page = folder.read("site/index.html");
    for (_, words) in figures {
        has(&page, &format!("Is {words}."));
    }
}

#[test]
fn private_text_fails_the_build_and_leaves_the_last_site() {
    let folder = site("See compute-example.");
    folder.ok("build");
    let good = folder.tree("site");
    for (name, text) in [
        ("docs/index.md", "\nssh COMPUTE-17"),
        ("docs/index.md", "<!-- 10.20.0.3 -->"),
        ("docs/index.md", "compute&#45;*1*"),
        ("docs/index.md", "| a | b |\n|-|-|\n| c | compute-*1* |"),
        ("docs/hosts.txt", "compute-9"),
    ] {
        folder.write("docs/index.md", "");
        folder.write(name, text);
        let run = folder.run("build");
        assert_eq!(run.status, 1, "{text}: {}", run.err);
        has(&run.err, name);
        assert!(folder.tree("site") == good, "{text}");
    }
}

#[test]
fn only_files_that_a_build_wrote_are_removed() {
    let folder = site("x");
    folder.write("docs/old.md", "");
    folder.write("mine/notes.txt", "mine");
    let before = folder.tree("");
    for out in [
        ".",
        "docs",
        "docs/out",
        "policies",
        "mine",
        "mine/notes.txt",
        "nowhere/../docs",
    ] {
        let run = folder.run(&format!("build --out {out}"));
        assert_eq!(run.status, 1, "{out}");
        assert!(folder.tree("") == before, "{out}");
    }

    folder.ok("build");
    folder.write("site/old/CNAME", "mine");
    fs::remove_file(folder.path("docs/old.md")).unwrap();
    folder.ok("build");
    assert_eq!(folder.read("site/old/CNAME"), "mine");
    assert!(!folder.path("site/old/index.html").exists());

    folder.write("docs/old/CNAME", "theirs");
    assert_eq!(folder.run("build").status, 1);
    assert_eq!(folder.read("site/old/CNAME"), "mine");
}

#[test]
fn a_build_that_is_killed_or_cannot_write_leaves_the_last_site() {
    let folder = site("first");
    folder.ok("build");
    let good = folder.tree("site");
    let text = "Some *words*.\n\n".repeat(400);
    for page in 0..400 {
        folder.write(&format!("docs/p{page}.md"), &text);
    }

    let mut build = folder.command("build").spawn().unwrap();
    let first_output = folder.path(".site.clusterdocs-build/new/_clusterdocs");
    while !first_output.exists() {
        assert!(build.try_wait().unwrap().is_none());
    }
    build.kill().unwrap();
    build.wait().unwrap();
    assert!(folder.tree("site") == good);

    // A cap on file size fails a write as a full disk does.
    let capped = folder.shell("trap '' XFSZ; ulimit -f 4; exec \"$0\" build");
    assert_eq!(capped.status, 1);
    assert!(folder.tree("site") == good);

    folder.ok("build");
    assert!(!folder.path(".site.clusterdocs-build").exists());
}

#[test]
fn nothing_outside_the_sites_folder_is_read() {
    let outside = Folder::with(&[("secret.md", "hunter2")]);
    let outside_root = outside.path("");
    let secret = outside.path("secret.md");
    let absolute = secret.display();
    // Both scratch folders have the same parent.
    let relative = secret.strip_prefix(outside_root.parent().unwrap()).unwrap();
    let relative = relative.display();
    let folder = site(&format!(
        "--8<-- \"{absolute}\"\n\n--8<-- \"../{relative}\"\n\n--8<-- \"docs/link.md\""
    ));
    symlink(&secret, folder.path("docs/link.md")).unwrap();
    symlink(&secret, folder.path("docs/link.txt")).unwrap();
    symlink(&outside_root, folder.path("docs/folder")).unwrap();
    let err = folder.ok("build").err;
    assert_eq!(err.matches("outside the site's folder").count(), 6);
    for (name, bytes) in folder.tree("site") {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("hunter2"),
            "{name:?}"
        );
    }
}

#[test]
fn a_page_past_a_limit_is_refused() {
    for page in [
        "x".repeat(5 << 20),
        "--8<-- \"docs/index.md\"\n--8<-- \"docs/index.md\"".into(),
        "> ".repeat(5000),
        "- ".repeat(5000) + "x\ny",
    ] {
        let run = site(&page).run("build");
        assert_eq!(run.status, 1, "{}", run.err);
        has(&run.err, "limit");
    }
}

#[test]
fn a_private_pattern_spares_the_products_own_words() {
    let folder = site("# Home");
    folder.write("policies/t.toml", &POLICY.replace("compute-*", "node-*"));
    folder.ok("build");
    has(
        &folder.read("site/findings/node-count/index.html"),
        "number of nodes",
    );
}

#[test]
fn every_findings_page_shows_a_wrong_and_another_right_example() {
    let folder = site("# Home");
    folder.ok("build --strict");
    for rule in clusterdocs::engine::registry::all() {
        let page = folder.read(&format!("site/findings/{}/index.html", rule.code));
        let code_under = |heading: &str| {
            let (_, section) = page
                .split_once(&format!("<h2 id=\"{heading}\""))
                .expect(rule.code);
            let section = section.split("<h2").next().unwrap();
            let (_, code) = section.rsplit_once("<pre").expect(rule.code);
            code.split_once("</pre>").unwrap().0
        };
        let turns_on_answers = matches!(rule.code, "open-question" | "restart-unsettled");
        assert!(
            turns_on_answers || code_under("wrong") != code_under("right"),
            "{}",
            rule.code
        );
        assert!(page.len() < 20_000, "{}", rule.code);
    }
    let page = |code| folder.read(&format!("site/findings/{code}/index.html"));
    has(&page("time-limit"), "is made up");
    assert!(!page("late-directive").contains("is made up"));
}

#[test]
fn the_tools_open_on_the_cluster_of_the_page() {
    let folder = site("---\ncluster: t\n---\n# Home");
    folder.write("policies/tundra.toml", POLICY);
    folder.write("docs/north.md", "---\ncluster: tundra\n---\n# North");
    folder.ok("build --strict");
    let north = folder.read("site/north/index.html");
    has(&north, "class=\"action\" href=\"../check/#cluster=tundra\"");
    has(&north, "href=\"../plan/#cluster=tundra\"");
    assert!(!folder.read("site/index.html").contains("#cluster="));
}

#[test]
fn a_mistyped_cluster_does_not_switch_the_check_off_in_silence() {
    let folder = site("```bash cluster=tundar\nsbatch -t 60 job.sh\n```");
    folder.write("policies/tundra.toml", POLICY);
    has(&folder.ok("build").err, "did you mean `tundra`");
}

#[test]
fn a_policy_with_windows_line_ends_passes_its_examples() {
    let policy = fs::read_to_string(root().join("content/policies/essen.toml")).unwrap();
    let folder = Folder::with(&[("essen.toml", &policy.replace('\n', "\r\n"))]);
    has(&folder.ok("policy check essen.toml").out, "example");
}

#[test]
fn an_edit_of_equal_length_gives_the_search_index_a_new_edition() {
    let manifest = |page: &str| {
        let folder = Folder::with(&[("mkdocs.yml", "site_name: Test\n"), ("docs/index.md", page)]);
        folder.ok("build");
        folder.read("site/_clusterdocs/search/index.json")
    };
    assert_ne!(
        manifest("# Quota\n\nIt is 10 GB."),
        manifest("# Quota\n\nIt is 20 GB.")
    );
}
