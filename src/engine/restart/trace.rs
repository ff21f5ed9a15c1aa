//! What a script does, in order, and under which conditions.

use super::paths;
use crate::engine::text::Span;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// A program whose inside we cannot see.
    Work,
    Read,
    /// Written bit by bit, so an interruption leaves part of it.
    Stream,
    /// A program's argument that is probably its output.
    Guess,
    /// Written in an instant: `touch`, `echo`.
    Note,
    Append,
    /// One line appended in an instant.
    AppendLine,
    /// Put in place whole.
    Rename,
    Folder,
    Remove,
    /// Moved away, or replaced by its packed or unpacked form.
    Take,
    /// Changed in place, differently each time.
    Edit,
    /// Fails if the path exists; `detail` says what to write instead.
    Insist,
    /// Makes another copy if the path exists; `detail` says what to write instead.
    Duplicate,
    Outward,
    Submit,
    Server,
    /// A workflow manager; `detail` holds its command line.
    Workflow,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub act: Act,
    /// For `Work`, its working folder.
    pub path: String,
    pub pattern: String,
    pub local: bool,
    pub detail: String,
    pub span: Span,
    /// Events of one command share it.
    pub command: usize,
    /// The innermost guard.
    pub guard: Option<usize>,
    /// The script ends if this fails.
    pub fatal: bool,
    pub in_trap: bool,
    pub background: bool,
    /// An earlier step that may have been killed, or still be running, without the script noticing.
    pub unchecked: Option<usize>,
    /// The first event of the innermost loop.
    pub loop_start: Option<usize>,
}

impl Event {
    pub fn writes(&self) -> bool {
        matches!(
            self.act,
            Act::Stream | Act::Guess | Act::Note | Act::Append | Act::AppendLine | Act::Rename | Act::Folder
        )
    }

    /// On storage that outlasts the job, and not a log.
    pub fn lasts(&self) -> bool {
        !self.local && !paths::is_log(&self.path)
    }

    /// Takes time, and a result is missing if it is skipped.
    pub fn is_work(&self) -> bool {
        !self.in_trap
            && (self.act == Act::Work || (matches!(self.act, Act::Stream | Act::Append | Act::Rename) && self.lasts()))
    }
}

/// Something known about the world where a branch runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Absent(String),
    Present(String),
    /// The file does not hold some text.
    Lacks(String),
    /// The path did not exist, and this run has just created it.
    Claimed(String),
    /// A program was asked, and said no.
    Checked,
    /// The queue was asked.
    Queue,
    /// An exit status.
    Status,
    Other,
}

#[derive(Clone, Debug)]
pub struct Guard {
    pub test: Test,
    pub span: Span,
    pub parent: Option<usize>,
    pub events: Range<usize>,
    pub in_trap: bool,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub guards: Vec<Guard>,
    pub by_path: BTreeMap<String, Vec<usize>>,
    /// The events for which `is_work` holds.
    pub work: Vec<usize>,
    /// Paths whose content steers a loop: records of progress.
    pub progress: std::collections::BTreeSet<String>,
    pub node_local: Vec<String>,
    /// A trap for a warning signal, and the number of events before it.
    pub signal_trap: Option<(Span, usize)>,
    pub first_step: Option<Span>,
}

/// How many neighbouring events are compared by pattern. Exact paths are found at any distance; the bound keeps the
/// time linear.
const WINDOW: usize = 60;

impl Trace {
    pub fn is_local(&self, path: &str) -> bool {
        self.node_local.iter().any(|root| paths::may_hold(root, path))
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.events.iter().enumerate()
    }

    pub fn has_work(&self, range: Range<usize>) -> bool {
        self.work.get(self.work.partition_point(|&index| index < range.start)).is_some_and(|&index| index < range.end)
    }

    /// Events in `range` on the path, on a folder above it, or on something inside it. In order.
    pub fn touching(&self, path: &str, range: Range<usize>) -> Vec<(usize, &Event)> {
        let pattern = paths::pattern(path);
        let range = range.start..range.end.min(self.events.len());
        let mut found: Vec<usize> = Vec::new();
        for indices in paths::ancestors(path).filter_map(|ancestor| self.by_path.get(ancestor)) {
            let inside = indices
                .get(
                    indices.partition_point(|&index| index < range.start)
                        ..indices.partition_point(|&index| index < range.end),
                )
                .unwrap_or_default();
            found.extend(inside.iter().take(16).chain(inside.iter().rev().take(16)));
        }
        let overlaps = |&index: &usize| {
            self.events.get(index).is_some_and(|event| {
                event.act != Act::Work
                    && !event.path.is_empty()
                    && (paths::may_hold(&pattern, &event.pattern) || paths::may_hold(&event.pattern, &pattern))
            })
        };
        found.extend(range.clone().take(WINDOW).chain(range.clone().skip(WINDOW).rev().take(WINDOW)).filter(overlaps));
        crate::engine::sort_by_rank(&mut found, |&index| (index as u64, 0));
        found.dedup();
        found.into_iter().filter_map(|index| Some((index, self.events.get(index)?))).collect()
    }

    pub fn before(&self, path: &str, index: usize) -> Vec<(usize, &Event)> {
        self.touching(path, 0..index)
    }

    pub fn after(&self, path: &str, index: usize) -> Vec<(usize, &Event)> {
        self.touching(path, index + 1..self.events.len())
    }

    /// The event's guards, from the innermost out.
    pub fn guards_of(&self, event: &Event) -> impl Iterator<Item = &Guard> {
        let guard = |index: Option<usize>| self.guards.get(index?);
        std::iter::successors(guard(event.guard), move |inner| guard(inner.parent)).take(32)
    }

    /// The event that gives the path a clean start on every run, before `index`.
    pub fn reset(&self, path: &str, index: usize) -> Option<&Event> {
        let pattern = paths::pattern(path);
        self.before(path, index).into_iter().map(|(_, event)| event).find(|event| {
            let clears = match event.act {
                Act::Remove | Act::Take => paths::may_hold(&event.pattern, &pattern),
                Act::Stream | Act::Note | Act::Rename => {
                    paths::may_equal(&event.pattern, &pattern) && event.detail != TOUCH
                }
                _ => false,
            };
            let harmless = |guard: &Guard| matches!(&guard.test, Test::Present(tested) if paths::within(path, tested));
            clears && self.guards_of(event).take_while(|guard| !guard.events.contains(&index)).all(harmless)
        })
    }
}

/// The `detail` of a `Note` that leaves the content alone.
pub const TOUCH: &str = "\0";
