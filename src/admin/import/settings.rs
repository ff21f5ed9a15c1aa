//! Fills `[slurm]`, `[defaults]` and `[fairshare]`.

use super::classes::{self, Gap, mark};
use super::draft::Draft;
use super::gres;
use super::memory::{GpuDefaults, MemoryRule, WHOLE_NODE};
use super::record::{NO, Result, is_one_of};
use super::secrets::Secrets;
use super::selection;
use super::survey::Survey;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::policy::{Accounts, Algorithm, Defaults, Enforced, Enforcement, Figure, Slurm};
use crate::engine::units::{Duration, Version};

// Slurm's defaults.
const ARRAY_SIZE: u64 = 1001;
const JOB_COUNT: u64 = 10_000;
const KILL_WAIT: u64 = 30;
const HALF_LIFE: Duration = Duration::days(7);
const CALC_PERIOD: Duration = Duration::minutes(5);

pub fn fill(survey: &Survey, secrets: &Secrets, draft: &mut Draft) -> Result<()> {
    fill_names(survey, secrets, draft);
    let slurm = &mut draft.file.slurm;
    fill_jobs(survey, slurm)?;
    fill_resources(survey, slurm);
    selection::fill(survey, slurm);
    fill_enforcement(survey, slurm);
    fill_licences(survey, secrets, draft)?;
    draft.file.slurm.accounts = accounts(survey, draft);
    fill_unchecked(survey, draft)?;
    fill_defaults(survey, &mut draft.file.defaults)?;
    fill_fairshare(survey, draft)
}

fn fill_names(survey: &Survey, secrets: &Secrets, draft: &mut Draft) {
    let name = survey.settings.text("ClusterName");
    let name = name.filter(|name| !secrets.are_in(name));
    if draft.is_new() {
        draft.file.cluster.name = name.unwrap_or("Our cluster").into();
    }
    let may_be_private = draft.old.slurm.cluster_name.is_none() && draft.knew_more_names(survey);
    if let Some(name) = name.filter(|_| !may_be_private) {
        // Slurm keeps it in lower case.
        draft.file.slurm.cluster_name = Some(name.to_lowercase());
    }
}

fn fill_jobs(survey: &Survey, slurm: &mut Slurm) -> Result<()> {
    let settings = &survey.settings;
    let version = settings.parsed("SLURM_VERSION", "a release such as `24.11`", Version::parse)?;
    slurm.version = version.or(slurm.version);
    if survey.shows("EnforcePartLimits") {
        let enforcement = settings.parsed("EnforcePartLimits", "ALL, ANY or NO", enforcement)?;
        slurm.enforce_part_limits = Some(enforcement.unwrap_or_default());
    }
    if survey.shows("JobRequeue") {
        slurm.job_requeue = Some(settings.switch("JobRequeue")?.unwrap_or(true));
    }
    if survey.shows("JobFileAppend") {
        slurm.job_file_append = Some(settings.is_on("JobFileAppend")?);
    }
    if survey.shows("MaxArraySize") {
        slurm.max_array_size = Some(settings.number("MaxArraySize")?.unwrap_or(ARRAY_SIZE));
    }
    if survey.shows("KillWait") {
        slurm.kill_wait = Some(Duration(settings.number("KillWait")?.unwrap_or(KILL_WAIT)));
    }
    if survey.shows("PreemptParameters") || survey.shows("SlurmctldParameters") {
        slurm.send_user_signal = settings.is("PreemptParameters", "send_user_signal")
            || settings.is("SlurmctldParameters", "preempt_send_user_signal");
    }
    Ok(())
}

fn enforcement(word: &str) -> Option<Enforcement> {
    if is_one_of(word, &["ALL", "2"]) {
        Some(Enforcement::All)
    } else if is_one_of(word, &["ANY", "YES", "UP", "TRUE", "1"]) {
        Some(Enforcement::Any)
    } else {
        is_one_of(word, NO).then_some(Enforcement::No)
    }
}

fn fill_resources(survey: &Survey, slurm: &mut Slurm) {
    let settings = &survey.settings;
    if survey.shows("GresTypes") {
        slurm.gres_types = Some(settings.list("GresTypes").map(String::from).collect());
    }
    if survey.shows("PriorityFlags") {
        slurm.max_tres = settings.is("PriorityFlags", "MAX_TRES");
        slurm.max_tres_gres = settings.is("PriorityFlags", "MAX_TRES_GRES");
    }
}

fn fill_licences(survey: &Survey, secrets: &Secrets, draft: &mut Draft) -> Result<()> {
    let may_be_private = draft.old.slurm.licences.is_none() && draft.knew_more_names(survey);
    if !survey.shows("Licenses") || may_be_private {
        return Ok(());
    }
    let licences =
        survey
            .settings
            .parsed("Licenses", "a list such as `matlab:10`", gres::amounts)?;
    let licences = licences.unwrap_or_default();
    // A list that lacked one would refuse its jobs. Without a list, none is checked.
    let is_public = !licences.keys().any(|name| secrets.are_in(name));
    draft.file.slurm.licences = is_public.then_some(licences);
    Ok(())
}

/// True unless the sources show that there is none.
pub fn may_have_database(survey: &Survey) -> bool {
    survey.uses_slurmdbd()
        || !survey.shows("AccountingStorageType")
        || survey.settings.text("AccountingStorageEnforce").is_some()
        || !survey.qos.is_empty()
        || !survey.associations.is_empty()
}

