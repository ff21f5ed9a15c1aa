//! Rules about the source itself.

use crate::support::*;
use clusterdocs::engine::registry;

fn sources(folder: &str) -> Vec<(String, String)> {
    let files = walkdir::WalkDir::new(root().join("src").join(folder))
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|ending| ending == "rs")
        });
    files
        .map(|entry| {
            (
                entry.path().display().to_string(),
                std::fs::read_to_string(entry.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn imports_run_one_way() {
    let layers = [
        ("engine", "engine"),
        ("widgets", "widgets engine"),
        ("web", "web widgets engine"),
        ("admin", "admin diagnostic widgets engine"),
        ("site", "site admin diagnostic widgets engine"),
    ];
    for (layer, allowed) in layers {
        for (file, source) in sources(layer) {
            let used = source
                .split("crate::")
                .skip(1)
                .map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
            used.for_each(|module| {
                assert!(
                    allowed.split(' ').any(|name| name == module),
                    "{file} imports `{module}`"
                )
            });
        }
    }
}

#[test]
fn the_engine_is_pure_and_names_no_cluster() {
    for (file, source) in [sources("engine"), sources("widgets")].concat() {
        [
            "std::fs",
            "std::io",
            "std::env",
            "std::time",
            "std::net",
            "std::process",
            "web_sys",
            "println!",
        ]
        .iter()
        .for_each(|word| assert!(!source.contains(word), "{file} uses {word}"));
    }
    for (file, source) in sources("") {
        [
            "essen",
            "bonn",
            "yale",
            "hkust",
            "oldenburg",
            "group_borrow",
            "cpu_short",
            "scavenge",
        ]
        .iter()
        .for_each(|name| assert!(!source.to_lowercase().contains(name), "{file} names {name}"));
    }
}

#[test]
fn every_rule_is_listed_once() {
    let declared: usize = sources("engine")
        .iter()
        .map(|(_, source)| {
            [", Note, ", ", Warning, ", ", Error, "]
                .iter()
                .map(|severity| source.matches(&format!("\"{severity}")).count())
                .sum::<usize>()
        })
        .sum();
    let codes: std::collections::BTreeSet<_> = registry::all().map(|rule| rule.code).collect();
    assert_eq!(codes.len(), declared);
}

#[test]
fn the_policy_reference_documents_every_key() {
    let (path, keys) = (
        root().join("docs/policy-keys.md"),
        clusterdocs::admin::reference::keys(),
    );
    assert!(!keys.contains("|  |"), "a key has no description");
    let page = format!(
        "# Policy keys\n\nGenerated from the types in `src/engine/policy`. [The policy file](policy.md) explains how to use them.\n{keys}"
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "run this test with UPDATE_DOCS=1"
    );
}
