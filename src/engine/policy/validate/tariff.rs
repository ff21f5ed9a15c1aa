//! Checks of how the centre bills.

use super::Flaws;
use crate::engine::policy::{Slice, Tariff};
use crate::engine::text::Unit;

/// Far above any real figure, and low enough that no product of them overflows.
const LARGEST: f64 = 1e9;
const SMALLEST_SLICE: f64 = 1e-6;
const LONGEST_NAME: usize = 40;

impl Flaws {
    pub(super) fn check_tariff(&mut self, table: &str, tariff: &Tariff) {
        let key = |name: &str| format!("{table}.{name}");
        if tariff.unit.is_empty() {
            let message = "`cost` needs a `unit`, such as \"core-hours\"; a partition's takes no key from [cost]";
            self.add(table, message);
        } else {
            self.check_unit(key("unit"), &tariff.unit);
        }
        if let Some(currency) = &tariff.currency {
            self.check_unit(key("currency"), currency);
        }
        self.check_rate(key("rate"), tariff.rate);
        self.check_rate(key("gpu_rate"), tariff.gpu_rate);
        self.check_rate(key("price"), tariff.price);
        for (kind, &rate) in &tariff.gpu_rates {
            self.check_rate(key(&format!("gpu_rates.{kind}")), Some(rate));
        }
        self.check_slice(&key("slice"), &tariff.slice);
        if let Some((name, message)) = mismatch(tariff) {
            self.add(key(name), message);
        }
    }

    fn check_unit(&mut self, key: String, name: &str) {
        let is_odd = |c: char| c.is_control() || c == '`';
        let is_blank = name.trim().is_empty();
        if is_blank || name.chars().count() > LONGEST_NAME || name.contains(is_odd) {
            let message = format!("write a plain name of up to {LONGEST_NAME} characters");
            self.add(key, message);
        }
    }

    fn check_rate(&mut self, key: String, rate: Option<f64>) {
        if rate.is_some_and(|rate| !(0.0..=LARGEST).contains(&rate)) {
            self.add(key, "rates and prices are numbers from 0 up to a billion");
        }
    }

    fn check_slice(&mut self, table: &str, slice: &Slice) {
        let amounts = [
            ("cpus", slice.cpus),
            ("memory", slice.memory.map(|size| size.0 as f64)),
            ("gpus", slice.gpus),
            ("nodes", slice.nodes),
            ("billing", slice.billing),
        ];
        for (name, amount) in amounts {
            if amount.is_some_and(|amount| !(SMALLEST_SLICE..=LARGEST).contains(&amount)) {
                let message = "a slice holds an amount above 0, up to a billion; leave out what is not counted";
                self.add(format!("{table}.{name}"), message);
            }
        }
    }
}

/// A key that does not go with the others, and why.
fn mismatch(tariff: &Tariff) -> Option<(&'static str, &'static str)> {
    Some(
        if tariff.slice == Slice::default() && tariff.rate() != 0.0 {
            (
                "slice",
                "say what is counted, as in `slice = { cpus = 1 }` or `slice = { nodes = 1 }`",
            )
        } else if tariff.price.is_some() != tariff.currency.is_some() {
            ("price", "`price` and `currency` go together")
        } else if tariff.price.is_some() && Unit::named(&tariff.unit).is_money() {
            ("price", "the unit is money already, so `rate` is the price")
        } else if tariff.gpus_on_top && !tariff.has_gpu_rates() {
            ("gpus_on_top", "this needs `gpu_rate` or `gpu_rates`")
        } else if tariff.slice.gpus.is_some() && tariff.has_gpu_rates() {
            (
                "slice.gpus",
                "count GPUs in the slice or give them rates, not both",
            )
        } else {
            return None;
        },
    )
}
