//! What the tests share.

use clusterdocs::admin::file;
use clusterdocs::cli::report_json;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::finding::{Finding, Fix};
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::restart::Answers;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

const BINARY: &str = env!("CARGO_BIN_EXE_clusterdocs");
const MOST_FAILURES_SHOWN: usize = 20;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text of a file, by its path from the repository's root.
pub fn repository_file(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap_or_else(|why| panic!("{path}: {why}"))
}

pub fn data(name: &str) -> String {
    repository_file(&format!("tests/data/{name}"))
}

/// The cases in a data file. There is at least one, so a loop over them tests something.
pub fn jsonl(name: &str) -> Vec<Value> {
    let cases: Vec<Value> = data(name)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(!cases.is_empty(), "{name} holds no case");
    cases
}

/// A shipped policy, or `oracle`: that of the cluster on which requests were recorded.
pub fn policy(name: &str) -> Policy {
    let file = format!("{name}.toml");
    let made_up = root().join("tests/policies").join(&file);
    let path = if made_up.exists() {
        made_up
    } else {
        root().join("content/policies").join(&file)
    };
    file::load(&path).unwrap().policy
}

/// A policy from the whole text of its file.
pub fn parsed_policy(text: &str) -> Policy {
    match file::parse(Path::new("test.toml"), text) {
        Ok(loaded) => loaded.policy,
        Err(why) => panic!("{why}"),
    }
}

/// A policy from the lines that follow its name.
pub fn inline_policy(body: &str) -> Policy {
    parsed_policy(&format!("format = 2\ncluster.name = \"Test\"\n{body}"))
}

/// A script file, if there is one, and the paste that goes with it.
pub fn submitted(script: Option<&str>, paste: &str) -> Input {
    Input {
        script: script.map(String::from),
        paste: paste.into(),
        ..Input::default()
    }
}

pub fn pasted(text: &str) -> Input {
    submitted(None, text)
}

/// A script file, with no command line.
pub fn script(text: &str) -> Input {
    submitted(Some(text), "")
}

/// Answers the restart questions, with one letter each: `y`, `n` or `-`.
pub fn with_answers(input: Input, letters: &str) -> Input {
    Input {
        answers: Answers::parse(letters).unwrap(),
        ..input
    }
}

/// Answers the policy's questions about the reader's account.
pub fn with_facts<'a>(input: Input, facts: impl IntoIterator<Item = (&'a str, bool)>) -> Input {
    let facts = facts
        .into_iter()
        .map(|(name, holds)| (name.into(), holds))
        .collect();
    Input { facts, ..input }
}

/// The job of someone who may borrow and says yes to everything.
pub fn vouched_for(input: Input) -> Input {
    with_facts(with_answers(input, "yyyy"), [("borrowing", true)])
}

/// A paste that is [`vouched_for`].
pub fn confident(text: &str) -> Input {
    vouched_for(pasted(text))
}

/// The script, the paste, or both together, after one fix.
pub fn text_after(input: &Input, fix: &Fix) -> String {
    let after = input.with_fixes(&[fix]);
    match &after.script {
        Some(script) if after.paste.is_empty() => script.clone(),
        _ => after.text(),
    }
}

pub fn hazards(policy: &Policy, input: &Input) -> Vec<Finding> {
    check(policy, input).body.hazards
}

/// What `clusterdocs check --format json` prints.
pub fn answer(policy: &Policy, input: &Input) -> Value {
    report_json(policy, input, &check(policy, input))
}

/// The answer to a paste under a shipped policy.
pub fn answer_at(site: &str, paste: &str) -> Value {
    answer(&policy(site), &pasted(paste))
}

/// The entries of a value. There are none unless it is an object.
pub fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let entries = value.as_object().into_iter().flatten();
    entries.map(|(key, value)| (key.as_str(), value))
}

/// Empty unless the value is a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty unless the value is an array.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
pub fn finding<'a>(answer: &'a Value, code: &str) -> &'a Value {
    let findings = items(&answer["findings"]);
    match findings.iter().find(|finding| finding["code"] == code) {
        Some(finding) => finding,
        None => panic!("no {code} in {answer:#}"),
    }
}

pub fn codes(answer: &Value) -> Vec<&str> {
    items(&answer["findings"])
        .iter()
        .map(|finding| text(&finding["code"]))
        .collect()
}

#[track_caller]
pub fn message<'a>(answer: &'a Value, code: &str) -> &'a str {
    text(&finding(answer, code)["message"])
}

#[track_caller]
pub fn raises(answer: &Value, code: &str) {
    finding(answer, code);
}

pub fn warns(answer: &Value) -> bool {
    items(&answer["findings"])
        .iter()
        .any(|finding| finding["severity"] != "note")
}

#[track_caller]
pub fn none_of(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(MOST_FAILURES_SHOWN)].join("\n")
    );
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A scratch folder in which the binary runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|why| panic!("{name}: {why}"))
    }

    /// Every file below a folder, with its content.
    pub fn tree(&self, name: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let top = self.path(name);
        let mut files = Vec::new();
        for entry in WalkDir::new(&top).sort_by_file_name() {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(&top).unwrap();
                files.push((path.into(), fs::read(entry.path()).unwrap()));
            }
        }
        files
    }

    /// `$ROOT` in the line stands for the repository.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        for word in line.split(' ') {
            command.arg(word.replace("$ROOT", root().to_str().unwrap()));
        }
        // This machine may have policies of its own.
        command.env("CLUSTERDOCS_SYSTEM_DIR", self.path("none"));
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(self.command(line))
    }

    /// Runs Bash in the folder, with the binary as `$0`.
    pub fn shell(&self, code: &str) -> Run {
        let mut command = Command::new("bash");
        command
            .args(["-c", code, BINARY])
            .current_dir(self.0.path());
        Run::of(command)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{}{}", run.out, run.err);
        run
    }
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// The first part that does not follow the one before it.
pub fn first_missing<'p>(mut text: &str, parts: &[&'p str]) -> Option<&'p str> {
    for part in parts {
        let Some((_, after)) = text.split_once(part) else {
            return Some(part);
        };
        text = after;
    }
    None
}

#[track_caller]
pub fn has_in_order(text: &str, parts: &[&str]) {
    assert_eq!(first_missing(text, parts), None, "in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// What a built page holds between the tags of its article.
pub fn article_of(page: &str) -> &str {
    let (_, from_tag) = page.split_once("<article").unwrap();
    let (_, content) = from_tag.split_once('>').unwrap();
    content.split_once("</article>").unwrap().0
}
