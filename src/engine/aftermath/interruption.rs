//! What happens, second by second, when a running job is preempted, and what it costs.

use crate::engine::policy::{Figure, Interruption, Policy};
use crate::engine::request::Opt;
use crate::engine::routing::Decision;
use crate::engine::units::{Duration, Version};

// All in seconds.
/// What Slurm does "at once" can take this long.
const AT_ONCE: u64 = 1;
/// The controller looks for the end of a grace time about this often.
const POLL: u64 = 30;
/// Clearing a killed job away can take this long.
const CLEAN_UP: u64 = 5;
/// A requeued job may not start again for this long.
const REQUEUE_PAUSE: u64 = 120;
/// Longer waits, such as an unlimited one, count as this, so that they can be added up.
const LONGEST_WAIT: u64 = 1 << 40;

const DEFAULT_GRACE: Duration = Duration(0);
const DEFAULT_KILL_WAIT: Duration = Duration(30);
/// From this release on, a job that exits during its grace time is requeued all the same.
const REQUEUES_EARLY_EXITS: Version = Version(24, 5);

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

/// Empty unless preemption is known to stop the job.
pub fn timeline(policy: &Policy, decision: &Decision) -> Vec<Moment> {
    if !decision.interruption.stops() {
        return Vec::new();
    }
    let waits = Waits::new(policy, decision);
    let mut stages = vec![Stage::Claimed];
    if waits.has_grace() {
        stages.push(Stage::StepsSignalled);
    }
    if policy.slurm.send_user_signal && decision.request.has(Opt::Signal) {
        stages.push(Stage::UserSignal);
    }
    stages.push(Stage::ScriptSignalled);
    stages.push(Stage::Killed);
    stages.push(match decision.interruption {
        Interruption::Requeue => Stage::Restarted,
        _ => Stage::Ended,
    });
    let moment = |stage| Moment {
        stage,
        earliest: waits.earliest(stage),
        latest: waits.earliest(stage) + waits.slack(stage),
        text: describe(stage, &waits, policy.version()),
    };
    stages.into_iter().map(moment).collect()
}

/// How long Slurm waits before it signals the script, and then before it kills.
struct Waits {
    grace: Figure<Duration>,
    kill: Figure<Duration>,
}

impl Waits {
    fn new(policy: &Policy, decision: &Decision) -> Self {
        let grace = decision
            .trial()
            .and_then(|trial| trial.preemption.as_ref()?.grace);
        let kill = policy.slurm.kill_wait.map(Figure::published);
        Self {
            grace: grace.unwrap_or(Figure::slurm_default(DEFAULT_GRACE)),
            kill: kill.unwrap_or(Figure::slurm_default(DEFAULT_KILL_WAIT)),
        }
    }

    fn has_grace(&self) -> bool {
        self.grace.value.0 > 0
    }

    fn earliest(&self, stage: Stage) -> u64 {
        let signalled = self.grace.value.0.min(LONGEST_WAIT);
        let killed = signalled + self.kill.value.0.min(LONGEST_WAIT);
        match stage {
            Stage::Claimed | Stage::StepsSignalled | Stage::UserSignal => 0,
            Stage::ScriptSignalled => signalled,
            Stage::Killed | Stage::Ended => killed,
            Stage::Restarted => killed + REQUEUE_PAUSE,
        }
    }

    /// How much later than its earliest a stage can come.
    fn slack(&self, stage: Stage) -> u64 {
        let noticed = if self.has_grace() { POLL } else { AT_ONCE };
        match stage {
            Stage::Claimed => 0,
            Stage::StepsSignalled | Stage::UserSignal => AT_ONCE,
            Stage::ScriptSignalled | Stage::Killed => noticed,
            Stage::Restarted | Stage::Ended => noticed + CLEAN_UP,
        }
    }
}

fn describe(stage: Stage, waits: &Waits, version: Version) -> String {
    let in_words = |wait: Figure<Duration>| wait.shown(|time| time.in_words());
    match stage {
        Stage::Claimed => format!(
            "A job with a better claim needs the nodes. The grace time is {}.",
            in_words(waits.grace)
        ),
        Stage::StepsSignalled => {
            let mut text =
                "`srun` steps get SIGCONT and SIGTERM. The batch script gets nothing.".to_owned();
            if version < REQUEUES_EARLY_EXITS {
                text += " If the script exits now, this Slurm release does not requeue it.";
            }
            text
        }
        Stage::UserSignal => {
            "The signal from `--signal` is sent; with `B:` it goes to the batch script.".into()
        }
        Stage::ScriptSignalled => "The batch script and its steps get SIGCONT and SIGTERM.".into(),
        Stage::Killed => format!(
            "After {}, whatever still runs is killed, and the other job starts.",
            in_words(waits.kill)
        ),
        Stage::Restarted => String::from(
            "At the earliest, the job starts again from its first line, with the same id and \
             `SLURM_RESTART_COUNT=1`. It may wait much longer for free nodes.",
        ),
        Stage::Ended => "The job ends for good as PREEMPTED.".into(),
    }
}

/// The running time that has to be done again when a job is stopped after `ran`, with a checkpoint at every `interval`.
pub fn loss(ran: Duration, interval: Option<Duration>) -> Duration {
    let since_checkpoint = interval.and_then(|interval| ran.0.checked_rem(interval.0));
    since_checkpoint.map_or(ran, Duration)
}
