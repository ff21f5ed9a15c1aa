//! `clusterdocs fairshare`.

mod report;

use super::{Answer, Format, Outcome, print, read_output};
use crate::admin::file;
use crate::engine::fairshare::{
    Forecast, Name, Plan, Rate, Settings, Teller, Tree, reset_note, sshare,
};
use crate::engine::policy::{FairShare, Policy};
use crate::engine::units::Duration;
use anyhow::{Context, Result, ensure};
use report::Report;
use std::ops::Range;
use std::path::PathBuf;

/// The billings that `--rate` takes.
const BILLINGS: Range<f64> = 0.0..1e15;

#[derive(clap::Args)]
pub struct Arguments {
    /// The saved output of `sshare -a -l -P`; - reads standard input
    sshare: PathBuf,
    /// Your account
    #[arg(long)]
    account: String,
    /// Your user name
    #[arg(long)]
    user: Option<String>,
    /// Your partition, if you have an association for each
    #[arg(long, requires = "user")]
    partition: Option<String>,
    /// Take the half-life and other settings from this policy
    #[arg(long, value_name = "FILE", env = "CLUSTERDOCS_POLICY")]
    policy: Option<PathBuf>,
    /// PriorityDecayHalfLife, such as 7-0 or 7d
    #[arg(long, value_name = "T", value_parser = duration)]
    half_life: Option<Duration>,
    /// PriorityCalcPeriod
    #[arg(long, value_name = "T", value_parser = duration)]
    calc_period: Option<Duration>,
    /// FairShareDampeningFactor
    #[arg(long, value_name = "N")]
    dampening: Option<f64>,
    /// A row that runs on at this billing. Your other rows stop; the rest keep the cluster as
    /// busy as it was
    #[arg(long, value_name = "ACCOUNT/USER=BILLING")]
    rate: Vec<String>,
    /// Show the rows as of this much later
    #[arg(long, value_name = "T", value_parser = duration, default_value = "0s")]
    after: Duration,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    Duration::parse(text)
        .filter(|&time| time != Duration::UNLIMITED)
        .ok_or("write a time as Slurm does (7-0, 05:00) or with a unit (90s, 7d)")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let loaded = match &arguments.policy {
        Some(path) => Some(file::load(path)?),
        None => super::policy_choice::of_machine()?.into_iter().next(),
    };
    let policy = loaded.as_ref().map(|loaded| &loaded.policy);
    let text = read_output(&arguments.sshare)?;
    let site = policy.and_then(|policy| policy.fairshare.as_ref());
    let assumed = site.and_then(|site| site.algorithm).unwrap_or_default();
    let tree = sshare::parse_assuming(&text, assumed)
        .with_context(|| arguments.sshare.display().to_string())?;

    let settings = arguments.settings(&tree, policy)?;
    let row = arguments.row(&tree)?;
    let subject = tree.subject(row, site);
    let plan = arguments.plan(&tree)?;
    let forecast = Forecast::new(&tree, settings, subject, &plan);
    let teller = Teller {
        forecast: &forecast,
        row,
        name: &|row| row.name().into(),
        when: &|time| format!("in {}", Duration::minutes(time.0.div_ceil(60)).in_words()),
    };

    let mut notes = teller.surroundings();
    notes.extend(arguments.assumed_half_life(settings, site));
    notes.extend(arguments.brief_half_life());
    notes.extend(teller.gaps(site));
    notes.extend(site.and_then(reset_note));
    if policy.is_some() && site.is_none() {
        notes.push("The policy describes no fair-share, so there is nothing to recover.".into());
    }
    let report = Report {
        forecast: &forecast,
        headline: teller.headline(", and is"),
        notes,
        after: arguments.after,
    };
    match arguments.format {
        Format::Text => report.print_text(),
        Format::Json => print(report.to_json()),
    }
    Ok(Answer::Yes)
}

impl Arguments {
    fn settings(&self, tree: &Tree, policy: Option<&Policy>) -> Result<Settings> {
        let mut settings = Settings::new(tree, policy);
        settings.decay.half_life = self.half_life.unwrap_or(settings.decay.half_life);
        settings.decay.period = self.calc_period.unwrap_or(settings.decay.period);
        settings.dampening = self.dampening.unwrap_or(settings.dampening);
        ensure!(
            settings.dampening > 0.0 && settings.dampening.is_finite(),
            "--dampening must be above 0"
        );
        Ok(settings)
    }

    /// The reader's own. Where the output has only users, that is one of them even without `--user`.
    fn row(&self, tree: &Tree) -> Result<usize> {
        let named = tree.find(Name {
            account: &self.account,
            user: self.user.as_deref(),
            partition: self.partition.as_deref(),
        })?;
        let rows = tree.rows.iter().enumerate();
        let users = rows.filter(|(_, row)| {
            tree.rows[named].implied && row.parent == Some(named) && row.is_user()
        });
        let heaviest = users.max_by_key(|(_, row)| row.usage.to_bits());
        Ok(heaviest.map_or(named, |(index, _)| index))
    }

    fn plan(&self, tree: &Tree) -> Result<Plan> {
        let mut plan = Plan::default();
        for text in &self.rate {
            plan.rates.push(rate(text, tree)?);
        }
        Ok(plan)
    }

    /// A bare number is minutes to Slurm, but days to most people.
    fn brief_half_life(&self) -> Option<String> {
        let unusual = Duration::minutes(1)..=Duration::minutes(60);
        let brief = self.half_life.filter(|time| unusual.contains(time))?;
        Some(format!(
            "The half-life was read as {}. For days, write it as in --half-life 7d.",
            brief.in_words()
        ))
    }

    fn assumed_half_life(&self, settings: Settings, site: Option<&FairShare>) -> Option<String> {
        let sites = site.and_then(|site| site.half_life);
        let is_published = sites.is_some_and(|figure| !figure.is_illustrative());
        (self.half_life.is_none() && !is_published).then(|| {
            format!(
                "The half-life is assumed to be {}. \
                 Look it up with `scontrol show config | grep HalfLife`, and pass --half-life.",
                settings.decay.half_life.in_words()
            )
        })
    }
}

/// Reads `ACCOUNT=BILLING`, `ACCOUNT/USER=BILLING` or `ACCOUNT/USER/PARTITION=BILLING`.
fn rate(text: &str, tree: &Tree) -> Result<Rate> {
    let usage = || format!("--rate {text}: write ACCOUNT/USER=BILLING");
    let (name, billing) = text.split_once('=').with_context(usage)?;
    let billing = billing
        .parse()
        .ok()
        .filter(|billing| BILLINGS.contains(billing))
        .with_context(usage)?;
    ensure!(
        billing == 0.0 || !tree.is_relative,
        "--rate {text}: without the column RawUsage, a billing cannot be compared with past usage; run `{}`",
        sshare::COMMAND
    );
    let mut parts = name.splitn(3, '/');
    let row = tree.find(Name {
        account: parts.next().unwrap_or_default(),
        user: parts.next(),
        partition: parts.next(),
    })?;
    Ok(Rate { row, billing })
}
