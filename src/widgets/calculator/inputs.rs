//! The model that the form describes.

use super::form::{Form, Key};
use super::planned::Planned;
use super::reading::{Fault, LARGEST, Reader};
use super::rows::{self, Basis};
use crate::engine::fairshare::{Decay, Forecast, Plan, PlannedJob, Rate, Settings, Tree};
use crate::engine::policy::{FairShare, Policy};
use crate::engine::text::decimal;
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
        let groups = reader.plain(Key::Groups, site, 2.0..=LARGEST);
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

    fn own_usage(self, decay: Decay) -> f64 {
        self.cores * decay.built(self.seconds) * decay.kept(self.ago)
    }

    fn cluster_usage(self, decay: Decay) -> f64 {
        // Where nothing fades, usage counts from the reader's first day.
        let of_one_core = if decay.is_off() {
            self.seconds + self.ago
        } else {
            decay.plateau()
        };
        self.busy * of_one_core
    }

    /// A short burst may pass the cluster's usual load, but a long one contradicts it.
    pub fn exceeds_cluster(self, decay: Decay) -> bool {
        self.own_usage(decay) > self.cluster_usage(decay)
    }

    pub fn tree(self, decay: Decay) -> Tree {
        let own = self.own_usage(decay);
        let others = (self.cluster_usage(decay) - own).max(0.0);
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
    pub basis: Basis,
    /// The row whose share is asked about: that one's account, or the user where shares go by user.
    pub subject: usize,
    pub rate: Option<f64>,
    pub planned: Option<Planned>,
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

        let added = reader.whole_number(Key::Added).unwrap_or(0);
        let planned = reader.job(policy);
        let history = match pasted {
            Some(_) => None,
            None => History::read(&mut reader, &site),
        };
        let most_cores = history.map_or(LARGEST, |history| history.cluster_cores);
        let rate = reader.number(Key::Rate, 0.0..=most_cores);
        if !reader.faults.is_empty() {
            return Err(reader.faults);
        }

        let (tree, (row, basis)) = match history {
            Some(history) => (
                Arc::new(history.tree(settings.decay)),
                (OWN_GROUP, Basis::Chosen),
            ),
            None => {
                let tree = pasted.unwrap_or_default();
                let row = rows::chosen(&tree, form);
                (tree, row)
            }
        };
        let is_published = site.half_life.is_some_and(|its| !its.is_illustrative());
        let has_cores = !tree.is_relative;
        let inputs = Self {
            form: form.clone(),
            is_half_life_assumed: half_life.is_none() && !is_published,
            subject: tree.subject(row, Some(&site)),
            tree,
            history,
            settings,
            site,
            row,
            basis,
            rate: rate.filter(|_| has_cores),
            planned: planned.filter(|_| has_cores),
            added,
        };
        if f64::from(added) < -inputs.others() {
            let others = decimal(inputs.others(), 0);
            let message = format!("More cannot leave than there are. The least is -{others}.");
            return Err(vec![Fault {
                key: Key::Added,
                message,
            }]);
        }
        Ok(inputs)
    }

    /// How many of the subject's size hold the other shares at its level.
    pub fn others(&self) -> f64 {
        let holder = self.tree.rows.get(self.tree.holder(self.subject));
        holder.map_or(0.0, |row| (1.0 / row.share - 1.0).round())
    }

    /// Whether past usage tells how many cores were in use. Less than one in all means that it has not yet built up.
    pub fn knows_cores(&self) -> bool {
        let is_measured = !(self.tree.is_relative || self.settings.decay.is_off());
        self.history.is_some() || (is_measured && self.cluster_cores() >= 1.0)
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
