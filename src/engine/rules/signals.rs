//! Scripts that count on a warning before they are stopped.

use super::Subject;
use crate::engine::finding::{Applicability, Finding, Severity, rules};
use crate::engine::policy::Interruption;
use crate::engine::restart::signal_name;
use crate::engine::units::Version;

rules! {
    /// When a job is preempted, only its `srun` steps are told at once. The batch shell hears nothing until the grace
    /// time is over, and `--signal` is sent only if the site has set `send_user_signal`. Write checkpoints at
    /// intervals instead of on a signal.
    NO_WARNING = "no-warning", Note, Runs, "The batch shell gets no warning of preemption.";
    /// Bash runs a trap only after the foreground command has returned, which is too late. Start the program with `&`
    /// and then `wait`.
    BLOCKED_TRAP = "blocked-trap", Warning, Runs, "A trap cannot run while a foreground command does.";
    /// `--signal=USR1@60` goes to the job's `srun` steps. For a trap in the script, write `--signal=B:USR1@60`.
    SIGNAL_MISSES_SHELL = "signal-misses-shell", Warning, Runs, "Without `B:`, `--signal` does not reach the script.";
    /// An `srun` step dies of the first signal of a preemption. Before Slurm 24.05, a script that then exits during
    /// the grace time counts as finished or failed, and is not requeued.
    EXITS_IN_GRACE = "exits-in-grace", Note, Runs, "A job that exits during the grace time is not requeued.";
    /// Slurm 24.11 was seen to run a preempted job once more after it had finished well. Make a rerun of a finished
    /// job harmless, for instance with a marker that is written last.
    RERUN_AFTER_END = "rerun-after-end", Note, Runs, "Even a finished job may run again.";
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let (decision, body) = (subject.decision, subject.body);
    let (request, interruptible) = (
        &decision.request,
        decision.interruption != Interruption::None,
    );
    if let Some(trap) = body.signal_trap {
        if let Some(signal) = request.get("signal").filter(|signal| {
            !signal
                .text
                .split_once(':')
                .is_some_and(|(prefix, _)| prefix.contains(['B', 'b']))
        }) {
            // Sent to a shell that has no trap for it, the signal would end the job.
            let is_trapped = body.trapped.contains(&signal_name(
                signal.text.split('@').next().unwrap_or_default(),
            ));
            let edits = if is_trapped {
                signal.with_value(&format!("B:{}", signal.text))
            } else {
                Vec::new()
            };
            // A step that listens for the signal would no longer get it.
            let applicability = Applicability::if_sure(body.first_step.is_none());
            if is_trapped || signal.text.contains(':') {
                findings.push(SIGNAL_MISSES_SHELL.raised().at(signal.span).with_fix(
                    applicability,
                    "Add `B:`",
                    edits,
                ));
            }
        }
        if let Some(blocker) = body.blocks_trap {
            let finding = BLOCKED_TRAP.says("While this command runs in the foreground, the trap above it cannot. Start it with `&`, then `wait`.").at(blocker);
            findings.push(Finding {
                severity: if interruptible {
                    Severity::Warning
                } else {
                    Severity::Note
                },
                ..finding
            });
        }
        if interruptible && !(subject.policy.slurm.send_user_signal && request.has("signal")) {
            findings.push(NO_WARNING.says("On preemption this trap gets no advance warning: the batch shell is signalled only when the grace time is over.").at(trap));
        }
    } else if interruptible && request.has("signal") && !subject.policy.slurm.send_user_signal {
        findings.push(
            NO_WARNING
                .says("`--signal` warns of the time limit. By default it sends nothing on preemption.")
                .at(request.span("signal")),
        );
    }
    if decision.interruption == Interruption::Requeue && body.checked {
        if let Some(step) = body
            .first_step
            .filter(|_| subject.policy.version() < Version(24, 5))
        {
            findings.push(EXITS_IN_GRACE.says("Preemption kills this step first. If the script then exits, this Slurm release does not requeue the job.").at(step));
        }
        if request.has("requeue") {
            findings.push(RERUN_AFTER_END.says("Slurm can run a preempted job again even after it has finished, so a rerun of finished work must be harmless too."));
        }
    }
}
