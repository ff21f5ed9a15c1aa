//! Cost as the centre bills it. Each expected figure is worked out by hand from the tariff.

use crate::support::*;
use clusterdocs::admin::file;
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::text::Unit;
use serde_json::{Value, json};
use std::path::Path;

fn cost(policy: &Policy, options: &str) -> Value {
    answer(policy, &pasted(&format!("sbatch {options} job.sh")))["cost"].clone()
}

/// A cluster with one partition, `p`, whose table ends with `keys`.
fn with_partition(keys: &str) -> Policy {
    inline_policy(&format!(
        "defaults.partition = \"p\"\n[[partition]]\nname = \"p\"\n{keys}"
    ))
}

#[track_caller]
fn reads(policy: &Policy, cases: &[(&str, &str)]) {
    for (options, words) in cases {
        assert_eq!(cost(policy, options)["summary"], *words, "{options}");
    }
}

#[test]
fn a_job_takes_the_slices_of_the_resource_that_needs_the_most() {
    let policy = policy("billing");
    for (options, hourly, total, driver) in [
        ("-c 4 --mem=4G -t 1-0", 4.0, 96.0, "cpus"),
        ("-c 4 --mem=8G -t 1-0", 4.0, 96.0, "cpus"),
        ("-c 4 --mem=8193M -t 1-0", 5.0, 120.0, "memory"),
        ("-c 4 --mem=32G -t 1-0", 16.0, 384.0, "memory"),
        ("-p standard -N 16 -t 12:00:00", 2048.0, 24576.0, "cpus"),
        ("-p small-g -G 2 -c 16 --mem=128G -t 1-0", 1.0, 24.0, "gpus"),
        ("-p small-g -G 1 -c 9 -t 1-0", 1.0, 24.0, "cpus"),
        ("-p small-g -G 1 --mem=129G -t 30", 1.5, 0.75, "memory"),
        ("-p node -N 3 -t 2:00:00", 3.0, 6.0, "nodes"),
        ("-p priority -c 2 --mem=45G", 3.0, 3.0, "memory"),
        ("-p priority -c 1 --mem=18G", 1.2, 1.2, "memory"),
        ("-p priority -G h100:2 -c 40", 300.0, 300.0, "gpus"),
        ("-p paid -G 2 -c 8 -t 10:00:00", 1.16, 11.6, "gpus"),
    ] {
        let cost = cost(&policy, options);
        assert_eq!(cost["per_hour"], json!([hourly, hourly]), "{options}");
        assert_eq!(cost["at_most"], total, "{options}");
        assert_eq!(cost["set_by"], driver, "{options}");
    }
}

#[test]
fn cost_reads_as_people_say_it() {
    let cases = [
        (
            "-c 8 -t 12:00:00",
            "8 core-hours for each hour it runs; 96 at most",
        ),
        ("-t 30", "1 core-hour for each hour it runs; 0.5 at most"),
        (
            "-c 2 -a 1-100%5 -t 6:00:00",
            "2 core-hours for each hour a task runs; 1,200 at most for all 100 tasks",
        ),
        ("-c 2 -a 7", "2 core-hours for each hour it runs; 2 at most"),
        (
            "--mem=6G",
            "3 core-hours for each hour it runs; 3 at most. Its memory counts the most",
        ),
        (
            "-p mixed --exclusive -t 120",
            "16 to 64 core-hours for each hour it runs; 128 at most",
        ),
        (
            "-p node -N 2 -t 10:00:00",
            "2 node-hours (CHF 5.38) for each hour it runs; 20 (CHF 53.80) at most",
        ),
        (
            "-p priority",
            "1 service unit ($0.0049) for each hour it runs; 1 ($0.0049) at most",
        ),
        (
            "-p priority -G 1 -t 100:00:00",
            "35 to 150 service units ($0.17 to $0.74) for each hour it runs; 15,000 ($73.50) at most",
        ),
        (
            "-p paid -c 10 -t 5:00:00",
            "€0.20 for each hour it runs; €1.00 at most (illustrative)",
        ),
        ("-p free", "Nothing"),
        (
            "-t $LIMIT",
            "1 core-hour for each hour it runs; the total turns on the value of `--time`",
        ),
        (
            "-a $TASKS",
            "1 core-hour for each hour a task runs; the total turns on the value of `--array`",
        ),
    ];
    reads(&policy("billing"), &cases);
}

