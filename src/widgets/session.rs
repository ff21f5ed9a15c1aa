//! What every widget has beside its own state: a cluster, notices, and a place in the tab's history.

use super::{Host, Setting, Widget};
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::text::code;
use crate::web::tab::{self, Entry};
use crate::web::timer::Timer;
use leptos::ev;
use leptos::prelude::*;
use std::sync::LazyLock;
use std::time::Duration;

/// The history follows typing after a pause this long. Browsers limit how often it may be written.
const PAUSE: Duration = Duration::from_millis(250);
const CHANGED_POLICY: &str =
    "The policy has changed since this link was made. The answer below follows the current one.";

/// Stands in on a site without a policy, where the generator writes no widget.
static NO_POLICY: LazyLock<Policy> = LazyLock::new(Policy::of_any_cluster);

/// All that the reader has typed and chosen in one widget.
pub trait Tool: Send + Sync + Sized + 'static {
    const WIDGET: Widget;

    /// From a link, a fence's options, or `kept`. What cannot be read is named in `notices`.
    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self;

    /// The whole of it, for this tab alone.
    fn kept(&self) -> State;

    /// Forgets what held only on the cluster before.
    fn leave_cluster(&mut self) {}
}

/// A tool's signal without its type, so that the code below exists once.
trait AnyTool: Send + Sync {
    fn load(&self, fields: &State, policy: &Policy, notices: &mut Vec<String>);
    fn kept(&self) -> State;
    fn leave_cluster(&self);
}

impl<T: Tool> AnyTool for RwSignal<T> {
    fn load(&self, fields: &State, policy: &Policy, notices: &mut Vec<String>) {
        self.set(T::read(fields, policy, notices));
    }

    fn kept(&self) -> State {
        self.with_untracked(T::kept)
    }

    fn leave_cluster(&self) {
        self.update(T::leave_cluster);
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
        let policy = host.policies.get(cluster).unwrap_or(&NO_POLICY);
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

    /// From a path below the site's root.
    pub fn url(self, path: &str) -> String {
        self.fixed.with_value(|fixed| fixed.host.root.clone()) + path
    }

    /// Of a tool's page, with this stamped state.
    pub fn url_of(self, widget: Widget, state: &State) -> String {
        self.url(&format!("{}/#{}", widget.name(), state.to_fragment()))
    }

    /// With the chosen cluster's. Reactive.
    pub fn with_policy<R>(self, work: impl FnOnce(&Policy) -> R) -> R {
        let policies = self.fixed.with_value(|fixed| fixed.host.policies.clone());
        work(policies.get(self.cluster.get()).unwrap_or(&NO_POLICY))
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
        self.cluster.set(cluster);
        self.fixed.with_value(|fixed| fixed.tool.leave_cluster());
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

    pub fn save_soon(self) {
        self.saving.start(PAUSE, Box::new(move || self.save()));
    }

    pub fn save(self) {
        self.write(Entry::Same);
    }

    fn write(self, entry: Entry) {
        self.saving.cancel();
        let address = (!self.is_embedded()).then(|| {
            // An earlier job's address must not stand for this one.
            let nothing = || untrack(|| self.with_policy(|its| State::default().stamped(its)));
            self.shared().unwrap_or_else(nothing).to_fragment()
        });
        tab::keep(&self.host().id, &self.kept(), address.as_deref(), entry);
    }

    /// Takes up what the tab or the address holds, and follows both from now on.
    pub fn go_live(self) {
        self.is_live.set(true);
        let handed_over = (!self.is_embedded()).then(tab::handed_over).flatten();
        match handed_over {
            Some(state) => self.load_and_save(&state),
            None => self.follow_tab(),
        }
        window_event_listener(ev::popstate, move |_| self.follow_tab());
        window_event_listener(ev::beforeunload, move |_| self.keep_if_due());
    }

    /// A reload has already fixed its address, and would drop the state of an entry that then had another.
    fn keep_if_due(self) {
        if self.saving.is_running() {
            self.saving.cancel();
            tab::keep(&self.host().id, &self.kept(), None, Entry::Same);
        }
    }

    /// For when the reader may be about to leave.
    pub fn save_if_due(self) {
        if self.saving.is_running() {
            self.save();
        }
    }

    fn follow_tab(self) {
        self.saving.cancel();
        let id = self.host().id;
        if let Some(kept) = tab::kept(&id) {
            self.load(&kept);
            // The address may lag behind.
            return self.save_soon();
        }
        let fragment = tab::fragment();
        if fragment.is_empty() && !self.is_embedded() {
            return self.load(&self.fixed.with_value(|fixed| fixed.first.clone()));
        }
        // An anchor, such as that of the skip link, opens an entry without a state.
        if self.is_embedded() || !fragment.contains('=') {
            tab::keep(&id, &self.kept(), None, Entry::Same);
            return;
        }
        match State::from_fragment(&fragment) {
            // Saving takes a whole script out of the address bar.
            Ok(state) => self.load_and_save(&state),
            Err(why) => {
                self.load(&State::default());
                self.notices.set(vec![why.to_string()]);
            }
        }
    }

    fn load_and_save(self, fields: &State) {
        self.load(fields);
        self.save();
    }

    fn load(self, fields: &State) {
        let mut notices = Vec::new();
        self.fixed.with_value(|Fixed { host, tool, .. }| {
            let cluster = choose_cluster(host, fields, &mut notices);
            self.cluster.set(cluster);
            let policy = host.policies.get(cluster).unwrap_or(&NO_POLICY);
            tool.load(fields, policy, &mut notices);
        });
        self.notices.set(notices);
    }
}

fn choose_cluster(host: &Host, fields: &State, notices: &mut Vec<String>) -> usize {
    let asked = fields.text("cluster");
    let position = host.position_of(asked);
    let policy = host.policy(asked).unwrap_or(&NO_POLICY);
    if position.is_none() && !asked.is_empty() {
        notices.push(format!(
            "This link is for the cluster {}, which this site does not have. The answer below is for {}.",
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
