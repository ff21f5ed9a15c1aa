//! A file that is read, changed and written back.

use crate::engine::finding::rules;
use crate::engine::restart::trace::{Act, Event, Trace};
use crate::engine::restart::{Analysis, paths, patterns};

rules! {
    /// The new content is computed from the old, so every attempt applies the change once more: a counter counts
    /// twice, a total includes some items twice. Compute the value from the inputs alone, and write it to a
    /// new file.
    COUNTER = "counter", Warning, Runs, "The script updates a file from its own earlier content.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    for (index, event) in trace.examined().filter(|(_, event)| {
        event.lasts() && !trace.progress.contains(&event.path) && !paths::is_checkpoint(&event.path)
    }) {
        let read_at = match event.act {
            Act::Note => event
                .detail
                .split("${<")
                .skip(1)
                .filter_map(|rest| rest.split('}').next()?.parse().ok())
                .find(|&read: &usize| {
                    trace
                        .events
                        .get(read)
                        .is_some_and(|read| read.path == event.path)
                }),
            Act::Rename | Act::Stream if !event.detail.is_empty() => {
                derived_from_itself(trace, event, index)
            }
            _ => None,
        };
        if read_at.is_some_and(|read| trace.reset(&event.path, read).is_none()) {
            let message = format!(
                "{} is rewritten from its own content, so a restart applies the change again.",
                paths::shown(&event.path)
            );
            analysis.against(COUNTER.says(message), event.span, patterns::OWN_FILE);
        }
    }
}

/// For `command file > tmp; mv tmp file`: where the command read the file.
fn derived_from_itself(trace: &Trace, replacing: &Event, index: usize) -> Option<usize> {
    let (_, writer) = trace
        .before(&replacing.detail, index)
        .into_iter()
        .rfind(|(_, event)| {
            matches!(event.act, Act::Stream | Act::Guess) && event.path == replacing.detail
        })?;
    // Sorting twice changes nothing, and a plain copy is a stage of the work, not a change.
    let feeds = |event: &Event| {
        event.act == Act::Read
            && event.path == replacing.path
            && event.detail.is_empty()
            && writer.command.abs_diff(event.command) <= 2
            && event.command <= writer.command
    };
    trace
        .before(&replacing.path, index)
        .into_iter()
        .rfind(|(_, event)| feeds(event))
        .map(|(read, _)| read)
}
