//! What only the reader knows about their account.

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

/// The reader's answers to the policy's questions, in the order given.
#[derive(Clone, Debug, Default)]
pub struct Facts(Vec<(String, bool)>);

impl Facts {
    /// A later answer replaces an earlier one.
    pub fn answer(&self, name: &str) -> Option<bool> {
        let (_, answer) = self.0.iter().rfind(|(fact, _)| fact == name)?;
        Some(*answer)
    }

    pub fn add(&mut self, name: &str, answer: bool) {
        self.0.push((name.into(), answer));
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|(name, answer)| (name.as_str(), *answer))
    }
}

impl FromIterator<(String, bool)> for Facts {
    fn from_iter<I: IntoIterator<Item = (String, bool)>>(answers: I) -> Self {
        Self(answers.into_iter().collect())
    }
}
