//! Finds messages in free text: a job's log, or what a terminal showed.

use super::site::SiteMessages;
use super::weight::{self, Traceback};
use super::{Explanation, Quote, Reader, Unknown};
use crate::engine::aftermath::messages::{self, Code, MESSAGES, Outlook, Role, plain, with_job};
use crate::engine::shell::after_prompt;
use crate::engine::table::filled_lines;
use crate::engine::text::{contains_any, split_while, starts_with_any};

/// In a paste of no more lines than this, the reader has picked out a message, and may have left off its start.
const LINES_OF_AN_EXCERPT: usize = 3;
const WORDS_SEARCHED: usize = 60;
/// These and the next are as `plain` has them.
const SPEAKERS: &[&str] = &[
    "sbatch: ",
    "salloc: ",
    "srun: ",
    "scontrol: ",
    "slurm_load_jobs ",
    "submission failed: ",
    "allocation failure: ",
];
const COMPLAINTS: &[&str] = &["error: ", "fatal: "];
/// Slurm puts this around its line on why it stopped a job or a step.
const STARS: &str = "***";
const STOPS: &[&str] = &["*** job ", "*** step "];

/// A line, or the part of one between two carriage returns.
struct Line<'t> {
    number: usize,
    text: &'t str,
    plain: String,
    is_from_slurm: bool,
    is_in_excerpt: bool,
}

impl<'t> Line<'t> {
    fn new(number: usize, text: &'t str, is_in_excerpt: bool) -> Self {
        let plain = plain(text);
        Self {
            number,
            text,
            is_from_slurm: contains_any(&plain, SPEAKERS),
            plain,
            is_in_excerpt,
        }
    }

    fn is_cut_short(&self) -> bool {
        contains_any(&self.plain, STOPS) && self.plain.matches(STARS).count() == 1
    }

    /// Takes the end of a wrapped line back from the `next`.
    fn rejoin(&mut self, next: &str) {
        let (start, end) = (&self.plain, plain(next));
        if end.contains(STARS) && !contains_any(&end, STOPS) {
            // The break may have split a word, or have taken the place of a space.
            self.plain = format!("{start}{end} {start} {end}");
        }
    }

    /// A command, a comment or a trace can quote any message.
    fn is_input(&self) -> bool {
        let is_command = after_prompt(self.text).is_some_and(|_| !self.is_complaint());
        is_command || starts_with_any(&self.plain, &["#", "+ "])
    }

    fn is_complaint(&self) -> bool {
        contains_any(&self.plain, COMPLAINTS)
    }

    /// Stored links hold a reply's wording in brackets.
    fn may_be_reply(&self) -> bool {
        let first_word = self.plain.split(' ').next().unwrap_or_default();
        let is_from_another = first_word.ends_with(':') && first_word != "error:";
        self.is_from_slurm
            || self.plain.starts_with('(')
            || (self.is_in_excerpt && !is_from_another)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn read_lines(&mut self, text: &str) {
        let site = SiteMessages::of(self.policy);
        let is_excerpt = filled_lines(text).nth(LINES_OF_AN_EXCERPT).is_none();
        let mut unknown = Vec::new();
        let mut is_refusal_explained = false;
        let mut traceback = Traceback::default();
        let mut output = 0;
        let mut lines = filled_lines(text).peekable();
        while let Some(whole) = lines.next() {
            if self.taken.contains(&whole.number) {
                continue;
            }
            for part in whole.text.split('\r') {
                let mut line = Line::new(whole.number, part, is_excerpt);
                if let Some(next) = lines.peek().filter(|_| line.is_cut_short()) {
                    line.rejoin(next.text);
                }
                let mut found = self.explanations_in(&line, &site);
                if traceback.ends_with(line.text) {
                    weight::mark_as_exception(&mut found);
                } else {
                    found.retain_mut(|its| weight::weigh(its, &line.plain));
                }
                if found.is_empty() && line.is_from_slurm && line.is_complaint() {
                    unknown.push((line.number, part));
                }
                output += usize::from(found.is_empty() && !line.is_from_slurm);
                is_refusal_explained &= line.is_from_slurm;
                for mut explanation in found {
                    explanation.output_above = output;
                    is_refusal_explained |= explanation.role == Role::Refusal;
                    if explanation.role != Role::GeneralRefusal || !is_refusal_explained {
                        self.add_from(&line, explanation);
                    }
                }
            }
        }
        self.add_unknown_complaints(&unknown);
        self.refuse_limits();
    }

    fn add_from(&mut self, line: &Line, mut explanation: Explanation<'a>) {
        explanation.position = line.number;
        if explanation.role != Role::Pending {
            explanation.quote = Some(Quote::of(line.number, line.text));
        }
        if let Some(id) = job_in(&line.plain) {
            explanation.remedy = with_job(&explanation.remedy, id);
        }
        self.waiting.add(explanation);
    }

    fn explanations_in(&self, line: &Line, site: &SiteMessages<'a>) -> Vec<Explanation<'a>> {
        if line.is_input() {
            // People note a reason beside their command.
            let noted = self
                .by_wording(line)
                .filter(|its| its.role == Role::Pending);
            return Vec::from_iter(noted);
        }
        let own = site.find(&line.plain, line.may_be_reply());
        // The site's words replace ours, but do not undo that Slurm stopped the job.
        let stands = |known: &Explanation| own.is_none() || known.role <= Role::Interruption;
        let known = self.known_in(line).filter(stands);
        own.into_iter().chain(known).collect()
    }

    fn known_in(&self, line: &Line) -> Option<Explanation<'a>> {
        let explanation = self.by_wording(line).or_else(|| self.by_code(line))?;
        // Every stop of a job starts with the words of a cancellation.
        if explanation.name == "cancelled" && line.is_cut_short() {
            return messages::named("cut-short").map(Explanation::of);
        }
        if explanation.role != Role::Pending {
            return Some(explanation);
        }
        let mut words = line.text.split([' ', '=']).take(WORDS_SEARCHED);
        Some(explanation.in_partition(words.find_map(|word| self.policy.partition(word))))
    }

    fn by_wording(&self, line: &Line) -> Option<Explanation<'a>> {
        let may_be_reply = line.may_be_reply();
        let counts = |owner: usize| {
            may_be_reply || MESSAGES.get(owner).is_some_and(|its| !its.role.is_reply())
        };
        let message = MESSAGES.get(self.wordings.find(&line.plain, &counts)?)?;
        // A refusal's code can share a line with the words that close it.
        let is_general = message.role == Role::GeneralRefusal;
        let refusing_code = is_general.then(|| self.code_in(line)).flatten();
        Some(refusing_code.map_or_else(|| Explanation::of(message), Explanation::of_refusing_code))
    }