fn fill_enforcement(survey: &Survey, slurm: &mut Slurm) {
    const KEY: &str = "AccountingStorageEnforce";
    if !survey.shows(KEY) {
        return;
    }
    let implied_by: [(Enforced, &[&str]); 4] = [
        (
            Enforced::Associations,
            &[
                "associations",
                "1",
                "limits",
                "2",
                "qos",
                "safe",
                "wckeys",
                "all",
            ],
        ),
        (Enforced::Limits, &["limits", "2", "safe", "all"]),
        (Enforced::Qos, &["qos", "all"]),
        (Enforced::Safe, &["safe", "all"]),
    ];
    let enforces: Vec<Enforced> = implied_by
        .into_iter()
        .filter_map(|(what, words)| survey.settings.is_any(KEY, words).then_some(what))
        .collect();
    slurm.enforces = Some(enforces);
}

/// Whether to ask about an account or to assume it is the admin's choice, once they have made one.
fn accounts(survey: &Survey, draft: &Draft) -> Accounts {
    let chosen = draft.old.slurm.accounts;
    let has_gained_database =
        chosen == Accounts::Unchecked && survey.shows("AccountingStorageType");
    if !may_have_database(survey) {
        Accounts::Unchecked
    } else if !draft.is_new() && !has_gained_database {
        chosen
    } else if draft.file.slurm.enforces(Enforced::Associations) {
        Accounts::Asked
    } else {
        Accounts::Assumed
    }
}

fn fill_unchecked(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let settings = &survey.settings;
    let before = &draft.old.slurm.unchecked;
    let mut names = if survey.whole_config {
        classes::unchecked(Scope::Cluster, settings)
    } else {
        classes::unchecked_with(before, Scope::Cluster, settings)
    };
    if survey.shows("MaxJobCount") {
        let queue = settings.number("MaxJobCount")?.unwrap_or(JOB_COUNT);
        let is_short = Some(queue) < draft.file.slurm.max_array_size;
        mark(&mut names, Gap::QueueSize, is_short);
    }
    if survey.shows("Licenses") {
        let is_withheld =
            settings.text("Licenses").is_some() && draft.file.slurm.licences.is_none();
        mark(&mut names, Gap::WithheldLicences, is_withheld);
    }
    let has_database = may_have_database(survey);
    let sources = [
        (Gap::UnseenConfig, !survey.shows("SelectType")),
        (Gap::UnseenQOS, has_database && survey.qos.is_empty()),
        (
            Gap::UnseenAssociations,
            has_database && survey.associations.is_empty(),
        ),
    ];
    for (gap, is_missing) in sources {
        // An existing policy may have it from another import, or by hand.
        let was_missing = draft.is_new() || before.contains(&gap.name());
        mark(&mut names, gap, is_missing && was_missing);
    }
    draft.file.slurm.unchecked = names;
    Ok(())
}

fn fill_defaults(survey: &Survey, defaults: &mut Defaults) -> Result<()> {
    let settings = &survey.settings;
    if survey.shows("DefMemPerCPU") || survey.shows("DefMemPerNode") {
        let rule = match MemoryRule::default_of(settings)? {
            MemoryRule::Unset => MemoryRule::PerNode(WHOLE_NODE),
            rule => rule,
        };
        defaults.mem_per_cpu = rule.per_cpu().map(Figure::published);
        defaults.mem_per_node = rule.per_node().map(Figure::published);
    }
    if survey.shows("JobDefaults") {
        let for_each_gpu = GpuDefaults::of(settings)?;
        defaults.cpus_per_gpu = for_each_gpu.cpus;
        defaults.mem_per_gpu = for_each_gpu.memory;
    }
    Ok(())
}

fn fill_fairshare(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let settings = &survey.settings;
    let weight = settings.number("PriorityWeightFairShare")?;
    let is_basic = settings.is("PriorityType", "priority/basic");
    if is_basic || weight.unwrap_or(0) == 0 {
        let is_shown = is_basic || survey.shows("PriorityWeightFairShare");
        if is_shown && draft.old.fairshare.is_some() {
            draft.notes.gone.push("[fairshare]".into());
        }
        return Ok(());
    }
    let algorithm = if settings.is_any("PriorityFlags", &["DEPTH_OBLIVIOUS"]) {
        Algorithm::DepthOblivious
    } else if settings.is_any("PriorityFlags", &["NO_FAIR_TREE"]) {
        Algorithm::Classic
    } else {
        Algorithm::FairTree
    };
    let half_life = settings.time("PriorityDecayHalfLife")?;
    let dampening = settings.number("FairShareDampeningFactor")?;
    let age_weight = settings.number("PriorityWeightAge")?;

    let fairshare = draft.file.fairshare.get_or_insert_default();
    fairshare.algorithm = Some(algorithm);
    fairshare.half_life = Some(Figure::published(half_life.unwrap_or(HALF_LIFE)));
    fairshare.calc_period = Some(settings.time("PriorityCalcPeriod")?.unwrap_or(CALC_PERIOD));
    fairshare.dampening = dampening
        .filter(|&factor| factor > 1)
        .map(|factor| factor as f64);
    fairshare.reset_period = settings.text("PriorityUsageResetPeriod").map(String::from);
    fairshare.weight = weight;
    fairshare.age_weight = age_weight.filter(|&weight| weight > 0);
    Ok(())
}
