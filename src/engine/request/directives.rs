//! Scans a batch script for `#SBATCH` lines, as sbatch does.

use super::{Argument, typography};
use crate::engine::finding::{Edit, Finding, Verdict, rules};
use crate::engine::shell;
use crate::engine::text::{Excerpt, Span, closest, code, lines_at};
use crate::engine::units::Version;

rules! {
    /// The first two bytes of a batch script must be `#!`, as in `#!/bin/bash`. Not even an empty line may come first.
    NO_SHEBANG = "no-shebang", Error, Refused, "The script does not start with `#!`.";
    /// Some Windows editors put three invisible bytes at the start of a file. sbatch then no longer finds the `#!`.
    /// Save the file as "UTF-8", not "UTF-8 with BOM".
    BYTE_ORDER_MARK = "byte-order-mark", Error, Refused, "The script starts with an invisible byte order mark.";
    /// sbatch refuses a script with a single Windows line end in it, and reads a file with old Mac line ends as one
    /// long line. Save it with Unix (LF) line ends, or run `dos2unix job.sh`.
    LINE_ENDS = "line-ends", Error, Refused, "The script does not have Unix line ends.";
    /// sbatch reads text. A NUL byte means a program, or text saved as UTF-16. Save the script as UTF-8.
    NOT_TEXT = "not-text", Error, Refused, "The script holds NUL bytes.";
    /// sbatch stops looking for `#SBATCH` at the first line that is neither empty nor a comment, and says nothing.
    /// Even `set -e` or a variable ends the header. Put all directives first.
    LATE_DIRECTIVE = "late-directive", Warning, Runs, "A directive below the first command is ignored.";
    /// A directive is `#SBATCH`, in capitals, at the very start of a line. Anything else is a comment. To switch a
    /// directive off on purpose, write `##SBATCH`.
    NOT_A_DIRECTIVE = "not-a-directive", Warning, Runs, "A line that looks like a directive is ignored.";
    /// No shell sees a directive, so `$NAME` and `~` stay as they are. Log names can use `%j` (job id), `%x` (name),
    /// `%u` (user) and `%a` (array index). Give other values on the command line.
    VARIABLE_IN_DIRECTIVE = "variable-in-directive", Warning, Runs, "Variables are not filled in on `#SBATCH` lines.";
    /// Every word on an `#SBATCH` line must be an option or its value. Quote a value that has spaces, and start a
    /// comment with `#`.
    STRAY_WORD = "stray-word", Error, Refused, "A directive holds a word that is not an option.";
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
    /// A here-document in which the shell fills in variables.
    Expanded,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub source: Excerpt,
    pub form: Form,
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
    let before = input.get(..at).and_then(|above| above.rsplit('\n').next());
    before.filter(|prefix| prefix.chars().all(|c| matches!(c, ' ' | '\t' | '>'))).unwrap_or_default()
}

fn directive(line: &str) -> Option<&str> {
    line.strip_prefix("#SBATCH").or_else(|| line.strip_prefix("#SLURM"))
}

/// What stands before the options of a line that was probably meant as a directive.
pub fn lookalike(line: &str) -> Option<&str> {
    let bare = line.trim_start_matches(|c: char| c.is_whitespace() || typography::is_odd_space(c));
    let word = bare.strip_prefix('#').unwrap_or(bare).trim_start_matches([' ', '!', '$']);
    let (word, rest) = word.split_at_checked(word.find(|c: char| !c.is_ascii_alphabetic())?)?;
    let spelled = word == "SBATCH"
        || (bare.starts_with('#')
            && closest(word, ["sbatch"]).is_some()
            && (word.contains('S') || !bare.starts_with("# ")));
    let options = rest.trim_start().starts_with(|c| c == '-' || typography::is_dash(c));
    (spelled && options).then(|| line.get(..line.len() - rest.len()))?
}

