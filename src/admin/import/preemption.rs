//! Whose jobs can be stopped for whose, by partition tier or by QOS.

use super::accounts::Grants;
use super::draft::Draft;
use super::record::{Record, Result};
use super::source::{Sight, SourcePartition};
use super::survey::Survey;
use crate::engine::policy::{Figure, Interruption, Preemption};
use crate::engine::units::Duration;
use std::collections::{BTreeMap, BTreeSet};

/// How many jobs share a CPU under a bare `OverSubscribe=FORCE` or `YES`.
const DEFAULT_SHARERS: &str = "4";

/// `PreemptType`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scheme {
    Off,
    ByTier,
    ByQos,
    Unseen,
}

pub struct Preemptions<'a> {
    survey: &'a Survey,
    scheme: Scheme,
    /// The highest tier of the partitions that each node is in.
    highest_tiers: BTreeMap<String, u64>,
    /// There are partitions whose tier the sources do not give.
    has_unseen_tiers: bool,
    /// The QOS that another QOS may preempt.
    victims: BTreeSet<String>,
    /// Some QOS is preempted, and nothing shows whether it is somebody's default.
    default_may_yield: bool,
}

impl<'a> Preemptions<'a> {
    pub fn of(survey: &'a Survey, partitions: &[SourcePartition], grants: Option<&Grants>) -> Self {
        let scheme = match survey
            .settings
            .text("PreemptType")
            .map(str::to_lowercase)
            .as_deref()
        {
            None if !survey.shows("PreemptType") => Scheme::Unseen,
            None | Some("preempt/none") => Scheme::Off,
            Some("preempt/partition_prio") => Scheme::ByTier,
            Some("preempt/qos") => Scheme::ByQos,
            Some(_) => Scheme::Unseen,
        };
        let mut highest_tiers = BTreeMap::new();
        for partition in partitions {
            for host in &partition.hosts {
                let highest = highest_tiers.entry(host.clone()).or_insert(0);
                *highest = partition.tier.max(*highest);
            }
        }
        let whole = partitions
            .iter()
            .filter(|known| known.sight == Sight::Whole);
        let whole: BTreeSet<&str> = whole.map(|known| known.name).collect();
        let mut of_nodes = survey
            .node_lines
            .iter()
            .flat_map(|node| node.list("Partitions"));
        let mut victims = BTreeSet::new();
        for qos in &survey.qos {
            let others = qos.list("Preempt").filter(|name| !qos.is("Name", name));
            victims.extend(others.map(str::to_lowercase));
        }
        let some_yield =
            !victims.is_empty() || is_within(&survey.settings) || survey.qos.iter().any(is_within);
        Self {
            survey,
            default_may_yield: some_yield && grants.is_none(),
            scheme,
            highest_tiers,
            has_unseen_tiers: whole.len() < partitions.len()
                || of_nodes.any(|name| !whole.contains(name)),
            victims,
        }
    }

    pub fn of_partition(&self, partition: &SourcePartition) -> Result<Option<Preemption>> {
        let record = partition.record;
        let is_higher = |host| self.highest_tiers.get(host) > Some(&partition.tier);
        let is_outranked = partition.hosts.iter().any(is_higher);
        let mode = self.mode(record);
        let mode = match self.scheme {
            Scheme::Off => Interruption::None,
            Scheme::ByQos if self.shows_victims() && !self.default_may_yield => Interruption::None,
            Scheme::ByTier if partition.sight == Sight::Glimpsed => Interruption::Unknown,
            Scheme::ByTier if mode == Interruption::None || is_outranked => mode,
            Scheme::ByTier if !self.has_unseen_tiers => Interruption::None,
            Scheme::Unseen if mode != Interruption::None && is_outranked => mode,
            _ => Interruption::Unknown,
        };
        // Under `GANG`, a higher tier pushes a lower one aside even where tiers do not decide preemption.
        let is_shadowed = is_outranked
            && self.scheme != Scheme::ByTier
            && self.survey.settings.is("PreemptMode", "GANG");
        if mode == Interruption::None && (is_shadowed || self.takes_turns(record, "FORCE")) {
            return Ok(Some(bare(Interruption::Suspend)));
        }
        // Only jobs with `--oversubscribe` take turns, which a policy cannot say.
        if mode == Interruption::None && self.takes_turns(record, "YES") {
            return Ok(Some(bare(Interruption::Unknown)));
        }
        self.described(mode, record.number("GraceTime")?.map(Duration))
    }

