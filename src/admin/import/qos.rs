//! Fills `[[qos]]`, and the default QOS.

use super::accounts::NORMAL;
use super::classes::{Gap, mark};
use super::cluster::Cluster;
use super::draft::Draft;
use super::record::{Record, Result};
use super::stand_ins::StandIns;
use super::visibility::{MAY_BE_PRIVATE, Published, QosUses, is_asked_for};
use super::{qos_figures, relative};
use crate::engine::policy::{Enforced, Limits, Qos};
use std::collections::{BTreeMap, BTreeSet};

/// The policy's name for each QOS, by its real name in lower case.
pub struct Names {
    public: BTreeMap<String, String>,
    /// Empty if the stand-ins of the existing policy stay, since nothing shows what they stand for.
    withheld: BTreeMap<String, String>,
    /// The stand-in for too many QOS to tell apart.
    lump: Option<String>,
    kept_stand_ins: BTreeSet<String>,
}

impl Names {
    /// The policy's names for a list, in which it had `before`.
    pub fn of<'a>(
        &self,
        real: impl IntoIterator<Item = &'a String>,
        before: impl IntoIterator<Item = &'a String>,
    ) -> Vec<String> {
        let mut names = Vec::new();
        let mut has_unknown = false;
        for name in real {
            match self.public.get(name).or(self.withheld.get(name)) {
                Some(name) => names.push(name.clone()),
                None => has_unknown = true,
            }
        }
        if has_unknown {
            let kept = before
                .into_iter()
                .filter(|name| self.kept_stand_ins.contains(*name));
            names.extend(kept.cloned());
        }
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    /// Whether a list that `of` made has nothing in place of some real name.
    pub fn has_lost<'a>(
        &self,
        real: impl IntoIterator<Item = &'a String>,
        list: &[String],
    ) -> bool {
        let is_known =
            |name: &String| self.public.contains_key(name) || self.withheld.contains_key(name);
        !real.into_iter().all(is_known)
            && !list.iter().any(|name| self.kept_stand_ins.contains(name))
    }

    /// To deny it would deny QOS that are allowed.
    pub fn is_lump(&self, name: &str) -> bool {
        self.lump.as_deref() == Some(name)
    }
}

pub fn fill(
    cluster: &Cluster,
    public: &[Published],
    publish: &[String],
    draft: &mut Draft,
) -> Result<Names> {
    let old = draft.old;
    let is_listed = !cluster.survey.qos.is_empty();
    let (kept, named): (Vec<&Qos>, Vec<_>) = old.qos.iter().partition(|qos| qos.withheld);
    let is_in_doubt = !kept.is_empty() && draft.knew_more_names(cluster.survey);
    let doubt = is_in_doubt.then_some(MAY_BE_PRIVATE);
    let kept = if is_listed && !is_in_doubt {
        Vec::new()
    } else {
        kept
    };
    let known: BTreeMap<String, &Qos> = named
        .iter()
        .map(|&qos| (qos.name.to_lowercase(), qos))
        .collect();

    let uses = QosUses::of(cluster, public);
    let filler = Filler::new(cluster);
    let mut updated = BTreeMap::new();
    let (mut added, mut withheld) = (Vec::new(), Vec::new());
    for (name, record) in on_cluster(cluster, public) {
        if let Some(known) = known.get(&name) {
            updated.insert(&known.name, filler.update(known, record, draft)?);
            continue;
        }
        let mut qos = filler.create(&name, record)?;
        match uses
            .obstacle(&name)
            .or(doubt)
            .filter(|_| !is_asked_for(&name, publish))
        {
            Some(why) => {
                draft.notes.withheld.push(format!("QOS {name}: {why}"));
                withheld.push(qos);
            }
            None => {
                filler.fill_access(&mut qos, draft);
                added.push(qos);
            }
        }
    }

    let mut all = Vec::new();
    for qos in named {
        let updated = updated.remove(&qos.name);
        if updated.is_none() && is_listed && !qos.illustrative {
            draft.notes.gone.push(format!("QOS {}", qos.name));
        }
        all.push(updated.unwrap_or_else(|| qos.clone()));
    }
    all.extend(added);
    let public_names = all
        .iter()
        .map(|qos| (qos.name.to_lowercase(), qos.name.clone()));
    let public_names: BTreeMap<String, String> = public_names.collect();

    let default = general_default(cluster);
    let stand_ins = if kept.is_empty() {
        StandIns::of(withheld, public, default.as_deref(), &public_names)
    } else {
        StandIns::default()
    };
    let lump = stand_ins.qos.last().filter(|_| stand_ins.is_cut_short);
    let names = Names {
        public: public_names,
        withheld: stand_ins.names,
        lump: lump.map(|qos| qos.name.clone()),
        kept_stand_ins: kept.iter().map(|qos| qos.name.clone()).collect(),
    };
    all.extend(kept.into_iter().cloned().chain(stand_ins.qos));
    if is_listed && !is_in_doubt {
        draft.file.cluster.all_qos_listed = !stand_ins.is_cut_short;
    }
    let is_defined = |name: &String| all.iter().any(|qos| qos.name == *name);
    draft.file.defaults.qos = if cluster.grants.is_some() || default.is_some() {
        names.of(&default, &old.defaults.qos).pop()
    } else {
        old.defaults.qos.clone().filter(is_defined)
    };
    draft.file.qos = all;
    Ok(names)
}

