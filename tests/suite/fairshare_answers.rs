//! What the terminal and the calculator say about fair-share.

use crate::links::{View, host, pasted_state, shared, state_of, view};
use crate::support::*;
use clusterdocs::engine::fairshare::sshare;
use clusterdocs::engine::link::State;
use serde_json::Value;

fn recorded(series: &str, time: u64, form: &str) -> String {
    let all = jsonl("slurm-22.05/fairshare.jsonl");
    let series = all.iter().find(|its| its["name"] == series).unwrap();
    let mut snapshots = items(&series["snapshots"]).iter();
    let snapshot = snapshots
        .find(|its| its["t"].as_f64() >= Some(time as f64) && its["forms"][form].is_string());
    text(&snapshot.unwrap()["forms"][form]).into()
}

fn settled(algorithm: &str, command: &str) -> String {
    let all = jsonl("sshare-forms.jsonl");
    let cluster = all
        .iter()
        .find(|its| its["algorithm"] == algorithm)
        .unwrap();
    text(&cluster["forms"][command]).into()
}

fn terminal(output: &str, flags: &str) -> Value {
    let folder = Folder::with(&[
        ("s.txt", output),
        ("users.toml", &policy_text("by_user = true")),
    ]);
    let line = format!("fairshare s.txt --half-life 7d --format json {flags}");
    serde_json::from_str(&folder.ok(&line).out).unwrap()
}

fn policy_text(fairshare: &str) -> String {
    format!(
        "format = 1\n[cluster]\nname = \"Test\"\n[fairshare]\n{fairshare}\n[[partition]]\nname = \"all\"\n"
    )
}

fn calculator(state: &State) -> View {
    view("fair-share", host(&[policy("essen")]), state)
}

fn days(answer: &Value, field: &str) -> f64 {
    answer[field].as_f64().unwrap() / 86_400.0
}

#[test]
fn a_quarter_of_the_cores_is_the_share_of_one_group_in_four() {
    let page = calculator(&state_of("groups=4&cores=400&busy=100&ran=100&days=365"));
    assert_eq!(
        page.announcement,
        "Your group is exactly at its share, so there is nothing to recover."
    );
    has(&page.html, "The share is worth about 100 cores");
}

#[test]
fn a_burst_may_pass_the_clusters_usual_load() {
    let after = |days: u32| {
        let numbers = format!("groups=4&cores=400&busy=50&ran=300&days={days}&ago=0&half-life=7d");
        calculator(&state_of(&numbers))
    };
    // One half-life builds half of 300 cores' usage: 150 of the cluster's 200, for a share of a quarter.
    let burst = after(7);
    has(&burst.announcement, "3 times");
    assert!(!burst.html.contains("more than the whole cluster"));

    let contradiction = after(70);
    has(&contradiction.announcement, "4 times");
    has(&contradiction.html, "more than the whole cluster");
}

#[test]
fn a_users_own_rows_show_only_their_place_in_the_group() {
    for series in ["tree-nested", "classic-nested"] {
        let output = recorded(series, 720, "sshare-U");
        let page = calculator(&pasted_state(&output));
        has(&page.announcement, "of alice within the group group-beta");
        assert!(!page.html.contains("Within the share") && !page.html.contains("never"));
        for flags in ["--account group-beta", "--account group-beta --user alice"] {
            let answer = terminal(&output, flags);
            has(text(&answer["answer"]), "shows only");
            assert!(answer.get("recovers_in_seconds").is_none());
        }
    }
    // 0.446519 / 0.297030.
    let whole = terminal(
        &recorded("tree-nested", 720, "sshare-a"),
        "--account group-beta",
    );
    has(text(&whole["answer"]), "at 1.5 times");
}

#[test]
fn a_stored_links_row_is_the_same_row() {
    let output = recorded("tree-nested", 720, "sshare-U");
    for (row, group) in [("2", "group-alpha"), ("4", "group-beta")] {
        has(
            &calculator(&pasted_state(&output).with("row", row)).announcement,
            group,
        );
    }
    let nested = pasted_state(&settled("tree", "sshare -A eng,bio -l")).with("row", "4");
    has(&calculator(&nested).announcement, "bio is at 0.2 times");
}

#[test]
fn four_columns_suffice() {
    let output = "             Account  NormShares   NormUsage    LevelFS \n\
                  -------------------- ----------- ----------- ---------- \n\
                  optics                  0.050000    0.200000   0.250000 \n";
    let answer = terminal(output, "--account optics");
    has(
        text(&answer["answer"]),
        "4 times its share, and is back at its share in 14 days",
    );
    assert_eq!(answer["rows"][0]["raw_usage"], Value::Null);
    let page = calculator(&pasted_state(output).with("rate", "50"));
    has(&page.announcement, "in 14 days");
    has(&page.html, "are left out");

    let run =
        Folder::with(&[("s.txt", output)]).run("fairshare s.txt --account optics --rate optics=5");
    has(&run.err, "RawUsage");
}

