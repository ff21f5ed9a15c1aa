//! What import makes of QOS and associations, and what it keeps private.

use crate::import::{association_rows, from_conf, imported, qos_rows, run_on};
use crate::support::*;
use clusterdocs::engine::policy::{Accounts, Policy};
use serde_json::{Value, json};

const CONF: &str = "\
ClusterName=c
AccountingStorageEnforce=limits,qos
NodeName=n1 CPUs=64 RealMemory=64000
PartitionName=main Nodes=n1 Default=YES
";

fn with_users(users: &[&str]) -> Policy {
    let qos = qos_rows(&["Name=normal", "Name=std", "Name=long"]);
    let mut rows = vec![
        "Account=root QOS=normal",
        "Account=root User=root QOS=normal",
    ];
    rows.extend(users);
    imported(&[CONF, &qos, &association_rows(&rows)])
}

#[test]
fn a_default_qos_is_published_only_where_it_is_everyones() {
    let defaults = |users: &[&str]| {
        let policy = with_users(users);
        let for_some = policy.qos.iter().filter(|qos| qos.default_for_some);
        json!([
            policy.defaults.qos,
            for_some.map(|qos| &qos.name).collect::<Vec<_>>()
        ])
    };
    let named = "Account=geo User=ann QOS=std,long DefQOS=std";
    assert_eq!(
        defaults(&[named, "Account=bio User=bob QOS=std"]),
        json!(["std", []])
    );
    let falls_back = "Account=bio User=bob QOS=std,normal";
    assert_eq!(
        defaults(&[named, falls_back]),
        json!([null, ["normal", "std"]])
    );
    let root = "Account=root QOS=normal DefQOS=std";
    assert_eq!(defaults(&[root, named, falls_back]), json!(["std", []]));
    let elsewhere = "Cluster=other Account=bio User=bob QOS=long";
    assert_eq!(
        defaults(&[&format!("Cluster=c {named}"), elsewhere]),
        json!(["std", []])
    );
}

#[test]
fn only_a_qos_that_some_lack_is_asked_about() {
    let policy = with_users(&[
        "Account=geo User=ann QOS=normal,long,std",
        "Account=bio User=bob QOS=normal,long",
        "Account=art User=cat QOS=normal",
    ]);
    let qos: Vec<Value> = policy
        .qos
        .iter()
        .map(|qos| json!([qos.name, qos.access]))
        .collect();
    let expected = json!([["normal", null], ["long", "qos-long"], ["withheld-1", null]]);
    assert_eq!(json!(qos), expected);
}

#[test]
fn enforcement_has_what_each_word_implies() {
    for (words, enforces) in [
        ("nosteps", json!([])),
        ("qos", json!(["associations", "qos"])),
        ("safe", json!(["associations", "limits", "safe"])),
        ("all", json!(["associations", "limits", "qos", "safe"])),
    ] {
        let slurm = from_conf(&format!("ClusterName=c\nAccountingStorageEnforce={words}")).slurm;
        assert_eq!(json!(slurm.enforces), enforces, "{words}");
    }
    assert_eq!(
        from_conf("ClusterName=c").slurm.accounts,
        Accounts::Unchecked
    );
    let with_database =
        from_conf("ClusterName=c\nAccountingStorageType=accounting_storage/slurmdbd");
    assert_eq!(with_database.slurm.accounts, Accounts::Assumed);
}

fn private_sources() -> [String; 3] {
    let conf = format!(
        "{CONF}PartitionName=capped Nodes=n1 QOS=zebra_cap AllowQos=normal,zebra_a,zebra_b
         PartitionName=other Nodes=n1 DenyQos=zebra_c
         Licenses=zebra_tool:2\nPreemptType=preempt/qos\nPreemptMode=CANCEL
         NodeName=n1 CPUs=64 RealMemory=64000 Features=zebra"
    );
    let qos = qos_rows(&[
        "Name=normal Preempt=zebra_c",
        "Name=zebra_cap MaxTRES=cpu=4",
        "Name=zebra_a MaxWall=60",
        "Name=zebra_b MaxWall=60",
        "Name=zebra_c MaxWall=60",
    ]);
    [
        conf,
        qos,
        association_rows(&["Account=zebra User=ann QOS=normal,zebra_a"]),
    ]
}