#[test]
fn small_and_large_amounts_keep_their_meaning() {
    let euros = Unit::named("Euros");
    assert_eq!(euros.amount(1234567.5), "€1,234,567.50");
    assert_eq!(euros.amount(0.00002), "€0.00002");
    assert_eq!(euros.amount(0.0), "€0.00");
    assert_eq!(euros.amount(1e30), "over €1,000,000,000,000,000.00");
    assert_eq!(Unit::currency("SEK").amount(100.0), "SEK 100.00");
    assert_eq!(Unit::named("SU").amount(1.0), "1 SU");
    assert_eq!(Unit::named("credits").range(1.001, 1.002), "1 credit");
}

#[test]
fn without_a_tariff_the_cost_is_slurms_billing() {
    for (keys, options, words) in [
        (
            "billing = { cpu = 1.0, illustrative = true }",
            "",
            "1 core-hour for each hour it runs (illustrative); add `--time` to see the total",
        ),
        (
            "",
            "-c 8 -t 12:00:00",
            "8 core-hours for each hour it runs; 96 at most (Slurm's default billing)",
        ),
        (
            "billing = { cpu = 1.0 }",
            "-c 8",
            "8 core-hours for each hour it runs; add `--time` to see the total",
        ),
        (
            "billing = { cpu = 1.0 }\nmax_time = \"unlimited\"",
            "",
            "1 core-hour for each hour it runs; it has no time limit",
        ),
        (
            "billing = { cpu = 1.0 }\ndefault_time = { illustrative = \"2:00:00\" }",
            "",
            "1 core-hour for each hour it runs; 2 at most (illustrative)",
        ),
        (
            "billing = { cpu = 1.0, memory_gib = 0.25 }",
            "-c 4 --mem=8G -t 120",
            "6 billing-hours for each hour it runs; 12 at most",
        ),
        (
            "billing = { cpu = 1.0 }\nnodes = [{ cpus = 8, memory = \"8G\", threads_per_core = 2 }]",
            "-c 4 -t 60",
            "4 CPU-hours for each hour it runs; 4 at most",
        ),
    ] {
        reads(&with_partition(keys), &[(options, words)]);
    }
}

#[test]
fn a_tariff_can_count_slurms_billing_and_leaves_it_as_it_is() {
    let policy = with_partition(
        "billing = { cpu = 1.0, gpu = 30.0 }\nusage_factor = 0.5\n\
         cost = { unit = \"credits\", slice = { billing = 10 }, round_up = true, rate = 3 }",
    );
    let answer = answer(&policy, &pasted("sbatch -c 4 -G 1 -t 60 job.sh"));
    assert_eq!(answer["job"]["billing"], 34.0);
    // 34 begins a fourth slice: 4 * 3 * 0.5.
    assert_eq!(answer["cost"]["per_hour"], json!([6.0, 6.0]));
}

#[test]
fn the_total_of_a_list_is_that_of_its_dearest_partition() {
    let policy =
        inline_policy("[[partition]]\nname = \"a\"\nusage_factor = 3\n[[partition]]\nname = \"b\"");
    let cost = cost(&policy, "-p b,a -c 2 -t 4:00:00");
    assert_eq!(cost["per_hour"], json!([2.0, 6.0]));
    assert_eq!(cost["at_most"], 24.0);
}

const BY_NODE: &str = "cost = { unit = \"node-hours\", slice = { nodes = 1 } }";
const BY_MEMORY: &str = "cost = { unit = \"units\", slice = { cpus = 1, memory = \"2G\" } }";
const BY_TYPE: &str =
    "cost = { unit = \"units\", slice = { cpus = 1 }, gpu_rates = { a40 = 2, h100 = 5 } }";

