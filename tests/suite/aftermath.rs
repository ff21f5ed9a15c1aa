//! Waiting, preemption and waste.

use crate::centres::reported;
use crate::support::*;
use clusterdocs::engine::aftermath::interruption::{Moment, Stage, loss, timeline};
use clusterdocs::engine::aftermath::messages::Outlook;
use clusterdocs::engine::aftermath::queue::{self, Example};
use clusterdocs::engine::aftermath::{reasons, sacct};
use clusterdocs::engine::check::check;
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::table::{Output, recognise};
use clusterdocs::engine::units::Duration;
use serde_json::{Value, json};

const RELEASES: [&str; 2] = ["22.05", "24.11"];

#[test]
fn every_sample_of_sacct_and_squeue_is_read() {
    let policy = policy("essen");
    let mut seen = 0;
    // The tests of `explain` hold those recordings against what each job really did.
    let entries = walkdir::WalkDir::new(root().join("tests/data")).into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != "aftermath") {
        let entry = entry.unwrap();
        let name = entry.file_name().to_string_lossy();
        let output = std::fs::read_to_string(entry.path()).unwrap_or_default();
        let rows = output
            .lines()
            .filter(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        if name.starts_with("sacct") && !name.starts_with("sacctmgr") {
            assert_eq!(recognise(&output), Some(Output::Accounting), "{name}");
            let jobs = sacct::parse(&output).unwrap().jobs;
            let attempts = jobs.iter().flat_map(|job| job.attempts()).count();
            let is_step = |row: &str| row.split([' ', '|']).next().unwrap().contains('.');
            assert_eq!(attempts, rows.filter(|row| !is_step(row)).count(), "{name}");
            seen += 1;
        } else if name.starts_with("squeue") {
            let waiting = reasons::explain(&output, &policy).unwrap();
            let explained = waiting.explanations.iter().flat_map(|entry| &entry.jobs);
            assert_eq!(
                waiting.running as usize + explained.count(),
                rows.count(),
                "{name}"
            );
            seen += 1;
        }
    }
    assert_eq!(seen, 50);
}

fn recorded_submissions() -> Vec<Value> {
    let mut cases = Vec::new();
    for release in RELEASES {
        for mode in ["no", "any", "all"] {
            cases.extend(jsonl(&format!(
                "slurm-{release}/submissions-enforce-{mode}.jsonl"
            )));
        }
    }
    cases
}

#[test]
fn every_recorded_reason_and_refusal_is_explained() {
    let policy = policy("essen");
    let explain = |message: &str| reasons::explain(message, &policy).unwrap().explanations;
    for case in recorded_submissions() {
        let was_refused = case["exit"] != 0;
        let message = if was_refused {
            text(&case["output"]).into()
        } else {
            format!("({})", text(&case["reason"]))
        };
        let agrees = explain(&message)
            .iter()
            .any(|entry| (entry.outlook == Outlook::Refused) == was_refused);
        assert!(agrees, "{message}");
    }
    let maintenance = &explain(&reported("R17"))[0];
    has(maintenance.meaning, "fair-share is not the cause");
    has(&maintenance.remedy, "less time");
    assert_eq!(explain("PartitionTimeLimit")[0].outlook, Outlook::Useless);
}

#[test]
fn efficiencies_and_suggestions_match_arithmetic() {
    let output = "\
JobID|Partition|State|Elapsed|Timelimit|TotalCPU|AllocCPUS|ReqMem|MaxRSS|TRESUsageInAve|AllocTRES
1|group_borrow|PREEMPTED|00:30:00|10:00:00|01:00:00|8|32G|||
1|group_borrow|COMPLETED|02:00:00|10:00:00|04:00:00|8|32G|||
1.batch||COMPLETED|02:00:00||04:00:00|8||8388608K||
2|cpu_nodes|TIMEOUT|01:00:30|01:00:00|10:00.500|4|8G|||
2.batch||CANCELLED|01:00:30||10:00.500|4||100M||
3|group_owned_x|OUT_OF_MEMORY|00:06:00|1-00:00:00|00:06:00|1|4000M|||gres/gpu=1
3.batch||OUT_OF_MEMORY|00:06:00||00:06:00|1||1G|gres/gpuutil=0|
";
    let folder = Folder::with(&[("o", output)]);
    let run = folder.ok("explain o --policy $ROOT/content/policies/essen.toml --format json");
    let got: Value = serde_json::from_str(&run.out).unwrap();
    let first = &got["jobs"][0];
    assert_eq!(
        json!([
            first["attempts"],
            first["cpu_efficiency"],
            first["memory_efficiency"]
        ]),
        json!([2, 0.25, 0.25])
    );
    // 2.5 hours, 2 CPUs and 8 GiB, each times 1.3 and rounded up. A job that hit a limit gets
    // double of that, and no less of the rest.
    let flags = [
        "--time=03:15:00 --cpus-per-task=3 --mem=11G",
        "--time=02:00:00 --mem=8G",
        "--time=1-00:00:00 --cpus-per-task=1 --mem=8G",
    ];
    assert_eq!(
        [0, 1, 2].map(|job| text(&got["jobs"][job]["suggested_flags"])),
        flags
    );
    assert_eq!(
        json!([got["cpu_hours"]["borrowed"], got["cpu_hours"]["owner"]]),
        json!([20.0, 0.1])
    );
    for code in ["lost-attempts", "timed-out", "out-of-memory", "idle-gpu"] {
        finding(&got, code);
    }
}

