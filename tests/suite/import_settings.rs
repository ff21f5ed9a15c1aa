//! Import drops no setting silently, and `policy diff` sees all that it reads.

use crate::import::{from_conf, imported, qos_rows, run_on};
use crate::support::*;
use clusterdocs::admin::{Survey, file};
use clusterdocs::engine::policy::unmodelled::{Scope, Stake, look_up};
use std::path::Path;
use walkdir::WalkDir;

const OUTPUTS: [&str; 5] = ["config", "partitions", "nodes", "qos", "assoc"];
const RELEASES: [&str; 3] = ["22.05", "24.11", "26.05"];

fn recorded(release: &str) -> [String; 5] {
    OUTPUTS.map(|name| data(&format!("imports/slurm-{release}/{name}.txt")))
}

fn is_read_by_import(path: &Path) -> bool {
    let name = path.file_name().unwrap().to_str().unwrap();
    name == "slurm.conf"
        || OUTPUTS.iter().any(|output| name == format!("{output}.txt"))
        || (name.starts_with("scontrol-show-") && !name.starts_with("scontrol-show-job-"))
        || name.starts_with("sacctmgr-show-")
}

#[test]
fn every_recorded_key_and_flag_is_classed() {
    let (mut survey, mut count) = (Survey::default(), 0);
    for entry in WalkDir::new(root().join("tests/data")) {
        let path = entry.unwrap().into_path();
        if is_read_by_import(&path) {
            survey = Survey::default();
            survey.read_file(&path).unwrap();
            let unclassed = survey.unclassed();
            assert!(
                unclassed.is_empty(),
                "settings.txt lacks {unclassed:?} of {path:?}"
            );
            count += 1;
        }
    }
    assert!(count >= OUTPUTS.len() * RELEASES.len());

    let novel = "Novel=1\nPriorityFlags=MAX_TRES,NOVEL";
    survey.read("slurm.conf".as_ref(), novel).unwrap();
    assert_eq!(
        Vec::from_iter(survey.unclassed()),
        ["Novel", "PriorityFlags=NOVEL"]
    );
}

#[test]
fn an_ordinary_cluster_has_nothing_unchecked_that_could_stop_a_job() {
    for release in RELEASES {
        let policy = imported(&recorded(release).each_ref().map(String::as_str));
        assert_eq!(policy.version().to_string(), release);
        let mut lists = vec![(Scope::Cluster, &policy.slurm.unchecked)];
        lists.extend(policy.qos.iter().map(|one| (Scope::Qos, &one.unchecked)));
        lists.extend(
            policy
                .quotas
                .iter()
                .map(|one| (Scope::Association, &one.unchecked)),
        );
        for partition in &policy.partitions {
            lists.push((Scope::Partition, &partition.unchecked));
            lists.extend(
                partition
                    .nodes
                    .iter()
                    .map(|one| (Scope::Node, &one.unchecked)),
            );
        }
        for (scope, names) in lists {
            for name in names {
                let stake = look_up(scope, name).stake;
                assert!(matches!(stake, Stake::NoJob | Stake::OwnRows), "{name}");
            }
        }
    }
}

#[test]
fn what_is_set_and_not_modelled_is_listed_at_its_scope_without_its_value() {
    let conf = "JobSubmitPlugins=lua\nMaxTasksPerNode=512\nVSizeFactor=0\nOverTimeLimit=UNLIMITED
                SchedulerParameters=bf_continue,max_array_tasks=10,novel=zebra
                NodeName=n1 RestrictedCoresPerGPU=2 Weight=3
                PartitionName=p Nodes=n1 AllocNodes=zebra1 Novel=zebra Idle=NO MaxCPUsPerSocket=UNLIMITED";
    let qos = qos_rows(&["Name=normal Flags=NoDecay,Novel UsageThres=0.5"]);
    let text = run_on(&[conf, &qos], "policy import", "").out;
    assert!(!text.contains("zebra"), "{text}");
    let policy = parsed_policy(&text);
    let expected = [
        "JobSubmitPlugins",
        "OverTimeLimit",
        "SchedulerParameters=max_array_tasks",
        "SchedulerParameters=novel",
        "UnseenAssociations",
    ];
    assert_eq!(policy.slurm.unchecked, expected);
    assert_eq!(policy.partitions[0].unchecked, ["AllocNodes", "Novel"]);
    assert_eq!(
        policy.partitions[0].nodes[0].unchecked,
        ["RestrictedCoresPerGPU"]
    );
    assert_eq!(policy.qos[0].unchecked, ["Flags=Novel", "UsageThres"]);
}

