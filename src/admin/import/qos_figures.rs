//! The limits and flags of one QOS. A key whose column was not printed stays as it is.

use super::classes::{self, Gap, mark};
use super::record::{Record, Result};
use super::relative;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::policy::{Figure, Limits, Qos};
use crate::engine::units::Duration;

/// Without one of these, the output was made with chosen columns, and could lack any limit.
const USUAL_COLUMNS: [&str; 7] = [
    "Flags",
    "GrpTRES",
    "MaxTRES",
    "MaxTRESPA",
    "MaxTRESPU",
    "MaxWall",
    "MinTRES",
];

pub fn shows_limits(record: &Record) -> bool {
    USUAL_COLUMNS.iter().all(|column| record.has(column))
}

pub fn is_relative(record: &Record) -> bool {
    record.is("Flags", "Relative")
}

/// `totals` is what its limits are percentages of, if they are.
pub fn fill(record: &Record, totals: Option<&Limits>, qos: &mut Qos) -> Result<()> {
    qos.unchecked = classes::unchecked_with(&qos.unchecked, Scope::Qos, record);
    fill_flags(record, qos);
    fill_times(record, qos)?;
    fill_factors(record, qos)?;
    fill_resources(record, totals, qos)?;
    fill_job_counts(record, qos)
}

fn fill_flags(record: &Record, qos: &mut Qos) {
    if !record.has("Flags") {
        return;
    }
    let flag = |name| record.is("Flags", name);
    qos.deny_on_limit = flag("DenyOnLimit");
    qos.overrides_partition_time = flag("PartitionTimeLimit");
    qos.overrides_partition_min_nodes = flag("PartitionMinNodes");
    qos.overrides_partition_max_nodes = flag("PartitionMaxNodes");
    qos.overrides_partition_qos = flag("OverPartQOS");
    qos.needs_reservation = flag("RequiresReservation");
    qos.no_reserve = flag("NoReserve");
    qos.usage_factor_safe = flag("UsageFactorSafe");
}

fn fill_times(record: &Record, qos: &mut Qos) -> Result<()> {
    let is_limit = |time: &Duration| *time != Duration::UNLIMITED;
    if record.has("MaxWall") {
        qos.max_time = record.time("MaxWall")?.map(Figure::published);
    }
    if record.has("GrpWall") {
        qos.total_time = record.time("GrpWall")?.filter(is_limit);
    }
    if record.has("PreemptExemptTime") {
        qos.exempt_time = record.time("PreemptExemptTime")?.filter(is_limit);
    }
    Ok(())
}

fn fill_factors(record: &Record, qos: &mut Qos) -> Result<()> {
    let has_effect = |factor: &f64| *factor >= 0.0 && *factor != 1.0;
    if record.has("UsageFactor") {
        qos.usage_factor = record.factor("UsageFactor")?.filter(has_effect);
    }
    if record.has("LimitFactor") {
        // Slurm applies only one above 0.
        let factor = record.factor("LimitFactor")?.filter(has_effect);
        qos.limit_factor = factor.filter(|&factor| factor > 0.0);
    }
    Ok(())
}

fn fill_resources(record: &Record, totals: Option<&Limits>, qos: &mut Qos) -> Result<()> {
    let columns = [
        (
            record.which(&["MaxTRESPerJob", "MaxTRES"]),
            &mut qos.per_job,
        ),
        ("MaxTRESPerNode", &mut qos.per_node),
        ("MinTRES", &mut qos.minimum),
        ("MaxTRESPU", &mut qos.per_user),
        ("MaxTRESPA", &mut qos.per_group),
        ("GrpTRES", &mut qos.total),
        ("MaxTRESMins", &mut qos.per_job_minutes),
        ("MaxTRESRunMinsPU", &mut qos.per_user_running_minutes),
        ("MaxTRESRunMinsPA", &mut qos.per_group_running_minutes),
        // Without `-P`, the title is cut short.
        (
            record.which(&["GrpTRESRunMin", "GrpTRESRunMins"]),
            &mut qos.total_running_minutes,
        ),
        ("GrpTRESMins", &mut qos.total_minutes),
    ];
    if record.has("MinTRES") {
        mark(&mut qos.unchecked, Gap::WithheldMinimum, false);
    }
    let mut is_resolved = true;
    for (column, limits) in columns.into_iter().filter(|(column, _)| record.has(column)) {
        *limits = Limits {
            running: limits.running,
            submitted: limits.submitted,
            ..record.resources(column)?
        };
        if let Some(totals) = totals {
            is_resolved &= relative::resolve(limits, totals);
        }
    }
    mark(&mut qos.unchecked, Gap::RelativeLimits, !is_resolved);
    Ok(())
}

fn fill_job_counts(record: &Record, qos: &mut Qos) -> Result<()> {
    let columns = [
        ("MaxJobsPU", &mut qos.per_user.running),
        ("MaxSubmitPU", &mut qos.per_user.submitted),
        ("MaxJobsPA", &mut qos.per_group.running),
        ("MaxSubmitPA", &mut qos.per_group.submitted),
        ("GrpJobs", &mut qos.total.running),
        ("GrpSubmit", &mut qos.total.submitted),
    ];
    for (column, limit) in columns.into_iter().filter(|(column, _)| record.has(column)) {
        *limit = record.number(column)?.map(Figure::published);
    }
    Ok(())
}
