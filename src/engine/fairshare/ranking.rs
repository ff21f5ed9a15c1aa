//! Fair Tree's ranks: it walks the tree, best level first, and numbers the users as they are met.

use super::{Factors, Tree};
use std::cmp::Reverse;

/// LevelFS in a form that sorts, highest first. It is never negative, so its bits sort as it does.
type Level = Reverse<u64>;

/// A row's place in the walk. They sort by these fields, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    parent: usize,
    level: Level,
    /// Users go before accounts of the same level.
    is_account: bool,
    index: usize,
}

/// The children of one account that are still to be visited.
struct Siblings<'a> {
    places: &'a [Place],
    /// The level of the one visited last.
    previous: Option<Level>,
    /// Their account was tied with the row before it, and the first of them takes that tie over.
    inherits_tie: bool,
}

/// Gives each user a `fair_share`, from the `level_fs` of all rows.
pub fn rank_users(tree: &Tree, factors: &mut [Factors]) {
    let places = sorted_places(tree, factors);
    let users = tree.rows.iter().filter(|row| row.is_user()).count() as f64;
    let mut unranked = users;
    let mut rank = users;
    let mut stack = vec![Siblings {
        places: children(&places, Tree::ROOT),
        previous: None,
        inherits_tie: false,
    }];
    while let Some(siblings) = stack.pop() {
        let Some((place, rest)) = siblings.places.split_first() else {
            continue;
        };
        let tied = siblings.inherits_tie || siblings.previous == Some(place.level);
        stack.push(Siblings {
            places: rest,
            previous: Some(place.level),
            inherits_tie: false,
        });
        if place.is_account {
            stack.push(Siblings {
                places: children(&places, place.index),
                previous: None,
                inherits_tie: tied,
            });
            continue;
        }
        if !tied {
            rank = unranked;
        }
        unranked -= 1.0;
        if let Some(factors) = factors.get_mut(place.index) {
            factors.fair_share = Some(rank / users);
        }
    }
}

fn sorted_places(tree: &Tree, factors: &[Factors]) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, (row, factors)) in tree.rows.iter().zip(factors).enumerate() {
        // With `parent` shares, a user goes first and an account is see-through.
        let level = factors.level_fs.or(row.is_user().then_some(f64::INFINITY));
        if let (Some(parent), Some(level)) = (row.level_parent, level) {
            places.push(Place {
                parent,
                level: Reverse(level.to_bits()),
                is_account: !row.is_user(),
                index,
            });
        }
    }
    places.sort_unstable();
    places
}

fn children(places: &[Place], parent: usize) -> &[Place] {
    let start = places.partition_point(|place| place.parent < parent);
    let end = places.partition_point(|place| place.parent <= parent);
    places.get(start..end).unwrap_or_default()
}
