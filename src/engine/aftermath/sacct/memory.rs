//! What a run's steps show of its memory.
//!
//! MaxRSS is the peak of one task of one step. A node held all the tasks of all the steps that ran at the same time,
//! so the columns give only bounds.

use super::Attempt;
use super::step::{Kind, Step};
use crate::engine::order::sort_by_rank;

/// Slurm samples memory every 30 seconds unless the site says otherwise, so a shorter run may show next to nothing.
pub const SHORTEST_SAMPLED: f64 = 60.0;
/// In seconds. A step that ends sooner, such as `srun hostname`, has no time to fill memory.
const SHORTEST_WORK: f64 = 5.0;
/// In MiB. No program is smaller, though a shell that only waits can be.
const SMALLEST_PROGRAM: f64 = 1.0;
/// A job's CPU time is that of its steps. With less than this part of it in them, some are missing.
const SHOWN_CPU_TIME: f64 = 0.9;

/// In MiB.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryUse {
    /// What its fullest node held, as far as the columns show for sure.
    pub least: Option<f64>,
    /// What that node held at most. `None` if the columns set no bound.
    pub most: Option<f64>,
    /// The best guess for all nodes together.
    pub total: Option<f64>,
    /// Some of its work has no figure, or one of 0.
    pub has_gap: bool,
}

impl Step<'_> {
    fn is_unmeasured(&self) -> bool {
        let peak = self.largest_task.unwrap_or(0.0);
        let has_worked = self.elapsed.is_none_or(|its| its >= SHORTEST_WORK);
        match self.kind {
            Kind::Batch => has_worked && peak <= 0.0,
            Kind::Launched => has_worked && peak < SMALLEST_PROGRAM,
            Kind::Extern => false,
        }
    }

    fn task_count(&self, run: &Attempt) -> Option<f64> {
        match self.kind {
            Kind::Batch => Some(1.0),
            Kind::Extern => Some(self.tasks.unwrap_or(run.nodes)),
            Kind::Launched => self.tasks.or(run.cpus.filter(|&cpus| cpus <= 1.0)),
        }
    }

    fn total(&self, run: &Attempt) -> f64 {
        let each = self.average_task.or(self.largest_task).unwrap_or(0.0);
        (each * self.task_count(run).unwrap_or(1.0)).max(self.largest_task.unwrap_or(0.0))
    }

    fn sure_total(&self, run: &Attempt) -> f64 {
        match self.average_task {
            Some(_) => self.total(run),
            None => self.largest_task.unwrap_or(0.0),
        }
    }

    /// Tasks need not be spread evenly: each other node may have had only one.
    fn most_on_a_node(&self, run: &Attempt) -> Option<f64> {
        let largest = self.largest_task.unwrap_or(0.0);
        let tasks = match self.kind {
            Kind::Extern => 1.0,
            _ => self.task_count(run)? - (self.nodes.unwrap_or(1.0) - 1.0),
        };
        Some(largest * tasks.max(1.0))
    }
}

