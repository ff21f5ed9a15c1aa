//! The output of `sshare` as a link may carry it.

use super::ROOT;
use super::entries::{Entry, Listing, table};
use crate::engine::table::Column;
use std::collections::BTreeMap;

const GROUP: &str = "group";

/// The same table with numbers in place of all names.
pub fn anonymous(text: &str) -> Option<String> {
    let text = super::with_plain_spaces(text);
    let table = table(&text).ok()?;
    let listing = Listing::of(&table).ok()?;
    let mut columns = table.header.all_of(Column::SSHARE);
    columns.extend(table.header.first_of(&[Column::Partition]));
    let mut aliases = Aliases::default();
    // Of each row, with its indent.
    let mut accounts: Vec<String> = Vec::new();
    let mut lines = vec![Column::header_line(&columns)];
    for (index, (cells, Entry { row, .. })) in table.rows.iter().zip(&listing.entries).enumerate() {
        let account = match row.parent.and_then(|parent| accounts.get(parent)) {
            Some(above) if row.is_user() => format!(" {above}"),
            Some(above) => {
                let indent = above.len() - above.trim_start().len() + 1;
                " ".repeat(indent) + &aliases.of(&row.account, GROUP)
            }
            None => aliases.of(&row.account, GROUP),
        };
        let cell = |&column: &Column| match column {
            Column::Account => account.clone(),
            Column::User => aliases.of(cells.cell(column), "user"),
            Column::Partition => aliases.of(cells.cell(column), "partition"),
            Column::RawShares if index == 0 && listing.has_root => String::new(),
            // The listing has read all the others as figures.
            _ => cells.cell(column).into(),
        };
        lines.push(columns.iter().map(cell).collect::<Vec<_>>().join("|"));
        accounts.push(account);
    }
    Some(lines.join("\n"))
}

pub(super) fn is_alias(account: &str) -> bool {
    account
        .strip_prefix(GROUP)
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Numbers the names in the order in which they are met.
#[derive(Default)]
struct Aliases<'a> {
    /// By the alias's prefix and the name, since a user and an account can have the same name.
    numbers: BTreeMap<(&'static str, &'a str), usize>,
}

impl<'a> Aliases<'a> {
    fn of(&mut self, name: &'a str, prefix: &'static str) -> String {
        if name.is_empty() || name == ROOT {
            return name.into();
        }
        let next = self.numbers.len() + 1;
        let number = self.numbers.entry((prefix, name)).or_insert(next);
        // The mark of a name that was cut short, and so may stand for several.
        let cut = if name.ends_with('+') { "+" } else { "" };
        format!("{prefix}{number}{cut}")
    }
}
