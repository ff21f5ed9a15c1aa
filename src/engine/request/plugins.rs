//! The options that a cluster's SPANK plugins add to Slurm's own.

use super::arguments::{MISPLACED_VALUE, Reader};
use super::options::{self, Takes};
use super::{Argument, Origin, Request, spelling};
use crate::engine::finding::rules;
use crate::engine::text::code;

rules! {
    /// A cluster can add options to sbatch, salloc and srun with SPANK plugins, and `sbatch --help` there lists them at
    /// the end. Slurm refuses an option that no plugin adds. An admin settles this with `plugin_options` in the policy.
    PLUGIN_OPTION = "plugin-option", Warning, Depends, "An option is not Slurm's own, but a plugin may add it.";
}

/// The options of plugins that many centres run, from the `spank_option` table in each one's source.
const WIDESPREAD: &[(&str, Takes)] = &[
    // Shifter.
    ("image", Takes::Value),
    ("volume", Takes::Value),
    // Pyxis.
    ("container-entrypoint", Takes::Nothing),
    ("container-entrypoint-log", Takes::Nothing),
    ("container-env", Takes::Value),
    ("container-image", Takes::Value),
    ("container-mount-home", Takes::Nothing),
    ("container-mounts", Takes::Value),
    ("container-name", Takes::Value),
    ("container-readonly", Takes::Nothing),
    ("container-remap-root", Takes::Nothing),
    ("container-save", Takes::Value),
    ("container-workdir", Takes::Value),
    ("container-writable", Takes::Nothing),
    ("no-container-entrypoint", Takes::Nothing),
    ("no-container-mount-home", Takes::Nothing),
    ("no-container-remap-root", Takes::Nothing),
];

pub(super) fn widespread(name: &str) -> Option<Takes> {
    let &(_, takes) = WIDESPREAD.iter().find(|(known, _)| *known == name)?;
    Some(takes)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PluginOption {
    pub name: String,
    pub takes: Takes,
}

/// What is known of a cluster's plugins.
#[derive(Debug)]
pub enum Plugins {
    /// They add these options and no others.
    Listed(Vec<PluginOption>),
    /// The policy does not say, so only a widespread one is thought possible.
    Unmentioned,
    /// There is no policy.
    Unknown,
}

/// How an option that is not Slurm's can still be valid.
pub(super) enum Claim<'a> {
    Listed(&'a PluginOption),
    Widespread(Takes),
    Conceivable,
}

impl Plugins {
    pub(super) fn listed(&self) -> &[PluginOption] {
        match self {
            Self::Listed(options) => options,
            Self::Unmentioned | Self::Unknown => &[],
        }
    }

    /// The listed options that a long name can mean: itself, or all that it abbreviates.
    pub(super) fn matching(&self, name: &str) -> Vec<&PluginOption> {
        let all = self.listed().iter();
        match all.clone().find(|option| option.name == name) {
            Some(exact) => vec![exact],
            None => all.filter(|option| option.name.starts_with(name)).collect(),
        }
    }
}

impl<'r> Reader<'r> {
    /// `None` if the name is Slurm's own, or a slip.
    pub(super) fn plugin_claim(&self, name: &str) -> Option<Claim<'r>> {
        if options::named(name, self.tool, self.version).is_some() {
            return None;
        }
        let abbreviates_slurms = !options::matching(name, self.tool, self.version).is_empty();
        match (self.plugins, widespread(name)) {
            (Plugins::Listed(_), _) => match self.plugins.matching(name).as_slice() {
                [only] if only.name == name || !abbreviates_slurms => Some(Claim::Listed(only)),
                _ => None,
            },
            (_, Some(takes)) => Some(Claim::Widespread(takes)),
            (Plugins::Unknown, None) if !spelling::is_slip(name, self.tool, self.version) => {
                Some(Claim::Conceivable)
            }
            _ => None,
        }
    }

    /// Reads the option in `word`, and takes its value from `rest` if it stands there.
    pub(super) fn read_plugin_option(
        &mut self,
        claim: Claim,
        word: &Argument,
        rest: &mut &[Argument],
        origin: Origin,
        request: &mut Request,
    ) {
        let takes = match claim {
            Claim::Listed(option) => {
                if !request.plugin_options.contains(option) {
                    request.plugin_options.push(option.clone());
                }
                option.takes
            }
            Claim::Widespread(takes) => {
                self.doubt(word);
                takes
            }
            Claim::Conceivable => {
                self.doubt(word);
                guess_what_it_takes(rest.first(), origin)
            }
        };
        let has_value = word.text.contains('=');
        if takes == Takes::Value && !has_value {
            self.take_value(word.name().trim_start_matches('-'), word, rest);
        } else if takes == Takes::Nothing && has_value {
            let message = format!("{} takes no value.", code(word.name()));
            self.findings
                .push(MISPLACED_VALUE.says(message).at(word.span));
        }
    }

    fn doubt(&mut self, word: &Argument) {
        let message = format!(
            "Slurm itself has no option {}, so it works only if a plugin of your cluster adds it. Look for it in `{} --help` there.",
            code(word.name()),
            self.tool.name()
        );
        self.findings
            .push(PLUGIN_OPTION.says(message).at(word.span));
    }
}

/// Among directives a plain word can only be a value. On a command line it may be the script.
fn guess_what_it_takes(next: Option<&Argument>, origin: Origin) -> Takes {
    let is_plain = next.is_some_and(|word| !word.text.starts_with('-'));
    if is_plain && origin == Origin::Directive {
        Takes::Value
    } else {
        Takes::OptionalValue
    }
}
