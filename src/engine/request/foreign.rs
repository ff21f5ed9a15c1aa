//! `#PBS` and `#BSUB` lines, which sbatch obeys too.

use super::{Argument, Opt};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::text::{Excerpt, Span, before, code, lines_at};

rules! {
    /// sbatch translates the directives of PBS and LSF wherever they stand in the script, and they override `#SBATCH`
    /// lines. Rewrite them as `#SBATCH` lines, or add `#SBATCH --ignore-pbs`.
    FOREIGN_DIRECTIVE = "foreign-directive", Warning, Runs, "Slurm obeys another scheduler's directives in this script.";
}

/// sbatch looks no further than this many lines that are not comments.
const MOST_COMMANDS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scheduler {
    Pbs,
    Lsf,
}

impl Scheduler {
    fn of(line: &str) -> Option<Self> {
        [Self::Pbs, Self::Lsf]
            .into_iter()
            .find(|scheduler| line.starts_with(scheduler.mark()))
    }

    fn mark(self) -> &'static str {
        match self {
            Self::Pbs => "#PBS",
            Self::Lsf => "#BSUB",
        }
    }

    fn takes_value(self, flag: &str) -> bool {
        match self {
            Self::Pbs => !matches!(flag, "-h" | "-I" | "-V" | "-X" | "-z"),
            Self::Lsf => flag != "-x",
        }
    }

    /// `None` if Slurm does not know the flag.
    fn options(self, flag: &str, value: &str) -> Option<Vec<String>> {
        match self {
            Self::Pbs => pbs(flag, value),
            Self::Lsf => lsf(flag, value),
        }
    }

    fn translate(self, line: &str, span: Span, findings: &mut Vec<Finding>) -> Vec<Argument> {
        let rest = line.strip_prefix(self.mark()).unwrap_or_default();
        let mut words = before(rest, '#')
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        let mut options = Vec::new();
        while let Some(word) = words.next() {
            let (flag, mut value) = word.split_at_checked(2).unwrap_or((word, ""));
            if value.is_empty() && self.takes_value(flag) {
                value = words.next().unwrap_or_default();
            }
            match self.options(flag, value) {
                Some(translated) => options.extend(translated),
                None => findings.push(untranslatable(word).at(span)),
            }
        }
        options
            .into_iter()
            .map(|text| Argument::translated(text, span))
            .collect()
    }
}

/// The Slurm options that these lines stand for. Only the scheduler of the first counts.
pub fn translate(source: &Excerpt, findings: &mut Vec<Finding>) -> Vec<Argument> {
    let mut arguments = Vec::new();
    let mut first = None;
    let mut commands = 0;
    for (at, line) in lines_at(&source.text) {
        if !line.starts_with('#') {
            commands += 1;
        }
        if commands > MOST_COMMANDS {
            break;
        }
        let Some(scheduler) = Scheduler::of(line) else {
            continue;
        };
        let span = source.span(Span::over(at, line.trim_end()));
        if first.is_none() {
            first = Some(scheduler);
            let mark = scheduler.mark();
            let message = format!("Slurm obeys `{mark}` lines, and they override `#SBATCH`.");
            findings.push(FOREIGN_DIRECTIVE.says(message).at(span));
        }
        if first == Some(scheduler) {
            arguments.extend(scheduler.translate(line, span, findings));
        }
    }
    arguments
}

fn untranslatable(word: &str) -> Finding {
    let message = format!(
        "Slurm cannot translate {}, and refuses the script.",
        code(word)
    );
    FOREIGN_DIRECTIVE.says(message).making(Verdict::Refused)
}

fn pbs(flag: &str, value: &str) -> Option<Vec<String>> {
    const WITHOUT_EFFECT: &[&str] = &[
        "-a", "-c", "-C", "-d", "-e", "-h", "-I", "-j", "-k", "-m", "-M", "-N", "-p", "-r", "-S",
        "-u", "-v", "-V", "-w", "-W", "-X", "-z",
    ];
    let option = match flag {
        "-q" => Opt::Partition,
        "-A" => Opt::Account,
        "-t" | "-J" => Opt::Array,
        "-o" => Opt::Output,
        "-l" => return Some(value.split([',', ';']).flat_map(resources).collect()),
        _ => return WITHOUT_EFFECT.contains(&flag).then(Vec::new),
    };
    Some(vec![format!("{option}={value}")])
}

fn resources(list: &str) -> Vec<String> {
    if let Some(("walltime" | "cput", time)) = list.split_once('=') {
        return vec![format!("--time={time}")];
    }
    let pairs = list.split(':').filter_map(|pair| pair.split_once('='));
    let count = |value: &str| value.parse::<u32>().ok().map(u64::from);
    let nodes = pairs
        .clone()
        .find(|(key, _)| *key == "nodes")
        .and_then(|(_, value)| count(value))
        .unwrap_or(1);
    let translated = pairs.filter_map(|(key, value)| {
        Some(match key {
            "nodes" | "select" => format!("--nodes={}", count(value).unwrap_or(1)),
            "ppn" => format!("--ntasks={}", nodes * count(value)?),
            "ncpus" => format!("--mincpus={value}"),
            "mpiprocs" => format!("--ntasks-per-node={value}"),
            "procs" => format!("--ntasks={value}"),
            "mem" => format!("--mem={value}"),
            "naccelerators" => format!("--gres=gpu:{value}"),
            _ => return None,
        })
    });
    translated.collect()
}

fn lsf(flag: &str, value: &str) -> Option<Vec<String>> {
    let option = match flag {
        "-q" => format!("--partition={value}"),
        "-n" => format!("--ntasks={}", value.rsplit(',').next()?),
        "-M" => format!("--mem-per-cpu={value}K"),
        "-W" => format!("--time={value}"),
        "-x" => "--exclusive".into(),
        "-c" | "-e" | "-J" | "-m" | "-o" => return Some(Vec::new()),
        _ => return None,
    };
    Some(vec![option])
}
