//! Slurm's records as policy tables. `null` says that the cluster has no such figure; a missing
//! key, that we cannot see.

use super::merge::without_nulls;
use super::slurm_files::{Record, Survey};
use crate::engine::units::{Duration, Memory, Version};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

type Outcome = Result<Value, String>;

fn time(record: &Record, key: &str) -> Result<Option<Duration>, String> {
    record
        .get(key)
        .map(|text| {
            Duration::from_slurm(text)
                .ok_or_else(|| format!("`{text}` is not a time that Slurm takes"))
        })
        .transpose()
}

fn size(record: &Record, key: &str) -> Option<Memory> {
    record
        .get(key)
        .and_then(Memory::parse)
        .filter(|size| size.0 > 0)
}

fn resources(list: Option<&str>) -> Record {
    let pairs = list
        .unwrap_or_default()
        .split(',')
        .filter_map(|item| item.split_once('='));
    Record(
        pairs
            .map(|(name, amount)| (name.trim().to_lowercase(), amount.into()))
            .collect(),
    )
}

/// `amounts` is a list such as `cpu=4,mem=8G`; the others count jobs.
pub fn limits(amounts: Option<&str>, running: Option<u64>, submitted: Option<u64>) -> Value {
    let amounts = resources(amounts);
    json!({
        "cpus": amounts.number("cpu"),
        "memory": size(&amounts, "mem"),
        "gpus": amounts.number("gres/gpu"),
        "nodes": amounts.number("node"),
        "running": running,
        "submitted": submitted,
    })
}

fn node(record: &Record) -> Value {
    let mut layout = record
        .get("s:c:t")
        .unwrap_or_default()
        .split(':')
        .map(|count| count.parse::<u64>().ok());
    let sockets = layout
        .next()
        .flatten()
        .or(record.number("sockets"))
        .or_else(|| Some(record.number("socketsperboard")? * record.number("boards").unwrap_or(1)));
    let (cores, threads) = (
        layout.next().flatten().or(record.number("corespersocket")),
        layout.next().flatten().or(record.number("threadspercore")),
    );
    let product = [sockets, cores, threads]
        .into_iter()
        .flatten()
        .fold(1, u64::saturating_mul);
    let cpus = record
        .first_number(&["cpuefctv", "cputot", "cpus", "procs"])
        .unwrap_or(product);
    let (mut gpus, mut kinds) = (0_u64, BTreeSet::new());
    for item in record
        .list("gres")
        .into_iter()
        .filter_map(|item| item.split('(').next()?.strip_prefix("gpu"))
    {
        let parts: Vec<&str> = item
            .split(':')
            .filter(|part| !part.is_empty() && *part != "no_consume")
            .collect();
        gpus = gpus.saturating_add(
            parts
                .last()
                .and_then(|count| count.parse().ok())
                .unwrap_or(1),
        );
        kinds.extend(
            parts
                .first()
                .filter(|kind| parts.len() > 1 || kind.parse::<u64>().is_err())
                .copied(),
        );
    }
    let memory = record
        .first_number(&["realmemory", "memory"])
        .unwrap_or(1)
        .saturating_sub(record.number("memspeclimit").unwrap_or(0));
    let counts_threads = sockets.is_none() || cpus == product;
    json!({
        "count": 0,
        "cpus": cpus.max(1),
        "memory": Memory(memory.max(1)),
        "gpus": Some(gpus).filter(|&gpus| gpus > 0),
        "gpu_type": kinds.first().filter(|_| kinds.len() == 1),
        "sockets": sockets,
        "threads_per_core": threads.filter(|&threads| threads > 1 && counts_threads),
    })
}

/// The kinds of node in a partition, if every one of them is known.
pub fn nodes(survey: &Survey, name: &str, hosts: &BTreeSet<String>) -> Option<Value> {
    let described: Option<Vec<(&Record, u64)>> = hosts
        .iter()
        .map(|host| Some((&**survey.nodes.get(host)?, 1)))
        .collect();
    // A row without GRES would claim that there are no GPUs, and `48+` stands for several sizes.
    let usable = |row: &&Record| {
        row.0.contains_key("gres") && row.number("cpus").is_some() && row.number("memory").is_some()
    };
    let rows = survey.sinfo.iter().filter(|row| {
        row.get("partition")
            .is_some_and(|listed| listed.trim_end_matches('*') == name)
    });
    let records = described
        .filter(|records| !records.is_empty())
        .unwrap_or_else(|| {
            rows.filter(usable)
                .map(|row| (row, row.number("nodes").unwrap_or(1)))
                .collect()
        });
    let mut kinds: Vec<(Value, u64)> = Vec::new();
    let mut positions: BTreeMap<String, usize> = BTreeMap::new();
    for run in records.chunk_by(|one, other| std::ptr::eq(one.0, other.0)) {
        let (kind, count) = (
            node(run.first()?.0),
            run.iter().map(|entry| entry.1).sum::<u64>(),
        );
        let position = *positions.entry(kind.to_string()).or_insert(kinds.len());
        match kinds.get_mut(position) {
            Some((_, total)) => *total += count,
            None => kinds.push((kind, count)),
        }
    }
    for (kind, count) in &mut kinds {
        kind["count"] = json!(count);
    }
    (!kinds.is_empty()).then(|| kinds.into_iter().map(|(kind, _)| kind).collect())
}

