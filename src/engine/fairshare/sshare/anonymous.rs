//! The output of `sshare` as a link may carry it.

use super::{PARENT_SHARES, ROOT, usage_table};
use crate::engine::table::{Column, Row};
use crate::engine::text::number;
use std::collections::BTreeMap;

/// The same table with numbers in place of all names.
pub fn anonymous(text: &str) -> Option<String> {
    let table = usage_table(text).ok()?;
    let columns = table.header.all_of(Column::SSHARE);
    let mut aliases = Aliases::default();
    let mut lines = vec![Column::header_line(&columns)];
    for row in &table.rows {
        let cells: Vec<String> = columns
            .iter()
            .map(|&column| anonymous_cell(row, column, &mut aliases))
            .collect();
        lines.push(cells.join("|"));
    }
    Some(lines.join("\n"))
}

fn anonymous_cell<'a>(row: &Row<'a>, column: Column, aliases: &mut Aliases<'a>) -> String {
    let cell = row.cell(column);
    match column {
        Column::Account => row.indent(column).to_owned() + &aliases.of(cell, "group"),
        Column::User => aliases.of(cell, "user"),
        _ if matches!(cell, ROOT | PARENT_SHARES) || number(cell).is_some() => cell.into(),
        _ => String::new(),
    }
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
        format!("{prefix}{number}")
    }
}
