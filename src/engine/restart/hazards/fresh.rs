//! Outputs that get a new name on each run.

use crate::engine::finding::rules;
use crate::engine::restart::trace::{Act, Trace};
use crate::engine::restart::{Analysis, paths};
use std::collections::BTreeSet;

rules! {
    /// A name made from the date, a random number or the next free number differs on each attempt, so the first
    /// attempt's output stays beside the second's. The job id is the same on every attempt: use that.
    FRESH_NAME = "fresh-name-each-run", Warning, Runs, "An output gets a new name on each run, so a restart duplicates it.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    let mut seen = BTreeSet::new();
    for (index, event) in trace
        .examined()
        .filter(|(_, event)| event.lasts() && (event.writes() || event.act == Act::Read))
    {
        let Some(root) =
            paths::fresh_root(&event.path).filter(|root| seen.insert(root.to_string()))
        else {
            continue;
        };
        let later = trace.after(root, index);
        let cleared = later.iter().any(|(_, later)| {
            matches!(later.act, Act::Remove | Act::Take) && later.path.contains(paths::FRESH)
        });
        let only_a_stage =
            paths::is_temporary(root) && later.iter().any(|(_, later)| later.act == Act::Read);
        if !cleared && !only_a_stage {
            let message = format!(
                "{} gets another name on each run. After a restart there are two, and the first may be partial.",
                paths::shown(&event.path)
            );
            analysis.against(
                FRESH_NAME.says(message),
                event.span,
                "out=\"results/run_$SLURM_JOB_ID\"    # the same on every attempt",
            );
        }
    }
}
