//! Variables and expansions, with symbols (see `paths`) for what is not known.

use super::budget::ITEM;
use super::conditions::{QUEUE, STATUS};
use super::interpret::Shell;
use super::paths::{self, FRESH};
use super::trace::Act;
use crate::engine::shell::{self, Command, Kind, Part, Word};
use crate::engine::text::{Span, fingerprint, is_in};
use std::collections::BTreeSet;

/// Whether expanding this text runs a command.
pub fn has_substitution(text: &str) -> bool {
    text.contains('`') || text.split("$(").skip(1).any(|rest| !rest.starts_with('('))
}

fn names_in(expression: &str) -> impl Iterator<Item = &str> {
    expression
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|name| shell::is_name(name))
}

/// The variable that an arithmetic expression changes.
fn changed_by(expression: &str) -> Option<&str> {
    let changes = ["++", "--", "+=", "-="]
        .iter()
        .any(|operator| expression.contains(operator))
        || expression
            .split_once('=')
            .is_some_and(|(name, rest)| shell::is_name(name.trim()) && !rest.starts_with('='));
    names_in(expression).next().filter(|_| changes)
}

impl<'a> Shell<'a> {
    pub fn fresh(&mut self) -> String {
        self.command += 1;
        format!("{FRESH}{}}}", self.command)
    }

    pub fn lookup(&mut self, name: &str) -> Vec<String> {
        if self.trace.budget.is_spent() {
            return Vec::new();
        }
        let values = self
            .variables
            .get(name)
            .cloned()
            .unwrap_or_else(|| vec![self.built_in(name)]);
        self.spend(values.iter().map(|value| ITEM + value.len()).sum());
        values
    }

    fn built_in(&mut self, name: &str) -> String {
        match name {
            "RANDOM" | "SRANDOM" | "EPOCHSECONDS" | "EPOCHREALTIME" => self.fresh(),
            "$" | "BASHPID" | "SLURM_RESTART_COUNT" | "HOSTNAME" | "SLURMD_NODENAME" => {
                format!("{FRESH}{name}}}")
            }
            "PWD" => self.settings.folder.clone(),
            "OLDPWD" => self.settings.previous_folder.clone(),
            "SLURM_SUBMIT_DIR" => paths::START.into(),
            "?" | "PIPESTATUS" => {
                self.unchecked = None;
                STATUS.into()
            }
            _ => format!("${{{name}}}"),
        }
    }

    /// Expands text that stands at `span` as if it were between double quotes.
    pub fn expand_text(&mut self, text: &str, span: Span) -> String {
        if !text.contains(['$', '`']) {
            return text.into();
        }
        if !self.can_parse(text, span) {
            return String::new();
        }
        let (word, script) = shell::parse_expansions(text);
        self.within(text, &script, span, |inner| inner.value(&word))
    }

    /// The words that one word becomes.
    pub fn fields(&mut self, word: &'a Word) -> Vec<String> {
        let fields = match word.parts.as_slice() {
            [Part::Variable { name, modifier }] => {
                let values = self.variable(name, modifier, word.span);
                if word.quoted {
                    values
                } else {
                    values
                        .iter()
                        .flat_map(|value| value.split_whitespace())
                        .map(Into::into)
                        .collect()
                }
            }
            _ => vec![self.value(word)],
        };
        if self.spend(2 * ITEM * fields.len()) {
            fields
        } else {
            Vec::new()
        }
    }

    pub fn value(&mut self, word: &'a Word) -> String {
        let mut value = String::new();
        for part in &word.parts {
            let piece = match part {
                Part::Text(text) => text.clone(),
                Part::Variable { name, modifier } => {
                    self.variable(name, modifier, word.span).join(" ")
                }
                Part::Command { source, body } => self.substitute(source.of(self.text), body),
                Part::Arithmetic(expression) => self.arithmetic(expression, word.span),
                Part::Array(_) => "*".into(),
            };
            if !self.spend(1 + piece.len()) {
                break;
            }
            value += &piece;
        }
        value
    }

