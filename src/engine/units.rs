//! Durations, memory sizes and Slurm releases.

use super::text::{counted, decimal, is_letter, number};
use std::fmt;

/// Whole seconds, or no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(pub u64);

impl Duration {
    pub const UNLIMITED: Self = Self(u64::MAX);

    pub const fn minutes(count: u64) -> Self {
        Self(count.saturating_mul(60))
    }

    pub const fn days(count: u64) -> Self {
        Self(count.saturating_mul(86_400))
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64
    }

    pub fn hours(self) -> f64 {
        self.seconds() / 3600.0
    }

    /// Slurm's grammar: `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
    pub fn from_slurm(text: &str) -> Option<Self> {
        if text == "-1"
            || text.eq_ignore_ascii_case("infinite")
            || text.eq_ignore_ascii_case("unlimited")
        {
            return Some(Self::UNLIMITED);
        }
        let field = |digits: &str| {
            digits
                .bytes()
                .all(|b| b.is_ascii_digit())
                .then(|| digits.parse::<u32>().ok())?
                .map(u64::from)
        };
        let (days, clock) = match text.split_once('-') {
            Some((days, "")) => (Some(field(days)?), "0"),
            Some((days, clock)) => (Some(field(days)?), clock),
            None => (None, text),
        };
        let fields: Vec<u64> = clock.split(':').map(field).collect::<Option<_>>()?;
        let scales: &[u64] = match (days, fields.len()) {
            (_, 4..) => return None,
            (None, 1 | 2) => &[60, 1],
            _ => &[3600, 60, 1],
        };
        Some(Self(
            days.unwrap_or(0) * 86_400
                + fields
                    .iter()
                    .zip(scales)
                    .map(|(field, scale)| field * scale)
                    .sum::<u64>(),
        ))
    }

    /// Numbers with units: `90s`, `1.5h`, `7 days`, `1h30m`.
    pub fn from_words(text: &str) -> Option<Self> {
        let (mut rest, mut total) = (text.trim(), None);
        while !rest.is_empty() {
            let (amount, tail) = rest.split_at_checked(rest.find(is_letter)?)?;
            let (unit, tail) =
                tail.split_at_checked(tail.find(|c: char| !is_letter(c)).unwrap_or(tail.len()))?;
            let scale = match unit.to_ascii_lowercase().as_str() {
                "s" | "sec" | "second" | "seconds" => 1.0,
                "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
                "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
                "d" | "day" | "days" => 86_400.0,
                "w" | "week" | "weeks" => 604_800.0,
                _ => return None,
            };
            total = Some(total.unwrap_or(0.0) + number(amount.trim_end_matches('.'))? * scale);
            rest = tail;
        }
        total
            .filter(|&seconds| seconds < 1e12)
            .map(|seconds| Self(seconds.round() as u64))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::from_slurm(text.trim()).or_else(|| Self::from_words(text))
    }

    /// A job's time limit: rounded up to minutes, and zero means none.
    pub fn as_limit(self) -> Self {
        if self.0 == 0 {
            Self::UNLIMITED
        } else {
            Self::minutes(self.0.div_ceil(60))
        }
    }

    pub fn in_words(self) -> String {
        if self == Self::UNLIMITED {
            return "unlimited".into();
        }
        let parts = [
            (self.0 / 86_400, "day"),
            (self.0 / 3600 % 24, "hour"),
            (self.0 / 60 % 60, "minute"),
            (self.0 % 60, "second"),
        ];
        let words: Vec<String> = parts
            .iter()
            .filter(|part| part.0 > 0)
            .map(|&(count, unit)| counted(count, unit))
            .collect();
        if words.is_empty() {
            "0 seconds".into()
        } else {
            words.join(" ")
        }
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::UNLIMITED {
            return f.write_str("UNLIMITED");
        }
        if self.0 >= 86_400 {
            write!(f, "{}-", self.0 / 86_400)?;
        }
        write!(
            f,
            "{:02}:{:02}:{:02}",
            self.0 / 3600 % 24,
            self.0 / 60 % 60,
            self.0 % 60
        )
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
        let (digits, unit) = text.split_at_checked(
            text.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(text.len()),
        )?;
        let amount: u64 = digits.parse().ok()?;
        let mib = match unit.to_ascii_uppercase().as_str() {
            "K" | "KB" => amount.div_ceil(1024),
            "" | "M" | "MB" => amount,
            "G" | "GB" => amount.checked_mul(1 << 10)?,
            "T" | "TB" => amount.checked_mul(1 << 20)?,
            _ => return None,
        };
        Some(Self(mib))
    }

    /// Also fractions and spellings that sbatch refuses, in MiB: `1.5G`, `16 GiB`.
    pub fn fractional(text: &str) -> Option<f64> {
        let (amount, unit) = text.split_at_checked(text.find(is_letter).unwrap_or(text.len()))?;
        let scale = match unit
            .trim()
            .to_ascii_uppercase()
            .trim_end_matches('B')
            .trim_end_matches('I')
        {
            "K" => 1.0 / 1024.0,
            "M" => 1.0,
            "" if unit.is_empty() => 1.0,
            "G" => 1024.0,
            "T" => 1024.0 * 1024.0,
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
        self.0 as f64 / 1024.0
    }

    pub fn in_words(self) -> String {
        if self.0 < 1024 || (self.0 < 10_240 && !self.0.is_multiple_of(512)) {
            format!("{} MiB", self.0)
        } else {
            format!("{} GiB", decimal(self.gib(), 1))
        }
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 > 0 && self.0.is_multiple_of(1024) {
            write!(f, "{}G", self.0 / 1024)
        } else {
            write!(f, "{}M", self.0)
        }
    }
}

/// A Slurm release: year and month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    pub const NEWEST: Self = Self(26, 5);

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
                Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom(concat!("expected ", $expected)))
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
