//! The queues that can be played, and the jobs that they are made of.

use std::f64::consts::LN_2;
use std::ops::Range;

pub const NODES: usize = 4;
/// The name of the reader's job.
pub const YOURS: &str = "Your job";

const FAIR_SHARE_WEIGHT: f64 = 1000.0;
const PRIORITY_PER_HOUR_WAITED: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Shared,
    /// Takes its nodes back from borrowers.
    Owner,
    Borrower,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub name: &'static str,
    pub nodes: usize,
    /// Its time limit, all of which it uses.
    pub hours: u32,
    pub submitted: u32,
    /// Its group's usage, in per cent of its share.
    pub usage: u32,
    pub claim: Claim,
    /// The nodes that it may use.
    pub pool: Range<usize>,
    /// Its group owns nodes, though perhaps not those of its pool.
    pub from_owners: bool,
    /// The first job for whose sake it has waited beside idle nodes.
    pub(super) kept_waiting_for: Option<&'static str>,
}

impl Job {
    /// One that is submitted at the start, may use every node, and has all of its share left.
    fn new(name: &'static str, nodes: usize, hours: u32) -> Self {
        Self {
            name,
            nodes,
            hours,
            submitted: 0,
            usage: 0,
            claim: Claim::Shared,
            pool: 0..NODES,
            from_owners: false,
            kept_waiting_for: None,
        }
    }

    pub(super) fn submitted_at(self, submitted: u32) -> Self {
        Self { submitted, ..self }
    }

    fn with_usage(self, usage: u32) -> Self {
        Self { usage, ..self }
    }

    fn on(self, pool: Range<usize>, claim: Claim) -> Self {
        Self {
            pool,
            claim,
            ..self
        }
    }

    /// Fair-share and waiting time.
    pub fn priority(&self, now: u32) -> u32 {
        let fair_share = (-f64::from(self.usage) / 100.0 * LN_2).exp();
        let waited = now.saturating_sub(self.submitted);
        (FAIR_SHARE_WEIGHT * fair_share) as u32 + PRIORITY_PER_HOUR_WAITED * waited
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Example {
    #[default]
    Backfill,
    OwnerReturns,
    UsedUpShare,
}

impl Example {
    pub const ALL: [Self; 3] = [Self::Backfill, Self::OwnerReturns, Self::UsedUpShare];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|example| example.name() == name)
    }

    /// Stable: links hold it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backfill => "backfill",
            Self::OwnerReturns => "owner",
            Self::UsedUpShare => "share",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Backfill => "Backfill",
            Self::OwnerReturns => "The owner returns",
            Self::UsedUpShare => "A used-up share",
        }
    }

    /// Its jobs, given your time limit and your group's usage.
    pub fn jobs(self, hours: u32, usage: u32) -> Vec<Job> {
        let yours = |nodes| Job::new(YOURS, nodes, hours).with_usage(usage);
        match self {
            Self::Backfill => backfill(yours(1)),
            Self::OwnerReturns => owner_returns(yours(1)),
            Self::UsedUpShare => used_up_share(yours(2)),
        }
    }
}

fn backfill(yours: Job) -> Vec<Job> {
    vec![
        Job::new("Long job", 2, 4),
        Job::new("Short job", 1, 2).with_usage(10),
        Job::new("Large job", 4, 2).with_usage(20),
        Job::new("Wide job", 2, 5).with_usage(60),
        yours,
    ]
}

fn owner_returns(yours: Job) -> Vec<Job> {
    const SHARED: Range<usize> = 0..2;
    const OWNED: Range<usize> = 2..NODES;
    let owners = |name, hours| Job {
        usage: 50,
        from_owners: true,
        ..Job::new(name, 2, hours)
    };
    vec![
        Job::new("Shared work", 2, 5)
            .with_usage(50)
            .on(SHARED, Claim::Shared),
        Job::new("Borrower", 1, 1)
            .with_usage(60)
            .on(OWNED, Claim::Borrower),
        yours.on(OWNED, Claim::Borrower),
        owners("Owner, shared", 2)
            .submitted_at(1)
            .on(SHARED, Claim::Shared),
        owners("Owner", 4).submitted_at(2).on(OWNED, Claim::Owner),
    ]
}

fn used_up_share(yours: Job) -> Vec<Job> {
    vec![
        Job::new("Busy group 1", 4, 2).with_usage(300),
        Job::new("Busy group 2", 4, 2).with_usage(300),
        Job::new("Busy group 3", 4, 2).with_usage(300),
        Job::new("Steady group", 4, 2)
            .with_usage(100)
            .submitted_at(1),
        yours.submitted_at(1),
    ]
}
