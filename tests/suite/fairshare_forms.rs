//! No form of `sshare`, and no choice of its columns, contradicts what `sshare -a -l` says.

use crate::support::*;
use clusterdocs::engine::fairshare::{
    Forecast, Plan, Position, Recovery, Settings, Teller, Tree, sshare,
};
use clusterdocs::engine::policy::Algorithm;
use serde_json::Value;

/// Each with the account's name and the user's.
const COLUMNS: &[&[&str]] = &[
    &["NormShares", "NormUsage"],
    &["NormShares", "EffectvUsage"],
    &["NormShares", "LevelFS"],
    &["NormShares", "RawUsage"],
    &["RawShares", "NormUsage"],
    &["EffectvUsage", "LevelFS"],
    &["NormShares", "NormUsage", "LevelFS"],
    &["RawShares", "NormShares", "EffectvUsage", "FairShare"],
];

/// The forms of one moment, by their commands.
struct Snapshot {
    name: String,
    algorithm: Algorithm,
    long: String,
    forms: Vec<(String, String)>,
}

fn snapshot(name: String, algorithm: Algorithm, forms: &Value, long: &str) -> Snapshot {
    let all = forms.as_object().unwrap().iter();
    Snapshot {
        name,
        algorithm,
        long: text(&forms[long]).into(),
        forms: all
            .map(|(form, output)| (form.clone(), text(output).into()))
            .collect(),
    }
}

/// Recorded once the usage had settled, so that all columns are of the same moment.
fn settled() -> Vec<Snapshot> {
    let read = |line: &Value| {
        let algorithm = match text(&line["algorithm"]) {
            "tree" => Algorithm::FairTree,
            "classic" => Algorithm::Classic,
            _ => Algorithm::DepthOblivious,
        };
        let name = format!("{} {algorithm:?}", text(&line["release"]));
        snapshot(name, algorithm, &line["forms"], "sshare -a -l -P")
    };
    jsonl("sshare-forms.jsonl").iter().map(read).collect()
}

fn of_the_series() -> Vec<Snapshot> {
    let mut snapshots = Vec::new();
    for release in ["22.05", "24.11"] {
        for series in jsonl(&format!("slurm-{release}/fairshare.jsonl")) {
            let name = text(&series["name"]);
            let algorithm = if name.starts_with("tree") {
                Algorithm::FairTree
            } else {
                Algorithm::Classic
            };
            for moment in items(&series["snapshots"]) {
                let name = format!("{release} {name} {}", moment["t"]);
                snapshots.push(snapshot(name, algorithm, &moment["forms"], "sshare-a-l-P"));
            }
        }
    }
    snapshots
}

/// What `-o` with these columns prints. `None` if the algorithm lacks one.
fn with_columns(long: &str, columns: &[&str]) -> Option<String> {
    let titles: Vec<&str> = long.lines().next()?.split('|').collect();
    let place = |column: &&str| titles.iter().position(|title| title == column);
    let places: Vec<usize> = columns.iter().map(place).collect::<Option<_>>()?;
    let line = |line: &str| {
        let cells: Vec<&str> = line.split('|').collect();
        places
            .iter()
            .map(|&place| cells[place])
            .collect::<Vec<_>>()
            .join("|")
            + "\n"
    };
    Some(long.lines().map(line).collect())
}

/// All that is said of one row.
#[derive(Debug, PartialEq)]
struct Said {
    standing: Option<f64>,
    position: Position,
    /// It says that an account above is not shown.
    is_hedged: bool,
}

fn said(tree: &Tree, algorithm: Algorithm, row: usize) -> Said {
    let mut settings = Settings::new(tree, None);
    settings.algorithm = tree.algorithm.unwrap_or(algorithm);
    let forecast = Forecast::new(tree, settings, row, &Plan::default());
    let teller = Teller {
        forecast: &forecast,
        row,
        name: &|row| row.name().into(),
        when: &|time| time.in_words(),
    };
    Said {
        standing: forecast.present(row),
        position: teller.position(),
        is_hedged: tree.hides_above(row),
    }
}

