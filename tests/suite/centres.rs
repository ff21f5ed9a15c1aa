//! The shipped policies, and problems that users have reported.

use crate::support::*;
use clusterdocs::engine::check::Input;
use clusterdocs::engine::restart::Answers;

pub fn reported(id: &str) -> String {
    text(
        &jsonl("cases/reports.jsonl")
            .iter()
            .find(|case| case["id"] == id)
            .unwrap()["input"],
    )
    .into()
}

#[test]
fn every_policy_case_passes() {
    let mut failures = Vec::new();
    for case in jsonl("cases/policy.jsonl") {
        let facts = case["facts"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, answer)| (name.clone(), answer == "yes"))
            .collect();
        let got = answer(
            &policy(text(&case["policy"])),
            &Input {
                facts,
                answers: Answers::parse(text(&case["answers"])).unwrap(),
                ..pasted(text(&case["paste"]))
            },
        );
        let expect = &case["expect"];
        let same = |part: &str| {
            expect[part]
                .as_object()
                .into_iter()
                .flatten()
                .all(|(key, value)| {
                    got[part][key] == *value
                        || (value.is_number() && got[part][key].as_f64() == value.as_f64())
                })
        };
        let fine = items(&expect["verdict"]).contains(&got["verdict"])
            && same("placement")
            && same("job")
            && (expect["restart"].is_null() || expect["restart"] == got["restart"])
            && (expect["warns"] != true || warns(&got))
            && text(&got["fixed"]).contains(text(&expect["fixed_contains"]));
        failures.extend((!fine).then(|| format!("{case}\n  {got}")));
    }
    none_of(&failures);
}

#[test]
fn the_shipped_policies_pass_their_own_examples() {
    for name in [
        "essen",
        "bonn-marvin",
        "bonn-bonna",
        "bonn-bender",
        "oldenburg",
        "hkust",
        "yale",
    ] {
        Folder::with(&[]).ok(&format!("policy check $ROOT/content/policies/{name}.toml"));
    }
}

#[test]
fn reported_misreadings_are_explained() {
    let essen = |id| answer(&policy("essen"), &pasted(&reported(id)));
    let late = essen("R01");
    assert_eq!(
        (
            &late["job"]["partitions"][0],
            &late["job"]["time_explicit"],
            &finding(&late, "late-directive")["line"]
        ),
        (&"cpu_nodes".into(), &false.into(), &3.into())
    );
    assert_eq!(
        late["fixed"],
        "#!/bin/bash\n#SBATCH --partition=cpu_short\n#SBATCH --time=00:20:00\nset -eu\n./count_reads\n"
    );
    assert_eq!(essen("R02")["verdict"], "refused");
    has(
        text(&finding(&essen("R02"), "stray-word")["message"]),
        "`study`",
    );
    let over = essen("R04");
    assert_eq!(over["job"]["time_limit_minutes"], 121);
    assert_eq!(
        items(&finding(&over, "time-limit")["fixes"])[..2],
        ["Ask for 2 hours", "Use `cpu_nodes`"]
    );
    has(text(&essen("R05")["fixed"]), "--mem-per-cpu=2560M");
    assert_eq!(
        (
            &finding(&essen("R08"), "log-folder")["severity"],
            &essen("R08")["verdict"]
        ),
        (&"note".into(), &"runs".into())
    );
    let profile = essen("R10");
    assert_eq!(
        (
            &profile["job"]["time_limit_minutes"],
            &finding(&profile, "two-retriers")["line"]
        ),
        (&40.into(), &2.into())
    );
    finding(&profile, "requeue-required");
    let nextflow = essen("R11");
    assert_eq!(
        (&nextflow["verdict"], &nextflow["fixed"]),
        (&"against-policy".into(), &serde_json::Value::Null)
    );
    assert!(
        items(&finding(&nextflow, "requeue-required")["fixes"]).contains(&"Use `cpu_short`".into())
    );
}

