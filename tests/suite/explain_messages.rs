//! Pending reasons, refusals and the messages in logs.

use crate::explain_jobs::RELEASES;
use crate::support::*;
use clusterdocs::engine::aftermath::explain;
use clusterdocs::engine::aftermath::messages::{MESSAGES, Outlook};
use clusterdocs::engine::policy::Policy;
use serde_json::Value;
use std::collections::BTreeSet;

const OVER_A_LIMIT: &str = "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy \
    (job submit limit, user's size and/or time limits)";

/// Each explanation's name and outlook, which its link must reopen to as well.
fn explained_under(policy: &Policy, text: &str) -> Vec<(String, Outlook)> {
    let of = |text: &str| {
        let Ok(answer) = explain(text, policy) else {
            return (Vec::new(), String::new());
        };
        let all = answer.messages.explanations.iter();
        let all = all.map(|its| match its.name {
            "" => (its.reason.to_owned(), its.outlook),
            name => (name.to_owned(), its.outlook),
        });
        (all.collect(), answer.anonymous(text, policy))
    };
    let (all, link) = of(text);
    assert!(!link.to_lowercase().contains("secret"), "{link}");
    assert_eq!(of(&link).0, all, "{text}\nreopens from\n{link}");
    all
}

fn explained(text: &str) -> Vec<(String, Outlook)> {
    explained_under(&Policy::of_any_cluster(), text)
}

fn names(text: &str) -> Vec<String> {
    explained(text).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn every_reason_of_slurm_is_known_wherever_it_stands() {
    for reason in data("slurm-26.05/reasons.txt").lines() {
        let bare = explained(reason);
        assert_eq!(bare.len(), 1, "{reason}");
        for text in [
            format!("JOBID ST NODELIST(REASON)\n1 PD ({reason})"),
            format!("JOBID STATE REASON NAME\n1 PENDING {reason} my secret job"),
            format!("1 PENDING {reason}"),
            format!(
                "JobId=1 JobName=secret\n   JobState=PENDING Reason={reason} Dependency=(null)"
            ),
        ] {
            assert_eq!(explained(&text), bare, "{text}");
        }
        let refusal = explained(&format!("sbatch: error: {reason}\n{OVER_A_LIMIT}"));
        assert_eq!(refusal, [(bare[0].0.clone(), Outlook::Refused)]);
    }
}

#[test]
fn reasons_in_several_words_are_known() {
    for (reason, name) in [
        (
            "ReqNodeNotAvail, UnavailableNodes:secret[1-2]",
            "node-unavailable",
        ),
        (
            "ReqNodeNotAvail, May be reserved for other job",
            "node-unavailable",
        ),
        ("ReqNodeNotAvail, Reserved for maintenance", "maintenance"),
        (
            "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions",
            "nodes-promised",
        ),
        (
            "launch failure limit exceeded requeued held",
            "launch-failed",
        ),
        ("user env retrieval failed requeued held", "launch-failed"),
        ("job requeued in held state", "requeued-held"),
        ("Reservation secret was deleted", "reservation-gone"),
        (
            "Job's QOS not permitted to use this partition (secret allows a not b)",
            "qos-not-allowed",
        ),
    ] {
        for text in [
            format!("JOBID NAME ST TIME NODELIST(REASON)\n1 secret (a) b PD 0:00 ({reason})"),
            format!("JOBID REASON ST\n1 {reason} PD"),
            format!(
                "JobId=1 JobState=PENDING Reason={}",
                reason.replace(' ', "_")
            ),
        ] {
            assert_eq!(names(&text), [name], "{text}");
        }
    }
}

#[test]
fn every_message_reopens_from_its_link() {
    for message in MESSAGES {
        assert_eq!(
            names(&format!("# From a link: Any words. · {}", message.name)),
            [message.name]
        );
    }
}

fn errors_in(value: &Value, errors: &mut BTreeSet<String>) {
    match value {
        Value::String(text)
            if ["sbatch: ", "salloc: ", "srun: "]
                .iter()
                .any(|its| text.starts_with(its)) =>
        {
            errors.insert(text.clone());
        }
        Value::Array(all) => all.iter().for_each(|its| errors_in(its, errors)),
        Value::Object(all) => all.values().for_each(|its| errors_in(its, errors)),
        _ => {}
    }
}

#[test]
fn every_recorded_error_has_its_own_explanation_also_below_a_prompt() {
    let mut errors = BTreeSet::new();
    let data_folder = root().join("tests/data");
    for entry in walkdir::WalkDir::new(&data_folder) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&data_folder).unwrap().to_str().unwrap();
        if name.ends_with(".jsonl") && name.contains("slurm") {
            jsonl(name)
                .iter()
                .for_each(|case| errors_in(case, &mut errors));
        }
    }
    assert!(errors.len() > 88);
    for error in errors {
        let alone = explained(&error);
        let [(name, outlook)] = alone.as_slice() else {
            panic!("{error}: {alone:?}");
        };
        assert_ne!(name, "refused", "{error}");
        let is_only_a_warning = error.contains("Warning: ") || error.contains("#SLURM");
        assert_eq!(*outlook == Outlook::Refused, !is_only_a_warning, "{error}");
        let session = format!(
            "$ cd secret\n$ ls\njob.sh\nme@login:~$ sbatch -p secret job.sh\n{error}\nme@login:~$ "
        );
        assert_eq!(explained(&session), alone, "{error}");
    }
}

