//! The policy file: the public policy, plus what only its admin sees.

use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::check::{self, Input};
use crate::engine::limits;
use crate::engine::policy::{
    Advice, Cluster, Defaults, Fact, FairShare, Partition, Placement, Policy, Qos, Quota, Retired,
    Slurm, Storage,
};
use crate::engine::restart::Answers;
use crate::engine::text::{Span, closest, fingerprint};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

pub const FORMAT: i64 = 1;

/// How a cluster shares its compute.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PolicyFile {
    /// The version of this format: 1. Required.
    pub format: i64,
    /// What the cluster is called.
    pub cluster: Cluster,
    /// Slurm's release and settings.
    pub slurm: Slurm,
    /// What a job gets if it does not ask.
    pub defaults: Defaults,
    /// How past use lowers priority.
    pub fairshare: Option<FairShare>,
    /// Which paths are wiped with a job.
    pub storage: Storage,
    /// Questions about the reader's account.
    pub fact: Vec<Fact>,
    /// The partitions.
    pub partition: Vec<Partition>,
    /// The QOS.
    pub qos: Vec<Qos>,
    /// Automatic placement on spare capacity.
    pub placement: Vec<Placement>,
    /// Partition names that no longer work.
    pub retired: Vec<Retired>,
    /// Limits on accounts.
    pub quota: Vec<Quota>,
    /// Notes for some kinds of job.
    pub advice: Vec<Advice>,
    /// Jobs with their expected answers, which `policy check` runs.
    pub example: Vec<Example>,
    /// Text that must not be published. Never sent to the browser.
    pub private: Private,
}

/// A job and what the checker must say of it. Only the title and paste of a titled example are published.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Example {
    /// With a title, it is also a button in the checker.
    pub title: Option<String>,
    /// The job, as it would be pasted.
    pub paste: String,
    /// The four answers, as in `--answers`.
    pub answers: String,
    /// Answers to facts, as `{ borrowing = true }`.
    pub facts: BTreeMap<String, bool>,
    /// The expected verdict.
    pub verdict: Option<String>,
    /// The expected partition.
    pub partition: Option<String>,
    /// The expected QOS.
    pub qos: Option<String>,
    /// The expected interruption.
    pub interruption: Option<String>,
    /// The code of a finding that it must raise.
    pub finding: Option<String>,
}

/// A match in any page or text file fails the build.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Private {
    /// Whole words in any letter case, where `*` stands for letters, digits, `.`, `_` and `-`: `compute-*`, `10.20.*`.
    pub patterns: Vec<String>,
    /// Words that match a pattern but may be published, such as a fictional host.
    pub except: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub name: String,
    pub text: String,
    pub file: PolicyFile,
    pub policy: Policy,
}

impl PolicyFile {
    /// Field by field, so that nothing reaches the browser by being added to the file.
    fn public(&self, id: &str, written: &serde_json::Value) -> Policy {
        let file = self.clone();
        let mut decisive = written.clone();
        decisive.sort_all_objects();
        decisive
            .as_object_mut()
            .into_iter()
            .for_each(|table| table.retain(|key, _| key != "private" && key != "example"));
        Policy {
            id: id.into(),
            fingerprint: fingerprint(decisive.to_string().as_bytes()),
            cluster: file.cluster,
            slurm: file.slurm,
            defaults: file.defaults,
            fairshare: file.fairshare,
            storage: file.storage,
            facts: file.fact,
            partitions: file.partition,
            qos: file.qos,
            placements: file.placement,
            retired: file.retired,
            quotas: file.quota,
            advice: file.advice,
            examples: file
                .example
                .into_iter()
                .filter_map(|example| {
                    Some(crate::engine::policy::Sample {
                        title: example.title?,
                        paste: example.paste,
                    })
                })
                .collect(),
        }
    }
}

pub fn load(path: &Path) -> Result<Loaded, Failure> {
    parse(path, &read_text(path, limits::CONFIG_BYTES)?)
}

