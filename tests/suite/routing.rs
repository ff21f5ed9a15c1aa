//! What the recorded clusters do not reach: answers without associations, private QOS, and ranges.

use crate::support::*;
use clusterdocs::engine::association::read_own;
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::request::constraint::Constraint;
use serde_json::{Value, json};

const PARTITIONS: &str = r#"
defaults.partition = "main"
defaults.mem_per_cpu = "1G"
slurm.version = "24.11"
slurm.enforce_part_limits = "no"
slurm.accounts = "asked"
cluster.all_qos_listed = true

[[partition]]
name = "main"
max_time = "2-0"
nodes = [
  { count = 2, cpus = 16, memory = "64G", features = ["old", "ib"] },
  { count = 2, cpus = 64, memory = "256G", threads_per_core = 2, features = ["new"] },
]
"#;

fn cluster(rest: &str) -> Policy {
    inline_policy(&format!("{PARTITIONS}\n{rest}"))
}

fn check(policy: &Policy, options: &str) -> Value {
    answer(policy, &pasted(&format!("sbatch {options} job.sh")))
}

fn check_as(policy: &Policy, rows: &str, options: &str) -> Value {
    let mut input = pasted(&format!("sbatch {options} job.sh"));
    input.facts.associations = Some(read_own(rows).unwrap());
    answer(policy, &input)
}

#[test]
fn a_constraint_is_read_from_left_to_right() {
    let admits = |text: &str, features: &[&str]| {
        let features: Vec<String> = features.iter().map(|&name| name.into()).collect();
        Constraint::parse(text).unwrap().admits(&features, 0)
    };
    assert!(!admits("a|b&c", &["a"]));
    assert!(admits("a|(b&c)", &["a"]));
    assert!(admits("a&b|c", &["c"]));
    assert!(!admits("a,b", &["a"]));
    for refused in ["a b", "(a", "a)", "((a))", "[a]&[b]", "&a", "a*0", "a*x"] {
        assert_eq!(Constraint::parse(refused), None, "{refused}");
    }
}

#[test]
fn alternatives_in_brackets_need_nodes_of_one_kind() {
    let policy = cluster("");
    assert_eq!(check(&policy, "-N 3 -C 'old|new'")["verdict"], "runs");
    assert_eq!(check(&policy, "-N 3 -C '[old|new]'")["verdict"], "refused");
    assert_eq!(check(&policy, "-N 2 -C '[old|new]'")["verdict"], "runs");
    assert_eq!(check(&policy, "-C 'new&ib'")["verdict"], "refused");
    assert_eq!(check(&policy, "-C 'new|absent'")["verdict"], "refused");
}

#[test]
fn size_and_cost_are_ranges_only_where_they_turn_on_the_node() {
    let policy = cluster("");
    let either = &check(&policy, "--exclusive")["job"];
    assert_eq!(either["billing_range"], json!([16.0, 64.0]));
    assert_eq!(either.get("billing"), None);
    assert_eq!(either["granted"]["cpus"], Value::Null);
    assert_eq!(either["granted"]["nodes"], 1);
    assert_eq!(either["granted_range"]["cpus"], json!([16, 64]));

    let one_kind = &check(&policy, "-c 3 -C new")["job"];
    assert_eq!(one_kind["billing"], 4.0, "two cores of two threads");
    assert_eq!(one_kind.get("granted_range"), None);
}

const TWO_DEFAULTS: &str = r#"
[[qos]]
name = "normal"
default_for_some = true

[[qos]]
name = "withheld-1"
withheld = true
default_for_some = true
per_job = { cpus = 8 }
preemption = { mode = "cancel" }
"#;

#[test]
fn an_unknown_default_qos_is_asked_about_only_where_it_matters() {
    let policy = cluster(TWO_DEFAULTS);
    let small = check(&policy, "-c 8");
    assert_eq!(small["verdict"], "runs");
    assert_eq!(small["placement"]["qos"], Value::Null);
    assert_eq!(small["placement"]["interruption"], "unknown");

    let large = check(&policy, "-c 10");
    assert_eq!(large["verdict"], "depends");
    has(message(&large, "open-question"), "default QOS");
    assert!(!large.to_string().contains("withheld-1"));
    assert_eq!(check(&policy, "-c 10 -q normal")["verdict"], "runs");
}

#[test]
fn associations_settle_the_default_qos_and_its_limits() {
    let policy = cluster(TWO_DEFAULTS);
    let rows = "Account|User|QOS|Def QOS\nbio|ann|normal|\nlab|ann|normal,secret|secret\n";
    let in_bio = check_as(&policy, rows, "-A bio -c 10");
    assert_eq!(in_bio["verdict"], "runs");
    assert_eq!(in_bio["placement"]["interruption"], "none");
    assert_eq!(
        check_as(&policy, rows, "-A lab -c 10")["verdict"],
        "never-starts"
    );

    let in_lab = check_as(&policy, rows, "-A lab -c 8");
    assert_eq!(in_lab["placement"]["qos"], "secret");
    assert_eq!(in_lab["placement"]["interruption"], "cancel");

    let in_either = check_as(&policy, rows, "-c 10");
    has(message(&in_either, "open-question"), "`--account`");
    assert_eq!(
        check_as(&policy, rows, "-A bio -q secret")["verdict"],
        "refused"
    );
    assert_eq!(check_as(&policy, rows, "-A chem")["verdict"], "refused");
}