#[test]
fn a_refused_job_is_never_told_to_wait() {
    for text in [
        format!("sbatch: error: QOSMaxSubmitJobPerUserLimit\n{OVER_A_LIMIT}"),
        format!(
            "srun: job 5 queued and waiting for resources\nsrun: error: AssocGrpCpuLimit\n{OVER_A_LIMIT}"
        ),
        // As links once held it.
        "(AssocGrpCpuLimit) \n(violates accounting/QOS policy)".into(),
    ] {
        let out = Folder::with(&[("error.txt", &text)])
            .ok("explain error.txt")
            .out;
        has(&out, "refused");
        assert!(!out.contains("Waiting") && !out.contains("Wait "), "{out}");
    }
}

#[test]
fn every_format_of_squeue_tells_what_the_default_does() {
    let policy = Policy::of_any_cluster();
    for release in RELEASES {
        let read = |name: &str| {
            let output = data(&format!("aftermath/{release}/squeue/{name}.txt"));
            let messages = explain(&output, &policy).unwrap().messages;
            let each_job = messages
                .explanations
                .iter()
                .flat_map(|its| its.jobs.iter().map(|_| its.name));
            let mut names: Vec<&str> = each_job.collect();
            names.sort_unstable();
            (names, messages.running, messages.unknown)
        };
        let usual = read("default");
        assert_eq!((usual.0.len(), usual.1), (11, 6));
        for name in [
            "long",
            "o-reason",
            "o-reason-alone",
            "o-reason-pipes",
            "o-no-state",
            "o-no-header",
            "O-reason",
            "O-reasonlist",
        ] {
            assert_eq!(read(name), usual, "{release} {name}");
        }
        assert_eq!(read("start").0, usual.0);
        for name in ["o-no-reason", "O-no-reason"] {
            assert_eq!(
                read(name),
                (vec!["not-shown"; 11], 6, Vec::new()),
                "{release} {name}"
            );
        }
        // `QOSMaxCpuPer` could be a limit for the job or for the user.
        let (known, _, unknown) = read("o-reason-cut");
        assert_eq!(
            (known.len(), unknown.len(), unknown[0].is_cut),
            (10, 1, true)
        );
    }
}

#[test]
fn scontrol_is_read_in_any_state() {
    let policy = inline_policy(
        "[[partition]]\nname = \"main\"\n[[qos]]\nname = \"small\"\nper_user = { cpus = 2 }",
    );
    for release in RELEASES {
        let record =
            |name: &str| data(&format!("aftermath/{release}/scontrol-show-job-{name}.txt"));
        let over = record("pending");
        assert_eq!(explained(&over), [("user-share".into(), Outlook::MayHelp)]);
        assert_eq!(
            explained_under(&policy, &over),
            [("user-share".into(), Outlook::Useless)]
        );
        for name in ["running", "running-oneline"] {
            let running = record(name);
            has(
                &explain(&running, &policy).unwrap().headline(),
                "1 job running",
            );
            for (state, exit, cause) in [
                ("TIMEOUT", "0:15", "time-limit"),
                ("OUT_OF_MEMORY", "0:125", "out-of-memory"),
                ("FAILED", "127:0", "missing-command"),
                ("FAILED", "1:0", "failed"),
                ("COMPLETED", "0:0", "completed"),
                ("SUSPENDED", "0:0", "suspended"),
            ] {
                let text = running
                    .replace("RUNNING", state)
                    .replace("ExitCode=0:0", &format!("ExitCode={exit}"));
                assert_eq!(names(&text), [cause]);
            }
        }
    }
}

