//! Shell code that a script runs from a string, or from a file that it has written itself.

use super::budget::{EVENT, Gap, ITEM};
use super::interpret::{Outcome, Place, Shell};
use super::paths;
use super::programs::{Field, has_option};
use super::trace::{Act, TOUCH};
use crate::engine::request::shebang;
use crate::engine::shell::{self, Script};
use crate::engine::text::{Span, is_in};

fn is_shell(field: &Field) -> bool {
    is_in(
        paths::name(&field.text),
        &["bash", "sh", "zsh", "dash", "ksh", "${SHELL}", "${BASH}"],
    )
}

/// A shell's options, and the words after them.
fn split_options(arguments: &[Field]) -> (&[Field], &[Field]) {
    let mut count = 0;
    while let Some(option) = arguments
        .get(count)
        .filter(|field| field.text.starts_with(['-', '+']))
    {
        let is_short = !option.text.starts_with("--");
        count += if option.text == "--rcfile" || (is_short && option.text.ends_with(['o', 'O'])) {
            2
        } else {
            1
        };
    }
    arguments
        .split_at_checked(count)
        .unwrap_or((arguments, &[]))
}

/// The text of `-c`, for the first shell in the command, whatever program starts it.
fn command_text(fields: &[Field]) -> Option<&str> {
    if fields
        .first()
        .is_some_and(|program| is_in(paths::name(&program.text), &["flock", "sg", "su", "script"]))
    {
        let after_option = fields
            .iter()
            .skip_while(|field| !is_in(&field.text, &["-c", "--command"]))
            .nth(1);
        if let Some(text) = after_option {
            return Some(&text.text);
        }
    }
    let (options, operands) = split_options(fields.get(fields.iter().position(is_shell)? + 1..)?);
    operands
        .first()
        .filter(|_| has_option(options, "c", &[]))
        .map(|text| text.text.as_str())
}

fn reads_its_input(fields: &[Field]) -> bool {
    let words: Vec<&str> = fields
        .iter()
        .take(2)
        .map(|field| paths::name(&field.text))
        .collect();
    if matches!(
        words.as_slice(),
        ["source" | ".", "stdin"] | ["apptainer" | "singularity", "shell"]
    ) {
        return true;
    }
    let Some(arguments) = fields
        .iter()
        .position(is_shell)
        .and_then(|shell| fields.get(shell + 1..))
    else {
        return false;
    };
    let (options, operands) = split_options(arguments);
    operands.is_empty() || has_option(options, "s", &[])
}

/// Whether the very command is a value that the script does not show. What a program prints, as for
/// `eval "$(conda shell.bash hook)"`, is that program's doing.
fn is_unknown(text: &str) -> bool {
    let command = text.split_whitespace().next().unwrap_or_default();
    let is_one_symbol = command
        .strip_prefix("${")
        .and_then(|rest| rest.split_once('}'))
        .is_some_and(|(_, rest)| rest.is_empty());
    is_one_symbol && command == text.trim() && !command.starts_with("${(")
}

impl<'a> Shell<'a> {
    /// Runs a string as shell code: a trap's handler, `eval` or `bash -c`.
    pub fn run_text(&mut self, text: &str, span: Span) -> Outcome {
        if !self.can_parse(text, span) {
            return Outcome::default();
        }
        let script = shell::parse(text);
        self.within(text, &script, span, |inner| inner.list(&script.commands))
    }

    /// Pays for parsing a string, if the budget and the nesting allow it.
    pub fn can_parse(&mut self, text: &str, span: Span) -> bool {
        let lent: usize = self.functions.keys().map(|name| ITEM + name.len()).sum();
        self.can_descend(span, EVENT + 8 * text.len() + lent + self.settings.size())
    }

    /// Runs `body` in a shell that reads a string of this one's, which stands at `span`.
    pub fn within<'inner, T>(
        &mut self,
        text: &'inner str,
        script: &'inner Script,
        span: Span,
        body: impl FnOnce(&mut Shell<'inner>) -> T,
    ) -> T
    where
        'a: 'inner,
    {
        if let Some(problem) = script.problem {
            self.leave_gap(span, Gap::SyntaxInString(problem.error));
        }
        let mut inner = Shell {
            text,
            script,
            trace: std::mem::take(&mut self.trace),
            variables: std::mem::take(&mut self.variables),
            functions: self.functions.clone(),
            lost_functions: std::mem::take(&mut self.lost_functions),
            loop_items: std::mem::take(&mut self.loop_items),
            settings: self.settings.clone(),
            place: Place {
                span: self.place.span.or(Some(span)),
                depth: self.place.depth + 1,
                ..self.place.clone()
            },
            open_guards: std::mem::take(&mut self.open_guards),
            traps: std::mem::take(&mut self.traps),
            piped: String::new(),
            ..*self
        };
        let result = body(&mut inner);
        let defined = inner
            .functions
            .into_iter()
            .filter(|(_, function)| std::ptr::eq(function.script, script));
        inner.lost_functions.extend(defined.map(|(name, _)| name));
        self.trace = inner.trace;
        self.variables = inner.variables;
        self.lost_functions = inner.lost_functions;
        self.loop_items = inner.loop_items;
        self.settings = inner.settings;
        self.open_guards = inner.open_guards;
        self.traps = inner.traps;
        self.unchecked = inner.unchecked;
        self.command = inner.command;
        result
    }

    /// Runs a string that may be no more than a variable.
    pub fn evaluate(&mut self, text: &str, span: Span) -> Outcome {
        if is_unknown(text) {
            self.leave_gap(span, Gap::UnknownText);
        }
        self.run_text(text, span)
    }

    /// `None` if the command runs no shell code that the script shows. `fed` is its input.
    pub fn run_shown_code(&mut self, fields: &[Field], fed: &str, span: Span) -> Option<Outcome> {
        let text = match command_text(fields) {
            Some(text) => text.to_owned(),
            None if !fed.is_empty() && reads_its_input(fields) => fed.to_owned(),
            None => self.written_script(fields, span)?,
        };
        Some(self.subshell(|shell| shell.evaluate(&text, span)))
    }

    fn written_script(&mut self, fields: &[Field], span: Span) -> Option<String> {
        let (program, arguments) = fields.split_first()?;
        let file = if is_shell(program) || is_in(&program.text, &["source", "."]) {
            split_options(arguments).1.first()?
        } else {
            Some(program).filter(|program| program.text.contains('/'))?
        };
        let written = self
            .trace
            .last_on(&paths::resolve(&self.settings.folder, &file.text))?;
        match written.act {
            Act::Note
                if written.detail != TOUCH
                    && shebang::other_language(&written.detail).is_none() =>
            {
                Some(written.detail.clone())
            }
            Act::AppendLine => {
                self.leave_gap(span, Gap::UnknownText);
                None
            }
            _ => None,
        }
    }
}
