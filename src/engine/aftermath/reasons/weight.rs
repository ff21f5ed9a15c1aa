//! Tells the line that ended a program from one that it went on after.

use super::Explanation;
use crate::engine::aftermath::messages::{self, Role};
use crate::engine::text::contains_any;

/// A time and a logger's name can stand before a line's level, and a rank before an exception.
const LEADING_WORDS: usize = 5;
/// These and the next are as `plain` has them.
const MILD_LEVELS: &[&str] = &["debug", "info", "note", "hint", "warn"];
const GRAVE_LEVELS: &[&str] = &["error", "fatal", "critical"];
const SIGNS_OF_GOING_ON: &[&str] = &[
    "bashrc: line",
    "profile: line",
    "retrying",
    "trying again",
    "falling back",
    "if you see",
    "if you get",
];
const COUNTS_OF_NONE: &[&str] = &["count: 0", "count = 0", "count=0", "s: 0"];
/// The entry for an error that is not known.
pub const PROGRAM_ERROR: &str = "program-error";

/// Follows a Python traceback to the line that names its exception.
#[derive(Default)]
pub struct Traceback {
    is_open: bool,
}

impl Traceback {
    pub fn ends_with(&mut self, line: &str) -> bool {
        let is_last = self.is_open && names_exception(line);
        self.is_open =
            (self.is_open && !is_last) || line.contains("Traceback (most recent call last)");
        is_last
    }
}

fn names_exception(line: &str) -> bool {
    let words = line.split_whitespace().take(LEADING_WORDS);
    let mut names = words
        .take_while(|word| !matches!(*word, "raise" | "except" | "File"))
        .map(|word| word.trim_end_matches(':'));
    names.any(|name| name.ends_with("Error") || name.ends_with("Exception"))
}

/// For what was found in the last line of a traceback.
pub fn mark_as_exception(found: &mut Vec<Explanation>) {
    if found.is_empty() {
        found.extend(messages::named(PROGRAM_ERROR).map(Explanation::of));
    }
    for explanation in found {
        if matches!(explanation.role, Role::Fault | Role::Hint) || explanation.name == PROGRAM_ERROR
        {
            explanation.role = Role::Fault;
            explanation.is_fatal = true;
        }
    }
}

/// Makes a hint of an error that its `plain` line only mentions. False if the line says that there was none.
pub fn weigh(explanation: &mut Explanation, line: &str) -> bool {
    let is_of_the_site = explanation.name.is_empty();
    // Slurm appends its own words to any unfinished line.
    let is_from_slurm = contains_any(line, &["slurmstepd", "srun: ", "] error: "]);
    if is_of_the_site || is_from_slurm || !explanation.role.is_of_a_run() {
        return true;
    }
    if has_mild_level(line) || contains_any(line, SIGNS_OF_GOING_ON) {
        explanation.role = Role::Hint;
        explanation.is_fatal = false;
    }
    !COUNTS_OF_NONE.iter().any(|end| line.ends_with(end))
}

fn has_mild_level(line: &str) -> bool {
    let is_mild = |word: &str| {
        // Google's libraries write `W` or `W0131`, and close the line's origin with a bracket.
        let is_letter = matches!(
            word.trim_end_matches(|c: char| c.is_ascii_digit()),
            "w" | "i"
        );
        MILD_LEVELS.contains(&word)
            || word.ends_with("warning")
            || (is_letter && line.contains("] "))
    };
    let words = line
        .split(' ')
        .take(LEADING_WORDS)
        .filter(|word| !word.contains('/'));
    words
        .flat_map(|word| word.split([':', '[', ']', '|']))
        .take_while(|word| !GRAVE_LEVELS.iter().any(|level| word.ends_with(level)))
        .any(is_mild)
}
