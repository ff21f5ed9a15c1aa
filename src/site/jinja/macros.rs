//! The variables and the environments that all pages' templates share.

use super::date::Date;
use crate::diagnostic::Failure;
use crate::site::config::{self, Config};
use crate::site::history;
use crate::site::sources::{Page, Sources};
use crate::site::yaml;
use minijinja::value::{Rest, Serde, merge_maps};
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde_json::json;
use std::collections::BTreeMap;

/// What a name that nothing defines does.
#[derive(Clone, Copy)]
pub enum Unknown {
    Fails,
    /// An `if` takes it for false, and any other use fails.
    MayBeTested,
    IsEmpty,
}

pub struct Macros {
    failing: Environment<'static>,
    testing: Environment<'static>,
    lenient: Environment<'static>,
    of_site: Value,
}

impl Macros {
    /// None without the plugin.
    pub fn new(config: &Config, sources: &Sources) -> Result<Option<Self>, Failure> {
        let Some(options) = &config.plugins.macros else {
            return Ok(None);
        };
        let mut shared = super::environment();
        let folder = config.folder.clone();
        let includes = match &options.include_folder {
            Some(path) => folder.join(path),
            None => config.docs_dir.clone(),
        };
        shared.set_loader(move |name| {
            let source = folder.read_shared(&includes.join(name));
            source.ok().map(super::checked).transpose()
        });
        shared.add_function("now", super::now);
        if sources.pages.iter().any(Page::mentions_git) {
            shared.add_global("git", repository(config));
        }
        let with = |behaviour| {
            let mut environment = shared.clone();
            environment.set_undefined_behavior(behaviour);
            environment
        };
        Ok(Some(Self {
            failing: with(UndefinedBehavior::Strict),
            testing: with(UndefinedBehavior::SemiStrict),
            lenient: with(UndefinedBehavior::Chainable),
            of_site: Serde(&site_variables(config, options)?).into(),
        }))
    }

    pub fn environment(&self, unknown: Unknown) -> &Environment<'static> {
        match unknown {
            Unknown::Fails => &self.failing,
            Unknown::MayBeTested => &self.testing,
            Unknown::IsEmpty => &self.lenient,
        }
    }

    /// A page's front matter goes before the site's variables.
    pub fn variables(&self, page: &Page) -> Value {
        let mut own = json!({});
        yaml::merge_map(&mut own, &page.meta);
        own["page"] = json!({
            "title": page.title,
            "url": page.url,
            "meta": page.meta,
            "file": { "src_path": page.source, "src_uri": page.source },
        });
        merge_maps([self.of_site.clone(), Serde(&own).into()])
    }

    /// Adds a function that gives nothing for each unknown one that the template calls.
    pub fn with_stand_ins(&self, variables: &Value, template: &str) -> Value {
        let Ok(parsed) = self.lenient.template_from_str(template) else {
            return variables.clone();
        };
        let is_global = |name: &str| self.lenient.globals().any(|(known, _)| known == name);
        let mut stand_ins = BTreeMap::new();
        for name in parsed.undeclared_variables(false) {
            if template.contains(&format!("{name}(")) && !is_global(&name) {
                stand_ins.insert(
                    name,
                    Value::from_function(|_: Rest<Value>| Value::UNDEFINED),
                );
            }
        }
        merge_maps([stand_ins.into(), variables.clone()])
    }
}

fn site_variables(config: &Config, options: &config::Macros) -> Result<serde_json::Value, Failure> {
    let extra = &config.written["extra"];
    let mut variables = json!({ "config": config.written, "extra": extra });
    yaml::merge_map(&mut variables, extra);
    for file in &options.data_files {
        let data = config.folder.read_yaml(&config.folder.join(&file.path))?;
        match &file.name {
            Some(name) => yaml::merge(&mut variables[name], data),
            None => yaml::merge_map(&mut variables, &data),
        }
    }
    Ok(variables)
}

fn repository(config: &Config) -> Value {
    match history::last_commit(&config.docs_dir) {
        Some(commit) => context! {
            status => true,
            date => Value::from_object(Date(commit.time)),
            commit => commit.hash,
            short_commit => commit.short_hash,
        },
        None => context! { status => false },
    }
}
