//! Reads `sacct` into jobs with their attempts.

use crate::engine::table::{Table, cell};
use crate::engine::text::{among, code, number};
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;

pub const COLUMNS: &str = "jobid jobidraw partition state elapsed elapsedraw timelimit totalcpu alloccpus ncpus reqmem maxrss ntasks nnodes alloctres tresusageinave";
pub const COMMAND: &str = "sacct -D -P -S now-7days -o JobID,Partition,State,Elapsed,Timelimit,TotalCPU,AllocCPUS,ReqMem,MaxRSS,NTasks,AllocTRES,TRESUsageInAve";

/// One run of a job. Memory is in MiB.
#[derive(Clone, Debug, Default)]
pub struct Attempt<'a> {
    pub state: &'a str,
    pub partition: &'a str,
    pub elapsed: Option<f64>,
    pub limit: Option<Duration>,
    pub cpus: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub nodes: f64,
    pub gpus: f64,
    /// In per cent.
    pub gpu_use: Option<f64>,
    pub requested_memory: Option<f64>,
    /// The largest step's MaxRSS, times its tasks where they are shown.
    pub peak_memory: Option<f64>,
    /// A step may have had several tasks, and MaxRSS shows only the largest.
    pub tasks_unknown: bool,
    pub several_tasks: bool,
    pub out_of_memory: bool,
}

#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub id: &'a str,
    pub earlier: Vec<Attempt<'a>>,
    pub last: Attempt<'a>,
}

#[derive(Debug)]
pub struct Records<'a> {
    pub jobs: Vec<Job<'a>>,
    pub missing_columns: Vec<&'static str>,
}

/// `[D-]HH:MM:SS` or `MM:SS.mmm`.
fn seconds(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    Some(
        number(days)? * 86_400.0
            + clock
                .split(':')
                .try_fold(0.0, |sum, field| Some(sum * 60.0 + number(field)?))?,
    )
}

/// In MiB. Without a unit, sacct prints bytes.
fn size(text: &str) -> Option<f64> {
    number(text)
        .map(|bytes| bytes / 1_048_576.0)
        .or_else(|| Memory::fractional(text))
}

fn resource<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    list.split(',')
        .find_map(|item| item.strip_prefix(name)?.strip_prefix('='))
        .filter(|value| !value.ends_with('+'))
}

fn table(text: &str) -> Result<Table<'_>, String> {
    Table::find(text, COLUMNS)?
        .filter(|table| table.column("jobid jobidraw").is_some())
        .ok_or_else(|| format!("No `sacct` header with a JobID column was found. Run `{COMMAND}`."))
}

fn is_job_id(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(' ')
}

pub fn parse(text: &str) -> Result<Records<'_>, String> {
    let table = table(text)?;
    let names = [
        "jobid jobidraw",
        "partition",
        "state",
        "elapsed elapsedraw",
        "timelimit",
        "totalcpu",
        "alloccpus ncpus",
        "reqmem",
        "maxrss",
        "ntasks",
        "nnodes",
        "alloctres",
        "tresusageinave",
    ];
    let [
        id,
        partition,
        state,
        elapsed,
        limit,
        cpu_time,
        cpus,
        requested,
        peak,
        tasks,
        nodes,
        resources,
        usage,
    ] = names.map(|name| table.column(name));
    let needed = [
        ("State", state),
        ("Elapsed", elapsed),
        ("Timelimit", limit),
        ("TotalCPU", cpu_time),
        ("AllocCPUS", cpus.or(resources)),
        ("ReqMem", requested.or(resources)),
        ("MaxRSS", peak),
    ];
    let (mut jobs, mut positions): (Vec<Job>, BTreeMap<&str, usize>) = Default::default();
    for (line, cells) in table
        .rows
        .iter()
        .filter(|(_, cells)| is_job_id(cell(cells, id)))
    {
        let text = |column| cell(cells, column);
        let read = |column, parse: fn(&str) -> Option<f64>| {
            match text(column) {
            "" | "INVALID" => Ok(None),
            cut if cut.ends_with(['+', '?']) => Ok(None),
            value => parse(value).map(Some).ok_or_else(|| {
                format!("Line {line}: {} is not a figure that `sacct` prints. Paste its output unchanged.", code(value))
            }),
        }
        };
        let (job_id, step) = text(id).split_once('.').unwrap_or((text(id), ""));
        let out_of_memory = text(state).to_ascii_uppercase().starts_with("OUT_OF_ME");
        if step.is_empty() {
            let listed = |name| resource(text(resources), name);
            let (cpus, nodes) = (
                read(cpus, number)?.or(listed("cpu").and_then(number)),
                number(text(nodes))
                    .or(listed("node").and_then(number))
                    .unwrap_or(1.0),
            );
            // Before Slurm 21.08, ReqMem ended in `c` for each CPU or `n` for each node.
            let times = if text(requested).ends_with('c') {
                cpus.unwrap_or(1.0)
            } else if text(requested).ends_with('n') {
                nodes
            } else {
                1.0
            };
            let attempt = Attempt {
                state: if out_of_memory {
                    "OUT_OF_MEMORY"
                } else {
                    text(state).split([' ', '+']).next().unwrap_or_default()
                },
                partition: text(partition),
                elapsed: read(elapsed, seconds)?,
                limit: Duration::from_slurm(text(limit))
                    .filter(|&limit| limit != Duration::UNLIMITED),
                cpus,
                cpu_seconds: read(cpu_time, seconds)?,
                nodes: nodes.max(1.0),
                gpus: listed("gres/gpu").and_then(number).unwrap_or(0.0),
                requested_memory: read(requested, |text| {
                    Memory::fractional(text.trim_end_matches(['c', 'n']))
                })?
                .map(|size| size * times)
                .filter(|&size| size > 0.0)
                .or(listed("mem").and_then(Memory::fractional)),
                peak_memory: read(peak, size)?,
                out_of_memory,
                ..Attempt::default()
            };
            match positions
                .get(job_id)
                .filter(|_| !job_id.ends_with('+'))
                .and_then(|&position| jobs.get_mut(position))
            {
                Some(job) => job.earlier.push(std::mem::replace(&mut job.last, attempt)),
                None => {
                    positions.insert(job_id, jobs.len());
                    jobs.push(Job {
                        id: job_id,
                        earlier: Vec::new(),
                        last: attempt,
                    });
                }
            }
        } else if let Some(attempt) = positions
            .get(job_id)
            .and_then(|&position| jobs.get_mut(position))
            .map(|job| &mut job.last)
        {
            let tasks = number(text(tasks));
            let larger = |old: Option<f64>, new: Option<f64>| if new > old { new } else { old };
            attempt.peak_memory = larger(
                attempt.peak_memory,
                read(peak, size)?.map(|size| size * tasks.unwrap_or(1.0).max(1.0)),
            );
            attempt.gpu_use = larger(
                attempt.gpu_use,
                resource(text(usage), "gres/gpuutil").and_then(number),
            );
            attempt.tasks_unknown |=
                tasks.is_none() && number(step).is_some() && attempt.cpus > Some(1.0);
            attempt.several_tasks |= tasks > Some(1.0);
            attempt.out_of_memory |= out_of_memory;
        }
    }
    Ok(Records {
        jobs,
        missing_columns: needed
            .into_iter()
            .filter(|(_, column)| column.is_none())
            .map(|(name, _)| name)
            .collect(),
    })
}

