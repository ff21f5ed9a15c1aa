//! The answer as a link holds it: one line for each explanation, in the answer's order.
//!
//! The lines are read back as they stand. Read as a log, they would explain each other in ways that the paste did not.

use super::explanation::REFUSED;
use super::site::{SITE, SiteMessages};
use super::squeue::is_job_id;
use super::{Explanation, Reader, Unknown, Waiting};
use crate::engine::aftermath::messages::{self, Role, plain};
use crate::engine::table::filled_lines;

/// A line is this, a sentence for the reader, a key, and perhaps jobs.
const START: &str = "# From a link: ";
const SEPARATOR: &str = " · ";
const JOBS: &str = " · jobs ";
/// The ends of keys whose line gave them another role than the table does.
const ROLES: [(&str, Role); 2] = [(", fatal", Role::Fault), (", perhaps", Role::Hint)];
/// The keys of counts.
const RUNNING: &str = "running";
const UNKNOWN: &str = "unknown";
const CUT: &str = "cut";

impl Waiting<'_> {
    /// Lines that are explained alike, and have none of the reader's text but the jobs' numbers.
    pub fn anonymous(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.explanations.iter().map(line_of).collect();
        if let Some(first) = self.unknown.first() {
            let key = if first.is_cut { CUT } else { UNKNOWN };
            let count = self.unexplained_jobs;
            lines.push(format!(
                "{START}A reason was not explained.{SEPARATOR}{key} {count}"
            ));
        }
        if self.running > 0 || (self.is_list && lines.is_empty()) {
            let count = self.running;
            lines.push(format!(
                "{START}The number of jobs that run.{SEPARATOR}{RUNNING} {count}"
            ));
        }
        lines
    }
}

fn line_of(explanation: &Explanation) -> String {
    let meaning = explanation.meaning.replace(['·', '\n', '\r'], " ");
    let mut line = format!("{START}{meaning}{SEPARATOR}{}", explanation.key);
    let usual = messages::named(explanation.name).map(|message| message.role);
    for (end, role) in ROLES {
        if explanation.role == role && usual.is_some_and(|usual| usual != role) {
            line += end;
        }
    }
    let ids = explanation.jobs.iter().map(String::as_str);
    let ids: Vec<&str> = ids.filter(|id| is_job_id(id)).collect();
    if !ids.is_empty() {
        line += &format!("{JOBS}{}", ids.join(" "));
    }
    line
}

impl<'a> Reader<'a> {
    pub(super) fn read_shared(&mut self, text: &str) {
        let site = SiteMessages::of(self.policy);
        for line in filled_lines(text) {
            let rest = line.text.trim().strip_prefix(START);
            let Some((_, rest)) = rest.and_then(|rest| rest.split_once(SEPARATOR)) else {
                continue;
            };
            self.taken.insert(line.number);
            let (key, jobs) = rest.rsplit_once(JOBS).unwrap_or((rest, ""));
            if self.read_count(key).is_none()
                && let Some(mut explanation) = self.by_key(key, &site)
            {
                explanation.jobs = jobs.split_whitespace().map(String::from).collect();
                self.waiting.add(explanation);
            }
        }
    }

    fn read_count(&mut self, key: &str) -> Option<()> {
        let (kind, count) = key.split_once(' ')?;
        let count: u32 = count.parse().ok()?;
        match kind {
            RUNNING => self.waiting.running = count.into(),
            UNKNOWN | CUT => {
                self.waiting.unexplained_jobs = count as usize;
                self.waiting.add_unknown(Unknown {
                    text: "Its words are not in the link.".into(),
                    is_cut: kind == CUT,
                });
            }
            _ => return None,
        }
        self.waiting.is_list = true;
        Some(())
    }

    fn by_key(&mut self, key: &str, site: &SiteMessages<'a>) -> Option<Explanation<'a>> {
        let (first, rest) = key.split_once(' ').unwrap_or((key, ""));
        if first == SITE {
            return site.find(&plain(rest), true);
        }
        if first == REFUSED {
            return self.codes.exactly(rest).map(Explanation::of_refusing_code);
        }
        if first.contains('=') {
            return self.explain_record(key);
        }
        let first = first.trim_end_matches(',');
        let mut explanation = match first.strip_prefix('(') {
            Some(code) => Explanation::of_code(self.codes.in_cell(code.trim_end_matches(')'))?),
            None => Explanation::of(messages::named(first)?),
        };
        if let Some(&(_, role)) = ROLES.iter().find(|(end, _)| key.ends_with(end)) {
            explanation.role = role;
            return Some(explanation);
        }
        Some(explanation.in_partition(self.policy.partition(rest)))
    }
}
