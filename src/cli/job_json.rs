//! The JSON form of the checker's report.

use super::cost_json::cost_json;
use crate::diagnostic::Position;
use crate::engine::check::{Input, Report};
use crate::engine::finding::{Edit, Finding, Fix};
use crate::engine::fixes;
use crate::engine::link::job_state;
use crate::engine::policy::Policy;
use crate::engine::request::Opt;
use crate::engine::request::shape::MemoryRequest;
use crate::engine::routing::{Between, Decision, Grant};
use crate::engine::text::Span;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;
use crate::widgets::wording;
use serde_json::{Value, json};
use std::ptr;

pub fn report_json(policy: &Policy, input: &Input, report: &Report) -> Value {
    let safe = fixes::safe_alone(policy, input, report);
    let findings: Vec<Value> = report
        .findings
        .iter()
        .map(|found| finding(found, input, &safe))
        .collect();
    let unchecked: Vec<String> = report.unchecked.iter().map(Unchecked::in_words).collect();
    let reasons: Vec<&String> = report.reasons().map(|reason| &reason.text).collect();
    let first = report.decisions.first();
    let fixed = fixes::fixed(policy, input, report);
    let link = job_state(policy, input, report).stamped(policy);
    let mut json = json!({
        "verdict": report.verdict.label(),
        "summary": wording::headline(report),
        "job": first.map_or(json!({}), job),
        "placement": first.map_or_else(no_placement, placement),
        "cost": first.map(|decision| cost_json(decision, report.verdict)),
        "not_checked": unchecked,
        "restart": report.restart.label(),
        "body_checked": report.body.checked,
        "programs": { "known": report.body.known, "unknown": report.body.unknown },
        "findings": findings,
        "reasons": reasons,
        "fixed": fixed.as_ref().map(|fixed| fixed.script.as_ref().unwrap_or(&fixed.paste)),
        "link": format!("check/#{}", link.to_fragment()),
    });
    if let Some(fixed) = fixed
        && fixed.script.is_some()
        && fixed.paste != input.paste
    {
        json["fixed_paste"] = fixed.paste.into();
    }
    if report.decisions.len() > 1 {
        json["components"] = report.decisions.iter().map(component).collect();
    }
    json
}

fn finding(finding: &Finding, input: &Input, safe: &[&Fix]) -> Value {
    let labels: Vec<&String> = finding.fixes.iter().map(|fix| &fix.label).collect();
    let edit = |fix: &Fix| {
        let change = |edit: &Edit| with_place(json!({ "text": edit.text }), Some(edit.span), input);
        json!({
            "label": fix.label,
            "safe": safe.iter().any(|proved| ptr::eq(*proved, fix)),
            "changes": fix.edits.iter().map(change).collect::<Value>(),
        })
    };
    let json = json!({
        "code": finding.rule.code,
        "severity": finding.severity.label(),
        "message": finding.message,
        "fixes": labels,
        "edits": finding.fixes.iter().map(edit).collect::<Value>(),
    });
    with_place(json, finding.span, input)
}

/// Without a span, each key is null.
fn with_place(mut json: Value, span: Option<Span>, input: &Input) -> Value {
    let is_in_paste = span.is_some_and(|span| span.start >= input.paste_start());
    let (source, text, base) = match &input.script {
        Some(script) if !is_in_paste => ("script", script, 0),
        _ => ("paste", &input.paste, input.paste_start()),
    };
    let start = span.map(|span| Position::of(span.start - base, text));
    let end = span.map(|span| Position::of(span.end.saturating_sub(base), text));
    json["source"] = span.map(|_| source).into();
    json["line"] = start.map(|it| it.line).into();
    json["column"] = start.map(|it| it.column).into();
    json["end_line"] = end.map(|it| it.line).into();
    json["end_column"] = end.map(|it| it.column).into();
    json
}

fn component(decision: &Decision) -> Value {
    json!({
        "verdict": decision.verdict.label(),
        "job": job(decision),
        "placement": placement(decision),
        "cost": cost_json(decision, decision.verdict),
    })
}

