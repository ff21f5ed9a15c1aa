//! Text to the request that Slurm would read, with spans.

pub mod arguments;
pub mod array;
pub mod command_line;
pub mod constraint;
pub mod directive_words;
pub mod directives;
mod editing;
pub mod encoding;
pub mod foreign;
mod gpu_arithmetic;
mod gres;
pub mod hosts;
mod imposed;
pub mod late;
pub mod licences;
pub mod options;
pub mod paste;
pub mod plugins;
pub mod shape;
pub mod shebang;
mod spelling;
pub mod steps;
pub mod stray;
pub mod submission;
pub mod typography;
pub mod values;
mod word;
pub mod workflow;

pub use editing::{Opening, ValuePlace};
pub use gres::Gpus;
pub use imposed::Imposed;
pub use options::Opt;
pub use values::Value;
pub use word::Argument;

use super::text::Span;
use super::units::{Duration, Memory};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Sbatch,
    Salloc,
    Srun,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Sbatch, Self::Salloc, Self::Srun];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sbatch => "sbatch",
            Self::Salloc => "salloc",
            Self::Srun => "srun",
        }
    }

    pub fn named(program: &str) -> Option<Self> {
        let name = program.rsplit('/').next()?;
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Directive,
    /// `#PBS`, `#BSUB` or a workflow profile.
    Translated,
    Environment,
    CommandLine,
}

impl Origin {
    /// Written as one of Slurm's options, so that a fix can replace or remove it whole.
    pub fn is_an_option(self) -> bool {
        matches!(self, Self::Directive | Self::CommandLine)
    }
}

/// An option that was given.
#[derive(Clone, Debug)]
pub struct Setting {
    pub option: Opt,
    pub text: String,
    pub value: Value,
    pub origin: Origin,
    pub span: Span,
    pub value_place: ValuePlace,
}

/// One job, or one component of a heterogeneous job, after precedence.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub tool: Tool,
    /// As written.
    pub settings: Vec<Setting>,
    /// What the site's rules give the job. `has`, `value` and `text` see these first.
    pub imposed: Vec<Imposed>,
    /// Those of the policy's plugin options that were given.
    pub plugin_options: Vec<plugins::PluginOption>,
    pub in_script: Option<Opening>,
    pub on_command_line: Option<Opening>,
}

impl Request {
    pub fn get(&self, option: Opt) -> Option<&Setting> {
        self.settings
            .iter()
            .find(|setting| setting.option == option)
    }

    /// The first of these options that was given.
    pub fn first(&self, options: &[Opt]) -> Option<&Setting> {
        options.iter().find_map(|&option| self.get(option))
    }

    pub fn has(&self, option: Opt) -> bool {
        self.in_effect(option).is_some()
    }

    pub fn has_any(&self, options: &[Opt]) -> bool {
        options.iter().any(|&option| self.has(option))
    }

    pub fn span(&self, option: Opt) -> Option<Span> {
        self.get(option).map(|setting| setting.span)
    }

    pub fn first_span(&self, options: &[Opt]) -> Option<Span> {
        self.first(options).map(|setting| setting.span)
    }

    pub fn value(&self, option: Opt) -> Option<&Value> {
        self.in_effect(option).map(|(_, value)| value)
    }

    pub fn is_open(&self, option: Opt) -> bool {
        self.value(option) == Some(&Value::Open)
    }

    /// The value as text, unless it is open.
    pub fn text(&self, option: Opt) -> Option<&str> {
        let (text, value) = self.in_effect(option)?;
        (*value != Value::Open).then_some(text)
    }

    pub fn count(&self, option: Opt) -> Option<u64> {
        match self.value(option)? {
            Value::Count(count) => Some(*count),
            _ => None,
        }
    }

    pub fn time(&self, option: Opt) -> Option<Duration> {
        match self.value(option)? {
            Value::Time(time) => Some(*time),
            _ => None,
        }
    }

    pub fn memory(&self, option: Opt) -> Option<Memory> {
        match self.value(option)? {
            Value::Memory(size) => Some(*size),
            _ => None,
        }
    }

    pub fn gpus(&self, option: Opt) -> Option<&Gpus> {
        match self.value(option)? {
            Value::Gpus(gpus) if gpus.count() > 0 => Some(gpus),
            _ => None,
        }
    }

    pub fn array_tasks(&self) -> Option<u64> {
        match self.value(Opt::Array)? {
            Value::Array(array) => Some(array.tasks()),
            _ => None,
        }
    }

    pub fn is_batch(&self) -> bool {
        self.tool == Tool::Sbatch
    }

    /// Whether the job has a time limit of its own that is not "unlimited".
    pub fn is_time_limited(&self) -> bool {
        self.has(Opt::Time) && self.time(Opt::Time) != Some(Duration::UNLIMITED)
    }

    pub fn unset(&mut self, option: Opt) {
        self.settings.retain(|setting| setting.option != option);
    }

    /// Forgets an option and its opposite.
    pub fn reset(&mut self, option: Opt) {
        self.unset(option);
        if let Some(opposite) = option.opposite() {
            self.unset(opposite);
        }
    }

    /// A later setting replaces an earlier one, and its opposite.
    pub fn set(&mut self, setting: Setting) {
        self.reset(setting.option);
        self.settings.push(setting);
    }
}
