//! The jobs on a page that `lint` cannot check, so that its silence is not taken for a pass.

use crate::site::markdown::{FENCE_PREFIX, Listing, may_hold_a_job};
use crate::site::pattern::pattern;
use regex::Captures;
use std::collections::BTreeSet;

// Comments, and the text of our own elements.
pattern!(NO_EXAMPLE = r"(?s)<!--.*?-->|\{/\*.*?\*/\}|<clusterdocs-[a-z].*?</clusterdocs-");
pattern!(JOB = r"^(?:\s|<(?:pre|code)\b[^>]*>)*(?:#SBATCH|(?:\$ )?(?:sbatch|salloc|srun))\s+-");
pattern!(
    INCLUDED_SCRIPT = concat!(
        r"(?i)(?:--8<--|literalinclude|\{%-?\s*include|\{!|\bfile=|raw-loader!)",
        r#".*?([\w./-]+\.(?:sh|bash|sbatch|slurm|sl|job))(?:[\s"':;!}%#]|$)"#,
    )
);

const IN_OTHER_BLOCK: &str = "this looks like a job, but is in no shell or text code block, and so is not checked; \
                              move it into one, or save it and run `clusterdocs check`";

pub struct Unread {
    pub line: usize,
    pub message: String,
}

pub fn jobs(page: &str, listings: &[Listing]) -> Vec<Unread> {
    let lines_of = |is_meant: fn(&Listing) -> bool| -> BTreeSet<usize> {
        let meant = listings.iter().filter(|it| is_meant(it));
        meant.flat_map(|it| it.lines.clone()).collect()
    };
    let skipped = lines_of(is_skipped);
    let read = lines_of(|it| may_hold_a_job(&it.options.language(), &it.text));
    let only_line_ends = |found: &Captures| "\n".repeat(found[0].matches('\n').count());
    let page = NO_EXAMPLE.replace_all(page, only_line_ends);

    let mut found = Vec::new();
    // A header's lines make one job, whatever comments and blank lines stand between them.
    let mut is_in_header = false;
    for (line, text) in (1..).zip(page.lines()) {
        let is_job = !read.contains(&line) && JOB.is_match(text);
        let message = match INCLUDED_SCRIPT.captures(text) {
            _ if skipped.contains(&line) => None,
            Some(include) => Some(of_include(&include[1])),
            None => (is_job && !is_in_header).then(|| IN_OTHER_BLOCK.to_owned()),
        };
        found.extend(message.map(|message| Unread { line, message }));
        let is_filler = text.trim().is_empty() || text.trim_start().starts_with('#');
        is_in_header = is_job || (is_in_header && is_filler);
    }
    found
}

/// The text of a tool's fence is for the tool to judge.
fn is_skipped(listing: &Listing) -> bool {
    listing.options.get("check") == Some("skip")
        || listing.options.language().starts_with(FENCE_PREFIX)
}

fn of_include(script: &str) -> String {
    format!(
        "`{script}` is included from another file, and so is not checked; \
         if it is a job, run `clusterdocs check` on it"
    )
}
