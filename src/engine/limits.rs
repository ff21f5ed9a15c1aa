//! The size past which each input is refused. docs/limits.md lists them for users.

use super::finding::rules;

rules! {
    /// A job may be 2 MiB long, hold 128 submissions and list 128 partitions. A list of features, licences or
    /// GPUs may be 2,048 characters long. Paste less at a time.
    TOO_LARGE = "too-large", Error, Refused, "The text is larger than the checker's limit.";
}

const MIB: usize = 1 << 20;

/// A pasted job or a script file.
pub const JOB_BYTES: usize = 2 * MIB;
/// Pasted output of `sshare`, `sacct`, `squeue` or `sacctmgr`.
pub const OUTPUT_BYTES: usize = 32 * MIB;
/// Rows of `sacctmgr show assoc`.
pub const ASSOCIATIONS: usize = 200_000;
/// A link's fragment, and its content once inflated.
pub const LINK_BYTES: usize = 8 * MIB;
/// A policy or a site configuration.
pub const CONFIG_BYTES: usize = 4 * MIB;
/// A Markdown page with its snippets.
pub const PAGE_BYTES: usize = 4 * MIB;
/// Nested shell constructs, Markdown blocks, YAML values or accounts.
pub const NESTING: usize = 64;
/// Files that include files.
pub const INCLUDE_DEPTH: usize = 16;
/// Jobs, or components of a heterogeneous job, in one paste.
pub const JOBS: usize = 128;
/// Partitions in one `--partition`.
pub const PARTITIONS: usize = 128;
/// The value of `--constraint`, `--prefer`, `--licenses` or an option for GPUs.
pub const LIST_BYTES: usize = 2048;
/// The `[[rule]]` tables of a policy.
pub const RULES_OF_A_SITE: usize = 1000;
/// Partitions, QOS or rules in one export.
pub const EXPORTED: usize = 2000;
/// The command that the planner puts into a script.
pub const COMMAND_BYTES: usize = 16 << 10;
/// The checks that a plan may make under a small policy. A large one's cost more, and it gets fewer.
pub const CHECKS_OF_A_PLAN: usize = 20_000;
pub const CHECKS_OF_A_MAP: usize = 80_000;
/// Findings of one kind in one answer.
pub const FINDINGS_OF_A_KIND: usize = 50;

pub fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is larger than the limit of {} MiB", limit / MIB)
}
