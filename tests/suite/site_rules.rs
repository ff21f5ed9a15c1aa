//! A site's own rules, as the checker applies them.

use crate::support::*;
use clusterdocs::admin::file;
use clusterdocs::engine::check::check;
use clusterdocs::engine::link::{job_input, job_state};
use clusterdocs::engine::policy::Policy;
use serde_json::{Value, json};

const CLUSTER: &str = r#"
defaults = { partition = "batch", qos = "normal" }
qos = [{ name = "normal" }, { name = "short" }, { name = "long" }]
partition = [
  { name = "batch", max_time = "7-0" },
  { name = "whole", max_time = "7-0" },
  { name = "gpu", max_time = "7-0" },
  { name = "borrow", max_time = "7-0" },
]
fact = [{ name = "trained", question = "Have you had the training?" }]
"#;

fn with_rules(rules: &str) -> Policy {
    inline_policy(&format!("{CLUSTER}{rules}"))
}

fn refusing(condition: &str) -> Policy {
    with_rules(&format!(
        "[[rule]]\n{condition}\nthen = \"refuse\"\nmessage = \"No.\""
    ))
}

fn got(policy: &Policy, paste: &str) -> Value {
    answer(policy, &pasted(paste))
}

/// The block under "Examples of each kind" in the manual.
fn documented() -> Policy {
    let manual = repository_file("docs/policy.md");
    let (_, section) = manual.split_once("### Examples of each kind").unwrap();
    with_rules(
        section
            .split("```")
            .nth(1)
            .unwrap()
            .trim_start_matches("toml"),
    )
}

#[test]
fn the_manuals_examples_do_what_it_says() {
    let policy = documented();
    for (paste, verdict) in [
        ("sbatch -p whole --exclusive", "against-policy"),
        ("sbatch -p whole --exclusive -q normal", "against-policy"),
        ("sbatch -p whole --exclusive -q short", "runs"),
        ("sbatch -p whole -n 128 -q short", "runs"),
        ("sbatch -p whole -n 100 -q short", "against-policy"),
        ("sbatch --mem=0", "against-policy"),
        ("sbatch --mem=0 --exclusive", "runs"),
        ("sbatch -G 2 -c 33 -A lab", "against-policy"),
        ("sbatch -G 2 -c 32 -A lab", "runs"),
        ("sbatch -G 2 -c 33 -A Cryo_EM", "runs"),
        ("sbatch -G 2 -c 33", "depends"),
        ("salloc -p whole --exclusive -q short", "against-policy"),
        ("sbatch -p borrow -t 30 --requeue", "depends"),
    ] {
        assert_eq!(got(&policy, paste)["verdict"], verdict, "{paste}");
    }
    let placement = |paste| got(&policy, paste)["placement"].clone();
    assert_eq!(
        placement("sbatch --gres=gpu:1")["partitions"],
        json!(["gpu"])
    );
    assert_eq!(placement("sbatch -t 2-0")["qos"], "long");
    assert_eq!(placement("sbatch -t 1-0")["qos"], "normal");
    assert_eq!(placement("sbatch -t 2-0 -N 3")["qos"], "normal");
    assert_eq!(
        placement("sbatch -t 120")["spare_capacity"],
        json!(["idle-gpu"])
    );
    assert_eq!(placement("sbatch -t 121")["spare_capacity"], json!([]));
    let session = got(&policy, "salloc");
    assert_eq!(session["job"]["time_limit_minutes"], 60);
    assert_eq!(session["job"]["time_explicit"], false);
    raises(&got(&policy, "sbatch -a 1-100 -t 5"), "site-advice");
}

#[test]
fn the_rules_of_two_public_plugins_can_be_stated() {
    for name in ["whole-nodes", "full-nodes"] {
        let loaded = file::load(&root().join(format!("tests/policies/{name}.toml"))).unwrap();
        let mut faults = loaded.failing_examples();
        faults.extend(loaded.dead_rules());
        none_of(&Vec::from_iter(
            faults.iter().map(|fault| format!("{fault:?}")),
        ));
        assert!(loaded.file.example.len() >= 18);
    }
}

