//! The reader's command in a script. It stays as typed, and gains only what is sure to be right.

use super::header::Stance;
use super::launching::{self, Launching};
use super::script::{self, Frame};
use super::wish::{Brief, Wish, Work};
use crate::engine::policy::Policy;
use crate::engine::restart::{self, Analysis, Budget, Launch};
use crate::engine::shell::{self, Kind, SyntaxError};
use crate::engine::text::Excerpt;

const TASK_NUMBER: &str = "SLURM_ARRAY_TASK_ID";

/// What the reader should know about their script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    Broken(SyntaxError),
    /// It submits a job, or is a whole script already.
    IsAJob,
    Launching(Launching),
    /// Every task of the array would do the same.
    LacksTaskNumber,
    /// This was added, so that a restart goes on from where the program stopped.
    Resumes(String),
    /// The site takes no option for memory here.
    NoMemoryOption,
}

/// What follows the directives.
pub struct Command {
    plain: String,
    restartable: String,
    remarks: Vec<Remark>,
    /// It speaks against being restarted.
    pub has_hazard: bool,
}

impl Command {
    pub fn of(policy: &Policy, brief: &Brief) -> Self {
        let (wish, typed) = (&brief.wish, brief.command.as_str());
        if typed.is_empty() || wish.work == Work::Shell {
            let body = |frame| script::body(wish, frame, &script::stand_in(wish, frame));
            return Self {
                plain: body(Frame::None),
                restartable: body(Frame::Strict),
                remarks: Vec::new(),
                has_hazard: false,
            };
        }
        let mut remarks = remarks_on(wish, typed);
        let mut text = typed.to_owned();
        let launches = analyse(policy, &text).launches;
        let launching = launching::add(policy, wish, &launches, &mut text);
        remarks.extend(launching.map(Remark::Launching));
        if ends_in_background(&text) {
            text += "\nwait";
        }
        let plain = script::body(wish, Frame::None, &text);
        remarks.extend(add_resume_option(policy, wish, &mut text).map(Remark::Resumes));
        // Stopping at the first error can itself be the hazard, as with a plain `mkdir`.
        let framed = [Frame::Strict, Frame::Lenient].map(|it| script::body(wish, it, &text));
        let safe = framed
            .into_iter()
            .find(|it| !analyse(policy, it).has_hazard());
        Self {
            has_hazard: safe.is_none(),
            restartable: safe.unwrap_or_default(),
            plain,
            remarks,
        }
    }

    pub fn body(&self, stance: Stance) -> &str {
        match stance {
            Stance::Requeue => &self.restartable,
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

fn remarks_on(wish: &Wish, typed: &str) -> Vec<Remark> {
    let script = shell::parse(typed);
    let mut remarks = Vec::from_iter(script.problem.map(|it| Remark::Broken(it.error)));
    let mut commands = script.all_commands().into_iter();
    let submits = commands.any(|it| matches!(it.program(), Some("sbatch" | "salloc")));
    if submits || typed.starts_with("#!") || typed.contains("#SBATCH") {
        remarks.push(Remark::IsAJob);
    }
    if wish.work == Work::Array && !typed.contains(TASK_NUMBER) {
        remarks.push(Remark::LacksTaskNumber);
    }
    remarks
}

/// The job would end at once, and take the program with it.
fn ends_in_background(text: &str) -> bool {
    let script = shell::parse(text);
    let last = script.commands.last();
    last.is_some_and(|command| matches!(command.kind, Kind::Background(_)))
}

/// Only for a program that runs once, since several runs in one folder could take up each other's checkpoints.
fn add_resume_option(policy: &Policy, wish: &Wish, text: &mut String) -> Option<String> {
    let launches = analyse(policy, text).launches;
    let lacking = launches.iter().find(|it| it.resume_option.is_some())?;
    let is_alike = |other: &&Launch| other.program == lacking.program;
    if wish.work == Work::Array || launches.iter().filter(is_alike).count() > 1 {
        return None;
    }
    let option = lacking.resume_option.clone()?;
    let end = launching::words_of(text, lacking)?.last()?.span.end;
    let (before, after) = text.split_at_checked(end)?;
    let resuming = format!("{before} {option}{after}");
    let is_still_lacking = |it: &Launch| it.resume_option.as_ref() == Some(&option);
    if analyse(policy, &resuming)
        .launches
        .iter()
        .any(is_still_lacking)
    {
        return None;
    }
    *text = resuming;
    Some(option)
}
