//! The exported `job_submit.lua`, run by Lua 5.1 without a cluster.

use crate::support::*;

const PRIVATE: &str = r#"
owners = ["alpha", "beta"]
facts.borrowing = ["beta*"]
facts.approved-child = { group_owned_alpha = ["imaging"] }
spare = { interactive = ["idle_login"], gpu = ["idle_gpu"] }
"#;

struct Plugin(Folder);

impl Plugin {
    fn of(policy: &str, private: &str) -> Self {
        let folder = Folder::with(&[
            ("c.toml", policy),
            ("c.private.toml", private),
            ("slurm.lua", include_str!("slurm_stand_in.lua")),
        ]);
        let export = folder.ok("policy export c.toml --as job-submit");
        folder.write("job_submit.lua", &export.out);
        Self(folder)
    }

    fn of_essen(private: &str) -> Self {
        Self::of(&repository_file("content/policies/essen.toml"), private)
    }

    /// A line with the outcome, partition and QOS, and then what the user is told.
    fn call(&self, code: &str) -> String {
        self.0
            .write("call.lua", &format!("dofile('slurm.lua') {code}"));
        let run = self.0.shell("lua5.1 call.lua");
        assert_eq!(run.status, 0, "{}", run.err);
        run.out
    }

    fn gives(&self, code: &str, outcome: &str) {
        let said = self.call(code);
        assert!(said.starts_with(outcome), "{code}: {said}");
    }

    fn submit(&self, fields: &str, outcome: &str) {
        self.gives(&format!("submit(54321, {{ {fields} }})"), outcome);
    }
}

const BORROWING: &str = "partition = 'group_borrow', time_limit = 30, requeue = 1";

#[test]
fn the_private_table_opens_protected_paths() {
    let plugin = Plugin::of_essen(PRIVATE);
    plugin.submit(
        &format!("{BORROWING}, account = 'BETA2'"),
        "taken group_borrow borrow",
    );
    plugin.submit(
        &format!("{BORROWING}, default_account = 'alpha'"),
        "refused",
    );
    plugin.submit(
        "partition = 'group_owned_alpha', account = 'imaging'",
        "taken group_owned_alpha owner",
    );
    plugin.submit(
        "partition = 'group_owned_beta', account = 'imaging'",
        "refused",
    );
    plugin.submit("time_limit = 120", "taken cpu_nodes,idle_login,idle_gpu -");
    plugin.submit(
        "time_limit = 120, requeue = 0",
        "taken cpu_nodes,idle_login -",
    );
    plugin.submit("time_limit = 121", "taken - -");
    plugin.submit("partition = 'cpu_nodes,idle_gpu'", "refused");
    plugin.submit(
        "account = 'alpha', partition = 'group_owned_alpha,typo'",
        "refused",
    );
    plugin.submit("qos = 'normal,OWNER'", "refused");
}

#[test]
fn without_it_they_stay_shut_to_all_but_root() {
    let plugin = Plugin::of_essen("");
    plugin.submit(&format!("{BORROWING}, account = 'beta'"), "refused");
    plugin.submit("partition = 'idle_gpu'", "refused");
    plugin.submit("time_limit = 120", "taken - -");
    plugin.submit(
        "partition = 'group_owned_a_b', account = 'a-b'",
        "taken group_owned_a_b owner",
    );
    plugin.gives(
        "submit(0, { partition = 'idle_gpu', qos = 'owner' })",
        "taken idle_gpu owner",
    );
}

