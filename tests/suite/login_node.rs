//! `check -- sbatch ARGS`, the shell function, and the forms for CI and editors.

use crate::support::*;
use serde_json::{Value, json};

const POLICY: &str = "format = 1\ncluster.name = \"C\"\ndefaults.partition = \"batch\"\n[[partition]]\nname = \"batch\"\nmax_time = \"30\"\n";
const SCRIPT: &str = "#!/bin/bash\n#SBATCH --time=10\nhostname\n";
/// It tells what it was given.
const SBATCH: &str = "#!/bin/sh\nprintf '[%s]' \"$@\"\ncat\nexit 7\n";

fn node() -> Folder {
    let folder = Folder::with(&[
        ("etc/c.toml", POLICY),
        ("job.sh", SCRIPT),
        ("bin/sbatch", SBATCH),
    ]);
    folder.shell("chmod +x bin/sbatch; ln -s \"$0\" bin/clusterdocs");
    folder
}

fn on_node(folder: &Folder, code: &str) -> Run {
    folder.shell(&format!(
        "export CLUSTERDOCS_SYSTEM_DIR=$PWD/etc PATH=$PWD/bin:$PATH\n{code}"
    ))
}

fn minutes(folder: &Folder, before: &str, arguments: &str) -> Value {
    let run = on_node(
        folder,
        &format!("{before} clusterdocs check --format json -- sbatch {arguments}"),
    );
    let answer: Value = serde_json::from_str(&run.out).expect(&run.err);
    answer["job"]["time_limit_minutes"].clone()
}

/// The order, and the places in which the script is found, are those of sbatch 22.05.
#[test]
fn the_script_the_variables_and_the_arguments_count_in_sbatchs_order() {
    let folder = node();
    folder.write("sub/job.sh", &SCRIPT.replace("10", "11"));
    folder.write("bin/far.sh", &SCRIPT.replace("10", "12"));
    for (before, arguments, expected) in [
        ("", "job.sh", 10),
        ("SBATCH_TIMELIMIT=20", "job.sh", 20),
        ("SBATCH_TIMELIMIT=20", "-t 25 job.sh --time=5", 25),
        (
            "SALLOC_TIMELIMIT=20 SBATCH_JOB_NAME='a; b'",
            "--comment \"it's \\$5\" job.sh",
            10,
        ),
        ("", "-D sub job.sh", 11),
        ("", "-D sub ./job.sh", 10),
        ("", "far.sh", 12),
        ("cat sub/job.sh |", "", 11),
        ("", "-t 5 --wrap 'echo a | sort'", 5),
    ] {
        assert_eq!(
            minutes(&folder, before, arguments),
            expected,
            "{before} {arguments}"
        );
    }
}

#[test]
fn it_never_submits_and_names_a_script_that_is_missing() {
    let folder = node();
    let run = on_node(&folder, "clusterdocs check -- sbatch -t 31 job.sh");
    assert_eq!(run.status, 1);
    lacks(&run.out, "[job.sh]");
    let missing = on_node(&folder, "clusterdocs check -- sbatch jbo.sh");
    assert_eq!(missing.status, 2);
    has(&missing.err, "no script `jbo.sh`");

    folder.write("-odd.sh", SCRIPT);
    has(
        &on_node(&folder, "clusterdocs check -- -odd.sh").out,
        "-odd.sh: runs",
    );
}

#[test]
fn the_machines_policy_comes_last() {
    let folder = node();
    let status = |before: &str| {
        on_node(
            &folder,
            &format!("{before} clusterdocs check -- sbatch -t 45 job.sh"),
        )
        .status
    };
    folder.write("mkdocs.yml", "[ a researcher's own, and broken");
    assert_eq!(status(""), 1);
    folder.write("etc/long.toml", &POLICY.replace("30", "60"));
    assert_eq!(status("CLUSTERDOCS_POLICY=etc/long.toml"), 0);
    has(
        &on_node(&folder, "clusterdocs check job.sh").err,
        "default.toml",
    );
    assert_eq!(status("ln -s long.toml etc/default.toml;"), 0);
}

#[test]
fn quiet_prints_only_problems_and_strict_fails_on_them() {
    let folder = node();
    let fine = on_node(
        &folder,
        "clusterdocs check --quiet --strict -- sbatch job.sh",
    );
    assert_eq!(
        (fine.status, fine.out, fine.err),
        (0, String::new(), String::new())
    );

    folder.write("job.sh", &SCRIPT.replace("=10", "=10 --cores=4"));
    let doubtful = on_node(&folder, "clusterdocs check --quiet --format short job.sh");
    assert_eq!((doubtful.status, doubtful.out.lines().count()), (0, 1));
    has(&doubtful.out, "job.sh:2:19: warning[cores-is-not-cpus]: ");
    let strict = on_node(&folder, "clusterdocs check --strict --format github job.sh");
    assert_eq!(strict.status, 1);
    has(
        &strict.out,
        "::warning file=job.sh,line=2,col=19,title=cores-is-not-cpus::",
    );
}

