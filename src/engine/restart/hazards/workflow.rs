//! Snakemake and Nextflow inside a job.

use crate::engine::finding::{Finding, Severity, rules};
use crate::engine::request::workflow::TWO_RETRIERS;
use crate::engine::restart::trace::{Act, Trace};
use crate::engine::restart::{Analysis, Question};
use crate::engine::text::is_in;

rules! {
    /// After a kill, Snakemake finds incomplete outputs and its own lock, and refuses to go on. Add
    /// `--rerun-incomplete`. If no other Snakemake runs in that folder, also run `snakemake --unlock` first. Nextflow
    /// starts over unless it is given `-resume`.
    WORKFLOW_RESUME = "workflow-cannot-resume", Warning, Runs, "The workflow manager is not set up to resume.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    let mut unlocked = false;
    for event in trace
        .events
        .iter()
        .filter(|event| event.act == Act::Workflow)
    {
        let has = |list: &[&str]| event.detail.split([' ', '=']).any(|word| is_in(word, list));
        let note = |message: &str| Finding {
            severity: Severity::Note,
            ..WORKFLOW_RESUME.says(message).at(event.span)
        };
        unlocked |= has(&["--unlock", "--nolock"]);
        if has(&["--unlock", "-n", "--dry-run", "--version", "--report"]) {
            continue;
        } else if has(&["nextflow"]) {
            if has(&["-resume"]) {
                analysis.in_favour(
                    Question::HalfWritten,
                    event.span,
                    "Nextflow resumes from its finished tasks.",
                );
            } else {
                analysis
                    .remarks
                    .push(note("Without `-resume`, a restart runs every task again."));
            }
        } else if has(&["--rerun-incomplete", "--ri"]) {
            analysis.in_favour(
                Question::HalfWritten,
                event.span,
                "Snakemake redoes outputs that were left incomplete.",
            );
            if !unlocked {
                let message = "A killed Snakemake can leave its lock behind. If no other Snakemake runs in this folder, run `snakemake --unlock` before this line.";
                analysis.remarks.push(note(message));
            }
        } else {
            let message = "After an interruption Snakemake finds incomplete outputs and stops, unless it has `--rerun-incomplete`.";
            analysis.against(
                WORKFLOW_RESUME.says(message),
                event.span,
                "snakemake --unlock    # only if no other Snakemake runs in this folder\nsnakemake --rerun-incomplete --cores \"$SLURM_CPUS_PER_TASK\"",
            );
        }
        if has(&[
            "--retries",
            "--restart-times",
            "-T",
            "slurm",
            "--slurm",
            "--cluster",
        ]) {
            let message = "Slurm can requeue this job while the workflow manager retries or still has jobs of its own. Let one of them own the retries, or two copies may write the same files.";
            analysis
                .remarks
                .push(TWO_RETRIERS.says(message).at(event.span));
        }
    }
}
