//! What the tests share.

use clusterdocs::admin::file;
use clusterdocs::cli::report_json;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::policy::Policy;
use clusterdocs::engine::restart::Answers;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn data(name: &str) -> String {
    std::fs::read_to_string(root().join("tests/data").join(name)).unwrap()
}

pub fn jsonl(name: &str) -> Vec<Value> {
    data(name)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn policy(name: &str) -> Policy {
    let folder = if name == "oracle" {
        "tests/policies"
    } else {
        "content/policies"
    };
    file::load(&root().join(folder).join(format!("{name}.toml")))
        .unwrap()
        .policy
}

pub fn inline_policy(body: &str) -> Policy {
    file::parse(
        Path::new("test.toml"),
        &format!("format = 1\ncluster.name = \"Test\"\n{body}"),
    )
    .unwrap_or_else(|why| panic!("{why}"))
    .policy
}

pub fn pasted(text: &str) -> Input {
    Input {
        paste: text.into(),
        ..Input::default()
    }
}

/// A job of someone who may borrow and says yes to everything.
pub fn confident(text: &str) -> Input {
    Input {
        answers: Answers::parse("yyyy").unwrap(),
        facts: vec![("borrowing".into(), true)],
        ..pasted(text)
    }
}

pub fn answer(policy: &Policy, input: &Input) -> Value {
    report_json(policy, input, &check(policy, input))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn finding<'a>(answer: &'a Value, code: &str) -> &'a Value {
    items(&answer["findings"])
        .iter()
        .find(|finding| finding["code"] == code)
        .unwrap_or_else(|| panic!("no {code} in {answer:#}"))
}

pub fn codes(answer: &Value) -> Vec<&str> {
    items(&answer["findings"])
        .iter()
        .map(|finding| text(&finding["code"]))
        .collect()
}

/// A script file, with no command line.
pub fn script(text: &str) -> Input {
    Input {
        script: Some(text.into()),
        ..Input::default()
    }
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
        failures[..failures.len().min(20)].join("\n")
    );
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    fn of(mut command: std::process::Command) -> Self {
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
        files
            .iter()
            .for_each(|(name, content)| folder.write(name, content));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|why| panic!("{name}: {why}"))
    }

    /// Every file below a folder, with its content.
    pub fn tree(&self, name: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let files = walkdir::WalkDir::new(self.path(name))
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| {
                (
                    entry.path().strip_prefix(self.path(name)).unwrap().into(),
                    std::fs::read(entry.path()).unwrap(),
                )
            })
            .collect()
    }

    /// `$ROOT` in the line stands for the repository.
    pub fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_clusterdocs"));
        command
            .args(
                line.split(' ')
                    .map(|word| word.replace("$ROOT", root().to_str().unwrap())),
            )
            .current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(self.command(line))
    }

    /// Runs Bash in the folder, with the binary as `$0`.
    pub fn shell(&self, code: &str) -> Run {
        let mut command = std::process::Command::new("bash");
        command
            .args(["-c", code, env!("CARGO_BIN_EXE_clusterdocs")])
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
