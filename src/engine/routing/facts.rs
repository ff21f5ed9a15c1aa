//! What only the reader knows about their account.

use crate::engine::association::Associations;
use crate::engine::policy::Policy;

/// The fact behind `accounts = "asked"`.
pub const MEMBER: &str = "member";

pub fn is_fact(policy: &Policy, name: &str) -> bool {
    policy.fact(name).is_some() || name == MEMBER
}

pub fn question<'a>(policy: &'a Policy, name: &str) -> &'a str {
    match policy.fact(name) {
        Some(fact) => &fact.question,
        None => "Do you belong to this account?",
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// To the policy's questions, in the order given.
    answers: Vec<(String, bool)>,
    /// These never enter a link.
    pub associations: Option<Associations>,
}

impl Facts {
    /// A later answer replaces an earlier one.
    pub fn answer(&self, name: &str) -> Option<bool> {
        let (_, answer) = self.answers.iter().rfind(|(fact, _)| fact == name)?;
        Some(*answer)
    }

    pub fn add(&mut self, name: &str, answer: bool) {
        self.answers.push((name.into(), answer));
    }

    pub fn forget(&mut self, name: &str) {
        self.answers.retain(|(fact, _)| fact != name);
    }

    /// `None` takes the answer back.
    pub fn set(&mut self, name: &str, answer: Option<bool>) {
        self.forget(name);
        self.answers
            .extend(answer.map(|answer| (name.into(), answer)));
    }

    /// What a link may carry.
    pub fn without_associations(&self) -> Self {
        self.answers.iter().cloned().collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, bool)> {
        self.answers
            .iter()
            .map(|(name, answer)| (name.as_str(), *answer))
    }
}

impl FromIterator<(String, bool)> for Facts {
    fn from_iter<I: IntoIterator<Item = (String, bool)>>(answers: I) -> Self {
        Self {
            answers: answers.into_iter().collect(),
            associations: None,
        }
    }
}
