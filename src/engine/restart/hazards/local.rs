//! Results and progress that stay on the node.

use crate::engine::finding::{Finding, Severity, rules};
use crate::engine::restart::Question;
use crate::engine::restart::budget::ITEM;
use crate::engine::restart::trace::{Act, Event, Test, Trace};
use crate::engine::restart::{Analysis, paths, patterns};

rules! {
    /// The node's own disk is wiped when the job stops, and a restart may be on another node. Copy results to durable
    /// storage before the script ends, and write checkpoints there directly.
    NODE_LOCAL_RESULT = "node-local-result", Warning, Runs, "A result is left on the node's own disk.";
    /// The marker survives an interruption and the data does not, so the restart skips a step whose output is gone.
    /// Keep both on durable storage.
    MARKER_OUTLIVES_DATA = "marker-outlives-data", Warning, Runs, "A durable marker stands for data on the node's own disk.";
}

fn keeps(event: &Event) -> bool {
    (event.lasts()
        && matches!(
            event.act,
            Act::Stream | Act::Guess | Act::Append | Act::AppendLine | Act::Rename
        ))
        || event.act == Act::Outward
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    find_markers(trace, analysis);
    for event in trace.events.iter().filter(|event| event.act == Act::Stream) {
        if event.local && event.detail.is_empty() && paths::is_checkpoint(&event.path) {
            let finding = NODE_LOCAL_RESULT.says(format!(
                "The checkpoint {} is on the node's own disk, so a restart begins from nothing.",
                paths::shown(&event.path)
            ));
            analysis.remarks.push(Finding {
                severity: Severity::Warning,
                ..finding.at(event.span)
            });
        } else if event.lasts() && trace.is_local(&event.detail) {
            analysis.in_favour(
                Question::Storage,
                event.span,
                "Copies the result from the node to durable storage.",
            );
        }
    }
    let Some((last, program)) = trace
        .all()
        .filter(|(_, event)| event.act == Act::Work && !event.in_trap)
        .last()
    else {
        return;
    };
    let own: Vec<&Event> = trace
        .events
        .iter()
        .filter(|event| event.command == program.command)
        .collect();
    let output = own.iter().copied().find(|event| {
        event.local
            && matches!(event.act, Act::Stream | Act::Append | Act::Guess)
            && !paths::is_log(&event.path)
            && !paths::is_checkpoint(&event.path)
    });
    let kept_later = trace.events.iter().skip(last).any(keeps);
    let stranded = match output {
        _ if own.iter().any(|event| keeps(event)) => None,
        Some(output)
            if !kept_later
                || !trace
                    .after(&output.path, last)
                    .iter()
                    .any(|(_, later)| matches!(later.act, Act::Read | Act::Take))
                    && !program.local =>
        {
            Some(output)
        }
        None if program.local && !kept_later => Some(program),
        _ => None,
    };
    if let Some(event) = stranded
        .filter(|event| event.act != Act::Guess || !trace.events.iter().any(keeps) && program.local)
    {
        let message = format!(
            "The result in {} is never copied off the node, so it is wiped with the job.",
            paths::shown(&event.path)
        );
        analysis.against(
            NODE_LOCAL_RESULT.says(message),
            program.span,
            patterns::COPY_OUT,
        );
    }
}

fn find_markers(trace: &Trace, analysis: &mut Analysis) {
    for guard in trace.examined_guards() {
        let (Test::Absent(marker) | Test::Lacks(marker)) = &guard.test else {
            continue;
        };
        let written = trace
            .touching(marker, guard.events.clone())
            .into_iter()
            .find(|(_, event)| {
                event.writes()
                    && !event.local
                    && paths::may_equal(&event.pattern, &paths::pattern(marker))
            });
        let Some((marked_at, marking)) = written else {
            continue;
        };
        let guarded = trace
            .events
            .get(guard.events.start..=marked_at)
            .unwrap_or_default();
        trace
            .budget
            .spend(guarded.iter().map(|event| ITEM + event.path.len()).sum());
        let copies_out = guarded.iter().any(keeps);
        let skipped = guarded.iter().take_while(|_| !trace.budget.is_spent());
        let mut lost = skipped.filter(|event| {
            event.local
                && !paths::is_log(&event.path)
                && (event.writes() && event.act != Act::Folder || event.act == Act::Work)
        });
        let needed_later = |data: &&Event| {
            let later = trace.touching(&data.path, guard.events.end..usize::MAX);
            let remade = later
                .iter()
                .position(|(_, event)| event.act == Act::Stream && event.path == data.path)
                .unwrap_or(usize::MAX);
            // A program's unnamed outputs count only if nothing was copied out before the marker.
            let copied_out = data.act == Act::Work && copies_out;
            !copied_out
                && later.iter().take(remade).any(|(_, event)| {
                    matches!(event.act, Act::Read | Act::Take | Act::Guess) && !event.in_trap
                })
        };
        if let Some(data) = lost.find(needed_later) {
            let message = format!(
                "{} survives an interruption, but {} does not. A restart skips this step and then misses its output.",
                paths::shown(marker),
                paths::shown(&data.path)
            );
            analysis.against(
                MARKER_OUTLIVES_DATA.says(message),
                marking.span,
                patterns::COPY_OUT_THEN_MARK,
            );
        }
    }
}
