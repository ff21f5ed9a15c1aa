//! `check -- sbatch ARGS`: the job that this command would submit from here.

use crate::engine::check::Report;
use crate::engine::finding::Finding;
use crate::engine::registry::is_about_placing;
use crate::engine::request::{Opt, Tool, options};
use crate::engine::unchecked::Unchecked;
use anyhow::{Result, bail};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const HELP: &[&str] = &["-h", "--help", "--usage", "-V", "--version"];

pub struct Submission {
    tool: Tool,
    arguments: Vec<String>,
}

pub enum Script {
    File(PathBuf),
    StandardInput,
    /// There is none, or it is a pipe, whose text sbatch would then miss.
    NotRead,
}

impl Submission {
    /// None unless the first word is `sbatch`, `salloc` or `srun`.
    pub fn of(words: &[OsString]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        Some(Self {
            tool: Tool::named(program.to_str()?)?,
            arguments: arguments
                .iter()
                .map(|it| it.to_string_lossy().into())
                .collect(),
        })
    }

    pub fn only_asks_for_help(&self) -> bool {
        matches!(self.arguments.as_slice(), [only] if HELP.contains(&only.as_str()))
    }

    /// The variables that it reads, and then the command, as one line of shell.
    pub fn as_typed(&self) -> String {
        let mut words = Vec::new();
        for (name, value) in env::vars_os() {
            if let Some(name) = name.to_str().filter(|name| self.minds(name)) {
                words.push(format!("{name}={}", quoted(&value.to_string_lossy())));
            }
        }
        words.sort();
        words.push(self.tool.name().into());
        words.extend(self.arguments.iter().map(|word| quoted(word)));
        words.join(" ")
    }

    /// A variable with the tool's prefix is meant for it, even one that it does not read.
    fn minds(&self, name: &str) -> bool {
        let prefix = format!("{}_", self.tool.name().to_uppercase());
        let is_plain = name
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let mut read = options::all().flat_map(|spec| spec.variables(self.tool));
        (name.starts_with(&prefix) && is_plain) || read.any(|known| known == name)
    }
}

/// An option's name stays outside the quotes, so that a fix can edit its value.
fn quoted(word: &str) -> String {
    let is_plain = |text: &str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "-_=:,./+@%".contains(c))
    };
    let in_quotes = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    match word.split_once('=') {
        _ if is_plain(word) && !word.is_empty() => word.into(),
        Some((name, value)) if is_plain(name) => format!("{name}={}", in_quotes(value)),
        _ => in_quotes(word),
    }
}

/// From the report on the command line alone.
pub fn script_of(report: &Report) -> Result<Script> {
    let request = report.decisions.first().map(|decision| &decision.request);
    let Some(request) = request.filter(|it| it.is_batch() && !it.has(Opt::Wrap)) else {
        return Ok(Script::NotRead);
    };
    let Some(name) = report.submitted.first().and_then(|it| it.program.first()) else {
        return Ok(Script::StandardInput);
    };
    let path = find(&name.text, request.text(Opt::Chdir));
    match path.metadata() {
        Ok(found) if found.is_file() => Ok(Script::File(path)),
        Ok(found) if !found.is_dir() => Ok(Script::NotRead),
        // A slip in the options is the likelier cause, and the report names it.
        _ if report.verdict.is_no() => Ok(Script::NotRead),
        _ => bail!(
            "sbatch would find no script `{}`; check its name and folder",
            name.text
        ),
    }
}

/// Whether the `#SBATCH` lines of a script that was not read could make this untrue. They can name
/// another partition or add an option, but not overrule the command line.
pub fn script_may_settle(report: &Report, finding: &Finding) -> bool {
    let is_script = |item: &Unchecked| matches!(item, Unchecked::Script(_));
    let mut decisions = report.decisions.iter();
    let names_partition = decisions.all(|decision| decision.request.has(Opt::Partition));
    report.unchecked.iter().any(is_script)
        && is_about_placing(finding.rule)
        && !(names_partition && finding.span.is_some())
}

/// sbatch looks in the job's working folder, then along `PATH`, and last takes the name as it is.
fn find(name: &str, working_folder: Option<&str>) -> PathBuf {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders = [PathBuf::from(working_folder.unwrap_or_default())];
    let mut candidates = (folders.into_iter().chain(env::split_paths(&search_path)))
        .map(|folder| folder.join(name))
        .filter(|_| !name.starts_with(['.', '/']));
    let found = candidates.find(|path| path.exists());
    // `-` alone would mean standard input to our own reader.
    let path = found.unwrap_or_else(|| name.into());
    match path == Path::new("-") {
        true => Path::new(".").join(path),
        false => path,
    }
}
