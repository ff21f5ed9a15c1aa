//! A script that could not be followed to its end.

use crate::engine::finding::rules;

rules! {
    /// The script has a syntax error, or nests more deeply than the analysis follows. What was not read may hold
    /// anything, so the job counts as doubtful. `bash -n job.sh` shows syntax errors.
    UNREAD = "body-unread", Warning, Runs, "Part of the script could not be read.";
}
