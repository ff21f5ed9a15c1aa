//! The grammars of option values.

use super::array::Array;
use super::{Tool, typography};
use crate::engine::text::{among, is_letter};
use crate::engine::units::{Duration, Memory, Version};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gpus {
    pub kind: Option<String>,
    pub count: u64,
    /// Other generic resources named beside them.
    pub others: Vec<String>,
}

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

/// Reads a value, or says what was expected.
pub fn read(grammar: &str, text: &str, tool: Tool, version: Version) -> Result<Value, String> {
    let plain = |valid: bool| valid.then_some(Value::Plain);
    let lower = text.to_ascii_lowercase();
    let (value, expected) = match grammar {
        "-" => return Ok(Value::Plain),
        "time" => (
            time(text),
            "minutes, `hours:minutes:seconds` or `days-hours`, with no units",
        ),
        "memory" => (
            Memory::from_slurm(text).map(Value::Memory),
            "a whole number with K, M, G or T, such as `16G`",
        ),
        "count" => (count(text, version), "a whole number from 1 up"),
        "nodes" => (
            nodes(text, version),
            "a number, or a rising range such as `2-4`",
        ),
        "gres" => (gres(text).map(Value::Gpus), "`gpu:2` or `gpu:type:2`"),
        "gpus" => (gpus(text).map(Value::Gpus), "`2` or `type:2`"),
        "tres" => (per_task(text), "`cpu=4` or `gres/gpu=1`"),
        "array" => (
            array(text),
            "indices such as `1-10`, `1,3,5`, `0-15:4` or `1-100%10`",
        ),
        "hosts" => (
            Some(host_count(text).map_or(Value::Plain, Value::Count)),
            "",
        ),
        "signal" => (
            plain(signal(&lower, tool, version)),
            "a signal and seconds, such as `B:USR1@60`",
        ),
        "dependency" => (
            plain(dependency(&lower)),
            "a kind and a job id, such as `afterok:1234`",
        ),
        "nice" => (
            plain(!text.parse::<i64>().is_ok_and(|nice| nice < 0)),
            "a whole number from 0 up; only administrators may go below",
        ),
        "moment" => (
            plain(moment(&lower)),
            "a time such as `16:00`, `now+1hour` or `2030-01-20T12:00`",
        ),
        "open-mode" => (
            plain(lower.starts_with(['a', 't'])),
            "`append` or `truncate`",
        ),
        "distribution" => (
            plain(distribution(&lower)),
            "`block`, `cyclic`, `arbitrary` or `plane=N`",
        ),
        "requeue" => (
            plain(text.is_empty() || lower == "expedite"),
            "no value, or `expedite`",
        ),
        "exclusive" => {
            let newer = (lower == "topo" && version >= Version(24, 5))
                || (lower == "allocation" && version >= Version(26, 5));
            (
                plain(newer || among(&lower, "user mcs exclusive oversubscribe")),
                "no value, `user` or `mcs`",
            )
        }
        words => {
            let known = |word: &str| words.split('|').any(|allowed| allowed == word);
            // Slurm skips mail types that it does not know, as long as one is left.
            let valid = if words.contains("|begin|") {
                lower.split(',').any(known)
            } else {
                lower.split(',').all(known)
            };
            return plain(valid).ok_or_else(|| format!("one of `{}`", words.replace('|', "`, `")));
        }
    };
    value.ok_or_else(|| expected.into())
}

fn whole(text: &str) -> Option<u64> {
    text.trim_ascii_start().parse().ok()
}

/// A number with an optional binary suffix.
fn scaled(text: &str) -> Option<u64> {
    let shift = text
        .chars()
        .last()
        .and_then(|last| "kmgtp".find(last.to_ascii_lowercase()))
        .map_or(0, |index| 10 * (index + 1));
    whole(text.get(..text.len() - usize::from(shift > 0))?)?.checked_mul(1 << shift)
}

fn time(text: &str) -> Option<Value> {
    let negative = text
        .strip_prefix('-')
        .and_then(whole)
        .map(|_| Duration::UNLIMITED);
    negative
        .or_else(|| Duration::from_slurm(text))
        .map(|time| Value::Time(time.as_limit()))
}

