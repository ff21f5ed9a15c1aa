//! Limits as `sacctmgr` prints them: `cpu=4,mem=8G,gres/gpu=2`.

use super::{Figure, Limits};
use crate::engine::text::{code, number};
use crate::engine::units::Memory;
use std::fmt;

const MIB_IN_A_PIB: f64 = (1_u64 << 30) as f64;

/// An entry that is not a resource with an amount.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TresError {
    pub entry: String,
}

impl fmt::Display for TresError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entry = code(&self.entry);
        write!(
            f,
            "{entry} is not a resource with an amount, such as `cpu=4`"
        )
    }
}

impl std::error::Error for TresError {}

impl Limits {
    /// An empty text sets no limit. Sizes in `other`, such as `gres/gpumem`, are in MiB.
    pub fn from_tres(text: &str) -> Result<Self, TresError> {
        let mut limits = Self::default();
        let entries = text.split(',').map(str::trim);
        for entry in entries.filter(|entry| !entry.is_empty()) {
            limits.take(entry).ok_or_else(|| TresError {
                entry: entry.into(),
            })?;
        }
        Ok(limits)
    }

    fn take(&mut self, entry: &str) -> Option<()> {
        let (name, amount) = entry.split_once('=')?;
        let name = resource_name(name.trim())?;
        let amount = amount.trim();
        if amount == "-1" || amount.eq_ignore_ascii_case("none") {
            return Some(());
        }
        let is_size = name == "mem" || name == "gres/gpumem" || name.starts_with("bb/");
        let amount = if is_size {
            mebibytes(amount)?
        } else {
            amount.parse().ok()?
        };
        let figure = Some(Figure::published(amount));
        match name.as_str() {
            "cpu" => self.cpus = figure,
            "mem" => self.memory = Some(Figure::published(Memory(amount))),
            "node" => self.nodes = figure,
            "billing" => self.billing = figure,
            "gres/gpu" => self.gpus = figure,
            _ => {
                self.other.insert(name, amount);
            }
        }
        Some(())
    }
}

/// In lower case, but for what a site has named: a GPU's type or a licence.
fn resource_name(written: &str) -> Option<String> {
    if written.is_empty() || written.contains(char::is_whitespace) {
        return None;
    }
    let lower = written.to_ascii_lowercase();
    let fixed = if lower.starts_with("gres/gpu") {
        lower.find(':')
    } else {
        lower.find('/')
    };
    let fixed = fixed.unwrap_or(lower.len());
    Some([lower.get(..fixed)?, written.get(fixed..)?].concat())
}

fn mebibytes(size: &str) -> Option<u64> {
    // Limits on memory times minutes reach a unit that no job's memory does.
    let mib = match size.strip_suffix(['P', 'p']) {
        Some(pebibytes) => number(pebibytes)? * MIB_IN_A_PIB,
        None => Memory::fractional(size)?,
    };
    Some(mib.round() as u64)
}
