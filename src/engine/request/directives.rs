//! Scans a batch script for `#SBATCH` lines, as sbatch does.

use super::{Argument, late, shebang, typography};
use crate::engine::finding::{Applicability, Edit, Finding, Verdict, rules};

use crate::engine::text::{Excerpt, Span, among, closest, code, lines_at};
use crate::engine::units::Version;

rules! {
    /// Some Windows editors put three invisible bytes at the start of a file. sbatch then no longer finds the `#!`.
    /// Save the file as "UTF-8", not "UTF-8 with BOM".
    BYTE_ORDER_MARK = "byte-order-mark", Error, Refused, "The script starts with an invisible byte order mark.";
    /// sbatch refuses a script with a single Windows line end in it, and reads a file with old Mac line ends as one
    /// long line. Save it with Unix (LF) line ends, or run `dos2unix job.sh`.
    LINE_ENDS = "line-ends", Error, Refused, "The script does not have Unix line ends.";
    /// sbatch reads text. A NUL byte means a program, or text saved as UTF-16. Save the script as UTF-8.
    NOT_TEXT = "not-text", Error, Refused, "The script holds NUL bytes.";
    /// A directive is `#SBATCH`, in capitals, at the very start of a line. Anything else is a comment. To switch a
    /// directive off on purpose, write `##SBATCH`.
    NOT_A_DIRECTIVE = "not-a-directive", Warning, Runs, "A line that looks like a directive is ignored.";
    /// No shell sees a directive, so `$NAME` and `~` stay as they are. Log names can use `%j` (job id), `%x` (name),
    /// `%u` (user) and `%a` (array index). Give other values on the command line.
    VARIABLE_IN_DIRECTIVE = "variable-in-directive", Warning, Runs, "Variables are not filled in on `#SBATCH` lines.";
    /// A quote or apostrophe on an `#SBATCH` line must be closed on that line.
    OPEN_QUOTE = "open-quote", Error, Refused, "A directive has a quote that is never closed.";
    /// An unquoted `#` ends a directive even in the middle of a word, and a backslash does not continue one. What
    /// follows is lost.
    CUT_DIRECTIVE = "cut-directive", Warning, Runs, "Part of a directive is ignored.";
}

/// How a script reached us, which decides how strictly it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// The very bytes that sbatch would get.
    #[default]
    File,
    /// Pasted from its first byte.
    Pasted,
    /// Cut out of other text, or lacking its first line.
    Fragment,
    /// A string, or a here-document that the shell hands over as it is.
    Document,
    /// A here-document in which the shell fills in variables.
    Expanded,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub source: Excerpt,
    pub form: Form,
    /// All that sbatch gets, so it needs a `#!` line.
    pub is_whole: bool,
}

#[derive(Debug, Default)]
pub struct Header {
    /// The words of each component's directives.
    pub components: Vec<Vec<Argument>>,
    /// The start of each component's last directive line, or of the `#!` line.
    pub last_lines: Vec<Option<usize>>,
}

/// The mail quoting or indentation in front of the line that starts at `at`, which a new line needs too.
pub fn margin(input: &str, at: usize) -> &str {
    let above = input.get(..at).unwrap_or_default();
    let rest = above.trim_end_matches([' ', '\t', '>']);
    above
        .get(rest.len()..)
        .filter(|_| rest.is_empty() || rest.ends_with('\n'))
        .unwrap_or_default()
}

fn directive(line: &str) -> Option<&str> {
    line.strip_prefix("#SBATCH")
        .or_else(|| line.strip_prefix("#SLURM"))
}

/// What stands before the options of a line that was probably meant as a directive.
pub fn lookalike(line: &str) -> Option<&str> {
    let bare = line.trim_start_matches(typography::is_any_space);
    let word = bare
        .strip_prefix('#')
        .unwrap_or(bare)
        .trim_start_matches([' ', '!', '$']);
    let (word, rest) = word.split_at_checked(word.find(|c: char| !c.is_ascii_alphabetic())?)?;
    let spelled = word == "SBATCH"
        || (bare.starts_with('#')
            && closest(word, ["sbatch"]).is_some()
            && (word.contains('S') || !bare.starts_with("# ")));
    let options = rest
        .trim_start()
        .starts_with(|c| c == '-' || typography::is_dash(c));
    (spelled && options).then(|| line.get(..line.len() - rest.len()))?
}

/// A space or another character between `#` and `SBATCH` is how people switch a directive off.
fn is_a_slip(lead: &str) -> bool {
    let word = lead
        .trim_start_matches(typography::is_any_space)
        .strip_prefix('#')
        .unwrap_or(" ");
    word.chars().all(|c| c.is_ascii_alphabetic()) && (word == "SBATCH" || !word.contains("SBATCH"))
}