#[test]
fn an_amount_is_the_same_however_it_is_written() {
    for (range, pastes) in [
        (
            "gpus = 8",
            &[
                "-G 8",
                "-N 2 --gres=gpu:a100:4",
                "-n 4 --gpus-per-task=2",
                "-n 16 --ntasks-per-gpu=2",
            ][..],
        ),
        (
            "cpus = 12",
            &[
                "-c 12",
                "-N 2 --ntasks-per-node=3 -c 2",
                "-G 3 --cpus-per-gpu=4",
                "-N 3 --mincpus=4",
                "-N 2 -c 3 --sockets-per-node=2",
            ],
        ),
        (
            "nodes = 3",
            &[
                "-N 3",
                "-n 5 --ntasks-per-node=2",
                "-G 6 --gpus-per-node=2",
                "-N 1-3",
            ],
        ),
        (
            "memory = \"8G\"",
            &[
                "-N 2 --mem=4G",
                "-c 4 --mem-per-cpu=2048",
                "-G 2 --mem-per-gpu=4G",
            ],
        ),
        ("memory_per_gpu = { above = \"1T\" }", &["-G 1 --mem=0"]),
        ("cpus_per_gpu = { above = 1, below = 2 }", &["-G 2 -c 3"]),
        ("time = \"7-0\"", &["-t 10080", "-c 1"]),
    ] {
        let policy = refusing(&format!("when = {{ {range} }}"));
        for paste in pastes {
            assert_eq!(
                got(&policy, paste)["verdict"],
                "against-policy",
                "{range}: {paste}"
            );
        }
        assert_eq!(got(&policy, "-t 5")["verdict"], "runs", "{range}");
    }
}

#[test]
fn a_list_of_partitions_is_no_way_round_a_rule() {
    let policy = refusing("when.kind = \"interactive\"\nunless.partition = \"gpu\"");
    assert_eq!(got(&policy, "salloc -p gpu")["verdict"], "runs");
    assert_eq!(
        got(&policy, "salloc -p gpu,batch")["verdict"],
        "against-policy"
    );

    raises(
        &answer_at("essen", "sbatch -A lab -p group_owned_lab,typo"),
        "unknown-partition",
    );
    let owner = answer_at("essen", "sbatch -A lab -p cpu_nodes,group_owned_lab -t 30");
    assert_eq!(owner["placement"]["partitions"], json!(["group_owned_lab"]));
    assert_eq!(owner["placement"]["qos"], "owner");
    assert_eq!(owner["placement"]["spare_capacity"], json!([]));
    has(
        message(&owner, "useless-partition"),
        "cannot start in `cpu_nodes`",
    );
}

#[test]
fn a_rule_sees_what_slurm_will_make_of_the_job() {
    for (condition, refused, taken) in [
        ("nodes.above = 2", "-p a -n 129", "-p a -n 128"),
        ("nodes.above = 2", "-p a -G 9", "-p a -G 8"),
        (
            "gpus.above = 4",
            "-p a -n 65 --gres=gpu:4",
            "-p a -n 64 --gres=gpu:4",
        ),
        ("cpus_per_node.above = 32", "-p a -n 128", "-p a -n 64 -N 2"),
        ("cpus.below = 64", "-p a -n 64 -O", "-p a -n 64"),
        ("partition = 'b', time.above = '10'", "-p a,b", "-p b,a"),
        ("job_name = 'test*'", "-p a -J test1", "-p a -J fit"),
    ] {
        let policy = inline_policy(&format!(
            r#"
            partition = [
              {{ name = "a", default_time = "60", nodes = [{{ cpus = 64, memory = "1G", gpus = 4 }}] }},
              {{ name = "b", default_time = "5" }},
            ]
            rule = [{{ when = {{ {condition} }}, then = "refuse", message = "No." }}]
            "#
        ));
        let verdict = |flags| got(&policy, &format!("sbatch {flags}"))["verdict"].clone();
        assert_eq!(verdict(refused), "against-policy", "{refused}");
        assert_eq!(verdict(taken), "runs", "{taken}");
    }
    let unnamed = got(&refusing("when.job_name = 'test*'"), "sbatch test.sh");
    has(message(&unnamed, "open-question"), "`--job-name`");
}

#[test]
fn a_protected_qos_must_be_earned_at_both_ends_of_a_range() {
    let policy = inline_policy(
        r#"
        defaults = { partition = "a", qos = "normal" }
        partition = [{ name = "a" }]
        qos = [{ name = "normal" }, { name = "large", protected = true }]
        rule = [{ when.nodes.min = 10, then.set.qos = "large" }]
        "#,
    );
    assert_eq!(got(&policy, "-N 1-10")["placement"]["qos"], "normal");
    assert_eq!(got(&policy, "-N 10-20")["placement"]["qos"], "large");
}

