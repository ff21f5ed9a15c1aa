//! Reads a list of arguments as GNU getopt does for Slurm's commands.

use super::options::{self, Spec, Takes};
use super::plugins::Plugins;
use super::spelling::{ambiguous, renamed};
use super::{Argument, Opt, Origin, Request, Setting, Tool, Value, ValuePlace, typography};
use crate::engine::finding::{Edit, Finding, Verdict, rules};
use crate::engine::text::{Span, before, code, is_letter};
use crate::engine::units::Version;

rules! {
    /// Options are spelled in lower case, with hyphens. Each command has its own set: `--pty` belongs to srun, and
    /// `--array`, `--wrap` and `--requeue` to sbatch. Correct the name, or leave the option out. `sbatch --help` lists
    /// them.
    UNKNOWN_OPTION = "unknown-option", Error, Refused, "An option is not one that this command has.";
    /// Slurm takes any abbreviation that fits just one option. `--cpus` fits two. Write the name in full.
    AMBIGUOUS_OPTION = "ambiguous-option", Error, Refused, "An abbreviated option could mean several things.";
    /// Some options need a value, as in `--time=30`, and some take none, as in `--no-requeue`. Add the missing value,
    /// or remove the needless one.
    MISPLACED_VALUE = "misplaced-value", Error, Refused, "An option lacks its value, or has one that it does not take.";
    /// Slurm is strict about values. Times have no units (`02:00:00`, not `2h`), sizes are whole numbers (`1536M`, not
    /// `1.5G`), and a short option has no equals sign (`-t 30`, not `-t=30`). A bad value is fatal even when a later
    /// one replaces it.
    INVALID_VALUE = "invalid-value", Error, Refused, "An option has a value that Slurm cannot read.";
    /// Your shell fills in `$NAME` before Slurm sees it, and `<name>` is a gap in an example. Write the real value to
    /// get a firm answer.
    PLACEHOLDER = "placeholder", Warning, Depends, "A variable or placeholder stands where a value will be.";
    /// An option that needs a value takes the next word, even from the next `#SBATCH` line and even if that word is an
    /// option. The swallowed option is lost without a message. Give the first option its value.
    SWALLOWED_OPTION = "swallowed-option", Warning, Runs, "An option without a value took the next option as its value.";
    /// `--cores` is short for `--cores-per-socket`, which chooses a kind of node and allocates one CPU. To get several
    /// CPUs for one program, use `--cpus-per-task`.
    CORES = "cores-is-not-cpus", Warning, Runs, "`--cores` does not ask for CPUs.";
    /// One dash starts a short option, so `-mem=4G` is `-m` with the value `em=4G`. Long options need two dashes.
    SINGLE_DASH = "single-dash", Warning, Runs, "A long option has only one dash.";
}

pub struct Reader<'a> {
    pub tool: Tool,
    pub version: Version,
    pub plugins: &'a Plugins,
    pub findings: &'a mut Vec<Finding>,
}

/// An option that a word names.
struct Named<'a> {
    spec: &'static Spec,
    /// A value in the same word.
    attached: Option<Given<'a>>,
}

/// An option's value.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    word: &'a Argument,
    /// How much of the word comes before the value.
    lead: usize,
}

impl<'a> Given<'a> {
    fn whole(word: &'a Argument) -> Self {
        Self { word, lead: 0 }
    }
}