#[test]
fn preemption_that_cancels_is_not_cured_by_requeue() {
    let policy = inline_policy(
        "defaults.partition = \"p\"\n[[partition]]\nname = \"p\"\n[[qos]]\nname = \"spare\"\npreemption = { mode = \"cancel\", exempt_time = \"00:30:00\" }",
    );
    let got = answer(&policy, &pasted(&reported("R12")));
    assert_eq!(got["placement"]["interruption"], "cancel");
    has(
        text(&finding(&got, "lost-if-preempted")["message"]),
        "After its first 30 minutes",
    );
}

#[test]
fn what_is_not_published_can_warn_but_never_refuse() {
    let got = answer(
        &policy("bonn-marvin"),
        &pasted("-A x -p intelsr_devel -t 9:00:00 -c 500"),
    );
    assert_eq!(got["verdict"], "runs");
    has(
        text(&finding(&got, "time-limit")["message"]),
        "illustrative",
    );
    has(
        text(&finding(&got, "no-such-node")["message"]),
        "illustrative",
    );
}

#[test]
fn each_centres_own_rules_show() {
    let billing = |paste| answer(&policy("bonn-bonna"), &pasted(paste))["job"]["billing"].clone();
    assert_eq!(billing("-c 1 --mem=0"), billing("-c 32 --mem=1G"));
    assert_eq!(
        answer(&policy("yale"), &pasted("-p scavenge -t 60"))["placement"]["interruption"],
        "cancel"
    );
    has(
        text(&answer(&policy("yale"), &pasted("salloc -c 8"))["summary"]),
        "allows one user 4 CPUs",
    );
    has(
        &answer(&policy("yale"), &pasted("-a 1-500 -t 2"))["findings"].to_string(),
        "very short jobs",
    );
    has(
        &answer(&policy("oldenburg"), &pasted("-c 1 --mem=5001M"))["findings"].to_string(),
        "more than the default",
    );
    assert!(
        !answer(&policy("oldenburg"), &pasted("-c 1 --mem=5000M"))["findings"]
            .to_string()
            .contains("more than the default")
    );
    assert_eq!(
        answer(&policy("hkust"), &pasted("-p cpu-share --exclusive"))["job"]["granted"]["cpus"],
        40
    );
}

#[test]
fn a_bad_policy_is_told_where_and_why() {
    let cases = [
        (
            "[[partition]]\nname = \"a\"\nmax_tmie = \"1-0\"",
            "p.toml:5",
            "did you mean `max_time`?",
        ),
        (
            "[[partition]]\nname = \"a\"\nmax_time = \"soon\"",
            "p.toml:5",
            "expected a duration",
        ),
        (
            "[defaults]\npartition = \"shrot\"\n[[partition]]\nname = \"short\"",
            "p.toml:4",
            "did you mean `short`?",
        ),
        ("[[partition]\n", "p.toml:3", "]"),
    ];
    for (body, place, cause) in cases {
        let run = Folder::with(&[(
            "p.toml",
            &format!("format = 1\ncluster.name = \"x\"\n{body}"),
        )])
        .run("check --paste -t5 --policy p.toml");
        assert_eq!(run.status, 2);
        [place, cause].iter().for_each(|part| has(&run.err, part));
    }
}

#[test]
fn check_takes_many_files_and_exits_by_the_worst() {
    let folder = Folder::with(&[
        ("good.sh", "#!/bin/sh\n#SBATCH -t 5\n"),
        ("bad.sh", "#!/bin/sh\n#SBATCH --mem=1.5G\n"),
    ]);
    let run = |files: &str| {
        folder.run(&format!(
            "check {files} --policy $ROOT/content/policies/essen.toml"
        ))
    };
    assert_eq!(
        ["good.sh", "bad.sh good.sh", "gone.sh good.sh"].map(|files| run(files).status),
        [0, 1, 2]
    );
    has(&run("bad.sh").out, "bad.sh:2:9");
    assert_eq!(run("good.sh bad.sh --format json").out.lines().count(), 2);
    assert_eq!(
        run("bad.sh --format fixed").out,
        "#!/bin/sh\n#SBATCH --mem=1536M\n"
    );
}
