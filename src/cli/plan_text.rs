//! A plan in a terminal.

use super::print;
use crate::engine::plan::{Brief, Choice, Plan};
use crate::engine::policy::Policy;
use crate::engine::restart::Question;
use crate::engine::routing;
use crate::widgets::planner::wording;

/// The script of the `chosen` comes last, where it stays on the screen.
pub fn print_plan(policy: &Policy, brief: &Brief, plan: &Plan, chosen: usize) {
    print(wording::headline(plan, &brief.wish));
    let change = |change| wording::change(change, &brief.wish);
    let mut changes: Vec<String> = plan.changes.iter().map(change).collect();
    changes.extend(plan.lacks_changes.then(|| wording::CUT_SHORT.into()));
    print_list("The nearest changes:", &changes);
    for (position, choice) in plan.choices.iter().enumerate() {
        print(format!("\n{}. {}", position + 1, wording::title(choice)));
        let summary = choice
            .trial()
            .and_then(|trial| trial.partition.summary.clone());
        for sentence in summary.into_iter().chain([wording::reason(plan, position)]) {
            print(format!("   {sentence}"));
        }
        for (name, value) in wording::figures(policy, choice) {
            print(format!("   {name}: {value}"));
        }
        if choice.merit.catches.gravest().is_some() {
            print(format!(
                "   In return: {}",
                wording::in_return(choice).join(" ")
            ));
        }
    }
    let rejection = |rejection| {
        let place = wording::rejected_place(rejection, &brief.wish);
        format!("{place}: {}", wording::why_not(rejection))
    };
    let mut rejections: Vec<String> = plan.rejections.iter().map(rejection).collect();
    if policy.cluster.unlisted_partitions {
        rejections.push(wording::UNLISTED.into());
    }
    print_list("Why not the others:", &rejections);
    print_list("What could change this:", &questions(policy, brief, plan));
    if let Some(choice) = plan.choices.get(chosen) {
        print_script(choice, chosen + 1);
    }
}

fn print_list(title: &str, items: &[String]) {
    if !items.is_empty() {
        print(format!("\n{title}"));
    }
    for item in items {
        print(format!("  - {item}"));
    }
}

fn questions(policy: &Policy, brief: &Brief, plan: &Plan) -> Vec<String> {
    let mut questions = Vec::new();
    if plan.asks_for_account {
        questions.push("--account: Which account is charged? `sshare -U` lists yours.".into());
    }
    for name in &plan.facts {
        if brief.facts.answer(name).is_none() {
            let question = routing::question(policy, name);
            questions.push(format!("--fact {name}=yes or =no: {question}"));
        }
    }
    if plan.asks_about_restart && !brief.answers.vouch() && !brief.answers.has_no() {
        let each =
            Question::FOR_THE_READER.map(|it| format!("\n      {}. {}", it.number(), it.text()));
        questions.push(format!(
            "--answers, y or n for each, as in yyn:{}",
            each.concat()
        ));
    }
    questions
}

fn print_script(choice: &Choice, number: usize) {
    let mut notes = wording::remarks(choice);
    for finding in wording::findings(choice) {
        notes.push(match &finding.pattern {
            Some(pattern) => format!("{} A safe way to write it:\n{pattern}", finding.message),
            None => finding.message.clone(),
        });
    }
    print_list(&format!("About choice {number}:"), &notes);
    print(match choice.input.script {
        Some(_) => format!(
            "\nThe script for choice {number}. To save it, add `--format script > job.sh`, then run `sbatch job.sh`.\n"
        ),
        None => format!("\nThe command for choice {number}:\n"),
    });
    print(choice.script().trim_end());
}
