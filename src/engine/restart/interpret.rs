//! Follows a script's control flow once, taking every branch and each loop one time.

use super::budget::{Budget, EVENT, Gap, ITEM};
use super::conditions::Condition;
use super::paths;
use super::trace::{Act, Event, Guard, Test, Trace};
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::engine::shell::{Branch, Command, Kind, Link, Operator, Script, Word};
use crate::engine::text::Span;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Loop,
    Function,
    Script,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub condition: Condition,
    pub leaves: Option<Leave>,
    /// A step whose failure is now in `$?`.
    pub failure: Option<usize>,
}

/// What is set for the rest of a shell, and undone when a subshell ends.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub folder: String,
    /// Where `cd -` leads.
    pub previous_folder: String,
    /// Where `popd` leads.
    pub pushed_folders: Vec<String>,
    pub errexit: bool,
    pub pipefail: bool,
    pub noclobber: bool,
}

impl Settings {
    /// What a copy costs.
    pub fn size(&self) -> usize {
        let pushed: usize = self
            .pushed_folders
            .iter()
            .map(|folder| ITEM + folder.len())
            .sum();
        self.folder.len() + self.previous_folder.len() + pushed
    }
}

/// Where in the script's structure we are.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub tested: bool,
    pub in_trap: bool,
    pub background: bool,
    /// Standard output goes to a pipe, a variable or a file, not to the log.
    pub captured: bool,
    pub loop_start: Option<usize>,
    /// Inside a string that is run as a script, every event points at that string.
    pub span: Option<Span>,

    pub depth: usize,
}

/// A function, with the text in which it was defined.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub body: &'a Command,
    pub text: &'a str,
    pub script: &'a Script,
    /// The string that defined it, unless it has lines of its own.
    pub span: Option<Span>,
}

pub struct Shell<'a> {
    pub text: &'a str,
    pub script: &'a Script,
    pub trace: Trace,
    pub variables: BTreeMap<String, Vec<String>>,
    pub functions: BTreeMap<String, Function<'a>>,
    /// Functions whose body is not known: a string that has ended defined them, or several branches did.
    pub lost_functions: BTreeSet<String>,
    /// The words that each loop's variable runs through.
    pub loop_items: BTreeMap<String, Vec<String>>,
    pub settings: Settings,
    pub place: Place,
    pub open_guards: Vec<usize>,
    /// Handlers that run when the shell ends or is signalled.
    pub traps: Vec<(String, Span)>,
    pub unchecked: Option<usize>,
    /// The text that the previous stage of a pipeline prints, if known.
    pub piped: String,
    pub command: usize,

    pub left_early: Option<Leave>,
}

pub fn run(text: &str, script: &Script, errexit: bool, policy: &Policy, budget: Budget) -> Trace {
    let usual = ["$TMPDIR", "$SLURM_TMPDIR", "/tmp", "/var/tmp", "/dev/shm"].map(String::from);
    let mut shell = Shell {
        text,
        script,
        trace: Trace::default(),
        variables: BTreeMap::new(),
        functions: BTreeMap::new(),
        lost_functions: BTreeSet::new(),
        loop_items: BTreeMap::new(),
        settings: Settings {
            folder: paths::START.into(),
            previous_folder: paths::START.into(),
            errexit,
            ..Settings::default()
        },
        place: Place::default(),
        open_guards: Vec::new(),
        traps: Vec::new(),
        unchecked: None,
        piped: String::new(),
        command: 0,

        left_early: None,
    };
    shell.trace.budget = budget;
    let roots = policy.storage.node_local.as_deref().unwrap_or(&usual);
    shell.trace.node_local = roots
        .iter()
        .map(|root| paths::resolve("", &shell.expand_text(root, Span::at(0))))
        .collect();
    shell.list(&script.commands);
    shell.place.in_trap = true;
    // A handler can set further traps.
    let mut handled = 0;
    while let Some((handler, span)) = shell.traps.get(handled).cloned() {
        let guards = shell.open_guards.len();
        shell.run_text(&handler, span);
        shell.close_guards(guards);
        handled += 1;
    }
    shell.close_guards(0);
    shell.trace
}

impl<'a> Shell<'a> {
    pub fn spend(&self, cost: usize) -> bool {
        self.trace.budget.spend(cost)
    }

    pub fn leave_gap(&mut self, span: Span, gap: Gap) {
        self.trace
            .gap
            .get_or_insert((self.place.span.unwrap_or(span), gap));
    }

