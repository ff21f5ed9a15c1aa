//! Why a choice stands where it does.

use super::figures::longest;
use super::opts_into_spare_capacity;
use crate::engine::plan::{Choice, Plan};
use crate::engine::policy::Standing;
use crate::engine::routing::ranking::{Comparison, Criterion};
use crate::engine::text::{decimal, listed};

pub fn reason(plan: &Plan, position: usize) -> String {
    let (Some(first), Some(choice)) = (plan.choices.first(), plan.choices.get(position)) else {
        return String::new();
    };
    if position == 0 {
        return for_first(first, plan.choices.get(1)).into();
    }
    let mut gains = vec![cost_beside(choice, first)];
    if longest(first).is_some() && longest(choice) > longest(first) {
        gains.push("allows longer jobs".into());
    }
    if opts_into_spare_capacity(choice) {
        gains.push("may start sooner".into());
    }
    let tie = match first.merit.wins_over(&choice.merit) {
        Criterion::Default => " The site's default comes first.",
        Criterion::Fit => " The first choice is the closer fit.",
        _ => "",
    };
    format!("It {}.{tie}", listed(&gains, "and"))
}

fn for_first(first: &Choice, second: Option<&Choice>) -> &'static str {
    let Some(second) = second else {
        return "It is the only place that takes and suits the job.";
    };
    match first.merit.wins_over(&second.merit) {
        Criterion::Catches if first.is_ordinary() && !second.is_ordinary() => {
            "It is the only ordinary place for the job."
        }
        Criterion::Catches => "It asks the least in return.",
        Criterion::Cost => "It is the cheapest of the places that ask no more in return.",
        Criterion::KnownCost => {
            "Its cost is known, and that of the next cannot be compared with it."
        }
        Criterion::Default => "It is the site's default.",
        Criterion::Fit => {
            "It is the closest fit, and leaves larger nodes and longer queues to the jobs that need them."
        }
        Criterion::None => "The policy shows nothing that sets it above the next.",
    }
}

fn cost_beside(choice: &Choice, first: &Choice) -> String {
    let both = choice.merit.cost.zip(first.merit.cost);
    let compared = both.and_then(|(own, usual)| Some((own, usual, own.against(&usual)?)));
    let Some((own, usual, comparison)) = compared else {
        return "has a cost that cannot be compared with the first choice's".into();
    };
    let mut text = match comparison {
        Comparison::Same => "costs the same as the first choice".into(),
        Comparison::Free => "is free".into(),
        Comparison::NotFree => "is not free, as the first choice is".into(),
        Comparison::Times(ratio) if ratio < 1.0 => {
            format!(
                "costs {}% of what the first choice does",
                decimal(ratio * 100.0, 1)
            )
        }
        Comparison::Times(ratio) => {
            format!(
                "costs {} times as much as the first choice",
                decimal(ratio, 2)
            )
        }
    };
    if own.omits_gpus || usual.omits_gpus {
        text += " (apart from GPUs that have no price in the policy)";
    } else if [own.standing, usual.standing].contains(&Standing::Illustrative) {
        text += Standing::Illustrative.mark();
    }
    text
}
