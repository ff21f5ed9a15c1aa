//! Why a run ended.

use super::Attempt;
use super::step::{Kind, Step};
use crate::engine::aftermath::messages::{self, Message, Role, SIGNAL_OFFSET};

const OUT_OF_MEMORY: &str = "OUT_OF_MEMORY";
const FAILED: &str = "FAILED";
/// The signals that the exit code of a script could stand for before Slurm 26.05, which took 128 off it.
const USUAL_SIGNALS: &[u32] = &[6, 9, 11, 15];
const KILL_SIGNAL: u32 = 9;
/// From this part of its time or memory on, a job had little to spare.
pub const NEARLY_ALL: f64 = 0.9;

impl Attempt<'_> {
    /// Without a cgroup, Slurm polls and cancels the step, and the job counts as failed.
    pub fn ran_out_of_memory(&self) -> bool {
        let most_allowed = self.memory_of_each_node.or(self.requested_memory);
        let is_over = |step: &Step| most_allowed.is_some() && step.largest_task > most_allowed;
        let mut steps = self.steps.iter();
        self.state == OUT_OF_MEMORY
            || steps.clone().any(|step| step.state == OUT_OF_MEMORY)
            || (self.state == FAILED
                && steps.any(|step| step.state == "CANCELLED" && is_over(step)))
    }

    /// Slurm cancelled a step of its own accord, but the figures do not show why.
    pub fn may_have_run_out_of_memory(&self) -> bool {
        self.state == FAILED && self.steps.iter().any(|step| step.is_cancelled_by_slurm)
    }

    /// The part of its memory that it had used, if that was nearly all and it was killed without a stated cause.
    pub fn fullness_when_killed(&self) -> Option<f64> {
        let is_killed = self.state == FAILED && self.signal() == Some(KILL_SIGNAL);
        self.memory_efficiency()
            .filter(|&used| is_killed && used >= NEARLY_ALL)
    }

    /// A script that goes on after a failed step counts as completed.
    pub fn ended_well(&self) -> bool {
        self.is_completed() && self.ending().is_none() && !self.has_error_in_log
    }

    /// `None` if it has not ended, or nothing went wrong.
    pub fn ending(&self) -> Option<&'static Message> {
        if self.ran_out_of_memory() && !self.timed_out() {
            return messages::of_state(OUT_OF_MEMORY);
        }
        if self.may_have_run_out_of_memory() {
            return messages::named("stopped-by-slurm");
        }
        let has_failed_step = self.launched().any(|step| step.state == FAILED);
        if self.state == FAILED || (self.is_completed() && has_failed_step) {
            return self.by_exit_code().or(messages::of_state(FAILED));
        }
        if self.is_completed() {
            return None;
        }
        messages::of_state(self.state).filter(|its| its.role <= Role::Interruption)
    }

    /// That of the last step that has one, since a script passes it on.
    pub fn exit_code(&self) -> Option<u32> {
        let of_steps = |kind| {
            let steps = self
                .steps
                .iter()
                .rev()
                .filter(move |step| step.kind == kind);
            steps.filter_map(|step| step.exit)
        };
        let mut all = of_steps(Kind::Launched)
            .chain(self.exit)
            .chain(of_steps(Kind::Batch));
        all.find(|&code| code > 0)
    }

    /// The signal that the exit code may stand for.
    pub fn possible_signal(&self) -> Option<u32> {
        self.exit_code().filter(|code| USUAL_SIGNALS.contains(code))
    }

    pub fn signal(&self) -> Option<u32> {
        self.exit_code()?
            .checked_sub(SIGNAL_OFFSET)
            .filter(|signal| (1..=64).contains(signal))
    }

    fn by_exit_code(&self) -> Option<&'static Message> {
        messages::of_exit(self.exit_code()?)
    }
}