fn weights(record: &Record) -> Outcome {
    let Some(list) = record.get("tresbillingweights") else {
        return Ok(Value::Null);
    };
    let mut weights =
        json!({ "cpu": null, "memory_gib": null, "gpu": null, "node": null, "gpu_types": null });
    let mut typed = Vec::new();
    for (name, text) in resources(Some(list)).0 {
        let unit = text
            .chars()
            .last()
            .and_then(|last| "KMGTP".find(last.to_ascii_uppercase()));
        let weight: f64 = text[..text.len() - usize::from(unit.is_some())]
            .parse()
            .map_err(|_| format!("`{text}` is not a billing weight"))?;
        match name.as_str() {
            "mem" => {
                weights["memory_gib"] = json!(weight * 1024_f64.powi(2 - unit.unwrap_or(1) as i32))
            }
            "cpu" | "node" | "gres/gpu" => {
                weights[name.trim_start_matches("gres/")] = json!(weight)
            }
            other => typed.extend(
                other
                    .strip_prefix("gres/gpu:")
                    .map(|kind| json!([kind, weight])),
            ),
        }
    }
    weights["gpu_types"] = json!(Some(typed).filter(|typed| !typed.is_empty()));
    Ok(weights)
}

pub fn preemption(survey: &Survey, record: &Record) -> Outcome {
    let own = if record.get("preemptmode").is_some() && !record.is("preemptmode", "cluster") {
        record
    } else {
        &survey.settings
    };
    let Some(mode) = ["requeue", "cancel"]
        .into_iter()
        .find(|mode| own.is("preemptmode", mode))
    else {
        return Ok(Value::Null);
    };
    let grace = record
        .number("gracetime")
        .map(Duration)
        .or(time(record, "gracetime")?);
    let exempt =
        time(record, "preemptexempttime")?.or(time(&survey.settings, "preemptexempttime")?);
    Ok(json!({
        "mode": mode,
        "grace": grace.unwrap_or_default(),
        "exempt_time": exempt.filter(|time| time.0 > 0 && *time != Duration::UNLIMITED),
    }))
}

pub fn partition(record: &Record, settings: &Record) -> Outcome {
    let job_defaults = resources(record.get("jobdefaults"));
    let capping = if record.first_number(&["maxmempercpu", "maxmempernode"]) > Some(0) {
        record
    } else {
        settings
    };
    let mem_per_gpu = size(record, "defmempergpu").or(size(&job_defaults, "defmempergpu"));
    let cpus_per_gpu = record
        .number("defcpupergpu")
        .or(job_defaults.number("defcpupergpu"));
    let exclusive = record.is("oversubscribe", "exclusive") || record.is("shared", "exclusive");
    Ok(json!({
        "max_time": time(record, "maxtime")?.map_or(Duration::UNLIMITED, Duration::as_limit),
        "default_time": time(record, "defaulttime")?.map(Duration::as_limit),
        "min_nodes": record.number("minnodes").filter(|&count| count > 1),
        "max_nodes": record.number("maxnodes"),
        "default_mem_per_cpu": size(record, "defmempercpu"),
        "default_mem_per_node": size(record, "defmempernode"),
        "default_mem_per_gpu": mem_per_gpu,
        "default_cpus_per_gpu": cpus_per_gpu,
        "max_mem_per_cpu": size(capping, "maxmempercpu"),
        "max_mem_per_node": size(capping, "maxmempernode"),
        "max_cpus_per_node": record.number("maxcpuspernode"),
        "whole_nodes": exclusive.then_some(true),
        "closed": record.is_any("state", &["down", "drain", "inactive"]).then_some(true),
        "billing": weights(record)?,
    }))
}

/// The little that `sinfo` shows of a partition.
pub fn partition_from_sinfo(row: &Record) -> Outcome {
    let mut table = Map::new();
    for (column, key) in [("timelimit", "max_time"), ("defaulttime", "default_time")]
        .into_iter()
        .filter(|(column, _)| row.0.contains_key(*column))
    {
        table.insert(key.into(), json!(time(row, column)?));
    }
    Ok(table.into())
}

