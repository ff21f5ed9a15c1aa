//! Slurm's lists of host names.

use crate::engine::request::hosts;

pub const MOST_HOSTS: usize = 500_000;

/// The hosts of a list such as `a[01-03,7]x,b`.
pub fn expand_hosts(list: &str) -> Result<Vec<String>, String> {
    let mut all = Vec::new();
    for pattern in hosts::patterns(list) {
        let mut pieces = pattern.split('[');
        let mut hosts = vec![pieces.next().unwrap_or_default().to_owned()];
        for piece in pieces {
            let malformed = || "a host range is not of the form `name[1-4,7]`".to_owned();
            let (ranges, after) = piece.split_once(']').ok_or_else(malformed)?;
            let mut longer = Vec::new();
            for range in ranges.split(',') {
                let (low, high) = range.split_once('-').unwrap_or((range, range));
                let (first, last): (u32, u32) = low
                    .parse()
                    .ok()
                    .zip(high.parse().ok())
                    .filter(|(first, last)| first <= last)
                    .ok_or_else(malformed)?;
                if all.len() + longer.len() + hosts.len() * ((last - first) as usize + 1)
                    > MOST_HOSTS
                    || hosts
                        .first()
                        .is_some_and(|host| host.len() + low.len() + after.len() > 64)
                {
                    return Err(format!(
                        "a host list is beyond the limit of {MOST_HOSTS} hosts with names of 64 characters"
                    ));
                }
                longer.extend(hosts.iter().flat_map(|host| {
                    (first..=last).map(move |number| {
                        format!("{host}{number:0width$}{after}", width = low.len())
                    })
                }));
            }
            hosts = longer;
        }
        all.append(&mut hosts);
    }
    Ok(all)
}
