//! Which of the names in a job a link may hold.

use crate::engine::policy::Policy;
use crate::engine::policy::rule::{Label, Test};
use crate::engine::request::{Opt, Request};

/// Stands for a name that is not shared.
pub const WITHHELD: &str = "withheld";
const LONGEST_NAME: usize = 64;
/// A longer one that the policy does not have is more likely a token.
const LONGEST_UNLISTED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// Those of the job's account, partitions, QOS, GPU types and other resources.
    OfTheJob,
    /// Only those that the policy publishes.
    Public,
}

/// Writes a name as it is, or as `WITHHELD`.
pub struct Screen<'a> {
    pub policy: &'a Policy,
    pub names: Names,
}

fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME
        && !text.starts_with('-')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

/// For a name that the policy does not have. With a dot, it is more likely a file's.
pub fn is_shareable(name: &str) -> bool {
    is_name(name) && !name.contains('.') && name.len() <= LONGEST_UNLISTED
}

impl Screen<'_> {
    fn unlisted(&self, name: &str) -> String {
        let is_shared = self.names == Names::OfTheJob && is_shareable(name);
        let shown = if is_shared || name.is_empty() {
            name
        } else {
            WITHHELD
        };
        shown.into()
    }

    pub fn partition(&self, name: &str) -> String {
        let is_retired = self
            .policy
            .retired
            .iter()
            .any(|retired| retired.name == name);
        match self.policy.partition(name) {
            Some(partition) if self.names == Names::Public || !is_name(name) => {
                partition.name_for(Some(WITHHELD))
            }
            Some(_) => name.into(),
            None if is_retired => name.into(),
            None => self.unlisted(name),
        }
    }

    pub fn account(&self, name: &str, request: &Request) -> String {
        let as_owner = name.to_ascii_lowercase().replace('-', "_");
        let owns = |listed: &str| {
            self.policy
                .partition(listed)
                .and_then(|partition| partition.owner_in(listed))
                == Some(&as_owner)
        };
        let owns_a_partition = request
            .text(Opt::Partition)
            .is_some_and(|list| list.split(',').any(owns));
        if owns_a_partition && self.names == Names::OfTheJob && is_name(name) {
            name.into()
        } else {
            self.unlisted(name)
        }
    }

    pub fn qos(&self, name: &str) -> String {
        let known = self.policy.find_qos(name);
        known.map_or_else(|| self.unlisted(name), |qos| qos.name.clone())
    }

    /// A name that only matters where a rule turns on it: the rule's own pattern, which is public, filled in.
    pub fn known_to_rules(&self, label: Label, name: &str) -> Option<String> {
        let tests = self.policy.rules.iter().flat_map(|rule| rule.tests());
        let patterns = tests.flat_map(|test| match test {
            Test::Named(its, patterns) if its == label => patterns,
            _ => &[],
        });
        let fitting = patterns.filter(|pattern| label.fits(std::slice::from_ref(pattern), name));
        let closest = fitting.max_by_key(|pattern| (!pattern.contains('*'), pattern.len()))?;
        Some(closest.replace('*', WITHHELD)).filter(|filled| is_name(filled))
    }

    /// `None` if no rule turns on names. Otherwise it matters that the job has one.
    pub fn job_name(&self, name: &str) -> Option<String> {
        let mut conditions = self.policy.rules.iter().flat_map(|rule| rule.conditions());
        let matters = conditions.any(|condition| !condition.job_name.is_empty());
        let known = self.known_to_rules(Label::JobName, name);
        known.or_else(|| matters.then(|| WITHHELD.into()))
    }

    pub fn gpu_type(&self, kind: &str) -> String {
        if self.policy.has_gpu_type(kind) {
            kind.into()
        } else {
            self.unlisted(kind)
        }
    }

    pub fn resource(&self, name: &str) -> String {
        if self.policy.has_gres(name) {
            name.into()
        } else {
            self.unlisted(name)
        }
    }

    pub fn features(&self, expression: &str) -> String {
        let marks = ['&', '|', ',', '*', '(', ')', '[', ']'];
        only_published(expression, &marks, &|name| self.policy.has_feature(name))
    }

    pub fn licences(&self, list: &str) -> String {
        let published = self.policy.slurm.licences.as_ref();
        let is_published = |name: &str| published.is_some_and(|all| all.contains_key(name));
        only_published(list, &[',', ';', '|', ':', '=', '*'], &is_published)
    }

    pub fn clusters(&self, list: &str) -> String {
        only_published(list, &[','], &|name| self.policy.is_called(name))
    }
}

/// Keeps the marks, the counts and the published names. To an answer, one unknown name is as good as another.
fn only_published(text: &str, marks: &[char], is_published: &dyn Fn(&str) -> bool) -> String {
    let mut screened = String::new();
    for marked in text.split_inclusive(marks) {
        let piece = marked.trim_end_matches(marks);
        let is_count = screened.ends_with(['*', ':', '=']) && piece.parse::<u32>().is_ok();
        let is_public = piece.is_empty() || is_count || is_published(piece);
        screened += match is_public {
            true => piece,
            // A licence server's name is checked otherwise than one of the cluster's own.
            false if piece.contains('@') => "withheld@withheld",
            false => WITHHELD,
        };
        screened += marked.strip_prefix(piece).unwrap_or_default();
    }
    screened
}
