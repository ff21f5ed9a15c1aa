//! The accounts and users around the reader's row, and who overtakes whom.

use super::outlook::Outlook;
use crate::engine::fairshare::{Row, Sight};
use crate::engine::text::{code, decimal};
use crate::engine::units::Duration;
use crate::widgets::parts::Cell;

pub const TITLES: &[&str] = &[
    "Account or user",
    "Share at its level",
    "Usage ÷ share",
    "If you stop",
];
const MOST_OTHERS: usize = 60;

pub struct Accounts {
    pub rows: Vec<Vec<Cell>>,
    pub left_out: usize,
}

pub fn around(outlook: &Outlook) -> Accounts {
    let inputs = &outlook.inputs;
    let tree = &inputs.tree;
    let stop = inputs.forecast(&inputs.stopping());
    let subject = tree.holder(inputs.subject);
    let path: Vec<usize> = tree.lineage(inputs.row).collect();
    let level = tree.rows.get(subject).and_then(|row| row.level_parent);
    // Rows without a place may have different parents.
    let is_comparable = |row: &Row| {
        row.sight == Sight::Whole && tree.sight(subject) == Sight::Whole && !row.is_unplaced
    };
    let order = |index: usize, row: &Row| {
        if path.contains(&index) {
            return "You".into();
        }
        if row.level_parent != level || row.shares.is_none() || !is_comparable(row) {
            return String::new();
        }
        match stop.overtakes(index) {
            Some(Duration(0)) => "Behind you".into(),
            Some(time) => format!("You pass it {}", outlook.dates.when(time)),
            None => "Stays ahead, or level".into(),
        }
    };

    let is_near = |row: &Row| {
        let is_in_path = row.parent.is_some_and(|parent| path.contains(&parent));
        is_in_path && !row.implied && !row.name().is_empty()
    };
    let near = || tree.rows.iter().enumerate().filter(|(_, row)| is_near(row));
    let others: Vec<usize> = near()
        .map(|(index, _)| index)
        .filter(|index| !path.contains(index))
        .collect();
    let left_out = others.len().saturating_sub(MOST_OTHERS);
    // The reader's own row is in the middle of those shown.
    let before = others.partition_point(|&index| index < inputs.row);
    let first = before.saturating_sub(MOST_OTHERS / 2).min(left_out);
    let shown = others
        .get(first..others.len().min(first + MOST_OTHERS))
        .unwrap_or_default();

    let mut rows = Vec::new();
    for (index, row) in near().filter(|(index, _)| path.contains(index) || shown.contains(index)) {
        let indent = "\u{2003}".repeat(tree.lineage(index).count().saturating_sub(2));
        let share = match row.shares {
            Some(_) if row.sight != Sight::Whole => String::new(),
            Some(_) => format!("{}%", decimal(row.share * 100.0, 1)),
            None => "parent".into(),
        };
        let standing = match stop.present(index) {
            Some(times) if times.is_infinite() => "no share".into(),
            Some(times) => decimal(times, 2),
            None => "not shown".into(),
        };
        let cells = [
            indent + &code(row.name()),
            share,
            standing,
            order(index, row),
        ];
        rows.push(cells.map(Cell::from).into());
    }
    Accounts { rows, left_out }
}
