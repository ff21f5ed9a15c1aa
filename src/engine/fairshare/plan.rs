//! What is run from now on, and the steady rate of each row that follows from it.

use super::{Decay, Tree};
use crate::engine::units::Duration;

/// What the subject does from now on.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Other rows below the subject stop, and the rest keep the cluster as busy as it was.
    pub rates: Vec<Rate>,
    pub job: Option<PlannedJob>,
}

/// A row that runs on at a steady billing.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub row: usize,
    pub billing: f64,
}

/// One more job of the subject's, which starts now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlannedJob {
    pub billing: f64,
    pub length: Duration,
}

impl PlannedJob {
    /// What still counts of it after `seconds`.
    pub(super) fn usage(self, decay: Decay, seconds: f64) -> f64 {
        let ran = seconds.min(self.length.seconds());
        let since_end = (seconds - self.length.seconds()).max(0.0);
        self.billing * decay.built(ran) * decay.kept(since_end)
    }
}

impl Plan {
    /// The billing of each row, with everything below it.
    pub(super) fn steady_rates(&self, tree: &Tree, decay: Decay, subject: usize) -> Vec<f64> {
        let mut rates = vec![0.0; tree.rows.len()];
        for given in &self.rates {
            if let Some(rate) = rates.get_mut(given.row) {
                *rate = given.billing;
            }
        }
        let busy = tree.usage(Tree::ROOT) / decay.plateau();
        let spare = (busy - rates.iter().sum::<f64>()).max(0.0);
        share_out(spare, &self.usage_of_the_rest(tree, subject), &mut rates);
        add_to_parents(tree, &mut rates);
        rates
    }

    /// Each row's own usage, but zero for the subject, the rows with a rate, and all below them.
    fn usage_of_the_rest(&self, tree: &Tree, subject: usize) -> Vec<f64> {
        let mut planned = vec![false; tree.rows.len()];
        for row in self.rates.iter().map(|rate| rate.row).chain([subject]) {
            if let Some(is_planned) = planned.get_mut(row) {
                *is_planned = true;
            }
        }
        let is_planned = |index: usize| planned.get(index) == Some(&true);
        let rows = tree.rows.iter().enumerate();
        rows.map(|(index, row)| {
            if tree.lineage(index).any(is_planned) {
                0.0
            } else {
                row.own_usage
            }
        })
        .collect()
    }
}

/// Divides `spare` among the rows that have a weight.
fn share_out(spare: f64, weights: &[f64], rates: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    for (rate, &weight) in rates.iter_mut().zip(weights) {
        if weight > 0.0 {
            *rate = spare * weight / total;
        }
    }
}

fn add_to_parents(tree: &Tree, rates: &mut [f64]) {
    for (index, row) in tree.rows.iter().enumerate().rev() {
        let rate = rates.get(index).copied().unwrap_or(0.0);
        if let Some(above) = row.parent.and_then(|parent| rates.get_mut(parent)) {
            *above += rate;
        }
    }
}
