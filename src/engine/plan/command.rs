//! The reader's command in a script. It stays as typed, with at most a launcher before it and a resume option after it.

use super::header::Stance;
use super::script;
use super::wish::{Brief, Work};
use crate::engine::finding::{Applicability, Edit, Fix, apply};
use crate::engine::policy::Policy;
use crate::engine::restart::{self, Analysis, Budget, Launch};
use crate::engine::shell::{self, Kind, Word};
use crate::engine::text::{Excerpt, Span, is_in};

const LAUNCHERS: &[&str] = &["srun", "mpirun", "mpiexec", "mpiexec.hydra", "ibrun"];
const TASK_NUMBER: &str = "SLURM_ARRAY_TASK_ID";

/// What the reader should know about their command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    /// It is not clear which of its programs is the parallel one.
    LacksLauncher,
    /// Every task of the array would do the same.
    LacksTaskNumber,
    /// It submits a job, or is a whole script already.
    IsAJob,
    /// This was added, so that a restart goes on from where the program stopped.
    Resumes(String),
}

pub struct Command {
    plain: String,
    resuming: String,
    remarks: Vec<Remark>,
    /// The script speaks against restarting it.
    pub has_hazard: bool,
}

impl Command {
    pub fn of(policy: &Policy, brief: &Brief) -> Self {
        let wish = &brief.wish;
        if brief.command.is_empty() || wish.work == Work::Shell {
            return Self {
                plain: script::stand_in(wish, Stance::Unsaid),
                resuming: script::stand_in(wish, Stance::Requeue),
                remarks: Vec::new(),
                has_hazard: false,
            };
        }
        let mut remarks = Vec::new();
        if is_a_job(&brief.command) {
            remarks.push(Remark::IsAJob);
        }
        if wish.work == Work::Array && !brief.command.contains(TASK_NUMBER) {
            remarks.push(Remark::LacksTaskNumber);
        }
        let plain = launched(policy, &brief.command, script::launcher(wish)).unwrap_or_else(|| {
            remarks.push(Remark::LacksLauncher);
            brief.command.clone()
        });
        let resuming = resuming(policy, &plain, &mut remarks);
        let framed = script::body(wish, Stance::Requeue, &resuming);
        Self {
            has_hazard: analyse(policy, &framed).has_hazard(),
            plain,
            resuming,
            remarks,
        }
    }

    pub fn text(&self, stance: Stance) -> &str {
        match stance {
            Stance::Requeue => &self.resuming,
            _ => &self.plain,
        }
    }

    pub fn remarks(&self, stance: Stance) -> Vec<Remark> {
        let holds =
            |remark: &&Remark| stance == Stance::Requeue || !matches!(remark, Remark::Resumes(_));
        self.remarks.iter().filter(holds).cloned().collect()
    }
}

fn analyse(policy: &Policy, text: &str) -> Analysis {
    let mut budget = Budget::for_input(text.len());
    restart::analyse(&Excerpt::whole(text, 0), policy, &mut budget)
}

fn is_a_job(text: &str) -> bool {
    text.starts_with("#!") || text.contains("#SBATCH") || mentions(text, &["sbatch", "salloc"])
}

fn mentions(text: &str, programs: &[&str]) -> bool {
    let names_one = |word: &Word| {
        let name = word.literal().and_then(|path| path.rsplit('/').next());
        name.is_some_and(|name| is_in(name, programs))
    };
    let script = shell::parse(text);
    let mut commands = script.all_commands().into_iter();
    commands
        .any(|command| matches!(&command.kind, Kind::Simple(words) if words.iter().any(names_one)))
}

/// From the program's name to its last argument. `None` if the text itself does not show the command.
fn extent(script: &shell::Script, launch: &Launch) -> Option<Span> {
    let mut commands = script.all_commands().into_iter();
    let words = commands.find_map(|command| match &command.kind {
        Kind::Simple(words) if command.span == launch.span => Some(words),
        _ => None,
    })?;
    let is_prefix = |word: &&Word| word.assigned_name().is_some() || word.literal() == Some("time");
    let first = words.iter().find(|word| !is_prefix(word))?;
    Some(first.span.to(words.last()?.span))
}

fn edited(text: &str, edits: Vec<Edit>) -> String {
    let fix = Fix {
        label: String::new(),
        edits,
        applicability: Applicability::Offer,
    };
    apply(text, 0, &[&fix])
}

/// `None` unless the text runs just one program, or starts its own.
fn launched(policy: &Policy, text: &str, launcher: &str) -> Option<String> {
    if launcher.is_empty() || mentions(text, LAUNCHERS) {
        return Some(text.into());
    }
    let launches = analyse(policy, text).launches;
    let [only] = launches.as_slice() else {
        return None;
    };
    let start = extent(&shell::parse(text), only)?.start;
    Some(edited(text, vec![Edit::new(Span::at(start), launcher)]))
}

/// With each resume option that is then seen to work.
fn resuming(policy: &Policy, text: &str, remarks: &mut Vec<Remark>) -> String {
    let lacking = |text: &str| -> Vec<Launch> {
        let launches = analyse(policy, text).launches.into_iter();
        launches.filter(|it| it.resume_option.is_some()).collect()
    };
    let script = shell::parse(text);
    let mut edits = Vec::new();
    let mut added = Vec::new();
    for launch in lacking(text) {
        if let Some((extent, option)) = extent(&script, &launch).zip(launch.resume_option) {
            edits.push(Edit::new(Span::at(extent.end), format!(" {option}")));
            added.push(Remark::Resumes(option));
        }
    }
    let resuming = edited(text, edits);
    if added.is_empty() || !lacking(&resuming).is_empty() {
        return text.into();
    }
    added.dedup();
    remarks.extend(added);
    resuming
}