#[test]
fn a_withheld_qos_keeps_its_limits_preemption_and_places() {
    let [conf, qos, associations] = private_sources();
    let text = run_on(&[&conf, &qos, &associations], "policy import", "").out;
    assert!(!text.contains("zebra"), "{text}");
    let policy = parsed_policy(&text);
    let (capped, other) = (&policy.partitions[1], &policy.partitions[2]);
    let qos = |name: &String| json!(policy.find_qos(name).unwrap());
    assert_eq!(
        qos(capped.limits_qos.as_ref().unwrap())["per_job"]["cpus"],
        4
    );
    let [_, allowed] = capped.allow_qos.as_deref().unwrap() else {
        panic!("{text}")
    };
    assert_eq!(qos(allowed)["max_time"], "01:00:00");
    assert_eq!(qos(&other.deny_qos[0])["preemption"]["mode"], "cancel");
    assert_eq!(policy.qos.iter().filter(|qos| qos.withheld).count(), 3);
    assert!(policy.cluster.all_qos_listed);
    assert_eq!(
        answer(&policy, &pasted("-p capped -c 5 --mem=1G"))["verdict"],
        "never-starts"
    );
}

#[test]
fn importing_again_without_the_associations_reveals_and_loses_nothing() {
    let [conf, qos, associations] = private_sources();
    let conf = conf + "\nPartitionName=zebra_own Nodes=n1";
    let first = run_on(&[&conf, &qos, &associations], "policy import", "").out;
    for fewer in [&[&*conf][..], &[&conf, &qos], &[&qos]] {
        assert_eq!(
            run_on(fewer, "policy import --policy p.toml", &first).out,
            first
        );
    }
}