fn count(text: &str, version: Version) -> Option<Value> {
    let count = whole(text)?;
    // Older clients cut the number to 32 bits.
    let count = if version < Version(23, 2) {
        count & 0xffff_ffff
    } else {
        count
    };
    (1..0x7fff_ffff)
        .contains(&count)
        .then_some(Value::Count(count))
}

fn nodes(text: &str, version: Version) -> Option<Value> {
    let (min, max) = if text.contains([',', ':']) && version >= Version(23, 2) {
        let bounds: Vec<u64> = text
            .split(',')
            .flat_map(|item| item.split(':').take(1))
            .flat_map(|range| range.split('-'))
            .map(whole)
            .collect::<Option<_>>()?;
        (*bounds.iter().min()?, *bounds.iter().max()?)
    } else {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        (if low.is_empty() { 1 } else { scaled(low)? }, scaled(high)?)
    };
    (min <= max && (1..0x7fff_ffff).contains(&max)).then_some(Value::Nodes {
        min: min.max(1),
        max,
    })
}

/// `count`, `type` or `type:count`.
fn gpus(text: &str) -> Option<Gpus> {
    let mut total = Gpus::default();
    for item in text.split(',').filter(|item| !item.is_empty()) {
        let (kind, count) = match item.split_once(':') {
            Some((kind, count)) => (Some(kind), scaled(count)?),
            None if item
                .bytes()
                .all(|b| b.is_ascii_digit() || b == b'.' || b == b'-') =>
            {
                (None, whole(item)?)
            }
            None => scaled(item).map_or((Some(item), 1), |count| (None, count)),
        };
        total.add(kind, count);
    }
    Some(total)
}

impl Gpus {
    /// The same type again replaces its count; another type adds to it.
    fn add(&mut self, kind: Option<&str>, count: u64) {
        if self.count == 0 || self.kind.as_deref() == kind {
            (self.kind, self.count) = (kind.map(Into::into), count);
        } else {
            (self.kind, self.count) = (None, self.count.saturating_add(count));
        }
    }
}

fn gres(text: &str) -> Option<Gpus> {
    let mut total = Gpus::default();
    for item in text
        .split(',')
        .filter(|_| !text.eq_ignore_ascii_case("none"))
    {
        let item = item
            .strip_prefix("gres:")
            .or_else(|| item.strip_prefix("gres/"))
            .unwrap_or(item);
        match item.split_once(':').unwrap_or((item, "1")) {
            ("", _) | (_, "") => return None,
            ("gpu", rest) => {
                gpus(rest).map(|found| total.add(found.kind.as_deref(), found.count))?
            }
            (name, _)
                if name.eq_ignore_ascii_case("gpu")
                    || name.starts_with("gpu=")
                    || whole(name).is_some() =>
            {
                return None;
            }
            (name, _) => total.others.push(name.into()),
        }
    }
    Some(total)
}

fn per_task(text: &str) -> Option<Value> {
    let (mut cpus, mut gpus) = (None, Gpus::default());
    for item in text.replace('=', ":").split(',') {
        match item.split_once(':') {
            Some(("cpu", count)) => {
                cpus = Some(whole(count).filter(|count| (1..0xffff).contains(count))?)
            }
            _ if item.starts_with("gres") => gpus = gres(item)?,
            _ => item.starts_with("license").then_some(())?,
        }
    }
    Some(Value::PerTask { cpus, gpus })
}

fn array(text: &str) -> Option<Value> {
    if text.is_empty() {
        return Some(Value::Plain);
    }
    Array::parse(text).map(Value::Array)
}

/// Splits a host list at the commas outside brackets.
pub fn host_patterns(text: &str) -> impl Iterator<Item = &str> {
    let mut inside = false;
    let separates = move |c| {
        inside = c == '[' || (inside && c != ']');
        !inside && (c == ',' || c == ' ')
    };
    text.split(separates).filter(|pattern| !pattern.is_empty())
}

