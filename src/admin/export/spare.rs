//! The hidden partitions behind each label of spare capacity.

use super::layout::Layout;
use super::partitions::{Line, PLACEHOLDER};
use super::preemption::{LOWEST_TIER, Plan, Scheme, mode_word};
use super::setting::{Setting, Settings, joined};
use super::sheet::Sheet;
use crate::engine::policy::Interruption;
use crate::engine::policy::rule::{Action, Amount, SiteRule, Spare, Test};
use crate::engine::text::{code, listed};
use crate::engine::units::Duration;
use std::collections::{BTreeMap, BTreeSet};

const MAX_TIME: &str = "MaxTime";
const DEFAULT_TIME: &str = "DefaultTime";

/// A rule that sends jobs to spare capacity.
#[derive(Clone, Copy)]
struct Offer<'a> {
    rule: &'a SiteRule,
    spare: &'a Spare,
}

pub fn write(layout: &Layout, plan: &Plan, public: &[Line], sheet: &mut Sheet) {
    let mut by_label: BTreeMap<&str, Vec<Offer>> = BTreeMap::new();
    for rule in &layout.policy.rules {
        if let Action::Spare(spare) = &rule.then {
            let offers = by_label.entry(&spare.label).or_default();
            offers.push(Offer { rule, spare });
        }
    }
    for (label, mut offers) in by_label {
        let is_in_force = offers.iter().any(|offer| offer.rule.is_in_force());
        offers.retain(|offer| offer.rule.is_in_force() == is_in_force);
        let names = layout.table.spare.get(label).map_or(&[][..], Vec::as_slice);
        let label = code(label);
        let summary = offers.first().map_or("", |offer| &offer.spare.summary);
        sheet.gap();
        sheet.comment(format!("Spare capacity {label}: {summary}"));
        if !is_in_force {
            sheet.comment("Staged or illustrative, so not in force.");
        } else if names.is_empty() {
            sheet.note(format!(
                "No job is placed on the spare capacity {label}: list its hidden partitions under [spare] in the private table."
            ));
        }
        if names.is_empty() {
            continue;
        }
        let mut settings = rank(plan, &label, &offers, sheet).firm;
        settings.extend(terms(&label, &offers, public, sheet));
        for name in names {
            let settings = joined(&settings);
            let line = format!("PartitionName={name} Nodes={PLACEHOLDER} {settings}");
            if is_in_force {
                sheet.line(line);
            } else {
                sheet.disabled(line);
            }
        }
    }
}

fn rank(plan: &Plan, label: &str, offers: &[Offer], sheet: &mut Sheet) -> Settings {
    let modes = offers.iter().map(|offer| offer.spare.interruption);
    let modes: BTreeSet<Interruption> = modes.collect();
    // The mildest breaks no rule's promise.
    let mode = modes.first().copied().unwrap_or_default();
    if modes.len() > 1 {
        sheet.note(format!(
            "The rules for {label} differ in `interruption`, so its partitions get the mildest."
        ));
    }
    let word = mode_word(mode).filter(|_| plan.scheme == Scheme::ByTier);
    if word.is_none() && mode != Interruption::None {
        sheet.note(format!(
            "The `interruption` of {label} is not exported: it is unknown, or the cluster does not preempt by partition."
        ));
    }
    let mut settings = Settings::default();
    settings.set("Hidden", "YES");
    settings.set("PriorityTier", LOWEST_TIER);
    if plan.scheme == Scheme::ByTier {
        settings.set("PreemptMode", word.unwrap_or("OFF"));
    }
    settings
}

/// A job keeps the terms of the partition that it named, as far as all such partitions agree.
fn terms(label: &str, offers: &[Offer], public: &[Line], sheet: &mut Sheet) -> Vec<Setting> {
    let is_source = |line: &&Line| {
        let fits = |offer: &Offer| line.instance.is_in_scope_of(offer.rule);
        !line.instance.partition.staged && offers.iter().any(fits)
    };
    let sources = public.iter().filter(is_source);
    let sources: Vec<&[Setting]> = sources.map(|line| line.terms.firm.as_slice()).collect();
    let longest = longest_time(offers);
    let is_open = |setting: &&Setting| match setting.key {
        MAX_TIME => longest.is_none(),
        DEFAULT_TIME => longest.is_none() || Duration::from_slurm(&setting.value) <= longest,
        _ => true,
    };

    let mut terms = Settings::default();
    terms.optional(MAX_TIME, longest);
    let first = sources.first().copied().unwrap_or_default();
    let is_common = |setting: &&Setting| sources.iter().all(|all| all.contains(setting));
    let common = first.iter().filter(is_open).filter(is_common);
    terms.firm.extend(common.cloned());

    let all = sources.iter().copied().flatten().filter(is_open);
    let differing = all.filter(|setting| !terms.firm.contains(setting));
    let keys: BTreeSet<String> = differing.map(|setting| code(setting.key)).collect();
    if !keys.is_empty() {
        sheet.note(format!(
            "The partitions whose jobs go to {label} differ in {}, so its own have no such setting.",
            listed(&Vec::from_iter(keys), "and")
        ));
    }
    terms.firm
}

/// `None` if some rule takes jobs of any length.
fn longest_time(offers: &[Offer]) -> Option<Duration> {
    let mut longest = 0;
    for offer in offers {
        let mut tests = offer.rule.when.tests().into_iter();
        let seconds = tests.find_map(|test| match test {
            Test::Within(Amount::Time, bounds) => bounds.most(),
            _ => None,
        });
        longest = longest.max(seconds?);
    }
    let longest = Duration(longest);
    (longest != Duration::UNLIMITED).then(|| longest.as_limit())
}
