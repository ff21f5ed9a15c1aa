//! The grammars of option values.

use super::array::Array;
use super::{Gpus, Tool, hosts, typography};
use crate::engine::text::{before, is_letter};
use crate::engine::units::{Duration, Memory, Version};
use std::ops::Range;

/// The numbers of tasks, CPUs or nodes that Slurm takes.
pub(super) const COUNTS: Range<u64> = 1..0x7fff_ffff;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A flag, or text that needs no further reading.
    Plain,
    /// A variable or placeholder.
    Open,
    Count(u64),
    Time(Duration),
    Memory(Memory),
    Nodes {
        min: u64,
        max: u64,
    },
    Gpus(Gpus),
    Array(Array),
    /// `--tres-per-task`.
    PerTask {
        cpus: Option<u64>,
        gpus: Gpus,
    },
}

/// What an option's value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Any,
    Array,
    Count,
    Dependency,
    Distribution,
    Exclusive,
    Gpus,
    Gres,
    Hosts,
    Memory,
    Moment,
    Nice,
    Nodes,
    OpenMode,
    Requeue,
    Signal,
    Time,
    Tres,
    Whole,
    /// A list that holds only these words.
    AllOf(&'static [&'static str]),
    /// A list that holds one of these words. Slurm skips the rest.
    SomeOf(&'static [&'static str]),
}

impl Grammar {
    /// `None` if Slurm refuses the text.
    pub fn read(self, text: &str, tool: Tool, version: Version) -> Option<Value> {
        let plain = |is_valid: bool| is_valid.then_some(Value::Plain);
        let lower = text.to_ascii_lowercase();
        match self {
            Self::Any => Some(Value::Plain),
            Self::Array if text.is_empty() => Some(Value::Plain),
            Self::Array => Array::parse(text).map(Value::Array),
            Self::Count => count(text, version).map(Value::Count),
            Self::Dependency => plain(is_dependency(&lower)),
            Self::Distribution => plain(is_distribution(&lower)),
            Self::Exclusive => plain(is_exclusivity(&lower, version)),
            Self::Gpus => Gpus::parse(text).map(Value::Gpus),
            Self::Gres => Gpus::parse_gres(text).map(Value::Gpus),
            Self::Hosts => Some(hosts::count(text).map_or(Value::Plain, Value::Count)),
            Self::Memory => Memory::from_slurm(text).map(Value::Memory),
            Self::Moment => plain(is_moment(&lower)),
            Self::Nice => plain(!text.parse::<i64>().is_ok_and(i64::is_negative)),
            Self::Nodes => nodes(text, version),
            Self::OpenMode => plain(lower.starts_with(['a', 't'])),
            Self::Requeue => plain(text.is_empty() || lower == "expedite"),
            Self::Signal => plain(is_signal(&lower, tool, version)),
            Self::Time => time(text).map(Value::Time),
            Self::Tres => per_task(text),
            Self::Whole => whole(text).map(Value::Count),
            Self::AllOf(words) => plain(lower.split(',').all(|word| words.contains(&word))),
            Self::SomeOf(words) => plain(lower.split(',').any(|word| words.contains(&word))),
        }
    }

    /// What follows "It takes".
    pub fn in_words(self) -> String {
        let words = match self {
            Self::Any => "any text",
            Self::Array => "indices such as `1-10`, `1,3,5`, `0-15:4` or `1-100%10`",
            Self::Count => "a whole number from 1 up",
            Self::Dependency => "a kind and a job id, such as `afterok:1234`",
            Self::Distribution => "`block`, `cyclic`, `arbitrary` or `plane=N`",
            Self::Exclusive => "no value, `user` or `mcs`",
            Self::Gpus => "`2` or `type:2`",
            Self::Gres => "`gpu:2` or `gpu:type:2`",
            Self::Hosts => "the names of nodes",
            Self::Memory => "a whole number with K, M, G or T, such as `16G`",
            Self::Moment => "a time such as `16:00`, `now+1hour` or `2030-01-20T12:00`",
            Self::Nice => "a whole number from 0 up; only administrators may go below",
            Self::Nodes => "a number, or a rising range such as `2-4`",
            Self::OpenMode => "`append` or `truncate`",
            Self::Requeue => "no value, or `expedite`",
            Self::Signal => "a signal and seconds, such as `B:USR1@60`",
            Self::Time => "minutes, `hours:minutes:seconds` or `days-hours`, with no units",
            Self::Tres => "`cpu=4` or `gres/gpu=1`",
            Self::Whole => "a whole number from 0 up",
            Self::AllOf(words) | Self::SomeOf(words) => {
                return format!("one of `{}`", words.join("`, `"));
            }
        };
        words.into()
    }

