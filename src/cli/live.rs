//! Asks the cluster itself, for `--live`. Every command only reads.

use crate::admin::Survey;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process;

const SCONTROL: &[&[&str]] = &[
    &["show", "config"],
    &["-a", "-o", "show", "partition"],
    &["-a", "-o", "show", "node"],
];
const SACCTMGR: &[&[&str]] = &[
    &["-P", "show", "qos", QOS_COLUMNS],
    &["-P", "show", "assoc", ASSOCIATION_COLUMNS],
];
// The default output lacks `LimitFactor`, `ParentName` and, in older releases, the two limits on running minutes.
const QOS_COLUMNS: &str = "format=Name,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThreshold,\
UsageFactor,LimitFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmitJobs,GrpWall,MaxTRES,MaxTRESPerNode,\
MaxTRESMins,MaxWall,MaxTRESPerUser,MaxJobsPerUser,MaxSubmitJobsPerUser,MaxTRESRunMinsPerUser,MaxTRESPerAccount,\
MaxJobsPerAccount,MaxSubmitJobsPerAccount,MaxTRESRunMinsPerAccount,MinTRES";
const ASSOCIATION_COLUMNS: &str = "format=Cluster,Account,ParentName,User,Partition,QOS,DefaultQOS,GrpJobs,\
GrpSubmit,GrpWall,GrpTRES,GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxSubmit,MaxWall,MaxTRES,MaxTRESPerNode,MaxTRESMins";

pub fn read(survey: &mut Survey) -> Result<()> {
    for arguments in SCONTROL {
        read_command(survey, "scontrol", arguments)?;
    }
    if survey.uses_slurmdbd() {
        for arguments in SACCTMGR {
            read_command(survey, "sacctmgr", arguments)?;
        }
    }
    Ok(())
}

fn read_command(survey: &mut Survey, program: &str, arguments: &[&str]) -> Result<()> {
    let line = format!("{program} {}", arguments.join(" "));
    let output = process::Command::new(program).args(arguments).output();
    let output = output.with_context(|| {
        format!("cannot run `{line}`; use --live on a machine with Slurm's commands")
    })?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{line}` failed: {complaint}");
    let text = String::from_utf8_lossy(&output.stdout);
    Ok(survey.read(Path::new(&line), &text)?)
}