    pub fn record(&mut self, act: Act, path: &str, span: Span, detail: &str) {
        // The path is kept with its pattern, and in the indexes.
        if !self.spend(EVENT + 3 * (self.settings.folder.len() + path.len()) + detail.len()) {
            return;
        }
        let path = if path.is_empty() && act != Act::Work {
            String::new()
        } else {
            paths::resolve(&self.settings.folder, path)
        };
        let event = Event {
            act,
            pattern: paths::pattern(&path),
            local: self.trace.is_local(&path),
            path,
            detail: detail.into(),
            span: self.place.span.unwrap_or(span),
            command: self.command,
            guard: self.open_guards.last().copied(),
            fatal: self.settings.errexit && !self.place.tested,
            in_trap: self.place.in_trap,
            background: self.place.background,
            unchecked: self.unchecked,
            loop_start: self.place.loop_start,
        };
        self.trace.push(event);
    }

    fn assume(&mut self, tests: &[(Test, Span)]) {
        for (test, span) in tests {
            self.spend(EVENT / 2 + test.path().len());
            let (start, parent) = (self.trace.events.len(), self.open_guards.last().copied());
            self.open_guards.push(self.trace.guards.len());
            self.trace.guards.push(Guard {
                test: test.clone(),
                span: self.place.span.unwrap_or(*span),
                parent,
                events: start..usize::MAX,
                in_trap: self.place.in_trap,
            });
        }
    }

    pub fn close_guards(&mut self, keep: usize) {
        for index in self.open_guards.split_off(keep.min(self.open_guards.len())) {
            if let Some(guard) = self.trace.guards.get_mut(index) {
                guard.events.end = self.trace.events.len();
            }
        }
    }

    /// Runs `body` with a changed place, and puts the place back.
    pub fn elsewhere<T>(
        &mut self,
        change: impl FnOnce(&mut Place),
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.place.clone();
        change(&mut self.place);
        let result = body(self);
        self.place = outer;
        result
    }

    /// Pays for going one level deeper, if the budget and the nesting allow it.
    pub fn can_descend(&mut self, span: Span, cost: usize) -> bool {
        if self.place.depth > 2 * limits::NESTING {
            self.leave_gap(span, Gap::TooDeep);
            return false;
        }
        self.spend(cost)
    }

    pub fn list(&mut self, commands: &'a [Command]) -> Outcome {
        let mut outcome = Outcome::default();
        for command in commands {
            self.unchecked = outcome.failure.or(self.unchecked);
            outcome = self.run(command);
            // Code after `exit` at the top is dead, but may be reached in ways that we do not follow.
            if (outcome.leaves.is_some() && self.place.depth > 0) || self.trace.budget.is_spent() {
                break;
            }
        }
        outcome
    }

    pub fn run(&mut self, command: &'a Command) -> Outcome {
        let mut outcome = Outcome::default();
        if self.can_descend(command.span, ITEM + self.settings.folder.len()) {
            outcome = self.elsewhere(|place| place.depth += 1, |shell| shell.dispatch(command));
        }
        if self.trace.budget.is_spent() {
            self.leave_gap(command.span, Gap::TooMuch);
        }
        outcome
    }

    fn dispatch(&mut self, command: &'a Command) -> Outcome {
        if let Kind::Simple(words) = &command.kind {
            return self.simple(words, command);
        }
        self.command += 1;
        self.place.captured |= self.redirect(&command.redirects, None).0;
        match &command.kind {
            Kind::Simple(_) => Outcome::default(),
            Kind::Group(body) => self.list(body),
            Kind::Subshell(body) => self.subshell(|shell| shell.list(body)),
            Kind::Pipeline(stages) => self.pipeline(stages),
            Kind::Chain(first, rest) => self.chain(first, rest),
            Kind::Not(inner) => {
                let outcome = self.tested(|shell| shell.run(inner));
                Outcome {
                    condition: outcome.condition.negated(),
                    ..outcome
                }
            }
            Kind::Background(inner) => {
                let start = self.trace.events.len();
                self.place.background = true;
                self.subshell(|shell| shell.run(inner));
                self.unchecked = self
                    .trace
                    .all()
                    .skip(start)
                    .find(|(_, event)| event.act == Act::Work)
                    .map(|(index, _)| index)
                    .or(self.unchecked);
                Outcome::default()
            }
            Kind::If {
                branches,
                otherwise,
            } => self.conditional(branches, otherwise),
            Kind::While {
                until,
                condition,
                body,
            } => self.while_loop(*until, condition, body),
            Kind::For { name, items, body } => self.for_loop(name, items, body),
            Kind::Case { subject, arms } => {
                self.value(subject);
                for arm in arms {
                    self.branch(&[(Test::Other, command.span)], |shell| shell.list(arm));
                }
                Outcome::default()
            }
            Kind::Function { name, body } => {
                self.spend(name.len());
                let function = Function {
                    body,
                    text: self.text,
                    script: self.script,
                    span: self.place.span,
                };
                let earlier = self.functions.insert(name.clone(), function);
                let is_conditional = self.place.depth > 1 && self.place.span.is_none();
                if is_conditional
                    && earlier.is_some_and(|earlier| !std::ptr::eq(earlier.body, function.body))
                {
                    self.lost_functions.insert(name.clone());
                }
                Outcome::default()
            }
            Kind::Arithmetic(expression) => {
                let value = self.arithmetic(expression, command.span);
                Outcome {
                    condition: Condition::on_values(&value, command.span),
                    ..Outcome::default()
                }
            }
        }
    }

