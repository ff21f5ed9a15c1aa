//! What the reader gives the checker.

use super::Carried;
use crate::engine::finding::{self, Fix};
use crate::engine::restart::Answers;
use crate::engine::routing::Facts;

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A file, read exactly as sbatch would.
    pub script: Option<String>,
    pub paste: String,
    pub answers: Answers,
    pub facts: Facts,
    /// What was found in text that a link left out.
    pub carried: Carried,
}

impl Input {
    /// The text that spans refer to: the script, a line feed, and the paste.
    pub fn text(&self) -> String {
        match &self.script {
            Some(script) => format!("{script}\n{}", self.paste),
            None => self.paste.clone(),
        }
    }

    pub fn paste_start(&self) -> usize {
        self.script.as_ref().map_or(0, |script| script.len() + 1)
    }

    pub fn length(&self) -> usize {
        self.paste_start() + self.paste.len()
    }

    pub fn with_fixes(&self, fixes: &[&Fix]) -> Self {
        let fixed_script = |script: &String| finding::apply(script, 0, fixes);
        Self {
            script: self.script.as_ref().map(fixed_script),
            paste: finding::apply(&self.paste, self.paste_start(), fixes),
            ..self.clone()
        }
    }
}
