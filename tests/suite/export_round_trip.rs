//! A recorded cluster is imported, exported and imported again.

use crate::import::{qos_rows, run_on};
use crate::support::*;
use clusterdocs::admin::export::{Holders, PrivateTable, sacctmgr, slurm_conf};
use clusterdocs::engine::policy::Policy;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The column in which sacctmgr prints a key, where the two differ.
const COLUMNS: [(&str, &str); 12] = [
    ("Flags+", "Flags"),
    ("Preempt+", "Preempt"),
    ("GrpSubmitJobs", "GrpSubmit"),
    ("MaxJobsPerAccount", "MaxJobsPA"),
    ("MaxJobsPerUser", "MaxJobsPU"),
    ("MaxSubmitJobsPerAccount", "MaxSubmitPA"),
    ("MaxSubmitJobsPerUser", "MaxSubmitPU"),
    ("MaxTRESMinsPerJob", "MaxTRESMins"),
    ("MaxTRESPerAccount", "MaxTRESPA"),
    ("MaxTRESPerJob", "MaxTRES"),
    ("MaxTRESPerUser", "MaxTRESPU"),
    ("MinTRESPerJob", "MinTRES"),
];

/// The value of a key in a line of slurm.conf.
pub fn value_in<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let mut words = line.split(' ');
    words.find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

fn import_all(sources: &[&str], names: &[&str]) -> Policy {
    let flags: String = names.iter().map(|it| format!(" --publish {it}")).collect();
    let run = run_on(sources, &format!("policy import{flags}"), "");
    assert_eq!(run.status, 0, "{}", run.err);
    parsed_policy(&run.out)
}

fn with_nodes(exported: &str, recorded: &str) -> String {
    let is_node = |line: &&str| line.starts_with("NodeName=");
    let mut lines: Vec<String> = recorded.lines().filter(is_node).map(Into::into).collect();
    for line in exported.lines() {
        let name = value_in(line, "PartitionName");
        let mut all = recorded.lines();
        let same = all.find(|other| value_in(other, "PartitionName") == name);
        let nodes = same.and_then(|other| value_in(other, "Nodes"));
        lines.push(line.replace("FILL_IN", nodes.unwrap_or_default()));
    }
    lines.join("\n")
}

/// What `sacctmgr -P show qos` prints after the script's commands.
fn qos_after(script: &str) -> String {
    let mut rows: BTreeMap<String, String> = BTreeMap::new();
    for line in script.lines().filter(|line| line.starts_with("change ")) {
        let words = shlex::split(line).unwrap();
        let mut settings = words.iter().filter_map(|word| word.split_once('='));
        let Some(("name", name)) = settings.next() else {
            continue;
        };
        let row = rows.entry(name.into()).or_insert(format!("Name={name}"));
        for (key, value) in settings {
            let column = COLUMNS.iter().find(|(long, _)| *long == key);
            let column = column.map_or(key, |(_, short)| short);
            // It is given in seconds, and printed as a time.
            let minutes = if key == "GraceTime" { "0:" } else { "" };
            *row += &format!(" {column}={minutes}{value}");
        }
    }
    qos_rows(&Vec::from_iter(rows.values().map(String::as_str)))
}

/// Each figure by its path. Settings that the policy has no values for are left out.
fn figures(policy: &Policy) -> BTreeMap<String, Value> {
    let mut tables = vec![
        ("slurm".to_owned(), json!(policy.slurm)),
        ("defaults".to_owned(), json!(policy.defaults)),
        ("fairshare".to_owned(), json!(policy.fairshare)),
    ];
    let partitions = policy.partitions.iter();
    tables.extend(partitions.map(|one| (format!("partition {}", one.name), json!(one))));
    let qos = policy.qos.iter();
    tables.extend(qos.map(|one| (format!("qos {}", one.name), json!(one))));
    let mut all = BTreeMap::new();
    for (name, table) in &tables {
        // A relative QOS is exported with plain amounts, which any job may name.
        let is_exported = |key: &str| !matches!(key, "unchecked" | "partition_only");
        for (key, value) in fields(table).filter(|(key, _)| is_exported(key)) {
            all.insert(format!("{name}: {key}"), value.clone());
        }
    }
    all
}

#[test]
fn recorded_clusters_keep_their_figures() {
    let mut failures = Vec::new();
    let folders = std::fs::read_dir(root().join("tests/data/clusters")).unwrap();
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().file_name()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let folder = folder.to_str().unwrap();
        let [conf, qos, accounts] = ["slurm.conf", "qos.txt", "assoc.txt"]
            .map(|name| data(&format!("clusters/{folder}/{name}")));
        let partitions = conf.lines().filter_map(|it| value_in(it, "PartitionName"));
        let qos_names = qos.lines().skip(1).filter_map(|row| row.split('|').next());
        let names: Vec<&str> = partitions.chain(qos_names).collect();
        let before = import_all(&[&conf, &qos, &accounts], &names);

        let mut table = PrivateTable::default();
        for fact in &before.facts {
            let holders = Holders::Everywhere(vec!["somebody".into()]);
            table.facts.insert(fact.name.clone(), holders);
        }
        let new_conf = with_nodes(&slurm_conf(&before, &table).unwrap().text, &conf);
        let new_qos = qos_after(&sacctmgr(&before, &table).unwrap().text);
        let after = import_all(&[&new_conf, &new_qos, &accounts], &names);

        let (before, after) = (figures(&before), figures(&after));
        assert!(before.keys().eq(after.keys()), "{folder}");
        for ((key, old), new) in before.iter().zip(after.values()) {
            if old != new {
                failures.push(format!("{folder}, {key}: {old} became {new}"));
            }
        }
    }
    none_of(&failures);
}
