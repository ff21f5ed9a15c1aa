//! Durations, memory sizes and Slurm releases.

use super::text::{counted, decimal, is_letter, number, split_while};
use std::fmt;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const WEEK: u64 = 7 * DAY;

/// In MiB.
pub const GIB: u64 = 1024;
const TIB: u64 = 1024 * GIB;

/// Whole seconds, or no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(pub u64);

impl Duration {
    pub const UNLIMITED: Self = Self(u64::MAX);

    pub const fn minutes(count: u64) -> Self {
        Self(count.saturating_mul(MINUTE))
    }

    pub const fn days(count: u64) -> Self {
        Self(count.saturating_mul(DAY))
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64
    }

    pub fn hours(self) -> f64 {
        self.seconds() / HOUR as f64
    }

    /// Slurm's grammar: `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
    pub fn from_slurm(text: &str) -> Option<Self> {
        if text == "-1"
            || text.eq_ignore_ascii_case("infinite")
            || text.eq_ignore_ascii_case("unlimited")
        {
            return Some(Self::UNLIMITED);
        }
        let (days, clock) = match text.split_once('-') {
            Some((days, "")) => (Some(time_field(days)?), "0"),
            Some((days, clock)) => (Some(time_field(days)?), clock),
            None => (None, text),
        };
        let fields: Vec<u64> = clock.split(':').map(time_field).collect::<Option<_>>()?;
        let scales: &[u64] = match (days, fields.len()) {
            (_, 4..) => return None,
            (None, 1 | 2) => &[MINUTE, 1],
            _ => &[HOUR, MINUTE, 1],
        };
        let mut seconds = days.unwrap_or(0) * DAY;
        for (field, scale) in fields.iter().zip(scales) {
            seconds += field * scale;
        }
        Some(Self(seconds))
    }

    /// Numbers with units: `90s`, `1.5h`, `7 days`, `1h30m`.
    pub fn from_words(text: &str) -> Option<Self> {
        const MOST_SECONDS: f64 = 1e12;
        let mut rest = text.trim();
        if rest.is_empty() {
            return None;
        }
        let mut seconds = 0.0;
        while !rest.is_empty() {
            let (amount, tail) = split_while(rest, |c| !is_letter(c));
            let (unit, tail) = split_while(tail, is_letter);
            let scale = match unit.to_ascii_lowercase().as_str() {
                "s" | "sec" | "second" | "seconds" => 1,
                "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
                "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
                "d" | "day" | "days" => DAY,
                "w" | "week" | "weeks" => WEEK,
                _ => return None,
            };
            seconds += number(amount.trim_end_matches('.'))? * scale as f64;
            rest = tail;
        }
        (seconds < MOST_SECONDS).then(|| Self(seconds.round() as u64))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::from_slurm(text.trim()).or_else(|| Self::from_words(text))
    }

    /// A job's time limit: rounded up to minutes, and zero means none.
    pub fn as_limit(self) -> Self {
        if self.0 == 0 {
            Self::UNLIMITED
        } else {
            Self::minutes(self.0.div_ceil(MINUTE))
        }
    }

    pub fn in_words(self) -> String {
        if self == Self::UNLIMITED {
            return "unlimited".into();
        }
        let mut words = Vec::new();
        let mut rest = self.0;
        for (length, unit) in [
            (DAY, "day"),
            (HOUR, "hour"),
            (MINUTE, "minute"),
            (1, "second"),
        ] {
            if rest >= length {
                words.push(counted(rest / length, unit));
            }
            rest %= length;
        }
        if words.is_empty() {
            return "0 seconds".into();
        }
        words.join(" ")
    }
}

/// Digits alone, with no sign.
fn time_field(digits: &str) -> Option<u64> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse::<u32>().ok().map(u64::from)
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::UNLIMITED {
            return f.write_str("UNLIMITED");
        }
        if self.0 >= DAY {
            write!(f, "{}-", self.0 / DAY)?;
        }
        let hours = self.0 % DAY / HOUR;
        let minutes = self.0 % HOUR / MINUTE;
        let seconds = self.0 % MINUTE;
        write!(f, "{hours:02}:{minutes:02}:{seconds:02}")
    }
}

