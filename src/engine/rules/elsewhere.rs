//! Where a job that must not be restarted can run as it is.

use super::Subject;
use crate::engine::finding::{Edit, Verdict};
use crate::engine::request::Opt;
use crate::engine::routing::{self, Breadth, Habits, Trial};

/// Each is a whole decision.
const MOST_TRIES: usize = 8;

pub struct Move<'a> {
    pub partition: &'a str,
    pub label: String,
    /// Empty if the text cannot be changed in full.
    pub edits: Vec<Edit>,
}

/// One of the job's own list if that would do, or else the best of the others.
pub fn find<'a>(subject: &Subject<'a>) -> Option<Move<'a>> {
    let decision = subject.decision;
    let listed = decision.named.iter().filter(|_| decision.named.len() > 1);
    let others = decision.others.iter().filter(|its| its.is_alternative());
    let tried = listed.chain(others.map(|trial| &trial.name));
    tried.take(MOST_TRIES).find_map(|partition| {
        let price_tag = left_alone_in(subject, partition)?.price_tag();
        let mut way = moving(subject, partition);
        way.label += &price_tag;
        Some(way)
    })
}

/// The site's rules may treat the job otherwise once it has `--no-requeue`.
fn left_alone_in<'a>(subject: &Subject<'a>, partition: &str) -> Option<Trial<'a>> {
    let written = subject.decision.request.for_routing();
    let mut request = written.asking_for(Opt::Partition, partition);
    if request.is_batch() {
        request = request.asking_for(Opt::NoRequeue, "");
    }
    let Subject { policy, facts, .. } = subject;
    let habits = Habits::default();
    let there = routing::decide(
        policy,
        request,
        facts,
        habits,
        Breadth::Alone,
        &mut Vec::new(),
    );
    let is_safe =
        there.verdict == Verdict::Runs && !there.may_requeue && !there.interruption.stops();
    let trial = there.trials.into_iter().next();
    trial.filter(|trial| is_safe && trial.is_alternative())
}

fn moving<'a>(subject: &Subject, partition: &'a str) -> Move<'a> {
    let request = &subject.decision.request;
    let mut label = format!("Use `{partition}`");
    let mut edits = request.with_value(Opt::Partition, partition);
    if request.is_batch() && request.get(Opt::NoRequeue).is_none() {
        label += " with `--no-requeue`";
        let flag = request.with_flag(Opt::NoRequeue);
        if flag.is_empty() || edits.is_empty() {
            edits.clear();
        } else {
            edits.extend(flag);
        }
    }
    Move {
        partition,
        label,
        edits,
    }
}
