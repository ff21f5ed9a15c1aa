//! Days since 1970 as dates. A date library would be a tenth of the download.

use crate::engine::text::{counted, decimal};
use crate::engine::units::Duration;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// The first days of the months from January 1970 on, with their year and month.
fn months() -> impl Iterator<Item = (i64, i64, usize)> {
    (1970..2400)
        .flat_map(|year| (0..12).map(move |month| (year, month)))
        .scan(0, |next, (year, month)| {
            let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let first = *next;
            *next += match month {
                1 => 28 + i64::from(leap),
                3 | 5 | 8 | 10 => 30,
                _ => 31,
            };
            Some((first, year, month))
        })
}

fn civil(day: i64) -> (i64, usize, i64) {
    let (first, year, month) = months()
        .take_while(|&(first, ..)| first <= day)
        .last()
        .unwrap_or((day, 1970, 0));
    (year, month, day - first + 1)
}

pub fn iso(day: i64) -> String {
    let (year, month, date) = civil(day);
    format!("{year}-{:02}-{date:02}", month + 1)
}

pub fn from_iso(text: &str) -> Option<i64> {
    let mut parts = text
        .split('-')
        .map(|part| part.parse::<u16>().ok().map(i64::from));
    let (year, month, date) = (parts.next()??, parts.next()??, parts.next()??);
    months()
        .find(|entry| entry.1 == year && entry.2 as i64 + 1 == month)
        .map(|(first, ..)| first + date - 1)
}

pub fn short(day: i64) -> String {
    let (_, month, date) = civil(day);
    format!("{date} {}", MONTHS.get(month).unwrap_or(&""))
}

pub fn long(day: i64) -> String {
    format!("{} {}", short(day), civil(day).0)
}

/// Names the moments of a forecast.
#[derive(Clone, Copy)]
pub struct Dates {
    /// `None` until there is a clock.
    start: Option<i64>,
    today: Option<i64>,
}

impl Dates {
    /// Dates further off than this would only feign precision.
    const MOST_DAYS: f64 = 36_500.0;

    pub fn new(as_of: Option<i64>, today: Option<i64>) -> Self {
        Self {
            start: as_of.or(today),
            today,
        }
    }

    /// The day from which the forecast counts, if that is not today.
    pub fn other_start(self) -> Option<i64> {
        self.start
            .filter(|&start| self.today.is_some_and(|today| today != start))
    }

    pub fn day(self, days: f64) -> String {
        let days = days.round() as i64;
        match self.start {
            Some(start) => short(start + days),
            None => format!("Day {days}"),
        }
    }

    /// "on 13 Jan 2027 (in 12.7 days)".
    pub fn when(self, time: Duration) -> String {
        let days = time.hours() / 24.0;
        let span = match decimal(days, 1) {
            _ if time.hours() < 1.0 => counted(time.0.div_ceil(60), "minute"),
            _ if days < 1.0 => counted(time.hours().round() as u64, "hour"),
            figure if figure == "1" => "1 day".into(),
            figure => format!("{figure} days"),
        };
        let span = match self.other_start() {
            Some(start) => format!("{span} after {}", long(start)),
            None => format!("in {span}"),
        };
        match self.start.filter(|_| days < Self::MOST_DAYS) {
            Some(start) => format!("on {} ({span})", long(start + days.round() as i64)),
            None => span,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_known_days() {
        // `date -ud 2028-02-29 +%s` divided by 86400.
        assert_eq!(super::from_iso("2028-02-29"), Some(21_243));
        assert_eq!(super::long(21_244), "1 Mar 2028");
        assert_eq!(super::iso(0), "1970-01-01");
    }
}