/// Mebibytes, which Slurm calls MB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(pub u64);

impl Memory {
    /// A whole number with an optional K, M, G or T, and an optional B after that.
    pub fn from_slurm(text: &str) -> Option<Self> {
        let text = text.trim_ascii_start();
        let text = text.strip_prefix('+').unwrap_or(text);
        let (digits, unit) = split_while(text, |c| c.is_ascii_digit());
        let amount: u64 = digits.parse().ok()?;
        let mib = match unit.to_ascii_uppercase().as_str() {
            "K" | "KB" => amount.div_ceil(1024),
            "" | "M" | "MB" => amount,
            "G" | "GB" => amount.checked_mul(GIB)?,
            "T" | "TB" => amount.checked_mul(TIB)?,
            _ => return None,
        };
        Some(Self(mib))
    }

    /// Also fractions and spellings that sbatch refuses, in MiB: `1.5G`, `16 GiB`.
    pub fn fractional(text: &str) -> Option<f64> {
        let (amount, unit) = split_while(text, |c| !is_letter(c));
        let capitals = unit.trim().to_ascii_uppercase();
        let scale = match capitals.trim_end_matches('B').trim_end_matches('I') {
            "K" => 1.0 / 1024.0,
            "M" => 1.0,
            "" if unit.is_empty() => 1.0,
            "G" => GIB as f64,
            "T" => TIB as f64,
            _ => return None,
        };
        Some(number(amount.trim_end_matches('.'))? * scale)
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::fractional(text).map(|mib| Self(mib.ceil() as u64))
    }

    pub fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }

    pub fn gib(self) -> f64 {
        self.0 as f64 / GIB as f64
    }

    pub fn in_words(self) -> String {
        let rounding_would_show = self.0 < 10 * GIB && !self.0.is_multiple_of(GIB / 2);
        if self.0 < GIB || rounding_would_show {
            format!("{} MiB", self.0)
        } else {
            format!("{} GiB", decimal(self.gib(), 1))
        }
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 > 0 && self.0.is_multiple_of(GIB) {
            write!(f, "{}G", self.0 / GIB)
        } else {
            write!(f, "{}M", self.0)
        }
    }
}

/// A Slurm release: year and month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    pub const OLDEST: Self = Self(22, 5);
    pub const NEWEST: Self = Self(26, 5);
    /// The releases that the checker knows, in order.
    pub const ALL: [Self; 8] = [
        Self::OLDEST,
        Self(23, 2),
        Self(23, 11),
        Self(24, 5),
        Self(24, 11),
        Self(25, 5),
        Self(25, 11),
        Self::NEWEST,
    ];

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('.').map(str::parse);
        Some(Self(parts.next()?.ok()?, parts.next()?.ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:02}", self.0, self.1)
    }
}

/// Stores a unit as the text that an admin would write.
macro_rules! stored_as_text {
    ($unit:ident, $expected:literal) => {
        impl serde::Serialize for $unit {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.to_string())
            }
        }

        impl<'de> serde::Deserialize<'de> for $unit {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                let expected = concat!("expected ", $expected);
                Self::parse(&text).ok_or_else(|| serde::de::Error::custom(expected))
            }
        }

        #[cfg(not(target_arch = "wasm32"))]
        impl schemars::JsonSchema for $unit {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($unit).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "description": $expected })
            }
        }
    };
}

stored_as_text!(
    Duration,
    "a duration such as \"02:00:00\", \"7-0\", \"90s\" or \"unlimited\""
);
stored_as_text!(Memory, "a size such as \"5000M\" or \"192G\"");
stored_as_text!(Version, "a Slurm release such as \"24.11\"");
