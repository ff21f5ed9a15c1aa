//! Why jobs ended, and what they should ask for next time.

use crate::support::*;
use clusterdocs::engine::aftermath::efficiency::{Caveat, Review};
use clusterdocs::engine::aftermath::{Unexplained, explain};
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::units::{Duration, Memory};

pub const RELEASES: [&str; 2] = ["22.05", "26.05"];

/// What a recorded job really did.
struct Truth {
    job: &'static str,
    /// `None` where the text has no trace of a fault.
    in_log: Option<&'static str>,
    in_sacct: Option<&'static str>,
    /// On its fullest node, in MiB, from what its programs printed.
    peak: u64,
}

const fn truth(
    job: &'static str,
    in_log: &'static str,
    in_sacct: &'static str,
    peak: u64,
) -> Truth {
    Truth {
        job,
        in_log: if in_log.is_empty() {
            None
        } else {
            Some(in_log)
        },
        in_sacct: if in_sacct.is_empty() {
            None
        } else {
            Some(in_sacct)
        },
        peak,
    }
}

/// `failed` and `killed` say that the text cannot show the cause.
const TRUTHS: [Truth; 24] = [
    truth("array", "", "", 248),
    truth("array-long-index", "", "", 208),
    truth("four-concurrent-steps", "", "", 870),
    truth("four-sequential-steps", "", "", 220),
    truth("two-node-batch-heavy", "", "", 636),
    truth("uneven-tasks", "", "", 585),
    truth("missing-command", "missing-command", "failed", 0),
    truth("missing-command-ignored", "missing-command", "", 0),
    truth("missing-command-srun", "missing-command", "failed", 0),
    truth("node-failure", "node-failure", "node-failure", 59),
    truth("node-failure-requeue", "node-failure", "", 59),
    truth("over-memory", "out-of-memory", "out-of-memory", 310),
    truth("over-memory-srun", "out-of-memory", "out-of-memory", 310),
    truth("preempt-cancel", "preempted", "preempted", 59),
    truth("preempt-requeue", "preempted", "", 59),
    truth("preempt-requeue-truncated", "", "", 59),
    truth("requeue", "requeued", "", 59),
    truth("scancel", "cancelled", "cancelled", 59),
    truth("scancel-srun", "cancelled", "cancelled", 59),
    truth("signal-kill", "killed", "failed", 0),
    truth("signal-no-srun", "killed", "failed", 0),
    truth("signal-segv", "segmentation-fault", "failed", 0),
    truth("time-limit", "time-limit", "time-limit", 59),
    truth("time-limit-srun", "time-limit", "time-limit", 59),
];

const HEADER: &str =
    "JobID|Partition|State|Elapsed|Timelimit|TotalCPU|AllocCPUS|ReqMem|MaxRSS|NTasks|AllocTRES";

fn small() -> Policy {
    parsed_policy(&repository_file("tests/policies/small.toml"))
}

fn review<'a>(text: &'a str, policy: &'a Policy) -> Review<'a> {
    explain(text, policy).unwrap().review.unwrap()
}

/// For the first job, also as its link reopens.
fn flags(text: &str) -> String {
    let policy = small();
    let first = |text: &str| review(text, &policy).groups[0].suggestion.flags.to_string();
    let link = explain(text, &policy).unwrap().anonymous(text, &policy);
    assert_eq!(first(&link), first(text), "{link}");
    first(text)
}

fn finding_codes(text: &str) -> Vec<&'static str> {
    let policy = small();
    review(text, &policy)
        .findings
        .iter()
        .map(|its| its.rule.code)
        .collect()
}