const STATES: &str = "BOOT_FAIL CANCELLED COMPLETED COMPLETING CONFIGURING DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PENDING \
    PREEMPTED REQUEUED RESIZING REVOKED RUNNING SUSPENDED TIMEOUT";

/// The state that a cell names, perhaps cut short.
fn known_state(cell: &str) -> &'static str {
    let word = cell
        .split([' ', '+'])
        .next()
        .unwrap_or_default()
        .to_ascii_uppercase();
    STATES
        .split(' ')
        .find(|state| word.len() > 3 && state.starts_with(&word))
        .unwrap_or("UNKNOWN")
}

fn is_figure(cell: &str) -> bool {
    let bare = cell.trim_end_matches(['c', 'n']);
    seconds(bare).or_else(|| size(bare)).is_some() || Duration::from_slurm(bare).is_some()
}

fn known_resources(list: &str) -> String {
    let item = |name| {
        Some(format!(
            "{name}={}",
            resource(list, name).filter(|amount| is_figure(amount))?
        ))
    };
    ["cpu", "mem", "node", "gres/gpu", "gres/gpuutil"]
        .into_iter()
        .filter_map(item)
        .collect::<Vec<_>>()
        .join(",")
}

/// A job's number, and which kind of step the row is.
fn anonymous_id(id: &str) -> String {
    let numeric = |text: &str| {
        text.chars()
            .take_while(|c| c.is_ascii_digit() || "_+-[],%:".contains(*c))
            .collect::<String>()
    };
    match id.split_once('.') {
        None => numeric(id),
        Some((job, step)) if number(step).is_some() || among(step, "batch extern") => {
            format!("{}.{step}", numeric(job))
        }
        Some((job, _)) => format!("{}.step", numeric(job)),
    }
}

/// The same table with only its figures: no job, user or account names, and only partitions that `public` allows.
pub fn anonymous(text: &str, public: impl Fn(&str) -> String) -> Option<String> {
    let table = table(text).ok()?;
    let kept: Vec<(usize, &str)> = COLUMNS
        .split(' ')
        .filter_map(|name| Some((table.column(name)?, name)))
        .collect();
    let mut lines = vec![
        kept.iter()
            .map(|column| column.1)
            .collect::<Vec<_>>()
            .join("|"),
    ];
    for (_, cells) in table
        .rows
        .iter()
        .filter(|(_, cells)| is_job_id(cell(cells, table.column("jobid jobidraw"))))
    {
        let shown = |&(column, title): &(usize, &str)| match (title, cell(cells, Some(column))) {
            (_, "") => String::new(),
            ("partition", name) => public(name),
            ("jobid" | "jobidraw", id) => anonymous_id(id),
            ("state", state) => known_state(state).into(),
            ("alloctres" | "tresusageinave", list) => known_resources(list),
            (_, figure) if is_figure(figure) => figure.into(),
            _ => String::new(),
        };
        lines.push(kept.iter().map(shown).collect::<Vec<String>>().join("|"));
    }
    Some(lines.join("\n"))
}
