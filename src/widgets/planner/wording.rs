//! A plan in words, for the page and the terminal alike. Backticks mark code.

use crate::engine::finding::{Asked, Finding, Verdict};
use crate::engine::plan::{
    Change, Choice, How, Objection, Plan, Quantity, Rejection, Remark, STAND_IN_ACCOUNT, Stance,
    Wish, Work,
};
use crate::engine::policy::{Limits, Policy, Standing};
use crate::engine::routing::Trial;
use crate::engine::routing::access::ROLLOUT;
use crate::engine::routing::preemption::LOST_IF_PREEMPTED;
use crate::engine::routing::ranking::Catch;
use crate::engine::text::{code, counted, decimal, listed};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;
use crate::widgets::wording as checker;

/// Costs this close read as the same.
const SAME_COST: std::ops::Range<f64> = 0.995..1.005;
pub const UNLISTED: &str =
    "The policy leaves out restricted partitions, so your group may have further ones.";

pub fn headline(plan: &Plan, wish: &Wish) -> String {
    let need = wish.in_words();
    let Some(first) = plan.choices.first() else {
        return format!("No partition in the policy takes and suits {need}.");
    };
    let place = title(first);
    match first.catches.last() {
        Some(Catch::Account) => format!("Use {place} for {need}, with your account in the script."),
        Some(&catch) if !catch.is_ordinary() => format!(
            "There is no ordinary place for {need}. The nearest is {place}, which {}.",
            in_brief(catch)
        ),
        _ => format!("Use {place} for {need}."),
    }
}

/// What follows "which".
pub fn in_brief(catch: Catch) -> &'static str {
    match catch {
        Catch::OtherQos => "needs a QOS of its own",
        Catch::Account => "needs your account",
        Catch::WholeNodes => "bills whole nodes",
        Catch::Borrowed => "is on borrowed nodes",
        Catch::OwnNodes => "is for a group that owns nodes",
        Catch::Pause => "can pause the job",
        Catch::UnknownPreemption => "may preempt the job",
        Catch::Question => "depends on your answers",
        Catch::Doubt => "is not sure to take the job",
        Catch::Restart => "can stop and restart the job",
        Catch::Cancel => "can cancel the job",
        Catch::NotInForce => "may not be in service",
    }
}

fn with_qos(partition: String, qos: Option<&str>) -> String {
    match qos {
        Some(qos) => format!("{partition} with QOS {}", code(qos)),
        None => partition,
    }
}

pub fn title(choice: &Choice) -> String {
    let partition = choice.trial().map(Trial::shown_name).unwrap_or_default();
    let place = with_qos(partition, choice.qos.map(|qos| qos.name.as_str()));
    match opts_into_spare_capacity(choice) {
        true => place + " and spare capacity",
        false => place,
    }
}

fn opts_into_spare_capacity(choice: &Choice) -> bool {
    let decision = choice.decision();
    choice.stance == Stance::Requeue && decision.is_some_and(|it| !it.spare_capacity.is_empty())
}

/// Why it stands where it does.
pub fn reason(plan: &Plan, position: usize) -> String {
    let (Some(first), Some(choice)) = (plan.choices.first(), plan.choices.get(position)) else {
        return String::new();
    };
    if position == 0 {
        return reason_for_first(plan, first).into();
    }
    let mut gains = vec![match choice.merit.cost_against(&first.merit) {
        Some(ratio) if SAME_COST.contains(&ratio) => "costs the same as the first choice".into(),
        Some(0.0) => "is free".into(),
        Some(ratio) if ratio < 1.0 => format!(
            "costs {}% of what the first choice does",
            decimal(ratio * 100.0, 1)
        ),
        Some(ratio) => format!(
            "costs {} times as much as the first choice",
            decimal(ratio, 2)
        ),
        None => "has a cost that cannot be compared with the first choice's".to_owned(),
    }];
    if longest(choice)
        .zip(longest(first))
        .is_some_and(|(own, usual)| own > usual)
    {
        gains.push("allows longer jobs".into());
    }
    if opts_into_spare_capacity(choice) {
        gains.push("may start sooner".into());
    }
    let is_guess = [choice, first]
        .iter()
        .any(|it| it.merit.is_cost_illustrative());
    let mut text = format!("It {}{}.", listed(&gains, "and"), mark(is_guess));
    let is_tied =
        choice.catches == first.catches && choice.merit.cost_against(&first.merit) == Some(1.0);
    if is_tied && first.merit.is_default() {
        text += " The site's default comes first.";
    }
    text
}