#[test]
fn every_recorded_log_gets_its_true_cause_alone() {
    let policy = small();
    for release in RELEASES {
        for Truth { job, in_log, .. } in TRUTHS {
            let log = data(&format!("aftermath/{release}/jobs/{job}/log.txt"));
            match (explain(&log, &policy), in_log) {
                (Ok(answer), Some(cause)) => {
                    let all = &answer.messages.explanations;
                    let names: Vec<&str> = all.iter().map(|its| its.name).collect();
                    assert_eq!(names, [cause], "{release} {job}");
                    let quote = all[0].quote.as_ref().unwrap();
                    assert_eq!(log.lines().nth(quote.line - 1), Some(quote.text.as_str()));
                    assert_eq!(
                        answer.anonymous(&log, &policy),
                        format!("# From a link: {} · {cause}", all[0].meaning)
                    );
                }
                (Err(why @ Unexplained::NothingKnown), None) => {
                    has(&why.to_string(), "cannot show")
                }
                (got, _) => panic!("{release} {job}: {got:?}"),
            }
        }
    }
}

#[test]
fn every_recorded_job_gets_its_true_ending_and_enough_memory() {
    let policy = small();
    for release in RELEASES {
        for Truth {
            job,
            in_sacct,
            peak,
            ..
        } in TRUTHS
        {
            for form in ["P", "fixed"] {
                let name = format!("aftermath/{release}/jobs/{job}/sacct-{form}.txt");
                let output = data(&name);
                let link = explain(&output, &policy)
                    .unwrap()
                    .anonymous(&output, &policy);
                for text in [&output, &link] {
                    let review = review(text, &policy);
                    let [group] = review.groups.as_slice() else {
                        panic!("{name} is one job or array");
                    };
                    let tasks = match job {
                        "array" => 12,
                        "array-long-index" => 4,
                        _ => 1,
                    };
                    assert_eq!(group.jobs.len(), tasks, "{name}");
                    let ending = group.jobs[0].last.ending().map(|its| its.name);
                    assert_eq!(ending, in_sacct, "{name}");
                    let memory = group.suggestion.flags.memory;
                    assert!(memory.is_none_or(|its| its.0 >= peak), "{name}: {memory:?}");
                    // These jobs are too short to be lowered, but longer ones are lowered to this bound.
                    if in_sacct.is_none() && peak > 0 {
                        let most = group.highest(|run| run.memory.most).unwrap();
                        assert!(most >= peak as f64 * 0.98, "{name}: {most}");
                    }
                }
            }
        }
    }
}

#[test]
fn exit_codes_and_times_tell_more() {
    let policy = small();
    let output = data("aftermath/26.05/all/sacct-P-times.txt");
    let review = review(&output, &policy);
    let run = |id: &str| &review.groups.iter().find(|its| its.id == id).unwrap().jobs[0].last;
    for (id, cause) in [
        ("23456716", "segmentation-fault"),
        ("23456717", "killed"),
        ("23456718", "killed"),
        ("23456719", "missing-command"),
        ("23456722", "stopped-by-slurm"),
    ] {
        assert_eq!(run(id).ending().unwrap().name, cause);
    }
    assert_eq!(run("23456701").elapsed, Some(21.0));
}

#[test]
fn steps_count_together_unless_their_times_keep_them_apart() {
    let job = |second: &str| {
        format!(
            "JobID|State|Elapsed|ReqMem|MaxRSS|NTasks|Start|End\n\
             1|COMPLETED|02:00:00|64G|||2027-02-28T23:00:00|2027-03-01T01:00:00\n\
             1.batch|COMPLETED|02:00:00||1G|1|2027-02-28T23:00:00|2027-03-01T01:00:00\n\
             1.0|COMPLETED|01:00:00||10G|1|2027-02-28T23:00:00|2027-03-01T00:00:00\n\
             1.1|COMPLETED|01:00:00||10G|1|{second}\n"
        )
    };
    // 11 and 21 GiB, times 1.3.
    has(
        &flags(&job("2027-03-01T00:00:00|2027-03-01T01:00:00")),
        "--mem=15G",
    );
    has(
        &flags(&job("2027-02-28T23:59:00|2027-03-01T00:59:00")),
        "--mem=28G",
    );
    has(&flags(&job("|")), "--mem=28G");
}

