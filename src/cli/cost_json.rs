//! The `cost` object of the checker's JSON.

use crate::engine::finding::Verdict;
use crate::engine::policy::Standing;
use crate::engine::routing::charge::{Estimate, Unpriced};
use crate::engine::routing::cost::Driver;
use crate::engine::routing::{Between, Decision};
use crate::widgets::cost;
use serde_json::{Value, json};

/// `verdict` can be worse than the decision's own, which does not see faults in the text.
pub fn cost_json(decision: &Decision, verdict: Verdict) -> Value {
    match decision.estimate() {
        _ if verdict.is_no() => unknown(&Unpriced::DoesNotRun),
        Ok(estimate) => known(decision, &estimate),
        Err(reason) => unknown(&reason),
    }
}

fn known(decision: &Decision, estimate: &Estimate) -> Value {
    let charge = &estimate.charge;
    let mut json = json!({
        "summary": cost::known(decision, estimate),
        "unit": charge.unit.name(),
        "per_hour": range(charge.hourly),
        "at_most": estimate.at_most.map(rounded),
        "set_by": charge.driver.map(Driver::label),
        "illustrative": estimate.standing() == Standing::Illustrative,
        "omits_gpus": charge.omits_gpus,
    });
    if let Some(price) = charge.price {
        json["price"] = json!({
            "currency": price.currency.name(),
            "per_hour": range(price.hourly),
            "at_most": estimate.price_at_most.map(rounded),
        });
    }
    json
}

fn unknown(reason: &Unpriced) -> Value {
    let mut json = json!({ "summary": cost::unknown(reason), "unknown": reason.label() });
    match reason {
        Unpriced::OpenValue(option) => json["option"] = option.to_string().into(),
        Unpriced::GpuRate(kind) => json["gpu_type"] = kind.as_str().into(),
        _ => {}
    }
    json
}

fn range(amounts: Between<f64>) -> Value {
    json!([rounded(amounts.least), rounded(amounts.most)])
}

/// Without the noise that binary fractions leave in the last digits.
fn rounded(amount: f64) -> f64 {
    format!("{amount:.11e}").parse().unwrap_or(amount)
}
