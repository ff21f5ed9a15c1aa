//! The text that the reader copies.

use super::header::Line;
use super::wish::{Quantity, Wish, Work};
use crate::engine::check::Input;
use crate::engine::policy::Standing;
use crate::engine::request::Opt;

const ILLUSTRATIVE: &str = "# The name is illustrative: see sinfo -s.";
const THREADS: &str = r#"export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK""#;
const ONE_THREAD: &str = "export OMP_NUM_THREADS=1";
const FIRST_NODE: &str = r#"export MASTER_ADDR="$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)"
export MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))"#;
/// The options with which the copies of `torchrun` on all nodes find each other.
pub const RENDEZVOUS: &str =
    r#"--nnodes="$SLURM_NNODES" --rdzv-backend=c10d --rdzv-endpoint="$MASTER_ADDR:$MASTER_PORT""#;

/// It has no marker for finished work: a program that saves and exits when it is stopped would set that too early.
const RESTART_FRAME: &str = r#"# Slurm can stop this job and run it again from
# the top. So give each result a temporary name,
# and rename it once it is whole.
echo "Restarts so far: ${SLURM_RESTART_COUNT:-0}""#;

/// What prepares a script for being restarted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    None,
    /// The script stops at its first error, so that a killed step is not taken for finished.
    Strict,
    Lenient,
}

/// A script, or for a shell one line.
pub fn whole(wish: &Wish, lines: &[Line], body: &str) -> String {
    if wish.work == Work::Shell {
        return session(wish, lines);
    }
    let mut text = String::from("#!/bin/bash\n");
    for line in lines {
        if line.standing == Standing::Illustrative {
            text += &format!("{ILLUSTRATIVE}\n");
        }
        text += &format!("#SBATCH {}\n", line.word());
    }
    format!("{text}\n{body}\n")
}

/// Without `srun`, many sites would leave the shell on the login node. Before 23.11 it does not inherit the CPUs.
fn session(wish: &Wish, lines: &[Line]) -> String {
    let words: Vec<String> = lines.iter().map(Line::word).collect();
    let cpus = wish.amount(Quantity::Cpus);
    let mut text = format!(
        "salloc {} srun {}={cpus} --pty bash",
        words.join(" "),
        Opt::CpusPerTask
    );
    if lines.iter().any(|it| it.standing == Standing::Illustrative) {
        text = format!("{ILLUSTRATIVE}\n{text}");
    }
    text + "\n"
}

/// What follows the directives. Its first command comes before the reader's text, so that none of that is a directive.
pub fn body(wish: &Wish, frame: Frame, command: &str) -> String {
    let mut paragraphs = Vec::new();
    match frame {
        Frame::None => {}
        Frame::Strict => paragraphs.push(format!("{RESTART_FRAME}\nset -eo pipefail")),
        Frame::Lenient => paragraphs.push(RESTART_FRAME.into()),
    }
    paragraphs.push(match wish.work {
        Work::Mpi => ONE_THREAD.into(),
        _ if wish.amount(Quantity::Nodes) > 1 => format!("{THREADS}\n{FIRST_NODE}"),
        _ => THREADS.to_owned(),
    });
    paragraphs.push(command.into());
    paragraphs.join("\n\n")
}

/// What starts a program on all of the job's tasks. `None` if there is only one.
pub fn launcher(wish: &Wish) -> Option<&'static str> {
    match (wish.work, wish.amount(Quantity::Nodes)) {
        (Work::Mpi, _) => Some("srun "),
        (_, 2..) => Some(r#"srun --cpus-per-task="$SLURM_CPUS_PER_TASK" "#),
        _ => None,
    }
}

/// For a reader who has typed no command.
pub fn stand_in(wish: &Wish, frame: Frame) -> String {
    let nodes = wish.amount(Quantity::Nodes);
    let torchrun = format!(
        "torchrun --nproc-per-node={}",
        wish.amount(Quantity::Gpus).div_ceil(nodes)
    );
    let program = match wish.work {
        Work::Array => r#"./your_program "$SLURM_ARRAY_TASK_ID""#.into(),
        Work::Training if nodes > 1 => format!("{torchrun} {RENDEZVOUS} your_training.py"),
        Work::Training if wish.amount(Quantity::Gpus) > 1 => {
            format!("{torchrun} --standalone your_training.py")
        }
        Work::Training => "python your_training.py".into(),
        _ => "./your_program".to_owned(),
    };
    let command = format!("{}{program}", launcher(wish).unwrap_or_default());
    let lead = "# Put your own command here.";
    if frame == Frame::None {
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
