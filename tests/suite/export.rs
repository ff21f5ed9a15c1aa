//! `policy export` as `slurm-conf` and `sacctmgr`.

use crate::export_round_trip::value_in;
use crate::support::*;
use clusterdocs::admin::export::{Export, PrivateTable, private_file, sacctmgr, slurm_conf};
use clusterdocs::engine::policy::Policy;
use serde_json::json;

struct Exports {
    conf: Export,
    script: Export,
}

impl Exports {
    fn of(policy: &Policy, table: &str) -> Self {
        let table = private_file::parse("p.private.toml".as_ref(), table, policy).unwrap();
        Self {
            conf: slurm_conf(policy, &table).unwrap(),
            script: sacctmgr(policy, &table).unwrap(),
        }
    }

    fn inline(body: &str, table: &str) -> Self {
        Self::of(&policy_with(body), table)
    }

    fn owners(table: &str) -> Self {
        Self::of(&parsed_policy(&data("export/owners.toml")), table)
    }

    fn full() -> Self {
        Self::owners(&data("export/owners-table.toml"))
    }

    fn line(&self, partition: &str) -> Option<&str> {
        let mut lines = self.conf.text.lines();
        lines.find(|line| value_in(line, "PartitionName") == Some(partition))
    }

    #[track_caller]
    fn value(&self, partition: &str, key: &str) -> Option<&str> {
        value_in(self.line(partition).unwrap(), key)
    }

    /// By the rule of `preempt/partition_prio`, on shared nodes.
    fn fate(&self, victim: &str, rival: &str) -> &str {
        has(&self.conf.text, "\nPreemptType=preempt/partition_prio\n");
        let tier = |name| self.value(name, "PriorityTier").unwrap().parse::<u16>();
        if tier(victim).unwrap() < tier(rival).unwrap() {
            self.value(victim, "PreemptMode").unwrap()
        } else {
            "OFF"
        }
    }

    fn grants(&self) -> Vec<&str> {
        let is_grant = |line: &&str| line.starts_with("grant ") || *line == "need_plugin";
        self.script.text.lines().filter(is_grant).collect()
    }

    fn notes(&self) -> String {
        self.conf.notes.join("\n") + &self.script.notes.join("\n")
    }
}

fn policy_with(body: &str) -> Policy {
    parsed_policy(&format!("format = 2\ncluster.name = 'Test'\n{body}"))
}

fn in_force(export: &Export) -> Vec<&str> {
    let lines = export.text.lines();
    lines.filter(|line| !line.starts_with('#')).collect()
}

#[test]
fn tiers_keep_the_policys_promises() {
    let exports = Exports::full();
    assert_eq!(exports.fate("borrow", "own_group_alpha"), "REQUEUE");
    assert_eq!(exports.fate("idle_gpu", "gpu"), "REQUEUE");
    let safe = ["cpu", "gpu", "own_group_alpha", "idle_desks"];
    for victim in safe {
        for rival in safe.into_iter().chain(["borrow", "idle_gpu"]) {
            assert_eq!(exports.fate(victim, rival), "OFF", "{victim} {rival}");
        }
    }
    assert_eq!(exports.value("idle_gpu", "Hidden"), Some("YES"));
}

#[test]
fn at_essen_owners_and_gpu_jobs_take_their_nodes_back() {
    let table = "owners = ['alpha']\nspare = { gpu = ['idle_gpu'], interactive = ['idle_desks'] }";
    let exports = Exports::of(&policy("essen"), table);
    assert_eq!(exports.fate("group_borrow", "group_owned_alpha"), "REQUEUE");
    assert_eq!(exports.fate("idle_gpu", "gpu_nodes"), "REQUEUE");
    assert_eq!(exports.fate("idle_desks", "interactive"), "OFF");
    assert_eq!(exports.fate("cpu_nodes", "group_owned_alpha"), "OFF");
}

#[test]
fn stated_tiers_keep_their_order_and_make_room_for_spare_capacity() {
    let exports = Exports::inline(
        r#"partition = [
          { name = "low", tier = 0 },
          { name = "own", capacity = "owner" },
          { name = "debug", tier = 9 },
          { name = "lent", capacity = "borrowed", preemption.mode = "cancel" },
        ]
        rule = [{ then.spare = { label = "s", summary = "s", interruption = "requeue" } }]"#,
        "spare.s = ['idle']",
    );
    assert_eq!(exports.fate("idle", "low"), "REQUEUE");
    assert_eq!(exports.fate("lent", "own"), "CANCEL");
    assert_eq!(exports.value("debug", "PriorityTier"), Some("10"));
}

#[test]
fn spare_capacity_is_no_way_round_a_partitions_terms() {
    let exports = Exports::full();
    assert_eq!(exports.value("idle_gpu", "MaxTime"), Some("02:00:00"));
    for key in ["QOS", "TRESBillingWeights", "DefaultTime"] {
        let of_source = exports.value("cpu", key).unwrap();
        assert_eq!(exports.value("idle_gpu", key), Some(of_source));
    }
}

