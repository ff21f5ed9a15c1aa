//! The engine against what real Slurm did.

use crate::support::*;
use clusterdocs::engine::check::Input;
use clusterdocs::engine::request::Tool;
use clusterdocs::engine::request::options::{self, Takes};
use clusterdocs::engine::units::Version;
use serde_json::Value;

pub fn recorded_input(case: &Value) -> Input {
    match text(&case["kind"]) {
        "script" => Input {
            script: Some(text(&case["input"]).into()),
            ..Input::default()
        },
        _ => Input {
            script: case["script"].as_str().map(Into::into),
            ..pasted(text(&case["input"]))
        },
    }
}

fn mismatches(expected: &Value, got: &Value) -> Vec<String> {
    let fields = expected
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, value)| got.get(key) != Some(value));
    fields
        .map(|(key, value)| format!("{key}: {} for {value}", got[key]))
        .collect()
}

#[test]
fn every_recorded_request_agrees_field_by_field() {
    let (policy, cases, mut failures) = (
        policy("oracle"),
        jsonl("slurm-22.05/requests.jsonl"),
        Vec::new(),
    );
    assert_eq!(cases.len(), 462);
    for case in &cases {
        let got = answer(&policy, &recorded_input(case));
        let only_the_cluster_knows = ["Unable to open file", "Invalid node name"]
            .iter()
            .any(|message| text(&case["error"]).contains(message));
        let mut wrong = mismatches(&case["job"], &got["job"]);
        wrong.extend(
            items(&case["components"])
                .iter()
                .enumerate()
                .flat_map(|(index, job)| mismatches(job, &got["components"][index]["job"])),
        );
        if got["verdict"]
            != if case["accepted"] == true {
                "runs"
            } else {
                "refused"
            }
            && !(only_the_cluster_knows && warns(&got))
        {
            wrong.push(text(&got["summary"]).into());
        }
        failures.extend((!wrong.is_empty()).then(|| format!("{}: {wrong:?}", case["input"])));
    }
    none_of(&failures);
}

#[test]
fn the_option_table_is_slurms() {
    for row in data("slurm-22.05/options.tsv")
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>())
    {
        for (column, tool) in [Tool::Sbatch, Tool::Salloc, Tool::Srun]
            .into_iter()
            .enumerate()
            .filter(|(column, _)| row[3 + column] == "yes" && row[9] == "yes")
        {
            let spec = options::matching(row[0], tool, Version::NEWEST)[0];
            let takes = [
                ("none", Takes::Nothing),
                ("required", Takes::Value),
                ("optional", Takes::OptionalValue),
            ]
            .into_iter()
            .find(|kind| kind.0 == row[2])
            .unwrap()
            .1;
            assert_eq!(
                (spec.name, spec.short, spec.takes),
                (row[0], row[1].chars().next(), takes)
            );
            assert_eq!(
                spec.variables(tool).count(),
                row[6 + column].split_terminator(',').count(),
                "{}",
                row[0]
            );
        }
    }
}

