//! Positions in a text.

/// A byte range of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(position: usize) -> Self {
        Self::new(position, position)
    }

    pub fn to(self, last: Self) -> Self {
        Self::new(self.start.min(last.start), self.end.max(last.end))
    }

    /// The span of `part`, which starts at `start`.
    pub fn over(start: usize, part: &str) -> Self {
        Self::new(start, start + part.len())
    }

    pub fn length(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }

    /// Whether they overlap or meet.
    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// Each line with its offset, line feed included.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line))
    })
}

/// Turns offsets into line numbers, which count from 1.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}

/// Parts of a larger text joined into one, which remembers where each part came from.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub text: String,
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    /// Where it starts in the excerpt.
    start: usize,
    /// Where it starts in the larger text.
    origin: usize,
}

impl Excerpt {
    pub fn whole(text: &str, origin: usize) -> Self {
        Self {
            text: text.to_owned(),
            parts: vec![Part { start: 0, origin }],
        }
    }

    pub fn push(&mut self, part: &str, origin: usize) {
        let start = self.text.len();
        self.parts.push(Part { start, origin });
        self.text.push_str(part);
    }

    /// Appends a range of another excerpt, line by line so that each keeps its origin.
    pub fn push_from(&mut self, other: &Excerpt, range: Span) {
        for (at, line) in lines_at(range.of(&other.text)) {
            self.push(line, other.origin(range.start + at));
        }
    }

    pub fn origin(&self, offset: usize) -> usize {
        let begun = self.parts.partition_point(|part| part.start <= offset);
        match self.parts.get(begun.saturating_sub(1)) {
            Some(part) => part.origin + offset - part.start,
            None => 0,
        }
    }

    /// Where a range of the excerpt stands in the larger text.
    pub fn span(&self, local: Span) -> Span {
        let start = self.origin(local.start);
        if local.length() == 0 {
            return Span::at(start);
        }
        Span::new(start, self.origin(local.end - 1) + 1)
    }
}