#[test]
fn memory_is_sized_for_the_fullest_node() {
    let job = |step: &str| {
        format!(
            "{HEADER}\n810|cpu|COMPLETED|01:00:00|02:00:00|30:00:00|32|120G|||cpu=32,mem=120G,node=2\n\
             810.batch||COMPLETED|01:00:00||29:00:00|16||40G|1|cpu=16,mem=60G,node=1\n{step}"
        )
    };
    let step =
        |size, tasks| format!("810.0||COMPLETED|01:00:00||01:00:00|32||{size}|{tasks}|node=2\n");
    // 40 GiB and one task of 1 GiB, times 1.3.
    assert_eq!(flags(&job(&step("1G", "2"))), "--time=01:20:00 --mem=54G");
    // One node may have had 31 of the tasks, there may have been any number, or nothing measured the second node.
    for rest in [step("1G", "32"), step("1G", ""), String::new()] {
        let text = job(&rest);
        assert_eq!(flags(&text), "--time=01:20:00 --mem=60G");
        let caveats = review(&text, &small()).groups[0].suggestion.caveats.clone();
        assert_eq!(caveats, [Caveat::MemoryUnknown]);
    }
}

#[test]
fn a_suggestion_stops_at_what_the_partition_allows() {
    let job = |state: &str, time: &str, memory: &str| {
        format!(
            "{HEADER}\n7|cpu|{state}|{time}|{time}||1|{memory}|||\n7.batch||{state}|{time}|||1||{memory}|1|\n"
        )
    };
    let rest = "--cpus-per-task=1 --mem=64G";
    assert_eq!(
        flags(&job("COMPLETED", "23:00:00", "60G")),
        format!("--time=1-00:00:00 {rest}")
    );
    assert_eq!(
        flags(&job("TIMEOUT", "18:00:00", "64G")),
        format!("--time=1-00:00:00 {rest}")
    );
    assert_eq!(
        flags(&job("OUT_OF_MEMORY", "01:00:00", "48G")),
        format!("--time=01:00:00 {rest}")
    );
    // The same time again would fail again.
    let at_limit = job("TIMEOUT", "1-00:00:00", "64G");
    assert_eq!(flags(&at_limit), "");
    assert!(finding_codes(&at_limit).contains(&"at-the-limit"));
    // It must have had several nodes, since none has this much.
    assert_eq!(
        flags(&job("TIMEOUT", "01:00:00", "200G")),
        "--time=02:00:00"
    );
    // Without the column it may have run in `long`, which allows a week.
    let anywhere = "JobID|State|Elapsed|Timelimit\n7|TIMEOUT|5-00:00:10|5-00:00:00\n";
    assert_eq!(flags(anywhere), "--time=7-00:00:00");
}

#[test]
fn fewer_cpus_get_the_time_that_they_may_need() {
    let text = format!(
        "{HEADER}\n7|cpu|COMPLETED|01:00:00|12:00:00|01:30:00|16|8G|||\n7.batch||COMPLETED|01:00:00||01:30:00|16||1G|1|\n"
    );
    let policy = small();
    let flags = review(&text, &policy).groups[0].suggestion.flags;
    assert_eq!(flags.cpus_per_task, Some(2));
    // 90 minutes of work on 2 CPUs, and the 54 minutes in which 16 would have been idle.
    assert!(flags.time >= Some(Duration::minutes(45 + 54)));
}

#[test]
fn an_array_with_a_failed_task_is_not_sized_from_the_others() {
    let text = "JobID|State|Elapsed|Timelimit\n7_1|COMPLETED|00:10:00|10:00:00\n7_2|FAILED|00:02:00|10:00:00\n";
    assert_eq!(flags(text), "");
    assert_eq!(
        review(text, &small()).headline(),
        "Of 2 jobs, 1 ended with an error and 1 completed."
    );
}

