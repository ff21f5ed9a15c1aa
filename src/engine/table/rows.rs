//! A table and its rows, found among whatever surrounds them in a paste.

use super::header::is_header;
use super::layout::{Layout, Line};
use super::output::is_queue_header;
use super::{BYTE_ORDER_MARK, Column, Header, TableError};
use crate::engine::limits;
use std::rc::Rc;

const ESCAPE: char = '\u{1b}';

#[derive(Debug)]
pub struct Table<'a> {
    pub header: Rc<Header>,
    pub rows: Vec<Row<'a>>,
    /// Whether a mark such as `|` separates the cells. Without one, Slurm cuts long values short.
    pub is_delimited: bool,
    /// The fault of the first line that was left out as a greeting, for tables whose rows need have no digits.
    pub doubt: Option<TableError>,
}

impl<'a> Table<'a> {
    /// Reads the first table whose header has two of `columns`.
    pub fn find(text: &'a str, columns: &[Column]) -> Result<Option<Self>, TableError> {
        Self::below(text, &|line| is_header(line, columns))
    }

    /// Reads the first table that `squeue` printed.
    pub fn of_queue(text: &'a str) -> Result<Option<Self>, TableError> {
        Self::below(text, &is_queue_header)
    }

    fn below(text: &'a str, is_header: &dyn Fn(&str) -> bool) -> Result<Option<Self>, TableError> {
        if text.len() > limits::OUTPUT_BYTES {
            return Err(TableError::TooLarge);
        }
        if text.contains(ESCAPE) {
            return Err(TableError::ColourCodes);
        }
        let mut lines = filled_lines(text)
            .skip_while(|line| !is_header(line.text))
            .peekable();
        let Some(first) = lines.next() else {
            return Ok(None);
        };
        let mut layout = Layout::of_header(first.text);
        if let Some(ruler) = lines.next_if(|line| layout.is_ruler(line.text)) {
            layout.follow_ruler(ruler.text);
        }
        let header = Rc::new(Header::new(&layout.titles));
        let mut rows = Vec::new();
        let mut doubt = None;
        for line in lines {
            match layout.cells(line) {
                Ok(Some(cells)) => rows.push(Row {
                    line: line.number,
                    cells,
                    header: Rc::clone(&header),
                }),
                Ok(None) => {}
                Err(fault) if line.could_be_greeting() => doubt = doubt.or(Some(fault)),
                Err(fault) => return Err(fault),
            }
        }
        Ok(Some(Self {
            header,
            rows,
            is_delimited: layout.is_delimited(),
            doubt,
        }))
    }
}

pub fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text.trim_start_matches(BYTE_ORDER_MARK).split(line_end);
    (1..)
        .zip(lines.map(str::trim_end))
        .map(|(number, text)| Line { number, text })
        .filter(|line| !line.text.is_empty())
}

#[derive(Debug)]
pub struct Row<'a> {
    /// Its line in the paste, counted from 1.
    pub line: usize,
    /// As printed. Where spaces separate them, there can be more cells than columns.
    pub cells: Vec<&'a str>,
    header: Rc<Header>,
}

impl<'a> Row<'a> {
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Empty if the table lacks the column.
    pub fn cell(&self, column: Column) -> &'a str {
        self.padded(column).trim()
    }

    /// The cell in the first of these columns that the table has.
    pub fn first_of(&self, columns: &[Column]) -> &'a str {
        let column = self.header.first_of(columns);
        column.map_or("", |column| self.cell(column))
    }

    /// The space in front of a cell, by which `sshare` shows depth.
    pub fn indent(&self, column: Column) -> &'a str {
        let cell = self.padded(column);
        cell.strip_suffix(cell.trim_start()).unwrap_or_default()
    }

    fn padded(&self, column: Column) -> &'a str {
        let position = self.header.position(column);
        let cell = position.and_then(|position| self.cells.get(position));
        cell.copied().unwrap_or_default()
    }
}
