//! Slurm's lists of host names.

use crate::engine::request::hosts;
use std::fmt;

pub const MOST_HOSTS: usize = 500_000;
const LONGEST_NAME: usize = 64;

#[derive(Debug)]
pub enum HostListError {
    Malformed,
    TooLarge,
}

impl fmt::Display for HostListError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("a host range is not of the form `name[1-4,7]`"),
            Self::TooLarge => write!(
                f,
                "a host list is beyond the limit of {MOST_HOSTS} hosts \
                 with names of {LONGEST_NAME} characters"
            ),
        }
    }
}

/// The hosts of a list such as `a[01-03,7]x,b`.
pub fn expand_hosts(list: &str) -> Result<Vec<String>, HostListError> {
    let mut all = Vec::new();
    for pattern in hosts::patterns(list) {
        let mut pieces = pattern.split('[');
        let mut hosts = vec![pieces.next().unwrap_or_default().to_owned()];
        for piece in pieces {
            hosts = continued(&hosts, piece, MOST_HOSTS.saturating_sub(all.len()))?;
        }
        all.append(&mut hosts);
    }
    Ok(all)
}

/// Every way to continue the stems with a piece such as `01-03,7]x`, if there are at most `room`.
fn continued(stems: &[String], piece: &str, room: usize) -> Result<Vec<String>, HostListError> {
    let (ranges, after) = piece.split_once(']').ok_or(HostListError::Malformed)?;
    let stem_length = stems.first().map_or(0, String::len);
    let mut hosts = Vec::new();
    for range in ranges.split(',') {
        let Range { first, last, width } = Range::parse(range).ok_or(HostListError::Malformed)?;
        let added = stems.len() * ((last - first) as usize + 1);
        if hosts.len() + added > room || stem_length + width + after.len() > LONGEST_NAME {
            return Err(HostListError::TooLarge);
        }
        for stem in stems {
            for number in first..=last {
                hosts.push(format!("{stem}{number:0width$}{after}"));
            }
        }
    }
    Ok(hosts)
}

/// `01-03`, or one number.
struct Range {
    first: u32,
    last: u32,
    /// Shorter numbers get zeros in front.
    width: usize,
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        let range = Self {
            first: low.parse().ok()?,
            last: high.parse().ok()?,
            width: low.len(),
        };
        (range.first <= range.last).then_some(range)
    }
}
