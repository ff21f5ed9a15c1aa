//! The messages that a policy adds: its own, and those of its rules.

use super::Explanation;
use crate::engine::aftermath::messages::{Index, Outlook, Role};
use crate::engine::policy::rule::{Action, PARTITION};
use crate::engine::policy::{Policy, SiteMessage, SiteRule};

/// What the key of a message of the policy starts with.
pub(super) const SITE: &str = "site:";
/// A shorter one would be found in other messages.
const SHORTEST_RULE_MESSAGE: usize = 12;

/// The owners in its index are the policy's messages, and then its rules.
pub(super) struct SiteMessages<'a> {
    policy: &'a Policy,
    index: Index,
}

impl<'a> SiteMessages<'a> {
    pub fn of(policy: &'a Policy) -> Self {
        let own = policy.messages.iter().map(|own| wording(&own.text));
        let all: Vec<String> = own.chain(policy.rules.iter().map(rule_wording)).collect();
        let index = Index::new(&mut all.iter().map(String::as_str).enumerate());
        Self { policy, index }
    }

    /// What to call the job's partition in a rule's message, which may name others too.
    fn partition_in(&self, line: &str, rule: &SiteRule) -> &'a str {
        let is_meant = |name: &&str| {
            let mut words = line.split([' ', ',', '.', ':', '\'', '"', '(', ')']);
            let filled = wording(&first_line(rule).replace(PARTITION, name));
            words.any(|word| name.eq_ignore_ascii_case(word))
                && Index::new(&mut [(0, filled.as_str())].into_iter())
                    .find(line, &|_| true)
                    .is_some()
        };
        let mut names = self.policy.partitions.iter().map(|its| its.name.as_str());
        names.find(is_meant).unwrap_or("PARTITION")
    }

    /// In a `plain` line. A rule's message counts only where Slurm may have printed it.
    pub fn find(&self, line: &str, may_be_reply: bool) -> Option<Explanation<'a>> {
        let own = &self.policy.messages;
        let counts = |owner| may_be_reply || owner < own.len();
        let owner = self.index.find(line, &counts)?;
        match own.get(owner) {
            Some(message) => Some(of_own(message)),
            None => self
                .policy
                .rules
                .get(owner - own.len())
                .map(|rule| of_rule(rule, self.partition_in(line, rule))),
        }
    }
}

/// From its first word on, with `*` as its only wildcard.
fn wording(text: &str) -> String {
    let from_word = text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    from_word.trim_end_matches('.').replace(['#', '$'], "*")
}

fn first_line(rule: &SiteRule) -> &str {
    let message = rule.message.as_deref().unwrap_or_default();
    message.trim().lines().next().unwrap_or_default()
}

fn rule_wording(rule: &SiteRule) -> String {
    let wording = wording(&first_line(rule).replace(PARTITION, "*"));
    match wording.len() {
        SHORTEST_RULE_MESSAGE.. => wording,
        _ => String::new(),
    }
}

fn of_own(message: &SiteMessage) -> Explanation<'_> {
    let role = match message.refused {
        true => Role::Refusal,
        false => Role::Fault,
    };
    Explanation {
        reason: "site-message",
        meaning: &message.cause,
        remedy: message.remedy.clone(),
        docs: message.docs.as_deref(),
        key: format!("{SITE} {}", message.text),
        ..blank(role)
    }
}

fn of_rule<'a>(rule: &'a SiteRule, partition: &str) -> Explanation<'a> {
    let (role, meaning) = match rule.then {
        Action::Refuse | Action::RefuseUnlessRestartSafe => {
            (Role::Refusal, "A rule of this site refuses the job.")
        }
        _ => (Role::Note, "This is a note from a rule of this site."),
    };
    Explanation {
        reason: "site-rule",
        meaning,
        remedy: rule.message_for(partition),
        docs: rule.docs.as_deref(),
        key: format!("{SITE} {}", first_line(rule).replace(PARTITION, partition)),
        ..blank(role)
    }
}

fn blank(role: Role) -> Explanation<'static> {
    Explanation {
        name: "",
        reason: "",
        title: "A message of this site",
        role,
        outlook: match role {
            Role::Refusal => Outlook::Refused,
            _ => Outlook::NotQueued,
        },
        meaning: "",
        remedy: String::new(),
        jobs: Vec::new(),
        partition: None,
        here: None,
        docs: None,
        quote: None,
        key: String::new(),
        position: 0,
        output_above: 0,
        is_fatal: false,
        topic: None,
    }
}
