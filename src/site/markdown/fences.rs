//! Finds where a code fence ends.

use super::Line;

pub(super) struct Fence<'a> {
    pub marker: &'a str,
    pub info: &'a str,
}

pub(super) enum End {
    /// On a line of its own, this many lines below the opening.
    Proper(usize),
    /// At the end of this line of code, and where the block then ends.
    Trailing(usize, usize),
    Missing,
}

impl<'a> Fence<'a> {
    pub fn opening(text: &'a str) -> Option<Self> {
        let mark = text
            .chars()
            .next()
            .filter(|mark| matches!(mark, '`' | '~'))?;
        let (marker, info) = text.split_at(text.len() - text.trim_start_matches(mark).len());
        (marker.len() >= 3
            && !info.contains(marker)
            && !(mark == '`' && info.contains('`') && !info.contains("=\"")))
        .then(|| Self {
            marker,
            info: info.trim(),
        })
    }

    /// Whether the text after the marker is code, not a language and options.
    pub fn starts_with_code(&self) -> bool {
        self.info
            .split('"')
            .step_by(2)
            .any(|part| part.contains(['@', '$', '/']))
    }

    pub fn end(&self, indent: usize, below: &[Line]) -> End {
        for (position, line) in below.iter().enumerate() {
            let text = line.text.trim();
            if !text.ends_with(self.marker) {
                continue;
            }
            let before = text.trim_end_matches(&self.marker[..1]);
            if before.is_empty() && line.text.len() - line.text.trim_start().len() < indent + 4 {
                return End::Proper(position);
            } else if !before.is_empty() && self.marker == "```" && !before.contains('`') {
                // An odd number of fences below means that the author closed it a second time,
                // further down.
                let mut fences = below
                    .iter()
                    .enumerate()
                    .skip(position + 1)
                    .take(2000)
                    .filter(|(_, line)| line.text.trim_start().starts_with(self.marker));
                let again = fences.next().filter(|(_, line)| {
                    line.text.trim() == self.marker && fences.count().is_multiple_of(2)
                });
                return End::Trailing(position, again.map_or(position, |(last, _)| last));
            }
        }
        End::Missing
    }
}
