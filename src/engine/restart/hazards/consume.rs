//! Removing, moving or editing the input.

use crate::engine::finding::rules;
use crate::engine::restart::trace::{Act, Event, Test, Trace};
use crate::engine::restart::{Analysis, paths, patterns};

rules! {
    /// A restart needs the input as it was. `mv`, `rm`, `gunzip` and `sed -i` all change it. Work on a copy, and tidy
    /// up in a later job.
    CONSUMES_INPUT = "consumes-input", Warning, Runs, "The script removes or changes its own input.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    for (index, event) in trace.examined().filter(|(_, event)| {
        matches!(event.act, Act::Remove | Act::Take | Act::Edit) && event.lasts()
    }) {
        if event.detail == "rows"
            || event.path.contains(paths::FRESH)
            || event.path.contains("${SLURM_JOB")
            || paths::is_lock(&event.path)
            || paths::is_temporary(&event.path)
        {
            continue;
        }
        let earlier = trace.before(&event.path, index);
        let read = earlier
            .iter()
            .position(|(_, other)| other.act == Act::Read && other.command != event.command);
        let moves_on = event.act == Act::Take && !event.detail.is_empty();
        // A folder that the script makes holds its own files, unless it is the input's folder that is being tidied.
        let made = |other: &Event| {
            other.writes()
                && other.path != paths::START
                && (other.act != Act::Folder || paths::within(&event.path, &other.path))
                && other.detail != crate::engine::restart::trace::TOUCH
        };
        if earlier
            .iter()
            .take(read.map_or(usize::MAX, |read| read + 1))
            .any(|(_, other)| made(other))
        {
            continue;
        }
        let only_if_present = trace
            .guards_of(event)
            .any(|guard| matches!(&guard.test, Test::Present(path) if *path == event.path));
        let first_action = !trace.has_work(0..index);
        let what = match event.act {
            Act::Edit => "is edited in place, so a restart edits it a second time",
            Act::Take
                if only_if_present
                    && !trace.is_local(&event.detail)
                    && !trace
                        .after(&event.path, index)
                        .iter()
                        .any(|(_, later)| later.act == Act::Stream && later.path == event.path) =>
            {
                continue;
            }
            Act::Take
                if read.is_some()
                    || first_action
                    || !moves_on && event.path.contains(".gz")
                    || trace.is_local(&event.detail) =>
            {
                "is gone after this, so a restart does not find it"
            }
            Act::Remove
                if read.is_some()
                    && !paths::is_checkpoint(&event.path)
                    && !paths::is_marker(&event.path) =>
            {
                "is read and then removed, so a restart does not find it"
            }
            Act::Remove
                if first_action && event.fatal && !event.detail.is_empty() && !only_if_present =>
            {
                "is gone on a restart, so this `rm` fails and ends the script"
            }
            _ => continue,
        };
        analysis.against(
            CONSUMES_INPUT.says(format!("{} {what}.", paths::shown(&event.path))),
            event.span,
            patterns::WORK_ON_A_COPY,
        );
    }
}
