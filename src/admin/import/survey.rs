//! Reads `slurm.conf` and the saved output of `scontrol`, `sinfo` and `sacctmgr` into records.

use super::classes;
use super::lines::{Dialect, lines};
use super::parts::parts;
use super::record::{Entry, Origin, Record, Result, is_one_of};
use crate::admin::hosts::{MOST_HOSTS, expand_hosts};
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::association::{Associations, read_rows};
use crate::engine::limits;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::table::{Column, Row, Table};
use crate::engine::text::glob_matches;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

/// How `scontrol` ends the line that it prints in place of an empty list.
const NOTHING_TO_SHOW: &str = "in the system";
/// A file with one of these is a whole `slurm.conf`.
const MARKS_OF_A_CONF: &[&str] = &[
    "SlurmctldHost",
    "ControlMachine",
    "ClusterName",
    "PartitionName",
];
/// Their lines hold further keys, which are not the cluster's.
const OTHER_RECORDS: &[&str] = &["DownNodes", "FrontendName", "PowerAction"];

const MOST_FILES: usize = 1000;
const MOST_PARTS: usize = 50;
const MOST_PARTITIONS: usize = 1000;
const MOST_KEYS: usize = 200;

/// Everything that the given files say about a cluster.
#[derive(Debug, Default)]
pub struct Survey {
    pub(super) settings: Record,
    /// A whole `slurm.conf` was read, so what is not set has Slurm's default.
    pub(super) whole_config: bool,
    pub(super) partitions: Vec<Record>,
    /// Each line that describes nodes.
    pub(super) node_lines: Vec<Record>,
    /// Each node's place in `node_lines`.
    pub(super) nodes: BTreeMap<String, usize>,
    pub(super) node_sets: BTreeMap<String, Record>,
    pub(super) sinfo: Vec<Record>,
    pub(super) qos: Vec<Record>,
    pub(super) associations: Vec<Associations>,
    /// Each column of the associations, with one of its values.
    pub(super) association_columns: Record,
    default_partition: Record,
    default_node: Record,
    files: usize,
    hosts: usize,
}

fn error(path: &Path, why: impl ToString) -> Failure {
    Diagnostic::error("import", path.display(), why).into()
}

impl Survey {
    /// Whether the sources tell the value of a setting, be it the default.
    pub(super) fn shows(&self, key: &str) -> bool {
        self.whole_config || self.settings.has(key)
    }

    /// Whether a plugin may do to jobs what the configuration does not show.
    pub(super) fn may_have_plugin(&self) -> bool {
        let is_set = |key| self.settings.text(key).is_some();
        is_set("JobSubmitPlugins") || is_set("CliFilterPlugins") || !self.shows("JobSubmitPlugins")
    }

    pub fn uses_slurmdbd(&self) -> bool {
        self.settings
            .is("AccountingStorageType", "accounting_storage/slurmdbd")
    }

    /// The keys and flags that the table of settings does not know.
    pub fn unclassed(&self) -> BTreeSet<String> {
        let scopes = [
            (Scope::Cluster, std::slice::from_ref(&self.settings)),
            (Scope::Partition, &self.partitions),
            (Scope::Node, &self.node_lines),
            (Scope::Qos, &self.qos),
            (
                Scope::Association,
                std::slice::from_ref(&self.association_columns),
            ),
        ];
        let mut names = BTreeSet::new();
        for (scope, records) in scopes {
            for record in records {
                names.extend(classes::unclassed(scope, record));
            }
        }
        names
    }

    pub fn read_file(&mut self, path: &Path) -> Result<()> {
        self.open(path, 0)
    }

    /// `path` only names the text in messages, and anchors what it includes.
    pub fn read(&mut self, path: &Path, text: &str) -> Result<()> {
        self.read_at(path, text, 0)
    }

    fn open(&mut self, path: &Path, depth: usize) -> Result<()> {
        self.files += 1;
        if depth > limits::INCLUDE_DEPTH || self.files > MOST_FILES {
            let levels = limits::INCLUDE_DEPTH;
            let why =
                format!("`Include` goes beyond the limit of {levels} levels or {MOST_FILES} files");
            return Err(error(path, why));
        }
        self.read_at(path, &read_text(path, limits::OUTPUT_BYTES)?, depth)
    }

