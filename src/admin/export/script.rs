//! `--as sacctmgr`.

use super::grants::Grant;
use super::layout::{Layout, where_to_list};
use super::preemption::{Plan, Scheme};
use super::private::PrivateTable;
use super::setting::{Setting, Settings, unchecked};
use super::sheet::{Export, Sheet};
use super::{names, partition_qos, qos};
use crate::engine::policy::{Accounts, Flaw, Limits, Policy, Qos};
use crate::engine::text::code;

const FUNCTIONS: &str = include_str!("functions.sh");
/// The default of an account that has no other.
const SLURMS_DEFAULT: &str = "normal";

/// A QOS with the name that Slurm has for it.
struct Named<'a> {
    name: String,
    qos: &'a Qos,
}

struct Script<'a> {
    layout: &'a Layout<'a>,
    plan: &'a Plan<'a>,
    /// The policy's QOS, but for stand-ins without a name.
    listed: Vec<Named<'a>>,
    of_partitions: Vec<Named<'a>>,
    sheet: Sheet,
}

/// Fails on a name that Slurm cannot have.
pub fn sacctmgr(policy: &Policy, table: &PrivateTable) -> Result<Export, Vec<Flaw>> {
    names::check(policy)?;
    let layout = Layout::of(policy, table);
    let plan = Plan::of(&layout);
    let own_qos = partition_qos::all(&layout, &plan);
    let in_force = layout.instances.iter().filter(|one| !one.partition.staged);
    let of_partitions = in_force.filter_map(|one| own_qos.get(&one.name));
    let named = |name: Option<String>, qos| Some(Named { name: name?, qos });
    let listed = policy.qos.iter();
    let mut script = Script {
        layout: &layout,
        plan: &plan,
        listed: listed
            .filter_map(|qos| named(layout.name_of(qos), qos))
            .collect(),
        of_partitions: of_partitions
            .filter_map(|qos| named(Some(qos.name.clone()), qos))
            .collect(),
        sheet: Sheet::default(),
    };
    script.introduce();
    if policy.slurm.accounts == Accounts::Unchecked {
        let note = "The policy says that the cluster has no accounting database, so there is nothing to do.";
        script.sheet.note(note);
    } else {
        script.prepare();
        script.create();
        script.limit();
        script.preempt();
        script.grant();
        script.suggest_quotas();
    }
    Ok(script.sheet.finish())
}

/// A line of the shell in which each word stays one word.
fn command<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    // Quoting fails only on a NUL, which no checked name holds.
    shlex::try_join(words).unwrap_or_default()
}

fn with_settings(start: &[&str], settings: &[Setting]) -> String {
    let settings: Vec<String> = settings.iter().map(Setting::to_string).collect();
    let settings = settings.iter().map(String::as_str);
    command(start.iter().copied().chain(settings))
}

fn modify_qos(name: &str, settings: &Settings, sheet: &mut Sheet) {
    if !settings.illustrative.is_empty() {
        sheet.comment(format!("QOS {name}:"));
        settings.comment_on_illustrative(sheet);
    }
    if !settings.firm.is_empty() {
        let name = format!("name={name}");
        let start = ["change", "modify", "qos", "where", &name, "set"];
        sheet.line(with_settings(&start, &settings.firm));
    }
}

