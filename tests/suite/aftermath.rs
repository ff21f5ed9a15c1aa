//! Waiting, preemption and waste.

use crate::support::*;
use clusterdocs::engine::aftermath::interruption::{Stage, loss, timeline};
use clusterdocs::engine::aftermath::reasons::{self, Outlook};
use clusterdocs::engine::aftermath::{Output, queue, recognise, sacct};
use clusterdocs::engine::check::check;
use clusterdocs::engine::units::Duration;
use serde_json::{Value, json};

#[test]
fn every_sample_of_sacct_and_squeue_is_read() {
    let (policy, mut seen) = (policy("essen"), 0);
    for entry in walkdir::WalkDir::new(root().join("tests/data"))
        .into_iter()
        .map(Result::unwrap)
    {
        let (name, output) = (
            entry.file_name().to_string_lossy(),
            std::fs::read_to_string(entry.path()).unwrap_or_default(),
        );
        let rows = output
            .lines()
            .filter(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        if name.starts_with("sacct") && !name.starts_with("sacctmgr") {
            assert_eq!(recognise(&output), Some(Output::Accounting), "{name}");
            let attempts: usize = sacct::parse(&output)
                .unwrap()
                .jobs
                .iter()
                .map(|job| job.earlier.len() + 1)
                .sum();
            assert_eq!(
                attempts,
                rows.filter(|row| !row.split([' ', '|']).next().unwrap().contains('.'))
                    .count(),
                "{name}"
            );
            seen += 1;
        } else if name.starts_with("squeue") {
            let waiting = reasons::explain(&output, &policy).unwrap();
            assert_eq!(
                waiting.running as usize
                    + waiting
                        .explanations
                        .iter()
                        .map(|entry| entry.jobs.len())
                        .sum::<usize>(),
                rows.count(),
                "{name}"
            );
            seen += 1;
        }
    }
    assert_eq!(seen, 50);
}

#[test]
fn every_recorded_reason_and_refusal_is_explained() {
    let policy = policy("essen");
    for case in ["22.05", "24.11"]
        .into_iter()
        .flat_map(|release| {
            ["no", "any", "all"]
                .map(|mode| jsonl(&format!("slurm-{release}/submissions-enforce-{mode}.jsonl")))
        })
        .flatten()
    {
        let message = if case["exit"] == 0 {
            format!("({})", text(&case["reason"]))
        } else {
            text(&case["output"]).into()
        };
        let explained = reasons::explain(&message, &policy).unwrap().explanations;
        assert!(
            explained
                .iter()
                .any(|entry| (entry.outlook == Outlook::Refused) == (case["exit"] != 0)),
            "{message}"
        );
    }
    let maintenance = &reasons::explain(&crate::centres::reported("R17"), &policy)
        .unwrap()
        .explanations[0];
    has(maintenance.meaning, "fair-share is not the cause");
    has(maintenance.remedy, "less time");
    assert_eq!(
        reasons::explain("PartitionTimeLimit", &policy)
            .unwrap()
            .explanations[0]
            .outlook,
        Outlook::Useless
    );
}

#[test]
fn efficiencies_and_suggestions_match_arithmetic() {
    let output = "JobID|Partition|State|Elapsed|Timelimit|TotalCPU|AllocCPUS|ReqMem|MaxRSS|TRESUsageInAve|AllocTRES
1|group_borrow|PREEMPTED|00:30:00|10:00:00|01:00:00|8|32G|||
1|group_borrow|COMPLETED|02:00:00|10:00:00|04:00:00|8|32G|||
1.batch||COMPLETED|02:00:00||04:00:00|8||8388608K||
2|cpu_nodes|TIMEOUT|01:00:30|01:00:00|10:00.500|4|8G|||
2.batch||CANCELLED|01:00:30||10:00.500|4||100M||
3|group_owned_x|OUT_OF_MEMORY|00:06:00|1-00:00:00|00:06:00|1|4000M|||gres/gpu=1
3.batch||OUT_OF_MEMORY|00:06:00||00:06:00|1||1G|gres/gpuutil=0|
";
    let got: Value = serde_json::from_str(
        &Folder::with(&[("o", output)])
            .ok("explain o --policy $ROOT/content/policies/essen.toml --format json")
            .out,
    )
    .unwrap();
    let first = &got["jobs"][0];
    assert_eq!(
        json!([
            first["attempts"],
            first["cpu_efficiency"],
            first["memory_efficiency"]
        ]),
        json!([2, 0.25, 0.25])
    );
    // 2.5 hours, 2 CPUs and 8 GiB, each times 1.3 and rounded up. A job that hit a limit gets double of that, and no less of the rest.
    let flags = [
        "--time=03:15:00 --cpus-per-task=3 --mem=11G",
        "--time=02:00:00 --cpus-per-task=4 --mem=8G",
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
    ["lost-attempts", "timed-out", "out-of-memory", "idle-gpu"]
        .iter()
        .for_each(|code| _ = finding(&got, code));
}

#[test]
fn missing_columns_name_the_command_and_swarms_get_advice() {
    let swarm = (0..50).fold("JobID|State|Elapsed\n".to_owned(), |text, task| {
        text + &format!("9_{task}|COMPLETED|00:00:20\n")
    });
    let out = Folder::with(&[("o", &swarm)])
        .ok("explain o --policy $ROOT/content/policies/yale.toml")
        .out;
    [sacct::COMMAND, "very short jobs"]
        .iter()
        .for_each(|part| has(&out, part));
}

#[test]
fn the_timeline_holds_what_slurm_did() {
    for (release, scenario) in ["22.05", "24.11"].into_iter().flat_map(|release| {
        ["default", "jobrequeue-0", "send-user-signal"].map(|scenario| (release, scenario))
    }) {
        let settings = format!(
            "version = \"{release}\"\njob_requeue = {}\nsend_user_signal = {}",
            scenario != "jobrequeue-0",
            scenario == "send-user-signal"
        );
        let policy = inline_policy(&format!(
            "[slurm]\n{settings}\n[[partition]]\nname = \"b\"\npreemption = {{ mode = \"requeue\", grace = \"60s\" }}"
        ));
        let recorded = data(&format!("slurm-{release}/preempt-{scenario}/timeline.txt"));
        for (job, options) in [
            ("requeue", "--requeue"),
            ("no-requeue", "--no-requeue"),
            ("neither", ""),
            ("signal", "--requeue --signal=B:USR1@30"),
            ("step", "--requeue"),
        ] {
            let report = check(&policy, &pasted(&format!("-p b {options}")));
            let moments = timeline(&policy, &report.decisions[0]);
            let events = [
                (Stage::StepsSignalled, "step got SIGTERM"),
                (Stage::UserSignal, "script got SIGUSR1"),
                (Stage::ScriptSignalled, "script got SIGTERM"),
                (Stage::Killed, "script last seen alive"),
                (Stage::Restarted, "script starts, SLURM_RESTART_COUNT=1"),
            ];
            for (stage, event) in events
                .into_iter()
                .filter(|(stage, _)| *stage != Stage::StepsSignalled || job == "step")
            {
                let observed = recorded
                    .lines()
                    .find(|line| line.contains(&format!("s  {job} {event}")))
                    .map(|line| {
                        line.split_whitespace()
                            .next()
                            .unwrap()
                            .parse::<u64>()
                            .unwrap()
                    });
                let moment = moments.iter().find(|moment| moment.stage == stage);
                assert!(
                    observed.zip(moment).map_or(
                        observed.is_none() && moment.is_none(),
                        |(second, moment)| (moment.earliest..=moment.latest).contains(&second)
                    ),
                    "{release} {scenario} {job} {event}: {observed:?}, {moment:?}"
                );
            }
        }
    }
}

#[test]
fn checkpoints_bound_the_loss() {
    let policy = policy("yale");
    let report = check(&policy, &pasted("-p scavenge -c 10 -t 4:00:00 --requeue"));
    let lost = |interval| loss(&report.decisions[0], Duration::minutes(150), interval);
    // 10 CPUs, of which scavenge counts a tenth.
    assert_eq!(
        (lost(None).charged, lost(Some(Duration::minutes(60))).time),
        (Some(2.5), Duration::minutes(30))
    );
}

#[test]
fn the_example_queues_start_in_the_order_that_slurm_chose() {
    let recorded = jsonl("slurm-22.05/queues.jsonl");
    assert_eq!(recorded.len(), 3);
    for case in recorded {
        let jobs = queue::example(
            text(&case["example"]),
            case["hours"].as_u64().unwrap() as u32,
            75,
        );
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
        queue::play(&queue::example("share", 2, usage))
            .iter()
            .position(|run| run.job == queue::YOURS)
    };
    assert_eq!([position(0), position(400)], [Some(1), Some(4)]);
}

#[test]
fn squeue_reads_alike_with_colours_or_single_spaces() {
    let clean = "JOBID  PARTITION  USER  ST  TIME  NODELIST(REASON)\n9  cpu_nodes  carol  PD  0:00  (Resources)\n";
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
