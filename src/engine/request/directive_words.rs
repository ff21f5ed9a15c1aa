//! Splits a directive into words. These are sbatch's own rules, not the shell's.

use super::directives::{Form, Script};
use super::{Argument, typography};
use crate::engine::finding::{Edit, Finding, rules};
use crate::engine::shell::is_name_character;
use crate::engine::text::{Span, code, split_while, starts_with_any};
use crate::engine::units::Version;

rules! {
    /// No shell sees a directive, so `$NAME` and `~` stay as they are. Log names can use `%j` (job id), `%x` (name),
    /// `%u` (user) and `%a` (array index). Give other values on the command line.
    VARIABLE_IN_DIRECTIVE = "variable-in-directive", Warning, Runs, "Variables are not filled in on `#SBATCH` lines.";
    /// A quote or apostrophe on an `#SBATCH` line must be closed on that line. Put a value with an apostrophe in double
    /// quotes.
    OPEN_QUOTE = "open-quote", Error, Refused, "A directive has a quote that is never closed.";
    /// An unquoted `#` ends a directive even in the middle of a word, and a backslash does not continue one. What
    /// follows is lost. Put a value with `#` in quotes, and start each line with its own `#SBATCH`.
    CUT_DIRECTIVE = "cut-directive", Warning, Runs, "Part of a directive is ignored.";
}

/// How far the `>` of a `<placeholder>` may be from its `<`.
const LONGEST_PLACEHOLDER: usize = 60;

/// `range` is what follows `#SBATCH` on a line of the script.
pub fn split(
    script: &Script,
    range: Span,
    version: Version,
    findings: &mut Vec<Finding>,
) -> Vec<Argument> {
    let source = &script.source;
    let mut scanner = Scanner {
        rest: range.of(&source.text),
        end: range.end,
        form: script.form,
        version,
    };
    let mut words = Vec::new();
    let mut read_to = range.start;
    while let Some(Scanned { text, span, quote }) = scanner.word() {
        read_to = span.end;
        if quote.is_some() {
            let message = "This quote is never closed, so sbatch refuses the script.";
            findings.push(OPEN_QUOTE.says(message).at(source.span(span)));
        }
        if text.is_empty() || scanner.is_at_attached_hash() {
            let message = "The directive ends here: Slurm stops at a `#`, at empty quotes and at a final backslash.";
            let lost = source.span(Span::new(span.start, range.end));
            findings.push(CUT_DIRECTIVE.says(message).at(lost));
        }
        if text.is_empty() {
            break;
        }
        let word = Argument {
            open: is_open(&text, script.form),
            ..Argument::at(source, span, text)
        };
        if expects_a_shell(&word.text, script.form) {
            findings.push(literal_variable(&word, words.last()));
        }
        words.push(word);
    }
    typography::check(source, Span::new(range.start, read_to), findings);
    words
}

struct Scanner<'a> {
    rest: &'a str,
    /// Where the line ends in the script.
    end: usize,
    form: Form,
    version: Version,
}

struct Scanned {
    text: String,
    span: Span,
    /// One that was never closed.
    quote: Option<char>,
}

fn ends_word(c: char) -> bool {
    c.is_ascii_whitespace() || c == '#'
}

impl Scanner<'_> {
    fn at(&self) -> usize {
        self.end - self.rest.len()
    }

    fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next().filter(|&c| is_wanted(c))?;
        self.rest = chars.as_str();
        Some(next)
    }

    /// A `#` with a space after it starts a comment on purpose.
    fn is_at_attached_hash(&self) -> bool {
        self.rest.starts_with('#') && !self.rest.starts_with("# ")
    }

    /// Whether the `<` that was just read opens a gap in an example. A file has none.
    fn is_in_placeholder(&self) -> bool {
        let mut ahead = self.rest.chars().take(LONGEST_PLACEHOLDER - 1);
        self.form != Form::File && ahead.any(|c| c == '>')
    }

    fn word(&mut self) -> Option<Scanned> {
        self.rest = self.rest.trim_ascii_start();
        if self.rest.is_empty() || self.rest.starts_with('#') {
            return None;
        }
        let start = self.at();
        let mut text = String::new();
        let mut quote = None;
        while let Some(c) = self.next_if(|c| quote.is_some() || !ends_word(c)) {
            match c {
                '\\' => {
                    let escapes_space = quote.is_some() || self.version >= Version(24, 5);
                    text.extend(self.next_if(|next| escapes_space || !next.is_ascii_whitespace()));
                }
                _ if Some(c) == quote => quote = None,
                '"' | '\'' if quote.is_none() => quote = Some(c),
                '<' if quote.is_none() && self.is_in_placeholder() => {
                    let (inside, rest) = split_while(self.rest, |c| c != '>');
                    text.push(c);
                    text.push_str(inside);
                    self.rest = rest;
                }
                _ => text.push(c),
            }
        }
        let span = Span::new(start, self.at());
        Some(Scanned { text, span, quote })
    }
}

fn is_open(text: &str, form: Form) -> bool {
    let is_filled_in = form == Form::Expanded && text.contains('$');
    let is_placeholder = form != Form::File && text.contains('<') && text.contains('>');
    is_filled_in || is_placeholder
}

fn expects_a_shell(text: &str, form: Form) -> bool {
    let has_variable = form != Form::Expanded && text.contains('$');
    has_variable || text.starts_with("~/") || text.contains("=~/")
}

fn literal_variable(word: &Argument, before: Option<&Argument>) -> Finding {
    let message = format!(
        "No shell reads this line, so Slurm takes {} letter by letter.",
        code(&word.text)
    );
    let finding = VARIABLE_IN_DIRECTIVE.says(message).at(word.span);
    match with_log_patterns(&word.written) {
        Some(better) if names_log(word, before) => finding.propose(
            format!("Write {}", code(&better)),
            vec![Edit::new(word.span, better)],
        ),
        _ => finding,
    }
}

fn names_log(word: &Argument, before: Option<&Argument>) -> bool {
    let is_log_option =
        |option: &Argument| matches!(option.text.as_str(), "--output" | "--error" | "-o" | "-e");
    starts_with_any(&word.text, &["--out", "--err", "-o", "-e"])
        || before.is_some_and(is_log_option)
}

/// The word with Slurm's own pattern for each variable, if every one has a pattern.
fn with_log_patterns(written: &str) -> Option<String> {
    if written.contains(['~', '\\']) {
        return None;
    }
    let (start, variables) = written.split_once('$')?;
    let mut better = start.to_owned();
    for piece in variables.split('$') {
        let (name, rest) = match piece.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => split_while(piece, is_name_character),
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