#[test]
fn a_rule_that_may_fire_promises_nothing() {
    let spare =
        "[[rule]]\nthen.spare = { label = 's', summary = 'idle nodes', interruption = 'requeue' }";
    let may_give = |option: &str| {
        with_rules(&format!(
            "[[rule]]\nwhen.account = 'x*'\nthen.set.{option} = true\n{spare}"
        ))
    };
    let requeued = got(&may_give("requeue"), "sbatch -t 5 --no-requeue");
    assert_eq!(requeued["placement"]["interruption"], "requeue");
    let whole = got(&may_give("exclusive"), "sbatch -t 5");
    assert_eq!(whole["cost"]["unknown"], "open-value");

    let both = answer_at(
        "essen",
        "sbatch -A lab -p group_owned_lab,group_borrow -t 30 --requeue",
    );
    assert_ne!(both["placement"]["interruption"], "none");
    let renamed = answer_at("essen", "sbatch -A lab -p group_owned_lab -q own_prio");
    raises(&renamed, "unknown-qos");
}

#[test]
fn what_a_rule_turns_on_and_is_not_known_leaves_the_answer_open() {
    let policy = refusing("when.gpus.min = 1\nunless.facts.trained = true");
    let with = |paste, trained| answer(&policy, &with_facts(pasted(paste), [("trained", trained)]));
    assert_eq!(got(&policy, "-G 1")["verdict"], "depends");
    assert_eq!(with("-G 1", true)["verdict"], "runs");
    assert_eq!(with("-G 1", false)["verdict"], "against-policy");
    assert_eq!(got(&policy, "-c 1")["verdict"], "runs");
    assert_eq!(with("sbatch -G $N", false)["verdict"], "depends");

    let moving = with_rules("[[rule]]\nwhen.account = \"prio_*\"\nthen.set.partition = \"borrow\"");
    let unknown = got(&moving, "-t 5");
    assert_eq!(unknown["verdict"], "depends");
    assert_eq!(unknown["placement"]["interruption"], "unknown");
    has(message(&unknown, "open-question"), "`--account`");
    assert_eq!(
        got(&moving, "-A prio_x")["placement"]["partitions"],
        json!(["borrow"])
    );
}

#[test]
fn why_lists_each_rule_that_fired_and_what_it_changed() {
    let policy = with_rules(
        r#"
        [[rule]]
        when.time.above = "1-0"
        then.set = { qos = "long", partition = "whole" }
        message = "Long jobs have their own nodes."

        [[rule]]
        when.qos = "long"
        then.default.mem = "4G"

        [[rule]]
        then.set.time = "5"
        staged = true
        "#,
    );
    let answer = got(&policy, "sbatch -t 2-0 -q short");
    assert_eq!(
        items(&answer["reasons"])[..3],
        [
            "A rule of the site gives the job `--partition=whole` and `--qos=long` in place of `--qos=short`. Long jobs have their own nodes.",
            "A rule of the site gives the job `--mem=4G`.",
            "A rule of the site would give the job `--time=00:05:00` in place of `--time=2-0`. This rule is announced but not yet in force.",
        ]
    );
    assert_eq!(answer["job"]["time_limit_minutes"], 2 * 24 * 60);
    assert_eq!(answer["job"]["mem_per_node_mib"], 4096);
    assert_eq!(answer["job"]["qos"], "short");
}

#[test]
fn a_five_day_job_is_offered_the_long_qos() {
    let offers = |lines: &str, paste: &str| {
        let policy = inline_policy(&format!(
            "defaults = {{ partition = \"a\", qos = \"normal\" }}\nfact = [{{ name = \"f\", question = \"?\" }}]\n{lines}"
        ));
        got(&policy, paste)["findings"][0]["fixes"].clone()
    };
    let qos = |long: &str| {
        format!(
            r#"qos = [{{ name = "normal", max_time = "1-0" }}, {{ name = "mid", max_time = "3-0" }}, {{ name = "long", max_time = "7-0"{long} }}]"#
        )
    };
    let one = "partition = [{ name = \"a\" }]\n";
    let paste = "sbatch -t 5-0 job.sh";
    assert_eq!(
        offers(&(qos("") + "\n" + one), paste),
        json!(["Ask for 1 day", "Use QOS `long`: 1 core-hour per hour"])
    );
    assert_eq!(
        offers(&(qos(", access = \"f\"") + "\n" + one), paste),
        json!([
            "Ask for 1 day",
            "Use QOS `long`: 1 core-hour per hour, if it is granted to you"
        ])
    );
    for unfit in [", protected = true", ", preemption.mode = \"cancel\""] {
        assert_eq!(
            offers(&(qos(unfit) + "\n" + one), paste),
            json!(["Ask for 1 day"])
        );
    }
    let two = "partition = [{ name = \"a\", max_time = \"1-0\" }, { name = \"b\" }]\n";
    assert_eq!(
        offers(&(qos("") + "\n" + two), paste),
        json!([
            "Ask for 1 day",
            "Use `b` with QOS `long`: 1 core-hour per hour"
        ])
    );
}