/// What is not known has no key.
fn job(decision: &Decision) -> Value {
    let request = &decision.request;
    let mut job = asked(decision);
    if let Some(time) = decision.time() {
        job["time_limit_minutes"] = minutes(time.value);
    }
    if let Some(time) = request.time(Opt::TimeMin) {
        job["time_min_minutes"] = minutes(time);
    }
    if request.is_batch() {
        job["requeue"] = decision.may_requeue.into();
    }
    let memory = decision.trial().and_then(|trial| trial.memory);
    match memory.map(|memory| memory.value).or(decision.shape.memory) {
        Some(MemoryRequest::PerNode(size)) => job["mem_per_node_mib"] = size.0.into(),
        Some(MemoryRequest::PerCpu(size)) => job["mem_per_cpu_mib"] = size.0.into(),
        Some(MemoryRequest::PerGpu(size)) => job["mem_per_gpu_mib"] = size.0.into(),
        None => {}
    }
    let Some(trial) = decision.trial() else {
        return job;
    };
    if let Some(grant) = trial.grant.filter(|_| !decision.verdict.is_no()) {
        add_grant(&mut job, grant);
    }
    if let Some(cost) = trial.cost {
        match cost.billing.exact() {
            Some(billing) => job["billing"] = billing.into(),
            None => job["billing_range"] = json!([cost.billing.least, cost.billing.most]),
        }
    }
    job
}

/// An amount that turns on the node is `null` in `granted`, and has its range beside it.
fn add_grant(job: &mut Value, grant: Grant) {
    let amounts = [
        ("nodes", Some(grant.nodes)),
        ("cpus", Some(grant.cpus)),
        ("mem_mib", grant.memory.map(|size| size.map(|size| size.0))),
        ("gpus", Some(grant.gpus)),
    ];
    for (key, amount) in amounts {
        job["granted"][key] = amount.and_then(Between::exact).into();
        if let Some(range) = amount.filter(|range| range.exact().is_none()) {
            job["granted_range"][key] = json!([range.least, range.most]);
        }
    }
}

fn asked(decision: &Decision) -> Value {
    let request = &decision.request;
    let whole_nodes = decision.shape.whole_nodes;
    let allocation = decision.allocation();
    let exclusive = match request.text(Opt::Exclusive).map(str::to_lowercase) {
        Some(kind) if matches!(kind.as_str(), "user" | "mcs" | "topo") => json!(kind),
        _ => json!(whole_nodes),
    };
    let cpus = if whole_nodes {
        allocation.requested_cpus
    } else {
        allocation.cpus
    };
    json!({
        "partitions": decision.named,
        "time_explicit": request.get(Opt::Time).is_some(),
        "exclusive": exclusive,
        "array_task_count": request.array_tasks(),
        "account": request.text(Opt::Account).map(str::to_lowercase),
        "qos": request.written(Opt::Qos),
        "nodes_min": allocation.nodes,
        "tasks": allocation.tasks,
        "cpus_per_task": allocation.cpus_per_task,
        "cpus_total": cpus,
        "gpus_total": allocation.requested_gpus,
    })
}

fn minutes(time: Duration) -> Value {
    if time == Duration::UNLIMITED {
        Value::Null
    } else {
        json!(time.0 / 60)
    }
}

fn placement(decision: &Decision) -> Value {
    let partitions: Vec<&String> = decision.trials.iter().map(|trial| &trial.name).collect();
    let spare: Vec<&String> = decision
        .spare_capacity
        .iter()
        .map(|placement| &placement.label)
        .collect();
    json!({
        "partitions": partitions,
        "qos": decision.trial().and_then(|trial| trial.qos.as_ref()),
        "spare_capacity": spare,
        "interruption": decision.interruption.label(),
    })
}

fn no_placement() -> Value {
    json!({
        "partitions": [],
        "qos": null,
        "spare_capacity": [],
        "interruption": "unknown",
    })
}
