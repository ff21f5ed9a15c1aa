//! Pastes as people send them.

use crate::support::*;
use clusterdocs::engine::check::Input;

const SCRIPT: &str = "#!/bin/bash\n#SBATCH -p cpu_short\n#SBATCH -t 30\n\n./fit\n";

#[test]
fn every_wrapping_gives_the_same_job() {
    let prefixed = |prefix: &str| {
        SCRIPT
            .lines()
            .map(|line| format!("{prefix}{line}\n"))
            .collect::<String>()
    };
    let forms = [
        "-p cpu_short -t 30".into(),
        "\u{feff}--partition=cpu_short\r\n\r\n--time=30\r\n".into(),
        "#SBATCH -p cpu_short\n#SBATCH -t 30".into(),
        SCRIPT.into(),
        format!("\n\nMy job, which won't start:\n{SCRIPT}"),
        format!("Here's the script:\n```bash\n{SCRIPT}```\nThanks!"),
        prefixed("    "),
        format!("On Monday, Ann wrote:\n{}\nIs that right?", prefixed("> ")),
        prefixed(">> "),
        "(base) [ann@login ~]$ cat job.sh\n#!/bin/bash\n#SBATCH -t 99\n./fit\n(base) [ann@login ~]$ sbatch -p cpu_short -t 30 job.sh\nSubmitted batch job 7\n".into(),
        "cat job.sh\n#!/bin/bash\n#SBATCH -t 30\n./fit\nsbatch -p cpu_short job.sh".into(),
        "$ sbatch \\\n> -p cpu_short \\\n> -t 30 job.sh\nsbatch: error: something\n$ ".into(),
        "sbatch \\\r\n  -p cpu_short \\\r\n  -t 30 job.sh\r\n".into(),
        "id=$(sbatch --parsable -p cpu_short -t 30 job.sh)".into(),
        "cd work && /usr/bin/sbatch -p cpu_short -t 30 job.sh | tee id".into(),
        "export SBATCH_PARTITION=cpu_short\nsbatch -t 30 job.sh".into(),
        format!("sbatch <<'EOF'\n{SCRIPT}EOF\n"),
        format!("cat > job.sh <<EOF\n{SCRIPT}EOF\nsbatch job.sh"),
        format!("#!/bin/bash\nfor i in 1 2; do\nsbatch <<EOF\n{SCRIPT}EOF\ndone\n"),
        "for f in *.txt; do sbatch -p cpu_short -t 30 job.sh \"$f\"; done".into(),
    ];
    let policy = policy("oracle");
    let wrong = forms.iter().filter_map(|form: &String| {
        let got = answer(&policy, &pasted(form));
        let right = got["verdict"] == "runs"
            && got["job"]["partitions"][0] == "cpu_short"
            && got["job"]["time_limit_minutes"] == 30
            && !warns(&got)
            && got["components"].is_null();
        (!right).then(|| format!("{form:?}: {got}"))
    });
    none_of(&wrong.collect::<Vec<_>>());
}

#[test]
fn what_cannot_be_known_depends() {
    for paste in [
        "sbatch -t $LIMIT job.sh",
        "sbatch -p <partition> job.sh",
        "sbatch --mem=${M}G job.sh",
        "sbatch $OPTIONS job.sh",
        "python train.py",
        "",
        "process {\n executor = 'slurm'\n}",
        "cluster: qsub\njobs: 3",
        "sbatch --wrap 'open",
    ] {
        let got = answer(&policy("oracle"), &pasted(paste));
        assert!(got["verdict"] == "depends" && warns(&got), "{paste}: {got}");
    }
}

