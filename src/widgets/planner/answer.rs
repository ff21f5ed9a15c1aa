//! All that the page shows of a plan, as plain data.

use super::wording;
use crate::engine::finding::Finding;
use crate::engine::link::{State, job_fields, job_state};
use crate::engine::plan::{self, Brief, Choice, How, Plan, Stance, Wish};
use crate::engine::policy::Policy;
use crate::engine::routing::catches::Catch;
use crate::widgets::parts::{Cell, Tone};

#[derive(Clone, Default)]
pub struct Answer {
    pub tone: Tone,
    pub label: &'static str,
    pub sentence: String,
    /// For the one line that a phone keeps in view.
    pub brief: String,
    pub offers: Vec<Offer>,
    /// That of the offer which the reader looks at.
    pub script: Option<Script>,
    pub rejections: Vec<Vec<Cell>>,
    pub changes: Vec<Suggestion>,
    pub asks: Asks,
}

#[derive(Clone)]
pub struct Suggestion {
    pub text: String,
    /// To put in the form, if that would change it.
    pub wish: Option<Wish>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Asks {
    pub facts: Vec<String>,
    pub restart: bool,
    pub account: bool,
}

#[derive(Clone)]
pub struct Offer {
    /// Tells it from the others, and is made of the policy's own names.
    pub key: String,
    pub title: String,
    pub summary: Option<String>,
    pub docs: Option<String>,
    pub reason: String,
    pub figures: Vec<(&'static str, String)>,
    pub in_return: Vec<String>,
}

#[derive(Clone)]
pub struct Script {
    /// Of its offer.
    pub position: usize,
    pub text: String,
    pub is_file: bool,
    pub can_be_restarted: bool,
    pub remarks: Vec<String>,
    pub findings: Vec<Finding>,
    /// The checker's link, which holds no command.
    pub link: State,
    /// What the checker gets in this tab.
    pub whole: State,
}

impl Answer {
    /// `earlier` lends its questions while the form cannot be read, so that they stay where they are.
    pub fn to(
        policy: &Policy,
        brief: Option<&Brief>,
        chosen: &str,
        earlier: Option<&Self>,
    ) -> Self {
        let Some(brief) = brief else {
            return Self {
                asks: earlier.map(|it| it.asks.clone()).unwrap_or_default(),
                ..Self::idle("Correct the marked field to see a plan.".into())
            };
        };
        match plan::plan(policy, brief) {
            Ok(plan) => Self::of(policy, brief, &plan, chosen),
            Err(why) => Self::idle(why.to_string()),
        }
    }

    fn idle(sentence: String) -> Self {
        let label = "No plan yet";
        Self {
            label,
            brief: label.into(),
            sentence,
            ..Self::default()
        }
    }

    fn of(policy: &Policy, brief: &Brief, plan: &Plan, chosen: &str) -> Self {
        let first = plan.choices.first();
        let is_unusual = first.is_some_and(|it| wording::caution(it, &brief.wish).is_some());
        let (tone, label) = match first.map(|first| first.merit.catches.gravest()) {
            None => (Tone::No, "Nothing fits"),
            Some(Some(Catch::Account)) => (Tone::Open, "Needs your account"),
            Some(Some(catch)) if !catch.is_ordinary() => (Tone::Open, "No ordinary place"),
            Some(_) if is_unusual => (Tone::Open, "May not fit"),
            Some(_) => (Tone::Yes, "Best place"),
        };
        let offers: Vec<Offer> = (0..)
            .zip(&plan.choices)
            .map(|(position, choice)| Offer::of(policy, choice, wording::reason(plan, position)))
            .collect();
        let position = offers.iter().position(|it| it.key == chosen).unwrap_or(0);
        let shown = plan.choices.get(position);
        let rejection = |rejection| {
            let place = wording::rejected_place(rejection, &brief.wish);
            vec![place.into(), wording::why_not(rejection).into()]
        };
        let suggestion = |change| Suggestion {
            text: wording::change(change, &brief.wish),
            wish: (change.how != How::Access).then(|| change.wish.clone()),
        };
        let mut changes: Vec<Suggestion> = plan.changes.iter().map(suggestion).collect();
        changes.extend(plan.lacks_changes.then(|| Suggestion {
            text: wording::CUT_SHORT.into(),
            wish: None,
        }));
        Self {
            tone,
            label,
            sentence: wording::headline(plan, &brief.wish),
            brief: match first.filter(|_| tone == Tone::Yes) {
                Some(first) => format!("{label}: {}", wording::title(first)),
                None => label.into(),
            },
            script: shown.map(|choice| Script::of(policy, choice, position)),
            offers,
            rejections: plan.rejections.iter().map(rejection).collect(),
            changes,
            asks: Asks {
                facts: plan.facts.clone(),
                restart: plan.asks_about_restart,
                account: plan.asks_for_account,
            },
        }
    }

    /// Empty if the reader looks at the first.
    pub fn chosen_key(&self) -> &str {
        let position = self.script.as_ref().map(|script| script.position);
        let offer = position
            .filter(|&it| it > 0)
            .and_then(|it| self.offers.get(it));
        offer.map_or("", |offer| &offer.key)
    }
}

impl Offer {
    fn of(policy: &Policy, choice: &Choice, reason: String) -> Self {
        let partition = choice.trial().map(|trial| trial.partition);
        let mut key = partition.map(|it| it.name.clone()).unwrap_or_default();
        if let Some(qos) = choice.qos {
            key += &format!(" {}", qos.name);
        }
        if wording::opts_into_spare_capacity(choice) {
            key += " spare";
        }
        Self {
            key,
            title: wording::title(choice),
            summary: partition.and_then(|it| it.summary.clone()),
            docs: partition.and_then(|it| it.docs.clone()),
            reason,
            figures: wording::figures(policy, choice),
            in_return: wording::in_return(choice),
        }
    }
}

impl Script {
    fn of(policy: &Policy, choice: &Choice, position: usize) -> Self {
        let text = choice.script();
        Self {
            position,
            text: text.into(),
            is_file: choice.input.script.is_some(),
            can_be_restarted: choice.stance == Stance::Requeue,
            remarks: wording::remarks(choice),
            findings: wording::findings(choice).cloned().collect(),
            link: job_state(policy, &choice.input, &choice.report).stamped(policy),
            whole: job_fields(&choice.input)
                .with("paste", text)
                .stamped(policy),
        }
    }
}