#[test]
fn a_link_holds_what_was_written_and_reopens_to_the_same_verdict() {
    let policy = file::load(&root().join("tests/policies/whole-nodes.toml"))
        .unwrap()
        .policy;
    for (paste, link) in [
        (
            "sbatch -p standard -q short",
            "sbatch --partition=standard --qos=short",
        ),
        (
            "sbatch -p standard -q short --reservation=my_shortqos",
            "sbatch --partition=standard --qos=short --reservation=withheldshortqoswithheld",
        ),
    ] {
        let input = pasted(paste);
        let report = check(&policy, &input);
        let state = job_state(&policy, &input, &report);
        assert_eq!(state.text("paste"), link);
        assert_eq!(
            check(&policy, &job_input(&policy, &state).0).verdict,
            report.verdict
        );
    }
}

#[test]
fn the_shipped_policies_have_their_centres_rules_on_interactive_jobs() {
    for (site, paste, verdict) in [
        ("essen", "srun -p cpu_short ./test", "against-policy"),
        ("essen", "srun -p cpu_short -t 20 ./test", "runs"),
        ("essen", "salloc -p cpu_nodes -t 20", "against-policy"),
        ("essen", "salloc -p interactive -t 20", "runs"),
        ("yale", "salloc -p gpu -G 1", "against-policy"),
        ("yale", "salloc -p week", "depends"),
        ("yale", "salloc -p gpu_devel -G 1", "runs"),
        ("yale", "salloc", "runs"),
        ("yale", "sbatch -p week", "runs"),
    ] {
        assert_eq!(
            answer_at(site, paste)["verdict"],
            verdict,
            "{site}: {paste}"
        );
    }
}

fn dead_rules(rules: &[&str]) -> Vec<String> {
    let tables = rules
        .iter()
        .map(|rule| format!("[[rule]]\nmessage = \"M.\"\n{rule}\n"));
    let text = format!(
        "format = 2\ncluster.name = \"C\"\n{CLUSTER}{}",
        tables.collect::<String>()
    );
    let loaded = file::parse("p.toml".as_ref(), &text).unwrap();
    Vec::from_iter(loaded.dead_rules().into_iter().map(|fault| fault.message))
}

#[test]
fn a_rule_that_can_never_fire_is_reported() {
    let refuse = |condition: &str| format!("{condition}\nthen = \"refuse\"");
    for (condition, why) in [
        ("when.cpus = { min = 8, max = 4 }", "no job has"),
        ("when.nodes = { above = 1, below = 2 }", "no job has"),
        ("when.nodes = 0", "no job has"),
        (
            "when.cpus = { min = 9, max = 15, multiple_of = 8 }",
            "no job has",
        ),
        ("when.partition = \"himem*\"", "fits no partition"),
        (
            "when = { given = \"mem\", absent = [\"qos\", \"mem\"] }",
            "contradict",
        ),
        (
            "when = { kind = \"interactive\", given = \"array\" }",
            "contradict",
        ),
        ("when = { gpus = 0, cpus_per_gpu.min = 1 }", "contradict"),
        ("when = { nodes.min = 4, cpus.max = 2 }", "contradict"),
        (
            "when = { given = 'mem=0', memory.max = '1G' }",
            "contradict",
        ),
        ("when.gpus.min = 4\nunless.gpus.above = 1", "its exception"),
    ] {
        let found = dead_rules(&[&refuse(condition)]);
        assert_eq!(found.len(), 1, "{condition}");
        has(&found[0], why);
    }
    let long = "when.time.above = \"1-0\"";
    let longer = "when = { partition = \"gpu\", time.min = \"2-0\" }\nthen.set.qos = \"long\"";
    has(
        &dead_rules(&[&refuse(long), longer])[0],
        "rule 1 has already refused",
    );
    let unnamed = refuse("when.absent = \"partition\"");
    let to_gpu = "then.default.partition = \"gpu\"";
    has(
        &dead_rules(&[to_gpu, &unnamed])[0],
        "rule 1 has already changed",
    );
    has(
        &dead_rules(&[to_gpu, "when.gpus = 0\nthen.default.partition = \"whole\""])[0],
        "already changed",
    );

    for alive in [
        vec![refuse("when.cpus_per_gpu = { above = 1, below = 2 }")],
        vec![longer.into(), refuse(long)],
        vec!["when.partition = 'old_*'\nthen.set.partition = 'gpu'".into()],
        vec![
            "then.set.time = 'unlimited'".into(),
            refuse("when.absent = 'time'"),
        ],
        vec![
            refuse(&format!("{long}\nunless.qos = \"long\"")),
            longer.into(),
        ],
        vec![refuse(&format!("{long}\nstaged = true")), longer.into()],
        vec![
            refuse(long),
            "then.set.time = \"3-0\"".into(),
            longer.into(),
        ],
        vec![format!("when.gpus.min = 1\n{to_gpu}"), unnamed.clone()],
        vec![
            "when.partition = \"batch\"\nthen.set.partition = \"gpu\"".into(),
            refuse("when.partition = \"gpu\""),
        ],
    ] {
        let rules: Vec<&str> = alive.iter().map(String::as_str).collect();
        assert_eq!(dead_rules(&rules), [""; 0], "{rules:?}");
    }
}

