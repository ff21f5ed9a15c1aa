//! The restart analysis, and the templates that the site hands out.

use crate::centres::reported;
use crate::support::*;
use clusterdocs::engine::check::check;
use clusterdocs::engine::restart::Question;
use clusterdocs::engine::text::LineIndex;
use clusterdocs::widgets::wording;
use serde::Deserialize;
use serde_json::Value;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

const BORROWED: &str = "#!/bin/bash\n#SBATCH -p group_borrow -t 30 --requeue\n";

#[derive(Deserialize)]
struct Case {
    id: String,
    script: String,
    safe: bool,
    /// The code of what makes it unsafe.
    hazard: Option<String>,
    /// The hazard may be reported on any of these.
    lines: Vec<usize>,
}

struct Found {
    code: &'static str,
    line: usize,
}

impl Case {
    fn agrees_with(&self, found: &[Found]) -> bool {
        assert_eq!(self.safe, self.hazard.is_none(), "{}", self.id);
        match &self.hazard {
            None => found.is_empty(),
            Some(code) => found
                .iter()
                .any(|hazard| hazard.code == code && self.lines.contains(&hazard.line)),
        }
    }

    /// What was expected and what was found, above the script with its line numbers.
    fn disagreement(&self, found: &[Found]) -> String {
        let mut report = match &self.hazard {
            Some(code) => format!("must raise `{code}` on one of the lines {:?}\n", self.lines),
            None => "is safe, and must raise no hazard\n".into(),
        };
        if found.is_empty() {
            report += "  found nothing\n";
        }
        for Found { code, line } in found {
            report += &format!("  found `{code}` on line {line}\n");
        }
        for (number, line) in (1..).zip(self.script.lines()) {
            report += &format!("  {number:>3} | {line}\n");
        }
        report
    }
}

/// The cases that are judged wrongly.
fn misjudged(file: &str) -> Vec<String> {
    let policy = policy("essen");
    let mut wrong = Vec::new();
    for case in jsonl(file) {
        let case = Case::deserialize(case).unwrap();
        let lines = LineIndex::new(&case.script);
        let mut found = Vec::new();
        for hazard in hazards(&policy, &confident(&case.script)) {
            found.push(Found {
                code: hazard.rule.code,
                line: lines.line(hazard.span.unwrap().start),
            });
        }
        if !case.agrees_with(&found) {
            let report = case.disagreement(&found);
            wrong.push(format!("tests/data/{file}: {} {report}", case.id));
        }
    }
    wrong
}

fn borrower(paste: &str) -> Value {
    answer(&policy("essen"), &confident(paste))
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
    let appending = borrower(&reported("R09"));
    assert_eq!(appending["verdict"], "depends");
    assert_eq!(appending["restart"], "doubtful");
    assert_eq!(
        finding(&appending, "append-to-result")["severity"],
        "warning"
    );
    raises(&appending, "log-truncated");

    let marking = borrower(&reported("R14"));
    assert_eq!(finding(&marking, "premature-marker")["line"], 5);

    let wrapped = borrower("sbatch -p group_borrow -t 5 --requeue --wrap 'fit >> all.csv'");
    assert_eq!(wrapped["verdict"], "depends");
    raises(&wrapped, "append-to-result");
}

#[test]
fn a_hazard_is_a_note_where_nothing_interrupts() {
    let input = pasted("#!/bin/bash\n#SBATCH -t 1-0\nfit >> all.csv\n");
    let got = answer(&policy("essen"), &input);
    assert_eq!(got["verdict"], "runs");
    assert_eq!(finding(&got, "append-to-result")["severity"], "note");
}

#[test]
fn a_server_is_unsuitable_whatever_the_answers() {
    for line in [
        "jupyter lab --no-browser",
        "apptainer exec db.sif mysqld",
        "python -m http.server",
    ] {
        let got = borrower(&format!("{BORROWED}{line}\n"));
        assert_eq!(got["restart"], "unsuitable", "{line}");
        raises(&got, "starts-server");
    }
    let got = borrower(&format!("{BORROWED}jupyter nbconvert --execute a.ipynb\n"));
    assert_eq!(got["restart"], "suitable");
}

#[test]
fn another_language_is_not_checked() {
    let got = borrower("#!/usr/bin/env python3\n#SBATCH -t 5\nopen('a', 'a')\n");
    assert_eq!(got["body_checked"], false);
    has(message(&got, "body-not-checked"), "Body not checked");
}

#[test]
fn signals_that_would_not_arrive_are_pointed_out() {
    let got = borrower(&format!(
        "{BORROWED}#SBATCH --signal=USR1@60\ntrap save USR1\n./fit\n"
    ));
    assert_eq!(finding(&got, "signal-misses-shell")["line"], 3);
    assert_eq!(finding(&got, "no-warning")["line"], 4);
    assert_eq!(finding(&got, "blocked-trap")["line"], 5);
}

#[test]
fn the_policy_says_what_is_node_local() {
    let input = pasted("#!/bin/bash\nfit --output $FAST/a.csv\n");
    assert!(hazards(&inline_policy(""), &input).is_empty());
    let found = hazards(&inline_policy("storage.node_local = [\"$FAST\"]"), &input);
    assert_eq!(found[0].rule.code, "node-local-result");
}