impl Reader<'_> {
    /// Applies the options to `request`, and returns the arguments from the first that is not one.
    pub fn read<'a>(
        &mut self,
        mut rest: &'a [Argument],
        origin: Origin,
        request: &mut Request,
    ) -> &'a [Argument] {
        while let Some((argument, after)) = rest.split_first() {
            if argument.text == "--" {
                return after;
            }
            if !argument.text.starts_with('-') || argument.text == "-" {
                break;
            }
            rest = after;
            let long_name = argument.name().strip_prefix("--");
            if let Some(claim) = long_name.and_then(|name| self.plugin_claim(name)) {
                self.read_plugin_option(claim, argument, &mut rest, origin, request);
                continue;
            }
            let named = match argument.text.strip_prefix("--") {
                Some(written) => Vec::from_iter(self.long(argument, written)),
                None => self.short(argument),
            };
            for Named { spec, attached } in named {
                if spec.takes != Takes::Value || attached.is_some() {
                    request.set(self.setting(spec, argument, attached, origin));
                } else if let Some(value) = self.take_value(spec.name, argument, &mut rest) {
                    request.set(self.setting(spec, argument, Some(value), origin));
                }
            }
        }
        rest
    }

    /// Applies `NAME=value` words in the order of the table, as Slurm does.
    pub fn environment(&mut self, assignments: &[Argument], request: &mut Request) {
        for spec in options::of(self.tool, self.version) {
            for name in spec.variables(self.tool) {
                let last = assignments.iter().rev().find_map(|word| {
                    let value = word.text.strip_prefix(name)?.strip_prefix('=')?;
                    Some((word, value))
                });
                let Some((word, value)) = last else { continue };
                if spec.takes != Takes::Nothing {
                    let lead = name.len() + 1;
                    let given = Given { word, lead };
                    request.set(self.setting(spec, word, Some(given), Origin::Environment));
                } else if word.open || switches_on(value) {
                    request.set(self.setting(spec, word, None, Origin::Environment));
                } else {
                    request.reset(spec.option);
                }
            }
        }
    }

    /// Takes an option's value from the words after it.
    pub(super) fn take_value<'a>(
        &mut self,
        name: &str,
        option: &Argument,
        rest: &mut &'a [Argument],
    ) -> Option<Given<'a>> {
        let Some(next) = rest.split_off_first() else {
            let finding = MISPLACED_VALUE.says(format!("`--{name}` needs a value."));
            self.findings.push(finding.at(option.span));
            return None;
        };
        if next.text.starts_with('-') && next.text.contains(is_letter) {
            let finding = SWALLOWED_OPTION.says(format!(
                "`--{name}` has no value of its own, so it takes {} as its value.",
                code(&next.text)
            ));
            self.findings.push(finding.at(option.span));
        }
        if next.text == "="
            && let Some(value) = rest.split_off_first()
        {
            self.findings.push(spaced_equals(option, value));
            return Some(Given::whole(value));
        }
        Some(Given::whole(next))
    }

    /// `written` is what follows the two dashes.
    fn long<'a>(&mut self, word: &'a Argument, written: &str) -> Option<Named<'a>> {
        let name = before(written, '=');
        let lead = "--".len() + name.len() + "=".len();
        let attached = written.contains('=').then_some(Given { word, lead });
        let specs = options::matching(name, self.tool, self.version);
        let mut meanings: Vec<&str> = specs.iter().map(|spec| spec.name).collect();
        if meanings != [name] {
            let added = self.plugins.matching(name).into_iter();
            meanings.extend(added.map(|option| option.name.as_str()));
        }
        let finding = match specs.as_slice() {
            _ if meanings.len() > 1 => ambiguous(word, name, &meanings),
            [spec] if spec.takes == Takes::Nothing && attached.is_some() => {
                MISPLACED_VALUE.says(format!("`--{}` takes no value.", spec.name))
            }
            [spec] => {
                if name == "cores" {
                    self.findings.push(cores(word));
                }
                return Some(Named { spec, attached });
            }
            _ if word.open && name.contains(['$', '<']) => PLACEHOLDER.raised(),
            _ => self.unknown(word, name),
        };
        self.findings.push(finding.at(word.span));
        None
    }

    /// One word can hold several flags, and after them one option with its value.
    fn short<'a>(&mut self, word: &'a Argument) -> Vec<Named<'a>> {
        let name = word.name().get(1..).unwrap_or_default();
        if name.len() > 2 && options::named(name, self.tool, self.version).is_some() {
            self.findings.push(single_dash(word, name));
        }
        let mut named: Vec<Named> = Vec::new();
        for (at, letter) in word.text.char_indices().skip(1) {
            let is_meant = |spec: &Spec| spec.short == Some(letter);
            if named.iter().any(|flag| is_meant(flag.spec)) {
                continue;
            }
            let mut specs = options::of(self.tool, self.version);
            let Some(spec) = specs.find(|spec| is_meant(spec)) else {
                let message = self.no_such_option(&format!("-{letter}"));
                self.findings
                    .push(UNKNOWN_OPTION.says(message).at(word.span));
                break;
            };
            let lead = at + 1;
            let takes_rest = spec.takes != Takes::Nothing;
            let attached = (takes_rest && lead < word.text.len()).then_some(Given { word, lead });
            named.push(Named { spec, attached });
            if takes_rest {
                break;
            }
        }
        named
    }

    fn setting(
        &mut self,
        spec: &Spec,
        option: &Argument,
        given: Option<Given>,
        origin: Origin,
    ) -> Setting {
        let Given { word, lead } = given.unwrap_or(Given {
            word: option,
            lead: option.text.len(),
        });
        let (lead, text) = word.text.split_at_checked(lead).unwrap_or_default();
        let value_place = match word.ending(text) {
            Some(letters) => ValuePlace::Letters(letters),
            None => ValuePlace::Word {
                span: word.span,
                lead: lead.into(),
            },
        };
        let mut setting = Setting {
            option: spec.option,
            text: text.into(),
            value: Value::Plain,
            origin,
            span: option.span.to(word.span),
            value_place,
        };
        if word.open {
            setting.value = Value::Open;
            self.findings.push(placeholder(text).at(setting.span));
        } else if given.is_some() {
            setting.value = self.value(spec, &setting);
        }
        setting
    }

    fn value(&mut self, spec: &Spec, setting: &Setting) -> Value {
        let read = |text: &str| spec.grammar.read(text, self.tool, self.version);
        let text = &setting.text;
        if let Some(value) = read(text) {
            return value;
        }
        let message = format!(
            "`--{}` cannot be {}. It takes {}.",
            spec.name,
            code(text),
            spec.grammar.in_words()
        );
        let mut finding = INVALID_VALUE.says(message).at(setting.span);
        let mut odd_character = typography::in_value(text, setting.span);
        if read(&typography::plain_value(text)).is_some()
            && let Some(cause) = odd_character.take()
        {
            finding = cause.making(Verdict::Refused);
        }
        if let Some(better) = spec.grammar.repair(text)
            && !better.is_empty()
            && !better.contains(' ')
            && read(&better).is_some()
        {
            let label = format!("Write {}", code(&better));
            finding = finding.propose(label, setting.with_value(&better));
        }
        for guess in spec.grammar.guesses(text) {
            if read(&guess).is_some() {
                finding = finding.offer(
                    format!("I meant {}", code(&guess)),
                    setting.with_value(&guess),
                );
            }
        }
        self.findings.push(finding);
        self.findings.extend(odd_character);
        // The option counts as given, so that nothing asks the reader to add it.
        Value::Open
    }
}

