//! What the reader has given the checker, and what each edit leaves of it.

use super::commands::{Commands, adds_a_job};
use super::wording::BY_ASSOCIATIONS;
use crate::engine::check::Input;
use crate::engine::link::{OPEN_VALUE, State, job_fields, job_from_fields, job_input};
use crate::engine::policy::Policy;
use crate::engine::routing::{Facts, MEMBER};
use crate::widgets::Widget;
use crate::widgets::parts::{Edit, EditKind};
use crate::widgets::session::{Move, Tool};
use std::sync::atomic::{AtomicU32, Ordering};

/// Keys for the tab alone, which always has the first.
const ASSOCIATIONS: &str = " associations";
const SET_ASIDE: &str = " set aside";
const SHARES_TEXT: &str = " shares text";
const MOST_REMEMBERED: usize = 20;

/// All that is in the checker's boxes.
#[derive(Clone, Default)]
pub struct Job {
    pub draft: Draft,
    pub associations: String,
    /// The cluster that the associations were given for, while another is chosen.
    pub set_aside_for: Option<String>,
    /// What undoing can bring back, the latest last.
    earlier: Vec<Draft>,
}

/// One job, with the choices that belong to it.
#[derive(Clone, Default)]
pub struct Draft {
    /// Without the associations, which are read for the cluster that the job names.
    pub input: Input,
    /// The link is to hold the whole text.
    pub shares_text: bool,
    /// Tells this job from each other that the box has held.
    pub edition: u32,
    /// The button that gave this very text.
    pub made_by: Option<Button>,
    commands: Commands,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Fix,
    Example,
}

impl Draft {
    fn new(input: Input) -> Self {
        static EDITIONS: AtomicU32 = AtomicU32::new(1);
        Self {
            commands: Commands::of(&input.paste),
            edition: EDITIONS.fetch_add(1, Ordering::Relaxed),
            input,
            ..Self::default()
        }
    }

    fn set_text(&mut self, text: String) {
        // The reader has supplied what the link left out.
        if self.input.paste.contains(OPEN_VALUE) && !text.contains(OPEN_VALUE) {
            self.input.carried.forget_refusals();
        }
        self.input.paste = text;
        self.made_by = None;
    }
}

impl Tool for Job {
    const WIDGET: Widget = Widget::Checker;

    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        let input = if fields.get(ASSOCIATIONS).is_some() {
            job_from_fields(fields)
        } else {
            let (input, ignored) = job_input(policy, fields);
            notices.extend(ignored.iter().map(ToString::to_string));
            input
        };
        if input.carried.by_associations {
            notices.push(BY_ASSOCIATIONS.into());
        }
        Self {
            draft: Draft {
                shares_text: fields.get(SHARES_TEXT).is_some(),
                ..Draft::new(input)
            },
            associations: fields.text(ASSOCIATIONS).into(),
            set_aside_for: fields.get(SET_ASIDE).map(String::from),
            earlier: Vec::new(),
        }
    }

    fn kept(&self) -> State {
        let mut kept = job_fields(&self.draft.input).with(ASSOCIATIONS, &self.associations);
        if self.draft.shares_text {
            kept.put(SHARES_TEXT, "yes");
        }
        if let Some(cluster) = &self.set_aside_for {
            kept.put(SET_ASIDE, cluster);
        }
        kept
    }

    fn change_cluster(&mut self, Move { from, to }: Move) {
        self.draft.input.facts = Facts::default();
        let own = self.set_aside_for.take().unwrap_or_else(|| from.into());
        if own != to && !self.associations.trim().is_empty() {
            self.set_aside_for = Some(own);
        }
    }
}

impl Job {
    pub fn text(&self) -> &str {
        &self.draft.input.paste
    }

    /// `None` if there are none for this cluster.
    pub fn associations_in_use(&self) -> Option<&str> {
        Some(self.associations.trim())
            .filter(|text| !text.is_empty() && self.set_aside_for.is_none())
    }

    /// A choice is about the commands as they stand.
    pub fn choose(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.draft.commands = Commands::of(self.text());
    }

    pub fn edit(&mut self, Edit { text, kind }: Edit) {
        let (commands, is_paste) = match kind {
            _ if text.trim().is_empty() => return self.replace(text),
            EditKind::Replacement => return self.replace(text),
            EditKind::History => return self.return_to(text),
            EditKind::Typing(kept) => (self.draft.commands.following(&text, kept), false),
            EditKind::Paste(kept) => (self.draft.commands.following(&text, kept), true),
        };
        let are_all_gone = self.draft.commands.any() && !commands.any();
        if are_all_gone || (is_paste && adds_a_job(self.text(), &text)) {
            return self.replace(text);
        }
        // What was pasted has not been looked over for tokens.
        self.draft.shares_text &= !is_paste;
        self.draft.commands = commands;
        self.draft.set_text(text);
    }

    /// Another job keeps only what is known of the reader's account.
    fn replace(&mut self, paste: String) {
        let mut facts = self.draft.input.facts.clone();
        // That one is about the account which the job names.
        facts.forget(MEMBER);
        self.remember();
        self.draft = Draft::new(Input {
            paste,
            facts,
            ..Input::default()
        });
    }

    fn remember(&mut self) {
        if self.earlier.len() == MOST_REMEMBERED {
            self.earlier.remove(0);
        }
        self.earlier.push(self.draft.clone());
    }

    /// The browser's own undo or redo brings an earlier job back with all that belonged to it.
    fn return_to(&mut self, text: String) {
        let is_it = |draft: &Draft| draft.input.paste.replace("\r\n", "\n") == text;
        match self.earlier.iter().rposition(is_it) {
            Some(position) => {
                let draft = self.earlier.remove(position);
                self.remember();
                self.draft = Draft {
                    made_by: None,
                    ..draft
                };
            }
            None => {
                self.draft.commands = Commands::of(&text);
                self.draft.set_text(text);
            }
        }
    }

    pub fn show_example(&mut self, text: String) {
        self.replace(text);
        self.draft.made_by = Some(Button::Example);
    }

    pub fn fix(&mut self, text: String) {
        self.remember();
        self.draft.commands = Commands::of(&text);
        self.draft.set_text(text);
        self.draft.made_by = Some(Button::Fix);
    }

    /// Of what a button did.
    pub fn undo(&mut self) {
        let Some(mut earlier) = self.earlier.pop() else {
            return;
        };
        if earlier.edition == self.draft.edition {
            earlier.input.answers = self.draft.input.answers;
            earlier.input.facts = self.draft.input.facts.clone();
            earlier.shares_text = self.draft.shares_text;
        }
        self.draft = earlier;
    }

    /// What `undo` would take back. Nothing, once the reader has typed.
    pub fn to_undo(&self) -> Option<Button> {
        let has_something = |earlier: &&Draft| !earlier.input.paste.trim().is_empty();
        self.earlier.last().filter(has_something)?;
        self.draft.made_by
    }
}
