//! Tells each row's account from the spaces in front of it, also where `grep` has taken rows out.

use super::anonymous::is_alias;
use crate::engine::fairshare::Row;
use crate::engine::fairshare::lookup::is_named;
use crate::engine::table::{self, Column, Table};

/// An account that the next row may belong to.
struct OpenAccount {
    name: String,
    indent: usize,
    index: usize,
}

pub struct Nesting {
    open: Vec<OpenAccount>,
    has_root: bool,
    names_users: bool,
    /// One space for each level, as Slurm prints it. A wider step then shows a missing row.
    has_slurms_steps: bool,
}

impl Nesting {
    pub fn new(table: &Table, has_root: bool) -> Self {
        let mut neighbours = table.rows.iter().zip(table.rows.iter().skip(1));
        Self {
            open: Vec::new(),
            has_root,
            names_users: table.header.has(Column::User),
            has_slurms_steps: neighbours.any(|(one, next)| indent(next) == indent(one) + 1),
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Gives the row its `parent`, and an empty `user` if it is a user's without a name.
    pub fn place(&mut self, row: &mut Row, index: usize, indent: usize) {
        let has_name_of = |account: &OpenAccount| is_named(&row.account, &account.name);
        // Without the root, a user's account is told by its name even if the indent is lost.
        if self.has_root || !row.is_user() || !self.open.last().is_some_and(has_name_of) {
            self.open.retain(|account| account.indent < indent);
        }
        let is_member = self.open.last().is_some_and(has_name_of);
        let parent = self.open.last().filter(|account| {
            let skips_a_level = self.has_slurms_steps && indent > account.indent + 1;
            // Stored links gave an account whose name was cut short two aliases.
            let is_stranger = row.is_user() && !is_member && !is_alias(&row.account);
            is_member || !(skips_a_level || is_stranger)
        });
        row.parent = parent.map(|account| account.index);
        if is_member && !self.names_users {
            row.user = Some(String::new());
        }
        if !row.is_user() {
            let name = row.account.clone();
            self.open.push(OpenAccount {
                name,
                indent,
                index,
            });
        }
    }
}

pub fn indent(row: &table::Row) -> usize {
    row.indent(Column::Account).chars().count()
}

/// As by `-o Account%30`.
pub fn is_right_aligned(table: &Table) -> bool {
    let end = |row: &table::Row| indent(row) + row.cell(Column::Account).len();
    let Some(first) = table.rows.first() else {
        return false;
    };
    let is_padded = !table.is_delimited && table.rows.len() > 1 && indent(first) > 0;
    is_padded && table.rows.iter().all(|row| end(row) == end(first))
}
