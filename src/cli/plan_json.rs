//! The JSON form of a plan.

use super::cost_json::cost_json;
use crate::engine::finding::Finding;
use crate::engine::link::plan_state;
use crate::engine::plan::{Brief, Change, Choice, Plan, Quantity, Rejection, Wish};
use crate::engine::policy::{Policy, Standing};
use crate::engine::routing::catches::Catch;
use crate::engine::unchecked::Unchecked;
use crate::widgets::Widget;
use crate::widgets::planner::wording;
use serde_json::{Value, json};

pub fn plan_json(policy: &Policy, brief: &Brief, plan: &Plan) -> Value {
    let choices = plan.choices.iter().enumerate();
    let options =
        choices.map(|(position, choice)| option(policy, choice, &wording::reason(plan, position)));
    let rejections = plan.rejections.iter();
    let link = plan_state(policy, brief).stamped(policy);
    json!({
        "summary": wording::headline(plan, &brief.wish),
        "wanted": wanted(&brief.wish),
        "options": Vec::from_iter(options),
        "rejected": Vec::from_iter(rejections.map(|it| rejected(it, &brief.wish))),
        "changes": Vec::from_iter(plan.changes.iter().map(|it| change(it, &brief.wish))),
        "asks": {
            "facts": plan.facts,
            "restart": plan.asks_about_restart,
            "account": plan.asks_for_account,
        },
        "link": format!("{}/#{}", Widget::Planner.name(), link.to_fragment()),
    })
}

fn wanted(wish: &Wish) -> Value {
    json!({
        "work": wish.work.name(),
        "cpus": wish.amount(Quantity::Cpus),
        "mem_mib": wish.amount(Quantity::Memory),
        "gpus": wish.amount(Quantity::Gpus),
        "time_minutes": wish.amount(Quantity::Time),
        "tasks": wish.amount(Quantity::Tasks),
        "nodes": wish.amount(Quantity::Nodes),
    })
}

fn option(policy: &Policy, choice: &Choice, reason: &str) -> Value {
    let report = &choice.report;
    let (decision, trial) = (choice.decision(), choice.trial());
    let spare = decision.iter().flat_map(|its| &its.spare_capacity);
    let catches = choice.merit.catches.each().map(Catch::label);
    json!({
        "partition": trial.map(|trial| &trial.name),
        "qos": trial.and_then(|trial| trial.qos.as_ref()),
        "illustrative": trial.is_some_and(|trial| trial.partition.standing() == Standing::Illustrative),
        "verdict": choice.verdict().label(),
        "interruption": decision.map(|decision| decision.interruption.label()),
        "spare_capacity": Vec::from_iter(spare.map(|spare| &spare.label)),
        "ordinary": choice.is_ordinary(),
        "reason": reason,
        "catches": Vec::from_iter(catches),
        "in_return": wording::in_return(choice),
        "cost": decision.map(|decision| cost_json(decision, report.verdict)),
        "limits": wording::limits(policy, choice),
        "not_checked": Vec::from_iter(report.unchecked.iter().map(Unchecked::in_words)),
        "findings": Vec::from_iter(report.findings.iter().map(finding)),
        "remarks": wording::remarks(choice),
        "script": choice.script(),
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "code": finding.rule.code,
        "severity": finding.severity.label(),
        "message": finding.message,
    })
}

fn rejected(rejection: &Rejection, wish: &Wish) -> Value {
    json!({
        "partition": rejection.partition.name_for(wish.account.as_deref()),
        "qos": rejection.qos.map(|qos| &qos.name),
        "reason": wording::why_not(rejection),
    })
}

fn change(change: &Change, wish: &Wish) -> Value {
    json!({
        "summary": wording::change(change, wish),
        "partition": change.partition,
        "qos": change.qos,
        "wanted": wanted(&change.wish),
    })
}
