//! Each widget as a pure function from state to markup.
//!
//! The generator calls it for the first answer and the browser for every later one, so a page reads without
//! JavaScript. Controls say what they do in `data-key` (set this value) and `data-act` (do this).

mod calculator;
mod checker;
mod controls;
mod explainer;
pub mod html;
mod interruption;
mod queue;

pub use checker::{NAME as CHECKER_NAME, TITLE as CHECKER_TITLE, cost, wording};

use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::text::code;
use html::{Html, html};

pub struct Widget {
    /// Its page's folder, and the language of the fence that embeds it after `clusterdocs-`.
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    view: fn(&Context, &State) -> View,
    /// The state that a link may carry.
    share: fn(&Context, &State) -> State,
    act: fn(&Context, &State, &str) -> Option<Effect>,
}

/// Widgets that are compiled together, by the file of this name in `src/bin`. A page loads only the programs that it
/// shows. They name each other by `NAME`, because a mention of another's `WIDGET` would pull its code in.
pub struct Program {
    pub name: &'static str,
    pub widgets: &'static [&'static Widget],
}

pub static CHECKER: Program = Program {
    name: "checker",
    widgets: &[&checker::WIDGET],
};
pub static CALCULATOR: Program = Program {
    name: "calculator",
    widgets: &[&calculator::WIDGET],
};
pub static AFTERMATH: Program = Program {
    name: "aftermath",
    widgets: &[&explainer::WIDGET, &interruption::WIDGET, &queue::WIDGET],
};
pub static PROGRAMS: [&Program; 3] = [&CHECKER, &CALCULATOR, &AFTERMATH];

pub fn all() -> impl Iterator<Item = &'static Widget> {
    PROGRAMS
        .into_iter()
        .flat_map(|program| program.widgets)
        .copied()
}

pub fn named(name: &str) -> Option<&'static Widget> {
    all().find(|widget| widget.name == name)
}

impl Program {
    pub fn widget(&self, name: &str) -> Option<&'static Widget> {
        self.widgets
            .iter()
            .copied()
            .find(|widget| widget.name == name)
    }
}

/// Where a widget stands.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Never empty; the default comes first.
    pub policies: &'a [Policy],
    /// The way to the site's root, ending in `/`.
    pub root: &'a str,
    /// Unique on the page.
    pub id: &'a str,
    /// Inside a page of prose, where it shows less.
    pub embedded: bool,
    /// Days since 1970, where there is a clock.
    pub today: Option<i64>,
}

pub struct Context<'a> {
    pub host: Host<'a>,
    pub policy: &'a Policy,
}

pub struct Section {
    pub name: &'static str,
    pub html: Html,
    /// Holds a field that the reader types into, so typing does not redraw it.
    pub typed: bool,
}

#[derive(Default)]
pub struct View {
    pub sections: Vec<Section>,
    /// The answer in a sentence, for screen readers.
    pub announcement: String,
}

impl View {
    fn add(&mut self, name: &'static str, html: Html) {
        self.sections.push(Section {
            name,
            html,
            typed: false,
        });
    }

    fn add_typed(&mut self, name: &'static str, html: Html) {
        self.sections.push(Section {
            name,
            html,
            typed: true,
        });
    }
}

pub enum Effect {
    Become(State),
    Copy(String),
    /// Copies a link to the widget's page with this fragment.
    CopyLink(String),
    /// Selects these lines of the box.
    Select(usize),
}

impl<'a> Host<'a> {
    fn context(self, state: &State) -> Option<Context<'a>> {
        let policy = self
            .policies
            .iter()
            .find(|policy| policy.id.eq_ignore_ascii_case(state.text("cluster")))
            .or(self.policies.first())?;
        Some(Context { host: self, policy })
    }
}

impl Widget {
    pub fn view(&self, host: Host, state: &State) -> View {
        let Some(context) = host.context(state) else {
            return View::default();
        };
        let (policy, asked) = (context.policy, state.text("cluster"));
        let mut view = (self.view)(&context, state);
        let notice = if !asked.is_empty() && !policy.id.eq_ignore_ascii_case(asked) {
            Some(format!(
                "This link is for the cluster {}, which this site does not have. The answer below is for {}.",
                code(asked),
                policy.cluster.name
            ))
        } else {
            state.get("policy").filter(|&made_with| made_with != policy.fingerprint).map(|_| {
                "The policy has changed since this link was made. The answer below follows the current one.".into()
            })
        };
        let picker =
            (host.policies.len() > 1 && !host.embedded && self.name != queue::NAME).then(|| {
                let clusters: Vec<(&str, &str)> = host
                    .policies
                    .iter()
                    .map(|policy| (policy.id.as_str(), policy.cluster.name.as_str()))
                    .collect();
                context.select("cluster", "Cluster", &clusters, &policy.id)
            });
        view.sections.insert(
            0,
            Section {
                name: "top",
                html: html!("{}{}", notice.as_deref().map(controls::notice), picker),
                typed: false,
            },
        );
        view
    }

    pub fn fragment(&self, host: Host, state: &State) -> String {
        host.context(state)
            .map(|context| {
                (self.share)(&context, state)
                    .stamped(context.policy)
                    .to_fragment()
            })
            .unwrap_or_default()
    }

    /// The fragment for the address bar, which never holds the reader's own text.
    pub fn address(&self, host: Host, state: &State) -> String {
        let mut state = state.clone();
        state.remove("whole");
        self.fragment(host, &state)
    }

    pub fn act(&self, host: Host, state: &State, action: &str) -> Option<Effect> {
        match action.split_once(':') {
            None if action == "link" => Some(Effect::CopyLink(self.fragment(host, state))),
            Some(("load", fragment)) => Some(Effect::Become(
                State::from_fragment(fragment)
                    .ok()?
                    .with("cluster", state.text("cluster")),
            )),
            Some(("line", line)) => line.parse().ok().map(Effect::Select),
            _ => (self.act)(&host.context(state)?, state, action),
        }
    }
}

/// The state after a control has changed.
pub fn updated(state: &State, key: &str, value: &str) -> State {
    let mut next = match key {
        // Facts and presets belong to one cluster.
        "cluster" => ["paste", "answers", "found"]
            .into_iter()
            .fold(State::default(), |next, key| {
                next.with(key, state.text(key))
            }),
        _ => state.clone(),
    };
    if key == "paste" && value.len().abs_diff(state.text(key).len()) > 40 {
        // A fresh paste, not an edit: what was chosen in the old text no longer applies.
        for stale in ["found", "row", "asof", "whole"] {
            next.remove(stale);
        }
    }
    next.put(key, value);
    next
}
