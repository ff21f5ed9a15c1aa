//! The distinct limits among the associations, and whom each binds.

use super::accounts::{Accounts, ROOT};
use crate::admin::written::identity;
use crate::engine::association::Association;
use crate::engine::limits::NESTING;
use crate::engine::policy::{Limits, Quota};
use crate::engine::text::{code, counted, listed};
use crate::engine::units::Duration;
use std::collections::{BTreeMap, BTreeSet};

/// One column of an association's limits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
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

    pub fn copy(self, from: &Quota, to: &mut Quota) {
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
    pub fn in_words(self, quota: &Quota) -> Option<String> {
        let time = |time: Option<Duration>| time.map(Duration::in_words);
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

/// Limits on an amount times the minutes for which it is held.
fn minutes(limits: &Limits) -> Option<String> {
    let counts = [
        (limits.cpus, "CPU-minute"),
        (limits.gpus, "GPU-minute"),
        (limits.nodes, "node-minute"),
        (limits.billing, "billing-minute"),
    ];
    let mut parts = Vec::new();
    for (limit, unit) in counts {
        parts.extend(limit.map(|limit| counted(limit.value, unit)));
    }
    parts.extend(
        limits
            .memory
            .map(|limit| counted(limit.value.0, "megabyte-minute")),
    );
    for (name, &count) in &limits.other {
        parts.push(format!("{} of {}", counted(count, "minute"), code(name)));
    }
    (!parts.is_empty()).then(|| listed(&parts, "and"))
}

/// One value of one column, which any number of associations can have.
pub struct Bound {
    pub kind: Kind,
    pub quota: Quota,
    /// How many members it is known to bind.
    pub members: usize,
    /// Only single users have it, on their own rows.
    pub is_personal: bool,
}

impl Bound {
    fn is_on(&self, row: &Association) -> bool {
        let mut quota = Quota::default();
        self.kind.copy(&row.limits, &mut quota);
        quota == self.quota
    }
}

/// Which rows a limit is read from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Member,
    Account,
    Parent,
}

#[derive(Default)]
pub struct Bounds {
    all: Vec<Bound>,
    places: BTreeMap<Vec<u8>, usize>,
}

impl Bounds {
    pub fn of(accounts: &Accounts) -> Vec<Bound> {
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
        for &place in of_accounts.values().flatten() {
            bounds.all[place].is_personal = false;
        }
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        let mut holders: BTreeMap<(&str, usize), usize> = BTreeMap::new();
        for member in &accounts.members {
            let mut binding = BTreeSet::from_iter(bounds.add(member, Holder::Member));
            *sizes.entry(&member.account).or_default() += 1;
            for &place in &binding {
                *holders.entry((&member.account, place)).or_default() += 1;
            }
            for account in lineage(accounts, member) {
                binding.extend(of_accounts.get(account).into_iter().flatten());
            }
            for place in binding {
                bounds.all[place].members += 1;
            }
        }
        for ((account, place), count) in holders {
            let bound = &mut bounds.all[place];
            let has_all = sizes.get(account) == Some(&count);
            let is_the_accounts = match accounts.by_name.get(account) {
                Some(row) => bound.is_on(row) || (has_all && count > 1),
                None => has_all,
            };
            bound.is_personal &= !is_the_accounts;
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
                    is_personal: true,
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
