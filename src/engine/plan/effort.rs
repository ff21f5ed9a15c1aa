//! How much checking a plan or a map may do. Without a bound, a huge policy would freeze the page.

use crate::engine::policy::Policy;
use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

/// So many partitions, QOS and rules make each check cost as much again.
const ITEMS_IN_A_CHECK: usize = 32;

/// Its copies share what is left.
#[derive(Clone)]
pub struct Effort(Rc<Cell<usize>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("The policy has too many partitions, QOS and rules to compare them all. The checker still answers for one job.")
    }
}

impl std::error::Error for TooLarge {}

impl Effort {
    /// `checks` is the number under a small policy.
    pub fn of(policy: &Policy, checks: usize) -> Self {
        let items = policy.partitions.len() + policy.qos.len() + policy.rules.len();
        Self(Rc::new(Cell::new(checks / (1 + items / ITEMS_IN_A_CHECK))))
    }

    pub fn spend(&self) {
        self.0.set(self.0.get().saturating_sub(1));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub fn sufficed(&self) -> Result<(), TooLarge> {
        match self.is_spent() {
            true => Err(TooLarge),
            false => Ok(()),
        }
    }
}