    fn read_at(&mut self, path: &Path, text: &str, depth: usize) -> Result<()> {
        let parts = parts(text);
        if parts.len() > MOST_PARTS {
            let why = format!(
                "this holds more outputs than the limit of {MOST_PARTS}; save each to a file of its own"
            );
            return Err(error(path, why));
        }
        for part in parts {
            self.read_part(path, &part.in_place(), depth)?;
        }
        Ok(())
    }

    fn read_part(&mut self, path: &Path, text: &str, depth: usize) -> Result<()> {
        let file: Rc<str> = path.display().to_string().into();
        let find = |marks, needed| match Table::find(text, marks) {
            Ok(table) => Ok(table.filter(|table| table.header.has(needed))),
            Err(why) => Err(error(path, why)),
        };
        if let Some(table) = find(Column::ASSOCIATIONS, Column::Account)? {
            let associations = read_rows(text).map_err(|why| error(path, why))?;
            self.associations.push(associations);
            self.note_association_columns(&file, &table);
        } else if let Some(table) = find(Column::QOS, Column::Name)? {
            // A row that is lost would read as a QOS that does not exist.
            if let Some(fault) = table.doubt.as_ref().filter(|_| table.is_delimited) {
                return Err(error(path, fault));
            }
            self.read_qos(&file, &table)?;
        } else if let Some(table) = find(Column::SINFO, Column::Partition)? {
            let rows = full_rows(&table).map(|row| record(&file, &table, row));
            self.sinfo.extend(rows);
        } else {
            let count = self.read_settings(path, &file, text, depth)?;
            if count == 0 && depth == 0 && !text.contains(NOTHING_TO_SHOW) {
                let why =
                    "this is neither a slurm.conf nor the output of scontrol, sinfo or sacctmgr";
                return Err(error(path, why));
            }
        }
        Ok(())
    }

    fn note_association_columns(&mut self, file: &Rc<str>, table: &Table) {
        for (index, title) in table.header.titles.iter().enumerate() {
            let mut cells = table.rows.iter().filter_map(|row| row.cells.get(index));
            let filled = cells.find(|cell| !cell.trim().is_empty());
            let column = entry(file, 1, title, filled.unwrap_or(&""));
            self.association_columns.extend([column]);
        }
    }

    fn read_qos(&mut self, file: &Rc<str>, table: &Table) -> Result<()> {
        for row in full_rows(table) {
            if row.cells.iter().any(|cell| cell.trim().ends_with('+')) {
                let why = "a value is cut short here; save the output of `sacctmgr -P` instead";
                let diagnostic = Diagnostic::error("import", file, why);
                return Err(diagnostic.on_line(row.line).into());
            }
            let name = row.cell(Column::Name);
            if !name.is_empty() && !name.contains(' ') {
                self.qos.push(record(file, table, row));
            }
        }
        Ok(())
    }

    /// Reads `Key=value` text, and returns the number of lines that had some.
    fn read_settings(
        &mut self,
        path: &Path,
        file: &Rc<str>,
        text: &str,
        depth: usize,
    ) -> Result<usize> {
        let dialect = Dialect::of(text);
        if dialect.is_mixed_in(text) {
            let why = "this holds both a slurm.conf and the output of scontrol; save each to a file of its own";
            return Err(error(path, why));
        }
        let mut count = 0;
        for line in lines(text, dialect) {
            let origin = Origin {
                file: Rc::clone(file),
                line: line.number,
            };
            if line.is_template() {
                let why =
                    "this is a template with a gap to fill; import the file that is made from it";
                return Err(origin.error(why));
            }
            if let Some(name) = line.included_file() {
                let help = format!("included from {file}:{}", line.number);
                self.include(path, name, depth)
                    .map_err(|failure| failure.with_help(&help))?;
                count += 1;
                continue;
            }
            let entries = line.entries(&origin);
            if let Some(first) = entries.first().cloned() {
                count += 1;
                self.whole_config |=
                    dialect == Dialect::Conf && is_one_of(&first.key, MARKS_OF_A_CONF);
                self.add(&first, entries)?;
            }
        }
        Ok(count)
    }