#[test]
fn a_log_leads_with_its_cause() {
    let stopped = |why| {
        format!(
            "slurmstepd: error: *** JOB 8 ON secret CANCELLED AT 2026-03-02T10:00:21 DUE TO {why} ***"
        )
    };
    let cases: &[(&str, &[&str])] = &[
        (
            "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0. Some of the step tasks have been OOM Killed.\nsrun: error: secret: task 0: Out Of Memory",
            &["out-of-memory"],
        ),
        (
            "/secret/slurm_script: line 9: 71 Killed python secret.py\nslurmstepd: error: Detected 1 oom-kill event(s) in StepId=7.batch.",
            &["out-of-memory"],
        ),
        (
            "Traceback (most recent call last):\n  secret(None)\ntorch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB\nsrun: error: n1: task 0: Exited with exit code 1",
            &["gpu-out-of-memory"],
        ),
        (
            "Lmod has detected the following error: The following module(s) are unknown: \"secret\"\nline 5: secret: command not found",
            &["missing-module", "missing-command"],
        ),
        (
            "OSError: [Errno 122] Disk quota exceeded: '/secret'",
            &["quota"],
        ),
        (
            "cp: error writing 'secret': No space left on device",
            &["disk-full"],
        ),
        (
            "srun: fatal: SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.",
            &["inherited-memory"],
        ),
        (
            "srun: error: Unable to create step for job 5: More processors requested than permitted",
            &["step-too-large"],
        ),
        (
            "srun: error: secret: tasks 0-3: Exited with exit code 139",
            &["segmentation-fault"],
        ),
        (
            "srun: error: secret: task 0: Exited with exit code 13",
            &["failed"],
        ),
        (
            "\u{1b}[31mSegmentation fault\u{1b}[0m (core dumped)",
            &["segmentation-fault"],
        ),
        (
            &format!(
                " 1%|#  | 1/99\r 2%|## | 2/99 [00:01<00:50]{}",
                stopped("TIME LIMIT")
            ),
            &["time-limit"],
        ),
        (
            &format!("secret: command not found\n{}", stopped("TIME LIMIT")),
            &["time-limit", "missing-command"],
        ),
        (
            &format!(
                "{}\nattempt 1\nsecret: command not found",
                stopped("PREEMPTION")
            ),
            &["missing-command", "preempted"],
        ),
        (
            &format!(
                "JobId=8 JobName=secret\n   JobState=RUNNING Reason=None\n{}",
                stopped("TIME LIMIT")
            ),
            &["time-limit"],
        ),
        (
            &format!("{}{}", "step\n".repeat(100_000), stopped("TIME LIMIT")),
            &["time-limit"],
        ),
    ];
    for (log, causes) in cases {
        assert_eq!(names(log), *causes, "{log}");
        assert_eq!(names(&log.replace('\n', "\r\n")), *causes, "{log}");
    }
}

#[test]
fn other_programs_words_are_not_taken_for_slurms() {
    for text in [
        "python: unrecognized option '--fast'",
        "epoch 1\nweights (None)\nPriority\nResources\nInvalid --level\ndone",
        "#!/bin/bash\n#SBATCH --mem=1G\n# avoids CUDA out of memory\nsrun train",
        "$ grep 'DUE TO TIME LIMIT' slurm-1.out",
    ] {
        assert_eq!(names(text), [""; 0], "{text}");
    }
}

