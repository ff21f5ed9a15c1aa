//! The engine against what real Slurm did.

use crate::import::from_conf;
use crate::support::*;
use clusterdocs::engine::check::Input;
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::request::Tool;
use clusterdocs::engine::request::options::{self, Takes};
use clusterdocs::engine::units::{Duration, Version};
use serde_json::Value;
use std::collections::BTreeMap;

pub fn recorded_input(case: &Value) -> Input {
    let input = text(&case["input"]);
    if case["kind"] == "script" {
        script(input)
    } else {
        submitted(case["script"].as_str(), input)
    }
}

fn mismatches(expected: &Value, got: &Value) -> Vec<String> {
    fields(expected)
        .filter(|(key, value)| got.get(key) != Some(value))
        .map(|(key, value)| format!("{key}: {} for {value}", got[key]))
        .collect()
}

fn request_mismatches(case: &Value, got: &Value) -> Vec<String> {
    let mut wrong = mismatches(&case["job"], &got["job"]);
    for (index, job) in items(&case["components"]).iter().enumerate() {
        wrong.extend(mismatches(job, &got["components"][index]["job"]));
    }
    // A policy holds no node names.
    let names_nodes = text(&case["input"]).contains(" -w ");
    let expected = match case["accepted"] == true {
        true if names_nodes => "depends",
        true => "runs",
        false => "refused",
    };
    let error = text(&case["error"]);
    let only_the_cluster_knows =
        error.contains("Unable to open file") || error.contains("Invalid node name");
    let is_excused = only_the_cluster_knows && warns(got);
    if got["verdict"] != expected && !is_excused {
        wrong.push(text(&got["summary"]).into());
    }
    wrong
}

#[test]
fn every_recorded_request_agrees_field_by_field() {
    let policy = policy("oracle");
    let cases = jsonl("slurm-22.05/requests.jsonl");
    assert_eq!(cases.len(), 462);
    let mut failures = Vec::new();
    for case in &cases {
        let wrong = request_mismatches(case, &answer(&policy, &recorded_input(case)));
        if !wrong.is_empty() {
            failures.push(format!("{}: {wrong:?}", case["input"]));
        }
    }
    none_of(&failures);
}

/// A row of options.tsv: its cells by the titles of their columns.
type OptionRow<'a> = BTreeMap<&'a str, &'a str>;

fn assert_option_agrees(row: &OptionRow, tool: Tool) {
    let name = row["long"];
    let takes = match row["argument"] {
        "none" => Takes::Nothing,
        "required" => Takes::Value,
        "optional" => Takes::OptionalValue,
        other => panic!("{name} takes `{other}`"),
    };
    let variables = row[format!("env_{}", tool.name()).as_str()].split_terminator(',');
    let spec = options::matching(name, tool, Version::NEWEST)[0];
    assert_eq!(spec.name, name);
    assert_eq!(spec.short, row["short"].chars().next(), "{name}");
    assert_eq!(spec.takes, takes, "{name}");
    assert_eq!(spec.variables(tool).count(), variables.count(), "{name}");
}

