//! A forecast's answer in a sentence or two, for the terminal and the page alike.

use super::forecast::is_within;
use super::{Forecast, Recovery, Row, Tree, sshare};
use crate::engine::policy::Algorithm;
use crate::engine::text::decimal;
use crate::engine::units::Duration;

/// Where the subject stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    Within,
    /// Within its own share, but this account above it is not.
    HeldBack(usize),
    /// Within its own share, and the paste does not show all that is above it.
    WithinAsShown,
    Over(Recovery),
    /// Over its share, but the reader has no usage, and the depth-oblivious formula spares such a user.
    Spared,
    Unknown,
}

pub struct Teller<'a> {
    pub forecast: &'a Forecast<'a>,
    /// The reader's own: the subject, or a user in it.
    pub row: usize,
    /// What to call a row.
    pub name: &'a dyn Fn(&Row) -> String,
    /// Such as "in 3 days".
    pub when: &'a dyn Fn(Duration) -> String,
}

impl Teller<'_> {
    pub(super) fn tree(&self) -> &Tree {
        self.forecast.tree
    }

    pub(super) fn who(&self, index: usize) -> String {
        let row = self
            .tree()
            .rows
            .get(index)
            .filter(|row| !row.name().is_empty());
        row.map_or("the account above it".into(), self.name)
    }

    /// The accounts above the subject that are over their shares, from the top down.
    pub(super) fn over_above(&self) -> Vec<usize> {
        let tree = self.tree();
        let above = tree.lineage(tree.holder(self.forecast.subject)).skip(1);
        let is_over = |&index: &usize| {
            tree.holder(index) == index && tree.has_rival(index) && self.forecast.is_over(index)
        };
        let mut accounts: Vec<usize> = above.filter(is_over).collect();
        accounts.reverse();
        accounts
    }

    /// Under Fair Tree, the account above that stays over its share the longest, if it outlasts the subject. The
    /// other algorithms have the accounts above in the row's own figure.
    pub fn holding_back(&self) -> Option<usize> {
        if self.forecast.settings.algorithm != Algorithm::FairTree {
            return None;
        }
        let wait = |index: usize| match self.forecast.recovery(index) {
            Recovery::In(time) => time,
            Recovery::Never | Recovery::Unknown => Duration::UNLIMITED,
        };
        let subject = self.forecast.subject;
        let accounts = self.over_above().into_iter().rev();
        let last = accounts.max_by_key(|&account| wait(account))?;
        (!self.forecast.is_over(subject) || wait(last) >= wait(subject)).then_some(last)
    }

    pub(super) fn is_spared(&self) -> bool {
        self.forecast.settings.algorithm == Algorithm::DepthOblivious
            && self.tree().rows.get(self.row).is_some_and(Row::is_user)
            && self.forecast.present(self.row) == Some(0.0)
    }

    pub fn position(&self) -> Position {
        let subject = self.forecast.subject;
        if self.forecast.present(subject).is_none() {
            return Position::Unknown;
        }
        if self.forecast.is_over(subject) && self.is_spared() {
            return Position::Spared;
        }
        if self.forecast.is_over(subject) {
            return Position::Over(self.forecast.recovery(subject));
        }
        if self.forecast.settings.algorithm != Algorithm::FairTree {
            return Position::Within;
        }
        match self.holding_back() {
            Some(account) => Position::HeldBack(account),
            None if self.tree().hides_above(subject) => Position::WithinAsShown,
            None => Position::Within,
        }
    }

    /// "is at 2.5 times its share".
    pub(super) fn level(&self, index: usize) -> String {
        level(self.forecast.present(index).unwrap_or(0.0), "its share")
    }

    /// A sentence on when an account above is back, with a space before it.
    pub(super) fn course(&self, account: usize) -> String {
        match self.forecast.recovery(account) {
            Recovery::In(time) => format!(" It is back at its share {}.", (self.when)(time)),
            Recovery::Never if self.forecast.standing(account, 0.0).is_infinite() => String::new(),
            Recovery::Never => " It stays over it while the others in it go on.".into(),
            Recovery::Unknown => String::new(),
        }
    }

    fn stands(&self) -> String {
        let subject = self.forecast.subject;
        let holder = self.tree().holder(subject);
        let (who, level) = (self.who(subject), self.level(subject));
        match self.who(holder) {
            _ if holder == subject => format!("{who} {level}"),
            holder => format!("{who} draws on the share of {holder}, which {level}"),
        }
    }

    /// `link` joins the standing to the words "back at its share".
    pub fn headline(&self, link: &str) -> String {
        let stands = self.stands();
        let command = sshare::COMMAND;
        let mut sentence = match self.position() {
            Position::Unknown => return self.unknown(),
            Position::Within => match self.forecast.passing(self.forecast.subject) {
                Some(time) => format!(
                    "{stands}, and at these rates passes it {}.",
                    (self.when)(time)
                ),
                None => format!("{stands}, so there is nothing to recover."),
            },
            Position::HeldBack(_) => format!("{stands}."),
            Position::Spared => format!(
                "Nothing holds {} back now: here a user without usage has the highest FairShare. \
                 The group counts once they run, and {stands}.",
                self.who(self.row)
            ),
            Position::WithinAsShown if self.assumes_topmost() => format!("{stands}."),
            Position::WithinAsShown => format!(
                "{stands}. An account above it would count first, and this output does not show that: run `{command}`."
            ),
            Position::Over(Recovery::In(time)) => {
                format!("{stands}{link} back at its share {}.", (self.when)(time))
            }
            Position::Over(Recovery::Never) => format!("{stands}. {}", self.why_never()),
            Position::Over(Recovery::Unknown) => {
                return format!(
                    "{stands}. That includes usage of the accounts above it, so a date needs their rows too: run `{command}`."
                );
            }
        };
        if let Some(account) = self.holding_back() {
            sentence += &format!(
                " But {} above it {}, and that counts first.{}",
                self.who(account),
                self.level(account),
                self.course(account)
            );
        }
        if self.assumes_topmost() {
            return format!(
                "{sentence} That holds if no other account stands above it, which this output does not show."
            );
        }
        sentence
    }

    /// Whether the figure or the date would be another below an unseen account.
    fn assumes_topmost(&self) -> bool {
        let (tree, subject) = (self.tree(), self.forecast.subject);
        let is_over = self.forecast.is_over(subject);
        let mut rows = tree
            .lineage(subject)
            .filter_map(|index| tree.rows.get(index));
        rows.any(|row| row.is_unplaced && (is_over || row.printed_standing.is_none()))
    }

    fn unknown(&self) -> String {
        let (tree, subject) = (self.tree(), self.forecast.subject);
        let (user, group) = (self.who(self.row), self.who(subject));
        let command = sshare::COMMAND;
        if tree.holder(subject) == Tree::ROOT {
            return format!(
                "{group} has no share of its own. Ask about a user or an account within it."
            );
        }
        if self.row == subject || self.forecast.present(self.row).is_none() {
            return format!("This output does not show the share of {group}. Run `{command}`.");
        }
        let standing = self.forecast.present(self.row).unwrap_or(0.0);
        if self.forecast.settings.algorithm == Algorithm::FairTree {
            format!(
                "This shows only the place of {user} within the group {group}: {user} {}. \
                 The group's own share counts first, and is not shown. Run `{command}`.",
                level(standing, "their part")
            )
        } else {
            format!(
                "This shows only the figure of {user} within the group {group}: {user} {}, \
                 with part of the group's usage counted in. The group's own share is not shown. Run `{command}`.",
                level(standing, "their share")
            )
        }
    }

    fn why_never(&self) -> String {
        let (tree, forecast) = (self.tree(), self.forecast);
        let subject = forecast.subject;
        let holder = tree.holder(subject);
        let above = tree
            .rows
            .get(holder)
            .and_then(|row| row.level_parent)
            .unwrap_or(Tree::ROOT);
        if forecast.standing(subject, 0.0).is_infinite() {
            "Waiting never changes that: only the cluster's support can give it one.".into()
        } else if forecast.settings.decay.is_off() {
            "Usage never fades here, so it recovers only as others catch up.".into()
        } else if forecast.rate(subject) > 0.0 {
            "At these rates it never gets back to it.".into()
        } else if forecast.rate(holder) > 0.0 {
            format!(
                "Stopping alone never brings it back, while the others in {} go on.",
                self.who(holder)
            )
        } else if forecast.rate(above) > 0.0 {
            format!(
                "Part of that is the usage of others in {}, so stopping alone never brings it back.",
                self.who(above)
            )
        } else if above == Tree::ROOT {
            "Waiting alone never changes that: a share comes back only while others run.".into()
        } else {
            format!(
                "Waiting alone never changes that: it is compared with the others in {}, and they do not run.",
                self.who(above)
            )
        }
    }

    /// What becomes of the subject, and of an account that holds it back, as the end of a sentence.
    pub fn outcome(&self) -> String {
        let own = self.outcome_of(self.forecast.subject);
        match self.holding_back() {
            Some(account) => format!(
                "{own}; {} above it is {}",
                self.who(account),
                self.outcome_of(account)
            ),
            None => own,
        }
    }

    fn outcome_of(&self, index: usize) -> String {
        let when = self.when;
        let end = || decimal(self.forecast.in_the_end(index), 2);
        match (self.forecast.passing(index), self.forecast.recovery(index)) {
            (None, Recovery::In(Duration(0))) => "stays within the share".into(),
            (None, Recovery::In(time)) => format!("back at the share {}", when(time)),
            (Some(over), Recovery::In(back)) if back > over => {
                format!(
                    "passes the share {}, and is back {}",
                    when(over),
                    when(back)
                )
            }
            (Some(over), _) if end() == "1" => format!(
                "passes the share {}, and levels off just over it",
                when(over)
            ),
            (Some(over), _) => format!(
                "passes the share {}, and levels off at {} times",
                when(over),
                end()
            ),
            (None, Recovery::Never) if self.forecast.tends_to_share(index) => {
                "ever closer to the share, but never quite back".into()
            }
            (None, Recovery::Never) => "never back at the share".into(),
            (None, Recovery::Unknown) => "not known from this output".into(),
        }
    }
}

/// "is at 2.5 times their part", where `share` is "their part".
pub(super) fn level(standing: f64, share: &str) -> String {
    match decimal(standing, 2).as_str() {
        _ if standing.is_infinite() => "has no share at all".into(),
        _ if standing == 0.0 => format!("has used none of {share}"),
        "0" => format!("has used almost none of {share}"),
        "1" if is_within(standing) => format!("is exactly at {share}"),
        "1" => format!("is just over {share}"),
        times => format!("is at {times} times {share}"),
    }
}