#[test]
fn a_policy_adds_its_own_messages_and_those_of_its_rules() {
    let policy = inline_policy(
        r#"[[partition]]
name = "spare"
[[rule]]
when = { partition = "spare", absent = "time" }
then = "refuse"
message = "`{partition}` needs an explicit time limit. Add `--time`."
[[message]]
text = "scratch of * was purged"
cause = "The folder was cleared."
remedy = "Copy the input again.""#,
    );
    let log = "start\nERROR: Scratch of /secret was purged: No such file or directory";
    assert_eq!(
        explained_under(&policy, log),
        [("site-message".into(), Outlook::NotQueued)]
    );
    assert_eq!(
        explain(log, &policy).unwrap().headline(),
        "The folder was cleared."
    );
    for said in [
        "`spare` needs an explicit time limit. Add `--time`.",
        "spare needs an explicit time limit. Add --time",
    ] {
        let refusal = format!(
            "sbatch: error: {said}\nsbatch: error: Batch job submission failed: Access/permission denied"
        );
        assert_eq!(
            explained_under(&policy, &refusal),
            [("site-rule".into(), Outlook::Refused)]
        );
    }
    let refusal = "sbatch: error: spare needs an explicit time limit. Add --time.";
    has(
        &explain(refusal, &policy).unwrap().messages.explanations[0].remedy,
        "`spare` needs",
    );
    let flawed = "format = 2\n[cluster]\nname = \"A\"\n[[message]]\ntext = \"a*\"\n";
    let run = Folder::with(&[("a.toml", flawed)]).run("policy check a.toml");
    has(&run.err, "`text` must be one line");
    has(&run.err, "needs a `cause`");
}

#[test]
fn a_log_may_hold_bytes_that_are_no_text() {
    let log = r"printf 'caf\351\nslurmstepd: error: Exceeded job memory limit\n'";
    let run = Folder::with(&[]).shell(&format!("{log} | \"$0\" explain -"));
    has(&run.out, "Line 2: slurmstepd");
    has(&run.out, "--mem");
}

#[test]
fn any_three_pieces_reopen_to_the_same_answer() {
    let policy = parsed_policy(&repository_file("tests/policies/small.toml"));
    let pieces = [
        "sbatch: error: Batch job submission failed: Requested node configuration is not available",
        "sbatch: error: QOSMaxCpuPerUserLimit",
        "sbatch: error: spare needs an explicit time limit.",
        "Submitted batch job 12",
        "(Priority)",
        "JOBID PARTITION ST NODELIST(REASON)\n12 cpu PD (Priority)\n13 cpu PD (JobHeldUser)\n14 cpu PD (Secret)\n15 cpu R n1",
        "JobId=9 JobState=PENDING Reason=Resources Partition=cpu TimeLimit=2-00:00:00 NumNodes=1 NumCPUs=1",
        "/secret/.bashrc: line 1: secret: command not found",
        "Traceback (most recent call last):\nFileNotFoundError: secret",
        "Segmentation fault",
        "slurmstepd: error: *** JOB 8 ON secret CANCELLED AT 2026-03-02T10:00:21 DUE TO PREEMPTION ***",
    ];
    let seen = |text: &str| {
        let answer = explain(text, &policy).unwrap();
        let messages = &answer.messages;
        let each = messages.explanations.iter();
        let each: Vec<_> = each
            .map(|its| (its.reason, its.role, its.outlook, &its.jobs, &its.here))
            .collect();
        let all = (
            answer.headline(),
            messages.summary(),
            messages.running,
            each,
        );
        (format!("{all:?}"), answer.anonymous(text, &policy))
    };
    for first in pieces {
        for second in pieces {
            for third in pieces {
                let text = format!("{first}\n{second}\n{third}");
                let (answer, link) = seen(&text);
                assert!(!link.to_lowercase().contains("secret"), "{link}");
                assert_eq!(seen(&link), (answer, link), "{text}");
            }
        }
    }
}

