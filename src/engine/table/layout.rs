//! How the lines of a table are cut into cells.

use super::TableError;
use crate::engine::shell::after_prompt;

/// The first of these that the header has separates the cells.
const DELIMITERS: [char; 4] = ['|', '\t', ';', ','];
/// A line that does not fit the table, and has fewer digits than this, is somebody's greeting.
const DIGITS_OF_A_ROW: usize = 3;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn could_be_greeting(self) -> bool {
        self.text.bytes().filter(u8::is_ascii_digit).count() < DIGITS_OF_A_ROW
    }
}

enum Separation {
    Delimiter(char),
    /// Where each column starts, as the ruler below the header shows.
    FixedWidths(Vec<usize>),
    Spaces,
}

pub struct Layout<'a> {
    pub titles: Vec<&'a str>,
    header: &'a str,
    /// The `>` marks that a mail program has put in front of each line.
    quoting: &'a str,
    separation: Separation,
}

impl<'a> Layout<'a> {
    pub fn of_header(header: &'a str) -> Self {
        let quoting = header
            .strip_suffix(header.trim_start_matches(['>', ' ']))
            .unwrap_or_default()
            .trim_end();
        let bare = header.strip_prefix(quoting).unwrap_or(header);
        let delimiter = DELIMITERS.into_iter().find(|&mark| header.contains(mark));
        let titles = match delimiter {
            Some(delimiter) => bare
                .trim_end_matches(delimiter)
                .split(delimiter)
                .map(|title| unquoted(title).trim())
                .collect(),
            None => bare.split_whitespace().collect(),
        };
        Self {
            titles,
            header,
            quoting,
            separation: delimiter.map_or(Separation::Spaces, Separation::Delimiter),
        }
    }

    pub fn is_delimited(&self) -> bool {
        matches!(self.separation, Separation::Delimiter(_))
    }

    pub fn is_ruler(&self, line: &str) -> bool {
        self.bare(line).trim_start().starts_with("--")
    }

    pub fn follow_ruler(&mut self, ruler: &str) {
        if matches!(self.separation, Separation::Spaces) {
            self.separation = Separation::FixedWidths(column_starts(self.bare(ruler)));
        }
    }

    /// `None` for a line that is no row.
    pub fn cells(&self, line: Line<'a>) -> Result<Option<Vec<&'a str>>, TableError> {
        if self.is_beside_the_rows(line.text) {
            return Ok(None);
        }
        let text = self.bare(line.text);
        let cells = match self.separation {
            Separation::Delimiter(delimiter) => {
                // A spreadsheet pads a title with empty cells. From Slurm, a name with empty cells is a row.
                let filled = text.trim_matches(delimiter);
                let is_slurms = delimiter == '|' && !text.starts_with('|') && text.ends_with('|');
                if !filled.contains(delimiter) && !is_slurms {
                    return Ok(None);
                }
                cut_at_delimiter(text, delimiter, self.titles.len())
                    .ok_or(TableError::WrongCellCount { line: line.number })
            }
            Separation::FixedWidths(ref starts) => {
                cut_at_starts(text, starts).ok_or(TableError::Misaligned { line: line.number })
            }
            Separation::Spaces => Ok(text.split_whitespace().collect()),
        };
        cells.map(Some)
    }

    /// Text outside the quotation, a Markdown fence, the header again, or the next command.
    fn is_beside_the_rows(&self, line: &str) -> bool {
        !line.starts_with(self.quoting)
            || line.starts_with("```")
            || line == self.header
            || self.is_ruler(line)
            || after_prompt(self.bare(line)).is_some()
    }

    fn bare<'line>(&self, line: &'line str) -> &'line str {
        line.strip_prefix(self.quoting).unwrap_or(line)
    }
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"')
        .and_then(|cell| cell.strip_suffix('"'))
        .unwrap_or(cell)
}

/// `None` if the line does not have `count` cells.
fn cut_at_delimiter(line: &str, delimiter: char, count: usize) -> Option<Vec<&str>> {
    // Spreadsheets quote their cells. Slurm, which writes `|`, does not.
    let has_quotes = delimiter != '|';
    let mut in_quotes = false;
    let separates = |c| {
        if has_quotes && c == '"' {
            in_quotes = !in_quotes;
        }
        c == delimiter && !in_quotes
    };
    let mut cells: Vec<&str> = line.split(separates).map(unquoted).collect();
    while cells.len() > count && cells.last() == Some(&"") {
        cells.pop();
    }
    // Empty cells at the end of a line of tabs are lost with its trailing space.
    let lost_its_end = delimiter == '\t' && cells.len() < count;
    (cells.len() == count || lost_its_end).then_some(cells)
}

/// Where each run of dashes starts.
fn column_starts(ruler: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut previous = ' ';
    for (at, c) in ruler.char_indices() {
        if c == '-' && previous != '-' {
            starts.push(at);
        }
        previous = c;
    }
    starts
}

/// `None` if a cell runs into the next. Slurm pads by bytes, so that also happens after an editor
/// has padded by characters.
fn cut_at_starts<'a>(line: &'a str, starts: &[usize]) -> Option<Vec<&'a str>> {
    let ends = starts.iter().skip(1).copied().chain([line.len()]);
    let mut cells = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        let cell = line.get(start.min(line.len())..end.min(line.len()))?;
        if end < line.len() && !cell.ends_with(' ') {
            return None;
        }
        cells.push(cell);
    }
    Some(cells)
}
