//! A job as a submit plugin sees it, and whether a rule's tests hold for it.

use super::truth::{Doubt, Truth};
use super::{Habits, measure, options};
use crate::engine::policy::rule::{Amount, Condition, Habit, JobKind, Label, Test};
use crate::engine::policy::{Partition, SiteRule};
use crate::engine::request::Opt;
use crate::engine::routing::{Between, Case, partitions, qos};

/// One way to read a job that names several partitions or QOS, or a range of nodes.
#[derive(Clone, Copy)]
pub(super) struct Reading<'job> {
    pub case: Case<'job, 'job>,
    pub habits: Habits,
    /// `None` if it is not known.
    pub partition: Option<&'job str>,
    pub first_partition: Option<&'job Partition>,
    /// `None` if the job names none.
    qos: Option<&'job str>,
    /// One end of `node_range`.
    pub nodes: u64,
    node_range: Between<u64>,
    ignores_answers: bool,
}

impl<'job> Reading<'job> {
    /// Never empty.
    pub fn all(case: Case<'job, 'job>, habits: Habits) -> Vec<Self> {
        let names = partitions::names(case.policy, case.request);
        let first_partition = names.first().and_then(|name| case.policy.partition(name));
        let mut readings = Vec::new();
        for partition in each(names) {
            let described = partition.and_then(|name| case.policy.partition(name));
            let node_range = measure::node_range(case.shape, described);
            for qos in each(qos::asked_names(case)) {
                readings.extend(ends(node_range).map(|nodes| Self {
                    case,
                    habits,
                    partition,
                    first_partition,
                    qos,
                    nodes,
                    node_range,
                    ignores_answers: false,
                }));
            }
        }
        readings
    }

    /// As if the reader had answered no fact.
    pub fn unanswered(self) -> Self {
        Self {
            ignores_answers: true,
            ..self
        }
    }

    pub fn described_partition(self) -> Option<&'job Partition> {
        self.case.policy.partition(self.partition?)
    }

    pub fn fires(self, rule: &SiteRule) -> Truth<'_> {
        if !self.case.policy.gives_protected_qos(rule) {
            return self.fires_as_read(rule);
        }
        // Slurm may start the job at either end of its range, so it must earn the QOS at both.
        let at_each_end = ends(self.node_range).map(|nodes| Self { nodes, ..self });
        let truths = at_each_end.map(|reading| reading.fires_as_read(rule));
        truths.fold(Truth::Yes, Truth::and)
    }

    fn fires_as_read(self, rule: &SiteRule) -> Truth<'_> {
        let exceptions = rule.unless.iter().map(|exception| self.meets(exception));
        let is_excepted = exceptions.fold(Truth::No, Truth::or);
        self.meets(&rule.when).and(is_excepted.negated())
    }

    fn meets(self, condition: &Condition) -> Truth<'_> {
        let each = condition.tests().into_iter().map(|test| self.passes(test));
        each.fold(Truth::Yes, Truth::and)
    }

    pub fn passes(self, test: Test<'_>) -> Truth<'_> {
        let Case { request, facts, .. } = self.case;
        Truth::of(match test {
            Test::Named(label, patterns) => self.is_named(label, patterns),
            Test::Kind(kind) => Ok(request.is_batch() == (kind == JobKind::Batch)),
            Test::Given(wanted) => options::has_any(self.case, wanted),
            Test::Absent(wanted) => options::has_any(self.case, wanted).map(|has| !has),
            Test::Fact(name, wanted) => match facts.answer(name) {
                Some(answer) if !self.ignores_answers => Ok(answer == wanted),
                _ => Err(Doubt::Fact(name)),
            },
            Test::Within(amount, bounds) => self
                .amount(amount)
                .map(|amount| amount.is_some_and(|amount| bounds.holds(amount))),
            Test::Habit(habit) => Ok(self.shows(habit)),
        })
    }

    fn is_named(self, label: Label, patterns: &[String]) -> Result<bool, Doubt<'static>> {
        let request = self.case.request;
        let option = options::of_label(label);
        self.known(&[option])?;
        let fits = |name: &str| label.fits(patterns, name);
        match label {
            Label::Partition => {
                let name = self.partition.ok_or(Doubt::DefaultPartition)?;
                // A rule names a group's partition as the policy does, with `{account}`.
                Ok(fits(name)
                    || self
                        .described_partition()
                        .is_some_and(|its| fits(&its.name)))
            }
            Label::Qos => match self.qos {
                Some(name) => Ok(fits(name)),
                None => {
                    qos::default_fits(self.case, self.partition, &fits).ok_or(Doubt::DefaultQos)
                }
            },
            Label::Account => {
                let account = self.case.account().ok_or(Doubt::DefaultAccount)?;
                Ok(fits(&account))
            }
            Label::Reservation => {
                let mut names = request.text(option).unwrap_or_default().split(',');
                Ok(names.any(|name| !name.is_empty() && fits(name)))
            }
            Label::JobName => match request.text(option) {
                Some(name) => Ok(!name.is_empty() && fits(name)),
                None => Err(Doubt::DefaultJobName),
            },
        }
    }

    fn shows(self, habit: Habit) -> bool {
        match habit {
            Habit::MemoryAboveDefault => {
                let partition = self.described_partition();
                let of_partition = partition.and_then(|partition| partition.default_mem_per_cpu);
                let default = of_partition.or(self.case.policy.defaults.mem_per_cpu);
                let asked = self.amount(Amount::MemoryPerCpu).unwrap_or_default();
                default.is_some_and(|default| asked > Some(default.value.0 as f64))
            }
            Habit::SeveralSteps => self.habits.several_steps,
            Habit::WritesHome => self.habits.writes_home,
            Habit::OutsideSlurm => false,
        }
    }

    pub fn known(self, options: &[Opt]) -> Result<(), Doubt<'static>> {
        let is_open = |&option: &Opt| self.case.request.is_open(option);
        if options.iter().any(is_open) {
            return Err(Doubt::OpenValue);
        }
        Ok(())
    }
}

/// The reading in which the rule fires, or else may, or else is at least meant for the job.
pub(super) fn closest<'a, 'job>(
    rule: &'a SiteRule,
    readings: &[Reading<'job>],
) -> Option<(Truth<'a>, Reading<'job>)> {
    let is_in_scope = |reading: &Reading| {
        let mut scope = rule.when.tests().into_iter().filter(|test| test.is_scope());
        scope.all(|test| reading.passes(test) != Truth::No)
    };
    let judged = readings.iter().map(|its| (its.fires(rule), *its));
    judged.min_by_key(|(truth, reading)| match truth {
        Truth::Yes => 0,
        Truth::Open(_) => 1,
        Truth::No if readings.len() > 1 && is_in_scope(reading) => 2,
        Truth::No => 3,
    })
}

fn ends(range: Between<u64>) -> impl Iterator<Item = u64> {
    let other = (range.most > range.least).then_some(range.most);
    std::iter::once(range.least).chain(other)
}

/// Each name, or one `None` if there is none.
fn each(names: Vec<&str>) -> Vec<Option<&str>> {
    if names.is_empty() {
        return vec![None];
    }
    names.into_iter().map(Some).collect()
}
