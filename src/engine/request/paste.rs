//! Finds the script and the commands in a paste, whatever surrounds them.

use super::directives::{self, Form, Script};
use super::shebang::{self, is_shebang};
use super::{Argument, Tool, options, typography};
use crate::engine::limits;
use crate::engine::shell::{self, Flow, Kind, Part, Word, after_prompt};
use crate::engine::text::{Excerpt, Span, among, is_letter, lines_at};

/// A call of sbatch, salloc or srun, or options with no command in front.
#[derive(Debug, Default)]
pub struct Call {
    pub tool: Option<Tool>,
    pub environment: Vec<Argument>,
    pub arguments: Vec<Argument>,
    /// Where an option can be added.
    pub opening: usize,
    pub source: Excerpt,
    pub document: Option<Script>,
    pub problem: Option<(Span, &'static str)>,
}

#[derive(Debug, Default)]
pub struct Paste {
    pub script: Option<Script>,
    pub calls: Vec<Call>,
    /// The text without its wrapping.
    pub unwrapped: Excerpt,
    /// A further script, which is not read.
    pub second_script: Option<Span>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    at: usize,
    text: &'a str,
    /// A Markdown fence stood before it.
    starts_block: bool,
}

impl<'a> Line<'a> {
    fn from(self, rest: &'a str) -> Self {
        Self {
            at: self.at + self.text.len() - rest.len(),
            text: rest,
            ..self
        }
    }
}

fn joined(lines: &[Line]) -> Excerpt {
    let mut excerpt = Excerpt::default();
    lines
        .iter()
        .for_each(|line| excerpt.push(line.text, line.at));
    excerpt
}

fn is_first_line(line: &str) -> bool {
    is_shebang(line.trim_start())
        || (line.contains(['#', '!']) && shebang::mistyped(line).is_some())
}

fn starts_script(line: &str) -> bool {
    is_first_line(line)
        || ["#SBATCH", "#SLURM ", "#PBS ", "#BSUB "]
            .iter()
            .any(|magic| line.starts_with(magic))
        || directives::lookalike(line).is_some()
}

fn starts_with_option(line: &str) -> bool {
    let line = line.trim_start();
    let name = line.trim_start_matches(|c| c == '-' || typography::is_dash(c));
    name.len() < line.len() && name.starts_with(|c: char| c.is_ascii_alphabetic())
}

fn mentions_tool(line: &str) -> bool {
    ["sbatch", "salloc", "srun"]
        .iter()
        .any(|tool| line.contains(tool))
}

/// Takes off Markdown fences, mail quoting and common indentation.
fn unwrap(text: &str, base: usize) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = lines_at(text)
        .map(|(at, text)| Line {
            at: base + at,
            text,
            starts_block: false,
        })
        .collect();
    let telling = |text: &str| {
        starts_script(text.trim_start()) || mentions_tool(text) || starts_with_option(text)
    };
    if lines.first().is_some_and(|line| is_shebang(line.text)) {
        return lines;
    }
    if lines
        .iter()
        .find(|line| {
            telling(line.text.trim_start_matches(['>', ' ']))
                && (line.text.starts_with('>') || !is_prose(line.text))
        })
        .is_some_and(|line| line.text.starts_with('>'))
    {
        let unquoted =
            |line: Line<'_>| line.text.len() - line.text.trim_start_matches(['>', ' ']).len();
        let depth = lines
            .iter()
            .filter(|line| {
                line.text.starts_with('>') && line.text.trim_start_matches(['>', ' ']).trim() != ""
            })
            .map(|&line| unquoted(line))
            .min()
            .unwrap_or(0);
        lines.retain(|line| line.text.starts_with('>'));
        lines.iter_mut().for_each(|line| {
            *line = line.from(
                line.text
                    .get(depth.min(unquoted(*line))..)
                    .unwrap_or_default(),
            )
        });
    }
    let is_fence = |line: &Line| {
        ["```", "~~~"].iter().any(|fence| {
            line.text
                .trim_start_matches(['\u{feff}', ' '])
                .starts_with(fence)
        })
    };
    if lines.iter().any(is_fence) {
        let (mut inside, mut fresh) = (false, false);
        lines.retain_mut(|line| {
            line.starts_block = std::mem::replace(&mut fresh, is_fence(line));
            inside ^= fresh;
            inside && !fresh
        });
    }
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let mut from_job = lines
        .iter()
        .skip_while(|line| !telling(line.text) || is_prose(line.text));
    let common = match (
        from_job.next(),
        from_job.find(|line| !line.text.trim().is_empty()),
    ) {
        // If only the `#!` line is indented, the script is like that.
        (Some(first), Some(second)) if is_first_line(first.text) => {
            indent(first).min(indent(second))
        }
        (first, _) => first.map_or(0, indent),
    };
    lines
        .iter()
        .map(|line| {
            line.from(
                line.text
                    .get(common.min(indent(line))..)
                    .unwrap_or_default(),
            )
        })
        .collect()
}

