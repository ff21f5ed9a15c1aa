//! A job's options, written anew from what was read of them.
//!
//! A value enters a link only as a number, a word of Slurm's or a plain name. Whatever else stood in its place may be a
//! path or a secret that an option swallowed.

use crate::engine::policy::Policy;
use crate::engine::request::array::Array;
use crate::engine::request::{Gpus, Opt, Request, Setting, Value};
use crate::engine::routing::Decision;

use crate::engine::unchecked::Unchecked;

/// Stands for a name that is not shared.
const WITHHELD: &str = "withheld";
const LONGEST_NAME: usize = 64;
/// A longer one that the policy does not have is more likely a token.
const LONGEST_UNLISTED: usize = 32;
const LONGEST_ARRAY: usize = 200;

/// Which names a link may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// Those of the job's account, partitions, QOS and GPU types.
    OfTheJob,
    /// Only those that the policy publishes.
    Public,
}

pub struct Writer<'a> {
    pub policy: &'a Policy,
    pub names: Names,
}

fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME
        && !text.starts_with('-')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

impl Writer<'_> {
    pub fn command(&self, decision: &Decision) -> String {
        let request = &decision.request;
        let mut words = vec![request.tool.name().to_owned()];
        for setting in Opt::DECIDING
            .iter()
            .filter_map(|&option| request.get(option))
        {
            words.push(match self.value(setting, request) {
                Some(value) => format!("{}={value}", setting.option),
                None => setting.option.to_string(),
            });
        }
        if let Some(hosts @ 2..) = request.count(Opt::Nodelist)
            && !request.has(Opt::Nodes)
        {
            words.push(format!("--nodes={hosts}"));
        }
        // Whoever opens the link must also learn that a script was not read.
        if decision
            .unchecked
            .iter()
            .any(|item| matches!(item, Unchecked::Script(_)))
        {
            words.push("your_script".into());
        }
        words.join(" ")
    }

    /// `None` for a flag.
    fn value(&self, setting: &Setting, request: &Request) -> Option<String> {
        Some(match &setting.value {
            Value::Open => "<value>".into(),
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
        Some(match setting.option {
            Opt::Partition => text
                .split(',')
                .map(|name| self.partition(name))
                .collect::<Vec<_>>()
                .join(","),
            Opt::Account => self.account(text, request),
            Opt::Qos => self
                .policy
                .find_qos(text)
                .map_or_else(|| self.unlisted(text), |qos| qos.name.clone()),
            Opt::Array => String::new(),
            // These were read, so they are made of Slurm's own words and numbers.
            Opt::Signal | Opt::Exclusive | Opt::Requeue if !text.is_empty() => {
                text.split_whitespace().collect()
            }
            _ => return None,
        })
    }

    /// A name that the policy does not have. With a dot, it is more likely a file's.
    fn unlisted(&self, name: &str) -> String {
        let is_shared = self.names == Names::OfTheJob
            && is_name(name)
            && !name.contains('.')
            && name.len() <= LONGEST_UNLISTED;
        let shown = if is_shared || name.is_empty() {
            name
        } else {
            WITHHELD
        };
        shown.into()
    }

    fn partition(&self, name: &str) -> String {
        let is_retired = self
            .policy
            .retired
            .iter()
            .any(|retired| retired.name == name);
        match self.policy.partition(name) {
            Some(partition) if self.names == Names::Public || !is_name(name) => {
                partition.name_for(Some(WITHHELD))
            }
            Some(_) => name.into(),
            None if is_retired => name.into(),
            None => self.unlisted(name),
        }
    }

    fn account(&self, name: &str, request: &Request) -> String {
        let as_owner = name.to_ascii_lowercase().replace('-', "_");
        let owns = |listed: &str| {
            self.policy
                .partition(listed)
                .and_then(|partition| partition.owner_in(listed))
                == Some(&as_owner)
        };
        let owns_a_partition = request
            .text(Opt::Partition)
            .is_some_and(|list| list.split(',').any(owns));
        if owns_a_partition && self.names == Names::OfTheJob && is_name(name) {
            name.into()
        } else {
            self.unlisted(name)
        }
    }

    fn gpu_items(&self, gpus: &Gpus) -> Vec<String> {
        let item = |(kind, count): (&Option<String>, &u64)| match kind {
            Some(kind) if self.policy.has_gpu_type(kind) => format!("{kind}:{count}"),
            Some(kind) => format!("{}:{count}", self.unlisted(kind)),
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
            if self.policy.has_gres(name) {
                items.push(format!("{name}:{count}"));
            } else {
                items.push(format!("{}:{count}", self.unlisted(name)));
            }
        }
        items.join(",")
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
