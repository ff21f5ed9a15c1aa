//! A forecast as text and as JSON.

use crate::cli::print;
use crate::engine::fairshare::{Factors, Forecast, Recovery, Row};
use crate::engine::policy::Algorithm;
use crate::engine::units::Duration;
use serde_json::{Value, json};

pub struct Report<'a> {
    pub forecast: &'a Forecast<'a>,
    pub headline: String,
    pub notes: Vec<String>,
    /// The rows are shown as of this much later.
    pub after: Duration,
}

/// A row as `sshare` would print it later.
struct LaterRow<'a> {
    row: &'a Row,
    usage: Option<f64>,
    factors: Factors,
}

impl Report<'_> {
    fn rows(&self) -> Vec<LaterRow<'_>> {
        let tree = self.forecast.tree;
        let usages = self.forecast.usages(self.after.seconds());
        let factors = self.forecast.factors(self.after.seconds());
        let mut rows = Vec::new();
        for ((row, usage), factors) in tree.rows.iter().zip(usages).zip(factors) {
            let usage = (!tree.is_relative).then_some(usage);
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

    pub fn to_json(&self) -> Value {
        let Forecast {
            settings, subject, ..
        } = *self.forecast;
        let algorithm = match settings.algorithm {
            Algorithm::Classic | Algorithm::DepthOblivious => "classic",
            Algorithm::FairTree => "fair-tree",
        };
        let rows: Vec<Value> = self.rows().iter().map(row_json).collect();
        let mut json = json!({
            "algorithm": algorithm,
            "depth_oblivious": settings.algorithm == Algorithm::DepthOblivious,
            "answer": self.headline,
            "rows": rows,
            "notes": self.notes,
        });
        if let Some(standing) = self.forecast.present(subject) {
            json["times_share"] = json!(standing);
        }
        match self.forecast.recovery(subject) {
            Recovery::In(time) => json["recovers_in_seconds"] = json!(time.0),
            Recovery::Never => json["recovers_in_seconds"] = Value::Null,
            Recovery::Unknown => {}
        }
        if let Some(time) = self.forecast.passing(subject) {
            json["passes_in_seconds"] = json!(time.0);
        }
        json
    }

    pub fn print_text(&self) {
        print(&self.headline);
        for note in &self.notes {
            print(note);
        }
        print("");
        print_columns(["Account", "User", "RawUsage", "LevelFS", "FairShare"]);
        let figure =
            |value: Option<f64>| value.map(|value| format!("{value:.6}")).unwrap_or_default();
        for LaterRow {
            row,
            usage,
            factors,
        } in self.rows()
        {
            let user = row.user.clone().unwrap_or_default();
            let partition = row.partition.as_ref().map(|name| format!("/{name}"));
            print_columns([
                &row.account,
                &(user + &partition.unwrap_or_default()),
                &usage.map(|usage| format!("{usage:.0}")).unwrap_or_default(),
                &figure(factors.level_fs),
                &figure(factors.fair_share),
            ]);
        }
    }
}

fn row_json(later: &LaterRow) -> Value {
    json!({
        "account": later.row.account,
        "user": later.row.user,
        "partition": later.row.partition,
        "raw_usage": later.usage,
        "level_fs": later.factors.level_fs,
        "fair_share": later.factors.fair_share,
    })
}

fn print_columns([account, user, usage, level, factor]: [&str; 5]) {
    print(format!(
        "{account:<28} {user:<14} {usage:>14} {level:>10} {factor:>10}"
    ));
}
