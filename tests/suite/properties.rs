//! Properties over seeded random input.

use crate::links::{host, pasted_state, reopened, shared, view};
use crate::support::*;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::fairshare::{Forecast, Plan, Settings, sshare};
use clusterdocs::engine::fixes::fixed;
use clusterdocs::engine::link::State;
use clusterdocs::engine::plan::{Brief, Wish, Work, plan, typed};
use clusterdocs::engine::policy::{Algorithm, Policy};
use clusterdocs::widgets::{Host, Widget};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use std::slice;
use std::sync::LazyLock;

static POLICY: LazyLock<Policy> = LazyLock::new(|| policy("essen"));

fn site() -> Host {
    host(slice::from_ref(&POLICY))
}

/// The input with every safe fix applied, if it has one.
fn cured(input: &Input) -> Option<Input> {
    fixed(&POLICY, input, &check(&POLICY, input))
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    }
}

const NOISE: &[&str] = &[
    "#!/bin/bash\n",
    "#SBATCH ",
    "sbatch ",
    "srun ",
    "$ ",
    "> ",
    "```\n",
    "\n",
    "\n",
    "\r\n",
    " ",
    " ",
    "-t ",
    "--mem=",
    "-p ",
    "--gres=gpu:",
    "-N",
    "--array=",
    "1",
    "99999999999999999999",
    ":",
    "-",
    "=",
    "\"",
    "'",
    "\\",
    "$(",
    ")",
    "${",
    "}",
    "`",
    "<<EOF",
    "EOF",
    "é",
    "–",
    "“",
    "\u{a0}",
    "\u{feff}",
    "if ",
    "then ",
    "fi",
    ";",
    "&&",
    ">> ",
    "a.txt",
    "#",
    "hetjob",
    "#PBS -l ",
    "cpu_short",
    "[ -f ",
    "mv ",
    "JobID",
    "Account",
];

fn noise() -> impl Strategy<Value = String> {
    vec(select(NOISE), 0..30).prop_map(|pieces| pieces.concat())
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
    let line_end = select(vec!["\n", "\r\n"]);
    (vec(select(lines.to_vec()), 1..8), line_end)
        .prop_map(|(lines, end)| format!("#!/bin/bash{end}{}{end}", lines.join(end)))
}

/// An option with a mistake.
#[derive(Clone, Debug)]
struct Slip {
    written: &'static str,
    /// The words that the shell must hand over once it is mended.
    mended: &'static [&'static str],
}

const SLIPS: &[Slip] = &[
    Slip {
        written: "--mem=1.5G",
        mended: &["--mem=1536M"],
    },
    Slip {
        written: "--time='2h'",
        mended: &["--time=02:00:00"],
    },
    Slip {
        written: "–nodes=1",
        mended: &["--nodes=1"],
    },
    Slip {
        written: "--cpus_per_task=2",
        mended: &["--cpus-per-task=2"],
    },
    Slip {
        written: "--comment = 'a|b; c'",
        mended: &["--comment=a|b; c"],
    },
    Slip {
        written: "-J = \"${NAME}_$(echo x y)\"",
        mended: &["-J", "n_x y"],
    },
    Slip {
        written: "--exclusive user",
        mended: &["--exclusive=user"],
    },
    Slip {
        written: "--Chdir=\"/a b/${NAME}\"'$x'",
        mended: &["--chdir=/a b/n$x"],
    },
];

