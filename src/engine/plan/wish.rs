//! What a researcher wants, in their own terms.

use crate::engine::request::Tool;
use crate::engine::restart::Answers;
use crate::engine::routing::Facts;
use crate::engine::text::{counted, listed};
use crate::engine::units::{Duration, Memory};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Work {
    #[default]
    Threads,
    Mpi,
    Array,
    Training,
    Shell,
}

impl Work {
    pub const ALL: [Self; 5] = [
        Self::Threads,
        Self::Mpi,
        Self::Array,
        Self::Training,
        Self::Shell,
    ];

    pub fn named(name: &str) -> Option<Self> {
        let is_it = |work: &Self| work.name().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_it)
    }

    /// In links and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Threads => "threads",
            Self::Mpi => "mpi",
            Self::Array => "array",
            Self::Training => "training",
            Self::Shell => "shell",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Threads => "One program with threads",
            Self::Mpi => "MPI",
            Self::Array => "Many similar tasks",
            Self::Training => "GPU training",
            Self::Shell => "An interactive shell",
        }
    }

    /// For a reader who has not said.
    pub fn likely(gpus: u64) -> Self {
        match gpus {
            0 => Self::Threads,
            _ => Self::Training,
        }
    }

    pub fn tool(self) -> Tool {
        match self {
            Self::Shell => Tool::Salloc,
            _ => Tool::Sbatch,
        }
    }

    pub fn has(self, quantity: Quantity) -> bool {
        match quantity {
            Quantity::Tasks => self == Self::Array,
            Quantity::Nodes => self == Self::Training,
            _ => true,
        }
    }

    pub fn least(self, quantity: Quantity) -> u64 {
        match quantity {
            Quantity::Gpus if self != Self::Training => 0,
            _ => 1,
        }
    }
}

/// Counted in pieces, MiB or minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Cpus,
    Memory,
    Gpus,
    Time,
    Tasks,
    Nodes,
}

impl Quantity {
    pub const ALL: [Self; 6] = [
        Self::Cpus,
        Self::Memory,
        Self::Gpus,
        Self::Time,
        Self::Tasks,
        Self::Nodes,
    ];

    /// In links and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpus => "cpus",
            Self::Memory => "mem",
            Self::Gpus => "gpus",
            Self::Time => "time",
            Self::Tasks => "tasks",
            Self::Nodes => "nodes",
        }
    }

    pub fn in_words(self, amount: u64) -> String {
        match self {
            Self::Cpus => counted(amount, "core"),
            Self::Memory => Memory(amount).in_words(),
            Self::Gpus if amount == 0 => "no GPU".into(),
            Self::Gpus => counted(amount, "GPU"),
            Self::Time => Duration::minutes(amount).in_words(),
            Self::Tasks => counted(amount, "task"),
            Self::Nodes => counted(amount, "node"),
        }
    }
}

/// The amounts are for the whole job, or for each task of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
    pub work: Work,
    /// In the order of `Quantity::ALL`.
    amounts: [u64; Quantity::ALL.len()],
    pub account: Option<String>,
}

impl Wish {
    pub const USUAL_TASKS: u64 = 10;

    /// The smallest job of its kind.
    pub fn least(work: Work) -> Self {
        Self {
            work,
            amounts: Quantity::ALL.map(|quantity| work.least(quantity)),
            account: None,
        }
    }

    /// One task on one node, unless the kind of work has several.
    pub fn amount(&self, quantity: Quantity) -> u64 {
        let given = self.amounts.get(quantity as usize).copied();
        let given = given.filter(|_| self.work.has(quantity));
        given.unwrap_or(0).max(self.work.least(quantity))
    }

    pub fn with(mut self, quantity: Quantity, amount: u64) -> Self {
        if let Some(slot) = self.amounts.get_mut(quantity as usize) {
            *slot = amount;
        }
        self
    }

    /// What does not add up, and what to do.
    pub fn flaw(&self) -> Option<&'static str> {
        let is_even = self
            .amount(Quantity::Gpus)
            .is_multiple_of(self.amount(Quantity::Nodes));
        (!is_even).then_some(
            "Each node gets the same number of GPUs, so ask for a multiple of the nodes.",
        )
    }

    /// "8 cores, 64 GiB and 1 GPU for 10 hours".
    pub fn in_words(&self) -> String {
        let words = |quantity: Quantity| quantity.in_words(self.amount(quantity));
        let mut sizes = vec![words(Quantity::Cpus), words(Quantity::Memory)];
        if self.amount(Quantity::Gpus) > 0 {
            sizes.push(words(Quantity::Gpus));
        }
        let mut text = listed(&sizes, "and");
        if self.amount(Quantity::Nodes) > 1 {
            text += &format!(" on {}", words(Quantity::Nodes));
        }
        if self.work == Work::Array {
            text = format!("{}, each with {text}", words(Quantity::Tasks));
        }
        format!("{text} for {}", words(Quantity::Time))
    }
}

/// All that the reader has told the planner.
#[derive(Clone, Debug, PartialEq)]
pub struct Brief {
    pub wish: Wish,
    /// As typed. It may have several lines, or be empty.
    pub command: String,
    pub answers: Answers,
    pub facts: Facts,
}

impl Brief {
    pub fn of(wish: Wish) -> Self {
        Self {
            wish,
            command: String::new(),
            answers: Answers::default(),
            facts: Facts::default(),
        }
    }
}
