//! The job of "We run this job": options of `sbatch`, or a size in words.

use crate::engine::check::{Report, check_request};
use crate::engine::fairshare::PlannedJob;
use crate::engine::link::{State, job_input};
use crate::engine::policy::Policy;
use crate::engine::text::{decimal, number};
use crate::engine::units::Duration;
use crate::widgets::wording;

pub const EXAMPLE: &str = "64 cores for 2 days";

#[derive(Clone, Copy, PartialEq)]
pub struct Planned {
    pub job: PlannedJob,
    /// It has GPUs for which the policy gives no rate.
    pub omits_gpus: bool,
}

pub fn read(text: &str, policy: &Policy) -> Result<Planned, String> {
    if let Some(job) = from_words(text) {
        let omits_gpus = false;
        return Ok(Planned { job, omits_gpus });
    }
    let report = report(text, policy);
    from_report(&report).ok_or_else(|| {
        if report.verdict.is_no() {
            let why = wording::headline(&report);
            return format!("{why} Change the job, or type a size such as `{EXAMPLE}`.");
        }
        format!("The cost of this job is not known. Type a size such as `{EXAMPLE}`, or options such as `-p NAME --gpus=4 -t 2-0`.")
    })
}

pub fn report<'a>(text: &str, policy: &'a Policy) -> Report<'a> {
    let options = gpu_options(text);
    let state = State::default().with("paste", options.as_deref().unwrap_or(text));
    let (input, _) = job_input(policy, &state);
    check_request(policy, &input)
}

pub fn in_words(job: PlannedJob) -> String {
    format!(
        "{} cores for {}",
        decimal(job.billing, 6),
        job.length.in_words()
    )
}

/// The count and the time of "4 GPUs for 2 days", if it counts one of `nouns`.
fn size(text: &str, nouns: &[&str]) -> Option<(f64, Duration)> {
    let text = text.to_ascii_lowercase();
    let (size, length) = text.split_once(" for ")?;
    let size = size.trim().trim_end_matches('s');
    let count = nouns.iter().find_map(|noun| size.strip_suffix(noun))?;
    Some((number(count)?, Duration::from_words(length)?))
}

fn from_words(text: &str) -> Option<PlannedJob> {
    let (billing, length) = size(text, &["core", "cpu"])?;
    Some(PlannedJob { billing, length })
}

/// Only the policy knows what a GPU costs, so these go through the checker.
fn gpu_options(text: &str) -> Option<String> {
    let (count, length) = size(text, &["gpu"])?;
    Some(format!(
        "--gpus={} --time={}",
        decimal(count, 2),
        length.0.div_ceil(60)
    ))
}

/// All parts and array tasks, spread over the time of the longest.
fn from_report(report: &Report) -> Option<Planned> {
    let mut omits_gpus = false;
    let mut usage = 0.0;
    let mut length = Duration(0);
    for decision in &report.decisions {
        let tasks = decision.request.array_tasks().unwrap_or(1);
        let time = decision.time()?.value;
        let trial = decision.trial()?;
        omits_gpus |= trial.charge.as_ref().is_ok_and(|charge| charge.omits_gpus);
        usage += trial.cost?.rate.most * tasks as f64 * time.seconds();
        length = length.max(time);
    }
    let can_run = !report.verdict.is_no() && length.0 > 0 && length != Duration::UNLIMITED;
    let job = PlannedJob {
        billing: usage / length.seconds(),
        length,
    };
    can_run.then_some(Planned { job, omits_gpus })
}
