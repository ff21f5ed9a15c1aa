//! What holds of every plan and map, under each shipped, made-up and recorded policy.

use crate::import::imported;
use crate::map::cell_at;
use crate::properties::seeded;
use crate::support::*;
use clusterdocs::engine::check::{Input, Report, check};
use clusterdocs::engine::finding::{Finding, Severity, Verdict};
use clusterdocs::engine::plan::map::{AXES, Map, Spot};
use clusterdocs::engine::plan::{
    Brief, Choice, How, Plan, Quantity, Remark, Stance, Wish, Work, plan,
};
use clusterdocs::engine::policy::{Interruption, Partition, Policy};
use clusterdocs::engine::restart::Answers;
use clusterdocs::engine::routing::catches::Catch;
use clusterdocs::engine::units::Duration;
use proptest::prelude::*;
use proptest::sample::select;
use std::sync::LazyLock;

const GIB: u64 = 1024;
const OUTPUTS: [&str; 5] = ["config", "partitions", "nodes", "qos", "assoc"];

static POLICIES: LazyLock<Vec<Policy>> = LazyLock::new(|| {
    let mut policies = Vec::new();
    for name in names_in("content/policies")
        .into_iter()
        .chain(names_in("tests/policies"))
    {
        policies.push(policy(name.trim_end_matches(".toml")));
    }
    for kind in ["clusters", "imports"] {
        for name in names_in(&format!("tests/data/{kind}")) {
            let texts = OUTPUTS.map(|output| data(&format!("{kind}/{name}/{output}.txt")));
            let recorded = imported(&texts.each_ref().map(String::as_str));
            policies.push(Policy {
                id: name,
                ..recorded
            });
        }
    }
    policies
});

fn names_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(root().join(folder)).unwrap();
    let name = |entry: std::fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<String> = entries.flatten().map(name).collect();
    names.sort();
    names
}

/// What a reader gives, apart from the policy.
#[derive(Clone, Debug)]
struct Asked {
    wish: Wish,
    answers: &'static str,
    /// The same to each of the policy's facts.
    facts: Option<bool>,
}

impl Asked {
    fn under(&self, policy: &Policy) -> Brief {
        let answer = |name: &String| Some((name.clone(), self.facts?));
        let names = policy.facts.iter().map(|fact| &fact.name);
        Brief {
            answers: Answers::parse(self.answers).unwrap(),
            facts: names.filter_map(answer).collect(),
            ..Brief::of(self.wish.clone())
        }
    }
}

fn wishes() -> impl Strategy<Value = Wish> {
    let cpus = select(&[1, 2, 3, 4, 8, 16, 31, 48, 64, 128, 300][..]);
    let memory = select(
        &[
            500,
            2 * GIB,
            7 * GIB,
            16 * GIB,
            64 * GIB,
            200 * GIB,
            1500 * GIB,
        ][..],
    );
    let gpus = select(&[0, 0, 0, 1, 2, 4, 8][..]);
    let minutes = select(&[5, 30, 60, 120, 121, 240, 600, 1440, 2880, 10_080, 20_000][..]);
    let counts = (select(&[2, 100, 2000][..]), select(&[1, 1, 2][..]));
    let account = select(&[None, Some("group-alpha")][..]);
    let parts = (
        select(&Work::ALL[..]),
        cpus,
        memory,
        gpus,
        minutes,
        counts,
        account,
    );
    parts.prop_map(
        |(work, cpus, memory, gpus, minutes, (tasks, nodes), account)| {
            let amounts = Quantity::ALL
                .into_iter()
                .zip([cpus, memory, gpus, minutes, tasks, nodes]);
            let mut wish = amounts.fold(Wish::least(work), |wish, (it, amount)| {
                wish.with(it, amount)
            });
            wish.account = account.map(String::from);
            let gpus = wish
                .amount(Quantity::Gpus)
                .next_multiple_of(wish.amount(Quantity::Nodes));
            wish.with(Quantity::Gpus, gpus)
        },
    )
}

fn asked() -> impl Strategy<Value = Asked> {
    let answers = select(&["", "", "yyy", "yny"][..]);
    (wishes(), answers, any::<Option<bool>>()).prop_map(|(wish, answers, facts)| Asked {
        wish,
        answers,
        facts,
    })
}

/// What only the reader or the cluster can settle, and a loss that the site or the reader's no has made unavoidable.
fn is_not_our_making(finding: &Finding, choice: &Choice) -> bool {
    let mode = choice
        .trial()
        .unwrap()
        .preemption
        .as_ref()
        .map(|it| it.mode);
    let is_batch = choice.input.script.is_some();
    let is_avoidable =
        mode == Some(Interruption::Requeue) && is_batch && !choice.input.answers.has_no();
    match finding.rule.code {
        "lost-if-preempted" => !is_avoidable,
        "open-question" | "restart-unsettled" | "not-in-service" | "unchecked-setting" => true,
        "array-index" | "implausible-request" | "limit-by-node" | "over-quota" | "not-checked" => {
            finding.verdict == Verdict::Depends
        }
        _ => finding.severity == Severity::Note,
    }
}

