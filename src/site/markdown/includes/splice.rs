//! Copies a text line by line, with other lines put in at places within a line.

use crate::site::markdown::document::{Line, Origin};

pub struct Splice<'s> {
    text: &'s str,
    /// Of the text's lines.
    origins: Vec<Origin>,
    pub done: usize,
    line: usize,
    /// The last is still being written.
    pub out: Vec<Line<'static>>,
}

impl<'s> Splice<'s> {
    pub fn new(text: &'s str, lines: &[Line]) -> Self {
        let origins: Vec<Origin> = lines.iter().map(|line| line.origin).collect();
        Self {
            out: vec![Line::new("", origins.first().copied().unwrap_or_default())],
            text,
            origins,
            done: 0,
            line: 0,
        }
    }

    pub fn origin(&self) -> Origin {
        self.origins.get(self.line).copied().unwrap_or_default()
    }

    /// That of the line that is being written.
    pub fn margin(&self) -> String {
        self.out.last().map_or("", Line::margin).into()
    }

    fn append(&mut self, text: &str) {
        if let Some(last) = self.out.last_mut() {
            last.text.to_mut().push_str(text);
        }
    }

    pub fn copy_up_to(&mut self, end: usize) {
        let mut pieces = self.text.get(self.done..end).unwrap_or("").split('\n');
        self.append(pieces.next().unwrap_or_default());
        for piece in pieces {
            self.line += 1;
            self.out.push(Line::new(piece.to_owned(), self.origin()));
        }
        self.done = end;
    }

    pub fn skip(&mut self, bytes: usize) {
        self.line += self.text[self.done..][..bytes].matches('\n').count();
        self.done += bytes;
    }

    pub fn insert(&mut self, lines: Vec<Line>, margin: &str) {
        let mut lines = lines.into_iter();
        if let Some(first) = lines.next() {
            // A line has one origin, and its links count from there.
            if let Some(last) = self.out.last_mut().filter(|it| !it.text.contains("](")) {
                last.origin = first.origin;
            }
            self.append(&first.text);
        }
        for line in lines {
            (self.out).push(Line::new(format!("{margin}{}", line.text), line.origin));
        }
    }
}
