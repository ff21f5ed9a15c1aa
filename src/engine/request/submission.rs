//! Puts a call and its script together: script, then environment, then command line.

use super::arguments::{PLACEHOLDER, Reader};
use super::directives::{self, Script};
use super::paste::Call;
use super::{Argument, Opening, Origin, Request, Tool, foreign, options, stray, typography};
use crate::engine::finding::{Edit, Finding, Verdict, rules};
use crate::engine::text::{Excerpt, Span, among, code, is_letter};
use crate::engine::units::Version;
use crate::engine::{limits, link};

rules! {
    /// The first word that is not an option is the script. An optional value must be attached, so in
    /// `--exclusive user job.sh` the script is `user`. Write `--exclusive=user`.
    STRAY_SCRIPT = "stray-script-name", Warning, Depends, "A word that looks like a value is taken as the script.";
    /// Slurm stops reading options at the script or program. What follows is handed to that program. Put Slurm's
    /// options first.
    OPTION_AFTER_SCRIPT = "option-after-script", Warning, Runs, "An option after the script's name is not read by Slurm.";
    /// Only sbatch reads `#SBATCH` lines. To srun and salloc they are comments.
    DIRECTIVES_UNUSED = "directives-unused", Warning, Runs, "This command does not read `#SBATCH` lines.";
    /// `--wrap` takes the whole command as one word, so it needs straight quotes: `--wrap="sort data.txt"`. There is
    /// then no script.
    WRAP_WITH_SCRIPT = "wrap-with-script", Error, Refused, "`--wrap` is combined with a script or further words.";
    /// The shell could not run this command as it stands, so Slurm would never see it.
    BROKEN_COMMAND = "broken-command", Warning, Depends, "The command is not complete shell syntax.";
    /// Few options have a variable, and the names are not regular: `SBATCH_TIMELIMIT` and `SBATCH_MEM_PER_NODE` work,
    /// while `SBATCH_TIME` and `SBATCH_MEM` do nothing. Each command has its own prefix.
    UNUSED_VARIABLE = "unused-variable", Warning, Runs, "Slurm does not read this environment variable.";
}

#[derive(Debug, Default)]
pub struct Submission {
    pub components: Vec<Request>,
    /// The name of the script, or the program and its arguments.
    pub program: Vec<Argument>,
}

/// `input` is the whole text that all spans refer to.
pub fn read(
    call: Option<&Call>,
    script: Option<&Script>,
    input: &str,
    version: Version,
    findings: &mut Vec<Finding>,
) -> Submission {
    let arguments = call.map_or(&[][..], |call| &call.arguments);
    let interactive = arguments.iter().any(|argument| argument.text == "--pty");
    let tool = call
        .and_then(|call| call.tool)
        .unwrap_or(if interactive && script.is_none() {
            Tool::Srun
        } else {
            Tool::Sbatch
        });
    if tool != Tool::Sbatch && script.is_some_and(|script| script.source.text.contains("#SBATCH")) {
        findings.push(DIRECTIVES_UNUSED.says(format!(
            "{} does not read the script's `#SBATCH` lines; only sbatch does.",
            tool.name()
        )));
    }
    let script = script.filter(|_| tool == Tool::Sbatch);
    let header = script
        .map(|script| script.scan(input, version, findings))
        .unwrap_or_default();
    let mut reader = Reader {
        tool,
        version,
        findings,
    };
    let mut submission = Submission::default();
    let mut unread = Some(arguments);
    while (unread.is_some() || submission.components.len() < header.components.len())
        && submission.components.len() <= limits::JOBS
    {
        let index = submission.components.len();
        let mut request = Request {
            tool,
            ..Request::default()
        };
        if let (Some(script), Some(words)) = (script, header.components.get(index)) {
            let mut rest = reader.read(words, Origin::Directive, &mut request);
            reader
                .findings
                .extend(stray::explain(words, words.len() - rest.len(), &request));
            // Slurm gives up here; reading on shows the reader all else that is wrong.
            while let Some((_, after)) = rest.split_first() {
                rest = reader.read(after, Origin::Directive, &mut request);
            }
            request.in_script = header
                .last_lines
                .get(index)
                .copied()
                .flatten()
                .map(|line| new_line_after(&script.source, line, input));
            let ignores = request.has("ignore-pbs")
                || arguments.iter().any(|word| word.text.starts_with("--ign"))
                || call.is_some_and(|call| {
                    call.environment
                        .iter()
                        .any(|word| word.text.starts_with("SBATCH_IGNORE_PBS="))
                });
            if index == 0 && !ignores {
                let translated = foreign::translate(&script.source, reader.findings);
                reader.read(&translated, Origin::Translated, &mut request);
            }
        }
        if let Some(call) = call {
            let from_script = request.clone();
            reader.environment(&call.environment, &mut request);
            if let Some(words) = unread.take() {
                let mut rest = reader.read(words, Origin::CommandLine, &mut request);
                let separator = rest
                    .iter()
                    .position(|word| word.text == ":")
                    .filter(|&at| at == 0 || tool == Tool::Srun);
                if let Some(at) = separator {
                    (unread, rest) = (rest.get(at + 1..), &[]);
                }
                check_program(words, rest, &request, reader.findings, version);
                submission.program = rest.to_vec();
            }
            drop_outranked_memory(&mut request, &from_script);
            let (before, after) = if call.tool.is_some() {
                (" ", "")
            } else {
                ("", " ")
            };
            request.on_command_line = (index == 0).then(|| Opening {
                at: call.opening,
                before: before.into(),
                after: after.into(),
            });
        }
        unread = unread.filter(|_| call.is_some());
        if let Some(previous) = submission.components.last() {
            inherit(previous, &mut request);
        }
        submission.components.push(request);
    }
    if let Some(call) = call {
        check_typography(call, &submission.program, reader.findings);
        check_call(call, tool, version, reader.findings);
    }
    submission
}

