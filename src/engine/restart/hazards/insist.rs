//! Steps that go wrong when their target already exists.

use super::typed;
use crate::engine::finding::rules;
use crate::engine::restart::trace::{Act, Test, Trace};
use crate::engine::restart::{Analysis, paths};

rules! {
    /// `mkdir` without `-p`, `ln` without `-f`, `git clone` and `gzip` fail when the first attempt has left their
    /// target behind, and under `set -e` the restart ends there. `cp -r` and `wget` go on, but make a second copy.
    FAILS_IF_EXISTS = "fails-if-exists", Warning, Runs, "A step goes wrong the second time, because its target exists.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    for (index, event) in trace.all().filter(|(_, event)| event.lasts() && !event.path.contains(paths::FRESH)) {
        let outcome = match event.act {
            // A packer that refuses to overwrite leaves the half-made file in place, with or without `set -e`.
            Act::Insist if event.fatal || event.detail.starts_with("Add `-f`") => "fails",
            Act::Duplicate => "goes wrong",
            _ => continue,
        };
        let tested = trace
            .guards_of(event)
            .any(|guard| matches!(&guard.test, Test::Absent(path) if paths::within(&event.path, path)));
        let is_lock = paths::is_lock(&event.path)
            && trace.guards.iter().rev().take(256).any(|guard| guard.test == Test::Claimed(event.path.clone()));
        if !tested && !is_lock && trace.reset(&event.path, index).is_none() {
            let message = format!(
                "On a restart {} already exists, so this {outcome}. {}",
                paths::shown(&event.path),
                event.detail
            );
            analysis.against(
                FAILS_IF_EXISTS.says(message),
                event.span,
                format!("rm -rf \"{}\"    # above this line, if only this job writes there", typed(&event.path)),
            );
        }
    }
}
