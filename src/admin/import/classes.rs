//! What `engine/policy/settings.txt` says of each key and flag.

use super::record::{Entry, NO, NO_LIMIT, Record, is_one_of};
use crate::engine::policy::unmodelled::Scope;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Modelled,
    Inert,
    Flags,
    Unchecked { default: Option<&'static str> },
}

macro_rules! gaps {
    ($($name:ident,)+) => {
        /// Something that a policy does not hold, and that no one key of Slurm's stands for.
        #[derive(Clone, Copy)]
        pub enum Gap {
            $($name,)+
        }

        impl Gap {
            /// Its name in an `unchecked` list.
            pub fn name(self) -> String {
                match self {
                    $(Self::$name => stringify!($name).into(),)+
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/classes.rs"));

/// A key or flag, spelt as in the table if it is there.
struct Setting<'a> {
    name: String,
    class: Option<Class>,
    /// `None` for a flag, which is set by being there.
    entry: Option<&'a Entry>,
}

impl<'a> Setting<'a> {
    fn find(scope: Scope, name: &str, entry: Option<&'a Entry>) -> Self {
        type Index = BTreeMap<(Scope, String), (&'static str, Class)>;
        static INDEX: LazyLock<Index> = LazyLock::new(|| {
            let rows = CLASSES.iter();
            rows.map(|&(scope, name, class)| ((scope, name.to_ascii_lowercase()), (name, class)))
                .collect()
        });
        let row = INDEX.get(&(scope, name.to_ascii_lowercase()));
        Self {
            name: row.map_or(name, |(name, _)| name).into(),
            class: row.map(|&(_, class)| class),
            entry,
        }
    }

    fn is_unchecked_and_set(&self) -> bool {
        let default = match self.class {
            Some(Class::Unchecked { default }) => default,
            Some(_) => return false,
            None => None,
        };
        let Some(entry) = self.entry else {
            return true;
        };
        // scontrol adds a unit, as in `0 min`.
        let value = entry.text().and_then(|text| text.split(' ').next());
        value.is_some_and(|value| {
            let is_limitless = is_one_of(value, NO_LIMIT) && self.name != "OverTimeLimit";
            !is_one_of(value, NO) && !is_limitless && !is_one_of(value, default.as_slice())
        })
    }
}

fn settings(scope: Scope, record: &Record) -> Vec<Setting<'_>> {
    let mut all = Vec::new();
    for entry in record.entries() {
        let key = Setting::find(scope, &entry.key, Some(entry));
        if key.class == Some(Class::Flags) {
            for item in entry.items() {
                // What follows the flag's name could be private.
                let flag = item.split(['=', ':']).next().unwrap_or_default();
                all.push(Setting::find(scope, &format!("{}={flag}", key.name), None));
            }
        }
        all.push(key);
    }
    all
}

/// The `unchecked` list of a record.
pub fn unchecked(scope: Scope, record: &Record) -> Vec<String> {
    let all = settings(scope, record).into_iter();
    let set = all.filter(Setting::is_unchecked_and_set);
    tidy(set.map(|setting| setting.name).collect())
}

/// The same, with the names from `before` whose keys this partial record does not show.
pub fn unchecked_with(before: &[String], scope: Scope, record: &Record) -> Vec<String> {
    let is_unseen = |name: &&String| !record.has(name.split('=').next().unwrap_or_default());
    let mut names = unchecked(scope, record);
    names.extend(before.iter().filter(is_unseen).cloned());
    tidy(names)
}

/// The keys and flags that have no row, set or not.
pub fn unclassed(scope: Scope, record: &Record) -> impl Iterator<Item = String> {
    let all = settings(scope, record).into_iter();
    all.filter(|setting| setting.class.is_none())
        .map(|setting| setting.name)
}

/// Puts a gap into an `unchecked` list, or takes it out.
pub fn mark(names: &mut Vec<String>, gap: Gap, is_open: bool) {
    let name = gap.name();
    names.retain(|other| *other != name);
    if is_open {
        names.push(name);
        names.sort();
    }
}

pub fn tidy(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names.dedup();
    names
}
