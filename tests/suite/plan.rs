//! The planner: its ranking, its scripts, its command and its link.

use crate::links::{host, shared, view};
use crate::support::*;
use clusterdocs::engine::link::State;
use clusterdocs::engine::plan::typed::{self, Units};
use clusterdocs::engine::plan::{
    Brief, Choice, How, Launching, Plan, Quantity, Remark, Wish, Work, plan,
};
use clusterdocs::engine::policy::{Interruption, Policy};
use clusterdocs::engine::restart::Answers;
use clusterdocs::engine::routing::catches::Catch;
use serde_json::{Value, json};

pub const GIB: u64 = 1024;
pub const HOUR: u64 = 60;

/// `cheap` has half the weight of the default, and `idle` a tenth but cancels.
const PRICED: &str = r#"
defaults = { partition = "main", qos = "normal" }
partition = [
  { name = "dear", max_time = "7-0", billing = { cpu = 8.0 } },
  { name = "idle", max_time = "7-0", billing = { cpu = 0.1 }, preemption = { mode = "cancel" } },
  { name = "soon", max_time = "7-0", billing = { cpu = 0.1 }, staged = true },
  { name = "main", max_time = "1-0", billing = { cpu = 2.0 } },
  { name = "cheap", max_time = "7-0", billing = { cpu = 1.0 } },
]
qos = [{ name = "normal" }]"#;

pub fn wish(work: Work, cpus: u64, memory: u64, minutes: u64) -> Wish {
    let wish = Wish::least(work).with(Quantity::Cpus, cpus);
    wish.with(Quantity::Memory, memory)
        .with(Quantity::Time, minutes)
}

fn small(work: Work) -> Brief {
    Brief::of(wish(work, 8, 16 * GIB, HOUR))
}

fn running(command: &str, brief: Brief) -> Brief {
    let command = command.into();
    Brief { command, ..brief }
}

fn partitions(plan: &Plan) -> Vec<String> {
    let name = |choice: &Choice| choice.trial().unwrap().name.clone();
    plan.choices.iter().map(name).collect()
}

fn choice_in<'p>(plan: &'p Plan, partition: &str) -> &'p Choice<'p> {
    let position = partitions(plan).iter().position(|name| name == partition);
    &plan.choices[position.unwrap()]
}

fn catches(choice: &Choice) -> Vec<Catch> {
    choice.merit.catches.each().collect()
}

fn first_script(policy: &Policy, brief: &Brief) -> String {
    plan(policy, brief).unwrap().choices[0].script().into()
}

fn cli(site: &str, flags: &str) -> Run {
    Folder::with(&[]).run(&format!(
        "plan --policy $ROOT/content/policies/{site}.toml {flags}"
    ))
}

#[test]
fn the_ordinary_come_first_by_cost_and_then_those_that_ask_something() {
    let policy = inline_policy(PRICED);
    let plan = plan(&policy, &small(Work::Threads)).unwrap();
    assert_eq!(partitions(&plan), ["cheap", "main", "dear", "idle", "soon"]);
    assert_eq!(catches(choice_in(&plan, "idle")), [Catch::Cancel]);
    assert_eq!(catches(choice_in(&plan, "soon")), [Catch::NotInForce]);
}

#[test]
fn the_checker_offers_partitions_in_the_same_order_with_their_costs() {
    let answer = answer(&inline_policy(PRICED), &pasted("sbatch -c 8 -t 2-0 job.sh"));
    let fixes = [
        "Ask for 1 day",
        "Use `cheap`: 8 core-hours per hour",
        "Use `dear`: 64 billing-hours per hour",
    ];
    assert_eq!(finding(&answer, "time-limit")["fixes"], json!(fixes));
}

#[test]
fn an_illustrative_cost_does_not_outrank_the_default() {
    let brief = Brief::of(wish(Work::Threads, 4, 200 * GIB, 2 * HOUR));
    let marvin = policy("bonn-marvin");
    let plan = plan(&marvin, &brief).unwrap();
    assert_eq!(partitions(&plan)[0], "intelsr_short");
    assert!(plan.asks_for_account);
    has(plan.choices[0].script(), "--account=your_account");
    has(
        plan.choices[0].script(),
        "illustrative: see sinfo -s.\n#SBATCH --partition=intelsr_short",
    );
}

