//! `clusterdocs fairshare`.

use super::read_output;
use super::{Format, Outcome, print};
use crate::admin::file;
use crate::engine::fairshare::{Forecast, Plan, Recovery, Settings, sshare};
use crate::engine::policy::Algorithm;
use crate::engine::text::decimal;
use crate::engine::units::Duration;
use anyhow::{Context, anyhow, ensure};
use serde_json::json;
use std::path::PathBuf;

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
    /// A row that runs on at this billing. Your other rows stop; the rest keep the cluster as busy as it was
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
    let policy = arguments
        .policy
        .as_deref()
        .map(file::load)
        .transpose()?
        .map(|loaded| loaded.policy);
    let tree = sshare::parse(&read_output(&arguments.sshare)?)
        .map_err(|why| anyhow!("{}: {why}", arguments.sshare.display()))?;
    let site = policy.as_ref().and_then(|policy| policy.fairshare.as_ref());
    let mut settings = Settings::new(&tree, policy.as_ref());
    settings.decay.half_life = arguments.half_life.unwrap_or(settings.decay.half_life);
    settings.decay.period = arguments.calc_period.unwrap_or(settings.decay.period);
    settings.dampening = arguments.dampening.unwrap_or(settings.dampening);
    ensure!(
        settings.dampening > 0.0 && settings.dampening.is_finite(),
        "--dampening must be above 0"
    );
    let find = |account, user| tree.find(account, user).map_err(anyhow::Error::msg);
    let own = find(&arguments.account, arguments.user.as_deref())?;
    let subject = if site.is_some_and(|site| site.by_user) {
        own
    } else {
        find(&arguments.account, None)?
    };
    let mut plan = Plan::default();
    for text in &arguments.rate {
        let (row, rate) = text
            .split_once('=')
            .and_then(|(row, rate)| {
                Some((
                    row,
                    rate.parse()
                        .ok()
                        .filter(|rate: &f64| (0.0..1e15).contains(rate))?,
                ))
            })
            .with_context(|| format!("--rate {text}: write ACCOUNT/USER=BILLING"))?;
        let (account, user) = row
            .split_once('/')
            .map_or((row, None), |(account, user)| (account, Some(user)));
        plan.rates.push((find(account, user)?, rate));
    }
    let forecast = Forecast::new(&tree, settings, subject, &plan);
    let (recovery, seconds) = (forecast.recovery(subject), arguments.after.seconds());
    let rows = tree
        .rows
        .iter()
        .zip(forecast.usages(seconds))
        .zip(forecast.factors(seconds))
        .filter(|((row, _), _)| !row.implied);
    let assumed = arguments.half_life.is_none()
        && site.is_none_or(|site| site.half_life.is_none_or(|figure| figure.is_illustrative()));
    let notes = [
        (
            assumed,
            format!(
                "The half-life is assumed to be {}. Look it up with `scontrol show config | grep HalfLife`, and pass --half-life.",
                settings.decay.half_life.in_words()
            ),
        ),
        (
            !tree.complete,
            format!(
                "This is only part of the tree, which is not enough for a Fair Tree rank. `{}` gives the rest.",
                sshare::COMMAND
            ),
        ),
        (
            policy.is_some() && site.is_none(),
            "The policy describes no fair-share, so there is nothing to recover.".into(),
        ),
    ];
    let notes: Vec<String> = notes
        .into_iter()
        .filter_map(|(holds, note)| holds.then_some(note))
        .collect();
    if arguments.format == Format::Json {
        let rows = rows.map(|((row, usage), factors)| json!({ "account": row.account, "user": row.user, "raw_usage": usage, "level_fs": factors.level_fs, "fair_share": factors.fair_share }));
        let mut json = json!({ "algorithm": if settings.algorithm == Algorithm::Classic { "classic" } else { "fair-tree" }, "rows": rows.collect::<Vec<_>>(), "notes": notes });
        match recovery {
            Recovery::In(time) => json["recovers_in_seconds"] = json!(time.0),
            Recovery::Never => json["recovers_in_seconds"] = json!(null),
            Recovery::Unknown => {}
        }
        print(json);
        return Ok(true);
    }
    let stands = format!(
        "{} is at {} times its share",
        tree.rows[subject].name(),
        decimal(forecast.standing(subject, 0.0), 2)
    );
    print(match recovery {
        Recovery::In(Duration(0)) => format!("{stands}: there is nothing to recover."),
        Recovery::In(time) => {
            format!(
                "{stands}, and is back at its share in {}.",
                Duration::minutes(time.0.div_ceil(60)).in_words()
            )
        }
        Recovery::Never => {
            format!(
                "{stands}, and at these rates never gets back to it. A share comes back only while others run."
            )
        }
        Recovery::Unknown => "This output does not show the account's share.".into(),
    });
    notes.iter().for_each(print);
    print(format!(
        "\n{:<28} {:<14} {:>14} {:>10} {:>10}",
        "Account", "User", "RawUsage", "LevelFS", "FairShare"
    ));
    let figure = |value: Option<f64>| value.map(|value| format!("{value:.6}")).unwrap_or_default();
    rows.for_each(|((row, usage), factors)| {
        print(format!(
            "{:<28} {:<14} {usage:>14.0} {:>10} {:>10}",
            row.account,
            row.user.as_deref().unwrap_or_default(),
            figure(factors.level_fs),
            figure(factors.fair_share)
        ))
    });
    Ok(true)
}