#[test]
fn a_cost_that_cannot_be_worked_out_says_why() {
    let typed_weights = "billing = { gpu_types = [[\"a40\", 2.0]] }";
    for (keys, options, reason, words) in [
        ("", "--no-such-option", "does-not-run", "does not run"),
        ("", "--exclusive", "node-sizes", "does not give their size"),
        ("", "--mem=0", "node-sizes", "all their memory"),
        ("whole_nodes = true", "", "node-sizes", "whole nodes"),
        (BY_MEMORY, "--mem=0", "node-sizes", "all their memory"),
        (BY_MEMORY, "", "memory", "Add `--mem`"),
        (
            "billing = { memory_gib = 1.0 }",
            "",
            "memory",
            "Add `--mem`",
        ),
        (BY_MEMORY, "--mem=$SIZE", "open-value", "`--mem`"),
        (
            "max_mem_per_cpu = \"2G\"",
            "--mem=$SIZE",
            "open-value",
            "`--mem`",
        ),
        ("", "-c $CORES", "open-value", "`--cpus-per-task`"),
        ("", "-p $WHERE", "open-value", "`--partition`"),
        (BY_NODE, "-n 512", "node-count", "Add `--nodes`"),
        (BY_TYPE, "-G 1", "gpu-type", "`--gpus=TYPE:1`"),
        (typed_weights, "-G 1", "gpu-type", "`--gpus=TYPE:1`"),
        (BY_TYPE, "-G v100:1", "gpu-rate", "of type `v100`"),
        ("max_time = \"10\"", "-t 60", "does-not-run", "does not run"),
    ] {
        let cost = cost(&with_partition(keys), options);
        assert_eq!(cost["unknown"], reason, "{keys} {options}");
        assert_eq!(cost.get("per_hour"), None);
        has(text(&cost["summary"]), words);
    }
    let policy = policy("billing");
    assert_eq!(cost(&policy, "-p private")["unknown"], "partition");
    assert_eq!(cost(&policy, "-p small,private")["unknown"], "partition");
    assert_eq!(cost(&policy, "-p small,paid")["unknown"], "mixed-units");
}

#[test]
fn what_is_not_billed_need_not_be_known() {
    let either_type = format!("gpu_types = [\"a40\", \"h100\"]\n{BY_TYPE}");
    for (keys, options, least, most) in [
        ("", "-c 2 --mem=$SIZE", 2.0, 2.0),
        (BY_NODE, "-N 2 --exclusive --mem=0", 2.0, 2.0),
        (BY_NODE, "-n 8 --ntasks-per-node=2", 4.0, 4.0),
        (BY_NODE, "-N 2-5", 2.0, 5.0),
        // The two tasks may land on two nodes, with 8G on each.
        (BY_MEMORY, "-n 2 --mem=8G", 4.0, 8.0),
        (&either_type, "-G 2", 4.0, 10.0),
    ] {
        let cost = cost(&with_partition(keys), options);
        assert_eq!(cost["per_hour"], json!([least, most]), "{keys} {options}");
    }
}

#[test]
fn a_cost_without_the_jobs_gpus_says_so() {
    let of_one_type = "billing = { cpu = 1.0, gpu_types = [[\"a40\", 2.0]] }";
    for (keys, options, omits) in [
        ("", "-G 1", true),
        ("", "", false),
        ("billing = { cpu = 1.0 }", "-G 1", true),
        ("billing = { gpu = 1.0 }", "-G 1", false),
        (of_one_type, "-G a40:1", false),
        (of_one_type, "-G h100:1", true),
        (BY_MEMORY, "-G 1 --mem=1G", true),
        (BY_NODE, "-G 1", false),
        (BY_TYPE, "-G a40:1", false),
    ] {
        let cost = cost(&with_partition(keys), options);
        assert_eq!(cost["omits_gpus"], omits, "{keys} {options}");
        let says_so = text(&cost["summary"]).contains("leaves out its GPUs");
        assert_eq!(says_so, omits, "{keys} {options}");
    }
}

#[test]
fn the_terminal_gives_the_cost_or_the_reason() {
    let folder = Folder::with(&[
        ("known.sh", "#!/bin/bash\n#SBATCH -c 8 -t 12:00:00\ntrue\n"),
        ("unknown.sh", "#!/bin/bash\n#SBATCH -p private\ntrue\n"),
    ]);
    let check = |name| {
        folder.run(&format!(
            "check --policy $ROOT/tests/policies/billing.toml {name}"
        ))
    };
    has(
        &check("known.sh").out,
        "Cost: 8 core-hours for each hour it runs; 96 at most\n",
    );
    has(
        &check("unknown.sh").out,
        "Cost: Not known, since the policy does not describe",
    );
}

