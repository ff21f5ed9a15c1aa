//! What happens to the job's log.

use super::Subject;
use crate::engine::finding::{Applicability, Finding, rules};
use crate::engine::policy::Interruption;
use crate::engine::text::code;
use crate::engine::units::Version;

rules! {
    /// A requeued job keeps its id, and so its log's name. By default the restart empties that file, and with it the
    /// record of what happened. `--open-mode=append` keeps it; from Slurm 25.11, `%r` in the name gives each attempt
    /// its own. Neither makes the job's results safe.
    LOG_TRUNCATED = "log-truncated", Note, Runs, "A restart empties the job's log.";
    /// Slurm opens the log before the script's first line, so a `mkdir` in the script comes too late. Before 23.02 the
    /// job fails without a trace if the folder is missing. Create it before you submit.
    LOG_FOLDER = "log-folder", Note, Runs, "The log's folder must exist before the job starts.";
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let (request, version) = (&subject.decision.request, subject.policy.version());
    let appends = request
        .text("open-mode")
        .map_or(subject.policy.slurm.job_file_append == Some(true), |mode| {
            mode.starts_with(['a', 'A'])
        });
    let per_attempt = version >= Version(25, 11)
        && request
            .text("output")
            .is_some_and(|name| name.contains("%r"));
    if subject.decision.interruption == Interruption::Requeue
        && request.has("requeue")
        && !appends
        && !per_attempt
    {
        let finding = LOG_TRUNCATED
            .says("A restart keeps the job id and empties the log. `--open-mode=append` keeps the earlier attempts.")
            .at(request.span("output requeue"));
        findings.push(finding.with_fix(
            Applicability::if_sure(!request.has("open-mode")),
            "Add `--open-mode=append`",
            request.setting("open-mode", "append"),
        ));
    }
    let folder = |name| Some((request.text(name)?.rsplit_once('/')?.0, request.span(name)));
    if let Some((folder, span)) = folder("output")
        .or(folder("error"))
        .filter(|(folder, _)| !matches!(*folder, "" | "." | "/dev" | "/tmp"))
    {
        let outcome = match subject.policy.slurm.version {
            Some(version) if version < Version(23, 2) => "If it is missing, the job fails at once.",
            Some(_) => "If it is missing, Slurm tries to create it.",
            None => {
                "If it is missing, Slurm tries to create it from 23.02 on; before that the job fails."
            }
        };
        findings.push(
            LOG_FOLDER
                .says(format!(
                    "The log is opened before the script runs, so the script cannot create {} in time. {outcome}",
                    code(folder)
                ))
                .at(span),
        );
    }
}
