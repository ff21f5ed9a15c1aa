//! Where `srun` goes in the reader's command. In the wrong place it starts many copies on the same files.

use super::script;
use super::wish::{Wish, Work};
use crate::engine::policy::Policy;
use crate::engine::restart::{Launch, catalogue};
use crate::engine::shell::{self, Command, Kind, Word};
use crate::engine::text::{before, contains_any, glob_matches, is_in};

/// They stand before a program without starting a process of their own.
const PREFIXES: &[&str] = &["time", "exec"];
/// What they run cannot be seen, and may have a launcher of its own.
const INDIRECT: &[&str] = &["eval", "command", "bash", "sh", "zsh", "source", "."];
/// A command with none of these does not know that it runs on several nodes.
const SIGNS_OF_NODES: &[&str] = &[
    "MASTER_ADDR",
    "nnodes",
    "NNODES",
    "num_nodes",
    "NUM_NODES",
    "num_machines",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launching {
    /// `srun` now starts the program once for each core.
    Ranks,
    /// `srun` now starts it once on each node.
    Nodes,
    /// The command starts its processes itself.
    Own,
    /// It is not clear which of its programs is the parallel one.
    Unclear,
    /// Its copies on several nodes would not find each other.
    LacksNodes,
}

/// `None` for a job of one task, which needs no launcher.
pub fn add(
    policy: &Policy,
    wish: &Wish,
    launches: &[Launch],
    text: &mut String,
) -> Option<Launching> {
    let launcher = script::launcher(wish)?;
    if starts_own_processes(policy, text) {
        return Some(Launching::Own);
    }
    if wish.work != Work::Mpi && !contains_any(text, SIGNS_OF_NODES) {
        return Some(Launching::LacksNodes);
    }
    let Some(start) = start_of_only_program(wish, text, launches) else {
        return Some(Launching::Unclear);
    };
    let (before, after) = text.split_at_checked(start)?;
    *text = format!("{before}{launcher}{after}");
    Some(match wish.work {
        Work::Mpi => Launching::Ranks,
        _ => Launching::Nodes,
    })
}

/// Wherever the name stands, even inside a string.
fn starts_own_processes(policy: &Policy, text: &str) -> bool {
    let rows = policy.programs.iter().chain(catalogue::built_in());
    let commands = rows
        .filter(|row| row.starts_ranks)
        .flat_map(|row| &row.commands);
    let patterns: Vec<&str> = commands.map(|command| before(command, ' ')).collect();
    let words = text.split(|c: char| c.is_whitespace() || "\"'`();&|".contains(c));
    let mut names = words.filter_map(|word| word.rsplit('/').next());
    names.any(|name| patterns.iter().any(|pattern| glob_matches(pattern, name)))
}

fn start_of_only_program(wish: &Wish, text: &str, launches: &[Launch]) -> Option<usize> {
    let [only] = launches else {
        return None;
    };
    let is_prefix = |word: &Word| {
        word.assigned_name().is_some() || word.literal().is_some_and(|it| is_in(it, PREFIXES))
    };
    let first = words_of(text, only)?
        .into_iter()
        .find(|it| !is_prefix(it))?;
    let name = first
        .literal()
        .or_else(|| path_with_variable(&first, text))?;
    // Such as `charmrun` and `runParallel`.
    let sounds_like_launcher = wish.work == Work::Mpi
        && !name.contains('/')
        && (name.starts_with("run") || name.ends_with("run"));
    let is_unseen = is_in(name, INDIRECT) || name.ends_with(".sh") || name.starts_with('-');
    (!is_unseen && !sounds_like_launcher).then_some(first.span.start)
}

/// `$HOME/bin/solve` shows its program's name, and `$LAUNCHER` does not.
fn path_with_variable<'t>(word: &Word, text: &'t str) -> Option<&'t str> {
    let path = word.span.of(text).trim_matches('"');
    let (_, name) = path.rsplit_once('/')?;
    (!name.contains('$')).then_some(path)
}

/// `None` if the command stands in a loop, a function, a substitution or a string.
pub fn words_of(text: &str, launch: &Launch) -> Option<Vec<Word>> {
    let script = shell::parse(text);
    let mut waiting: Vec<&Command> = script.commands.iter().collect();
    while let Some(command) = waiting.pop() {
        match &command.kind {
            Kind::Simple(words) if command.span == launch.span => return Some(words.clone()),
            Kind::Pipeline(parts) | Kind::Group(parts) | Kind::Subshell(parts) => {
                waiting.extend(parts);
            }
            Kind::Background(inner) => waiting.push(inner),
            Kind::Chain(first, links) => {
                waiting.push(first);
                waiting.extend(links.iter().map(|link| &link.command));
            }
            _ => {}
        }
    }
    None
}