impl Script<'_> {
    fn introduce(&mut self) {
        self.sheet.line("#!/bin/sh");
        self.sheet.comment(format!(
            "The QOS of {}, from `clusterdocs policy export`. Usage: sh SCRIPT [CLUSTER]",
            code(&self.layout.policy.cluster.name)
        ));
        self.sheet.comment("It sets the limits that the policy states, and leaves all others. It takes no grant away, and can be run again. A QOS is shared by all clusters of the database; grants are for one.");
    }

    fn prepare(&mut self) {
        self.sheet.line(FUNCTIONS);
        if let Some(name) = &self.layout.policy.slurm.cluster_name {
            let name = command([name.to_ascii_lowercase().as_str()]);
            self.sheet.line(format!("[ $# -gt 0 ] || set -- {name}"));
        }
        self.sheet.line("choose_cluster \"$@\"");
    }

    fn heading(&mut self, text: &str) {
        self.sheet.gap();
        self.sheet.comment(text);
    }

    fn create(&mut self) {
        self.heading("The QOS");
        for qos in &self.layout.policy.qos {
            let name = code(&qos.name);
            let remedy = "Give its real name under [qos] in the private table.";
            let is_renamed = self.layout.table.qos.contains_key(&qos.name);
            if qos.withheld && !is_renamed {
                let note = format!("The stand-in {name} is not exported. {remedy}");
                self.sheet.note(note);
            } else if qos.illustrative && !is_renamed {
                let note = format!("The name of QOS {name} is illustrative. {remedy}");
                self.sheet.note(note);
            }
        }
        for Named { name, .. } in self.listed.iter().chain(&self.of_partitions) {
            let name = format!("name={name}");
            self.sheet.line(command(["change", "add", "qos", &name]));
        }
    }

    fn limit(&mut self) {
        self.heading("Their limits and flags");
        let policy = self.layout.policy;
        for resource in qos::limited_resources(policy) {
            self.sheet.line(command(["need_resource", &resource]));
        }
        for Named { name, qos } in &self.listed {
            let holder = format!("QOS {}", code(&qos.name));
            self.sheet.notes(unchecked(&holder, &qos.unchecked));
            self.sheet.notes(self.plan.note_on_qos(qos));
            if qos::has_stray_job_count(qos) {
                self.sheet.note(format!(
                    "{holder} has `running` or `submitted` where Slurm counts no jobs. Only those under `per_user`, `per_group` and `total` are exported."
                ));
            }
            modify_qos(name, &qos::settings(qos, self.plan), &mut self.sheet);
        }
        for Named { name, qos } in &self.of_partitions {
            modify_qos(name, &qos::settings(qos, self.plan), &mut self.sheet);
        }
        let none = Limits::default();
        let has_shares = |it: &Named| it.qos.per_user != none || it.qos.per_group != none;
        if self.of_partitions.iter().any(has_shares) && self.listed.iter().any(has_shares) {
            self.sheet.note("Where a partition and a job's QOS limit the same thing for a user or group, Slurm applies only one of the two. The checker applies both.");
        }
    }

    fn preempt(&mut self) {
        if self.plan.scheme != Scheme::ByQos {
            return;
        }
        self.heading("Preemption");
        self.sheet.note("The policy does not say which QOS preempts which. Here, each that is not preempted may preempt all that are.");
        let all = self.listed.iter();
        let (victims, others): (Vec<_>, Vec<_>) =
            all.partition(|it| self.plan.of_qos(it.qos).is_some());
        let mut settings = Settings::default();
        settings.list("Preempt+", victims.iter().map(|victim| &victim.name));
        for other in others {
            modify_qos(&other.name, &settings, &mut self.sheet);
        }
    }

    fn grant(&mut self) {
        self.heading("Grants, which an account's users and sub-accounts inherit. One that had a single QOS and no `DefaultQOS` then defaults to `normal`.");
        let mut guarded = Vec::new();
        for Named { name, qos } in &self.listed {
            let grant = Grant::of(self.layout, qos);
            if grant.accounts.is_empty() {
                self.sheet.note(why_not_granted(qos));
            }
            if qos.default_for_some {
                self.sheet.note(format!(
                    "QOS {} is the default of some accounts, and the policy does not say which. Set their `DefaultQOS` yourself.",
                    code(&qos.name)
                ));
            }
            for account in &grant.accounts {
                let line = command(["grant", name, account]);
                if grant.needs_plugin {
                    guarded.push(line);
                } else {
                    self.sheet.line(line);
                }
            }
        }
        if !guarded.is_empty() {
            self.sheet.gap();
            self.sheet.note("Install the plugin of `--as job-submit` first. Only it keeps users from choosing a QOS that a rule gives, so the script stops before those grants unless slurmctld runs a Lua plugin.");
            self.sheet.line("need_plugin");
            self.sheet.line(guarded.join("\n"));
        }
        self.set_default();
    }

    fn set_default(&mut self) {
        let default = self.layout.policy.defaults.qos.as_ref();
        let default = default.and_then(|name| self.layout.qos_named(name));
        if let Some(name) = default.filter(|name| name != SLURMS_DEFAULT) {
            self.heading("The default, for accounts that have none of their own");
            let setting = command([format!("DefaultQOS={name}").as_str()]);
            self.sheet.line(format!(
                "change modify account where cluster=\"$cluster\" account=root set {setting}"
            ));
        }
    }

    fn suggest_quotas(&mut self) {
        let quotas = &self.layout.policy.quotas;
        if quotas.is_empty() {
            return;
        }
        self.sheet.gap();
        self.sheet.note("The limits of [[quota]] are only comments, since the policy does not say on which account each is set.");
        for quota in quotas {
            self.sheet.comment(match &quota.fact {
                Some(fact) => format!("For the accounts with {}:", code(fact)),
                None => "For every account:".into(),
            });
            self.sheet.notes(unchecked("A quota", &quota.unchecked));
            let settings = qos::settings_of_quota(quota);
            settings.comment_on_illustrative(&mut self.sheet);
            if !settings.firm.is_empty() {
                let settings = with_settings(&[], &settings.firm);
                self.sheet.disabled(format!(
                    "change modify account where cluster=\"$cluster\" account=FILL_IN set {settings}"
                ));
            }
        }
    }
}

fn why_not_granted(qos: &Qos) -> String {
    let why = match &qos.access {
        _ if qos.protected => "no rule in force gives it to an account of the private table".into(),
        Some(fact) => where_to_list(fact),
        None => "the policy does not say who has it".into(),
    };
    format!("QOS {} is granted to nobody: {why}.", code(&qos.name))
}
