//! The calculator's fields, and the model that they describe.

use super::calendar;
use crate::engine::check;
use crate::engine::fairshare::{Decay, PlannedJob, Settings, Tree, sshare};
use crate::engine::link::{State, job_input};
use crate::engine::policy::{FairShare, Figure, Standing};
use crate::engine::text::{code, decimal, number};
use crate::engine::units::Duration;
use crate::site::html::{Html, html};
use crate::widgets::{Context, wording};

pub const NUMBER_KEYS: [&str; 11] = [
    "groups",
    "cores",
    "ran",
    "days",
    "ago",
    "busy",
    "half-life",
    "period",
    "dampening",
    "rate",
    "added",
];
pub const DAY: f64 = 86_400.0;

/// What the reader ran, in the plain form.
#[derive(Clone, Copy)]
pub struct History {
    pub groups: f64,
    /// The cores that the cluster keeps busy.
    pub busy: f64,
    pub cores: f64,
    pub seconds: f64,
    pub ago: f64,
}

impl History {
    pub fn tree(self, decay: Decay) -> Tree {
        let own = self.cores * decay.built(self.seconds) * decay.kept(self.ago);
        Tree::of_equal_groups(
            self.groups,
            own,
            (self.busy * decay.plateau() - own).max(0.0),
        )
    }
}

pub struct Inputs {
    pub tree: Tree,
    pub history: Option<History>,
    pub settings: Settings,
    pub site: FairShare,
    /// The half-life is neither published nor given by the reader.
    pub half_life_open: bool,
    /// The row that the reader chose.
    pub row: usize,
    /// The row whose share is asked about: that one's account, or the user where shares go by user.
    pub subject: usize,
    pub rate: Option<f64>,
    pub job: Option<PlannedJob>,
    pub added: f64,
    pub start: Option<i64>,
}

fn site(context: &Context) -> FairShare {
    context.policy.fairshare.clone().unwrap_or_default()
}

