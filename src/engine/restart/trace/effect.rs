//! The things that a command can do.

use super::Clash;
use crate::engine::policy::Program;
use crate::engine::restart::symbolic::{Path, Value};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Effect {
    /// A program works for a while. The path is its working folder, as for the next four.
    Run(Run),
    /// Shell code is run that comes from outside the script.
    RunUnseen,
    Serve(Server),
    Submit,
    Outward(Action),
    Read(Purpose),
    /// `ls` or `find` looks which files there are.
    List,
    /// Whatever the file held is replaced.
    Write(Content),
    Append(Content),
    /// The file is made if it is missing, and otherwise keeps its content.
    Touch,
    MakeFolder,
    /// A program keeps its progress there.
    SaveProgress,
    Remove(Removal),
    /// The file is moved there.
    Move(Path),
    /// The file gives way to its packed or unpacked form.
    Convert,
    /// The file is changed in place, further each time. The row is that of the program which does so.
    Edit(Option<Rc<Program>>),
    /// The file is changed in place, in a way that changes nothing more the second time.
    Adjust,
    /// The step goes wrong if the path exists.
    Clash(Clash),
    /// Rows are added to a table, which is tracked as a file inside its database.
    Insert,
    ClearRows,
}

#[derive(Clone, Debug)]
pub struct Run {
    /// As the answer names it.
    pub name: String,
    /// What the table says of it.
    pub row: Option<Rc<Program>>,
    pub resumption: Resumption,
    /// What it lacks in order to resume, if that can simply be added.
    pub resume_option: Option<String>,
    /// It retries or submits jobs by itself.
    pub retries: bool,
    /// It runs as a job step, which can be killed while the script goes on.
    pub is_step: bool,
    /// The event that opened the file to which it prints.
    pub output: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    /// The script goes on while it serves, and its clients can be programs.
    pub may_be_helper: bool,
}

/// Whether a program, as it is started here, goes on from where it stopped.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Resumption {
    /// It is not known to have a way.
    #[default]
    NoWay,
    Resumes,
    /// It has a way, which the command does not use.
    Unused,
    /// That turns on something that the script does not show.
    Unseen,
}

/// Something done to the world outside the job.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Mail,
    Request,
    Entry,
    RemoteCommand,
    Commit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Something is worked out from it.
    Input,
    /// It is a program's argument, and may be an output.
    Operand,
    /// It follows an option that tells nothing, and is as likely to be an output.
    OptionValue,
    /// It goes through a filter that would change nothing the second time, such as `sort`.
    Tidying,
    /// It is copied or packed as it is.
    Copy,
    /// It is shown in the job's log.
    Display,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// Printed in an instant, as by `echo`.
    Text(Value),
    /// Printed bit by bit, so an interruption leaves part of it.
    Printed(Value),
    /// A program's named output, which is also written bit by bit.
    Output,
    /// The same, from a program of the table that appends.
    Continued(Rc<Program>),
    /// The last of a program's arguments, which is probably its output.
    Guessed,
    /// A program's log, or a file that it needs only while it runs.
    Log,
    /// Copied bit by bit from there.
    Copy(Path),
    /// Put in place whole, from there.
    Renamed(Path),
    /// Put in place whole, like a link.
    Whole,
    /// Whatever an archive holds.
    Unpacked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// It fails if the file is missing.
    Strict,
    Lenient,
}

impl Effect {
    /// Whether the event's path is a file that it uses, and not just its working folder.
    pub fn is_on_file(&self) -> bool {
        !matches!(
            self,
            Self::Run(_) | Self::RunUnseen | Self::Serve(_) | Self::Submit | Self::Outward(_)
        )
    }

    pub fn content(&self) -> Option<&Content> {
        match self {
            Self::Write(content) | Self::Append(content) => Some(content),
            _ => None,
        }
    }

    /// Whether the path exists afterwards.
    pub fn makes(&self) -> bool {
        self.content().is_some() || matches!(self, Self::Touch | Self::MakeFolder)
    }

    /// Whether the path is gone afterwards.
    pub fn takes_away(&self) -> bool {
        matches!(
            self,
            Self::Remove(_) | Self::Move(_) | Self::Convert | Self::ClearRows
        )
    }

    /// Whether the file's content goes anywhere.
    pub fn reads(&self) -> bool {
        matches!(self, Self::Read(_) | Self::Move(_) | Self::Convert)
    }
}

impl Content {
    pub fn source(&self) -> Option<&Path> {
        match self {
            Self::Copy(source) | Self::Renamed(source) => Some(source),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Text(value) | Self::Printed(value) => Some(value),
            _ => None,
        }
    }
}

impl Action {
    /// What a restart does.
    pub fn repeated(self) -> &'static str {
        match self {
            Self::Mail => "sends the mail again",
            Self::Request => "sends the request again",
            Self::Entry => "adds the entries again",
            Self::RemoteCommand => "repeats the remote command",
            Self::Commit => "commits again, or fails because there is nothing to commit",
        }
    }
}
