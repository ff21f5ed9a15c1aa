//! Makes a policy from Slurm's configuration, or brings one up to date.
//!
//! `survey` reads the files, `cluster` sorts out what they say, `visibility` decides what may be named, and
//! `settings`, `qos`, `partitions` and `quotas` each fill their tables of the `draft`.

mod accounts;
mod billing;
mod bounds;
mod classes;
mod cluster;
mod draft;
mod gres;
mod kinds;
mod layout;
mod lines;
mod memory;
mod nodes;
mod partitions;
mod parts;
mod preemption;
mod qos;
mod qos_figures;
mod quotas;
mod record;
mod relative;
mod resources;
mod secrets;
mod selection;
mod settings;
mod source;
mod stand_ins;
mod survey;
mod visibility;

pub use draft::Notes;
pub use survey::Survey;

use super::format::PolicyFile;
use crate::diagnostic::Failure;
use cluster::Cluster;
use draft::Draft;
use resources::Resources;

pub struct Import {
    pub file: PolicyFile,
    pub notes: Notes,
}

/// For a new policy, `old` is the default. `publish` holds the names and patterns that the admin wants published.
pub fn import(survey: &Survey, old: &PolicyFile, publish: &[String]) -> Result<Import, Failure> {
    visibility::refuse_bare_pattern(publish)?;
    let cluster = Cluster::of(survey)?;
    let mut draft = Draft::of(old);
    settings::fill(survey, &cluster.secrets, &mut draft)?;
    let public = visibility::partitions(&cluster, publish, &mut draft);
    let names = qos::fill(&cluster, &public, publish, &mut draft)?;
    partitions::fill(&cluster, &public, &names, &mut draft)?;
    let mut resources = Resources::new(&cluster, publish, &draft);
    resources.withhold(&mut draft.file);
    if let Some(accounts) = &cluster.accounts {
        quotas::fill(survey, accounts, &mut resources, &mut draft);
    }
    draft.notes.withheld.extend(resources.notes());
    draft.notes.unseen.extend(unseen(&cluster));
    let (file, notes) = draft.finish();
    Ok(Import { file, notes })
}

fn unseen(cluster: &Cluster) -> Vec<String> {
    let (survey, accounts) = (cluster.survey, cluster.accounts.as_ref());
    let has_database = settings::may_have_database(survey);
    let gaps = [
        (
            survey.may_have_plugin(),
            "rules of a submit plugin or cli_filter, such as an assigned QOS or a lower time limit: \
             write them by hand",
        ),
        (
            !survey.settings.has("SLURM_VERSION"),
            "the Slurm version: add `scontrol show config`",
        ),
        (
            has_database && survey.qos.is_empty(),
            "QOS limits: add `sacctmgr -P show qos`",
        ),
        (
            has_database && accounts.is_none_or(|accounts| !accounts.shows_limits),
            "the default QOS and the limits of accounts: add `sacctmgr -P show assoc tree`",
        ),
        (true, "reservations, and licences that the database holds"),
    ];
    let open = gaps.into_iter().filter(|(is_open, _)| *is_open);
    let mut notes: Vec<String> = open.map(|(_, what)| what.into()).collect();
    let unknown = survey.unclassed().into_iter();
    notes.extend(unknown.map(|name| format!("what `{name}` does: this release does not know it")));
    notes
}
