//! What import makes of preemption. The rules are those of Slurm's two `preempt` plugins.

use crate::import::{association_rows, imported, qos_rows, run_on};
use crate::support::*;
use clusterdocs::engine::policy::{Policy, Preemption};
use serde_json::json;

const TIERS: &str = "\
NodeName=n[1-3]
PartitionName=low Nodes=n[1-2] GraceTime=60
PartitionName=apart Nodes=n3
PartitionName=safe Nodes=n1 PreemptMode=OFF
PartitionName=paused Nodes=n1 PreemptMode=SUSPEND
PartitionName=top Nodes=n1 PriorityTier=5 Hidden=YES
";
const BY_QOS: &str = "PreemptType=preempt/qos\nPreemptMode=REQUEUE\nPartitionName=p\n";

fn users() -> String {
    association_rows(&["Account=geo User=ann QOS=normal,low,cheap,rivals,unlisted"])
}

fn mode(preemption: &Option<Preemption>) -> &'static str {
    preemption.as_ref().map_or("none", |some| some.mode.label())
}

fn of_partitions(policy: &Policy) -> Vec<&'static str> {
    policy
        .partitions
        .iter()
        .map(|one| mode(&one.preemption))
        .collect()
}

fn of_qos(policy: &Policy) -> Vec<&'static str> {
    policy.qos.iter().map(|one| mode(&one.preemption)).collect()
}

#[test]
fn a_partition_yields_only_to_a_higher_tier_on_its_nodes() {
    let settings = "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\nPreemptExemptTime=10";
    let policy = imported(&[settings, TIERS]);
    assert_eq!(
        of_partitions(&policy),
        ["requeue", "none", "none", "suspend"]
    );
    let low = json!(policy.partitions[0].preemption);
    assert_eq!(
        [&low["grace"], &low["exempt_time"]],
        ["00:01:00", "00:10:00"]
    );
    assert_eq!(of_partitions(&imported(&[TIERS])), ["none"; 4]);
}

#[test]
fn a_qos_yields_to_those_that_list_it_and_within_itself() {
    let qos = qos_rows(&[
        "Name=normal Preempt=low,cheap,normal PreemptMode=cluster",
        "Name=low PreemptMode=cluster GraceTime=00:00:30 PreemptExemptTime=00:05:00",
        "Name=cheap PreemptMode=cancel",
        "Name=rivals PreemptMode=within,cancel",
        "Name=unlisted PreemptMode=cancel",
    ]);
    let policy = imported(&[BY_QOS, &qos, &users()]);
    assert_eq!(of_partitions(&policy), ["none"]);
    assert_eq!(
        of_qos(&policy),
        ["none", "requeue", "cancel", "cancel", "none"]
    );
    let low = json!(policy.qos[1]);
    assert_eq!(
        [&low["preemption"]["grace"], &low["exempt_time"]],
        ["00:00:30", "00:05:00"]
    );

    let all_within = imported(&[&BY_QOS.replace("=REQUEUE", "=WITHIN,REQUEUE"), &qos]);
    assert_eq!(
        of_qos(&all_within),
        ["requeue", "requeue", "cancel", "cancel", "cancel"]
    );
}

#[test]
fn jobs_that_must_share_cpus_under_gang_are_suspended() {
    let policy = imported(&["PreemptMode=GANG
                             PartitionName=shared OverSubscribe=FORCE
                             PartitionName=alone OverSubscribe=FORCE:1"]);
    assert_eq!(of_partitions(&policy), ["suspend", "none"]);
}

#[test]
fn what_the_sources_do_not_show_is_unknown() {
    let config =
        "PreemptType = preempt/partition_prio\nPreemptMode = CANCEL\nSLURM_VERSION = 24.11.5";
    let partition = "PartitionName=p Nodes=n1 PreemptMode=CANCEL TotalCPUs=1";
    let node = "NodeName=n1 CPUTot=1 Partitions=p,other";
    for sources in [
        &[BY_QOS][..],
        &[BY_QOS, "Name|Priority\nnormal|0\n"],
        &[BY_QOS, "Name|Priority|Preempt\nnormal|0|\nhigh|9|normal\n"],
        &[partition],
        &[config, partition, node],
    ] {
        assert_eq!(
            of_partitions(&imported(sources)),
            ["unknown"],
            "{sources:?}"
        );
    }
    assert_eq!(of_partitions(&imported(&[config, partition])), ["none"]);
}

#[test]
fn fuller_sources_settle_what_was_unknown_and_fewer_do_not_unsettle_it() {
    let conf = format!("JobSubmitPlugins=lua\nAccountingStorageEnforce=qos\n{BY_QOS}");
    let qos = qos_rows(&["Name=normal Preempt=low", "Name=low"]);
    let vague = run_on(&[&conf], "policy import", "").out;
    let settled = run_on(
        &[&conf, &qos, &users()],
        "policy import --policy p.toml",
        &vague,
    )
    .out;
    assert_eq!(of_partitions(&parsed_policy(&settled)), ["none"]);
    let diff = run_on(&[&conf], "policy diff --policy p.toml", &settled);
    assert_eq!(diff.status, 0, "{}", diff.out);
}

#[test]
fn where_jobs_may_choose_to_share_cpus_under_gang_the_mode_is_unknown() {
    let partitions = "PartitionName=a OverSubscribe=YES:2
                      PartitionName=b Shared=yes
                      PartitionName=c OverSubscribe=YES:1";
    let policy = imported(&["PreemptMode=GANG", partitions]);
    assert_eq!(of_partitions(&policy), ["unknown", "unknown", "none"]);
    assert_eq!(of_partitions(&imported(&[partitions])), ["none"; 3]);
}
