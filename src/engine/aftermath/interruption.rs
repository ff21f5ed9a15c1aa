//! What happens, second by second, when a running job is preempted, and what it costs.

use crate::engine::policy::{Figure, Interruption, Policy};
use crate::engine::request::Opt;
use crate::engine::routing::Decision;
use crate::engine::units::{Duration, Version};

/// The controller looks for the end of a grace time about this often.
const POLL: u64 = 30;
/// A requeued job may not start again for this long.
const REQUEUE_PAUSE: u64 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Claimed,
    StepsSignalled,
    UserSignal,
    ScriptSignalled,
    Killed,
    Restarted,
    Ended,
}

/// Something that happens between two moments, in seconds after the nodes are claimed.
#[derive(Clone, Debug)]
pub struct Moment {
    pub stage: Stage,
    pub earliest: u64,
    pub latest: u64,
    pub text: String,
}

/// Empty if the job is never preempted.
pub fn timeline(policy: &Policy, decision: &Decision) -> Vec<Moment> {
    if decision.interruption == Interruption::None {
        return Vec::new();
    }
    let grace = decision
        .trial()
        .and_then(|trial| trial.preemption()?.grace)
        .unwrap_or(Figure::slurm_default(Duration(0)));
    let kill_wait = policy
        .slurm
        .kill_wait
        .map_or(Figure::slurm_default(Duration(30)), Figure::published);
    let words = |time: Figure<Duration>| time.shown(|time| time.in_words());
    let (over, slack) = (
        grace.value.0.min(1 << 40),
        if grace.value.0 > 0 { POLL } else { 1 },
    );
    let killed = over + kill_wait.value.0.min(1 << 40);
    let mut moments = Vec::new();
    let mut at = |stage, earliest, slack, text: String| {
        moments.push(Moment {
            stage,
            earliest,
            latest: earliest + slack,
            text,
        })
    };
    at(
        Stage::Claimed,
        0,
        0,
        format!(
            "A job with a better claim needs the nodes. The grace time is {}.",
            words(grace)
        ),
    );
    if over > 0 {
        let exits = if policy.version() < Version(24, 5) {
            " If the script exits now, this Slurm release does not requeue it."
        } else {
            ""
        };
        at(
            Stage::StepsSignalled,
            0,
            1,
            format!("`srun` steps get SIGCONT and SIGTERM. The batch script gets nothing.{exits}"),
        );
    }
    if policy.slurm.send_user_signal && decision.request.has(Opt::Signal) {
        at(
            Stage::UserSignal,
            0,
            1,
            "The signal from `--signal` is sent; with `B:` it goes to the batch script.".into(),
        );
    }
    at(
        Stage::ScriptSignalled,
        over,
        slack,
        "The batch script and its steps get SIGCONT and SIGTERM.".into(),
    );
    at(
        Stage::Killed,
        killed,
        slack,
        format!(
            "After {}, whatever still runs is killed, and the other job starts.",
            words(kill_wait)
        ),
    );
    if decision.interruption == Interruption::Requeue {
        at(Stage::Restarted, killed + REQUEUE_PAUSE, slack + 5, "At the earliest, the job starts again from its first line, with the same id and `SLURM_RESTART_COUNT=1`. It may wait much longer for free nodes.".into());
    } else {
        at(
            Stage::Ended,
            killed,
            slack + 5,
            "The job ends for good as PREEMPTED.".into(),
        );
    }
    moments
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loss {
    /// Running time that has to be done again.
    pub time: Duration,
    /// What that time added to fair-share, in billing-hours.
    pub charged: Option<f64>,
}

/// The loss when the job is stopped after `ran`, with a checkpoint at every `interval`.
pub fn loss(decision: &Decision, ran: Duration, interval: Option<Duration>) -> Loss {
    let time = Duration(
        interval
            .and_then(|interval| ran.0.checked_rem(interval.0))
            .unwrap_or(ran.0),
    );
    Loss {
        time,
        charged: decision
            .trial()
            .and_then(|trial| trial.cost)
            .map(|cost| cost.rate() * time.hours()),
    }
}
