//! A request, the reader's account facts and a policy give a decision with ordered reasons.

pub mod access;
pub mod cost;
mod facts;
pub mod fit;
pub mod limits;
mod packing;
pub mod partitions;
pub mod placement;
pub mod plausibility;
pub mod requirements;
pub mod suiting;

pub use facts::{Facts, MEMBER, is_fact, question};

use super::finding::{Finding, Verdict, worst};
use super::policy::{Figure, Interruption, Partition, Placement, Policy, Preemption, Qos};
use super::request::shape::{MemoryRequest, Shape};
use super::request::{Opt, Request, Setting};
use super::text::code;
use super::unchecked::Unchecked;
use super::units::Duration;
use cost::Cost;
use fit::Allocation;

/// A rule that took part in the decision.
#[derive(Clone, Debug)]
pub struct Reason {
    pub text: String,
    pub docs: Option<String>,
}

/// What the rules of routing look at.
#[derive(Clone, Copy)]
pub struct Case<'a, 'job> {
    pub policy: &'a Policy,
    pub request: &'job Request,
    pub shape: &'job Shape,
    pub facts: &'job Facts,
}

/// The job in one partition.
#[derive(Clone, Debug)]
pub struct Trial<'a> {
    pub name: String,
    pub partition: &'a Partition,
    pub qos: Option<String>,
    pub qos_rules: Option<&'a Qos>,
    pub time: Option<Figure<Duration>>,
    pub memory: Option<Figure<MemoryRequest>>,
    pub allocation: Allocation,
    pub cost: Option<Cost>,
    pub findings: Vec<Finding>,
    pub reasons: Vec<Reason>,
    /// What the policy has no figure for.
    pub unchecked: Vec<Unchecked>,
    /// Why the job does not belong here, even if it runs.
    pub mismatch: Option<suiting::Mismatch>,
    /// The facts that matter here.
    pub asks: Vec<String>,
    /// It broke a limit that `EnforcePartLimits=ALL` holds against a whole list of partitions.
    pub breaks_list: bool,
}

impl<'a> Trial<'a> {
    pub fn run(case: Case<'a, '_>, name: &str, partition: &'a Partition) -> Self {
        let mut trial = Self {
            name: name.into(),
            partition,
            qos: None,
            qos_rules: None,
            time: None,
            memory: None,
            allocation: Allocation::default(),
            cost: None,
            findings: Vec::new(),
            reasons: Vec::new(),
            unchecked: Vec::new(),
            mismatch: suiting::mismatch(case, partition),
            asks: Vec::new(),
            breaks_list: false,
        };
        access::check(case, &mut trial);
        requirements::check(case, &mut trial);
        limits::check_time(case, &mut trial);
        fit::check(case, &mut trial);
        limits::check_quotas(case, &mut trial);
        plausibility::check(case, &mut trial);
        let usage_factor = partition.usage_factor.unwrap_or(1.0)
            * trial
                .qos_rules
                .and_then(|qos| qos.usage_factor)
                .unwrap_or(1.0);
        trial.cost = Cost::of(
            &trial.allocation,
            partition.billing.as_ref(),
            &case.policy.slurm,
            usage_factor,
        );
        trial
    }

    pub fn verdict(&self) -> Verdict {
        worst(&self.findings)
    }

    fn because(&mut self, text: String) {
        self.reasons.push(Reason {
            text,
            docs: self.partition.docs.clone(),
        });
    }

    fn raise(&mut self, finding: Finding) {
        let docs = finding.docs.clone().or_else(|| self.partition.docs.clone());
        self.findings.push(finding.see(&docs));
    }

    /// A QOS's own preemption wins over the partition's.
    pub fn preemption(&self) -> Option<&'a Preemption> {
        let of_qos = self.qos_rules.and_then(|qos| qos.preemption.as_ref());
        of_qos
            .or(self.partition.preemption.as_ref())
            .filter(|preemption| preemption.mode != Interruption::None)
    }

    pub fn shown_name(&self) -> String {
        code(&self.name)
            + if self.partition.illustrative {
                " (illustrative)"
            } else {
                ""
            }
    }
}

#[derive(Clone, Debug)]
pub struct Decision<'a> {
    pub request: Request,
    pub shape: Shape,
    /// The partitions as named, or the default.
    pub named: Vec<String>,
    /// The named partitions that would take the job, or else the one that comes closest.
    pub trials: Vec<Trial<'a>>,
    /// Every other partition.
    pub others: Vec<Trial<'a>>,
    pub may_requeue: bool,
    /// The active automatic placements that it qualifies for.
    pub spare_capacity: Vec<&'a Placement>,
    /// The worst that preemption can do.
    pub interruption: Interruption,
    pub reasons: Vec<Reason>,
    pub unchecked: Vec<Unchecked>,
    pub verdict: Verdict,
}

impl<'a> Decision<'a> {
    pub fn trial(&self) -> Option<&Trial<'a>> {
        self.trials.first()
    }

    /// Without a partition that the policy describes, nothing is known of preemption either.
    pub fn known_interruption(&self) -> Option<Interruption> {
        let is_open = self.interruption == Interruption::None
            && self.unchecked.contains(&Unchecked::Partition);
        (!is_open).then_some(self.interruption)
    }

    /// What the job is given, or what it asks for where its partition is not known.
    pub fn allocation(&self) -> Allocation {
        self.trial().map_or_else(
            || packing::unplaced(&self.shape),
            |trial| trial.allocation.clone(),
        )
    }

    /// The time limit, unless it turns on which of several partitions starts the job.
    pub fn time(&self) -> Option<Figure<Duration>> {
        let shared = self.trial()?.time.filter(|time| {
            self.trials
                .iter()
                .all(|trial| trial.time.is_some_and(|other| other.value == time.value))
        });
        self.request
            .time(Opt::Time)
            .map(Figure::published)
            .or(shared)
    }
}

pub fn decide<'a>(
    policy: &'a Policy,
    request: Request,
    facts: &Facts,
    findings: &mut Vec<Finding>,
) -> Decision<'a> {
    let mut own = Vec::new();
    let shape = Shape::of(&request, policy.version(), &mut own);
    let asked = request
        .first_span(Opt::REQUEUEING)
        .map(|_| !request.has(Opt::NoRequeue));
    let may_requeue = request.is_batch() && asked.unwrap_or(policy.job_requeue().value);
    let mut decision = Decision {
        request,
        shape,
        named: Vec::new(),
        trials: Vec::new(),
        others: Vec::new(),
        may_requeue,
        spare_capacity: Vec::new(),
        interruption: Interruption::None,
        reasons: Vec::new(),
        unchecked: Vec::new(),
        verdict: Verdict::Runs,
    };
    partitions::choose(policy, facts, &mut decision, &mut own);
    placement::place(policy, &mut decision, &mut own);
    limits::check_controller(policy, &decision.request, &mut own);
    let only_the_cluster_knows = |setting: &&Setting| {
        own.iter()
            .any(|finding| finding.is(&limits::NOT_CHECKED) && finding.span == Some(setting.span))
    };
    let settings = decision
        .request
        .settings
        .iter()
        .filter(only_the_cluster_knows);
    decision
        .unchecked
        .extend(settings.map(|setting| Unchecked::Option(setting.option.name())));
    decision.verdict = worst(&own);
    findings.append(&mut own);
    decision
}
