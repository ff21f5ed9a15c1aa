//! Decides what of a cluster may be published, and puts it into a policy's tables.

use super::slurm_files::{Record, Survey};
use super::translate;
use crate::engine::policy::{ACCOUNT, Partition, Policy, Qos};
use crate::engine::text::glob_matches;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const REVEALING: &str = "its name holds that of an account, group or node";
/// A name of more words than this is withheld unread.
const MOST_WORDS: usize = 32;
/// Limits for each node or in minutes.
const UNDESCRIBED_QOS_LIMITS: &[&str] = &[
    "maxtrespernode",
    "grptresmins",
    "grptresrunmins",
    "maxtresmins",
    "grpwall",
];

#[derive(Debug, Default)]
pub struct Import {
    /// The policy's tables, as `translate` writes them.
    pub tables: Value,
    /// What was left out, with its name. Never part of the policy.
    pub withheld: Vec<String>,
    /// What these sources cannot show.
    pub unseen: Vec<String>,
    /// In the existing policy, but not on the cluster.
    pub gone: Vec<String>,
    /// In the existing policy and not in the configuration, but a plugin can bring it about.
    pub kept: Vec<String>,
}

struct Candidate {
    record: Record,
    figures: Value,
    hosts: BTreeSet<String>,
    /// Only `sinfo` shows it, which does not say who may use it.
    glimpsed: bool,
}

struct Importer<'a> {
    survey: &'a Survey,
    existing: Option<&'a Policy>,
    /// Names or patterns that the admin wants published.
    publish: &'a [String],
    /// Accounts, groups, users and nodes, as `folded` writes them.
    secrets: BTreeSet<String>,
    facts: Vec<Value>,
    result: Import,
}

fn folded(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "_")
}

fn name_of(partition: &Record) -> &str {
    partition.0.get("partitionname").map_or("", String::as_str)
}

/// What keeps a partition from some users, or from their sight.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Restriction {
    Accounts,
    Groups,
    RootOnly,
    Hidden,
}

impl Restriction {
    fn in_words(self) -> &'static str {
        match self {
            Self::Accounts => "it is restricted to accounts",
            Self::Groups => "it is restricted to groups",
            Self::RootOnly => "it is for root only",
            Self::Hidden => "it is hidden",
        }
    }
}

fn restriction(partition: &Record) -> Option<Restriction> {
    let limited = |key| {
        partition
            .get(key)
            .is_some_and(|list| !list.eq_ignore_ascii_case("all"))
    };
    if limited("allowaccounts") {
        Some(Restriction::Accounts)
    } else if limited("allowgroups") {
        Some(Restriction::Groups)
    } else if partition.is_on("rootonly") {
        Some(Restriction::RootOnly)
    } else if partition.is_on("hidden") {
        Some(Restriction::Hidden)
    } else {
        None
    }
}

fn qos_used_by(partition: &Record) -> impl Iterator<Item = String> {
    partition
        .list("allowqos")
        .into_iter()
        .chain(partition.get("qos"))
        .map(str::to_lowercase)
        .filter(|name| name != "all")
}

fn extend(table: &mut Value, more: Value) {
    if let (Some(table), Value::Object(more)) = (table.as_object_mut(), more) {
        table.extend(more);
    }
}

fn candidates(survey: &Survey) -> Result<Vec<Candidate>, String> {
    let (hosts, mut all) = (survey.hosts()?, Vec::new());
    let by_tier = survey.settings.is("preempttype", "preempt/partition_prio")
        || (!survey.whole_config && survey.settings.get("preempttype").is_none());
    let tier = |record: &Record| {
        record
            .first_number(&["prioritytier", "priority"])
            .unwrap_or(1)
    };
    for (record, own) in survey.partitions.iter().zip(&hosts) {
        let mut figures = translate::partition(record, &survey.settings)
            .map_err(|why| format!("partition {}: {why}", name_of(record)))?;
        // scontrol may have left out the hidden partition that outranks this one.
        let outranked = !survey.whole_config
            || survey
                .partitions
                .iter()
                .zip(&hosts)
                .any(|(other, theirs)| tier(other) > tier(record) && !own.is_disjoint(theirs));
        figures["preemption"] = if by_tier && outranked {
            translate::preemption(survey, record)?
        } else {
            Value::Null
        };
        all.push(Candidate {
            record: record.clone(),
            figures,
            hosts: own.clone(),
            glimpsed: false,
        });
    }
    for row in &survey.sinfo {
        let listed = row.get("partition").unwrap_or_default();
        let name = listed.trim_end_matches('*');
        if !all.iter().any(|known| name_of(&known.record) == name) {
            let record = Record(
                [
                    ("partitionname".into(), name.into()),
                    (
                        "default".into(),
                        if name == listed { "no" } else { "yes" }.into(),
                    ),
                ]
                .into(),
            );
            all.push(Candidate {
                record,
                figures: translate::partition_from_sinfo(row)?,
                hosts: BTreeSet::new(),
                glimpsed: true,
            });
        }
    }
    Ok(all)
}

