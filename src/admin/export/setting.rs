//! `Key=value`, as slurm.conf and sacctmgr both write it.

use super::sheet::Sheet;
use crate::engine::policy::Figure;
use crate::engine::text::{code, listed};
use crate::engine::units::Memory;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: &'static str,
    pub value: String,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub firm: Vec<Setting>,
    /// These only ever become comments.
    pub illustrative: Vec<Setting>,
}

impl Settings {
    pub fn set(&mut self, key: &'static str, value: impl ToString) {
        self.figure(key, Some(Figure::published(value)));
    }

    pub fn optional(&mut self, key: &'static str, value: Option<impl ToString>) {
        self.figure(key, value.map(Figure::published));
    }

    pub fn figure(&mut self, key: &'static str, figure: Option<Figure<impl ToString>>) {
        let Some(figure) = figure else { return };
        let value = figure.value.to_string();
        if figure.is_illustrative() {
            self.illustrative.push(Setting { key, value });
        } else {
            self.firm.push(Setting { key, value });
        }
    }

    /// slurm.conf takes sizes in MiB, without a unit.
    pub fn size(&mut self, key: &'static str, size: Option<Figure<Memory>>) {
        self.figure(key, size.map(|size| size.map(|size| size.0)));
    }

    /// Nothing is set if the list is empty.
    pub fn list(&mut self, key: &'static str, items: impl IntoIterator<Item = impl ToString>) {
        let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
        self.optional(key, (!items.is_empty()).then(|| items.join(",")));
    }

    pub fn comment_on_illustrative(&self, sheet: &mut Sheet) {
        if !self.illustrative.is_empty() {
            let settings = joined(&self.illustrative);
            sheet.comment(format!("Illustrative, so not set: {settings}"));
        }
    }
}

pub fn joined(settings: &[Setting]) -> String {
    let words: Vec<String> = settings.iter().map(Setting::to_string).collect();
    words.join(" ")
}

/// What to say of an `unchecked` list. `holder` starts the sentence.
pub fn unchecked(holder: &str, names: &[String]) -> Option<String> {
    let names: Vec<String> = names.iter().map(|name| code(name)).collect();
    (!names.is_empty()).then(|| {
        format!(
            "{holder} lists {} as `unchecked`. The policy has no values for that, so keep your own.",
            listed(&names, "and")
        )
    })
}
