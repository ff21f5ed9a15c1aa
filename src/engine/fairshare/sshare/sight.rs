//! Marks the rows of which a table tells too little for a forecast.

use super::printed::{LAST_DIGIT, Printed};
use crate::engine::fairshare::{Sight, Tree};
use crate::engine::policy::Algorithm;

/// A standing within this part of the printed one was made of the right figures.
const AGREEMENT: f64 = 0.02;

pub fn limit(tree: &mut Tree, printed: &[Printed], orphans: &[usize], algorithm: Algorithm) {
    for (row, own) in tree.rows.iter_mut().zip(printed) {
        row.printed_factor = own.fair_share;
        // In Fair Tree, the two figures of a row with `parent` shares are of different wholes.
        if row.shares.is_some() || algorithm != Algorithm::FairTree {
            row.printed_standing = own.standing();
        }
    }
    if tree.complete {
        return;
    }
    let doubtful = match algorithm {
        Algorithm::FairTree => without_level(tree, printed),
        Algorithm::Classic | Algorithm::DepthOblivious => {
            blended_with_the_unseen(tree, printed, orphans, algorithm)
        }
    };
    for index in doubtful {
        let standing = tree.rows.get(index).and_then(|row| row.printed_standing);
        let holder = tree.holder(index);
        // A row with `parent` shares prints the figures of the account that holds them.
        let is_told = |implied| holder == index || (implied && standing.is_some());
        if let Some(row) = tree.rows.get_mut(holder).filter(|row| is_told(row.implied)) {
            row.sight = standing.map_or(Sight::Nothing, Sight::Present);
        }
    }
    for (row, own) in tree.rows.iter_mut().zip(printed) {
        if row.is_user() && own.share.is_none() && row.usage > 0.0 {
            row.sight = Sight::Nothing;
        }
    }
}

/// The rows of which neither the parent's usage nor their part in it is shown.
fn without_level(tree: &Tree, printed: &[Printed]) -> Vec<usize> {
    let is_unseen =
        |above: usize| above != Tree::ROOT && tree.rows.get(above).is_some_and(|row| row.implied);
    let rows = tree.rows.iter().zip(printed).enumerate();
    let lacking = rows.filter(|(_, (row, own))| {
        row.level_parent.is_some_and(is_unseen) && own.effective_usage.is_none()
    });
    lacking.map(|(index, _)| index).collect()
}

/// The rows whose EffectvUsage holds usage that is out of sight.
fn blended_with_the_unseen(
    tree: &Tree,
    printed: &[Printed],
    orphans: &[usize],
    algorithm: Algorithm,
) -> Vec<usize> {
    let standings = tree.standings(algorithm, &|index| tree.usage(index));
    let is_orphan = |index: usize| orphans.binary_search(&index).is_ok();
    let mut is_doubtful = vec![false; tree.rows.len()];
    let mut mark = |index: usize| is_doubtful.get_mut(index).map(|mark| *mark = true);
    for (index, ((row, own), standing)) in tree.rows.iter().zip(printed).zip(standings).enumerate()
    {
        let rounding = 2.0 * LAST_DIGIT / own.share.unwrap_or(1.0);
        let differs = row.printed_standing.is_some_and(|printed| {
            (standing - printed).abs() > (AGREEMENT + rounding) * printed + rounding
        });
        match tree.lineage(index).find(|&above| is_orphan(above)) {
            Some(orphan) if orphan == index && row.parent != Some(Tree::ROOT) => mark(index),
            Some(orphan) if differs => {
                // Figures that do not add up below an account show that it is not the topmost.
                let is_unplaced = tree.rows.get(orphan).is_some_and(|row| row.is_unplaced);
                mark(if is_unplaced { orphan } else { index })
            }
            // Users with `parent` shares count differently there, and may be out of sight.
            None if differs
                && algorithm == Algorithm::DepthOblivious
                && row.level_parent != Some(Tree::ROOT) =>
            {
                mark(index)
            }
            _ => None,
        };
    }
    let is_below_doubt = |&index: &usize| {
        tree.lineage(index)
            .any(|above| is_doubtful.get(above) == Some(&true))
    };
    (1..tree.rows.len()).filter(is_below_doubt).collect()
}
