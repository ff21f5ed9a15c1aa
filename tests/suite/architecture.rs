//! Rules about the source itself.

use crate::support::*;
use clusterdocs::engine::registry;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::Path;

/// The modules inside one module. Each imports only from earlier rows.
struct Layers {
    parent: &'static [&'static str],
    rows: &'static [&'static [&'static str]],
}

const LAYERS: &[Layers] = &[
    Layers {
        parent: &[],
        rows: &[
            &["engine"],
            &["web"],
            &["widgets", "diagnostic"],
            &["admin"],
            &["site"],
            &["cli"],
            &["bin"],
        ],
    },
    Layers {
        parent: &["engine"],
        rows: &[
            &["order", "text", "search"],
            &["units", "finding", "unchecked"],
            &["limits"],
            &["shell"],
            &["table"],
            &["request", "policy"],
            &["association"],
            &["routing", "restart"],
            &["rules"],
            &["check", "fairshare"],
            &["fixes", "aftermath", "plan"],
            &["registry"],
            &["link"],
        ],
    },
    Layers {
        parent: &["engine", "restart"],
        rows: &[
            // What the module itself declares.
            &[
                "Analysis",
                "BODY_NOT_CHECKED",
                "Evidence",
                "LOSES_PROGRESS",
                "Launch",
                "Question",
                "signal_name",
            ],
            &["budget", "patterns", "questions", "symbolic"],
            &["call", "catalogue"],
            &["trace"],
            &["interpret"],
            &["commands"],
            &["hazards", "signs"],
            &["analysis"],
        ],
    },
    Layers {
        parent: &["site"],
        rows: &[
            &["html"],
            &["fixtures", "literal", "output", "pattern", "urls", "yaml"],
            &["assets", "attributes", "config", "figures", "staging"],
            &[
                "exclusions",
                "finding_example",
                "front_matter",
                "icons",
                "programs_page",
                "project",
                "titles",
            ],
            &["sources"],
            &["history", "tags"],
            &["jinja"],
            &["checks", "context", "generated", "nav"],
            &["markdown", "redirects"],
            &["embed", "lint", "search", "theme"],
            &["extras"],
            &["build"],
            &["preview"],
        ],
    },
    Layers {
        parent: &["admin"],
        rows: &[
            &["comments", "format", "hosts"],
            &["migration", "reach", "source"],
            &["file", "reference", "written"],
            &["diff", "examples", "export", "import", "merge"],
        ],
    },
    Layers {
        parent: &["admin", "export"],
        rows: &[
            &["hardware", "names", "private", "sheet"],
            &["layout", "setting"],
            &["grants", "preemption", "private_file"],
            &["partition_qos", "partitions", "qos"],
            &["cluster", "spare"],
            &["conf", "plugin", "script"],
        ],
    },
    Layers {
        parent: &["admin", "import"],
        rows: &[
            &["record"],
            &["classes", "gres", "layout"],
            &["lines", "parts"],
            &["survey"],
            &["accounts", "billing", "draft", "memory", "source"],
            &["preemption", "secrets"],
            &["bounds", "kinds"],
            &["nodes", "selection"],
            &["settings"],
            &["relative"],
            &["cluster"],
            &["qos_figures", "visibility"],
            &["resources", "stand_ins"],
            &["qos", "quotas"],
            &["partitions"],
        ],
    },
];

struct Source {
    file: String,
    /// Its path from the crate's root.
    module: Vec<String>,
    text: String,
}

impl Source {
    fn read(path: &Path) -> Self {
        let file = path.strip_prefix(root().join("src")).unwrap();
        let module = file
            .with_extension("")
            .iter()
            .map(|name| name.to_str().unwrap().to_owned())
            .filter(|name| name != "mod" && name != "lib")
            .collect();
        Self {
            file: file.display().to_string(),
            module,
            text: std::fs::read_to_string(path).unwrap(),
        }
    }

    fn tokens(&self) -> Vec<TokenTree> {
        let stream: TokenStream = self.text.parse().unwrap();
        stream.into_iter().collect()
    }

    /// Every path that starts with `crate` or `super`, from the crate's root. Those inside macros count too.
    fn imports(&self) -> Vec<Vec<String>> {
        let mut found = Vec::new();
        self.find_imports(&self.tokens(), &mut found);
        found
    }

    fn find_imports(&self, tokens: &[TokenTree], found: &mut Vec<Vec<String>>) {
        for (index, token) in tokens.iter().enumerate() {
            let starts_path =
                !ends_with_colons(&tokens[..index]) && after_colons(&tokens[index + 1..]).is_some();
            match token {
                TokenTree::Group(group) => self.find_imports(&inside(group), found),
                TokenTree::Ident(name) if starts_path && (name == "crate" || name == "super") => {
                    follow(&tokens[index..], self.module.clone(), found);
                }
                _ => {}
            }
        }
    }

    /// The codes in its `rules!` block.
    fn declared_codes(&self) -> Vec<String> {
        let mut codes = Vec::new();
        for window in self.tokens().windows(3) {
            let [TokenTree::Ident(name), _, TokenTree::Group(block)] = window else {
                continue;
            };
            for pair in inside(block).windows(2) {
                if name == "rules" && is_mark(&pair[0], '=') {
                    codes.push(pair[1].to_string().trim_matches('"').to_owned());
                }
            }
        }
        codes
    }
}

fn sources(folder: &str) -> Vec<Source> {
    walkdir::WalkDir::new(root().join("src").join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        .map(|path| Source::read(&path))
        .collect()
}

fn inside(group: &proc_macro2::Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn ends_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., one, other] if is_mark(one, ':') && is_mark(other, ':'))
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (colons, rest) = tokens.split_at_checked(2)?;
    ends_with_colons(colons).then_some(rest)
}