impl Script {
    pub fn scan(&self, input: &str, version: Version, findings: &mut Vec<Finding>) -> Header {
        self.check_bytes(findings);
        let source = &self.source;
        let mut header =
            Header { components: vec![Vec::new()], last_lines: vec![source.text.starts_with("#!").then_some(0)] };
        let mut first_command = None;
        let documents = std::cell::LazyCell::new(|| shell::parse(&source.text).documents);
        for (at, whole) in lines_at(&source.text) {
            let line = whole.trim_end_matches(['\r', '\n']);
            let span = Span::new(at, at + line.len());
            if let Some(command) = first_command {
                let quoted = || {
                    documents
                        .get(documents.partition_point(|document| document.span.end <= at))
                        .is_some_and(|document| document.span.start <= at)
                };
                if lookalike(line).is_some_and(|lead| lead.trim() == "#SBATCH") && !quoted() {
                    findings.push(self.late(Span::new(at, at + whole.len()), command, input));
                }
            } else if let Some(rest) = directive(line) {
                let words = self.words(Span::new(span.end - rest.len(), span.end), version, findings);
                if words.first().is_some_and(|word| {
                    word.text.eq_ignore_ascii_case("hetjob") || word.text.eq_ignore_ascii_case("packjob")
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
                    let finding =
                        NOT_A_DIRECTIVE.says(format!("Slurm ignores this line, because {why}.")).at(source.span(span));
                    findings.push(finding.offer(!lead.contains("# "), "Make it a directive", vec![edit]));
                } else if line.starts_with("#$ -") {
                    findings.push(
                        NOT_A_DIRECTIVE
                            .says("Slurm ignores Grid Engine's `#$` lines. Write `#SBATCH` options.")
                            .at(source.span(span)),
                    );
                } else if line.starts_with("#!") && line.contains("#SBATCH") && !line.contains('\r') {
                    findings.push(
                        NOT_A_DIRECTIVE
                            .says("Slurm ignores a directive on the `#!` line. Give it a line of its own.")
                            .at(source.span(span)),
                    );
                } else if at > 0 && line.chars().all(|c| c.is_whitespace() || typography::is_odd_space(c)) {
                    typography::check(source, span, findings);
                }
                let bare = line.trim_start_matches('\u{feff}').trim_ascii_start();
                first_command = (!bare.is_empty() && !bare.starts_with('#')).then_some(at);
            }
        }
        header
    }

    fn late(&self, line: Span, first_command: usize, input: &str) -> Finding {
        let source = &self.source;
        let text = line.of(&source.text).trim();
        let message = format!(
            "Slurm ignores this directive, because it stopped reading at {}.",
            code(source.text.get(first_command..).and_then(|rest| rest.lines().next()).unwrap_or_default())
        );
        let (from, to) = (source.span(line), source.origin(first_command));
        let edits = vec![
            Edit::new(Span::at(to), format!("{text}\n{}", margin(input, to))),
            Edit::new(Span::new(from.start - margin(input, from.start).len(), from.end), ""),
        ];
        let shown = source.span(Span::new(line.start, line.start + line.of(&source.text).trim_end().len()));
        LATE_DIRECTIVE.says(message).at(shown).offer(true, "Move it above the first command", edits)
    }

    fn check_bytes(&self, findings: &mut Vec<Finding>) {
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
            let finding =
                BYTE_ORDER_MARK.says("An invisible byte order mark stands before `#!`, so sbatch refuses the script.");
            findings.push(finding.at(span).offer(true, "Remove it", vec![Edit::new(span, "")]));
        }
        if self.form == Form::File && !bare.starts_with("#!") {
            let start = text.len() - bare.len();
            let blank = Span::new(start, text.len() - bare.trim_start().len());
            let edit = if bare.trim_start().starts_with("#!") {
                Edit::new(source.span(blank), "")
            } else {
                Edit::new(Span::at(source.origin(start)), "#!/bin/bash\n")
            };
            let finding = if bare.is_empty() {
                NO_SHEBANG.says("The script is empty.")
            } else {
                NO_SHEBANG.says("A batch script must start with `#!`, as in `#!/bin/bash`.").offer(
                    true,
                    "Start it with `#!`",
                    vec![edit],
                )
            };
            findings.push(finding.at(Span::at(source.origin(start))));
        }
        let windows = text.contains("\r\n");
        if windows || (text.contains('\r') && !text.trim_end().contains('\n')) {
            let edits: Vec<Edit> = text
                .match_indices(if windows { "\r\n" } else { "\r" })
                .map(|(at, _)| Edit::new(source.span(Span::new(at, at + 1)), if windows { "" } else { "\n" }))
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
            findings.push(finding.at(edits.first().map(|edit| edit.span)).offer(true, "Use Unix line ends", edits));
        }
    }