#[test]
fn the_last_fatal_error_leads_and_its_echoes_are_left_out() {
    let traceback =
        "Traceback (most recent call last):\n  File \"a.py\", line 3\n    raise KeyError(a)";
    let others_stopped = "MPI_ABORT was invoked on rank 0\nsrun: Job step aborted: Waiting\n\
        slurmstepd: error: *** STEP 7.0 ON n1 CANCELLED AT 2026-12-01T10:00:00 ***\nsrun: error: n1: tasks 1-3: Killed";
    let noise = "line 4: pyenv: command not found";
    let work = "step\n".repeat(20);
    let cases: &[(String, &[&str])] = &[
        (
            format!("{noise}\n{traceback}\nKeyError: 'a'"),
            &["program-error", "missing-command"],
        ),
        (
            format!("{noise}\nSegmentation fault"),
            &["segmentation-fault", "missing-command"],
        ),
        (
            format!("{noise}\n{work}Execution halted"),
            &["program-error", "missing-command"],
        ),
        (
            format!("{noise}\n{work}Killed"),
            &["killed", "missing-command"],
        ),
        (
            format!("CUDA out of memory. Retrying\n{traceback}\nFileNotFoundError: a"),
            &["missing-file", "gpu-out-of-memory"],
        ),
        (
            format!(
                "{traceback}\nRuntimeError: CUDA out of memory\n{traceback}\nerrors.ChildFailedError:"
            ),
            &["gpu-out-of-memory"],
        ),
        (
            "what(): std::bad_alloc\nAborted (core dumped)".into(),
            &["allocation-failed", "aborted"],
        ),
        (others_stopped.into(), &["aborted"]),
        (
            format!("No module named 'a'\n{others_stopped}"),
            &["missing-package", "aborted"],
        ),
        (
            "Process `A (1)` terminated with an error exit status (137)".into(),
            &["killed"],
        ),
        (
            "$ squeue -j 1\nslurm_load_jobs error: Invalid job id specified".into(),
            &["job-forgotten"],
        ),
        ("Segmentation fault count: 0".into(), &[]),
    ];
    for (log, causes) in cases {
        assert_eq!(names(log), *causes, "{log}");
    }
}

#[test]
fn a_line_that_only_mentions_an_error_is_hedged() {
    let policy = Policy::of_any_cluster();
    for (line, is_hedged) in [
        (
            "2026-01-01 10:00:00.1: W tensorflow/a.cc:64] dlerror: a.so: cannot open shared object file",
            true,
        ),
        (
            "INFO: if you see \"CUDA out of memory\", reduce the batch size",
            true,
        ),
        ("[WARNING] No space left on device", true),
        ("/home/al/.bashrc: line 14: pyenv: command not found", true),
        ("ERROR: info file: No space left on device", false),
        (
            "INFO 50% slurmstepd: error: Detected 1 oom_kill event",
            false,
        ),
    ] {
        let headline = explain(line, &policy).unwrap().headline();
        assert_eq!(
            headline.starts_with("This may be harmless"),
            is_hedged,
            "{line}"
        );
    }
}

#[test]
fn a_job_over_a_limit_is_not_told_to_wait_whatever_its_reason() {
    let policy = parsed_policy(&repository_file("tests/policies/small.toml"));
    for (rest, outlook) in [
        (
            "Reason=Priority TimeLimit=2-00:00:00 QOS=normal",
            Outlook::Useless,
        ),
        (
            "Reason=Resources TimeLimit=2-00:00:00 QOS=secret",
            Outlook::Unknown,
        ),
        (
            "Reason=Priority TimeLimit=02:00:00 QOS=normal",
            Outlook::Helps,
        ),
    ] {
        let text = format!("JobId=9 JobState=PENDING Partition=cpu NumNodes=1 NumCPUs=4 {rest}");
        assert_eq!(explained_under(&policy, &text)[0].1, outlook, "{rest}");
    }
}

#[test]
fn a_remedy_is_filled_in_from_its_own_line() {
    let policy = inline_policy(
        "[[partition]]\nname = \"short\"\n[[partition]]\nname = \"spare\"\n[[rule]]\nwhen = { partition = \"spare\" }\n\
         then = \"refuse\"\nmessage = \"`{partition}` takes no shells. Use `short`.\"",
    );
    for (text, part) in [
        (
            "sbatch: error: secret takes no shells. Use short.",
            "`PARTITION` takes",
        ),
        (
            "sbatch: error: spare takes no shells. Use short.",
            "`spare` takes",
        ),
        ("sbatch: error: QOSMaxCpuPerUserLimit", "number of CPUs"),
        ("104_[1-9] PD (JobHeldUser)", "`scontrol release 104`"),
        (
            "slurmstepd: error: *** JOB 55 ON n1 CANCELLED AT 2026 ***",
            "`sacct -j 55 ",
        ),
    ] {
        has(
            &explain(text, &policy).unwrap().messages.explanations[0].remedy,
            part,
        );
    }
}

