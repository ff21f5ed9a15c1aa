//! What the reader has typed and chosen.

use super::calendar;
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::text::number;
use crate::widgets::Widget;
use crate::widgets::session::Tool;
use std::sync::Arc;

/// A field for one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Groups,
    Cores,
    Busy,
    Ran,
    Days,
    Ago,
    HalfLife,
    Period,
    Dampening,
    Rate,
    Added,
    Job,
}

impl Key {
    pub const ALL: [Self; 12] = [
        Self::Groups,
        Self::Cores,
        Self::Busy,
        Self::Ran,
        Self::Days,
        Self::Ago,
        Self::HalfLife,
        Self::Period,
        Self::Dampening,
        Self::Rate,
        Self::Added,
        Self::Job,
    ];

    /// In links and fences.
    pub fn name(self) -> &'static str {
        match self {
            Self::Groups => "groups",
            Self::Cores => "cores",
            Self::Busy => "busy",
            Self::Ran => "ran",
            Self::Days => "days",
            Self::Ago => "ago",
            Self::HalfLife => "half-life",
            Self::Period => "period",
            Self::Dampening => "dampening",
            Self::Rate => "rate",
            Self::Added => "added",
            Self::Job => "job",
        }
    }

    pub fn is_count(self) -> bool {
        matches!(self, Self::Groups | Self::Cores | Self::Ran | Self::Rate)
    }

    /// Whether it is one of the numbers that stand in for a paste.
    pub fn is_plain(self) -> bool {
        matches!(
            self,
            Self::Groups | Self::Cores | Self::Busy | Self::Ran | Self::Days | Self::Ago
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Numbers,
    Paste,
}

impl Source {
    pub const ALL: [Self; 2] = [Self::Numbers, Self::Paste];

    fn name(self) -> &'static str {
        match self {
            Self::Numbers => "numbers",
            Self::Paste => "paste",
        }
    }
}

#[derive(Clone)]
pub struct Form {
    pub source: Source,
    pub paste: Arc<str>,
    /// The number of the reader's own row of the paste.
    pub row: Option<usize>,
    pub search: String,
    /// The day for which a link's usage holds. `None` is today.
    pub as_of: Option<i64>,
    /// One for each `Key`. `None` follows the cluster's own starting value.
    typed: [Option<String>; Key::ALL.len()],
}

impl Form {
    pub fn typed(&self, key: Key) -> Option<&str> {
        self.typed.get(key as usize)?.as_deref()
    }

    pub fn set(&mut self, key: Key, text: String) {
        if let Some(typed) = self.typed.get_mut(key as usize) {
            *typed = Some(text);
        }
        if key.is_plain() {
            self.as_of = None;
        }
    }

    /// The reader's row stays chosen for as long as the paste names the same rows.
    pub fn set_paste(&mut self, text: &str) {
        if !names(text).eq(names(&self.paste)) {
            self.row = None;
            self.search.clear();
        }
        if text.trim() != self.paste.trim() {
            self.as_of = None;
        }
        self.paste = text.into();
    }

    /// `found` is the number of the best match. Without one, the row stays.
    pub fn set_search(&mut self, text: String, found: Option<usize>) {
        if !text.trim().is_empty() {
            self.row = found.or(self.row);
        }
        self.search = text;
    }
}

/// The words of a paste, without its figures.
fn names(paste: &str) -> impl Iterator<Item = &str> {
    let words = paste.split(|c: char| c == '|' || c.is_whitespace());
    words.filter(|word| !word.is_empty() && !word.contains('=') && number(word).is_none())
}

impl Tool for Form {
    const WIDGET: Widget = Widget::Calculator;

    fn read(fields: &State, _: &Policy, _: &mut Vec<String>) -> Self {
        let given = |name| fields.get(name).filter(|text| !text.trim().is_empty());
        let mut sources = Source::ALL.into_iter();
        let chosen = sources.find(|source| source.name() == fields.text("source"));
        let implied = given("paste").map_or(Source::Numbers, |_| Source::Paste);
        Self {
            source: chosen.unwrap_or(implied),
            paste: fields.text("paste").into(),
            row: fields.text("row").parse().ok(),
            search: fields.text("search").into(),
            as_of: calendar::from_iso(fields.text("asof")),
            typed: Key::ALL.map(|key| given(key.name()).map(String::from)),
        }
    }

    fn kept(&self) -> State {
        let mut state = State::default()
            .with("source", self.source.name())
            .with("paste", &self.paste)
            .with("search", &self.search);
        for key in Key::ALL {
            if let Some(text) = self.typed(key) {
                state.put(key.name(), text);
            }
        }
        if let Some(row) = self.row {
            state.put("row", &row.to_string());
        }
        if let Some(day) = self.as_of {
            state.put("asof", &calendar::iso(day));
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::units::Duration;

    #[test]
    fn a_choice_lasts_until_the_paste_has_other_rows() {
        let mut form = Form::read(
            &State::default(),
            &Policy::of_any_cluster(),
            &mut Vec::new(),
        );
        form.set_paste("lab|bob|1|50");
        form.set_search("bob".into(), Some(4));
        form.set_search("bobx".into(), None);
        form.set_paste("lab|bob|1|55\n");
        assert_eq!(form.row, Some(4));
        form.set_paste("lab|ann|1|50");
        assert_eq!((form.row, form.search.as_str()), (None, ""));
    }

    #[test]
    fn new_usage_counts_from_today_and_a_links_own_date_is_named() {
        let link = State::default().with("asof", "2027-01-01");
        let opened = Form::read(&link, &Policy::of_any_cluster(), &mut Vec::new());
        let after = |change: fn(&mut Form)| {
            let mut form = opened.clone();
            change(&mut form);
            calendar::Dates::new(form.as_of, calendar::from_iso("2027-02-01"))
                .when(Duration::days(10))
        };
        let from_today = "on 11 Feb 2027 (in 10 days)";
        assert_eq!(after(|form| form.set(Key::Ran, "5".into())), from_today);
        assert_eq!(after(|form| form.set_paste("root")), from_today);
        assert_eq!(
            after(|form| form.set(Key::Rate, "5".into())),
            "on 11 Jan 2027 (10 days after 1 Jan 2027)"
        );
    }
}
