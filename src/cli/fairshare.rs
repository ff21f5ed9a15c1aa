//! `clusterdocs fairshare`.

use super::{Answer, Format, Outcome, print, read_output};
use crate::admin::file;
use crate::engine::fairshare::{
    Factors, Forecast, Plan, Rate, Recovery, Row, Settings, Tree, sshare,
};
use crate::engine::policy::{Algorithm, Policy};
use crate::engine::text::decimal;
use crate::engine::units::Duration;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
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
    let loaded = arguments.policy.as_deref().map(file::load).transpose()?;
    let policy = loaded.as_ref().map(|loaded| &loaded.policy);
    let text = read_output(&arguments.sshare)?;
    let tree = sshare::parse(&text).with_context(|| arguments.sshare.display().to_string())?;

    let settings = arguments.settings(&tree, policy)?;
    let subject = arguments.subject(&tree, policy)?;
    let plan = arguments.plan(&tree)?;
    let forecast = Forecast::new(&tree, settings, subject, &plan);

    let rows = rows_after(&forecast, arguments.after);
    let notes = arguments.notes(&forecast, policy);
    match arguments.format {
        Format::Text => print_text(&forecast, &rows, &notes),
        Format::Json => print(to_json(&forecast, &rows, &notes)),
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

    /// The row whose share is asked about: the account, or the user where shares go by user.
    fn subject(&self, tree: &Tree, policy: Option<&Policy>) -> Result<usize> {
        let own = tree.find(&self.account, self.user.as_deref())?;
        let site = policy.and_then(|policy| policy.fairshare.as_ref());
        if site.is_some_and(|site| site.by_user) {
            return Ok(own);
        }
        Ok(tree.find(&self.account, None)?)
    }

    fn plan(&self, tree: &Tree) -> Result<Plan> {
        let mut plan = Plan::default();
        for text in &self.rate {
            plan.rates.push(rate(text, tree)?);
        }
        Ok(plan)
    }

    /// What the forecast had to assume or leave out.
    fn notes(&self, forecast: &Forecast, policy: Option<&Policy>) -> Vec<String> {
        let site = policy.and_then(|policy| policy.fairshare.as_ref());
        let sites_half_life = site.and_then(|site| site.half_life);
        let is_published = sites_half_life.is_some_and(|figure| !figure.is_illustrative());
        let mut notes = Vec::new();
        if self.half_life.is_none() && !is_published {
            notes.push(format!(
                "The half-life is assumed to be {}. \
                 Look it up with `scontrol show config | grep HalfLife`, and pass --half-life.",
                forecast.settings.decay.half_life.in_words()
            ));
        }
        if !forecast.tree.complete {
            notes.push(format!(
                "This is only part of the tree, which is not enough for a Fair Tree rank. \
                 `{}` gives the rest.",
                sshare::COMMAND
            ));
        }
        if policy.is_some() && site.is_none() {
            notes
                .push("The policy describes no fair-share, so there is nothing to recover.".into());
        }
        notes
    }
}

/// Reads `ACCOUNT/USER=BILLING` or `ACCOUNT=BILLING`.
fn rate(text: &str, tree: &Tree) -> Result<Rate> {
    let usage = || format!("--rate {text}: write ACCOUNT/USER=BILLING");
    let (name, billing) = text.split_once('=').with_context(usage)?;
    let billing = billing
        .parse()
        .ok()
        .filter(|billing| BILLINGS.contains(billing))
        .with_context(usage)?;
    let row = match name.split_once('/') {
        Some((account, user)) => tree.find(account, Some(user))?,
        None => tree.find(name, None)?,
    };
    Ok(Rate { row, billing })
}

/// A row as `sshare` would print it later.
struct LaterRow<'a> {
    row: &'a Row,
    usage: f64,
    factors: Factors,
}

fn rows_after<'a>(forecast: &Forecast<'a>, time: Duration) -> Vec<LaterRow<'a>> {
    let usages = forecast.usages(time.seconds());
    let factors = forecast.factors(time.seconds());
    let mut rows = Vec::new();
    for ((row, usage), factors) in forecast.tree.rows.iter().zip(usages).zip(factors) {
        if !row.implied {
            rows.push(LaterRow {
                row,
                usage,
                factors,
            });
        }
    }
    rows
}

fn to_json(forecast: &Forecast, rows: &[LaterRow], notes: &[String]) -> Value {
    let algorithm = match forecast.settings.algorithm {
        Algorithm::Classic => "classic",
        Algorithm::FairTree => "fair-tree",
    };
    let rows: Vec<Value> = rows.iter().map(row_json).collect();
    let mut json = json!({ "algorithm": algorithm, "rows": rows, "notes": notes });
    match forecast.recovery(forecast.subject) {
        Recovery::In(time) => json["recovers_in_seconds"] = json!(time.0),
        Recovery::Never => json["recovers_in_seconds"] = Value::Null,
        Recovery::Unknown => {}
    }
    json
}

fn row_json(later: &LaterRow) -> Value {
    json!({
        "account": later.row.account,
        "user": later.row.user,
        "raw_usage": later.usage,
        "level_fs": later.factors.level_fs,
        "fair_share": later.factors.fair_share,
    })
}

fn print_text(forecast: &Forecast, rows: &[LaterRow], notes: &[String]) {
    print(headline(forecast));
    for note in notes {
        print(note);
    }
    print("");
    print_columns(["Account", "User", "RawUsage", "LevelFS", "FairShare"]);
    let figure = |value: Option<f64>| value.map(|value| format!("{value:.6}")).unwrap_or_default();
    for later in rows {
        print_columns([
            &later.row.account,
            later.row.user.as_deref().unwrap_or_default(),
            &format!("{:.0}", later.usage),
            &figure(later.factors.level_fs),
            &figure(later.factors.fair_share),
        ]);
    }
}

fn print_columns([account, user, usage, level, factor]: [&str; 5]) {
    print(format!(
        "{account:<28} {user:<14} {usage:>14} {level:>10} {factor:>10}"
    ));
}

fn headline(forecast: &Forecast) -> String {
    let subject = forecast.subject;
    let stands = format!(
        "{} is at {} times its share",
        forecast.tree.rows[subject].name(),
        decimal(forecast.standing(subject, 0.0), 2)
    );
    match forecast.recovery(subject) {
        Recovery::In(Duration(0)) => format!("{stands}: there is nothing to recover."),
        Recovery::In(time) => {
            let rounded_up = Duration::minutes(time.0.div_ceil(60));
            format!(
                "{stands}, and is back at its share in {}.",
                rounded_up.in_words()
            )
        }
        Recovery::Never => format!(
            "{stands}, and at these rates never gets back to it. \
             A share comes back only while others run."
        ),
        Recovery::Unknown => "This output does not show the account's share.".into(),
    }
}
