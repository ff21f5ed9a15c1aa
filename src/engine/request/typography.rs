//! Characters that word processors and web pages put in place of plain ones.
//!
//! They are replaced only where they stand for syntax. Inside a name they are part of the name.

use crate::engine::finding::{Edit, Finding, Severity, Verdict, rules};
use crate::engine::order::sort_by_rank;
use crate::engine::text::{Excerpt, Span, is_letter};

rules! {
    /// Word processors, chat programs and PDF files turn `--` into a long dash, straight quotes into curly ones, and
    /// spaces into no-break spaces. They look the same, but neither the shell nor Slurm knows them. Retype them.
    TYPOGRAPHIC = "typographic-character", Warning, Runs, "A dash, quote or space comes from a word processor.";
}

const WIDE_COLON: char = '：';

pub fn is_dash(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}')
}

pub fn is_any_dash(c: char) -> bool {
    c == '-' || is_dash(c)
}

pub fn is_odd_space(c: char) -> bool {
    is_invisible(c)
        || matches!(
            c,
            '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}'
        )
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

pub fn is_any_space(c: char) -> bool {
    c.is_whitespace() || is_odd_space(c)
}

/// The straight quote that a character is, or stands for.
fn straight(c: char) -> Option<char> {
    match c {
        '"' | '“' | '”' | '„' => Some('"'),
        '\'' | '‘' | '’' | '‚' => Some('\''),
        _ => None,
    }
}

/// A number, time or range with plain characters.
pub fn plain_value(text: &str) -> String {
    let plain = |c| match c {
        WIDE_COLON => ':',
        _ if is_dash(c) => '-',
        _ => c,
    };
    text.chars().map(plain).collect()
}

/// Names the character that keeps Slurm from reading a value.
pub fn in_value(text: &str, span: Span) -> Option<Finding> {
    text.chars()
        .find(|&c| is_dash(c) || c == WIDE_COLON)
        .map(|c| named(c).at(span))
}

fn named(c: char) -> Finding {
    let what = match c {
        _ if is_dash(c) => "dash",
        _ if is_odd_space(c) => "space",
        _ => "mark",
    };
    TYPOGRAPHIC.says(format!(
        "This {what} (U+{:04X}) comes from a word processor. Slurm does not read it as the plain one.",
        u32::from(c)
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    WordStart,
    AfterOneDash,
    OptionName,
    ValueStart,
    Value,
}

struct Replacement {
    at: usize,
    odd: char,
    plain: &'static str,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    place: Place,
    found: Vec<Replacement>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn bump(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    /// Replaces the character that was just read, unless it is plain.
    fn replace(&mut self, odd: char, plain: &'static str) {
        if !odd.is_ascii() {
            self.found.push(Replacement {
                at: self.at - odd.len_utf8(),
                odd,
                plain,
            });
        }
    }

    fn scan(mut self) -> Vec<Replacement> {
        while let Some(c) = self.bump() {
            let starts = matches!(self.place, Place::WordStart | Place::ValueStart);
            self.place = match c {
                '\\' => {
                    self.bump();
                    self.place
                }
                _ if is_invisible(c) => self.invisible(c),
                _ if is_any_space(c) => {
                    self.replace(c, " ");
                    Place::WordStart
                }
                _ if straight(c).is_some() && (c.is_ascii() || starts) => self.quoted(c),
                _ if is_any_dash(c) => self.dash(c),
                '=' if self.place == Place::OptionName => Place::ValueStart,
                _ if self.place == Place::OptionName => Place::OptionName,
                _ => Place::Value,
            };
        }
        self.found
    }

    /// Some scripts join their letters with these.
    fn invisible(&mut self, c: char) -> Place {
        let is_joinable = |next: char| !next.is_ascii() && is_letter(next);
        if !self.rest().starts_with(is_joinable) {
            self.replace(c, "");
        }
        self.place
    }

    fn dash(&mut self, c: char) -> Place {
        let start = self.rest().as_bytes().get(..3);
        let is_long_name = start.is_some_and(|letters| letters.iter().all(u8::is_ascii_lowercase));
        let starts_option = self
            .rest()
            .starts_with(|next: char| next.is_ascii_alphabetic() || is_any_dash(next));
        let (plain, next) = match self.place {
            // One long dash in front of a long name replaced two.
            Place::WordStart if c != '-' && is_long_name => ("--", Place::OptionName),
            Place::WordStart if starts_option => ("-", Place::AfterOneDash),
            Place::AfterOneDash | Place::OptionName => ("-", Place::OptionName),
            _ => return Place::Value,
        };
        self.replace(c, plain);
        next
    }

    /// Skips what the quotes hold, which is the author's. After a quote that is never closed, that is all the rest.
    fn quoted(&mut self, opening: char) -> Place {
        let quote = straight(opening).unwrap_or('"');
        let Some((at, closing)) = closing_quote(self.rest(), opening, quote) else {
            self.at = self.text.len();
            return Place::Value;
        };
        let plain = if quote == '"' { "\"" } else { "'" };
        self.replace(opening, plain);
        self.at += at + closing.len_utf8();
        self.replace(closing, plain);
        Place::Value
    }
}

/// The mark in `rest` that closes `opening`, which stands for `quote`. A curly one inside a word is an apostrophe.
fn closing_quote(rest: &str, opening: char, quote: char) -> Option<(usize, char)> {
    let is_escaped = |at: usize| quote == '"' && Span::new(0, at).of(rest).ends_with('\\');
    let ends_word = |at: usize, c: char| {
        let after = rest.get(at + c.len_utf8()..).unwrap_or_default();
        after.is_empty() || after.starts_with(is_any_space)
    };
    let mut marks = rest
        .char_indices()
        .filter(|&(at, c)| straight(c) == Some(quote) && !is_escaped(at));
    if opening == quote
        && let Some(plain) = marks.clone().find(|&(_, c)| c == quote)
    {
        return Some(plain);
    }
    marks.find(|&(at, c)| c == quote || ends_word(at, c))
}

/// Reports the first such character in a range of options, with a fix for them all.
pub fn check(source: &Excerpt, range: Span, findings: &mut Vec<Finding>) {
    let text = range.of(&source.text);
    if text.is_ascii() {
        return;
    }
    let scanner = Scanner {
        text,
        at: 0,
        place: Place::WordStart,
        found: Vec::new(),
    };
    let found = scanner.scan();
    let span = |replacement: &Replacement| {
        let start = range.start + replacement.at;
        source.span(Span::new(start, start + replacement.odd.len_utf8()))
    };
    if let Some(first) = found.first() {
        let edits = found
            .iter()
            .map(|replacement| Edit::new(span(replacement), replacement.plain))
            .collect();
        let mut finding = named(first.odd).at(span(first));
        if is_dash(first.odd) {
            finding.message += &format!(" Type `{}` in its place.", first.plain);
        }
        findings.push(finding.propose("Use plain characters", edits));
    }
}

/// Where such a character is why Slurm refuses a word, it takes the blame, and the finding about the word goes.
pub fn take_blame(findings: &mut Vec<Finding>, is_symptom: fn(&Finding) -> bool) {
    // Where each character starts, and the index of its finding.
    let mut characters = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(fix) = finding.proposal().filter(|_| finding.is(&TYPOGRAPHIC)) {
            characters.extend(fix.edits.iter().map(|edit| (edit.span.start, index)));
        }
    }
    sort_by_rank(&mut characters, |&(start, _)| start as u64);
    let cause_of = |finding: &Finding| {
        let word = finding.span?;
        let next = characters.partition_point(|&(start, _)| start < word.start);
        let &(start, cause) = characters.get(next)?;
        (start < word.end && finding.verdict == Verdict::Refused && is_symptom(finding))
            .then_some(cause)
    };
    let causes: Vec<usize> = findings.iter().filter_map(cause_of).collect();
    for index in causes {
        if let Some(cause) = findings.get_mut(index) {
            cause.verdict = Verdict::Refused;
            cause.severity = Severity::Error;
        }
    }
    findings.retain(|finding| cause_of(finding).is_none());
}
