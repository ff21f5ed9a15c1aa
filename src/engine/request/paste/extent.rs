//! Finds where a pasted command ends, after its continued lines and here-document.

use super::line::{Line, open_quote, starts_with_option};
use crate::engine::shell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Command,
    /// Options with no command in front. They go on over several lines without backslashes.
    BareOptions,
}

/// The lines of the command that starts with `first`. `below` are the lines after that one.
pub fn extent<'a>(first: Line<'a>, below: &[Line<'a>], style: Style) -> Vec<Line<'a>> {
    let has_prompts = below
        .first()
        .is_some_and(|line| line.text.starts_with("> "));
    let mut lines = vec![first];
    let mut state = State::Complete.after(first.text);
    for &line in below {
        if !state.takes(line, style) {
            break;
        }
        let line = if has_prompts {
            without_prompt(line)
        } else {
            line
        };
        lines.push(line);
        state = state.after(line.text);
    }
    lines
}

/// Where a command stands at the end of a line.
#[derive(Clone, Copy)]
enum State<'a> {
    /// Nothing is left open.
    Complete,
    /// A quote is open, or the line ends in a backslash.
    Continued {
        quote: Option<char>,
        /// Of a here-document that starts once the command is complete.
        delimiter: Option<&'a str>,
    },
    BeforeDocument {
        delimiter: &'a str,
    },
    InDocument {
        delimiter: &'a str,
    },
    AfterDocument,
}

impl<'a> State<'a> {
    /// Whether the next line belongs to the command.
    fn takes(self, line: Line, style: Style) -> bool {
        match self {
            Self::InDocument { .. } => true,
            Self::AfterDocument => false,
            _ if line.starts_block => false,
            Self::Continued { .. } | Self::BeforeDocument { .. } => true,
            Self::Complete => {
                let may_be_options = starts_with_option(line.text) || line.text.trim().is_empty();
                style == Style::BareOptions && may_be_options
            }
        }
    }

    fn after(self, line: &'a str) -> Self {
        match self {
            Self::Complete => Self::after_words(line, None, None),
            Self::Continued { quote, delimiter } => Self::after_words(line, quote, delimiter),
            Self::BeforeDocument { delimiter } | Self::InDocument { delimiter } => {
                if line.trim() == delimiter {
                    Self::AfterDocument
                } else {
                    Self::InDocument { delimiter }
                }
            }
            Self::AfterDocument => self,
        }
    }

    /// After a line of the command itself. `quote` and `delimiter` are what earlier lines left open.
    fn after_words(line: &'a str, quote: Option<char>, delimiter: Option<&'a str>) -> Self {
        let quote = open_quote(line, quote);
        let delimiter = delimiter.or(document_delimiter(line));
        if quote.is_some() || line.trim_end_matches(['\r', '\n']).ends_with('\\') {
            return Self::Continued { quote, delimiter };
        }
        match delimiter {
            Some(delimiter) => Self::BeforeDocument { delimiter },
            None => Self::Complete,
        }
    }
}

fn document_delimiter(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<<")?;
    let word = rest
        .trim_start_matches(['-', ' ', '\\'])
        .split([' ', '\n', '\r', ')', '|'])
        .next()?;
    let name = word.trim_matches(['"', '\'']);
    shell::is_name(name).then_some(name)
}

/// The shell shows `> ` while it waits for the rest of a command.
fn without_prompt(line: Line) -> Line {
    match line.text.strip_prefix('>') {
        Some(rest) => line.from(rest.strip_prefix(' ').unwrap_or(rest)),
        None => line,
    }
}