#[test]
fn the_private_table_opens_protected_paths() {
    let exports = Exports::full();
    let allowed = |name| exports.value(name, "AllowAccounts");
    assert_eq!(allowed("own_group_alpha"), Some("group-alpha,imaging"));
    assert_eq!(allowed("own_group_beta"), Some("group-beta"));
    has(&exports.notes(), "only the plugin keeps other accounts out");
    has(&exports.conf.text, "\nJobSubmitPlugins=lua\n");
    let expected = [
        "grant normal '*'",
        "grant long '*'",
        "need_plugin",
        "grant own_prio group-alpha",
        "grant own_prio group-beta",
        "grant own_prio imaging",
        "grant borrow 'course-*'",
        "grant borrow group-beta",
    ];
    assert_eq!(exports.grants(), expected);
}

#[test]
fn without_it_they_stay_shut() {
    let exports = Exports::owners("");
    assert_eq!(exports.value("borrow", "State"), Some("INACTIVE"));
    let lines = in_force(&exports.conf).join("\n");
    assert_eq!(lines.matches("PartitionName=").count(), 3);
    assert_eq!(exports.grants(), ["grant normal '*'", "grant long '*'"]);
    for missing in ["`owners`", "[facts]", "[spare]"] {
        has(&exports.conf.text, missing);
        has(&exports.notes(), missing);
    }
}

#[test]
fn illustrative_and_staged_parts_are_only_comments() {
    let exports = Exports::full();
    assert_eq!(exports.value("gpu", "MaxTime"), None);
    has(&exports.conf.text, "not set: MaxTime=1-00:00:00");
    assert_eq!(exports.line("next"), None);
    has(&exports.conf.text, "\n#PartitionName=next ");
    assert!(!in_force(&exports.script).concat().contains("cpu=128"));
    has(&exports.script.text, "not set: MaxTRESPerAccount=cpu=128");
}

#[test]
fn a_partitions_limits_join_those_of_its_qos_under_a_free_name() {
    let exports = Exports::inline(
        r#"partition = [{ name = "Day", limits_qos = "part_day", per_user = { cpus = 8, gpus = 4 } }]
        qos = [{ name = "part_day", max_time = "60", per_user = { cpus = 16, gpus = 2 } }]"#,
        "",
    );
    assert_eq!(exports.value("Day", "QOS"), Some("part_day_2"));
    let set = "'name=part_day_2' set 'MaxWall=01:00:00' 'MaxTRESPerUser=cpu=8,gres/gpu=2'\n";
    has(&exports.script.text, set);
    has(&exports.conf.text, "\nAccountingStorageTRES=gres/gpu\n");
    assert_eq!(exports.grants(), ["grant part_day '*'"]);
}

#[test]
fn what_cannot_be_exported_is_said() {
    let exports = Exports::inline(
        r#"slurm.unchecked = ["Prolog"]
        partition = [
          { name = "a", preemption = { mode = "requeue", only_with_flag = true }, usage_factor = 0.1 },
          { name = "b", preemption.mode = "unknown", allow_qos = ["withheld-1"], unchecked = ["LLN"] },
        ]
        qos = [{ name = "withheld-1", withheld = true }, { name = "low", preemption.mode = "cancel" }]
        quota = [{ per_user.running = 3 }]
        rule = [{ then = "refuse-unless-restart-safe" }]"#,
        "",
    );
    for part in [
        "`Prolog`",
        "`LLN`",
        "`only_with_flag`",
        "`usage_factor`",
        "whether jobs of `b` are preempted",
        "preemption of QOS `low` is not exported",
        "stand-in `withheld-1` is not exported",
        "[[quota]]",
        "restart safety",
    ] {
        has(&exports.notes(), part);
    }
    assert_eq!(exports.value("b", "State"), Some("INACTIVE"));
    assert!(!in_force(&exports.script).concat().contains("withheld"));
}

#[test]
fn every_shipped_policy_exports() {
    for entry in std::fs::read_dir(root().join("content/policies")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|ending| ending != "toml") {
            continue;
        }
        let policy = policy(path.file_stem().unwrap().to_str().unwrap());
        let exports = Exports::of(&policy, "");
        for partition in &policy.partitions {
            let is_due = !partition.staged && !partition.name.contains('{');
            assert_eq!(exports.line(&partition.name).is_some(), is_due);
        }
    }
}

const HOSTILE: [&str; 11] = [
    "a\nPartitionName=b",
    "a\rb",
    "a\u{2028}b",
    "a\0b",
    "a#b",
    "a\\",
    "a'b",
    "a\"b",
    "$(touch${IFS}b)",
    "`b`;c",
    "a\tState=UP",
];