impl Script {
    pub fn scan(&self, input: &str, version: Version, findings: &mut Vec<Finding>) -> Header {
        self.check_bytes(input, findings);
        let source = &self.source;
        let mut header = Header {
            components: vec![Vec::new()],
            last_lines: vec![source.text.starts_with("#!").then_some(0)],
        };
        let top = lines_at(&source.text)
            .find(|(_, line)| !line.trim().is_empty())
            .map_or(0, |(at, _)| at);
        for (at, whole) in lines_at(&source.text) {
            let line = whole.trim_end_matches(['\r', '\n']);
            let span = Span::new(at, at + line.len());
            if let Some(rest) = directive(line) {
                let words = self.words(
                    Span::new(span.end - rest.len(), span.end),
                    version,
                    findings,
                );
                if words.first().is_some_and(|word| {
                    word.text.eq_ignore_ascii_case("hetjob")
                        || word.text.eq_ignore_ascii_case("packjob")
                }) {
                    header.components.push(Vec::new());
                    header.last_lines.push(None);
                } else if let Some(component) = header.components.last_mut() {
                    component.extend(words);
                }
                header.last_lines.pop();
                header.last_lines.push(Some(at));
            } else {
                if let Some(lead) = lookalike(line) {
                    let why = if lead.trim() == "#SBATCH" {
                        "it is indented"
                    } else {
                        "it does not start with exactly `#SBATCH`"
                    };
                    let edit = Edit::new(source.span(Span::new(at, at + lead.len())), "#SBATCH");
                    let finding = NOT_A_DIRECTIVE
                        .says(format!("Slurm ignores this line, because {why}."))
                        .at(source.span(span));
                    findings.push(finding.with_fix(
                        Applicability::if_sure(is_a_slip(lead)),
                        "Make it a directive",
                        vec![edit],
                    ));
                } else if line.starts_with("#$ -") {
                    findings.push(
                        NOT_A_DIRECTIVE
                            .says(
                                "Slurm ignores Grid Engine's `#$` lines. Write `#SBATCH` options.",
                            )
                            .at(source.span(span)),
                    );
                } else if line.starts_with("#!") && line.contains("#SBATCH") && !line.contains('\r')
                {
                    findings.push(
                        NOT_A_DIRECTIVE
                            .says("Slurm ignores a directive on the `#!` line. Give it a line of its own.")
                            .at(source.span(span)),
                    );
                } else if at > 0 && line.chars().all(typography::is_any_space) {
                    typography::check(source, span, findings);
                }
                let bare = line.trim_start_matches('\u{feff}').trim_ascii_start();
                // A mistyped first line is to be mended, not to have directives moved above it.
                let is_first_line = at == top && shebang::mistyped(line).is_some();
                if !bare.is_empty() && !bare.starts_with('#') && !is_first_line {
                    late::check(source, at, input, findings);
                    break;
                }
            }
        }
        header
    }

    fn check_bytes(&self, input: &str, findings: &mut Vec<Finding>) {
        let (source, text) = (&self.source, &self.source.text);
        if let Some(at) = text.find('\0') {
            return findings.push(
                NOT_TEXT
                    .says("This is not plain text; it may be saved as UTF-16. Save it as UTF-8.")
                    .at(source.span(Span::new(at, at + 1))),
            );
        }
        let bare = text.strip_prefix('\u{feff}').unwrap_or(text);
        if bare.len() < text.len() {
            let span = source.span(Span::new(0, 3));
            let finding = BYTE_ORDER_MARK.says(
                "An invisible byte order mark stands before `#!`, so sbatch refuses the script.",
            );
            findings.push(
                finding
                    .at(span)
                    .propose("Remove it", vec![Edit::new(span, "")]),
            );
        }
        findings.extend(shebang::check(self, input));
        let windows = text.contains("\r\n");
        if windows || (text.contains('\r') && !text.trim_end().contains('\n')) {
            let edits: Vec<Edit> = text
                .match_indices(if windows { "\r\n" } else { "\r" })
                .map(|(at, _)| {
                    Edit::new(
                        source.span(Span::new(at, at + 1)),
                        if windows { "" } else { "\n" },
                    )
                })
                .collect();
            let finding = match (windows, self.form) {
                (true, Form::File | Form::Pasted) => {
                    LINE_ENDS.says("The script has Windows line ends (CRLF), so sbatch refuses it.")
                }
                (true, _) => LINE_ENDS
                    .says("These lines have Windows line ends (CRLF). If the file has them too, sbatch refuses it.")
                    .making(Verdict::Runs),
                (false, _) => LINE_ENDS
                    .says("The lines end in CR alone, so Slurm sees one long line and no directive.")
                    .making(Verdict::Runs),
            };
            findings.push(
                finding
                    .at(edits.first().map(|edit| edit.span))
                    .propose("Use Unix line ends", edits),
            );
        }
    }