fn faults_of_script(policy: &Policy, wish: &Wish, choice: &Choice) -> Vec<String> {
    let report = check(policy, &choice.input);
    let [decision] = report.decisions.as_slice() else {
        return vec!["it is not one job".into()];
    };
    let given = decision.allocation();
    let memory = given.memory.map(|size| size.0);
    let time = Duration::minutes(wish.amount(Quantity::Time));
    let tasks = decision.request.array_tasks().unwrap_or(1);
    // Where a site takes no option for memory and publishes none, the choice must say so.
    let is_memory_open = memory.is_none()
        && choice.remarks.contains(&Remark::NoMemoryOption)
        && choice.verdict() == Verdict::Depends;
    let tests = [
        ("accepted", !report.verdict.is_no()),
        ("the same verdict", report.verdict == choice.report.verdict),
        (
            "its partition",
            decision.named == [choice.trial().unwrap().name.clone()],
        ),
        (
            "its interruption",
            Some(decision.interruption) == choice.decision().map(|it| it.interruption),
        ),
        ("CPUs", given.cpus >= wish.amount(Quantity::Cpus)),
        ("GPUs", given.gpus >= wish.amount(Quantity::Gpus)),
        (
            "memory",
            memory >= Some(wish.amount(Quantity::Memory))
                || policy.slurm.ignores_memory
                || is_memory_open,
        ),
        (
            "time",
            decision.time().is_some_and(|limit| limit.value >= time),
        ),
        ("tasks", tasks == wish.amount(Quantity::Tasks)),
        (
            "nodes",
            wish.work == Work::Mpi || given.nodes == wish.amount(Quantity::Nodes),
        ),
        (
            "a frame",
            decision.interruption != Interruption::Requeue || choice.stance == Stance::Requeue,
        ),
        (
            "no restart after a no",
            !(choice.input.answers.has_no() && decision.may_requeue),
        ),
    ];
    let failed = tests.into_iter().filter(|(_, holds)| !holds);
    let ours = report
        .findings
        .iter()
        .filter(|it| !is_not_our_making(it, choice));
    let warnings = ours.map(|finding| format!("{}: {}", finding.rule.code, finding.message));
    failed
        .map(|(name, _)| format!("not so: {name}"))
        .chain(warnings)
        .collect()
}

/// The wish as a user would type it, in other words than the planner's.
fn typed(brief: &Brief, partition: &Partition, more: &str) -> Input {
    let wish = &brief.wish;
    let [cpus, memory, gpus, minutes, tasks, nodes] = Quantity::ALL.map(|it| wish.amount(it));
    let mut line = format!(
        "-p {} -t {minutes} {more}",
        partition.name_for(wish.account.as_deref())
    );
    if let Some(account) = &wish.account {
        line += &format!(" -A {account}");
    }
    line += &match wish.work {
        Work::Mpi => format!(" -n {cpus} --mem-per-cpu={}M", memory.div_ceil(cpus)),
        _ => format!(
            " -N {nodes} -n {nodes} -c {} --mem={}M",
            cpus.div_ceil(nodes),
            memory.div_ceil(nodes)
        ),
    };
    match wish.work {
        _ if gpus == 0 => {}
        Work::Mpi => line += &format!(" -G {gpus}"),
        _ => line += &format!(" --gpus-per-node={}", gpus.div_ceil(nodes)),
    }
    Input {
        paste: match wish.work {
            Work::Shell => format!("salloc {line}"),
            Work::Array => format!("sbatch {line} -a 1-{tasks} job.sh"),
            _ => format!("sbatch {line} job.sh"),
        },
        answers: brief.answers,
        facts: brief.facts.clone(),
        ..Input::default()
    }
}

fn takes_and_suits(report: &Report) -> bool {
    let is_fault = |finding: &Finding| {
        let is_loss = finding.rule.code == "lost-if-preempted";
        finding.severity > Severity::Note && finding.verdict != Verdict::Depends && !is_loss
    };
    let trial = report.decisions.first().and_then(|it| it.trial());
    let is_other_release = report
        .findings
        .iter()
        .any(|it| it.rule.code == "releases-disagree");
    trial.is_some_and(|trial| trial.mismatch.is_none())
        && !report.findings.iter().any(is_fault)
        && !is_other_release
}

