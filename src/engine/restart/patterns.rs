//! Pieces of the shell code that hazards show as the safe way.
//!
//! Readers copy that code blindly, so it replaces only files with the job's id in their name: no one else wrote those.

use super::paths::START;
use crate::engine::shell::is_name;

/// Stands for a path that cannot be written back as the script meant it.
const SOME_PATH: &str = "your_file";

/// The path, if it holds only plain characters and variables.
fn spelled(path: &str) -> Option<String> {
    let path = path.strip_prefix(START).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path);
    let path = path.replace("${@", "${");
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./+,".contains(c));
    let is_variable_then_plain =
        |piece: &str| piece.split_once('}').is_some_and(|(name, rest)| is_name(name) && is_plain(rest));
    let mut pieces = path.split("${");
    let faithful = pieces.next().is_some_and(is_plain) && pieces.all(is_variable_then_plain);
    (faithful && (1..=200).contains(&path.len()) && !path.starts_with('-')).then_some(path)
}

fn with_ending(path: &str, ending: &str) -> String {
    format!("\"{}{ending}\"", spelled(path).as_deref().unwrap_or(SOME_PATH))
}

/// The path as one word of shell.
pub fn word(path: &str) -> String {
    with_ending(path, "")
}

/// A name beside the path that belongs to this job, and is the same on each of its attempts.
pub fn own_word(path: &str) -> String {
    with_ending(path, ".$SLURM_JOB_ID")
}

pub fn lock_word(path: &str) -> String {
    with_ending(path, ".lock")
}

/// Makes a file whole or not at all, unless it is there. `writer` takes the name of its output last.
pub fn make_once(path: &str, writer: &str) -> String {
    let (target, draft) = (word(path), with_ending(path, ".$SLURM_JOB_ID.tmp"));
    format!("if [ ! -e {target} ]; then\n    {writer} {draft} && mv {draft} {target}\nfi")
}
