//! `policy import`, `policy diff` and `init`.

use crate::centres::reported;
use crate::support::*;
use clusterdocs::admin::format::PolicyFile;
use clusterdocs::admin::{Survey, file, import, merge};
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::units::{Duration, Memory};

pub fn from_conf(conf: &str) -> Policy {
    let mut survey = Survey::default();
    survey.read("slurm.conf".as_ref(), conf).unwrap();
    let blank = PolicyFile::default();
    let imported = import::import(&survey, &blank, &[]).unwrap();
    parsed(&merge::merge("format = 1\n", &blank, &imported.file).unwrap())
}

/// The policy that these texts give, each as a file.
pub fn imported(sources: &[&str]) -> Policy {
    parsed(&run_on(sources, "policy import", "").out)
}

/// `policy` becomes `p.toml`.
pub fn run_on(sources: &[&str], command: &str, policy: &str) -> Run {
    let folder = Folder::with(&[("p.toml", policy)]);
    let mut line = command.to_owned();
    for (index, text) in sources.iter().enumerate() {
        folder.write(&format!("source{index}"), text);
        line += &format!(" source{index}");
    }
    folder.run(&line)
}

/// The output of `sacctmgr -P` with these columns, of which each row sets a few, as in `Name=long MaxWall=2-0`.
fn sacctmgr(header: &str, rows: &[&str]) -> String {
    let mut output = format!("{header}\n");
    for row in rows {
        let cell = |title: &str| {
            let key = format!("{}=", title.replace(' ', ""));
            let mut words = row.split(' ');
            words.find_map(|word| word.strip_prefix(&key)).unwrap_or("")
        };
        output += &header.split('|').map(cell).collect::<Vec<_>>().join("|");
        output += "\n";
    }
    output
}

pub fn qos_rows(rows: &[&str]) -> String {
    let recorded = data("imports/slurm-26.05/qos.txt");
    sacctmgr(
        &format!("{}|LimitFactor", recorded.lines().next().unwrap()),
        rows,
    )
}

pub fn association_rows(rows: &[&str]) -> String {
    let recorded = data("slurm-24.11/commands/sacctmgr-show-assoc-P.txt");
    sacctmgr(
        &format!("{}|ParentName", recorded.lines().next().unwrap()),
        rows,
    )
}

fn parsed(text: &str) -> Policy {
    file::parse("imported.toml".as_ref(), text).unwrap().policy
}

const CONF: &str = "# partition nodelist memory\r
clustername=demo\r
PreemptType=preempt/partition_prio\r
PREEMPTMODE=off\r
Include nodes.conf\r
NodeSet=fat Feature=zebralab-bought\r
PartitionName=DEFAULT MaxTime=1-0 DefMemPerCPU=2000\r
PartitionName=main Nodes=zebranode[01-04],fat \\\r
   Default=YES TRESBillingWeights=\"CPU=1.0,Mem=0.25G\" # the usual one\r
partitionname=accel nodes=fat maxtime=3-0 PreemptMode=REQUEUE GraceTime=60\r
PartitionName=own_zebralab Nodes=fat AllowAccounts=zebralab QOS=zebraqos PriorityTier=9\r
PartitionName=zebrahidden Nodes=ALL Hidden=yes\r
PartitionName=zebrastaff Nodes=ALL AllowGroups=zebragroup\r
";
const NODES: &str = "\
NodeName=DEFAULT Sockets=2 CoresPerSocket=8 RealMemory=64000
NodeName=zebranode[01-04]
NodeName=zebragpu[1,3] RealMemory=256000 Gres=gpu:a100:4 Feature=zebralab-bought,zebragpu1,nvlink
";
const QOS: &str = "\
Name|Priority|MaxWall
normal|0|
zebraqos|9|
zebralab-urgent|9|
long|0|14-00:00:00
";

fn cluster() -> Folder {
    Folder::with(&[("slurm.conf", CONF), ("nodes.conf", NODES), ("qos", QOS)])
}