#[test]
fn a_missing_command_does_not_hide_what_ended_the_job_later() {
    let after = |command: &str, rest: &str| {
        names(&format!(
            "slurm_script: line 3: {command}: command not found\nstep 1 done\n{rest}"
        ))
    };
    assert_eq!(
        after(
            "conda",
            "Error in read.table(f) : no lines available\nExecution halted"
        ),
        ["program-error", "conda-not-ready"]
    );
    assert_eq!(
        after(
            "nvidia-smi",
            "Error: cannot allocate vector of size 37.3 Gb\nExecution halted"
        ),
        ["allocation-failed", "missing-command"]
    );
    assert_eq!(
        after(
            "nvidia-smi",
            "ERROR: Lost atoms\nsrun: error: n1: task 0: Exited with exit code 1"
        ),
        ["missing-command", "failed"]
    );
}

#[test]
fn a_stop_keeps_its_cause_wherever_its_line_is_wrapped() {
    let start = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2027-01-01T10:00:00";
    for (end, cause) in [
        (" DUE TO TIME LIMIT ***", "time-limit"),
        (" DUE TO PREEMPTION ***", "preempted"),
        (" ***", "cancelled"),
    ] {
        let line = format!("{start}{end}");
        for width in "slurmstepd: error: *** JOB 7".len()..line.len() - 2 {
            let (first, second) = line.split_at(width);
            assert_eq!(names(&format!("{first}\n{second}")), [cause], "{first}");
        }
    }
    assert_eq!(names(&format!("{start} DUE")), ["cut-short"]);
}

#[test]
fn a_queued_job_over_its_partitions_time_is_not_told_that_waiting_helps() {
    let policy = parsed_policy(&repository_file("tests/policies/small.toml"));
    let outlook =
        |header: &str, row: &str| explained_under(&policy, &format!("{header}\n{row}"))[0].1;
    let long = "JOBID PARTITION NAME USER STATE TIME TIME_LIMI NODES NODELIST(REASON)";
    let row = |time: &str| format!("7 cpu my secret job me PENDING 0:00 {time} 1 (Priority)");
    assert_eq!(outlook(long, &row("1-00:00:00")), Outlook::Helps);
    // Its QOS may lift the limit.
    assert_eq!(outlook(long, &row("3-00:00:00")), Outlook::Unknown);
    let with_qos = "JOBID PARTITION QOS ST TIME_LIMIT REASON";
    assert_eq!(
        outlook(with_qos, "7 cpu normal PD 3-00:00:00 Priority"),
        Outlook::Useless
    );
}

#[test]
fn a_programs_own_trouble_is_not_put_down_to_slurm() {
    let threads = "OpenBLAS blas_thread_init: pthread_create failed for thread 17 of 64: Resource temporarily unavailable";
    assert_eq!(names(threads), ["thread-limit"]);
    assert!(names("read failed on lock file: Resource temporarily unavailable").is_empty());

    let stop = "slurmstepd: error: *** STEP 7.0 ON n1 CANCELLED AT 2027-01-01T10:00:00 ***";
    let bad_exit = format!(
        "ERROR: no input\nsrun: error: n1: task 0: Exited with exit code 1\nsrun: Terminating StepId=7.0\n{stop}\n\
         srun: error: n1: tasks 1-31: Terminated\nsrun: Force Terminated StepId=7.0"
    );
    assert_eq!(names(&bad_exit), ["task-failure"]);
    let abort = format!(
        "Abort(1) on node 0: application called MPI_Abort(MPI_COMM_WORLD, 1)\n{stop}\nsrun: error: n1: tasks 0-31: Killed"
    );
    assert_eq!(names(&abort), ["aborted"]);
}

#[test]
fn a_job_that_was_not_held_against_the_policy_is_left_open() {
    let policy = parsed_policy(&repository_file("tests/policies/small.toml"));
    let job = |id: u32, time: &str| {
        format!(
            "JobId={id} JobState=PENDING Reason=Priority Partition=cpu TimeLimit={time} NumNodes=1 NumCPUs=1\n"
        )
    };
    let mut text: String = (1..=500).map(|id| job(id, "01:00:00")).collect();
    text += &job(501, "3-00:00:00");
    let outlooks = explained_under(&policy, &text)
        .into_iter()
        .map(|(_, its)| its);
    assert_eq!(Vec::from_iter(outlooks), [Outlook::Unknown, Outlook::Helps]);
}
