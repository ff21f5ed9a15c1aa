//! Simple commands: redirections, functions, and what the shell does itself.

use super::budget::{Gap, ITEM};
use super::clash::Clash;
use super::conditions::Condition;
use super::expand::has_substitution;
use super::interpret::{Function, Leave, Outcome, Shell};
use super::programs::Field;
use super::trace::{Act, Test};
use super::{paths, signal_name};
use crate::engine::shell::{Command, Flow, Redirect, Word};
use crate::engine::text::{Span, is_in};

impl<'a> Shell<'a> {
    /// Records redirections. `printed` is the text of a command that writes in an instant.
    /// Returns whether output is redirected, and the path that `noclobber` makes this command claim.
    pub fn redirect(
        &mut self,
        redirects: &'a [Redirect],
        printed: Option<&str>,
    ) -> (bool, Option<String>) {
        let (mut redirected, mut claimed) = (false, None);
        for Redirect {
            descriptor,
            flow,
            target,
        } in redirects
        {
            let path = self.value(target);
            let act = match (flow, printed) {
                (Flow::Read, _) => Act::Read,
                (Flow::Write | Flow::Overwrite, Some(_)) => Act::Note,
                (Flow::Write | Flow::Overwrite, None) => Act::Stream,
                (Flow::Append, Some(_)) => Act::AppendLine,
                (Flow::Append, None) => Act::Append,
                _ => continue,
            };
            // Standard error is a log, whatever its name, and a file that is only held open for `flock` has no content.
            if *descriptor == 2
                || path.starts_with("${(")
                || (*descriptor > 2 && paths::is_lock(&path))
            {
                continue;
            }
            redirected |= act != Act::Read;
            if *flow == Flow::Write && self.settings.noclobber && !path.starts_with("/dev/") {
                self.record(Act::Clash(Clash::Redirection), &path, target.span, "");
                claimed = Some(path.clone());
            }
            self.record(act, &path, target.span, printed.unwrap_or_default());
        }
        (redirected, claimed)
    }

    /// The text on a command's standard input, if the script shows it.
    fn fed_text(&mut self, redirects: &'a [Redirect]) -> String {
        let mut fed = std::mem::take(&mut self.piped);
        for redirect in redirects {
            match redirect.flow {
                Flow::Document(index) => {
                    let document = self
                        .script
                        .documents
                        .get(index)
                        .copied()
                        .unwrap_or_default();
                    let text = document.span.of(self.text);
                    if !self.spend(text.len()) {
                        break;
                    }
                    if document.expands && has_substitution(text) {
                        self.expand_text(text, redirect.target.span);
                    }
                    fed = if document.expands {
                        text.replace("\\$", "$")
                    } else {
                        text.into()
                    };
                }
                Flow::HereString => fed = self.value(&redirect.target),
                _ => {}
            }
        }
        fed
    }