#[test]
fn slurm_conf_is_read_as_admins_write_it() {
    let policy = parsed(&cluster().ok("policy import slurm.conf qos").out);
    let [main, accel] = &policy.partitions[..] else {
        panic!("{policy:#?}")
    };
    let nodes: Vec<_> = main
        .nodes
        .iter()
        .map(|node| (node.count.unwrap(), node.cpus, node.memory.0, node.gpus))
        .collect();
    assert_eq!(nodes, [(2, 16, 256_000, 4), (4, 16, 64_000, 0)]);
    assert_eq!(main.max_time.unwrap().value, Duration::days(1));
    assert_eq!(main.default_mem_per_cpu.unwrap().value, Memory(2000));
    assert!(main.preemption.is_none());
    assert_eq!(accel.max_time.unwrap().value, Duration::days(3));
    let preemption = accel.preemption.as_ref().unwrap();
    assert_eq!(preemption.grace.unwrap().value, Duration(60));
    assert_eq!(
        answer(&policy, &pasted("-p own_zebralab"))["verdict"],
        "depends"
    );
}

#[test]
fn planted_names_reach_neither_the_policy_nor_any_file_of_the_site() {
    let folder = cluster();
    folder.ok("init .");
    for flags in ["", " --publish own_{account}"] {
        let imported = folder.ok(&format!("policy import slurm.conf qos{flags}"));
        has(&imported.err, "zebrahidden");
        assert!(!imported.out.contains("zebra"), "{}", imported.out);
        let private = "\n# zebracomment\n[private]\npatterns = [\"zebranode*\"]\n";
        folder.write("policies/cluster.toml", &(imported.out + private));
        folder.ok("build --strict");
        for (name, bytes) in folder.tree("site") {
            assert!(
                !String::from_utf8_lossy(&bytes).contains("zebra"),
                "{name:?}"
            );
        }
    }
}

#[test]
fn importing_again_keeps_what_was_written_by_hand_and_diff_names_a_change() {
    const CAP: &str = r#"
[[rule]]
when = { partition = "accel", time = { above = "06:00:00" } }
then = "refuse"
message = "GPU jobs end at 6 hours."
"#;
    let folder = cluster();
    let imported = folder.ok("policy import slurm.conf").out;
    folder.write(
        "p.toml",
        &(imported.replace(
            "name = \"accel\"\n",
            "name = \"accel\" # ours\nsummary = \"GPUs.\"\n",
        ) + CAP),
    );
    folder.ok("policy diff slurm.conf --policy p.toml");
    folder.write("slurm.conf", &CONF.replace("MaxTime=1-0", "MaxTime=2-0"));
    let diff = folder.run("policy diff slurm.conf --policy p.toml");
    assert_eq!(diff.status, 1);
    assert_eq!(
        diff.out.trim(),
        "partition main: max_time is 1-00:00:00 in the policy, but 2-00:00:00 on the cluster"
    );

    let before = folder.read("p.toml");
    folder.ok("policy import slurm.conf --policy p.toml --write");
    assert_eq!(
        folder.read("p.toml"),
        before.replace("\"1-00:00:00\"", "\"2-00:00:00\"")
    );
    let policy = file::load(&folder.path("p.toml")).unwrap().policy;
    let got = answer(&policy, &pasted(&reported("R18")));
    assert_eq!(got["verdict"], "against-policy");
    has(text(&got["summary"]), "GPU jobs end at 6 hours.");
    has(text(&got["summary"]), "`sinfo` shows 3 days");
}