#[test]
fn the_option_table_is_slurms() {
    let table = data("slurm-22.05/options.tsv");
    let (titles, lines) = table.split_once('\n').unwrap();
    let mut compared = 0;
    for line in lines.lines() {
        let row: OptionRow = titles.split('\t').zip(line.split('\t')).collect();
        for tool in [Tool::Sbatch, Tool::Salloc, Tool::Srun] {
            if row[tool.name()] == "yes" && row["in_26_05"] == "yes" {
                assert_option_agrees(&row, tool);
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 372);
}

#[test]
fn the_newest_release_differs_as_its_changelog_says() {
    let old = policy("oracle");
    let mut new = policy("oracle");
    new.slurm.version = Some(Version::NEWEST);
    let mut unnamed = policy("oracle");
    unnamed.slurm.version = None;
    let newly_accepted = [
        "-N 1,2,4",
        "--requeue=expedite",
        "--exclusive=allocation",
        "--exclusive=topo",
        "--partition=",
        "--tres-per-task=cpu=2",
        "salloc --signal=B:USR1@60",
    ];
    let newly_refused = [
        "--exclusive --oversubscribe",
        "-n 4294967297",
        "-p gpu_nodes --cpus-per-gpu=4",
        "-p gpu_nodes --gres=gpu:2 --gpus-per-node=2",
        "SBATCH_REQUEUE=1 sbatch job.sh",
        "--signal=R:USR1",
    ];
    let verdict = |policy, job| answer(policy, &pasted(job))["verdict"].clone();
    for job in newly_accepted {
        assert_eq!(verdict(&old, job), "refused", "{job}");
        assert_eq!(verdict(&new, job), "runs", "{job}");
        assert_eq!(verdict(&unnamed, job), "runs", "{job}");
    }
    let spare_node = "-N 1 -w cpu1,cpu2";
    assert_eq!(verdict(&old, spare_node), "refused");
    assert_eq!(codes(&answer(&new, &pasted(spare_node))), ["cluster-only"]);
    for job in newly_refused {
        assert_eq!(verdict(&old, job), "runs", "{job}");
        assert_eq!(verdict(&new, job), "refused", "{job}");
        assert_eq!(verdict(&unnamed, job), "depends", "{job}");
    }
    let uneven = pasted("-n 10 --ntasks-per-node=4");
    assert_eq!(answer(&old, &uneven)["job"]["cpus_total"], 12);
    assert_eq!(answer(&new, &uneven)["job"]["cpus_total"], 10);
}

/// The policy of the recorded cluster, under one value of `EnforcePartLimits`.
fn imported_policy(release: &str, enforcement: &str) -> Policy {
    let sample = |name: &str| data(&format!("slurm-{release}/commands/{name}.txt"));
    let config = sample("scontrol-show-config").replace("= NO\n", &format!("= {enforcement}\n"));
    let folder = Folder::with(&[
        ("config", &config),
        ("partitions", &sample("scontrol-show-partition")),
        ("nodes", &sample("sinfo-limits")),
        ("qos", &sample("sacctmgr-show-qos-P")),
        ("assoc", &sample("sacctmgr-show-assoc-P")),
    ]);
    let run = folder.ok("policy import config partitions nodes qos assoc --publish *");
    parsed_policy(&run.out)
}

/// What a user of the recorded cluster would answer to the imported policy's questions.
fn facts_of(user: &str, release: &str) -> [(&'static str, bool); 4] {
    let of_owner = matches!(user, "alice" | "bob");
    let may_use_owned = user == "alice" || (of_owner && release == "24.11");
    [
        ("member", false),
        ("qos-owner", of_owner),
        ("quota-1", user == "erin"),
        ("may-use-group_owned_group_alpha", may_use_owned),
    ]
}

fn recorded_verdict(case: &Value) -> &'static str {
    if case["exit"] != 0 {
        "refused"
    } else if case["state"] == "RUNNING" {
        "runs"
    } else {
        "never-starts"
    }
}

fn is_placed_as_recorded(case: &Value, got: &Value) -> bool {
    let minutes = Duration::from_slurm(text(&case["time_limit"]))
        .filter(|&time| time != Duration::UNLIMITED)
        .map(|time| time.0 / 60);
    got["placement"]["partitions"][0] == case["partition"]
        && got["placement"]["qos"] == case["qos"]
        && got["job"]["time_limit_minutes"].as_u64() == minutes
}

fn submission_mismatch(policy: &Policy, release: &str, case: &Value) -> Option<String> {
    let options = text(&case["options"]);
    let input = pasted(&format!("sbatch {options} job.sh"));
    let without_facts = answer(policy, &input)["verdict"].clone();
    let facts = facts_of(text(&case["user"]), release);
    let got = answer(policy, &with_facts(input, facts));
    let expected = recorded_verdict(case);
    let agrees = got["verdict"] == expected
        && (expected != "runs" || is_placed_as_recorded(case, &got))
        && (without_facts == expected || without_facts == "depends");
    if agrees {
        return None;
    }
    let summary = &got["summary"];
    Some(format!(
        "{options}: {expected}, but {summary}; {without_facts} without facts"
    ))
}

/// Cases from 32 on turn on other jobs in the queue, and case 2 on a user who has no account at all.
fn follows_from_the_policy(case: &Value) -> bool {
    let number = case["case"].as_u64().unwrap();
    number < 32 && number != 2
}

#[test]
fn submissions_agree_under_each_enforcement() {
    let mut failures = Vec::new();
    for release in ["22.05", "24.11"] {
        for enforcement in ["no", "any", "all"] {
            let policy = imported_policy(release, enforcement);
            let mut cases = jsonl(&format!(
                "slurm-{release}/submissions-enforce-{enforcement}.jsonl"
            ));
            cases.retain(follows_from_the_policy);
            assert!(!cases.is_empty());
            for case in &cases {
                if let Some(mismatch) = submission_mismatch(&policy, release, case) {
                    failures.push(format!("{release} {enforcement} {mismatch}"));
                }
            }
        }
    }
    none_of(&failures);
}

#[test]
fn billing_agrees() {
    let cases = jsonl("slurm-22.05/billing.jsonl");
    assert_eq!(cases.len(), 62);
    for case in cases {
        let weights = match case["weights"].as_str() {
            Some(weights) => format!("TRESBillingWeights=\"{weights}\""),
            None => String::new(),
        };
        let flags = text(&case["priority_flags"]);
        let node = text(&case["node"]);
        let policy = from_conf(&format!(
            "DefMemPerCPU=1000\n\
             PriorityFlags=NONE,{flags}\n\
             NodeName=n[1-2] {node}\n\
             PartitionName=p Nodes=ALL Default=YES {weights}\n"
        ));
        let got = answer(&policy, &pasted(text(&case["request"])));
        let billing = got["job"]["billing"].as_f64().map(f64::floor);
        assert_eq!(billing, case["billing"].as_f64(), "{case}");
    }
}

#[test]
fn disagreements_that_a_live_cluster_once_showed_stay_settled() {
    let cluster = data("slurm-22.05/live.toml");
    let mut failures = Vec::new();
    for case in jsonl("slurm-22.05/live.jsonl") {
        let policy = inline_policy(&cluster.replace("ENFORCEMENT", text(&case["enforce"])));
        assert!(case["facts"].is_object(), "{case}");
        let facts = fields(&case["facts"]).map(|(name, answer)| (name, answer == true));
        let got = answer(&policy, &with_facts(pasted(text(&case["options"])), facts));
        let mut wrong = mismatches(&case["granted"], &got["job"]["granted"]);
        if got["verdict"] != case["verdict"] {
            wrong.push(text(&got["summary"]).into());
        }
        if !wrong.is_empty() {
            failures.push(format!("{case}: {wrong:?}"));
        }
    }
    none_of(&failures);
}
