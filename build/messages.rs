//! Turns the table of messages into Rust.

use crate::Result;
use crate::options::variant;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const TABLE: &str = "src/engine/aftermath/messages/messages.txt";
const KEYS: &[&str] = &[
    "text", "code", "state", "exit", "outlook", "topic", "unless", "cause", "remedy", "refused",
    "title",
];
/// As `KEY_BYTES` in the search.
const PLAIN_START: usize = 4;

struct Entry<'a> {
    line: usize,
    name: &'a str,
    role: &'a str,
    values: BTreeMap<&'a str, Vec<&'a str>>,
}

pub fn generate(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let table = std::fs::read_to_string(TABLE)?;
    let entries = read(&table)?;
    let names: BTreeSet<&str> = entries.iter().map(|entry| entry.name).collect();
    let mut taken = BTreeSet::new();
    let mut rust = String::from("&[\n");
    for entry in &entries {
        entry
            .check(&names, &mut taken)
            .map_err(|why| format!("{TABLE}:{}: {why}", entry.line))?;
        rust += &entry.as_rust();
    }
    Ok(std::fs::write(out.join("messages.rs"), rust + "]\n")?)
}

fn read(table: &str) -> Result<Vec<Entry<'_>>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut role = "";
    for (number, line) in (1..).zip(table.lines()) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line.starts_with('[') {
            role = line.trim_matches(['[', ']']);
        } else if !line.starts_with(' ') {
            entries.push(Entry {
                line: number,
                name: line,
                role,
                values: BTreeMap::new(),
            });
        } else if let Some((key, value)) = line.trim().split_once(' ')
            && KEYS.contains(&key)
            && let Some(entry) = entries.last_mut()
        {
            entry.values.entry(key).or_default().push(value.trim());
        } else {
            return Err(format!("{TABLE}:{number}: write one of {KEYS:?} and a value").into());
        }
    }
    Ok(entries)
}

impl<'a> Entry<'a> {
    fn parts(&self, key: &str, separator: &str) -> Vec<&'a str> {
        let lines = self.values.get(key).into_iter().flatten();
        lines.flat_map(|line| line.split(separator)).collect()
    }

    fn text(&self, key: &str) -> String {
        self.parts(key, " ").join(" ")
    }

    /// `taken` holds what identifies the entries before it.
    fn check(&self, names: &BTreeSet<&str>, taken: &mut BTreeSet<(&str, String)>) -> Result<()> {
        let mut marks = vec![("name", self.name)];
        marks.extend(self.parts("text", " | ").into_iter().map(|it| ("text", it)));
        for key in ["code", "state", "exit"] {
            marks.extend(self.parts(key, " ").into_iter().map(|it| (key, it)));
        }
        if marks.len() == 1 || self.text("cause").is_empty() || self.text("remedy").is_empty() {
            return Err("an entry needs something to know it by, a cause and a remedy".into());
        }
        for (key, mark) in marks {
            if key == "text" && !starts_plainly(mark) {
                return Err(format!("`{mark}` must start with a word, and no wildcard").into());
            }
            if !taken.insert((key, mark.to_lowercase())) {
                return Err(format!("the {key} `{mark}` is there already").into());
            }
        }
        if (self.role == "pending") == self.text("outlook").is_empty() {
            return Err("a pending reason has an outlook, and nothing else has".into());
        }
        match self.text("unless").as_str() {
            name if name.is_empty() || names.contains(name) => Ok(()),
            name => Err(format!("there is no entry `{name}`").into()),
        }
    }

    fn as_rust(&self) -> String {
        let outlook = match self.role {
            "pending" => variant(&self.text("outlook")),
            "refusal" | "general-refusal" => "Refused".into(),
            _ => "NotQueued".into(),
        };
        let topic = match self.text("topic").as_str() {
            "" => "None".into(),
            topic => format!("Some(Topic::{})", variant(topic)),
        };
        format!(
            "Message {{ name: {:?}, role: Role::{}, outlook: Outlook::{outlook}, topic: {topic}, wordings: {:?}, \
             codes: {:?}, states: {:?}, exits: &[{}], unless: {:?}, cause: {:?}, remedy: {:?}, if_refused: {:?}, \
             title: {:?} }},\n",
            self.name,
            variant(self.role),
            self.parts("text", " | ").join("\n"),
            self.text("code"),
            self.text("state"),
            self.parts("exit", " ").join(", "),
            self.text("unless"),
            self.text("cause"),
            self.text("remedy"),
            self.text("refused"),
            self.text("title"),
        )
    }
}

fn starts_plainly(wording: &str) -> bool {
    let wording = wording.trim_start_matches('^');
    let start = wording.get(..PLAIN_START).unwrap_or_default();
    start.starts_with(|c: char| c.is_ascii_alphanumeric()) && !start.contains(['*', '#', '$'])
}
