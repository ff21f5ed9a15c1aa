//! Actions that leave the job and cannot be taken back.

use crate::engine::finding::rules;
use crate::engine::restart::Analysis;
use crate::engine::restart::trace::{Act, Test, Trace};

rules! {
    /// A job that was submitted stays submitted. A marker file narrows the gap but does not close it, and even a
    /// finished job may run again. Submit the whole chain from outside, joined by `--dependency`.
    DUPLICATE_SUBMISSION = "duplicate-submission", Warning, Runs, "The script submits a job, and a restart submits it again.";
    /// Mail, web requests and database inserts happen again on a restart. Give rows a key and skip those that are
    /// there, or move the action to a small job that depends on this one and is not requeued.
    OUTWARD_ACTION = "repeated-outward-action", Warning, Runs, "The script acts on something outside, and a restart does it again.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    const CHAIN: &str = "# on the login node, not inside the job\nid=$(sbatch --parsable job.sh)\nsbatch --dependency=afterok:$id --no-requeue next.sh";
    for (index, event) in trace.examined() {
        let guarded = |test: Test| trace.guards_of(event).any(|guard| guard.test == test);
        if event.act == Act::Submit && !guarded(Test::Queue) {
            analysis.against(
                DUPLICATE_SUBMISSION.says(
                    "A restart runs this `sbatch` again, so the job that it submits runs twice.",
                ),
                event.span,
                CHAIN,
            );
        } else if event.act == Act::Outward
            && (event.path.is_empty()
                || (!event.local && trace.reset(&event.path, index).is_none()))
        {
            let pattern = if event.path.is_empty() {
                CHAIN
            } else {
                "-- with a primary key on the table\nINSERT INTO results VALUES (...) ON CONFLICT DO NOTHING;"
            };
            analysis.against(
                OUTWARD_ACTION.says(format!("A restart {}.", event.detail)),
                event.span,
                pattern,
            );
        }
    }
}
