//! The JSON form of the checker's report.

use crate::engine::check::{Input, Report};
use crate::engine::fixes;
use crate::engine::link::job_state;
use crate::engine::policy::{Interruption, Policy};
use crate::engine::request::shape::MemoryRequest;
use crate::engine::routing::Decision;
use crate::engine::text::LineIndex;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;
use crate::widgets::wording;
use serde_json::{Value, json};

fn minutes(time: Duration) -> Value {
    if time == Duration::UNLIMITED {
        Value::Null
    } else {
        json!(time.0 / 60)
    }
}

/// What is not known has no key.
fn job(decision: &Decision) -> Value {
    let (request, shape, allocation) = (&decision.request, &decision.shape, decision.allocation());
    let exclusive = match request.text("exclusive").map(str::to_lowercase) {
        Some(kind) if matches!(kind.as_str(), "user" | "mcs" | "topo") => json!(kind),
        _ => json!(shape.whole_nodes),
    };
    let mut job = json!({
        "partitions": decision.named, "time_explicit": request.has("time"), "exclusive": exclusive, "array_task_count": request.array_tasks(),
        "account": request.text("account").map(str::to_lowercase), "qos": request.text("qos"),
        "nodes_min": allocation.nodes, "tasks": allocation.tasks, "cpus_per_task": allocation.cpus_per_task,
        "cpus_total": if shape.whole_nodes { allocation.requested_cpus } else { allocation.cpus }, "gpus_total": allocation.requested_gpus,
    });
    let mut set =
        |key: &str, value: Option<Value>| value.into_iter().for_each(|value| job[key] = value);
    set(
        "time_limit_minutes",
        decision.time().map(|time| minutes(time.value)),
    );
    set("time_min_minutes", request.time("time-min").map(minutes));
    set(
        "requeue",
        request.is_batch().then_some(json!(decision.may_requeue)),
    );
    match decision
        .trial()
        .and_then(|trial| trial.memory)
        .map(|memory| memory.value)
        .or(shape.memory)
    {
        Some(MemoryRequest::PerNode(size)) => set("mem_per_node_mib", Some(json!(size.0))),
        Some(MemoryRequest::PerCpu(size)) => set("mem_per_cpu_mib", Some(json!(size.0))),
        Some(MemoryRequest::PerGpu(size)) => set("mem_per_gpu_mib", Some(json!(size.0))),
        None => {}
    }
    let granted = json!({ "nodes": allocation.nodes, "cpus": allocation.cpus, "mem_mib": allocation.memory.map(|size| size.0), "gpus": allocation.gpus });
    set(
        "granted",
        (decision.trial().is_some() && !allocation.uncertain && !decision.verdict.is_no())
            .then_some(granted),
    );
    set(
        "billing",
        decision
            .trial()
            .and_then(|trial| trial.cost)
            .map(|cost| json!(cost.billing)),
    );
    job
}

fn placement(decision: &Decision) -> Value {
    json!({
        "partitions": decision.trials.iter().map(|trial| &trial.name).collect::<Vec<_>>(),
        "qos": decision.trial().and_then(|trial| trial.qos.as_ref()),
        "spare_capacity": decision.spare_capacity.iter().map(|placement| &placement.label).collect::<Vec<_>>(),
        "interruption": decision.known_interruption().map_or("unknown", Interruption::label),
    })
}

pub fn report_json(policy: &Policy, input: &Input, report: &Report) -> Value {
    let lines = LineIndex::new(&input.text());
    let above_paste = lines.line(input.paste_start()) - 1;
    let findings = report.findings.iter().map(|finding| {
        let in_paste = finding.span.is_some_and(|span| span.start >= input.paste_start());
        let line = finding.span.map(|span| lines.line(span.start) - if in_paste { above_paste } else { 0 });
        let fixes: Vec<&String> = finding.fixes.iter().map(|fix| &fix.label).collect();
        json!({ "code": finding.rule.code, "severity": finding.severity.label(), "message": finding.message, "line": line, "source": line.map(|_| if in_paste { "paste" } else { "script" }), "fixes": fixes })
    });
    let (first, fixed) = (
        report.decisions.first(),
        fixes::fixed(policy, input, report),
    );
    let mut json = json!({
        "verdict": report.verdict.label(),
        "summary": wording::headline(report),
        "job": first.map_or(json!({}), job),
        "placement": first.map_or(json!({ "partitions": [], "qos": null, "spare_capacity": [], "interruption": "unknown" }), placement),
        "not_checked": report.unchecked.iter().map(Unchecked::in_words).collect::<Vec<_>>(),
        "restart": report.restart.label(),
        "body_checked": report.body.checked,
        "findings": findings.collect::<Vec<_>>(),
        "reasons": report.decisions.iter().flat_map(wording::reasons).map(|(reason, _)| reason).collect::<Vec<_>>(),
        "fixed": fixed.as_ref().map(|fixed| fixed.script.as_ref().unwrap_or(&fixed.paste)),
        "link": format!("check/#{}", job_state(policy, input, report).stamped(policy).to_fragment()),
    });
    if let Some(fixed) = fixed.filter(|fixed| fixed.script.is_some() && fixed.paste != input.paste)
    {
        json["fixed_paste"] = fixed.paste.into();
    }
    if report.decisions.len() > 1 {
        json["components"] = report.decisions.iter().map(|decision| json!({ "verdict": decision.verdict.label(), "job": job(decision), "placement": placement(decision) })).collect();
    }
    json
}
