//! The site's own rules for a partition.

use super::{Case, Trial};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::Requirement;
use crate::engine::request::Opt;
use crate::engine::text::code;

rules! {
    /// Only a job submitted with sbatch can be stopped and started again, so some partitions take nothing else.
    BATCH_ONLY = "batch-only", Error, AgainstPolicy, "This partition takes batch jobs only.";
    /// The scheduler plans with time limits, and a forgotten session holds a node until its limit. Add `--time`.
    TIME_REQUIRED = "time-required", Error, AgainstPolicy, "This partition needs an explicit time limit.";
    /// With `--requeue` you confirm that the job may be stopped and run again from its first line. Add it only if that
    /// is true. Nextflow submits with `--no-requeue` because it retries tasks itself: leave that as it is, and use a
    /// partition where jobs are not reclaimed.
    REQUEUE_REQUIRED = "requeue-required", Error, AgainstPolicy, "This partition needs `--requeue`.";
    /// GPU nodes are kept for jobs that use GPUs, and a job sees only the GPUs that it asks for. Add `--gpus=1`, or
    /// use a CPU partition.
    GPU_REQUIRED = "gpu-required", Error, AgainstPolicy, "This partition needs a GPU request.";
    /// This partition lends out CPUs only.
    CPU_ONLY = "cpu-only", Error, AgainstPolicy, "This partition is for jobs without GPUs.";
    /// Name the account to charge with `--account`. `sshare -U` lists yours.
    ACCOUNT_REQUIRED = "account-required", Error, AgainstPolicy, "This partition needs `--account`.";
}

pub(super) fn check(case: Case, trial: &mut Trial) {
    let name = code(&trial.name);
    for &requirement in &trial.partition.requires {
        let Some(mut finding) = unmet(requirement, case, &name) else {
            continue;
        };
        let span = finding.span.or(case.request.span(Opt::Partition));
        // The rules of a partition whose very name is unconfirmed can only warn.
        if trial.partition.illustrative {
            let message = format!("{} This rule is illustrative.", finding.message);
            finding = finding.rule.says(message).making(Verdict::Runs);
        }
        trial.raise(finding.at(span));
    }
}

fn unmet(requirement: Requirement, case: Case, name: &str) -> Option<Finding> {
    let request = case.request;
    let gpus_open = Opt::GPUS.iter().any(|&option| request.is_open(option));
    Some(match requirement {
        Requirement::Batch if !request.is_batch() => {
            let tool = request.tool.name();
            BATCH_ONLY.says(format!(
                "{name} takes batch jobs only, and {tool} is not one."
            ))
        }
        Requirement::Time if !request.is_time_limited() => TIME_REQUIRED
            .says(format!("{name} needs an explicit time limit."))
            .offer(
                "Ask for 30 minutes",
                request.with_value(Opt::Time, "00:30:00"),
            ),
        Requirement::Requeue if request.has(Opt::NoRequeue) => {
            let message = format!(
                "{name} needs `--requeue`, and this job forbids that. If it must not restart, or a workflow manager retries it, use another partition."
            );
            REQUEUE_REQUIRED
                .says(message)
                .at(request.span(Opt::NoRequeue))
        }
        Requirement::Requeue if request.is_batch() && !request.has(Opt::Requeue) => {
            REQUEUE_REQUIRED
                .says(format!("{name} needs an explicit `--requeue`."))
                .propose("Add `--requeue`", request.with_flag(Opt::Requeue))
        }
        Requirement::Gpu if !case.shape.wants_gpus() && !gpus_open => GPU_REQUIRED
            .says(format!("{name} needs an explicit GPU request."))
            .offer("Ask for one GPU", request.with_value(Opt::Gpus, "1")),
        Requirement::NoGpu if case.shape.wants_gpus() => {
            CPU_ONLY.says(format!("{name} is for jobs without GPUs."))
        }
        Requirement::Account if !request.has(Opt::Account) => {
            ACCOUNT_REQUIRED.says(format!("{name} needs `--account`."))
        }
        _ => return None,
    })
}
