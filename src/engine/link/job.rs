//! What a job's link carries: only what decides the answer.

use super::{RESERVED_KEYS, State};
use crate::engine::check::{self, Input, Report};
use crate::engine::finding::Verdict;
use crate::engine::policy::Policy;
use crate::engine::request::{Request, Setting, Value};
use crate::engine::restart::Answers;
use crate::engine::text::{among, code, is_letter};
use crate::engine::{routing, rules};

/// Partition, account, QOS, time, counts, memory, GPUs, array, requeue, exclusive and signal, in the link's order.
const SHAREABLE: &str = "partition account qos time time-min nodes ntasks ntasks-per-node ntasks-per-socket ntasks-per-gpu \
    cpus-per-task cpus-per-gpu mincpus sockets-per-node cores-per-socket threads-per-core overcommit mem mem-per-cpu mem-per-gpu \
    gres gpus gpus-per-node gpus-per-task gpus-per-socket tres-per-task array requeue no-requeue exclusive signal";

pub fn is_shareable(option: &str) -> bool {
    among(option, SHAREABLE)
}

fn option(setting: &Setting) -> String {
    // Anything else may be a path, a name or a secret that ended up in the wrong option.
    let harmless = setting.text.len() <= 200
        && setting.text.chars().all(|c| {
            c.is_ascii_alphanumeric() || "_-.,:%@+=[]".contains(c) || (c == '/' && setting.name == "tres-per-task")
        });
    let text = match setting.value {
        Value::Array { tasks, highest } if !harmless || setting.text.contains(is_letter) => {
            format!("{}-{highest}", highest.saturating_sub(tasks.saturating_sub(1)))
        }
        Value::Open => "<value>".into(),
        _ if !harmless || (setting.name != "signal" && setting.text.contains('@')) => "<value>".into(),
        _ => setting.text.clone(),
    };
    if text.is_empty() && among(setting.name, "overcommit requeue no-requeue exclusive") {
        format!(" --{}", setting.name)
    } else {
        format!(" --{}={text}", setting.name)
    }
}

fn command(request: &Request) -> String {
    let mut line: String = [request.tool.name().into()]
        .into_iter()
        .chain(SHAREABLE.split(' ').filter_map(|name| request.get(name)).map(option))
        .collect();
    if let Some(hosts) = request.count("nodelist").filter(|&hosts| hosts > 1 && !request.has("nodes")) {
        line += &format!(" --nodes={hosts}");
    }
    line
}

/// The state that reopens to this report's verdict, and holds none of the reader's own text.
pub fn job_state(policy: &Policy, input: &Input, report: &Report) -> State {
    let commands: Vec<String> = report.decisions.iter().map(|decision| command(&decision.request)).collect();
    let mut bare =
        Input { paste: commands.join("\n"), answers: input.answers, facts: input.facts.clone(), ..Input::default() };
    bare.carried = rules::groups()
        .into_iter()
        .flat_map(|(_, rules)| rules)
        .filter(|rule| report.body.hazards.iter().any(|hazard| hazard.is(rule)))
        .collect();
    let reopened = check::check_request(policy, &bare);
    let lost = |finding: &&crate::engine::finding::Finding| {
        finding.verdict > Verdict::Runs && !reopened.findings.iter().any(|kept| kept.is(finding.rule))
    };
    for finding in report.findings.iter().filter(lost) {
        let stand_in = match finding.verdict {
            verdict if verdict == finding.rule.verdict => finding.rule,
            Verdict::Depends => &crate::engine::request::arguments::PLACEHOLDER,
            Verdict::NeverStarts => &routing::limits::OVER_QUOTA,
            _ => &crate::engine::request::arguments::INVALID_VALUE,
        };
        if !bare.carried.iter().any(|rule| rule.code == stand_in.code) {
            bare.carried.push(stand_in);
        }
    }
    let codes: Vec<&str> = bare.carried.iter().map(|rule| rule.code).collect();
    let mut state = State::default()
        .with("paste", &bare.paste)
        .with("answers", &input.answers.letters())
        .with("found", &codes.join(" "));
    for (name, answer) in input.facts.iter().filter(|(name, _)| is_fact(policy, name)) {
        state.put(name, if *answer { "yes" } else { "no" });
    }
    state
}

fn is_fact(policy: &Policy, name: &str) -> bool {
    policy.fact(name).is_some() || name == routing::access::MEMBER
}

/// The checker's input from a state, and what in it could not be read.
pub fn job_input(policy: &Policy, state: &State) -> (Input, Vec<String>) {
    let mut input = Input { paste: state.text("paste").into(), ..Input::default() };
    let mut problems = Vec::new();
    input.answers = Answers::parse(state.text("answers")).unwrap_or_else(|why| {
        problems.push(format!("The link's `answers` are ignored: {why}."));
        Answers::default()
    });
    for name in state.text("found").split_whitespace().take(100) {
        // A finding from another release must not vanish and leave a better verdict.
        input.carried.push(rules::find(name).unwrap_or(&check::NOT_UNDERSTOOD));
    }
    for (name, value) in state.entries().filter(|(name, value)| !RESERVED_KEYS.contains(name) && !value.is_empty()) {
        match value.to_ascii_lowercase().as_str() {
            _ if !is_fact(policy, name) => {
                problems.push(format!("The link's {} is ignored: this cluster asks no such question.", code(name)))
            }
            answer @ ("yes" | "no") => input.facts.push((name.into(), answer == "yes")),
            _ => problems.push(format!("The link's {} is ignored: it must be `yes` or `no`.", code(name))),
        }
    }
    (input, problems)
}
