//! Divides the lines of a paste into the script, commands, and what is neither.

use super::Paste;
use super::commands::Session;
use super::extent::{Style, extent};
use super::line::{
    Line, is_first_line, is_prose, joined, mentions_tool, open_quote, starts_script,
    starts_with_option,
};
use crate::engine::request::directives::{Form, Script};
use crate::engine::request::shebang::is_shebang;
use crate::engine::request::typography;
use crate::engine::shell::after_prompt;
use crate::engine::text::{BYTE_ORDER_MARK, Span, contains_any, starts_with_any};

/// What a script in the paste is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scripts {
    Jobs,
    Commands,
}

pub fn sort(lines: &[Line], base: usize, scripts: Scripts) -> Paste {
    let mut sorter = Sorter {
        lines,
        base,
        ..Sorter::default()
    };
    while let Some(&line) = lines.get(sorter.next) {
        sorter.next += if scripts == Scripts::Jobs && starts_script(line.text) {
            sorter.take_script(line)
        } else {
            sorter.take_command(line)
        };
    }
    Paste {
        script: sorter.script,
        calls: sorter.session.calls,
        unwrapped: joined(lines),
        second_script: sorter.second_script,
    }
}

#[derive(Default)]
struct Sorter<'a> {
    lines: &'a [Line<'a>],
    /// Where the paste starts in the input.
    base: usize,
    /// The index of the line that is being sorted.
    next: usize,
    script: Option<Script>,
    second_script: Option<Span>,
    session: Session,
    /// The file that `cat` was last asked for.
    shown: Option<&'a str>,
    has_prompt: bool,
    /// Lines of shell just above. They belong to a header that has no `#!`: they are what hides its directives.
    loose: usize,
}

impl<'a> Sorter<'a> {
    fn above(&self) -> &'a [Line<'a>] {
        self.lines.get(..self.next).unwrap_or_default()
    }

    fn below(&self) -> &'a [Line<'a>] {
        self.lines.get(self.next + 1..).unwrap_or_default()
    }

    /// Returns the number of lines from `first` to the script's end.
    fn take_script(&mut self, first: Line) -> usize {
        let continues = |line: &&Line| !self.ends_script(first, line);
        let taken = 1 + self.below().iter().take_while(continues).count();
        if self.script.is_some() {
            self.second_script = Some(Span::over(first.at, first.text.trim_end()));
        } else {
            let above = if is_first_line(first.text) {
                self.above_first_line(first)
            } else {
                self.loose
            };
            let own = self.lines.get(self.next - above..self.next + taken);
            self.script = Some(Script {
                source: joined(own.unwrap_or_default()),
                form: self.form(first),
                is_whole: false,
            });
        }
        self.loose = 0;
        taken
    }

    fn ends_script(&self, first: Line, line: &Line) -> bool {
        let is_in_transcript = first.at > self.base;
        let is_next_command = after_prompt(line.text)
            .is_some_and(|command| is_in_transcript || mentions_tool(command));
        let submits_it = line.text.starts_with("sbatch ")
            && self.shown.is_some_and(|name| line.text.contains(name));
        line.starts_block || is_next_command || submits_it
    }

    fn form(&self, first: Line) -> Form {
        if first.at == self.base && is_shebang(first.text) {
            Form::Pasted
        } else if ends_in_string(self.above()) {
            Form::Document
        } else {
            Form::Fragment
        }
    }

    /// How many of the lines above a `#!` line belong to the script, as opposed to a title or a transcript.
    fn above_first_line(&self, first: Line) -> usize {
        let mut count = 0;
        let mut lower = first;
        for (&line, distance) in self.above().iter().rev().zip(1..) {
            let is_blank = line.text.chars().all(typography::is_any_space);
            if lower.starts_block || !(is_blank || is_preamble(line.text)) {
                break;
            }
            if !is_blank || line.at == self.base {
                count = distance;
            }
            lower = line;
        }
        count
    }

    /// Returns the number of lines that the command takes.
    fn take_command(&mut self, first: Line<'a>) -> usize {
        let prompted = after_prompt(first.text);
        let text = prompted.unwrap_or(first.text.trim_start_matches(BYTE_ORDER_MARK));
        if prompted.is_none() && is_prose(text) {
            self.loose = 0;
            return 1;
        }
        self.has_prompt |= prompted.is_some();
        if let Some(file) = text.trim().strip_prefix("cat ") {
            self.shown = Some(file);
        }
        let taken = self.read(first.from(text));
        if self.has_prompt || self.shown.is_some() || !self.session.calls.is_empty() {
            self.loose = 0;
        } else {
            self.loose += taken;
        }
        taken
    }

    fn read(&mut self, first: Line<'a>) -> usize {
        if starts_with_option(first.text) && self.session.calls.is_empty() {
            let lines = extent(first, self.below(), Style::BareOptions);
            self.session.read_options(joined(&lines));
            return lines.len();
        }
        let may_matter = mentions_tool(first.text)
            || contains_any(first.text, &["<<", "SBATCH_", "SALLOC_", "SLURM_"]);
        if !may_matter || self.session.is_full() {
            return 1;
        }
        let lines = extent(first, self.below(), Style::Command);
        let written = self.session.read_command(&joined(&lines));
        if self.script.is_none() {
            self.script = written;
        }
        lines.len()
    }
}

/// What people put above a `#!` line by mistake.
fn is_preamble(line: &str) -> bool {
    let is_comment = line.starts_with('#') && !line.starts_with("# cat ");
    is_comment || starts_with_any(line, &["set -", "module ", "source "])
}

/// Whether these lines leave a string open. A quote opens one only on a line of shell: prose has apostrophes.
fn ends_in_string(lines: &[Line]) -> bool {
    let mut quote = None;
    for line in lines {
        if quote.is_some() || contains_any(line.text, &["='", "=\"", "echo ", "printf "]) {
            quote = open_quote(line.text, quote);
        }
    }
    quote.is_some()
}
