//! The shipped policies, and problems that users have reported.

use crate::support::*;
use serde::Deserialize;
use serde_json::Value;
use std::fs;

/// What a user reported, by its id in cases/reports.jsonl.
pub fn reported(id: &str) -> String {
    let cases = jsonl("cases/reports.jsonl");
    let case = cases.iter().find(|case| case["id"] == id).unwrap();
    case["input"].as_str().unwrap().into()
}

/// A misspelt key would be a check that never runs, so none is let through.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expectation {
    /// Any of these.
    verdict: Vec<String>,
    placement: Value,
    job: Value,
    restart: Option<String>,
    warns: bool,
    fixed_contains: String,
}

impl Expectation {
    fn is_met_by(&self, got: &Value) -> bool {
        self.verdict
            .iter()
            .any(|verdict| got["verdict"] == *verdict)
            && has_fields(&got["placement"], &self.placement)
            && has_fields(&got["job"], &self.job)
            && self
                .restart
                .as_ref()
                .is_none_or(|restart| got["restart"] == *restart)
            && (!self.warns || warns(got))
            && text(&got["fixed"]).contains(&self.fixed_contains)
    }
}

fn has_fields(got: &Value, expected: &Value) -> bool {
    fields(expected).all(|(key, value)| match value.as_f64() {
        // `8` and `8.0` are different JSON values.
        Some(number) => got[key].as_f64() == Some(number),
        None => got[key] == *value,
    })
}

#[test]
fn every_policy_case_passes() {
    let mut failures = Vec::new();
    for case in jsonl("cases/policy.jsonl") {
        let facts = fields(&case["facts"]).map(|(name, answer)| (name, answer == "yes"));
        let input = with_facts(pasted(text(&case["paste"])), facts);
        let input = with_answers(input, text(&case["answers"]));
        let got = answer(&policy(text(&case["policy"])), &input);
        let expected = Expectation::deserialize(&case["expect"]).unwrap();
        if !expected.is_met_by(&got) {
            failures.push(format!("{case}\n  {got}"));
        }
    }
    none_of(&failures);
}

#[test]
fn the_shipped_policies_pass_their_own_examples() {
    let mut checked = 0;
    for entry in fs::read_dir(root().join("content/policies")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".toml") {
            Folder::with(&[]).ok(&format!("policy check $ROOT/content/policies/{name}"));
            checked += 1;
        }
    }
    assert!(checked >= 7, "only {checked} policies were found");
}

fn reported_at_essen(id: &str) -> Value {
    answer_at("essen", &reported(id))
}

#[test]
fn reported_misreadings_are_explained() {
    let late = reported_at_essen("R01");
    assert_eq!(late["job"]["partitions"][0], "cpu_nodes");
    assert_eq!(late["job"]["time_explicit"], false);
    assert_eq!(finding(&late, "late-directive")["line"], 3);
    assert_eq!(
        late["fixed"],
        "#!/bin/bash\n\
         #SBATCH --partition=cpu_short\n\
         #SBATCH --time=00:20:00\n\
         set -eu\n\
         ./count_reads\n"
    );

    let stray = reported_at_essen("R02");
    assert_eq!(stray["verdict"], "refused");
    has(message(&stray, "stray-word"), "`study`");

    let over = reported_at_essen("R04");
    assert_eq!(over["job"]["time_limit_minutes"], 121);
    let fixes = items(&finding(&over, "time-limit")["fixes"]);
    assert_eq!(
        fixes[..2],
        ["Ask for 2 hours", "Use `cpu_nodes`: 1 core-hour per hour"]
    );

    let fraction = reported_at_essen("R05");
    has(text(&fraction["fixed"]), "--mem-per-cpu=2560M");

    let log = reported_at_essen("R08");
    assert_eq!(finding(&log, "log-folder")["severity"], "note");
    assert_eq!(log["verdict"], "runs");
}

