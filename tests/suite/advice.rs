//! Advice that is followed blindly destroys nothing.

use crate::support::*;
use clusterdocs::engine::check::check;
use clusterdocs::engine::finding::Finding;
use clusterdocs::engine::restart::hazards;
use clusterdocs::engine::rules;
use std::collections::BTreeSet;

/// Between them, they raise every hazard and every kind of clash.
const BODIES: [&str; 24] = [
    "fit >> data.csv",
    "fit data.csv; rm data.csv",
    "n=$(cat data.csv); echo $((n + 1)) > data.csv",
    "fit > \"run_$(date +%s).csv\"",
    "set -e; mkdir kept",
    "set -e; mkdir lock; fit; rmdir lock",
    "set -e; ln -s other.csv data.csv",
    "set -eC; fit > data.csv",
    "set -e; unzip all.zip -d kept",
    "set -e; git clone https://example.org/kept.git",
    "fit > data; gzip data",
    "cp -r $TMPDIR/run kept",
    "cp -b other.csv data.csv",
    "cp -n other.csv data.csv",
    "wget -nc https://example.org/data.csv",
    "wget https://example.org/data.csv",
    "fit --output $TMPDIR/data.csv",
    "if [ ! -e data.done ]; then fit > $TMPDIR/data.csv; touch data.done; fi; plot $TMPDIR/data.csv > a.png",
    "[ -e data.csv ] || fit > data.csv",
    "[ -e data.done ] && exit; touch data.done; fit",
    "[ -e data.csv ] && exit; touch data.csv; fit; rm data.csv",
    "sbatch next.sh; mail me < data.csv",
    "jupyter lab",
    "snakemake; echo 'unclosed",
];

const OLD_FILES: [&str; 11] = [
    "your_file",
    "your_file.tmp",
    "your_file.lock",
    "your_marker",
    "your_link",
    "your_source",
    "your_clone/your_file",
    "your_folder/your_file",
    "your_folder/your_source",
    "results/your_file",
    "tmp/your_file",
];

/// Each writes new content wherever the real program would.
const STAND_INS: &str = r#"
export SLURM_JOB_ID=7 SLURM_SUBMIT_DIR=$PWD TMPDIR=$PWD/tmp
your_command() { echo new; }
your_packer() { echo new; }
wget() { echo new > "${!#}"; }
git() { mkdir -p "${!#}" && echo new > "${!#}/your_file"; }
unzip() { mkdir -p "${!#}" && echo new > "${!#}/your_file"; }
rsync() { mkdir -p "${!#}" && cp -r $([ "$2" = --ignore-existing ] && echo -n ' -n') "${@: -2:1}" "${!#}"; }
sbatch() { :; }
snakemake() { :; }
"#;

fn hazards_of(body: &str) -> Vec<Finding> {
    check(
        &inline_policy(""),
        &script(&format!("#!/bin/bash\n{body}\n")),
    )
    .body
    .hazards
}

#[test]
fn the_safe_way_leaves_the_content_of_every_earlier_file() {
    let mut seen = BTreeSet::new();
    for body in BODIES {
        let found = hazards_of(body);
        assert!(!found.is_empty(), "{body}");
        seen.extend(found.iter().map(|hazard| hazard.rule.code));
        for pattern in found.iter().filter_map(|hazard| hazard.pattern.as_ref()) {
            let folder = Folder::with(&OLD_FILES.map(|name| (name, name)));
            let run = folder.shell(&format!("{STAND_INS}\n{pattern}\n{pattern}"));
            assert!(!run.err.contains("syntax error"), "{pattern}: {}", run.err);
            let files = folder.tree("");
            for name in OLD_FILES {
                let is_backed_up = files.iter().any(|(path, content)| {
                    path.extension() == Some("~1~".as_ref()) && content == name.as_bytes()
                });
                assert!(
                    folder.read(name) == name || is_backed_up,
                    "{name} is lost to:\n{pattern}"
                );
            }
        }
    }
    assert_eq!(
        seen,
        hazards::ALL
            .iter()
            .flat_map(|hazard| hazard.rules)
            .map(|rule| rule.code)
            .collect()
    );
}

#[test]
fn no_advice_tells_anyone_to_delete_or_force() {
    let destructive = regex::Regex::new(
        r"rm -|[Rr]emove the (old|file)|[Dd]elete|ln -\w*f|[Aa]dd `-f`|[Ee]mpty the",
    )
    .unwrap();
    let found = BODIES
        .into_iter()
        .flat_map(hazards_of)
        .flat_map(|hazard| [Some(hazard.message), hazard.pattern])
        .flatten();
    for advice in rules::all().map(|rule| rule.manual.to_owned()).chain(found) {
        assert!(!destructive.is_match(&advice), "{advice}");
    }
}

#[test]
fn a_copy_into_a_standing_folder_is_harmless_and_one_that_makes_its_folder_is_not() {
    let clashes = |target: &str| {
        hazards_of(&format!(
            "cd $TMPDIR\nsimulate --out run7\ncp -r $TMPDIR/run7 {target}"
        ))
        .len()
    };
    assert_eq!(
        ["/scratch/ada", "$HOME/runs", "~/runs", "$PROJECT"].map(clashes),
        [0; 4]
    );
    assert_eq!(
        ["/scratch/ada/run7", "/scratch/ada/$SLURM_JOB_ID"].map(clashes),
        [1; 2]
    );
}

#[test]
fn a_name_alone_neither_hides_a_clash_nor_makes_one() {
    for body in [
        "mkdir out || exit 1; fit > out/a",
        "cp -r $TMPDIR/out /scratch/ada/out",
        "set -e; mkdir -m 700 mine",
    ] {
        let found = hazards_of(body);
        assert!(
            found.len() == 1
                && found[0].rule.code == "fails-if-exists"
                && !found[0].message.contains("700"),
            "{found:?}"
        );
    }
    assert!(hazards_of("fit > tmp && mv tmp result.csv").is_empty());
}
