//! Forecasts against the series that Slurm recorded.

use crate::support::*;
use clusterdocs::engine::fairshare::{
    Decay, Forecast, Plan, PlannedJob, Rate, Recovery, Row, Settings, Tree, sshare,
};
use clusterdocs::engine::policy::Algorithm;
use clusterdocs::engine::units::Duration;
use serde_json::Value;

const LONG: &str = "sshare-a-l-P";

fn all_series() -> Vec<Value> {
    [
        jsonl("slurm-22.05/fairshare.jsonl"),
        jsonl("slurm-24.11/fairshare.jsonl"),
    ]
    .concat()
}

fn settings(series: &Value, tree: &Tree) -> Settings {
    let time = |key: &str| {
        Duration::from_slurm(series["settings"][key].to_string().trim_matches('"')).unwrap()
    };
    let decay = Decay {
        half_life: time("PriorityDecayHalfLife"),
        period: time("PriorityCalcPeriod"),
    };
    Settings {
        decay,
        dampening: text(&series["settings"]["FairShareDampeningFactor"])
            .parse()
            .unwrap_or(1.0),
        algorithm: tree.algorithm.unwrap(),
    }
}

/// What a job adds each second, from its allocation.
fn rate(series: &Value, job: &Value) -> f64 {
    let amount = |name: &str| {
        text(&job["alloc_tres"])
            .split(',')
            .find_map(|item| item.strip_prefix(name))
            .unwrap()
            .trim_end_matches('M')
            .parse::<f64>()
            .unwrap()
    };
    let billing = if series["name"] == "tree-billing" {
        amount("cpu=").max(amount("mem=") * 0.25 / 1024.0)
    } else {
        amount("cpu=")
    };
    billing
        * series["qos"][text(&job["qos"])]["usage_factor"]
            .as_f64()
            .unwrap()
}

/// Whether the row lies in an account that is level with a sibling account. Slurm's order among
/// those is not defined.
fn in_tied_account(tree: &Tree, levels: &[Option<f64>], row: usize) -> bool {
    let tied = |one: usize, other: usize| {
        one != other
            && tree.rows[other].user.is_none()
            && tree.rows[one].level_parent == tree.rows[other].level_parent
            && levels[one].is_some()
            && levels[one] == levels[other]
    };
    tree.lineage(row)
        .skip(1)
        .any(|account| (1..tree.rows.len()).any(|other| tied(account, other)))
}

/// The times at which a job started or ended, or an account was added.
fn changes(series: &Value) -> Vec<f64> {
    let jobs = items(&series["jobs"]).iter();
    let associations = items(&series["associations"]).iter();
    jobs.flat_map(|job| [&job["start"], &job["end"]])
        .chain(associations.map(|row| &row["added_at"]))
        .filter_map(Value::as_f64)
        .collect()
}

/// Each user goes on with the jobs that run at `time`.
fn plan_at(series: &Value, tree: &Tree, time: f64) -> Plan {
    let is_running = |job: &&Value| {
        job["start"].as_f64() < Some(time) && job["end"].as_f64().is_none_or(|end| end > time)
    };
    let mut plan = Plan::default();
    for (index, row) in tree.rows.iter().enumerate() {
        let Some(user) = &row.user else { continue };
        let billing = items(&series["jobs"])
            .iter()
            .filter(is_running)
            .filter(|job| job["account"] == row.account && job["user"] == *user)
            .map(|job| rate(series, job))
            .sum();
        plan.rates.push(Rate {
            row: index,
            billing,
        });
    }
    plan
}

/// A factor that Slurm printed, and the forecast of it.
struct Comparison {
    printed: f64,
    forecast: Option<f64>,
    /// Which series, snapshots and row.
    place: String,
}

/// Forecasts from one snapshot to each later one, until the rates change.
fn compare(series: &Value, start: &Value, later_ones: &[&Value]) -> Vec<Comparison> {
    let tree = sshare::parse(text(&start["forms"][LONG])).unwrap();
    let from = start["last_tick"].as_f64().unwrap();
    let plan = plan_at(series, &tree, from);
    let forecast = Forecast::new(&tree, settings(series, &tree), 1, &plan);
    let changes = changes(series);
    let mut comparisons = Vec::new();
    for later in later_ones {
        let to = later["t"].as_f64().unwrap();
        if changes.iter().any(|change| (from..=to).contains(change)) {
            break;
        }
        let factors = forecast.factors(later["last_tick"].as_f64().unwrap() - from);
        let levels: Vec<_> = factors.iter().map(|factors| factors.level_fs).collect();
        for (row, line) in text(&later["forms"][LONG]).lines().skip(1).enumerate() {
            if row == Tree::ROOT || in_tied_account(&tree, &levels, row) {
                continue;
            }
            if let Ok(printed) = line.split('|').nth(7).unwrap().parse() {
                comparisons.push(Comparison {
                    printed,
                    forecast: factors[row].fair_share,
                    place: format!("{} {} to {to} row {row}", series["name"], start["t"]),
                });
            }
        }
    }
    comparisons
}