#[test]
fn whole_nodes_suit_only_a_job_that_fills_them_or_has_no_other_place() {
    let yale = policy("yale");
    let at = |work, cpus, minutes| {
        partitions(&plan(&yale, &Brief::of(wish(work, cpus, GIB, minutes))).unwrap())
    };
    assert_eq!(
        at(Work::Threads, 8, HOUR),
        ["day", "week", "bigmem", "scavenge"]
    );
    assert_eq!(at(Work::Mpi, 256, HOUR), ["day", "mpi", "scavenge"]);
    has(
        &cli("yale", "--cpus 8 --mem 8G --time 1h").out,
        "whole nodes. Cost: 64 billing-hours per hour",
    );

    let only_whole = inline_policy(
        r#"partition = [{ name = "p", whole_nodes = true, nodes = [{ cpus = 64, memory = "256G" }] }]"#,
    );
    let plan = plan(&only_whole, &small(Work::Threads)).unwrap();
    assert_eq!(catches(&plan.choices[0]), [Catch::WholeNodes]);
}

#[test]
fn a_short_job_is_kept_off_reclaimable_spare_capacity_until_it_is_vouched_for() {
    let essen = policy("essen");
    let fates = |letters| {
        let answers = Answers::parse(letters).unwrap();
        let plan = plan(
            &essen,
            &Brief {
                answers,
                ..small(Work::Threads)
            },
        )
        .unwrap();
        assert!(plan.asks_about_restart);
        let fate = |it: &Choice| it.decision().unwrap().interruption;
        Vec::from_iter(
            partitions(&plan)
                .into_iter()
                .zip(plan.choices.iter().map(fate)),
        )
    };
    let left_alone = |name: &str| (name.to_owned(), Interruption::None);
    let restarted = |name: &str| (name.to_owned(), Interruption::Requeue);
    let ordinary = [left_alone("cpu_nodes"), left_alone("cpu_short")];
    assert_eq!(fates("ynn"), ordinary);
    assert_eq!(
        fates(""),
        [&ordinary[..], &[restarted("group_borrow")]].concat()
    );
    let bold = ["cpu_nodes", "cpu_short", "group_borrow"].map(restarted);
    assert_eq!(fates("yyy"), [&ordinary[..], &bold].concat());
}

#[test]
fn only_what_would_change_the_result_is_asked() {
    let essen = policy("essen");
    let asks = |brief: &Brief| {
        let plan = plan(&essen, brief).unwrap();
        (plan.facts, plan.asks_about_restart)
    };
    let long = Brief::of(wish(Work::Threads, 8, GIB, 5 * HOUR));
    assert_eq!(asks(&long), (vec![], false));
    assert_eq!(
        asks(&small(Work::Threads)),
        (vec!["borrowing".into()], true)
    );
    assert_eq!(
        asks(&small(Work::Training)),
        (vec!["arm-approval".into()], false)
    );
    // A no can be taken back.
    let mut denied = small(Work::Threads);
    denied.facts.add("borrowing", false);
    assert_eq!(asks(&denied).0, ["borrowing"]);
}

#[test]
fn each_kind_of_work_has_its_shape() {
    let yale = policy("yale");
    let script = |wish| first_script(&yale, &running("./solve in.dat", Brief::of(wish)));
    let of = |work| wish(work, 8, 16 * GIB, HOUR);
    let threads = script(of(Work::Threads));
    has(&threads, "--cpus-per-task=8\n");
    has(
        &threads,
        "export OMP_NUM_THREADS=\"$SLURM_CPUS_PER_TASK\"\n\n./solve in.dat\n",
    );
    let mpi = script(of(Work::Mpi));
    has(&mpi, "--ntasks=8\n#SBATCH --mem-per-cpu=2G\n");
    has(&mpi, "\nsrun ./solve in.dat\n");
    let array = script(of(Work::Array).with(Quantity::Tasks, 50));
    has(&array, "--array=1-50\n#SBATCH --output=%x-%A_%a.out\n");
    let training = script(
        of(Work::Training)
            .with(Quantity::Gpus, 8)
            .with(Quantity::Nodes, 2),
    );
    has(
        &training,
        "--nodes=2\n#SBATCH --ntasks-per-node=1\n#SBATCH --cpus-per-task=4\n#SBATCH --mem=8G\n#SBATCH --gres=gpu:4\n",
    );
    let shell = script(wish(Work::Shell, 2, GIB, HOUR));
    assert!(shell.starts_with("salloc --partition=devel "), "{shell}");
}

