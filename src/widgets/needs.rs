//! What a job needs, as it stands in the planner's form. The map shares it.

use crate::engine::link::{State, answers_in, job_input, plan_state, put_facts};
use crate::engine::plan::map::{AXES, HOUR};
use crate::engine::plan::typed::{self, Units};
use crate::engine::plan::{Brief, Quantity, Wish, Work};
use crate::engine::policy::Policy;
use crate::engine::restart::Answers;
use crate::engine::routing::Facts;
use crate::engine::text::code;
use crate::engine::units::GIB;
use crate::widgets::parts::{Edit, EditKind};

/// For the tab alone: no link can hold it or set it.
const COMMAND: &str = " command";

#[derive(Clone)]
pub struct Needs {
    pub work: Work,
    /// As typed, in the order of `Quantity::ALL`.
    amounts: [String; Quantity::ALL.len()],
    pub account: String,
    pub command: String,
    pub answers: Answers,
    pub facts: Facts,
    /// The map's upright one.
    pub axis: Quantity,
}

/// What an empty form starts with.
fn usual(work: Work, quantity: Quantity) -> u64 {
    match quantity {
        Quantity::Cpus => 4,
        Quantity::Memory => 16 * GIB,
        Quantity::Time if work == Work::Shell => HOUR,
        Quantity::Time => 3 * HOUR,
        Quantity::Tasks => Wish::USUAL_TASKS,
        Quantity::Gpus | Quantity::Nodes => work.least(quantity),
    }
}

impl Needs {
    /// `paste`, which is a fence's text, can give the amounts in words.
    pub fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        let in_words = typed::in_sentence(fields.text("paste"));
        let given = |quantity: Quantity| {
            let mut said = in_words.iter().filter(|(its, _)| *its == quantity);
            let said = said.next().map(|&(_, amount)| quantity.written(amount));
            fields.get(quantity.name()).map(String::from).or(said)
        };
        let gpus =
            given(Quantity::Gpus).and_then(|it| Quantity::Gpus.read(&it, Units::Everyday).ok());
        let likely = Work::likely(gpus.unwrap_or(0));
        let work = one_of(fields, "work", Work::named, notices).unwrap_or(likely);
        let axis_named = |name: &str| AXES.into_iter().find(|axis| axis.name() == name);
        let (input, ignored) = job_input(policy, &answers_in(fields));
        notices.extend(ignored.iter().map(ToString::to_string));
        Self {
            work,
            amounts: Quantity::ALL
                .map(|it| given(it).unwrap_or_else(|| it.written(usual(work, it)))),
            account: fields.text("account").into(),
            command: fields.text(COMMAND).into(),
            answers: input.answers,
            facts: input.facts,
            axis: one_of(fields, "axis", axis_named, notices).unwrap_or(Quantity::Cpus),
        }
    }

    /// All of it, as typed.
    pub fn kept(&self) -> State {
        let mut state = State::default()
            .with("work", self.work.name())
            .with("account", &self.account)
            .with("answers", &self.answers.letters())
            .with("axis", self.axis.name())
            .with(COMMAND, &self.command);
        for quantity in Quantity::ALL {
            state.put(quantity.name(), self.text(quantity));
        }
        put_facts(&mut state, self.facts.entries());
        state
    }

    /// What a link may hold. `None` while something cannot be read.
    pub fn shared(&self, policy: &Policy) -> Option<State> {
        let state = plan_state(policy, &self.brief()?);
        Some(match self.axis {
            Quantity::Cpus => state,
            axis => state.with("axis", axis.name()),
        })
    }

    pub fn text(&self, quantity: Quantity) -> &str {
        self.amounts.get(quantity as usize).map_or("", |text| text)
    }

    pub fn set_text(&mut self, quantity: Quantity, text: String) {
        if let Some(slot) = self.amounts.get_mut(quantity as usize) {
            *slot = text;
        }
    }

    pub fn set_amount(&mut self, quantity: Quantity, amount: u64) {
        self.set_text(quantity, quantity.written(amount));
    }

    pub fn set_work(&mut self, work: Work) {
        let had_usual_gpus = self.amount(Quantity::Gpus) == Ok(self.work.least(Quantity::Gpus));
        self.work = work;
        if had_usual_gpus {
            self.set_amount(Quantity::Gpus, work.least(Quantity::Gpus));
        }
    }

    /// Answers about restarting were given for the command that they found.
    pub fn edit_command(&mut self, Edit { text, kind }: Edit) {
        let is_another = text.trim().is_empty() || kind == EditKind::Replacement;
        if is_another && !self.command.trim().is_empty() {
            self.answers = Answers::default();
        }
        self.command = text;
    }

    pub fn set_wish(&mut self, wish: &Wish) {
        self.work = wish.work;
        for quantity in Quantity::ALL.into_iter().filter(|&it| wish.work.has(it)) {
            self.set_amount(quantity, wish.amount(quantity));
        }
    }

    /// The error says what to type instead.
    pub fn amount(&self, quantity: Quantity) -> Result<u64, &'static str> {
        let amount = match self.text(quantity).trim() {
            "" if quantity == Quantity::Gpus => 0,
            text => quantity.read(text, Units::Everyday)?,
        };
        if amount < self.work.least(quantity) {
            return Err("Training needs a GPU. Without one, choose another kind of work.");
        }
        Ok(amount)
    }

    /// What to say at this field.
    pub fn fault(&self, quantity: Quantity) -> Option<&'static str> {
        let of_whole = || self.wish()?.flaw().filter(|_| quantity == Quantity::Gpus);
        self.amount(quantity).err().or_else(of_whole)
    }

    fn wish(&self) -> Option<Wish> {
        let mut wish = Wish::least(self.work);
        for quantity in Quantity::ALL.into_iter().filter(|&it| self.work.has(it)) {
            wish = wish.with(quantity, self.amount(quantity).ok()?);
        }
        wish.account = typed::account(&self.account).ok()?;
        Some(wish)
    }

    /// `None` while something cannot be read.
    pub fn brief(&self) -> Option<Brief> {
        Some(Brief {
            wish: self.wish().filter(|wish| wish.flaw().is_none())?,
            command: match self.work {
                Work::Shell => String::new(),
                _ => typed::command(&self.command).ok()?,
            },
            answers: self.answers,
            facts: self.facts.clone(),
        })
    }
}

fn one_of<T>(
    fields: &State,
    key: &str,
    named: impl Fn(&str) -> Option<T>,
    notices: &mut Vec<String>,
) -> Option<T> {
    let name = fields.get(key)?;
    let found = named(&name.to_ascii_lowercase());
    if found.is_none() {
        notices.push(format!(
            "The link's `{key}` is ignored: {} is not known.",
            code(name)
        ));
    }
    found
}
