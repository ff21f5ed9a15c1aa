//! The model that the form describes.

use super::form::{Form, Key};
use super::reading::{Fault, LARGEST, Reader};
use super::rows;
use crate::engine::fairshare::{Decay, Forecast, Plan, PlannedJob, Rate, Settings, Tree};
use crate::engine::policy::{FairShare, Policy};
use crate::engine::units::Duration;
use std::sync::Arc;

pub const DAY: f64 = 86_400.0;
/// The rows of `Tree::of_equal_groups`.
const OWN_GROUP: usize = 1;
const OTHER_GROUPS: usize = 2;

/// What the reader ran, in plain numbers.
#[derive(Clone, Copy)]
pub struct History {
    pub groups: f64,
    pub cluster_cores: f64,
    /// The cores that the cluster keeps busy.
    pub busy: f64,
    pub cores: f64,
    pub seconds: f64,
    pub ago: f64,
}

impl History {
    fn read(reader: &mut Reader, site: &FairShare) -> Option<Self> {
        let groups = reader.plain(Key::Groups, site, 1.0..=LARGEST);
        let cluster_cores = reader.plain(Key::Cores, site, 1.0..=LARGEST);
        let per_cent = reader.plain(Key::Busy, site, 0.0..=100.0);
        let cores = reader.plain(
            Key::Ran,
            site,
            0.0..=LARGEST.min(cluster_cores.unwrap_or(LARGEST)),
        );
        let days = reader.plain(Key::Days, site, 0.0..=LARGEST);
        let days_ago = reader.plain(Key::Ago, site, 0.0..=LARGEST);
        Some(Self {
            groups: groups?,
            cluster_cores: cluster_cores?,
            busy: cluster_cores? * per_cent? / 100.0,
            cores: cores?,
            seconds: days? * DAY,
            ago: days_ago? * DAY,
        })
    }

    pub fn tree(self, decay: Decay) -> Tree {
        let own = self.cores * decay.built(self.seconds) * decay.kept(self.ago);
        let others = (self.busy * decay.plateau() - own).max(0.0);
        Tree::of_equal_groups(self.groups, own, others)
    }
}

pub struct Inputs {
    /// The one that these were read from.
    pub form: Form,
    pub tree: Arc<Tree>,
    pub history: Option<History>,
    pub settings: Settings,
    pub site: FairShare,
    /// The half-life is neither published nor given by the reader.
    pub is_half_life_assumed: bool,
    /// The row that the reader chose.
    pub row: usize,
    /// The row whose share is asked about: that one's account, or the user where shares go by user.
    pub subject: usize,
    pub rate: Option<f64>,
    pub job: Option<PlannedJob>,
    /// Groups that join, or leave if below zero.
    pub added: i16,
}

impl Inputs {
    /// From the plain numbers, unless a tree was `pasted`.
    pub fn read(
        form: &Form,
        pasted: Option<Arc<Tree>>,
        policy: &Policy,
    ) -> Result<Self, Vec<Fault>> {
        let site = policy.fairshare.clone().unwrap_or_default();
        let mut reader = Reader::new(form);
        let mut settings =
            Settings::new(pasted.as_deref().unwrap_or(&Tree::default()), Some(policy));
        let half_life = reader.time(Key::HalfLife, Duration::days(1));
        let period = reader.time(Key::Period, Duration::minutes(1));
        let dampening = reader.number(Key::Dampening, 0.01..=LARGEST);
        settings.decay.half_life = half_life.unwrap_or(settings.decay.half_life);
        settings.decay.period = period.unwrap_or(settings.decay.period);
        settings.dampening = dampening.unwrap_or(settings.dampening);

        let rate = reader.number(Key::Rate, 0.0..=LARGEST);
        let added = reader.whole_number(Key::Added).unwrap_or(0);
        let job = reader.job(policy);
        let history = match pasted {
            Some(_) => None,
            None => History::read(&mut reader, &site),
        };
        if !reader.faults.is_empty() {
            return Err(reader.faults);
        }

        let (tree, row) = match history {
            Some(history) => (Arc::new(history.tree(settings.decay)), OWN_GROUP),
            None => {
                let tree = pasted.unwrap_or_default();
                let row = rows::chosen(&tree, form);
                (tree, row)
            }
        };
        let is_published = site.half_life.is_some_and(|its| !its.is_illustrative());
        Ok(Self {
            form: form.clone(),
            is_half_life_assumed: half_life.is_none() && !is_published,
            subject: subject(&tree, row, &site),
            tree,
            history,
            settings,
            site,
            row,
            rate,
            job,
            added,
        })
    }

    /// The cores with which the subject goes on: as typed, or else as before.
    pub fn going_on(&self) -> f64 {
        let before = self.history.map(|history| history.cores);
        let level = || self.tree.usage(self.subject) / self.settings.decay.plateau();
        self.rate.or(before).unwrap_or_else(level)
    }

    pub fn cluster_cores(&self) -> f64 {
        match self.history {
            Some(history) => history.cluster_cores,
            None => self.tree.usage(Tree::ROOT) / self.settings.decay.plateau(),
        }
    }

    pub fn plan(&self, rate: f64, job: Option<PlannedJob>) -> Plan {
        let own = Rate {
            row: self.subject,
            billing: rate,
        };
        // In plain numbers the others' load is given, whatever their past usage.
        let others = self.history.map(|history| Rate {
            row: OTHER_GROUPS,
            billing: (history.busy - rate).max(0.0),
        });
        Plan {
            rates: [own].into_iter().chain(others).collect(),
            job,
        }
    }

    pub fn forecast(&self, plan: &Plan) -> Forecast<'_> {
        Forecast::new(&self.tree, self.settings, self.subject, plan)
    }

    pub fn stopping(&self) -> Plan {
        self.plan(0.0, None)
    }
}

fn subject(tree: &Tree, row: usize, site: &FairShare) -> usize {
    let user = tree
        .rows
        .get(row)
        .filter(|row| row.is_user() && !site.by_user);
    let is_group = |&index: &usize| {
        index != Tree::ROOT && tree.rows.get(index).is_some_and(|account| !account.implied)
    };
    user.and_then(|user| user.parent)
        .filter(is_group)
        .unwrap_or(row)
}