#[test]
fn a_change_to_a_queued_job_is_no_way_round() {
    let plugin = Plugin::of_essen(PRIVATE);
    let owner =
        "{ account = 'alpha', partition = 'group_owned_alpha', qos = 'owner', time_limit = 30 }";
    let short = "{ account = 'beta', partition = 'cpu_nodes,idle_login,idle_gpu', qos = 'normal', time_limit = 30 }";
    let borrower =
        "{ account = 'beta', partition = 'group_borrow', qos = 'borrow', time_limit = 30 }";
    for (queued, change, outcome) in [
        (owner, "partition = 'cpu_nodes'", "taken cpu_nodes normal"),
        (
            owner,
            "partition = 'group_owned_alpha,cpu_nodes'",
            "taken group_owned_alpha -",
        ),
        (owner, "account = 'beta'", "refused"),
        (owner, "time_limit = 20", "taken - -"),
        (short, "qos = 'owner'", "refused"),
        (short, "partition = 'idle_gpu'", "refused"),
        (short, "partition = 'group_borrow'", "refused"),
        (
            short,
            "partition = 'group_borrow', requeue = 1",
            "taken group_borrow borrow",
        ),
        (short, "requeue = 0", "taken cpu_nodes,idle_login -"),
        (short, "tres_per_node = 'gres/gpu:1'", "taken cpu_nodes -"),
        (short, "time_limit = 20", "taken - -"),
        (borrower, "requeue = 0", "refused"),
        (borrower, "tres_per_job = 'gres:gpu:a100'", "refused"),
        (borrower, "qos = 'normal'", "taken - borrow"),
        (borrower, "name = 'x'", "taken - -"),
    ] {
        plugin.gives(&format!("modify({queued}, {{ {change} }})"), outcome);
    }
}

fn one_rule(lines: &str) -> String {
    format!(
        "format = 2\ncluster.name = \"C\\n]] os.exit(3)\"\npartition = [{{ name = \"a\" }}]\n[[rule]]\n{lines}"
    )
}

fn refusing(condition: &str) -> Plugin {
    let policy = format!(
        r#"
        format = 2
        cluster.name = "C"
        partition = [{{ name = "a", nodes = [{{ cpus = 64, memory = "1G", gpus = 4 }}] }}, {{ name = "b" }}]
        rule = [{{ when = {{ {condition} }}, then = "refuse", message = "No." }}]
        "#
    );
    Plugin::of(&policy, "")
}

#[test]
fn a_rule_sees_what_slurm_will_make_of_the_job() {
    let in_a = "partition = 'a'";
    for (condition, refused, taken) in [
        ("nodes.above = 2", "num_tasks = 129", "num_tasks = 128"),
        (
            "nodes.above = 2",
            "tres_per_job = 'gpu:9'",
            "tres_per_job = 'gpu:8'",
        ),
        (
            "cpus_per_node.above = 64",
            "num_tasks = 200, max_nodes = 1",
            "num_tasks = 200",
        ),
        (
            "cpus.below = 64",
            "num_tasks = 64, min_cpus = 1",
            "num_tasks = 64, min_cpus = 64",
        ),
        (
            "reservation = 'x'",
            "reservation = 'y,x'",
            "reservation = 'y,xx'",
        ),
    ] {
        let plugin = refusing(condition);
        plugin.submit(&format!("{in_a}, {refused}"), "refused");
        plugin.submit(&format!("{in_a}, {taken}"), "taken");
    }
    let limits = "{ a = { default_time = 60, flag_default = 0 }, b = { default_time = 5, flag_default = 1 } }";
    let long_in_b = refusing("partition = 'b', time.above = '10'");
    long_in_b.gives(
        &format!("submit(1, {{ partition = 'a,b' }}, {limits})"),
        "refused",
    );
    long_in_b.gives(
        &format!("submit(1, {{ partition = 'b,a' }}, {limits})"),
        "taken",
    );
    let not_a = refusing("partition = 'a'");
    not_a.gives(
        &format!("submit(1, {{ reservation = 'course' }}, {limits})"),
        "refused",
    );
    not_a.gives(
        &format!("submit(1, {{ reservation = 'other' }}, {limits})"),
        "taken",
    );
}

#[test]
fn every_component_of_a_batch_job_is_one() {
    let both = "submit(1, { het_job_offset = 0 }) submit(1, { het_job_offset = 1 })";
    assert_eq!(
        refusing("kind = 'interactive'").call(both),
        "taken - -\ntaken - -\n"
    );
}

#[test]
fn an_amount_that_slurm_hides_is_not_taken_for_none() {
    let queued = "{ partition = 'b', tres_per_socket = 'gres/gpu:1' }";
    refusing("partition = 'a', gpus.min = 1").gives(
        &format!("modify({queued}, {{ partition = 'a' }})"),
        "refused a -\nSlurm cannot check this change",
    );
    refusing("partition = 'b', gpus.min = 1")
        .gives(&format!("modify({queued}, {{ partition = 'b' }})"), "taken");
}