#[test]
fn a_tariff_that_makes_no_sense_is_an_error_at_its_line() {
    const FINE: &str = "unit = \"units\"\nslice = { cpus = 1 }";
    for (before, line, words) in [
        (FINE, "rate = -1", "from 0 up"),
        (FINE, "rate = nan", "from 0 up"),
        (FINE, "gpu_rate = inf", "from 0 up"),
        (FINE, "gpu_rates = { a100 = -2 }", "from 0 up"),
        (FINE, "price = 0.1", "go together"),
        (FINE, "gpus_on_top = true", "needs `gpu_rate`"),
        (FINE, "rond_up = true", "did you mean `round_up`"),
        ("unit = \"units\"", "slice = { cpus = 0 }", "above 0"),
        ("unit = \"units\"", "slice = { memory = \"0G\" }", "above 0"),
        ("unit = \"units\"", "slice = {}", "say what is counted"),
        (
            "unit = \"units\"\ngpu_rate = 1",
            "slice = { gpus = 1 }",
            "not both",
        ),
        ("slice = { cpus = 1 }", "unit = \" \"", "a plain name"),
        (
            "unit = \"euros\"\nslice = { cpus = 1 }\ncurrency = \"$\"",
            "price = 2",
            "money already",
        ),
    ] {
        for table in ["[cost]", "[[partition]]\nname = \"p\"\n[partition.cost]"] {
            let text = format!("format = 1\ncluster.name = \"C\"\n{table}\n{before}\n{line}");
            let error = file::parse(Path::new("c.toml"), &text)
                .unwrap_err()
                .to_string();
            has(&error, words);
            has(&error, &format!("c.toml:{}:", text.lines().count()));
        }
    }
    let unnamed = "format = 1\ncluster.name = \"C\"\ncost = { rate = 0 }";
    let error = file::parse(Path::new("c.toml"), unnamed).unwrap_err();
    has(&error.to_string(), "needs a `unit`");
}

#[test]
fn import_keeps_a_tariff_and_diff_does_not_report_it() {
    const CONF: &str = "ClusterName=hpc\nNodeName=cn[01-04] CPUs=64 RealMemory=250000\n\
        PartitionName=batch Nodes=cn[01-04] Default=YES MaxTime=1-0 TRESBillingWeights=CPU=2\n";
    const OF_CLUSTER: &str = "[cost]\nunit = \"core-hours\" # as invoiced\nslice = { cpus = 1 }\n";
    let of_partition = format!("{BY_TYPE}\n");
    let old = format!(
        "format = 1\n[cluster]\nname = \"C\"\n{OF_CLUSTER}[[partition]]\nname = \"batch\"\n{of_partition}"
    );
    let folder = Folder::with(&[("slurm.conf", CONF), ("c.toml", &old)]);
    let report = folder
        .ok("policy import slurm.conf --policy c.toml --write")
        .err;
    assert!(!report.contains("cost"), "{report}");
    for part in [OF_CLUSTER, &of_partition, "billing = { cpu = 2.0 }"] {
        has(&folder.read("c.toml"), part);
    }
    folder.ok("policy diff slurm.conf --policy c.toml");
}

#[test]
fn a_tariff_travels_to_the_browser() {
    let policies = [policy("billing")];
    assert_eq!(Policy::unpack(&Policy::pack(&policies)).unwrap(), policies);
}

#[test]
fn whole_nodes_from_a_rule_cost_as_much_as_those_that_are_asked_for() {
    let policy = parsed_policy(
        "format = 2\ncluster.name = \"C\"\ndefaults.partition = \"p\"\n\
         [[partition]]\nname = \"p\"\nnodes = [{ count = 4, cpus = 64, memory = \"250G\" }]\n\
         [[rule]]\nwhen = { nodes = { min = 2 } }\nthen = { set = { exclusive = true } }\n",
    );
    assert_eq!(
        cost(&policy, "-N 2 -t 60")["per_hour"],
        json!([128.0, 128.0])
    );
}
