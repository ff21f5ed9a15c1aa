//! The finding of a rule that refuses a job, and what the reader can change.

use super::reading::Reading;
use super::{options, words};
use crate::engine::finding::{Edit, Finding, Rule, Verdict, rules};
use crate::engine::policy::SiteRule;
use crate::engine::policy::rule::{Amount, Demand, JobOpt, Test};
use crate::engine::request::Opt;
use crate::engine::routing::time::{self, SUBMIT_RULE};
use crate::engine::text::Span;
use crate::engine::units::Duration;

rules! {
    /// A site can add rules of its own, which run when a job is submitted. `sinfo` does not show them. The message is
    /// the site's, and says what to change.
    SITE_RULE = "site-rule", Error, AgainstPolicy, "A rule of the site refuses this job.";
    /// Only a job submitted with sbatch can be stopped and started again, so some partitions take nothing else. Put the
    /// commands in a script and submit it with `sbatch`, or use another partition.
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
    /// This partition lends out CPUs only. Leave out the GPU request, or use a partition for GPU jobs.
    CPU_ONLY = "cpu-only", Error, AgainstPolicy, "This partition is for jobs without GPUs.";
    /// Name the account to charge with `--account`. `sshare -U` lists yours.
    ACCOUNT_REQUIRED = "account-required", Error, AgainstPolicy, "This partition needs `--account`.";
}

/// Without them, the job would mean something else, or only the reader knows what to put in their place.
const NEVER_REMOVED: &[JobOpt] = &[JobOpt::NoRequeue, JobOpt::Dependency, JobOpt::Array];

pub(super) fn finding(rule: &SiteRule, reading: Reading) -> Finding {
    let demand = rule.demand();
    let message = words::sentences(&[
        &rule.message_for(reading.partition.unwrap_or_default()),
        &circumstances(rule, reading),
        words::standing(rule),
    ]);
    let finding = kind(demand)
        .says(message)
        .at(cause(rule, reading).or(reading.case.request.span(Opt::Partition)))
        .see(&docs(rule, reading));
    let finding = with_fixes(finding, rule, reading);
    if rule.is_in_force() {
        finding
    } else {
        finding.making(Verdict::Runs)
    }
}

fn kind(demand: Option<Demand>) -> &'static Rule {
    match demand {
        Some(Demand::Batch) => &BATCH_ONLY,
        Some(Demand::Option(JobOpt::Time)) => &TIME_REQUIRED,
        Some(Demand::Option(JobOpt::Requeue)) => &REQUEUE_REQUIRED,
        Some(Demand::Option(JobOpt::Account)) => &ACCOUNT_REQUIRED,
        Some(Demand::Gpu) => &GPU_REQUIRED,
        Some(Demand::NoGpu) => &CPU_ONLY,
        Some(Demand::TimeAtMost(_)) => &SUBMIT_RULE,
        Some(Demand::Option(_)) | None => &SITE_RULE,
    }
}

fn docs(rule: &SiteRule, reading: Reading) -> Option<String> {
    let of_partition = || reading.described_partition()?.docs.clone();
    rule.docs.clone().or_else(of_partition)
}

/// Where the option stands that makes the rule fire.
pub(super) fn cause(rule: &SiteRule, reading: Reading) -> Option<Span> {
    let request = reading.case.request;
    if forbids_requeue(rule, reading) {
        return request.span(Opt::NoRequeue);
    }
    let mut faults = rule.tests().filter(|test| !test.is_scope());
    faults.find_map(|test| request.first_span(&options::behind(test)))
}

fn forbids_requeue(rule: &SiteRule, reading: Reading) -> bool {
    rule.demand() == Some(Demand::Option(JobOpt::Requeue))
        && reading.case.request.has(Opt::NoRequeue)
}

/// What the site's fixed message cannot say of this very job.
fn circumstances(rule: &SiteRule, reading: Reading) -> String {
    if forbids_requeue(rule, reading) {
        return "This job forbids that. If it must not restart, or a workflow manager retries it, use another partition.".into();
    }
    let mut said = Vec::new();
    for test in rule.tests() {
        let Test::Within(amount, _) = test else {
            continue;
        };
        let value = reading.amount(amount).unwrap_or_default();
        let Some(value) = value.filter(|&value| value > 0.0) else {
            continue;
        };
        let lead = match amount {
            Amount::Time => time::asks(reading.case),
            _ => "The job asks for",
        };
        let sentence = format!("{lead} {}.", words::amount(amount, value));
        if !said.contains(&sentence) {
            said.push(sentence);
        }
    }
    let shown = reading.described_partition().and_then(|its| its.max_time);
    if let (Some(Demand::TimeAtMost(cap)), Some(shown)) = (rule.demand(), shown)
        && shown.value > cap
    {
        let shown = time::in_words(shown);
        said.push(format!(
            "`sinfo` shows {shown}, because it cannot see that rule."
        ));
    }
    said.join(" ")
}

fn with_fixes(finding: Finding, rule: &SiteRule, reading: Reading) -> Finding {
    let request = reading.case.request;
    let finding = match rule.demand() {
        Some(Demand::Option(JobOpt::Time)) => {
            let edits = request.with_value(Opt::Time, "00:30:00");
            finding.offer("Ask for 30 minutes", edits)
        }
        Some(Demand::Option(JobOpt::Requeue)) if request.is_batch() => {
            if request.has(Opt::NoRequeue) {
                return finding;
            }
            finding.propose("Add `--requeue`", request.with_flag(Opt::Requeue))
        }
        Some(Demand::Gpu) => finding.offer("Ask for one GPU", request.with_value(Opt::Gpus, "1")),
        Some(Demand::TimeAtMost(cap)) => with_shorter_time(finding, cap, reading),
        _ => finding,
    };
    with_fewer_or_more_options(finding, rule, reading)
}

fn with_shorter_time(finding: Finding, cap: Duration, reading: Reading) -> Finding {
    let partition = reading.described_partition();
    let limit = partition.and_then(|partition| reading.case.policy.time_limit(partition));
    let limit = limit.map_or(cap, |limit| limit.value.min(cap));
    time::offering(reading.case, finding, limit)
}

/// To leave out what the rule objects to, or to take the whole nodes for which it makes an exception.
fn with_fewer_or_more_options(mut finding: Finding, rule: &SiteRule, reading: Reading) -> Finding {
    let request = reading.case.request;
    let mut given = rule.when.given.iter();
    let objected = given.find(|&&option| options::has(reading.case, option));
    if let Some(&option) = objected.filter(|option| !NEVER_REMOVED.contains(option))
        && rule
            .when
            .tests()
            .iter()
            .filter(|test| !test.is_scope())
            .count()
            == 1
        && let Some(setting) = request.first(options::spellings(option))
        && setting.origin.is_an_option()
        && !request.is_imposed(setting.option)
    {
        let label = format!("Remove `{}`", setting.option);
        finding = finding.offer(label, vec![Edit::new(setting.span, "")]);
    }
    let excuses = |test| matches!(test, Test::Given(all) if all.contains(&JobOpt::Exclusive));
    let mut exceptions = rule.unless.iter();
    let is_excused = exceptions.any(|exception| exception.tests().into_iter().all(excuses));
    if (is_excused || rule.when.absent.contains(&JobOpt::Exclusive))
        && !request.has_any(Opt::Exclusive.rivals())
    {
        finding = finding.offer("Add `--exclusive`", request.with_flag(Opt::Exclusive));
    }
    finding
}
