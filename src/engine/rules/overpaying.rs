//! A job that pays for far more than it asks.

use super::Subject;
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::Selection;
use crate::engine::request::Opt;
use crate::engine::routing::Trial;
use crate::engine::routing::charge::{Charge, Excess};
use crate::engine::text::{code, counted};
use crate::engine::units::Memory;

rules! {
    /// A centre bills what a job keeps from others, whether it is used or not. One GPU on a whole node costs all the
    /// node's GPUs, and so can one GPU with most of the node's memory or CPUs. If the job needs all that, nothing is
    /// wrong. If not, ask for less, or use a partition whose nodes are shared.
    PAYS_FOR_MORE = "pays-for-more", Note, Runs, "The job pays for far more than it asks.";
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    findings.extend(overpayment(subject));
}

fn overpayment(subject: &Subject) -> Option<Finding> {
    let charge = subject.decision.estimate().ok()?.charge;
    let trial = subject.decision.trial()?;
    let note = Note {
        subject,
        trial,
        charge,
    };
    let finding = match charge.excess? {
        Excess::IdleGpus { asked, paid } => note.whole_nodes(asked, paid, "GPU"),
        Excess::IdleCpus { asked, paid } => note.whole_nodes(asked, paid, "CPU"),
        Excess::MemoryBesideGpus { fits, worth } => note.memory_beside_gpus(fits, worth),
        Excess::CpusBesideGpus { fits, worth } => note.cpus_beside_gpus(fits, worth),
        Excess::MemoryBesideCpus { worth } => note.memory_beside_cpus(worth),
    };
    let tariff = subject.policy.tariff(trial.partition);
    let docs = tariff.and_then(|tariff| tariff.docs.clone());
    Some(finding.see(&docs.or_else(|| trial.partition.docs.clone())))
}

struct Note<'a> {
    subject: &'a Subject<'a>,
    trial: &'a Trial<'a>,
    charge: Charge<'a>,
}

impl Note<'_> {
    fn cost(&self) -> String {
        let Charge { unit, hourly, .. } = self.charge;
        let amount = unit.range(hourly.least, hourly.most);
        format!("{amount} for each hour{}", self.charge.standing.mark())
    }

    fn whole_nodes(&self, asked: u64, paid: u64, noun: &str) -> Finding {
        let request = &self.subject.decision.request;
        let asked = counted(asked, noun);
        let verb = if self.charge.omits_gpus {
            "takes"
        } else {
            "pays for"
        };
        let or_more = if self.charge.hourly.exact().is_some() {
            ""
        } else {
            " or more"
        };
        let effect = format!(
            "the job asks for {asked} and {verb} {paid}{or_more}: {}",
            self.cost()
        );
        if request.get(Opt::Exclusive).is_some() && self.would_share() {
            let message = format!(
                "With `--exclusive`, {effect}. Leave it out, unless the job needs its nodes to itself."
            );
            return PAYS_FOR_MORE.says(message).at(request.span(Opt::Exclusive));
        }
        let name = code(&self.trial.name);
        let mut finding = PAYS_FOR_MORE.says(format!(
            "{name} bills whole nodes, so {effect}. Give the job work for all of them"
        ));
        match self.cheaper_partition() {
            Some(other) => {
                let name = code(&other.name);
                finding.message += &format!(", or use {name}, where it costs less.");
                let edits = request.with_value(Opt::Partition, &other.name);
                finding = finding.offer(format!("Use {name}{}", other.price_tag()), edits);
            }
            None => finding.message += ", such as several runs side by side.",
        }
        finding.at(request
            .span(Opt::Partition)
            .or(request.first_span(Opt::GPUS)))
    }

    /// Without `--exclusive`, the job would pay for its part of a node.
    fn would_share(&self) -> bool {
        let policy = self.subject.policy;
        let partition = self.trial.partition;
        let selection = partition.selection.or(policy.slurm.selection);
        let tariff = policy.tariff(partition);
        !partition.whole_nodes
            && selection != Some(Selection::Nodes)
            && tariff.is_none_or(|tariff| tariff.slice.nodes.is_none())
    }

    fn cheaper_partition(&self) -> Option<&Trial<'_>> {
        let is_cheaper = |other: &Charge| {
            other.unit == self.charge.unit
                && other.hourly.most < self.charge.hourly.least
                && other.excess.is_none()
        };
        let mut others = self.subject.decision.others.iter();
        others.find(|other| other.is_alternative() && other.charge.as_ref().is_ok_and(is_cheaper))
    }

    fn memory_beside_gpus(&self, fits: Memory, worth: f64) -> Finding {
        let request = &self.subject.decision.request;
        let finding = self.beside_gpus("memory sets", &fits.in_words(), worth);
        let finding = finding.at(request.first_span(Opt::MEMORY));
        let on_each_node = fits.0.checked_div(self.trial.allocation.nodes);
        match on_each_node.filter(|&size| size > 0 && request.get(Opt::Mem).is_some()) {
            Some(size) => {
                let size = Memory(size).to_string();
                let edits = request.with_value(Opt::Mem, &size);
                finding.offer(format!("Ask for `--mem={size}`"), edits)
            }
            None => finding,
        }
    }

    fn cpus_beside_gpus(&self, fits: u64, worth: f64) -> Finding {
        let request = &self.subject.decision.request;
        let options = [
            Opt::CpusPerGpu,
            Opt::CpusPerTask,
            Opt::Ntasks,
            Opt::NtasksPerNode,
        ];
        let finding = self.beside_gpus("CPUs set", &counted(fits, "CPU"), worth);
        finding.at(request.first_span(&options))
    }

    fn beside_gpus(&self, cause: &str, fits: &str, worth: f64) -> Finding {
        PAYS_FOR_MORE.says(format!(
            "The job's {cause} its cost: {}. The share of {} is {fits} and costs {}. Ask for less if the job can do with it.",
            self.cost(),
            counted(self.trial.allocation.gpus, "GPU"),
            self.charge.unit.amount(worth)
        ))
    }

    fn memory_beside_cpus(&self, worth: f64) -> Finding {
        let message = format!(
            "The job's memory sets its cost: {}, where its CPUs alone would cost {}. Ask for less memory if the job can do with it.",
            self.cost(),
            self.charge.unit.figure(worth)
        );
        let span = self.subject.decision.request.first_span(Opt::MEMORY);
        PAYS_FOR_MORE.says(message).at(span)
    }
}
