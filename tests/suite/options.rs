//! Each option's class and releases, the options of plugins, and `--clusters`.

use crate::links::{fragment, host, pasted_state, reopened, shared, view};
use crate::support::*;
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::request::options::{self, Class, Spec, Takes};
use clusterdocs::engine::request::values::Grammar;
use clusterdocs::engine::request::{Opt, Tool};
use clusterdocs::engine::units::Version;
use serde_json::{Value, json};

/// Short and plain, so that only its option's class keeps it out of a link.
const SECRET: &str = "hunter2";

fn small_with(slurm: &str) -> Policy {
    let small = repository_file("tests/policies/small.toml");
    parsed_policy(&format!("{small}\n[slurm]\n{slurm}\n"))
}

fn verdict(policy: &Policy, paste: &str) -> Value {
    answer(policy, &pasted(paste))["verdict"].clone()
}

fn valid_value(spec: &Spec) -> &'static str {
    match spec.grammar {
        Grammar::Any | Grammar::Hosts => SECRET,
        Grammar::Array => "1-3",
        Grammar::Count | Grammar::Whole | Grammar::Gpus | Grammar::Nice | Grammar::Nodes => "2",
        Grammar::Dependency => "afterok:7",
        Grammar::Distribution => "cyclic",
        Grammar::Exclusive => "user",
        Grammar::Gres => "gpu:2",
        Grammar::Memory => "3G",
        Grammar::Moment => "now+2hours",
        Grammar::OpenMode => "append",
        Grammar::Requeue => "expedite",
        Grammar::Signal => "USR1@60",
        Grammar::Time => "45",
        Grammar::Tres => "cpu=2",
        Grammar::AllOf(words) | Grammar::SomeOf(words) => words[0],
    }
}

/// Calls `test` with the answers to a job on two nodes, without and with each option of each command and release.
fn for_every_option(test: impl Fn(&Policy, &Spec, &Value, &Value) -> bool) {
    let mut failures = Vec::new();
    for release in [Version::OLDEST, Version(24, 11), Version::NEWEST] {
        let policy = small_with(&format!("version = \"{release}\""));
        for tool in Tool::ALL {
            let plain = format!("{} -N 2", tool.name());
            let without = answer(&policy, &pasted(&plain));
            for spec in options::of(tool, release) {
                let paste = match spec.takes {
                    Takes::Nothing => format!("{plain} --{}", spec.name),
                    _ => format!("{plain} --{}={}", spec.name, valid_value(spec)),
                };
                let with = answer(&policy, &pasted(&paste));
                if !test(&policy, spec, &without, &with) {
                    failures.push(format!("{release}: {paste}: {with}"));
                }
            }
        }
    }
    none_of(&failures);
}

fn agree(one: &Value, other: &Value, keys: &[&str]) -> bool {
    keys.iter().all(|key| one[key] == other[key])
}

const ANSWER: &[&str] = &["verdict", "job", "placement", "not_checked"];

#[test]
fn every_option_does_to_an_answer_what_its_class_says() {
    for_every_option(|_, spec, without, with| {
        let name = json!(format!("`{}`", spec.option));
        let is_listed = items(&with["not_checked"]).contains(&name);
        let doubts = codes(with).into_iter();
        let doubts = doubts.filter(|&code| code == "cluster-only").count();
        match spec.option.class() {
            Class::Decides | Class::Inspected => true,
            Class::Inert => agree(without, with, ANSWER) && with["link"] == without["link"],
            Class::Listed => is_listed && with["verdict"] == "runs",
            Class::Warned(_) => is_listed && with["verdict"] == "runs" && doubts == 1,
            Class::Stops(_) | Class::StopsSpread(_) => {
                is_listed && with["verdict"] == "depends" && doubts == 1
            }
        }
    });
}

#[test]
fn every_option_reopens_from_its_link_to_the_same_answer() {
    for_every_option(|policy, spec, _, with| {
        let mut input = reopened(policy, with);
        let option = spec.option;
        let must_be_carried = option.class() == Class::Decides || option.class().is_unchecked();
        let is_carried = input.paste.contains(&format!(" {option}"));
        // The options alone must give the answer.
        input.carried.clear();
        is_carried == must_be_carried && agree(with, &answer(policy, &input), ANSWER)
    });
}

#[test]
fn only_the_name_of_a_partition_an_account_or_a_qos_enters_a_link() {
    for_every_option(|_, spec, _, with| {
        matches!(spec.option, Opt::Partition | Opt::Account | Opt::Qos)
            || !fragment(with).contains(SECRET)
    });
}

