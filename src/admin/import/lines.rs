//! The `Key=value` lines of `slurm.conf`, and of what `scontrol` prints.

use super::record::{Entry, Origin, is_one_of};
use crate::engine::shell::after_prompt;
use regex::Regex;
use std::sync::LazyLock;

/// The last keys of a printed node, after which comes whatever an admin typed.
const FREE_TEXT: &[&str] = &["Reason", "Comment", "Extra"];
/// What opens a gap in Jinja and in ERB.
const TEMPLATE_MARKS: [&str; 3] = ["{{", "{%", "<%"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Conf,
    Printed,
}

impl Dialect {
    pub fn of(text: &str) -> Self {
        static MARK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?im)^[^#\n]*(totalcpus=|cputot=|slurm_version)").expect("a valid pattern")
        });
        if MARK.is_match(text) {
            Self::Printed
        } else {
            Self::Conf
        }
    }

    /// Whether a `slurm.conf` stands beside printed output. scontrol puts spaces around the `=` of these keys.
    pub fn is_mixed_in(self, text: &str) -> bool {
        static MARK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?im)^(clustername|slurmctldhost|controlmachine)=")
                .expect("a valid pattern")
        });
        self == Self::Printed && MARK.is_match(text)
    }
}

pub struct Line {
    pub number: usize,
    text: String,
    dialect: Dialect,
}

impl Line {
    pub fn included_file(&self) -> Option<&str> {
        let (word, name) = self.text.split_once(char::is_whitespace)?;
        let name = name.trim().trim_matches('"');
        word.eq_ignore_ascii_case("include").then_some(name)
    }

    pub fn is_template(&self) -> bool {
        self.dialect == Dialect::Conf && has_gap(&self.text)
    }

    pub fn entries(&self, origin: &Origin) -> Vec<Entry> {
        static PAIR: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?:^|\s)([A-Za-z][\w/]*)\s*=\s*("[^"]*"|[^\s"]*)"#)
                .expect("a valid pattern")
        });
        let entry = |key: &str, value: &str| Entry {
            key: key.into(),
            value: value.trim().trim_matches('"').into(),
            origin: origin.clone(),
        };
        if self.dialect == Dialect::Conf {
            let pairs = PAIR.captures_iter(&self.text);
            return pairs.map(|pair| entry(&pair[1], &pair[2])).collect();
        }
        if let Some((key, value)) = printed_setting(&self.text) {
            return vec![entry(key, value)];
        }
        if !starts_record(&self.text) {
            return Vec::new();
        }
        // In `Gres= Port=1` the space ends an empty value, which in slurm.conf it does not.
        let words = self.text.split_whitespace();
        words
            .filter_map(|word| word.split_once('='))
            .take_while(|(key, _)| !is_one_of(key, FREE_TEXT))
            .map(|(key, value)| entry(key, value))
            .collect()
    }
}

fn has_gap(line: &str) -> bool {
    TEMPLATE_MARKS.iter().any(|mark| line.contains(mark))
}

/// A line of `scontrol show config`, such as `SlurmctldHost[0] = head`.
fn printed_setting(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=')?;
    let key = key.trim().split('[').next()?;
    let is_word = key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    (is_word && !key.is_empty() && !starts_record(line)).then_some((key, value))
}

fn starts_record(line: &str) -> bool {
    let key = line.split_once('=').map(|(key, _)| key.trim_start());
    key.is_some_and(|key| is_one_of(key, &["PartitionName", "NodeName"]))
}

pub fn lines(text: &str, dialect: Dialect) -> Vec<Line> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let numbered = (1..).zip(text.split(line_end));
    // `{% ` looks like a prompt.
    let without_prompts =
        numbered.filter(|(_, line)| after_prompt(line).is_none() || has_gap(line));
    match dialect {
        Dialect::Conf => conf_lines(without_prompts),
        Dialect::Printed => printed_lines(without_prompts),
    }
}

/// Without comments, and joined where a backslash continues one.
fn conf_lines<'a>(numbered: impl Iterator<Item = (usize, &'a str)>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut is_continued = false;
    for (number, raw) in numbered {
        let raw = raw.replace("\\#", "_");
        let line = raw.split('#').next().unwrap_or_default().trim_end();
        let piece = line.strip_suffix('\\').unwrap_or(line);
        match lines.last_mut().filter(|_| is_continued) {
            Some(last) if last.text.ends_with(',') => last.text += piece.trim_start(),
            Some(last) => last.text += piece,
            None if line.is_empty() => {}
            None => lines.push(Line {
                number,
                text: piece.trim_start().into(),
                dialect: Dialect::Conf,
            }),
        }
        is_continued = piece.len() < line.len();
    }
    lines
}

/// What the lines of scontrol's output belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Config,
    Record,
    /// Another file's settings, below a heading such as `Cgroup Support Configuration:`.
    OtherFile,
}

/// A line for each setting, and for each partition or node however many it was printed on.
fn printed_lines<'a>(numbered: impl Iterator<Item = (usize, &'a str)>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut part = Part::Config;
    for (number, raw) in numbered {
        let line = raw.trim();
        let is_setting = line
            .split_once('=')
            .is_some_and(|(key, _)| key.ends_with(' '));
        part = match part {
            _ if starts_record(line) => Part::Record,
            _ if line.starts_with("Configuration data as of") => Part::Config,
            Part::Config if line.ends_with(" Configuration:") => Part::OtherFile,
            Part::Record if is_setting && printed_setting(line).is_some() => Part::Config,
            unchanged => unchanged,
        };
        match (part, lines.last_mut()) {
            (Part::OtherFile, _) => {}
            (Part::Record, Some(last)) if !starts_record(line) => last.text += &format!(" {line}"),
            _ => lines.push(Line {
                number,
                text: line.into(),
                dialect: Dialect::Printed,
            }),
        }
    }
    lines
}
