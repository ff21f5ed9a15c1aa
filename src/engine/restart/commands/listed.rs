//! What a program of the table does, as this command starts it.

use super::matching::has_any;
use super::{Call, Field};
use crate::engine::policy::{Field as Section, Program, Rerun};
use crate::engine::restart::interpret::{Outcome, Shell};
use crate::engine::restart::symbolic::{Origin, Symbol, Value, looks};
use crate::engine::restart::trace::{Content, Effect, Resumption, Run, Server, Test};
use std::rc::Rc;

impl Shell<'_> {
    pub(super) fn is_idle(&self, row: &Program, call: &Call) -> bool {
        call.has_word("--help --version") || has_any(row, call.arguments, &row.idle_with)
    }

    pub(super) fn listed(&mut self, row: &Rc<Program>, call: &Call) -> Outcome {
        self.spend(call.size() * (1 + row.files.len()) / 4);
        let is_idle = self.is_idle(row, call);
        if is_idle && has_any(row, call.arguments, &row.unlocks_with) {
            self.clear_locks(row, call);
        }
        if is_idle || row.rerun == Rerun::Brief {
            if !is_idle {
                self.listed_files(row, call);
            }
            self.print_derived(call, &[], &[Origin::Report]);
            return self.condition(None, Test::Checked, call.span).into();
        }
        if matches!(row.rerun, Rerun::Serves | Rerun::Attended) {
            let detaches =
                self.place.in_background || call.has_word("start --daemonize --daemon --fork");
            let server = Server {
                name: call.name.clone(),
                may_be_helper: detaches && row.rerun == Rerun::Serves,
            };
            self.record_here(Effect::Serve(server), call.span);
            return Outcome::default();
        }
        if row.field == Section::Launchers {
            // A container that is given no command starts a shell.
            let shown = (row.launches_after > Some(0)).then(|| self.fed_script(call));
            return shown.flatten().unwrap_or_else(|| self.unlisted(call));
        }
        let input = self.shown_input(row, call);
        let resumption = self.resumption(row, call, input.as_ref());
        let takes_option = resumption == Resumption::Unused
            && !has_any(row, call.arguments, &row.resume_option_unless);
        let run = Run {
            row: Some(row.clone()),
            resume_option: row.resume_option.clone().filter(|_| takes_option),
            resumption,
            retries: has_any(row, call.arguments, &row.retries_with),
            ..Run::of(call)
        };
        let resumes = run.resumption == Resumption::Resumes;
        let outcome = self.record_run(run, call);
        let others = self.listed_files(row, call);
        self.guess_files(&others);
        if let Some(input) = input.filter(|_| !resumes) {
            self.record_appends_of(row, &input, call);
        }
        self.follow_parallel(row, call);
        outcome
    }

    /// The instructions that the program obeys, if the script has written them.
    fn shown_input(&mut self, row: &Program, call: &Call) -> Option<Value> {
        if row.input_resumes_with.is_empty() && row.input_appends_with.is_empty() {
            return None;
        }
        let fed = self.place.input.clone();
        let redirected = fed.files().find_map(|id| self.trace.events.get(id));
        let file = self.obeyed_file(row, call);
        let input = match file.or(redirected.map(|read| read.path.clone())) {
            Some(file) => self.written_text(&file)?.text,
            None => Value::clone(&fed),
        };
        self.spend(input.size());
        Some(input).filter(|input| input.words().len() > 1)
    }

    fn resumption(&self, row: &Program, call: &Call, input: Option<&Value>) -> Resumption {
        let has = |patterns: &[String]| has_any(row, call.arguments, patterns);
        if has(&row.forgets_with) {
            return Resumption::Unused;
        } else if has(&row.resumes_with) {
            return Resumption::Resumes;
        }
        match (row.rerun, input) {
            (Rerun::Resumes, _) => Resumption::Resumes,
            (Rerun::ByInput, Some(input)) if mentions(input, &row.input_resumes_with) => {
                Resumption::Resumes
            }
            (Rerun::ByInput, _) => Resumption::Unseen,
            (Rerun::StartsOver | Rerun::Stops, _) => {
                match has(&row.settings_with) || may_hide_options(call.arguments) {
                    true => Resumption::Unseen,
                    false => Resumption::Unused,
                }
            }
            (Rerun::Repeats | Rerun::Brief | Rerun::Serves | Rerun::Attended, _) => {
                Resumption::NoWay
            }
        }
    }

    fn record_appends_of(&mut self, row: &Rc<Program>, input: &Value, call: &Call) {
        for line in instructions(input) {
            let mut words = line.words();
            let is_appending = |word: &Value| mentions(word, &row.input_appends_with);
            let Some(at) = words.iter().position(is_appending) else {
                continue;
            };
            // The file is named right after that word, or else somewhere before it.
            words.truncate(at + 2);
            let file = words.iter().rfind(|word| looks::has_ending(word));
            let unnamed = Value::from(Symbol::Wildcard);
            let effect = Effect::Append(Content::Continued(row.clone()));
            self.record(effect, file.unwrap_or(&unnamed), call.span);
        }
    }
}

/// The lines of a program's input, without comments.
fn instructions(input: &Value) -> Vec<Value> {
    let uncommented = |line: Value| line.split_once('#').map_or(line.clone(), |(it, _)| it);
    input.split(&['\n']).into_iter().map(uncommented).collect()
}

fn mentions(input: &Value, words: &[String]) -> bool {
    instructions(input).iter().any(|line| {
        let line = line.to_string();
        let mut own = line.split([' ', '\t', '=', ',', '"', '(', ')']);
        own.any(|own| words.iter().any(|word| word.eq_ignore_ascii_case(own)))
    })
}

/// Whether a word stands for arguments that the script does not show.
fn may_hide_options(arguments: &[Field]) -> bool {
    let mut follows_option = false;
    arguments.iter().any(|field| {
        let is_open = field.is_option() && field.setting().is_none();
        let is_value = std::mem::replace(&mut follows_option, is_open);
        let is_unknown = field.value.lone_symbol().is_some() && !field.value.is_wild();
        let sounds_like_options = field.text == "$@"
            || looks::has_word(&field.text, "opts options args flags params extra resume");
        is_unknown && (sounds_like_options || !is_value && field.text == "…")
    })
}
