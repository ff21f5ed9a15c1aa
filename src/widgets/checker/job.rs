//! What the reader has given the checker, and what each edit leaves of it.

use super::wording::BY_ASSOCIATIONS;
use crate::engine::check::Input;
use crate::engine::link::{State, job_fields, job_from_fields, job_input};
use crate::engine::policy::Policy;
use crate::engine::routing::{Facts, MEMBER};
use crate::widgets::Widget;
use crate::widgets::parts::{Edit, EditKind};
use crate::widgets::session::Tool;
use std::sync::atomic::{AtomicU32, Ordering};

/// Keys for the tab alone, which always has the first.
const ASSOCIATIONS: &str = " associations";
const SHARES_TEXT: &str = " shares text";

#[derive(Clone, Default)]
pub struct Job {
    /// Without the associations, which are read for the cluster that the job names.
    pub input: Input,
    pub associations: String,
    /// The link is to hold the whole text.
    pub shares_text: bool,
    /// Tells this job from each other that the box has held.
    pub edition: u32,
    /// The last edit took out several lines, so a paste is in their place.
    has_gap: bool,
    /// The text that this job has replaced, which the browser's undo can bring back.
    replaced: Option<String>,
    /// The latest last.
    fixes: Vec<AppliedFix>,
}

#[derive(Clone)]
struct AppliedFix {
    before: String,
    after: String,
}

fn next_edition() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(1);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

impl Tool for Job {
    const WIDGET: Widget = Widget::Checker;

    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        let input = if fields.get(ASSOCIATIONS).is_some() {
            let mut public = fields.clone();
            public.remove(ASSOCIATIONS);
            public.remove(SHARES_TEXT);
            job_from_fields(&public)
        } else {
            let (input, ignored) = job_input(policy, fields);
            notices.extend(ignored.iter().map(ToString::to_string));
            input
        };
        if input.carried.by_associations {
            notices.push(BY_ASSOCIATIONS.into());
        }
        Self {
            input,
            associations: fields.text(ASSOCIATIONS).into(),
            shares_text: fields.get(SHARES_TEXT).is_some(),
            edition: next_edition(),
            ..Self::default()
        }
    }

    fn kept(&self) -> State {
        let mut kept = job_fields(&self.input).with(ASSOCIATIONS, &self.associations);
        if self.shares_text {
            kept.put(SHARES_TEXT, "yes");
        }
        kept
    }

    fn leave_cluster(&mut self) {
        self.input.facts = Facts::default();
    }
}

impl Job {
    pub fn text(&self) -> &str {
        &self.input.paste
    }

    pub fn edit(&mut self, Edit { text, kind }: Edit) {
        let is_another = match kind {
            EditKind::Replacement => true,
            EditKind::History => self.replaced.as_ref() == Some(&text),
            EditKind::Paste => self.has_gap,
            EditKind::Typing | EditKind::Removal => false,
        };
        if is_another || text.trim().is_empty() {
            return self.replace(text);
        }
        // What was pasted has not been looked over for tokens.
        self.shares_text &= matches!(kind, EditKind::Typing | EditKind::Removal);
        self.has_gap = kind == EditKind::Removal;
        self.input.paste = text;
    }

    /// Another job keeps only what is known of the reader's account.
    pub fn replace(&mut self, text: String) {
        let mut old = std::mem::take(self);
        // That one is about the account which the job names.
        old.input.facts.forget(MEMBER);
        *self = Self {
            input: Input {
                paste: text,
                facts: old.input.facts,
                ..Input::default()
            },
            associations: old.associations,
            edition: next_edition(),
            replaced: Some(old.input.paste.replace("\r\n", "\n")),
            ..Self::default()
        };
    }

    pub fn fix(&mut self, after: String) {
        let before = std::mem::replace(&mut self.input.paste, after.clone());
        self.fixes.push(AppliedFix { before, after });
    }

    /// Only while nothing has been typed since.
    pub fn can_undo_fix(&self) -> bool {
        self.fixes
            .last()
            .is_some_and(|fix| fix.after == self.text())
    }

    pub fn undo_fix(&mut self) {
        if let Some(fix) = self.fixes.pop() {
            self.input.paste = fix.before;
        }
    }
}
