//! What a program does: by the analysis's own knowledge of the standard tools, by its row, or by its arguments' looks.

mod archives;
mod databases;
mod downloads;
mod editors;
mod files;
mod filters;
mod guessed;
mod launchers;
mod listed;
mod listed_files;
mod matching;
mod outward;
mod printing;
mod repeaters;
mod scripts;
mod transfer;

use super::budget::ITEM;
use super::call::{Call, Field};
use super::interpret::{Outcome, Shell};
use super::symbolic::{Origin, Symbol, Value};
use super::trace::{Effect, Run, Test};
use crate::engine::policy::{Field as Section, Program};

/// Each returns `None` for a command that is not its own.
type Tool<'a> = fn(&mut Shell<'a>, &Call) -> Option<Outcome>;

impl<'a> Shell<'a> {
    const STANDARD_TOOLS: [Tool<'a>; 10] = [
        Self::shown_script,
        Self::printing,
        Self::file_tool,
        Self::transfer,
        Self::editor,
        Self::filter,
        Self::outward,
        Self::download,
        Self::archiver,
        Self::database,
    ];

    pub fn program(&mut self, mut call: Call) -> Outcome {
        // Each round takes off one launcher.
        while self.spend(ITEM + call.size()) {
            let row = self.row_of(&call);
            let is_own = row.as_ref().is_some_and(|row| row.field == Section::Site);
            let mut tools = Self::STANDARD_TOOLS.iter().filter(|_| !is_own);
            if let Some(outcome) = tools.find_map(|tool| tool(self, &call)) {
                self.name_known(row.as_deref().filter(|row| row.field == Section::Files));
                return outcome;
            }
            self.name_known(row.as_deref());
            let inner = match &row {
                Some(row) => self.launched(row, &call),
                None => self.wrapped(&call),
            };
            match (inner, row) {
                (Some(inner), _) => call = inner,
                (None, Some(row)) => return self.listed(&row, &call),
                (None, None) => return self.unlisted(&call),
            }
        }
        Outcome::default()
    }

    fn name_known(&mut self, row: Option<&Program>) {
        let is_worth_naming =
            |row: &&Program| !matches!(row.field, Section::Shell | Section::Launchers);
        if let Some(row) = row.filter(is_worth_naming) {
            self.trace.known.insert(row.name.clone());
        }
    }

    /// A program that we know nothing of: its arguments are all the evidence.
    fn unlisted(&mut self, call: &Call) -> Outcome {
        self.trace.unknown.insert(call.name.clone());
        let outcome = self.record_run(Run::of(call), call);
        self.guess_files(call.arguments);
        outcome
    }

    fn record_run(&mut self, run: Run, call: &Call) -> Outcome {
        let id = self.trace.events.len();
        let output = self.place.output;
        self.record_here(Effect::Run(Run { output, ..run }), call.span);
        let words = Value::joined([&Field::joined(call.arguments), &self.place.input], " ");
        // A time that is handed to a program is hardly what it prints.
        let passed_on = words.origins().filter(|it| !it.differs_between_attempts());
        let origins = Vec::from_iter(passed_on.chain([Origin::Work]));
        self.print(Symbol::derived((&call.name, &words), &[], &origins).into());
        let is_fatal = self.trace.events.get(id).is_none_or(|event| event.is_fatal);
        Outcome {
            failure: (call.is_step && !is_fatal).then_some(id),
            ..self.condition(None, Test::Checked, call.span).into()
        }
    }

    /// Prints something that is worked out from the command's words, its input and `read`.
    fn print_derived(&mut self, call: &Call, read: &[Value], own: &[Origin]) -> Value {
        let words = call.arguments.iter().map(|field| &field.value);
        let inputs = Vec::from_iter(words.chain(read));
        self.spend(inputs.iter().map(|value| value.size()).sum());
        let value = Value::from(Symbol::derived(&call.name, &inputs, own));
        self.print(value.clone());
        value
    }
}

impl Run {
    fn of(call: &Call) -> Self {
        Self {
            name: call.name.clone(),
            row: None,
            resumption: Default::default(),
            resume_option: None,
            retries: false,
            is_step: call.is_step,
            output: None,
        }
    }
}