fn reason_for_first(plan: &Plan, first: &Choice) -> &'static str {
    let others = plan.choices.iter().skip(1);
    let mut peers = others.filter(|it| it.catches == first.catches).peekable();
    let is_dearer = |peer: &Choice| peer.merit.cost_against(&first.merit) > Some(1.0);
    if plan.choices.len() == 1 {
        "It is the only place that takes and suits the job."
    } else if first.is_ordinary() && !plan.choices.iter().skip(1).any(Choice::is_ordinary) {
        "It is the only ordinary place for the job."
    } else if peers.peek().is_none() {
        "It asks the least in return."
    } else if first.merit.has_firm_cost() && peers.all(is_dearer) {
        "It is the cheapest of the places that ask no more in return."
    } else if first.merit.is_default() {
        "It is the site's default."
    } else {
        "It is the closest fit, and leaves larger nodes and longer queues to the jobs that need them."
    }
}

/// `None` unless it is published.
fn longest(choice: &Choice) -> Option<Duration> {
    let is_published = !choice.report.unchecked.contains(&Unchecked::TimeLimit);
    Some(choice.trial()?.longest_time).filter(|_| is_published)
}

/// What it asks in return, the gravest first.
pub fn in_return(choice: &Choice) -> Vec<String> {
    let catches = choice.catches.iter().rev();
    catches.flat_map(|&catch| price(choice, catch)).collect()
}

fn price(choice: &Choice, catch: Catch) -> Option<String> {
    let said_by = |belongs: fn(&Finding) -> bool| {
        let findings = choice.report.findings.iter().filter(|it| belongs(it));
        Vec::from_iter(findings.map(|it| it.message.as_str())).join(" ")
    };
    let is_stopped = choice.decision()?.interruption.stops();
    Some(match catch {
        Catch::OtherQos => "The policy does not show how this QOS changes the wait.".into(),
        Catch::Account => format!(
            "It needs your account, in place of `{STAND_IN_ACCOUNT}`. `sshare -U` lists yours."
        ),
        Catch::WholeNodes => "The job takes whole nodes, which it does not fill.".into(),
        Catch::Borrowed if is_stopped => return None,
        Catch::Borrowed => "It runs on other groups' nodes, and only while they are idle.".into(),
        Catch::OwnNodes => "It exists only if your group has nodes of its own.".into(),
        Catch::Pause => "Another job can pause this one for a while.".into(),
        Catch::UnknownPreemption => {
            "The policy does not show whether another job can stop this one.".into()
        }
        Catch::Question => questions(choice),
        Catch::Doubt => said_by(is_doubt),
        Catch::Restart => {
            "Another job can stop this one, which then starts again from its first line. Use it only if your program can bear that.".into()
        }
        Catch::Cancel if choice.stance == Stance::NoRequeue => {
            "Another job can stop this one for good. It has `--no-requeue`, since it is not safe to restart.".into()
        }
        Catch::Cancel => "Another job can stop this one for good.".into(),
        Catch::NotInForce if choice.catches.contains(&Catch::Doubt) => said_by(|it| it.is(&ROLLOUT)),
        Catch::NotInForce => said_by(|it| it.is(&ROLLOUT) || is_doubt(it)),
    })
    .filter(|sentence| !sentence.is_empty())
}

fn questions(choice: &Choice) -> String {
    let say = |finding: &Finding| match finding.question.as_ref()? {
        Asked::Fact(_) => Some(finding.message.clone()),
        Asked::Restart => Some("It needs a yes to each question about restarting.".into()),
    };
    Vec::from_iter(choice.report.findings.iter().filter_map(say)).join(" ")
}

fn is_doubt(finding: &Finding) -> bool {
    finding.verdict == Verdict::Depends && finding.question.is_none()
}

/// The checker's findings about its script, but for those that `in_return` has told.
pub fn findings<'c>(choice: &'c Choice) -> impl Iterator<Item = &'c Finding> {
    let is_announced = choice.catches.contains(&Catch::NotInForce);
    choice.report.findings.iter().filter(move |finding| {
        let is_told = finding.verdict == Verdict::Depends
            || finding.is(&LOST_IF_PREEMPTED)
            || (is_announced && finding.is(&ROLLOUT));
        !is_told
    })
}

/// Interruption, cost and limits, each with its name.
pub fn figures(policy: &Policy, choice: &Choice) -> Vec<(&'static str, String)> {
    let mut figures = choice.decision().map(checker::terms).unwrap_or_default();
    figures.push(("Limits", limits(policy, choice).join("; ")));
    let unchecked = checker::not_checked(&choice.report);
    figures.extend(unchecked.map(|text| ("Not checked", text)));
    figures
}

pub fn limits(policy: &Policy, choice: &Choice) -> Vec<String> {
    let Some(trial) = choice.trial() else {
        return Vec::new();
    };
    let mut limits = Vec::new();
    match (longest(choice), policy.time_limit(trial.partition)) {
        (Some(Duration::UNLIMITED), _) => limits.push("No time limit".into()),
        (Some(time), _) => limits.push(time.in_words()),
        (None, stated) => limits.extend(stated.map(|it| it.shown(|time| time.in_words()))),
    }
    limits.extend(largest_nodes(trial));
    let of_partition = trial.partition.limits_qos.as_ref();
    let governing = of_partition.and_then(|name| policy.find_qos(name));
    let mut add = |amounts: &Limits, whose: &str| {
        limits.extend(amounts.in_words().map(|text| format!("{text} {whose}")));
    };
    add(&trial.partition.per_user, "for one user");
    for qos in governing.into_iter().chain(trial.qos_rules) {
        add(&qos.per_job, "for one job");
        add(&qos.per_user, "for one user");
    }
    if limits.is_empty() {
        limits.push("None is published".into());
    }
    limits
}

