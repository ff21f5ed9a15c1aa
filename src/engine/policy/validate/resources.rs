//! Checks of nodes, limits and factors.

use super::Flaws;
use crate::engine::policy::{Limits, Node, Partition, Qos, Quota};
use crate::engine::text::{before, code};

/// Slurm's resources that have no key of their own, and no `/` in their names.
const PLAIN_RESOURCES: [&str; 3] = ["energy", "pages", "vmem"];

impl Flaws {
    pub(super) fn check_resources(&mut self, table: &str, partition: &Partition) {
        if partition.empty && !partition.nodes.is_empty() {
            self.add(
                format!("{table}.empty"),
                "an `empty` partition lists no `nodes`",
            );
        }
        for (index, node) in partition.nodes.iter().enumerate() {
            if let Some(message) = fault_of(node) {
                self.add(format!("{table}.nodes.{index}"), message);
            }
        }
        let mut weights = partition.billing.iter().flat_map(|all| all.other.values());
        if !weights.all(|weight| weight.is_finite() && *weight >= 0.0) {
            self.add(
                format!("{table}.billing.other"),
                "weights are numbers from 0 up",
            );
        }
        if let Some(tariff) = &partition.cost {
            self.check_tariff(&format!("{table}.cost"), tariff);
        }
        let limits = [
            ("per_user", &partition.per_user),
            ("per_group", &partition.per_group),
        ];
        self.check_limits(table, &limits);
    }

    pub(super) fn check_qos(&mut self, table: &str, qos: &Qos) {
        if qos
            .limit_factor
            .is_some_and(|factor| !factor.is_finite() || factor <= 0.0)
        {
            self.add(
                format!("{table}.limit_factor"),
                "the factor must be above 0",
            );
        }
        let limits = [
            ("per_job", &qos.per_job),
            ("per_node", &qos.per_node),
            ("minimum", &qos.minimum),
            ("per_user", &qos.per_user),
            ("per_group", &qos.per_group),
            ("total", &qos.total),
            ("per_job_minutes", &qos.per_job_minutes),
            ("per_user_running_minutes", &qos.per_user_running_minutes),
            ("per_group_running_minutes", &qos.per_group_running_minutes),
            ("total_running_minutes", &qos.total_running_minutes),
            ("total_minutes", &qos.total_minutes),
        ];
        self.check_limits(table, &limits);
    }

    pub(super) fn check_quota(&mut self, table: &str, quota: &Quota) {
        let limits = [
            ("per_job", &quota.per_job),
            ("per_node", &quota.per_node),
            ("per_user", &quota.per_user),
            ("per_group", &quota.per_group),
            ("per_job_minutes", &quota.per_job_minutes),
            ("group_running_minutes", &quota.group_running_minutes),
            ("group_minutes", &quota.group_minutes),
        ];
        self.check_limits(table, &limits);
    }

    /// A limit under a name that no job's resource has would never bind.
    fn check_limits(&mut self, table: &str, all: &[(&str, &Limits)]) {
        let belongs = |name: &str| {
            PLAIN_RESOURCES.contains(&name) || (name.contains('/') && name != "gres/gpu")
        };
        for (key, limits) in all {
            if let Some(name) = limits.other.keys().find(|name| !belongs(name)) {
                let message = format!(
                    "{} does not go here: `other` takes names such as `gres/gpu:a100` and `license/matlab`",
                    code(name)
                );
                self.add(format!("{table}.{key}.other"), message);
            }
        }
    }
}

fn fault_of(node: &Node) -> Option<&'static str> {
    let typed = node.gpu_types.values().copied();
    let mut gres = node.gres.iter().flat_map(|gres| gres.keys());
    if node.gpu_type.is_some() && !node.gpu_types.is_empty() {
        Some("write `gpu_type` or `gpu_types`, not both")
    } else if typed.fold(0, u64::saturating_add) > node.gpus {
        Some("`gpus` counts those of all `gpu_types` together")
    } else if gres.any(|name| before(name, ':') == "gpu") {
        Some("GPUs go under `gpus`, not `gres`")
    } else {
        None
    }
}
