//! Changes to a text.

use crate::engine::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applicability {
    /// The reader chooses.
    Offer,
    /// The only sensible change. It is applied without asking if `fixes` proves it safe, and is an offer otherwise.
    IfProved,
}

impl Applicability {
    pub fn if_sure(sure: bool) -> Self {
        if sure { Self::IfProved } else { Self::Offer }
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub label: String,
    pub edits: Vec<Edit>,
    pub applicability: Applicability,
}

/// Edits in the order of the text, none overlapping.
#[derive(Default)]
struct Chosen<'a>(Vec<&'a Edit>);

impl<'a> Chosen<'a> {
    fn place_for(&self, edit: &Edit) -> usize {
        self.0.partition_point(|other| other.span <= edit.span)
    }

    fn clashes_with(&self, edit: &Edit) -> bool {
        let (before, after) = self.0.split_at(self.place_for(edit));
        let meets_last = |last: &&Edit| last.span.end > edit.span.start || *last == edit;
        let meets_next = |next: &&Edit| next.span.start < edit.span.end;
        before.last().is_some_and(meets_last) || after.first().is_some_and(meets_next)
    }

    fn add(&mut self, edit: &'a Edit) {
        self.0.insert(self.place_for(edit), edit);
    }
}

/// Applies whole fixes to `text`, which starts at offset `base`. A fix that overlaps an earlier one is left out.
pub fn apply(text: &str, base: usize, fixes: &[&Fix]) -> String {
    let whole = Span::over(base, text);
    let mut chosen = Chosen::default();
    for fix in fixes {
        if fix.edits.iter().any(|edit| chosen.clashes_with(edit)) {
            continue;
        }
        for edit in fix.edits.iter().filter(|edit| whole.contains(edit.span)) {
            chosen.add(edit);
        }
    }
    let mut fixed = String::new();
    let mut copied = 0;
    for edit in chosen.0 {
        fixed += Span::new(copied, edit.span.start - base).of(text);
        fixed += &edit.text;
        copied = edit.span.end - base;
    }
    fixed + Span::new(copied, text.len()).of(text)
}
