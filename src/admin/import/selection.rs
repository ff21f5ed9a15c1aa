//! What `SelectType` and `SelectTypeParameters` hand out.

use super::record::Record;
use super::survey::Survey;
use crate::engine::policy::{Selection, Slurm};
use crate::engine::units::Version;

/// Before this release, the default was `select/linear`.
const FIRST_WITH_SHARED_NODES: Version = Version(23, 11);

/// The unit that `SelectTypeParameters` names.
pub fn unit(record: &Record) -> Option<Selection> {
    let units = [
        (["CR_CPU", "CR_CPU_Memory"], Selection::Cpus),
        (["CR_Core", "CR_Core_Memory"], Selection::Cores),
        (["CR_Socket", "CR_Socket_Memory"], Selection::Sockets),
    ];
    let mut units = units.into_iter();
    units.find_map(|(words, unit)| {
        record
            .is_any("SelectTypeParameters", &words)
            .then_some(unit)
    })
}

pub fn counts_memory(record: &Record) -> bool {
    let words = [
        "CR_Memory",
        "CR_CPU_Memory",
        "CR_Core_Memory",
        "CR_Socket_Memory",
    ];
    record.is_any("SelectTypeParameters", &words)
}

pub fn fill(survey: &Survey, slurm: &mut Slurm) {
    if !survey.shows("SelectType") {
        return;
    }
    let settings = &survey.settings;
    let is_linear = match settings.text("SelectType") {
        None => slurm
            .version
            .is_some_and(|version| version < FIRST_WITH_SHARED_NODES),
        Some(_) if settings.is("SelectType", "select/cray_aries") => !settings.is_any(
            "SelectTypeParameters",
            &["OTHER_CONS_RES", "OTHER_CONS_TRES"],
        ),
        Some(_) => settings.is("SelectType", "select/linear"),
    };
    let (selection, has_memory) = match unit(settings) {
        _ if is_linear => (Selection::Nodes, counts_memory(settings)),
        Some(unit) => (unit, counts_memory(settings)),
        None => (Selection::Cores, true),
    };
    slurm.selection = Some(selection);
    slurm.ignores_memory = !has_memory;
    slurm.shards_span_gpus = settings.is("SelectTypeParameters", "MULTIPLE_SHARING_GRES_PJ");
    slurm.one_task_per_core = settings.is("SelectTypeParameters", "CR_ONE_TASK_PER_CORE");
}