#[test]
fn reported_trouble_with_workflow_managers_is_explained() {
    let profile = reported_at_essen("R10");
    assert_eq!(profile["job"]["time_limit_minutes"], 40);
    assert_eq!(finding(&profile, "two-retriers")["line"], 2);
    raises(&profile, "requeue-required");

    let nextflow = reported_at_essen("R11");
    assert_eq!(nextflow["verdict"], "against-policy");
    assert_eq!(nextflow["fixed"], Value::Null);
    let fixes = items(&finding(&nextflow, "requeue-required")["fixes"]);
    assert!(fixes.contains(&"Use `cpu_short`: 1 core-hour per hour".into()));
}

#[test]
fn preemption_that_cancels_is_not_cured_by_requeue() {
    let policy = inline_policy(
        r#"
        defaults.partition = "p"
        [[partition]]
        name = "p"
        [[qos]]
        name = "spare"
        preemption = { mode = "cancel", exempt_time = "00:30:00" }
        "#,
    );
    let got = answer(&policy, &pasted(&reported("R12")));
    assert_eq!(got["placement"]["interruption"], "cancel");
    has(
        message(&got, "lost-if-preempted"),
        "After its first 30 minutes",
    );
}

#[test]
fn what_is_not_published_can_warn_but_never_refuse() {
    let got = answer_at("bonn-marvin", "-A x -p intelsr_devel -t 9:00:00 -c 500");
    assert_eq!(got["verdict"], "runs");
    has(message(&got, "time-limit"), "illustrative");
    has(message(&got, "no-such-node"), "illustrative");
}

#[test]
fn each_centres_own_rules_show() {
    let billing = |paste| {
        answer_at("bonn-bonna", paste)["job"]["billing"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(billing("-c 1 --mem=0"), billing("-c 32 --mem=1G"));

    let scavenging = answer_at("yale", "-p scavenge -t 60");
    assert_eq!(scavenging["placement"]["interruption"], "cancel");
    let session = answer_at("yale", "salloc -c 8");
    has(text(&session["summary"]), "allows one user 4 CPUs");

    let findings = |site, paste| answer_at(site, paste)["findings"].to_string();
    has(&findings("yale", "-a 1-500 -t 2"), "very short jobs");
    let advice = "more than the default";
    has(&findings("oldenburg", "-c 1 --mem=5001M"), advice);
    assert!(!findings("oldenburg", "-c 1 --mem=5000M").contains(advice));

    let exclusive = answer_at("hkust", "-p cpu-share --exclusive");
    assert_eq!(exclusive["job"]["granted"]["cpus"], 40);
}

#[test]
fn a_bad_policy_is_told_where_and_why() {
    let cases = [
        (
            "[[partition]]\nname = \"a\"\nmax_tmie = \"1-0\"",
            "p.toml:5",
            "did you mean `max_time`?",
        ),
        (
            "[[partition]]\nname = \"a\"\nmax_time = \"soon\"",
            "p.toml:5",
            "expected a duration",
        ),
        (
            "[defaults]\npartition = \"shrot\"\n[[partition]]\nname = \"short\"",
            "p.toml:4",
            "did you mean `short`?",
        ),
        ("[[partition]\n", "p.toml:3", "]"),
    ];
    for (body, place, cause) in cases {
        let policy = format!("format = 1\ncluster.name = \"x\"\n{body}");
        let run = Folder::with(&[("p.toml", &policy)]).run("check --paste -t5 --policy p.toml");
        assert_eq!(run.status, 2);
        has(&run.err, place);
        has(&run.err, cause);
    }
}

#[test]
fn check_takes_many_files_and_exits_by_the_worst() {
    let folder = Folder::with(&[
        ("good.sh", "#!/bin/sh\n#SBATCH -t 5\n"),
        ("bad.sh", "#!/bin/sh\n#SBATCH --mem=1.5G\n"),
    ]);
    let run = |files: &str| {
        folder.run(&format!(
            "check {files} --policy $ROOT/content/policies/essen.toml"
        ))
    };
    assert_eq!(run("good.sh").status, 0);
    assert_eq!(run("bad.sh good.sh").status, 1);
    assert_eq!(run("gone.sh good.sh").status, 2);
    has(&run("bad.sh").out, "bad.sh:2:9");
    assert_eq!(run("good.sh bad.sh --format json").out.lines().count(), 2);
    assert_eq!(
        run("bad.sh --format fixed").out,
        "#!/bin/sh\n#SBATCH --mem=1536M\n"
    );
}
