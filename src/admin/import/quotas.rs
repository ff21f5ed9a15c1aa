//! Turns the limits of associations into `[[quota]]` tables, which name no account.

use super::accounts::Accounts;
use super::bounds::{Bound, Bounds};
use super::classes::{self, Gap};
use super::draft::Draft;
use super::resources::Resources;
use super::survey::Survey;
use crate::engine::policy::Quota;
use crate::engine::policy::unmodelled::Scope;
use std::cmp::Reverse;

/// Each is a question to the reader.
const MOST_FACTS: usize = 16;
const FACT_PREFIX: &str = "quota-";

pub fn fill(survey: &Survey, accounts: &Accounts, resources: &mut Resources, draft: &mut Draft) {
    let mut bounds = Bounds::of(accounts);
    bounds.sort_by_key(|bound| (Reverse(bound.members), bound.kind));
    let mut general = General::new(survey, accounts);
    let mut particular = Vec::new();
    for mut bound in bounds {
        resources.in_quota(&mut bound.quota);
        if bound.members == accounts.members.len() && general.take(&bound) {
            continue;
        }
        if bound.is_personal {
            classes::mark(&mut general.own.unchecked, Gap::UserLimits, true);
        } else if particular.len() < MOST_FACTS {
            particular.push(bound);
        } else {
            general.leave_out(&bound);
        }
    }
    if accounts.shows_limits {
        draft.file.quota.retain(|quota| !is_imported(quota));
    } else if !draft.is_new() {
        return;
    }
    let mut quotas = general.quotas();
    quotas.extend(particular.into_iter().map(|bound| with_fact(bound, draft)));
    for quota in quotas {
        if !draft.file.quota.contains(&quota) {
            draft.file.quota.push(quota);
        }
    }
}

/// A quota under a fact of the admin's own is hand-written.
fn is_imported(quota: &Quota) -> bool {
    let fact = quota.fact.as_ref();
    fact.is_none_or(|fact| fact.starts_with(FACT_PREFIX))
}

/// A limit keeps the fact that it had, so that an answer in a stored link keeps its meaning.
fn with_fact(bound: Bound, draft: &mut Draft) -> Quota {
    let under = |fact: &Option<String>| Quota {
        fact: fact.clone(),
        ..bound.quota.clone()
    };
    let mut old = draft.old.quota.iter().filter(|old| old.fact.is_some());
    if let Some(old) = old.find(|old| **old == under(&old.fact)) {
        return old.clone();
    }
    let mut names = (1..).map(|number: usize| format!("{FACT_PREFIX}{number}"));
    let name = names.find(|name| !draft.has_fact(name)).unwrap_or_default();
    let limit = bound.kind.in_words(&bound.quota).unwrap_or_default();
    let question = if bound.quota.of_parent {
        format!("Is your account part of one that is limited to {limit}?")
    } else {
        format!("Is your account limited to {limit}?")
    };
    under(&Some(draft.ask(name, question)))
}

/// The quotas without a fact.
struct General {
    own: Quota,
    of_parents: Quota,
}

impl General {
    fn new(survey: &Survey, accounts: &Accounts) -> Self {
        let mut unchecked = classes::unchecked(Scope::Association, &survey.association_columns);
        if accounts.members.iter().any(|row| row.partition.is_some()) {
            unchecked.push(Gap::SomePartitions.name());
        }
        Self {
            own: Quota {
                unchecked,
                ..Quota::default()
            },
            of_parents: Quota::default(),
        }
    }

    fn home(&mut self, bound: &Bound) -> &mut Quota {
        if bound.quota.of_parent {
            self.of_parents.of_parent = true;
            &mut self.of_parents
        } else {
            &mut self.own
        }
    }

    /// Returns false if it has another limit of that kind already.
    fn take(&mut self, bound: &Bound) -> bool {
        let home = self.home(bound);
        let is_free = bound.kind.in_words(home).is_none();
        if is_free {
            bound.kind.copy(&bound.quota, home);
            home.unchecked = classes::tidy([&*home.unchecked, &*bound.quota.unchecked].concat());
        }
        is_free
    }

    fn leave_out(&mut self, bound: &Bound) {
        classes::mark(&mut self.home(bound).unchecked, Gap::OtherLimits, true);
    }

    fn quotas(self) -> Vec<Quota> {
        let both = [self.own, self.of_parents].into_iter();
        both.filter(|quota| *quota != Quota::default()).collect()
    }
}
