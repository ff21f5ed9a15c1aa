//! Finds rules that can never fire. What it reports is certain, but it holds a rule against only one other at a time.

use crate::engine::policy::rule::{
    Action, Amount, Bounds, Change, Condition, JobKind, JobOpt, Label, Test,
};
use crate::engine::policy::{Flaw, Policy, SiteRule};
use crate::engine::units::Duration;

pub fn dead_rules(policy: &Policy) -> Vec<Flaw> {
    let flaw = |(index, rule)| {
        let why = why_dead(policy, &policy.rules[..index], rule)?;
        Some(Flaw {
            key: format!("rule.{index}"),
            message: format!("this rule can never fire: {why}"),
        })
    };
    policy.rules.iter().enumerate().filter_map(flaw).collect()
}

fn why_dead(policy: &Policy, above: &[SiteRule], rule: &SiteRule) -> Option<String> {
    let tests = rule.when.tests();
    let always_holds = |exception: &Condition| follows(exception, &tests);
    let why = if tests.iter().any(|&test| is_empty(test)) {
        "no job has an amount in its range"
    } else if !renames(rule) && tests.iter().any(|&test| names_nothing(policy, test)) {
        "its pattern fits no partition or QOS of the policy"
    } else if tests
        .iter()
        .any(|&one| tests.iter().any(|&other| excludes(one, other)))
    {
        "its keys contradict each other"
    } else if rule.unless.iter().any(always_holds) {
        "its exception holds for every job that it is for"
    } else if defaults_what_is_given(rule, &tests) {
        "it is a default for an option that all its jobs have"
    } else {
        return forestalled(above, rule, &tests);
    };
    Some(why.into())
}

/// Going up from the rule, until a change lies in between that could undo what is known.
fn forestalled(above: &[SiteRule], rule: &SiteRule, tests: &[Test]) -> Option<String> {
    // Each option once.
    let mut changed: Vec<JobOpt> = Vec::new();
    for (index, earlier) in above.iter().enumerate().rev() {
        if !earlier.is_in_force() {
            continue;
        }
        let number = index + 1;
        let changes = changes_of(earlier);
        let is_stable = earlier.tests().all(|test| !reads_any(test, &changed));
        if is_stable && earlier.then == Action::Refuse && covers(earlier, tests) {
            return Some(format!("rule {number} has already refused all its jobs"));
        }
        // The change must not be what brings a job into the later rule's reach.
        let own: Vec<JobOpt> = changes.iter().map(|change| change.option).collect();
        let mut untouched = tests.to_vec();
        untouched.retain(|&test| !reads_any(test, &own));
        let is_forestalled = |change: &Change| {
            !changed
                .iter()
                .any(|&later| are_rivals(later, change.option))
                && tests
                    .iter()
                    .any(|&test| is_undone(earlier, std::slice::from_ref(change), test))
        };
        let gives_all = matches!(rule.then, Action::Default(_))
            && changes_of(rule).iter().all(|its| own.contains(&its.option));
        if is_stable
            && covers(earlier, &untouched)
            && (gives_all || changes.iter().any(is_forestalled))
        {
            return Some(format!("rule {number} has already changed all its jobs"));
        }
        changed.retain(|option| !own.contains(option));
        changed.extend(own);
    }
    None
}

fn changes_of(rule: &SiteRule) -> Vec<Change> {
    let changes = rule.then.changes();
    changes.map(|all| all.each()).unwrap_or_default()
}

/// Whether the test cannot hold for a job on which the rule has fired.
fn is_undone(rule: &SiteRule, changes: &[Change], test: Test) -> bool {
    let is_set = matches!(rule.then, Action::Set(_));
    changes.iter().any(|change| match (test, change.option) {
        (Test::Absent(options), JobOpt::Partition | JobOpt::Qos | JobOpt::Reservation) => {
            options.contains(&change.option)
        }
        (Test::Absent(options), JobOpt::Time) => {
            let is_limited = Duration::from_slurm(&change.text) != Some(Duration::UNLIMITED);
            is_set && is_limited && options.contains(&change.option)
        }
        (Test::Named(label @ Label::Qos, patterns), JobOpt::Qos) => {
            is_set && !label.fits(patterns, &change.text)
        }
        (Test::Named(label @ Label::Partition, patterns), JobOpt::Partition) => {
            let mut names = change.text.split(',');
            is_set
                && !names.any(|name| label.fits(patterns, name))
                && !patterns.iter().any(|pattern| pattern.contains('{'))
        }
        _ => false,
    })
}

