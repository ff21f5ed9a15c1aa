//! What every widget has beside its own state: a cluster, notices, and a place in the tab's history.

mod guest;
mod history;

use super::{Host, Setting, Venue, Widget};
use crate::engine::link::State;
use crate::engine::policy::{Policy, is_url};
use crate::engine::text::code;
use crate::web::tab::Entry;
use crate::web::timer::Timer;
use leptos::prelude::*;
use std::sync::LazyLock;

const CHANGED_POLICY: &str =
    "The policy has changed since this link was made. The answer below follows the current one.";

/// Stands in on a site without a policy, where the generator writes no widget.
static NO_POLICY: LazyLock<Policy> = LazyLock::new(Policy::of_any_cluster);

/// The ids of two clusters.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

/// All that the reader has typed and chosen in one widget.
pub trait Tool: Send + Sync + Sized + 'static {
    const WIDGET: Widget;

    /// From a link, a fence's options, or `kept`. What cannot be read is named in `notices`.
    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self;

    /// The whole of it, for this tab alone.
    fn kept(&self) -> State;

    /// Forgets what held only on the cluster before.
    fn change_cluster(&mut self, _change: Move) {}
}

/// A tool's signal without its type, so that the code below exists once.
trait AnyTool: Send + Sync {
    fn load(&self, fields: &State, policy: &Policy, notices: &mut Vec<String>);
    fn kept(&self) -> State;
    fn change_cluster(&self, change: Move);
}

impl<T: Tool> AnyTool for RwSignal<T> {
    fn load(&self, fields: &State, policy: &Policy, notices: &mut Vec<String>) {
        self.set(T::read(fields, policy, notices));
    }

    fn kept(&self) -> State {
        self.with_untracked(T::kept)
    }

    fn change_cluster(&self, change: Move) {
        self.update(|tool| tool.change_cluster(change));
    }
}

/// What a link to the present state may carry. `None` while that is still being worked out.
pub type Sharer = Box<dyn Fn() -> Option<State> + Send + Sync>;

struct Fixed {
    widget: Widget,
    host: Host,
    /// The state that the page's author gave it.
    first: State,
    tool: Box<dyn AnyTool>,
}

#[derive(Clone, Copy)]
pub struct Session {
    fixed: StoredValue<Fixed>,
    sharer: StoredValue<Option<Sharer>>,
    saving: Timer,
    cluster: RwSignal<usize>,
    pub notices: RwSignal<Vec<String>>,
    /// False until the page's markup has been taken over, which must find what the generator wrote.
    is_live: RwSignal<bool>,
}

impl Session {
    pub fn open<T: Tool>(host: Host, first: State) -> (Self, RwSignal<T>) {
        let mut notices = Vec::new();
        let cluster = choose_cluster(&host, &first, &mut notices);
        let policy = policy_at(&host.policies, cluster);
        let state = RwSignal::new(T::read(&first, policy, &mut notices));
        let session = Self {
            fixed: StoredValue::new(Fixed {
                widget: T::WIDGET,
                host,
                first,
                tool: Box::new(state),
            }),
            sharer: StoredValue::new(None),
            saving: Timer::default(),
            cluster: RwSignal::new(cluster),
            notices: RwSignal::new(notices),
            is_live: RwSignal::new(false),
        };
        provide_context(session);
        (session, state)
    }

    pub fn widget(self) -> Widget {
        self.fixed.with_value(|fixed| fixed.widget)
    }

    pub fn host(self) -> Host {
        self.fixed.with_value(|fixed| fixed.host.clone())
    }

    pub fn is_embedded(self) -> bool {
        self.fixed.with_value(|fixed| fixed.host.setting) == Setting::Embedded
    }

    /// Reactive.
    pub fn is_live(self) -> bool {
        self.is_live.get()
    }

    /// Days since 1970, once there is a clock. Reactive.
    pub fn today(self) -> Option<i64> {
        self.is_live().then(crate::web::today)
    }

    /// An id for an element, unique on the page.
    pub fn id(self, name: &str) -> String {
        self.fixed
            .with_value(|fixed| format!("{}-{name}", fixed.host.id))
    }

    /// From a URL, or a path below the root of a site of our own.
    pub fn url(self, path: &str) -> Option<String> {
        self.fixed.with_value(|fixed| match &fixed.host.venue {
            _ if is_url(path) => Some(path.into()),
            Venue::Own { root } => Some(format!("{root}{path}")),
            Venue::Foreign { .. } => None,
        })
    }

