//! `#PBS` and `#BSUB` lines, which sbatch obeys too.

use super::Argument;
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::text::{Excerpt, Span, among, code, lines_at};

rules! {
    /// sbatch translates the directives of PBS and LSF wherever they stand in the script, and they override `#SBATCH`
    /// lines. Rewrite them as `#SBATCH` lines, or add `#SBATCH --ignore-pbs`.
    FOREIGN_DIRECTIVE = "foreign-directive", Warning, Runs, "Slurm obeys another scheduler's directives in this script.";
}

/// The Slurm options that these lines stand for.
pub fn translate(source: &Excerpt, findings: &mut Vec<Finding>) -> Vec<Argument> {
    let (mut arguments, mut scheduler, mut commands) = (Vec::new(), None, 0);
    for (at, line) in lines_at(&source.text) {
        let magic = ["#PBS", "#BSUB"]
            .into_iter()
            .find(|magic| line.starts_with(magic));
        let Some(magic) = magic.filter(|magic| scheduler.is_none_or(|first| first == *magic))
        else {
            commands += usize::from(!line.starts_with('#'));
            if commands > 100 {
                break;
            }
            continue;
        };
        let span = source.span(Span::new(at, at + line.trim_end().len()));
        if scheduler.replace(magic).is_none() {
            findings.push(
                FOREIGN_DIRECTIVE
                    .says(format!(
                        "Slurm obeys `{magic}` lines, and they override `#SBATCH`."
                    ))
                    .at(span),
            );
        }
        let mut words = line
            .get(magic.len()..)
            .unwrap_or_default()
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        while let Some(word) = words.next() {
            let (flag, attached) = word.split_at_checked(2).unwrap_or((word, ""));
            let bare = among(
                flag,
                if magic == "#PBS" {
                    "-h -I -V -X -z"
                } else {
                    "-x"
                },
            );
            let value = if bare || !attached.is_empty() {
                attached
            } else {
                words.next().unwrap_or_default()
            };
            match if magic == "#PBS" {
                pbs(flag, value)
            } else {
                lsf(flag, value)
            } {
                Some(options) => arguments.extend(
                    options
                        .into_iter()
                        .map(|text| Argument::translated(text, span)),
                ),
                None => findings.push(
                    FOREIGN_DIRECTIVE
                        .says(format!(
                            "Slurm cannot translate {}, and refuses the script.",
                            code(word)
                        ))
                        .at(span)
                        .making(Verdict::Refused),
                ),
            }
        }
    }
    arguments
}

fn pbs(flag: &str, value: &str) -> Option<Vec<String>> {
    let name = match flag {
        "-q" => "partition",
        "-A" => "account",
        "-t" | "-J" => "array",
        "-o" => "output",
        "-l" => return Some(value.split([',', ';']).flat_map(resources).collect()),
        _ => {
            return among(
                flag,
                "-a -c -C -d -e -h -I -j -k -m -M -N -p -r -S -u -v -V -w -W -X -z",
            )
            .then(Vec::new);
        }
    };
    Some(vec![format!("--{name}={value}")])
}

fn resources(list: &str) -> Vec<String> {
    if let Some(time) = list
        .strip_prefix("walltime=")
        .or_else(|| list.strip_prefix("cput="))
    {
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
    Some(vec![match flag {
        "-q" => format!("--partition={value}"),
        "-n" => format!("--ntasks={}", value.rsplit(',').next()?),
        "-M" => format!("--mem-per-cpu={value}K"),
        "-W" => format!("--time={value}"),
        "-x" => "--exclusive".into(),
        _ => return among(flag, "-c -e -J -m -o").then(Vec::new),
    }])
}