    pub fn subshell(&mut self, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if !self.spend(self.settings.size()) {
            return Outcome::default();
        }
        let (settings, guards, left_early) = (
            self.settings.clone(),
            self.open_guards.len(),
            self.left_early,
        );
        let outcome = body(self);
        self.close_guards(guards);
        (self.settings, self.left_early) = (settings, left_early);
        Outcome {
            leaves: None,
            ..outcome
        }
    }

    fn tested(&mut self, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.elsewhere(|place| place.tested = true, body)
    }

    fn branch(
        &mut self,
        tests: &[(Test, Span)],
        body: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let guards = self.open_guards.len();
        self.assume(tests);
        let outcome = body(self);
        self.close_guards(guards);
        self.left_early = outcome
            .leaves
            .filter(|&leave| leave != Leave::Script)
            .or(self.left_early);
        outcome
    }

    /// Ends the guards that `continue` or `return` set up, once their loop or function is over.
    pub fn scope(&mut self, kind: Leave, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (guards, outer) = (self.open_guards.len(), self.left_early.take());
        let outcome = body(self);
        if self.left_early == Some(kind) || kind == Leave::Loop {
            self.close_guards(guards);
        }
        self.left_early = outer;
        Outcome {
            leaves: outcome
                .leaves
                .filter(|&leave| leave == Leave::Script && kind == Leave::Function),
            ..outcome
        }
    }

    fn pipeline(&mut self, stages: &'a [Command]) -> Outcome {
        let (mut outcome, mut hidden, mut asked) = (Outcome::default(), None, false);
        for (index, stage) in stages.iter().enumerate() {
            hidden = hidden.or(outcome.failure);
            asked |= outcome.condition.asks_queue();
            let inner = index + 1 < stages.len();
            let masked = inner && !self.settings.pipefail;
            outcome = self.elsewhere(
                |place| {
                    (place.captured, place.tested) =
                        (place.captured || inner, place.tested || masked)
                },
                |shell| shell.subshell(|shell| shell.run(stage)),
            );
        }
        if self.settings.pipefail {
            outcome.failure = outcome.failure.or(hidden);
        } else {
            self.unchecked = hidden.or(self.unchecked);
        }
        if let (true, Some(last)) = (asked, stages.last()) {
            outcome.condition = Condition::both(Test::Queue, last.span);
        }
        outcome
    }

    fn chain(&mut self, first: &'a Command, rest: &'a [Link]) -> Outcome {
        let mut start = self.trace.events.len();
        let mut so_far = self.tested(|shell| shell.run(first));
        for (index, Link { operator, command }) in rest.iter().enumerate() {
            let and = *operator == Operator::And;
            if !self.spend(so_far.condition.size()) {
                break;
            }
            let (taken, skipped) = so_far.condition.sides(and);
            let (left, tested) = (
                start..self.trace.events.len(),
                self.place.tested || index + 1 < rest.len(),
            );
            let next = self.elsewhere(
                |place| place.tested = tested,
                |shell| shell.branch(&taken, |shell| shell.run(command)),
            );
            let depends_on_left = if and {
                self.trace.has_work(left.end..usize::MAX)
            } else {
                next.leaves.is_some()
            };
            if depends_on_left {
                for event in self.trace.events.iter_mut().take(left.end).skip(left.start) {
                    event.fatal = true;
                }
                start = left.end;
            }
            so_far = if next.leaves.is_some() {
                self.assume(&skipped);
                Outcome {
                    failure: so_far.failure.filter(|_| and),
                    ..Outcome::default()
                }
            } else {
                Outcome {
                    condition: so_far.condition.joined(and, next.condition),
                    leaves: None,
                    failure: next.failure.or(so_far.failure),
                }
            };
        }
        so_far
    }

