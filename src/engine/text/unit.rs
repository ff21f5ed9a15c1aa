//! Amounts of what a centre bills in.

use super::decimal;

/// Each sign, with the other names under which a policy can give it.
const CURRENCIES: [(&str, &str); 4] = [
    ("€", "EUR euro euros"),
    ("$", "USD dollar dollars"),
    ("£", "GBP pound pounds"),
    ("CHF", "franc francs"),
];
/// `decimal` has no room for the hundredths of much more.
const LARGEST_SHOWN: f64 = 1e15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit<'a> {
    /// By its plural.
    Counted(&'a str),
    /// By its sign or code.
    Money(&'a str),
}

impl<'a> Unit<'a> {
    pub fn named(name: &'a str) -> Self {
        sign_of(name).map_or(Self::Counted(name), Self::Money)
    }

    pub fn currency(name: &'a str) -> Self {
        Self::Money(sign_of(name).unwrap_or(name))
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Counted(name) | Self::Money(name) => name,
        }
    }

    pub fn is_money(self) -> bool {
        matches!(self, Self::Money(_))
    }

    /// "1 core-hour", "8 core-hours", "€0.16".
    pub fn amount(self, value: f64) -> String {
        let figure = self.figure(value);
        match self {
            Self::Money(_) => figure,
            Self::Counted(name) if figure == "1" => {
                format!("1 {}", name.strip_suffix('s').unwrap_or(name))
            }
            Self::Counted(name) => format!("{figure} {name}"),
        }
    }

    /// "16 to 64 core-hours", or one amount if both read the same.
    pub fn range(self, least: f64, most: f64) -> String {
        let start = self.figure(least);
        if start == self.figure(most) {
            self.amount(most)
        } else {
            format!("{start} to {}", self.amount(most))
        }
    }

    /// For where the unit has just been named. Money always has its sign.
    pub fn figure(self, value: f64) -> String {
        if value > LARGEST_SHOWN {
            return format!("over {}", self.figure(LARGEST_SHOWN));
        }
        let digits = decimal(value, places(value));
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let whole = in_thousands(whole);
        match self {
            Self::Counted(_) if fraction.is_empty() => whole,
            Self::Counted(_) => format!("{whole}.{fraction}"),
            Self::Money(sign) => {
                let is_code = sign.ends_with(|c: char| c.is_ascii_alphabetic());
                let gap = if is_code { " " } else { "" };
                format!("{sign}{gap}{whole}.{fraction:0<2}")
            }
        }
    }
}

fn sign_of(name: &str) -> Option<&'static str> {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    let mut currencies = CURRENCIES.into_iter();
    let found = currencies.find(|(sign, names)| is_it(sign) || names.split(' ').any(is_it));
    found.map(|(sign, _)| sign)
}

/// A small amount gets more decimals, so that it does not read as nothing.
fn places(value: f64) -> u32 {
    if value >= 0.1 {
        2
    } else if value >= 0.001 {
        4
    } else {
        8
    }
}

fn in_thousands(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
