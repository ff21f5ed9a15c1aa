//! The accounts that need each QOS.

use super::layout::{Accounts, EVERYONE, Layout};
use crate::engine::policy::Qos;
use crate::engine::policy::rule::SiteRule;

pub struct Grant {
    pub accounts: Accounts,
    /// Without the plugin, some of them could choose it although they may not.
    pub needs_plugin: bool,
}

impl Grant {
    pub fn of(layout: &Layout, qos: &Qos) -> Self {
        let choosers = match &qos.access {
            _ if qos.protected => Accounts::new(),
            Some(fact) => layout.holders_of(fact),
            // Nothing says who has the QOS behind a stand-in.
            None if qos.withheld => Accounts::new(),
            None => everyone(),
        };
        let mut accounts = choosers.clone();
        let rules = layout.policy.rules.iter();
        for rule in rules.filter(|rule| gives(rule, qos)) {
            accounts.extend(reached_by(layout, rule));
        }
        if layout.policy.defaults.qos.as_ref() == Some(&qos.name) || accounts.contains(EVERYONE) {
            accounts = everyone();
        }
        let is_restricted = qos.protected || qos.access.is_some();
        let goes_further = !choosers.contains(EVERYONE) && !accounts.is_subset(&choosers);
        Self {
            accounts,
            needs_plugin: is_restricted && goes_further,
        }
    }
}

fn everyone() -> Accounts {
    Accounts::from([EVERYONE.into()])
}

fn gives(rule: &SiteRule, qos: &Qos) -> bool {
    let given = rule.then.changes().and_then(|changes| changes.qos.as_ref());
    rule.is_in_force() && given.is_some_and(|name| name.eq_ignore_ascii_case(&qos.name))
}

/// At least those whose jobs the rule can fire for. Patterns cannot be intersected, so one bound is picked.
fn reached_by(layout: &Layout, rule: &SiteRule) -> Accounts {
    let mut bounds = Vec::new();
    if !rule.when.account.is_empty() {
        let patterns = rule.when.account.iter();
        bounds.push(patterns.map(|it| it.to_ascii_lowercase()).collect());
    }
    let needed = rule.when.facts.iter().filter(|(_, holds)| **holds);
    bounds.extend(needed.map(|(fact, _)| layout.holders_of(fact)));
    let in_force = layout.instances.iter().filter(|one| !one.partition.staged);
    let in_scope = in_force.filter(|one| one.is_in_scope_of(rule));
    bounds.push(in_scope.flat_map(|one| layout.admitted_to(one)).collect());

    let breadth = |accounts: &Accounts| {
        let has_pattern = accounts.iter().any(|name| name.contains('*'));
        (accounts.contains(EVERYONE), has_pattern, accounts.len())
    };
    bounds.into_iter().min_by_key(breadth).unwrap_or_default()
}
