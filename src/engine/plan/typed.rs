//! Amounts and names as people type them.

use super::wish::Quantity;
use crate::engine::limits;
use crate::engine::text::{is_in, is_letter, number, split_while};
use crate::engine::units::{Duration, GIB, Memory};

const MOST_PIECES: u64 = 1_000_000;
const MOST_MIB: u64 = 1 << 30;
const MOST_MINUTES: u64 = 10 * 366 * 24 * 60;
/// Up to here, a size without a unit is more likely meant as gigabytes.
const TINY_MIB: u64 = 256;
const LONGEST_ACCOUNT: usize = 64;
/// A longer text is more than a list of needs.
const LONGEST_SENTENCE: usize = 400;
const SMALL_NUMBERS: [&str; 13] = [
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

/// What a number without a unit means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Units {
    /// Minutes and MiB.
    Slurm,
    /// Hours and GiB, as the form's labels say.
    Everyday,
}

impl Quantity {
    /// The error says what to type instead.
    pub fn read(self, text: &str, units: Units) -> Result<u64, &'static str> {
        let text = &with_decimal_point(text.trim());
        let (amount, most) = match self {
            Self::Memory => (memory(text, units)?, MOST_MIB),
            Self::Time => (minutes(text, units)?, MOST_MINUTES),
            _ => (count(self, text)?, MOST_PIECES),
        };
        match amount {
            0 if self != Self::Gpus => Err("Ask for more than nothing."),
            _ if amount > most => Err("No cluster has this much. Ask for less."),
            _ => Ok(amount),
        }
    }

    /// The form that `read` takes in everyday units, and that reads well beside the form's label.
    pub fn written(self, amount: u64) -> String {
        let (step, small_unit) = match self {
            Self::Memory => (GIB, " MB"),
            Self::Time => (60, " min"),
            _ => (1, ""),
        };
        if amount.is_multiple_of(step) {
            (amount / step).to_string()
        } else {
            format!("{amount}{small_unit}")
        }
    }

    fn of_unit(word: &str) -> Option<Self> {
        let singular = word.strip_suffix('s').unwrap_or(word);
        if is_in(singular, &["core", "cpu", "thread", "rank", "processor"]) {
            Some(Self::Cpus)
        } else if singular == "gpu" {
            Some(Self::Gpus)
        } else if is_in(word, &["g", "gb", "gib", "mb", "mib", "t", "tb", "tib"]) {
            Some(Self::Memory)
        } else {
            Duration::from_words(&format!("1{word}")).map(|_| Self::Time)
        }
    }
}

/// `1,5` is one and a half, but `1,500` could be either, and stays unreadable.
fn with_decimal_point(text: &str) -> String {
    let fraction = text
        .split_once(',')
        .map(|(_, rest)| split_while(rest, |c| c.is_ascii_digit()).0);
    match fraction.map(str::len) {
        Some(1 | 2) => text.replacen(',', ".", 1),
        _ => text.into(),
    }
}

fn count(quantity: Quantity, text: &str) -> Result<u64, &'static str> {
    let (digits, unit) = split_while(text, |c| c.is_ascii_digit());
    let unit = unit.trim().to_ascii_lowercase();
    let is_own_unit = unit.is_empty()
        || Quantity::of_unit(&unit) == Some(quantity)
        || quantity.name().starts_with(&unit);
    match digits.parse() {
        Ok(count) if is_own_unit => Ok(count),
        Err(_) if is_own_unit && !digits.is_empty() => Ok(u64::MAX),
        _ => Err("Give a whole number, such as `4`."),
    }
}

fn memory(text: &str, units: Units) -> Result<u64, &'static str> {
    let size = match (number(text), units) {
        (Some(_), Units::Everyday) => Memory::parse(&format!("{text}G")),
        (Some(mib), Units::Slurm) if mib > 0.0 && mib <= TINY_MIB as f64 => {
            return Err("Without a unit, Slurm reads megabytes. Add `G` or `M`.");
        }
        _ => Memory::parse(text),
    };
    let size = size.ok_or("Give a size, such as `64G`, `1.5G` or `500M`.")?;
    Ok(size.0)
}

fn minutes(text: &str, units: Units) -> Result<u64, &'static str> {
    let has_one_colon = text.matches(':').count() == 1 && !text.contains('-');
    if has_one_colon {
        return Err("With one colon, this could be hours or minutes. Write `10h` or `90min`.");
    }
    let time = match (number(text), units) {
        (Some(_), Units::Everyday) => Duration::from_words(&format!("{text}h")),
        _ => Duration::parse(text),
    };
    let time = time.filter(|&time| time != Duration::UNLIMITED);
    let time = time.ok_or("Give a time, such as `90min`, `10h` or `2d`.")?;
    Ok(time.0.div_ceil(60))
}

/// `None` for an empty text. The name goes into a script, so it may hold nothing that a shell would read.
pub fn account(text: &str) -> Result<Option<String>, &'static str> {
    let name = text.trim();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '@');
    if name.len() > LONGEST_ACCOUNT || name.starts_with('-') || !name.chars().all(is_plain) {
        return Err("Give one name, without spaces. `sshare -U` lists yours.");
    }
    Ok((!name.is_empty()).then(|| name.to_ascii_lowercase()))
}

/// With plain line ends, and no blank lines around it.
pub fn command(text: &str) -> Result<String, &'static str> {
    if text.len() > limits::COMMAND_BYTES {
        return Err("The command is longer than 16 KiB. Put it in a file, and name that here.");
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.trim().into())
}

/// The amounts in a text such as "8 cores, 64 GB, 10 hours, one GPU". Each comes once.
pub fn in_sentence(text: &str) -> Vec<(Quantity, u64)> {
    if text.len() > LONGEST_SENTENCE {
        return Vec::new();
    }
    let text = text.to_ascii_lowercase();
    let mut words = Vec::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.') {
        let (digits, letters) = split_while(word.trim_end_matches('.'), |c| !is_letter(c));
        words.extend([digits, letters].into_iter().filter(|it| !it.is_empty()));
    }
    let mut found: Vec<(Quantity, u64)> = Vec::new();
    for (count, unit) in words.iter().zip(words.iter().skip(1)) {
        let Some((quantity, amount)) = amount_of(count, unit) else {
            continue;
        };
        match found.iter_mut().find(|(known, _)| *known == quantity) {
            // "1 day 12 hours".
            Some((Quantity::Time, minutes)) => *minutes += amount,
            Some(_) => {}
            None => found.push((quantity, amount)),
        }
    }
    found
}

fn amount_of(count: &str, unit: &str) -> Option<(Quantity, u64)> {
    let quantity = Quantity::of_unit(unit)?;
    let count = match SMALL_NUMBERS.iter().position(|&word| word == count) {
        Some(small) => small.to_string(),
        None if is_in(count, &["a", "an"]) => "1".into(),
        None => count.into(),
    };
    let amount = quantity.read(&format!("{count}{unit}"), Units::Everyday);
    Some((quantity, amount.ok()?))
}
