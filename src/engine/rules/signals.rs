//! Scripts that count on a warning before they are stopped.

use super::Subject;
use crate::engine::finding::{Applicability, Finding, rules};
use crate::engine::policy::Interruption;
use crate::engine::request::Opt;
use crate::engine::restart::signal_name;
use crate::engine::text::before;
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
    /// An `srun` step dies of the first signal of a preemption. Before Slurm 24.05, a script that then exits during the
    /// grace time counts as finished or failed, and is not requeued. If a preempted job has not come back, submit it
    /// again.
    EXITS_IN_GRACE = "exits-in-grace", Note, Runs, "A job that exits during the grace time is not requeued.";
    /// Slurm 24.11 was seen to run a preempted job once more after it had finished well. Make a rerun of a finished
    /// job harmless, for instance with a marker that is written last.
    RERUN_AFTER_END = "rerun-after-end", Note, Runs, "Even a finished job may run again.";
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    findings.extend(misses_shell(subject));
    findings.extend(blocked_trap(subject));
    findings.extend(no_warning(subject));
    if subject.decision.interruption == Interruption::Requeue && subject.body.checked {
        findings.extend(exits_in_grace(subject));
        findings.extend(rerun_after_end(subject));
    }
}

fn is_interruptible(subject: &Subject) -> bool {
    subject.decision.interruption.stops()
}

fn misses_shell(subject: &Subject) -> Option<Finding> {
    let body = subject.body;
    let signal = subject.decision.request.get(Opt::Signal)?;
    let prefix = signal.text.split_once(':').map(|(prefix, _)| prefix);
    let reaches_shell = prefix.is_some_and(|prefix| prefix.contains(['B', 'b']));
    if body.signal_trap.is_none() || reaches_shell {
        return None;
    }
    let finding = SIGNAL_MISSES_SHELL.raised().due_to_body().at(signal.span);
    // Sent to a shell that has no trap for it, the signal would end the job.
    if !body
        .trapped
        .contains(&signal_name(before(&signal.text, '@')))
    {
        return prefix.is_some().then_some(finding);
    }
    // A step that listens for the signal would no longer get it.
    let applicability = Applicability::if_sure(body.first_step.is_none());
    let edits = signal.with_value(&format!("B:{}", signal.text));
    Some(finding.with_fix(applicability, "Add `B:`", edits))
}

fn blocked_trap(subject: &Subject) -> Option<Finding> {
    let blocker = subject.body.blocks_trap?;
    let message = "While this command runs in the foreground, the trap above it cannot. Start it with `&`, then `wait`.";
    let finding = BLOCKED_TRAP.says(message).due_to_body().at(blocker);
    Some(if is_interruptible(subject) {
        finding
    } else {
        finding.into_note()
    })
}

fn no_warning(subject: &Subject) -> Option<Finding> {
    let signal = subject.decision.request.span(Opt::Signal);
    let is_warned = subject.policy.slurm.send_user_signal && signal.is_some();
    if !is_interruptible(subject) || is_warned {
        return None;
    }
    if let Some(trap) = subject.body.signal_trap {
        let message = "On preemption this trap gets no advance warning: the batch shell is signalled only when the grace time is over.";
        return Some(NO_WARNING.says(message).due_to_body().at(trap));
    }
    let message = "`--signal` warns of the time limit. By default it sends nothing on preemption.";
    Some(NO_WARNING.says(message).at(signal?))
}

fn exits_in_grace(subject: &Subject) -> Option<Finding> {
    let step = subject.body.first_step?;
    if subject.policy.version() >= Version(24, 5) {
        return None;
    }
    let message = "Preemption kills this step first. If the script then exits, this Slurm release does not requeue the job.";
    Some(EXITS_IN_GRACE.says(message).due_to_body().at(step))
}

fn rerun_after_end(subject: &Subject) -> Option<Finding> {
    if !subject.decision.request.has(Opt::Requeue) {
        return None;
    }
    let message = "Slurm can run a preempted job again even after it has finished, so a rerun of finished work must be harmless too.";
    Some(RERUN_AFTER_END.says(message).due_to_body())
}
