//! Finds a pending reason or an error message of Slurm's in a line.

mod known;

use crate::engine::text::glob_matches;
use known::REASONS;

/// How much of a line is searched.
const BYTES_SEARCHED: usize = 2000;
const WORDS_SEARCHED: usize = 200;
/// No code is shorter than `None`.
const SHORTEST_CODE: usize = 4;
/// What Slurm prints in front of a code, in lower case.
const CODE_LEADS: &[&str] = &["(", "reason=", "reason: ", "error: "];
/// How the code of a limit starts, in lower case.
const LIMIT_STARTS: &[&str] = &["qos", "assoc", "max"];

/// Why a job waits or was refused.
#[derive(Debug)]
pub struct Reason {
    pattern: Pattern,
    topic: Option<Topic>,
    pub outlook: Outlook,
    pub meaning: &'static str,
    pub remedy: &'static str,
}

/// How Slurm words a reason. Case does not count.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    /// Words that may stand anywhere in a line.
    Phrase(&'static str),
    /// One word.
    Code(&'static str),
    /// A family of the codes of limits. `*` stands for any letters.
    Limit(&'static str),
}

/// Whether waiting helps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Helps,
    MayHelp,
    Useless,
    Refused,
}

impl Outlook {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Helps => "Waiting will help.",
            Self::MayHelp => "Waiting may help.",
            Self::Useless => "Waiting will not help.",
            Self::Refused => "The job was refused, so waiting will not help.",
        }
    }
}

/// The part of a cluster's policy that bears on a reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    TimeLimits,
    Partitions,
    UserLimits,
    GroupLimits,
    Preemption,
    FairShare,
}

/// What is known of the text that is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The cell in which `squeue` prints a reason, so any word of it may be one.
    ReasonCell,
    /// Any line. Everyday words such as "Priority" count only where a reason would stand.
    FreeText,
}

/// A reason as one line has it.
#[derive(Clone, Debug)]
pub struct Found {
    pub reason: &'static Reason,
    /// Slurm's own words, without any name in them.
    pub words: String,
}

impl Found {
    pub fn topic(&self) -> Option<Topic> {
        match self.reason.pattern {
            Pattern::Limit(_) => whose_limit(&self.words),
            Pattern::Phrase(_) | Pattern::Code(_) => self.reason.topic,
        }
    }
}

/// Slurm builds a limit's code from parts, one of which says whom it binds.
fn whose_limit(code: &str) -> Option<Topic> {
    let code = code.to_ascii_lowercase();
    if code.contains("peruser") {
        Some(Topic::UserLimits)
    } else if code.contains("peraccount") || code.contains("grp") {
        Some(Topic::GroupLimits)
    } else {
        None
    }
}

/// The first known reason that the line has.
pub fn find(line: &str, source: Source) -> Option<Found> {
    let search = Search::new(line, source);
    REASONS.iter().find_map(|reason| {
        let words = search.find(reason.pattern)?.to_owned();
        Some(Found { reason, words })
    })
}

/// Whether `find` would find a reason in this line of free text.
pub(super) fn is_in_line(line: &str) -> bool {
    let search = Search::new(line, Source::FreeText);
    PATTERNS
        .iter()
        .any(|&pattern| search.find(pattern).is_some())
}

/// The patterns alone, so that the job checker can tell a reason without downloading what each
/// one means.
#[expect(clippy::indexing_slicing, reason = "runs at compile time")]
static PATTERNS: [Pattern; REASONS.len()] = {
    let mut patterns = [Pattern::Code(""); REASONS.len()];
    let mut index = 0;
    while index < REASONS.len() {
        patterns[index] = REASONS[index].pattern;
        index += 1;
    }
    patterns
};

/// A line, made ready to be compared with every pattern.
struct Search<'a> {
    lower_line: String,
    /// The words that could be codes.
    candidates: Vec<Word<'a>>,
}

struct Word<'a> {
    printed: &'a str,
    lower: String,
}

impl<'a> Search<'a> {
    fn new(line: &'a str, source: Source) -> Self {
        let start = line.get(..BYTES_SEARCHED).unwrap_or(line);
        let lower_line = start.to_ascii_lowercase();
        let candidates = line
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| word.len() >= SHORTEST_CODE)
            .take(WORDS_SEARCHED)
            .map(|printed| Word {
                printed,
                lower: printed.to_ascii_lowercase(),
            })
            .filter(|word| {
                source == Source::ReasonCell
                    || word.stands_as_a_code(&lower_line)
                    || word.is_spelled_as_a_code(line)
            })
            .collect();
        Self {
            lower_line,
            candidates,
        }
    }

    /// The words that fit the pattern.
    fn find(&self, pattern: Pattern) -> Option<&'a str> {
        let mut candidates = self.candidates.iter();
        let word = match pattern {
            Pattern::Phrase(phrase) => {
                let is_there = self.lower_line.contains(&phrase.to_ascii_lowercase());
                return is_there.then_some(phrase);
            }
            Pattern::Code(code) => candidates.find(|word| word.lower.eq_ignore_ascii_case(code)),
            Pattern::Limit(family) => {
                let family = family.to_ascii_lowercase();
                candidates.find(|word| word.names_a_limit() && glob_matches(&family, &word.lower))
            }
        };
        Some(word?.printed)
    }
}

impl Word<'_> {
    fn stands_as_a_code(&self, lower_line: &str) -> bool {
        let follows = |lead| lower_line.contains(&format!("{lead}{}", self.lower));
        lower_line.trim() == self.lower || CODE_LEADS.iter().any(follows)
    }

    /// In camel case, and not the name of a setting.
    fn is_spelled_as_a_code(&self, line: &str) -> bool {
        let word = self.printed;
        let is_camel_case = word.chars().skip(1).any(|c| c.is_ascii_uppercase())
            && word.chars().any(|c| c.is_ascii_lowercase());
        is_camel_case && word != "TimeLimit" && !line.contains(&format!("{word}="))
    }

    /// A job's name can fit a wildcard too, and would then be shown and shared as a reason.
    fn names_a_limit(&self) -> bool {
        LIMIT_STARTS
            .iter()
            .any(|start| self.lower.starts_with(start))
    }
}