#[test]
fn missing_columns_name_the_command_and_swarms_get_advice() {
    let mut swarm = "JobID|State|Elapsed\n".to_owned();
    for task in 0..50 {
        swarm += &format!("9_{task}|COMPLETED|00:00:20\n");
    }
    let out = Folder::with(&[("o", &swarm)])
        .ok("explain o --policy $ROOT/content/policies/yale.toml")
        .out;
    has(&out, sacct::COMMAND);
    has(&out, "very short jobs");
}

/// The jobs that were preempted in each recording, with their options.
const PREEMPTED_JOBS: [(&str, &str); 5] = [
    ("requeue", "--requeue"),
    ("no-requeue", "--no-requeue"),
    ("neither", ""),
    ("signal", "--requeue --signal=B:USR1@30"),
    ("step", "--requeue"),
];

/// How the recordings word each stage.
const RECORDED_STAGES: [(Stage, &str); 5] = [
    (Stage::StepsSignalled, "step got SIGTERM"),
    (Stage::UserSignal, "script got SIGUSR1"),
    (Stage::ScriptSignalled, "script got SIGTERM"),
    (Stage::Killed, "script last seen alive"),
    (Stage::Restarted, "script starts, SLURM_RESTART_COUNT=1"),
];

fn preempting_policy(release: &str, scenario: &str) -> Policy {
    let job_requeue = scenario != "jobrequeue-0";
    let send_user_signal = scenario == "send-user-signal";
    inline_policy(&format!(
        r#"[slurm]
version = "{release}"
job_requeue = {job_requeue}
send_user_signal = {send_user_signal}
[[partition]]
name = "b"
preemption = {{ mode = "requeue", grace = "60s" }}"#
    ))
}

/// Where a job's timeline differs from what was recorded.
fn timeline_faults(moments: &[Moment], recorded: &str, job: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for (stage, event) in RECORDED_STAGES {
        // Only this job has a step.
        if stage == Stage::StepsSignalled && job != "step" {
            continue;
        }
        let observed: Option<u64> = recorded
            .lines()
            .find(|line| line.contains(&format!("s  {job} {event}")))
            .map(|line| line.split_whitespace().next().unwrap().parse().unwrap());
        let moment = moments.iter().find(|moment| moment.stage == stage);
        let agrees = match (observed, moment) {
            (Some(second), Some(moment)) => (moment.earliest..=moment.latest).contains(&second),
            (None, None) => true,
            _ => false,
        };
        if !agrees {
            faults.push(format!("{event}: {observed:?}, {moment:?}"));
        }
    }
    faults
}

#[test]
fn the_timeline_holds_what_slurm_did() {
    for release in RELEASES {
        for scenario in ["default", "jobrequeue-0", "send-user-signal"] {
            let policy = preempting_policy(release, scenario);
            let recorded = data(&format!("slurm-{release}/preempt-{scenario}/timeline.txt"));
            for (job, options) in PREEMPTED_JOBS {
                let report = check(&policy, &pasted(&format!("-p b {options}")));
                let moments = timeline(&policy, &report.decisions[0]);
                let faults = timeline_faults(&moments, &recorded, job);
                assert!(faults.is_empty(), "{release} {scenario} {job}: {faults:#?}");
            }
        }
    }
}

#[test]
fn checkpoints_bound_the_loss() {
    let policy = policy("yale");
    let report = check(&policy, &pasted("-p scavenge -c 10 -t 4:00:00 --requeue"));
    let ran = Duration::minutes(150);
    assert_eq!(
        loss(ran, Some(Duration::minutes(60))),
        Duration::minutes(30)
    );
    // 10 CPUs, of which scavenge counts a tenth.
    let charged = clusterdocs::widgets::cost::of_time(&report.decisions[0], loss(ran, None));
    assert!(charged.starts_with("2.5 "), "{charged}");
}

#[test]
fn the_example_queues_start_in_the_order_that_slurm_chose() {
    let recorded = jsonl("slurm-22.05/queues.jsonl");
    assert_eq!(recorded.len(), 3);
    for case in recorded {
        let example = Example::named(text(&case["example"])).unwrap();
        let jobs = example.jobs(case["hours"].as_u64().unwrap() as u32, 75);
        let queued: Value = jobs
            .iter()
            .map(|job| {
                json!([
                    job.name,
                    job.nodes,
                    job.hours,
                    job.submitted,
                    job.priority(0),
                    format!("{:?}", job.claim),
                    job.pool.start,
                    job.pool.end
                ])
            })
            .collect();
        assert_eq!(
            queued, case["jobs"],
            "record the queue again with tools/record_queues.py"
        );
        assert_eq!(
            queue::play(&jobs)
                .iter()
                .map(|run| run.job)
                .collect::<Value>(),
            case["starts"]
        );
    }
}

#[test]
fn a_light_user_goes_ahead_of_a_group_that_has_used_up_its_share() {
    let position = |usage| {
        queue::play(&Example::UsedUpShare.jobs(2, usage))
            .iter()
            .position(|run| run.job == queue::YOURS)
    };
    assert_eq!([position(0), position(400)], [Some(1), Some(4)]);
}

#[test]
fn squeue_reads_alike_with_colours_or_single_spaces() {
    let clean = "JOBID  PARTITION  USER  ST  TIME  NODELIST(REASON)\n\
                 9  cpu_nodes  carol  PD  0:00  (Resources)\n";
    let coloured = clean
        .replace("JOBID", "\u{1b}[31mJOBID\u{1b}[m")
        .replace("carol", "\u{1b}[31mcarol\u{1b}[m");
    for text in [clean, &coloured, &clean.replace("  ", " ")] {
        let folder = Folder::with(&[("squeue.txt", text)]);
        has(
            &folder
                .ok("explain squeue.txt --policy $ROOT/content/policies/essen.toml")
                .out,
            "Resources 9\n",
        );
    }
}
