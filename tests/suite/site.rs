//! Whole builds: config, checks, and what happens to the user's files.

use crate::support::*;
use std::os::unix::fs::symlink;

const POLICY: &str = "format = 1\ncluster.name = \"T\"\ndefaults.partition = \"quick\"\n[[partition]]\nname = \"quick\"\nmax_time = \"30\"\n[private]\npatterns = [\"compute-*\", \"10.20.*\"]\nexcept = [\"compute-example\"]\n";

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
    ["a", "b"]
        .iter()
        .for_each(|out| _ = folder.ok(&format!("build $ROOT/content --strict --out {out}")));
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
fn real_sites_build_with_their_faults_reported() {
    if !root().join("../shared/corpora").exists() {
        return eprintln!("skipped: the corpora of real sites are not beside this checkout");
    }
    let folder = Folder::with(&[]);
    let build = |site: &str, policy: &str| {
        folder
            .ok(&format!(
                "build $ROOT/../shared/corpora/{site} --out {site} --policy $ROOT/content/policies/{policy}.toml"
            ))
            .err
    };
    let essen = build("clusterdocs", "essen");
    ["resources.md:15", "slurm.md:292"]
        .iter()
        .for_each(|place| has(&essen, place));
    ["check", "fair-share"].iter().for_each(|tool| {
        has(
            &folder.read(&format!("clusterdocs/{tool}/index.html")),
            "data-widget",
        )
    });
    has(&build("yale", "yale"), "resource-requests.md:58");
}

#[test]
fn the_config_is_followed_and_what_is_not_is_named() {
    let config = "INHERIT: base.yml\nsite_name: !ENV [NO_SUCH_VARIABLE, Fallback]\nsite_url: https://example.org/sub/\nrepo_url: https://github.com/a/b\nuse_directory_urls: false\nsite_dir: public\nexclude_docs: draft.md\nextra_css: [my.css]\ntheme: {palette: {primary: red}}\nplugins:\n  - blog\n  - redirects: {redirect_maps: {old.md: 'guide/a.md#x'}}\nmarkdown_extensions:\n  - pymdownx.emoji: {emoji_index: !!python/name:a.b }\nnav:\n  - README.md\n  - Guide: [{Named: guide/a.md}, {Out: 'https://example.org'}]\n";
    let folder = Folder::with(&[
        ("mkdocs.yml", config),
        ("base.yml", "docs_dir: src"),
        ("src/README.md", "# Start\n[a](guide/a.md)"),
        ("src/guide/a.md", "## x"),
        ("src/draft.md", ""),
        ("src/my.css", ""),
    ]);
    assert_eq!(folder.ok("build --strict").err.matches("`blog`").count(), 1);
    let page = folder.read("public/guide/a.html");
    [
        "<title>Named · Fallback",
        "href=\"../my.css\"",
        "rel=\"prev\" href=\"../index.html\"",
        "a/b/edit/master/docs/guide/a.md",
        "--brand:#c62828",
    ]
    .iter()
    .for_each(|part| has(&page, part));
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
    let aliases = (1..12).fold(
        "site_name: T\na0: &a0 [x, x]\n".to_owned(),
        |text, level| {
            text + &format!(
                "a{level}: &a{level} [{}]\n",
                vec![format!("*a{}", level - 1); 9].join(", ")
            )
        },
    );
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
    let folder = site(&crate::centres::reported("R19"));
    let err = folder.ok("build").err;
    ["index.md:7", "allows 30 minutes"]
        .iter()
        .for_each(|part| has(&err, part));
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
        "sh cluster=other\nsbatch -p long job.sh",
    ];
    folder.write(
        "docs/index.md",
        &excused
            .map(|example| format!("```{example}\n```\n"))
            .concat(),
    );
    folder.ok("build --strict");
}