/// Each QOS by its name in lower case, with its row if `sacctmgr` showed one.
fn on_cluster<'a>(
    cluster: &Cluster<'a>,
    public: &[Published],
) -> Vec<(String, Option<&'a Record>)> {
    let name = |qos: &Record| qos.text("Name").unwrap_or_default().to_lowercase();
    let mut all: Vec<_> = cluster
        .survey
        .qos
        .iter()
        .map(|qos| (name(qos), Some(qos)))
        .collect();
    for Published { source, .. } in public {
        let named = source.used_qos().chain(&source.deny_qos);
        all.extend(named.map(|name| (name.clone(), None)));
    }
    let defaults = cluster.grants.iter().flat_map(|grants| &grants.defaults);
    all.extend(defaults.map(|&name| (name.into(), None)));
    let mut seen = BTreeSet::new();
    all.retain(|(name, _)| !name.is_empty() && seen.insert(name.clone()));
    all
}

fn general_default(cluster: &Cluster) -> Option<String> {
    match (&cluster.grants, cluster.survey.qos.as_slice()) {
        (Some(grants), _) => grants.general_default().map(String::from),
        // Any other alone would be output that was filtered.
        (None, [only]) if only.is("Name", NORMAL) => Some(NORMAL.into()),
        (None, _) => None,
    }
}

struct Filler<'a> {
    cluster: &'a Cluster<'a>,
    /// What a relative QOS is a share of, unless it is a partition's.
    cluster_totals: Limits,
    partitions: BTreeMap<&'a str, usize>,
}

impl<'a> Filler<'a> {
    fn new(cluster: &'a Cluster) -> Self {
        let has_relative = cluster.survey.qos.iter().any(qos_figures::is_relative);
        let nodes = has_relative
            .then(|| cluster.hardware.of_cluster())
            .flatten();
        let partitions = cluster.partitions.iter().enumerate();
        Self {
            cluster,
            cluster_totals: nodes.as_deref().map(relative::totals).unwrap_or_default(),
            partitions: partitions
                .filter_map(|(place, one)| Some((one.limits_qos.as_deref()?, place)))
                .collect(),
        }
    }

    fn create(&self, name: &str, record: Option<&Record>) -> Result<Qos> {
        let mut qos = Qos {
            name: name.into(),
            preemption: self.cluster.preemptions.of_qos(name, record)?,
            unchecked: vec![Gap::UnseenLimits.name()],
            ..Qos::default()
        };
        self.fill_figures(name, record, &mut qos)?;
        Ok(qos)
    }

    fn update(&self, known: &Qos, record: Option<&Record>, draft: &mut Draft) -> Result<Qos> {
        let (name, preemptions) = (known.name.to_lowercase(), &self.cluster.preemptions);
        let mut qos = known.clone();
        self.fill_figures(&name, record, &mut qos)?;
        if record.is_some_and(|record| record.has("Preempt")) {
            let seen = preemptions.of_qos(&name, record)?;
            let place = format!("QOS {name}");
            qos.preemption = preemptions.settle(known.preemption.as_ref(), seen, &place, draft);
        }
        if self.cluster.grants.is_some() && !known.protected {
            self.fill_access(&mut qos, draft);
        }
        Ok(qos)
    }

    fn fill_figures(&self, name: &str, record: Option<&Record>, qos: &mut Qos) -> Result<()> {
        if let Some(grants) = &self.cluster.grants {
            qos.default_for_some = grants.is_default_for_some(name);
        }
        let Some(record) = record else {
            return Ok(());
        };
        let is_relative = qos_figures::is_relative(record);
        if record.has("Flags") {
            qos.partition_only = is_relative && self.partitions.contains_key(name);
        }
        let totals = is_relative.then(|| self.totals(name));
        qos_figures::fill(record, totals.transpose()?.as_ref(), qos)?;
        if qos_figures::shows_limits(record) {
            mark(&mut qos.unchecked, Gap::UnseenLimits, false);
        }
        Ok(())
    }

    fn totals(&self, name: &str) -> Result<Limits> {
        let Some(&place) = self.partitions.get(name) else {
            return Ok(self.cluster_totals.clone());
        };
        let partition = &self.cluster.partitions[place];
        if partition.record.has("TRES") {
            return partition.record.resources("TRES");
        }
        let nodes = self.cluster.hardware.of_partition(partition);
        Ok(nodes.as_deref().map(relative::totals).unwrap_or_default())
    }

    /// A fact of the admin's own stays.
    fn fill_access(&self, qos: &mut Qos, draft: &mut Draft) {
        let name = qos.name.to_lowercase();
        let fact = format!("qos-{name}");
        let is_open = match &self.cluster.grants {
            _ if !draft.file.slurm.enforces(Enforced::Qos) => true,
            Some(grants) => grants.is_everyones(&name),
            None => name == NORMAL,
        };
        if is_open {
            qos.access.take_if(|access| *access == fact);
        } else if qos.access.is_none() {
            let question = format!("Is the QOS `{name}` granted to your account?");
            qos.access = Some(draft.ask(fact, question));
        }
    }
}
