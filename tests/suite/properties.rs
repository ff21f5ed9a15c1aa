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
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    }
}

fn noise() -> impl Strategy<Value = String> {
    let pieces = "#!/bin/bash\n|#SBATCH |sbatch |srun |$ |> |```\n|\n|\n|\r\n| | |-t |--mem=|-p |--gres=gpu:|-N|--array=|1|99999999999999999999|:|-|=|\"|'|\\|$(|)|${|}|`|<<EOF|EOF|é|–|“|\u{a0}|\u{feff}|if |then |fi|;|&&|>> |a.txt|#|hetjob|#PBS -l |cpu_short|[ -f |mv |JobID|Account";
    prop::collection::vec(
        prop::sample::select(pieces.split('|').collect::<Vec<_>>()),
        0..30,
    )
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
    (
        prop::collection::vec(prop::sample::select(lines.to_vec()), 1..8),
        prop::sample::select(vec!["\n", "\r\n"]),
    )
        .prop_map(|(lines, end)| format!("#!/bin/bash{end}{}{end}", lines.join(end)))
}

/// An option with a slip, and the words that the shell must hand over once it is mended.
const SLIPS: [(&str, &[&str]); 8] = [
    ("--mem=1.5G", &["--mem=1536M"]),
    ("--time='2h'", &["--time=02:00:00"]),
    ("–nodes=1", &["--nodes=1"]),
    ("--cpus_per_task=2", &["--cpus-per-task=2"]),
    ("--comment = 'a|b; c'", &["--comment=a|b; c"]),
    ("-J = \"${NAME}_$(echo x y)\"", &["-J", "n_x y"]),
    ("--exclusive user", &["--exclusive=user"]),
    ("--Chdir=\"/a b/${NAME}\"'$x'", &["--chdir=/a b/n$x"]),
];

/// Words that no fix may touch, whether they are values or arguments.
fn awkward_word() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec![
        "'a b'",
        "\"${NAME}_x\"",
        "Bob’s",
        "a–b",
        "'–t 5'",
        "a\\ b",
        "\"$(echo 'c  d')\"",
        "'“q”'",
        "'$USER'",
        "\"it's\"",
        "'a\n#SBATCH -c 9'",
    ])
}

/// The words that Bash hands to `sbatch` and `fit`.
fn words_in_bash(code: &str) -> Vec<String> {
    let run = Folder::with(&[]).shell(&format!(
        "NAME=n; sbatch() {{ printf '%s\\0' \"$@\"; }}; fit() {{ sbatch \"$@\"; cat; }}\n{code}"
    ));
    assert_eq!(run.err, "", "{code}");
    run.out.split_terminator('\0').map(String::from).collect()
}

/// Shell in which a line can look like a directive without being one.
fn body_with_directives() -> impl Strategy<Value = String> {
    let piece = (awkward_word(), 0..7).prop_map(|(word, shape)| match shape {
        0 => format!("fit {word} \"\n#SBATCH -n 2\n\""),
        1 => format!("fit {word} <<'EOF'\n#SBATCH –nodes=1\nEOF"),
        2 => format!("fit {word} \\\n#SBATCH --hold\nfit {word}"),
        3 => format!("fit $(\n#SBATCH --nice\necho {word})"),
        4 => "#SBATCH --mem=1.5G".into(),
        5 => "  #SBATCH -c 2".into(),
        _ => format!("fit {word}"),
    });
    prop::collection::vec(piece, 1..7).prop_map(|pieces| pieces.join("\n"))
}

const MARKER: &str = "zq9marker";

/// Lines of a job, among them options that lack their value, and places for a secret.
fn line_with_marker() -> impl Strategy<Value = String> {
    let valueless = "-A|--account|-p|--qos|--gres|--gpus|--gpus-per-node|-t|--mem|-N|-a|--signal|--tres-per-task|-c";
    let secret = "--export=ALL,T=@|--export=@|-J@|--comment=@|--wrap=@|-o@.log|--mail-user=@|--chdir=/@|-C@|-w@|--@|@.sh|/home/@|-t@|-N1-2:@|\
        -a1-3%@|--signal=@|--exclusive=@|--mem=1@|-A$@|-p/@|--gres=/@|--tres-per-task=cpu=2,license/@:1|--reservation=@|-L@|-n@";
    let secret = prop::sample::select(secret.split('|').collect::<Vec<_>>())
        .prop_map(|place| place.replace('@', MARKER));
    prop_oneof![
        prop::sample::select(valueless.split('|').collect::<Vec<_>>()).prop_map(String::from),
        secret
    ]
}