/// Follows the path that `tokens` start with, into each branch of its braces.
fn follow(tokens: &[TokenTree], mut path: Vec<String>, found: &mut Vec<Vec<String>>) {
    match tokens.first() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            for branch in inside(group).split(|token| is_mark(token, ',')) {
                follow(branch, path.clone(), found);
            }
            return;
        }
        Some(TokenTree::Ident(name)) if name == "crate" => path.clear(),
        Some(TokenTree::Ident(name)) if name == "super" => path.truncate(path.len() - 1),
        Some(TokenTree::Ident(name)) if name == "self" => {}
        Some(token) => path.push(token.to_string()),
        None => return,
    }
    match after_colons(&tokens[1..]) {
        Some(rest) => follow(rest, path, found),
        None => found.push(path),
    }
}

impl Layers {
    /// The module of these layers through which a path runs.
    fn member<'a>(&self, path: &'a [String]) -> Option<&'a str> {
        let (parent, rest) = path.split_at_checked(self.parent.len())?;
        let first = rest.first()?;
        (parent == self.parent).then_some(first)
    }

    fn row(&self, module: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.contains(&module))
    }

    fn breaches(&self, source: &Source) -> Vec<String> {
        let file = &source.file;
        let Some(own) = self.member(&source.module) else {
            return Vec::new();
        };
        let Some(own_row) = self.row(own) else {
            return vec![format!(
                "{file}: give `{own}` a row of LAYERS in tests/suite/architecture.rs"
            )];
        };

        let mut breaches = Vec::new();
        for import in source.imports() {
            if let Some(used) = self.member(&import).filter(|&used| used != own)
                && self.row(used).is_none_or(|row| row >= own_row)
            {
                breaches.push(format!(
                    "{file}: `{own}` may not import `{used}`. A module imports only from earlier rows \
                     of LAYERS in tests/suite/architecture.rs. Move this code to a module that may \
                     import `{used}`, or move what it needs to a row before that of `{own}`."
                ));
            }
        }
        breaches
    }
}

#[test]
fn imports_run_one_way() {
    let mut breaches = Vec::new();
    for source in sources("") {
        for layers in LAYERS {
            breaches.extend(layers.breaches(&source));
        }
    }
    none_of(&breaches);
}

#[test]
fn an_import_against_the_order_is_seen_however_it_is_written() {
    let breaches = |text: &str| {
        let source = Source {
            file: "engine/request/late.rs".into(),
            module: ["engine", "request", "late"].map(String::from).into(),
            text: text.into(),
        };
        let each = LAYERS.iter().map(|layers| layers.breaches(&source).len());
        each.sum::<usize>()
    };
    for text in [
        "use crate::engine::check::Input;",
        "use crate::engine::{text::Span, check};",
        "use super::super::check;",
        "use crate::engine::policy::Policy;",
        "use crate::site;",
        "fn f() { format!(\"{}\", crate::engine::link::VERSION); }",
    ] {
        assert_eq!(breaches(text), 1, "{text}");
    }
    for text in [
        "use super::{Opt, shebang};",
        "use crate::engine::{limits, text::{Span, code}};",
        "// crate::engine::check",
    ] {
        assert_eq!(breaches(text), 0, "{text}");
    }
}

#[test]
fn the_engine_and_the_widgets_are_pure() {
    let effects = [
        "std::fs",
        "std::io",
        "std::env",
        "SystemTime",
        "Instant",
        "std::net",
        "std::process",
        "println!",
    ];
    for source in sources("engine").into_iter().chain(sources("widgets")) {
        let of_browser = source.file.starts_with("engine").then_some("web_sys");
        for effect in effects.into_iter().chain(of_browser) {
            assert!(
                !source.text.contains(effect),
                "{} uses {effect}",
                source.file
            );
        }
    }
}

#[test]
fn no_source_names_a_cluster() {
    let names = [
        "essen",
        "bonn",
        "yale",
        "hkust",
        "oldenburg",
        "group_borrow",
        "cpu_short",
        "scavenge",
    ];
    for source in sources("") {
        let text = source.text.to_lowercase();
        for name in names {
            assert!(!text.contains(name), "{} names {name}", source.file);
        }
    }
}

#[test]
fn every_rule_is_listed_once() {
    let mut unlisted = BTreeSet::new();
    for source in sources("engine") {
        for code in source.declared_codes() {
            assert!(unlisted.insert(code.clone()), "`{code}` is declared twice");
        }
    }
    for rule in registry::all() {
        assert!(
            unlisted.remove(rule.code),
            "`{}` is listed twice. Keep one line: in ALL of src/engine/restart/hazards/mod.rs \
             for a hazard, or else in src/engine/registry.rs.",
            rule.code
        );
    }
    assert!(
        unlisted.is_empty(),
        "{unlisted:?} must be listed.\n\
         A restart hazard goes into ALL in src/engine/restart/hazards/mod.rs, and nowhere else.\n\
         For any other rule, add its file's RULES to one list of src/engine/registry.rs:\n\
         - READING, for a fault in what the reader wrote, wherever the job would run;\n\
         - PLACING, if it depends on the partition: a build then does not report it \
         for an example whose partition is not known;\n\
         - BEING_INTERRUPTED, for preemption, signals and requeueing."
    );
}

#[test]
fn the_policy_reference_documents_every_key() {
    let path = root().join("docs/policy-keys.md");
    let keys = clusterdocs::admin::reference::keys();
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
