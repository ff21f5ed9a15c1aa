//! Text to the request that Slurm would read, with spans.

pub mod arguments;
pub mod array;
pub mod directives;
pub mod foreign;
pub mod late;
pub mod options;
pub mod paste;
pub mod shape;
pub mod shebang;
pub mod stray;
pub mod submission;
pub mod typography;
pub mod values;
pub mod workflow;

use super::finding::Edit;
use super::text::{Excerpt, Span};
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
    /// The text at `span`, quotes and all. Empty if the word was translated, or pieced together from several lines.
    pub written: String,
}

impl Argument {
    /// A word that stands at `local` in the excerpt.
    pub fn at(source: &Excerpt, local: Span, text: String) -> Self {
        let span = source.span(local);
        let in_one_piece = span.end - span.start == local.end - local.start;
        let written = if in_one_piece {
            local.of(&source.text).into()
        } else {
            String::new()
        };
        Self {
            text,
            span,
            open: false,
            written,
        }
    }

    /// A word that stands for another scheduler's or a workflow's setting at `span`.
    pub fn translated(text: String, span: Span) -> Self {
        Self {
            text,
            span,
            ..Self::default()
        }
    }

    fn part(&self, start: usize, length: usize) -> Span {
        Span::new(self.span.start + start, self.span.start + start + length)
    }

    /// Where the text with which the word begins was written, inside any quotes.
    fn beginning(&self, text: &str) -> Option<Span> {
        let bare = self.written.trim_start_matches(QUOTES);
        bare.starts_with(text)
            .then(|| self.part(self.written.len() - bare.len(), text.len()))
    }

    /// Where the text with which the word ends was written, inside any quotes.
    fn ending(&self, text: &str) -> Option<Span> {
        let before = self
            .written
            .trim_end_matches(QUOTES)
            .strip_suffix(text)
            .filter(|_| !text.is_empty())?;
        Some(self.part(before.len(), text.len()))
    }
}

const QUOTES: [char; 2] = ['"', '\''];

/// What a fix replaces to give an option another value.
#[derive(Clone, Debug)]
pub enum ValuePlace {
    /// The value's own letters, which leaves its quotes as they are.
    Letters(Span),
    /// The word that holds the value, and what stands in it before the value.
    Word { span: Span, lead: String },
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
    pub value_place: ValuePlace,
}

/// Means the same to the shell and to sbatch, with or without quotes.
fn needs_no_quotes(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.,:%@+=/".contains(c)
}

impl Setting {
    /// No edit if the value would need quotes that the old one does not show.
    pub fn with_value(&self, value: &str) -> Vec<Edit> {
        match &self.value_place {
            _ if self.origin == Origin::Translated => Vec::new(),
            ValuePlace::Letters(span)
                if value
                    .chars()
                    .all(|c| needs_no_quotes(c) || self.text.contains(c)) =>
            {
                vec![Edit::new(*span, value)]
            }
            ValuePlace::Word { span, lead } if value.chars().all(needs_no_quotes) => {
                vec![Edit::new(*span, format!("{lead}{value}"))]
            }
            _ => Vec::new(),
        }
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
        names
            .split(' ')
            .find_map(|name| self.get(name))
            .map(|setting| setting.span)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)
            .filter(|setting| setting.value != Value::Open)
            .map(|setting| setting.text.as_str())
    }

    pub fn count(&self, name: &str) -> Option<u64> {
        if let Value::Count(count) = self.value(name)? {
            Some(*count)
        } else {
            None
        }
    }

    pub fn time(&self, name: &str) -> Option<Duration> {
        if let Value::Time(time) = self.value(name)? {
            Some(*time)
        } else {
            None
        }
    }

    pub fn memory(&self, name: &str) -> Option<Memory> {
        if let Value::Memory(size) = self.value(name)? {
            Some(*size)
        } else {
            None
        }
    }

    pub fn gpus(&self, name: &str) -> Option<&Gpus> {
        if let Value::Gpus(gpus) = self.value(name)? {
            Some(gpus).filter(|gpus| gpus.count > 0)
        } else {
            None
        }
    }

    pub fn array_tasks(&self) -> Option<u64> {
        if let Value::Array(array) = self.value("array")? {
            Some(array.tasks())
        } else {
            None
        }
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
            None if value.chars().all(needs_no_quotes) => {
                self.adding(&format!("--{name}={value}"), false)
            }
            None => Vec::new(),
        }
    }

    /// The edit that asks for `--requeue` or `--no-requeue`, in place of the other.
    pub fn requeueing(&self, wanted: bool) -> Vec<Edit> {
        let (flag, opposite) = if wanted {
            ("--requeue", "no-requeue")
        } else {
            ("--no-requeue", "requeue")
        };
        match self.get(opposite) {
            Some(setting) if matches!(setting.origin, Origin::Directive | Origin::CommandLine) => {
                vec![Edit::new(setting.span, flag)]
            }
            other => self.adding(flag, other.is_some()),
        }
    }

    fn adding(&self, option: &str, must_win: bool) -> Vec<Edit> {
        let opening = self
            .in_script
            .iter()
            .filter(|_| !must_win)
            .chain(&self.on_command_line)
            .next();
        opening
            .map(|opening| {
                Edit::new(
                    Span::at(opening.at),
                    format!("{}{option}{}", opening.before, opening.after),
                )
            })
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
