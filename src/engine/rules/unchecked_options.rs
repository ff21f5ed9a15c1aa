//! The job's options that the checker does not model. The table of options gives each one's class.

use super::Subject;
use crate::engine::finding::{Finding, Verdict};
use crate::engine::request::options::{self, Class, Takes};
use crate::engine::request::{Opt, Request, Setting};
use crate::engine::routing::controller::NOT_CHECKED;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Version;

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let request = &subject.decision.request;
    for setting in in_force(request) {
        findings.extend(doubt(subject, setting));
    }
    findings.extend(forgotten_job(request, subject.policy.version()));
}

/// What the answer lists as not checked.
pub fn listed(request: &Request) -> impl Iterator<Item = Unchecked> {
    let slurms = in_force(request)
        .filter(|setting| setting.option.class().is_unchecked())
        .map(|setting| Unchecked::Option(setting.option.name()));
    let added = request.plugin_options.iter();
    slurms.chain(added.map(|option| Unchecked::PluginOption(option.name.clone())))
}

/// An empty value, as in `--reservation=`, undoes its option.
fn in_force(request: &Request) -> impl Iterator<Item = &Setting> {
    let needs_value = |option: Opt| {
        options::all().any(|spec| spec.option == option && spec.takes == Takes::Value)
    };
    let settings = request.settings.iter();
    settings.filter(move |setting| !setting.text.is_empty() || !needs_value(setting.option))
}

fn doubt(subject: &Subject, setting: &Setting) -> Option<Finding> {
    let option = setting.option;
    let could_stop = |doubt| {
        let mut message =
            format!("Only the cluster knows whether {doubt}. If not, `{option}` stops the job.");
        if subject.decision.request.is_batch() {
            message += " `sbatch --test-only` asks it without submitting.";
        }
        NOT_CHECKED.says(message).making(Verdict::Depends)
    };
    let finding = match option.class() {
        Class::Warned(doubt) => {
            NOT_CHECKED.says(format!("Only the cluster knows whether {doubt}."))
        }
        Class::Stops(doubt) => could_stop(doubt),
        Class::StopsSpread(doubt) if subject.decision.allocation().nodes > 1 => could_stop(doubt),
        _ => return None,
    };
    Some(finding.at(setting.span))
}

/// The controller forgets a job some minutes after its end, and then cannot tell how it ended.
fn forgotten_job(request: &Request, version: Version) -> Option<Finding> {
    let dependency = request.text(Opt::Dependency)?.to_ascii_lowercase();
    let turns_on_outcome = dependency.contains("ok:");
    (turns_on_outcome && version >= Version(23, 2)).then(|| {
        NOT_CHECKED
            .says("Slurm refuses this dependency if it no longer knows that job.")
            .at(request.span(Opt::Dependency))
    })
}
