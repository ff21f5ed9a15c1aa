//! The job of "We run this job": options of `sbatch`, or a size in words.

use crate::engine::check::{Report, check_request};
use crate::engine::fairshare::PlannedJob;
use crate::engine::link::{State, job_input};
use crate::engine::policy::Policy;
use crate::engine::text::{decimal, number};
use crate::engine::units::Duration;
use crate::widgets::wording;

pub const EXAMPLE: &str = "64 cores for 2 days";

pub fn read(text: &str, policy: &Policy) -> Result<PlannedJob, String> {
    if let Some(job) = from_words(text) {
        return Ok(job);
    }
    let report = report(text, policy);
    from_report(&report).ok_or_else(|| {
        let why = match report.verdict.is_no() {
            true => format!(" {}", wording::headline(&report)),
            false => String::new(),
        };
        format!("Type `{EXAMPLE}`, or the options of a job that can run, with a time limit and a known cost.{why}")
    })
}

pub fn report<'a>(text: &str, policy: &'a Policy) -> Report<'a> {
    let (input, _) = job_input(policy, &State::default().with("paste", text));
    check_request(policy, &input)
}

pub fn in_words(job: PlannedJob) -> String {
    format!(
        "{} cores for {}",
        decimal(job.billing, 6),
        job.length.in_words()
    )
}

fn from_words(text: &str) -> Option<PlannedJob> {
    let text = text.to_ascii_lowercase();
    let (size, length) = text.split_once(" for ")?;
    let size = size.trim().trim_end_matches('s');
    let count = size.strip_suffix("core").or(size.strip_suffix("cpu"))?;
    Some(PlannedJob {
        billing: number(count)?,
        length: Duration::from_words(length)?,
    })
}

/// All parts and array tasks, spread over the time of the longest.
fn from_report(report: &Report) -> Option<PlannedJob> {
    let mut usage = 0.0;
    let mut length = Duration(0);
    for decision in &report.decisions {
        let tasks = decision.request.array_tasks().unwrap_or(1);
        let time = decision.time()?.value;
        usage += decision.trial()?.cost?.rate.most * tasks as f64 * time.seconds();
        length = length.max(time);
    }
    let can_run = !report.verdict.is_no() && length.0 > 0 && length != Duration::UNLIMITED;
    can_run.then(|| PlannedJob {
        billing: usage / length.seconds(),
        length,
    })
}