fn templates() -> Vec<String> {
    let page = repository_file("content/docs/restart-safe-templates.md");
    let mut templates = Vec::new();
    for block in page.split("```bash\n").skip(1) {
        let (template, _) = block.split_once("```").unwrap();
        templates.push(template.to_owned());
    }
    assert_eq!(templates.len(), 4);
    templates
}

#[test]
fn each_template_is_judged_suitable() {
    for template in templates() {
        let got = borrower(&template);
        assert_eq!(got["restart"], "suitable", "{got:#}");
        assert_eq!(got["body_checked"], true, "{got:#}");
        assert!(!warns(&got), "{got:#}");
    }
}

/// Prints its arguments in two halves. At the call that `DIE_AT` names, it kills the whole job in between.
const STAND_IN: &str = r#"#!/bin/bash
echo x >> calls
echo "begun $1 $2"
[ "$(wc -l < calls)" = "$DIE_AT" ] && kill -KILL 0
[ -f "$1" ] && cat "$1"
echo ended
"#;

/// A template in a folder of its own, with the stand-in as its program.
struct Job<'a> {
    template: &'a str,
    folder: Folder,
}

impl<'a> Job<'a> {
    fn new(template: &'a str) -> Self {
        let folder = Folder::with(&[
            ("job.sh", template),
            ("analyse", STAND_IN),
            ("data/input.csv", "1\n"),
            ("data/sample_3.csv", "3\n"),
        ]);
        fs::set_permissions(folder.path("analyse"), Permissions::from_mode(0o755)).unwrap();
        Self { template, folder }
    }

    /// Runs it until it is killed in that call of the stand-in, or else to its end.
    fn attempt(&self, killed_in: Option<usize>) {
        let output = Command::new("bash")
            .arg("job.sh")
            .current_dir(self.folder.path(""))
            // The stand-in kills its process group, which must not be the test's.
            .process_group(0)
            .env("DIE_AT", killed_in.unwrap_or(0).to_string())
            .env("SLURM_JOB_ID", "7")
            .env("SLURM_ARRAY_TASK_ID", "3")
            .output()
            .unwrap();
        assert_eq!(
            output.status.success(),
            killed_in.is_none(),
            "killed in call {killed_in:?} of\n{}",
            self.template
        );
    }

    fn results(&self) -> Vec<(PathBuf, Vec<u8>)> {
        self.folder.tree("results")
    }

    fn calls(&self) -> usize {
        self.folder.read("calls").lines().count()
    }
}

#[test]
fn each_template_survives_being_killed() {
    let mut templates = templates();
    // That one needs Snakemake itself.
    templates.retain(|template| !template.contains("snakemake"));
    assert_eq!(templates.len(), 3);
    for template in &templates {
        let clean = Job::new(template);
        clean.attempt(None);
        assert!(!clean.results().is_empty());
        assert!(clean.calls() > 0);
        for call in 1..=clean.calls() {
            let job = Job::new(template);
            job.attempt(Some(call));
            job.attempt(None);
            // Even a finished job may run again.
            job.attempt(None);
            assert_eq!(
                job.results(),
                clean.results(),
                "killed in call {call} of\n{template}"
            );
        }
    }
}

#[test]
fn a_database_servers_name_is_not_taken_for_a_file() {
    for host in [
        "-h db.example.org",
        "-h db.example.edu",
        "--host=db.example.de",
    ] {
        let job = format!("#!/bin/bash\npsql {host} -c 'INSERT INTO runs VALUES (1)'\n");
        let appends = |job: &str| {
            codes(&answer(&policy("small"), &script(job))).contains(&"repeated-outward-action")
        };
        assert!(appends(&job), "{host}");
        let cleared = job.replace("psql", "psql -c 'DELETE FROM runs'\npsql");
        assert!(!appends(&cleared), "{host}");
    }
}

#[test]
fn a_no_is_explained_and_its_fix_moves_the_job_out_of_harms_way() {
    let policy = policy("essen");
    let job = confident("#!/bin/bash\n#SBATCH -p group_borrow -t 60 --requeue\n./fit\n");
    for question in Question::FOR_THE_READER {
        let mut input = job.clone();
        input.answers = input.answers.with(question, Some(false));
        let report = check(&policy, &input);
        let refusal = &report.findings[0];
        for part in [
            question.stake(),
            question.remedy(),
            "can run in `cpu_nodes`",
        ] {
            has(&refusal.message, part);
        }
        let moved = check(&policy, &input.with_fixes(&[&refusal.fixes[0]]));
        assert_eq!(moved.verdict.label(), "runs");
        assert!(!moved.decisions[0].may_requeue);
        assert!(!moved.decisions[0].interruption.stops());
    }
}

#[test]
fn a_ticket_lists_the_answers_and_the_placement() {
    let policy = policy("essen");
    let input = with_answers(
        confident("sbatch -p group_borrow -t 60 --requeue job.sh"),
        "yy-",
    );
    let ticket = wording::ticket(&policy, &input, &check(&policy, &input));
    for line in [
        "Partition: `group_borrow`",
        "QOS: `borrow`",
        "Interruption: May be restarted",
        "Cost: ",
        "- Is borrowing enabled for your account? Yes.",
        "outlasts the job? Yes.",
        "half-written one? Not answered.",
        "`--requeue`? Yes.",
    ] {
        has(&ticket, line);
    }
}