#[test]
fn every_saved_form_gives_the_same_policy_and_nothing_restricted() {
    for release in ["22.05", "24.11"] {
        let import = |names: &[&str]| {
            let mut line = String::from("policy import");
            for name in names {
                line += &format!(" $ROOT/tests/data/slurm-{release}/commands/{name}.txt");
            }
            Folder::with(&[]).ok(&line).out
        };
        let policy = import(&[
            "scontrol-show-config",
            "scontrol-show-partition",
            "sinfo-limits",
            "sacctmgr-show-qos-P",
        ]);
        let from_other_forms = import(&[
            "sacctmgr-show-qos",
            "sinfo-limits",
            "scontrol-show-partition-oneliner",
            "scontrol-show-config",
        ]);
        assert_eq!(policy, from_other_forms);
        has(&policy, "grace = \"00:01:00\"");
        for text in [
            policy,
            import(&["sinfo-a", "sinfo-N-l"]),
            import(&["sacctmgr-show-qos"]),
        ] {
            for restricted in ["alpha", "owner", "node01"] {
                assert!(!text.contains(restricted), "{text}");
            }
        }
    }
}

#[test]
fn a_hash_in_scontrols_output_starts_no_comment() {
    let folder = Folder::with(&[(
        "n",
        "NodeName=n1 CPUTot=8 OS=Linux 6.1 #1 SMP RealMemory=4096 Reason= State=IDLE\n\
         PartitionName=p Nodes=n1 TotalCPUs=8",
    )]);
    has(
        &folder.ok("policy import n").out,
        "cpus = 8, memory = \"4G\"",
    );
}

#[test]
fn includes_and_host_ranges_have_limits() {
    for conf in ["Include slurm.conf", "NodeName=n[0-9999][0-9999]"] {
        let run = Folder::with(&[("slurm.conf", conf)]).run("policy import slurm.conf");
        assert_eq!(run.status, 2);
        has(&run.err, "limit");
    }
}

#[test]
fn init_gives_a_site_that_builds_and_never_overwrites() {
    let folder = Folder::with(&[]);
    folder.ok("init new");
    folder.ok("policy check new/policies/cluster.toml");
    folder.ok("build new --strict");
    folder.ok("completions bash");

    folder.write("new/policies/cluster.toml", "mine");
    folder.ok("init new");
    assert_eq!(folder.read("new/policies/cluster.toml"), "mine");

    folder.write("old/mkdocs.yml", "site_name: Old");
    folder.ok("init old");
    let files = folder.tree("old").into_iter().map(|(path, _)| path);
    let expected = ["mkdocs.yml", "policies/.gitignore", "policies/cluster.toml"];
    assert!(files.eq(expected.map(std::path::PathBuf::from)));
}

#[test]
fn a_wrong_example_fails_policy_check() {
    let policy = r#"format = 1
cluster.name = "x"
[[partition]]
name = "a"
max_time = "10"
[[example]]
paste = "-p a -t 11"
verdict = "runs"
"#;
    let run = Folder::with(&[("p.toml", policy)]).run("policy check p.toml");
    assert_eq!(run.status, 1);
    has(&run.out, "p.toml:8");
}

#[test]
fn every_part_of_a_saved_session_is_read() {
    let conf = "ClusterName=c\nAccountingStorageEnforce=limits\nPartitionName=p Nodes=n1\n";
    let nodes = "NodeName=n1 CPUTot=8\n   RealMemory=4096\n";
    let qos = qos_rows(&["Name=normal MaxWall=60"]);
    let associations = association_rows(&["Account=geo User=ann QOS=normal MaxJobs=3"]);
    let import = |sources: &[&str]| run_on(sources, "policy import", "");
    let apart = import(&[conf, nodes, &qos, &associations]).out;
    has(&apart, "01:00:00");
    let session = [&*qos, conf, nodes, &associations].join("[root@head ~]# command\n");
    assert_eq!(import(&[&session]).out, apart);
    assert_eq!(import(&[&session.replace('\n', "\r\n")]).out, apart);
    assert_eq!(
        import(&[&[conf, &associations, &qos, nodes].concat()]).out,
        apart
    );

    has(&import(&[&[conf, nodes].concat()]).err, "a file of its own");
    has(
        &import(&[&format!("{qos}MaxArraySize=many\n")]).err,
        "source0:3",
    );
}
