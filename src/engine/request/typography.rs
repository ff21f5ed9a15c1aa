//! Characters that word processors and web pages put in place of plain ones.

use crate::engine::finding::{Edit, Finding, rules};
use crate::engine::text::{Excerpt, Span};

rules! {
    /// Word processors, chat programs and PDF files turn `--` into a long dash, straight quotes into curly ones, and
    /// spaces into no-break spaces. They look the same, but neither the shell nor Slurm knows them. Retype them.
    TYPOGRAPHIC = "typographic-character", Warning, Runs, "A dash, quote or space comes from a word processor.";
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}')
}

pub fn is_odd_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2002}'..='\u{200d}' | '\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{feff}')
}

fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '“' | '”' | '„' => plain.push('"'),
            '‘' | '’' | '‚' => plain.push('\''),
            '：' => plain.push(':'),
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {}
            _ if is_odd_space(c) => plain.push(' '),
            _ if is_dash(c) => {
                // One long dash in front of a long name replaced two.
                let starts_word = plain.is_empty() || plain.ends_with([' ', '\t']);
                let long_name = chars.clone().take(3).filter(|c| c.is_ascii_lowercase()).count() == 3;
                plain.push_str(if starts_word && long_name { "--" } else { "-" });
            }
            _ => plain.push(c),
        }
    }
    plain
}

/// Reports the first such character in a range, with a fix for them all. Text inside straight quotes is the author's.
pub fn check(source: &Excerpt, range: Span, findings: &mut Vec<Finding>) {
    let (mut at, mut quote, mut edits) = (range.start, None, Vec::new());
    for piece in range.of(&source.text).split_inclusive(['"', '\'', '\n']) {
        let better = plain(piece);
        if quote.is_none() && better != piece {
            edits.push(Edit::new(source.span(Span::new(at, at + piece.len())), better));
        }
        let last = piece.chars().last().filter(|&c| c != '\n');
        quote = if quote.is_none() { last } else { quote.filter(|_| quote != last) };
        at += piece.len();
    }
    let odd =
        range.of(&source.text).char_indices().find(|&(_, c)| !c.is_ascii() && plain(&c.to_string()) != c.to_string());
    if let (Some((at, c)), false) = (odd, edits.is_empty()) {
        let what = if is_dash(c) {
            "dash"
        } else if is_odd_space(c) {
            "space"
        } else {
            "mark"
        };
        let message = format!(
            "This {what} (U+{:04X}) comes from a word processor. Slurm does not read it as the plain one.",
            u32::from(c)
        );
        let span = source.span(Span::new(range.start + at, range.start + at + c.len_utf8()));
        findings.push(TYPOGRAPHIC.says(message).at(span).offer(true, "Use plain characters", edits));
    }
}