/// Words that no fix may touch, whether they are values or arguments.
fn awkward_word() -> impl Strategy<Value = &'static str> {
    select(vec![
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
    vec(piece, 1..7).prop_map(|pieces| pieces.join("\n"))
}

const MARKER: &str = "zq9marker";

const OPTIONS_WITHOUT_THEIR_VALUE: &[&str] = &[
    "-A",
    "--account",
    "-p",
    "--qos",
    "--gres",
    "--gpus",
    "--gpus-per-node",
    "-t",
    "--mem",
    "-N",
    "-a",
    "--signal",
    "--tres-per-task",
    "-c",
];

/// `@` stands for the secret.
const PLACES_FOR_A_SECRET: &[&str] = &[
    "--export=ALL,T=@",
    "--export=@",
    "-J@",
    "--comment=@",
    "--wrap=@",
    "-o@.log",
    "--mail-user=@",
    "--chdir=/@",
    "-C@",
    "-w@",
    "--@",
    "@.sh",
    "/home/@",
    "-t@",
    "-N1-2:@",
    "-a1-3%@",
    "--signal=@",
    "--exclusive=@",
    "--mem=1@",
    "-A$@",
    "-p/@",
    "--gres=/@",
    "--tres-per-task=cpu=2,license/@:1",
    "--reservation=@",
    "-L@",
    "-n@",
];

/// Lines of a job, among them options that lack their value, and places for a secret.
fn line_with_marker() -> impl Strategy<Value = String> {
    let valueless = select(OPTIONS_WITHOUT_THEIR_VALUE).prop_map(String::from);
    let secret = select(PLACES_FOR_A_SECRET).prop_map(|place| place.replace('@', MARKER));
    prop_oneof![valueless, secret]
}

const SLURM_OUTPUTS: &[&str] = &[
    "commands/sacct-fields-D-P.txt",
    "preempt-default/sshare-a.txt",
    "commands/squeue.txt",
];

fn assert_not_in_links(widget: &str, state: &State) {
    let shared = format!("{:?}", shared(widget, site(), state));
    assert!(
        !shared.to_lowercase().contains(MARKER),
        "{widget}: {state:?} gives {shared}"
    );
}

/// Each slip reaches sbatch either mended or as it was written, and nothing else does.
fn assert_mended_or_untouched(mut words: &[String], slips: &[Slip]) {
    for slip in slips {
        let mended: Vec<String> = slip.mended.iter().map(|&word| word.into()).collect();
        let as_written = words_in_bash(&format!("sbatch {}", slip.written));
        words = words
            .strip_prefix(mended.as_slice())
            .or(words.strip_prefix(as_written.as_slice()))
            .unwrap_or_else(|| panic!("{slip:?} became {words:?}"));
    }
    assert!(words.is_empty(), "{words:?}");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn after_fixes_bash_reads_a_command_as_it_was_meant(
        slips in subsequence(SLIPS, 1..4).prop_shuffle(),
        value in awkward_word(),
        arguments in vec(awkward_word(), 0..3),
    ) {
        let start = format!("sbatch --output={value}");
        let written: Vec<&str> = slips.iter().map(|slip| slip.written).collect();
        let program = format!("job.sh {}", arguments.join(" "));
        let cured = cured(&pasted(&format!("{start} {} {program}", written.join(" "))));
        // A command that is left alone shows nothing, so it does not count as a case.
        prop_assume!(cured.is_some());

        let words = words_in_bash(&cured.unwrap().paste);
        let first = words_in_bash(&start);
        let last = words_in_bash(&format!("sbatch {program}"));
        let rest = words.strip_prefix(first.as_slice()).unwrap();
        let middle = rest.strip_suffix(last.as_slice()).unwrap();
        assert_mended_or_untouched(middle, &slips);
    }

    #[test]
    fn after_fixes_bash_reads_a_scripts_body_as_before(body in body_with_directives()) {
        let before = format!("#!/bin/bash\n#SBATCH -t 4h\n{body}\n");
        let after = cured(&script(&before)).unwrap().script.unwrap();
        prop_assert_eq!(words_in_bash(&after), words_in_bash(&before));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_marker_outside_the_shared_values_never_reaches_a_link(
        lines in vec(line_with_marker(), 1..6),
    ) {
        let header: String = lines.iter().map(|line| format!("#SBATCH {line}\n")).collect();
        let file = format!("#!/bin/bash\n# {MARKER}\n{header}./{MARKER} >> {MARKER}.csv\n");
        let command = format!("{MARKER}@login$ X={MARKER} sbatch {} {MARKER}.sh", lines.join(" "));
        for paste in [file, command] {
            assert_not_in_links("check", &pasted_state(&paste));
            assert_not_in_links("interruption", &pasted_state(&paste).with("hours", MARKER));
            assert_not_in_links("fair-share", &State::default().with("job", &paste));
        }
    }

    #[test]
    fn a_marker_in_slurms_output_never_reaches_a_link(
        sample in select(SLURM_OUTPUTS),
        place in any::<Index>(),
    ) {
        let mut paste = data(&format!("slurm-22.05/{sample}"));
        paste.insert_str(place.index(paste.len()), MARKER);
        let job = format!("-t 60 -A {MARKER} -p group_owned_{MARKER}");
        let state = pasted_state(&paste).with("groups", MARKER).with("job", &job);
        assert_not_in_links("explain", &state);
        assert_not_in_links("fair-share", &state);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_input_panics_and_spans_lie_on_character_boundaries(
        paste in noise(),
        as_file in any::<bool>(),
    ) {
        let input = if as_file { script(&paste) } else { pasted(&paste) };
        let whole = input.text();
        for finding in check(&POLICY, &input).findings {
            let edits = finding.fixes.iter().flat_map(|fix| &fix.edits);
            for span in edits.map(|edit| edit.span).chain(finding.span) {
                prop_assert!(whole.get(span.start..span.end).is_some(), "{finding:?}");
            }
        }
        let mut brief = Brief::of(Wish::least(Work::Mpi));
        for (quantity, amount) in typed::in_sentence(&paste) {
            brief.wish = brief.wish.with(quantity, amount);
        }
        brief.command = typed::command(&paste).unwrap();
        prop_assert!(plan(&POLICY, &brief).is_ok());
        // The other two read no more of a paste than that, and draw a map each time.
        let is_quick = |widget: &Widget| !matches!(widget, Widget::Planner | Widget::Map);
        for widget in Widget::ALL.into_iter().filter(is_quick) {
            let shown = view(widget.name(), site(), &pasted_state(&paste));
            prop_assert!(!shown.html.contains("<script"));
        }
    }
}

fn lines_without_directives(script: &str) -> Vec<&str> {
    script
        .lines()
        .filter(|line| !line.to_lowercase().contains("#sbatch"))
        .collect()
}

#[derive(Clone, Debug)]
struct User {
    shares: u64,
    usage: u64,
}

fn groups() -> impl Strategy<Value = Vec<Vec<User>>> {
    let user = (1..9_u64, 1000..9_000_000_u64).prop_map(|(shares, usage)| User { shares, usage });
    vec(vec(user, 1..4), 2..6)
}

/// What `sshare` prints for these groups, with all usage multiplied by `scale`.
fn sshare_output(groups: &[Vec<User>], scale: u64) -> String {
    let usage = |users: &[User]| users.iter().map(|user| user.usage * scale).sum::<u64>();
    let mut text = String::from("Account|User|RawShares|RawUsage\n");
    text += &format!("root|||{}\n root|root|1|0\n", usage(&groups.concat()));
    for (group, users) in groups.iter().enumerate() {
        text += &format!(" g{group}||{}|{}\n", users[0].shares, usage(users));
        for (index, user) in users.iter().enumerate() {
            text += &format!(
                "  g{group}|u{index}|{}|{}\n",
                user.shares,
                user.usage * scale
            );
        }
    }
    text
}

/// Its row in `sshare_output`, below the root account and the root user.
const FIRST_GROUP: usize = 2;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fixes_cure_their_findings_and_touch_nothing_else(script in faulty_script()) {
        let input = pasted(&script);
        let by_link = reopened(&POLICY, &answer(&POLICY, &input));
        prop_assert_eq!(check(&POLICY, &by_link).verdict, check(&POLICY, &input).verdict);

        let once = cured(&input);
        prop_assume!(once.is_some());
        let once = once.unwrap();
        prop_assert!(cured(&once).is_none(), "{}", once.paste);
        prop_assert_eq!(lines_without_directives(&once.paste), lines_without_directives(&script));
    }

    #[test]
    fn a_longer_pause_never_hurts_and_scale_changes_nothing(
        groups in groups(),
        classic in any::<bool>(),
        pause in 0.0..3e6,
        more in 0.0..3e6,
    ) {
        let small = sshare::parse(&sshare_output(&groups, 1)).unwrap();
        let large = sshare::parse(&sshare_output(&groups, 1024)).unwrap();
        let algorithm = if classic { Algorithm::Classic } else { Algorithm::FairTree };
        let settings = Settings { algorithm, ..Settings::new(&small, None) };
        let small = Forecast::new(&small, settings, FIRST_GROUP, &Plan::default());
        let large = Forecast::new(&large, settings, FIRST_GROUP, &Plan::default());

        let sooner = small.standing(FIRST_GROUP, pause);
        let later = small.standing(FIRST_GROUP, pause + more);
        prop_assert!(later <= sooner + 1e-12);
        prop_assert_eq!(small.factors(pause), large.factors(pause));
    }

    #[test]
    fn a_link_reopens_to_the_same_forecast(groups in groups(), row in FIRST_GROUP..5) {
        let state = pasted_state(&sshare_output(&groups, 1))
            .with("row", &row.to_string())
            .with("half-life", "5");
        let link = shared("fair-share", site(), &state);
        let chart = |state| {
            let html = view("fair-share", site(), state).html;
            html.split_once("<svg").unwrap().1.split_once("</svg>").unwrap().0.to_owned()
        };
        prop_assert_eq!(chart(&link), chart(&state));
    }
}
