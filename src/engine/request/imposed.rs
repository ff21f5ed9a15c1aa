//! Options that the site gives a job. They count in place of what is written, which stays for fixes and links.

use super::options::{self, Class};
use super::{Opt, Request, Value};
use crate::engine::units::Version;

#[derive(Clone, Debug)]
pub struct Imposed {
    pub option: Opt,
    pub text: String,
    pub value: Value,
}

impl Opt {
    /// Itself, and the options that cannot stand beside it.
    pub fn rivals(&self) -> &[Self] {
        match self {
            Self::Mem | Self::MemPerCpu | Self::MemPerGpu => Self::MEMORY,
            Self::Requeue | Self::NoRequeue => Self::REQUEUEING,
            Self::CpusPerTask | Self::CpusPerGpu => &[Self::CpusPerTask, Self::CpusPerGpu],
            Self::Exclusive | Self::Oversubscribe => &[Self::Exclusive, Self::Oversubscribe],
            _ => std::slice::from_ref(self),
        }
    }
}

impl Request {
    /// A text that Slurm would not take leaves the option open.
    pub fn impose(&mut self, option: Opt, text: &str) {
        // A flag, or an option without the value that it may have.
        if text.is_empty() {
            return self.impose_value(option, text, Value::Plain);
        }
        let spec = options::all().find(|spec| spec.option == option);
        let value = spec.and_then(|spec| spec.grammar.read(text, self.tool, Version::NEWEST));
        self.impose_value(option, text, value.unwrap_or(Value::Open));
    }

    pub fn impose_value(&mut self, option: Opt, text: &str, value: Value) {
        self.imposed
            .retain(|earlier| !option.rivals().contains(&earlier.option));
        self.imposed.push(Imposed {
            option,
            text: text.into(),
            value,
        });
    }

    pub fn is_imposed(&self, option: Opt) -> bool {
        self.imposed.iter().any(|given| given.option == option)
    }

    /// The text and value that count.
    pub(super) fn in_effect(&self, option: Opt) -> Option<(&str, &Value)> {
        let mut imposed = self.imposed.iter();
        match imposed.find(|given| option.rivals().contains(&given.option)) {
            Some(given) if given.option == option => Some((&given.text, &given.value)),
            Some(_) => None,
            None => self
                .get(option)
                .map(|setting| (setting.text.as_str(), &setting.value)),
        }
    }

    /// The value as the reader wrote it, unless it is open.
    pub fn written(&self, option: Opt) -> Option<&str> {
        self.get(option)
            .filter(|setting| setting.value != Value::Open)
            .map(|setting| setting.text.as_str())
    }

    /// A cheap copy, without the commands and paths that routing never reads.
    pub fn for_routing(&self) -> Self {
        let is_read = |option: Opt| option.class() != Class::Inspected;
        let settings = self.settings.iter();
        Self {
            tool: self.tool,
            settings: settings
                .filter(|setting| is_read(setting.option))
                .cloned()
                .collect(),
            ..Self::default()
        }
    }

    /// As if the reader had written this.
    pub fn asking_for(&self, option: Opt, text: &str) -> Self {
        let mut copy = self.clone();
        copy.unset(option);
        copy.impose(option, text);
        copy
    }
}