#[test]
fn a_link_keeps_the_form_of_a_value_and_none_of_its_private_text() {
    let policy =
        small_with("licences = { \"cad@db\" = 4 }\nplugin_options = { image = \"value\" }");
    for (given, carried) in [
        ("-C '[ib*2&avx2*1]'", "--constraint='[ib*2&avx2*1]'"),
        ("--prefer='ib|knl'", "--prefer='ib|withheld'"),
        (
            "-C 'ib&/home/(ann)'",
            "--constraint='ib&withheld(withheld)'",
        ),
        (
            "-L cad@db:2,x@lic.example:3",
            "--licenses=cad@db:2,withheld@withheld:3",
        ),
        ("-w 'a[1-2],b'", "--nodelist='withheld[1-3]'"),
        ("-w /home/ann/hosts", "--nodelist=withheld"),
        ("--reservation=", "--reservation="),
        (
            "-d afterok:7?afterany:8",
            "--dependency='afterok:7?afterany:8'",
        ),
        ("-m plane/home/ann", "--distribution=plane"),
        ("-B 2:4", "--extra-node-info=2:4"),
        ("--image ann/secret", "--image=withheld"),
    ] {
        let first = answer(&policy, &pasted(&format!("sbatch {given}")));
        let input = reopened(&policy, &first);
        assert_eq!(input.paste, format!("sbatch {carried}"));
        assert_eq!(answer(&policy, &input)["verdict"], first["verdict"]);
    }
}

#[test]
fn no_release_has_an_option_twice() {
    for release in Version::ALL {
        for tool in Tool::ALL {
            let names: Vec<&str> = options::of(tool, release).map(|spec| spec.name).collect();
            let distinct = std::collections::BTreeSet::from_iter(&names);
            assert_eq!(distinct.len(), names.len(), "{tool:?} {release}");
        }
    }
}

/// From `slurm_opt.c` and `proc_args.c` in each release's last tag.
#[test]
fn each_release_takes_the_options_that_it_had() {
    for (paste, taken) in [
        ("sbatch --get-user-env=L", "yyyyy---"),
        ("salloc --get-user-env", "yyyy----"),
        ("sbatch --power=level", "yyy-----"),
        ("sbatch --export-file=f", "yy-yyyyy"),
        ("sbatch --tres-bind=gres/gpu:closest", "--yyyyyy"),
        ("sbatch --gres-flags=allow-task-sharing", "--yyyyyy"),
        ("sbatch --stepmgr", "---yyyyy"),
        ("sbatch --oom-kill-step", "----yyyy"),
        ("salloc --signal=B:USR1", "-----yyy"),
        ("sbatch --spread-segments", "------yy"),
        ("srun --parsable a", "-------y"),
    ] {
        let mark = |release: Version| {
            let policy = small_with(&format!("version = \"{release}\""));
            if verdict(&policy, paste) == "runs" {
                'y'
            } else {
                '-'
            }
        };
        assert_eq!(String::from_iter(Version::ALL.map(mark)), taken, "{paste}");
        let unnamed = if taken.ends_with('y') {
            "runs"
        } else {
            "depends"
        };
        assert_eq!(verdict(&small_with(""), paste), unnamed, "{paste}");
    }
}

#[test]
fn a_job_that_only_older_releases_take_gets_their_answer() {
    let policy = policy("small");
    let got = answer(
        &policy,
        &pasted("--get-user-env=L -n 10 --ntasks-per-node=4 -p long,cpu"),
    );
    has(
        message(&got, "releases-disagree"),
        "Slurm 22.05 to 24.11, but not with 26.05",
    );
    assert_eq!(got["job"]["cpus_total"], 10);
    assert_eq!(
        answer(&policy, &reopened(&policy, &got))["verdict"],
        "depends"
    );

    // Before 24.05, each of the three nodes is given four tasks.
    let got = answer(&policy, &pasted("--power=level -n 10 --ntasks-per-node=4"));
    assert_eq!(got["job"]["cpus_total"], 12);

    for no_release_has_both in [&policy, &Policy::of_any_cluster()] {
        assert_eq!(
            verdict(no_release_has_both, "--power=level --stepmgr"),
            "refused"
        );
    }
}

