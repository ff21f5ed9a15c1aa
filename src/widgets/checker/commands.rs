//! Follows the commands that the reader has answered for through each edit, to tell when none of them is left.

use crate::widgets::parts::Kept;

/// Many jobs have these in common, so they do not make one the same job.
const PREPARING: &[&str] = &[
    ".", "cd", "conda", "date", "echo", "export", "hostname", "mamba", "mkdir", "ml", "module",
    "set", "source", "spack", "ulimit", "unset",
];

/// How much a line says of what a job does. Only those that say most count as its commands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Comment,
    Preparation,
    Work,
}

impl Weight {
    fn of(line: &str) -> Self {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or("#");
        let is_assignment = first.contains('=') && words.next().is_none();
        if first.starts_with('#') {
            Self::Comment
        } else if is_assignment || PREPARING.contains(&first) {
            Self::Preparation
        } else {
            Self::Work
        }
    }
}

/// For each UTF-16 unit in the box, as the browser counts, whether it belonged to a command then.
#[derive(Clone, Default)]
pub struct Commands(Vec<bool>);

impl Commands {
    pub fn of(text: &str) -> Self {
        let weightiest = text.lines().map(Weight::of).max();
        let mut marks = Vec::new();
        for line in text.lines() {
            let counts = Some(Weight::of(line)) == weightiest;
            for c in line.chars().chain(['\n']) {
                let mark = counts && !c.is_whitespace();
                marks.extend(std::iter::repeat_n(mark, c.len_utf16()));
            }
        }
        marks.resize(units(text) - text.matches("\r\n").count(), false);
        Self(marks)
    }

    pub fn any(&self) -> bool {
        self.0.contains(&true)
    }

    /// After an edit that has given `text`.
    pub fn following(&self, text: &str, Kept { start, end }: Kept) -> Self {
        let mut marks: Vec<bool> = self.0.iter().copied().take(start).collect();
        marks.resize(units(text).saturating_sub(end), false);
        marks.extend(self.0.iter().skip(self.0.len().saturating_sub(end)));
        Self(marks)
    }
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Whether `text` holds the start of more jobs than `before`.
pub fn adds_a_job(before: &str, text: &str) -> bool {
    let starts_job = |line: &&str| {
        let line = line.trim_start_matches([' ', '\t', '$']);
        ["#!", "sbatch ", "salloc "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let count = |text: &str| text.lines().filter(starts_job).count();
    count(text) > count(before).max(1)
}
