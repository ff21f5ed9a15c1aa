//! How a centre bills jobs, which can differ from what Slurm counts for fair-share.

use super::{Partition, Policy};
use crate::engine::units::Memory;
use std::collections::BTreeMap;

table! {
    /// How the centre bills each hour of a job. Usage factors of partition and QOS multiply the result.
    pub struct Tariff {
        /// What it bills in, in the plural: `core-hours`, `GPU-hours`, `service units`, `euros`. Required.
        pub unit: String,
        /// What one slice holds. Required, unless `rate` is 0.
        pub slice: Slice,
        /// A part of a slice counts as a whole one.
        pub round_up: bool,
        /// Units for one slice and hour. Default: 1.
        pub rate: Option<f64>,
        /// Units for one GPU and hour, by type, as `{ a100 = 80 }`. A job with GPUs pays these in place of its slices.
        pub gpu_rates: BTreeMap<String, f64>,
        /// The same, for a GPU of any other type.
        pub gpu_rate: Option<f64>,
        /// A job with GPUs pays for them and for its slices too.
        pub gpus_on_top: bool,
        /// What one unit costs in `currency`.
        pub price: Option<f64>,
        /// That of `price`, such as `euros`, `$` or `CHF`.
        pub currency: Option<String>,
        /// The section that explains it.
        pub docs: Option<String>,
        /// The site has not published these figures.
        pub illustrative: bool,
    }

    /// A job takes as many slices as the resource that needs the most. One that is left out is not counted.
    pub struct Slice {
        /// CPUs, counting threads as Slurm does.
        pub cpus: Option<f64>,
        /// Memory.
        pub memory: Option<Memory>,
        /// GPUs.
        pub gpus: Option<f64>,
        /// Nodes, however little of each the job has.
        pub nodes: Option<f64>,
        /// Units of Slurm's own billing, as the partition's `billing` gives it.
        pub billing: Option<f64>,
    }
}

impl Tariff {
    pub fn rate(&self) -> f64 {
        self.rate.unwrap_or(1.0)
    }

    pub fn has_gpu_rates(&self) -> bool {
        self.gpu_rate.is_some() || !self.gpu_rates.is_empty()
    }

    pub fn rate_of_gpu(&self, kind: &str) -> Option<f64> {
        self.gpu_rates.get(kind).copied().or(self.gpu_rate)
    }
}

impl Policy {
    /// `None` where only Slurm's own billing is known.
    pub fn tariff<'a>(&'a self, partition: &'a Partition) -> Option<&'a Tariff> {
        partition.cost.as_ref().or(self.cost.as_ref())
    }
}