#[test]
fn srun_goes_before_the_one_program_and_nowhere_if_that_is_unclear() {
    let yale = policy("yale");
    let launched = |typed: &str, brief: Brief| {
        let plan = plan(&yale, &running(typed, brief)).unwrap();
        let (_, text) = plan.choices[0].script().rsplit_once("\n\n").unwrap();
        (text.trim_end().to_owned(), plan.choices[0].remarks.clone())
    };
    let as_mpi = |typed| launched(typed, small(Work::Mpi));
    let remark = |how| vec![Remark::Launching(how)];
    for written in [
        "module load x\ncd run && N=2 srun ./a > log\necho done",
        "time srun ./a \\\n  -x | tee log",
        "exec srun $HOME/bin/a",
    ] {
        let typed = written.replace("srun ", "");
        assert_eq!(
            launched(&typed, small(Work::Mpi)),
            (written.into(), remark(Launching::Ranks))
        );
    }
    for typed in [
        "mpirun -np 8 ./a",
        "mpirun.openmpi ./a",
        "bash -c \"mpirun ./a\"",
        "/opt/orca in",
    ] {
        assert_eq!(as_mpi(typed), (typed.into(), remark(Launching::Own)));
    }
    for typed in [
        "./prepare\n./a",
        "bash run.sh",
        "$MPIRUN ./a",
        "charmrun namd3 in",
        "time -p ./a",
        "eval \"./a x\"",
        "cd $(python where.py)",
    ] {
        assert_eq!(as_mpi(typed), (typed.into(), remark(Launching::Unclear)));
    }

    let spread = wish(Work::Training, 8, GIB, HOUR).with(Quantity::Gpus, 4);
    let as_training = |typed| launched(typed, Brief::of(spread.clone().with(Quantity::Nodes, 2)));
    let alone = "torchrun --nproc_per_node=2 t.py";
    assert_eq!(
        as_training(alone),
        (alone.into(), remark(Launching::LacksNodes))
    );
    assert_eq!(
        as_training("torchrun --nnodes=2 t.py").1,
        remark(Launching::Nodes)
    );
}

#[test]
fn a_resume_option_is_left_out_where_it_could_do_harm() {
    let yale = policy("yale");
    for (work, typed) in [
        (Work::Threads, "gmx mdrun -s a.tpr; gmx mdrun -s b.tpr"),
        (Work::Threads, "for d in a b; do gmx mdrun -s $d.tpr; done"),
        (Work::Array, "gmx mdrun -s in$SLURM_ARRAY_TASK_ID.tpr"),
        (Work::Threads, "gmx mdrun -deffnm md -nsteps 5000"),
        (
            Work::Threads,
            "nnUNetv2_train 1 2d 0 -pretrained_weights w.pth",
        ),
    ] {
        let plan = plan(&yale, &running(typed, small(work))).unwrap();
        let scavenging = choice_in(&plan, "scavenge");
        assert!(
            scavenging.script().ends_with(&format!("\n{typed}\n")),
            "{typed}"
        );
        raises(&answer(&yale, &scavenging.input), "loses-progress");
    }
}

#[test]
fn the_frame_neither_makes_a_hazard_nor_lets_the_job_end_early() {
    let yale = policy("yale");
    let planned = |typed| plan(&yale, &running(typed, small(Work::Threads))).unwrap();
    let making = planned("mkdir out\npython a.py");
    has(choice_in(&making, "scavenge").script(), "#SBATCH --requeue");
    assert!(!warns(&answer(
        &yale,
        &choice_in(&making, "scavenge").input
    )));
    assert!(
        planned("./a &").choices[0]
            .script()
            .ends_with("./a &\nwait\n")
    );
    assert!(matches!(
        planned("echo \"open").choices[0].remarks[..],
        [Remark::Broken(_)]
    ));
}

