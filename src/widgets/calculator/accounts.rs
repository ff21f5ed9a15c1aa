//! The accounts and users around the reader's row, and who overtakes whom.

use super::outlook::Outlook;
use crate::engine::fairshare::{Row, Tree};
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
    let order = |index: usize, row: &Row| {
        if path.contains(&index) {
            return "You".into();
        }
        if row.level_parent != level || row.shares.is_none() {
            return String::new();
        }
        match stop.overtakes(index) {
            Some(Duration(0)) => "Behind you".into(),
            Some(time) => format!("You pass it {}", outlook.dates.when(time)),
            None => "Stays ahead, or level".into(),
        }
    };

    let mut rows = Vec::new();
    let mut others = 0;
    for (index, row) in tree.rows.iter().enumerate() {
        let is_near = row.parent.is_some_and(|parent| path.contains(&parent));
        if index == Tree::ROOT || row.implied || !is_near {
            continue;
        }
        let is_other = !path.contains(&index);
        others += usize::from(is_other);
        if is_other && others > MOST_OTHERS {
            continue;
        }
        let indent = "\u{2003}".repeat(tree.lineage(index).count().saturating_sub(2));
        let share = match row.shares {
            Some(_) => format!("{}%", decimal(row.share * 100.0, 1)),
            None => "parent".into(),
        };
        let standing = decimal(stop.standing(index, 0.0), 2);
        let cells = [
            indent + &code(row.name()),
            share,
            standing,
            order(index, row),
        ];
        rows.push(cells.map(Cell::from).into());
    }
    Accounts {
        rows,
        left_out: others.saturating_sub(MOST_OTHERS),
    }
}