fn missing(policy: &Policy, brief: &Brief, plan: &Plan) -> Vec<String> {
    let mut missing = Vec::new();
    for partition in &policy.partitions {
        let is_offered = |choice: &Choice| choice.trial().unwrap().partition == partition;
        let is_rejected = plan.rejections.iter().any(|it| it.partition == partition);
        if plan.choices.iter().any(is_offered) {
            continue;
        } else if !is_rejected {
            missing.push(format!("nothing is said of {}", partition.name));
        }
        let named = policy.qos.iter().filter(|qos| qos.can_be_chosen());
        let mut ways: Vec<String> = named.map(|qos| format!("-q {}", qos.name)).collect();
        ways.push(String::new());
        if brief.wish.work != Work::Shell && !brief.answers.has_no() {
            ways.push("--requeue".into());
        }
        for input in ways.iter().map(|more| typed(brief, partition, more)) {
            if takes_and_suits(&check(policy, &input)) {
                missing.push(format!("it lacks {}", input.paste));
            }
        }
    }
    missing
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_script_is_taken_as_planned_and_no_partition_is_missing(asked in asked()) {
        let mut failures = Vec::new();
        for policy in POLICIES.iter() {
            let brief = asked.under(policy);
            let plan = plan(policy, &brief).unwrap();
            let mut faults = missing(policy, &brief, &plan);
            for choice in &plan.choices {
                let found = faults_of_script(policy, &brief.wish, choice);
                faults.extend(found.iter().map(|fault| format!("{fault}\n{}", choice.script())));
            }
            let ordinary: Vec<bool> = plan.choices.iter().map(Choice::is_ordinary).collect();
            prop_assert!(ordinary.is_sorted_by(|first, next| first >= next), "{}", policy.id);
            failures.extend(faults.iter().map(|fault| format!("{}: {fault}", policy.id)));
        }
        none_of(&failures);
    }

    #[test]
    fn an_ordinary_choice_runs_and_is_left_alone(asked in asked()) {
        for policy in POLICIES.iter() {
            let plan = plan(policy, &asked.under(policy)).unwrap();
            for choice in plan.choices.iter().filter(|choice| choice.is_ordinary()) {
                let report = check(policy, &choice.input);
                prop_assert_eq!(report.verdict, Verdict::Runs, "{}", policy.id);
                prop_assert_eq!(report.decisions[0].interruption, Interruption::None);
            }
            for change in plan.changes.iter().filter(|change| change.how != How::Access) {
                let changed = Asked { wish: change.wish.clone(), ..asked.clone() };
                let after = self::plan(policy, &changed.under(policy)).unwrap();
                let first = after.choices.first().and_then(Choice::trial);
                prop_assert_eq!(first.map(|trial| &trial.name), Some(&change.partition), "{}", policy.id);
            }
        }
    }
}

fn names<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut names: Vec<&String> = names.collect();
    if let Some((first, rest)) = names.split_first_mut() {
        rest.sort();
        let first = *first;
        let rest = rest.iter().copied().filter(|&name| name != first);
        names = std::iter::once(first).chain(rest).collect();
    }
    names.dedup();
    names
}

/// Where the map and the plan differ at one point. On a curve, the map may only be the more careful.
fn disagreement(
    policy: &Policy,
    brief: &Brief,
    map: &Map,
    minutes: u64,
    size: u64,
) -> Option<String> {
    let mut brief = brief.clone();
    brief.wish = brief
        .wish
        .with(Quantity::Time, minutes)
        .with(map.axis, size);
    let cell = cell_at(map, minutes, size);
    // Beside the first choice, the map also shows an owner's partition to a reader who names no account.
    let is_offered =
        |spot: &&Spot| brief.wish.account.is_some() || !spot.catches.has(Catch::OwnNodes);
    let spots: Vec<&Spot> = cell
        .first
        .iter()
        .chain(cell.others.iter().filter(is_offered))
        .collect();
    let plan = plan(policy, &brief).unwrap();
    let planned = names(plan.choices.iter().map(|it| &it.trial().unwrap().name));
    let mapped = names(spots.iter().map(|spot| &spot.name));
    let is_whole = |name: &&String| {
        let mut own = spots.iter().filter(|spot| spot.name == **name);
        own.any(|spot| spot.catches.has(Catch::WholeNodes))
    };
    let is_careful = mapped
        .iter()
        .all(|name| planned.contains(name) || is_whole(name));
    (planned != mapped && !(map.has_curves && is_careful)).then(|| {
        format!(
            "{}, {minutes} minutes, {size}: {planned:?} and {mapped:?}",
            policy.id
        )
    })
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn the_map_agrees_with_the_plan_on_both_sides_of_each_edge(
        mut asked in asked(),
        axis in select(&AXES[..]),
    ) {
        asked.wish = asked.wish.with(Quantity::Memory, 4 * GIB).with(Quantity::Cpus, 4);
        let mut failures = Vec::new();
        for policy in POLICIES.iter() {
            let brief = asked.under(policy);
            let map = Map::of(policy, &brief, axis).unwrap();
            for band in &map.bands {
                for cell in &band.cells {
                    let least = (*band.minutes.start(), *cell.sizes.start());
                    let most = (*band.minutes.end(), *cell.sizes.end());
                    for (minutes, size) in [least, most] {
                        failures.extend(disagreement(policy, &brief, &map, minutes, size));
                    }
                }
            }
        }
        none_of(&failures);
    }
}