fn are_rivals(one: JobOpt, other: JobOpt) -> bool {
    one == other || (one == JobOpt::Qos && other == JobOpt::Partition)
}

/// Whether a change to one of these options could change the test's result.
fn reads_any(test: Test, options: &[JobOpt]) -> bool {
    let is_a_name = |option| {
        matches!(
            option,
            JobOpt::Qos | JobOpt::Partition | JobOpt::Reservation
        )
    };
    options.iter().any(|&option| match test {
        Test::Kind(_) | Test::Named(Label::Account | Label::JobName, _) => false,
        Test::Named(..) | Test::Fact(..) => is_a_name(option),
        Test::Given(own) | Test::Absent(own) => own.contains(&option) || !is_a_name(option),
        Test::Within(Amount::Time, _) => {
            matches!(option, JobOpt::Time | JobOpt::Partition | JobOpt::Qos)
        }
        Test::Within(..) => !is_a_name(option) && option != JobOpt::Time,
        Test::Habit(_) => true,
    })
}

/// Whether the rule fires for every job that passes these tests.
fn covers(rule: &SiteRule, tests: &[Test]) -> bool {
    let cannot_hold = |exception: &Condition| {
        let mut own = exception.tests().into_iter();
        own.any(|one| {
            tests
                .iter()
                .any(|&other| excludes(one, other) || excludes(other, one))
        })
    };
    follows(&rule.when, tests) && rule.unless.iter().all(cannot_hold)
}

fn follows(condition: &Condition, known: &[Test]) -> bool {
    let mut tests = condition.tests().into_iter();
    tests.all(|test| is_always(test) || known.iter().any(|&premise| implies(premise, test)))
}

fn implies(premise: Test, test: Test) -> bool {
    match (premise, test) {
        (Test::Named(label, narrow), Test::Named(other, wide)) if label == other => {
            narrow.iter().all(|name| label.fits(wide, name))
        }
        (Test::Given(narrow), Test::Given(wide)) => narrow.iter().all(|its| wide.contains(its)),
        (Test::Absent(many), Test::Absent(few)) => few.iter().all(|its| many.contains(its)),
        (Test::Within(amount, narrow), Test::Within(other, wide)) if amount == other => {
            let steps = narrow.multiple_of.zip(wide.multiple_of);
            let (narrow_ends, wide_ends) = (Ends::of(amount, narrow), Ends::of(amount, wide));
            (wide.multiple_of.is_none() || steps.is_some_and(|(one, of)| one.is_multiple_of(of)))
                && wide_ends.least <= narrow_ends.least
                && narrow_ends.most <= wide_ends.most
        }
        _ => premise == test,
    }
}

/// Whether no job passes both.
fn excludes(one: Test, other: Test) -> bool {
    let is_for_batch =
        |option: &JobOpt| matches!(option, JobOpt::Array | JobOpt::Requeue | JobOpt::NoRequeue);
    match (one, other) {
        (Test::Kind(kind), Test::Kind(other)) => kind != other,
        (Test::Fact(name, answer), Test::Fact(other, its)) => name == other && answer != its,
        (Test::Given(given), Test::Absent(absent)) => given.iter().all(|its| absent.contains(its)),
        (Test::Kind(JobKind::Interactive), Test::Given(given)) => given.iter().all(is_for_batch),
        (Test::Kind(JobKind::Interactive), Test::Within(Amount::ArrayTasks, _)) => true,
        (Test::Absent(absent), Test::Within(Amount::ArrayTasks, _)) => {
            absent.contains(&JobOpt::Array)
        }
        (Test::Absent(absent), Test::Named(Label::Reservation, _)) => {
            absent.contains(&JobOpt::Reservation)
        }
        (Test::Within(Amount::Gpus, gpus), Test::Given(given)) => {
            gpus.most() == Some(0) && given == [JobOpt::GpusPerTask]
        }
        (Test::Given([JobOpt::AllMemory]), Test::Within(Amount::Memory, memory)) => {
            memory.most().is_some()
        }
        (Test::Within(Amount::Nodes, nodes), Test::Within(Amount::Cpus, cpus)) => {
            Ends::of(Amount::Cpus, cpus).most < Ends::of(Amount::Nodes, nodes).least
        }
        (
            Test::Within(Amount::Gpus, gpus),
            Test::Within(Amount::CpusPerGpu | Amount::MemoryPerGpu, _),
        ) => gpus.most() == Some(0),
        (Test::Within(amount, one), Test::Within(its, other)) if amount == its => {
            Ends::of(amount, one).most < Ends::of(amount, other).least
        }
        _ => false,
    }
}

