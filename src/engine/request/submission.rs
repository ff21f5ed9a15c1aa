//! Puts a call and its script together: script, then environment, then command line.

use super::arguments::{Reader, UNKNOWN_OPTION};
use super::command_line::{self, Program};
use super::directives::{self, Header, Script};
use super::paste::Call;
use super::plugins::Plugins;
use super::{
    Argument, Opening, Opt, Origin, Request, Setting, Tool, foreign, steps, stray, typography,
};
use crate::engine::finding::{Finding, rules};
use crate::engine::limits;
use crate::engine::text::{Excerpt, Span};
use crate::engine::units::Version;

rules! {
    /// Only sbatch reads `#SBATCH` lines. To srun and salloc they are comments. Submit the script with `sbatch`, or
    /// give the options on the command line.
    DIRECTIVES_UNUSED = "directives-unused", Warning, Runs, "This command does not read `#SBATCH` lines.";
}

/// Options that pass from one component of a heterogeneous job to the next.
const INHERITED: &[Opt] = &[
    Opt::Account,
    Opt::Qos,
    Opt::Time,
    Opt::TimeMin,
    Opt::Requeue,
    Opt::NoRequeue,
    Opt::Signal,
    Opt::Begin,
    Opt::Dependency,
    Opt::OpenMode,
    Opt::Reservation,
    Opt::Nice,
];

/// What is handed to sbatch, salloc or srun.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub call: Option<&'a Call>,
    pub script: Option<&'a Script>,
    /// The whole text that all spans refer to.
    pub input: &'a str,
}

#[derive(Debug, Default)]
pub struct Submission {
    pub components: Vec<Request>,
    /// The name of the script, or the program and its arguments.
    pub program: Vec<Argument>,
}

pub fn read(
    sources: Sources,
    version: Version,
    plugins: &Plugins,
    all_findings: &mut Vec<Finding>,
) -> Submission {
    let findings = &mut Vec::new();
    let tool = sources.tool();
    let headers = sources.headers(version, findings);
    let mut assembly = Assembly {
        sources,
        reader: Reader {
            tool,
            version,
            plugins,
            findings,
        },
        unread: sources.call.map(|call| call.arguments.as_slice()),
        submission: Submission::default(),
    };
    // One more than the limit, for the caller to refuse.
    for index in 0..=limits::JOBS {
        let header = headers.get(index);
        if index > 0 && header.is_none() && assembly.unread.is_none() {
            break;
        }
        assembly.add_component(header);
    }
    let submission = assembly.submission;
    if let Some(call) = sources.call {
        command_line::check_typography(call, &submission.program, findings);
        command_line::check_call(call, tool, version, findings);
    }
    typography::take_blame(findings, is_about_an_unknown_word);
    all_findings.append(findings);
    if let Some(script) = sources.script {
        all_findings.extend(steps::check(&script.source, version, plugins));
    }
    submission
}

fn is_about_an_unknown_word(finding: &Finding) -> bool {
    let rules = [
        &stray::STRAY_WORD,
        &command_line::STRAY_SCRIPT,
        &UNKNOWN_OPTION,
    ];
    rules.iter().any(|rule| finding.is(rule))
}

impl Sources<'_> {
    /// Options with no command in front are taken for sbatch's, unless they ask for a terminal.
    fn tool(self) -> Tool {
        let Some(call) = self.call else {
            return Tool::Sbatch;
        };
        let wants_terminal = call.arguments.iter().any(|word| word.text == "--pty");
        match call.tool {
            Some(tool) => tool,
            None if wants_terminal && self.script.is_none() => Tool::Srun,
            None => Tool::Sbatch,
        }
    }

    fn headers(self, version: Version, findings: &mut Vec<Finding>) -> Vec<Header> {
        let tool = self.tool();
        match self.script {
            Some(script) if tool == Tool::Sbatch => script.scan(self.input, version, findings),
            Some(script) if script.source.text.contains("#SBATCH") => {
                findings.push(DIRECTIVES_UNUSED.says(format!(
                    "{} does not read the script's `#SBATCH` lines; only sbatch does.",
                    tool.name()
                )));
                Vec::new()
            }
            _ => Vec::new(),
        }
    }
}

struct Assembly<'a> {
    sources: Sources<'a>,
    reader: Reader<'a>,
    /// The command line's words for the components that are still to come.
    unread: Option<&'a [Argument]>,
    submission: Submission,
}

