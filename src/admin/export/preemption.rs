//! The one way of preempting that Slurm allows a cluster, and the tiers that it needs.

use super::layout::Layout;
use crate::engine::policy::rule::Action;
use crate::engine::policy::{Capacity, Interruption, Partition, Policy, Preemption, Qos};
use crate::engine::text::code;
use crate::engine::units::Duration;

/// Below Slurm's default of 1.
pub const LOWEST_TIER: u64 = 0;

/// `PreemptType`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Off,
    ByTier,
    ByQos,
}

pub struct Plan<'a> {
    policy: &'a Policy,
    pub scheme: Scheme,
    /// What happens to each kind of job that the scheme preempts.
    victims: Vec<Preemption>,
    /// `GANG`, under which a higher tier pauses a lower one even where QOS decide preemption.
    pauses: bool,
    /// `PreemptExemptTime` of the cluster, if all victims have the same.
    pub exempt_time: Option<Duration>,
    /// What is added to every public tier, to make room for spare capacity below them.
    pub lift: u64,
    highest_tier: u64,
    lowest_owner: Option<&'a Partition>,
}

/// `PreemptMode`, if it is known that jobs are preempted.
pub fn mode_word(mode: Interruption) -> Option<&'static str> {
    match mode {
        Interruption::None | Interruption::Unknown => None,
        Interruption::Suspend => Some("SUSPEND"),
        Interruption::Requeue => Some("REQUEUE"),
        Interruption::Cancel => Some("CANCEL"),
    }
}

fn known(preemption: &Option<Preemption>) -> Option<&Preemption> {
    preemption
        .as_ref()
        .filter(|it| mode_word(it.mode).is_some())
}

fn of_spare_capacity(policy: &Policy) -> Vec<Preemption> {
    let mut all = Vec::new();
    for rule in policy.rules.iter().filter(|rule| rule.is_in_force()) {
        if let Action::Spare(spare) = &rule.then
            && mode_word(spare.interruption).is_some()
        {
            all.push(Preemption {
                mode: spare.interruption,
                ..Preemption::default()
            });
        }
    }
    all
}

impl<'a> Plan<'a> {
    pub fn of(layout: &Layout<'a>) -> Self {
        let policy = layout.policy;
        let in_force = || policy.partitions.iter().filter(|one| !one.staged);
        let mut by_tier = of_spare_capacity(policy);
        let needs_room = !by_tier.is_empty()
            && in_force().any(|one| one.tier() == LOWEST_TIER && known(&one.preemption).is_none());
        by_tier.extend(in_force().filter_map(|one| known(&one.preemption).cloned()));
        let by_qos = policy.qos.iter().filter_map(|qos| known(&qos.preemption));
        let by_qos: Vec<Preemption> = by_qos.cloned().collect();

        let pauses = |all: &[Preemption]| all.iter().any(|it| it.mode == Interruption::Suspend);
        let tiers_pause = pauses(&by_tier);
        let (scheme, victims) = if by_tier.is_empty() && by_qos.is_empty() {
            (Scheme::Off, Vec::new())
        } else if by_qos.is_empty() || by_tier.iter().any(|victim| victim.mode.stops()) {
            (Scheme::ByTier, by_tier)
        } else {
            (Scheme::ByQos, by_qos)
        };
        let first = victims.first().and_then(|victim| victim.exempt_time);
        let owners = in_force().filter(|one| one.capacity == Capacity::Owner);
        Self {
            policy,
            scheme,
            exempt_time: first.filter(|_| victims.iter().all(|it| it.exempt_time == first)),
            pauses: tiers_pause || pauses(&victims),
            victims,
            lift: u64::from(needs_room && scheme == Scheme::ByTier),
            highest_tier: in_force().map(Partition::tier).max().unwrap_or(1),
            lowest_owner: owners.min_by_key(|owner| owner.tier()),
        }
    }