pub fn parse(path: &Path, text: &str) -> Result<Loaded, Failure> {
    let name = path.display().to_string();
    // TOML keeps a carriage return inside a long string, where it would turn an example into a Windows script.
    let (as_saved, text) = (text, &text.replace("\r\n", "\n"));
    let unreadable = |error: toml_edit::de::Error| {
        let span = error
            .span()
            .map_or(Span::at(0), |span| Span::new(span.start, span.end));
        let line = text
            .get(span.start..)
            .and_then(|rest| rest.lines().next())
            .unwrap_or_default();
        let hint = if line.contains('\u{a0}') {
            " (this line holds a no-break space)"
        } else {
            ""
        };
        Diagnostic::error("policy", &name, with_suggestion(error.message()) + hint).at(text, span)
    };
    let written: serde_json::Value = toml_edit::de::from_str(text).map_err(unreadable)?;
    if written["format"] != FORMAT {
        let why = if !written["format"].is_u64() {
            "a policy must start with `format = 1`, a number without quotes"
        } else {
            "this release reads `format = 1`; a newer format needs a newer clusterdocs"
        };
        return Err(Diagnostic::error("policy", &name, why)
            .at(text, locate(text, "format"))
            .into());
    }
    let file: PolicyFile = toml_edit::de::from_str(text).map_err(unreadable)?;
    let policy = file.public(
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        &written,
    );
    let flaws: Vec<Diagnostic> = policy
        .flaws()
        .into_iter()
        .take(50)
        .map(|flaw| {
            Diagnostic::error("policy", &name, flaw.message).at(text, locate(text, &flaw.key))
        })
        .collect();
    if flaws.is_empty() {
        Ok(Loaded {
            name,
            text: as_saved.into(),
            file,
            policy,
        })
    } else {
        Err(Failure(flaws))
    }
}

/// Turns serde's list of all the keys into the one that was probably meant.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted
        .next()
        .filter(|_| message.starts_with("unknown "))
        .and_then(|typed| Some((typed, closest(typed, quoted)?)))
    {
        Some((typed, meant)) => format!(
            "unknown {} `{typed}`; did you mean `{meant}`?",
            if message.starts_with("unknown field") {
                "key"
            } else {
                "value"
            }
        ),
        None => message.replace("unknown field", "unknown key"),
    }
}

/// The place of a key such as `partition.2.access`, or of the nearest table above it.
fn locate(text: &str, key: &str) -> Span {
    let Ok(document) = toml_edit::Document::parse(text) else {
        return Span::at(0);
    };
    let (mut item, mut span) = (document.as_item(), 0..0);
    for step in key.split('.') {
        let Some(inner) = step
            .parse::<usize>()
            .map_or_else(|_| item.get(step), |index| item.get(index))
        else {
            break;
        };
        (item, span) = (inner, inner.span().unwrap_or(span));
    }
    Span::new(span.start, span.end)
}

impl Loaded {
    /// Runs the examples, and reports each that gets another answer than its author wrote.
    pub fn failing_examples(&self) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for (index, example) in self.file.example.iter().enumerate() {
            let mut fail = |key: &str, why: String| {
                failures.push(Diagnostic::error("example", &self.name, why).at(
                    &self.text,
                    locate(&self.text, &format!("example.{index}.{key}")),
                ))
            };
            let answers = Answers::parse(&example.answers).unwrap_or_else(|why| {
                fail("answers", why.to_string());
                Answers::default()
            });
            let input = Input {
                paste: example.paste.clone(),
                answers,
                facts: example.facts.clone().into_iter().collect(),
                ..Input::default()
            };
            let report = check::check(&self.policy, &input);
            let decision = report.decisions.first();
            let trial = decision.and_then(|decision| decision.trial());
            let outcomes = [
                ("verdict", &example.verdict, Some(report.verdict.label())),
                (
                    "partition",
                    &example.partition,
                    trial.map(|trial| trial.name.as_str()),
                ),
                (
                    "qos",
                    &example.qos,
                    trial.and_then(|trial| trial.qos.as_deref()),
                ),
                (
                    "interruption",
                    &example.interruption,
                    decision.map(|decision| decision.interruption.label()),
                ),
                (
                    "finding",
                    &example.finding,
                    report
                        .findings
                        .iter()
                        .map(|finding| finding.rule.code)
                        .find(|code| Some(*code) == example.finding.as_deref()),
                ),
            ];
            for (key, expected, got) in outcomes {
                if let Some(expected) = expected
                    .as_deref()
                    .filter(|&expected| Some(expected) != got)
                {
                    fail(
                        key,
                        format!(
                            "expected {key} `{expected}`, but got `{}`. {}",
                            got.unwrap_or("none"),
                            crate::widgets::wording::headline(&report)
                        ),
                    );
                }
            }
        }
        failures
    }
}