#[test]
fn prose_table_and_checker_follow_the_policy() {
    let folder = site(
        "At most {{ policy.partitions.quick.max_time }}.\n\n{{ policy.partition_table }}\n\n```clusterdocs-check\n-t 600\n```",
    );
    for (limit, words) in [
        ("\"30\"", "30 minutes"),
        ("{ illustrative = \"45\" }", "45 minutes (illustrative)"),
    ] {
        folder.write("policies/t.toml", &POLICY.replace("\"30\"", limit));
        folder.ok("build --strict");
        [
            format!("At most {words}."),
            format!("<td>{words}</td>"),
            format!("allows {words}"),
        ]
        .iter()
        .for_each(|part| has(&folder.read("site/index.html"), part));
    }
    folder.write("docs/index.md", "{{ policy.partitions.quick.max_tim }}");
    has(&folder.run("build").err, "did you mean `max_time`?");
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
        ("docs/hosts.txt", "compute-9"),
    ] {
        folder.write("docs/index.md", "");
        folder.write(name, text);
        let run = folder.run("build");
        assert!(
            run.status == 1 && run.err.contains(name) && folder.tree("site") == good,
            "{text}: {}",
            run.err
        );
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
        assert!(
            folder.run(&format!("build --out {out}")).status == 1 && folder.tree("") == before,
            "{out}"
        );
    }
    folder.ok("build");
    folder.write("site/old/CNAME", "mine");
    std::fs::remove_file(folder.path("docs/old.md")).unwrap();
    folder.ok("build");
    assert!(
        folder.read("site/old/CNAME") == "mine" && !folder.path("site/old/index.html").exists()
    );
    folder.write("docs/old/CNAME", "theirs");
    assert!(folder.run("build").status == 1 && folder.read("site/old/CNAME") == "mine");
}

#[test]
fn a_build_that_is_killed_or_cannot_write_leaves_the_last_site() {
    let folder = site("first");
    folder.ok("build");
    let good = folder.tree("site");
    (0..400).for_each(|page| {
        folder.write(
            &format!("docs/p{page}.md"),
            &"Some *words*.\n\n".repeat(400),
        )
    });
    let mut build = folder.command("build").spawn().unwrap();
    while !folder
        .path(".site.clusterdocs-build/new/_clusterdocs")
        .exists()
    {
        assert!(build.try_wait().unwrap().is_none());
    }
    build.kill().and_then(|()| build.wait()).unwrap();
    assert!(folder.tree("site") == good);
    // A cap on file size fails a write as a full disk does.
    let capped = std::process::Command::new("sh")
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" build",
            env!("CARGO_BIN_EXE_clusterdocs"),
        ])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(capped.status.code() == Some(1) && folder.tree("site") == good);
    folder.ok("build");
    assert!(!folder.path(".site.clusterdocs-build").exists());
}

#[test]
fn nothing_outside_the_sites_folder_is_read() {
    let outside = Folder::with(&[("secret.md", "hunter2")]);
    let secret = outside.path("secret.md");
    let relative = format!(
        "../{}",
        secret
            .strip_prefix(outside.path("").parent().unwrap())
            .unwrap()
            .display()
    );
    let folder = site(&format!(
        "--8<-- \"{}\"\n\n--8<-- \"{relative}\"\n\n--8<-- \"docs/link.md\"",
        secret.display()
    ));
    [
        ("docs/link.md", &secret),
        ("docs/link.txt", &secret),
        ("docs/folder", &outside.path("")),
    ]
    .iter()
    .for_each(|(name, target)| symlink(target, folder.path(name)).unwrap());
    assert_eq!(
        folder
            .ok("build")
            .err
            .matches("outside the site's folder")
            .count(),
        6
    );
    assert!(
        folder
            .tree("site")
            .iter()
            .all(|(_, bytes)| !bytes.windows(7).any(|word| word == b"hunter2"))
    );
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
        assert!(run.status == 1 && run.err.contains("limit"), "{}", run.err);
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
fn a_mistyped_cluster_does_not_switch_the_check_off_in_silence() {
    let folder = site("```bash cluster=tundar\nsbatch -t 60 job.sh\n```");
    folder.write("policies/tundra.toml", POLICY);
    has(&folder.ok("build").err, "did you mean `tundra`");
}

#[test]
fn a_policy_with_windows_line_ends_passes_its_examples() {
    let folder = Folder::with(&[]);
    folder.write(
        "essen.toml",
        &std::fs::read_to_string(root().join("content/policies/essen.toml"))
            .unwrap()
            .replace('\n', "\r\n"),
    );
    has(&folder.ok("policy check essen.toml").out, "example");
}