    /// The cluster's `PreemptMode`, which Slurm wants even where every victim has its own.
    pub fn cluster_mode(&self) -> &'static str {
        let has = |mode| self.victims.iter().any(|victim| victim.mode == mode);
        if self.scheme == Scheme::Off {
            "OFF"
        } else if self.pauses {
            "SUSPEND,GANG"
        } else if has(Interruption::Requeue) {
            "REQUEUE"
        } else {
            "CANCEL"
        }
    }

    pub fn of_partition<'p>(&self, partition: &'p Partition) -> Option<&'p Preemption> {
        known(&partition.preemption)
            .filter(|it| self.scheme == Scheme::ByTier || it.mode == Interruption::Suspend)
    }

    pub fn of_qos<'q>(&self, qos: &'q Qos) -> Option<&'q Preemption> {
        known(&qos.preemption).filter(|_| self.scheme == Scheme::ByQos)
    }

    /// An exempt time that the cluster's setting does not give, so that a QOS must.
    pub fn own_exempt_time(&self, preemption: Option<&Preemption>) -> Option<Duration> {
        preemption?
            .exempt_time
            .filter(|_| self.exempt_time.is_none())
    }

    pub fn tier(&self, partition: &Partition) -> u64 {
        self.unlifted_tier(partition) + self.lift
    }

    fn unlifted_tier(&self, partition: &Partition) -> u64 {
        if self.is_lowered(partition) {
            LOWEST_TIER
        } else {
            partition.tier()
        }
    }

    /// The policy gives it no tier, and in the default one it would not yield.
    fn is_lowered(&self, partition: &Partition) -> bool {
        let tier = partition.tier();
        self.of_partition(partition).is_some()
            && partition.tier.is_none()
            && (tier >= self.highest_tier || self.blocked_owner(partition, tier).is_some())
    }

    /// An owner's partition that cannot take its nodes back from a borrower in this tier.
    fn blocked_owner(&self, partition: &Partition, tier: u64) -> Option<&Partition> {
        let is_borrowed = partition.capacity == Capacity::Borrowed;
        self.lowest_owner
            .filter(|owner| is_borrowed && owner.tier() <= tier)
    }

    pub fn notes_on_partition(&self, partition: &Partition) -> Vec<String> {
        let name = code(&partition.name);
        let exported = self.of_partition(partition);
        let mut notes = Vec::from_iter(shortfall(&name, &partition.preemption, exported));
        if exported.is_none() {
            if self.scheme == Scheme::ByQos && self.pauses && partition.tier() < self.highest_tier {
                notes.push(format!(
                    "Give {name} no node of a partition with a higher `tier`: under `GANG`, that would pause its jobs."
                ));
            }
            return notes;
        }
        let tier = self.unlifted_tier(partition);
        if self.is_lowered(partition) {
            notes.push(format!(
                "{name} gets a lower tier than the others, or nothing could preempt its jobs. Write `tier = 0` in the policy, so that the checker also tries it last in a list."
            ));
        }
        if let Some(owner) = self.blocked_owner(partition, tier) {
            notes.push(format!(
                "A job in {} cannot preempt one in {name}, since its `tier` is no higher.",
                code(&owner.name)
            ));
        } else if tier >= self.highest_tier && !self.policy.cluster.unlisted_partitions {
            notes.push(format!(
                "No partition has a higher `tier` than {name}, so nothing preempts its jobs."
            ));
        }
        notes
    }

    pub fn note_on_qos(&self, qos: &Qos) -> Option<String> {
        let name = format!("QOS {}", code(&qos.name));
        shortfall(&name, &qos.preemption, self.of_qos(qos))
    }
}

/// Where Slurm will do other than the policy says.
fn shortfall(
    name: &str,
    stated: &Option<Preemption>,
    exported: Option<&Preemption>,
) -> Option<String> {
    let stated = stated.as_ref()?;
    match stated.mode {
        Interruption::None => None,
        Interruption::Unknown => Some(format!(
            "The policy does not say whether jobs of {name} are preempted, so this export does not preempt them."
        )),
        _ if exported.is_none() => Some(format!(
            "The preemption of {name} is not exported. Slurm preempts by partition or by QOS, and the policy has both."
        )),
        _ => stated.only_with_flag.then(|| format!(
            "Slurm has no setting for `only_with_flag` of {name}: `JobRequeue` decides for a job without `--requeue`. A rule with `default = {{ requeue = false }}` would do it."
        )),
    }
}