fn assert_not_in_links(tool: &str, state: &State) {
    static POLICIES: std::sync::LazyLock<[clusterdocs::engine::policy::Policy; 1]> =
        std::sync::LazyLock::new(|| [policy("essen")]);
    let fragment = widgets::named(tool)
        .unwrap()
        .fragment(host(&*POLICIES), state);
    let shared = format!("{:?}", State::from_fragment(&fragment).unwrap());
    assert!(
        !shared.to_lowercase().contains(MARKER),
        "{tool}: {state:?} gives {shared}"
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn after_fixes_bash_reads_a_command_as_it_was_meant(
        slips in prop::sample::subsequence(SLIPS.to_vec(), 1..4).prop_shuffle(),
        value in awkward_word(),
        arguments in prop::collection::vec(awkward_word(), 0..3),
    ) {
        let (kept, program) = (format!("--output={value}"), format!("job.sh {}", arguments.join(" ")));
        let written: Vec<&str> = slips.iter().map(|slip| slip.0).collect();
        let (policy, input) = (policy("essen"), pasted(&format!("sbatch {kept} {} {program}", written.join(" "))));
        if let Some(cured) = fixed(&policy, &input, &check(&policy, &input)) {
            let words = words_in_bash(&cured.paste);
            let mut middle = words.strip_prefix(&words_in_bash(&format!("sbatch {kept}"))[..]).unwrap();
            middle = middle.strip_suffix(&words_in_bash(&format!("sbatch {program}"))[..]).unwrap();
            for (written, mended) in slips {
                let mended: Vec<String> = mended.iter().map(|&word| word.into()).collect();
                let as_written = words_in_bash(&format!("sbatch {written}"));
                middle = middle.strip_prefix(&mended[..]).or(middle.strip_prefix(&as_written[..])).unwrap();
            }
            prop_assert!(middle.is_empty());
        }
    }

    #[test]
    fn after_fixes_bash_reads_a_scripts_body_as_before(body in body_with_directives()) {
        let (policy, input) = (policy("essen"), script(&format!("#!/bin/bash\n#SBATCH -t 4h\n{body}\n")));
        let cured = fixed(&policy, &input, &check(&policy, &input)).unwrap();
        prop_assert_eq!(words_in_bash(&cured.script.unwrap()), words_in_bash(&input.script.unwrap()));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_marker_outside_the_shared_values_never_reaches_a_link(lines in prop::collection::vec(line_with_marker(), 1..6)) {
        let header: String = lines.iter().map(|line| format!("#SBATCH {line}\n")).collect();
        let file = format!("#!/bin/bash\n# {MARKER}\n{header}./{MARKER} >> {MARKER}.csv\n");
        let command = format!("{MARKER}@login$ X={MARKER} sbatch {} {MARKER}.sh", lines.join(" "));
        for paste in [file, command] {
            assert_not_in_links("check", &State::default().with("paste", &paste));
            assert_not_in_links("interruption", &State::default().with("paste", &paste).with("hours", MARKER));
            assert_not_in_links("fair-share", &State::default().with("job", &paste));
        }
    }

    #[test]
    fn a_marker_in_slurms_output_never_reaches_a_link(
        sample in prop::sample::select(vec!["commands/sacct-fields-D-P.txt", "preempt-default/sshare-a.txt", "commands/squeue.txt"]),
        place in any::<prop::sample::Index>(),
    ) {
        let mut paste = data(&format!("slurm-22.05/{sample}"));
        paste.insert_str(place.index(paste.len()), MARKER);
        let job = format!("-t 60 -A {MARKER} -p group_owned_{MARKER}");
        let state = State::default().with("paste", &paste).with("groups", MARKER).with("job", &job);
        assert_not_in_links("explain", &state);
        assert_not_in_links("fair-share", &state);
    }
}

/// Groups of users, each with shares and usage.
fn tree(scale: u64, groups: &[Vec<(u64, u64)>]) -> String {
    let usage = |users: &Vec<(u64, u64)>| users.iter().map(|user| user.1 * scale).sum::<u64>();
    let mut text = format!(
        "Account|User|RawShares|RawUsage\nroot|||{}\n root|root|1|0\n",
        groups.iter().map(usage).sum::<u64>()
    );
    for (group, users) in groups.iter().enumerate() {
        text += &format!(" g{group}||{}|{}\n", users[0].0, usage(users));
        users
            .iter()
            .enumerate()
            .for_each(|(user, (shares, usage))| {
                text += &format!("  g{group}|u{user}|{shares}|{}\n", usage * scale)
            });
    }
    text
}

fn groups() -> impl Strategy<Value = Vec<Vec<(u64, u64)>>> {
    prop::collection::vec(
        prop::collection::vec((1..9_u64, 1000..9_000_000_u64), 1..4),
        2..6,
    )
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
