//! A job's cost in words. Backticks mark code.

use crate::engine::policy::Standing;
use crate::engine::request::Opt;
use crate::engine::routing::Decision;
use crate::engine::routing::charge::{Charge, Estimate, Length, Unpriced};
use crate::engine::routing::cost::Driver;
use crate::engine::text::code;
use crate::engine::units::Duration;

/// What follows "Cost:".
pub fn in_words(decision: &Decision) -> String {
    match decision.estimate() {
        Ok(estimate) => known(decision, &estimate),
        Err(reason) => unknown(&reason),
    }
}

pub fn known(decision: &Decision, estimate: &Estimate) -> String {
    let charge = &estimate.charge;
    let mark = match estimate.standing() {
        Standing::SlurmDefault => " (Slurm's default billing)",
        standing => standing.suffix(),
    };
    let hourly = hourly(decision, charge);
    let mut text = match total(decision, estimate) {
        _ if charge.hourly.most == 0.0 => format!("Nothing{mark}"),
        Some(total) => format!("{hourly}; {total}{mark}"),
        None => format!("{hourly}{mark}; {}", why_no_total(estimate.length)),
    };
    // The note about it says more.
    if charge.driver == Some(Driver::Memory) && charge.excess.is_none() {
        text += ". Its memory counts the most";
    }
    if charge.omits_gpus {
        text += ". This leaves out its GPUs, for which the policy gives no rate";
    }
    text
}

/// What the job is charged for running this long.
pub fn of_time(decision: &Decision, time: Duration) -> String {
    let Ok(estimate) = decision.estimate() else {
        return "Not known".into();
    };
    let Charge { unit, hourly, .. } = estimate.charge;
    let amount = unit.range(hourly.least * time.hours(), hourly.most * time.hours());
    match estimate.standing() {
        standing @ Standing::Illustrative => amount + standing.suffix(),
        _ => amount,
    }
}

fn hourly(decision: &Decision, charge: &Charge) -> String {
    let mut amount = charge.unit.range(charge.hourly.least, charge.hourly.most);
    if let Some(price) = charge.price {
        let money = price.currency.range(price.hourly.least, price.hourly.most);
        amount += &format!(" ({money})");
    }
    let runner = if is_array(decision) { "a task" } else { "it" };
    format!("{amount} for each hour {runner} runs")
}

fn is_array(decision: &Decision) -> bool {
    let request = &decision.request;
    request.has(Opt::Array) && request.array_tasks() != Some(1)
}

fn why_no_total(length: Length) -> String {
    match length {
        Length::OpenValue(option) => format!("the total turns on the value of `{option}`"),
        Length::Unlimited => "it has no time limit".into(),
        _ => "add `--time` to see the total".into(),
    }
}

fn total(decision: &Decision, estimate: &Estimate) -> Option<String> {
    let charge = &estimate.charge;
    let mut text = charge.unit.figure(estimate.at_most?);
    if let Some((price, most)) = charge.price.zip(estimate.price_at_most) {
        text += &format!(" ({})", price.currency.figure(most));
    }
    Some(match decision.request.array_tasks() {
        Some(tasks @ 2..) => format!("{text} at most for all {tasks} tasks"),
        _ => format!("{text} at most"),
    })
}

pub fn unknown(reason: &Unpriced) -> String {
    let cause = match reason {
        Unpriced::DoesNotRun => return "Nothing, since the job does not run".into(),
        Unpriced::Partition => "the policy does not describe the job's partition",
        Unpriced::OpenValue(option) => {
            &format!("it turns on the value of `{option}`. Write the value out to see it")
        }
        Unpriced::NodeSizes => {
            "the job takes whole nodes or all their memory, and the policy does not give their size"
        }
        Unpriced::NodeCount => {
            "nodes are billed, and the policy does not show how many the job needs. Add `--nodes` to see it"
        }
        Unpriced::Memory => {
            "memory is billed, and the policy does not say how much the job gets. Add `--mem` to see it"
        }
        Unpriced::GpuType => {
            "the rate turns on the type of GPU, and the policy does not say which the job gets. Name one, as in `--gpus=TYPE:1`"
        }
        Unpriced::GpuRate(kind) => {
            &format!("the policy has no rate for GPUs of type {}", code(kind))
        }
        Unpriced::MixedUnits => {
            "the job's partitions bill in different units. Name one of them to see it"
        }
    };
    format!("Not known, since {cause}")
}
