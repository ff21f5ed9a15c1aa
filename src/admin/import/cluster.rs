//! What the sources say, sorted out, with every private name still in it.

use super::accounts::{Accounts, Grants};
use super::nodes::Hardware;
use super::preemption::Preemptions;
use super::record::Result;
use super::secrets::Secrets;
use super::source::SourcePartition;
use super::survey::Survey;

pub struct Cluster<'a> {
    pub survey: &'a Survey,
    pub partitions: Vec<SourcePartition<'a>>,
    pub secrets: Secrets,
    pub hardware: Hardware<'a>,
    pub preemptions: Preemptions<'a>,
    pub accounts: Option<Accounts<'a>>,
    pub grants: Option<Grants<'a>>,
}

impl<'a> Cluster<'a> {
    pub fn of(survey: &'a Survey) -> Result<Self> {
        let partitions = SourcePartition::all(survey)?;
        let secrets = Secrets::of(survey, &partitions);
        let accounts = Accounts::of(survey);
        let grants = accounts.as_ref().and_then(Accounts::grants);
        Ok(Self {
            survey,
            hardware: Hardware::of(survey, &secrets)?,
            preemptions: Preemptions::of(survey, &partitions, grants.as_ref()),
            grants,
            partitions,
            secrets,
            accounts,
        })
    }
}