#[test]
fn from_one_snapshot_each_later_factor_is_slurms() {
    let mut failures = Vec::new();
    for series in all_series() {
        let snapshots: Vec<&Value> = items(&series["snapshots"])
            .iter()
            .filter(|snapshot| snapshot["kind"] == "after_tick")
            .collect();
        let mut comparisons = Vec::new();
        for (index, start) in snapshots.iter().enumerate() {
            comparisons.extend(compare(&series, start, &snapshots[index + 1..]));
        }
        assert!(!comparisons.is_empty(), "{}", series["name"]);
        let tolerance = match text(&series["name"]) {
            "classic-group-added" => 0.04,
            _ => 0.005,
        };
        for Comparison {
            printed,
            forecast,
            place,
        } in comparisons
        {
            if forecast.is_none_or(|forecast| (forecast - printed).abs() > tolerance) {
                failures.push(format!("{place}: {forecast:?} for {printed}"));
            }
        }
    }
    none_of(&failures);
}

#[test]
fn every_form_parses_and_agrees_with_the_long_one() {
    for series in all_series() {
        let algorithm = if text(&series["name"]).starts_with("tree") {
            Algorithm::FairTree
        } else {
            Algorithm::Classic
        };
        for snapshot in items(&series["snapshots"]) {
            let whole = sshare::parse(text(&snapshot["forms"][LONG])).unwrap();
            for (form, output) in snapshot["forms"].as_object().unwrap() {
                let tree = sshare::parse(&format!(
                    "Here it is:\r\nann@login:~$ sshare\r\n{}\r\nThanks\r\n",
                    text(output).replace('\n', "\r\n")
                ))
                .unwrap_or_else(|why| panic!("{why}\n{output}"));
                assert_eq!(tree.complete, form.starts_with("sshare-a"), "{output}");
                assert!(form == "sshare-U" || tree.algorithm == Some(algorithm));
                for row in tree
                    .rows
                    .iter()
                    .filter(|row| !row.implied && form != "sshare-U")
                {
                    let same = |other: &Row| {
                        other.name().starts_with(row.name().trim_end_matches('+'))
                            && other.usage.floor() == row.usage.floor()
                            && (other.share - row.share).abs() < 1e-4
                    };
                    assert!(whole.rows.iter().any(same), "{row:?} in\n{}", text(output));
                }
            }
        }
    }
}

const FOUR_TIMES_OVER: &str = "\
Account|User|RawShares|RawUsage
root|||1000000
 ours||1|400000
  ours|ann|1|400000
 theirs||9|600000
  theirs|bob|1|600000
";

#[test]
fn four_times_the_share_takes_two_half_lives_and_only_if_others_run() {
    let folder = Folder::with(&[("s.txt", FOUR_TIMES_OVER)]);
    let recovery = |more: &str| {
        let line = format!("fairshare s.txt --account ours --half-life 2d --format json{more}");
        let answer: Value = serde_json::from_str(&folder.ok(&line).out).unwrap();
        answer["recovers_in_seconds"].clone()
    };
    assert!((recovery("").as_f64().unwrap() / (4.0 * 86_400.0) - 1.0).abs() < 0.001);
    assert_eq!(recovery(" --rate theirs/bob=0"), Value::Null);
    assert_eq!(folder.run("fairshare s.txt --account nobody").status, 2);
    // 200 cores for 6 days, at a half-life of 2 days: 200 × 48 / ln 2 × (1 − 1/8) core-hours.
    let decay = Decay {
        half_life: Duration::days(2),
        ..Decay::USUAL
    };
    let counted = 200.0 * decay.built(6.0 * 86_400.0) / 3600.0;
    assert!((counted / 12_120.0 - 1.0).abs() < 0.002, "{counted}");
}

#[test]
fn a_planned_job_delays_recovery_by_what_it_adds() {
    let tree = sshare::parse(FOUR_TIMES_OVER).unwrap();
    let recovery = |job| {
        let plan = Plan { rates: vec![], job };
        match Forecast::new(&tree, Settings::new(&tree, None), 1, &plan).recovery(1) {
            Recovery::In(time) => time,
            other => panic!("{other:?}"),
        }
    };
    let job = PlannedJob {
        billing: 10.0,
        length: Duration::days(1),
    };
    assert!(recovery(Some(job)) > recovery(None));
}

#[test]
fn a_mangled_paste_is_told_why() {
    for (paste, cause) in [
        (
            FOUR_TIMES_OVER.replace("\n  ", "\n").replace("\n ", "\n"),
            "spaces in front",
        ),
        (FOUR_TIMES_OVER.replace("400000", "400,000"), "Line 3"),
        (FOUR_TIMES_OVER.replace("400000", "400.000"), "Line 3"),
        (
            FOUR_TIMES_OVER.replace("400000", "\u{1b}[1m400000"),
            "colour codes",
        ),
        ("Account|User\na|b".into(), "RawUsage"),
    ] {
        has(&sshare::parse(&paste).unwrap_err().to_string(), cause);
    }
}
