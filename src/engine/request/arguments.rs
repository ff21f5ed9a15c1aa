//! Reads a list of arguments as GNU getopt does for Slurm's commands.

use super::options::{self, Spec, Takes};
use super::{Argument, Origin, Request, Setting, Tool, Value, ValuePlace, typography, values};
use crate::engine::finding::{Applicability, Edit, Finding, rules};
use crate::engine::text::{Span, closest, code, is_letter, listed};
use crate::engine::units::Version;

rules! {
    /// Options are spelled in lower case, with hyphens. Each command has its own set: `--pty` belongs to srun, and
    /// `--array`, `--wrap` and `--requeue` to sbatch.
    UNKNOWN_OPTION = "unknown-option", Error, Refused, "An option is not one that this command has.";
    /// Slurm takes any abbreviation that fits just one option. `--cpus` fits two. Write the name in full.
    AMBIGUOUS_OPTION = "ambiguous-option", Error, Refused, "An abbreviated option could mean several things.";
    /// Some options need a value, as in `--time=30`, and some take none, as in `--no-requeue`.
    MISPLACED_VALUE = "misplaced-value", Error, Refused, "An option lacks its value, or has one that it does not take.";
    /// Slurm is strict about values. Times have no units (`02:00:00`, not `2h`), sizes are whole numbers (`1536M`, not
    /// `1.5G`), and a short option has no equals sign (`-t 30`, not `-t=30`). A bad value is fatal even when a later
    /// one replaces it.
    INVALID_VALUE = "invalid-value", Error, Refused, "An option has a value that Slurm cannot read.";
    /// Your shell fills in `$NAME` before Slurm sees it, and `<name>` is a gap in an example. Write the real value to
    /// get a firm answer.
    PLACEHOLDER = "placeholder", Warning, Depends, "A variable or placeholder stands where a value will be.";
    /// An option that needs a value takes the next word, even from the next `#SBATCH` line and even if that word is an
    /// option. The swallowed option is lost without a message.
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
    pub findings: &'a mut Vec<Finding>,
}

