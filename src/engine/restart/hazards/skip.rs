//! Work that is skipped when some file exists: markers, locks and partial outputs.

use crate::engine::finding::rules;
use crate::engine::restart::Question;
use crate::engine::restart::programs::STEP;
use crate::engine::restart::trace::{Act, Event, Guard, Test, Trace};
use crate::engine::restart::{Analysis, paths, patterns};

rules! {
    /// An output exists from the moment that it is opened. If the job stops while writing it, the restart takes the
    /// fragment for a finished file. Write under another name in the same folder, and rename it on success. A `mv`
    /// from the node's disk is a copy, not a rename.
    SKIP_IF_PARTIAL = "skip-if-partial", Warning, Runs, "A half-written file would be taken for a finished one.";
    /// A marker must be the last thing written, and only after success. An `EXIT` trap also runs when Slurm stops the
    /// job, and a script without `set -e` goes on after its `srun` step was killed.
    PREMATURE_MARKER = "premature-marker", Warning, Runs, "Work is marked as done before it is known to be.";
    /// A killed job cannot remove its lock, and a trap does not run when the node fails. The restart then finds its
    /// own lock. `flock` holds a lock only while the process lives.
    STALE_LOCK = "stale-lock", Warning, Runs, "A lock file would outlive the interrupted job and block its restart.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    for guard in trace.examined_guards().filter(|guard| !guard.in_trap) {
        let (Test::Absent(path) | Test::Lacks(path) | Test::Claimed(path)) = &guard.test else {
            continue;
        };
        if trace.is_local(path) || path.contains(paths::FRESH) {
            continue;
        }
        let claimed = matches!(guard.test, Test::Claimed(_));
        // A claim's own `mkdir` or `echo` stands just before its guard.
        if trace
            .reset(
                path,
                guard
                    .events
                    .start
                    .saturating_sub(if claimed { 2 } else { 0 }),
            )
            .is_some_and(|reset| matches!(reset.act, Act::Remove))
        {
            continue;
        }
        if claimed
            && trace.has_work(guard.events.clone())
            && (paths::is_lock(path)
                || trace
                    .after(path, guard.events.start)
                    .iter()
                    .any(|(_, event)| event.act == Act::Remove))
        {
            stale_lock(analysis, path, guard.span);
        } else if !claimed {
            examine(trace, guard, path, analysis);
        }
    }
    for event in trace.events.iter().filter(|event| event.lasts()) {
        if event.act == Act::Rename && paths::is_temporary(&event.detail) {
            analysis.in_favour(
                Question::HalfWritten,
                event.span,
                "Renames a finished file into place.",
            );
        } else if matches!(event.act, Act::Read | Act::Stream) && paths::is_checkpoint(&event.path)
        {
            analysis.in_favour(
                Question::HalfWritten,
                event.span,
                "Uses a checkpoint on durable storage.",
            );
        } else if event.act == Act::Folder && event.path.contains("${SLURM_JOB") {
            analysis.in_favour(
                Question::HalfWritten,
                event.span,
                "Works in a folder named by the job id, which a restart keeps.",
            );
        }
    }
}

fn stale_lock(analysis: &mut Analysis, path: &str, span: crate::engine::text::Span) {
    let message = format!(
        "If the job is killed, {} stays behind, and the restart takes it for another run's lock.",
        paths::shown(path)
    );
    analysis.against(STALE_LOCK.says(message), span, patterns::LOCK);
}

fn examine(trace: &Trace, guard: &Guard, path: &str, analysis: &mut Analysis) {
    let pattern = paths::pattern(path);
    let inside = trace.touching(path, guard.events.clone());
    let by_content = matches!(guard.test, Test::Lacks(_));
    let makes = |event: &Event| {
        paths::may_hold(&pattern, &event.pattern)
            && (event.writes()
                || (event.act == Act::Read && !by_content && event.detail.is_empty()))
    };
    let first = inside.iter().find(|(_, event)| makes(event));
    let partial = |analysis: &mut Analysis| {
        let message = format!(
            "This skips work if {} exists, but it exists while it is still being written. A restart would keep the fragment.",
            paths::shown(path)
        );
        let is_folder =
            first.is_some_and(|(_, event)| event.act == Act::Folder || event.pattern != pattern);
        let safe_way = if is_folder {
            patterns::MARK_LAST.into()
        } else {
            patterns::make_once("your_command >")
        };
        analysis.against(SKIP_IF_PARTIAL.says(message), guard.span, safe_way);
    };
    let resumes = paths::is_checkpoint(path) || by_content;
    let Some(&(index, event)) = first else {
        // Nothing names the file, so a program makes it on the side.
        if trace.has_work(guard.events.clone())
            && !resumes
            && !paths::is_marker(path)
            && !paths::is_lock(path)
        {
            partial(analysis);
        }
        return;
    };
    if !matches!(
        event.act,
        Act::Note | Act::AppendLine | Act::Folder | Act::Rename
    ) {
        // A program minds its own checkpoints; a redirection does not.
        let redirected = event.act == Act::Stream
            && trace
                .events
                .get(index.wrapping_sub(1))
                .is_none_or(|before| before.command != event.command);
        if (!resumes || (redirected && !by_content))
            && (!paths::is_marker(path) || event.act == Act::Stream)
        {
            partial(analysis);
        }
        return;
    }
    let premature = |analysis: &mut Analysis, why: &str| {
        let message = format!(
            "{} {why} A restart then skips work that was never finished.",
            paths::shown(path)
        );
        analysis.against(
            PREMATURE_MARKER.says(message),
            event.span,
            patterns::MARK_LAST,
        );
    };
    // `echo running > status` does not satisfy a search for another word; the last such write is the one that counts.
    let index = if by_content && event.act == Act::Note {
        inside
            .iter()
            .rfind(|(_, event)| makes(event))
            .map_or(index, |&(last, _)| last)
    } else {
        index
    };
    let own_events = trace
        .events
        .iter()
        .skip(index)
        .take_while(|later| later.command == event.command)
        .count();
    trace.budget.spend(own_events);
    let repeats = !path.contains("${@")
        && !by_content
        && event
            .loop_start
            .is_some_and(|start| start >= guard.events.start && trace.has_work(start..index));
    let unchecked = event
        .unchecked
        .filter(|step| guard.events.contains(step))
        .and_then(|step| trace.events.get(step));
    if event.in_trap {
        let conditional = trace
            .guards_of(event)
            .any(|guard| guard.in_trap && guard.test != Test::Status);
        if !conditional {
            premature(
                analysis,
                "is written by a trap, which also runs when Slurm stops the job.",
            );
        }
    } else if trace.has_work(index + own_events..guard.events.end) || repeats {
        let removed = trace
            .after(path, index)
            .iter()
            .any(|(_, later)| later.act == Act::Remove && later.path == path);
        if removed || paths::is_lock(path) {
            stale_lock(analysis, path, event.span);
        } else if event.act == Act::Folder
            || !(paths::is_marker(path) || event.act == Act::Note || event.act == Act::AppendLine)
        {
            partial(analysis);
        } else {
            premature(analysis, "is written before the work is done.");
        }
    } else if let Some(step) = unchecked {
        premature(
            analysis,
            if step.detail == STEP {
                "is written even if the `srun` step before it was killed."
            } else {
                "is written while the work still runs in the background."
            },
        );
    } else if event.act != Act::Rename && trace.has_work(guard.events.start..index) {
        analysis.in_favour(
            Question::HalfWritten,
            event.span,
            "Marks the work as done only after it.",
        );
    }
}
