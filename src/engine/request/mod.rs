//! Text to the request that Slurm would read, with spans.

pub mod arguments;
pub mod directives;
pub mod foreign;
pub mod options;
pub mod paste;
pub mod shape;
pub mod submission;
pub mod typography;
pub mod values;
pub mod workflow;

use super::finding::Edit;
use super::text::Span;
use super::units::{Duration, Memory};
pub use values::{Gpus, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Sbatch,
    Salloc,
    Srun,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sbatch => "sbatch",
            Self::Salloc => "salloc",
            Self::Srun => "srun",
        }
    }

    pub fn named(program: &str) -> Option<Self> {
        [Self::Sbatch, Self::Salloc, Self::Srun]
            .into_iter()
            .find(|tool| program.rsplit('/').next() == Some(tool.name()))
    }
}

/// One word of a command line or directive, without its quotes.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub text: String,
    pub span: Span,
    /// Holds a variable or a placeholder, so its value is not known.
    pub open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Directive,
    /// `#PBS`, `#BSUB` or a workflow profile.
    Translated,
    Environment,
    CommandLine,
}

/// An option that was given.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub text: String,
    pub value: Value,
    pub origin: Origin,
    pub span: Span,
    /// The word that holds the value, and what stands in it before the value.
    pub value_word: (Span, String),
}

impl Setting {
    pub fn with_value(&self, value: &str) -> Vec<Edit> {
        let (span, lead) = &self.value_word;
        if self.origin == Origin::Translated { vec![] } else { vec![Edit::new(*span, format!("{lead}{value}"))] }
    }
}

/// Where a fix can add an option, and what it writes around it.
#[derive(Clone, Debug)]
pub struct Opening {
    pub at: usize,
    pub before: String,
    pub after: String,
}

/// One job, or one component of a heterogeneous job, after precedence.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub tool: Tool,
    pub settings: Vec<Setting>,
    pub in_script: Option<Opening>,
    pub on_command_line: Option<Opening>,
}

impl Request {
    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.get(name).map(|setting| &setting.value)
    }

    pub fn is_open(&self, name: &str) -> bool {
        self.value(name) == Some(&Value::Open)
    }

    /// The span of the first of these options that was given.
    pub fn span(&self, names: &str) -> Option<Span> {
        names.split(' ').find_map(|name| self.get(name)).map(|setting| setting.span)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|setting| setting.value != Value::Open).map(|setting| setting.text.as_str())
    }

    pub fn count(&self, name: &str) -> Option<u64> {
        if let Value::Count(count) = self.value(name)? { Some(*count) } else { None }
    }

    pub fn time(&self, name: &str) -> Option<Duration> {
        if let Value::Time(time) = self.value(name)? { Some(*time) } else { None }
    }

    pub fn memory(&self, name: &str) -> Option<Memory> {
        if let Value::Memory(size) = self.value(name)? { Some(*size) } else { None }
    }

    pub fn gpus(&self, name: &str) -> Option<&Gpus> {
        if let Value::Gpus(gpus) = self.value(name)? { Some(gpus).filter(|gpus| gpus.count > 0) } else { None }
    }

    pub fn array_tasks(&self) -> Option<u64> {
        if let Value::Array { tasks, .. } = self.value("array")? { Some(*tasks) } else { None }
    }

    pub fn is_batch(&self) -> bool {
        self.tool == Tool::Sbatch
    }

    /// Whether the job has a time limit of its own that is not "unlimited".
    pub fn is_time_limited(&self) -> bool {
        self.has("time") && self.time("time") != Some(Duration::UNLIMITED)
    }

    /// The edit that gives an option this value, where it stands or as a new option.
    pub fn setting(&self, name: &str, value: &str) -> Vec<Edit> {
        match self.get(name) {
            Some(setting) => setting.with_value(value),
            None => self.adding(&format!("--{name}={value}"), false),
        }
    }

    /// The edit that asks for `--requeue` or `--no-requeue`, in place of the other.
    pub fn requeueing(&self, wanted: bool) -> Vec<Edit> {
        let (flag, opposite) = if wanted { ("--requeue", "no-requeue") } else { ("--no-requeue", "requeue") };
        match self.get(opposite) {
            Some(setting) if matches!(setting.origin, Origin::Directive | Origin::CommandLine) => {
                vec![Edit::new(setting.span, flag)]
            }
            other => self.adding(flag, other.is_some()),
        }
    }

    fn adding(&self, option: &str, must_win: bool) -> Vec<Edit> {
        let opening = self.in_script.iter().filter(|_| !must_win).chain(&self.on_command_line).next();
        opening
            .map(|opening| Edit::new(Span::at(opening.at), format!("{}{option}{}", opening.before, opening.after)))
            .into_iter()
            .collect()
    }

    pub fn unset(&mut self, name: &str) {
        self.settings.retain(|setting| setting.name != name);
    }

    /// A later setting replaces an earlier one, and its opposite.
    pub fn set(&mut self, setting: Setting) {
        self.unset(setting.name);
        match setting.name {
            "requeue" => self.unset("no-requeue"),
            "no-requeue" => self.unset("requeue"),
            _ => {}
        }
        self.settings.push(setting);
    }
}
