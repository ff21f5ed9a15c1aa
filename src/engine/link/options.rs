//! A job's options, written anew from what was read of them.
//!
//! A value enters a link only as a number, a word of Slurm's or a plain name. Whatever else stood in its place may be a
//! path or a secret that an option swallowed.

use super::names::{Screen, WITHHELD};
use crate::engine::policy::rule::Label;
use crate::engine::request::array::Array;
use crate::engine::request::options::{self, Class, Takes};
use crate::engine::request::values::Grammar;
use crate::engine::request::{Gpus, Opt, Request, Setting, Value};
use crate::engine::routing::Decision;
use crate::engine::unchecked::Unchecked;

/// Stands for a value that was not read.
pub const OPEN_VALUE: &str = "<value>";
const LONGEST_ARRAY: usize = 200;

pub struct Writer<'a> {
    pub screen: Screen<'a>,
}

impl Writer<'_> {
    /// One job, from the decisions of its components.
    pub fn command(&self, components: &[Decision]) -> String {
        let mut words = Vec::new();
        for decision in components {
            let tool = decision.request.tool.name();
            words.push(if words.is_empty() { tool } else { ":" }.to_owned());
            self.add_options(decision, &mut words);
        }
        // A line that ends in a colon is read as prose, so the last component gets an option without effect.
        if words.last().is_some_and(|word| word == ":") {
            words.push(Opt::Quiet.to_string());
        }
        words.join(" ")
    }

    fn add_options(&self, decision: &Decision, words: &mut Vec<String>) {
        let request = &decision.request;
        // In the order given, because the later of two options can win.
        for setting in request
            .settings
            .iter()
            .filter(|setting| is_carried(setting.option))
        {
            words.push(match self.value(setting, request) {
                Some(value) => format!("{}={}", setting.option, quoted(value)),
                None => setting.option.to_string(),
            });
        }
        let job_name = request.written(Opt::JobName);
        let job_name = job_name.and_then(|name| self.screen.job_name(name));
        words.extend(job_name.map(|name| format!("{}={name}", Opt::JobName)));
        for option in &request.plugin_options {
            words.push(match option.takes {
                Takes::Value => format!("--{}={WITHHELD}", option.name),
                Takes::Nothing | Takes::OptionalValue => format!("--{}", option.name),
            });
        }
        // Whoever opens the link must also learn that a script was not read.
        if decision
            .unchecked
            .iter()
            .any(|item| matches!(item, Unchecked::Script(_)))
        {
            words.push("your_script".into());
        }
    }

    /// `None` for a flag.
    fn value(&self, setting: &Setting, request: &Request) -> Option<String> {
        Some(match &setting.value {
            Value::Open => OPEN_VALUE.into(),
            Value::Count(1) if setting.option == Opt::Nodelist => WITHHELD.into(),
            Value::Count(hosts) if setting.option == Opt::Nodelist => {
                format!("{WITHHELD}[1-{hosts}]")
            }
            Value::Count(count) => count.to_string(),
            // Their grammars allow only digits and units, and the spelling decides whether `24:00` or `16` is warned of.
            Value::Time(_) | Value::Memory(_) => setting.text.split_whitespace().collect(),
            Value::Nodes { min, max } if min == max => min.to_string(),
            Value::Nodes { min, max } => format!("{min}-{max}"),
            Value::Gpus(gpus) if setting.option == Opt::Gres => self.resources(gpus),
            Value::Gpus(gpus) => self.gpus(gpus),
            Value::PerTask { cpus, gpus } => self.per_task(*cpus, gpus),
            Value::Array(array) => indices(array),
            Value::Plain => return self.word(setting, request),
        })
    }

    fn word(&self, setting: &Setting, request: &Request) -> Option<String> {
        let text = setting.text.as_str();
        let screen = &self.screen;
        let spec = options::all().find(|spec| spec.option == setting.option)?;
        if text.is_empty() {
            return (spec.takes == Takes::Value).then(String::new);
        }
        let each = |name: &dyn Fn(&str) -> String| {
            let names: Vec<String> = text.split(',').map(name).collect();
            names.join(",")
        };
        let is_layout = |c: char| c.is_ascii_digit() || matches!(c, ':' | '*' | '-');
        Some(match setting.option {
            Opt::Partition => each(&|name| screen.partition(name)),
            Opt::Qos => each(&|name| screen.qos(name)),
            Opt::Account => screen.account(text, request),
            Opt::Reservation => {
                (screen.known_to_rules(Label::Reservation, text)).unwrap_or_else(|| WITHHELD.into())
            }
            Opt::Constraint | Opt::Prefer => screen.features(text),
            Opt::Licenses => screen.licences(text),
            Opt::Clusters => screen.clusters(text),
            Opt::ExtraNodeInfo if text.chars().all(is_layout) => text.into(),
            _ => in_slurms_words(spec.grammar, text),
        })
    }

    fn gpu_items(&self, gpus: &Gpus) -> Vec<String> {
        let item = |(kind, count): (&Option<String>, &u64)| match kind {
            Some(kind) => format!("{}:{count}", self.screen.gpu_type(kind)),
            None => count.to_string(),
        };
        let items: Vec<String> = gpus.kinds.iter().map(item).collect();
        if items.is_empty() {
            vec!["0".into()]
        } else {
            items
        }
    }

    fn gpus(&self, gpus: &Gpus) -> String {
        self.gpu_items(gpus).join(",")
    }

    fn per_task(&self, cpus: Option<u64>, gpus: &Gpus) -> String {
        let gpu_part = format!("gres/gpu:{}", self.gpus(gpus));
        match cpus {
            Some(cpus) if gpus.count() == 0 => format!("cpu={cpus}"),
            Some(cpus) => format!("cpu={cpus},{gpu_part}"),
            None => gpu_part,
        }
    }

    fn resources(&self, gpus: &Gpus) -> String {
        let mut items = Vec::new();
        if gpus.count() > 0 || gpus.others.is_empty() {
            let of_gpus = self.gpu_items(gpus).into_iter();
            items.extend(of_gpus.map(|item| format!("gpu:{item}")));
        }
        for (name, count) in &gpus.others {
            items.push(format!("{}:{count}", self.screen.resource(name)));
        }
        items.join(",")
    }
}