pub fn qos(record: &Record) -> Outcome {
    let flag = |name| record.is("flags", name).then_some(true);
    let usage_factor = record
        .get("usagefactor")
        .and_then(|factor| factor.parse::<f64>().ok());
    let with_jobs = |amounts, running, submitted| {
        limits(
            record.get(amounts),
            record.number(running),
            record.number(submitted),
        )
    };
    let table = json!({
        "max_time": time(record, "maxwall")?,
        "deny_on_limit": flag("denyonlimit"),
        "overrides_partition_time": flag("partitiontimelimit"),
        "overrides_partition_qos": flag("overpartqos"),
        "usage_factor": usage_factor.filter(|&factor| factor != 1.0),
        "per_job": limits(record.first(&["maxtres", "maxtresperjob"]), None, None),
        "minimum": limits(record.get("mintres"), None, None),
        "per_user": with_jobs("maxtrespu", "maxjobspu", "maxsubmitpu"),
        "per_group": with_jobs("maxtrespa", "maxjobspa", "maxsubmitpa"),
        "total": with_jobs("grptres", "grpjobs", "grpsubmit"),
    });
    // With chosen columns, what is not shown is not known to be unset.
    Ok(if record.0.contains_key("mintres") {
        table
    } else {
        without_nulls(&table).unwrap_or(json!({}))
    })
}

/// The `[slurm]`, `[defaults]` and `[fairshare]` tables.
pub fn settings(survey: &Survey) -> Outcome {
    let record = &survey.settings;
    let mut tables = json!({ "slurm": {}, "defaults": {} });
    let mut set = |table: &str, key: &str, sources: &[&str], value: Value| {
        if survey.whole_config || sources.iter().any(|source| record.0.contains_key(*source)) {
            tables[table][key] = value;
        }
    };
    let enforcement = if record.is("enforcepartlimits", "all") {
        "all"
    } else if record.is("enforcepartlimits", "any") || record.is_on("enforcepartlimits") {
        "any"
    } else {
        "no"
    };
    let user_signal = record.is("preemptparameters", "send_user_signal")
        || record.is("slurmctldparameters", "preempt_send_user_signal");
    set(
        "slurm",
        "enforce_part_limits",
        &["enforcepartlimits"],
        json!(enforcement),
    );
    set(
        "slurm",
        "job_requeue",
        &["jobrequeue"],
        json!(record.get("jobrequeue").is_none() || record.is_on("jobrequeue")),
    );
    set(
        "slurm",
        "job_file_append",
        &["jobfileappend"],
        json!(record.is_on("jobfileappend")),
    );
    set(
        "slurm",
        "max_array_size",
        &["maxarraysize"],
        json!(record.number("maxarraysize").unwrap_or(1001)),
    );
    set(
        "slurm",
        "kill_wait",
        &["killwait"],
        json!(Duration(record.number("killwait").unwrap_or(30))),
    );
    set(
        "slurm",
        "send_user_signal",
        &["slurmctldparameters", "preemptparameters"],
        json!(user_signal.then_some(true)),
    );
    set(
        "slurm",
        "gres_types",
        &["grestypes"],
        json!(record.list("grestypes")),
    );
    set(
        "slurm",
        "max_tres",
        &["priorityflags"],
        json!(record.is("priorityflags", "max_tres").then_some(true)),
    );
    set(
        "slurm",
        "max_tres_gres",
        &["priorityflags"],
        json!(record.is("priorityflags", "max_tres_gres").then_some(true)),
    );
    set(
        "defaults",
        "mem_per_cpu",
        &["defmempercpu", "defmempernode"],
        json!(size(record, "defmempercpu")),
    );
    set(
        "defaults",
        "mem_per_node",
        &["defmempercpu", "defmempernode"],
        json!(size(record, "defmempernode")),
    );
    if let Some(version) = record.get("slurm_version").and_then(Version::parse) {
        tables["slurm"]["version"] = json!(version);
    }
    if record.number("priorityweightfairshare") > Some(0)
        && !record.is("prioritytype", "priority/basic")
    {
        let is_classic = record.is_any("priorityflags", &["no_fair_tree", "depth_oblivious"]);
        let dampening = record.number("fairsharedampeningfactor");
        tables["fairshare"] = json!({
            "algorithm": if is_classic { "classic" } else { "fair-tree" },
            "half_life": time(record, "prioritydecayhalflife")?.unwrap_or(Duration::days(7)),
            "calc_period": time(record, "prioritycalcperiod")?.unwrap_or(Duration::minutes(5)),
            "dampening": dampening.filter(|&factor| factor > 1).map(|factor| factor as f64),
            "reset_period": record.get("priorityusageresetperiod"),
            "weight": record.number("priorityweightfairshare"),
            "age_weight": record.number("priorityweightage").filter(|&weight| weight > 0),
        });
    }
    Ok(tables)
}
