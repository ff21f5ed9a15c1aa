//! A job's options, written anew from what was read of them.
//!
//! A value enters a link only as a number, a word of Slurm's or a plain name. Whatever else stood in its place may be a
//! path or a secret that an option swallowed.

use crate::engine::policy::Policy;
use crate::engine::request::{Gpus, Request, Setting, Value};
use crate::engine::routing::Decision;
use crate::engine::text::among;
use crate::engine::unchecked::Unchecked;

/// Partition, account, QOS, time, counts, memory, GPUs, array, requeue, exclusive and signal, in the link's order.
const SHAREABLE: &str = "partition account qos time time-min nodes ntasks ntasks-per-node ntasks-per-socket ntasks-per-gpu \
    cpus-per-task cpus-per-gpu mincpus sockets-per-node cores-per-socket threads-per-core overcommit mem mem-per-cpu mem-per-gpu \
    gres gpus gpus-per-node gpus-per-task gpus-per-socket tres-per-task array requeue no-requeue exclusive signal";

/// Stands for a name that is not shared.
const WITHHELD: &str = "withheld";
const LONGEST_NAME: usize = 64;
/// A longer one that the policy does not have is more likely a token.
const LONGEST_UNLISTED: usize = 32;
const LONGEST_ARRAY: usize = 200;

pub fn is_shareable(option: &str) -> bool {
    among(option, SHAREABLE)
}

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
        for setting in SHAREABLE.split(' ').filter_map(|name| request.get(name)) {
            words.push(match self.value(setting, request) {
                Some(value) => format!("--{}={value}", setting.name),
                None => format!("--{}", setting.name),
            });
        }
        if let Some(hosts) = request
            .count("nodelist")
            .filter(|&hosts| hosts > 1 && !request.has("nodes"))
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
            Value::Gpus(gpus) if setting.name == "gres" => self.resources(gpus),
            Value::Gpus(gpus) => self.gpus(gpus),
            Value::PerTask {
                cpus: Some(cpus),
                gpus,
            } if gpus.count == 0 => format!("cpu={cpus}"),
            Value::PerTask {
                cpus: Some(cpus),
                gpus,
            } => format!("cpu={cpus},gres/gpu:{}", self.gpus(gpus)),
            Value::PerTask { cpus: None, gpus } => format!("gres/gpu:{}", self.gpus(gpus)),
            Value::Array(array) => match array.to_string() {
                short if short.len() <= LONGEST_ARRAY => short,
                _ => format!(
                    "{}-{}",
                    array
                        .highest()
                        .saturating_sub(array.tasks().saturating_sub(1)),
                    array.highest()
                ),
            },
            Value::Plain => return self.word(setting, request),
        })
    }

    fn word(&self, setting: &Setting, request: &Request) -> Option<String> {
        let text = setting.text.as_str();
        Some(match setting.name {
            "partition" => text
                .split(',')
                .map(|name| self.partition(name))
                .collect::<Vec<_>>()
                .join(","),
            "account" => self.account(text, request),
            "qos" => self
                .policy
                .find_qos(text)
                .map_or_else(|| self.unlisted(text), |qos| qos.name.clone()),
            "array" => String::new(),
            // These were read, so they are made of Slurm's own words and numbers.
            "signal" | "exclusive" | "requeue" if !text.is_empty() => {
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
        if is_shared || name.is_empty() {
            name
        } else {
            WITHHELD
        }
        .into()
    }

    fn partition(&self, name: &str) -> String {
        match self.policy.partition(name) {
            Some(partition) if self.names == Names::Public || !is_name(name) => {
                partition.name_for(Some(WITHHELD))
            }
            Some(_) => name.into(),
            None if self
                .policy
                .retired
                .iter()
                .any(|retired| retired.name == name) =>
            {
                name.into()
            }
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
            .text("partition")
            .is_some_and(|list| list.split(',').any(owns));
        if owns_a_partition && self.names == Names::OfTheJob && is_name(name) {
            name.into()
        } else {
            self.unlisted(name)
        }
    }

    fn gpus(&self, gpus: &Gpus) -> String {
        let Some(kind) = &gpus.kind else {
            return gpus.count.to_string();
        };
        let is_published = self.policy.partitions.iter().any(|partition| {
            let of_nodes = partition
                .nodes
                .iter()
                .filter_map(|node| node.gpu_type.as_ref());
            partition
                .gpu_types
                .iter()
                .flatten()
                .chain(of_nodes)
                .any(|known| known == kind)
        });
        format!(
            "{}:{}",
            if is_published {
                kind.clone()
            } else {
                self.unlisted(kind)
            },
            gpus.count
        )
    }

    fn resources(&self, gpus: &Gpus) -> String {
        let mut items: Vec<String> = gpus.others.iter().map(|name| self.unlisted(name)).collect();
        if gpus.count > 0 || items.is_empty() {
            items.insert(0, format!("gpu:{}", self.gpus(gpus)));
        }
        items.join(",")
    }
}