    /// A value that Slurm would take and that means what the refused one seems to.
    pub fn repair(self, text: &str) -> Option<String> {
        let text = typography::plain_value(text);
        let text = text.trim_matches(['=', ';', ',', ' ']);
        // The unit of a bare `1.5` is anyone's guess, so neither a time nor a size is made of it.
        Some(match self {
            Self::Time => Duration::from_slurm(text)
                .or_else(|| Duration::from_words(text))?
                .to_string(),
            Self::Memory if !text.contains(is_letter) || may_group_thousands(text) => return None,
            Self::Memory => with_decimal_comma(text)?.to_string(),
            Self::Gres if whole(text).is_some() => format!("gpu:{text}"),
            Self::Gres => text.replacen("GPU", "gpu", 1).replace('=', ":"),
            Self::Array => text.replace("..", "-").replace(['{', '}'], ""),
            _ => text.into(),
        })
    }

    /// What a value may mean, where there is no sure repair.
    pub fn guesses(self, text: &str) -> Vec<String> {
        if !matches!(self, Self::Memory) || !may_group_thousands(text) {
            return Vec::new();
        }
        let mut guesses = vec![text.replace(',', "")];
        // Nobody asks for a fraction of a megabyte.
        if text.contains(['G', 'g', 'T', 't']) {
            guesses.extend(with_decimal_comma(text).map(|size| size.to_string()));
        }
        guesses
    }
}

/// Three digits follow each comma, as in `1,500M`.
fn may_group_thousands(text: &str) -> bool {
    let is_group = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count() == 3;
    text.contains(',') && text.split(',').skip(1).all(is_group)
}

fn with_decimal_comma(text: &str) -> Option<Memory> {
    Memory::parse(&text.replace(',', "."))
}

pub(super) fn whole(text: &str) -> Option<u64> {
    text.trim_ascii_start().parse().ok()
}

/// A number with an optional binary suffix.
pub(super) fn scaled(text: &str) -> Option<u64> {
    for (suffix, power) in ['k', 'm', 'g', 't', 'p'].into_iter().zip(1..) {
        if let Some(digits) = text.strip_suffix([suffix, suffix.to_ascii_uppercase()]) {
            return whole(digits)?.checked_mul(1024_u64.pow(power));
        }
    }
    whole(text)
}

fn time(text: &str) -> Option<Duration> {
    if text.strip_prefix('-').and_then(whole).is_some() {
        return Some(Duration::UNLIMITED);
    }
    Duration::from_slurm(text).map(Duration::as_limit)
}

fn count(text: &str, version: Version) -> Option<u64> {
    let mut count = whole(text)?;
    if version < Version(23, 2) {
        // Older clients cut the number to 32 bits.
        count &= u64::from(u32::MAX);
    }
    COUNTS.contains(&count).then_some(count)
}

fn nodes(text: &str, version: Version) -> Option<Value> {
    let (min, max) = if text.contains([',', ':']) && version >= Version(23, 2) {
        let bounds: Vec<u64> = text
            .split(',')
            .flat_map(|item| before(item, ':').split('-'))
            .map(whole)
            .collect::<Option<_>>()?;
        (*bounds.iter().min()?, *bounds.iter().max()?)
    } else {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        let min = if low.is_empty() { 1 } else { scaled(low)? };
        (min, scaled(high)?)
    };
    if min > max || !COUNTS.contains(&max) {
        return None;
    }
    let min = min.max(1);
    Some(Value::Nodes { min, max })
}