    fn conditional(&mut self, branches: &'a [Branch], otherwise: &'a [Command]) -> Outcome {
        let guards = self.open_guards.len();
        // What is known on each path that goes on after `fi`.
        let (mut onward, mut passed, mut leaves, mut failure) =
            (Vec::new(), Vec::new(), None, None);
        for Branch { condition, body } in branches {
            let tested = self.tested(|shell| shell.list(condition));
            let (taken, skipped) = tested.condition.sides(true);
            let outcome = self.branch(&taken, |shell| shell.list(body));
            self.unchecked = outcome.failure.or(self.unchecked);
            (leaves, failure) = (outcome.leaves.or(leaves), tested.failure.or(failure));
            onward.extend(outcome.leaves.is_none().then_some(taken));
            self.assume(&skipped);
            passed.extend(skipped);
        }
        let outcome = self.branch(&[], |shell| shell.list(otherwise));
        self.close_guards(guards);
        onward.extend(outcome.leaves.is_none().then_some(passed));
        leaves = outcome.leaves.or(leaves);
        if let [only] = onward.as_slice() {
            self.assume(only);
        }
        Outcome {
            leaves: leaves.filter(|_| onward.is_empty()),
            failure: outcome.failure.or(failure.filter(|_| leaves.is_none())),
            ..Outcome::default()
        }
    }

    fn loop_body(&mut self, body: &'a [Command]) {
        self.place.loop_start = Some(self.trace.events.len());
        let outcome = self.scope(Leave::Loop, |shell| shell.list(body));
        self.unchecked = outcome.failure.or(self.unchecked);
    }

    fn while_loop(
        &mut self,
        until: bool,
        condition: &'a [Command],
        body: &'a [Command],
    ) -> Outcome {
        let tested = self.tested(|shell| shell.list(condition));
        let (going_on, finished) = tested.condition.sides(!until);
        let counters = self.counters_in(body);
        let asked: String = condition
            .iter()
            .map(|command| command.span.of(self.text))
            .collect();
        self.spend(
            asked.len()
                + body
                    .iter()
                    .map(|command| command.span.of(self.text).len())
                    .sum::<usize>(),
        );
        let asked: BTreeSet<&str> = asked
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .collect();
        for name in counters.iter().filter(|name| asked.contains(name.as_str())) {
            let value = self.lookup(name).join(" ");
            self.note_progress(&value);
        }
        let start = self.trace.events.len();
        self.branch(
            &going_on
                .iter()
                .filter(|(test, _)| matches!(test, Test::Absent(_)))
                .cloned()
                .collect::<Vec<_>>(),
            |shell| {
                shell.loop_body(body);
                Outcome::default()
            },
        );
        if going_on
            .iter()
            .any(|(test, _)| matches!(test, Test::Present(_)))
            && !counters.is_empty()
            && !self.trace.has_work(start..usize::MAX)
        {
            // Counting up to the first free name gives another name on each run.
            for name in counters {
                let fresh = self.fresh();
                self.variables.insert(name, vec![fresh]);
            }
        } else {
            self.assume(
                &finished
                    .into_iter()
                    .filter(|(test, _)| matches!(test, Test::Absent(_) | Test::Claimed(_)))
                    .collect::<Vec<_>>(),
            );
        }
        Outcome::default()
    }

    fn for_loop(&mut self, name: &str, items: &'a [Word], body: &'a [Command]) -> Outcome {
        let values: Vec<String> = items.iter().flat_map(|item| self.fields(item)).collect();
        for value in values.iter() {
            self.note_progress(value);
        }
        let item = format!("${{@{name}}}");
        let value = match values.first() {
            Some(first) if first.contains('*') => first.replacen('*', &item, 1),
            Some(first) if first.contains('/') => first
                .rsplit_once('/')
                .map(|(folder, _)| format!("{folder}/{item}"))
                .unwrap_or(item),
            _ => item,
        };
        self.variables.insert(name.into(), vec![value]);
        self.loop_items.insert(name.into(), values);
        self.loop_body(body);
        Outcome::default()
    }
}
