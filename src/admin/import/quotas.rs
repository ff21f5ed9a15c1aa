//! Turns the limits of associations into `[[quota]]` tables, which name no account.

use super::accounts::{Accounts, ROOT};
use super::classes::{self, Gap};
use super::draft::Draft;
use super::survey::Survey;
use crate::admin::written::identity;
use crate::engine::association::Association;
use crate::engine::limits::NESTING;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::policy::{Limits, Quota};
use crate::engine::units::Duration;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Each is a question to the reader.
const MOST_FACTS: usize = 16;
const FACT_PREFIX: &str = "quota-";

/// One column of an association's limits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    PerGroup,
    PerJob,
    PerNode,
    PerUser,
    MaxTime,
    GroupTime,
    PerJobMinutes,
    GroupRunningMinutes,
    GroupMinutes,
}

impl Kind {
    /// On an account, these bind everyone below it. Of the others, a user's row shows what they inherit.
    const OF_GROUPS: [Self; 4] = [
        Self::PerGroup,
        Self::GroupTime,
        Self::GroupRunningMinutes,
        Self::GroupMinutes,
    ];
    const OF_USERS: [Self; 5] = [
        Self::PerJob,
        Self::PerNode,
        Self::PerUser,
        Self::MaxTime,
        Self::PerJobMinutes,
    ];

    fn copy(self, from: &Quota, to: &mut Quota) {
        match self {
            Self::PerGroup => to.per_group = from.per_group.clone(),
            Self::PerJob => to.per_job = from.per_job.clone(),
            Self::PerNode => to.per_node = from.per_node.clone(),
            Self::PerUser => to.per_user = from.per_user.clone(),
            Self::MaxTime => to.max_time = from.max_time,
            Self::GroupTime => to.group_time = from.group_time,
            Self::PerJobMinutes => to.per_job_minutes = from.per_job_minutes.clone(),
            Self::GroupRunningMinutes => {
                to.group_running_minutes = from.group_running_minutes.clone()
            }
            Self::GroupMinutes => to.group_minutes = from.group_minutes.clone(),
        }
    }

    /// What follows "limited to". `None` if this limit is not set.
    fn in_words(self, quota: &Quota) -> Option<String> {
        let time = |time: Option<Duration>| time.map(Duration::in_words);
        let minutes = |limits: &Limits| Some(format!("{}, times minutes,", limits.in_words()?));
        let (amount, reach) = match self {
            Self::PerGroup => (
                quota.per_group.in_words(),
                "at once (`GrpTRES`, `GrpJobs`, `GrpSubmit`)",
            ),
            Self::PerJob => (quota.per_job.in_words(), "for each job (`MaxTRES`)"),
            Self::PerNode => (quota.per_node.in_words(), "on each node (`MaxTRESPerNode`)"),
            Self::PerUser => (
                quota.per_user.in_words(),
                "for each user (`MaxJobs`, `MaxSubmit`)",
            ),
            Self::MaxTime => (time(quota.max_time), "for each job (`MaxWall`)"),
            Self::GroupTime => (time(quota.group_time), "for all jobs together (`GrpWall`)"),
            Self::PerJobMinutes => (
                minutes(&quota.per_job_minutes),
                "for each job (`MaxTRESMins`)",
            ),
            Self::GroupRunningMinutes => (
                minutes(&quota.group_running_minutes),
                "for its running jobs (`GrpTRESRunMins`)",
            ),
            Self::GroupMinutes => (minutes(&quota.group_minutes), "as a budget (`GrpTRESMins`)"),
        };
        Some(format!("{} {reach}", amount?))
    }
}

/// One value of one column, which any number of associations can have.
struct Bound {
    kind: Kind,
    quota: Quota,
    /// How many members it is known to bind.
    members: usize,
}

/// Which rows a limit is read from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Member,
    Account,
    Parent,
}

#[derive(Default)]
struct Bounds {
    all: Vec<Bound>,
    places: BTreeMap<Vec<u8>, usize>,
}

impl Bounds {
    fn of(accounts: &Accounts) -> Vec<Bound> {
        let mut bounds = Self::default();
        let with_members: BTreeSet<&str> =
            accounts.members.iter().map(|row| &*row.account).collect();
        let rows = accounts.by_name.values();
        let parents: BTreeSet<&str> = rows.filter_map(|row| row.parent.as_deref()).collect();
        let mut of_accounts = BTreeMap::new();
        for (&name, row) in &accounts.by_name {
            // Where the tree is not shown, an account without users is taken to be there for those below it.
            let seems_parent = parents.is_empty() && !with_members.contains(name);
            if name == ROOT || parents.contains(name) || seems_parent {
                of_accounts.insert(name, bounds.add(row, Holder::Parent));
            } else if with_members.contains(name) {
                of_accounts.insert(name, bounds.add(row, Holder::Account));
            }
        }
        for member in &accounts.members {
            let mut binding = BTreeSet::from_iter(bounds.add(member, Holder::Member));
            for account in lineage(accounts, member) {
                binding.extend(of_accounts.get(account).into_iter().flatten());
            }
            for place in binding {
                bounds.all[place].members += 1;
            }
        }
        bounds.all
    }

    /// Returns the places of the row's limits.
    fn add(&mut self, row: &Association, holder: Holder) -> Vec<usize> {
        let inherited = Kind::OF_USERS
            .into_iter()
            .filter(|_| holder == Holder::Member);
        let mut places = Vec::new();
        for kind in Kind::OF_GROUPS.into_iter().chain(inherited) {
            let mut quota = Quota::default();
            kind.copy(&row.limits, &mut quota);
            if quota == Quota::default() {
                continue;
            }
            quota.of_parent = holder == Holder::Parent;
            places.push(*self.places.entry(identity(&quota)).or_insert_with(|| {
                self.all.push(Bound {
                    kind,
                    quota,
                    members: 0,
                });
                self.all.len() - 1
            }));
        }
        places
    }
}

/// A member's account, and those known to be above it.
fn lineage<'a>(accounts: &Accounts<'a>, member: &'a Association) -> impl Iterator<Item = &'a str> {
    let parent = |name: &&str| accounts.by_name.get(*name)?.parent.as_deref();
    let upward = std::iter::successors(Some(member.account.as_str()), parent);
    upward.take(NESTING).chain([ROOT])
}

pub fn fill(survey: &Survey, accounts: &Accounts, draft: &mut Draft) {
    let mut bounds = Bounds::of(accounts);
    bounds.sort_by_key(|bound| (Reverse(bound.members), bound.kind));
    let mut general = General::new(survey, accounts);
    let mut particular = Vec::new();
    for bound in bounds {
        if bound.members == accounts.members.len() && general.take(&bound) {
            continue;
        }
        if particular.len() < MOST_FACTS {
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