    /// Of a tool, with this stamped state. None if the site does not show that tool.
    pub fn url_of(self, widget: Widget, state: &State) -> Option<String> {
        let url = self.fixed.with_value(|fixed| match &fixed.host.venue {
            Venue::Own { root } => format!("{root}{}/#{}", widget.name(), state.to_fragment()),
            Venue::Foreign { page, element } => {
                let is_own = widget == fixed.widget;
                let addressee = if is_own { element } else { widget.name() };
                format!(
                    "{page}#{}",
                    state
                        .clone()
                        .with(guest::ADDRESSEE, addressee)
                        .to_fragment()
                )
            }
        });
        self.has_page_of(widget).then_some(url)
    }

    pub fn has_page_of(self, widget: Widget) -> bool {
        self.fixed
            .with_value(|fixed| !fixed.host.without_page.contains(&widget))
    }

    /// With the chosen cluster's. Reactive.
    pub fn with_policy<R>(self, work: impl FnOnce(&Policy) -> R) -> R {
        let policies = self.fixed.with_value(|fixed| fixed.host.policies.clone());
        work(policy_at(&policies, self.cluster.get()))
    }

    pub fn share_with(self, sharer: Sharer) {
        self.sharer.set_value(Some(sharer));
    }

    /// What a link may carry, with its cluster.
    pub fn shared(self) -> Option<State> {
        untrack(|| {
            let state = self.sharer.with_value(|sharer| sharer.as_ref()?())?;
            Some(match state.get("cluster") {
                Some(_) => state,
                None => self.with_policy(|policy| state.stamped(policy)),
            })
        })
    }

    /// All of the state, with its cluster.
    pub fn kept(self) -> State {
        let state = self.fixed.with_value(|fixed| fixed.tool.kept());
        untrack(|| self.with_policy(|policy| state.with("cluster", &policy.id)))
    }

    /// A change that is part of typing or choosing.
    pub fn edit<T: Tool>(self, state: RwSignal<T>, change: impl FnOnce(&mut T)) {
        state.update(change);
        self.clear_notices();
        self.save_soon();
    }

    /// A change that Back undoes.
    pub fn step<T: Tool>(self, state: RwSignal<T>, change: impl FnOnce(&mut T)) {
        self.save();
        state.update(change);
        self.end_step();
    }

    pub fn change_cluster(self, id: &str) {
        let Some(cluster) = self.host().position_of(id) else {
            return;
        };
        self.save();
        let from = untrack(|| self.with_policy(|policy| policy.id.clone()));
        self.cluster.set(cluster);
        let change = Move {
            from: &from,
            to: id,
        };
        self.fixed
            .with_value(|fixed| fixed.tool.change_cluster(change));
        self.end_step();
    }

    fn end_step(self) {
        self.clear_notices();
        // Back on a page of prose must leave the page.
        self.write(if self.is_embedded() {
            Entry::Same
        } else {
            Entry::New
        });
    }

    fn clear_notices(self) {
        if !self.notices.with_untracked(Vec::is_empty) {
            self.notices.set(Vec::new());
        }
    }

    fn load(self, fields: &State) {
        let mut notices = Vec::new();
        self.fixed.with_value(|Fixed { host, tool, .. }| {
            let cluster = choose_cluster(host, fields, &mut notices);
            self.cluster.set(cluster);
            let policy = policy_at(&host.policies, cluster);
            tool.load(fields, policy, &mut notices);
        });
        self.notices.set(notices);
    }
}

fn policy_at(policies: &[Policy], position: usize) -> &Policy {
    policies.get(position).unwrap_or(&NO_POLICY)
}

fn choose_cluster(host: &Host, fields: &State, notices: &mut Vec<String>) -> usize {
    let asked = fields.text("cluster");
    let position = host.position_of(asked);
    let policy = policy_at(&host.policies, position.unwrap_or(0));
    if position.is_none() && !asked.is_empty() {
        notices.push(format!(
            "This site does not have the cluster {}. The answer below is for {}.",
            code(asked),
            policy.cluster.name
        ));
    } else if fields
        .get("policy")
        .is_some_and(|its| its != policy.fingerprint)
    {
        notices.push(CHANGED_POLICY.into());
    }
    position.unwrap_or(0)
}
