//! The job in one partition, step by step.

use super::account::{self, Membership};
use super::amounts::Resource;
use super::ceilings::Ceilings;
use super::charge::{Charged, Unpriced};
use super::cost::Cost;
use super::outcome::{self, Obstacle, Stage};
use super::qos::{self, Choice};
use super::site::RestartDemand;
use super::suiting::{self, Mismatch};
use super::{
    Allocation, Case, Grant, Named, Reason, access, amounts, bounds, fit, limits, memory, merging,
    plausibility, preemption, time, unmodelled,
};
use crate::engine::finding::{Finding, Verdict, worst};
use crate::engine::policy::{Figure, Partition, Preemption, Qos, Standing};
use crate::engine::request::shape::MemoryRequest;
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;

#[derive(Clone, Debug)]
pub struct Trial<'a> {
    pub name: String,
    pub partition: &'a Partition,
    /// `None` if it is not known. Empty, as Slurm shows it, if the job gets none.
    pub qos: Option<String>,
    pub qos_rules: Option<&'a Qos>,
    pub time: Option<Figure<Duration>>,
    /// The most time that all its limits allow.
    pub longest_time: Duration,
    /// Nothing gives the job a time limit until it starts and gets the partition's longest.
    pub(super) is_timed_late: bool,
    pub memory: Option<Figure<MemoryRequest>>,
    pub(super) default_cpus_per_gpu: Option<Figure<u64>>,
    /// The least that it is given.
    pub allocation: Allocation,
    /// `None` if that turns on node sizes that the policy lacks.
    pub grant: Option<Grant>,
    /// What Slurm counts for fair-share.
    pub cost: Option<Cost>,
    /// What the centre bills.
    pub charge: Charged<'a>,
    /// `None` if the job is never preempted.
    pub preemption: Option<Preemption>,
    pub findings: Vec<Finding>,
    pub reasons: Vec<Reason>,
    /// What the policy has no figure for.
    pub unchecked: Vec<Unchecked>,
    /// Why the job does not belong here, even if it runs.
    pub mismatch: Option<Mismatch>,
    pub restart_demand: Option<RestartDemand<'a>>,
    /// The facts that matter here.
    pub asks: Vec<String>,
    /// They join the findings once their outcome is settled.
    pub(super) obstacles: Vec<Obstacle>,
}

impl<'a> Trial<'a> {
    /// The job as if it named this partition alone.
    pub fn run(case: Case<'a, '_>, named: &Named<'a>) -> Self {
        let mut trial = Self::unsettled(case, named);
        outcome::settle(case, std::slice::from_mut(&mut trial));
        trial
    }

    /// Tries each account and QOS that the job may get.
    pub(super) fn unsettled(case: Case<'a, '_>, named: &Named<'a>) -> Self {
        let mut start = Self::new(case, named);
        access::check(case, &mut start);
        let mut attempts = Vec::new();
        for membership in account::memberships(case, &mut start) {
            for choice in qos::choices(case, membership.as_ref()) {
                let mut attempt = start.clone();
                attempt.proceed(case, membership.as_ref(), choice);
                attempts.push(attempt);
            }
        }
        merging::merge(case, attempts).unwrap_or(start)
    }

    fn proceed(&mut self, case: Case<'a, '_>, membership: Option<&Membership>, choice: Choice<'a>) {
        qos::check(case, self, membership, &choice);
        let ceilings = Ceilings::of(case, self, membership);
        let mut shape = bounds::check(case, self);
        let asked = amounts::asked(case, self, &shape);
        time::check(case, self, &ceilings, &asked);
        memory::apply(case, self, &mut shape);
        let allocations = fit::check(case, self, shape, &ceilings, &asked);
        if self.mismatch == Some(Mismatch::ForWholeNodes) && self.fills_nodes(case.request) {
            self.mismatch = None;
        }
        limits::check(case, self, &ceilings, &asked, &allocations);
        plausibility::check(case, self);
        unmodelled::check(case, self, &ceilings);
        self.preemption = preemption::of(case, self, &ceilings);
    }

    fn new(case: Case, named: &Named<'a>) -> Self {
        Self {
            name: named.name.clone(),
            partition: named.partition,
            qos: None,
            qos_rules: None,
            time: None,
            longest_time: Duration::UNLIMITED,
            is_timed_late: false,
            memory: None,
            default_cpus_per_gpu: None,
            allocation: Allocation::default(),
            grant: None,
            cost: None,
            charge: Err(Unpriced::DoesNotRun),
            preemption: None,
            findings: Vec::new(),
            reasons: Vec::new(),
            unchecked: Vec::new(),
            mismatch: suiting::mismatch(case, named.partition),
            restart_demand: None,
            asks: Vec::new(),
            obstacles: Vec::new(),
        }
    }

    pub fn verdict(&self) -> Verdict {
        worst(&self.findings)
    }

    pub fn named_qos(&self) -> Option<&str> {
        self.qos.as_deref().filter(|name| !name.is_empty())
    }

    pub fn shown_name(&self) -> String {
        code(&self.name) + self.partition.standing_of_name().mark()
    }

    pub(super) fn because(&mut self, text: String) {
        self.reasons.push(Reason {
            text,
            docs: self.partition.docs.clone(),
        });
    }

    pub(super) fn raise(&mut self, finding: Finding) {
        let docs = finding.docs.clone().or_else(|| self.partition.docs.clone());
        self.findings.push(finding.see(&docs));
    }

    pub(super) fn obstruct(&mut self, stage: Stage, finding: Finding) {
        self.obstacles.push(Obstacle { stage, finding });
    }

    /// An illustrative figure can warn, never refuse.
    pub(super) fn obstruct_if_published(
        &mut self,
        standing: Standing,
        stage: Stage,
        finding: Finding,
    ) {
        if standing == Standing::Illustrative {
            self.raise(finding.making(Verdict::Runs));
        } else {
            self.obstruct(stage, finding);
        }
    }

    /// The same, where the figure is not the limit but the job's own amount, which no message marks.
    pub(super) fn obstruct_for_amount(
        &mut self,
        standing: Standing,
        stage: Stage,
        mut finding: Finding,
    ) {
        if standing == Standing::Illustrative {
            finding.message += " This rests on an illustrative figure.";
        }
        self.obstruct_if_published(standing, stage, finding);
    }

    /// What the job's amount of a resource rests on.
    pub(super) fn standing_of(&self, resource: Resource) -> Standing {
        let of_memory = self.memory.is_some_and(|memory| memory.is_illustrative());
        let of_cpus = self
            .default_cpus_per_gpu
            .is_some_and(|cpus| cpus.is_illustrative());
        let weights = self.partition.billing.as_ref();
        let is_illustrative = match resource {
            Resource::Cpus => of_cpus,
            Resource::Memory => of_memory || of_cpus,
            Resource::Billing => {
                of_memory || of_cpus || weights.is_some_and(|weights| weights.illustrative)
            }
            Resource::Time => self.time.is_some_and(|time| time.is_illustrative()),
            _ => false,
        };
        if is_illustrative {
            Standing::Illustrative
        } else {
            Standing::Published
        }
    }

    pub(super) fn meets(&self, stages: &[Stage]) -> bool {
        let mut obstacles = self.obstacles.iter();
        obstacles.any(|obstacle| stages.contains(&obstacle.stage))
    }
}