#[test]
fn free_text_changes_only_comments() {
    let export = |text: &str| {
        let text = json!(text);
        let body = format!(
            r#"format = 2
            cluster.name = {text}
            slurm.unchecked = [{text}]
            fact = [{{ name = {text}, question = {text} }}]
            qos = [{{ name = "q", access = {text}, unchecked = [{text}] }}]
            quota = [{{ fact = {text}, per_user.running = 1 }}]
            rule = [{{ then.spare = {{ label = {text}, summary = {text} }} }}]
            [[partition]]
            name = "p"
            summary = {text}
            access = {text}
            nodes = [{{ cpus = 1, memory = "1G", gpus = 1, gpu_type = {text} }}]"#
        );
        Exports::of(&parsed_policy(&body), &format!("spare.{text} = ['idle']"))
    };
    let plain = export("plain");
    for text in HOSTILE {
        let hostile = export(text);
        for (plain, hostile) in [(&plain.conf, hostile.conf), (&plain.script, hostile.script)] {
            assert_eq!(in_force(plain), in_force(&hostile), "{text:?}");
            assert!(!hostile.text.contains(['\r', '\0', '\u{2028}']), "{text:?}");
            let mut comments = hostile.text.lines().filter(|it| it.starts_with('#'));
            assert!(!comments.any(|line| line.ends_with('\\')), "{text:?}");
        }
    }
}

#[test]
fn a_name_that_slurm_cannot_have_is_refused() {
    let places = [
        "slurm.cluster_name = NAME",
        "slurm.gres_types = [NAME]",
        "slurm.licences = { NAME = 1 }",
        "fairshare.reset_period = NAME",
        "qos = [{ name = NAME }]",
        "partition = [{ name = 'p', billing.gpu_types = [[NAME, 1.0]] }]",
        "partition = [{ name = 'p', billing.other = { NAME = 1.0 } }]",
        "partition = [{ name = 'p', nodes = [{ cpus = 1, memory = '1G', gres = { NAME = 1 } }] }]",
        "qos = [{ name = 'q' }]\nrule = [{ when.account = NAME, then.set.qos = 'q' }]",
    ];
    let table = PrivateTable::default();
    for text in HOSTILE {
        let mut policies: Vec<Policy> = places
            .map(|place| policy_with(&place.replace("NAME", &json!(text).to_string())))
            .into();
        let plain = policy_with("partition = [{ name = 'p' }]");
        let (mut named, mut limited) = (plain.clone(), plain);
        named.partitions[0].name = text.into();
        let limits = &mut limited.partitions[0].per_user.other;
        limits.insert(format!("gres/{text}"), 1);
        policies.extend([named, limited]);
        for (place, policy) in policies.iter().enumerate() {
            assert!(slurm_conf(policy, &table).is_err(), "{place} {text:?}");
            assert!(sacctmgr(policy, &table).is_err(), "{place} {text:?}");
        }
    }
}

#[test]
fn the_refusal_names_its_line_and_cause() {
    for (name, cause) in [("a#b", "it holds '#'"), ("Default", "of all partitions")] {
        let text = format!("format = 2\ncluster.name = 'T'\n[[partition]]\nname = '{name}'\n");
        let run = Folder::with(&[("p.toml", &text)]).run("policy export p.toml --as slurm-conf");
        assert_eq!((run.status, run.out.as_str()), (2, ""));
        has(&run.err, "p.toml:4");
        has(&run.err, cause);
    }
}

/// Prints what the real ones do, and notes each change.
const COMMANDS: &str = r#"
sacctmgr() {
    case "$*" in
        --immediate*) echo "$*" >>changes ;;
        *'show cluster'*) echo one ;;
        *'show tres'*) printf 'cpu|\ngres|gpu\n' ;;
        *'show assoc'*) printf '%s\n' 'root||normal,long' 'course-1||normal,long' \
            'course-1|ann|normal,long' 'group-beta||borrow,long,normal,own_prio' 'other||normal,long' ;;
    esac
}
scontrol() { echo "JobSubmitPlugins        = $PLUGINS"; }
. ./script.sh
"#;

#[test]
fn the_script_adds_missing_grants_and_protected_ones_only_behind_a_plugin() {
    let script = Exports::full().script.text;
    let grants = |plugins: &str| {
        let folder = Folder::with(&[("script.sh", &script)]);
        let run = folder.shell(&format!("PLUGINS='{plugins}'{COMMANDS}"));
        let changes = folder.read("changes");
        let grants = changes.lines().filter(|line| !line.contains(" qos "));
        (run.status, grants.map(String::from).collect::<Vec<_>>())
    };
    assert_eq!(grants("(null)"), (1, vec![]));
    let expected = ["account", "user"].map(|level| {
        format!("--immediate modify {level} where cluster=one account=course-1 set qos+=borrow")
    });
    assert_eq!(grants("lua"), (0, expected.into()));
}