/// The number of hosts in a list such as `a[1-3,7],b`. A file name gives none.
pub fn host_count(text: &str) -> Option<u64> {
    let width = |range: &str| {
        range.split_once('-').map_or(Some(1), |(low, high)| {
            whole(high)?.checked_sub(whole(low)?)?.checked_add(1)
        })
    };
    let bracket = |rest: &str| {
        rest.split(']')
            .next()?
            .split(',')
            .try_fold(0_u64, |sum, range| sum.checked_add(width(range)?))
    };
    let hosts = |pattern: &str| {
        pattern
            .split('[')
            .skip(1)
            .try_fold(1_u64, |product, rest| product.checked_mul(bracket(rest)?))
    };
    host_patterns(text)
        .try_fold(0_u64, |sum, pattern| sum.checked_add(hosts(pattern)?))
        .filter(|&count| (1..0x7fff_ffff).contains(&count) && !text.contains('/'))
}

fn signal(text: &str, tool: Tool, version: Version) -> bool {
    let (prefix, rest) = text
        .split_once(':')
        .filter(|(prefix, _)| among(prefix, "b r br rb"))
        .unwrap_or(("", text));
    let (name, seconds) = rest.split_once('@').unwrap_or((rest, ""));
    let named = among(
        name.trim_start_matches("sig"),
        "hup int quit abrt kill alrm term chld usr1 usr2 urg cont stop tstp ttin ttou xcpu",
    );
    (!prefix.contains('b') || tool == Tool::Sbatch || version >= Version(26, 5))
        && (named || whole(name).is_some_and(|number| (1..=0xffff).contains(&number)))
        && (seconds.is_empty() || seconds.parse::<u16>().is_ok())
}

fn dependency(text: &str) -> bool {
    let job = |id: &str| {
        let id = id
            .split_once('+')
            .filter(|(_, delay)| whole(delay).is_some())
            .map_or(id, |(id, _)| id);
        let id = id
            .split_once('_')
            .filter(|(_, task)| *task == "*" || whole(task).is_some())
            .map_or(id, |(id, _)| id);
        whole(id).is_some_and(|id| id > 0)
    };
    let item = |item: &str| match item.split_once(':') {
        Some((kind, ids)) => {
            among(
                kind,
                "after afterany afterok afternotok aftercorr afterburstbuffer",
            ) && ids.split(':').all(job)
        }
        None => item == "singleton" || job(item),
    };
    text.is_empty() || text == "0" || text.split([',', '?']).all(item)
}

fn moment(text: &str) -> bool {
    let unit = |word: &str| among(word.trim_end_matches('s'), "second minute hour day week");
    let mut words = text
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !word.is_empty());
    !text.is_empty()
        && whole(text).is_none_or(|_| text.len() == 4 || text.len() == 6)
        && words.all(|word| {
            unit(word)
                || among(
                    word,
                    "now today tomorrow midnight noon elevenses fika teatime am pm t z uts",
                )
        })
}

fn distribution(text: &str) -> bool {
    text.split([':', ',']).all(|word| {
        word.starts_with("plane")
            || among(
                word,
                "* block cyclic fcyclic arbitrary hostfile pack nopack",
            )
    })
}

/// A value that Slurm would take and that means what the refused one seems to.
pub fn repaired(grammar: &str, text: &str) -> Option<String> {
    let text = typography::plain_value(text);
    let text = text.trim_matches(['=', ';', ',', ' ']);
    Some(match grammar {
        // Slurm reads `1.5` as nothing at all, and the author's unit is anyone's guess.
        "time" => Duration::from_slurm(text)
            .or_else(|| Duration::from_words(text))?
            .to_string(),
        "memory" => Memory::parse(text)
            .filter(|_| text.contains(is_letter))?
            .to_string(),
        "gres" if whole(text).is_some() => format!("gpu:{text}"),
        "gres" => text.replacen("GPU", "gpu", 1).replace('=', ":"),
        "array" => text.replace("..", "-").replace(['{', '}'], ""),
        _ => text.into(),
    })
}
