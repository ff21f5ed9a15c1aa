//! What else weighs on the reader, and what a forecast had to assume or leave out.

use super::forecast::is_within;
use super::telling::level;
use super::{Sight, Teller, sshare};
use crate::engine::policy::{Algorithm, FairShare};
use crate::engine::text::code;

/// A printed standing that is further from the forecast's than this part of it is worth a note.
const DISAGREEMENT: f64 = 0.05;

impl Teller<'_> {
    /// About the user, and the accounts above the subject.
    pub fn surroundings(&self) -> Vec<String> {
        let mut notes = Vec::new();
        notes.extend(self.within_group());
        notes.extend(self.partitions());
        notes.extend(
            self.over_above()
                .into_iter()
                .map(|account| self.above(account)),
        );
        notes
    }

    fn within_group(&self) -> Option<String> {
        let (tree, subject) = (self.tree(), self.forecast.subject);
        if self.row == subject || tree.sight(subject) != Sight::Whole {
            return None;
        }
        let user = self.who(self.row);
        if tree.holder(self.row) != self.row {
            return Some(format!(
                "{user} has no part of their own, and shares the group's standing."
            ));
        }
        if tree.sight(self.row) != Sight::Whole {
            return None;
        }
        let times = tree.standing(self.row, Algorithm::FairTree, &|index| tree.usage(index));
        let (own, groups) = (tree.usage(self.row), tree.usage(subject));
        if own > 0.0 && own >= groups {
            return Some(format!("All of the group's usage is that of {user}."));
        }
        let cause = if !self.forecast.is_over(subject) || self.is_spared() {
            ""
        } else if !is_within(times) {
            " So both you and your group weigh on your priority."
        } else if own > groups / 2.0 {
            " Still, most of the usage that holds the group back is yours."
        } else {
            " So it is your group's usage, more than your own, that holds you back."
        };
        Some(format!(
            "Within the group, {user} {}.{cause}",
            level(times, "their part")
        ))
    }

    fn partitions(&self) -> Option<String> {
        let tree = self.tree();
        let twins = tree.twins(self.row);
        if twins.len() < 2 {
            return None;
        }
        let are_named = twins.iter().any(|&twin| {
            tree.rows
                .get(twin)
                .is_some_and(|row| row.partition.is_some())
        });
        let which = match &tree.rows.get(self.row)?.partition {
            Some(partition) => format!("This is the one for {}.", code(partition)),
            None if are_named => "This is the one for all other partitions.".into(),
            None => "This output does not say which is which: add `-m` to `sshare`.".into(),
        };
        Some(format!(
            "{} has {} rows in this account, for different partitions. Each has its own share and usage. {which}",
            self.who(self.row),
            twins.len()
        ))
    }

    fn above(&self, account: usize) -> String {
        let whom = if self.is_spared() {
            "everyone below who has usage"
        } else {
            "everyone below"
        };
        format!(
            "The account above it, {}, {}, which weighs on {whom}.{}",
            self.who(account),
            self.level(account),
            self.course(account)
        )
    }

    /// What the output of `sshare` cannot tell.
    pub fn gaps(&self, site: Option<&FairShare>) -> Vec<String> {
        let tree = self.tree();
        let mut notes = Vec::new();
        if !tree.complete {
            notes.push(self.part_of_tree());
        }
        if tree.may_hide_user {
            notes.push(
                "Without a User column, a user's row looks like an account's. \
                 If this is the output of `sshare -U`, it shows only your place within your group."
                    .into(),
            );
        }
        let mut lineage = tree.lineage(self.row);
        if let Some(row) =
            lineage.find(|&index| tree.rows.get(index).is_some_and(|row| row.may_lack_shares))
        {
            notes.push(format!(
                "Without RawShares, this output does not show whether {} has a share of its own, or draws on its account's.",
                self.who(row)
            ));
        }
        if tree.has_rough_shares {
            notes.push(
                "The figures are rough: users who are not shown hold shares too, and only NormShares counts those in.".into(),
            );
        }
        if tree.is_relative {
            notes.push(
                "Without RawUsage, usage is known only in proportion, and cannot be told in cores."
                    .into(),
            );
        }
        if tree.algorithm.is_none() && site.is_none_or(|site| site.algorithm.is_none()) {
            notes.push("This output does not show which algorithm the cluster uses. Fair Tree, Slurm's default, is assumed.".into());
        }
        notes.extend(self.disagreement());
        notes
    }

    fn part_of_tree(&self) -> String {
        let lack = match self.forecast.settings.algorithm {
            Algorithm::FairTree => {
                ", which is not enough to forecast your place among all users, from which Slurm takes your FairShare"
            }
            Algorithm::Classic | Algorithm::DepthOblivious => "",
        };
        let tree = self.tree();
        let above = if tree.hides_above(self.forecast.subject) {
            " An account above can weigh on your priority unseen."
        } else {
            ""
        };
        format!(
            "This is only part of the tree{lack}.{above} `{}` gives the rest, \
             unless the site keeps others' usage private; its support can then look.",
            sshare::COMMAND
        )
    }

    fn disagreement(&self) -> Option<String> {
        let holder = self.tree().holder(self.forecast.subject);
        let printed = self.tree().rows.get(holder)?.printed_standing?;
        let own = self.forecast.present(holder)?;
        ((own - printed).abs() > DISAGREEMENT * printed.max(1.0)).then(|| {
            format!(
                "By Slurm's own figure, {} {}. \
                 It dates from the last recalculation, while this forecast starts from the usage as printed.",
                self.who(holder),
                level(printed, "its share")
            )
        })
    }
}

pub fn reset_note(site: &FairShare) -> Option<String> {
    let period = code(site.reset_period.as_ref()?);
    Some(format!(
        "The site also resets all usage ({period}), which this forecast leaves out."
    ))
}
