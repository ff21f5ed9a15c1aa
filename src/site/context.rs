//! What every page is rendered against.

use super::config::Config;
use super::history::History;
use super::jinja::Macros;
use super::sources::Sources;
use super::tags::Tags;
use crate::engine::policy::Policy;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Site<'a> {
    pub config: &'a Config,
    pub sources: Sources,
    /// As the browser gets them, with URLs in place of paths.
    pub policies: Arc<[Policy]>,
    /// The names that a page may give as its cluster.
    pub cluster_ids: &'a [String],
    /// For `autorefs`: the first page that has each anchor.
    pub anchors: BTreeMap<String, usize>,
    pub macros: Option<Macros>,
    pub tags: Tags,
    pub history: History,
}
