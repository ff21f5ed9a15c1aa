//! Reads `slurm.conf` and the saved output of `scontrol`, `sinfo` and `sacctmgr` into plain
//! records.

use super::hosts::{MOST_HOSTS, expand_hosts};
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::engine::shell::after_prompt;
use crate::engine::table::{Column, Row, Table};
use crate::engine::text::glob_matches;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;

/// The tables that are read: the columns that tell each, and the one that it must have.
const TABLES: [(&[Column], Column); 3] = [
    (Column::ASSOCIATIONS, Column::Account),
    (Column::QOS, Column::Name),
    (Column::SINFO, Column::Partition),
];

/// Slurm's words for yes and no, in any letter case, and the keys of a partition that take them.
const YES: &[&str] = &["yes", "up", "true", "1"];
const NO: &[&str] = &["no", "down", "false", "0"];
const SWITCHES: [&str; 3] = ["Default", "Hidden", "RootOnly"];

/// Slurm's words for "not set".
const UNSET: &[&str] = &["", "(null)", "n/a", "none"];
/// How `scontrol` ends the line that it prints in place of an empty list.
const NOTHING_TO_SHOW: &str = "in the system";

const MOST_FILES: usize = 1000;
const MOST_PARTITIONS: usize = 1000;

/// Values by lower-case key.
#[derive(Clone, Debug, Default)]
pub struct Record(pub BTreeMap<String, String>);

impl Record {
    /// Slurm's words for "not set" count as no value.
    pub fn get(&self, key: &str) -> Option<&str> {
        let value = self.0.get(key)?;
        (!is_one_of(value, UNSET)).then_some(value)
    }

