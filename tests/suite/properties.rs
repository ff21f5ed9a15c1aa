//! Properties over seeded random input.

use crate::links::{host, reopened};
use crate::support::*;
use clusterdocs::engine::check::check;
use clusterdocs::engine::fairshare::{Forecast, Plan, Settings, sshare};
use clusterdocs::engine::fixes::fixed;
use clusterdocs::engine::link::State;
use clusterdocs::engine::policy::Algorithm;
use clusterdocs::widgets;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

fn noise() -> impl Strategy<Value = String> {
    let pieces = "#!/bin/bash\n|#SBATCH |sbatch |srun |$ |> |```\n|\n|\n|\r\n| | |-t |--mem=|-p |--gres=gpu:|-N|--array=|1|99999999999999999999|:|-|=|\"|'|\\|$(|)|${|}|`|<<EOF|EOF|é|–|“|\u{a0}|\u{feff}|if |then |fi|;|&&|>> |a.txt|#|hetjob|#PBS -l |cpu_short|[ -f |mv |JobID|Account";
    prop::collection::vec(prop::sample::select(pieces.split('|').collect::<Vec<_>>()), 0..30)
        .prop_map(|pieces| pieces.concat())
}

/// Headers with several mistakes, between lines that no fix may touch.
fn faulty_script() -> impl Strategy<Value = String> {
    let lines = [
        "#SBATCH --mem=1.5G",
        "#SBATCH –time=30",
        "  #SBATCH -c 2",
        "#sbatch -n 1",
        "#SBATCH --memory=2G",
        "#SBATCH -t 2h",
        "#SBATCH -o $USER.log",
        "#SBATCH -p group_borrow",
        "#SBATCH -p CPU_SHORT",
        "#SBATCH --qos=owner",
        "#SBATCH -J “a”",
        "#SBATCH -time=5",
        "set -e",
        "echo  'kept – é'  ",
        "# kept “as is”",
        "",
    ];
    (prop::collection::vec(prop::sample::select(lines.to_vec()), 1..8), prop::sample::select(vec!["\n", "\r\n"]))
        .prop_map(|(lines, end)| format!("#!/bin/bash{end}{}{end}", lines.join(end)))
}

/// Groups of users, each with shares and usage.
fn tree(scale: u64, groups: &[Vec<(u64, u64)>]) -> String {
    let usage = |users: &Vec<(u64, u64)>| users.iter().map(|user| user.1 * scale).sum::<u64>();
    let mut text =
        format!("Account|User|RawShares|RawUsage\nroot|||{}\n root|root|1|0\n", groups.iter().map(usage).sum::<u64>());
    for (group, users) in groups.iter().enumerate() {
        text += &format!(" g{group}||{}|{}\n", users[0].0, usage(users));
        users
            .iter()
            .enumerate()
            .for_each(|(user, (shares, usage))| text += &format!("  g{group}|u{user}|{shares}|{}\n", usage * scale));
    }
    text
}

fn groups() -> impl Strategy<Value = Vec<Vec<(u64, u64)>>> {
    prop::collection::vec(prop::collection::vec((1..9_u64, 1000..9_000_000_u64), 1..4), 2..6)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_input_panics_and_spans_lie_on_character_boundaries(paste in noise(), as_file in any::<bool>()) {
        static POLICIES: std::sync::LazyLock<[clusterdocs::engine::policy::Policy; 1]> = std::sync::LazyLock::new(|| [policy("essen")]);
        let input = if as_file { clusterdocs::engine::check::Input { script: Some(paste.clone()), ..pasted("") } } else { pasted(&paste) };
        let whole = input.text();
        for finding in check(&POLICIES[0], &input).findings {
            for span in finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span).chain(finding.span) {
                prop_assert!(whole.get(span.start..span.end).is_some(), "{finding:?}");
            }
        }
        for widget in widgets::all() {
            prop_assert!(!widget.view(host(&*POLICIES), &State::default().with("paste", &paste)).sections.is_empty());
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fixes_cure_their_findings_and_touch_nothing_else(script in faulty_script()) {
        let (policy, input) = (policy("essen"), pasted(&script));
        let report = check(&policy, &input);
        prop_assert_eq!(check(&policy, &reopened(&policy, text(&answer(&policy, &input)["link"]))).verdict, report.verdict);
        let cured = fixed(&policy, &input, &report).unwrap_or(input);
        prop_assert!(fixed(&policy, &cured, &check(&policy, &cured)).is_none(), "{}", cured.paste);
        let others = |text: &str| text.lines().filter(|line| !line.to_lowercase().contains("#sbatch")).map(String::from).collect::<Vec<_>>();
        prop_assert_eq!(others(&cured.paste), others(&script));
    }

    #[test]
    fn a_longer_pause_never_hurts_and_scale_changes_nothing(groups in groups(), classic in any::<bool>(), pause in 0.0..3e6, more in 0.0..3e6) {
        let [small, large] = [1, 1024].map(|scale| sshare::parse(&tree(scale, &groups)).unwrap());
        let settings = Settings { algorithm: if classic { Algorithm::Classic } else { Algorithm::FairTree }, ..Settings::new(&small, None) };
        let [small, large] = [&small, &large].map(|tree| Forecast::new(tree, settings, 2, &Plan::default()));
        prop_assert!(small.standing(2, pause + more) <= small.standing(2, pause) + 1e-12);
        prop_assert_eq!(small.factors(pause), large.factors(pause));
    }

    #[test]
    fn a_link_reopens_to_the_same_forecast(groups in groups(), row in 2..5_usize) {
        let (policies, widget) = ([policy("essen")], widgets::named("fair-share").unwrap());
        let state = State::default().with("paste", &tree(1, &groups)).with("row", &row.to_string()).with("half-life", "5");
        let shared = State::from_fragment(&widget.fragment(host(&policies), &state)).unwrap();
        let later = widgets::Host { today: Some(20_100), ..host(&policies) };
        let chart = |view: widgets::View| view.sections.into_iter().find(|section| section.name == "chart").unwrap().html;
        prop_assert_eq!(chart(widget.view(later, &shared)), chart(widget.view(host(&policies), &state)));
    }
}
