//! A QOS whose name is private is published without it, so that its limits still bind.

use super::classes::Gap;
use super::visibility::Published;
use crate::admin::written::identity;
use crate::engine::policy::{Interruption, Preemption, Qos};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Not counting those that are a partition's `limits_qos`. A job may be tried with each.
const MOST: usize = 16;

/// Where a QOS is named. Two can share a stand-in only if they are named in the same places.
#[derive(Clone, Default, Serialize)]
struct Places<'a> {
    limiting: BTreeSet<&'a str>,
    allowed: BTreeSet<&'a str>,
    denied: BTreeSet<&'a str>,
}

/// Withheld QOS that differ only in their names.
struct Group {
    qos: Qos,
    real_names: Vec<String>,
    /// A partition or `[defaults]` names it as the one that applies.
    is_needed: bool,
}

#[derive(Default)]
pub struct StandIns {
    pub qos: Vec<Qos>,
    /// The stand-in for each real name.
    pub names: BTreeMap<String, String>,
    /// There were too many, and the last stands for all the rest.
    pub is_cut_short: bool,
}

impl StandIns {
    /// `withheld` still have their real names. `taken` are those of the published QOS.
    pub fn of(
        withheld: Vec<Qos>,
        public: &[Published],
        default: Option<&str>,
        taken: &BTreeMap<String, String>,
    ) -> Self {
        let (needed, mut optional): (Vec<_>, Vec<_>) = groups(withheld, public, default)
            .into_iter()
            .partition(|group| group.is_needed);
        let is_cut_short = optional.len() > MOST;
        if is_cut_short {
            optional.sort_by_key(|group| !group.qos.default_for_some);
            let rest = optional.split_off(MOST - 1);
            optional.push(lumped(rest));
        }
        let names = (1..).map(|number: usize| format!("withheld-{number}"));
        let names = names.filter(|name| !taken.contains_key(name));
        let mut stand_ins = Self {
            is_cut_short,
            ..Self::default()
        };
        for (group, name) in needed.into_iter().chain(optional).zip(names) {
            let real_names = group.real_names.into_iter();
            stand_ins
                .names
                .extend(real_names.map(|real| (real, name.clone())));
            stand_ins.qos.push(Qos {
                name,
                withheld: true,
                ..group.qos
            });
        }
        stand_ins
    }
}

fn groups(withheld: Vec<Qos>, public: &[Published], default: Option<&str>) -> Vec<Group> {
    let places = places(public);
    let mut groups: Vec<Group> = Vec::new();
    let mut positions = BTreeMap::new();
    for mut qos in withheld {
        let name = std::mem::take(&mut qos.name);
        let places = places.get(name.as_str()).cloned().unwrap_or_default();
        let is_default = default == Some(&name);
        // A reader's own rows name it by its real name, which only this mark leads back to.
        qos.default_for_some |= is_default;
        let position = *positions
            .entry(identity(&(&qos, &places, is_default)))
            .or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.real_names.push(name),
            None => groups.push(Group {
                qos,
                real_names: vec![name],
                is_needed: is_default || !places.limiting.is_empty(),
            }),
        }
    }
    groups
}

fn places<'a>(public: &'a [Published]) -> BTreeMap<&'a str, Places<'a>> {
    let mut places: BTreeMap<&str, Places> = BTreeMap::new();
    for Published { name, source } in public {
        if let Some(qos) = &source.limits_qos {
            places.entry(qos).or_default().limiting.insert(name);
        }
        for qos in source.allow_qos.iter().flatten() {
            places.entry(qos).or_default().allowed.insert(name);
        }
        for qos in &source.deny_qos {
            places.entry(qos).or_default().denied.insert(name);
        }
    }
    places
}

/// One stand-in that promises nothing.
fn lumped(groups: Vec<Group>) -> Group {
    let is_preempted = groups.iter().any(|group| group.qos.preemption.is_some());
    let qos = Qos {
        default_for_some: groups.iter().any(|group| group.qos.default_for_some),
        preemption: is_preempted.then(|| Preemption {
            mode: Interruption::Unknown,
            ..Preemption::default()
        }),
        unchecked: vec![Gap::WithheldLimits.name()],
        ..Qos::default()
    };
    Group {
        qos,
        real_names: groups
            .into_iter()
            .flat_map(|group| group.real_names)
            .collect(),
        is_needed: false,
    }
}
