//! Takes mail quoting, Markdown fences and common indentation off a paste.

use super::line::{
    Line, is_first_line, is_prose, mentions_tool, starts_script, starts_with_option,
};
use crate::engine::request::shebang::is_shebang;
use crate::engine::text::{BYTE_ORDER_MARK, lines_at, starts_with_any};

const QUOTING: [char; 2] = ['>', ' '];
const INDENTATION: [char; 2] = [' ', '\t'];

/// `base` is where the text starts in the input.
pub fn unwrap(text: &str, base: usize) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = lines_at(text)
        .map(|(at, text)| Line {
            at: base + at,
            text,
            starts_block: false,
        })
        .collect();
    if lines.first().is_some_and(|line| is_shebang(line.text)) {
        return lines;
    }
    if is_job_quoted(&lines) {
        lines = quoted_part(lines);
    }
    if lines.iter().any(is_fence) {
        lines = fenced_part(lines);
    }
    let common = common_indentation(&lines);
    for line in &mut lines {
        *line = line.without_margin(INDENTATION, common);
    }
    lines
}

fn hints_at_job(text: &str) -> bool {
    starts_script(text.trim_start()) || mentions_tool(text) || starts_with_option(text)
}

fn is_quoted(line: &Line) -> bool {
    line.text.starts_with('>')
}

fn is_job_quoted(lines: &[Line]) -> bool {
    let starts_job = |line: &&Line| {
        hints_at_job(line.text.trim_start_matches(QUOTING))
            && (is_quoted(line) || !is_prose(line.text))
    };
    lines.iter().find(starts_job).is_some_and(is_quoted)
}

fn quoted_part(mut lines: Vec<Line>) -> Vec<Line> {
    lines.retain(is_quoted);
    let depth = lines
        .iter()
        .filter(|line| !line.text.trim_start_matches(QUOTING).trim().is_empty())
        .map(|line| line.margin(QUOTING))
        .min()
        .unwrap_or(0);
    for line in &mut lines {
        *line = line.without_margin(QUOTING, depth);
    }
    lines
}

fn is_fence(line: &Line) -> bool {
    let bare = line.text.trim_start_matches([BYTE_ORDER_MARK, ' ']);
    starts_with_any(bare, &["```", "~~~"])
}

fn fenced_part(lines: Vec<Line>) -> Vec<Line> {
    let mut kept = Vec::new();
    let mut is_inside = false;
    let mut starts_block = false;
    for line in lines {
        if is_fence(&line) {
            is_inside = !is_inside;
        } else if is_inside {
            kept.push(Line {
                starts_block,
                ..line
            });
        }
        starts_block = is_fence(&line);
    }
    kept
}

/// That of the job's first line.
fn common_indentation(lines: &[Line]) -> usize {
    let mut from_job = lines
        .iter()
        .skip_while(|line| !hints_at_job(line.text) || is_prose(line.text));
    let Some(first) = from_job.next() else {
        return 0;
    };
    let width = first.margin(INDENTATION);
    match from_job.find(|line| !line.text.trim().is_empty()) {
        // If only the `#!` line is indented, the script is like that.
        Some(second) if is_first_line(first.text) => width.min(second.margin(INDENTATION)),
        _ => width,
    }
}
