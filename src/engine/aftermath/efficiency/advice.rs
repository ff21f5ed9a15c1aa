//! The site's advice for jobs that have ended. `sacct` shows what they used, so only some conditions can be judged.

use super::Group;
use super::findings::{LOW_MEMORY_EFFICIENCY, is_below, last_runs};
use crate::engine::finding::Finding;
use crate::engine::policy::rule::{Amount, Habit, Label, Test};
use crate::engine::policy::{Policy, SiteRule};
use crate::engine::routing::site::advice::chosen;

/// Those of a rule without exceptions, apart from its partitions. Otherwise none.
fn tests(rule: &SiteRule) -> Vec<Test<'_>> {
    let mut tests = rule.when.tests();
    tests
        .retain(|test| rule.unless.is_empty() && !matches!(test, Test::Named(Label::Partition, _)));
    tests
}

pub fn on_gpus(policy: &Policy) -> Vec<Finding> {
    chosen(policy, |rule| match tests(rule).as_slice() {
        [Test::Within(Amount::Gpus, gpus)] => !gpus.holds(0.0) && gpus.holds(1.0),
        _ => false,
    })
}

pub fn on_use(groups: &[Group], policy: &Policy) -> Vec<Finding> {
    chosen(policy, |rule| applies(rule, groups))
}

fn applies(rule: &SiteRule, groups: &[Group]) -> bool {
    let mut ended = last_runs(groups).filter(|run| !run.is_pending() && !run.is_running());
    match tests(rule).as_slice() {
        [
            Test::Within(Amount::Time, time),
            Test::Within(Amount::ArrayTasks, jobs),
        ] => {
            let short = ended.filter(|run| run.elapsed.is_some_and(|its| time.holds(its)));
            jobs.holds(short.count() as f64)
        }
        [Test::Within(Amount::Time, time)] if time.most().is_none() => {
            ended.any(|run| run.elapsed.is_some_and(|its| time.holds(its)))
        }
        [Test::Habit(Habit::MemoryAboveDefault)] => {
            let is_low = |group: &Group| is_below(group.memory_efficiency(), LOW_MEMORY_EFFICIENCY);
            groups.iter().any(is_low)
        }
        _ => false,
    }
}