#[test]
fn an_option_that_slurm_lacks_is_judged_by_what_is_known_of_plugins() {
    let listing =
        small_with("plugin_options = { image = \"value\", fast = \"none\", mps = \"optional\" }");
    let policies = [listing, policy("small"), Policy::of_any_cluster()];
    for (options, expected) in [
        ("--image=a", ["runs", "depends", "depends"]),
        ("--image a -t 5", ["runs", "depends", "depends"]),
        ("--imag a", ["runs", "refused", "depends"]),
        ("--fast --mps --mps=2", ["runs", "refused", "depends"]),
        ("--fast=1", ["refused", "refused", "depends"]),
        ("--container-image=a", ["refused", "depends", "depends"]),
        ("--frobnicate 3", ["refused", "refused", "depends"]),
        ("--image", ["refused"; 3]),
        ("--partiton=cpu", ["refused"; 3]),
        ("--walltime=5", ["refused"; 3]),
        ("--workdir=a", ["refused"; 3]),
        ("--mem4G", ["refused"; 3]),
        ("--pty", ["refused"; 3]),
    ] {
        let input = script(&format!("#!/bin/bash\n#SBATCH {options}\n./a\n"));
        for (policy, expected) in policies.iter().zip(expected) {
            let got = answer(policy, &input);
            assert_eq!(got["verdict"], expected, "{options}: {got}");
            if expected == "depends" {
                raises(&got, "plugin-option");
            }
        }
    }
    let got = answer(&policies[0], &pasted("--image a -t 5"));
    assert_eq!(got["not_checked"], json!(["`--image`"]));
    assert_eq!(got["job"]["time_limit_minutes"], 5);
    has(
        message(
            &answer(&policies[0], &pasted("salloc --im=a")),
            "ambiguous-option",
        ),
        "`--image`",
    );
}

const OAK: &str = "format = 1\ncluster.name = \"Oak\"\ndefaults.partition = \"main\"\n\
                   [[partition]]\nname = \"main\"\nmax_time = \"01:00:00\"\n";
const PINE: &str = "format = 1\ncluster.name = \"Pine\"\nslurm.cluster_name = \"hpc2\"\n\
                    [[partition]]\nname = \"week\"\nmax_time = \"7-0\"\n";

fn site_of_two(page: &str) -> Folder {
    Folder::with(&[
        ("mkdocs.yml", "site_name: Two\n"),
        ("docs/index.md", page),
        ("policies/oak.toml", OAK),
        ("policies/pine.toml", PINE),
    ])
}

#[test]
fn the_terminal_follows_the_cluster_that_a_job_names() {
    let site = site_of_two("# Home\n");
    for (paste, expected) in [
        ("sbatch -p week -t 2-0 a.sh", "refused"),
        ("sbatch -M hpc2 -p week -t 2-0 a.sh", "runs"),
        (
            "SBATCH_CLUSTERS=HPC2 sbatch -p week -t 8-0 a.sh",
            "never-starts",
        ),
        ("sbatch -M oak -p week a.sh", "refused"),
        ("sbatch -M pine -p week a.sh", "depends"),
        ("sbatch -M oak,hpc2 -p week a.sh", "depends"),
        ("sbatch -M $C -p week a.sh", "depends"),
        ("sbatch -M elm --time=2h a.sh", "refused"),
        (
            "sbatch -M hpc2 -p week a.sh\nsbatch -p main b.sh",
            "depends",
        ),
    ] {
        let run = site.shell(&format!("\"$0\" check --format json --paste '{paste}'"));
        has(&run.out, &format!("\"verdict\":\"{expected}\""));
    }
}

#[test]
fn nothing_of_this_cluster_is_said_of_another() {
    let got = answer_at("small", "-M elm -p cpu -t 20");
    assert_eq!(codes(&got), ["other-cluster"]);
    assert_eq!(got["placement"]["interruption"], "unknown");
    assert_eq!(got["job"]["time_limit_minutes"], 20);
    assert_eq!(got["job"].get("granted"), None);
}

#[test]
fn the_page_and_its_link_follow_the_cluster_that_a_job_names() {
    let policies = [OAK, PINE].map(parsed_policy);
    let state = pasted_state("sbatch -M hpc2 -p week -t 2-0");
    for state in [&state, &shared("check", host(&policies), &state)] {
        has(
            &view("check", host(&policies), state).announcement,
            "Runs on week",
        );
    }
}

#[test]
fn the_build_checks_an_example_against_the_cluster_that_it_names() {
    let build = |time: &str| {
        let page = format!("# Home\n\n```sh\nsbatch -M hpc2 -p week -t {time} a.sh\n```\n");
        site_of_two(&page).run("build --strict")
    };
    assert!(!build("2-0").err.contains("index.md"));
    has(&build("8-0").err, "time-limit");
}

#[test]
fn a_plugins_option_is_listed_by_its_bare_name() {
    let policy =
        "format = 1\ncluster.name = \"A\"\nslurm.plugin_options = { --image = \"value\" }\n";
    let run = Folder::with(&[("a.toml", policy)]).run("policy check a.toml");
    assert_eq!(run.status, 2);
    has(&run.err, "bare name");
}
