//! `--as slurm-conf`.

use super::layout::Layout;
use super::partitions::{self, Line, PLACEHOLDER};
use super::preemption::Plan;
use super::private::PrivateTable;
use super::sheet::{Export, Sheet};
use super::{cluster, names, partition_qos, spare};
use crate::engine::policy::rule::Action;
use crate::engine::policy::{ACCOUNT, Accounts, Enforced, Flaw, Policy};
use crate::engine::text::code;

/// Fails on a name that Slurm cannot have.
pub fn slurm_conf(policy: &Policy, table: &PrivateTable) -> Result<Export, Vec<Flaw>> {
    names::check(policy)?;
    let layout = Layout::of(policy, table);
    let plan = Plan::of(&layout);
    let own_qos = partition_qos::all(&layout, &plan);
    let lines = layout.instances.iter();
    let lines: Vec<Line> = lines
        .map(|one| Line::of(&layout, &plan, one, own_qos.get(&one.name)))
        .collect();

    let mut sheet = Sheet::default();
    introduce(policy, &mut sheet);
    let enforces_limits =
        policy.slurm.accounts != Accounts::Unchecked && policy.slurm.enforces(Enforced::Limits);
    if !own_qos.is_empty() && !enforces_limits {
        sheet.note("A partition's `per_user` and `per_group` need a QOS, and this cluster does not enforce the limits of QOS.");
    }
    cluster::write(policy, &plan, &mut sheet);
    let mut terms = lines.iter().flat_map(|line| &line.terms.firm);
    if terms.any(|setting| setting.key == partitions::ALLOW_ACCOUNTS) {
        sheet.gap();
        sheet.comment("Newer releases let sub-accounts through `AllowAccounts` too, and ignore it if none of its accounts exists. The plugin does neither.");
    }
    write_public(policy, &plan, &lines, &mut sheet);
    spare::write(&layout, &plan, &lines, &mut sheet);
    Ok(sheet.finish())
}

fn introduce(policy: &Policy, sheet: &mut Sheet) {
    sheet.comment(format!(
        "Lines of slurm.conf for {}, from `clusterdocs policy export`.",
        code(&policy.cluster.name)
    ));
    sheet.comment(format!(
        "Merge them into yours, and put each partition's nodes in place of {PLACEHOLDER}: until then, slurmctld stops with \"Invalid node names\". It also stops at a QOS that does not exist, so run the script of `--as sacctmgr` first."
    ));
    if cluster::needs_plugin(policy) {
        sheet.comment("The site's rules are in the plugin of `--as job-submit`, which goes beside slurm.conf as job_submit.lua.");
    }
    let mut actions = policy.rules.iter().map(|rule| &rule.then);
    if actions.any(|action| *action == Action::RefuseUnlessRestartSafe) {
        sheet.note("Slurm cannot enforce restart safety. Only the checker asks whether a job can start again.");
    }
    if policy.cluster.unlisted_partitions {
        sheet.note("The policy leaves out restricted partitions. Keep your own lines for them.");
    }
    let default = policy.defaults.partition.as_ref();
    let default = default.and_then(|name| policy.partition(&name.value));
    if default.is_none_or(|one| one.staged || one.name.contains(ACCOUNT)) {
        sheet.note("No line has `Default=YES`, so Slurm refuses a job to which neither its user nor a rule gives a partition.");
    }
    if policy
        .slurm
        .plugin_options
        .iter()
        .any(|all| !all.is_empty())
    {
        sheet.note("`plugin_options` come from SPANK plugins, which belong in plugstack.conf.");
    }
}

fn write_public(policy: &Policy, plan: &Plan, lines: &[Line], sheet: &mut Sheet) {
    for partition in &policy.partitions {
        sheet.gap();
        partitions::describe(partition, sheet);
        let is_its = |line: &&Line| line.instance.partition.name == partition.name;
        let own: Vec<&Line> = lines.iter().filter(is_its).collect();
        if own.is_empty() {
            sheet.note(format!(
                "{} has no line: list its accounts as `owners` in the private table.",
                code(&partition.name)
            ));
        } else if !partition.staged {
            sheet.notes(plan.notes_on_partition(partition));
        }
        for line in own {
            line.write(sheet);
        }
    }
}
