//! The options that ask for a wish in one place.

use super::attempt::Place;
use super::wish::{Quantity, Wish, Work};
use crate::engine::policy::Standing;
use crate::engine::request::Opt;
use crate::engine::units::{Duration, Memory};

/// Stands in a script where the site wants an account and the reader has named none.
pub const STAND_IN_ACCOUNT: &str = "your_account";
const JOB_NAME: &str = "my-job";

/// What the job says about being requeued.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    #[default]
    Unsaid,
    Requeue,
    NoRequeue,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryOption {
    #[default]
    PerNode,
    PerCpu,
    /// The job gets what the site gives.
    None,
}

/// One of the ways to ask for the same. A site's rules can insist on any of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    pub stance: Stance,
    pub memory: MemoryOption,
    /// `--gres` for `--gpus`, or the reverse.
    pub swaps_gpus: bool,
    pub gives_tasks_per_node: bool,
    /// A job of one task can do without `--ntasks`.
    pub omits_tasks: bool,
    pub is_exclusive: bool,
    /// The job has an account, though the wish has none.
    pub adds_account: bool,
    pub names_session: bool,
    /// For MPI, in place of leaving that to Slurm.
    pub nodes: Option<u64>,
}

pub struct Line {
    pub option: Opt,
    /// Empty for a flag.
    pub value: String,
    pub standing: Standing,
}

#[derive(Default)]
struct Lines(Vec<Line>);

impl Lines {
    fn add(&mut self, option: Opt, value: &dyn ToString) {
        self.0.push(Line {
            option,
            value: value.to_string(),
            standing: Standing::Published,
        });
    }
}

/// `account` is the one to name, if any.
pub fn lines(wish: &Wish, place: Place, spelling: Spelling, account: Option<&str>) -> Vec<Line> {
    let mut lines = Lines::default();
    if wish.work != Work::Shell || spelling.names_session {
        lines.add(Opt::JobName, &JOB_NAME);
    }
    lines.0.push(Line {
        option: Opt::Partition,
        value: place.partition.name_for(account),
        standing: place.partition.standing_of_name(),
    });
    if let Some(qos) = place.qos {
        lines.add(Opt::Qos, &qos.name);
    }
    if let Some(account) = account {
        lines.add(Opt::Account, &account);
    }
    lines.add(Opt::Time, &Duration::minutes(wish.amount(Quantity::Time)));
    match wish.work {
        Work::Mpi => add_ranks(&mut lines, wish, spelling),
        _ => add_nodes(&mut lines, wish, spelling),
    }
    if spelling.is_exclusive {
        lines.add(Opt::Exclusive, &"");
    }
    add_log(&mut lines, wish);
    match spelling.stance {
        Stance::Unsaid => {}
        Stance::NoRequeue => lines.add(Opt::NoRequeue, &""),
        Stance::Requeue => {
            lines.add(Opt::Requeue, &"");
            lines.add(Opt::OpenMode, &"append");
        }
    }
    lines.0
}

/// One task on each node, with its share of everything.
fn add_nodes(lines: &mut Lines, wish: &Wish, spelling: Spelling) {
    let nodes = wish.amount(Quantity::Nodes);
    let each = |quantity| wish.amount(quantity).div_ceil(nodes);
    let (cpus, gpus) = (each(Quantity::Cpus), each(Quantity::Gpus));
    lines.add(Opt::Nodes, &nodes);
    match nodes {
        1 if spelling.omits_tasks => {}
        1 if !spelling.gives_tasks_per_node => lines.add(Opt::Ntasks, &1),
        _ => lines.add(Opt::NtasksPerNode, &1),
    }
    lines.add(Opt::CpusPerTask, &cpus);
    add_memory(lines, spelling.memory, each(Quantity::Memory), cpus, 1);
    match spelling.swaps_gpus {
        _ if gpus == 0 => {}
        false => lines.add(Opt::Gres, &format!("gpu:{gpus}")),
        true => lines.add(Opt::Gpus, &gpus.saturating_mul(nodes)),
    }
}

/// One task for each core. What is given for each node needs their number.
fn add_ranks(lines: &mut Lines, wish: &Wish, spelling: Spelling) {
    let ranks = wish.amount(Quantity::Cpus);
    let (memory, gpus) = (wish.amount(Quantity::Memory), wish.amount(Quantity::Gpus));
    let is_by_node = spelling.memory == MemoryOption::PerNode
        || spelling.swaps_gpus
        || spelling.gives_tasks_per_node;
    let nodes = spelling.nodes.unwrap_or(1).max(1);
    if spelling.nodes.is_some() || is_by_node {
        lines.add(Opt::Nodes, &nodes);
    }
    lines.add(Opt::Ntasks, &ranks);
    if spelling.gives_tasks_per_node {
        lines.add(Opt::NtasksPerNode, &ranks.div_ceil(nodes));
    }
    add_memory(lines, spelling.memory, memory, ranks, nodes);
    match spelling.swaps_gpus {
        _ if gpus == 0 => {}
        false => lines.add(Opt::Gpus, &gpus),
        true => lines.add(Opt::Gres, &format!("gpu:{}", gpus.div_ceil(nodes))),
    }
}

fn add_memory(lines: &mut Lines, option: MemoryOption, mib: u64, cpus: u64, nodes: u64) {
    match option {
        MemoryOption::PerNode => lines.add(Opt::Mem, &Memory(mib.div_ceil(nodes))),
        MemoryOption::PerCpu => lines.add(Opt::MemPerCpu, &Memory(mib.div_ceil(cpus))),
        MemoryOption::None => {}
    }
}

fn add_log(lines: &mut Lines, wish: &Wish) {
    match wish.work {
        Work::Shell => {}
        Work::Array => {
            lines.add(Opt::Array, &format!("1-{}", wish.amount(Quantity::Tasks)));
            lines.add(Opt::Output, &"%x-%A_%a.out");
        }
        _ => lines.add(Opt::Output, &"%x-%j.out"),
    }
}

impl Line {
    /// As one word for sbatch's directives and for a shell alike.
    pub fn word(&self) -> String {
        let Self { option, value, .. } = self;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.:%@+/".contains(c);
        if value.is_empty() {
            option.to_string()
        } else if value.chars().all(is_plain) {
            format!("{option}={value}")
        } else {
            format!("{option}='{}'", value.replace('\'', r#"'"'"'"#))
        }
    }
}
