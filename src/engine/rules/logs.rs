//! What happens to the job's log.

use super::Subject;
use crate::engine::finding::{Applicability, Finding, rules};
use crate::engine::policy::Interruption;
use crate::engine::request::Opt;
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
    findings.extend(truncated(subject));
    findings.extend(folder(subject));
}

fn truncated(subject: &Subject) -> Option<Finding> {
    let request = &subject.decision.request;
    let restarts =
        subject.decision.interruption == Interruption::Requeue && request.has(Opt::Requeue);
    let appends = match request.text(Opt::OpenMode) {
        Some(mode) => mode.starts_with(['a', 'A']),
        None => subject.policy.slurm.job_file_append == Some(true),
    };
    let name = request.text(Opt::Output).unwrap_or_default();
    let is_per_attempt = name.contains("%r") && subject.policy.version() >= Version(25, 11);
    if !restarts || appends || is_per_attempt {
        return None;
    }
    let message = "A restart keeps the job id and empties the log. `--open-mode=append` keeps the earlier attempts.";
    let span = request.first_span(&[Opt::Output, Opt::Requeue]);
    Some(LOG_TRUNCATED.says(message).at(span).with_fix(
        Applicability::if_sure(!request.has(Opt::OpenMode)),
        "Add `--open-mode=append`",
        request.with_value(Opt::OpenMode, "append"),
    ))
}

fn folder(subject: &Subject) -> Option<Finding> {
    let request = &subject.decision.request;
    let (option, folder) = [Opt::Output, Opt::Error].into_iter().find_map(|option| {
        let (folder, _) = request.text(option)?.rsplit_once('/')?;
        Some((option, folder))
    })?;
    if matches!(folder, "" | "." | "/dev" | "/tmp") {
        return None;
    }
    let outcome = match subject.policy.slurm.version {
        Some(version) if version < Version(23, 2) => "If it is missing, the job fails at once.",
        Some(_) => "If it is missing, Slurm tries to create it.",
        None => {
            "If it is missing, Slurm tries to create it from 23.02 on; before that the job fails."
        }
    };
    let message = format!(
        "The log is opened before the script runs, so the script cannot create {} in time. {outcome}",
        code(folder)
    );
    Some(LOG_FOLDER.says(message).at(request.span(option)))
}