#[test]
fn a_quota_is_asked_about_only_by_a_job_that_exceeds_it() {
    let policy = cluster(
        r#"
        [[fact]]
        name = "course"
        question = "Is it a course account?"
        [[quota]]
        fact = "course"
        per_job = { cpus = 4 }
        "#,
    );
    assert_eq!(check(&policy, "-c 4")["verdict"], "runs");
    assert_eq!(check(&policy, "-c 6")["verdict"], "depends");
    let verdict = |holds| {
        let input = with_facts(pasted("sbatch -c 6 job.sh"), [("course", holds)]);
        answer(&policy, &input)["verdict"].clone()
    };
    assert_eq!(verdict(true), "never-starts");
    assert_eq!(verdict(false), "runs");
}

#[test]
fn a_list_of_qos_is_refused_before_its_release() {
    let mut policy = cluster("[[qos]]\nname = \"a\"\n[[qos]]\nname = \"b\"");
    assert_eq!(check(&policy, "-q a,b")["verdict"], "runs");
    policy.slurm.version = clusterdocs::engine::units::Version::parse("24.05");
    assert_eq!(check(&policy, "-q a,b")["verdict"], "refused");
}

#[test]
fn a_submit_plugin_and_a_budget_are_listed_and_leave_the_verdict() {
    let mut policy = cluster("[[quota]]\ngroup_minutes = { cpus = 100000 }");
    policy.slurm.unchecked = vec!["JobSubmitPlugins".into()];
    let got = check(&policy, "-t 60");
    assert_eq!(got["verdict"], "runs");
    has(&got["not_checked"].to_string(), "submit plugin");
    has(&got["not_checked"].to_string(), "budget");
}

#[test]
fn a_job_that_is_only_paused_loses_nothing() {
    let policy = cluster("[[partition]]\nname = \"idle\"\npreemption = { mode = \"suspend\" }");
    let got = check(&policy, "-p idle --no-requeue");
    assert_eq!(got["placement"]["interruption"], "suspend");
    assert!(!warns(&got));
}

#[test]
fn many_accounts_are_asked_about_and_not_passed_over() {
    let rows: String = (0..40).map(|n| format!("lab{n}|ann|normal|\n")).collect();
    let rows = format!("Account|User|QOS|Def QOS\n{rows}");
    let policy = cluster("[[qos]]\nname = \"normal\"");
    assert_eq!(check_as(&policy, &rows, "")["verdict"], "depends");
    assert_eq!(check_as(&policy, &rows, "-A lab7")["verdict"], "runs");
    assert_eq!(check_as(&policy, &rows, "-A lab40")["verdict"], "refused");
}

#[test]
fn an_illustrative_figure_neither_refuses_nor_hides_a_published_one() {
    let policy = cluster(
        r#"
        [[partition]]
        name = "guessed"
        max_time = "1-0"
        default_mem_per_cpu = { illustrative = "8G" }
        nodes = [{ cpus = 16, memory = "64G" }]

        [[rule]]
        when = { partition = "guessed", time = { above = "2:00:00" } }
        then = "refuse"
        message = "At most 2 hours."
        illustrative = true
        "#,
    );
    let too_large = check(&policy, "-p guessed -t 60 -c 16");
    assert_eq!(too_large["verdict"], "runs");
    has(message(&too_large, "no-such-node"), "illustrative");
    assert_eq!(
        check(&policy, "-p guessed -t 9-0")["verdict"],
        "never-starts"
    );
}

#[test]
fn a_partition_for_some_qos_is_open_while_the_default_is_unknown() {
    let policy = cluster(
        r#"
        [[partition]]
        name = "idle"
        allow_qos = ["low"]
        [[qos]]
        name = "low"
        preemption = { mode = "cancel" }
        "#,
    );
    let got = check(&policy, "-p idle");
    assert_eq!(got["verdict"], "depends");
    assert_eq!(got["placement"]["interruption"], "unknown");
}

#[test]
fn what_selection_does_not_follow_is_left_open() {
    let policy = cluster("");
    for options in ["-C 'old*1&new'", "-C '(old*99)'", "-N 1 -C '[old*1&new*1]'"] {
        assert_eq!(check(&policy, options)["verdict"], "depends", "{options}");
    }
    assert_eq!(check(&policy, "-C 'old*3'")["verdict"], "refused");
    raises(&check(&policy, "--gres=shard:1.5"), "invalid-value");
    raises(
        &check(&policy, &format!("-C {}", "old,".repeat(600))),
        "too-large",
    );
}

#[test]
fn a_shorter_time_that_is_offered_meets_every_limit() {
    let policy = cluster("[[quota]]\nmax_time = \"6:00:00\"");
    let got = check(&policy, "-t 9-0");
    assert_eq!(finding(&got, "time-limit")["fixes"][0], "Ask for 6 hours");
}

#[test]
fn the_associations_of_another_cluster_are_refused() {
    let mut policy = cluster("");
    policy.slurm.cluster_name = Some("owl".into());
    let rows = read_own("Cluster|Account|User\nhawk|bio|ann\n").unwrap();
    has(&rows.for_policy(&policy).unwrap_err().to_string(), "`owl`");
}

#[test]
fn a_link_keeps_a_servers_licence_open() {
    let mut policy = cluster("");
    policy.slurm.licences = Some([("solver".into(), 2)].into());
    has(
        text(&check(&policy, "-L mesher@db")["link"]),
        "withheld%40withheld",
    );
}
