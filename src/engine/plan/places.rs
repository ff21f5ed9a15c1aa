//! The partitions and QOS to try.

use crate::engine::policy::{Partition, Policy, Qos};
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub partition: &'a Partition,
    /// `None` leaves the QOS to the site.
    pub qos: Option<&'a Qos>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyPlaces(usize);

impl fmt::Display for TooManyPlaces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let limit = self.0;
        write!(
            f,
            "The policy has more than {limit} pairs of partition and QOS, which is too many to compare."
        )
    }
}

impl std::error::Error for TooManyPlaces {}

impl<'a> Place<'a> {
    /// The one without a QOS comes first.
    pub fn all_in(policy: &'a Policy, partition: &'a Partition) -> impl Iterator<Item = Self> {
        let is_open = |qos: &&Qos| qos.can_be_chosen() && partition.admits(&qos.name);
        let named = policy.qos.iter().filter(is_open);
        let each = std::iter::once(None).chain(named.map(Some));
        each.map(move |qos| Self { partition, qos })
    }
}

pub fn count_within(policy: &Policy, limit: usize) -> Result<(), TooManyPlaces> {
    let partitions = policy.partitions.iter();
    let mut places = partitions.flat_map(|partition| Place::all_in(policy, partition));
    match places.nth(limit) {
        Some(_) => Err(TooManyPlaces(limit)),
        None => Ok(()),
    }
}