#[test]
fn only_a_firm_cost_moves_a_place_and_the_reason_says_what_did() {
    let first = |partitions: &str, flags: &str| {
        let policy = format!("format = 2\ncluster.name = \"T\"\n{partitions}");
        let run = Folder::with(&[("p.toml", &policy)]).ok(&format!(
            "plan --policy p.toml --cpus 8 --mem 8G --time 1h --format json{flags}"
        ));
        let plan: Value = serde_json::from_str(&run.out).unwrap();
        let said = |at: usize, key: &str| text(&plan["options"][at][key]).to_owned();
        format!(
            "{}: {} {}",
            said(0, "partition"),
            said(0, "reason"),
            said(1, "reason")
        )
    };
    let euros =
        |rate: &str| format!("cost = {{ unit = \"euros\", slice.cpus = 1, rate = {rate} }}");
    let (free, dear) = (euros("0"), euros("9"));
    let free_one = format!("partition = [{{ name = \"a\", {dear} }}, {{ name = \"b\", {free} }}]");
    has(&first(&free_one, ""), "b: It is the cheapest");
    has(&first(&free_one, ""), "It is not free");
    let guess = euros("99, illustrative = true");
    let usual = format!(
        "defaults.partition = \"b\"\npartition = [{{ name = \"a\", {dear} }}, {{ name = \"b\", {guess} }}]"
    );
    has(&first(&usual, ""), "b: It is the site's default.");
    let unpriced = r#"partition = [{ name = "a", gpu_types = ["x"] }, { name = "b", gpu_types = ["x"], billing = { cpu = 1.0, gpu = 10.0 } }]"#;
    has(&first(unpriced, " --gpus 2"), "b: Its cost is known");
    has(&first(unpriced, " --gpus 2"), "apart from GPUs");
    let for_tests =
        format!("partition = [{{ name = \"debug\", {free} }}, {{ name = \"b\", {dear} }}]");
    has(&first(&for_tests, ""), "b: It is the only ordinary place");
}

#[test]
fn whole_nodes_are_reached_with_memory_for_each_or_with_none() {
    let heavy = Brief::of(wish(Work::Mpi, 128, 2000 * GIB, 30 * HOUR));
    has(
        &first_script(&policy("yale"), &heavy),
        "--nodes=5\n#SBATCH --ntasks=128\n#SBATCH --mem=400G",
    );

    let policy = inline_policy(
        r#"defaults.mem_per_node = "0"
        partition = [{ name = "p", whole_nodes = true, nodes = [{ cpus = 48, memory = "180G" }] }]
        rule = [{ when = { given = ["mem", "mem-per-cpu"] }, then = "refuse", message = "No." }]"#,
    );
    let with = |memory| plan(&policy, &Brief::of(wish(Work::Mpi, 96, memory, HOUR))).unwrap();
    assert!(with(360 * GIB).choices[0].is_ordinary());
    assert!(!with(360 * GIB).choices[0].script().contains("--mem"));
    has(with(361 * GIB).choices[0].script(), "--nodes=3");
    assert!(with(96 * 181 * GIB).choices.is_empty());
}