#[test]
fn a_blank_or_too_coarse_figure_is_not_taken_for_zero() {
    for rows in [
        " lab|0.5|\n",
        " lab||0.5\n",
        " dept|0.5|0.000003\n  lab|0.5|0.000001\n",
    ] {
        let output = format!("Account|NormShares|NormUsage\nroot|0.000000|\n{rows}");
        let answer = terminal(&output, "--account lab");
        assert!(answer.get("times_share").is_none(), "{answer}");
    }
}

#[test]
fn an_account_above_is_named_or_said_to_be_unseen() {
    let held_back = terminal(&settled("tree", "sshare -a"), "--account bio");
    has(
        text(&held_back["answer"]),
        "But sci above it is at 2.42 times",
    );
    let unseen = terminal(&settled("tree", "sshare -A bio"), "--account bio");
    has(text(&unseen["answer"]), "does not show");
    let blended = terminal(&settled("classic", "sshare -A bio -a -l"), "--account bio");
    // 0.514851 / 0.202703.
    has(text(&blended["answer"]), "at 2.54 times");
    assert!(blended.get("recovers_in_seconds").is_none());
    let see_through = terminal(&settled("tree", "sshare -a"), "--account maps");
    has(text(&see_through["answer"]), "draws on the share of geo");
}

#[test]
fn going_on_is_told_when_it_passes_the_share() {
    // 600 of 1800 cores head for 6.67 times a twentieth, from 0.009: 7 × log2(6.658 / 5.667) days.
    let page = calculator(&state_of("ago=60&asof=2027-01-01"));
    has(
        &page.announcement,
        "Going on with 600 cores passes the share on 3 Jan 2027 (in 1.6 days)",
    );
    has(&page.html, "levels off at 6.67 times");
    has(&page.html, "Over: 3 Jan");

    // The cluster runs at 1000, so 200 is twice the share, and half of that takes one half-life.
    let output =
        "Account|User|RawShares|RawUsage\nroot|||872577000\n ours||1|0\n theirs||9|872577000\n";
    let answer = terminal(output, "--account ours --rate ours=200");
    assert!(
        (days(&answer, "passes_in_seconds") - 7.0).abs() < 0.01,
        "{answer}"
    );
}

#[test]
fn a_planned_job_passes_the_share_and_comes_back() {
    let page = calculator(&state_of("ago=60&job=1000 cores for 2 days"));
    has(&page.html, "passes the share in ");
    has(&page.html, ", and is back in ");
}

#[test]
fn a_planned_jobs_names_stay_out_of_the_link_and_its_curve_stays_in() {
    let policies = [policy("essen")];
    let state = State::default().with("job", "--account=mueller-lab -J mueller -c 16 -t 2-0");
    let link = shared("fair-share", host(&policies), &state);
    assert!(!format!("{link:?}").contains("mueller"), "{link:?}");
    let curve = |state| {
        let html = calculator(state).html;
        html.split("<path")
            .find(|path| path.contains("curve c2"))
            .unwrap()
            .to_owned()
    };
    assert_eq!(curve(&link), curve(&state));
}

#[test]
fn an_idle_user_has_slurms_factor_under_depth_oblivious() {
    let output = data("slurm-22.05/commands/sshare-depth-oblivious.txt");
    let answer = terminal(&output, "--account bio --user daemon --policy users.toml");
    assert_eq!(answer["depth_oblivious"], true);
    assert_eq!(answer["recovers_in_seconds"], 0);
    let mut rows = items(&answer["rows"]).iter();
    let idle = rows.find(|row| row["account"] == "bio" && row["user"] == "daemon");
    assert_eq!(idle.unwrap()["fair_share"], 1.0);
}

#[test]
fn never_comes_with_its_true_reason() {
    for (algorithm, flags, reason) in [
        (
            "classic",
            "--account bio --user games",
            "usage of others in bio",
        ),
        (
            "tree",
            "--account bio --user daemon",
            "compared with the others in bio",
        ),
        (
            "tree",
            "--account geo --user daemon",
            "while the others in geo go on",
        ),
        ("tree", "--account sci --rate sci=1000", "At these rates"),
    ] {
        let answer = terminal(
            &settled(algorithm, "sshare -a"),
            &format!("{flags} --policy users.toml"),
        );
        has(text(&answer["answer"]), reason);
        assert_eq!(answer.get("recovers_in_seconds"), Some(&Value::Null));
    }
}