    /// Splits the rest of a directive line. These are sbatch's own rules, not the shell's.
    fn words(&self, range: Span, version: Version, findings: &mut Vec<Finding>) -> Vec<Argument> {
        let source = &self.source;
        let line = range.of(&source.text);
        let local = |start: usize, end: usize| source.span(Span::new(range.start + start, range.start + end));
        let mut chars = line.char_indices().peekable();
        let (mut words, mut read_to) = (Vec::new(), 0);
        loop {
            while chars.next_if(|(_, c)| c.is_ascii_whitespace()).is_some() {}
            let Some(&(start, _)) = chars.peek().filter(|(_, c)| *c != '#') else { break };
            let (mut text, mut quote) = (String::new(), None);
            while let Some((at, c)) = chars.next_if(|&(_, c)| quote.is_some() || !(c.is_ascii_whitespace() || c == '#'))
            {
                match c {
                    '\\' => text.extend(
                        chars
                            .next_if(|(_, next)| {
                                quote.is_some() || !next.is_ascii_whitespace() || version >= Version(24, 5)
                            })
                            .map(|(_, next)| next),
                    ),
                    _ if Some(c) == quote => quote = None,
                    '"' | '\'' if quote.is_none() => quote = Some(c),
                    '<' if self.form != Form::File
                        && quote.is_none()
                        && line.get(at..).is_some_and(|rest| rest.chars().take(60).any(|c| c == '>')) =>
                    {
                        text.push(c);
                        text.extend(std::iter::from_fn(|| chars.next_if(|(_, c)| *c != '>')).map(|(_, c)| c));
                    }
                    _ => text.push(c),
                }
            }
            read_to = chars.peek().map_or(line.len(), |&(at, _)| at);
            let span = local(start, read_to);
            if quote.is_some() {
                findings.push(OPEN_QUOTE.says("This quote is never closed, so sbatch refuses the script.").at(span));
            }
            if text.is_empty()
                || chars.peek().is_some_and(|(_, c)| *c == '#')
                    && line.get(read_to + 1..).is_some_and(|rest| !rest.starts_with(' '))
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
            if (variable && self.form != Form::Expanded) || text.starts_with("~/") || text.contains("=~/") {
                findings.push(literal_variable(&text, span));
            }
            let open = (variable && self.form == Form::Expanded)
                || (self.form != Form::File && text.contains('<') && text.contains('>'));
            words.push(Argument { text, span, open });
        }
        typography::check(source, Span::new(range.start, range.start + read_to), findings);
        words
    }
}

fn literal_variable(text: &str, span: Span) -> Finding {
    let finding = VARIABLE_IN_DIRECTIVE
        .says(format!("No shell reads this line, so Slurm takes {} letter by letter.", code(text)))
        .at(span);
    let patterns = [
        ("SLURM_ARRAY_JOB_ID", "%A"),
        ("SLURM_ARRAY_TASK_ID", "%a"),
        ("SLURM_JOB_ID", "%j"),
        ("SLURM_JOBID", "%j"),
        ("SLURM_JOB_NAME", "%x"),
        ("USER", "%u"),
    ];
    let better = patterns.iter().fold(text.to_owned(), |text, (name, pattern)| {
        text.replace(&format!("${{{name}}}"), pattern).replace(&format!("${name}"), pattern)
    });
    let names_log = text.starts_with("--out")
        || text.starts_with("--err")
        || [".out", ".err", ".log"].iter().any(|ending| text.ends_with(ending));
    if names_log && !better.contains(['$', '~', ' ', '#', '\'', '"', '\\']) {
        finding.rewrite(true, &better)
    } else {
        finding
    }
}

/// Explains the first word of a header that is not an option.
pub fn stray(words: &[Argument], index: usize) -> Option<Finding> {
    let word = words.get(index)?;
    let finding = STRAY_WORD.says(format!("{} is not an option, so sbatch refuses the script. Quote a value that has spaces, and start a comment with `#`.", code(&word.text))).at(word.span);
    let Some(before) = index
        .checked_sub(1)
        .and_then(|before| words.get(before))
        .filter(|before| before.span.end + 1 == word.span.start)
    else {
        return Some(finding);
    };
    let gap = Span::new(before.span.end, word.span.start);
    Some(
        if crate::engine::text::among(&word.text.to_ascii_uppercase(), "K M G T KB MB GB TB")
            || before.text.ends_with(',')
        {
            finding.offer(true, "Remove the space", vec![Edit::new(gap, "")])
        } else if before.text == "--exclusive" || before.text == "--nice" {
            finding.offer(true, "Join them with `=`", vec![Edit::new(gap, "=")])
        } else if (before.text.starts_with("--job-name=") || before.text.starts_with("--comment="))
            && before.text.is_ascii()
        {
            finding.offer(true, "Join the words with `_`", vec![Edit::new(gap, "_")])
        } else {
            finding.offer(false, "Make the rest a comment", vec![Edit::new(Span::at(word.span.start), "# ")])
        },
    )
}
