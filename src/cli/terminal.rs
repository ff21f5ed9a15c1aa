//! All that the commands print. Users' text in it cannot steer the terminal, and a failed write
//! is a failure.

use super::CANNOT_ANSWER;
use crate::diagnostic::{Diagnostic, Failure, printable};
use std::fmt::Display;
use std::io::{self, Write};

pub fn print(text: impl Display) {
    finish(writeln!(io::stdout(), "{}", printable(&text.to_string())));
}

pub fn print_diagnostic(diagnostic: &Diagnostic) {
    finish(writeln!(anstream::stdout(), "{}\n", diagnostic.render()));
}

/// How a list of findings is printed.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Listing {
    Text,
    /// One line each: file:line:column: severity[code]: message
    Short,
    /// Annotations for GitHub Actions
    Github,
}

impl Listing {
    pub fn print(self, diagnostic: &Diagnostic) {
        match self {
            Self::Text => print_diagnostic(diagnostic),
            Self::Short => print(diagnostic.short()),
            Self::Github => print(diagnostic.annotation()),
        }
    }
}

/// For a reader's own file, which must keep every byte.
pub fn print_unchanged(text: &str) {
    finish(io::stdout().write_all(text.as_bytes()));
}

/// A reader that has gone away, such as `head`, is no error; a full disk is.
pub fn finish(written: io::Result<()>) {
    if let Err(error) = written.and_then(|()| io::stdout().flush())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        complain(format!("error: cannot write the output: {error}"));
        std::process::exit(CANNOT_ANSWER.into());
    }
}

pub fn complain(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn complain_of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    for diagnostic in diagnostics {
        _ = anstream::stderr().write_all(format!("{}\n\n", diagnostic.render()).as_bytes());
    }
}

pub fn complain_of_error(error: &anyhow::Error) {
    match error.downcast_ref::<Failure>() {
        Some(failure) => complain_of(&failure.0),
        None => complain(format!("error: {error:#}")),
    }
}
