//! Keeps the kinds of node in a partition few, where `RealMemory` is set for each node apart.

use super::classes::{Gap, mark};
use crate::admin::written::identity;
use crate::engine::policy::Node;
use crate::engine::policy::unmodelled::least_merged_memory;
use crate::engine::units::Memory;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Up to this many, each keeps its exact memory.
const FEW: usize = 32;

/// Joins kinds that differ only a little in memory.
///
/// The joint kind has the most memory of them. So no job is refused that some nodes hold, and the answer for one node
/// is exact. Its mark covers a job that needs several.
pub fn merged(kinds: Vec<Node>) -> Vec<Node> {
    if kinds.len() <= FEW {
        return kinds;
    }
    let mut kinds: Vec<(usize, Node)> = kinds.into_iter().enumerate().collect();
    kinds.sort_by_key(|(_, kind)| Reverse(kind.memory));
    let mut families: BTreeMap<Vec<u8>, Vec<(usize, Node)>> = BTreeMap::new();
    for (place, kind) in kinds {
        let all_else = identity(&Node {
            count: None,
            memory: Memory(0),
            ..kind.clone()
        });
        let family = families.entry(all_else).or_default();
        match family.last_mut() {
            Some((first, joint)) if kind.memory >= least_merged_memory(joint.memory) => {
                *first = place.min(*first);
                joint.count = joint
                    .count
                    .zip(kind.count)
                    .map(|(one, other)| one.saturating_add(other));
                mark(&mut joint.unchecked, Gap::VaryingMemory, true);
            }
            _ => family.push((place, kind)),
        }
    }
    let in_order: BTreeMap<usize, Node> = families.into_values().flatten().collect();
    in_order.into_values().collect()
}