#[test]
fn the_shell_function_warns_on_standard_error_and_always_submits() {
    let folder = node();
    for shell in ["bash", "sh"] {
        let submit = |before: &str, arguments: &str| {
            let code = format!(
                "set -eu\neval \"$(clusterdocs shell-function)\"\n{before} sbatch {arguments}"
            );
            folder.write("try.sh", &code);
            let run = on_node(&folder, &format!("{shell} try.sh"));
            assert_eq!(run.status, 7, "{code}: {}", run.err);
            run
        };
        let refused = submit("", "-t 31 job.sh 'a b' ''");
        assert_eq!(refused.out, "[-t][31][job.sh][a b][]");
        has(&refused.err, "time-limit");
        assert_eq!(submit("", "job.sh").err, "");
        assert_eq!(submit("", "--version").err, "");
        assert_eq!(
            submit("cat job.sh |", "-t 5").out,
            format!("[-t][5]{SCRIPT}")
        );
        assert_eq!(
            submit("cat job.sh |", "/dev/stdin").out,
            format!("[/dev/stdin]{SCRIPT}")
        );
        has(
            &submit("export CLUSTERDOCS_POLICY=gone.toml;", "job.sh").err,
            "gone.toml",
        );
    }
}

#[test]
fn a_job_that_could_not_be_checked_does_not_pass_in_silence() {
    let folder = node();
    let submit = |before: &str| {
        let code =
            format!("set -e\neval \"$(clusterdocs shell-function)\"\n{before}\nsbatch job.sh");
        let run = on_node(&folder, &code);
        assert_eq!(run.out, "[job.sh]");
        run.err
    };
    has(&submit("CLUSTERDOCS_SYSTEM_DIR=gone"), "there is no policy");
    folder.write("bin/timeout", "#!/bin/sh\nexit 124\n");
    has(&submit("chmod +x bin/timeout"), "not checked");
}

#[test]
fn the_shell_function_keeps_an_alias() {
    let folder = node();
    let code = "alias sbatch='sbatch -t 31'\neval \"$(clusterdocs shell-function)\"\nsbatch job.sh";
    folder.write("try.sh", code);
    for shell in ["bash -O expand_aliases", "sh"] {
        let run = on_node(&folder, &format!("{shell} try.sh"));
        assert_eq!(run.out, "[-t][31][job.sh]");
        has(&run.err, "time-limit");
    }
}

#[test]
fn a_script_that_is_yet_to_come_is_listed_as_not_checked() {
    let run = on_node(&node(), "clusterdocs check -- sbatch -t 5 </dev/null");
    has(&run.out, "the script `/dev/stdin`");
}

#[test]
fn a_script_that_was_not_read_may_name_another_partition() {
    let run = |arguments: &str| on_node(&node(), &format!("clusterdocs check {arguments}"));
    let open = run("--quiet -- sbatch -t 31 </dev/null");
    assert_eq!(open.out, "");
    has(&open.err, "not fully checked");
    for sure in ["-p batch -t 31", "--mem=1.5G"] {
        has(
            &run(&format!("-q -- sbatch {sure} </dev/null")).out,
            "error",
        );
    }
    let caveat = "Not checked: the script `a.sh`. A script's own";
    has(&run("--paste 'sbatch -t 31 a.sh'").out, caveat);
    lacks(&run("--paste 'sbatch --mem=1.5G a.sh'").out, caveat);
}

#[test]
fn the_shell_function_leaves_the_account_to_slurm() {
    let folder = node();
    folder.write(
        "etc/c.toml",
        &format!("slurm.accounts = \"asked\"\n{POLICY}"),
    );
    let asked = on_node(&folder, "clusterdocs check -q -- sbatch -A bio job.sh");
    has(&asked.out, "open-question");
    let code = "eval \"$(clusterdocs shell-function)\"\nsbatch -A bio job.sh";
    assert_eq!(on_node(&folder, code).err, "");
}

#[test]
fn a_fix_to_the_command_line_is_not_lost() {
    let check = |format| {
        let code = format!("clusterdocs check --format {format} -- sbatch --mem=1.5G job.sh");
        on_node(&node(), &code)
    };
    let fixed = check("fixed");
    assert_eq!(fixed.out, SCRIPT);
    has(&fixed.err, "sbatch --mem=1536M job.sh");
    let answer: Value = serde_json::from_str(&check("json").out).unwrap();
    assert_eq!(answer["paste"], "sbatch --mem=1.5G job.sh");
}

#[test]
fn the_components_of_a_job_do_not_repeat_a_line() {
    let policy = concat!(env!("CARGO_MANIFEST_DIR"), "/content/policies/essen.toml");
    let job = "sbatch -p cpu_nodes -t 10 : -p cpu_nodes -t 10 job.sh";
    let command = format!("clusterdocs check --policy {policy} --format short --paste '{job}'");
    let run = on_node(&node(), &command);
    assert_eq!(run.out.matches("[requeue-by-default]").count(), 1);
}

#[test]
fn json_has_columns_in_characters_and_edits_that_give_the_fixed_text() {
    let folder = node();
    folder.write(
        "job.sh",
        "#!/bin/bash\n#SBATCH -J größe --mem=1.5G\nhostname\n",
    );
    let run = on_node(&folder, "clusterdocs check --format json job.sh");
    let answer: Value = serde_json::from_str(&run.out).unwrap();
    let found = finding(&answer, "invalid-value");
    assert_eq!(
        (&found["column"], &found["end_column"]),
        (&json!(18), &json!(28))
    );
    let edit = &found["edits"][0];
    assert_eq!(edit["safe"], true);
    let change = json!({
        "text": "1536M", "source": "script", "line": 2, "column": 24, "end_line": 2, "end_column": 28,
    });
    assert_eq!(edit["changes"], json!([change]));
    has(text(&answer["fixed"]), "größe --mem=1536M\n");
}