#[test]
fn a_job_cannot_grow_in_a_partition_that_only_small_ones_are_sent_to() {
    let policy = r#"
        format = 2
        cluster.name = "C"
        partition = [{ name = "fast" }]
        rule = [
          { when.partition = "fast", then = "refuse", message = "Leave it out." },
          { when.gpus.max = 1, then.set.partition = "fast" },
        ]
        "#;
    let plugin = Plugin::of(policy, "");
    for (gpus, outcome) in [(1, "taken"), (2, "refused")] {
        plugin.gives(
            &format!("modify({{ partition = 'fast' }}, {{ tres_per_job = 'gres/gpu:{gpus}' }})"),
            outcome,
        );
    }
}

#[test]
fn a_change_to_an_array_reaches_each_of_its_tasks() {
    let task = "{ account = 'alpha', partition = 'cpu_nodes', qos = 'normal', time_limit = 30, array_job_id = 7 }";
    let twice = format!(
        "local change = {{ partition = 'group_owned_alpha' }} modify({task}, change) print() modify({task}, change)"
    );
    let said = Plugin::of_essen(PRIVATE).call(&twice);
    assert_eq!(
        said.matches("taken group_owned_alpha owner").count(),
        2,
        "{said}"
    );
}

#[test]
fn a_list_too_long_to_judge_is_refused_at_once() {
    let job = "partition = string.rep('a,', 257)";
    refusing("gpus = 1").gives(&format!("io.write = function(outcome, ...) print(outcome, select(6, ...)) end submit(1, {{ {job} }})"), "refused\tThe job lists too many");
}

#[test]
fn a_policys_text_stays_text() {
    let message = "\" .. os.exit(3) .. \" %s %d \\ ]] --\n1 é {partition} \\065";
    let rule = format!(
        "when.job_name = \"(.+%\"\nthen = \"refuse\"\nmessage = {}",
        serde_json::json!(message)
    );
    let plugin = Plugin::of(&one_rule(&rule), "");
    let said = plugin.call("submit(54321, { partition = 'a', name = '(.+%' })");
    assert_eq!(
        said,
        format!("refused a -\n{}", message.replace("{partition}", "a"))
    );
    plugin.submit("partition = 'a', name = '(ab%'", "taken");
    has(
        &plugin.call("submit(54321, { partition = '%s%1' })"),
        "no partition `%s%1`",
    );
}

#[test]
fn a_rule_that_is_not_in_force_never_refuses_or_changes_a_job() {
    for key in ["illustrative", "staged"] {
        let refusal = one_rule(&format!(
            "then = \"refuse\"\nmessage = \"No.\"\n{key} = true"
        ));
        Plugin::of(&refusal, "").submit("", "taken - -\nNo. This rule is");
        let change = one_rule(&format!("then.set.partition = \"a\"\n{key} = true"));
        Plugin::of(&change, "").submit("", "taken - -");
    }
}

/// Slurm would take the job.
#[test]
fn a_fault_in_the_plugin_refuses_the_job() {
    Plugin::of_essen("").submit("time_limit = {}", "refused");
}

#[test]
fn the_export_says_what_it_leaves_shut_and_cannot_enforce() {
    let folder = Folder::with(&[("c.toml", &repository_file("content/policies/essen.toml"))]);
    let run = folder.ok("policy export c.toml --as job-submit");
    has(&run.out, "Slurm cannot enforce restart safety");
    has(&run.err, "Slurm cannot enforce restart safety");
    has(&run.err, "`borrowing`");
    assert_eq!(folder.tree("").len(), 1);
}

#[test]
fn tasks_that_follow_from_gpus_count_with_their_cpus() {
    let policy = "format = 2\ncluster.name = \"C\"\n[[partition]]\nname = \"gpu\"\n\
        [[rule]]\nwhen = { cpus = { above = 3 } }\nthen = \"refuse\"\nmessage = \"No.\"\n";
    let plugin = Plugin::of(policy, "");
    let job = "partition = 'gpu', min_nodes = 2, tres_per_node = 'gres/gpu:1'";
    plugin.submit(job, "taken");
    for tasks in [
        "ntasks_per_tres = 2",
        "ntasks_per_tres = 2, num_tasks = 4, min_cpus = 2",
        "tres_per_job = 'gres/gpu:4', tres_per_task = 'gres/gpu:1', num_tasks = 4, min_cpus = 2",
    ] {
        plugin.submit(&format!("{job}, {tasks}"), "refused");
    }
}
