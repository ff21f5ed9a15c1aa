//! A request, the reader's account facts and a policy give a decision with ordered reasons.
//!
//! `site` applies the site's own rules. `trial` then takes the job through one partition in the controller's order. Each step notes the obstacles that it finds,
//! and `outcome` works out from their stages whether Slurm refuses the job or lets it wait for good.

pub mod access;
mod account;
mod alternatives;
mod amounts;
pub mod bounds;
pub mod catches;
mod ceilings;
pub mod charge;
pub mod controller;
pub mod cost;
mod decision;
mod facts;
mod features;
pub mod fit;
mod grant;
mod host;
pub mod limits;
mod lists;
mod memory;
mod merging;
mod misfits;
mod outcome;
mod packing;
pub mod partitions;
pub mod plausibility;
pub mod preemption;
pub mod qos;
pub mod ranking;
mod selection;
mod sharing;
pub mod site;
mod strangers;
pub mod suiting;
pub mod time;
mod trial;
pub mod unmodelled;

pub use amounts::Allocation;
pub use decision::Decision;
pub use facts::{Facts, MEMBER, is_fact, question};
pub use grant::{Between, Grant};
pub use site::Habits;
pub use trial::Trial;

use super::finding::{Finding, Verdict, worst};
use super::policy::{Interruption, Partition, Policy};
use super::request::Request;
use super::request::shape::Shape;
use site::{Requeueing, Ruling};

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
    /// The partitions of a job that names several, in its order. Otherwise empty.
    pub list: &'job [Named<'a>],
}

impl<'a, 'job> Case<'a, 'job> {
    /// For a job in one partition.
    fn alone(
        policy: &'a Policy,
        request: &'job Request,
        shape: &'job Shape,
        facts: &'job Facts,
    ) -> Self {
        Self {
            policy,
            request,
            shape,
            facts,
            list: &[],
        }
    }
}

/// A partition under the name that the job gives it.
#[derive(Clone, Debug)]
pub struct Named<'a> {
    pub name: String,
    pub partition: &'a Partition,
}

/// How far routing looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    /// Only where the job asks to go.
    Alone,
    /// Also at the other partitions, and at what would take a job that cannot run.
    WithAlternatives,
}

pub fn decide<'a>(
    policy: &'a Policy,
    mut request: Request,
    facts: &Facts,
    habits: Habits,
    breadth: Breadth,
    findings: &mut Vec<Finding>,
) -> Decision<'a> {
    let mut own = Vec::new();
    controller::drop_long_lists(&mut request, &mut own);
    let mut ruling = Ruling::of(policy, request, facts, habits);
    own.append(&mut ruling.faults);
    let mut decision = Decision {
        may_requeue: ruling.record.requeueing(policy, &ruling.request) == Requeueing::Possible,
        request: ruling.request,
        shape: ruling.shape,
        asks_of_rules: Vec::new(),
        named: Vec::new(),
        trials: Vec::new(),
        others: Vec::new(),
        spare_capacity: Vec::new(),
        interruption: Interruption::None,
        reasons: Vec::new(),
        unchecked: Vec::new(),
        verdict: Verdict::Runs,
    };
    partitions::choose(
        policy,
        facts,
        &ruling.record,
        breadth,
        &mut decision,
        &mut own,
    );
    controller::check(policy, &mut decision, &mut own);
    unmodelled::check_cluster(policy, &mut decision, &mut own);
    preemption::apply(&mut decision, &mut own);
    ruling.record.add_to_decision(&mut decision, &mut own);
    decision.list_open_options(&own);
    decision.verdict = worst(&own);
    findings.append(&mut own);
    decision
}
