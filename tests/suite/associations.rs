//! The rows of `sacctmgr`, and `check --assoc`.

use crate::support::*;
use clusterdocs::engine::association::{
    AssociationError, Associations, COMMAND, OwnError, read_own, read_rows,
};
use clusterdocs::engine::limits;
use clusterdocs::engine::policy::{Figure, Limits, Quota};
use clusterdocs::engine::table::{Column, TableError};
use clusterdocs::engine::units::{Duration, Memory};
use serde_json::Value;

const PLAIN: &str = "\
Cluster|Account|User|Partition|MaxJobs|MaxTRES|QOS|Def QOS
tern|bio||||cpu=8|long,normal|
tern|bio|ann|Fast|3|cpu=8|long,normal|long
";

fn figure<T>(value: T) -> Option<Figure<T>> {
    Some(Figure::published(value))
}

fn cpus(count: u64) -> Limits {
    Limits {
        cpus: figure(count),
        ..Limits::default()
    }
}

/// The limits of a row that has these cells after its account and user.
fn quota(titles: &str, cells: &str) -> Quota {
    let text = format!("Account|User|{titles}\nbio|ann|{cells}\n");
    read_rows(&text).unwrap().rows.remove(0).limits
}

fn recorded(name: &str) -> String {
    data(&format!("slurm-22.05/associations/{name}.txt"))
}

fn at_tern(text: &str) -> Result<Associations, OwnError> {
    let mut policy = inline_policy("");
    policy.cluster.name = "Tern".into();
    read_own(text)?.for_policy(&policy)
}

#[test]
fn every_resource_of_a_limit_is_read() {
    let text =
        "cpu=4,mem=2.50G,node=1,billing=9,gres/gpu=2,gres/gpu:A100=3,license/x=0,gres/gpumem=40G";
    let other = [
        ("gres/gpu:A100", 3),
        ("gres/gpumem", 40 * 1024),
        ("license/x", 0),
    ];
    let expected = Limits {
        memory: figure(Memory(2560)),
        nodes: figure(1),
        billing: figure(9),
        gpus: figure(2),
        other: other.map(|(name, count)| (name.into(), count)).into(),
        ..cpus(4)
    };
    assert_eq!(Limits::from_tres(text), Ok(expected));
    assert_eq!(Limits::from_tres("CPU=4,node=NONE"), Ok(cpus(4)));
    assert_eq!(Limits::from_tres(""), Ok(Limits::default()));
    let huge = Limits::from_tres("mem=2P").unwrap();
    assert_eq!(huge.memory, figure(Memory(2 << 30)));
}

#[test]
fn a_limit_that_cannot_be_read_is_named() {
    for entry in ["cpu", "cpu=", "=4", "cpu=12+", "me+", "mem=lots", "cpu=1.5"] {
        let error = Limits::from_tres(&format!("node=1,{entry}")).unwrap_err();
        assert_eq!(error.entry, entry);
    }
}

#[test]
fn each_column_sets_its_own_limit() {
    let read = quota(
        "MaxTRESMins|MaxWall|MaxSubmit|MaxTRESPerNode|MaxTRES|MaxJobs|\
         GrpTRESRunMins|GrpTRESMins|GrpWall|GrpSubmit|GrpTRES|GrpJobs",
        "cpu=1|02:00:00|3|cpu=4|cpu=5|0|cpu=7|cpu=8|9-00:00:00|10|cpu=11|12",
    );
    let expected = Quota {
        per_job_minutes: cpus(1),
        max_time: Some(Duration::minutes(120)),
        per_node: cpus(4),
        per_job: cpus(5),
        per_user: Limits {
            submitted: figure(3),
            running: figure(0),
            ..Limits::default()
        },
        group_running_minutes: cpus(7),
        group_minutes: cpus(8),
        group_time: Some(Duration::days(9)),
        per_group: Limits {
            submitted: figure(10),
            running: figure(12),
            ..cpus(11)
        },
        ..Quota::default()
    };
    assert_eq!(read, expected);
}

