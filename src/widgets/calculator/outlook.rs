//! The calculator's answers: the sentence, the what-ifs, and the tree.

use super::calendar;
use super::chart::{self, Curve, STEPS};
use super::inputs::{DAY, Inputs};
use crate::engine::fairshare::{
    Decay, Forecast, Plan, PlannedJob, Rate, Recovery, Row, Settings, Tree, sshare,
};
use crate::engine::policy::Algorithm;
use crate::engine::text::{code, decimal};
use crate::engine::units::Duration;
use crate::widgets::controls::{answer, cells, list, paragraph, table};
use crate::site::html::{Html, html};
use crate::widgets::{Context, View};

impl Inputs {
    fn plan(&self, rate: f64, job: Option<PlannedJob>) -> Plan {
        // In the plain form the others' load is given, whatever their past usage.
        let others = self.history.map(|history| Rate {
            row: 2,
            billing: (history.busy - rate).max(0.0),
        });
        let own = Rate {
            row: self.subject,
            billing: rate,
        };
        Plan {
            rates: [own].into_iter().chain(others).collect(),
            job,
        }
    }

    fn forecast<'a>(&self, tree: &'a Tree, settings: Settings) -> Forecast<'a> {
        Forecast::new(tree, settings, self.subject, &self.plan(0.0, None))
    }

    fn when(&self, time: Duration) -> String {
        let days = time.seconds() / DAY;
        let span = if days < 1.0 {
            format!("in {} hours", decimal(time.hours(), 1))
        } else {
            format!("in {} days", decimal(days, 1))
        };
        self.start.map_or(span.clone(), |start| {
            format!(
                "on {} ({span})",
                calendar::long(start + days.round() as i64)
            )
        })
    }

    fn outcome(&self, recovery: Recovery) -> String {
        match recovery {
            Recovery::In(Duration(0)) => "within the share now".into(),
            Recovery::In(time) => format!("back at the share {}", self.when(time)),
            Recovery::Never => "never back at the share".into(),
            Recovery::Unknown => "not known from this paste".into(),
        }
    }

    fn who(&self, index: usize) -> String {
        match self.tree.rows.get(index) {
            Some(row) if self.history.is_none() => code(row.name()),
            _ => if self.site.by_user {
                "Your usage"
            } else {
                "Your group"
            }
            .into(),
        }
    }

    fn sentence(&self, stop: &Forecast) -> String {
        let times = |index| decimal(stop.standing(index, 0.0), 2);
        let stands = format!(
            "{} is at {} times its share",
            self.who(self.subject),
            times(self.subject)
        );
        match stop.recovery(self.subject) {
            Recovery::In(Duration(0)) => format!("{stands}, so there is nothing to recover."),
            Recovery::In(time) => format!(
                "{stands}. If it stops now, it is back at its share {}.",
                self.when(time)
            ),
            Recovery::Never if self.settings.decay.is_off() => {
                format!(
                    "{stands}. Usage does not decay here, so it recovers only as others catch up."
                )
            }
            Recovery::Never => {
                format!(
                    "{stands}, and waiting never changes that: a share comes back only while \
                     others run."
                )
            }
            Recovery::Unknown => format!(
                "This paste does not show the share. Run `{}`.",
                sshare::COMMAND
            ),
        }
    }

    fn explanations(&self, stop: &Forecast) -> Vec<String> {
        let mut lines = Vec::new();
        let over = |index| stop.standing(index, 0.0) > 1.0 + 1e-9;
        if self.row != self.subject && self.tree.holder(self.row) == self.row {
            let (user, own) = (
                self.who(self.row),
                decimal(
                    self.tree.standing(self.row, Algorithm::FairTree, &|index| {
                        self.tree.usage(index)
                    }),
                    2,
                ),
            );
            let cause = if over(self.subject) {
                if over(self.row) {
                    " So both you and your group weigh on your priority."
                } else {
                    " So it is your group's usage, not your own, that holds you back."
                }
            } else {
                ""
            };
            lines.push(format!(
                "Within the group, {user} is at {own} times their part.{cause}"
            ));
        }
        for above in self
            .tree
            .lineage(self.tree.holder(self.subject))
            .skip(1)
            .filter(|&index| index > 0 && over(index) && stop.recovery(index) != Recovery::Unknown)
        {
            lines.push(format!(
                "The account above it, {}, is at {} times its share, which weighs on everyone \
                 below. It is {}.",
                self.who(above),
                decimal(stop.standing(above, 0.0), 2),
                self.outcome(stop.recovery(above))
            ));
        }
        if let Some(history) = self.history {
            let counted = self.tree.usage(1);
            lines.push(format!(
                "Of {} core-hours used, {} still count.",
                decimal(history.cores * history.seconds / 3600.0, 0),
                decimal(counted / 3600.0, 0)
            ));
        }
        lines.extend(stop.sustainable_rate().filter(|&rate| rate > 0.0).map(|rate| {
            format!(
                "The share covers a steady billing of {} for ever: that many cores, where only \
                 cores are billed.",
                decimal(rate, 1)
            )
        }));
        if self.half_life_open {
            let with = |days| {
                let settings = Settings {
                    decay: Decay {
                        half_life: Duration::days(days),
                        ..self.settings.decay
                    },
                    ..self.settings
                };
                let rebuilt = self.history.map(|history| history.tree(settings.decay));
                self.outcome(
                    self.forecast(rebuilt.as_ref().unwrap_or(&self.tree), settings)
                        .recovery(self.subject),
                )
            };
            lines.push(format!(
                "The half-life is not published, so this assumes {}. \
                With 3 days it is {}; with 14 days, {}. \
                Look it up with `scontrol show config | grep \
                HalfLife`.",
                self.settings.decay.half_life.in_words(),
                with(3),
                with(14)
            ));
        }
        if self.history.is_none() && !self.tree.complete {
            lines.push(format!(
                "This is only part of the tree, which is not enough for a Fair Tree rank. \
                 `{}` gives the rest.",
                sshare::COMMAND
            ));
        }
        lines.extend(self.site.reset_period.as_ref().map(|period| {
            format!(
                "The site also resets all usage ({}), which this forecast leaves out.",
                code(period)
            )
        }));
        lines
    }

    /// The tree with the subject's share changed by groups that join or leave.
    fn with_added_groups(&self) -> Option<Tree> {
        let mut tree = (self.added != 0.0).then(|| self.tree.clone())?;
        let row = tree.rows.get_mut(self.tree.holder(self.subject))?;
        row.share = 1.0 / (1.0 / row.share + self.added).max(1.0);
        Some(tree)
    }

    fn stated_recovery(&self) -> Html {
        let Some(stated) = self.site.stated_recovery else {
            return Html::default();
        };
        let row = |days| {
            let kept = Decay {
                half_life: Duration::days(days),
                ..Decay::USUAL
            }
            .kept(stated.seconds());
            cells(&[
                &format!("{days} days"),
                &format!("{}%", decimal(kept * 100.0, 1)),
                &format!("{} times its share", decimal(1.0 / kept, 1)),
            ])
        };
        let text = format!(
            "The site says that a share recovers in about {}. \
             That cannot mean that the usage is gone, since decay never ends, and it does not \
             give the half-life. It can mean any row of this table, on a cluster that stays busy.",
            stated.in_words()
        );
        html!(
            "{}{}",
            paragraph(&text),
            table(
                "What the stated time can mean",
                "Half-life|Usage left by then|Back at its share, from",
                [2, 3, 5, 7, 14].map(row).into()
            )
        )
    }

    fn accounts(&self, stop: &Forecast) -> Html {
        let (tree, subject) = (&self.tree, self.tree.holder(self.subject));
        let path: Vec<usize> = tree.lineage(self.row).collect();
        let level = tree.rows.get(subject).and_then(|row| row.level_parent);
        let near = |(index, row): &(usize, &Row)| {
            *index > 0
                && !row.implied
                && (path.contains(index) || row.parent.is_some_and(|parent| path.contains(&parent)))
        };
        let mut others = 0;
        let shown = tree
            .rows
            .iter()
            .enumerate()
            .filter(near)
            .filter(|(index, _)| {
                path.contains(index) || {
                    others += 1;
                    others <= 60
                }
            });
        let rows = shown.map(|(index, row)| {
            let order =
                match (index != subject && row.level_parent == level && row.shares.is_some())
                    .then(|| stop.overtakes(index))
                {
                    Some(Some(Duration(0))) => "Behind you".into(),
                    Some(Some(time)) => format!("You pass it {}", self.when(time)),
                    Some(None) => "Stays ahead, or level".into(),
                    None => if path.contains(&index) { "You" } else { "" }.into(),
                };
            let name = format!(
                "{}{}",
                "\u{2003}".repeat(tree.lineage(index).count().saturating_sub(2)),
                code(row.name())
            );
            let share = row.shares.map_or("parent".into(), |_| {
                format!("{}%", decimal(row.share * 100.0, 1))
            });
            cells(&[
                &name,
                &share,
                &decimal(stop.standing(index, 0.0), 2),
                &order,
            ])
        });
        table(
            "The account tree",
            "Account or user|Share among siblings|Usage ÷ share|If you stop",
            rows.collect(),
        )
    }
}

