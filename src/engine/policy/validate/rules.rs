//! Mistakes in a `[[rule]]`.

use super::{Defined, Flaws, Names};
use crate::engine::policy::rule::{Action, Amount, Changes, Condition, Label, PARTITION, Test};
use crate::engine::policy::{Policy, SiteRule};
use crate::engine::text::code;
use crate::engine::units::Duration;

/// Slurm keeps these in 16 and 32 bits.
const MOST_CPUS_PER_TASK: u64 = 0xfffd;
const MOST_PIECES: u64 = 0x7fff_fffe;

impl Flaws {
    pub(super) fn check_rule(
        &mut self,
        policy: &Policy,
        table: &str,
        rule: &SiteRule,
        defined: &Defined,
    ) {
        self.check_condition(policy, format!("{table}.when"), &rule.when, defined);
        for exception in rule.unless.iter() {
            let key = format!("{table}.unless");
            if exception.tests().is_empty() {
                self.add(&key, "this exception is empty, so it holds for every job");
            }
            self.check_condition(policy, key, exception, defined);
        }
        let has_habit = rule.conditions().any(|its| its.habit.is_some());
        if has_habit && rule.then != Action::Advise {
            let message = "Slurm cannot see a `habit`, so such a rule can only advise";
            self.add(format!("{table}.then"), message);
        }
        let message = rule.message_for("");
        if let Some(word) = placeholder(&message).filter(|_| rule.then != Action::Advise) {
            let message = format!("a message can hold `{PARTITION}`, but not `{{{word}}}`");
            self.add(format!("{table}.message"), message);
        }
        let key = format!("{table}.then");
        match &rule.then {
            Action::Refuse | Action::Advise if rule.message.is_none() => {
                self.add(key, "this rule needs a `message` that says what to do");
            }
            Action::Default(changes) | Action::Set(changes) => {
                self.check_changes(policy, key, changes, defined);
            }
            Action::Spare(spare) if spare.label.is_empty() || spare.summary.is_empty() => {
                self.add(key, "spare capacity needs a `label` and a `summary`");
            }
            _ => {}
        }
    }

    fn check_condition(
        &mut self,
        policy: &Policy,
        key: String,
        condition: &Condition,
        defined: &Defined,
    ) {
        self.refer(key.clone(), condition.facts.keys(), &defined.facts);
        for test in condition.tests() {
            match test {
                Test::Named(Label::Partition, names) => {
                    let is_known = |name: &str| policy.partition(name).is_some();
                    self.refer_to_some(&key, names, &is_known, &defined.partitions);
                }
                Test::Named(Label::Qos, names) => {
                    let is_known = |name: &str| policy.find_qos(name).is_some();
                    self.refer_to_some(&key, names, &is_known, &defined.qos);
                }
                Test::Named(Label::Account, names)
                    if names.iter().any(|its| is_no_pattern(its)) =>
                {
                    let message =
                        "`*` alone stands for any text, and several patterns go in a list";
                    self.add(&key, message);
                }
                Test::Within(_, bounds) if bounds == Default::default() => {
                    let message = "a range needs `min`, `max`, `above`, `below` or `multiple_of`";
                    self.add(&key, message);
                }
                Test::Within(_, bounds) if bounds.multiple_of == Some(0) => {
                    self.add(&key, "`multiple_of` must be above 0");
                }
                Test::Within(Amount::Memory | Amount::MemoryPerNode, bounds)
                    if bounds.most() == Some(0) =>
                {
                    let message =
                        "`--mem=0` counts as more than any size; write `given = \"mem=0\"`";
                    self.add(&key, message);
                }
                _ => {}
            }
        }
    }

    /// A name with `*` may be meant for what the policy leaves out.
    fn refer_to_some(
        &mut self,
        key: &str,
        used: &[String],
        is_known: &dyn Fn(&str) -> bool,
        names: &Names,
    ) {
        let exact = used.iter().filter(|name| !name.contains('*'));
        self.refer(key.into(), exact.filter(|name| !is_known(name)), names);
    }

    fn check_changes(
        &mut self,
        policy: &Policy,
        key: String,
        changes: &Changes,
        defined: &Defined,
    ) {
        if changes.each().is_empty() {
            self.add(&key, "name at least one option, such as `qos` or `time`");
        }
        for name in changes.partition.iter().flat_map(|list| list.split(',')) {
            if name.contains(['{', '*']) {
                self.add(
                    &key,
                    format!("{} is a pattern, not a partition", code(name)),
                );
            } else if policy.partition(name).is_none() {
                self.refer(key.clone(), [&name.to_owned()], &defined.partitions);
            }
        }
        self.refer(key.clone(), &changes.qos, &defined.qos);
        if changes.mem.is_some() && changes.mem_per_cpu.is_some() {
            self.add(&key, "a job has `mem` or `mem_per_cpu`, not both");
        }
        let is_within =
            |count: Option<u64>, most| count.is_none_or(|its| (1..=most).contains(&its));
        if !is_within(changes.nodes, MOST_PIECES)
            || !is_within(changes.ntasks, MOST_PIECES)
            || !is_within(changes.cpus_per_task, MOST_CPUS_PER_TASK)
        {
            self.add(&key, "Slurm takes no such number of nodes, tasks or CPUs");
        }
        let time = changes.time.filter(|&time| time != Duration::UNLIMITED);
        if !is_within(time.map(|time| time.0.div_ceil(60)), MOST_PIECES) {
            self.add(&key, "a time limit is at least a minute, or \"unlimited\"");
        }
        let texts = [&changes.constraint, &changes.reservation];
        if texts.into_iter().flatten().any(String::is_empty) {
            self.add(&key, "a rule cannot give an option an empty value");
        }
    }
}

/// A word in braces, unless it is a shell variable.
fn placeholder(message: &str) -> Option<&str> {
    let (before, rest) = message.split_once('{')?;
    let (word, _) = rest.split_once('}')?;
    let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    (is_word && word != "account" && !before.ends_with('$')).then_some(word)
}

/// A list in one string, or a regular expression.
fn is_no_pattern(name: &str) -> bool {
    name.contains([',', '|', '^', '[', '?']) || name.ends_with(".*")
}