#[test]
fn each_fault_is_found_on_its_line_and_fixed() {
    let cases = [
        (
            "#!/bin/bash\r\n#SBATCH -t 5\r\n",
            "line-ends",
            1,
            "#!/bin/bash\n#SBATCH -t 5\n",
        ),
        (
            "\u{feff}#!/bin/bash\n#SBATCH -t 5\n",
            "byte-order-mark",
            1,
            "#!/bin/bash\n#SBATCH -t 5\n",
        ),
        (
            "#!/bin/bash\n#SBATCH –time=5 -J “a b” # é – ok\n",
            "typographic-character",
            2,
            "#!/bin/bash\n#SBATCH --time=5 -J \"a b\" # é – ok\n",
        ),
        (
            "#!/bin/bash\n  #SBATCH -t 5\n",
            "not-a-directive",
            2,
            "#!/bin/bash\n#SBATCH -t 5\n",
        ),
        (
            "#!/bin/bash\n#SBATCH -o $SLURM_JOB_ID.out\n",
            "variable-in-directive",
            2,
            "#!/bin/bash\n#SBATCH -o %j.out\n",
        ),
        (
            "#!/bin/bash\n#SBATCH --mem=8 GB\n",
            "stray-word",
            2,
            "#!/bin/bash\n#SBATCH --mem=8GB\n",
        ),
        (
            "#!/bin/bash\n#SBATCH --time=2h\n",
            "invalid-value",
            2,
            "#!/bin/bash\n#SBATCH --time=02:00:00\n",
        ),
        (
            "#!/bin/bash\n#SBATCH --cpus_per_task=2\n",
            "unknown-option",
            2,
            "#!/bin/bash\n#SBATCH --cpus-per-task=2\n",
        ),
        (
            "sbatch -mem=4G job.sh",
            "single-dash",
            1,
            "sbatch --mem=4G job.sh",
        ),
        (
            "sbatch --exclusive user job.sh",
            "stray-script-name",
            1,
            "sbatch --exclusive=user job.sh",
        ),
        (
            "> #!/bin/bash\n> ls\n> #SBATCH -t 5\n",
            "late-directive",
            3,
            "> #!/bin/bash\n> #SBATCH -t 5\n> ls\n",
        ),
    ];
    for (paste, code, line, fixed) in cases {
        let got = answer(&policy("oracle"), &pasted(paste));
        assert_eq!(
            (&finding(&got, code)["line"], text(&got["fixed"])),
            (&line.into(), fixed),
            "{paste}"
        );
    }
}

#[test]
fn valid_but_unlikely_values_warn_and_are_left_alone() {
    for (paste, code) in [
        ("--time=24:00", "minutes-not-hours"),
        ("--mem=16", "tiny-memory"),
        ("--mem=0", "all-memory"),
        ("--cores=4", "cores-is-not-cpus"),
        ("sbatch job.sh -t 5", "option-after-script"),
    ] {
        let got = answer(&policy("oracle"), &pasted(paste));
        assert!(
            finding(&got, code)["severity"] == "warning"
                && got["verdict"] == "runs"
                && got["fixed"].is_null(),
            "{got}"
        );
    }
}

#[test]
fn each_component_and_each_command_gets_an_answer() {
    for paste in [
        "sbatch -n 2 : -p cpu_short -t 999 job.sh",
        "sbatch -n 2 a.sh\nsbatch -p cpu_short -t 999 b.sh",
    ] {
        let got = answer(&policy("oracle"), &pasted(paste));
        assert_eq!(
            [
                &got["verdict"],
                &got["components"][0]["verdict"],
                &got["components"][1]["verdict"]
            ],
            ["refused", "runs", "refused"]
        );
    }
}

#[test]
fn input_past_a_limit_is_refused_or_not_vouched_for() {
    let policy = policy("essen");
    finding(&answer(&policy, &pasted(&"#".repeat(3 << 20))), "too-large");
    finding(
        &answer(&policy, &pasted(&"sbatch a.sh\n".repeat(200))),
        "too-large",
    );
    for body in [
        "$(".repeat(5000),
        "f() { f; f; }\nf".into(),
        "if true; then\n".repeat(5000),
    ] {
        let got = answer(
            &policy,
            &Input {
                script: Some(format!("#!/bin/bash\n#SBATCH -t 5 --requeue\n{body}")),
                ..confident("")
            },
        );
        assert!(
            got["body_checked"] == false && got["restart"] == "doubtful",
            "{got}"
        );
    }
}