#[test]
fn policy_check_fails_on_a_dead_rule_and_names_its_line() {
    let text =
        "format = 2\ncluster.name = \"C\"\n[[rule]]\nwhen.nodes.below = 1\nthen.set.time = \"5\"\n";
    let run = Folder::with(&[("p.toml", text)]).run("policy check p.toml");
    assert_eq!(run.status, 1);
    has(&(run.out + &run.err), "p.toml:3:1");
}

#[test]
fn a_mistake_in_a_rule_is_named() {
    for (rule, cause) in [
        ("then = \"refuse\"", "needs a `message`"),
        (
            "when.partition = \"gup\"\nthen.set.qos = \"long\"",
            "did you mean `gpu`",
        ),
        (
            "when.partition = []\nthen.set.qos = \"long\"",
            "list is empty",
        ),
        (
            "when.cpu.min = 1\nthen.set.qos = \"long\"",
            "did you mean `cpus`",
        ),
        (
            "when.cpus = [1, 4]\nthen.set.qos = \"long\"",
            "write a range as",
        ),
        ("when.cpus = {}\nthen.set.qos = \"long\"", "a range needs"),
        (
            "when.time.max = \"soon\"\nthen.set.qos = \"long\"",
            "expected a duration",
        ),
        ("when.memory = \"0\"\nthen.set.qos = \"long\"", "mem=0"),
        (
            "when.facts.traned = true\nthen.set.qos = \"long\"",
            "did you mean `trained`",
        ),
        (
            "when.habit = \"writes-home\"\nthen.set.qos = \"long\"",
            "can only advise",
        ),
        ("then.set.qos = \"lnog\"", "no [[qos]] is named"),
        ("then = 'set'", "needs its options"),
        (
            "then = { set.qos = 'long', default.time = '5' }",
            "one action",
        ),
        (
            "when.account = 'a,b'\nthen.set.qos = 'long'",
            "go in a list",
        ),
        ("then = 'refuse'\nmessage = 'Not {qos}.'", "not `{qos}`"),
        ("then.set = {}", "at least one option"),
        ("then.set.nodes = 0", "no such number"),
        ("message = \"M.\"", "`then`"),
    ] {
        let text = format!("format = 2\ncluster.name = \"C\"\n{CLUSTER}[[rule]]\n{rule}\n");
        let why = file::parse("p.toml".as_ref(), &text).unwrap_err();
        has(&why.to_string(), cause);
    }
}

#[test]
fn tasks_are_counted_as_each_command_counts_them() {
    let rule = "[[rule]]\nwhen = { tasks = { above = 2 } }\nthen = \"refuse\"\nmessage = \"No.\"";
    let policy = with_rules(&format!("slurm.version = \"22.05\"\n{rule}"));
    for (command, verdict) in [
        ("sbatch -N 2 --sockets-per-node=2", "against-policy"),
        ("srun -N 2 --sockets-per-node=2", "runs"),
        ("sbatch -N 2-3 --ntasks-per-node=1", "against-policy"),
        ("salloc -N 2-3 --ntasks-per-node=1", "runs"),
    ] {
        let answer = got(&policy, &format!("{command} ./simulate"));
        assert_eq!(answer["verdict"], verdict, "{command}");
    }
}

#[test]
fn tasks_from_sockets_stay_when_a_rule_adds_nodes() {
    let policy = with_rules("[[rule]]\nthen = { set = { nodes = 2 } }");
    let answer = got(&policy, "sbatch -N 1 --sockets-per-node=1 job.sh");
    assert_eq!(
        [&answer["job"]["tasks"], &answer["job"]["nodes_min"]],
        [1, 1]
    );
}
