//! The pending reasons, errors, log messages and endings that are known. `messages.txt` holds them all.

mod search;

pub use search::{Index, plain};

/// A shell reports a signal as this much more than its number.
pub const SIGNAL_OFFSET: u32 = 128;
/// No reason is cut shorter than this and still says something.
const SHORTEST_CUT_CODE: usize = 4;
/// The width of a column of `squeue -O`, which puts no space before the next.
const USUAL_WIDTH: usize = 20;

pub static MESSAGES: &[Message] = include!(concat!(env!("OUT_DIR"), "/messages.rs"));

/// Its lists are single strings, which take less room in the download.
#[derive(Debug)]
pub struct Message {
    /// Stable: links hold it.
    pub name: &'static str,
    pub role: Role,
    pub outlook: Outlook,
    pub topic: Option<Topic>,
    wordings: &'static str,
    codes: &'static str,
    states: &'static str,
    exits: &'static [u32],
    /// The name of the message that it is a mere side effect of, or empty.
    pub unless: &'static str,
    pub cause: &'static str,
    pub remedy: &'static str,
    /// In place of `remedy` if the job was refused, or empty.
    pub if_refused: &'static str,
    /// A heading in place of its first wording, or empty.
    pub title: &'static str,
}

/// What a message tells. Of several in one paste, the earliest role is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Slurm ended the job.
    Ending,
    /// Slurm stopped the job, and may have started it again.
    Interruption,
    Refusal,
    /// Slurm could not be reached.
    Unanswered,
    /// An error that names its cause.
    Fault,
    /// A signal of the program's own making.
    Crash,
    /// What also follows when Slurm stops a job, and is then left out.
    Echo,
    /// What closes a refusal, and is left out if the line above says more.
    GeneralRefusal,
    /// An error that is often harmless.
    Hint,
    /// What follows from any of the above but a hint, and is then left out.
    Symptom,
    Pending,
    Note,
}

impl Role {
    /// Whether only `sbatch`, `salloc` and `srun` say it. Other programs use the same words for their own faults.
    pub fn is_reply(self) -> bool {
        matches!(
            self,
            Self::Refusal | Self::GeneralRefusal | Self::Unanswered | Self::Note
        )
    }

    pub fn is_of_a_run(self) -> bool {
        !self.is_reply() && self != Self::Pending
    }
}

/// Whether waiting helps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    Refused,
    Useless,
    MayHelp,
    Unknown,
    Helps,
    /// It is not about a job in the queue.
    NotQueued,
}

impl Outlook {
    pub fn in_words(self) -> Option<&'static str> {
        Some(match self {
            Self::Helps => "Waiting will help.",
            Self::MayHelp => "Waiting may help.",
            Self::Useless => "Waiting will not help.",
            Self::Refused => "The job was refused, so waiting will not help.",
            Self::Unknown => "This text cannot show whether it will start.",
            Self::NotQueued => return None,
        })
    }
}

/// The part of a cluster's policy that bears on a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    TimeLimits,
    Partitions,
    UserLimits,
    GroupLimits,
    Preemption,
    FairShare,
}

/// One of Slurm's codes for a reason, as the table spells it.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub word: &'static str,
    pub message: &'static Message,
}

impl Message {
    pub fn wordings(&self) -> impl Iterator<Item = &'static str> {
        self.wordings.lines()
    }

    pub fn states(&self) -> impl Iterator<Item = &'static str> {
        self.states.split_whitespace()
    }
}

pub fn named(name: &str) -> Option<&'static Message> {
    MESSAGES.iter().find(|message| message.name == name)
}

/// A remedy with the job's number in its commands. Of a range of tasks or a cut id, that of the array.
pub fn with_job(remedy: &str, id: &str) -> String {
    let is_whole = id.chars().all(|c| c.is_ascii_digit() || c == '_');
    let number = match id.split_once('_') {
        Some((array, _)) if !is_whole => array,
        _ => id,
    };
    match number.starts_with(|c: char| c.is_ascii_digit()) && !number.ends_with('+') {
        true => remedy.replace(" JOBID", &format!(" {number}")),
        false => remedy.into(),
    }
}

/// In capitals, in full or as `squeue` shortens it.
pub fn of_state(state: &str) -> Option<&'static Message> {
    let has_it = |message: &&Message| message.states().any(|its| its == state);
    MESSAGES.iter().find(has_it)
}

pub fn of_exit(code: u32) -> Option<&'static Message> {
    MESSAGES.iter().find(|its| its.exits.contains(&code))
}

/// All codes, made ready to be looked up many times.
pub struct Codes(Vec<Code>);

impl Codes {
    pub fn all() -> Self {
        let of_message = |message: &'static Message| {
            let words = message.codes.split_whitespace();
            words.map(move |word| Code { word, message })
        };
        Self(MESSAGES.iter().flat_map(of_message).collect())
    }

    pub fn exactly(&self, word: &str) -> Option<Code> {
        let mut codes = self.0.iter().copied();
        codes.find(|code| code.word.eq_ignore_ascii_case(word))
    }

    /// Also one that a narrow column has cut short, if all that start like it mean the same.
    pub fn in_cell(&self, cell: &str) -> Option<Code> {
        self.exactly(cell).or_else(|| {
            let start = cell.get(..USUAL_WIDTH).unwrap_or(cell);
            let mut fitting = self.starting_with(start);
            let first = fitting.next()?;
            let agree = fitting.all(|code| code.message.name == first.message.name);
            let word = first.word.get(..start.len())?;
            let is_alone = self.starting_with(start).count() == 1;
            agree.then_some(if is_alone {
                first
            } else {
                Code { word, ..first }
            })
        })
    }

    pub fn could_be_cut(&self, cell: &str) -> bool {
        self.starting_with(cell).next().is_some()
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = Code> {
        self.0.iter().copied().filter(move |code| {
            let its = code.word.get(..start.len()).unwrap_or_default();
            start.len() >= SHORTEST_CUT_CODE && its.eq_ignore_ascii_case(start)
        })
    }
}
