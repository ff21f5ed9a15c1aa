//! What reaches the terminal, and what happens when it cannot.

use crate::support::*;
use regex::Regex;
use serde_json::Value;

#[test]
fn output_that_cannot_be_written_is_a_failure() {
    for command in [
        "check --format fixed --paste -t30",
        "check --format json --paste -t30",
        "check --paste -t30",
        "policy schema",
        "--help",
    ] {
        let run = Folder::with(&[]).shell(&format!("\"$0\" {command} > /dev/full"));
        assert_eq!(run.status, 2, "{command}: {}", run.err);
        has(&run.err, "cannot write the output");
    }
}

#[test]
fn control_characters_are_shown_and_not_obeyed() {
    const NAME: &str = "a\u{1b}]0;x\u{7}\u{9b}\r";
    let folder = Folder::with(&[
        (
            &format!("{NAME}.sh"),
            "#!/bin/sh\n#SBATCH --mem=\u{1b}[2J\u{9b}\n",
        ),
        (
            "sacct",
            "JobID|State|Elapsed\n1\u{7}|FAILED\u{8}\u{9b}|00:01:00\n",
        ),
        ("mkdocs.yml", "site_name: T"),
        (&format!("docs/{NAME}.md"), "[x](gone\u{9b}.md)"),
    ]);
    let colour = Regex::new("\u{1b}\\[[0-9;]*m").unwrap();
    for command in [
        "check a*.sh",
        "check a*.sh --format json",
        "check a*.sh $'\\a'",
        "explain sacct",
        "build",
    ] {
        // With colours forced, nothing is filtered on the way out, as on a terminal.
        let run = folder.shell(&format!("CLICOLOR_FORCE=1 \"$0\" {command} 2>&1"));
        let plain = colour.replace_all(&run.out, "").into_owned();
        assert!(plain.contains("\\u009b"), "{command}: {plain:?}");
        let has_control = plain.contains(|c: char| c.is_control() && c != '\n');
        assert!(!has_control, "{command}: {plain:?}");
    }
    let run = folder.shell("\"$0\" check a*.sh --format json");
    let json: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(json["file"], format!("{NAME}.sh"));
}
