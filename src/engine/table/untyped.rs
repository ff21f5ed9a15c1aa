//! A table in the form in which the importer reads it, with columns named by their titles.

use super::{Column, rows};

pub struct Table<'a> {
    pub header: Vec<String>,
    /// Line number and cells.
    pub rows: Vec<(usize, Vec<&'a str>)>,
}

impl<'a> Table<'a> {
    /// `titles` are those of `Column`, separated by spaces.
    pub fn find(text: &'a str, titles: &str) -> Result<Option<Self>, String> {
        let mut columns = Column::ALL.to_vec();
        columns.retain(|column| titles.split(' ').any(|title| column.has_title(title)));
        let table = rows::Table::find(text, &columns).map_err(|error| error.to_string())?;
        Ok(table.map(|table| Self {
            header: table.header.titles.clone(),
            rows: table
                .rows
                .into_iter()
                .map(|row| (row.line, row.cells))
                .collect(),
        }))
    }

    pub fn column(&self, title: &str) -> Option<usize> {
        self.header
            .iter()
            .position(|own| own.eq_ignore_ascii_case(title))
    }
}
