//! The flags by which the reader says what only they know.

use super::complain;
use crate::diagnostic::read_text;
use crate::engine::association::{Associations, read_own};
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::engine::restart::Answers;
use crate::engine::routing::{Facts, is_fact};
use crate::engine::text::code;
use anyhow::{anyhow, bail};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ReaderArguments {
    /// One letter for each restart question: y, n or -
    #[arg(long, value_parser = Answers::parse, allow_hyphen_values = true, value_name = "yyn-")]
    answers: Option<Answers>,
    /// An answer to one of the policy's questions about your account
    #[arg(long, value_name = "NAME=yes|no", value_parser = fact)]
    fact: Vec<(String, bool)>,
    /// Your accounts, QOS and limits, as `sacctmgr -P show assoc user=$USER` prints them; - reads standard input
    #[arg(long, value_name = "FILE")]
    assoc: Option<PathBuf>,
}

impl ReaderArguments {
    pub fn answers(&self) -> Answers {
        self.answers.unwrap_or_default()
    }

    pub fn reads_standard_input(&self) -> bool {
        self.assoc.as_deref() == Some(Path::new("-"))
    }

    pub fn read_assoc(&self) -> anyhow::Result<Option<String>> {
        let Some(path) = &self.assoc else {
            return Ok(None);
        };
        Ok(Some(read_text(path, limits::OUTPUT_BYTES)?))
    }

    /// `assoc_text` is from `read_assoc`.
    pub fn facts(&self, assoc_text: Option<&str>, policy: &Policy) -> anyhow::Result<Facts> {
        for (name, _) in &self.fact {
            if !is_fact(policy, name) {
                let known: Vec<&str> = policy.facts.iter().map(|fact| fact.name.as_str()).collect();
                bail!(
                    "the policy has no fact `{name}`; it has: {}",
                    known.join(", ")
                );
            }
        }
        let mut facts: Facts = self.fact.iter().cloned().collect();
        if let (Some(path), Some(text)) = (&self.assoc, assoc_text) {
            facts.associations = Some(associations(path, text, policy)?);
        }
        Ok(facts)
    }
}

fn fact(text: &str) -> Result<(String, bool), &'static str> {
    let (name, answer) = text.split_once('=').unwrap_or_default();
    match answer.to_lowercase().as_str() {
        "yes" => Ok((name.into(), true)),
        "no" => Ok((name.into(), false)),
        _ => Err("write NAME=yes or NAME=no"),
    }
}

fn associations(path: &Path, text: &str, policy: &Policy) -> anyhow::Result<Associations> {
    let own = read_own(text).and_then(|own| own.for_policy(policy));
    let own = own.map_err(|why| anyhow!("cannot use {}: {why}", path.display()))?;
    if let (None, [cluster]) = (own.cluster_of(policy), own.clusters().as_slice())
        && !policy.id.is_empty()
    {
        complain(format!(
            "note: the associations are of the cluster {}, which is taken to be {}",
            code(cluster),
            code(&policy.cluster.name)
        ));
    }
    Ok(own)
}