#[test]
fn a_user_may_have_a_row_for_each_partition() {
    let flags = "--account eng --user daemon --policy users.toml";
    let unnamed = terminal(&settled("tree", "sshare -a"), flags);
    has(&unnamed["notes"].to_string(), "add `-m`");
    let named = settled("tree", "sshare -a -m");
    for (partition, times) in [("short", 0.857143 / 0.2), ("long", 0.0)] {
        let answer = terminal(&named, &format!("{flags} --partition {partition}"));
        assert!((answer["times_share"].as_f64().unwrap() - times).abs() < 0.01);
        has(
            &answer["notes"].to_string(),
            &format!("the one for `{partition}`"),
        );
    }
    has(
        &calculator(&pasted_state(&named)).html,
        "eng / daemon / long",
    );
}

#[test]
fn dampening_is_read_from_the_factors() {
    let all = jsonl("slurm-22.05/fairshare.jsonl");
    let series = all
        .iter()
        .find(|its| its["name"] == "classic-one-idle-damped")
        .unwrap();
    let set = text(&series["settings"]["FairShareDampeningFactor"])
        .parse()
        .ok();
    for form in ["sshare-a", "sshare-U"] {
        let tree = sshare::parse(&recorded("classic-one-idle-damped", 480, form)).unwrap();
        assert_eq!(tree.dampening, set);
    }
}

#[test]
fn a_value_at_fault_is_named_at_its_field() {
    for (fragment, key, cause) in [
        ("groups=many", "groups", "Type a number"),
        ("groups=0", "groups", "The least is 2."),
        ("groups=1", "groups", "nothing to share"),
        ("groups=2.5", "groups", "whole number"),
        ("groups=20&added=-25", "added", "The least is -19."),
        ("cores=2000&rate=5000", "rate", "no more cores"),
        ("ran=1.000", "ran", "Write 1000"),
        ("busy=120", "busy", "The most is 100."),
        ("cores=400&ran=401", "ran", "The most is 400."),
        ("days=1,5", "days", "comma"),
        ("half-life=7 da", "half-life", "Type a time"),
        ("added=-", "added", "whole number"),
        ("job=64 cores for", "job", "64 cores for 2 days"),
    ] {
        let page = calculator(&state_of(fragment));
        let (_, fault) = page
            .html
            .split_once(&format!("id=\"w-{key}-fault\""))
            .unwrap();
        has(fault.split_once("</p>").unwrap().0, cause);
    }
}

#[test]
fn a_search_finds_ones_row_in_a_large_tree() {
    let mut output = String::from("Account|User|RawShares|RawUsage\nroot|||1000000\n");
    for group in 0..1000 {
        output += &format!(" g{group}||1|1000\n  g{group}|u{group}|1|1000\n");
    }
    let page = calculator(&pasted_state(&output).with("search", "U71"));
    has(&page.announcement, "g71 is");
}

#[test]
fn what_cannot_be_read_is_told_why() {
    for (paste, cause) in [
        (
            "Account|RawShares|RawUsage\nours|1|500\n",
            "nothing to be compared with",
        ),
        ("Account|NormShares|NormUsage\nours|0.1|lots\n", "Line 2"),
        (
            "Account User NormShares NormUsage\nours 0.1 0.2\n",
            "Line 2",
        ),
        (
            "Account RawShares RawUsage\n------- --------- --------\n   root                100\n    lab         1      100\n",
            "aligned on the right",
        ),
    ] {
        has(&sshare::parse(paste).unwrap_err().to_string(), cause);
    }
}

fn table(rows: &str) -> String {
    format!("Account|User|RawShares|RawUsage\n{rows}")
}

#[test]
fn without_a_rival_account_the_user_counts() {
    for admin in ["", " root|root|1|0\n"] {
        let output = table(&format!(
            "root|||1000000000\n{admin} users||1|1000000000\n  users|ann|1|900000000\n  users|ben|1|50000000\n  users|cy|1|50000000\n"
        ));
        let answer = terminal(&output, "--account users --user ann");
        has(text(&answer["answer"]), "ann is at 2.7 times");
        assert!(!text(&answer["answer"]).contains("above"));
        // 7 × log2(2.7).
        assert!((days(&answer, "recovers_in_seconds") - 10.03).abs() < 0.02);
    }
}

#[test]
fn an_account_above_that_recovers_later_has_its_date_in_the_headline() {
    let output = table(
        "root|||1050000000\n phys||1|900000000\n  small||1|100000000\n   small|ann|1|100000000\n  huge||1|800000000\n   huge|ben|1|800000000\n chem||1|150000000\n  chem|cat|1|150000000\n",
    );
    // Once ben stops, phys falls from 6/7 towards ann's 2/5, and is at 1/2 after 7 × log2(4.571) days.
    for (user, course, legend) in [
        ("ann", "It stays over it", " above it is never back"),
        ("ben", "in 15.4 days", " above it is back at the share"),
    ] {
        let page = calculator(&pasted_state(&output).with("search", user));
        has(
            &page.announcement,
            "phys above it is at 1.71 times its share, and that counts first. It ",
        );
        has(&page.announcement, course);
        has(&page.html, legend);
    }
}

