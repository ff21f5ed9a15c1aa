//! Reads `scontrol show job`, on many lines or on one.

use super::listed::Listed;
use super::{Explanation, Reader};
use crate::engine::aftermath::messages::Outlook;
use crate::engine::aftermath::public_name;
use crate::engine::aftermath::sacct::exit_code;
use crate::engine::check::{Input, check_request};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::routing::{limits, time};
use crate::engine::table::filled_lines;
use crate::engine::text::before;
use crate::engine::units::{Duration, Memory};

/// Of the waiting jobs, this many are held against the policy.
const MOST_CHECKED: usize = 50;
/// The QOS that Slurm gives where a site has set up none, and how it prints no QOS at all.
const PLAIN_QOS: &[&str] = &["normal", "(null)", ""];

/// A job's fields. The first of a name counts, since its command line comes later and can hold anything.
#[derive(Default)]
struct Record<'t>(Vec<(&'t str, &'t str)>);

impl<'t> Record<'t> {
    fn get(&self, key: &str) -> &'t str {
        let mut fields = self.0.iter();
        let found = fields.find(|(its, _)| its.eq_ignore_ascii_case(key));
        found.map_or("", |&(_, value)| value)
    }

    fn count(&self, key: &str) -> Option<u64> {
        before(self.get(key), '-').parse().ok()
    }
}

impl<'a> Reader<'a> {
    pub(super) fn read_scontrol(&mut self, text: &str) {
        let mut records: Vec<Record> = Vec::new();
        let mut is_in_record = false;
        for line in filled_lines(text) {
            let words = line.text.trim_start_matches(['>', ' ']).split_whitespace();
            let first_key = words.clone().next().and_then(field).map(|(key, _)| key);
            let is = |name: &str| first_key.is_some_and(|key| key.eq_ignore_ascii_case(name));
            if is("JobId") || (is("JobState") && !is_in_record) {
                records.push(Record::default());
                is_in_record = true;
            }
            is_in_record &= first_key.is_some();
            if let Some(record) = records.last_mut().filter(|_| is_in_record) {
                record.0.extend(words.filter_map(field));
                self.taken.insert(line.number);
            }
        }
        records.retain(|record| !record.get("JobState").is_empty());
        for (index, record) in records.iter().enumerate() {
            let Some(mut explanation) = self.explain_listed(&listed(record)) else {
                continue;
            };
            if index < MOST_CHECKED {
                self.hold_against_policy(record, &mut explanation);
            }
            self.waiting.add(explanation);
        }
    }

    /// From the key that `hold_against_policy` has given it.
    pub(super) fn explain_record(&mut self, key: &str) -> Option<Explanation<'a>> {
        let record = Record(key.split(' ').filter_map(field).collect());
        let mut explanation = self.explain_listed(&listed(&record))?;
        self.hold_against_policy(&record, &mut explanation);
        Some(explanation)
    }

    /// Slurm shows the first obstacle that it met, which need not be the limit that the job is over by itself.
    fn hold_against_policy(
        &self,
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
            shared += " QOS=unlisted";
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

fn field(word: &str) -> Option<(&str, &str)> {
    let starts_with_letter = word.starts_with(|c: char| c.is_ascii_alphabetic());
    word.split_once('=').filter(|_| starts_with_letter)
}

fn listed<'t>(record: &Record<'t>) -> Listed<'t> {
    Listed {
        id: record.get("JobId"),
        partition: record.get("Partition"),
        state: record.get("JobState").to_ascii_uppercase(),
        reason: record.get("Reason").replace('_', " "),
        exit: exit_code(record.get("ExitCode")).unwrap_or(0),
    }
}
