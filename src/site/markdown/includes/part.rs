//! The part of a file that a directive takes.

use super::directive::Directive;
use crate::site::front_matter;
use crate::site::markdown::document::{Line, Origin};

const DEEPEST_HEADING: usize = 6;

#[derive(Default)]
pub struct Part {
    pub lines: Vec<Line<'static>>,
    /// A start or an end that the file does not have.
    pub missing_mark: Option<String>,
}

impl Part {
    /// `file` is the index that the lines' origins get.
    pub fn of(whole: &str, file: usize, directive: &Directive) -> Self {
        let mut part = Self::default();
        let mut rest = match directive.start {
            Some(_) => whole,
            None => front_matter::split(whole).text,
        };
        let mut origin = Origin {
            file,
            line: 1 + whole[..whole.len() - rest.len()].matches('\n').count(),
        };
        loop {
            if let Some(start) = &directive.start {
                let Some((skipped, after)) = rest.split_once(start) else {
                    part.missing_mark = part.lines.is_empty().then(|| start.clone());
                    break;
                };
                origin.line += skipped.matches('\n').count() + start.matches('\n').count();
                rest = after;
            }
            let ended = directive.end.as_ref().and_then(|end| rest.find(end));
            let (taken, after) = rest.split_at(ended.unwrap_or(rest.len()));
            if ended.is_none() && directive.end.is_some() {
                // The mark was there to keep the rest out.
                part.missing_mark.clone_from(&directive.end);
                break;
            }
            part.add(taken, &mut origin);
            rest = after;
            if ended.is_none() || directive.start.is_none() {
                break;
            }
        }
        if directive.dedents {
            part.dedent();
        }
        part.shift_headings(directive.heading_offset);
        part
    }

    /// Moves the origin on to the text's end.
    fn add(&mut self, text: &str, origin: &mut Origin) {
        for (below, line) in text.split('\n').enumerate() {
            origin.line += usize::from(below > 0);
            self.lines.push(Line::new(line.to_owned(), *origin));
        }
    }

    fn dedent(&mut self) {
        let written = self.lines.iter().filter(|it| !it.text.trim().is_empty());
        let common = written.map(|line| line.margin().len()).min().unwrap_or(0);
        for line in &mut self.lines {
            line.text = line.text.get(common..).unwrap_or("").to_owned().into();
        }
    }

    fn shift_headings(&mut self, offset: isize) {
        let mut is_in_code = false;
        for line in self.lines.iter_mut().filter(|_| offset != 0) {
            let text = line.text.trim_start();
            is_in_code ^= text.starts_with("```") || text.starts_with("~~~");
            let words = line.text.trim_start_matches('#');
            let level = line.text.len() - words.len();
            if level > 0 && !is_in_code {
                let shifted = level
                    .saturating_add_signed(offset)
                    .clamp(1, DEEPEST_HEADING);
                line.text = ("#".repeat(shifted) + words).into();
            }
        }
    }
}
