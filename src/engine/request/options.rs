//! The one table of options of sbatch, salloc and srun.

use super::Tool;
use crate::engine::units::Version;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    /// A value only if it is attached.
    OptionalValue,
}

#[derive(Debug)]
pub struct Spec {
    pub name: &'static str,
    pub short: Option<char>,
    pub takes: Takes,
    /// The name of a grammar in `values`, or the allowed words joined by `|`.
    pub grammar: &'static str,
    tools: &'static str,
    releases: &'static str,
    variables: Vec<(&'static str, &'static str)>,
}

static TABLE: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    include_str!("options.txt")
        .lines()
        .filter_map(Spec::from_row)
        .collect()
});

fn letter(tool: Tool) -> char {
    match tool {
        Tool::Sbatch => 'b',
        Tool::Salloc => 'a',
        Tool::Srun => 'r',
    }
}

impl Spec {
    fn from_row(row: &'static str) -> Option<Self> {
        let mut cells = row.split(' ');
        Some(Self {
            name: cells.next().filter(|name| *name != "#")?,
            short: cells.next()?.chars().next().filter(|&short| short != '-'),
            takes: match cells.next()? {
                "=" => Takes::Value,
                "?" => Takes::OptionalValue,
                _ => Takes::Nothing,
            },
            tools: cells.next()?,
            releases: cells.next()?,
            grammar: cells.next()?,
            variables: cells.filter_map(|cell| cell.split_once(':')).collect(),
        })
    }

    /// The name under which Slurm stores an option that has two.
    pub fn canonical(&self) -> &'static str {
        match self.name {
            "tasks-per-node" => "ntasks-per-node",
            "ntasks-per-tres" => "ntasks-per-gpu",
            "cluster" => "clusters",
            name => name,
        }
    }

    pub fn variables(&self, tool: Tool) -> impl Iterator<Item = &'static str> {
        self.variables
            .iter()
            .filter(move |(tools, _)| tools.contains(letter(tool)))
            .map(|&(_, name)| name)
    }

    fn exists_in(&self, version: Version) -> bool {
        match self.releases.strip_prefix('<') {
            Some(end) => Some(version) < Version::parse(end),
            None => self.releases == "-" || Some(version) >= Version::parse(self.releases),
        }
    }
}

pub fn of(tool: Tool, version: Version) -> impl Iterator<Item = &'static Spec> {
    TABLE
        .iter()
        .filter(move |spec| spec.tools.contains(letter(tool)) && spec.exists_in(version))
}

/// The options that a long name can mean: itself, or all that it abbreviates.
pub fn matching(name: &str, tool: Tool, version: Version) -> Vec<&'static Spec> {
    match of(tool, version).find(|spec| spec.name == name) {
        Some(exact) => vec![exact],
        None => of(tool, version)
            .filter(|spec| spec.name.starts_with(name))
            .collect(),
    }
}

/// Whether any of the commands, in any release, reads this environment variable.
pub fn reads_variable(name: &str) -> bool {
    TABLE
        .iter()
        .flat_map(|spec| &spec.variables)
        .any(|&(_, known)| known == name)
}
