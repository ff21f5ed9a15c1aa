//! A word that Slurm is given, and where it was written.

use crate::engine::finding::Edit;
use crate::engine::text::{Excerpt, Span, before};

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
        let in_one_piece = span.length() == local.length();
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

    /// What stands before the first `=`: a variable's or an option's name.
    pub fn name(&self) -> &str {
        before(&self.text, '=')
    }

    fn part(&self, start: usize, length: usize) -> Span {
        Span::new(self.span.start + start, self.span.start + start + length)
    }

    /// Replaces the text with which the word begins, inside any quotes. No edit if it was written otherwise.
    pub(super) fn replacing_start(&self, old: &str, new: &str) -> Vec<Edit> {
        let bare = self.written.trim_start_matches(QUOTES);
        if !bare.starts_with(old) {
            return Vec::new();
        }
        let start = self.written.len() - bare.len();
        vec![Edit::new(self.part(start, old.len()), new)]
    }

    /// Where the text with which the word ends was written, inside any quotes.
    pub(super) fn ending(&self, text: &str) -> Option<Span> {
        let lead = self
            .written
            .trim_end_matches(QUOTES)
            .strip_suffix(text)
            .filter(|_| !text.is_empty())?;
        Some(self.part(lead.len(), text.len()))
    }
}

const QUOTES: [char; 2] = ['"', '\''];
