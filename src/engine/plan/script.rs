//! The text that the reader copies.

use super::header::{Line, Stance};
use super::wish::{Quantity, Wish, Work};
use crate::engine::check::Input;
use crate::engine::policy::Standing;
use crate::engine::request::Opt;

const ILLUSTRATIVE: &str = "  # illustrative: sinfo -s shows the real names";
const THREADS: &str = r#"export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK""#;
const ONE_THREAD: &str = "export OMP_NUM_THREADS=1";
const FIRST_NODE: &str =
    r#"export MASTER_ADDR="$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)""#;

/// It has no marker for finished work: a program that saves and exits when it is stopped would set that too early.
const RESTART_FRAME: &str = r#"# Slurm can stop this job and run it again from
# the top. So give each result a temporary name,
# and rename it once it is whole.
set -eo pipefail
echo "Restarts so far: ${SLURM_RESTART_COUNT:-0}""#;

/// A script, or for a shell one line.
pub fn whole(wish: &Wish, lines: &[Line], body: &str) -> String {
    if wish.work == Work::Shell {
        return session(wish, lines);
    }
    let mut text = String::from("#!/bin/bash\n");
    for line in lines {
        text += &format!("#SBATCH {}{}\n", line.word(), mark(line));
    }
    format!("{text}\n{body}\n")
}

/// Without `srun`, many sites would leave the shell on the login node. Before 23.11 it does not inherit the CPUs.
fn session(wish: &Wish, lines: &[Line]) -> String {
    let words: Vec<String> = lines.iter().map(Line::word).collect();
    let cpus = wish.amount(Quantity::Cpus);
    let mark = lines.iter().map(mark).find(|mark| !mark.is_empty());
    format!(
        "salloc {} srun {}={cpus} --pty bash{}\n",
        words.join(" "),
        Opt::CpusPerTask,
        mark.unwrap_or_default()
    )
}

fn mark(line: &Line) -> &'static str {
    match line.standing {
        Standing::Illustrative => ILLUSTRATIVE,
        _ => "",
    }
}

/// What follows the directives. Its first command comes before the reader's text, so that none of that is a directive.
pub fn body(wish: &Wish, stance: Stance, command: &str) -> String {
    let mut paragraphs = Vec::new();
    if stance == Stance::Requeue {
        paragraphs.push(RESTART_FRAME.into());
    }
    paragraphs.push(match wish.work {
        Work::Mpi => ONE_THREAD.into(),
        _ if wish.amount(Quantity::Nodes) > 1 => format!("{THREADS}\n{FIRST_NODE}"),
        _ => THREADS.to_owned(),
    });
    paragraphs.push(command.into());
    paragraphs.join("\n\n")
}

/// What starts a program on all of the job's tasks. Empty if there is only one.
pub fn launcher(wish: &Wish) -> &'static str {
    match wish.work {
        Work::Mpi => "srun ",
        _ if wish.amount(Quantity::Nodes) > 1 => r#"srun --cpus-per-task="$SLURM_CPUS_PER_TASK" "#,
        _ => "",
    }
}

/// For a reader who has typed no command.
pub fn stand_in(wish: &Wish, stance: Stance) -> String {
    let program = match wish.work {
        Work::Array => r#"./your_program "$SLURM_ARRAY_TASK_ID""#,
        Work::Training => "python your_training.py",
        _ => "./your_program",
    };
    let command = format!("{}{program}", launcher(wish));
    let lead = "# Put your own command here.";
    if stance != Stance::Requeue {
        return format!("{lead}\n{command}");
    }
    format!(
        "{lead}\nresult=\"result-$SLURM_JOB_ID\"\n{command} > \"$result.tmp\"\nmv \"$result.tmp\" \"$result\""
    )
}

/// As the checker gets it from a reader who saves or types it.
pub fn as_input(wish: &Wish, text: String) -> Input {
    match wish.work {
        Work::Shell => Input {
            paste: text,
            ..Input::default()
        },
        _ => Input {
            script: Some(text),
            ..Input::default()
        },
    }
}