fn largest_nodes(trial: &Trial) -> Option<String> {
    let partition = trial.partition;
    let nodes = || partition.nodes.iter();
    let mut most = vec![
        counted(nodes().map(|node| node.cpus).max()?, "core"),
        nodes().map(|node| node.memory).max()?.in_words(),
    ];
    if trial.allocation.gpus > 0 {
        most.push(counted(nodes().map(|node| node.gpus).max()?, "GPU"));
    }
    let mark = partition.standing_of_nodes().suffix();
    Some(format!("at most {} on one node{mark}", listed(&most, "or")))
}

/// What the reader should know about its script.
pub fn remarks(choice: &Choice) -> Vec<String> {
    let mut remarks: Vec<String> = choice.remarks.iter().map(remark).collect();
    if !choice.forgone.is_empty() {
        let places = Vec::from_iter(choice.forgone.iter().map(|it| it.summary.clone()));
        remarks.push(format!(
            "`--no-requeue` keeps the job off {}, where it could be stopped. If it is safe to restart, say so to get a script that may use them.",
            listed(&places, "and")
        ));
    }
    remarks
}

fn remark(remark: &Remark) -> String {
    match remark {
        Remark::LacksLauncher => "Put `srun` before each program that is to run on all of the job's tasks. Without it, a program runs once, on the first node.".into(),
        Remark::LacksTaskNumber => "The command does not use `$SLURM_ARRAY_TASK_ID`, the task's number. Unless your program reads that itself, every task does the same.".into(),
        Remark::IsAJob => "The command looks like a job already. Give only what the job runs, or paste the whole into the checker.".into(),
        Remark::Resumes(option) => format!(
            "{} was added to your command, so that a restart goes on from where it stopped. It also takes up what an earlier job left in the folder.",
            code(option)
        ),
    }
}

/// The place, and why not.
pub fn rejection(rejection: &Rejection, wish: &Wish) -> (String, String) {
    let partition = rejection.partition;
    let name = code(&partition.name_for(wish.account.as_deref())) + mark(partition.illustrative);
    let mut why = match &rejection.objection {
        Objection::Finding(finding) => finding.message.clone(),
        Objection::Mismatch(mismatch) => as_sentence(mismatch.in_words()),
        Objection::Restarts => {
            "It can restart a job, and your answers or your command speak against that.".into()
        }
        Objection::NeedsOwner => {
            "It is for a group that has nodes of its own. If yours has, name its account.".into()
        }
    };
    if let Some(charge) = rejection.charge {
        why += &format!(" Cost: {}.", charge.in_brief());
    }
    let qos = rejection.qos.map(|qos| qos.name.as_str());
    (with_qos(name, qos), why)
}

fn as_sentence(clause: &str) -> String {
    let (first, rest) = clause.split_at_checked(1).unwrap_or_default();
    format!("{}{rest}.", first.to_ascii_uppercase())
}

fn mark(is_illustrative: bool) -> &'static str {
    match is_illustrative {
        true => Standing::Illustrative.suffix(),
        false => "",
    }
}

pub fn change(change: &Change, wanted: &Wish) -> String {
    let wish = &change.wish;
    let place = with_qos(code(&change.partition), change.qos.as_deref());
    let place = place + mark(change.is_illustrative);
    let amount = |quantity: Quantity| quantity.in_words(wish.amount(quantity));
    let is_shorter = wish.amount(Quantity::Time) < wanted.amount(Quantity::Time);
    let time = match is_shorter {
        true => format!(", for {}", amount(Quantity::Time)),
        false => String::new(),
    };
    let text = match change.how {
        How::Less(Quantity::Tasks) => format!(
            "Submit {} at a time to {place}, or give each task more of the work.",
            amount(Quantity::Tasks)
        ),
        How::Less(quantity) => format!("Ask for {} in {place}.", amount(quantity)),
        How::LessOfSeveral => format!("Ask for {} in {place}.", wish.in_words()),
        How::MoreNodes if wish.work == Work::Mpi => {
            format!("If the program can use MPI, spread it over more nodes in {place}{time}.")
        }
        How::MoreNodes => format!(
            "If the training can use several nodes, spread it over {} in {place}{time}.",
            wish.amount(Quantity::Nodes)
        ),
        How::Access => format!("Ask support whether you may use {place}."),
    };
    match is_shorter && wish.work != Work::Shell {
        true => {
            text + " Have the program write checkpoints, and go on from the last in a further job."
        }
        false => text,
    }
}
