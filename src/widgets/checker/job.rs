//! What the reader has given the checker, and what each edit leaves of it.

use super::wording::BY_ASSOCIATIONS;
use crate::engine::check::Input;
use crate::engine::link::{State, job_fields, job_input};
use crate::engine::policy::Policy;
use crate::engine::routing::Facts;
use crate::widgets::Widget;
use crate::widgets::parts::{Edit, EditKind};
use crate::widgets::session::Tool;

/// Keys for the tab alone. No fact has such a name in a link.
const ASSOCIATIONS: &str = " associations";
const SHARES_TEXT: &str = " shares text";

#[derive(Clone, Default)]
pub struct Job {
    /// Without the associations, which are read for the cluster that the job names.
    pub input: Input,
    pub associations: String,
    /// The link is to hold the whole text.
    pub shares_text: bool,
    /// Counts the jobs that the box has held.
    pub edition: u32,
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

impl Tool for Job {
    const WIDGET: Widget = Widget::Checker;

    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        let mut public = fields.clone();
        public.remove(ASSOCIATIONS);
        public.remove(SHARES_TEXT);
        let (input, ignored) = job_input(policy, &public);
        notices.extend(ignored.iter().map(ToString::to_string));
        if input.carried.by_associations {
            notices.push(BY_ASSOCIATIONS.into());
        }
        Self {
            input,
            associations: fields.text(ASSOCIATIONS).into(),
            shares_text: fields.get(SHARES_TEXT).is_some(),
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
            EditKind::Typing | EditKind::Paste => false,
        };
        if is_another || text.trim().is_empty() {
            return self.replace(text);
        }
        // What was pasted has not been looked over for tokens.
        self.shares_text &= kind == EditKind::Typing;
        self.input.paste = text;
    }

    /// Another job keeps only what is known of the reader's account.
    pub fn replace(&mut self, text: String) {
        let old = std::mem::take(self);
        *self = Self {
            input: Input {
                paste: text,
                facts: old.input.facts,
                ..Input::default()
            },
            associations: old.associations,
            edition: old.edition.wrapping_add(1),
            replaced: Some(old.input.paste.replace("\r\n", "\n")),
            ..Self::default()
        };
    }

    pub fn forget_link(&mut self) {
        self.input = Input {
            paste: std::mem::take(&mut self.input.paste),
            answers: self.input.answers,
            facts: std::mem::take(&mut self.input.facts),
            ..Input::default()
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