/// An option's value: the word that holds it, and how much of that word comes before it.
type Given<'a> = Option<(&'a Argument, usize)>;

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
            } else if !argument.text.starts_with('-') || argument.text == "-" {
                break;
            }
            rest = after;
            let named = if argument.text.starts_with("--") {
                self.long(argument)
            } else {
                self.short(argument)
            };
            for (spec, attached) in named {
                let mut given = attached.map(|lead| (argument, lead));
                if spec.takes == Takes::Value && given.is_none() {
                    let Some((next, after)) = rest.split_first() else {
                        self.findings.push(
                            MISPLACED_VALUE
                                .says(format!("`--{}` needs a value.", spec.name))
                                .at(argument.span),
                        );
                        continue;
                    };
                    (given, rest) = (Some((next, 0)), after);
                    if next.text.starts_with('-') && next.text.contains(is_letter) {
                        let message = format!(
                            "`--{}` has no value of its own, so it takes {} as its value.",
                            spec.name,
                            code(&next.text)
                        );
                        self.findings
                            .push(SWALLOWED_OPTION.says(message).at(argument.span));
                    }
                    if let ("=", Some((value, after))) = (next.text.as_str(), rest.split_first()) {
                        self.findings.push(spaced_equals(argument, value));
                        (given, rest) = (Some((value, 0)), after);
                    }
                }
                self.apply(spec, argument, given, origin, request);
            }
        }
        rest
    }

    fn long(&mut self, argument: &Argument) -> Vec<(&'static Spec, Option<usize>)> {
        let written = argument.text.get(2..).unwrap_or_default();
        let (name, value) = written
            .split_once('=')
            .map_or((written, None), |(name, value)| (name, Some(value)));
        let place = argument.beginning(&format!("--{name}"));
        let renamed =
            |to: &str| Vec::from_iter(place.map(|span| Edit::new(span, format!("--{to}"))));
        let finding = match options::matching(name, self.tool, self.version).as_slice() {
            [spec] if spec.takes == Takes::Nothing && value.is_some() => {
                MISPLACED_VALUE.says(format!("`--{}` takes no value.", spec.name))
            }
            [spec] => {
                if name == "cores" {
                    let message = "`--cores` means `--cores-per-socket`: it picks a kind of node and gives one CPU.";
                    self.findings.push(
                        CORES
                            .says(message)
                            .at(argument.span)
                            .offer("Use `--cpus-per-task`", renamed("cpus-per-task")),
                    );
                }
                return vec![(spec, value.map(|_| name.len() + 3))];
            }
            [] if argument.open && name.contains(['$', '<']) => PLACEHOLDER.raised(),
            [] => {
                let message = format!(
                    "{} has no option {}.",
                    self.tool.name(),
                    code(&format!("--{name}"))
                );
                let mut tools = [Tool::Sbatch, Tool::Salloc, Tool::Srun].into_iter();
                match (
                    tools.find(|&tool| {
                        options::of(tool, self.version).any(|spec| spec.name == name)
                    }),
                    self.meant(name),
                ) {
                    (Some(tool), _) => {
                        UNKNOWN_OPTION.says(format!("{message} It belongs to {}.", tool.name()))
                    }
                    (None, Some((meant, sure))) => UNKNOWN_OPTION
                        .says(format!("{message} Did you mean `--{meant}`?"))
                        .with_fix(
                            Applicability::if_sure(sure),
                            format!("Use `--{meant}`"),
                            renamed(meant),
                        ),
                    (None, None) => UNKNOWN_OPTION.says(message),
                }
            }
            several => {
                let names: Vec<String> = several
                    .iter()
                    .take(6)
                    .map(|spec| format!("`--{}`", spec.name))
                    .collect();
                let finding = AMBIGUOUS_OPTION.says(format!(
                    "{} could mean {}.",
                    code(&format!("--{name}")),
                    listed(&names, "or")
                ));
                several.iter().take(6).fold(finding, |finding, spec| {
                    finding.offer(format!("Use `--{}`", spec.name), renamed(spec.name))
                })
            }
        };
        self.findings.push(finding.at(argument.span));
        Vec::new()
    }

    /// The option that an unknown name stands for, and whether that is beyond doubt.
    fn meant(&self, name: &str) -> Option<(&'static str, bool)> {
        let plain = name.to_ascii_lowercase().replace('_', "-");
        let plain = match plain.as_str() {
            "memory" | "mem-per-node" => "mem",
            "walltime" | "timelimit" | "time-limit" => "time",
            "queue" => "partition",
            "name" | "jobname" => "job-name",
            other => other,
        };
        closest(
            plain,
            options::of(self.tool, self.version).map(|spec| spec.name),
        )
        .map(|meant| (meant, meant == plain))
    }

    fn short(&mut self, argument: &Argument) -> Vec<(&'static Spec, Option<usize>)> {
        let name = argument
            .text
            .get(1..)
            .unwrap_or_default()
            .split('=')
            .next()
            .unwrap_or_default();
        if name.len() > 2 && options::of(self.tool, self.version).any(|spec| spec.name == name) {
            let message = format!(
                "With one dash, Slurm reads `-{name}` as short options, not as `--{name}`."
            );
            let dash = Vec::from_iter(argument.beginning("-").map(|span| Edit::new(span, "--")));
            self.findings.push(
                SINGLE_DASH
                    .says(message)
                    .at(argument.span)
                    .propose("Add a dash", dash),
            );
        }
        let mut named: Vec<(&Spec, Option<usize>)> = Vec::new();
        for (at, letter) in argument.text.char_indices().skip(1) {
            if named.iter().any(|(flag, _)| flag.short == Some(letter)) {
                continue;
            }
            let Some(spec) =
                options::of(self.tool, self.version).find(|spec| spec.short == Some(letter))
            else {
                self.findings.push(
                    UNKNOWN_OPTION
                        .says(format!(
                            "{} has no option {}.",
                            self.tool.name(),
                            code(&format!("-{letter}"))
                        ))
                        .at(argument.span),
                );
                break;
            };
            let attached =
                (spec.takes != Takes::Nothing && at + 1 < argument.text.len()).then_some(at + 1);
            named.push((spec, attached));
            if spec.takes != Takes::Nothing {
                break;
            }
        }
        named
    }

    pub fn apply(
        &mut self,
        spec: &'static Spec,
        option: &Argument,
        given: Given,
        origin: Origin,
        request: &mut Request,
    ) {
        let (word, lead) = given.unwrap_or((option, option.text.len()));
        let (lead, text) = word.text.split_at_checked(lead).unwrap_or_default();
        let span = option.span.to(word.span);
        let mut setting = Setting {
            name: spec.canonical(),
            text: text.into(),
            value: Value::Plain,
            origin,
            span,
            value_place: word.ending(text).map_or_else(
                || ValuePlace::Word {
                    span: word.span,
                    lead: lead.into(),
                },
                ValuePlace::Letters,
            ),
        };
        if word.open {
            setting.value = Value::Open;
            self.findings.push(
                PLACEHOLDER
                    .says(format!(
                        "The answer depends on what {} stands for.",
                        code(text)
                    ))
                    .at(span),
            );
        } else if given.is_some() {
            let read = |text: &str| values::read(spec.grammar, text, self.tool, self.version);
            setting.value = match read(text) {
                Ok(value) => value,
                Err(expected) => {
                    let mut finding = INVALID_VALUE
                        .says(format!(
                            "`--{}` cannot be {}. It takes {expected}.",
                            spec.name,
                            code(text)
                        ))
                        .at(span);
                    if let Some(better) = values::repaired(spec.grammar, text).filter(|better| {
                        !better.is_empty() && !better.contains(' ') && read(better).is_ok()
                    }) {
                        finding = finding.propose(
                            format!("Write {}", code(&better)),
                            setting.with_value(&better),
                        );
                    }
                    self.findings.push(finding);
                    self.findings.extend(typography::in_value(text, span));
                    // The option counts as given, so that nothing asks the reader to add it.
                    Value::Open
                }
            };
        }
        request.set(setting);
    }

    /// Applies `NAME=value` words in the order of the table, as Slurm does.
    pub fn environment(&mut self, assignments: &[Argument], request: &mut Request) {
        for spec in options::of(self.tool, self.version) {
            for name in spec.variables(self.tool) {
                let found = assignments.iter().rev().find_map(|word| {
                    Some((word, word.text.strip_prefix(name)?.strip_prefix('=')?))
                });
                let Some((word, value)) = found else { continue };
                if spec.takes != Takes::Nothing {
                    self.apply(
                        spec,
                        word,
                        Some((word, name.len() + 1)),
                        Origin::Environment,
                        request,
                    );
                } else if word.open
                    || value.is_empty()
                    || value.eq_ignore_ascii_case("yes")
                    || value.parse::<i64>().is_ok_and(|number| number != 0)
                {
                    self.apply(spec, word, None, Origin::Environment, request);
                } else if spec.name.ends_with("requeue") {
                    request.unset("requeue");
                    request.unset("no-requeue");
                } else {
                    request.unset(spec.name);
                }
            }
        }
    }
}