    fn by_code(&self, line: &Line) -> Option<Explanation<'a>> {
        let code = self.code_in(line)?;
        Some(match line.is_from_slurm && line.is_complaint() {
            true => Explanation::of_refusing_code(code),
            false => Explanation::of_code(code),
        })
    }

    /// Some codes are everyday words, so one counts only where a reason would stand.
    fn code_in(&self, line: &Line) -> Option<Code> {
        let mut previous = "";
        for word in line.text.split_whitespace().take(WORDS_SEARCHED) {
            let value = word.strip_prefix("Reason=");
            let bare = value.unwrap_or(word);
            let bare = bare.trim_matches(|c: char| !c.is_ascii_alphanumeric());
            let is_bracketed = word.starts_with('(') && word.ends_with([')', ',']);
            let is_introduced = value.is_some()
                || previous.eq_ignore_ascii_case("reason:")
                || (line.is_from_slurm && previous.eq_ignore_ascii_case("error:"));
            let is_picked_out = line.is_in_excerpt
                && (is_bracketed || line.plain.eq_ignore_ascii_case(bare) || is_camel_case(bare));
            if is_bracketed && previous.is_empty() {
                return self.codes.in_cell(bare);
            }
            let is_unmistakable = is_bracketed && is_camel_case(bare);
            if (is_introduced || is_picked_out || is_unmistakable)
                && let Some(code) = self.codes.exactly(bare)
            {
                return Some(code);
            }
            previous = word;
        }
        None
    }

    /// Beside a known cause they are mostly the rest of its message.
    fn add_unknown_complaints(&mut self, lines: &[(usize, &str)]) {
        let mut known = self.waiting.explanations.iter();
        if known.any(|its| its.role < Role::GeneralRefusal) {
            return;
        }
        for &(number, text) in lines {
            self.waiting.add_unknown(Unknown {
                text: Quote::of(number, text).text,
                is_cut: false,
            });
        }
    }

    /// A limit's bare code above a refusal is its ground, and no reason to wait.
    fn refuse_limits(&mut self) {
        let all = &mut self.waiting.explanations;
        let is_closing = |its: &&Explanation| its.role == Role::GeneralRefusal;
        let closing: Vec<usize> = all
            .iter()
            .filter(is_closing)
            .map(|its| its.position)
            .collect();
        let mut explained = Vec::new();
        for explanation in all.iter_mut() {
            let (position, next) = (explanation.position, explanation.position + 1);
            if position > 0
                && closing.contains(&next)
                && explanation.outlook != Outlook::NotQueued
                && let Some(code) = self.codes.exactly(explanation.reason)
            {
                *explanation = Explanation::of_refusing_code(code);
                explanation.position = position;
                explained.push(next);
            }
        }
        all.retain(|its| !explained.contains(&its.position));
    }
}

/// The job's number, where Slurm puts it into a line of the log.
fn job_in(line: &str) -> Option<&str> {
    let marks = ["*** job ", "*** step ", "stepid=", "/job"];
    let rest = marks
        .iter()
        .find_map(|mark| Some(line.split_once(mark)?.1))?;
    let number = split_while(rest, |c| c.is_ascii_digit()).0;
    let is_slurms = !line.contains("/job") || line.contains("/slurm_script");
    is_slurms.then_some(number.trim_start_matches('0'))
}

fn is_camel_case(word: &str) -> bool {
    word.chars().skip(1).any(|c| c.is_ascii_uppercase())
        && word.chars().any(|c| c.is_ascii_lowercase())
}
