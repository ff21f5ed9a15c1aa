//! Finds the script and the commands in a paste, whatever surrounds them.

mod commands;
mod extent;
mod line;
mod sorting;
mod wrapping;

pub use commands::Call;

use super::Tool;
use super::directives::Script;
use crate::engine::shell;
use crate::engine::text::{Excerpt, Span, lines_at};
use line::{is_first_line, starts_script};
use sorting::{Scripts, sort};

#[derive(Debug, Default)]
pub struct Paste {
    pub script: Option<Script>,
    pub calls: Vec<Call>,
    /// The text without its wrapping.
    pub unwrapped: Excerpt,
    /// A further script, which is not read.
    pub second_script: Option<Span>,
}

/// `base` is where the text starts in the input.
pub fn read(text: &str, base: usize) -> Paste {
    let lines = wrapping::unwrap(text, base);
    let paste = sort(&lines, base, Scripts::Jobs);
    if paste.calls.is_empty() && paste.script.as_ref().is_some_and(may_only_submit) {
        let wrapper = sort(&lines, base, Scripts::Commands);
        if wrapper
            .calls
            .iter()
            .any(|call| call.tool == Some(Tool::Sbatch))
        {
            return wrapper;
        }
    }
    paste
}

/// Those among a script's commands.
pub fn calls_in(script: &Excerpt) -> Vec<Call> {
    let mut session = commands::Session::default();
    session.read_command(script);
    session.calls
}

/// A script that has no directives of its own and submits other jobs is a list of commands.
fn may_only_submit(script: &Script) -> bool {
    let text = &script.source.text;
    if !text.contains("sbatch") {
        return false;
    }
    let is_directive = |line: &str| starts_script(line) && !is_first_line(line);
    let Some((at, _)) = lines_at(text).find(|(_, line)| is_directive(line)) else {
        return true;
    };
    // Most scripts need no parsing to tell.
    Span::new(0, at).of(text).contains("<<") && shell::parse(text).is_in_document(at)
}
