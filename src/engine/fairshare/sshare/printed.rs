//! The figures that Slurm prints beside the raw ones, and what they imply of each other.

use super::SshareError;
use crate::engine::policy::Algorithm;
use crate::engine::table::{Column, Row};
use crate::engine::text::number;

/// Slurm prints six decimals.
pub const LAST_DIGIT: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
pub struct Printed {
    /// Among siblings in Fair Tree, and otherwise of the cluster.
    pub share: Option<f64>,
    pub norm_usage: Option<f64>,
    /// Of the same whole as `share`.
    pub effective_usage: Option<f64>,
    pub fair_share: Option<f64>,
    pub level_fs: Option<f64>,
}

impl Printed {
    pub fn read(cells: &Row) -> Result<Self, SshareError> {
        Ok(Self {
            share: figure(cells, Column::NormShares)?,
            norm_usage: figure(cells, Column::NormUsage)?,
            effective_usage: figure(cells, Column::EffectiveUsage)?,
            fair_share: figure(cells, Column::FairShare)?,
            level_fs: figure(cells, Column::LevelFs)?,
        })
    }

    /// Fills in what follows from the rest.
    pub fn complete(&mut self, algorithm: Algorithm, dampening: f64) {
        if algorithm != Algorithm::FairTree {
            self.level_fs = None;
            let factor = self.fair_share.filter(|&factor| factor > 0.0);
            let from_factor = factor
                .zip(self.share)
                .map(|(factor, share)| factor.log2().abs() * dampening * share);
            self.effective_usage = self.effective_usage.or(from_factor);
            return;
        }
        if self.level_fs == Some(0.0) {
            self.share = self.share.or(Some(0.0));
        }
        let Some(level) = self.level_fs.filter(|&level| level > 0.0) else {
            return;
        };
        match self.share {
            // Of two small figures, LevelFS keeps the ratio best.
            Some(share) if share > 0.0 => self.effective_usage = Some(share / level),
            None if level.is_finite() => {
                self.share = self.effective_usage.map(|usage| usage * level)
            }
            _ => self.effective_usage = self.effective_usage.or(level.is_infinite().then_some(0.0)),
        }
    }

    /// Usage as a multiple of the share.
    pub fn standing(self) -> Option<f64> {
        Some(self.effective_usage? / self.share.filter(|&share| share > 0.0)?)
    }
}

fn figure(cells: &Row, column: Column) -> Result<Option<f64>, SshareError> {
    let cell = cells.cell(column);
    // None of these has a thousands separator, so a comma is a spreadsheet's decimal mark.
    let text = cell.to_ascii_lowercase().replace(',', ".");
    let value = match text.as_str() {
        "" | "nan" | "-nan" => return Ok(None),
        "inf" if column == Column::LevelFs => Some(f64::INFINITY),
        _ => scientific(&text),
    };
    value.map(Some).ok_or_else(|| SshareError::NotAFigure {
        line: cells.line,
        column,
        cell: cell.into(),
    })
}

/// Slurm gives an exponent to a figure that is too wide for its column.
fn scientific(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let value = number(digits)? * 10_f64.powi(exponent.parse::<i16>().ok()?.into());
    value.is_finite().then_some(value)
}