pub fn import(
    survey: &Survey,
    existing: Option<&Policy>,
    publish: &[String],
) -> Result<Import, String> {
    let candidates = candidates(survey)?;
    let listed = survey.partitions.iter().flat_map(|partition| {
        ["allowaccounts", "denyaccounts", "allowgroups"]
            .into_iter()
            .flat_map(|key| partition.list(key))
    });
    let associated = survey
        .associations
        .iter()
        .flat_map(|row| row.get("account").into_iter().chain(row.get("user")));
    let hosts = survey
        .nodes
        .keys()
        .chain(candidates.iter().flat_map(|candidate| &candidate.hosts))
        .map(String::as_str);
    let secrets = listed
        .chain(associated)
        .chain(hosts)
        .map(folded)
        .filter(|name| name != "all" && name != "root")
        .collect();
    let mut importer = Importer {
        survey,
        existing,
        publish,
        secrets,
        facts: Vec::new(),
        result: Import {
            tables: translate::settings(survey)?,
            ..Import::default()
        },
    };
    let public = importer.choose(candidates);
    let qos = importer.qos(&public)?;
    importer.partitions(public, &qos);
    importer.finish();
    Ok(importer.result)
}

impl Importer<'_> {
    /// Whether a name is, or is built from, that of an account, group, user or node.
    fn reveals(&self, name: &str) -> bool {
        let name = folded(name);
        let words: Vec<&str> = name.split('_').collect();
        let is_secret = |run: &[&str]| {
            let name = run.join("_");
            self.secrets.contains(&name)
                || self
                    .secrets
                    .contains(name.trim_end_matches(|c: char| c.is_ascii_digit()))
        };
        words.len() > MOST_WORDS
            || (1..=words.len()).any(|length| words.windows(length).any(is_secret))
    }

    /// The name or pattern under which the admin has chosen to publish a partition.
    fn chosen(&self, name: &str) -> Option<String> {
        let pattern = |pattern: &&String| {
            Partition {
                name: (*pattern).clone(),
                ..Partition::default()
            }
            .owner_in(name)
            .is_some()
        };
        let known = self
            .existing
            .and_then(|policy| policy.partition(name))
            .map(|partition| partition.name.clone());
        known
            .or_else(|| self.publish.iter().find(pattern).cloned())
            .or_else(|| {
                self.publish
                    .iter()
                    .any(|wanted| glob_matches(wanted, name))
                    .then(|| name.into())
            })
    }

    fn ask(&mut self, name: String, question: String) -> Value {
        if self
            .existing
            .is_none_or(|policy| policy.fact(&name).is_none())
        {
            self.facts
                .push(json!({ "name": name, "question": question }));
        }
        name.into()
    }

    /// A submit plugin can put jobs under preemption that no setting shows, so the policy's word
    /// for it stands.
    fn keep_preemption(&mut self, table: &mut Value, place: String) {
        if table.get("preemption").is_some_and(Value::is_null) && self.survey.may_have_plugin() {
            if let Some(table) = table.as_object_mut() {
                table.shift_remove("preemption");
            }
            self.result.kept.push(format!("{place}: preemption"));
        }
    }

    /// The partitions that are published, each with its public name.
    fn choose(&mut self, candidates: Vec<Candidate>) -> Vec<(String, Candidate)> {
        let exists = |known: &Partition| {
            candidates
                .iter()
                .map(|candidate| name_of(&candidate.record))
                .any(|name| name == known.name || known.owner_in(name).is_some())
        };
        let vanished = self
            .existing
            .iter()
            .flat_map(|policy| &policy.partitions)
            .filter(|known| !known.staged && !candidates.is_empty() && !exists(known));
        self.result
            .gone
            .extend(vanished.map(|known| format!("partition {}", known.name)));
        let mut public = Vec::new();
        for candidate in candidates {
            let name = name_of(&candidate.record);
            let doubt = (candidate.glimpsed && !candidate.record.is_on("default"))
                .then_some("sinfo does not show who may use it; add `scontrol -a show partition`");
            let obstacle = restriction(&candidate.record)
                .map(Restriction::in_words)
                .or(doubt)
                .or(self.reveals(name).then_some(REVEALING));
            match self
                .chosen(name)
                .or(obstacle.is_none().then(|| name.into()))
            {
                Some(published) => public.push((published, candidate)),
                None => {
                    self.result.withheld.push(format!(
                        "partition {name}: {}",
                        obstacle.unwrap_or_default()
                    ));
                    self.result.tables["cluster"]["unlisted_partitions"] = json!(true);
                }
            }
        }
        public
    }

    fn partitions(&mut self, public: Vec<(String, Candidate)>, qos: &BTreeMap<String, String>) {
        let mut tables: Vec<Value> = Vec::new();
        for (
            published,
            Candidate {
                record,
                figures,
                hosts,
                glimpsed,
            },
        ) in public
        {
            let (name, mut table) = (name_of(&record), json!({ "name": published }));
            let is_new = self
                .existing
                .is_none_or(|policy| policy.partition(name).is_none());
            if is_new
                && (restriction(&record).is_some_and(|kind| kind != Restriction::Hidden)
                    || record.get("denyaccounts").is_some())
            {
                let shown = published.replace(ACCOUNT, "GROUP");
                table["access"] = self.ask(
                    format!("may-use-{}", shown.to_lowercase()),
                    format!("May your account use `{shown}`?"),
                );
            }
            extend(&mut table, figures);
            if self
                .existing
                .and_then(|policy| policy.partition(name))
                .is_some_and(|known| known.preemption.is_some())
            {
                self.keep_preemption(&mut table, format!("partition {name}"));
            }
            if !glimpsed {
                let names = |key| {
                    Some(
                        record
                            .list(key)
                            .into_iter()
                            .filter_map(|name| qos.get(&name.to_lowercase()))
                            .collect::<Vec<_>>(),
                    )
                    .filter(|names| !names.is_empty())
                };
                let uses = json!({
                    "limits_qos": names("qos").and_then(|mut names| names.pop()),
                    "allow_qos": names("allowqos"),
                    "deny_qos": names("denyqos"),
                });
                extend(&mut table, uses);
            }
            match translate::nodes(self.survey, name, &hosts) {
                Some(nodes) => table["nodes"] = nodes,
                None => self.result.unseen.push(format!(
                    "the nodes of {published}: add `scontrol -a show node`"
                )),
            }
            if record.is_on("default") && published == name {
                self.result.tables["defaults"]["partition"] = json!(name);
            }
            // Partitions under one pattern keep only what they have in common.
            match tables
                .iter_mut()
                .find(|known| known["name"] == table["name"])
                .and_then(Value::as_object_mut)
            {
                Some(known) => known.retain(|key, value| table[key] == *value),
                None => tables.push(table),
            }
        }
        self.result.tables["partition"] = tables.into();
    }

    /// Returns the names of the QOS that the policy will have, by their lower-case form.
    fn qos(&mut self, public: &[(String, Candidate)]) -> Result<BTreeMap<String, String>, String> {
        let survey = self.survey;
        let openly_used: BTreeSet<String> = public
            .iter()
            .filter(|(name, _)| !name.contains(ACCOUNT))
            .flat_map(|(_, candidate)| qos_used_by(&candidate.record))
            .collect();
        let used: BTreeSet<String> = survey.partitions.iter().flat_map(qos_used_by).collect();
        let lowered = |record: &Record, key| {
            record
                .list(key)
                .into_iter()
                .map(str::to_lowercase)
                .collect::<BTreeSet<_>>()
        };
        let users = survey
            .associations
            .iter()
            .filter(|row| row.get("user").is_some());
        let everyones = users
            .map(|user| lowered(user, "qos"))
            .reduce(|all, own| &all & &own)
            .unwrap_or_default();
        let preempted: BTreeSet<String> = survey
            .qos
            .iter()
            .flat_map(|qos| lowered(qos, "preempt"))
            .collect();
        let known: BTreeMap<String, &Qos> = self
            .existing
            .iter()
            .flat_map(|policy| &policy.qos)
            .map(|qos| (qos.name.to_lowercase(), qos))
            .collect();
        let described: Vec<(String, Option<&Record>)> = survey
            .qos
            .iter()
            .map(|qos| {
                (
                    qos.get("name").unwrap_or_default().to_lowercase(),
                    Some(qos),
                )
            })
            .collect();
        let on_cluster: BTreeSet<&String> = described.iter().map(|(name, _)| name).collect();
        let mentioned = openly_used
            .iter()
            .filter(|name| !on_cluster.contains(name))
            .map(|name| (name.clone(), None));
        let default = survey
            .associations
            .first()
            .and_then(|row| row.0.get("def qos"))
            .filter(|name| !name.is_empty())
            .map_or("normal", String::as_str);
        let mut names: BTreeMap<String, String> = known
            .iter()
            .map(|(lower, qos)| (lower.clone(), qos.name.clone()))
            .collect();
        let (mut tables, withheld_before) = (Vec::new(), self.result.withheld.len());
        for (name, record) in described.iter().cloned().chain(mentioned) {
            let is_new = !names.contains_key(&name);
            let obstacle = match () {
                () if self.reveals(&name) => Some(REVEALING),
                () if name == default || openly_used.contains(&name) => None,
                () if survey.partitions.is_empty() => {
                    Some("nothing shows which partitions use it; add `scontrol -a show partition`")
                }
                () => used
                    .contains(&name)
                    .then_some("only partitions that were left out use it"),
            };
            if let Some(why) = obstacle.filter(|_| {
                is_new
                    && !self
                        .publish
                        .iter()
                        .any(|wanted| glob_matches(wanted, &name))
            }) {
                self.result.withheld.push(format!("QOS {name}: {why}"));
                continue;
            }
            let mut table = json!({ "name": names.entry(name.clone()).or_insert(name.clone()) });
            if is_new && name != default && !everyones.contains(&name) {
                table["access"] = self.ask(
                    format!("qos-{name}"),
                    format!("Is the QOS `{name}` granted to your account?"),
                );
            }
            if let Some(record) = record {
                extend(
                    &mut table,
                    translate::qos(record).map_err(|why| format!("QOS {name}: {why}"))?,
                );
                let preempted = preempted.contains(&name)
                    && !survey
                        .settings
                        .is_any("preempttype", &["preempt/partition_prio", "preempt/none"]);
                table["preemption"] = if preempted {
                    translate::preemption(survey, record)?
                } else {
                    Value::Null
                };
                if known
                    .get(&name)
                    .is_some_and(|known| known.preemption.is_some())
                {
                    self.keep_preemption(&mut table, format!("QOS {name}"));
                }
            }
            tables.push(table);
        }
        if let Some(default) = names.get(default)
            && self
                .existing
                .is_none_or(|policy| policy.defaults.qos.is_none())
        {
            self.result.tables["defaults"]["qos"] = json!(default);
        }
        if !survey.qos.is_empty() {
            self.result.tables["cluster"]["all_qos_listed"] =
                json!((self.result.withheld.len() == withheld_before).then_some(true));
            let vanished = self
                .existing
                .iter()
                .flat_map(|policy| &policy.qos)
                .filter(|known| {
                    !known.illustrative && !on_cluster.contains(&known.name.to_lowercase())
                });
            self.result
                .gone
                .extend(vanished.map(|known| format!("QOS {}", known.name)));
        }
        self.result.tables["qos"] = tables.into();
        Ok(names)
    }

    /// What only a new policy gets, and the list of what could not be seen.
    fn finish(&mut self) {
        let (survey, settings) = (self.survey, &self.survey.settings);
        if self.existing.is_none() {
            self.result.tables["cluster"]["name"] = json!(
                settings
                    .get("clustername")
                    .filter(|name| !self.reveals(name))
                    .unwrap_or("Our cluster")
            );
            let enforced = settings.get("accountingstorageenforce").is_some()
                || !survey.qos.is_empty()
                || !survey.associations.is_empty();
            self.result.tables["slurm"]["accounts"] = json!(if enforced || !survey.whole_config {
                "asked"
            } else {
                "unchecked"
            });
            let quotas: BTreeSet<&str> = survey
                .associations
                .iter()
                .filter_map(|row| row.get("grptres"))
                .collect();
            let quota = |(index, amounts): (usize, &str)| {
                let per_group = translate::limits(Some(amounts), None, None);
                let fact = self.ask(
                    format!("quota-{}", index + 1),
                    format!("Is your account limited to `{amounts}`?"),
                );
                json!({ "fact": fact, "per_group": per_group })
            };
            let quotas: Value = quotas.into_iter().take(8).enumerate().map(quota).collect();
            self.result.tables["quota"] = quotas;
        }
        self.result.tables["fact"] = std::mem::take(&mut self.facts).into();
        let suspends = [settings]
            .into_iter()
            .chain(&survey.partitions)
            .chain(&survey.qos)
            .any(|record| record.is_any("preemptmode", &["suspend", "gang"]));
        let gaps = [
            (
                true,
                "rules of a submit plugin or cli_filter, \
                 such as an assigned QOS or a lower time limit: write them by hand",
            ),
            (
                settings.get("slurm_version").is_none(),
                "the Slurm version: add `scontrol show config`",
            ),
            (
                survey.qos.is_empty(),
                "QOS limits: add `sacctmgr -P show qos`",
            ),
            (
                true,
                "limits on single accounts and users, reservations, licences and node features",
            ),
            (
                suspends,
                "preemption by suspending, which the policy cannot describe",
            ),
            (
                survey
                    .qos
                    .iter()
                    .any(|qos| qos.first(UNDESCRIBED_QOS_LIMITS).is_some()),
                "QOS limits for each node or in minutes, which the policy cannot describe",
            ),
        ];
        self.result.unseen.extend(
            gaps.into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, what)| what.to_owned()),
        );
    }
}
