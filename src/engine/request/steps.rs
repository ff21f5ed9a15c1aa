//! The Slurm commands inside a script, which Slurm reads only once the job runs.

use super::arguments::Reader;
use super::paste::{self, Call};
use super::plugins::Plugins;
use super::{Opt, Origin, Request, Tool, shebang};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::text::{Excerpt, code};
use crate::engine::units::Version;

rules! {
    /// sbatch reads only the `#SBATCH` lines. A wrong option of an `srun` or `sbatch` further down shows when the job
    /// gets there, perhaps after a long wait, and that command then does nothing. Correct the option before you submit.
    STEP_REFUSED = "step-refused", Warning, Runs, "A Slurm command inside the script has an option that it cannot read.";
}

pub fn check(script: &Excerpt, version: Version, plugins: &Plugins) -> Vec<Finding> {
    let may_have_options = Tool::ALL.iter().any(|&tool| has_option(&script.text, tool));
    if !may_have_options || shebang::other_language(&script.text).is_some() {
        return Vec::new();
    }
    let calls = paste::calls_in(script);
    let refused = |call| refusal(call, version, plugins);
    calls.iter().filter_map(refused).collect()
}

/// Spares most scripts the parser.
fn has_option(text: &str, tool: Tool) -> bool {
    let mut afters = text.split(tool.name()).skip(1);
    afters.any(|after| after.trim_start().starts_with(['-', '\\']))
}

/// Only the first: the words after a wrong one may be misread.
fn refusal(call: &Call, version: Version, plugins: &Plugins) -> Option<Finding> {
    let tool = call.tool.filter(|_| call.problem.is_none())?;
    let mut findings = Vec::new();
    let mut reader = Reader {
        tool,
        version,
        plugins,
        findings: &mut findings,
    };
    let mut request = Request::default();
    // A colon starts the next component, with options of its own.
    for component in call
        .arguments
        .split(|word| tool == Tool::Srun && word.text == ":")
    {
        reader.read(component, Origin::CommandLine, &mut request);
    }
    // No job can have zero nodes, but a step can ask for them.
    if let Some(nodes) = request.get(Opt::Nodes)
        && nodes.text == "0"
        && tool == Tool::Srun
    {
        findings.retain(|it| it.span != Some(nodes.span));
    }
    let cause = findings.iter().find(|it| it.verdict == Verdict::Refused)?;
    // A variable may stand for the option itself, as in `-$FLAGS`.
    let mut open = call
        .arguments
        .iter()
        .filter(|word| word.open && !word.text.starts_with("--"));
    if open.any(|word| Some(word.span) == cause.span) {
        return None;
    }
    let message = format!(
        "This {} fails when the job gets there. {}",
        code(tool.name()),
        cause.message
    );
    Some(STEP_REFUSED.says(message).at(cause.span))
}
