//! Where a widget stands.

use super::Widget;
use crate::engine::policy::Policy;
use std::sync::Arc;

#[derive(Clone)]
pub struct Host {
    /// The default comes first.
    pub policies: Arc<[Policy]>,
    pub venue: Venue,
    /// The tools that the site has turned off, and that nothing may link to.
    pub without_page: Vec<Widget>,
    /// Unique on the page.
    pub id: String,
    pub setting: Setting,
}

/// Whose site it is.
#[derive(Clone)]
pub enum Venue {
    /// One that clusterdocs has built. This is the way to its root, ending in `/`.
    Own { root: String },
    /// Another generator's, whose address and history are not ours to change.
    Foreign {
        /// The page's address, without a fragment.
        page: String,
        /// What a link calls this widget's element.
        element: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// The page is the tool's, and so is its address.
    OwnPage,
    /// Inside a page of prose, where it shows less.
    Embedded,
}

impl Host {
    /// The place in `policies` of this cluster's.
    pub(super) fn position_of(&self, cluster: &str) -> Option<usize> {
        let mut policies = self.policies.iter();
        policies.position(|policy| policy.id.eq_ignore_ascii_case(cluster))
    }

    /// The cluster's policy, or else the default.
    pub fn policy(&self, cluster: &str) -> Option<&Policy> {
        self.policies.get(self.position_of(cluster).unwrap_or(0))
    }
}