#[test]
fn a_change_leads_to_an_ordinary_place_even_through_a_narrow_window() {
    let changes = |lines: &str, wish| {
        let policy = inline_policy(lines);
        let changes = plan(&policy, &Brief::of(wish)).unwrap().changes.into_iter();
        let first = changes.take(1).map(|it| (it.wish.in_words(), it.partition));
        Vec::from_iter(first)
    };
    let idle = r#"partition = [{ name = "p", max_time = "2-0" }, { name = "idle", max_time = "7-0", preemption.mode = "cancel" }]"#;
    let expected = ("1 core and 1 GiB for 2 days".to_owned(), "p".to_owned());
    assert_eq!(
        changes(idle, wish(Work::Threads, 1, GIB, 240 * HOUR)),
        [expected]
    );
    let least = r#"defaults.qos = "q"
        partition = [{ name = "p", nodes = [{ cpus = 64, memory = "250G" }] }]
        qos = [{ name = "q", minimum.cpus = 48 }]"#;
    has(
        &changes(least, wish(Work::Threads, 80, GIB, HOUR))[0].0,
        "64 cores",
    );
    let fixed = r#"partition = [{ name = "p" }]
        rule = [{ then = { set = { time = "01:00:00" } } }]"#;
    has(
        &changes(fixed, wish(Work::Shell, 1, GIB, 5 * HOUR))[0].0,
        "for 1 hour",
    );
}

#[test]
fn a_program_gets_its_resume_option_only_where_it_can_be_restarted() {
    let yale = policy("yale");
    for (typed, resuming) in [
        (
            "gmx mdrun -deffnm md > log  # long",
            "gmx mdrun -deffnm md -cpi > log  # long",
        ),
        ("gmx mdrun -cpi -deffnm md", "gmx mdrun -cpi -deffnm md"),
        ("nextflow run main.nf", "nextflow run main.nf -resume"),
        (
            "snakemake -c 8 --nolock",
            "snakemake -c 8 --nolock --rerun-incomplete",
        ),
    ] {
        let plan = plan(&yale, &running(typed, small(Work::Threads))).unwrap();
        has(choice_in(&plan, "day").script(), &format!("\n{typed}\n"));
        let scavenging = choice_in(&plan, "scavenge");
        has(
            scavenging.script(),
            "--requeue\n#SBATCH --open-mode=append\n",
        );
        has(scavenging.script(), &format!("\n{resuming}\n"));
        assert!(!warns(&answer(&yale, &scavenging.input)), "{typed}");
    }
}

#[test]
fn a_command_with_a_hazard_is_never_requeued() {
    let brief = running("./fit >> all.csv", small(Work::Threads));
    for policy in ["yale", "essen", "hkust"].map(policy) {
        for choice in plan(&policy, &brief).unwrap().choices {
            assert!(
                !choice.decision().unwrap().may_requeue,
                "{}",
                choice.script()
            );
            assert!(
                choice
                    .report
                    .findings
                    .iter()
                    .any(|it| it.rule.code == "append-to-result")
            );
        }
    }
}

#[test]
fn a_command_cannot_add_a_directive() {
    let brief = running("#SBATCH --partition=bigmem\n./a", small(Work::Threads));
    let yale = policy("yale");
    let plan = plan(&yale, &brief).unwrap();
    assert_eq!(plan.choices[0].decision().unwrap().named, ["day"]);
    assert_eq!(plan.choices[0].remarks, [Remark::IsAJob]);
}

