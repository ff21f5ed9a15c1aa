//! The steps from a script's text to its `Analysis`.

use super::budget::{Budget, Gap};
use super::hazards::unread::UNREAD;
use super::interpret::{self, Settings, Source};
use super::trace::{Effect, Event, Trace};
use super::{Analysis, BODY_NOT_CHECKED, Launch, hazards, signs};
use crate::engine::finding::Finding;
use crate::engine::order::sort_by_rank;
use crate::engine::policy::Policy;
use crate::engine::request::shebang;
use crate::engine::text::{Excerpt, Span, code};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Copy)]
enum Form {
    /// With what its first line sets.
    Script(Settings),
    /// That of `--wrap`, which is a job for certain.
    Command,
}

pub fn analyse(source: &Excerpt, policy: &Policy, budget: &mut Budget) -> Analysis {
    if let Some(language) = shebang::other_language(&source.text) {
        let note = BODY_NOT_CHECKED.says(format!(
            "Body not checked: the script is run by {}, and only Bourne-style shells are read.",
            code(language)
        ));
        let first_line = Span::new(0, source.text.lines().next().unwrap_or_default().len());
        return Analysis {
            remarks: vec![note.at(source.span(first_line))],
            ..Analysis::default()
        };
    }
    let sets_errexit =
        |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.contains('e');
    let settings = Settings {
        errexit: shebang::words(&source.text).iter().any(sets_errexit),
        ..Settings::default()
    };
    let mut analysis = follow(&source.text, Form::Script(settings), policy, budget);
    analysis.relocate(&|span| source.span(span));
    analysis
}

/// For `--wrap`, where every finding points at the option.
pub fn analyse_command(
    command: &str,
    span: Span,
    policy: &Policy,
    budget: &mut Budget,
) -> Analysis {
    let mut analysis = follow(command, Form::Command, policy, budget);
    analysis.relocate(&|_| span);
    analysis
}

fn follow(text: &str, form: Form, policy: &Policy, budget: &mut Budget) -> Analysis {
    let source = Rc::new(Source::new(text));
    let settings = match form {
        Form::Script(settings) => settings,
        Form::Command => Settings::default(),
    };
    let for_hazards = budget.reserve();
    let mut trace = interpret::run(&source, settings, policy, budget.clone());
    let ran_out_following = trace.budget.is_spent();
    trace.budget.restore(for_hazards);
    trace.finish();
    let mut analysis = summarise(&trace);
    if let Form::Script(_) = form
        && let Some(wrapper) = hazards::wrapper::find(text, &trace)
    {
        analysis.hazards.push(wrapper);
    } else {
        for hazard in hazards::ALL {
            (hazard.find)(&trace, &mut analysis);
        }
        signs::find(&trace, &mut analysis);
    }
    let ran_out = ran_out_following || trace.budget.is_spent();
    let problem = source.script.problem;
    let gap = problem
        .map(|problem| (problem.span, Gap::Syntax(problem.error)))
        .or(trace.gap)
        .or(ran_out.then_some((Span::at(0), Gap::TooMuch)));
    *budget = trace.budget;
    analysis.checked = gap.is_none() && !source.script.commands.is_empty();
    if let Some((span, gap)) = gap {
        // What was not read may hold anything, so it counts against the script.
        let message = format!("Body not checked to its end: {}.", gap.in_words());
        analysis.hazards.push(UNREAD.says(message).at(span));
    }
    analysis.tidy();
    analysis
}

fn summarise(trace: &Trace) -> Analysis {
    let is_run = |event: &&Event| event.run().is_some() && !event.in_trap;
    let runs = || trace.events.iter().filter(is_run);
    let blocker = |(_, set_at)| runs().find(|run| run.id >= set_at && !run.in_background);
    let is_step = |event: &&Event| event.run().is_some_and(|run| run.is_step);
    let writes_home = |event: &Event| event.effect.makes() && event.path.is_in_home();
    let is_folder = |event: &&Event| matches!(event.effect, Effect::MakeFolder);
    let folders = trace.events.iter().filter(is_folder);
    Analysis {
        signal_trap: trace.signal_trap.map(|(span, _)| span),
        blocks_trap: trace.signal_trap.and_then(blocker).map(|run| run.span),
        trapped: trace.trapped.clone(),
        first_step: runs().find(is_step).map(|step| step.span),
        programs: runs().filter(|run| run.variant.index == 0).count(),
        launches: launches(runs()),
        writes_home: trace.events.iter().any(writes_home),
        made_folders: folders.map(|event| event.path.name().to_string()).collect(),
        known: trace.known.clone(),
        unknown: trace.unknown.clone(),
        ..Analysis::default()
    }
}

fn launches<'t>(runs: impl Iterator<Item = &'t Event>) -> Vec<Launch> {
    let launch = |event: &Event| {
        let run = event.run()?;
        Some(Launch {
            span: event.span,
            program: run.row.as_ref().map(|row| row.name.clone()),
            resume_option: run.resume_option.clone(),
        })
    };
    let mut launches: Vec<Launch> = runs.filter_map(launch).collect();
    sort_by_rank(&mut launches, |launch| launch.span.start as u64);
    launches.dedup_by_key(|launch| launch.span);
    launches
}

impl Analysis {
    /// Says each thing once, in the order of the text.
    fn tidy(&mut self) {
        let mut said = BTreeSet::new();
        // A hazard's advice covers what a remark on the same command would say.
        let mut advised = BTreeSet::new();
        for list in [&mut self.hazards, &mut self.remarks] {
            sort_by_rank(list, |it| it.span.map_or(0, |span| span.start as u64));
            list.retain(|finding| said.insert((finding.span, finding.rule.code)));
        }
        let place = |finding: &Finding| (finding.span.map(|it| it.start), finding.pattern.clone());
        advised.extend(self.hazards.iter().map(place));
        self.remarks
            .retain(|remark| remark.pattern.is_none() || advised.insert(place(remark)));
        let mut shown = BTreeSet::new();
        self.evidence.retain(|evidence| shown.insert(evidence.span));
    }

    fn relocate(&mut self, locate: &dyn Fn(Span) -> Span) {
        for finding in self.hazards.iter_mut().chain(&mut self.remarks) {
            finding.span = finding.span.map(locate);
        }
        for evidence in &mut self.evidence {
            evidence.span = locate(evidence.span);
        }
        for launch in &mut self.launches {
            launch.span = locate(launch.span);
        }
        for span in [
            &mut self.signal_trap,
            &mut self.blocks_trap,
            &mut self.first_step,
        ] {
            *span = span.map(locate);
        }
    }
}
