//! What the reader should know about a choice's script.

use crate::engine::finding::{Finding, Verdict};
use crate::engine::plan::{Choice, Launching, RENDEZVOUS, Remark};
use crate::engine::routing::access::ROLLOUT;
use crate::engine::routing::catches::Catch;
use crate::engine::routing::preemption::LOST_IF_PREEMPTED;
use crate::engine::rules::surprises::SPREAD;
use crate::engine::text::{code, listed};

/// The checker's, but for those that the choice has told in its own words.
pub fn findings<'c>(choice: &'c Choice) -> impl Iterator<Item = &'c Finding> {
    let is_announced = choice.merit.catches.has(Catch::NotInForce);
    choice.report.findings.iter().filter(move |finding| {
        let is_told = finding.verdict == Verdict::Depends
            || finding.is(&LOST_IF_PREEMPTED)
            || finding.is(&SPREAD)
            || (is_announced && finding.is(&ROLLOUT));
        !is_told
    })
}

pub fn remarks(choice: &Choice) -> Vec<String> {
    let mut remarks: Vec<String> = choice.remarks.iter().map(remark).collect();
    if !choice.forgone.is_empty() {
        let places = Vec::from_iter(choice.forgone.iter().map(|it| it.summary.clone()));
        let way = match choice.input.answers.vouch() {
            true => "The choice with spare capacity may use them.",
            false => "If it is safe to restart, say so to get a script that may use them.",
        };
        remarks.push(format!(
            "`--no-requeue` keeps the job off {}, where it could be stopped. {way}",
            listed(&places, "and")
        ));
    }
    remarks
}

fn remark(remark: &Remark) -> String {
    match remark {
        Remark::Broken(error) => format!("Bash cannot run the command: {error}. Mend that before you submit."),
        Remark::IsAJob => "The command looks like a job already. Give only what the job runs, or paste the whole into the checker.".into(),
        Remark::Launching(how) => launching(*how),
        Remark::LacksTaskNumber => "The command does not use `$SLURM_ARRAY_TASK_ID`, the task's number. Unless your program reads that itself, every task does the same.".into(),
        Remark::Resumes(option) => format!(
            "{} was added to your command, so that a restart goes on from where it stopped. It also takes up what an earlier job left in the folder.",
            code(option)
        ),
        Remark::NoMemoryOption => "The site takes no option for memory here, so the job gets what comes with its cores.".into(),
    }
}

fn launching(how: Launching) -> String {
    match how {
        Launching::Ranks => "`srun` was added, and starts your program once for each core. Make sure that this is its MPI build, which often has `mpi` in its name: any other would run as many copies on the same files.".into(),
        Launching::Nodes => "`srun` was added, and starts your command once on each node.".into(),
        Launching::Own => "The command starts its own processes, so nothing was added. Have it take their number from `$SLURM_NTASKS`, or some of the job stays idle.".into(),
        Launching::Unclear => "It is not clear which program is the parallel one, so put `srun` before that yourself. Without it, a program runs once, on the first node.".into(),
        Launching::LacksNodes => format!(
            "As it is, the command runs on the first node only. Tell it of the others, and `srun` is added. For `torchrun`, that is `{RENDEZVOUS}`."
        ),
    }
}