impl Attempt<'_> {
    pub fn launched(&self) -> impl Iterator<Item = &Step<'_>> {
        self.steps.iter().filter(|step| step.kind == Kind::Launched)
    }

    /// A step may have had several tasks, and MaxRSS shows only the largest.
    pub fn has_unknown_tasks(&self) -> bool {
        self.launched().any(|step| step.task_count(self).is_none())
    }

    /// Whether rows were left out of the output, to judge by the steps' numbers or their CPU time.
    pub fn lacks_steps(&self) -> bool {
        let numbers = || self.launched().filter_map(|step| step.number);
        // An earlier attempt may have had the lower numbers.
        let span = numbers().max().zip(numbers().min());
        let skips_one = span.is_some_and(|(last, first)| last - first >= self.launched().count());

        let shown: Option<f64> = self.steps.iter().map(|step| step.cpu_seconds).sum();
        let both = shown.zip(self.cpu_seconds);
        let is_short =
            both.is_some_and(|(shown, all)| shown + SHORTEST_WORK < all * SHOWN_CPU_TIME);
        !self.steps.is_empty() && (skips_one || is_short)
    }

    /// Whether what did the work ran long enough to be measured.
    pub fn is_sampled(&self) -> bool {
        let is_long = |elapsed: Option<f64>| elapsed.is_none_or(|its| its >= SHORTEST_SAMPLED);
        let in_steps: f64 = self.launched().filter_map(|step| step.elapsed).sum();
        let works_in_steps = self.elapsed.is_some_and(|whole| in_steps > whole / 2.0);
        is_long(self.elapsed)
            && (!works_in_steps || self.launched().any(|step| is_long(step.elapsed)))
    }

    pub(super) fn measure_memory(&mut self) {
        let peaks = self.steps.iter().filter_map(|step| step.largest_task);
        let Some(largest) = peaks.reduce(f64::max) else {
            return;
        };
        let mut working = self.steps.iter().filter(|step| step.kind != Kind::Extern);
        let has_figure = working.any(|step| step.largest_task >= Some(SMALLEST_PROGRAM));
        let has_gap =
            !has_figure || self.lacks_steps() || self.steps.iter().any(Step::is_unmeasured);
        let sure = self.surely_at_once(&|step| step.sure_total(self));
        let likely = self.surely_at_once(&|step| step.total(self));
        // Without steps, nothing measured the other nodes.
        let is_measured = self.nodes <= 1.0 || self.launched().next().is_some();
        let is_bounded = self
            .steps
            .iter()
            .all(|its| its.most_on_a_node(self).is_some());
        let most = self.perhaps_at_once(&|step| step.most_on_a_node(self).unwrap_or(0.0));
        let total = likely.min(self.requested_memory.unwrap_or(likely).max(sure));
        // A part of the whole still shows that a job which died was full.
        let is_telling = !has_gap || (has_figure && !self.is_completed());
        self.memory = MemoryUse {
            least: Some(largest.max(sure / self.nodes)),
            most: (is_measured && is_bounded && !has_gap).then_some(most),
            total: is_telling.then_some(total),
            has_gap,
        };
    }

    /// The script runs beside every step.
    fn throughout(&self, size: &dyn Fn(&Step) -> f64) -> f64 {
        let others = self.steps.iter().filter(|its| its.kind != Kind::Launched);
        others.map(size).sum()
    }

    fn perhaps_at_once(&self, size: &dyn Fn(&Step) -> f64) -> f64 {
        let all = || self.launched().map(size).sum();
        self.throughout(size) + self.by_periods(size).unwrap_or_else(all)
    }

    /// Steps that each took over half of the run all met at its middle.
    fn surely_at_once(&self, size: &dyn Fn(&Step) -> f64) -> f64 {
        let half = self.elapsed.map_or(f64::INFINITY, |whole| whole / 2.0);
        let long = self
            .launched()
            .filter(|step| step.elapsed > Some(half + 1.0));
        let by_length = self
            .launched()
            .map(size)
            .fold(long.map(size).sum(), f64::max);
        self.throughout(size) + self.by_periods(size).unwrap_or(by_length)
    }

    /// The greatest sum over the launched steps of one moment. `None` unless each has its start and end.
    fn by_periods(&self, size: &dyn Fn(&Step) -> f64) -> Option<f64> {
        // Times are whole seconds. Within one, steps end before others start, unless they have only just started.
        let mut changes = Vec::new();
        for step in self.launched() {
            let (start, end) = step.period?;
            let start = start as u64 * 3 + 1;
            changes.push((start, size(step)));
            changes.push(((end as u64 * 3).max(start + 1), -size(step)));
        }
        sort_by_rank(&mut changes, |&(moment, _)| moment);
        let (mut held, mut most) = (0.0, 0.0_f64);
        for (_, change) in changes {
            held += change;
            most = most.max(held);
        }
        Some(most)
    }
}