    /// `record` is `None` for a QOS that a partition names, but that `sacctmgr` did not show.
    pub fn of_qos(&self, name: &str, record: Option<&Record>) -> Result<Option<Preemption>> {
        if matches!(self.scheme, Scheme::Off | Scheme::ByTier) {
            return Ok(None);
        }
        let Some(record) = record else {
            return Ok(Some(bare(Interruption::Unknown)));
        };
        if !self.victims.contains(name) && !is_within(record) && !is_within(&self.survey.settings) {
            let may_be_within = self.shows_victims() && !record.has("PreemptMode");
            return Ok(may_be_within.then(|| bare(Interruption::Unknown)));
        }
        let mode = match self.mode(record) {
            _ if !record.has("PreemptMode") => Interruption::Unknown,
            // Slurm picks such a job, and no mode says what then.
            Interruption::None => Interruption::Unknown,
            mode => mode,
        };
        self.described(mode, record.time("GraceTime")?)
    }

    fn shows_victims(&self) -> bool {
        let qos = &self.survey.qos;
        qos.first().is_some_and(|qos| qos.has("Preempt"))
    }

    /// Under `GANG`, jobs that share CPUs are suspended in turn. `wanted` is a value of `OverSubscribe`.
    fn takes_turns(&self, partition: &Record, wanted: &str) -> bool {
        let sharing = partition.text(partition.which(&["OverSubscribe", "Shared"]));
        let sharing = sharing.unwrap_or_default();
        let (rule, sharers) = sharing
            .split_once(':')
            .unwrap_or((sharing, DEFAULT_SHARERS));
        self.survey.settings.is("PreemptMode", "GANG")
            && rule.eq_ignore_ascii_case(wanted)
            && sharers != "1"
    }

    /// The record's own `PreemptMode`, or else the cluster's.
    fn mode(&self, record: &Record) -> Interruption {
        let is_own = record.text("PreemptMode").is_some() && !record.is("PreemptMode", "cluster");
        let source = if is_own {
            record
        } else {
            &self.survey.settings
        };
        let is = |words: &[&str]| source.is_any("PreemptMode", words);
        if is(&["CANCEL"]) {
            Interruption::Cancel
        } else if is(&["REQUEUE"]) {
            Interruption::Requeue
        } else if is(&["SUSPEND", "ON"]) {
            Interruption::Suspend
        } else if is(&["UNKNOWN"]) || (!is_own && !self.survey.shows("PreemptMode")) {
            Interruption::Unknown
        } else {
            Interruption::None
        }
    }

    fn described(&self, mode: Interruption, grace: Option<Duration>) -> Result<Option<Preemption>> {
        let exempt_time = self.survey.settings.time("PreemptExemptTime")?;
        let exempt_time = exempt_time.filter(|&time| time.0 > 0 && time != Duration::UNLIMITED);
        Ok(match mode {
            Interruption::None => None,
            Interruption::Unknown => Some(bare(mode)),
            Interruption::Suspend => Some(Preemption {
                exempt_time,
                ..bare(mode)
            }),
            Interruption::Requeue | Interruption::Cancel => Some(Preemption {
                grace: Some(Figure::published(grace.unwrap_or_default())),
                exempt_time,
                ..bare(mode)
            }),
        })
    }

    /// What a partition or QOS that the policy has already is left with.
    pub fn settle(
        &self,
        old: Option<&Preemption>,
        seen: Option<Preemption>,
        place: &str,
        draft: &mut Draft,
    ) -> Option<Preemption> {
        let is_stated = |preemption: &&Preemption| preemption.mode != Interruption::Unknown;
        match (old.filter(is_stated), seen) {
            (stated, Some(seen)) if seen.mode == Interruption::Unknown => {
                // The policy may know from fuller sources, or from its admin.
                let knows_better = stated.is_some()
                    || self.scheme == Scheme::Unseen
                    || (self.scheme == Scheme::ByQos && draft.had_qos_preemption);
                if knows_better {
                    old.cloned()
                } else {
                    Some(seen)
                }
            }
            (Some(stated), Some(seen)) => Some(Preemption {
                only_with_flag: stated.only_with_flag,
                ..seen
            }),
            (Some(stated), None) if self.survey.may_have_plugin() => {
                draft.notes.kept.push(format!("{place}: preemption"));
                Some(stated.clone())
            }
            (_, seen) => seen,
        }
    }
}

/// Jobs of one QOS may preempt each other.
fn is_within(record: &Record) -> bool {
    record.is("PreemptMode", "WITHIN")
}

fn bare(mode: Interruption) -> Preemption {
    Preemption {
        mode,
        ..Preemption::default()
    }
}