#[test]
fn cut_ids_of_steps_are_no_jobs_whatever_the_columns() {
    let policy = small();
    for (titles, job, step) in [
        ("Timelimit", "02:00:00", ""),
        ("MaxRSS", "", "8G"),
        ("JobName", "align", "batch"),
        ("AllocCPUS", "4", "4"),
    ] {
        let mut text =
            format!("JobID             State {titles:>10}\n------------ ---------- ----------\n");
        for task in [10, 11] {
            text += &format!(
                "12345678_{task}   COMPLETED {job:>10}\n12345678_{task}+  COMPLETED {step:>10}\n"
            );
        }
        let jobs = &review(&text, &policy).groups[0].jobs;
        let steps: Vec<usize> = jobs.iter().map(|job| job.last.steps.len()).collect();
        assert_eq!(steps, [1, 1], "{titles}");
    }
}

#[test]
fn seff_is_read_as_the_job_that_it_sums_up() {
    let report = |state: &str, cores: u64, used: &str| {
        format!(
            "[me@login ~]$ seff 42\nJob ID: 42\nCluster: secret\nUser/Group: secret/secret\nState: {state}\n\
             Nodes: 1\nCores per node: {cores}\nCPU Utilized: 01:00:00\nCPU Efficiency: 25.00% of 04:00:00 core-walltime\n\
             Job Wall-clock time: 01:00:00\nMemory Utilized: {used} (estimated maximum)\n\
             Memory Efficiency: 6.25% of 16.00 GB (16.00 GB/node)\n"
        )
    };
    let done = report("COMPLETED (exit code 0)", 4, "1.00 GB");
    // Four steps of 1 GiB may have run at once.
    assert_eq!(flags(&done), "--time=01:25:00 --cpus-per-task=2 --mem=6G");
    assert_eq!(finding_codes(&done), ["oversized-request"]);
    has(
        &flags(&report("OUT_OF_MEMORY (exit code 0)", 1, "15.90 GB")),
        "--mem=32G",
    );
    has(
        &flags(&report("TIMEOUT (exit code 0)", 1, "1.00 GB")),
        "--time=02:00:00",
    );
    assert_eq!(flags(&report("RUNNING", 1, "0.00 MB")), "");
    let policy = small();
    let unmeasured = report("COMPLETED (exit code 0)", 1, "0.00 MB");
    assert_eq!(
        review(&unmeasured, &policy).groups[0]
            .suggestion
            .flags
            .memory,
        Some(Memory(16 << 10))
    );
    assert!(
        !explain(&done, &policy)
            .unwrap()
            .anonymous(&done, &policy)
            .contains("secret")
    );
}

#[test]
fn the_terminal_leads_with_the_answer_and_warns_of_sampling() {
    let text = "\
JobID|State|Elapsed|Timelimit|TotalCPU|AllocCPUS|ReqMem|MaxRSS|NTasks|AllocTRES
810|COMPLETED|00:05:00|7-00:00:00|02:30:00|32|128G|||billing=32,cpu=32,mem=128G,node=2
810.batch|COMPLETED|00:05:00||01:15:00|16||50G|1|cpu=16,mem=64G,node=1
810.0|COMPLETED|00:05:00||01:15:00|16||50G|1|cpu=16,mem=64G,node=1
";
    let out = Folder::with(&[("sacct.txt", text)])
        .ok("explain sacct.txt")
        .out;
    assert!(
        out.starts_with("Job 810 completed with far more than needed."),
        "{out}"
    );
    for part in [
        "--mem=65G",
        "asked for 7 days and took 5 minutes",
        "MaxRSS is sampled",
    ] {
        has(&out, part);
    }
}

#[test]
fn a_damaged_table_names_its_line() {
    let text = "JobID|State|AllocCPUS\n7|COMPLETED|n/a\n8|COMPLETED|4\n";
    has(&explain(text, &small()).unwrap_err().to_string(), "Line 2");
}

