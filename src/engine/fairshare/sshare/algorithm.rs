//! Tells which algorithm printed a table.

use super::entries::{Entry, Listing};
use super::printed::{LAST_DIGIT, Printed};
use crate::engine::fairshare::factors::{
    Portion, classic_factor, classic_usage, oblivious_standing,
};
use crate::engine::policy::Algorithm;
use crate::engine::table::Column;
use std::ops::RangeInclusive;

const DAMPENINGS: RangeInclusive<u8> = 1..=100;
/// A factor that rounding leaves less sure than this could fit a formula by chance.
const SHARP: f64 = 1e-4;
/// A formula fits if it is within this part of the printed figure, and fails if it is beyond the next.
const FITS: f64 = 0.02;
const FAILS: f64 = 0.05;

#[derive(Default)]
pub struct Shown {
    pub algorithm: Option<Algorithm>,
    pub dampening: Option<f64>,
}

/// What the printed factors say of the classic formula.
enum Formula {
    Fits { dampening: f64 },
    Fails,
    Untold,
}

/// `assumed` decides between the two kinds of classic where they give the same figures.
pub fn shown(listing: &Listing, assumed: Algorithm) -> Shown {
    let formula = formula(listing);
    match is_fair_tree(listing, &formula) {
        None => Shown::default(),
        Some(true) => Shown {
            algorithm: Some(Algorithm::FairTree),
            dampening: None,
        },
        Some(false) => {
            let is_oblivious =
                is_oblivious(listing).unwrap_or(assumed == Algorithm::DepthOblivious);
            Shown {
                algorithm: Some(if is_oblivious {
                    Algorithm::DepthOblivious
                } else {
                    Algorithm::Classic
                }),
                dampening: match formula {
                    Formula::Fits { dampening } => Some(dampening),
                    Formula::Fails | Formula::Untold => None,
                },
            }
        }
    }
}

/// By the surest sign that the table has.
fn is_fair_tree(listing: &Listing, formula: &Formula) -> Option<bool> {
    let entries = &listing.entries;
    // The root's NormShares is 0 in Fair Tree, and otherwise 1.
    let root = entries.first().filter(|_| listing.has_root);
    if let Some(share) = root.and_then(|root| root.printed.share) {
        return Some(share < 0.5);
    }
    if entries
        .iter()
        .any(|entry| entry.printed.level_fs > Some(0.0))
    {
        return Some(true);
    }
    // Fair Tree gives a factor only to users, but a row without a name may be one.
    let has_users = listing.header.has(Column::User);
    let is_rated_account =
        |entry: &Entry| !entry.row.is_user() && entry.printed.fair_share.is_some();
    if has_users && entries.iter().any(is_rated_account) {
        return Some(false);
    }
    // Only a fraction of the account can be larger than the account's own.
    let exceeds = |own: Option<f64>, above: Option<f64>| {
        own.zip(above)
            .is_some_and(|(own, above)| own > above + LAST_DIGIT)
    };
    if listing
        .pairs()
        .any(|(above, own)| exceeds(own.printed.share, above.printed.share))
    {
        return Some(true);
    }
    match formula {
        Formula::Fits { .. } => Some(false),
        Formula::Fails => Some(true),
        Formula::Untold => None,
    }
}

fn formula(listing: &Listing) -> Formula {
    let entries = listing.entries.iter();
    let witnesses = entries.filter_map(|entry| Witness::of(entry.printed));
    let Some(sharpest) = witnesses.min_by_key(|witness| witness.blur().to_bits()) else {
        return Formula::Untold;
    };
    let mut dampenings = DAMPENINGS
        .map(f64::from)
        .filter(|&dampening| sharpest.fits(dampening));
    // A rank such as 1/2 or 1/4 meets the formula by chance.
    let is_round = sharpest.factor.log2().fract() == 0.0;
    match dampenings.next() {
        None => Formula::Fails,
        Some(_) if is_round && !listing.has_root => Formula::Untold,
        Some(dampening) if dampening == 1.0 || sharpest.blur() < SHARP => {
            Formula::Fits { dampening }
        }
        Some(_) => Formula::Untold,
    }
}