/// An unchecked option is part of the answer too, which lists it.
fn is_carried(option: Opt) -> bool {
    option.class() == Class::Decides || option.class().is_unchecked()
}

/// The text, if having been read proves that it is made of Slurm's own words and numbers.
fn in_slurms_words(grammar: Grammar, text: &str) -> String {
    let is_closed = |c: char| c.is_ascii_alphanumeric() || "+-:/".contains(c);
    match grammar {
        Grammar::Signal
        | Grammar::Exclusive
        | Grammar::Requeue
        | Grammar::Dependency
        | Grammar::AllOf(_) => text.split_whitespace().collect(),
        // These two let other characters through.
        Grammar::Moment if text.chars().all(is_closed) => text.into(),
        Grammar::Moment => "tomorrow".into(),
        Grammar::Distribution if text.contains("plane") => "plane".into(),
        Grammar::Distribution => text.into(),
        _ => WITHHELD.into(),
    }
}

/// A link's text is read as a shell would read it.
fn quoted(value: String) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.,:%@+=/".contains(c);
    if value == OPEN_VALUE || value.chars().all(is_plain) {
        value
    } else {
        format!("'{value}'")
    }
}

/// A long list becomes one range with as many tasks and the same highest index.
fn indices(array: &Array) -> String {
    let written = array.to_string();
    if written.len() <= LONGEST_ARRAY {
        return written;
    }
    let last = array.highest();
    let first = last.saturating_sub(array.tasks().saturating_sub(1));
    format!("{first}-{last}")
}