#[test]
fn columns_of_one_resource_mean_the_same_as_the_usual_ones() {
    for (title, usual, cell) in [
        ("GrpCPUs", "GrpTRES", "cpu=6"),
        ("GrpMem", "GrpTRES", "mem=6M"),
        ("GrpNodes", "GrpTRES", "node=6"),
        ("GrpCPUMins", "GrpTRESMins", "cpu=6"),
        ("GrpCPURunMins", "GrpTRESRunMins", "cpu=6"),
        ("MaxCPUs", "MaxTRES", "cpu=6"),
        ("MaxNodes", "MaxTRES", "node=6"),
        ("MaxCPUMins", "MaxTRESMins", "cpu=6"),
        ("MaxJobsPU", "MaxJobs", "6"),
        ("MaxSubmitPU", "MaxSubmit", "6"),
    ] {
        assert_eq!(quota(title, "6"), quota(usual, cell), "{title}");
    }
}

#[test]
fn a_limit_that_is_not_modelled_is_kept_by_name() {
    let read = quota(
        "Share|GrpJobsAccrue|MaxJobsAccrue|MinPrioThres|MaxTRESRunMinsPU|MaxOfALaterRelease",
        "1|5||7|cpu=9|2",
    );
    let expected = [
        "GrpJobsAccrue",
        "MinPrioThres",
        "MaxTRESRunMinsPU",
        "MaxOfALaterRelease",
    ];
    assert_eq!(read.unchecked, expected);
}

#[test]
fn names_are_read_and_missing_columns_show() {
    let read = read_own(&PLAIN.replace("bio|ann", "BIO|Ann")).unwrap();
    let [account, own] = read.rows.as_slice() else {
        panic!("{read:?}");
    };
    assert_eq!((&account.user, &account.default_qos), (&None, &None));
    assert_eq!(own.account, "bio");
    assert_eq!(own.user.as_deref(), Some("ann"));
    assert_eq!(own.partition.as_deref(), Some("Fast"));
    assert_eq!(own.qos, Some(vec!["long".into(), "normal".into()]));
    assert_eq!(own.default_qos.as_deref(), Some("long"));
    assert!(read.shows_default_qos && !read.shows_limits);
    assert_eq!(read.default_account, None);

    let bare = read_own("Account|User\nbio|ann\n").unwrap();
    assert!(!bare.shows_default_qos && bare.rows[0].qos.is_none());
}

#[test]
fn the_usual_output_shows_every_limit() {
    for release in ["22.05", "24.11"] {
        let text = data(&format!(
            "slurm-{release}/commands/sacctmgr-show-assoc-P.txt"
        ));
        let read = read_rows(&text).unwrap();
        assert_eq!(read.rows.len(), text.lines().count() - 1);
        assert!(read.shows_limits && read.shows_default_qos);
        assert!(matches!(read_own(&text), Err(OwnError::SeveralUsers(_))));
    }
}

#[test]
fn the_command_shows_what_show_assoc_does_and_the_default_account() {
    let mut own = at_tern(&recorded("own")).unwrap();
    assert_eq!(own.default_account.take().as_deref(), Some("bio"));
    assert!(own.shows_limits && own.shows_default_qos);
    let bio = own.rows.iter_mut().find(|row| row.is_default).unwrap();
    bio.is_default = false;
    // As they were set: the first on an account two levels up, the second on the user.
    assert_eq!(bio.limits.max_time, Some(Duration::days(2)));
    assert_eq!(bio.limits.group_minutes.memory, figure(Memory(1 << 30)));
    assert_eq!(at_tern(&recorded("own-show-assoc")), Ok(own));
}