#[test]
fn beyond_sixteen_stand_ins_the_rest_are_unchecked() {
    let rows: Vec<String> = (1..=40)
        .map(|n| format!("Name=zebra_{n} MaxWall={n}"))
        .collect();
    let qos = qos_rows(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let associations = association_rows(&["Account=zebra User=ann QOS=normal"]);
    let policy = imported(&[CONF, &qos, &associations]);
    let stand_ins: Vec<_> = policy.qos.iter().filter(|qos| qos.withheld).collect();
    assert_eq!(stand_ins.len(), 16);
    assert_eq!(stand_ins[15].unchecked, ["WithheldLimits"]);
    assert!(!policy.cluster.all_qos_listed);
}

const TREE: [&str; 7] = [
    "Account=root GrpTRES=node=9",
    "Account=science ParentName=root GrpTRES=cpu=500",
    "Account=geo ParentName=science GrpTRES=cpu=96",
    "Account=bio ParentName=root GrpTRES=cpu=96",
    "Account=geo User=ann QOS=normal MaxWall=1-00:00:00 MaxTRES=cpu=8",
    "Account=geo User=bob QOS=normal MaxWall=1-00:00:00 MaxTRES=cpu=8",
    "Account=bio User=cat QOS=normal MaxWall=1-00:00:00",
];

#[test]
fn a_limit_has_a_fact_unless_everyone_has_it() {
    let policy = imported(&[CONF, &association_rows(&TREE)]);
    let quotas = policy.quotas.iter().map(|quota| {
        let (group, job) = (quota.per_group.in_words(), quota.per_job.in_words());
        json!([quota.fact, quota.of_parent, group, job, quota.max_time])
    });
    let expected = json!([
        [null, false, "96 CPUs", null, "1-00:00:00"],
        [null, true, "9 nodes", null, null],
        ["quota-1", true, "500 CPUs", null, null],
        ["quota-2", false, null, "8 CPUs", null],
    ]);
    assert_eq!(json!(quotas.collect::<Vec<_>>()), expected);
}

#[test]
fn many_different_limits_give_few_questions() {
    let row = |n| format!("Account=a{n} User=u QOS=normal MaxTRES=cpu={n}");
    let rows: Vec<String> = (1..=100).map(row).collect();
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    let policy = imported(&[CONF, &association_rows(&rows)]);
    assert_eq!(policy.facts.len(), 16);
    assert_eq!(policy.quotas[0].unchecked, ["OtherLimits"]);
}

#[test]
fn a_changed_limit_is_replaced_under_a_new_fact_and_a_hand_written_quota_stays() {
    let associations = association_rows(&TREE);
    let by_hand = "\n[[fact]]\nname = \"course\"\nquestion = \"In a course?\"\n\
                   [[quota]]\nfact = \"course\" # ours\nper_job = { gpus = 1 }\n";
    let first = run_on(&[CONF, &associations], "policy import", "").out + by_hand;
    let changed = associations.replace("cpu=500", "cpu=400");
    let diff = run_on(&[CONF, &changed], "policy diff --policy p.toml", &first);
    assert_eq!(diff.out.lines().count(), 2, "{}", diff.out);
    has(
        &diff.out,
        "per_group cpus 500) is in the policy, but not on the cluster",
    );

    let second = run_on(&[CONF, &changed], "policy import --policy p.toml", &first).out;
    has(&second, "fact = \"course\" # ours");
    let facts = parsed_policy(&second).facts;
    let facts: Vec<&str> = facts.iter().map(|fact| &*fact.name).collect();
    assert_eq!(facts, ["quota-2", "course", "quota-3"]);
}

#[test]
fn no_row_of_a_qos_is_lost() {
    let policy = imported(&[CONF, "Name|MaxWall\nnormal|\nlong|7-00:00:00\n"]);
    assert_eq!(policy.qos.len(), 2);
    let run = run_on(&[CONF, "Name|MaxWall|Flags\nlong|7\n"], "policy import", "");
    assert_eq!(run.status, 2, "{}", run.out);
}

#[test]
fn a_private_resource_keeps_its_figures_and_a_job_that_names_it_is_not_refused() {
    let conf = format!(
        "{CONF}GresTypes=gpu,zebra_fpga\nLicenses=zebra_tool:2\nDefMemPerCPU=100
         NodeName=n2 CPUs=8 RealMemory=9000 Gres=gpu:zebra_h100:4,zebra_fpga:1
         NodeName=n3 CPUs=8 RealMemory=9000 Gres=gpu:a100:1,gpu:zebra_l4:1
         PartitionName=accel Nodes=n[2-3] TRESBillingWeights=GRES/gpu:zebra_h100=9,License/zebra_tool=2
         PartitionName=own Nodes=n2 QOS=least"
    );
    let qos = qos_rows(&[
        "Name=normal MaxTRES=gres/gpu:zebra_h100=2,license/zebra_tool=1",
        "Name=least Flags=DenyOnLimit MinTRES=gres/gpu:zebra_h100=1",
    ]);
    let associations = association_rows(&[
        "Account=zebra GrpTRES=gres/gpu:zebra_h100=3,gres/zebra_fpga=1",
        "Account=zebra User=ann QOS=normal",
        "Account=bio User=bob QOS=normal",
    ]);
    let text = run_on(&[&conf, &qos, &associations], "policy import", "").out;
    assert!(!text.contains("zebra"), "{text}");
    let policy = parsed_policy(&text);
    let accel = &policy.partitions[1];
    assert_eq!(
        Vec::from_iter(accel.nodes[0].typed_gpus()),
        [("withheld-1", 4)]
    );
    assert_eq!(
        accel.billing.as_ref().unwrap().gpu_types,
        [("withheld-1".into(), 9.0)]
    );
    assert_eq!(policy.qos[0].per_job.other["gres/gpu:withheld-1"], 2);
    for (job, verdict) in [
        ("-p accel --gres=gpu:4", "runs"),
        ("-p accel --gres=gpu:a100:1", "runs"),
        ("-p accel --gres=gpu:5", "refused"),
        ("-p main --gres=gpu:zebra_h100:1", "refused"),
        ("-p accel --gres=gpu:zebra_h100:3", "depends"),
        ("-p accel --gres=gpu:withheld-1:1", "depends"),
        ("-p accel --gres=zebra_fpga:1", "depends"),
        ("-p accel -L zebra_tool:2", "depends"),
        ("-p own --gres=gpu:zebra_h100:1", "depends"),
    ] {
        assert_eq!(answer(&policy, &pasted(job))["verdict"], verdict, "{job}");
    }
    for fewer in [&[&*conf][..], &[&conf, &qos], &[&qos]] {
        let again = run_on(fewer, "policy import --policy p.toml", &text);
        assert!(
            again.status == 0 && !again.out.contains("zebra"),
            "{}",
            again.out
        );
    }
}

#[test]
fn what_single_users_have_is_no_question_and_their_own_rows_settle_it() {
    let ann = "Account=geo User=ann QOS=normal";
    let associations = association_rows(&[
        "Account=geo",
        "Account=bio GrpTRESMins=cpu=600",
        ann,
        "Account=geo User=bob Partition=main QOS=normal MaxJobs=0",
        "Account=bio User=cat QOS=normal MaxJobs=0",
    ]);
    let text = run_on(&[CONF, &associations], "policy import", "").out;
    let facts = parsed_policy(&text).facts;
    let questions: Vec<&str> = facts.iter().map(|fact| &*fact.question).collect();
    assert_eq!(
        questions,
        ["Is your account limited to 600 CPU-minutes as a budget (`GrpTRESMins`)?"]
    );

    let folder = Folder::with(&[
        ("p.toml", &text),
        ("mine", &association_rows(&[ann])),
        ("job.sh", "#!/bin/bash\n#SBATCH -t 5\n./simulate\n"),
    ]);
    let without = folder.ok("check job.sh --policy p.toml").out;
    let with = folder.ok("check job.sh --policy p.toml --assoc mine").out;
    assert_eq!(without.matches("the limits of").count(), 1, "{without}");
    for words in ["confined", "single users"] {
        has(&without, words);
        assert!(!with.contains(words), "{with}");
    }
}

#[test]
fn a_table_of_qos_reads_the_same_between_tabs() {
    let recorded = |name: &str| data(&format!("clusters/seed0023-slurm24.11-200/{name}"));
    let folder = Folder::with(&[
        ("slurm.conf", &recorded("slurm.conf")),
        ("bars", &recorded("qos.txt")),
        ("tabs", &recorded("qos.txt").replace('|', "\t")),
    ]);
    let with_bars = folder.ok("policy import slurm.conf bars --publish *").out;
    has(&with_bars, "name = \"low\"");
    assert_eq!(
        folder.ok("policy import slurm.conf tabs --publish *").out,
        with_bars
    );
}

/// Slurm 26.05 answered "Invalid qos specification", though it enforced no grants.
#[test]
fn no_job_may_name_a_relative_qos_that_is_a_partitions() {
    let conf = "AccountingStorageType=accounting_storage/slurmdbd\nNodeName=n[1-2] CPUs=8\nPartitionName=p Nodes=n[1-2] Default=YES QOS=half";
    let relative = |name| format!("Name={name} Flags=Relative MaxTRESPU=cpu=50");
    let policy = imported(&[
        conf,
        &qos_rows(&["Name=normal", &relative("half"), &relative("own")]),
    ]);
    let verdict =
        |qos| answer(&policy, &pasted(&format!("sbatch -q {qos} job.sh")))["verdict"].clone();
    assert_eq!(verdict("half"), "refused");
    assert_ne!(verdict("own"), "refused");
}