impl<'a> Assembly<'a> {
    fn add_component(&mut self, header: Option<&Header>) {
        let mut request = Request {
            tool: self.reader.tool,
            ..Request::default()
        };
        if let (Some(script), Some(header)) = (self.sources.script, header) {
            self.read_script(script, header, &mut request);
        }
        if let Some(call) = self.sources.call {
            self.read_call(call, &mut request);
        }
        if let Some(previous) = self.submission.components.last() {
            inherit(previous, &mut request);
        }
        self.submission.components.push(request);
    }

    fn is_at_first(&self) -> bool {
        self.submission.components.is_empty()
    }

    fn read_script(&mut self, script: &Script, header: &Header, request: &mut Request) {
        let words = &header.words;
        let mut rest = self.reader.read(words, Origin::Directive, request);
        let stray = stray::explain(words, words.len() - rest.len(), request);
        self.reader.findings.extend(stray);
        // Slurm gives up here; reading on shows the reader all else that is wrong.
        while let Some((_, after)) = rest.split_first() {
            rest = self.reader.read(after, Origin::Directive, request);
        }
        if let Some(line) = header.last_line {
            request.in_script = Some(new_line_after(&script.source, line, self.sources.input));
        }
        let ignores_foreign =
            request.has(Opt::IgnorePbs) || self.sources.call.is_some_and(ignores_pbs);
        if self.is_at_first() && !ignores_foreign {
            let translated = foreign::translate(&script.source, self.reader.findings);
            self.reader.read(&translated, Origin::Translated, request);
        }
    }

    fn read_call(&mut self, call: &Call, request: &mut Request) {
        let from_script = request.clone();
        self.reader.environment(&call.environment, request);
        if let Some(words) = self.unread.take() {
            self.read_command_line(words, request);
        }
        drop_outranked_memory(request, &from_script);
        let unquoted = command_line::unquoted_features(request, self.sources.input);
        self.reader.findings.extend(unquoted);
        if self.is_at_first() {
            request.on_command_line = Some(opening(call));
        }
    }

    fn read_command_line(&mut self, words: &'a [Argument], request: &mut Request) {
        let rest = self.reader.read(words, Origin::CommandLine, request);
        // A colon starts the next component. For srun each has a program of its own.
        if let Some(at) = rest.iter().position(|word| word.text == ":")
            && (at == 0 || request.tool == Tool::Srun)
        {
            self.unread = rest.get(at + 1..);
            return;
        }
        if let Some((name, after)) = rest.split_first() {
            let program = Program {
                before: words.iter().nth_back(rest.len()),
                name,
                after,
                request,
                version: self.reader.version,
            };
            self.reader.findings.extend(program.check());
        }
        self.submission.program = rest.to_vec();
    }
}

/// Foreign directives are translated before the command line is read, so this looks ahead.
fn ignores_pbs(call: &Call) -> bool {
    let is_option = |word: &Argument| word.text.starts_with("--ign");
    let is_variable = |word: &Argument| word.text.starts_with("SBATCH_IGNORE_PBS=");
    call.arguments.iter().any(is_option) || call.environment.iter().any(is_variable)
}

fn opening(call: &Call) -> Opening {
    let (before, after) = match call.tool {
        Some(_) => (" ", ""),
        None => ("", " "),
    };
    Opening {
        at: call.opening,
        before: before.into(),
        after: after.into(),
    }
}

fn new_line_after(source: &Excerpt, line: usize, input: &str) -> Opening {
    let text = source
        .text
        .get(line..)
        .and_then(|rest| rest.lines().next())
        .unwrap_or_default();
    let prefix = directives::margin(input, source.origin(line));
    Opening {
        at: source.span(Span::over(line, text)).end,
        before: format!("\n{prefix}#SBATCH "),
        after: String::new(),
    }
}

/// Memory from the environment gives way to another kind of memory option from anywhere else.
fn drop_outranked_memory(request: &mut Request, from_script: &Request) {
    let (from_environment, from_elsewhere): (Vec<&Setting>, Vec<&Setting>) = request
        .settings
        .iter()
        .filter(|setting| Opt::MEMORY.contains(&setting.option))
        .partition(|setting| setting.origin == Origin::Environment);
    if from_elsewhere.is_empty() {
        return;
    }
    let outranked: Vec<Opt> = from_environment
        .iter()
        .map(|setting| setting.option)
        .collect();
    for option in outranked {
        request.unset(option);
        request.settings.extend(from_script.get(option).cloned());
    }
}

fn inherit(previous: &Request, request: &mut Request) {
    for setting in &previous.settings {
        let option = setting.option;
        let is_opposed = option
            .opposite()
            .is_some_and(|opposite| request.has(opposite));
        if INHERITED.contains(&option) && !request.has(option) && !is_opposed {
            request.settings.push(setting.clone());
        }
    }
}
