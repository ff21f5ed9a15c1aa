//! What the build says of a page's front matter, and of the clusters that it names.

use crate::support::*;

fn policy_with(partition: &str) -> String {
    format!(
        "format = 1\ncluster.name = \"C\"\n[[partition]]\nname = \"{partition}\"\nmax_time = \"30\"\n"
    )
}

fn two_clusters(page: &str) -> Folder {
    Folder::with(&[
        ("mkdocs.yml", "site_name: T\n"),
        ("policies/east.toml", &policy_with("batch")),
        ("policies/west.toml", &policy_with("big")),
        ("docs/index.md", page),
    ])
}

fn example(options: &str, flags: &str) -> String {
    format!("```bash {options}\nsbatch {flags} job.sh\n```\n")
}

/// The warnings of a build, which must fail it under `--strict`.
fn warnings(folder: &Folder) -> String {
    let run = folder.run("build --strict");
    assert!(!folder.path("site/index.html").exists(), "{}", run.err);
    run.err
}

#[test]
fn an_example_that_names_no_cluster_may_be_for_any() {
    let folder = two_clusters(&example("", "-p big -t 30"));
    folder.ok("build --strict");
    has(&folder.read("site/index.html"), "cluster=west");
}

#[test]
fn an_example_is_held_to_the_cluster_that_is_named() {
    let by_fence = two_clusters(&example("cluster=east", "-p big -t 30"));
    has(&warnings(&by_fence), "index.md:2");

    let job = example("", "-p big -t 30");
    let by_page = two_clusters(&format!("---\ncluster: east\n---\n{job}"));
    has(&warnings(&by_page), "index.md:5");

    let by_site = two_clusters(&job);
    let config = "site_name: T\nextra: {clusterdocs: {default_cluster: east}}\n";
    by_site.write("mkdocs.yml", config);
    has(&warnings(&by_site), "index.md:2");
}

#[test]
fn a_cluster_that_does_not_list_the_partition_excuses_nothing() {
    let folder = two_clusters(&example("", "-p batch -t 31"));
    has(&warnings(&folder), "index.md:2");

    let west = policy_with("big").replace("[[", "cluster.unlisted_partitions = true\n[[");
    folder.write("policies/west.toml", &west);
    has(&warnings(&folder), "index.md:2");
}

#[test]
fn an_example_marked_wrong_is_not_excused_by_another_cluster() {
    let right = two_clusters(&example("check=wrong", "-p batch -t 30"));
    has(&warnings(&right), "marked as wrong");

    let wrong = two_clusters(&example("check=wrong", "-p batch -t 31"));
    wrong.ok("build --strict");
}

#[test]
fn an_unknown_cluster_is_a_warning_wherever_it_is_named() {
    for page in [
        "\n```bash cluster=zzzzzz\nsbatch job.sh\n```",
        "\n```clusterdocs-check cluster=zzzzzz\n```",
        "---\ncluster: zzzzzz\n---\n# T",
    ] {
        let said = warnings(&two_clusters(page));
        has(&said, "index.md:2");
        has(&said, "`zzzzzz`");
        has(&said, "east, west");
    }
}

#[test]
fn a_cluster_that_the_build_leaves_out_is_no_mistake() {
    let folder = two_clusters(&example("cluster=west", "-p big -t 30"));
    folder.ok("build --strict --policy policies/east.toml");
    assert!(!folder.read("site/index.html").contains("Check this job"));
}

#[test]
fn front_matter_that_cannot_be_read_is_named_with_its_line() {
    for (page, place) in [
        ("---\ntitle: Jobs: a guide\n---\n# T", "index.md:2"),
        ("---\r\nhide: [toc]\r\ntitle: A: b\r\n---\r\n", "index.md:3"),
        ("---\n# Why\ntitle:Jobs\n---\n# T", "index.md:1"),
        ("---\ntitle: Jobs\n\n# T", "index.md:1"),
    ] {
        let said = warnings(&two_clusters(page));
        has(&said, place);
        has(&said, "front matter");
    }
}

#[test]
fn prose_between_two_rules_is_no_front_matter() {
    let folder = two_clusters("---\n\nRead this: all of it: twice.\n\n---\n");
    folder.ok("build --strict");
    has(&folder.read("site/index.html"), "all of it: twice.");
}
