//! Which of the reader's associations the job runs under.

use super::access::{NOT_ENTITLED, OPEN_FACT, ask};
use super::outcome::Stage;
use super::{Case, MEMBER, Trial};
use crate::engine::association::{Association, Associations};
use crate::engine::policy::{Accounts, Enforced};
use crate::engine::request::Opt;
use crate::engine::text::{code, listed};

const ROOT: &str = "root";
/// Each costs a whole trial in every partition.
const MOST_ACCOUNTS: usize = 8;

/// The reader's place in one account.
pub(super) struct Membership<'job> {
    pub own: &'job Association,
    /// The row of the account, and those above it, as far as they are known.
    pub above: Vec<&'job Association>,
    pub all: &'job Associations,
}

impl<'job> Membership<'job> {
    fn new(all: &'job Associations, own: &'job Association) -> Self {
        let row_of = |account: &str| {
            let mut rows = all.rows.iter();
            rows.find(|row| {
                row.user.is_none() && row.account == account && row.cluster == own.cluster
            })
        };
        let mut above: Vec<&Association> = Vec::new();
        let mut next = row_of(&own.account);
        while let Some(row) = next.filter(|_| above.len() < crate::engine::limits::NESTING) {
            above.push(row);
            next = row.parent.as_deref().and_then(row_of);
        }
        Self { own, above, all }
    }

    /// Without the column `Partition`, one of several rows could be for any partition.
    pub fn is_only_row(&self) -> bool {
        let rows = self.all.own_rows();
        rows.filter(|row| row.account == self.own.account).count() == 1
    }

    pub fn knows_account(&self) -> bool {
        !self.above.is_empty()
    }

    pub fn knows_parents(&self) -> bool {
        self.above.last().is_some_and(|top| {
            top.account == ROOT || top.parent.as_deref() == Some(ROOT) && self.all.lacks(ROOT)
        })
    }
}

impl Associations {
    /// The reader's only account, or else their default if that is shown.
    pub fn usual_account(&self) -> Option<&str> {
        let mut accounts = self.own_rows().map(|row| &row.account);
        let first = accounts.next()?;
        if accounts.all(|other| other == first) {
            return Some(first);
        }
        self.default_account.as_deref()
    }

    fn lacks(&self, account: &str) -> bool {
        self.rows.iter().all(|row| row.account != account)
    }

    fn own_rows(&self) -> impl Iterator<Item = &Association> {
        self.rows.iter().filter(|row| row.user.is_some())
    }

    /// The reader's accounts, each once.
    fn accounts(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.own_rows().map(|row| row.account.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// A row for this very partition wins over one for all.
    fn row_for(&self, account: &str, partition: &str) -> Option<&Association> {
        let with = |wanted: Option<&str>| {
            let mut rows = self.own_rows();
            rows.find(|row| row.account == account && row.partition.as_deref() == wanted)
        };
        with(Some(partition)).or_else(|| with(None))
    }
}

impl<'job> Case<'_, 'job> {
    /// The reader's place in the job's account, if both are known.
    pub(super) fn membership(self, partition: &str) -> Option<Membership<'job>> {
        let all = self.facts.associations.as_ref()?;
        Some(Membership::new(
            all,
            all.row_for(&self.account()?, partition)?,
        ))
    }

    /// The account that the job names, or else the reader's default, in lower case.
    pub(super) fn account(self) -> Option<String> {
        if self.request.is_open(Opt::Account) {
            return None;
        }
        let named = self.request.text(Opt::Account);
        if let Some(named) = named.filter(|name| !name.is_empty()) {
            return Some(named.to_ascii_lowercase());
        }
        let usual = self.facts.associations.as_ref()?.usual_account();
        usual.map(String::from)
    }

    pub(super) fn enforces(self, what: Enforced) -> bool {
        self.policy.slurm.accounts != Accounts::Unchecked && self.policy.slurm.enforces(what)
    }
}

/// Each that the job may run under. `None` stands for an account of which only the policy's facts can tell.
pub(super) fn memberships<'job>(
    case: Case<'_, 'job>,
    trial: &mut Trial,
) -> Vec<Option<Membership<'job>>> {
    let rows = match &case.facts.associations {
        Some(all) => find(case, trial, all),
        None => {
            ask_for_membership(case, trial);
            Vec::new()
        }
    };
    if rows.is_empty() {
        return vec![None];
    }
    rows.into_iter().map(Some).collect()
}

fn ask_for_membership(case: Case, trial: &mut Trial) {
    let is_asked = case.account().is_some()
        && case.policy.slurm.accounts == Accounts::Asked
        && case.enforces(Enforced::Associations);
    if is_asked && ask(case, trial, MEMBER, &[Opt::Account]) == Some(false) {
        let message = "Slurm refuses an account that you do not belong to.";
        refuse(case, trial, message.into());
    }
}

fn find<'job>(case: Case, trial: &mut Trial, all: &'job Associations) -> Vec<Membership<'job>> {
    let first = case.list.first().map_or(&trial.name, |named| &named.name);
    let in_accounts = |accounts: Vec<&str>| -> Vec<&'job Association> {
        let each = accounts.into_iter();
        each.filter_map(|account| all.row_for(account, first))
            .collect()
    };
    let account = case.account();
    let accounts = all.accounts();
    let is_known = account
        .as_deref()
        .is_some_and(|name| accounts.contains(&name));
    let is_refused = account.is_some() && case.enforces(Enforced::Associations);
    if accounts.len() > MOST_ACCOUNTS && !is_known && !is_refused {
        let message =
            "You have several accounts, whose limits may differ. Name one with `--account`.";
        trial.raise(OPEN_FACT.says(message).at(case.request.span(Opt::Account)));
        return Vec::new();
    }
    let mut rows = match &account {
        Some(account) => in_accounts(vec![account]),
        None => in_accounts(all.accounts()),
    };
    if !case.enforces(Enforced::Associations) {
        if rows.is_empty() {
            let default = all.default_account.as_deref();
            rows = in_accounts(default.map_or_else(|| all.accounts(), |name| vec![name]));
        }
    } else if rows.is_empty() {
        let message = why_none(all, account.as_deref(), first);
        refuse(case, trial, message);
    }
    let differs = |row: &&Association| all.row_for(&row.account, &trial.name) != Some(row);
    if !rows.is_empty() && rows.iter().all(differs) {
        let message = "Your account is set up for each partition apart, so the job can name only one of them.";
        refuse(case, trial, message.into());
    }
    let memberships = rows.into_iter().map(|own| Membership::new(all, own));
    memberships.collect()
}

fn why_none(all: &Associations, account: Option<&str>, partition: &str) -> String {
    let accounts = all.accounts();
    match account {
        Some(account) if !accounts.contains(&account) => {
            let yours: Vec<String> = accounts.into_iter().take(8).map(code).collect();
            format!(
                "You do not belong to the account {}. You can use {}.",
                code(account),
                listed(&yours, "or")
            )
        }
        _ => format!(
            "Your account is tied to other partitions than {}.",
            code(partition)
        ),
    }
}

fn refuse(case: Case, trial: &mut Trial, message: String) {
    let span = case.request.first_span(&[Opt::Account, Opt::Partition]);
    trial.obstruct(Stage::Entry, NOT_ENTITLED.says(message).at(span));
}
