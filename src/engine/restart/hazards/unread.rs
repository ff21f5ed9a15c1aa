//! A script that could not be followed to its end.

use crate::engine::finding::rules;

rules! {
    /// The script, or a string that it runs with `eval` or `bash -c`, has a syntax error or is known only when the job
    /// runs; or it nests or repeats more than the analysis follows. What was not read may hold anything, so the job
    /// counts as doubtful. `bash -n job.sh` shows syntax errors.
    UNREAD = "body-unread", Warning, Runs, "Part of the script could not be read.";
}