/// A sentence or title, as opposed to a line of shell.
fn is_prose(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let capitalised = first.starts_with(|c: char| is_letter(c) && !c.is_ascii_lowercase())
        && !first.contains(['=', '@'])
        && first != "SBATCH";
    after_prompt(line).is_none()
        && !line.trim_start().starts_with('#')
        && (capitalised || line.trim_end().ends_with(':'))
}

pub fn read(text: &str, base: usize) -> Paste {
    let lines = unwrap(text, base);
    let paste = sort(&lines, base, true);
    let Some(script) = &paste.script else {
        return paste;
    };
    // A script that only submits other jobs is a list of commands.
    let parsed = std::cell::LazyCell::new(|| shell::parse(&script.source.text));
    let header =
        lines_at(&script.source.text).find(|(_, line)| starts_script(line) && !is_first_line(line));
    let own_header = header.is_some_and(|(at, _)| {
        !script
            .source
            .text
            .get(..at)
            .is_some_and(|above| above.contains("<<"))
            || !parsed
                .documents
                .iter()
                .any(|document| document.span.contains(Span::at(at)))
    });
    if !own_header && paste.calls.is_empty() && script.source.text.contains("sbatch") {
        let wrapper = sort(&lines, base, false);
        if wrapper
            .calls
            .iter()
            .any(|call| call.tool == Some(Tool::Sbatch))
        {
            return wrapper;
        }
    }
    paste
}

/// Divides the lines into the script, commands, and what is neither.
fn sort(lines: &[Line], base: usize, with_script: bool) -> Paste {
    let mut paste = Paste {
        unwrapped: joined(lines),
        ..Paste::default()
    };
    let (mut rest, mut exported, mut shown) = (lines, Vec::new(), None);
    // Lines of shell above a header that has no `#!` belong to it: they are what hides the directives.
    let mut loose = 0;
    let mut prompted = false;
    while let Some(&first) = rest.first() {
        let command = after_prompt(first.text);
        let mut taken = 1;
        if with_script && starts_script(first.text) {
            let submits_it = |line: &Line| {
                shown.is_some_and(|name: &str| {
                    line.text.starts_with("sbatch ") && line.text.contains(name)
                })
            };
            let ends = |line: &Line| {
                line.starts_block
                    || (first.at > base && after_prompt(line.text).is_some())
                    || after_prompt(line.text).is_some_and(mentions_tool)
                    || submits_it(line)
            };
            taken += rest.iter().skip(1).take_while(|line| !ends(line)).count();
            let start = lines.len() - rest.len();
            let above = if is_first_line(first.text) {
                above_first_line(lines, start, base)
            } else {
                loose
            };
            let own = lines.get(start - above..start + taken).unwrap_or_default();
            let form = if first.at == base && is_shebang(first.text) {
                Form::Pasted
            } else if paste.script.is_none()
                && ends_in_string(lines.get(..start).unwrap_or_default())
            {
                Form::Document
            } else {
                Form::Fragment
            };
            match paste.script {
                None => {
                    paste.script = Some(Script {
                        source: joined(own),
                        form,
                        is_whole: false,
                    })
                }
                Some(_) => {
                    paste.second_script =
                        Some(Span::new(first.at, first.at + first.text.trim_end().len()))
                }
            }
            loose = 0;
        } else if let Some(text) = command
            .or(Some(first.text.trim_start_matches('\u{feff}')).filter(|text| !is_prose(text)))
        {
            prompted |= command.is_some();
            shown = text.trim().strip_prefix("cat ").or(shown);
            let bare = starts_with_option(text) && paste.calls.is_empty();
            let telling = bare
                || mentions_tool(text)
                || text.contains("<<")
                || ["SBATCH_", "SALLOC_", "SLURM_"]
                    .iter()
                    .any(|name| text.contains(name));
            if telling && paste.calls.len() <= limits::JOBS {
                let source;
                (source, taken) = logical_command(first.from(text), rest, bare);
                paste.take_calls(source, bare, &mut exported);
            }
            loose = if prompted || shown.is_some() || !paste.calls.is_empty() {
                0
            } else {
                loose + taken
            };
        } else {
            loose = 0;
        }
        rest = rest.get(taken..).unwrap_or_default();
    }
    paste
}

