//! The restart analysis, and the templates that the site hands out.

use crate::centres::reported;
use crate::support::*;
use clusterdocs::engine::check::check;
use clusterdocs::engine::text::LineIndex;
use std::os::unix::process::CommandExt;
use std::process::Command;

const BORROWED: &str = "#!/bin/bash\n#SBATCH -p group_borrow -t 30 --requeue\n";

/// The cases that are judged wrongly.
fn misjudged(file: &str) -> Vec<String> {
    let policy = policy("essen");
    let wrong = jsonl(file).into_iter().filter_map(|case| {
        let script = text(&case["script"]);
        let hazards = check(&policy, &confident(script)).body.hazards;
        let found: Vec<_> = hazards
            .iter()
            .map(|hazard| {
                (
                    hazard.rule.code,
                    LineIndex::new(script).line(hazard.span.unwrap().start),
                )
            })
            .collect();
        let right = if case["safe"] == true {
            found.is_empty()
        } else {
            found
                .iter()
                .any(|&(_, line)| items(&case["lines"]).contains(&line.into()))
        };
        (!right).then(|| {
            format!(
                "{}: {} at {}, but found {found:?}",
                case["id"], case["hazard"], case["lines"]
            )
        })
    });
    wrong.collect()
}

#[test]
fn every_observed_script_is_judged_rightly() {
    none_of(&misjudged("cases/restart.jsonl"));
}

#[test]
fn scripts_written_without_sight_of_the_analysis_are_judged_rightly() {
    none_of(&misjudged("restart-fresh.jsonl"));
}

#[test]
fn a_hazard_overrules_four_yeses() {
    let got = answer(&policy("essen"), &confident(&reported("R09")));
    assert_eq!(
        [
            &got["verdict"],
            &got["restart"],
            &finding(&got, "append-to-result")["severity"]
        ],
        ["depends", "doubtful", "warning"]
    );
    finding(&got, "log-truncated");
    assert_eq!(
        finding(
            &answer(&policy("essen"), &confident(&reported("R14"))),
            "premature-marker"
        )["line"],
        5
    );
    assert_eq!(
        answer(
            &policy("essen"),
            &confident("sbatch -p group_borrow -t 5 --requeue --wrap 'fit >> all.csv'")
        )["verdict"],
        "depends"
    );
}

#[test]
fn a_hazard_is_a_note_where_nothing_interrupts() {
    let got = answer(
        &policy("essen"),
        &pasted("#!/bin/bash\n#SBATCH -t 1-0\nfit >> all.csv\n"),
    );
    assert_eq!(
        [
            &got["verdict"],
            &finding(&got, "append-to-result")["severity"]
        ],
        ["runs", "note"]
    );
}

#[test]
fn a_server_is_unsuitable_whatever_the_answers() {
    let restart = |line: &str| {
        answer(&policy("essen"), &confident(&format!("{BORROWED}{line}\n")))["restart"].clone()
    };
    [
        "jupyter lab --no-browser",
        "apptainer exec db.sif mysqld",
        "python -m http.server",
    ]
    .iter()
    .for_each(|line| assert_eq!(restart(line), "unsuitable"));
    assert_eq!(restart("jupyter nbconvert --execute a.ipynb"), "suitable");
}

#[test]
fn another_language_is_not_checked() {
    let got = answer(
        &policy("essen"),
        &confident("#!/usr/bin/env python3\n#SBATCH -t 5\nopen('a', 'a')\n"),
    );
    assert_eq!(got["body_checked"], false);
    has(
        text(&finding(&got, "body-not-checked")["message"]),
        "Body not checked",
    );
}

#[test]
fn signals_that_would_not_arrive_are_pointed_out() {
    let got = answer(
        &policy("essen"),
        &confident(&format!(
            "{BORROWED}#SBATCH --signal=USR1@60\ntrap save USR1\n./fit\n"
        )),
    );
    assert_eq!(
        ["signal-misses-shell", "no-warning", "blocked-trap"]
            .map(|code| finding(&got, code)["line"].clone()),
        [3, 4, 5]
    );
}

#[test]
fn the_policy_says_what_is_node_local() {
    let script = pasted("#!/bin/bash\nfit --output $FAST/a.csv\n");
    assert!(check(&inline_policy(""), &script).body.hazards.is_empty());
    assert_eq!(
        check(&inline_policy("storage.node_local = [\"$FAST\"]"), &script)
            .body
            .hazards[0]
            .rule
            .code,
        "node-local-result"
    );
}

/// Prints its arguments in two halves. At the call that `DIE_AT` names, it kills the whole job in between.
const STAND_IN: &str = "#!/bin/bash\necho x >> calls\necho \"begun $1 $2\"\n[ \"$(wc -l < calls)\" = \"$DIE_AT\" ] && kill -KILL 0\n[ -f \"$1\" ] && cat \"$1\"\necho ended\n";

#[test]
fn each_template_survives_being_killed() {
    let page =
        std::fs::read_to_string(root().join("content/docs/restart-safe-templates.md")).unwrap();
    let templates: Vec<&str> = page
        .split("```bash\n")
        .skip(1)
        .filter_map(|block| block.split("```").next())
        .collect();
    assert_eq!(templates.len(), 4);
    for template in &templates {
        let got = answer(&policy("essen"), &confident(template));
        assert!(
            got["restart"] == "suitable" && got["body_checked"] == true && !warns(&got),
            "{got:#}"
        );
    }
    for template in templates
        .iter()
        .filter(|template| !template.contains("snakemake"))
    {
        let results = |deaths: &[usize]| {
            let folder = Folder::with(&[
                ("job.sh", template),
                ("analyse", STAND_IN),
                ("data/input.csv", "1\n"),
                ("data/sample_3.csv", "3\n"),
            ]);
            std::fs::set_permissions(
                folder.path("analyse"),
                std::os::unix::fs::PermissionsExt::from_mode(0o755),
            )
            .unwrap();
            for (attempt, &death) in deaths.iter().enumerate() {
                let mut job = Command::new("bash");
                job.arg("job.sh")
                    .current_dir(folder.path(""))
                    .process_group(0)
                    .envs([
                        ("DIE_AT", death.to_string()),
                        ("SLURM_JOB_ID", "7".into()),
                        ("SLURM_ARRAY_TASK_ID", "3".into()),
                    ]);
                assert_eq!(
                    job.output().unwrap().status.success(),
                    death == 0,
                    "attempt {attempt} of\n{template}"
                );
            }
            (folder.tree("results"), folder.read("calls").lines().count())
        };
        let (clean, calls) = results(&[0]);
        assert!(!clean.is_empty());
        (1..=calls).for_each(|death| {
            assert_eq!(
                results(&[death, 0, 0]).0,
                clean,
                "killed in call {death} of\n{template}"
            )
        });
    }
}
