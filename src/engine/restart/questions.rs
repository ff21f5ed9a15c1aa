//! The four questions about restarting, and the reader's answers.

use std::fmt;

/// A hazard is shown under the question that it speaks against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Can it run again from the top, with nothing doubled or damaged?
    Rerun,
    /// Are its inputs and finished outputs still there after an interruption?
    Storage,
    /// Can it tell finished work from unfinished?
    HalfWritten,
    /// Has it a time limit and `--requeue`? The options tell, so no hazard belongs here.
    Flags,
}

impl Question {
    pub const ALL: [Self; 4] = [Self::Rerun, Self::Storage, Self::HalfWritten, Self::Flags];

    /// The job's options answer the last.
    pub const FOR_THE_READER: [Self; 3] = [Self::Rerun, Self::Storage, Self::HalfWritten];

    /// As readers count them.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Rerun => {
                "Can it be stopped at any moment and run again from the top, with no damaged or doubled results?"
            }
            Self::Storage => {
                "Do its inputs and finished outputs live on storage that outlasts the job?"
            }
            Self::HalfWritten => "Can it tell a finished file from a half-written one?",
            Self::Flags => "Does it have a time limit, and ask for `--requeue`?",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Rerun => {
                "No for anything that appends to a result, sends something out, serves a database, controls an instrument or works in real time."
            }
            Self::Storage => {
                "Project, home and shared scratch storage do. The node's own disk is wiped when the job stops."
            }
            Self::HalfWritten => {
                "Yes if it renames outputs into place, works in a folder named by the job id, or resumes from checkpoints."
            }
            Self::Flags => "The job's own options answer this one.",
        }
    }

    /// Why a no matters.
    pub fn stake(self) -> &'static str {
        match self {
            Self::Rerun => {
                "A stopped job starts again from its first line, so whatever it had already done happens twice."
            }
            Self::Storage => {
                "The node's own disk is wiped when the job stops, so whatever is kept only there is lost."
            }
            Self::HalfWritten => {
                "A stop can cut a file short, and the next run would take it for a finished result."
            }
            Self::Flags => "Without `--requeue`, a stopped job may never run again.",
        }
    }

    /// How to turn a no into a yes.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Rerun => {
                "Have each run write its results anew or resume from a checkpoint, and move steps that must happen only once into a job of their own."
            }
            Self::Storage => {
                "Keep inputs on project, home or shared scratch storage, and copy each output there as soon as it is finished."
            }
            Self::HalfWritten => {
                "Write each output under a temporary name, and rename it with `mv` once it is complete."
            }
            Self::Flags => "Submit it with `sbatch`, `--time` and `--requeue`.",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Answers([Option<bool>; Question::ALL.len()]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswersError {
    TooMany,
    UnknownLetter,
}

impl fmt::Display for AnswersError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::TooMany => "there are only four questions",
            Self::UnknownLetter => "each letter must be y, n or -",
        })
    }
}

impl std::error::Error for AnswersError {}

impl Answers {
    /// One letter a question: `y`, `n` or `-`.
    pub fn parse(letters: &str) -> Result<Self, AnswersError> {
        let mut answers = Self::default();
        let mut questions = Question::ALL.into_iter();
        for letter in letters.trim().chars() {
            let answer = match letter.to_ascii_lowercase() {
                'y' => Some(true),
                'n' => Some(false),
                '-' => None,
                _ => return Err(AnswersError::UnknownLetter),
            };
            answers = answers.with(questions.next().ok_or(AnswersError::TooMany)?, answer);
        }
        Ok(answers)
    }

    /// Empty if nothing is answered.
    pub fn letters(self) -> String {
        if self == Self::default() {
            return String::new();
        }
        let letter = |answer| match answer {
            Some(true) => 'y',
            Some(false) => 'n',
            None => '-',
        };
        self.0.into_iter().map(letter).collect()
    }

    pub fn to(self, question: Question) -> Option<bool> {
        *self.0.get(question as usize)?
    }

    pub fn with(mut self, question: Question, answer: Option<bool>) -> Self {
        if let Some(slot) = self.0.get_mut(question as usize) {
            *slot = answer;
        }
        self
    }

    pub fn has_no(self) -> bool {
        self.0.contains(&Some(false))
    }

    /// Yes to those that the reader answers, and no denial of the last.
    pub fn vouch(self) -> bool {
        let is_answered = |question| self.to(question).is_some();
        Question::FOR_THE_READER.into_iter().all(is_answered) && !self.has_no()
    }
}