/// A row's factor, and the standings that its rounded figures allow.
struct Witness {
    factor: f64,
    least: f64,
    most: f64,
}

impl Witness {
    fn of(printed: Printed) -> Option<Self> {
        // Any algorithm can give 0 and 1.
        let factor = printed
            .fair_share
            .filter(|&factor| factor > 0.0 && factor < 1.0)?;
        let share = printed.share.filter(|&share| share > LAST_DIGIT)?;
        let usage = printed.effective_usage?;
        Some(Self {
            factor,
            least: (usage - LAST_DIGIT) / (share + LAST_DIGIT),
            most: (usage + LAST_DIGIT) / (share - LAST_DIGIT),
        })
    }

    fn blur(&self) -> f64 {
        self.most - self.least
    }

    fn fits(&self, dampening: f64) -> bool {
        let lowest = classic_factor(self.most / dampening) - LAST_DIGIT;
        let highest = classic_factor(self.least / dampening) + LAST_DIGIT;
        (lowest..=highest).contains(&self.factor)
    }
}

/// The two differ only below the topmost accounts. Each row there has a vote.
fn is_oblivious(listing: &Listing) -> Option<bool> {
    let root = listing.entries.first().filter(|_| listing.has_root);
    let total = root.map(|root| root.row.usage).filter(|&total| total > 0.0);
    let mut lead: i64 = 0;
    for (above, own) in listing.pairs() {
        let is_topmost = listing.has_root && own.row.parent == Some(0);
        let Some(nested) = Nested::of(above, own, total).filter(|_| !is_topmost) else {
            continue;
        };
        if nested.is_too_low_for_classic() {
            return Some(true);
        }
        lead += nested.vote().unwrap_or(0);
    }
    (lead != 0).then_some(lead > 0)
}

/// A row and its account, with EffectvUsage and NormShares.
struct Nested {
    own: Portion,
    above: Portion,
    /// The NormUsage of the row and of its account.
    usages: Option<(f64, f64)>,
}

impl Nested {
    fn of(above: &Entry, own: &Entry, total: Option<f64>) -> Option<Self> {
        let portion = |entry: &Entry| {
            let mut printed = entry.printed;
            printed.complete(Algorithm::Classic, 1.0);
            Some(Portion {
                used: printed.effective_usage?,
                share: printed.share.filter(|&share| share > 0.0)?,
            })
        };
        let usage = |entry: &Entry| {
            entry
                .printed
                .norm_usage
                .or(total.map(|total| entry.row.usage / total))
        };
        own.row.shares?;
        Some(Self {
            own: portion(own)?,
            above: portion(above)?,
            usages: usage(own).zip(usage(above)),
        })
    }

    /// In classic, even an idle row takes on its part of the account's usage.
    fn is_too_low_for_classic(&self) -> bool {
        let part = (self.own.share - LAST_DIGIT) / (self.above.share + LAST_DIGIT);
        self.own.used + 2.0 * LAST_DIGIT < part * self.above.used * (1.0 - FAILS)
    }

    /// 1 for depth-oblivious, and -1 for classic.
    fn vote(&self) -> Option<i64> {
        let (used, used_above) = self.usages.filter(|&(_, above)| above > 0.0)?;
        let share = self.own.share / self.above.share;
        let classic = classic_usage(Portion { used, share }, self.above.used);
        let oblivious =
            oblivious_standing(self.above.standing(), used / used_above / share) * self.own.share;
        let error = |usage: f64| (usage / self.own.used - 1.0).abs();
        match (error(classic), error(oblivious)) {
            (classic, oblivious) if oblivious < FITS && classic > FAILS => Some(1),
            (classic, oblivious) if classic < FITS && oblivious > FAILS => Some(-1),
            _ => None,
        }
    }
}
