//! The size of a job, where it may turn on the nodes that Slurm picks.

use super::Allocation;
use crate::engine::units::Memory;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Between<T> {
    pub least: T,
    pub most: T,
}

impl<T: Copy + PartialOrd> Between<T> {
    pub fn exactly(value: T) -> Self {
        Self {
            least: value,
            most: value,
        }
    }

    pub fn exact(self) -> Option<T> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Between<U> {
        Between {
            least: change(self.least),
            most: change(self.most),
        }
    }

    pub fn in_words(self, words: impl Fn(T) -> String) -> String {
        let least = words(self.least);
        let most = words(self.most);
        if least == most {
            least
        } else {
            format!("{least} to {most}")
        }
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        if other.least < self.least {
            self.least = other.least;
        }
        if other.most > self.most {
            self.most = other.most;
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grant {
    pub nodes: Between<u64>,
    pub cpus: Between<u64>,
    pub memory: Option<Between<Memory>>,
    pub gpus: Between<u64>,
}

impl Grant {
    pub fn of(allocation: &Allocation) -> Self {
        Self {
            nodes: Between::exactly(allocation.nodes),
            cpus: Between::exactly(allocation.cpus),
            memory: allocation.memory.map(Between::exactly),
            gpus: Between::exactly(allocation.gpus),
        }
    }

    pub(super) fn joined(self, other: Self) -> Self {
        let memories = self.memory.zip(other.memory);
        Self {
            nodes: self.nodes.joined(other.nodes),
            cpus: self.cpus.joined(other.cpus),
            memory: memories.map(|(one, other)| one.joined(other)),
            gpus: self.gpus.joined(other.gpus),
        }
    }
}