#[test]
fn a_guessed_row_is_called_a_guess() {
    let output = recorded("tree-nested", 720, "sshare-a");
    has(
        &calculator(&pasted_state(&output)).html,
        "is a guess, as it has",
    );
    let prompted = calculator(&pasted_state(&format!(
        "[bob@login1 ~]$ sshare -a\n{output}"
    )));
    has(&prompted.announcement, "project-one is");
    has(&prompted.html, "name in your prompt");
    let dave = calculator(&pasted_state(&output).with("search", "dave")).html;
    has(&dave, "usage is that of");
    for wrong in ["a guess", "more than your own", " 0 cores"] {
        assert!(!dave.contains(wrong), "{wrong}");
    }
}

#[test]
fn nothing_holds_back_an_idle_user_under_depth_oblivious() {
    let output = data("slurm-22.05/commands/sshare-depth-oblivious.txt");
    let answer = terminal(&output, "--account geo --user daemon");
    has(text(&answer["answer"]), "Nothing holds daemon back now");
}

#[test]
fn going_on_at_the_share_has_no_date() {
    let page = calculator(&state_of("groups=20&cores=2000&busy=90&ran=600&rate=90"));
    has(&page.html, "never quite back");
    has(&page.html, "Of 100,800 core-hours");
}

#[test]
fn input_is_read_as_people_write_it() {
    let output = recorded("tree-nested", 720, "sshare-a");
    let said = |state: State| calculator(&state).announcement;
    assert_eq!(
        said(pasted_state(&output.replace(' ', "\u{a0}"))),
        said(pasted_state(&output))
    );
    assert_eq!(
        said(State::default().with("busy", "80%")),
        said(state_of("busy=80"))
    );
    let job = |text| said(State::default().with("job", text));
    assert_eq!(job("4 GPUs for 2 days"), job("--gpus=4 --time=2-0"));
}

#[test]
fn a_large_tree_shows_ones_neighbours() {
    let mut rows = String::from("root|||200000\n");
    for group in 0..100 {
        rows +=
            &format!(" g{group}||1|2000\n  g{group}|u{group}|1|1000\n  g{group}|v{group}|1|1000\n");
    }
    let page = calculator(&pasted_state(&table(&rows)).with("search", "u90"));
    has(&page.html, ">v90<");
    has(&page.html, ">g91<");
}

#[test]
fn what_ifs_are_hidden_without_a_forecast() {
    let is_hidden = |form| {
        let html = calculator(&pasted_state(&recorded("tree-nested", 720, form))).html;
        let mut tags = html.split('<');
        tags.any(|tag| tag.contains("\"what-ifs\"") && tag.contains("hidden"))
    };
    assert!(is_hidden("sshare-U") && !is_hidden("sshare-a"));
}

#[test]
fn none_one_and_no_share_are_told_in_words() {
    let output = table(
        "root|||900\n lab||1|600\n  lab|idle|1|0\n  lab|even|1|200\n  lab|busy|1|400\n zero||0|100\n  zero|zoe|1|100\n rest||1|200\n  rest|ray|1|200\n",
    );
    for (search, words) in [
        ("idle", "has used none of their part"),
        ("even", "is exactly at their part"),
        ("zero", "has no share at all"),
    ] {
        let html = calculator(&pasted_state(&output).with("search", search)).html;
        has(&html, words);
        assert!(!html.contains('∞'), "{search}");
    }
}

#[test]
fn the_pointer_names_its_day_and_value() {
    let page = calculator(&state_of("asof=2027-01-01"));
    has(&page.html, "1 Jan: 3.33×");
}

#[test]
fn a_planned_job_says_what_it_counts_as() {
    let page = calculator(&State::default().with("job", "-p gpu_nodes --gpus=4 -c 2 -t 2-0"));
    has(
        &page.html,
        "The job counts as 2 cores for 2 days. That leaves out its GPUs",
    );
}

#[test]
fn a_half_life_without_a_unit_is_said_to_be_minutes() {
    let folder = Folder::with(&[(
        "s.txt",
        "Account|User|RawShares|RawUsage\nroot|||4\n a||1|3\n b||1|1\n",
    )]);
    let answer = folder.ok("fairshare s.txt --account a --half-life 7");
    has(&answer.out, "read as 7 minutes");
}