    /// Splits the rest of a directive line. These are sbatch's own rules, not the shell's.
    fn words(&self, range: Span, version: Version, findings: &mut Vec<Finding>) -> Vec<Argument> {
        let source = &self.source;
        let line = range.of(&source.text);
        let local = |start: usize, end: usize| {
            source.span(Span::new(range.start + start, range.start + end))
        };
        let mut chars = line.char_indices().peekable();
        let (mut words, mut read_to) = (Vec::new(), 0);
        loop {
            while chars.next_if(|(_, c)| c.is_ascii_whitespace()).is_some() {}
            let Some(&(start, _)) = chars.peek().filter(|(_, c)| *c != '#') else {
                break;
            };
            let (mut text, mut quote) = (String::new(), None);
            while let Some((at, c)) =
                chars.next_if(|&(_, c)| quote.is_some() || !(c.is_ascii_whitespace() || c == '#'))
            {
                match c {
                    '\\' => text.extend(
                        chars
                            .next_if(|(_, next)| {
                                quote.is_some()
                                    || !next.is_ascii_whitespace()
                                    || version >= Version(24, 5)
                            })
                            .map(|(_, next)| next),
                    ),
                    _ if Some(c) == quote => quote = None,
                    '"' | '\'' if quote.is_none() => quote = Some(c),
                    '<' if self.form != Form::File
                        && quote.is_none()
                        && line
                            .get(at..)
                            .is_some_and(|rest| rest.chars().take(60).any(|c| c == '>')) =>
                    {
                        text.push(c);
                        text.extend(
                            std::iter::from_fn(|| chars.next_if(|(_, c)| *c != '>'))
                                .map(|(_, c)| c),
                        );
                    }
                    _ => text.push(c),
                }
            }
            read_to = chars.peek().map_or(line.len(), |&(at, _)| at);
            let span = local(start, read_to);
            if quote.is_some() {
                findings.push(
                    OPEN_QUOTE
                        .says("This quote is never closed, so sbatch refuses the script.")
                        .at(span),
                );
            }
            if text.is_empty()
                || chars.peek().is_some_and(|(_, c)| *c == '#')
                    && line
                        .get(read_to + 1..)
                        .is_some_and(|rest| !rest.starts_with(' '))
            {
                findings.push(
                    CUT_DIRECTIVE
                        .says(
                            "The directive ends here: Slurm stops at a `#`, at empty quotes and at a final backslash.",
                        )
                        .at(local(start, line.len())),
                );
            }
            if text.is_empty() {
                break;
            }
            let variable = text.contains('$');
            let is_literal = (variable && self.form != Form::Expanded)
                || text.starts_with("~/")
                || text.contains("=~/");
            let open = (variable && self.form == Form::Expanded)
                || (self.form != Form::File && text.contains('<') && text.contains('>'));
            let word = Argument {
                open,
                ..Argument::at(
                    source,
                    Span::new(range.start + start, range.start + read_to),
                    text,
                )
            };
            if is_literal {
                findings.push(literal_variable(&word, words.last()));
            }
            words.push(word);
        }
        typography::check(
            source,
            Span::new(range.start, range.start + read_to),
            findings,
        );
        words
    }
}

fn literal_variable(word: &Argument, before: Option<&Argument>) -> Finding {
    let finding = VARIABLE_IN_DIRECTIVE
        .says(format!(
            "No shell reads this line, so Slurm takes {} letter by letter.",
            code(&word.text)
        ))
        .at(word.span);
    let names_log = ["--out", "--err", "-o", "-e"]
        .iter()
        .any(|option| word.text.starts_with(option))
        || before.is_some_and(|option| among(&option.text, "--output --error -o -e"));
    match with_log_patterns(&word.written).filter(|_| names_log) {
        Some(better) => finding.propose(
            format!("Write {}", code(&better)),
            vec![Edit::new(word.span, better)],
        ),
        None => finding,
    }
}

/// The word with Slurm's own pattern for each variable, if every one has a pattern.
fn with_log_patterns(written: &str) -> Option<String> {
    let (start, variables) = written
        .split_once('$')
        .filter(|_| !written.contains(['~', '\\']))?;
    let mut better = start.to_owned();
    for piece in variables.split('$') {
        let (name, rest) = match piece.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => piece.split_at_checked(
                piece
                    .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .unwrap_or(piece.len()),
            )?,
        };
        better += match name {
            "SLURM_ARRAY_JOB_ID" => "%A",
            "SLURM_ARRAY_TASK_ID" => "%a",
            "SLURM_JOB_ID" | "SLURM_JOBID" => "%j",
            "SLURM_JOB_NAME" => "%x",
            "USER" => "%u",
            _ => return None,
        };
        better += rest;
    }
    Some(better)
}
