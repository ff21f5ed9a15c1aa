//! The job in other partitions and with other QOS, and which of those to offer.

use super::access::OPEN_FACT;
use super::ranking::Merit;
use super::site::{Habits, Ruling};
use super::suiting::Mismatch;
use super::{Case, Named, Trial, fit, partitions, ranking};
use crate::engine::finding::{Applicability, Finding, Severity};
use crate::engine::policy::{Partition, Qos};
use crate::engine::request::{Opt, Request};

const MOST_OFFERS: usize = 3;
/// Each is a whole trial.
const MOST_TRIES: usize = 64;

/// The job as if it named each other partition alone, the best first. The rules are applied anew.
pub(super) fn other_partitions<'a>(case: Case<'a, '_>, known: &[Named]) -> Vec<Trial<'a>> {
    let is_named = |partition: &Partition| {
        let mut known = known.iter();
        known.any(|named| named.partition.name == partition.name)
    };
    let written = case.request.for_routing();
    let account = case.account();
    let others = case.policy.partitions.iter();
    let mut trials: Vec<Trial> = others
        .filter(|partition| !is_named(partition))
        .map(|partition| {
            let name = partition.name_for(account.as_deref());
            let request = written.asking_for(Opt::Partition, &name);
            try_anew(case, request, &Named { name, partition })
        })
        .collect();
    ranking::sort_trials(case.policy, &mut trials, case.request.tool);
    trials
}

fn try_anew<'a>(case: Case<'a, '_>, request: Request, named: &Named<'a>) -> Trial<'a> {
    let Case { policy, facts, .. } = case;
    let ruling = Ruling::of(policy, request, facts, Habits::default());
    let ruled = Case::alone(policy, &ruling.request, &ruling.shape, facts);
    let mut trial = Trial::run(ruled, named);
    ruling.record.add_to_trial(&mut trial);
    if partitions::names(policy, &ruling.request) != [named.name.as_str()] {
        trial.mismatch = Some(Mismatch::Redirected);
    } else if ruling.record.takes_something_away() {
        trial.mismatch = trial.mismatch.or(Some(Mismatch::Altered));
    }
    trial
}

/// What would take a job that cannot run as it is.
#[derive(Default)]
pub(super) struct Offers<'a> {
    partitions: Vec<PartitionOffer>,
    qos: Vec<QosOffer<'a>>,
}

struct PartitionOffer {
    name: String,
    label: String,
}

struct QosOffer<'a> {
    qos: &'a Qos,
    /// `None` if the job stays where it is.
    partition: Option<String>,
    /// Only some accounts have it, and the reader has not said whether theirs does.
    is_open: bool,
    merit: Merit<'a>,
    price_tag: String,
}

impl<'a> Offers<'a> {
    /// `own` are the trials of the partitions that the job names.
    pub fn of(case: Case<'a, '_>, own: &[Trial<'a>], others: &[Trial<'a>]) -> Self {
        let listed = case.request.written(Opt::Partition).unwrap_or_default();
        if listed.trim_end_matches(',').contains(',') {
            return Self::default();
        }
        let fitting = others.iter().filter(|trial| trial.is_alternative());
        let offer = |trial: &Trial| PartitionOffer {
            name: trial.name.clone(),
            label: format!("Use `{}`{}", trial.name, trial.price_tag()),
        };
        let mut offers = Self {
            partitions: fitting.take(MOST_OFFERS).map(offer).collect(),
            qos: Vec::new(),
        };
        if let [own] = own {
            offers.qos = other_qos(case, own, None, MOST_TRIES);
        }
        if offers.partitions.is_empty() && offers.qos.is_empty() {
            let suited = others.iter().filter(|trial| trial.mismatch.is_none());
            let tries = MOST_TRIES / suited.clone().count().max(1);
            let each = suited.flat_map(|trial| other_qos(case, trial, Some(&trial.name), tries));
            offers.qos = best_of(each.collect());
        }
        offers
    }

    pub fn add_to(&self, request: &Request, mut finding: Finding) -> Finding {
        if !finding.verdict.is_no() {
            return finding;
        }
        for offer in &self.qos {
            finding = offer.add_to(request, finding);
        }
        let is_sure = self.partitions.len() == 1
            && finding.is(&fit::NO_SUCH_GPU)
            && !request.has(Opt::Partition);
        for PartitionOffer { name, label } in &self.partitions {
            let edits = request.with_value(Opt::Partition, name);
            finding = finding.with_fix(Applicability::if_sure(is_sure), label, edits);
        }
        finding
    }
}

/// The QOS with which the job would run in this partition, and be no easier to stop.
fn other_qos<'a>(
    case: Case<'a, '_>,
    present: &Trial<'a>,
    moved_to: Option<&str>,
    tries: usize,
) -> Vec<QosOffer<'a>> {
    let named = Named {
        name: present.name.clone(),
        partition: present.partition,
    };
    let mut written = case.request.for_routing();
    if let Some(name) = moved_to {
        written = written.asking_for(Opt::Partition, name);
    }
    let can_be_chosen = |qos: &&Qos| qos.can_be_chosen();
    let offer = |qos: &'a Qos| {
        let trial = try_anew(case, written.asking_for(Opt::Qos, &qos.name), &named);
        let is_open = qos.access.as_ref().is_some_and(|fact| {
            trial.asks.iter().all(|asked| asked == fact) && case.facts.answer(fact).is_none()
        });
        let is_harmless = |finding: &Finding| {
            finding.severity == Severity::Note || (is_open && finding.is(&OPEN_FACT))
        };
        let was_preemptible = moved_to.is_none() && trial.preemption == present.preemption;
        let is_good = trial.findings.iter().all(is_harmless)
            && trial.qos_rules == Some(qos)
            && (trial.preemption.is_none() || was_preemptible)
            && !matches!(
                trial.mismatch,
                Some(Mismatch::Redirected | Mismatch::Altered)
            )
            && (moved_to.is_none() || trial.restart_demand.is_none());
        is_good.then(|| QosOffer {
            merit: Merit::of_trial(case.policy, &trial, case.request.tool),
            price_tag: trial.price_tag(),
            qos,
            partition: moved_to.map(String::from),
            is_open: !trial
                .findings
                .iter()
                .all(|its| its.severity == Severity::Note),
        })
    };
    let candidates = case.policy.qos.iter().filter(can_be_chosen).take(tries);
    best_of(candidates.filter_map(offer).collect())
}

fn best_of(mut offers: Vec<QosOffer>) -> Vec<QosOffer> {
    ranking::sort_by_merit(&mut offers, |offer| offer.merit);
    offers.truncate(MOST_OFFERS);
    offers
}

impl QosOffer<'_> {
    fn add_to(&self, request: &Request, finding: Finding) -> Finding {
        let name = &self.qos.name;
        let mut edits = request.with_value(Opt::Qos, name);
        let mut label = format!("Use QOS `{name}`");
        if let Some(partition) = &self.partition {
            let moving = request.with_value(Opt::Partition, partition);
            if edits.is_empty() || moving.is_empty() {
                return finding;
            }
            edits.extend(moving);
            label = format!("Use `{partition}` with QOS `{name}`");
        }
        label += &self.price_tag;
        if self.is_open {
            label += ", if it is granted to you";
        }
        if finding.fixes.iter().any(|fix| fix.edits == edits) {
            return finding;
        }
        finding.offer(label, edits)
    }
}
