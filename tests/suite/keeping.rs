//! Nothing of the admin's is lost.

use crate::support::*;
use clusterdocs::admin::file;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

const CONF: &str = "\
ClusterName=hpc
NodeName=cn[01-04] CPUs=64 RealMemory=250000
PartitionName=batch Nodes=cn[01-04] Default=YES MaxTime=1-0
";
const POLICY: &str = r#"format = 1
defaults = { mem_per_cpu = "1G" } # one
[cluster]
name = "C # not a comment"
[[partition]]
name = "batch"
# two
max_time = "2-0" # three
# four
max_nodes = 2 # five
nodes = [
  # six
  { count = 2, cpus = 64, memory = "250G" }, # seven
]
requires = ["time"]
# eight
preemption = { mode = "requeue" }
# nine
[partition.billing] # ten
# eleven
cpu = 2.0
"#;

/// The comments in `POLICY`.
const COMMENTS: &[&str] = &[
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
];
const IMPORT_AGAIN: &str = "policy import slurm.conf --policy c.toml --write";

/// With what the import reported.
fn imported_again(conf: &str, policy: &str) -> (Folder, String) {
    let folder = Folder::with(&[("slurm.conf", conf), ("c.toml", policy)]);
    let report = folder.ok(IMPORT_AGAIN).err;
    (folder, report)
}

#[test]
fn importing_again_keeps_every_comment_and_reports_every_change() {
    for line_end in ["\n", "\r\n"] {
        let (folder, report) = imported_again(CONF, &POLICY.replace('\n', line_end));
        let written = folder.read("c.toml");
        for word in COMMENTS {
            let count = written.matches(&format!("# {word}{line_end}")).count();
            assert_eq!(count, 1, "{word} in:\n{written}");
        }
        has(
            &written,
            &"# six\n# seven\nnodes = ".replace('\n', line_end),
        );
        has(&written, "requires = [\"time\"]");
        for change in [
            "[defaults]: mem_per_cpu was 1G, and is removed",
            "partition batch: max_time was 2-00:00:00, and is now 1-00:00:00",
            "partition batch: max_nodes was 2, and is removed",
            "partition batch, nodes of kind 1: count was 2, and is now 4",
            "partition batch: preemption was mode requeue, and is removed",
            "partition batch: billing was cpu 2.0",
        ] {
            has(&report, change);
        }
        assert!(!folder.ok(IMPORT_AGAIN).err.contains("Changed"));
        assert_eq!(folder.read("c.toml"), written);
    }
}

#[test]
fn preemption_that_a_plugin_may_bring_is_kept() {
    let (folder, report) = imported_again(&format!("JobSubmitPlugins=lua\n{CONF}"), POLICY);
    has(
        &folder.read("c.toml"),
        "# eight\npreemption = { mode = \"requeue\" }",
    );
    has(&report, "kept:\n  - partition batch: preemption");
}

#[test]
fn ten_thousand_qos_are_imported() {
    let rows: String = (0..10_000)
        .map(|number| format!("q{number}|1|q{}\n", number + 1))
        .collect();
    let folder = Folder::with(&[
        ("slurm.conf", CONF),
        ("qos", &format!("Name|Priority|Preempt\n{rows}")),
    ]);
    let imported = folder.ok("policy import slurm.conf qos").out;
    let loaded = file::parse("p.toml".as_ref(), &imported).unwrap();
    assert_eq!(loaded.policy.qos.len(), 10_000);
}

#[test]
fn kept_files_and_folders_keep_their_mode_and_owner() {
    let folder = Folder::with(&[
        ("mkdocs.yml", "site_name: T"),
        ("docs/a.md", ""),
        ("slurm.conf", CONF),
        ("c.toml", POLICY),
    ]);
    folder.ok("build");
    folder.write("site/.git/objects/x", "");
    let modes = [
        ("site", 0o750),
        ("site/a", 0o710),
        ("site/.git", 0o700),
        ("site/.git/objects", 0o2550),
        ("site/.git/objects/x", 0o400),
        ("c.toml", 0o640),
    ];
    // Only root can give files away; anyone else checks that their own stay theirs.
    let own = folder.path("c.toml").metadata().unwrap();
    let (user, group) = if own.uid() == 0 {
        (1234, 4321)
    } else {
        (own.uid(), own.gid())
    };
    for (name, mode) in modes {
        chown(folder.path(name), Some(user), Some(group)).unwrap();
        fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
    }
    folder.ok("build");
    folder.ok(IMPORT_AGAIN);
    for (name, mode) in modes {
        let kept = folder.path(name).metadata().unwrap();
        assert_eq!(kept.mode() & 0o7777, mode, "{name}");
        assert_eq!(kept.uid(), user, "{name}");
        assert_eq!(kept.gid(), group, "{name}");
    }
}

/// A cap on file size fails a write as a full disk does.
#[test]
fn a_full_disk_leaves_no_empty_file_and_no_half_policy() {
    let folder = Folder::with(&[("slurm.conf", CONF), ("c.toml", POLICY)]);
    let before = folder.tree("");
    for command in ["init new", IMPORT_AGAIN] {
        let run = folder.shell(&format!("trap '' XFSZ; ulimit -f 0; \"$0\" {command}"));
        assert_eq!(run.status, 2, "{command}: {}", run.err);
        has(&run.err, "cannot write");
        assert!(folder.tree("") == before, "{command}");
    }
}
