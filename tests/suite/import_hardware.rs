//! What import makes of nodes and partitions.

use crate::import::{from_conf, imported, qos_rows, run_on};
use crate::support::*;
use clusterdocs::engine::policy::{Node, Selection};
use clusterdocs::engine::units::Memory;
use serde_json::json;

fn kinds(nodes: &str) -> Vec<Node> {
    let conf = format!("{nodes}\nPartitionName=p Nodes=ALL\nPartitionName=x AllowAccounts=smith");
    from_conf(&conf).partitions.remove(0).nodes
}

#[test]
fn what_the_system_keeps_is_taken_off() {
    let smt = "Sockets=2 CoresPerSocket=8 ThreadsPerCore=2";
    for (size, cpus, reserved, threads) in [
        (format!("{smt} CoreSpecCount=2"), 28, 4, 2),
        (format!("{smt} CpuSpecList=0-2,1,31"), 26, 6, 2),
        (format!("{smt} CPUs=16 CoreSpecCount=2"), 14, 2, 1),
        (format!("{smt} CPUTot=32 CPUEfctv=30"), 30, 2, 2),
        (format!("{smt} CPUs=30"), 32, 0, 2),
        (
            "Boards=2 SocketsPerBoard=2 CoresPerSocket=4".into(),
            16,
            0,
            1,
        ),
    ] {
        let node = &kinds(&format!(
            "NodeName=n1 {size} RealMemory=9000 MemSpecLimit=1000"
        ))[0];
        let got = (node.cpus, node.reserved_cpus, node.threads(), node.memory);
        assert_eq!(got, (cpus, reserved, threads, Memory(8000)), "{size}");
    }
}

#[test]
fn nodes_are_grouped_by_all_that_matters_in_slurms_order() {
    let nodes = kinds(
        "NodeName=DEFAULT CPUs=8 RealMemory=9000
         NodeName=n10 Features=b,a Weight=5
         NodeName=n11 Features=a,b
         NodeName=n9 TmpDisk=100
         NodeName=n12 Gres=gpu:a100:2(S:0,1),gpu:1g.10gb:7,shard:1K,nic:ib
         NodeName=n13 CPUs=99 State=FUTURE",
    );
    let [first, featured, with_gpus] = &nodes[..] else {
        panic!("{nodes:#?}")
    };
    assert_eq!(first.tmp_disk, Some(Memory(100)));
    assert_eq!(json!([first.features, first.gres]), json!([[], {}]));
    assert_eq!(
        json!([featured.count, featured.features]),
        json!([2, ["a", "b"]])
    );
    assert_eq!(with_gpus.gpus, 9);
    assert_eq!(
        json!(with_gpus.gpu_types),
        json!({ "a100": 2, "1g.10gb": 7 })
    );
    assert_eq!(json!(with_gpus.gres), json!({ "shard": 1024, "nic:ib": 1 }));
}

#[test]
fn private_features_are_left_out_and_marked() {
    let nodes = kinds("NodeName=n1 Features=n1,ib\nNodeName=n2 Features=smith_2024,ib");
    let [node] = &nodes[..] else {
        panic!("{nodes:#?}")
    };
    assert_eq!(json!(node.features), json!(["ib"]));
    assert_eq!(node.unchecked, ["WithheldFeatures"]);
}

#[test]
fn what_an_admin_typed_about_a_node_is_no_key() {
    let policy = imported(&["NodeName=n1 CPUTot=8 RealMemory=4096\n   \
                             Reason=ask smith=now RealMemory=1\n\
                             PartitionName=p Nodes=n1 TotalCPUs=8"]);
    let node = &policy.partitions[0].nodes[0];
    assert_eq!((node.memory, node.unchecked.len()), (Memory(4096), 0));
}

#[test]
fn a_value_that_cannot_be_read_is_an_error_at_its_line() {
    for line in [
        "NodeName={{ nodes }} CPUs=4",
        "{% if gpus %}",
        "NodeName=n1 CPUs=$CPUS",
        "NodeName=n1 RealMemory=250G",
        "NodeName=n1 Gres=gpu:a100:four",
        "PartitionName=p MaxNodes=many",
        "PartitionName=p MaxTime=2d",
        "PartitionName=p TRESBillingWeights=CPU=one",
        "MaxArraySize=@SIZE@",
        "DefMemPerCPU=lots",
        "EnforcePartLimits=SOME",
    ] {
        let run = run_on(&[&format!("ClusterName=c\n{line}\n")], "policy import", "");
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{line}");
        has(&run.err, "source0:2");
    }
}

#[test]
fn a_partition_without_its_own_memory_limit_has_the_clusters() {
    let policy = from_conf(
        "MaxMemPerCPU=4000\nDefCpuPerGPU=3\nPartitionName=a\nPartitionName=b MaxMemPerNode=9000",
    );
    let limits = policy.partitions.iter();
    let limits: Vec<_> = limits
        .map(|one| (one.max_mem_per_cpu, one.max_mem_per_node))
        .collect();
    assert_eq!(
        limits,
        [(Some(Memory(4000)), None), (None, Some(Memory(9000)))]
    );
    assert_eq!(policy.defaults.cpus_per_gpu.unwrap().value, 3);
    assert_eq!(policy.defaults.mem_per_node.unwrap().value, Memory(0));
}

