//! The first step: from the reader's text to the jobs that Slurm would get.

use super::input::Input;
use super::report::Submitted;
use crate::engine::finding::{Finding, rules};
use crate::engine::limits::{self, TOO_LARGE};
use crate::engine::policy::rule::Habit;
use crate::engine::policy::{PluginArgument, Policy, SiteRule};
use crate::engine::request::arguments::Reader;
use crate::engine::request::directives::{Form, Script};
use crate::engine::request::options::Takes;
use crate::engine::request::paste::{self, Call};
use crate::engine::request::plugins::{PluginOption, Plugins};
use crate::engine::request::submission::{self, Sources};
use crate::engine::request::workflow::{self, Workflow};
use crate::engine::request::{Argument, Opt, Origin, Request, Setting, Tool};
use crate::engine::routing::site::advice;
use crate::engine::table::{self, Output};
use crate::engine::text::{Excerpt, Span};

rules! {
    /// The checker reads Slurm options, an `sbatch`, `salloc` or `srun` command, `#SBATCH` lines, or a script that
    /// starts with `#!`. It gives no verdict on text that it did not understand. Paste the command with which you
    /// submit the job, or its whole script.
    NOT_UNDERSTOOD = "not-understood", Warning, Depends, "No Slurm job was found in this text.";
    /// The text holds an error that Slurm gave for the job, and the checker sees no cause for it in the job's options.
    /// It may be a limit on your jobs in the queue, or a rule that the policy lacks. Paste the text into the explainer.
    /// To check a changed job, paste it without the error.
    REFUSED_BY_SLURM = "refused-by-slurm", Error, Refused, "The text shows that Slurm refused the job.";
}

#[derive(Default)]
pub(super) struct Reading {
    pub jobs: Vec<Job>,
    pub findings: Vec<Finding>,
    /// The text is Slurm's output, and no job.
    pub output: Option<Output>,
    /// For Slurm's own refusal beside a job. It counts unless the job's findings explain that.
    pub refusal: Option<Finding>,
}

pub(super) struct Job {
    /// Several if the job is heterogeneous.
    pub components: Vec<Request>,
    pub submitted: Submitted,
}

impl Job {
    pub fn wrapped(&self) -> Option<&Setting> {
        self.components.first()?.get(Opt::Wrap)
    }

    pub fn has_body(&self) -> bool {
        self.submitted.script.is_some() || self.wrapped().is_some()
    }

    /// The name of a batch script that was not given.
    pub fn missing_script(&self) -> Option<&str> {
        if self.has_body() || !self.components.first()?.is_batch() {
            return None;
        }
        Some(&self.submitted.program.first()?.text)
    }
}

pub(super) fn read(policy: &Policy, input: &Input) -> Reading {
    let mut reading = Reading::default();
    let text = input.text();
    if text.len() > limits::JOB_BYTES {
        let message = limits::too_large("The text", limits::JOB_BYTES) + ".";
        reading.findings.push(TOO_LARGE.says(message));
        reading.output = table::recognise(&input.paste);
        return reading;
    }
    let paste = paste::read(&input.paste, input.paste_start());
    if let Some(span) = second_script(input, &paste) {
        let message = "This second script is not read. Check one script at a time.";
        reading.findings.push(NOT_UNDERSTOOD.says(message).at(span));
    }
    let script = input.script.as_deref().map(file).or(paste.script);
    if paste.calls.len() > limits::JOBS {
        reading.findings.push(too_many_jobs());
    } else if script.is_none()
        && let Some(workflow) = workflow::recognise(&paste.unwrapped, &mut reading.findings)
    {
        if let Workflow::Snakemake(options) = workflow {
            reading.add_profile(policy, &options);
        }
    } else if script.is_none() && paste.calls.is_empty() {
        reading.explain_no_job(policy, &input.paste);
    } else {
        for sources in pair(&paste.calls, script.as_ref(), &text) {
            reading.add_submission(policy, sources);
        }
        reading.refusal = refusal(input);
    }
    reading
}

fn refusal(input: &Input) -> Option<Finding> {
    let at = table::find_refusal(&input.paste)?;
    let message = "The text has Slurm's own error, whose cause the options do not show. The explainer reads it. \
        To check a changed job, paste it without the error.";
    Some(
        REFUSED_BY_SLURM
            .says(message)
            .at(Span::at(input.paste_start() + at)),
    )
}

