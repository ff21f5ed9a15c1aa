//! What stands around every tool.

use super::{Choice, Notice, Select, live};
use crate::engine::policy::Policy;
use crate::widgets::session::Session;
use leptos::prelude::*;

#[component]
pub fn Frame(
    session: Session,
    /// The answer in a sentence, for screen readers.
    #[prop(into)]
    announcement: Callback<(), String>,
    children: Children,
) -> AnyView {
    let notices = live(move || {
        let notice = |text| view! { <Notice text /> }.into_any();
        let all: Vec<AnyView> = session.notices.get().into_iter().map(notice).collect();
        all.into_any()
    });
    let said = live(move || announcement.run(()).replace('`', "").into_any());
    view! {
        <div class=format!("tool {}", session.widget().name()) on:focusout=move |_| session.save_state_if_due()>
            <div role="alert">{notices}</div>
            {children()}
            <p class="unseen" role="status">{said}</p>
        </div>
    }
    .into_any()
}

/// Only on a tool's own page, and only where there is a choice.
#[component]
pub fn ClusterPicker(session: Session) -> AnyView {
    let policies = session.host().policies;
    if session.is_embedded() || policies.len() < 2 {
        return ().into_any();
    }
    let choice = |policy: &Policy| Choice {
        value: policy.id.clone(),
        text: policy.cluster.name.clone(),
    };
    let picker = live(move || {
        let choices = policies.iter().map(choice).collect();
        let chosen = session.with_policy(|policy| policy.id.clone());
        let on_choose = move |id: String| session.change_cluster(&id);
        view! { <Select id=session.id("cluster") label="Cluster" choices chosen on_choose /> }
            .into_any()
    });
    view! { <super::Block class="cluster">{picker}</super::Block> }.into_any()
}