fn new_line_after(source: &Excerpt, line: usize, input: &str) -> Opening {
    let text = source
        .text
        .get(line..)
        .and_then(|rest| rest.lines().next())
        .unwrap_or_default();
    let prefix = directives::margin(input, source.origin(line));
    Opening {
        at: source.span(Span::new(line, line + text.len())).end,
        before: format!("\n{prefix}#SBATCH "),
        after: String::new(),
    }
}

/// Memory from the environment gives way to another kind of memory option from anywhere else.
fn drop_outranked_memory(request: &mut Request, from_script: &Request) {
    let is_memory = |name| among(name, "mem mem-per-cpu mem-per-gpu");
    let outranks = |name| {
        request.settings.iter().any(|other| {
            is_memory(other.name) && other.name != name && other.origin != Origin::Environment
        })
    };
    let outranked: Vec<&str> = request
        .settings
        .iter()
        .filter(|setting| {
            is_memory(setting.name)
                && setting.origin == Origin::Environment
                && outranks(setting.name)
        })
        .map(|setting| setting.name)
        .collect();
    for name in outranked {
        request.unset(name);
        request.settings.extend(from_script.get(name).cloned());
    }
}

/// Options that pass from one component of a heterogeneous job to the next.
fn inherit(previous: &Request, request: &mut Request) {
    let passes = "account qos time time-min requeue no-requeue signal begin dependency open-mode reservation nice";
    for setting in previous
        .settings
        .iter()
        .filter(|setting| among(setting.name, passes))
    {
        let overridden = request.has(setting.name)
            || (setting.name.ends_with("requeue") && request.span("requeue no-requeue").is_some());
        if !overridden {
            request.settings.push(setting.clone());
        }
    }
}

