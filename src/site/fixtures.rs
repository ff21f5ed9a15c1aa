//! The findings' fixtures, which tests/findings/README.md describes. Tests pin them, and the findings' pages show them.

use crate::engine::check::Input;
use crate::engine::restart::{Answers, AnswersError};
use serde::Deserialize;
use std::collections::BTreeMap;

include!(concat!(env!("OUT_DIR"), "/fixtures.rs"));

const DEFAULT_POLICY: &str = "small";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fixture {
    policy: Option<String>,
    #[serde(default)]
    policy_lines: String,
    #[serde(default)]
    pub raises: Vec<Case>,
    #[serde(default)]
    pub quiet: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// It is the example on the finding's page.
    pub shown: bool,
    /// What the page says above it.
    pub caption: Option<String>,
    pub policy: Option<String>,
    pub policy_lines: String,
    pub script: Option<String>,
    pub paste: Option<String>,
    pub repeat: Option<usize>,
    pub sacct: Option<String>,
    pub answers: String,
    pub facts: BTreeMap<String, bool>,
}

fn file(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let &(_, text) = table.iter().find(|(its, _)| *its == name)?;
    Some(text)
}

pub(super) fn made_up_policy(name: &str) -> Option<&'static str> {
    file(POLICIES, name)
}

impl Fixture {
    /// `None` if the finding has no fixture.
    pub fn of(code: &str) -> Option<Result<Self, toml_edit::de::Error>> {
        file(FIXTURES, code).map(toml_edit::de::from_str)
    }

    /// `None` if the case names a policy that does not exist.
    pub fn policy_text(&self, case: &Case) -> Option<String> {
        let name = case.policy.as_deref().or(self.policy.as_deref());
        let base = made_up_policy(name.unwrap_or(DEFAULT_POLICY))?;
        Some(format!(
            "{base}\n{}\n{}",
            self.policy_lines, case.policy_lines
        ))
    }
}

impl Case {
    pub fn input(&self) -> Result<Input, AnswersError> {
        let paste = self.paste.as_deref().unwrap_or_default();
        Ok(Input {
            script: self.script.clone(),
            paste: paste.repeat(self.repeat.unwrap_or(1)),
            answers: Answers::parse(&self.answers)?,
            facts: self.facts.clone().into_iter().collect(),
            ..Input::default()
        })
    }
}