#[test]
fn selection_follows_the_plugin_and_its_parameters() {
    for (plugin, parameters, selection, ignores_memory) in [
        ("linear", "", Selection::Nodes, true),
        ("linear", "CR_Memory", Selection::Nodes, false),
        ("cons_tres", "", Selection::Cores, false),
        ("cons_tres", "CR_CPU", Selection::Cpus, true),
        ("cons_tres", "cr_socket_memory", Selection::Sockets, false),
    ] {
        let conf =
            format!("ClusterName=c\nSelectType=select/{plugin}\nSelectTypeParameters={parameters}");
        let slurm = from_conf(&conf).slurm;
        let got = (slurm.selection, slurm.ignores_memory);
        assert_eq!(got, (Some(selection), ignores_memory), "{conf}");
    }
}

#[test]
fn whole_nodes_are_read_in_the_spelling_of_each_release() {
    for setting in [
        "Shared=EXCLUSIVE",
        "OverSubscribe=EXCLUSIVE",
        "Exclusive=NODE OverSubscribe=NO",
    ] {
        let policy = from_conf(&format!("PartitionName=p {setting}"));
        assert!(policy.partitions[0].whole_nodes, "{setting}");
    }
}

#[test]
fn relative_limits_are_shares_of_their_partition_or_of_the_cluster() {
    let conf = "NodeName=n[1-3] CPUs=10 RealMemory=1000\nPartitionName=p Nodes=n1 QOS=part";
    let qos = qos_rows(&[
        "Name=part Flags=Relative MaxTRESPU=cpu=55 MaxJobsPU=50",
        "Name=whole Flags=Relative MaxTRES=cpu=50,mem=10M,node=200,billing=5",
    ]);
    let policy = imported(&[conf, &qos]);
    let (part, whole) = (&policy.qos[0], &policy.qos[1]);
    assert_eq!(
        json!([part.per_user.cpus, part.per_user.running]),
        json!([5, 50])
    );
    let job = &whole.per_job;
    assert_eq!(
        json!([job.cpus, job.memory, job.nodes, job.billing]),
        json!([15, "300M", 3, null])
    );
    assert_eq!(whole.unchecked, ["RelativeLimits"]);
}

#[test]
fn partitions_under_one_pattern_mark_what_differs() {
    let conf = "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\nNodeName=n1
                PartitionName=own_ab AllowAccounts=ab Nodes=n1 MaxTime=60 MaxNodes=1 QOS=ab
                PartitionName=own_cd AllowAccounts=cd Nodes=n1 MaxTime=60 PriorityTier=2";
    let run = run_on(&[conf], "policy import --publish own_{account}", "");
    let pattern = &parsed_policy(&run.out).partitions[0];
    assert_eq!(
        json!([pattern.max_time, pattern.max_nodes]),
        json!(["01:00:00", null])
    );
    assert_eq!(json!(pattern.preemption)["mode"], "unknown");
    assert_eq!(pattern.unchecked, ["VaryingFigures", "VaryingQOS"]);
}

#[test]
fn a_pattern_takes_only_the_withheld_partitions_of_accounts() {
    let conf = "PartitionName=p_main Default=YES
                PartitionName=p_ab AllowAccounts=ab MaxTime=60
                PartitionName=p_test Hidden=YES MaxTime=5";
    let policy = parsed_policy(&run_on(&[conf], "policy import --publish p_{account}", "").out);
    let partitions = policy.partitions.iter();
    let partitions: Vec<_> = partitions.map(|one| &one.name).collect();
    assert_eq!(partitions, ["p_main", "p_{account}"]);
    assert_eq!(json!(policy.partitions[1].max_time), "01:00:00");
    assert_eq!(json!(policy.defaults.partition), "p_main");

    let bare = run_on(&[conf], "policy import --publish {account}", "");
    assert_eq!(bare.status, 2);
    has(&bare.err, "fits every name");
}

#[test]
fn many_nodes_that_differ_a_little_in_memory_are_one_kind() {
    let node = |n| format!("NodeName=n{n} CPUs=8 RealMemory={}\n", 190_000 + n);
    let nodes: String = (1..=100).map(node).collect();
    let policy = from_conf(&format!(
        "{nodes}NodeName=n200 CPUs=8 RealMemory=64000\nPartitionName=p Nodes=ALL Default=YES"
    ));
    let kinds = policy.partitions[0].nodes.iter();
    let kinds: Vec<_> = kinds.map(|kind| (kind.count, kind.memory.0)).collect();
    assert_eq!(kinds, [(Some(100), 190_100), (Some(1), 64_000)]);
    for (job, verdict) in [
        ("--mem=190100", "runs"),
        ("--mem=190101", "refused"),
        ("-N 2 --mem=190050", "depends"),
        ("-N 2 --mem=190100", "depends"),
        ("-N 2 --mem=180000", "runs"),
        ("-N 2 --mem=0", "runs"),
        ("-N 2", "runs"),
    ] {
        assert_eq!(answer(&policy, &pasted(job))["verdict"], verdict, "{job}");
    }
}

#[test]
fn diff_names_only_what_changed_about_the_nodes() {
    let conf = "NodeName=n1 CPUs=4\nNodeName=n2 CPUs=8 Features=ib\nPartitionName=p Nodes=ALL";
    let policy = run_on(&[conf], "policy import", "").out;
    let diff = |conf: &str| run_on(&[conf], "policy diff --policy p.toml", &policy).out;
    assert_eq!(
        diff(&conf.replace("=ib", "=opa")).trim(),
        "partition p, nodes of kind 2: features is [ib] in the policy, but [opa] on the cluster"
    );
    let added = diff(&format!("NodeName=n3 CPUs=16\n{conf}"));
    has(&added, "cpus 16");
    assert!(!added.contains("cpus 8"), "{added}");
    has(&diff(&conf.replace("n1", "n3")), "order");
}
