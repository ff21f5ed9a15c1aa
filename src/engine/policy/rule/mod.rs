//! The site's own rules: what its submit plugin, or its written policy, does with a job.

mod action;
mod condition;
mod demand;
mod forms;
mod test;

pub use action::{Action, Change, Changes, Spare};
pub use condition::{Condition, Habit, JobKind, JobOpt};
pub use demand::Demand;
pub use forms::{Bounds, OneOrMore, Range};
pub use test::{Amount, Label, Test, fits};

use super::Policy;
use serde::{Deserialize, Serialize};

/// Stands for the job's partition in a rule's message.
pub const PARTITION: &str = "{partition}";

/// A condition and one action. Rules apply from the top down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SiteRule {
    /// By which a page can quote its figures, as in `policy.rules.NAME.when.time.max`.
    #[serde(default)]
    pub name: Option<String>,
    /// The jobs that it is for. Default: all.
    #[serde(default)]
    pub when: Condition,
    /// One exception, or several.
    #[serde(default)]
    pub unless: OneOrMore<Condition>,
    /// What happens to them. Required.
    pub then: Action,
    /// What the user is told: the cause, then what to do. `{partition}` stands for the job's partition.
    #[serde(default)]
    pub message: Option<String>,
    /// The section that explains it.
    #[serde(default)]
    pub docs: Option<String>,
    /// The site has not published it: it can warn, never refuse or change a job.
    #[serde(default)]
    pub illustrative: bool,
    /// Announced but not in force: mentioned, and never counted.
    #[serde(default)]
    pub staged: bool,
    /// A note for every answer that relies on it.
    #[serde(default)]
    pub rollout: Option<String>,
}

impl SiteRule {
    pub fn is_in_force(&self) -> bool {
        !self.illustrative && !self.staged
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        std::iter::once(&self.when).chain(self.unless.iter())
    }

    /// Those of its condition and of its exceptions.
    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.conditions().flat_map(Condition::tests)
    }

    /// Its message, which is empty if it has none.
    pub fn message_for(&self, partition: &str) -> String {
        let message = self.message.as_deref().unwrap_or_default();
        message.replace(PARTITION, partition)
    }
}

impl Policy {
    pub fn gives_protected_qos(&self, rule: &SiteRule) -> bool {
        let name = rule.then.changes().and_then(|all| all.qos.as_ref());
        let qos = name.and_then(|name| self.find_qos(name));
        qos.is_some_and(|qos| qos.protected)
    }
}
