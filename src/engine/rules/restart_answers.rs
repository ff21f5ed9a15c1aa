//! Holds the four answers and the script's hazards against where the job would run.

use super::Subject;
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::{Interruption, Requirement};
use crate::engine::restart::{Suitability, suitability};
use crate::engine::text::code;

rules! {
    /// Capacity that can be reclaimed is only for work that can be stopped at any moment and started again. Use an
    /// ordinary partition, or make the job safe to restart first.
    NOT_RESTART_SAFE = "not-restart-safe", Error, AgainstPolicy, "This partition is only for jobs that are safe to restart.";
    /// This partition needs a yes to all four questions, and a script that does not contradict them.
    RESTART_UNSETTLED = "restart-unsettled", Warning, Depends, "It is not settled that the job is safe to restart.";
    /// Slurm reruns a batch job from its first line after preemption, and also after a node failure on any partition.
    /// `--no-requeue` forbids both: the job then ends instead.
    MUST_NOT_RESTART = "must-not-restart", Warning, Runs, "The job must not be restarted, but it can be.";
    /// The restart analysis reads shell scripts. It cannot read Python, R or other languages, nor a script with a
    /// syntax error. The answers about restarting are then yours alone.
    BODY_NOT_CHECKED = "body-not-checked", Note, Runs, "The script's body was not checked.";
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let (decision, answers) = (subject.decision, subject.answers);
    let request = &decision.request;
    let demanding = decision
        .trials
        .iter()
        .find(|trial| trial.partition.demands(Requirement::RestartSafe));
    let denied = answers.0.contains(&Some(false)) || subject.body.starts_server();
    if let Some(trial) = demanding {
        let name = code(&trial.name);
        let finding = match suitability(answers, request, subject.body) {
            Suitability::Unsuitable if subject.body.starts_server() => Some(NOT_RESTART_SAFE.says(
                format!("{name} can be reclaimed at any moment, so it is no place for a server."),
            )),
            Suitability::Unsuitable if denied => {
                Some(NOT_RESTART_SAFE.says(format!("{name} needs a yes to all four questions.")))
            }
            // The partition's own rules have already named the missing flag.
            Suitability::Unsuitable if trial.verdict() >= Verdict::AgainstPolicy => None,
            Suitability::Unsuitable => Some(NOT_RESTART_SAFE.says(format!(
                "{name} needs a batch job with `--time` and `--requeue`."
            ))),
            Suitability::Doubtful if subject.body.has_gap() => {
                Some(RESTART_UNSETTLED.says(format!(
                    "{name} is for restart-safe jobs, and part of the script could not be checked."
                )))
            }
            Suitability::Doubtful => Some(RESTART_UNSETTLED.says(format!(
                "{name} is for restart-safe jobs, and the script shows a hazard."
            ))),
            Suitability::Unanswered => Some(RESTART_UNSETTLED.says(format!(
                "{name} is for restart-safe jobs. Answer the four questions."
            ))),
            Suitability::Suitable => None,
        };
        findings.extend(finding.map(|finding| {
            finding
                .at(request.span("partition"))
                .see(&trial.partition.docs)
        }));
    }
    if denied || subject.body.has_hazard() {
        // Nothing may talk an unsafe job into being requeued.
        let opting_in = request.requeueing(true);
        for finding in findings.iter_mut() {
            finding.fixes.retain(|fix| fix.edits != opting_in);
        }
    }
    let cannot_restart = answers.0[0] == Some(false);
    let preemptible = decision.interruption == Interruption::Requeue;
    if !decision.may_requeue || !(cannot_restart || (denied && preemptible && demanding.is_none()))
    {
        return;
    }
    let cause = if preemptible {
        "It can be preempted and run again from its first line."
    } else {
        "It is never preempted, but Slurm would rerun it after a node failure."
    };
    let (mut label, mut edits) = (
        String::from("Add `--no-requeue`"),
        request.requeueing(false),
    );
    if demanding.is_some() {
        let default = subject
            .policy
            .defaults
            .partition
            .as_ref()
            .map(|name| &name.value);
        let alternatives = decision
            .others
            .iter()
            .filter(|trial| trial.is_alternative());
        match alternatives.min_by_key(|trial| Some(&trial.name) != default) {
            Some(other) => {
                label = format!("Use `{}` with `--no-requeue`", other.name);
                edits.extend(request.setting("partition", &other.name));
            }
            None => edits.clear(),
        }
    }
    findings.retain(|finding| !finding.is(&crate::engine::routing::placement::REQUEUE_BY_DEFAULT));
    findings.push(
        MUST_NOT_RESTART
            .says(format!(
                "This job is not safe to restart. {cause} `--no-requeue` prevents that."
            ))
            .at(request.span("requeue"))
            .propose(label, edits),
    );
}
