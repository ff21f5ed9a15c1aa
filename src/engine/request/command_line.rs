//! Slips on a command line, around and after its options.

use super::arguments::{Reader, placeholder};
use super::paste::Call;
use super::plugins::Plugins;
use super::{Argument, Opt, Origin, Request, Tool, options, stray, typography};
use crate::engine::finding::{Edit, Finding, Verdict, rules};
use crate::engine::text::{Span, code, contains_any, is_letter, starts_with_any};
use crate::engine::units::Version;

rules! {
    /// The first word that is not an option is the script. An optional value must be attached, so in
    /// `--exclusive user job.sh` the script is `user`. Write `--exclusive=user`.
    STRAY_SCRIPT = "stray-script-name", Warning, Depends, "A word that looks like a value is taken as the script.";
    /// Slurm stops reading options at the script or program. What follows is handed to that program. Put Slurm's
    /// options first.
    OPTION_AFTER_SCRIPT = "option-after-script", Warning, Runs, "An option after the script's name is not read by Slurm.";
    /// `--wrap` takes the whole command as one word, so it needs straight quotes: `--wrap="sort data.txt"`. There is
    /// then no script.
    WRAP_WITH_SCRIPT = "wrap-with-script", Error, Refused, "`--wrap` is combined with a script or further words.";
    /// The shell could not run this command as it stands, so Slurm would never see it. Close the quote or bracket that
    /// the finding points at, and put a value with `|` or `&` in quotes.
    BROKEN_COMMAND = "broken-command", Warning, Depends, "The command is not complete shell syntax.";
    /// Few options have a variable, and the names are not regular: `SBATCH_TIMELIMIT` and `SBATCH_MEM_PER_NODE` work,
    /// while `SBATCH_TIME` and `SBATCH_MEM` do nothing. Each command has its own prefix. Use the option itself, or look
    /// the name up under INPUT ENVIRONMENT VARIABLES in `man sbatch`. If your cluster's guide names the variable, a
    /// plugin reads it: keep it.
    UNUSED_VARIABLE = "unused-variable", Warning, Runs, "Slurm does not read this environment variable.";
}

/// The options that are taken for Slurm's even after the program's name. Others may well be the program's own.
const TELLTALE: &[Opt] = &[
    Opt::Partition,
    Opt::Account,
    Opt::Qos,
    Opt::Time,
    Opt::TimeMin,
    Opt::Nodes,
    Opt::Ntasks,
    Opt::NtasksPerNode,
    Opt::NtasksPerSocket,
    Opt::NtasksPerGpu,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::SocketsPerNode,
    Opt::CoresPerSocket,
    Opt::ThreadsPerCore,
    Opt::Overcommit,
    Opt::Mem,
    Opt::MemPerCpu,
    Opt::MemPerGpu,
    Opt::Gres,
    Opt::Gpus,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
    Opt::TresPerTask,
    Opt::Array,
    Opt::Requeue,
    Opt::NoRequeue,
    Opt::Exclusive,
    Opt::Signal,
];

/// The first word that is not an option, with its neighbours.
pub struct Program<'a> {
    /// The last word of the options.
    pub before: Option<&'a Argument>,
    pub name: &'a Argument,
    pub after: &'a [Argument],
    /// What the options ask for.
    pub request: &'a Request,
    pub version: Version,
}

