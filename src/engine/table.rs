//! The tables that Slurm's commands print, with whatever surrounds them in a paste.

use super::limits;
use super::shell::after_prompt;

#[derive(Debug)]
pub struct Table<'a> {
    pub header: Vec<&'a str>,
    /// Line number and cells. Cells keep their leading spaces, which show depth in `sshare`.
    pub rows: Vec<(usize, Vec<&'a str>)>,
}

/// Whether a line holds at least two of these lower-case column names.
pub fn is_header(line: &str, names: &str) -> bool {
    let mut words = line
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let known = |word: &&str| names.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    // A command line names the same columns, but after its own name.
    after_prompt(line).is_none()
        && !line.trim_start().starts_with('#')
        && !line.contains(" -")
        && !line.contains('=')
        && (words.clone().next().is_some_and(|first| known(&first))
            || line.contains('|')
            || line.contains("  ")
            || !line.bytes().any(|byte| byte.is_ascii_lowercase()))
        && words.by_ref().filter(known).nth(1).is_some()
}

impl<'a> Table<'a> {
    /// Reads the first table whose header has two of `names`. `Ok(None)` if there is none.
    pub fn find(text: &'a str, names: &str) -> Result<Option<Self>, String> {
        if text.len() > limits::OUTPUT_BYTES {
            return Err(limits::too_large("The output", limits::OUTPUT_BYTES) + ".");
        }
        if text.contains('\u{1b}') {
            return Err(
                "The output holds a terminal's colour codes. Copy it from the screen, or save it without colour."
                    .into(),
            );
        }
        let text = text.trim_start_matches('\u{feff}');
        let breaks = if text.contains('\n') { '\n' } else { '\r' };
        let mut lines = (1..)
            .zip(text.split(breaks).map(str::trim_end))
            .filter(|(_, line)| !line.is_empty())
            .skip_while(|(_, line)| !is_header(line, names))
            .peekable();
        let Some((_, first)) = lines.next() else {
            return Ok(None);
        };
        let quoting = first
            .get(..first.len() - first.trim_start_matches(['>', ' ']).len())
            .filter(|prefix| prefix.contains('>'))
            .map_or("", str::trim_end);
        let bare = |line: &'a str| line.strip_prefix(quoting).unwrap_or(line);
        let delimiter = ['|', '\t', ';', ',']
            .into_iter()
            .find(|&delimiter| first.contains(delimiter));
        let header: Vec<&str> = match delimiter {
            Some(delimiter) => bare(first)
                .trim_end_matches(delimiter)
                .split(delimiter)
                .map(unquoted)
                .map(str::trim)
                .collect(),
            None => bare(first).split_whitespace().collect(),
        };
        let ruler = lines
            .next_if(|(_, line)| bare(line).trim_start().starts_with("--"))
            .map(|(_, line)| columns(bare(line)));
        let mut rows = Vec::new();
        for (number, line) in lines.filter(|(_, line)| {
            line.starts_with(quoting) && !line.starts_with("```") && *line != first
        }) {
            let line = bare(line);
            if line.trim_start().starts_with("--") || after_prompt(line).is_some() {
                continue;
            }
            let cells = match (delimiter, &ruler) {
                (Some(delimiter), _) if line.trim_matches(delimiter).contains(delimiter) => {
                    delimited(line, delimiter, header.len()).ok_or("has more or fewer cells than the header")
                }
                (Some(_), _) => continue,
                (None, Some(starts)) => fixed(line, starts).ok_or(
                    "does not line up with the header. Paste it with its spaces intact, or add `-P` to the command",
                ),
                (None, None) => Ok(line.split_whitespace().collect()),
            };
            match cells {
                Ok(cells) => rows.push((number, cells)),
                // Words below the table are somebody's greeting.
                Err(_) if line.bytes().filter(u8::is_ascii_digit).count() < 3 => {}
                Err(why) => return Err(format!("Line {number} {why}.")),
            }
        }
        Ok(Some(Self { header, rows }))
    }

    /// The position of the first of these columns.
    pub fn column(&self, names: &str) -> Option<usize> {
        names.split(' ').find_map(|name| {
            self.header
                .iter()
                .position(|title| title.eq_ignore_ascii_case(name))
        })
    }
}

pub fn cell<'a>(cells: &[&'a str], column: Option<usize>) -> &'a str {
    column
        .and_then(|column| cells.get(column))
        .map_or("", |text| text.trim())
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"')
        .and_then(|cell| cell.strip_suffix('"'))
        .unwrap_or(cell)
}

fn delimited(line: &str, delimiter: char, count: usize) -> Option<Vec<&str>> {
    let mut quoted = false;
    let separates = |c| {
        quoted ^= c == '"' && delimiter != '|';
        c == delimiter && !quoted
    };
    let mut cells: Vec<&str> = line.split(separates).map(unquoted).collect();
    while cells.len() > count && cells.last() == Some(&"") {
        cells.pop();
    }
    // Empty cells at the end of a line of tabs are lost with its trailing space.
    (cells.len() == count || (delimiter == '\t' && cells.len() < count)).then_some(cells)
}

fn columns(ruler: &str) -> Vec<usize> {
    ruler
        .char_indices()
        .filter(|&(at, c)| c == '-' && !ruler.get(..at).is_some_and(|before| before.ends_with('-')))
        .map(|(at, _)| at)
        .collect()
}

fn fixed<'a>(line: &'a str, starts: &[usize]) -> Option<Vec<&'a str>> {
    // Slurm pads by bytes; an editor that re-pads counts characters, and then the check below fails.
    let ends = starts.iter().skip(1).copied().chain([line.len()]);
    let cut = |(&start, end): (&usize, usize)| {
        line.get(start.min(line.len())..end.min(line.len()))
            .filter(|cell| end >= line.len() || cell.ends_with(' '))
    };
    starts.iter().zip(ends).map(cut).collect()
}