pub fn show(context: &Context, inputs: &Inputs, view: &mut View) {
    let (tree, settings, subject) = (&inputs.tree, inputs.settings, inputs.subject);
    let stop = inputs.forecast(tree, settings);
    let (recovery, sentence) = (stop.recovery(subject), inputs.sentence(&stop));
    let (tone, label) = if recovery == Recovery::In(Duration(0)) {
        ("yes", "Within the share")
    } else {
        ("open", "Over the share")
    };
    view.announcement = sentence.replace('`', "");
    view.add(
        "answer",
        answer(
            tone,
            label,
            &sentence,
            list(
                inputs
                    .explanations(&stop)
                    .iter()
                    .map(|line| Html::prose(line)),
            ),
        ),
    );

    let rate = inputs
        .rate
        .or(inputs.history.map(|history| history.cores))
        .unwrap_or_else(|| stop.level_rate(subject));
    let regrouped = inputs.with_added_groups();
    let mut forecasts = vec![
        ("We stop".to_owned(), stop),
        (
            format!("We go on at {}", decimal(rate, 0)),
            Forecast::new(tree, settings, subject, &inputs.plan(rate, None)),
        ),
    ];
    forecasts.extend(inputs.job.map(|job| {
        (
            "We run the job, then stop".into(),
            Forecast::new(tree, settings, subject, &inputs.plan(0.0, Some(job))),
        )
    }));
    forecasts.extend(regrouped.as_ref().map(|tree| {
        (
            format!(
                "We stop, and {} groups {}",
                decimal(inputs.added.abs(), 0),
                if inputs.added > 0.0 { "join" } else { "leave" }
            ),
            inputs.forecast(tree, settings),
        )
    }));
    let days = match recovery {
        Recovery::In(time) if time.0 > 0 && time < Duration::days(8) => 12.0,
        Recovery::In(time) if time.0 > 0 && time < Duration::days(18) => 24.0,
        Recovery::In(time) => (time.seconds() / DAY / 55.0).ceil().clamp(1.0, 12.0) * 60.0,
        _ => 60.0,
    };
    let curves: Vec<Curve> = forecasts
        .iter()
        .map(|(name, forecast)| Curve {
            name: name.clone(),
            outcome: inputs.outcome(forecast.recovery(subject)),
            values: (0..=STEPS)
                .map(|step| forecast.standing(subject, step as f64 * days * DAY / STEPS as f64))
                .collect(),
        })
        .collect();
    let day_name = |step: usize| {
        let day = (step as f64 * days / STEPS as f64).round() as i64;
        inputs
            .start
            .map_or(format!("Day {day}"), |start| calendar::short(start + day))
    };
    let factor = |step: usize| {
        forecasts
            .first()
            .filter(|_| inputs.history.is_none())?
            .1
            .factors(step as f64 * days * DAY / STEPS as f64)
            .get(inputs.row)?
            .fair_share
            .map(|factor| decimal(factor, 3))
    };
    view.add("chart", chart::draw(&curves, &day_name));
    let algorithm = if settings.algorithm == Algorithm::Classic {
        "the classic formula"
    } else {
        "Fair Tree"
    };
    let basis = if tree.algorithm.is_some() {
        "as the paste shows"
    } else if inputs.site.algorithm.is_some() {
        "as the policy says"
    } else {
        "Slurm's default"
    };
    let method = format!(
        "This follows {algorithm}, {basis}. It assumes that the others keep the cluster as busy \
         as it was. Fair-share is one part of priority: it refuses no job, and gives no start time."
    );
    let accounts = forecasts
        .first()
        .filter(|_| inputs.history.is_none())
        .map(|(_, stop)| {
            context.fold(
                "tree",
                "The account tree: who overtakes whom",
                inputs.accounts(stop),
            )
        });
    view.add(
        "details",
        html!(
            "<p class=\"small\">{}{}</p>{}{}{}",
            method,
            context.docs(&inputs.site.docs),
            context.fold(
                "figures",
                "The chart's figures",
                chart::figures(&curves, &day_name, &factor)
            ),
            accounts,
            inputs.stated_recovery()
        ),
    );
}
