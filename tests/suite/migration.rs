//! Policies that were stored in format 1.

use crate::support::*;
use clusterdocs::admin::file;
use serde_json::json;

/// Every key that format 2 lacks, in the forms that TOML allows.
const STORED: &str = r#"# one
format = 1 # two
cluster.name = "C"
qos = [{ name = "own" }]

[[partition]]
name = "a"
# three
requires = [
  "time", # four
  "account",
]
submit_max_time = { illustrative = "02:00:00" }
assigns_qos = "own" # five

[[partition]]
name = "own_{account}"
requires = ["gpu"]
submit_max_time = "1-0"

[[partition]]
name = "own_open"

# six
[[placement]]
label = "idle"
summary = "idle nodes" # seven
from = ["a"]
max_time = "01:30:00"

[[advice]]
# eight
when = "many-short-jobs"
count = 20
time = "00:05:00"
message = "Bundle \"them\" # not a comment"
# nine
"#;

#[test]
fn a_rewritten_policy_is_the_same_policy_with_all_its_comments() {
    let frozen = repository_file("tests/frozen/format-1.toml");
    let inline = "format = 1\ncluster.name = \"C\"\nadvice = [{ message = \"M\" }] # one\npartition = [{ requires = [\"gpu\"], name = \"a\" }]\n";
    for stored in [STORED, &STORED.replace('\n', "\r\n"), &frozen, inline] {
        let folder = Folder::with(&[("c.toml", stored)]);
        let before = file::load(&folder.path("c.toml")).unwrap();
        folder.ok("policy migrate c.toml");
        assert_eq!(folder.read("c.toml"), stored);

        folder.ok("policy migrate --write c.toml");
        let mut after = file::load(&folder.path("c.toml")).unwrap();
        assert_eq!(after.file.format, 2);
        assert_eq!(after.text.contains('\r'), stored.contains('\r'));
        for comment in stored
            .lines()
            .filter_map(|line| line.find("# ").map(|at| &line[at..]))
        {
            assert!(
                comment.contains('"') || after.text.contains(comment),
                "{comment}"
            );
        }
        after
            .policy
            .fingerprint
            .clone_from(&before.policy.fingerprint);
        assert_eq!(after.policy, before.policy);

        has(&folder.ok("policy migrate --write c.toml").out, "already");
        assert_eq!(folder.read("c.toml"), after.text);
    }
}

#[test]
fn a_comment_stays_with_its_rule() {
    let loaded = file::parse("c.toml".as_ref(), STORED).unwrap();
    let text = loaded.migrated().unwrap();
    has(&text, "# six\n# seven\n[[rule]]\nname = \"idle\"");
    has(&text, "format = 2 # two");
}

#[test]
fn a_rule_for_a_groups_partition_spares_one_that_only_looks_like_it() {
    let policy = parsed_policy(STORED);
    let verdict = |paste| answer(&policy, &pasted(paste))["verdict"].clone();
    assert_eq!(verdict("-A lab -p own_lab -t 5"), "against-policy");
    assert_eq!(verdict("-A lab -p own_open -t 5"), "runs");
}

/// The answers are those of the released checker.
#[test]
fn the_frozen_policy_keeps_its_meaning() {
    let policy = parsed_policy(&repository_file("tests/frozen/format-1.toml"));
    let got = |paste| answer(&policy, &vouched_for(pasted(paste)));
    for (paste, code) in [
        ("salloc -p group_borrow -t 30", "batch-only"),
        ("sbatch -p group_borrow --requeue", "time-required"),
        ("sbatch -p interactive -t 0", "time-required"),
        ("sbatch -p group_borrow -t 30", "requeue-required"),
        ("sbatch -p group_borrow -t 30 --requeue -G 1", "cpu-only"),
        ("sbatch -p gpu_nodes", "gpu-required"),
        ("sbatch -q owner", "protected-qos"),
    ] {
        assert_eq!(got(paste)["verdict"], "against-policy", "{paste}");
        raises(&got(paste), code);
    }
    assert_eq!(got("salloc -p cpu_nodes")["verdict"], "runs");
    assert_eq!(
        got("sbatch -A lab -p group_owned_lab")["placement"]["qos"],
        "owner"
    );
    assert_eq!(
        got("sbatch -t 120")["placement"]["spare_capacity"],
        json!(["interactive", "gpu"])
    );
    assert_eq!(
        got("sbatch -t 121")["placement"]["spare_capacity"],
        json!([])
    );
}

#[test]
fn a_page_that_quotes_a_moved_figure_still_builds() {
    let page = "{{ policy.placements.idle.max_time }}; {{ policy.placements.idle.summary }}; {{ policy.advice.0.count }}; \
        {{ policy.advice.0.time }}; {{ policy.partitions.a.submit_max_time }}; {{ policy.partitions.a.assigns_qos }}; \
        {{ policy.rules.idle.when.time.max | flag }}.";
    let folder = Folder::with(&[
        ("mkdocs.yml", "site_name: T"),
        ("docs/index.md", page),
        ("policies/c.toml", STORED),
    ]);
    for _ in ["stored", "rewritten"] {
        folder.ok("build --strict");
        has(
            &folder.read("site/index.html"),
            "1 hour 30 minutes; idle nodes; 20; 5 minutes; 2 hours (illustrative); own; 01:30:00.",
        );
        folder.ok("policy migrate --write policies/c.toml");
    }
}

#[test]
fn a_mistake_in_a_stored_policy_is_shown_where_it_stands() {
    for (from, to, expected) in [
        (
            "from = [\"a\"]",
            "from = [\"b\"]",
            ["c.toml:25:", "no [[partition]] is named `b`"],
        ),
        (
            "assigns_qos = \"own\"",
            "assigns_qos = \"x\"",
            ["c.toml:14:", "no [[qos]]"],
        ),
        (
            "\"account\",",
            "\"acount\",",
            ["c.toml:11:", "did you mean `account`"],
        ),
        (
            "name = \"own_open\"",
            "nane = \"own_open\"",
            ["c.toml:22:", "did you mean `name`"],
        ),
        ("count = 20\n", "", ["c.toml:33:", "needs a `count`"]),
        ("format = 1", "format = 2", ["c.toml:9:", "only format 1"]),
        ("# nine", "[[rule]]", ["c.toml:37:", "policy migrate"]),
    ] {
        let run = Folder::with(&[("c.toml", &STORED.replace(from, to))]).run("policy check c.toml");
        assert_eq!(run.status, 2, "{to}");
        for part in expected {
            has(&run.err, part);
        }
    }
}