/// The headline, findings and caveats of these rows.
fn said(rows: &str) -> String {
    let (text, policy) = (format!("{HEADER}|ExitCode\n{rows}"), small());
    let review = review(&text, &policy);
    let mut all = vec![review.headline()];
    all.extend(review.findings.iter().map(|its| its.message.clone()));
    all.extend(review.caveats());
    all.join("\n")
}

#[test]
fn an_unmeasured_step_never_lowers_memory() {
    let step = |name, peak| format!("7.{name}||COMPLETED|01:00:00|||8||{peak}|1||\n");
    for steps in [
        step("batch", "0"),
        step("extern", "4M"),
        step("batch", "0") + &step("extern", "4K"),
        step("batch", "5M") + &step("0", "0"),
        step("batch", "5M") + &step("0", ""),
        step("batch", "5M") + &step("0", "1G") + &step("1", "4K"),
    ] {
        let rows = format!("7|cpu|COMPLETED|01:00:00|04:00:00|00:00:00|8|64G||||\n{steps}");
        has(&flags(&format!("{HEADER}|ExitCode\n{rows}")), "--mem=64G");
        assert!(
            said(&rows).starts_with("Job 7 completed.\n"),
            "{}",
            said(&rows)
        );
        has(&said(&rows), "shows no memory");
    }
}

#[test]
fn the_headline_agrees_with_the_figures() {
    let run = |id, state, took, peak| {
        format!(
            "{id}|cpu|{state}|{took}|1-00:00:00|{took}|1|40G||||\n{id}.batch||{state}|{took}||{took}|1||{peak}|1||\n"
        )
    };
    let small_one = run("7", "COMPLETED", "08:00:00", "3G");
    has(
        &said(&small_one),
        "Job 7 used under 30% of the memory asked for.",
    );
    let again = said(&(run("7", "REQUEUED", "08:00:00", "30G") + &small_one));
    has(&again, "completed with a fitting request");
    has(&again, "An earlier attempt used more");
    let array = said(
        &(run("7_1", "COMPLETED", "01:00:00", "3G")
            + &run("7_2", "OUT_OF_MEMORY", "01:00:00", "40G")),
    );
    has(&array, "and 1 completed.\nJob 7_2 ran out of memory.");
    let close = said(&run("7", "COMPLETED", "23:50:00", "20G"));
    has(&close, "little to spare");
    has(&close, "use the partition `long`");
    has(
        &said(&run("7", "CANCELLED by 50123", "01:00:00", "3G")),
        "`id -un 50123`",
    );
    has(
        &said(&run("7", "NODE_FAIL", "01:00:00", "3G")),
        "`sacct -D -j 7`",
    );
}

#[test]
fn seff_says_what_its_memory_figure_shows() {
    let policy = small();
    let report = |state, used| {
        format!(
            "Job ID: 5\nState: {state}\nCores: 16\nJob Wall-clock time: 02:00:00\n\
             Memory Utilized: {used} GB\nMemory Efficiency: 1% of 10.00 GB"
        )
    };
    has(
        &review(&report("FAILED (exit code 137)", "9.99"), &policy).headline(),
        "99.9% of its memory",
    );
    has(
        &review(&report("FAILED (exit code 137)", "1"), &policy).headline(),
        "cannot show by whom",
    );
    has(
        &review(&report("COMPLETED (exit code 0)", "1"), &policy)
            .caveats()
            .join(" "),
        "Memory is not lowered",
    );
}

/// Two hours on 8 CPUs and 64 GiB, with 15 hours of CPU time, and steps that each have an id, CPU time and MaxRSS.
fn job_with_steps(id: &str, steps: &[(&str, &str, &str)]) -> String {
    let mut text = format!("{HEADER}\n{id}|cpu|COMPLETED|02:00:00|1-00:00:00|15:00:00|8|64G|||\n");
    for (step, cpu_time, peak) in steps {
        text += &format!("{id}.{step}||COMPLETED|02:00:00||{cpu_time}|8||{peak}|1|\n");
    }
    text
}