fn per_task(text: &str) -> Option<Value> {
    let mut cpus = None;
    let mut gpus = Gpus::default();
    for item in text.replace('=', ":").split(',') {
        if let Some(count) = item.strip_prefix("cpu:") {
            cpus = Some(whole(count).filter(|count| (1..0xffff).contains(count))?);
        } else if item.starts_with("gres") {
            let more = Gpus::parse_gres(item)?;
            gpus.kinds.extend(more.kinds);
            gpus.others.extend(more.others);
        } else if !item.starts_with("license") {
            return None;
        }
    }
    Some(Value::PerTask { cpus, gpus })
}

fn is_exclusivity(text: &str, version: Version) -> bool {
    match text {
        "user" | "mcs" | "exclusive" | "oversubscribe" => true,
        "topo" => version >= Version(24, 5),
        "allocation" => version >= Version(26, 5),
        _ => false,
    }
}

fn is_signal(text: &str, tool: Tool, version: Version) -> bool {
    const NAMES: &[&str] = &[
        "hup", "int", "quit", "abrt", "kill", "alrm", "term", "chld", "usr1", "usr2", "urg",
        "cont", "stop", "tstp", "ttin", "ttou", "xcpu",
    ];
    let (prefix, rest) = match text.split_once(':') {
        Some((prefix @ ("b" | "r" | "br" | "rb"), rest)) => (prefix, rest),
        _ => ("", text),
    };
    let (name, seconds) = rest.split_once('@').unwrap_or((rest, ""));
    let takes_prefix = !prefix.contains('b') || tool == Tool::Sbatch || version >= Version(25, 5);
    let is_named = NAMES.contains(&name.trim_start_matches("sig"));
    let is_numbered = whole(name).is_some_and(|number| (1..=0xffff).contains(&number));
    let is_timed = seconds.is_empty() || seconds.parse::<u16>().is_ok();
    takes_prefix && (is_named || is_numbered) && is_timed
}

fn is_dependency(text: &str) -> bool {
    const KINDS: &[&str] = &[
        "after",
        "afterany",
        "afterok",
        "afternotok",
        "aftercorr",
        "afterburstbuffer",
    ];
    let is_item = |item: &str| match item.split_once(':') {
        Some((kind, ids)) => KINDS.contains(&kind) && ids.split(':').all(is_job),
        None => item == "singleton" || is_job(item),
    };
    text.is_empty() || text == "0" || text.split([',', '?']).all(is_item)
}

/// A job's id, then an optional `_task` and `+delay`.
fn is_job(text: &str) -> bool {
    let job = match text.split_once('+') {
        Some((job, delay)) if whole(delay).is_some() => job,
        _ => text,
    };
    let id = match job.split_once('_') {
        Some((id, task)) if task == "*" || whole(task).is_some() => id,
        _ => job,
    };
    whole(id).is_some_and(|id| id > 0)
}

fn is_moment(text: &str) -> bool {
    const UNITS: &[&str] = &["second", "minute", "hour", "day", "week"];
    const WORDS: &[&str] = &[
        "now",
        "today",
        "tomorrow",
        "midnight",
        "noon",
        "elevenses",
        "fika",
        "teatime",
        "am",
        "pm",
        "t",
        "z",
        "uts",
    ];
    if whole(text).is_some() {
        // MMDD or MMDDYY.
        return matches!(text.len(), 4 | 6);
    }
    let is_known =
        |word: &str| UNITS.contains(&word.trim_end_matches('s')) || WORDS.contains(&word);
    let mut words = text
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !word.is_empty());
    !text.is_empty() && words.all(is_known)
}

fn is_distribution(text: &str) -> bool {
    const WORDS: &[&str] = &[
        "*",
        "block",
        "cyclic",
        "fcyclic",
        "arbitrary",
        "hostfile",
        "pack",
        "nopack",
    ];
    text.split([':', ','])
        .all(|word| word.starts_with("plane") || WORDS.contains(&word))
}