#[test]
fn a_submit_plugin_is_named_in_plain_words_and_an_unknown_limit_could_stop_a_job() {
    let policy = from_conf("ClusterName=c\nCliFilterPlugins=lua");
    let plugin = look_up(Scope::Cluster, &policy.slurm.unchecked[0]);
    assert_eq!(
        (&*plugin.words, plugin.stake),
        ("the site's submit plugin", Stake::NoJob)
    );
    let novel = look_up(Scope::Qos, "Novel");
    assert_eq!(
        (&*novel.words, novel.stake),
        ("the setting `Novel`", Stake::AnyJob)
    );
}

#[test]
fn diff_sees_a_change_in_each_source() {
    let sources = recorded("24.11");
    let diff = |sources: &[String; 5], policy: &str| {
        let sources = sources.each_ref().map(String::as_str);
        run_on(&sources, "policy diff --policy p.toml", policy)
    };
    let policy = run_on(&sources.each_ref().map(String::as_str), "policy import", "").out;
    assert_eq!(diff(&sources, &policy).status, 0);
    for (source, old, new, key) in [
        (
            0,
            "JobSubmitPlugins        = (null)",
            "JobSubmitPlugins = lua",
            "unchecked",
        ),
        (
            0,
            "Licenses                = ",
            "Licenses = novel:1,",
            "licences.novel",
        ),
        (1, "ReqResv=NO", "ReqResv=YES", "needs_reservation"),
        (1, "AllowAccounts=ALL", "AllowAccounts=one", "access"),
        (2, "TmpDisk=", "TmpDisk=1", "nodes"),
        (3, "|Relative|", "||", "per_user.cpus"),
        (
            4,
            "\ncentre|root|||1|||",
            "\ncentre|root|||1|||cpu=7",
            "the quota",
        ),
    ] {
        let mut changed = sources.clone();
        has(&changed[source], old);
        changed[source] = changed[source].replace(old, new);
        let run = diff(&changed, &policy);
        assert_eq!(run.status, 1, "{new}: {}", run.err);
        has(&run.out, key);
    }
}

#[test]
fn keys_that_contradict_each_other_are_errors() {
    let node = |keys| {
        format!("[[partition]]\nname = 'p'\nnodes = [{{ cpus = 1, memory = '1G', {keys} }}]")
    };
    for (body, message) in [
        (node("gpus = 1, gpu_types = { a = 2 }"), "`gpus` counts"),
        (
            node("gpus = 2, gpu_type = 'a', gpu_types = { a = 2 }"),
            "not both",
        ),
        (node("gres = { 'gpu:a' = 2 }"), "under `gpus`"),
        (node("count = 1") + "\nempty = true", "lists no `nodes`"),
        (
            node("count = 1") + "\nbilling.other = { 'gres/shard' = -1 }",
            "from 0 up",
        ),
        ("slurm.enforces = ['safe']".into(), "implies `limits`"),
        ("[[qos]]\nname = 'q'\nlimit_factor = 0".into(), "above 0"),
        (
            "[[quota]]\nper_job.other = { a100 = 1 }".into(),
            "`a100` does not go here",
        ),
    ] {
        let text = format!("format = 1\ncluster.name = 'c'\n{body}");
        let failure = file::parse("p.toml".as_ref(), &text).unwrap_err();
        has(&failure.to_string(), message);
    }
}

#[test]
fn live_gives_the_policy_of_the_saved_outputs() {
    let sources = recorded("26.05");
    let folder = Folder::with(&[(
        "slurm",
        "#!/bin/sh\n\
         case \"$*\" in\n\
         *'show config') cat config ;;\n\
         '-a '*'show partition') cat partitions ;;\n\
         '-a '*'show node') cat nodes ;;\n\
         '-P show qos '*LimitFactor*) cat qos ;;\n\
         '-P show assoc '*ParentName*DefaultQOS*) cat assoc ;;\n\
         *) exit 1 ;;\n\
         esac\n",
    )]);
    for (name, text) in OUTPUTS.iter().zip(&sources) {
        folder.write(name, text);
    }
    let live = folder.shell(
        "chmod +x slurm; ln slurm scontrol; ln slurm sacctmgr; PATH=$PWD:$PATH \"$0\" policy import --live",
    );
    let saved = folder.ok(&format!("policy import {}", OUTPUTS.join(" ")));
    assert_eq!(live.out, saved.out, "{}", live.err);
}