/// With each row's number and twins.
fn all_said(output: &str, algorithm: Algorithm) -> Vec<(usize, Vec<usize>, Said)> {
    let tree = sshare::parse(output).unwrap();
    let row = |row: usize| {
        (
            tree.rows[row].number,
            tree.twins(row),
            said(&tree, algorithm, row),
        )
    };
    (1..tree.rows.len()).map(row).collect()
}

/// The rows of `whole` that a row of another form can be: names may be cut, and partitions not shown.
fn counterparts(whole: &Tree, tree: &Tree, index: usize) -> Vec<usize> {
    let row = &tree.rows[index];
    let fits = |cut: &str, name: &str| {
        cut == name
            || cut
                .strip_suffix('+')
                .is_some_and(|start| name.starts_with(start))
    };
    let is_same = |&other: &usize| {
        let other = &whole.rows[other];
        other.is_user() == row.is_user()
            && fits(&row.account, &other.account)
            && fits(row.name(), other.name())
    };
    (1..whole.rows.len()).filter(is_same).collect()
}

fn is_near(one: f64, other: f64) -> bool {
    one == other || (one - other).abs() <= 0.02 + 0.03 * other
}

/// `printed` is Slurm's own figure in the long form, which can be one recalculation behind the usage beside it.
fn agrees(part: &Said, whole: &Said, printed: Option<f64>, is_settled: bool) -> bool {
    let (Some(standing), Some(true_standing)) = (part.standing, whole.standing) else {
        return part.standing.is_none();
    };
    if !is_near(standing, true_standing)
        && !printed.is_some_and(|printed| is_near(standing, printed))
    {
        return false;
    }
    if !is_settled || is_near(true_standing, 1.0) {
        return true;
    }
    match (part.position, whole.position) {
        (Position::Over(Recovery::Unknown), Position::Over(_)) => true,
        (Position::Over(_), Position::Over(_)) if part.is_hedged => true,
        // After 20 half-lives, less is left than six decimals show.
        (Position::Over(Recovery::In(time)), Position::Over(Recovery::Never)) => {
            time.hours() > 20.0 * 168.0
        }
        (Position::Over(Recovery::In(one)), Position::Over(Recovery::In(other))) => {
            is_near(one.hours() / 168.0, other.hours() / 168.0)
        }
        (Position::WithinAsShown | Position::HeldBack(_), Position::HeldBack(_)) => true,
        (Position::WithinAsShown, Position::Within) => true,
        (one, other) => one == other,
    }
}

/// With the count of rows that got a figure.
fn contradictions(snapshot: &Snapshot, forms: &[(String, String)]) -> (Vec<String>, usize) {
    let Snapshot {
        name, algorithm, ..
    } = snapshot;
    let whole = sshare::parse(&snapshot.long).unwrap();
    let truths: Vec<Said> = (0..whole.rows.len())
        .map(|row| said(&whole, *algorithm, row))
        .collect();
    let is_current = |(row, truth): (usize, &Said)| {
        let figures = whole.rows[row].printed_standing.zip(truth.standing);
        figures.is_none_or(|(printed, standing)| (printed - standing).abs() <= 0.002 * standing)
    };
    let is_settled = truths.iter().enumerate().all(is_current);
    let mut failures = Vec::new();
    let mut answered = 0;
    for (form, output) in forms {
        let tree = sshare::parse_assuming(output, *algorithm)
            .unwrap_or_else(|why| panic!("{name} {form}: {why}\n{output}"));
        if tree.algorithm.is_some_and(|shown| shown != *algorithm) {
            failures.push(format!("{name} {form}: taken for {:?}", tree.algorithm));
        }
        for index in (1..tree.rows.len()).filter(|&index| !tree.rows[index].name().is_empty()) {
            let part = said(&tree, *algorithm, index);
            let rows = counterparts(&whole, &tree, index);
            let printed = |row| whole.rows[whole.holder(row)].printed_standing;
            answered += usize::from(part.standing.is_some());
            if !rows
                .iter()
                .any(|&row| agrees(&part, &truths[row], printed(row), is_settled))
            {
                let (account, row) = (&tree.rows[index].account, tree.rows[index].name());
                let truth = rows.first().map(|&row| &truths[row]);
                failures.push(format!(
                    "{name} {form} {account}/{row}: {part:?} for {truth:?}"
                ));
            }
        }
    }
    (failures, answered)
}

