//! A job's link reopens to the same answer.

use crate::links::state_of;
use crate::support::*;
use clusterdocs::engine::association::read_own;
use clusterdocs::engine::check::{Input, Report, check, check_pending};
use clusterdocs::engine::finding::{Severity, Verdict};
use clusterdocs::engine::link::{State, job_input, job_state, whole_job_state};
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::registry;
use clusterdocs::engine::restart::Suitability;
use clusterdocs::site::fixtures::Fixture;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::BTreeSet;
use std::sync::LazyLock;

static POLICIES: LazyLock<[Policy; 5]> =
    LazyLock::new(|| ["essen", "yale", "small", "blank", "whole-nodes"].map(policy));

const BORROWING: &str = "#!/bin/bash\n#SBATCH -p group_borrow -t 60 --requeue\n";

#[derive(Debug, PartialEq)]
struct Gist {
    verdict: Verdict,
    findings: BTreeSet<(&'static str, Severity, Verdict)>,
    restart: Suitability,
}

fn gist(report: &Report) -> Gist {
    let findings = report.findings.iter();
    Gist {
        verdict: report.verdict,
        findings: findings
            .map(|its| (its.rule.code, its.severity, its.verdict))
            .collect(),
        restart: report.restart,
    }
}

fn opened(policy: &Policy, state: &State) -> Input {
    let (input, ignored) = job_input(policy, &state_of(&state.to_fragment()));
    assert_eq!(ignored, []);
    input
}

fn by_link(policy: &Policy, input: &Input) -> Input {
    opened(policy, &job_state(policy, input, &check(policy, input)))
}

type Linker = fn(&Policy, &Input, &Report) -> State;

fn difference(policy: &Policy, input: &Input, link_to: Linker) -> Option<String> {
    let report = check(policy, input);
    let link = link_to(policy, input, &report);
    let reopened = opened(policy, &link);
    let again = check(policy, &reopened);
    let second_link = link_to(policy, &reopened, &again);
    let (before, after) = (gist(&report), gist(&again));
    (before != after || link != second_link).then(|| {
        let (id, text) = (&policy.id, input.text());
        format!("{id}: {text:.600?}\n{before:?}\n{after:?}\n{link:.300?}\n{second_link:.300?}\n")
    })
}

fn differences(policy: &Policy, input: &Input) -> Vec<String> {
    let mut found = Vec::from_iter(difference(policy, input, job_state));
    // No link can hold a text that is too large to check.
    if input.length() < 100_000 {
        found.extend(difference(policy, input, whole_job_state));
    }
    found.extend(difference(policy, &by_link(policy, input), whole_job_state));
    found
}

#[test]
fn every_fixture_reopens_alike() {
    let mut failures = Vec::new();
    for rule in registry::all() {
        let fixture = Fixture::of(rule.code).unwrap().unwrap();
        let cases = fixture.raises.iter().chain(&fixture.quiet);
        for case in cases.filter(|case| case.sacct.is_none()) {
            let policy = parsed_policy(&fixture.policy_text(case).unwrap());
            failures.extend(differences(&policy, &case.input().unwrap()));
        }
    }
    none_of(&failures);
}

#[test]
#[ignore = "needs SCRIPT_LIST, a file with the path of a job script on each line"]
fn listed_scripts_reopen_alike() {
    let Ok(list) = std::env::var("SCRIPT_LIST") else {
        return eprintln!("SCRIPT_LIST is not set");
    };
    let mut failures = Vec::new();
    let list = std::fs::read_to_string(list).unwrap();
    for (path, policy) in list.lines().zip(POLICIES.iter().cycle()) {
        let bytes = std::fs::read(path).unwrap();
        failures.extend(differences(
            policy,
            &confident(&String::from_utf8_lossy(&bytes)),
        ));
    }
    none_of(&failures);
}

const OPTIONS: &[&str] = &[
    "-p group_borrow -t 60 --requeue",
    "-p spare -t 60 --requeue",
    "-p cpu_short",
    "-p cpu,gpu",
    "-p day",
    "-p my.own",
    "-p $WHERE",
    "-t 30",
    "-t 24:00",
    "-t 2h",
    "-t 90-0",
    "–time=30",
    "--mem=16",
    "--mem=1,5G",
    "--mem=9T",
    "--mem-per-cpu=8G",
    "-c 4",
    "-n 500",
    "-N 2",
    "--gpus=1",
    "--gres=gpu:x.y:1",
    "--requeue",
    "--no-requeue",
    "--open-mode=append",
    "--signal=USR1@60",
    "-o logs/%j.out",
    "-A lab",
    "--qos=owner",
    "-C fast",
    "-w node7",
    "-M other",
    "--array=1-9",
    "--exclusive",
    "--nonsense",
];

const COMMANDS: &[&str] = &[
    "./run",
    "srun ./run",
    "./run >> results.csv",
    "./run > ~/out.txt",
    "./run > /tmp/out.txt",
    "jupyter lab",
    "trap save USR1",
    "if",
    "#SBATCH --gpus=1",
];

fn options() -> impl Strategy<Value = String> {
    vec(select(OPTIONS), 0..4).prop_map(|options| options.join(" "))
}

/// It may be heterogeneous.
fn script_text() -> impl Strategy<Value = String> {
    (vec(options(), 1..3), vec(select(COMMANDS), 0..4)).prop_map(|(components, body)| {
        let header = components.join("\n#SBATCH hetjob\n#SBATCH ");
        format!("#!/bin/bash\n#SBATCH {header}\n{}\n", body.join("\n"))
    })
}

fn command() -> impl Strategy<Value = String> {
    let forms = select(vec!["sbatch {} job.sh", "srun {} ./run", "salloc {}"]);
    prop_oneof![
        (forms, vec(options(), 1..3))
            .prop_map(|(form, parts)| form.replace("{}", &parts.join(" : "))),
        (options(), select(COMMANDS))
            .prop_map(|(options, body)| format!("sbatch {options} --wrap '{body}'")),
        script_text().prop_map(|script| format!("sbatch <<'EOF'\n{script}EOF")),
    ]
}

fn job() -> impl Strategy<Value = Input> {
    let input = prop_oneof![
        script_text().prop_map(|text| pasted(&text)),
        (script_text(), options()).prop_map(|(text, line)| submitted(Some(&text), &line)),
        vec(command(), 1..4).prop_map(|commands| pasted(&commands.join("\n"))),
    ];
    let answers = select(vec!["", "yyy", "yyyy", "n", "yny"]);
    (input, answers).prop_map(|(input, answers)| with_answers(input, answers))
}

fn may_borrow(policy: &Policy, input: Input, answer: Option<bool>) -> Input {
    let answer = answer.filter(|_| policy.fact("borrowing").is_some());
    with_facts(input, answer.map(|answer| ("borrowing", answer)))
}

proptest! {
    #![proptest_config(crate::properties::seeded(200))]

    #[test]
    fn any_job_reopens_alike(input in job(), site in 0..POLICIES.len(), borrows: Option<bool>) {
        let policy = &POLICIES[site];
        none_of(&differences(policy, &may_borrow(policy, input, borrows)));
    }

    #[test]
    fn no_link_can_talk_a_job_into_a_better_answer(input in job(), site in 0..POLICIES.len(), kept: u8) {
        let policy = &POLICIES[site];
        let mut state = whole_job_state(policy, &input, &check(policy, &input));
        state.remove("found");
        let honest = check(policy, &opened(policy, &state));
        let mut words = Vec::new();
        for (index, its) in honest.findings.iter().enumerate() {
            if index != usize::from(kept % 8) {
                words.push(format!("-{}.{}.{}", its.rule.code, its.severity.label(), its.verdict.label()));
                words.push(format!("{}.note.runs", its.rule.code));
            }
        }
        let forged = check(policy, &opened(policy, &state.with("found", &words.join(" "))));
        let gravest = |report: &Report| report.findings.iter().map(|its| its.severity).max();
        prop_assert_eq!(forged.verdict, honest.verdict);
        prop_assert_eq!(forged.restart, honest.restart);
        prop_assert_eq!(gravest(&forged), gravest(&honest));
    }

    #[test]
    fn a_pending_answer_promises_no_more_than_the_full_one(input in job(), site in 0..POLICIES.len()) {
        let policy = &POLICIES[site];
        let input = may_borrow(policy, input, Some(true));
        let (pending, full) = (check_pending(policy, &input), check(policy, &input));
        if pending.is_pending {
            prop_assert_ne!(pending.restart, Suitability::Suitable);
            prop_assert!(pending.verdict > Verdict::Runs || full.verdict == Verdict::Runs);
            let reopened = check(policy, &opened(policy, &job_state(policy, &input, &pending)));
            prop_assert_ne!(reopened.restart, Suitability::Suitable);
        } else {
            prop_assert_eq!(gist(&pending), gist(&full));
        }
    }
}

#[test]
fn a_finding_from_the_script_says_so_in_general_words() {
    let policy = policy("essen");
    let input = pasted("#!/bin/bash\n#SBATCH -t 24:00\n./run\n#SBATCH --gpus=1\n");
    let report = check(&policy, &by_link(&policy, &input));
    let named = |code| {
        report
            .findings
            .iter()
            .find(|its| its.rule.code == code)
            .unwrap()
    };
    let late = named("late-directive");
    assert!(late.is_carried);
    assert_eq!(late.message, late.rule.summary);
    assert!(!named("minutes-not-hours").is_carried);
}

#[test]
fn a_hazard_stays_with_its_own_job() {
    let policy = policy("essen");
    let input = confident(&format!(
        "sbatch <<EOF\n{BORROWING}./run\nEOF\nsbatch -t 30 --wrap './run >> all.csv'"
    ));
    let reopened = check(&policy, &by_link(&policy, &input));
    assert_eq!(reopened.verdict, Verdict::Runs);
    assert!(reopened.outlines[1].body.has_hazard());
}

#[test]
fn a_word_that_is_not_known_leaves_the_verdict_open() {
    let policy = policy("essen");
    for word in [
        "newer-code",
        "counter.0",
        "log-folder.grave",
        "log-folder.2",
        "-",
    ] {
        let state = State::default().with("paste", "-t 30").with("found", word);
        let verdict = check(&policy, &opened(&policy, &state)).verdict;
        assert_eq!(verdict, Verdict::Depends, "{word}");
    }
}

#[test]
fn a_link_says_when_associations_decided_and_answers_without_them() {
    let policy = inline_policy(
        "defaults.partition = 'cpu'\n\
         [[partition]]\nname = 'cpu'\nmax_time = '7-0'",
    );
    let rows = "Account|User|MaxWall|Partition|GrpJobs|GrpSubmit|GrpWall|GrpTRES|GrpTRESMins|GrpTRESRunMins|\
                MaxJobs|MaxSubmit|MaxTRES|MaxTRESPerNode|MaxTRESMins\nbio|ann|01:00:00||||||||||||\n";
    let rows = read_own(rows).unwrap();
    let own = rows.for_policy(&policy).unwrap();
    for link_to in [job_state as Linker, whole_job_state] {
        for (time, is_decided) in [("30", false), ("2-0", true)] {
            let plain = pasted(&format!(
                "#!/bin/bash\n#SBATCH -t {time}\n./run >> all.csv\n"
            ));
            let mut input = plain.clone();
            input.facts.associations = Some(own.clone());
            let link = link_to(&policy, &input, &check(&policy, &input));
            let reopened = opened(&policy, &link);
            let again = check(&policy, &reopened);
            assert_eq!(reopened.carried.by_associations, is_decided, "{time}");
            assert_eq!(gist(&again), gist(&check(&policy, &plain)));
            assert_eq!(link_to(&policy, &reopened, &again), link);
        }
    }
}
