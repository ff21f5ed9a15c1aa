//! A line of a paste, and what it looks like.

use crate::engine::request::shebang::{self, is_shebang};
use crate::engine::request::{Tool, directives, typography};
use crate::engine::shell::after_prompt;
use crate::engine::text::{Excerpt, is_letter, starts_with_any};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub at: usize,
    pub text: &'a str,
    /// A Markdown fence stood before it.
    pub starts_block: bool,
}

impl<'a> Line<'a> {
    /// The line from where `rest`, which is its end, starts.
    pub fn from(self, rest: &'a str) -> Self {
        Self {
            at: self.at + self.text.len() - rest.len(),
            text: rest,
            ..self
        }
    }

    /// How many of these characters it starts with.
    pub fn margin(self, marks: [char; 2]) -> usize {
        self.text.len() - self.text.trim_start_matches(marks).len()
    }

    /// Takes off up to `most` of these characters.
    pub fn without_margin(self, marks: [char; 2], most: usize) -> Self {
        let width = self.margin(marks).min(most);
        self.from(self.text.get(width..).unwrap_or_default())
    }
}

pub fn joined(lines: &[Line]) -> Excerpt {
    let mut excerpt = Excerpt::default();
    for line in lines {
        excerpt.push(line.text, line.at);
    }
    excerpt
}

/// A `#!` line, or an attempt at one.
pub fn is_first_line(line: &str) -> bool {
    let is_attempt = line.contains(['#', '!']) && shebang::mistyped(line).is_some();
    is_shebang(line.trim_start()) || is_attempt
}

pub fn starts_script(line: &str) -> bool {
    is_first_line(line)
        || starts_with_any(line, &["#SBATCH", "#SLURM ", "#PBS ", "#BSUB "])
        || directives::lookalike(line).is_some()
}

pub fn starts_with_option(line: &str) -> bool {
    let line = line.trim_start();
    let name = line.trim_start_matches(typography::is_any_dash);
    name.len() < line.len() && name.starts_with(|c: char| c.is_ascii_alphabetic())
}

pub fn mentions_tool(line: &str) -> bool {
    Tool::ALL.iter().any(|tool| line.contains(tool.name()))
}

/// A sentence or title, as opposed to a line of shell.
pub fn is_prose(line: &str) -> bool {
    if after_prompt(line).is_some() || line.trim_start().starts_with('#') {
        return false;
    }
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_capitalised = first.starts_with(|c: char| is_letter(c) && !c.is_ascii_lowercase());
    let is_code = first.contains(['=', '@']) || first == "SBATCH";
    (is_capitalised && !is_code) || line.trim_end().ends_with(':')
}

/// The quote that is open after this line, given the one that was open before it.
pub fn open_quote(line: &str, mut quote: Option<char>) -> Option<char> {
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if quote != Some('\'') => _ = chars.next(),
            '#' if quote.is_none() => break,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if Some(c) == quote => quote = None,
            _ => {}
        }
    }
    quote
}
