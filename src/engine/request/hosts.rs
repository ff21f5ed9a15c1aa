//! Lists of hosts, such as `a[1-3,7],b`.

use super::values::{COUNTS, whole};
use crate::engine::text::before;

/// Splits a list at the commas and spaces outside brackets.
pub fn patterns(list: &str) -> impl Iterator<Item = &str> {
    let mut in_brackets = false;
    let separates = move |c| {
        match c {
            '[' => in_brackets = true,
            ']' => in_brackets = false,
            _ => {}
        }
        !in_brackets && matches!(c, ',' | ' ')
    };
    list.split(separates).filter(|pattern| !pattern.is_empty())
}

/// The number of hosts in a list. A file name gives none.
pub fn count(list: &str) -> Option<u64> {
    if list.contains('/') {
        return None;
    }
    let mut hosts = 0_u64;
    for pattern in patterns(list) {
        hosts = hosts.checked_add(count_in_pattern(pattern)?)?;
    }
    COUNTS.contains(&hosts).then_some(hosts)
}

fn count_in_pattern(pattern: &str) -> Option<u64> {
    let mut hosts = 1_u64;
    for bracket in pattern.split('[').skip(1) {
        let mut numbers = 0_u64;
        for range in before(bracket, ']').split(',') {
            numbers = numbers.checked_add(count_in_range(range)?)?;
        }
        hosts = hosts.checked_mul(numbers)?;
    }
    Some(hosts)
}

fn count_in_range(range: &str) -> Option<u64> {
    match range.split_once('-') {
        Some((low, high)) => whole(high)?.checked_sub(whole(low)?)?.checked_add(1),
        None => Some(1),
    }
}