/// Whether these lines leave a string open. A quote opens one only on a line of shell: prose has apostrophes.
fn ends_in_string(lines: &[Line]) -> bool {
    let is_shell = |line: &str| {
        ["='", "=\"", "echo ", "printf "]
            .iter()
            .any(|sign| line.contains(sign))
    };
    let mut quote = None;
    for line in lines {
        if quote.is_some() || is_shell(line.text) {
            quote = open_quote(line.text, quote);
        }
    }
    quote.is_some()
}

/// How many of the lines above a `#!` line belong to the script, as opposed to a title or a transcript.
fn above_first_line(lines: &[Line], start: usize, base: usize) -> usize {
    let is_blank = |line: &Line| line.text.trim_matches(typography::is_any_space).is_empty();
    let is_script = |line: &Line| {
        let is_comment = line.text.starts_with('#') && !line.text.starts_with("# cat ");
        is_comment
            || ["set -", "module ", "source "]
                .iter()
                .any(|command| line.text.starts_with(command))
    };
    let (mut count, mut counted) = (0, 0);
    let below = lines.iter().take(start + 1).rev();
    for (line, next) in below.clone().skip(1).zip(below) {
        if next.starts_block || !(is_blank(line) || is_script(line)) {
            break;
        }
        counted += 1;
        if is_script(line) || line.at == base {
            count = counted;
        }
    }
    count
}

/// One command with its continued lines and here-document, and the number of lines that it takes.
fn logical_command(first: Line, lines: &[Line], bare: bool) -> (Excerpt, usize) {
    let mut source = Excerpt::whole(first.text, first.at);
    let (mut taken, mut delimiter, mut quote, mut last) = (1, None, None, first.text);
    let secondary_prompt = lines.get(1).is_some_and(|line| line.text.starts_with("> "));
    let mut in_document = false;
    for &line in lines.iter().skip(1) {
        if !in_document {
            quote = open_quote(last, quote);
            let named = last.split_once("<<").and_then(|(_, rest)| {
                rest.trim_start_matches(['-', ' ', '\\'])
                    .split([' ', '\n', '\r', ')', '|'])
                    .next()
            });
            delimiter = delimiter.or(named
                .map(|name| name.trim_matches(['"', '\'']))
                .filter(|name| shell::is_name(name)));
            let continued = quote.is_some() || last.trim_end_matches(['\r', '\n']).ends_with('\\');
            in_document = !continued && delimiter.is_some();
            if line.starts_block
                || !(continued
                    || in_document
                    || (bare && (starts_with_option(line.text) || line.text.trim().is_empty())))
            {
                break;
            }
        }
        let line = line.from(
            line.text
                .strip_prefix('>')
                .filter(|_| secondary_prompt)
                .map_or(line.text, |rest| rest.strip_prefix(' ').unwrap_or(rest)),
        );
        source.push(line.text, line.at);
        (last, taken) = (line.text, taken + 1);
        if in_document && Some(line.text.trim()) == delimiter {
            break;
        }
    }
    (source, taken)
}

fn open_quote(line: &str, mut quote: Option<char>) -> Option<char> {
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if quote != Some('\'') => _ = chars.next(),
            '#' if quote.is_none() => break,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if Some(c) == quote => quote = None,
            _ => {}
        }
    }
    quote
}

fn argument(word: &Word, source: &Excerpt) -> Argument {
    let piece = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Variable { name, .. } => format!("${name}"),
        _ => "$(…)".into(),
    };
    let text: String = word.parts.iter().map(piece).collect();
    let gap = (text.contains('<')
        && text.contains('>')
        && !text.starts_with("--wrap")
        && !text.contains("> "))
        || text == "..."
        || text == "…";
    Argument {
        open: word.literal().is_none() || gap,
        ..Argument::at(source, word.span, text)
    }
}

