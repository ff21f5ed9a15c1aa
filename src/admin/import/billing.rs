//! `TRESBillingWeights`.

use super::gres::split_unit;
use super::record::{Record, Result};
use crate::engine::policy::Weights;

const POWER_OF_MIB: u32 = 2;
const POWER_OF_GIB: u32 = 3;

pub fn weights(partition: &Record) -> Result<Option<Weights>> {
    partition.parsed(
        "TRESBillingWeights",
        "a list such as `CPU=1.0,Mem=0.25G`",
        parse,
    )
}

fn parse(list: &str) -> Option<Weights> {
    let mut weights = Weights::default();
    for item in list.split(',').filter(|item| !item.trim().is_empty()) {
        let (name, text) = item.split_once('=')?;
        let (number, power) = split_unit(text.trim());
        let number: f64 = number.parse().ok()?;
        if !number.is_finite() || number < 0.0 {
            return None;
        }
        let name = name.trim();
        let weight = number / scale(power);
        match name.to_ascii_lowercase().as_str() {
            "mem" => {
                let power = if power == 0 { POWER_OF_MIB } else { power };
                weights.memory_gib = number * scale(POWER_OF_GIB) / scale(power);
            }
            "cpu" => weights.cpu = weight,
            "node" => weights.node = weight,
            "gres/gpu" => weights.gpu = weight,
            other => match other.strip_prefix("gres/gpu:") {
                Some(kind) => weights.gpu_types.push((kind.into(), weight)),
                None => _ = weights.other.insert(other.into(), weight),
            },
        }
    }
    weights.gpu_types.sort_by(|one, other| one.0.cmp(&other.0));
    Some(weights)
}

fn scale(power: u32) -> f64 {
    1024_u64.pow(power) as f64
}