    pub fn simple(&mut self, words: &'a [Word], command: &'a Command) -> Outcome {
        let declares = words.first().and_then(Word::literal).is_some_and(|first| {
            is_in(
                first,
                &["export", "local", "declare", "readonly", "typeset"],
            )
        });
        let assignments = if declares {
            words.len()
        } else {
            words
                .iter()
                .take_while(|word| word.assigned_name().is_some())
                .count()
        };
        let mut fields = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if index < assignments {
                self.assign(word);
            } else {
                fields.extend(self.fields(word).into_iter().map(|text| Field {
                    text,
                    span: word.span,
                }));
            }
        }
        let modifiers = fields
            .iter()
            .zip(fields.iter().skip(1))
            .take_while(|(word, next)| {
                // These two are how a function calls the program or builtin of its own name.
                let passes_function = is_in(&word.text, &["command", "builtin"])
                    && !self.functions.contains_key(&next.text);
                (word.text == "time" || passes_function) && !next.text.starts_with('-')
            });
        fields.drain(..modifiers.count());
        let fed = self.fed_text(&command.redirects);
        self.command += 1;
        let (name, arguments) = fields
            .split_first()
            .map_or(("", &[][..]), |(first, rest)| (first.text.as_str(), rest));
        if let ("printf", [option, variable, text @ ..]) = (name, arguments)
            && option.text == "-v"
        {
            let text: Vec<&str> = text
                .iter()
                .map(|field| field.text.as_str())
                .filter(|text| *text != "%s")
                .collect();
            self.variables
                .insert(variable.text.clone(), vec![text.join(" ")]);
        }
        let instant = name.is_empty()
            || is_in(name, &["echo", "printf", ":", "true", "date", "hostname"])
            || (name == "cat"
                && arguments.is_empty()
                && !command
                    .redirects
                    .iter()
                    .all(|redirect| !matches!(redirect.flow, Flow::Document(_))));
        let printed = instant.then(|| {
            arguments
                .iter()
                .map(|field| field.text.as_str())
                .chain([fed.as_str()])
                .collect::<Vec<_>>()
                .join(" ")
        });
        let first_event = self.trace.events.len();
        let reads_first = |redirect: &&Redirect| redirect.flow == Flow::Read;
        let (redirected, claimed) = self.redirect(&command.redirects, printed.as_deref());
        let from_file = command
            .redirects
            .iter()
            .find(reads_first)
            .map(|_| first_event);
        if let Some(text) = printed {
            self.piped = if self.place.captured && !redirected {
                text
            } else {
                String::new()
            };
            return claimed
                .map(|path| self.claim(&path, command.span))
                .unwrap_or_default();
        }
        if self.lost_functions.contains(name) || self.may_name_function(name) {
            self.leave_gap(command.span, Gap::UnknownFunction);
        }
        if let Some(&function) = self.functions.get(name) {
            return self.call(function, arguments);
        }
        if name == "read" || name == "mapfile" || name == "readarray" {
            for variable in arguments
                .iter()
                .filter(|field| !field.text.starts_with('-'))
            {
                let value = from_file.map_or(format!("${{@{}}}", variable.text), |event| {
                    format!("${{<{event}}}")
                });
                self.variables.insert(variable.text.clone(), vec![value]);
            }
            return Outcome::default();
        }
        self.builtin(name, arguments, command.span)
            .unwrap_or_else(|| {
                self.elsewhere(
                    |place| place.captured |= redirected,
                    |shell| shell.program(&fields, &fed, command.span),
                )
            })
    }

    /// Whether a name with a loop's item or an array's element in it can be that of a function.
    fn may_name_function(&self, name: &str) -> bool {
        let Some((before, rest)) = name.split_once("${@") else {
            return false;
        };
        let (variable, after) = rest.split_once('}').unwrap_or_default();
        let mut values = self
            .loop_items
            .get(variable)
            .or(self.variables.get(variable))
            .into_iter()
            .flatten();
        values.any(|value| {
            self.spend(ITEM + name.len())
                && self
                    .functions
                    .contains_key(&format!("{before}{value}{after}"))
        })
    }

    /// The outcome of a command that succeeds only by creating `path`.
    pub fn claim(&self, path: &str, span: Span) -> Outcome {
        let path = paths::resolve(&self.settings.folder, path);
        Outcome {
            condition: Condition::new(Some(Test::Claimed(path.clone())), Test::Present(path), span),
            ..Outcome::default()
        }
    }

    fn call(&mut self, function: Function<'a>, arguments: &[Field]) -> Outcome {
        let values: Vec<String> = arguments.iter().map(|field| field.text.clone()).collect();
        let numbered = values
            .iter()
            .enumerate()
            .map(|(index, value)| ((index + 1).to_string(), vec![value.clone()]));
        let parameters: Vec<_> = numbered
            .chain([("@".into(), values.clone()), ("*".into(), values.clone())])
            .collect();
        let outer: Vec<_> = parameters
            .into_iter()
            .map(|(name, value)| (self.variables.insert(name.clone(), value), name))
            .collect();
        // A function of the script has lines of its own, even when a trap's string calls it.
        let text = std::mem::replace(&mut self.text, function.text);
        let script = std::mem::replace(&mut self.script, function.script);
        let outcome = self.elsewhere(
            |place| place.span = function.span,
            |shell| shell.scope(Leave::Function, |shell| shell.run(function.body)),
        );
        (self.text, self.script) = (text, script);
        for (value, name) in outer {
            _ = if let Some(value) = value {
                self.variables.insert(name, value)
            } else {
                self.variables.remove(&name)
            };
        }
        outcome
    }

    fn builtin(&mut self, name: &str, arguments: &[Field], span: Span) -> Option<Outcome> {
        let operand = arguments
            .iter()
            .map(|field| field.text.as_str())
            .find(|text| *text == "-" || !text.starts_with('-'));
        let leaving = |leave| {
            Some(Outcome {
                leaves: Some(leave),
                ..Outcome::default()
            })
        };
        match name {
            "[" | "[[" | "test" => {
                return Some(Outcome {
                    condition: self.test(arguments, span),
                    ..Outcome::default()
                });
            }
            "exit" => return leaving(Leave::Script),
            "return" => return leaving(Leave::Function),
            "continue" | "break" => return leaving(Leave::Loop),
            "eval" => {
                return Some(
                    self.evaluate(
                        &arguments
                            .iter()
                            .map(|field| field.text.as_str())
                            .collect::<Vec<_>>()
                            .join(" "),
                        span,
                    ),
                );
            }
            "wait" => return Some(self.wait(operand.is_some())),
            "let" => {
                for field in arguments {
                    self.arithmetic(&field.text, span);
                }
            }
            "set" => self.set(arguments),
            "trap" => self.trap(arguments, span),
            "shift" => {
                let rest: Vec<String> = self
                    .lookup("@")
                    .into_iter()
                    .skip(operand.and_then(|count| count.parse().ok()).unwrap_or(1))
                    .collect();
                self.variables.extend(
                    rest.iter()
                        .enumerate()
                        .map(|(index, value)| ((index + 1).to_string(), vec![value.clone()])),
                );
                self.variables.insert("@".into(), rest);
            }
            "cd" | "pushd" | "popd" => self.change_folder(name, operand),
            _ => return None,
        }
        Some(Outcome::default())
    }

    fn change_folder(&mut self, builtin: &str, operand: Option<&str>) {
        self.spend(ITEM + self.settings.folder.len());
        let settings = &mut self.settings;
        let next = match (builtin, operand) {
            ("popd", _) => settings.pushed_folders.pop().unwrap_or(paths::START.into()),
            (_, Some("-")) => settings.previous_folder.clone(),
            _ => paths::resolve(&settings.folder, operand.unwrap_or("~")),
        };
        if builtin == "pushd" {
            settings.pushed_folders.push(settings.folder.clone());
        }
        settings.previous_folder = std::mem::replace(&mut settings.folder, next);
    }

    /// A bare `wait` succeeds even if the step that it waited for was killed.
    fn wait(&mut self, for_one: bool) -> Outcome {
        let is_step = |index: &usize| {
            self.trace
                .events
                .get(*index)
                .is_some_and(|event| event.detail == super::programs::STEP)
        };
        let step = self.unchecked.filter(is_step);
        self.unchecked = step.filter(|_| !for_one);
        Outcome {
            failure: step.filter(|_| for_one && (self.place.tested || !self.settings.errexit)),
            ..Outcome::default()
        }
    }

    fn set(&mut self, arguments: &[Field]) {
        let mut on = true;
        for word in arguments.iter().map(|field| field.text.as_str()) {
            let letters = word.strip_prefix(['-', '+']).unwrap_or_default();
            on = if letters.is_empty() {
                on
            } else {
                word.starts_with('-')
            };
            let settings = &mut self.settings;
            for (setting, letter, name) in [
                (&mut settings.errexit, 'e', "errexit"),
                (&mut settings.noclobber, 'C', "noclobber"),
                (&mut settings.pipefail, '\0', "pipefail"),
            ] {
                if letters.contains(letter) || word == name {
                    *setting = on;
                }
            }
        }
    }

    fn trap(&mut self, arguments: &[Field], span: Span) {
        let Some((handler, signals)) = arguments
            .split_first()
            .filter(|(handler, _)| !matches!(handler.text.as_str(), "" | "-"))
        else {
            return;
        };
        let names = |list: &[&str]| {
            signals
                .iter()
                .any(|signal| is_in(&signal_name(&signal.text), list))
        };
        if names(&["USR1", "USR2"]) || (names(&["TERM"]) && !names(&["EXIT", "0"])) {
            self.trace
                .signal_trap
                .get_or_insert((self.place.span.unwrap_or(span), self.trace.events.len()));
        }
        self.trace
            .trapped
            .extend(signals.iter().map(|signal| signal_name(&signal.text)));
        self.traps
            .push((handler.text.clone(), self.place.span.unwrap_or(span)));
    }
}