#[test]
fn the_newest_release_differs_as_its_changelog_says() {
    let (old, mut new) = (policy("oracle"), policy("oracle"));
    new.slurm.version = None;
    let newly_accepted = [
        "-N 1,2,4",
        "-N 1 -w cpu1,cpu2",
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
    for (jobs, verdicts) in [
        (&newly_accepted[..], ["refused", "runs"]),
        (&newly_refused, ["runs", "refused"]),
    ] {
        jobs.iter().for_each(|job| {
            assert_eq!(
                [&old, &new].map(|policy| answer(policy, &pasted(job))["verdict"].clone()),
                verdicts,
                "{job}"
            )
        });
    }
    assert_eq!(
        [&old, &new].map(|policy| {
            answer(policy, &pasted("-n 10 --ntasks-per-node=4"))["job"]["cpus_total"].clone()
        }),
        [12, 10]
    );
}

#[test]
fn submissions_agree_under_each_enforcement() {
    let mut failures = Vec::new();
    for (release, mode) in ["22.05", "24.11"]
        .into_iter()
        .flat_map(|release| ["no", "any", "all"].map(|mode| (release, mode)))
    {
        let sample = |name: &str| data(&format!("slurm-{release}/commands/{name}.txt"));
        let config = sample("scontrol-show-config").replace("= NO\n", &format!("= {mode}\n"));
        let folder = Folder::with(&[
            ("c", &config),
            ("p", &sample("scontrol-show-partition")),
            ("n", &sample("sinfo-limits")),
            ("q", &sample("sacctmgr-show-qos-P")),
            ("a", &sample("sacctmgr-show-assoc-P")),
        ]);
        let imported = folder.ok("policy import c p n q a --publish *").out;
        let policy = clusterdocs::admin::file::parse("imported.toml".as_ref(), &imported)
            .unwrap()
            .policy;
        // Cases 32 to 34 turn on other jobs in the queue, and case 2 on a user who has no account at all.
        for case in jsonl(&format!("slurm-{release}/submissions-enforce-{mode}.jsonl"))
            .iter()
            .filter(|case| case["case"].as_u64() < Some(32) && case["case"] != 2)
        {
            let (user, options) = (text(&case["user"]), text(&case["options"]));
            let of_owner = user == "alice" || user == "bob";
            let facts = [
                ("member", false),
                ("qos-owner", of_owner),
                ("quota-1", user == "erin"),
                (
                    "may-use-group_owned_group_alpha",
                    user == "alice" || (of_owner && release == "24.11"),
                ),
            ];
            let input = pasted(&format!("sbatch {options} job.sh"));
            let got = answer(
                &policy,
                &Input {
                    facts: facts.map(|(name, answer)| (name.into(), answer)).into(),
                    ..input.clone()
                },
            );
            let expected = if case["exit"] != 0 {
                "refused"
            } else if case["state"] == "RUNNING" {
                "runs"
            } else {
                "never-starts"
            };
            let minutes =
                clusterdocs::engine::units::Duration::from_slurm(text(&case["time_limit"]))
                    .filter(|time| time.0 < u64::MAX)
                    .map(|time| time.0 / 60);
            let placed = got["placement"]["partitions"][0] == case["partition"]
                && got["placement"]["qos"] == case["qos"]
                && got["job"]["time_limit_minutes"].as_u64() == minutes;
            let without_facts = answer(&policy, &input)["verdict"].clone();
            if got["verdict"] != expected
                || (expected == "runs" && !placed)
                || (without_facts != expected && without_facts != "depends")
            {
                failures.push(format!(
                    "{release} {mode} {options}: {expected}, but {}; {without_facts} without facts",
                    got["summary"]
                ));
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
        let weights = case["weights"]
            .as_str()
            .map(|weights| format!("TRESBillingWeights=\"{weights}\""))
            .unwrap_or_default();
        let conf = format!(
            "DefMemPerCPU=1000\nPriorityFlags=NONE,{}\nNodeName=n[1-2] {}\nPartitionName=p Nodes=ALL Default=YES {weights}\n",
            text(&case["priority_flags"]),
            text(&case["node"])
        );
        let got = answer(
            &crate::import::from_conf(&conf),
            &pasted(text(&case["request"])),
        );
        assert_eq!(
            got["job"]["billing"].as_f64().map(f64::floor),
            case["billing"].as_f64(),
            "{case}"
        );
    }
}

#[test]
fn disagreements_that_a_live_cluster_once_showed_stay_settled() {
    let mut failures = Vec::new();
    for case in jsonl("slurm-22.05/live.jsonl") {
        let policy = inline_policy(
            &data("slurm-22.05/live.toml").replace("ENFORCEMENT", text(&case["enforce"])),
        );
        let facts = case["facts"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, answer)| (name.clone(), answer == true))
            .collect();
        let got = answer(
            &policy,
            &Input {
                facts,
                ..pasted(text(&case["options"]))
            },
        );
        let mut wrong = mismatches(&case["granted"], &got["job"]["granted"]);
        wrong.extend((got["verdict"] != case["verdict"]).then(|| text(&got["summary"]).into()));
        failures.extend((!wrong.is_empty()).then(|| format!("{case}: {wrong:?}")));
    }
    none_of(&failures);
}