    fn variable(&mut self, name: &str, modifier: &str, span: Span) -> Vec<String> {
        self.spend(name.len() + modifier.len());
        let (known, values) = (self.variables.contains_key(name), self.lookup(name));
        if name == "@" || name == "*" || matches!(modifier, "" | "[@]" | "[*]") {
            return values;
        }
        let value = values.into_iter().next().unwrap_or_default();
        let default = modifier.trim_start_matches(':').strip_prefix(['-', '=']);
        let takes_default = !known
            && !name.starts_with("SLURM")
            && default.is_some_and(|default| !default.is_empty())
            && !self.trace.is_local(&value);
        if !takes_default && has_substitution(modifier) {
            self.expand_text(modifier, span);
        }
        vec![match default {
            Some(default) if takes_default => {
                let default = self.expand_text(default.trim_matches(['"', '\'']), span);
                if modifier.contains('=') {
                    self.variables.insert(name.into(), vec![default.clone()]);
                }
                default
            }
            Some(_) => value,
            None => match modifier {
                "##*/" => paths::name(&value).into(),
                "%/*" => value
                    .rsplit_once('/')
                    .map_or(value.as_str(), |(folder, _)| folder)
                    .into(),
                "%.*" | "%%.*" => value
                    .rsplit_once('.')
                    .filter(|(_, ending)| !ending.contains('/'))
                    .map_or(value.as_str(), |(stem, _)| stem)
                    .into(),
                _ if modifier.starts_with(":?") || modifier.starts_with('?') => value,
                _ if modifier.starts_with('%') => value
                    .strip_suffix(modifier.trim_start_matches('%'))
                    .unwrap_or(&value)
                    .into(),
                _ if modifier.starts_with('[') => value
                    .rsplit_once('/')
                    .map_or(format!("${{@{name}}}"), |(folder, _)| {
                        format!("{folder}/${{@{name}}}")
                    }),
                _ => match modifier
                    .strip_prefix('/')
                    .and_then(|rest| rest.trim_start_matches(['/', '%', '#']).split_once('/'))
                {
                    Some((from, to)) if !from.is_empty() && value.contains(from) => {
                        value.replacen(from, to, 1)
                    }
                    _ => format!("{value}${{({}}}", fingerprint(modifier.as_bytes())),
                },
            },
        }]
    }

    /// A number that keeps the symbols of everything it was computed from.
    pub fn arithmetic(&mut self, expression: &str, span: Span) -> String {
        if has_substitution(expression) {
            self.expand_text(expression, span);
        }
        self.computed(expression)
    }

    fn computed(&mut self, expression: &str) -> String {
        self.spend(expression.len());
        let mut symbols = BTreeSet::new();
        for name in names_in(expression).chain(expression.contains("$?").then_some("?")) {
            let inputs = self.lookup(name).join("");
            let telling = inputs
                .split_inclusive('}')
                .filter_map(|piece| piece.get(piece.find("${")?..))
                .filter(|symbol| !symbol.starts_with("${("));
            symbols.extend(telling.map(String::from));
        }
        let mut value = format!("${{({}}}", fingerprint(expression.as_bytes()));
        value.extend(symbols);
        if let Some(name) = changed_by(expression) {
            self.variables.insert(name.into(), vec![value.clone()]);
        }
        value
    }

    fn fresh_if_changing(&mut self, source: &str) -> Option<String> {
        let words: Vec<&str> = source
            .split(|c: char| c.is_whitespace() || "|;()".contains(c))
            .collect();
        let counts_files =
            words.contains(&"wc") && words.iter().any(|word| is_in(word, &["ls", "find"]));
        let changes = words.iter().any(|word| {
            is_in(
                word,
                &[
                    "date",
                    "uuidgen",
                    "hostname",
                    "/dev/urandom",
                    "/dev/random",
                    "rand",
                    "/proc/sys/kernel/random/uuid",
                ],
            )
        });
        (changes || counts_files).then(|| self.fresh())
    }

    fn substitute(&mut self, source: &str, body: &'a [Command]) -> String {
        self.spend(source.len());
        let start = self.trace.events.len();
        if let [
            Command {
                kind: Kind::Simple(words),
                span,
                redirects,
            },
        ] = body
            && redirects.iter().all(|redirect| redirect.descriptor == 2)
            && let Some((program, rest)) = words.split_first()
            && let Some(program) = program.literal().filter(|program| {
                is_in(
                    program,
                    &[
                        "mktemp", "basename", "dirname", "realpath", "readlink", "pwd", "echo",
                        "printf", "ls", "seq",
                    ],
                )
            })
        {
            let fields: Vec<String> = rest.iter().flat_map(|word| self.fields(word)).collect();
            let operands: Vec<&str> = fields
                .iter()
                .map(String::as_str)
                .filter(|field| !field.starts_with('-'))
                .collect();
            let first = operands.first().copied().unwrap_or_default();
            return match program {
                "mktemp" => {
                    let path = self.temporary(&fields);
                    self.record(
                        if fields.iter().any(|field| field.starts_with("-d")) {
                            Act::Folder
                        } else {
                            Act::Note
                        },
                        &path,
                        *span,
                        "",
                    );
                    path
                }
                "basename" => operands
                    .get(1)
                    .and_then(|ending| paths::name(first).strip_suffix(ending))
                    .unwrap_or(paths::name(first))
                    .into(),
                "dirname" => first
                    .rsplit_once('/')
                    .map_or(".", |(folder, _)| folder)
                    .into(),
                "realpath" | "readlink" | "pwd" => paths::resolve(&self.settings.folder, first),
                "ls" if !first.contains('*') => format!("{first}/*"),
                _ => operands.join(if program == "printf" { "" } else { " " }),
            };
        }
        let outcome = self.elsewhere(
            |place| place.captured = true,
            |shell| shell.subshell(|shell| shell.list(body)),
        );
        let worked = self
            .trace
            .events
            .iter()
            .skip(start)
            .any(|event| event.act == Act::Work);
        let read = self
            .trace
            .all()
            .skip(start)
            .find(|(_, event)| event.act == Act::Read && !worked)
            .map(|(index, _)| index);
        match (self.fresh_if_changing(source), read) {
            _ if outcome.condition.asks_queue() => QUEUE.into(),
            (Some(fresh), _) if !worked => fresh,
            (_, Some(event)) => format!("${{<{event}}}"),
            // `expr` and `bc` pass on what their operands were computed from.
            _ if source.starts_with("expr") || source.contains("| bc") => {
                self.computed(&source.replace('=', " "))
            }
            _ => format!("${{({}}}", fingerprint(source.as_bytes())),
        }
    }

