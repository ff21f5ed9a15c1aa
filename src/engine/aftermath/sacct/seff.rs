//! Reads the report of `seff`, which is made from the same records.

use super::cells::{known_state, seconds};
use super::memory::MemoryUse;
use super::{Attempt, Job, Records};
use crate::engine::aftermath::messages::plain;
use crate::engine::table::filled_lines;
use crate::engine::text::{decimal, number};
use crate::engine::units::{Duration, Memory};

/// `None` if the text has no report.
pub fn parse(text: &str) -> Option<Records<'_>> {
    let mut jobs = Vec::new();
    let mut lines = Vec::new();
    let mut report = Report::default();
    for line in filled_lines(text) {
        let Some((label, value)) = line.text.split_once(':') else {
            continue;
        };
        let label = plain(label.trim_start_matches(['>', '-']));
        if label == "job id" {
            jobs.extend(std::mem::take(&mut report).into_job());
        }
        if report.take(&label, value.trim()) {
            lines.push(line.number);
        }
    }
    jobs.extend(report.into_job());
    (!jobs.is_empty()).then_some(Records {
        jobs,
        missing_columns: Vec::new(),
        lines,
    })
}

/// The same reports with only their figures.
pub fn anonymous(text: &str) -> Option<String> {
    let mut lines = Vec::new();
    for Job { id, last: run, .. } in parse(text)?.jobs {
        let time = |seconds: f64| Duration(seconds as u64);
        let size = |mib: f64| format!("{} MB", decimal(mib, 2));
        lines.push(format!("Job ID: {id}"));
        lines.push(match run.exit {
            Some(code) => format!("State: {} (exit code {code})", run.state),
            None => format!("State: {}", run.state),
        });
        lines.push(format!("Nodes: {}", decimal(run.nodes, 0)));
        lines.extend(
            run.cpus
                .map(|its| format!("Cores per node: {}", decimal(its / run.nodes, 2))),
        );
        lines.extend(
            run.cpu_seconds
                .map(|its| format!("CPU Utilized: {}", time(its))),
        );
        lines.extend(
            run.elapsed
                .map(|its| format!("Job Wall-clock time: {}", time(its))),
        );
        lines.extend(
            run.memory
                .total
                .map(|its| format!("Memory Utilized: {}", size(its))),
        );
        lines.extend(
            run.requested_memory
                .map(|its| format!("Memory Efficiency: of {}", size(its))),
        );
    }
    Some(lines.join("\n"))
}

#[derive(Default)]
struct Report<'a> {
    id: &'a str,
    cores_per_node: Option<f64>,
    run: Attempt<'a>,
}

impl<'a> Report<'a> {
    /// Whether the line is one of a report.
    fn take(&mut self, label: &str, value: &'a str) -> bool {
        let run = &mut self.run;
        let after = |mark| value.split_once(mark).map_or("", |(_, rest)| rest);
        match label {
            "job id" | "array job id" => {
                let is_id = value
                    .chars()
                    .all(|c| c.is_ascii_digit() || "_+".contains(c));
                self.id = if is_id { value } else { "" };
            }
            "state" => {
                run.state = known_state(value);
                run.exit = after("code").trim().trim_end_matches(')').parse().ok();
            }
            "nodes" => run.nodes = number(value).unwrap_or(1.0),
            "cores" | "cores per node" => self.cores_per_node = number(value),
            "cpu utilized" => run.cpu_seconds = seconds(value),
            "job wall-clock time" => run.elapsed = seconds(value),
            "memory utilized" => run.memory.total = size(value),
            "memory efficiency" => run.requested_memory = size(after("of")),
            _ => return false,
        }
        true
    }

    fn into_job(self) -> Option<Job<'a>> {
        let mut run = self.run;
        let has_figures = run.elapsed.is_some() || run.memory.total.is_some();
        if run.state.is_empty() || !(has_figures || (run.is_pending() && !self.id.is_empty())) {
            return None;
        }
        run.is_from_seff = true;
        run.nodes = run.nodes.max(1.0);
        run.cpus = self.cores_per_node.map(|cores| cores * run.nodes);
        run.memory_of_each_node = run.requested_memory.filter(|_| run.nodes <= 1.0);
        // It counts only the largest step, and each core may have run one at the same time.
        let total = run.memory.total;
        run.memory = MemoryUse {
            least: total.map(|total| total / run.nodes),
            most: total
                .zip(self.cores_per_node)
                .map(|(total, cores)| total * cores),
            total,
            has_gap: total.is_none(),
        };
        Some(Job::new(
            if self.id.is_empty() { "0" } else { self.id },
            run,
        ))
    }
}

/// `2.00 GB` of `2.00 GB (estimated maximum)`. `None` for 0, which stands for no measurement.
fn size(value: &str) -> Option<f64> {
    Memory::fractional(value.split('(').next()?.trim()).filter(|&size| size > 0.0)
}
