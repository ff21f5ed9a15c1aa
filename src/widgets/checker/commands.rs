//! Follows the commands that the reader has answered for through each edit, to tell when none of them is left.

use crate::widgets::parts::Kept;

/// For each UTF-16 unit in the box, as the browser counts, whether it belonged to a command then.
#[derive(Clone, Default)]
pub struct Commands(Vec<bool>);

impl Commands {
    pub fn of(text: &str) -> Self {
        let is_command = |line: &str| !line.trim_start().starts_with('#');
        let mut lines = text.lines();
        let has_commands = lines.any(|line| is_command(line) && !line.trim().is_empty());
        let mut marks = Vec::new();
        for line in text.lines() {
            let counts = is_command(line) || !has_commands;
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