#[test]
fn memory_is_not_lowered_where_steps_were_left_out() {
    let batch = ("batch", "00:00:01", "1G");
    let half = |number| (number, "07:30:00", "4G");
    // 1 + 4 + 4 GiB, times 1.3.
    has(
        &flags(&job_with_steps("7", &[batch, half("0"), half("1")])),
        "--mem=12G",
    );
    for steps in [
        &[batch][..],
        &[batch, half("0")],
        &[batch, half("0"), half("7")],
    ] {
        assert_eq!(
            flags(&job_with_steps("7", steps)),
            "--time=02:40:00 --mem=64G"
        );
    }
}

#[test]
fn cpus_that_may_be_tasks_get_no_flag_unless_there_are_too_many() {
    let text = job_with_steps("7", &[("batch", "15:00:00", "10G")]);
    assert_eq!(flags(&text), "--time=02:40:00 --mem=13G");
}

#[test]
fn a_job_with_an_error_in_its_log_is_not_sized() {
    let table = job_with_steps("7", &[("batch", "15:00:00", "4G")]);
    for log in [
        "slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch.",
        "OSError: [Errno 122] Disk quota exceeded",
    ] {
        let text = format!("{log}\n{table}");
        assert_eq!(flags(&text), "");
        assert!(finding_codes(&text).is_empty());
        let caveats = review(&text, &small()).groups[0].suggestion.caveats.clone();
        assert_eq!(caveats, [Caveat::ErrorInLog]);
    }
    let requeued = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2027-01-01T10:00:00 DUE TO JOB REQUEUE ***";
    assert_eq!(flags(&format!("{requeued}\n{table}")), flags(&table));
}

#[test]
fn an_array_is_not_sized_by_one_task() {
    let lone = job_with_steps("7_3", &[("batch", "15:00:00", "4G")]);
    assert_eq!(flags(&lone), "--time=1-00:00:00 --mem=64G");

    let report = |task: u32, time: &str, used: &str| {
        format!(
            "Job ID: 41{task}\nArray Job ID: 400_{task}\nState: COMPLETED (exit code 0)\nCores: 1\n\
             Job Wall-clock time: {time}\nMemory Utilized: {used}\nMemory Efficiency: 1% of 32.00 GB\n"
        )
    };
    let both = report(1, "00:10:00", "1.00 GB") + &report(2, "05:00:00", "20.00 GB");
    assert_eq!(flags(&both), "--time=06:30:00 --cpus-per-task=1 --mem=26G");
}

#[test]
fn without_a_partition_the_flags_suit_the_default_one() {
    let text = "JobID|State|Elapsed|Timelimit\n7|COMPLETED|22:00:00|23:00:00\n";
    assert_eq!(flags(text), "--time=1-00:00:00");
    let caveats = review(text, &small()).groups[0].suggestion.caveats.clone();
    assert!(caveats.contains(&Caveat::DefaultPartition));
}

#[test]
fn a_size_that_only_the_partitions_minimum_explains_is_said_to_be_so() {
    let rule = "[[rule]]\nwhen = { partition = \"cpu\", memory_per_node = { below = \"32G\" } }\n\
        then = \"refuse\"\nmessage = \"Ask for more memory.\"\n";
    let policy = parsed_policy(&(repository_file("tests/policies/small.toml") + rule));
    let text = job_with_steps("7", &[("batch", "15:00:00", "4G")]);
    let suggestion = review(&text, &policy).groups[0].suggestion.clone();
    assert_eq!(suggestion.flags.memory, Some(Memory(32 << 10)));
    assert_eq!(suggestion.caveats, [Caveat::AtTheLeast]);
}

#[test]
fn signal_53_is_a_log_that_could_not_be_opened() {
    // Slurm passes its error 4021 on as a wait status, whose low seven bits are 53.
    let text = "JobID|State|ExitCode\n7|FAILED|0:53\n7.batch|CANCELLED|0:53\n";
    has(
        &review(text, &small()).headline(),
        "could not open the job's log",
    );
}