/// Keeps the latest value of each variable that Slurm reads, and some that it does not, to warn of those.
fn export(exported: &mut Vec<Argument>, assignment: Argument) {
    const MOST_UNREAD: usize = 64;
    let name = |word: &'_ Argument| word.text.split('=').next().unwrap_or_default().to_owned();
    let variable = name(&assignment);
    if !assignment.text.contains('=')
        || !["SBATCH_", "SALLOC_", "SLURM", "SRUN_"]
            .iter()
            .any(|start| variable.starts_with(start))
    {
        return;
    }
    exported.retain(|earlier| name(earlier) != variable);
    if exported.len() < MOST_UNREAD || options::reads_variable(&variable) {
        exported.push(assignment);
    }
}

impl Paste {
    fn take_calls(&mut self, source: Excerpt, bare: bool, exported: &mut Vec<Argument>) {
        let parsed = shell::parse(&source.text);
        let problem = parsed
            .problem
            .filter(|(_, why)| !why.contains("block") && !why.contains("closes"))
            .map(|(span, why)| (source.span(span), why));
        let mut found = Vec::new();
        parsed
            .commands
            .iter()
            .for_each(|command| command.walk(&mut |command| found.push(command)));
        let mut flags = Call {
            opening: source.origin(0),
            problem,
            ..Call::default()
        };
        for command in found {
            let Kind::Simple(words) = &command.kind else {
                continue;
            };
            let arguments = |words: &[Word]| {
                words
                    .iter()
                    .map(|word| argument(word, &source))
                    .collect::<Vec<_>>()
            };
            let lead = words
                .iter()
                .take_while(|word| {
                    word.assigned_name().is_some()
                        || word
                            .literal()
                            .is_some_and(|word| among(word, "env time nohup exec command export"))
                })
                .count();
            let (before, rest) = words.split_at_checked(lead).unwrap_or_default();
            let document = command.redirects.iter().find_map(|redirect| {
                if let Flow::Document(index) = redirect.flow {
                    parsed.documents.get(index)
                } else {
                    None
                }
            });
            let script = document.map(|document| here_document(&source, document));
            let program = rest.first().and_then(Word::literal).unwrap_or_default();
            let tool = Tool::named(
                program
                    .split(typography::is_odd_space)
                    .next()
                    .unwrap_or_default(),
            );
            let mut own = Excerpt::default();
            own.push_from(&source, command.span);
            if bare {
                flags.arguments.extend(arguments(words));
            } else if let (Some(tool), Some((name, rest))) = (tool, rest.split_first()) {
                let environment = exported.iter().cloned().chain(arguments(before)).collect();
                let problem = problem.or((program != tool.name() && !program.is_ascii())
                    .then_some((source.span(name.span), "no plain space follows the command")));
                self.calls.push(Call {
                    tool: Some(tool),
                    environment,
                    arguments: arguments(rest),
                    opening: source.span(name.span).end,
                    source: own,
                    document: script.map(|script| Script {
                        is_whole: true,
                        ..script
                    }),
                    problem,
                });
            } else if before.first().and_then(Word::literal) == Some("export") {
                for assignment in arguments(before) {
                    export(exported, assignment);
                }
            } else if self.script.is_none() {
                self.script = script.filter(|script| starts_script(&script.source.text));
            }
            if self.calls.len() > limits::JOBS {
                break;
            }
        }
        if bare {
            self.calls.push(Call { source, ..flags });
        }
    }
}

/// The script that the shell would hand over: tabs in front and the backslash of `\$` are gone.
fn here_document(source: &Excerpt, document: &shell::Document) -> Script {
    let form = if document.expands {
        Form::Expanded
    } else {
        Form::Document
    };
    let mut script = Script {
        form,
        ..Script::default()
    };
    for (at, line) in lines_at(document.span.of(&source.text)) {
        let mut at = document.span.start + at + line.len() - line.trim_start_matches('\t').len();
        let pieces = if document.expands { usize::MAX } else { 1 };
        for (index, piece) in line
            .trim_start_matches('\t')
            .splitn(pieces, "\\$")
            .enumerate()
        {
            if index > 0 {
                script.source.push("$", source.origin(at - 1));
            }
            script.source.push(piece, source.origin(at));
            at += piece.len() + 2;
        }
    }
    script
}