    /// The value of the first of these keys that has one.
    pub fn first(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// Whether the value, or an item of it, is this word.
    pub fn is(&self, key: &str, word: &str) -> bool {
        self.is_any(key, &[word])
    }

    pub fn is_any(&self, key: &str, words: &[&str]) -> bool {
        self.list(key).iter().any(|item| is_one_of(item, words))
    }

    /// A yes-or-no setting that is yes.
    pub fn is_on(&self, key: &str) -> bool {
        self.is_any(key, YES)
    }

    pub fn list(&self, key: &str) -> Vec<&str> {
        self.get(key)
            .unwrap_or_default()
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .collect()
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.first_number(&[key])
    }

    pub fn first_number(&self, keys: &[&str]) -> Option<u64> {
        self.first(keys)?
            .split(' ')
            .next()?
            .parse::<u32>()
            .ok()
            .map(u64::from)
    }
}

fn is_one_of(value: &str, words: &[&str]) -> bool {
    words.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Everything that the given files say about a cluster.
#[derive(Debug, Default)]
pub struct Survey {
    pub settings: Record,
    /// A whole `slurm.conf` was read, so what is not set has Slurm's default, and no partition is
    /// out of sight.
    pub whole_config: bool,
    pub partitions: Vec<Record>,
    /// Nodes of one line share a record.
    pub nodes: BTreeMap<String, Rc<Record>>,
    pub node_sets: BTreeMap<String, Record>,
    pub sinfo: Vec<Record>,
    pub qos: Vec<Record>,
    pub associations: Vec<Record>,
    defaults: BTreeMap<&'static str, Record>,
    files: usize,
    hosts: usize,
}

impl Survey {
    /// Whether a plugin may do to jobs what the configuration does not show.
    pub fn may_have_plugin(&self) -> bool {
        let settings = &self.settings;
        settings
            .first(&["jobsubmitplugins", "clifilterplugins"])
            .is_some()
            || !(self.whole_config || settings.0.contains_key("jobsubmitplugins"))
    }

    pub fn read_file(&mut self, path: &Path, depth: usize) -> Result<(), Failure> {
        self.files += 1;
        if depth > limits::INCLUDE_DEPTH || self.files > MOST_FILES {
            return Err(Diagnostic::error(
                "import",
                path.display(),
                format!(
                    "`Include` goes beyond the limit of {} levels or {MOST_FILES} files",
                    limits::INCLUDE_DEPTH
                ),
            )
            .into());
        }
        self.read(path, &read_text(path, limits::OUTPUT_BYTES)?, depth)
    }

    pub fn read(&mut self, path: &Path, text: &str, depth: usize) -> Result<(), Failure> {
        let fail = |why: String| Diagnostic::error("import", path.display(), why);
        for (columns, key) in TABLES {
            let Some(table) = Table::find(text, columns)
                .map_err(|error| fail(error.to_string()))?
                .filter(|table| table.header.has(key))
            else {
                continue;
            };
            if let Some(row) = table.rows.iter().find(|row| {
                key != Column::Partition && row.cells.iter().any(|cell| cell.trim().ends_with('+'))
            }) {
                return Err(fail(
                    "a value is cut short here; save the output of `sacctmgr -P` instead".into(),
                )
                .on_line(row.line)
                .into());
            }
            let record = |row: &Row| {
                Record(
                    table
                        .header
                        .titles
                        .iter()
                        .zip(&row.cells)
                        .map(|(title, cell)| (title.to_lowercase(), cell.trim().into()))
                        .collect(),
                )
            };
            let records = table
                .rows
                .iter()
                .filter(|row| row.cells.len() + 1 >= table.header.titles.len())
                .map(record);
            match key {
                Column::Name => self.qos.extend(
                    records.filter(|qos| qos.get("name").is_some_and(|name| !name.contains(' '))),
                ),
                Column::Partition => self.sinfo.extend(records),
                _ => self.associations.extend(records),
            }
            return Ok(());
        }
        if self.read_settings(path, text, depth)? == 0
            && depth == 0
            && !text.contains(NOTHING_TO_SHOW)
        {
            return Err(fail(
                "this is neither a slurm.conf nor the output of scontrol, sinfo or sacctmgr".into(),
            )
            .into());
        }
        Ok(())
    }

    /// Reads `Key=value` text, and returns the number of entries.
    fn read_settings(&mut self, path: &Path, text: &str, depth: usize) -> Result<usize, Failure> {
        static PAIR: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?:^|\s)([A-Za-z][\w/]*)\s*=\s*("[^"]*"|[^\s"]*)"#)
                .expect("a valid pattern")
        });
        let lower = text.to_lowercase();
        let printed = ["totalcpus=", "cputot=", "slurm_version"]
            .iter()
            .any(|mark| lower.contains(mark));
        let mut count = 0;
        for (number, line) in logical_lines(text, printed) {
            if let Some((_, name)) = line
                .split_once(char::is_whitespace)
                .filter(|(word, _)| word.eq_ignore_ascii_case("include"))
            {
                let help = format!("included from {}:{number}", path.display());
                self.include(path, name.trim(), depth)
                    .map_err(|failure| failure.with_help(&help))?;
                count += 1;
                continue;
            }
            // In scontrol's `Reason= Other=1` the space ends an empty value; in slurm.conf's
            // `Key= value` it does not.
            let line = if printed && !line.contains(" = ") {
                line.replace("= ", "=\"\" ")
            } else {
                line
            };
            let pairs: Vec<(String, String)> = PAIR
                .captures_iter(&line)
                .map(|pair| (pair[1].to_lowercase(), pair[2].trim_matches('"').into()))
                .collect();
            let Some((first, name)) = pairs.first().cloned() else {
                continue;
            };
            count += 1;
            self.whole_config |= !printed
                && matches!(
                    first.as_str(),
                    "slurmctldhost" | "controlmachine" | "clustername" | "partitionname"
                );
            match ["partitionname", "nodename", "nodeset"]
                .into_iter()
                .find(|kind| *kind == first)
            {
                Some(kind) => self.add(kind, &name, pairs).map_err(|why| {
                    Diagnostic::error("import", path.display(), why).on_line(number)
                })?,
                None if first == "downnodes" => {}
                None => self.settings.0.extend(pairs),
            }
        }
        Ok(count)
    }

    fn include(&mut self, from: &Path, name: &str, depth: usize) -> Result<(), Failure> {
        let name = name.trim_matches('"').replace(
            "%c",
            &self
                .settings
                .get("clustername")
                .unwrap_or_default()
                .to_lowercase(),
        );
        let path = std::path::absolute(from)
            .unwrap_or_default()
            .with_file_name("")
            .join(name);
        let pattern = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if !pattern.contains('*') {
            return self.read_file(&path, depth + 1);
        }
        let entries = std::fs::read_dir(path.with_file_name(""))
            .map_err(|why| Diagnostic::error("import", path.display(), why))?;
        let matching: BTreeSet<_> = entries
            .flatten()
            .filter(|entry| glob_matches(&pattern, &entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect();
        for path in matching {
            self.read_file(&path, depth + 1)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        kind: &'static str,
        name: &str,
        pairs: Vec<(String, String)>,
    ) -> Result<(), String> {
        let mut record = self.defaults.get(kind).cloned().unwrap_or_default();
        record.0.extend(pairs);
        if record.0.len() > 200 {
            return Err("this line has more keys than the limit of 200".into());
        }
        let is_garbled = |key: &&str| {
            let key = key.to_lowercase();
            record.0.get(&key).is_some_and(|value| !value.is_empty())
                && !record.is_any(&key, YES)
                && !record.is_any(&key, NO)
        };
        if let Some(key) = SWITCHES.into_iter().find(is_garbled) {
            return Err(format!(
                "Slurm does not take this value of `{key}`; write YES or NO"
            ));
        }
        let known = self
            .partitions
            .iter()
            .position(|known| known.0.get(kind).map(String::as_str) == Some(name));
        match (kind, known) {
            _ if name.eq_ignore_ascii_case("default") => _ = self.defaults.insert(kind, record),
            ("nodeset", _) => _ = self.node_sets.insert(name.into(), record),
            ("nodename", _) => {
                let (hosts, record) = (hosts_in(name)?, Rc::new(record));
                self.hosts += hosts.len();
                if self.hosts > 2 * MOST_HOSTS {
                    return Err(format!(
                        "there are more nodes than the limit of {MOST_HOSTS}"
                    ));
                }
                self.nodes
                    .extend(hosts.into_iter().map(|host| (host, record.clone())));
            }
            (_, Some(position)) => self.partitions[position].0.append(&mut record.0),
            _ if self.partitions.len() >= MOST_PARTITIONS => {
                return Err(format!(
                    "there are more partitions than the limit of {MOST_PARTITIONS}"
                ));
            }
            _ => self.partitions.push(record),
        }
        Ok(())
    }

    /// The names of each partition's nodes.
    pub fn hosts(&self) -> Result<Vec<BTreeSet<String>>, String> {
        let (mut all, mut total) = (Vec::new(), 0);
        for partition in &self.partitions {
            let mut hosts = BTreeSet::new();
            for name in hosts_in(partition.get("nodes").unwrap_or_default())? {
                let set = self.node_sets.get(&name);
                let belongs = |node: &Record| {
                    set.is_none_or(|set| {
                        set.get("feature").is_some_and(|feature| {
                            let wanted: Vec<&str> = feature.split(' ').collect();
                            node.is_any("feature", &wanted) || node.is_any("features", &wanted)
                        })
                    })
                };
                let mut named = hosts_in(
                    set.map_or(
                        Some(name.as_str()).filter(|name| !name.eq_ignore_ascii_case("all")),
                        |set| set.get("nodes"),
                    )
                    .unwrap_or_default(),
                )?;
                if set.is_some() || named.is_empty() {
                    named.extend(
                        self.nodes
                            .iter()
                            .filter(|(_, node)| belongs(node))
                            .map(|(host, _)| host.clone()),
                    );
                }
                total += named.len();
                if total > 4 * MOST_HOSTS {
                    return Err(format!(
                        "the partitions together name more nodes than the limit of {}",
                        4 * MOST_HOSTS
                    ));
                }
                hosts.extend(named);
            }
            all.push(hosts);
        }
        Ok(all)
    }
}

fn hosts_in(list: &str) -> Result<Vec<String>, String> {
    expand_hosts(list).map_err(|why| why.to_string())
}

/// Lines without slurm.conf's comments, joined where a backslash continues one or `scontrol`
/// spreads a record over several.
fn logical_lines(text: &str, printed: bool) -> Vec<(usize, String)> {
    let (mut lines, mut continued, mut in_record): (Vec<(usize, String)>, bool, bool) =
        Default::default();
    for (number, raw) in (1..).zip(text.split(if text.contains('\n') { '\n' } else { '\r' })) {
        let line = raw.replace("\\#", "_");
        let line = line
            .splitn(if printed { 1 } else { 2 }, '#')
            .next()
            .filter(|_| after_prompt(raw).is_none())
            .unwrap_or_default()
            .trim_end();
        let starts_record = ["partitionname=", "nodename="]
            .iter()
            .any(|start| line.trim_start().to_lowercase().starts_with(start));
        in_record = printed && (starts_record || (in_record && !line.contains(" = ")));
        let piece = line.strip_suffix('\\').unwrap_or(line);
        match lines.last_mut() {
            Some((_, last)) if continued => {
                *last += if last.ends_with(',') {
                    piece.trim_start()
                } else {
                    piece
                }
            }
            Some((_, last)) if in_record && !starts_record => {
                *last += &format!(" {}", piece.trim_start())
            }
            _ if line.is_empty() => {}
            _ => lines.push((number, piece.trim_start().into())),
        }
        continued = piece.len() < line.len();
    }
    lines
}