fn check_program(
    all: &[Argument],
    program: &[Argument],
    request: &Request,
    findings: &mut Vec<Finding>,
    version: Version,
) {
    let Some((name, after)) = program.split_first() else {
        return;
    };
    let before = all
        .len()
        .checked_sub(program.len() + 1)
        .and_then(|at| all.get(at));
    if request
        .get("wrap")
        .is_some_and(|wrap| wrap.origin == Origin::CommandLine)
    {
        return findings.push(
            WRAP_WITH_SCRIPT
                .says(format!(
                    "With `--wrap` there is no script, but {} stands as one. Put the whole command in straight quotes.",
                    code(&name.text)
                ))
                .at(name.span),
        );
    } else if name.open
        && (request.is_batch() || !after.is_empty() && name.text.contains(['O', '…', '<']))
    {
        return findings.push(
            PLACEHOLDER
                .says(format!(
                    "The answer depends on what {} stands for.",
                    code(&name.text)
                ))
                .at(name.span),
        );
    }
    let detached = before.filter(|word| {
        among(&word.text, "--exclusive --nice")
            && (among(&name.text, "user mcs topo") || name.text.parse::<i64>().is_ok())
    });
    let wordlike = !name.text.contains(['.', '/'])
        && (name.text.starts_with(|c: char| !is_letter(c))
            || after.iter().any(|word| {
                [".sh", ".sbatch", ".slurm"]
                    .iter()
                    .any(|ending| word.text.ends_with(ending))
            }));
    let finding = STRAY_SCRIPT
        .says(format!(
            "{} is taken as the {}, and no option after it is read.",
            code(&name.text),
            if request.is_batch() {
                "script's name"
            } else {
                "program"
            }
        ))
        .at(name.span);
    if name.text.starts_with(typography::is_dash) {
        findings.push(finding.making(Verdict::Refused));
    } else if let Some(option) = detached {
        findings.push(finding.propose(
            "Join them with `=`",
            vec![Edit::new(Span::new(option.span.end, name.span.start), "=")],
        ));
    } else if wordlike
        && (request.is_batch() || !name.text.starts_with(|c: char| is_letter(c) || c == '$'))
    {
        findings.push(finding);
    } else if request.is_batch()
        || among(&name.text, "bash /bin/bash zsh")
            && after
                .first()
                .is_some_and(|word| word.text.starts_with('-') && !among(&word.text, "-c -i -l"))
    {
        let is_slurms = |word: &&Argument| match word.text.strip_prefix("--") {
            Some(long) => link::is_shareable(long.split('=').next().unwrap_or_default()),
            None => options::of(request.tool, version).any(|spec| {
                link::is_shareable(spec.name)
                    && spec
                        .short
                        .is_some_and(|short| word.text == format!("-{short}"))
            }),
        };
        if let (Some(option), Some(last)) = (after.iter().find(is_slurms), after.last()) {
            let finding = OPTION_AFTER_SCRIPT
                .says(format!(
                    "{} stands after {}, so it goes to that program and not to Slurm.",
                    code(&option.text),
                    code(&name.text)
                ))
                .at(option.span);
            let edits = vec![
                Edit::new(Span::new(name.span.start, option.span.start), ""),
                Edit::new(Span::at(last.span.end), format!(" {}", name.written)),
            ];
            let mut trial = Reader {
                tool: request.tool,
                version,
                findings: &mut Vec::new(),
            };
            let only_options = trial
                .read(after, Origin::CommandLine, &mut Request::default())
                .is_empty()
                && trial.findings.is_empty();
            let movable = after.first().is_some_and(|first| first.span == option.span)
                && only_options
                && !name.written.is_empty();
            findings.push(finding.offer(
                "Put the options first",
                if movable { edits } else { vec![] },
            ));
        }
    }
}

/// The script's name and its arguments are the author's, unless an odd dash or quote hides where they start.
fn check_typography(call: &Call, program: &[Argument], findings: &mut Vec<Finding>) {
    let text = &call.source.text;
    let start = program.first().and_then(|name| {
        let mut positions = text.char_indices().map(|(at, _)| at);
        let at = positions.find(|&at| call.source.origin(at) >= name.span.start)?;
        let is_plain = Span::new(0, at).of(text).is_ascii()
            && !name
                .text
                .starts_with(|c: char| !c.is_ascii() && !is_letter(c));
        is_plain.then_some(at)
    });
    typography::check(
        &call.source,
        Span::new(0, start.unwrap_or(text.len())),
        findings,
    );
}

fn check_call(call: &Call, tool: Tool, version: Version, findings: &mut Vec<Finding>) {
    if let Some((span, why)) = call.problem {
        findings.push(
            BROKEN_COMMAND
                .says(format!("The shell cannot run this: {why}."))
                .at(span),
        );
    }
    for word in &call.environment {
        let name = word.text.split('=').next().unwrap_or_default();
        if (name.starts_with("SBATCH_") || name.starts_with("SALLOC_"))
            && !options::of(tool, version)
                .any(|spec| spec.variables(tool).any(|known| known == name))
        {
            findings.push(
                UNUSED_VARIABLE
                    .says(format!("{} does not read {}.", tool.name(), code(name)))
                    .at(word.span),
            );
        }
    }
}