    fn temporary(&mut self, fields: &[String]) -> String {
        let given = fields
            .iter()
            .position(|field| field == "-p")
            .map(|at| at + 1);
        let folder = given
            .and_then(|at| fields.get(at).map(String::as_str))
            .or_else(|| {
                fields
                    .iter()
                    .find_map(|field| field.strip_prefix("--tmpdir="))
            });
        let template = fields
            .iter()
            .enumerate()
            .find(|&(at, field)| !field.starts_with('-') && Some(at) != given)
            .map(|(_, field)| field.as_str());
        let name = format!(
            "{}{}",
            template.unwrap_or("tmp.").replace("XXX", ""),
            self.fresh()
        );
        match folder {
            Some(folder) => format!("{folder}/{name}"),
            None if template.is_none()
                || fields.iter().any(|field| is_in(field, &["-t", "--tmpdir"])) =>
            {
                format!("{}/{name}", self.lookup("TMPDIR").join(""))
            }
            None => name,
        }
    }

    pub fn assign(&mut self, word: &'a Word) {
        let Some(name) = word.assigned_name() else {
            return;
        };
        let text = self.value(word);
        let (left, value) = text.split_once('=').unwrap_or_default();
        let mut values = match word.parts.last() {
            Some(Part::Array(items)) => items.iter().flat_map(|item| self.fields(item)).collect(),
            _ => vec![value.to_owned()],
        };
        if left.ends_with('+') {
            let earlier = self.lookup(name);
            values = if matches!(word.parts.last(), Some(Part::Array(_))) {
                earlier.into_iter().chain(values).collect()
            } else {
                vec![earlier.join(" ") + value]
            };
        }
        // A default in one branch must not erase what another branch read from a file.
        let keeps = !self.open_guards.is_empty()
            && value.parse::<u64>().is_ok()
            && self
                .variables
                .get(name)
                .is_some_and(|old| old.iter().any(|old| old.starts_with("${<")));
        if !keeps {
            self.variables.insert(name.into(), values);
        }
    }

    /// The variables that a loop's body counts up.
    pub fn counters_in(&self, body: &[Command]) -> Vec<String> {
        let mut names = Vec::new();
        for command in body {
            match &command.kind {
                Kind::Arithmetic(expression) => {
                    names.extend(changed_by(expression).map(String::from))
                }
                Kind::Simple(words) if words.first().and_then(Word::literal) == Some("let") => {
                    names.extend(
                        words
                            .iter()
                            .filter_map(|word| changed_by(word.literal()?))
                            .map(String::from),
                    )
                }
                Kind::Simple(words) => names.extend(
                    words
                        .iter()
                        .filter(|word| word.literal().is_none())
                        .filter_map(Word::assigned_name)
                        .map(String::from),
                ),
                _ => {}
            }
        }
        names
    }

    /// A file whose content bounds a loop is a record of progress, not a running total.
    pub fn note_progress(&mut self, value: &str) {
        let events = value
            .split("${<")
            .skip(1)
            .filter_map(|rest| rest.split('}').next()?.parse::<usize>().ok());
        for index in events {
            let Some(path) = self.trace.events.get(index).map(|event| event.path.clone()) else {
                continue;
            };
            if !self.spend(path.len()) {
                return;
            }
            self.trace.progress.insert(path);
        }
    }
}