#[test]
fn the_rarer_columns_are_read_under_the_titles_that_slurm_prints() {
    let rows = read_rows(&recorded("tree")).unwrap().rows;
    let of_bio: Vec<_> = rows.iter().filter(|row| row.account == "bio").collect();
    assert_eq!(of_bio[0].parent.as_deref(), Some("science"));
    let expected = Quota {
        unchecked: ["MaxJobsAccrue", "GrpJobsAccrue", "MinPrioThres"]
            .map(String::from)
            .into(),
        ..quota(
            "GrpTRES|GrpTRESMins|GrpTRESRunMins|MaxJobs|MaxSubmit",
            "cpu=4,mem=2560M,node=3|cpu=5|cpu=7|6|8",
        )
    };
    assert_eq!(of_bio[1].limits, expected);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let expected = read_rows(PLAIN).unwrap();
    for text in [
        PLAIN.replace('\n', "|\n"),
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', "\n\n  \n"),
        PLAIN.replace('|', "\t"),
        PLAIN.replace("Account|User", "ACCOUNT|user"),
        PLAIN.trim_end().into(),
        format!("\u{feff}{PLAIN}"),
        format!("My accounts:\n{PLAIN}"),
        format!("[ann@login1 ~]$ {COMMAND}\n{PLAIN}[ann@login1 ~]$ "),
        format!("sacctmgr -P show assoc format=cluster,account,user | cat\n{PLAIN}"),
    ] {
        assert_eq!(read_rows(&text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn a_tree_shows_each_accounts_parent() {
    let tree = "Account|User|Share\nroot||1\n science||1\n  bio||1\n   bio|ann|1\n arts||1\n";
    let named = "Account|User|Share|ParentName\n\
                 root||1|\nscience||1|root\nbio||1|science\nbio|ann|1|\narts||1|root\n";
    let read = read_rows(tree).unwrap();
    let parents: Vec<_> = read.rows.iter().map(|row| row.parent.as_deref()).collect();
    assert_eq!(
        parents,
        [None, Some("root"), Some("science"), None, Some("root")]
    );
    assert_eq!(read_rows(named), Ok(read));
}

#[test]
fn what_cannot_be_trusted_is_refused_with_its_cause() {
    let fixed_width = &recorded("fixed-width");
    let (_, headerless) = PLAIN.split_once('\n').unwrap();
    let unreadable = |line, column, cell: &str| AssociationError::Unreadable {
        line,
        column,
        cell: cell.into(),
    };
    for (text, expected, words) in [
        ("\u{feff}\n", AssociationError::Empty, "empty"),
        (fixed_width, AssociationError::FixedWidth, "without `-P`"),
        (headerless, AssociationError::NoHeader, "no header"),
        ("hello", AssociationError::OtherText, "not a table"),
        (
            "Account|User|RawShares\nbio|ann|1\n",
            AssociationError::OtherText,
            "not a table",
        ),
        (
            "Account|QOS\nbio|normal\n",
            AssociationError::MissingColumn(Column::User),
            "`User`",
        ),
        (
            &format!("{PLAIN}tern|chem|an"),
            TableError::WrongCellCount { line: 4 }.into(),
            "Line 4",
        ),
        (
            &PLAIN.replace("|3|", "|three|"),
            unreadable(3, Column::MaxJobs, "three"),
            "`three` under `MaxJobs`",
        ),
        (
            &PLAIN.replace("long,normal", "+long"),
            unreadable(2, Column::Qos, "+long"),
            "`+long` under `QOS`",
        ),
    ] {
        assert_eq!(read_rows(text), Err(expected.clone()));
        has(&expected.to_string(), words);
        has(&expected.to_string(), "sacctmgr -P show assoc");
        let message = read_own(text).unwrap_err().to_string();
        has(&message, words);
        has(&message, COMMAND);
    }
}

#[test]
fn too_many_rows_are_refused() {
    let text = format!("Account|User\n{}", "a|b\n".repeat(limits::ASSOCIATIONS + 1));
    assert_eq!(read_rows(&text), Err(AssociationError::TooManyRows));
}

#[test]
fn own_rows_are_those_of_one_user() {
    let read = |rows| read_own(&format!("Account|User|QOS\n{rows}"));
    assert_eq!(read(""), Err(OwnError::NoUser));
    assert_eq!(read("bio||normal\n|ann|\n"), Err(OwnError::NoUser));
    assert_eq!(
        read("bio|ann|normal\nbio|bob|normal\n"),
        Err(OwnError::SeveralUsers(2))
    );
    assert_eq!(
        read("bio|ann|normal\nbio|ann|long\n"),
        Err(OwnError::Ambiguous("bio".into()))
    );
}

#[test]
fn one_clusters_rows_never_answer_for_another() {
    let text = |rows| format!("Cluster|Def Acct|Account|User|MaxJobs\n{rows}");
    let both = text("auk|geo|geo|ann|1\ntern|bio|bio|ann|2\ntern|bio|geo|ann|3\n");
    let read = read_own(&both).unwrap();
    assert_eq!((read.rows.len(), read.default_account), (3, None));

    let here = at_tern(&both).unwrap();
    assert_eq!(here.rows, read.rows[1..]);
    assert_eq!(here.default_account.as_deref(), Some("bio"));

    let elsewhere = at_tern(&both.replace("tern", "gull")).unwrap_err();
    let names = vec!["auk".into(), "gull".into()];
    assert_eq!(elsewhere, OwnError::SeveralClusters(names));
    has(&elsewhere.to_string(), "cluster=NAME");

    let alike = at_tern(&text("auk|geo|geo|ann|1\ngull|geo|geo|ann|1\n"));
    assert_eq!(alike.unwrap().rows, read.rows[..1]);
    assert_eq!(
        at_tern(&text("auk|geo|geo|ann|1\ntern||geo||1\n")),
        Err(OwnError::NoUserOn("tern".into()))
    );
}

#[test]
fn the_manual_gives_the_command_that_the_messages_give() {
    has(&repository_file("docs/commands.md"), &format!("{COMMAND} "));
}

#[test]
fn the_command_line_reads_a_file_or_standard_input() {
    let folder = Folder::with(&[
        ("mine.txt", PLAIN),
        ("all.txt", &format!("{PLAIN}tern|bio|bob||||normal|\n")),
    ]);
    let check = "check --policy $ROOT/content/policies/essen.toml --paste -t30 --assoc";
    let run = folder.run(&format!("{check} mine.txt"));
    assert_ne!(run.status, 2, "{}", run.err);
    has(&run.err, "the cluster `tern`, which is taken to be");

    let run = folder.run(&format!("{check} all.txt"));
    assert_eq!((run.status, run.out.as_str()), (2, ""));
    has(&run.err, "all.txt: The rows are of 2 users");

    let run = folder.shell("\"$0\" check --paste -t30 --assoc - <all.txt");
    has(&run.err, "The rows are of 2 users");
    let run = folder.shell("\"$0\" check --paste - --assoc - <mine.txt");
    assert_eq!(run.status, 2);
    has(&run.err, "cannot hold both");
}

#[test]
fn a_limit_binds_although_other_columns_are_missing() {
    let folder = Folder::with(&[("mine.txt", "Account|User|MaxWall\nlab|ann|01:00:00\n")]);
    let status = |time| {
        let policy = "$ROOT/tests/policies/oracle.toml";
        folder
            .run(&format!(
                "check --policy {policy} --assoc mine.txt --paste -t{time}"
            ))
            .status
    };
    assert_eq!((status(60), status(61)), (0, 1));
}

#[test]
fn nothing_of_the_associations_reaches_a_link() {
    let mine = "\
Cluster|User|Def Acct|Account|Partition|QOS|Def QOS|MaxTRES|GrpTRES|MaxMarker|ParentName
marker1|||marker2||marker3|marker3||license/marker4=73951||marker5
marker1|marker6|marker2|marker2||marker3,normal|marker3|cpu=73951||1|
marker1|marker6|marker2|marker7|marker8|marker9|marker9|cpu=1|||
";
    let folder = Folder::with(&[("mine.txt", mine)]);
    for site in ["content/policies/essen", "tests/policies/oracle"] {
        for paste in ["-t30", "-c99999", "--qos=other", "-Aother", "-pother"] {
            let run = folder.run(&format!(
                "check --policy $ROOT/{site}.toml --assoc mine.txt --format json --paste {paste}"
            ));
            let answer: Value = serde_json::from_str(&run.out).expect(&run.err);
            let link = text(&answer["link"]).to_lowercase();
            // A short paste is not compressed, so a marker would show.
            has(&link, "paste=");
            assert!(
                !link.contains("marker") && !link.contains("73951"),
                "{link}"
            );
        }
    }
}
