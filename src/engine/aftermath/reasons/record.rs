//! A job's fields under the names that `scontrol` gives them, and whether it is over a limit by itself.

use super::listed::Listed;
use super::{Explanation, Reader};
use crate::engine::aftermath::messages::{self, Outlook};
use crate::engine::aftermath::public_name;
use crate::engine::aftermath::sacct::exit_code;
use crate::engine::check::{Input, check_request};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::routing::{limits, time};
use crate::engine::text::before;
use crate::engine::units::{Duration, Memory};

/// This many waiting jobs are held against the policy. Any more are left open.
const MOST_CHECKED: usize = 500;
/// The QOS that Slurm gives where a site has set up none, and how it prints no QOS at all.
const PLAIN_QOS: &[&str] = &["normal", "(null)", ""];
/// Stands for a QOS that the policy lacks, or the output does not show.
pub(super) const UNLISTED_QOS: &str = "unlisted";

/// A job's fields. The first of a name counts, since its command line comes later and can hold anything.
#[derive(Default)]
pub(super) struct Record<'t>(pub Vec<(&'t str, &'t str)>);

impl<'t> Record<'t> {
    pub fn get(&self, key: &str) -> &'t str {
        let mut fields = self.0.iter();
        let found = fields.find(|(its, _)| its.eq_ignore_ascii_case(key));
        found.map_or("", |&(_, value)| value)
    }

    fn count(&self, key: &str) -> Option<u64> {
        before(self.get(key), '-').parse().ok()
    }

    pub fn listed(&self) -> Listed<'t> {
        Listed {
            id: self.get("JobId"),
            partition: self.get("Partition"),
            state: self.get("JobState").to_ascii_uppercase(),
            reason: self.get("Reason").replace('_', " "),
            exit: exit_code(self.get("ExitCode")).unwrap_or(0),
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn add_held_against_policy(&mut self, job: &Listed, record: &Record) {
        if let Some(mut explanation) = self.explain_listed(job) {
            self.hold_against_policy(record, &mut explanation);
            self.waiting.add(explanation);
        }
    }

    /// From the key that `hold_against_policy` has given it.
    pub(super) fn explain_record(&mut self, key: &str) -> Option<Explanation<'a>> {
        let record = Record(key.split(' ').filter_map(field).collect());
        let mut explanation = self.explain_listed(&record.listed())?;
        self.hold_against_policy(&record, &mut explanation);
        Some(explanation)
    }

    /// Slurm shows the first obstacle that it met, which need not be the limit that the job is over by itself.
    fn hold_against_policy(
        &mut self,
        record: &Record,
        explanation: &mut Explanation<'a>,
    ) -> Option<()> {
        let is_pending = record.get("JobState").eq_ignore_ascii_case("PENDING");
        if !is_pending || !matches!(explanation.outlook, Outlook::Helps | Outlook::MayHelp) {
            return None;
        }
        let partition = public_name(explanation.partition?);
        let time = Duration::from_slurm(record.get("TimeLimit"))?;
        let (nodes, cpus) = (record.count("NumNodes")?, record.count("NumCPUs")?);
        let mut paste =
            format!("--partition={partition} --time={time} --nodes={nodes} --ntasks={cpus}");
        let mut shared = format!(
            "JobState=PENDING Reason={} Partition={partition} TimeLimit={time} NumNodes={nodes} NumCPUs={cpus}",
            explanation.reason.replace(' ', "_")
        );
        let qos = self.policy.find_qos(record.get("QOS"));
        let is_qos_known = qos.is_some() || PLAIN_QOS.contains(&record.get("QOS"));
        if let Some(qos) = qos {
            paste += &format!(" --qos={}", qos.name);
            shared += &format!(" QOS={}", qos.name);
        } else if !is_qos_known {
            shared += &format!(" QOS={UNLISTED_QOS}");
        }
        for (key, option) in [
            ("MinMemoryNode", "--mem"),
            ("MinMemoryCPU", "--mem-per-cpu"),
        ] {
            if let Some(memory) = Memory::from_slurm(record.get(key)) {
                paste += &format!(" {option}={memory}");
                shared += &format!(" {key}={memory}");
            }
        }
        if self
            .waiting
            .explanations
            .iter()
            .any(|its| its.key == shared)
        {
            // It joins that one.
            explanation.key = shared;
            return Some(());
        }
        self.checks += 1;
        if self.checks > MOST_CHECKED {
            *explanation = Explanation {
                jobs: std::mem::take(&mut explanation.jobs),
                ..Explanation::of(messages::named("not-checked")?)
            };
            return None;
        }
        let input = Input {
            paste,
            ..Input::default()
        };
        let findings = check_request(self.policy, &input).findings;
        let is_over_limit = |its: &&Finding| its.verdict.is_no() && is_about_limits(its);
        let finding = findings.iter().find(is_over_limit)?;
        // Another QOS has other limits, and a job in the queue has got past the site's submit rules.
        let (outlook, remedy) = match is_qos_known && finding.verdict != Verdict::AgainstPolicy {
            true => (Outlook::Useless, "Cancel it, and submit a smaller job."),
            false => (
                Outlook::Unknown,
                "Unless you were granted an exception or a QOS for this, cancel it and submit a smaller job.",
            ),
        };
        explanation.here = Some(finding.message.clone());
        explanation.outlook = outlook;
        explanation.remedy = remedy.into();
        explanation.key = shared;
        Some(())
    }
}

fn is_about_limits(finding: &Finding) -> bool {
    let mut rules = limits::RULES.iter().chain(time::RULES);
    rules.any(|rule| finding.is(rule))
}

pub(super) fn field(word: &str) -> Option<(&str, &str)> {
    let starts_with_letter = word.starts_with(|c: char| c.is_ascii_alphabetic());
    word.split_once('=').filter(|_| starts_with_letter)
}