fn plugins(policy: &Policy) -> Plugins {
    let option = |(name, argument): (&String, &PluginArgument)| PluginOption {
        name: name.clone(),
        takes: match argument {
            PluginArgument::Value => Takes::Value,
            PluginArgument::None => Takes::Nothing,
            PluginArgument::Optional => Takes::OptionalValue,
        },
    };
    match &policy.slurm.plugin_options {
        Some(listed) => Plugins::Listed(listed.iter().map(option).collect()),
        None if policy.is_of_any_cluster() => Plugins::Unknown,
        None => Plugins::Unmentioned,
    }
}

fn file(text: &str) -> Script {
    Script {
        source: Excerpt::whole(text, 0),
        form: Form::File,
        is_whole: true,
    }
}

fn second_script(input: &Input, paste: &paste::Paste) -> Option<Span> {
    match (paste.second_script, &input.script, &paste.script) {
        (None, Some(_), Some(pasted)) => Some(Span::at(pasted.source.origin(0))),
        (second, ..) => second,
    }
}

fn too_many_jobs() -> Finding {
    TOO_LARGE.says(format!("The text holds more than {} jobs.", limits::JOBS))
}

/// Gives each call its script. A loose one belongs to the first sbatch that brings none of its own.
fn pair<'a>(calls: &'a [Call], script: Option<&'a Script>, input: &'a str) -> Vec<Sources<'a>> {
    if calls.is_empty() {
        return vec![Sources {
            call: None,
            script,
            input,
        }];
    }
    let lacks_script =
        |call: &Call| call.document.is_none() && call.tool.is_none_or(|tool| tool == Tool::Sbatch);
    let owner = calls.iter().position(lacks_script).unwrap_or(0);
    let sources = |(index, call): (usize, &'a Call)| Sources {
        call: Some(call),
        script: call.document.as_ref().or(script.filter(|_| index == owner)),
        input,
    };
    calls.iter().enumerate().map(sources).collect()
}

impl Reading {
    fn add_submission(&mut self, policy: &Policy, sources: Sources) {
        let submission = submission::read(
            sources,
            policy.version(),
            &plugins(policy),
            &mut self.findings,
        );
        let earlier: usize = self.jobs.iter().map(|job| job.components.len()).sum();
        if earlier + submission.components.len() > limits::JOBS {
            self.findings.push(too_many_jobs());
            return;
        }
        let arguments = sources.call.map(|call| call.arguments.clone());
        self.jobs.push(Job {
            components: submission.components,
            submitted: Submitted {
                script: sources.script.cloned(),
                arguments: arguments.unwrap_or_default(),
                program: submission.program,
            },
        });
    }

    fn add_profile(&mut self, policy: &Policy, options: &[Argument]) {
        let mut reader = Reader {
            tool: Tool::Sbatch,
            version: policy.version(),
            plugins: &plugins(policy),
            findings: &mut self.findings,
        };
        let mut request = Request::default();
        reader.read(options, Origin::Translated, &mut request);
        self.jobs.push(Job {
            components: vec![request],
            submitted: Submitted::default(),
        });
    }

    fn explain_no_job(&mut self, policy: &Policy, paste: &str) {
        self.output = table::recognise(paste);
        let message = match self.output {
            Some(Output::Shares) => {
                "This is `sshare` output, not a job. The fair-share calculator reads it."
            }
            Some(Output::Associations) => {
                "These are your associations, not a job. They go under “Your accounts and limits”, or to `--assoc`."
            }
            Some(Output::Accounting) => {
                "This is output from Slurm, not a job. The explainer reads it."
            }
            Some(Output::Waiting) => {
                "This is a log or a message from Slurm, not a job. The explainer reads it."
            }
            None => {
                "No Slurm job was found here. Paste options, an `sbatch` command, `#SBATCH` lines, or a whole script from its `#!` line. If you have no script yet, the planner writes one. For a job's log or an error, use the explainer."
            }
        };
        self.findings.push(NOT_UNDERSTOOD.says(message));
        if self.output.is_none() && !paste.trim().is_empty() {
            let is_apt = |rule: &SiteRule| rule.when.habit == Some(Habit::OutsideSlurm);
            self.findings.extend(advice::chosen(policy, is_apt));
        }
    }
}