#[test]
fn no_recorded_form_contradicts_the_long_one() {
    let mut failures = Vec::new();
    for snapshot in settled().into_iter().chain(of_the_series()) {
        let (found, answered) = contradictions(&snapshot, &snapshot.forms);
        assert!(answered > 0, "{}", snapshot.name);
        failures.extend(found);
    }
    none_of(&failures);
}

#[test]
fn a_centres_own_columns_give_the_same_answers() {
    let mut failures = Vec::new();
    let is_after_tick =
        |snapshot: &Snapshot| snapshot.algorithm == Algorithm::FairTree && snapshot.forms.len() > 2;
    for snapshot in settled()
        .into_iter()
        .chain(of_the_series().into_iter().filter(is_after_tick))
    {
        let mut forms = Vec::new();
        for columns in COLUMNS {
            let with_user =
                with_columns(&snapshot.long, &[&["Account", "User"], *columns].concat());
            let without = with_columns(&snapshot.long, &[&["Account"], *columns].concat());
            forms.extend(with_user.map(|output| (format!("{columns:?}"), output)));
            forms.extend(without.map(|output| (format!("{columns:?} without User"), output)));
        }
        let (found, answered) = contradictions(&snapshot, &forms);
        assert!(answered >= 2 * forms.len(), "{}", snapshot.name);
        failures.extend(found);
    }
    none_of(&failures);
}

#[test]
fn each_algorithm_is_told_from_the_output_and_gives_slurms_factors() {
    for snapshot in settled() {
        for (form, output) in &snapshot.forms {
            let tree = sshare::parse(output).unwrap();
            let is_whole = form.starts_with("sshare -a");
            assert_eq!(tree.complete, is_whole, "{} {form}", snapshot.name);
            assert!(
                !is_whole || tree.algorithm == Some(snapshot.algorithm),
                "{} {form}",
                snapshot.name
            );
            let forecast = Forecast::new(&tree, Settings::new(&tree, None), 1, &Plan::default());
            // A moment later, so that no factor is merely repeated.
            for (row, factors) in tree.rows.iter().zip(forecast.factors(1.0)) {
                let Some((printed, own)) = row.printed_factor.zip(factors.fair_share) else {
                    assert!(
                        !is_whole || !row.is_user(),
                        "{} {form} {row:?}",
                        snapshot.name
                    );
                    continue;
                };
                assert!(
                    (printed - own).abs() < 0.002,
                    "{} {form}: {own} for {row:?}",
                    snapshot.name
                );
            }
        }
    }
}

#[test]
fn a_link_keeps_all_that_each_form_says_and_none_of_its_names() {
    for snapshot in settled() {
        let narrow =
            with_columns(&snapshot.long, &["Account", "NormShares", "EffectvUsage"]).unwrap();
        for output in snapshot
            .forms
            .iter()
            .map(|(_, output)| output)
            .chain([&narrow])
        {
            let link = sshare::anonymous(output).unwrap();
            for name in ["eng", "bio", "daemon", "short", "long"] {
                assert!(!link.contains(name), "{link}");
            }
            assert_eq!(
                all_said(&link, snapshot.algorithm),
                all_said(output, snapshot.algorithm),
                "{link}"
            );
        }
    }
}

#[test]
fn rows_picked_with_grep_give_the_same_answers_and_links() {
    let mut failures = Vec::new();
    for snapshot in settled() {
        let mut forms = Vec::new();
        for words in [
            &["daemon"][..],
            &["bio"],
            &["root", "bio"],
            &["root", "games"],
            &["eng", "games"],
            &["maps"],
        ] {
            let is_kept = |line: &&str| {
                line.starts_with("Account") || words.iter().any(|word| line.contains(word))
            };
            let output = snapshot
                .long
                .lines()
                .filter(is_kept)
                .collect::<Vec<_>>()
                .join("\n");
            let link = sshare::anonymous(&output).unwrap();
            assert_eq!(
                all_said(&link, snapshot.algorithm),
                all_said(&output, snapshot.algorithm),
                "{link}"
            );
            forms.push((format!("grep {words:?}"), output));
        }
        let (found, answered) = contradictions(&snapshot, &forms);
        assert!(answered >= forms.len(), "{}", snapshot.name);
        failures.extend(found);
    }
    none_of(&failures);
}