/// The plain fields: key, label and starting value.
fn plain(site: &FairShare) -> [(&'static str, String, f64); 6] {
    let illustrative = |value| Figure {
        value,
        standing: Standing::Illustrative,
    };
    let (members, cores) = (
        site.members.unwrap_or(illustrative(20)),
        site.cores.unwrap_or(illustrative(2000)),
    );
    [
        (
            "groups",
            format!(
                "{} sharing the cluster{}",
                if site.by_user { "Users" } else { "Groups" },
                members.standing.suffix()
            ),
            members.value as f64,
        ),
        (
            "cores",
            format!("Cores in the cluster{}", cores.standing.suffix()),
            cores.value as f64,
        ),
        ("busy", "Per cent of them in use".into(), 90.0),
        (
            "ran",
            "Cores that you used".into(),
            (cores.value as f64 * 0.3).round(),
        ),
        ("days", "For how many days".into(), 7.0),
        ("ago", "Ending how many days ago".into(), 0.0),
    ]
}

pub fn plain_fields(context: &Context, state: &State) -> Html {
    let field = |(key, label, preset): &(&str, String, f64)| {
        context.field(
            key,
            label,
            state.get(key).unwrap_or(&decimal(*preset, 0)),
            &decimal(*preset, 0),
        )
    };
    html!(
        "<div class=\"fields\">{}</div>",
        plain(&site(context))
            .iter()
            .filter(|_| context.policy.fairshare.is_some())
            .map(field)
            .collect::<Html>()
    )
}

pub fn assumption_fields(context: &Context, state: &State) -> Html {
    let site = site(context);
    let field = |key, label: &str, hint: &str| context.field(key, label, state.text(key), hint);
    let half_life = site
        .half_life
        .unwrap_or(Figure::slurm_default(Decay::USUAL.half_life))
        .shown(|time| time.in_words());
    let assumptions = html!(
        "<div class=\"fields\">{}{}{}</div>",
        field("half-life", "Half-life, in days", &half_life),
        field(
            "period",
            "Recalculated every",
            &site.calc_period.unwrap_or(Decay::USUAL.period).in_words()
        ),
        field(
            "dampening",
            "Dampening (classic only)",
            &decimal(site.dampening.unwrap_or(1.0), 2)
        )
    );
    let what_ifs = html!(
        "<div class=\"fields\">{}{}</div>{}",
        field("rate", "We go on with this many cores", "as before"),
        field("added", "Groups that join (or leave: -2)", "0"),
        field(
            "job",
            "We run this job",
            "--cpus-per-task=64 --time=2-00:00:00"
        )
    );
    if context.host.embedded {
        return context.fold(
            "assumptions",
            "Assumptions and what-ifs",
            html!("{}{}", assumptions, what_ifs),
        );
    }
    html!(
        "{}{}{}{}",
        context.heading("What if"),
        what_ifs,
        context.heading("Assumptions"),
        assumptions
    )
}

impl Inputs {
    pub fn read(context: &Context, state: &State) -> Result<Self, String> {
        let site = site(context);
        let given = |key| Some(state.text(key).trim()).filter(|text| !text.is_empty());
        let figure = |key, label: &str| {
            given(key)
                .map(|text| {
                    number(text).filter(|&value| value < 1e9).ok_or_else(|| {
                        format!(
                            "“{label}” must be a number such as 12 or 0.5, not {}.",
                            code(text)
                        )
                    })
                })
                .transpose()
        };
        let time = |key, label: &str, unit: f64| {
            let read = |text: &str| {
                number(text)
                    .map(|count| Duration((count * unit) as u64))
                    .or_else(|| Duration::parse(text))
                    .filter(|time| (1..1 << 32).contains(&time.0))
            };
            given(key)
                .map(|text| {
                    read(text).ok_or_else(|| {
                        format!(
                            "The {label} must be a time such as `7 days` or `7-00:00:00`, not {}.",
                            code(text)
                        )
                    })
                })
                .transpose()
        };
        let pasted = given("paste")
            .map(|_| sshare::parse(state.text("paste")))
            .transpose()
            .map_err(|error| error.to_string())?;
        let mut settings = Settings::new(
            pasted.as_ref().unwrap_or(&Tree::default()),
            Some(context.policy),
        );
        settings.decay = Decay {
            half_life: time("half-life", "half-life", DAY)?.unwrap_or(settings.decay.half_life),
            period: time("period", "period", 60.0)?.unwrap_or(settings.decay.period),
        };
        settings.dampening = figure("dampening", "Dampening")?
            .filter(|&factor| factor > 0.0)
            .unwrap_or(settings.dampening);
        let mut history = None;
        if pasted.is_none() {
            let [groups, cores, busy, ran, days, ago] = plain(&site).map(|(key, label, preset)| {
                figure(key, &label).map(|value| value.unwrap_or(preset))
            });
            let (groups, cores, ran) = (groups?, cores?, ran?);
            if groups < 1.0 || ran > cores {
                return Err(if groups < 1.0 {
                    "At least one group shares the cluster."
                } else {
                    "You cannot have used more cores than the cluster has."
                }
                .into());
            }
            history = Some(History {
                groups,
                busy: cores * busy?.min(100.0) / 100.0,
                cores: ran,
                seconds: days? * DAY,
                ago: ago? * DAY,
            });
        }
        let tree = pasted
            .or(history.map(|history| history.tree(settings.decay)))
            .unwrap_or_default();
        let chosen = state
            .text("row")
            .parse()
            .ok()
            .filter(|&row| history.is_none() && row > 0 && row < tree.rows.len());
        let row = chosen.unwrap_or_else(|| {
            if history.is_some() {
                1
            } else {
                likely_row(&tree)
            }
        });
        let account = tree
            .rows
            .get(row)
            .filter(|row| row.user.is_some() && !site.by_user)
            .and_then(|row| row.parent)
            .filter(|&parent| {
                parent > 0 && tree.rows.get(parent).is_some_and(|parent| !parent.implied)
            });
        let added = given("added")
            .map(|text| {
                text.parse::<i16>().map_err(|_| {
                    format!(
                        "The groups that join must be a whole number, not {}.",
                        code(text)
                    )
                })
            })
            .transpose()?;
        Ok(Self {
            half_life_open: given("half-life").is_none()
                && site.half_life.is_none_or(|figure| figure.is_illustrative()),
            subject: account.unwrap_or(row),
            rate: figure("rate", "We go on with this many cores")?,
            job: given("job")
                .map(|text| planned_job(context, text))
                .transpose()?,
            added: added.unwrap_or(0).into(),
            start: calendar::from_iso(state.text("asof")).or(context.host.today),
            tree,
            history,
            settings,
            site,
            row,
        })
    }

    pub fn subject_picker(&self, context: &Context) -> Html {
        if self.history.is_some() {
            return Html::default();
        }
        let account = self.tree.lineage(self.row).find(|&index| {
            self.tree
                .rows
                .get(index)
                .is_some_and(|row| row.user.is_none())
        });
        let listed = self
            .tree
            .rows
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, row)| {
                !row.implied
                    && (row.user.is_none() || row.parent == account || self.tree.rows.len() < 60)
            });
        let options: Vec<(String, String)> = listed
            .take(3000)
            .map(|(index, row)| {
                (
                    index.to_string(),
                    row.user.as_ref().map_or(row.account.clone(), |user| {
                        format!("{} / {user}", row.account)
                    }),
                )
            })
            .collect();
        let options: Vec<(&str, &str)> = options
            .iter()
            .map(|(value, text)| (value.as_str(), text.as_str()))
            .collect();
        context.select(
            "row",
            "Which one is you? (The paste replaces the numbers above.)",
            &options,
            &self.row.to_string(),
        )
    }
}

/// The only user in the paste, or else the heaviest.
fn likely_row(tree: &Tree) -> usize {
    let candidates = tree
        .rows
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, row)| !row.implied);
    candidates
        .max_by_key(|(_, row)| (row.user.is_some(), row.usage.to_bits()))
        .map_or(0, |(index, _)| index)
}

fn planned_job(context: &Context, text: &str) -> Result<PlannedJob, String> {
    let (input, _) = job_input(context.policy, &State::default().with("paste", text));
    let report = check::check_request(context.policy, &input);
    let planned = report
        .decisions
        .first()
        .filter(|_| !report.verdict.is_no())
        .and_then(|decision| {
            let tasks = decision.request.array_tasks().unwrap_or(1);
            let billing = decision.trial()?.cost?.rate.most * tasks as f64;
            let length = decision.time()?.value;
            (length != Duration::UNLIMITED).then_some(PlannedJob { billing, length })
        });
    planned.ok_or_else(|| {
        format!(
            "The planned job needs a partition, a time limit and a known cost. {}",
            wording::headline(&report)
        )
    })
}
