//! Appending to a result.

use crate::engine::finding::rules;
use crate::engine::restart::Question;
use crate::engine::restart::trace::{Act, Test, Trace};
use crate::engine::restart::{Analysis, paths, patterns};

rules! {
    /// A restart runs the script from its first line, and the file still holds what the first attempt added. Collect
    /// into a file named after the job, which each attempt starts afresh, and join such files in a later step.
    APPEND = "append-to-result", Warning, Runs, "The script appends to a result, so a restart repeats rows.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    for (index, event) in trace.examined().filter(|(_, event)| {
        matches!(event.act, Act::Append | Act::AppendLine)
            && event.lasts()
            && !event.path.contains(paths::FRESH)
    }) {
        // One line for each finished item, looked up before the item is started.
        let is_ledger = event.act == Act::AppendLine
            && trace
                .guards_of(event)
                .any(|guard| matches!(&guard.test, Test::Lacks(path) if *path == event.path));
        if let Some(reset) = trace.reset(&event.path, index) {
            analysis.in_favour(
                Question::Rerun,
                reset.span,
                "Starts the file afresh before appending to it.",
            );
        } else if !is_ledger {
            let message = format!(
                "This appends to {}. A restart adds to what the first attempt wrote, so rows appear twice.",
                paths::shown(&event.path)
            );
            analysis.against(APPEND.says(message), event.span, patterns::COLLECT);
        }
    }
}