/// Whether a variable with this value sets its flag.
fn switches_on(value: &str) -> bool {
    value.is_empty()
        || value.eq_ignore_ascii_case("yes")
        || value.parse::<i64>().is_ok_and(|number| number != 0)
}

pub fn placeholder(text: &str) -> Finding {
    PLACEHOLDER.says(format!(
        "The answer depends on what {} stands for.",
        code(text)
    ))
}

fn cores(word: &Argument) -> Finding {
    let edits = renamed(word, "cores", Opt::CpusPerTask.name());
    CORES
        .says("`--cores` means `--cores-per-socket`: it picks a kind of node and gives one CPU.")
        .at(word.span)
        .offer("Use `--cpus-per-task`", edits)
}

fn single_dash(word: &Argument, name: &str) -> Finding {
    let message =
        format!("With one dash, Slurm reads `-{name}` as short options, not as `--{name}`.");
    SINGLE_DASH
        .says(message)
        .at(word.span)
        .propose("Add a dash", word.replacing_start("-", "--"))
}

/// `--option = value`.
fn spaced_equals(option: &Argument, value: &Argument) -> Finding {
    let finding = INVALID_VALUE
        .says("Slurm takes the `=` itself as the value. Leave out the spaces around it.")
        .at(option.span.to(value.span));
    if value.text.starts_with('-') || option.span.end > value.span.start {
        return finding;
    }
    let between = Span::new(option.span.end, value.span.start);
    if option.text.starts_with("--") {
        finding.propose(
            "Remove the spaces around `=`",
            vec![Edit::new(between, "=")],
        )
    } else {
        finding.propose("Remove the `=`", vec![Edit::new(between, " ")])
    }
}
