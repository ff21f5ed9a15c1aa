//! A plan in words, for the page and the terminal alike. Backticks mark code.

mod catches;
mod figures;
mod reasons;
mod remarks;

pub use catches::{in_brief, in_return};
pub use figures::{figures, limits};
pub use reasons::reason;
pub use remarks::{findings, remarks};

use crate::engine::plan::map::DAY;
use crate::engine::plan::{
    Change, Choice, How, Objection, Plan, Quantity, Rejection, Stance, Wish, Work,
};
use crate::engine::policy::Standing;
use crate::engine::routing::catches::Catch;
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::GIB;

/// Few clusters have more on one node, or allow more time.
const USUAL_CPUS: u64 = 256;
const USUAL_MEMORY: u64 = 1024 * GIB;
const USUAL_GPUS: u64 = 8;
const USUAL_MINUTES: u64 = 14 * DAY;

pub const UNLISTED: &str =
    "The policy leaves out restricted partitions, so your group may have further ones.";
pub const CUT_SHORT: &str = "The policy is too large to look for every change that would fit.";

pub fn headline(plan: &Plan, wish: &Wish) -> String {
    let need = wish.in_words();
    let Some(first) = plan.choices.first() else {
        return format!("No partition in the policy takes and suits {need}.");
    };
    let place = title(first);
    let sentence = match first.merit.catches.gravest() {
        Some(Catch::Account) => format!("Use {place} for {need}, with your account in the script."),
        Some(catch) if !catch.is_ordinary() => format!(
            "There is no ordinary place for {need}. The nearest is {place}, which {}.",
            in_brief(catch)
        ),
        _ => format!("Use {place} for {need}."),
    };
    sentence + caution(first, wish).unwrap_or_default()
}

/// For a large job, where the policy has no figure to hold it against.
pub fn caution(choice: &Choice, wish: &Wish) -> Option<&'static str> {
    let lacks = |figure| choice.report.unchecked.contains(&figure);
    let each = |quantity| wish.amount(quantity) / wish.amount(Quantity::Nodes);
    let is_large = each(Quantity::Cpus) > USUAL_CPUS
        || each(Quantity::Memory) > USUAL_MEMORY
        || each(Quantity::Gpus) > USUAL_GPUS;
    if is_large && wish.work != Work::Mpi && lacks(Unchecked::NodeSizes) {
        Some(" Few nodes are that large, and the policy does not say that these are.")
    } else if wish.amount(Quantity::Time) > USUAL_MINUTES && lacks(Unchecked::TimeLimit) {
        Some(" Few clusters allow that long, and the policy does not say that this one does.")
    } else {
        None
    }
}

/// `standing` is that of the partition.
pub fn place(partition: &str, standing: Standing, qos: Option<&str>) -> String {
    let partition = code(partition) + standing.mark();
    match qos {
        Some(qos) => format!("{partition} with QOS {}", code(qos)),
        None => partition,
    }
}

pub fn title(choice: &Choice) -> String {
    let Some(trial) = choice.trial() else {
        return String::new();
    };
    let qos = choice.qos.map(|qos| qos.name.as_str());
    let place = place(&trial.name, trial.partition.standing_of_name(), qos);
    match opts_into_spare_capacity(choice) {
        true => place + " and spare capacity",
        false => place,
    }
}

pub fn opts_into_spare_capacity(choice: &Choice) -> bool {
    let decision = choice.decision();
    choice.stance == Stance::Requeue && decision.is_some_and(|it| !it.spare_capacity.is_empty())
}

pub fn rejected_place(rejection: &Rejection, wish: &Wish) -> String {
    let name = rejection.partition.name_for(wish.account.as_deref());
    let qos = rejection.qos.map(|qos| qos.name.as_str());
    place(&name, rejection.partition.standing_of_name(), qos)
}

pub fn why_not(rejection: &Rejection) -> String {
    let why = match &rejection.objection {
        Objection::Fault(message) => message,
        Objection::Mismatch(mismatch) => &as_sentence(mismatch.in_words()),
        Objection::Restarts => {
            "It can restart a job, and your answers or your command speak against that."
        }
        Objection::NeedsOwner => {
            "It is for a group that has nodes of its own. If yours has, name its account."
        }
        Objection::TooLittleMemory => {
            "It takes no option for memory, and gives the job less than it needs."
        }
    };
    match rejection.charge {
        Some(charge) => format!("{why} Cost: {}.", charge.in_brief()),
        None => why.into(),
    }
}

fn as_sentence(clause: &str) -> String {
    let (first, rest) = clause.split_at_checked(1).unwrap_or_default();
    format!("{}{rest}.", first.to_ascii_uppercase())
}

pub fn change(change: &Change, wanted: &Wish) -> String {
    let wish = &change.wish;
    let place = place(&change.partition, change.standing, change.qos.as_deref());
    let amount = |quantity: Quantity| quantity.in_words(wish.amount(quantity));
    let is_shorter = wish.amount(Quantity::Time) < wanted.amount(Quantity::Time);
    let time = match is_shorter {
        true => format!(", for {}", amount(Quantity::Time)),
        false => String::new(),
    };
    let mut text = match change.how {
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
    let is_worth_telling = |catch: &Catch| {
        !catch.is_ordinary() && (change.how != How::Access || *catch != Catch::Question)
    };
    if let Some(catch) = change.catches.each().find(is_worth_telling) {
        text += &format!(" That place {}.", in_brief(catch));
    }
    if is_shorter && wish.work != Work::Shell {
        text += " Have the program write checkpoints, and go on from the last in a further job.";
    }
    text
}
