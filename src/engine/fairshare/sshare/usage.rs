//! Each row's usage, where RawUsage is missing or too small to print.

use super::entries::Entry;
use super::printed::{LAST_DIGIT, Printed};
use super::shares::among_siblings;
use crate::engine::fairshare::Sight;
use crate::engine::fairshare::factors::oblivious_weight;
use crate::engine::policy::Algorithm;

/// Stands for the cluster's usage, so that the last digit of NormUsage is 1, as that of RawUsage is.
const WHOLE: f64 = 1.0 / LAST_DIGIT;
/// An account whose NormUsage is fewer last digits than this cannot be divided among its rows.
const FEWEST_TO_DIVIDE: f64 = 100.0;
/// A usage that was printed as 0 is less than 1.
const LARGEST_UNPRINTED: f64 = 0.999;

/// What the rows in an account are measured against.
#[derive(Clone, Copy)]
struct Level {
    usage: f64,
    printed: Printed,
    is_root: bool,
}

/// From the printed fractions, top down.
pub fn restore(entries: &mut [Entry], algorithm: Algorithm) {
    let mut levels: Vec<Level> = Vec::new();
    for Entry { row, printed } in entries.iter_mut() {
        let above = row.parent.and_then(|parent| levels.get(parent)).copied();
        let is_root = levels.is_empty() && row.account == super::ROOT && !row.is_user();
        let of_cluster = printed.norm_usage.map(|usage| usage * WHOLE);
        let usage = match above {
            _ if is_root => Some(WHOLE),
            None => of_orphan(*printed),
            Some(above) if algorithm == Algorithm::FairTree || above.is_root => {
                let of_account = printed.effective_usage.map(|usage| usage * above.usage);
                if of_account.is_some() {
                    row.rounding =
                        above.usage * LAST_DIGIT * (1.0 + printed.standing().unwrap_or(0.0));
                }
                of_account
                    .or(of_cluster
                        .filter(|_| above.usage == 0.0 || above.usage >= FEWEST_TO_DIVIDE))
            }
            Some(above) => of_cluster
                .or_else(|| unblended(*printed, above, algorithm).filter(|_| row.shares.is_some())),
        };
        row.usage = usage.unwrap_or(0.0);
        if usage.is_none() && row.shares != Some(0.0) {
            row.sight = Sight::Nothing;
        }
        levels.push(match above {
            Some(above) if row.shares.is_none() => above,
            _ => Level {
                usage: row.usage,
                printed: *printed,
                is_root,
            },
        });
    }
    sum_into_see_through_accounts(entries);
}

fn of_orphan(printed: Printed) -> Option<f64> {
    let fraction = match (printed.norm_usage, printed.effective_usage) {
        // Too small to print, but the rows below it are measured against it.
        (Some(0.0), Some(effective)) => effective.min(LAST_DIGIT / 2.0),
        (of_cluster, effective) => of_cluster.or(effective)?,
    };
    Some(fraction * WHOLE)
}

/// Takes the account's part out of a row's EffectvUsage.
fn unblended(own: Printed, above: Level, algorithm: Algorithm) -> Option<f64> {
    let share = among_siblings(own, Some(above.printed), algorithm)?;
    if share >= 1.0 {
        return Some(above.usage);
    }
    let usage = if algorithm == Algorithm::Classic {
        (own.effective_usage? - share * above.printed.effective_usage?) / (1.0 - share) * WHOLE
    } else {
        let standing = above
            .printed
            .standing()
            .filter(|&standing| standing > 0.0)?;
        let pull = own.standing()? / standing;
        pull.powf(1.0 / oblivious_weight(standing, pull)) * share * above.usage
    };
    // What is left of an idle row is rounding.
    let is_used = usage > 2.0 / (1.0 - share);
    Some(if is_used { usage.min(above.usage) } else { 0.0 })
}

/// An account with `parent` shares may print no figure of its own.
fn sum_into_see_through_accounts(entries: &mut [Entry]) {
    let mut below = vec![0.0; entries.len()];
    for (index, Entry { row, .. }) in entries.iter_mut().enumerate().rev() {
        if row.shares.is_none() && row.usage == 0.0 {
            row.usage = below.get(index).copied().unwrap_or(0.0);
        }
        if let Some(sum) = row.parent.and_then(|parent| below.get_mut(parent)) {
            *sum += row.usage;
        }
    }
}

/// RawUsage is rounded down to a whole number, but NormUsage still shows what lies below 1.
pub fn restore_small(entries: &mut [Entry]) {
    let total = entries.first().map_or(0.0, |root| root.row.usage);
    for Entry { row, printed } in entries {
        if row.usage == 0.0 {
            row.usage = (printed.norm_usage.unwrap_or(0.0) * total).min(LARGEST_UNPRINTED);
        }
    }
}
