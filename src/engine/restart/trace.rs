//! What a script does, in order, and under which conditions.

use super::budget::{Budget, Gap, ITEM};
use super::clash::Clash;
use super::index::PathIndex;
use super::paths;
use crate::engine::text::Span;
use std::collections::BTreeSet;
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
    /// Goes wrong if the path exists.
    Clash(Clash),
    Outward,
    Submit,
    Server,
    /// A workflow manager; `detail` holds its command line.
    Workflow,
}

/// One thing that a command does.
#[derive(Clone, Debug)]
pub struct Event {
    pub act: Act,
    /// For `Work`, its working folder.
    pub path: String,
    pub pattern: String,
    /// On storage that is wiped with the job.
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
            Act::Stream
                | Act::Guess
                | Act::Note
                | Act::Append
                | Act::AppendLine
                | Act::Rename
                | Act::Folder
        )
    }

    /// Leaves nothing of what the path held.
    fn may_clear(&self) -> bool {
        matches!(
            self.act,
            Act::Remove | Act::Take | Act::Stream | Act::Note | Act::Rename
        ) && self.detail != TOUCH
    }

    /// On storage that outlasts the job, and not a log.
    pub fn lasts(&self) -> bool {
        !self.local && !paths::is_log(&self.path)
    }

    /// Takes time, and a result is missing if it is skipped.
    pub fn is_work(&self) -> bool {
        !self.in_trap
            && (self.act == Act::Work
                || (matches!(self.act, Act::Stream | Act::Append | Act::Rename) && self.lasts()))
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

impl Test {
    /// Empty if it is not about a file.
    pub fn path(&self) -> &str {
        match self {
            Self::Absent(path) | Self::Present(path) | Self::Lacks(path) | Self::Claimed(path) => {
                path
            }
            Self::Checked | Self::Queue | Self::Status | Self::Other => "",
        }
    }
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
    by_path: PathIndex,
    /// Only the events for which `may_clear` holds.
    clearing: PathIndex,
    /// The events for which `is_work` holds.
    work: Vec<usize>,
    /// Paths whose content steers a loop: records of progress.
    pub progress: BTreeSet<String>,
    pub node_local: Vec<String>,
    /// A trap for a warning signal, and the number of events before it.
    pub signal_trap: Option<(Span, usize)>,
    /// The signals that have a handler, by name or number.
    pub trapped: BTreeSet<String>,
    pub first_step: Option<Span>,
    pub budget: Budget,
    /// The first place that was not analysed.
    pub gap: Option<(Span, Gap)>,
}

impl Trace {
    pub fn push(&mut self, event: Event) {
        let index = self.events.len();
        if event.act != Act::Work && !event.path.is_empty() {
            self.by_path.add(&event.pattern, index);
            if event.may_clear() {
                self.clearing.add(&event.pattern, index);
            }
        }
        if event.is_work() {
            self.work.push(index);
        }
        self.events.push(event);
    }

    pub fn is_local(&self, path: &str) -> bool {
        self.node_local
            .iter()
            .any(|root| paths::may_hold(root, path))
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.events.iter().enumerate()
    }

    /// The events for a hazard to look at, for as long as the budget lasts.
    pub fn examined(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.all().take_while(|_| !self.budget.is_spent())
    }

    pub fn examined_guards(&self) -> impl Iterator<Item = &Guard> {
        self.guards.iter().take_while(|_| self.budget.spend(1))
    }

    /// The latest event on exactly this path.
    pub fn last_on(&self, path: &str) -> Option<&Event> {
        self.events
            .get(self.by_path.last_on(&paths::pattern(path))?)
    }

    pub fn has_work(&self, range: Range<usize>) -> bool {
        self.work
            .get(self.work.partition_point(|&index| index < range.start))
            .is_some_and(|&index| index < range.end)
    }

    /// Events in `range` on the path, on a folder above it, or on something inside it. In order.
    pub fn touching(&self, path: &str, range: Range<usize>) -> Vec<(usize, &Event)> {
        self.look_up(&self.by_path, path, range)
    }

    fn look_up(&self, among: &PathIndex, path: &str, range: Range<usize>) -> Vec<(usize, &Event)> {
        let found = among.overlapping(&paths::pattern(path), range, &self.budget);
        let events: Vec<_> = found
            .into_iter()
            .filter_map(|index| Some((index, self.events.get(index)?)))
            .collect();
        // Callers compare the path with each of them.
        self.budget.spend(
            events
                .iter()
                .map(|(_, event)| (path.len() + event.path.len()) / 4)
                .sum(),
        );
        events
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
        std::iter::successors(guard(event.guard), move |inner| guard(inner.parent))
            .inspect(|_| _ = self.budget.spend(ITEM / 8))
    }

    /// The event that gives the path a clean start on every run, before `index`.
    pub fn reset(&self, path: &str, index: usize) -> Option<&Event> {
        let pattern = paths::pattern(path);
        let resets = |event: &&Event| {
            let clears = match event.act {
                Act::Remove | Act::Take => paths::may_hold(&event.pattern, &pattern),
                _ => paths::may_equal(&event.pattern, &pattern),
            };
            let harmless = |guard: &Guard| match &guard.test {
                Test::Present(tested) => paths::within(path, tested),
                _ => false,
            };
            clears
                && self
                    .guards_of(event)
                    .take_while(|guard| !guard.events.contains(&index))
                    .all(harmless)
        };
        let earlier = self.look_up(&self.clearing, path, 0..index);
        earlier.into_iter().map(|(_, event)| event).find(resets)
    }
}

/// The `detail` of a `Note` that leaves the content alone.
pub const TOUCH: &str = "\0";