impl Program<'_> {
    pub fn check(&self) -> Option<Finding> {
        let name = self.name;
        let wrap = self.request.get(Opt::Wrap);
        if wrap.is_some_and(|wrap| wrap.origin == Origin::CommandLine) {
            let message = format!(
                "With `--wrap` there is no script, but {} stands as one. Put the whole command in straight quotes.",
                code(&name.text)
            );
            Some(WRAP_WITH_SCRIPT.says(message).at(name.span))
        } else if self.may_stand_for_options() {
            Some(placeholder(&name.text).at(name.span))
        } else if name.text.starts_with(typography::is_dash) {
            Some(self.stray().making(Verdict::Refused))
        } else if let Some(option) = self.option_of_detached_value() {
            let space = Span::new(option.span.end, name.span.start);
            Some(
                self.stray()
                    .propose("Join them with `=`", vec![Edit::new(space, "=")]),
            )
        } else if self.looks_like_value() {
            Some(self.stray())
        } else if self.request.is_batch() || self.is_shell_with_odd_option() {
            self.misplaced_option()
        } else {
            None
        }
    }

    /// A variable in front of further words may be the program, or more options. Its name is the only clue.
    fn may_stand_for_options(&self) -> bool {
        const HINTS: &[&str] = &["OPT", "ARG", "FLAG", "PARAM", "…", "<"];
        let name = self.name.text.to_ascii_uppercase();
        let leads_a_command = !self.after.is_empty() && contains_any(&name, HINTS);
        self.name.open && (self.request.is_batch() || leads_a_command)
    }

    fn option_of_detached_value(&self) -> Option<&Argument> {
        let text = self.name.text.as_str();
        let is_value = matches!(text, "user" | "mcs" | "topo") || text.parse::<i64>().is_ok();
        self.before
            .filter(|option| is_value && stray::wants_attached_value(option))
    }

    fn looks_like_value(&self) -> bool {
        let text = &self.name.text;
        if text.contains(['.', '/']) {
            return false;
        }
        if !self.request.is_batch() && text.starts_with(|c| is_letter(c) || c == '$') {
            return false;
        }
        let is_script = |word: &Argument| {
            matches!(
                word.text.rsplit_once('.'),
                Some((_, "sh" | "sbatch" | "slurm"))
            )
        };
        text.starts_with(|c| !is_letter(c)) || self.after.iter().any(is_script)
    }

    fn is_shell_with_odd_option(&self) -> bool {
        let is_odd = |word: &Argument| {
            word.text.starts_with('-') && !matches!(word.text.as_str(), "-c" | "-i" | "-l")
        };
        matches!(self.name.text.as_str(), "bash" | "/bin/bash" | "zsh")
            && self.after.first().is_some_and(is_odd)
    }

    fn stray(&self) -> Finding {
        let role = if self.request.is_batch() {
            "script's name"
        } else {
            "program"
        };
        let name = code(&self.name.text);
        STRAY_SCRIPT
            .says(format!(
                "{name} is taken as the {role}, and no option after it is read."
            ))
            .at(self.name.span)
    }

    fn is_telltale(&self, word: &Argument) -> bool {
        if let Some(long) = word.name().strip_prefix("--") {
            return TELLTALE.iter().any(|option| option.name() == long);
        }
        options::of(self.request.tool, self.version)
            .filter(|spec| TELLTALE.contains(&spec.option))
            .filter_map(|spec| spec.short)
            .any(|letter| word.text == format!("-{letter}"))
    }

    fn misplaced_option(&self) -> Option<Finding> {
        let name = self.name;
        let option = self.after.iter().find(|word| self.is_telltale(word))?;
        let message = format!(
            "{} stands after {}, so it goes to that program and not to Slurm.",
            code(&option.text),
            code(&name.text)
        );
        let finding = OPTION_AFTER_SCRIPT.says(message).at(option.span);
        let follows_name = self.after.first()?.span == option.span;
        if !follows_name || name.written.is_empty() || !self.has_only_options_after() {
            return Some(finding);
        }
        let end = Span::at(self.after.last()?.span.end);
        let edits = vec![
            Edit::new(Span::new(name.span.start, option.span.start), ""),
            Edit::new(end, format!(" {}", name.written)),
        ];
        Some(finding.offer("Put the options first", edits))
    }

    fn has_only_options_after(&self) -> bool {
        let mut reader = Reader {
            tool: self.request.tool,
            version: self.version,
            plugins: &Plugins::Unmentioned,
            findings: &mut Vec::new(),
        };
        let rest = reader.read(self.after, Origin::CommandLine, &mut Request::default());
        rest.is_empty() && reader.findings.is_empty()
    }
}

/// The script's name and its arguments are the author's, unless an odd dash or quote hides where they start.
pub fn check_typography(call: &Call, program: &[Argument], findings: &mut Vec<Finding>) {
    let start = program.first().and_then(|name| plain_start(call, name));
    let options = Span::new(0, start.unwrap_or(call.source.text.len()));
    typography::check(&call.source, options, findings);
}

/// Where the program's name starts in the call, if nothing up to there is typographic.
fn plain_start(call: &Call, name: &Argument) -> Option<usize> {
    let text = &call.source.text;
    let mut positions = text.char_indices().map(|(at, _)| at);
    let at = positions.find(|&at| call.source.origin(at) >= name.span.start)?;
    let starts_oddly = name
        .text
        .starts_with(|c: char| !c.is_ascii() && !is_letter(c));
    (Span::new(0, at).of(text).is_ascii() && !starts_oddly).then_some(at)
}

pub fn check_call(call: &Call, tool: Tool, version: Version, findings: &mut Vec<Finding>) {
    if let Some(problem) = call.problem {
        let message = format!("The shell cannot run this: {}.", problem.error);
        findings.push(BROKEN_COMMAND.says(message).at(problem.span));
    }
    for assignment in &call.environment {
        let name = assignment.name();
        let mut known = options::of(tool, version).flat_map(|spec| spec.variables(tool));
        if starts_with_any(name, &["SBATCH_", "SALLOC_"]) && !known.any(|known| known == name) {
            let message = format!("{} does not read {}.", tool.name(), code(name));
            findings.push(UNUSED_VARIABLE.says(message).at(assignment.span));
        }
    }
}

/// The shell takes a bare `|` or `&` between features for the end of the command.
pub fn unquoted_features(request: &Request, input: &str) -> Option<Finding> {
    let last = request.settings.last()?;
    let is_features = matches!(last.option, Opt::Constraint | Opt::Prefer);
    let after = input.get(last.span.end..)?.strip_prefix(['|', '&'])?;
    let goes_on = after.starts_with(|c: char| c.is_ascii_alphanumeric());
    let message = "The shell ends the command at this `|` or `&`. Put the features in quotes, as in `-C 'a|b'`.";
    let is_cut = is_features && last.origin == Origin::CommandLine && goes_on;
    is_cut.then(|| BROKEN_COMMAND.says(message).at(last.span))
}
