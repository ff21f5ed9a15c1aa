//! The edits with which a fix changes or adds an option.

use super::{Opt, Origin, Request, Setting};
use crate::engine::finding::Edit;
use crate::engine::text::Span;

/// What a fix replaces to give an option another value.
#[derive(Clone, Debug)]
pub enum ValuePlace {
    /// The value's own letters, which leaves its quotes as they are.
    Letters(Span),
    /// The word that holds the value, and what stands in it before the value.
    Word { span: Span, lead: String },
}

/// Where a fix can add an option, and what it writes around it.
#[derive(Clone, Debug)]
pub struct Opening {
    pub at: usize,
    pub before: String,
    pub after: String,
}

/// Means the same to the shell and to sbatch, with or without quotes.
fn needs_no_quotes(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.,:%@+=/".contains(c)
}

fn adding(option: &str, opening: Option<&Opening>) -> Vec<Edit> {
    match opening {
        Some(Opening { at, before, after }) => {
            vec![Edit::new(Span::at(*at), format!("{before}{option}{after}"))]
        }
        None => Vec::new(),
    }
}

impl Setting {
    /// No edit if the value would need quotes that the old one does not show.
    pub fn with_value(&self, value: &str) -> Vec<Edit> {
        let fits_old_quotes = |c| needs_no_quotes(c) || self.text.contains(c);
        match &self.value_place {
            _ if self.origin == Origin::Translated => Vec::new(),
            ValuePlace::Letters(span) if value.chars().all(fits_old_quotes) => {
                vec![Edit::new(*span, value)]
            }
            ValuePlace::Word { span, lead } if value.chars().all(needs_no_quotes) => {
                vec![Edit::new(*span, format!("{lead}{value}"))]
            }
            _ => Vec::new(),
        }
    }
}

impl Request {
    /// Gives an option this value, where it stands or as a new option.
    pub fn with_value(&self, option: Opt, value: &str) -> Vec<Edit> {
        match self.get(option) {
            Some(setting) => setting.with_value(value),
            None if value.chars().all(needs_no_quotes) => {
                adding(&format!("{option}={value}"), self.opening())
            }
            None => Vec::new(),
        }
    }

    /// Asks for a flag, in place of its opposite.
    pub fn with_flag(&self, flag: Opt) -> Vec<Edit> {
        let written = flag.to_string();
        match flag.opposite().and_then(|opposite| self.get(opposite)) {
            Some(opposite) if opposite.origin.is_an_option() => {
                vec![Edit::new(opposite.span, written)]
            }
            // Only the command line wins over a variable.
            Some(_) => adding(&written, self.on_command_line.as_ref()),
            None => adding(&written, self.opening()),
        }
    }

    fn opening(&self) -> Option<&Opening> {
        self.in_script.as_ref().or(self.on_command_line.as_ref())
    }
}
