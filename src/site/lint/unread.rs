//! The jobs on a page that `lint` cannot check, so that its silence is not taken for a pass.

use super::comments;
use crate::site::attributes::Attributes;
use crate::site::checks::marks;
use crate::site::markdown::{FENCE_PREFIX, Listing, may_hold_a_job};
use crate::site::pattern::pattern;
use std::collections::BTreeSet;

pattern!(
    JOB = concat!(
        // Nothing, or what ends as a prompt, a tag or a table's border does.
        r"^(?:[^`]*(?:[$>%|~\]}]|&gt;|\{`))?\s*",
        r"(?:#SBATCH|sbatch|salloc|srun)(?:</\w+>)?\s+--?\w",
    )
);
// After another command, such as `ssh`.
pattern!(JOB_IN_SHELL = r"^[^#]*\s(?:sbatch|salloc|srun)\s+--?\w");
pattern!(
    INCLUDE = r"--8<--|include::|\{(?:literal)?include\}|\{%-?\s*include|\{!|\bfile=|raw-loader!"
);
pattern!(SCRIPT_NAME = r#"(?i)\w\.(?:sh|bash|s?batch|slurm|slm?|job|sub)(?:[\s"':;!}%#]|$)"#);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unread {
    Job,
    Include,
}

impl Unread {
    pub fn message(self) -> &'static str {
        match self {
            Self::Job => {
                "this looks like a job, but is not checked; put it in a shell code block, \
                 with `$ ` or nothing in front"
            }
            Self::Include => {
                "this comes from another file, and so is not checked; \
                 if it is a job, run `clusterdocs check` on that file"
            }
        }
    }
}

/// Each with its line. `settled` are the lines that have been checked, or that no reader sees.
pub fn find(page: &str, listings: &[Listing], settled: &BTreeSet<usize>) -> Vec<(usize, Unread)> {
    let mut passed_over = below_skip_marks(page);
    passed_over.extend(comments::of_html(page));
    passed_over.extend(lines_of(listings, is_skipped));
    let in_shell = lines_of(listings, |it| {
        may_hold_a_job(&it.options.language(), &it.text)
    });

    let mut found = Vec::new();
    // A header's lines make one job, whatever comments and blank lines stand between them.
    let mut going_on = None;
    for (line, text) in (1..).zip(page.lines()) {
        let is_shell = in_shell.contains(&line);
        let may_be_script = is_shell || SCRIPT_NAME.is_match(text);
        let is_job = JOB.is_match(text) || (is_shell && JOB_IN_SHELL.is_match(text));
        let unread = if may_be_script && INCLUDE.is_match(text) {
            Some(Unread::Include)
        } else {
            is_job.then_some(Unread::Job)
        };
        let is_known = settled.contains(&line) || passed_over.contains(&line);
        if let Some(unread) = unread.filter(|_| unread != going_on && !is_known) {
            found.push((line, unread));
        }
        let is_filler = text.trim().is_empty() || text.trim_start().starts_with('#');
        let is_joined = is_shell || (is_filler && going_on == Some(Unread::Job));
        going_on = unread.or(going_on.filter(|_| is_joined));
    }
    found
}

/// Whether MkDocs puts another file in this line's place.
pub fn is_snippet(line: &str) -> bool {
    line.trim_start().starts_with("--8<--")
}

fn lines_of(listings: &[Listing], is_meant: fn(&Listing) -> bool) -> BTreeSet<usize> {
    let meant = listings.iter().filter(|it| is_meant(it));
    meant.flat_map(|it| it.lines.clone()).collect()
}

/// The text of a tool's fence is for the tool to judge.
fn is_skipped(listing: &Listing) -> bool {
    skips(&listing.options) || listing.options.language().starts_with(FENCE_PREFIX)
}

fn skips(marks: &Attributes) -> bool {
    marks.get("check") == Some("skip")
}

/// The lines of each paragraph that follows a comment with `check=skip`.
fn below_skip_marks(page: &str) -> BTreeSet<usize> {
    let mut skipped = BTreeSet::new();
    let mut is_skipping = false;
    for (line, text) in (1..).zip(page.lines()) {
        if let Some(marks) = marks::in_comment(text) {
            is_skipping = skips(&Attributes::parse(marks));
        } else if text.trim().is_empty() {
            is_skipping &= !skipped.contains(&(line - 1));
        } else if is_skipping {
            skipped.insert(line);
        }
    }
    skipped
}
