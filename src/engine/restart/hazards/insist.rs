//! Steps that go wrong when their target already exists.

use crate::engine::finding::rules;
use crate::engine::restart::trace::{Act, Test, Trace};
use crate::engine::restart::{Analysis, paths};

rules! {
    /// `mkdir` without `-p`, `ln`, `git clone` and `gzip` fail when the first attempt has left their
    /// target behind, and under `set -e` the restart ends there. `cp -r` and `wget` go on, but make a second copy.
    /// Make the target only if it is missing, or name it after the job.
    FAILS_IF_EXISTS = "fails-if-exists", Warning, Runs, "A step goes wrong the second time, because its target exists.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    for (index, event) in trace
        .examined()
        .filter(|(_, event)| !event.local && !event.path.contains(paths::FRESH))
    {
        let Act::Clash(clash) = event.act else {
            continue;
        };
        let matters = event.lasts() || clash.stops_the_work();
        if !matters || !(event.fatal || clash.is_harmful_unnoticed()) {
            continue;
        }
        let tested = trace.guards_of(event).any(
            |guard| matches!(&guard.test, Test::Absent(path) if paths::within(&event.path, path)),
        );
        let is_lock = paths::is_lock(&event.path)
            && trace
                .examined_guards()
                .any(|guard| matches!(&guard.test, Test::Claimed(path) if *path == event.path));
        if !tested && !is_lock && trace.reset(&event.path, index).is_none() {
            let message = format!(
                "On a restart {} already exists, {}",
                paths::shown(&event.path),
                clash.explanation()
            );
            analysis.against(FAILS_IF_EXISTS.says(message), event.span, clash.pattern());
        }
    }
}