    fn include(&mut self, from: &Path, name: &str, depth: usize) -> Result<()> {
        let cluster = self.settings.text("ClusterName").unwrap_or_default();
        let path = std::path::absolute(from)
            .unwrap_or_default()
            .with_file_name("")
            .join(name.replace("%c", &cluster.to_lowercase()));
        let pattern = path.file_name().unwrap_or_default().to_string_lossy();
        if !pattern.contains('*') {
            return self.open(&path, depth + 1);
        }
        let entries =
            std::fs::read_dir(path.with_file_name("")).map_err(|why| error(&path, why))?;
        let matching: BTreeSet<_> = entries
            .flatten()
            .filter(|entry| glob_matches(&pattern, &entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect();
        for path in matching {
            self.open(&path, depth + 1)?;
        }
        Ok(())
    }

    /// The first key of a line says what the line is about.
    fn add(&mut self, first: &Entry, entries: Vec<Entry>) -> Result<()> {
        let is_default = first.value.eq_ignore_ascii_case("default");
        let on_top_of = |defaults: &Record| {
            let mut record = defaults.clone();
            record.extend(entries.iter().cloned());
            if record.entries().len() > MOST_KEYS {
                let why = format!("this line has more keys than the limit of {MOST_KEYS}");
                return Err(first.origin.error(why));
            }
            Ok(record)
        };
        match first.key.to_ascii_lowercase().as_str() {
            "partitionname" if is_default => {
                self.default_partition = on_top_of(&self.default_partition)?;
            }
            "partitionname" => self.add_partition(first, on_top_of(&self.default_partition)?)?,
            "nodename" if is_default => self.default_node = on_top_of(&self.default_node)?,
            "nodename" => self.add_nodes(first, on_top_of(&self.default_node)?)?,
            "nodeset" => {
                let set = on_top_of(&Record::default())?;
                self.node_sets.insert(first.value.clone(), set);
            }
            key if is_one_of(key, OTHER_RECORDS) => {}
            _ => self.settings.extend(entries),
        }
        Ok(())
    }

    fn add_partition(&mut self, name: &Entry, record: Record) -> Result<()> {
        let is_full = self.partitions.len() >= MOST_PARTITIONS;
        let mut known = self.partitions.iter_mut();
        match known.find(|known| known.text("PartitionName") == name.text()) {
            Some(known) => known.extend(record.entries().cloned()),
            None if is_full => {
                let why = format!("there are more partitions than the limit of {MOST_PARTITIONS}");
                return Err(name.origin.error(why));
            }
            None => self.partitions.push(record),
        }
        Ok(())
    }

    fn add_nodes(&mut self, names: &Entry, record: Record) -> Result<()> {
        let hosts = expand_hosts(&names.value).map_err(|why| names.origin.error(why))?;
        self.hosts += hosts.len();
        if self.hosts > 2 * MOST_HOSTS {
            let why = format!("there are more nodes than the limit of {MOST_HOSTS}");
            return Err(names.origin.error(why));
        }
        let line = self.node_lines.len();
        self.nodes
            .extend(hosts.into_iter().map(|host| (host, line)));
        self.node_lines.push(record);
        Ok(())
    }
}

fn full_rows<'t, 'a>(table: &'t Table<'a>) -> impl Iterator<Item = &'t Row<'a>> {
    let columns = table.header.titles.len();
    let rows = table.rows.iter();
    // Between tabs, a row loses the empty cells at its end.
    rows.filter(move |row| table.is_delimited || row.cells.len() + 1 >= columns)
}

fn record(file: &Rc<str>, table: &Table, row: &Row) -> Record {
    let cells = row.cells.iter().chain(std::iter::repeat(&""));
    let columns = table.header.titles.iter().zip(cells);
    columns
        .map(|(title, cell)| entry(file, row.line, title, cell))
        .collect()
}

fn entry(file: &Rc<str>, line: usize, title: &str, cell: &str) -> Entry {
    Entry {
        key: title.replace(' ', ""),
        value: cell.trim().into(),
        origin: Origin {
            file: Rc::clone(file),
            line,
        },
    }
}
