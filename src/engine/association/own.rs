//! The associations of one reader, on one cluster.

use super::read::default_account;
use super::{Association, AssociationError, Associations, COMMAND, read_rows};
use crate::engine::policy::Policy;
use crate::engine::text::{code, listed};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

const MOST_CLUSTERS_NAMED: usize = 8;

/// Why a text does not say what one reader may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnError {
    Rows(AssociationError),
    NoUser,
    SeveralUsers(usize),
    /// Only a column that is missing could tell two rows of this account apart.
    Ambiguous(String),
    /// None of these has the policy's name, and they differ.
    SeveralClusters(Vec<String>),
    NoUserOn(String),
}

/// Reads the rows of one user, and of any accounts. Before they decide anything, they go through
/// [`Associations::for_policy`], since they can be of several clusters.
pub fn read_own(text: &str) -> Result<Associations, OwnError> {
    let own = read_rows(text).map_err(OwnError::Rows)?;
    let users: BTreeSet<&String> = own.rows.iter().flat_map(|row| &row.user).collect();
    match users.len() {
        0 => return Err(OwnError::NoUser),
        1 => {}
        count => return Err(OwnError::SeveralUsers(count)),
    }
    let mut seen = BTreeMap::new();
    for row in &own.rows {
        let key = (&row.cluster, &row.account, &row.user, &row.partition);
        if seen.insert(key, row).is_some_and(|other| other != row) {
            return Err(OwnError::Ambiguous(row.account.clone()));
        }
    }
    Ok(own)
}

impl Associations {
    /// In alphabetical order. Empty if the output lacks the column.
    pub fn clusters(&self) -> Vec<&str> {
        let names = self.rows.iter().filter_map(|row| row.cluster.as_deref());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The one of its clusters that the policy describes.
    pub fn cluster_of(&self, policy: &Policy) -> Option<&str> {
        let mut clusters = self.clusters().into_iter();
        clusters.find(|cluster| policy.is_called(cluster))
    }

    /// Keeps the rows of the policy's cluster. If the policy does not give Slurm's name for it, any will do as long
    /// as all are alike.
    pub fn for_policy(mut self, policy: &Policy) -> Result<Self, OwnError> {
        let clusters = self.clusters();
        if let Some(name) = &policy.slurm.cluster_name
            && !clusters.is_empty()
            && self.cluster_of(policy).is_none()
        {
            return Err(OwnError::NoUserOn(name.clone()));
        }
        let [first, _, ..] = clusters.as_slice() else {
            return Ok(self);
        };
        let chosen = match self.cluster_of(policy) {
            Some(name) => name.to_owned(),
            None if self.is_alike_on_every_cluster() => (*first).to_owned(),
            None => {
                let names = clusters.into_iter().map(String::from);
                return Err(OwnError::SeveralClusters(names.collect()));
            }
        };
        self.rows
            .retain(|row| row.cluster.as_ref() == Some(&chosen));
        if self.rows.iter().all(|row| row.user.is_none()) {
            return Err(OwnError::NoUserOn(chosen));
        }
        self.default_account = default_account(&self.rows);
        Ok(self)
    }

    fn is_alike_on_every_cluster(&self) -> bool {
        let mut by_cluster: BTreeMap<_, BTreeMap<_, Association>> = BTreeMap::new();
        for row in &self.rows {
            let anywhere = Association {
                cluster: None,
                ..row.clone()
            };
            let rows = by_cluster.entry(&row.cluster).or_default();
            rows.insert((&row.account, &row.user, &row.partition), anywhere);
        }
        let mut each = by_cluster.values();
        let first = each.next();
        each.all(|rows| Some(rows) == first)
    }
}

impl fmt::Display for OwnError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rows(error) => f.write_str(&error.cause())?,
            Self::NoUser => f.write_str(
                "No row gives a user an account. If the command below shows none either, \
                 ask the cluster's admins for one.",
            )?,
            Self::SeveralUsers(count) => write!(
                f,
                "The rows are of {count} users, so it is not clear which are yours."
            )?,
            Self::Ambiguous(account) => write!(
                f,
                "Two rows of the account {} differ, and nothing shows which cluster or partition each is for.",
                code(account)
            )?,
            Self::SeveralClusters(names) => {
                let shown = names.iter().take(MOST_CLUSTERS_NAMED);
                let mut shown: Vec<String> = shown.map(|name| code(name)).collect();
                if names.len() > MOST_CLUSTERS_NAMED {
                    shown.push("others".into());
                }
                return write!(
                    f,
                    "The rows differ between the clusters {}, and none has the policy's name. \
                     Use the output of this command, with your cluster for NAME: `{COMMAND} cluster=NAME`",
                    listed(&shown, "and")
                );
            }
            Self::NoUserOn(cluster) => write!(
                f,
                "No row gives you an account on the cluster {}.",
                code(cluster)
            )?,
        }
        write!(f, " Use the whole output of this command: `{COMMAND}`")
    }
}

impl std::error::Error for OwnError {}
