//! Which of the names in a job a link may hold.

use crate::engine::policy::Policy;
use crate::engine::request::{Opt, Request};
use std::collections::BTreeSet;

/// Stands for a name that is not shared.
pub const WITHHELD: &str = "withheld";
const LONGEST_NAME: usize = 64;
/// A longer one that the policy does not have is more likely a token.
const LONGEST_UNLISTED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// Those of the job's account, partitions, QOS, GPU types, features, licences and clusters.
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

impl Screen<'_> {
    /// Of a name that the policy does not have. With a dot, it is more likely a file's.
    fn may_share(&self, name: &str) -> bool {
        name.is_empty()
            || (self.names == Names::OfTheJob
                && is_name(name)
                && !name.contains('.')
                && name.len() <= LONGEST_UNLISTED)
    }

    pub fn unlisted(&self, name: &str) -> String {
        if self.may_share(name) { name } else { WITHHELD }.into()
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

    pub fn gpu_type(&self, kind: &str) -> String {
        let is_published = self.policy.partitions.iter().any(|partition| {
            let mut of_nodes = partition.nodes.iter().flat_map(|node| node.typed_gpus());
            let mut of_partition = partition.gpu_types.iter().flatten();
            of_partition.any(|known| known == kind) || of_nodes.any(|(known, _)| known == kind)
        });
        if is_published {
            kind.into()
        } else {
            self.unlisted(kind)
        }
    }

    pub fn features(&self, expression: &str) -> String {
        let mut published = BTreeSet::new();
        for partition in &self.policy.partitions {
            let of_nodes = partition.nodes.iter().map(|node| &node.features);
            let lists = of_nodes.chain([&partition.features]).flatten();
            published.extend(lists.flatten().map(String::as_str));
        }
        let marks = ['&', '|', ',', '*', '!', '(', ')', '[', ']'];
        self.expression(expression, &marks, &|name| published.contains(name))
    }

    pub fn licences(&self, list: &str) -> String {
        let published = self.policy.slurm.licences.as_ref();
        let is_published = |name: &str| published.is_some_and(|all| all.contains_key(name));
        self.expression(list, &[',', ';', '|', ':', '=', '*'], &is_published)
    }

    pub fn clusters(&self, list: &str) -> String {
        self.expression(list, &[','], &|name| self.policy.is_called(name))
    }

    /// Names and counts between marks. If one piece is no name, the rest may be parts of a path or a secret too.
    fn expression(
        &self,
        text: &str,
        marks: &[char],
        is_published: &dyn Fn(&str) -> bool,
    ) -> String {
        let is_public = |piece: &str| {
            piece.is_empty()
                || piece.parse::<u16>().is_ok()
                || (is_published(piece) && !piece.contains('\''))
        };
        let mut pieces = text.split(marks);
        if pieces.all(|piece| is_public(piece) || self.may_share(piece)) {
            return text.into();
        }
        let mut screened = String::new();
        for marked in text.split_inclusive(marks) {
            let piece = marked.trim_end_matches(marks);
            screened += if is_public(piece) { piece } else { WITHHELD };
            screened += marked.strip_prefix(piece).unwrap_or_default();
        }
        screened
    }
}