fn defaults_what_is_given(rule: &SiteRule, tests: &[Test]) -> bool {
    let is_given = |change: &Change| tests.contains(&Test::Given(&[change.option]));
    matches!(rule.then, Action::Default(_)) && changes_of(rule).iter().all(is_given)
}

/// Such a rule can be meant for names that no longer exist.
fn renames(rule: &SiteRule) -> bool {
    matches!(&rule.then, Action::Set(changes) if changes.partition.is_some() || changes.qos.is_some())
}

fn names_nothing(policy: &Policy, test: Test) -> bool {
    match test {
        Test::Named(label @ Label::Partition, patterns) if !policy.cluster.unlisted_partitions => {
            let mut all = policy.partitions.iter();
            !all.any(|its| its.name.contains('{') || label.fits(patterns, &its.name))
        }
        Test::Named(label @ Label::Qos, patterns) if policy.cluster.all_qos_listed => {
            let mut all = policy.qos.iter();
            !all.any(|its| its.withheld || label.fits(patterns, &its.name))
        }
        _ => false,
    }
}

fn is_empty(test: Test) -> bool {
    let Test::Within(amount, bounds) = test else {
        return false;
    };
    let ends = Ends::of(amount, bounds);
    let step = 2 * u128::from(bounds.multiple_of.unwrap_or(0));
    ends.least
        .checked_next_multiple_of(step)
        .unwrap_or(ends.least)
        > ends.most
}

fn is_always(test: Test) -> bool {
    let is_always_there = |amount| {
        matches!(
            amount,
            Amount::Time | Amount::Nodes | Amount::Tasks | Amount::Cpus | Amount::Gpus
        )
    };
    match test {
        Test::Within(amount, _) if is_always_there(amount) => {
            implies(Test::Within(amount, Bounds::default()), test)
        }
        _ => false,
    }
}

/// The ends of a range in halves, so that an odd one stands for the fractions between two whole numbers.
struct Ends {
    least: u128,
    most: u128,
}

impl Ends {
    fn of(amount: Amount, bounds: Bounds<u64>) -> Self {
        let (floor, step) = match amount {
            Amount::Nodes | Amount::Tasks | Amount::Cpus | Amount::ArrayTasks => (2, 2),
            Amount::Time => (2 * 60, 2),
            Amount::Gpus => (0, 2),
            Amount::CpusPerNode => (2, 1),
            Amount::GpusPerNode => (0, 1),
            _ => (1, 1),
        };
        let halves = |bound: Option<u64>| bound.map(|bound| 2 * u128::from(bound));
        let lower = [
            halves(bounds.min),
            halves(bounds.above).map(|its| its + step),
        ];
        let upper = [
            halves(bounds.max),
            halves(bounds.below).map(|its| its.saturating_sub(step)),
        ];
        let is_below_all = bounds.below == Some(0);
        Self {
            least: lower
                .into_iter()
                .flatten()
                .fold(floor, u128::max)
                .max(is_below_all.into()),
            most: upper
                .into_iter()
                .flatten()
                .fold(2 * u128::from(u64::MAX), u128::min),
        }
    }
}