#[test]
fn the_script_is_spelled_as_the_sites_rules_demand() {
    for (condition, work, part) in [
        (r#"given = "mem""#, Work::Threads, "--mem-per-cpu=2G"),
        (
            r#"given = "mem-per-cpu""#,
            Work::Mpi,
            "--nodes=1\n#SBATCH --ntasks=8\n#SBATCH --mem=16G",
        ),
        (r#"absent = "gpus""#, Work::Training, "--gpus=1"),
        (
            r#"absent = "ntasks-per-node""#,
            Work::Mpi,
            "--ntasks-per-node=8",
        ),
        (
            r#"given = "ntasks""#,
            Work::Threads,
            "--nodes=1\n#SBATCH --cpus-per-task=8",
        ),
        (r#"absent = "nodes""#, Work::Mpi, "--nodes=1"),
        ("cpus_per_node = { above = 4 }", Work::Mpi, "--nodes=2"),
        (r#"absent = "exclusive""#, Work::Threads, "--exclusive"),
        (r#"absent = "no-requeue""#, Work::Threads, "--no-requeue"),
        (
            r#"absent = "account""#,
            Work::Threads,
            "--account=your_account",
        ),
    ] {
        let policy = inline_policy(&format!(
            r#"defaults.partition = "p"
            partition = [{{ name = "p", nodes = [{{ cpus = 64, memory = "256G", gpus = 4 }}] }}]
            rule = [{{ when = {{ {condition} }}, then = "refuse", message = "No." }}]"#
        ));
        has(&first_script(&policy, &small(work)), part);
    }
}

#[test]
fn where_nothing_fits_the_nearest_changes_are_named() {
    let yale = policy("yale");
    let changes = |wish| {
        let plan = plan(&yale, &Brief::of(wish)).unwrap();
        assert!(plan.choices.is_empty());
        Vec::from_iter(
            plan.changes
                .into_iter()
                .map(|it| (it.how, it.wish, it.partition)),
        )
    };
    let long = wish(Work::Threads, 8, GIB, 240 * HOUR);
    let week = long.clone().with(Quantity::Time, 7 * 24 * HOUR);
    assert_eq!(
        changes(long),
        [(How::Less(Quantity::Time), week, "week".into())]
    );
    assert_eq!(
        changes(wish(Work::Threads, 256, GIB, HOUR)),
        [
            (
                How::Less(Quantity::Cpus),
                wish(Work::Threads, 192, GIB, HOUR),
                "day".into()
            ),
            (
                How::MoreNodes,
                wish(Work::Mpi, 256, GIB, HOUR),
                "day".into()
            ),
        ]
    );
    let training = wish(Work::Training, 8, GIB, HOUR).with(Quantity::Gpus, 16);
    assert_eq!(
        changes(training.clone())[1].1,
        training.with(Quantity::Nodes, 2)
    );
}

#[test]
fn another_qos_is_a_choice_a_question_or_something_to_ask_for() {
    let policy = inline_policy(
        r#"defaults = { partition = "p", qos = "normal" }
        fact = [{ name = "long", question = "Granted?" }]
        partition = [{ name = "p", max_time = "30-0" }]
        qos = [{ name = "normal", max_time = "1-0" }, { name = "long", access = "long" }]"#,
    );
    let with = |answer| {
        let mut brief = Brief::of(wish(Work::Threads, 1, GIB, 48 * HOUR));
        brief.facts.set("long", answer);
        plan(&policy, &brief).unwrap()
    };
    has(with(Some(true)).choices[0].script(), "--qos=long\n");
    assert!(with(Some(true)).choices[0].is_ordinary());
    assert_eq!(
        catches(&with(None).choices[0]),
        [Catch::Question, Catch::OtherQos]
    );
    let changes = with(Some(false)).changes;
    let access = changes.iter().find(|change| change.how == How::Access);
    assert_eq!(access.unwrap().qos.as_deref(), Some("long"));
}

#[test]
fn amounts_are_read_as_people_type_them() {
    use Quantity::{Cpus, Gpus, Memory, Time};
    let read = |quantity: Quantity, text| {
        [Units::Everyday, Units::Slurm].map(|units| quantity.read(text, units).ok())
    };
    assert_eq!(read(Memory, " 64 gb "), [Some(64 * GIB); 2]);
    assert_eq!(read(Memory, "1.5G"), [Some(1536); 2]);
    assert_eq!(read(Memory, "64"), [Some(64 * GIB), None]);
    assert_eq!(read(Memory, "4000"), [Some(4000 * GIB), Some(4000)]);
    assert_eq!(read(Time, "10"), [Some(600), Some(10)]);
    assert_eq!(read(Time, "1h 30min"), [Some(90); 2]);
    assert_eq!(read(Time, "2-00:00:00"), [Some(2880); 2]);
    assert_eq!(read(Time, "1,5 h"), [Some(90); 2]);
    assert_eq!(read(Cpus, "8 cores"), [Some(8); 2]);
    assert_eq!(read(Gpus, "0"), [Some(0); 2]);
    for (quantity, text) in [
        (Time, "24:00"),
        (Time, "10:00"),
        (Memory, "1,500G"),
        (Time, "unlimited"),
        (Time, "0"),
        (Memory, "0G"),
        (Cpus, "2.5"),
        (Cpus, "-1"),
        (Cpus, "8 GPUs"),
        (Cpus, "99999999999999999999999"),
    ] {
        assert_eq!(read(quantity, text), [None; 2], "{text}");
    }
    let sentence = typed::in_sentence("8 cores, 64 GB, 10 hours, one GPU.");
    assert_eq!(
        sentence,
        [(Cpus, 8), (Memory, 64 * GIB), (Time, 600), (Gpus, 1)]
    );
    assert!(typed::account("a; rm x").is_err());
}

#[test]
fn the_command_prints_a_plan_as_json_and_a_script_alone() {
    let flags = "--cpus 8 --mem 64G --time 10:00:00 --gpus 1";
    let plan: Value =
        serde_json::from_str(&cli("essen", &format!("{flags} --format json")).out).unwrap();
    let first = &plan["options"][0];
    let fields = ["partition", "qos", "interruption", "verdict"].map(|key| text(&first[key]));
    assert_eq!(fields, ["gpu_nodes", "normal", "none", "runs"]);
    assert_eq!(first["cost"]["at_most"], 80.0);
    assert_eq!(
        cli("essen", &format!("{flags} --format script")).out,
        text(&first["script"])
    );
    has(
        text(&plan["link"]),
        "plan/#work=training&cpus=8&mem=64&gpus=1&time=10&",
    );

    let none = cli("yale", "--cpus 8 --mem 8G --time 10d --format script");
    assert_eq!((none.status, none.out.as_str()), (1, ""));
    has(
        &none.err,
        "Ask for 7 days in `week`. Have the program write checkpoints",
    );
    has(
        &cli("hkust", "--cpus 8 --mem 8G --time 1h").out,
        "There is no ordinary place",
    );
    has(
        &cli("essen", "--cpus 900 --mem 1G --time 1h").out,
        "Few nodes are that large",
    );
    assert_eq!(cli("yale", "--cpus 8 --mem 64 --time 1h").status, 2);
    assert_eq!(
        cli("yale", "--cpus 8 --mem 8G --time 1h --gpus 3 --nodes 2").status,
        2
    );
    assert_eq!(
        Folder::with(&[])
            .run("plan --cpus 1 --mem 1G --time 1h")
            .status,
        2
    );
}

#[test]
fn the_link_holds_what_was_read_and_never_the_command() {
    let site = || host(&[policy("essen")]);
    let typed = State::default()
        .with("work", "MPI")
        .with("cpus", "16 cores")
        .with("mem", "1.5G")
        .with("time", "90 min")
        .with("account", "secret.token")
        .with("borrowing", "yes")
        .with("choice", "/home/me/secret")
        .with(" command", "./secret --key=1");
    has(&view("plan", site(), &typed).html, "srun ./secret --key=1");
    let link = shared("plan", site(), &typed);
    assert!(!link.to_fragment().contains("secret"), "{link:?}");
    has(
        &link.to_fragment(),
        "work=mpi&cpus=16&mem=1536+MB&gpus=0&time=90+min&borrowing=yes&",
    );
    assert_eq!(
        view("plan", site(), &link).announcement,
        view("plan", site(), &typed).announcement
    );
    assert_eq!(
        State::from_fragment("+command=x").unwrap(),
        State::default()
    );
}

#[test]
fn a_fact_may_have_the_name_of_one_of_the_links_keys() {
    let policy = inline_policy(
        r#"fact = [{ name = "gpus", question = "May you?" }]
        partition = [{ name = "p", access = "gpus" }]"#,
    );
    let state = State::default().with("gpus", "0").with("fact.gpus", "yes");
    let link = shared("plan", host(std::slice::from_ref(&policy)), &state);
    has(
        &view("plan", host(&[policy]), &link).announcement,
        "Use p for",
    );
}

#[test]
fn the_checker_sends_a_list_of_needs_to_the_planner() {
    let state = State::default().with("paste", "8 cores, 64 GB, 10 hours, one GPU");
    let shown = view("check", host(&[policy("essen")]), &state).html;
    has(
        &shown,
        "plan/#cpus=8&amp;mem=64&amp;time=10&amp;gpus=1&amp;cluster=essen",
    );
}
