//! What holds other parts, and buttons.

use super::{Prose, Small};
use crate::widgets::session::Session;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;

/// A view that follows the signals which it reads. Leptos changes only the nodes that differ, so focus and open folds
/// stay. What has a state of its own belongs outside it.
pub fn live(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    follow(Arc::new(view))
}

/// Behind a pointer, all such views share one copy of the reactive code.
fn follow(view: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    (move || view()).into_any()
}

#[component]
pub fn Block(#[prop(into)] class: String, children: Children) -> AnyView {
    view! { <div class=class>{children()}</div> }.into_any()
}

#[component]
pub fn Button(
    #[prop(into)] label: String,
    #[prop(into)] on_press: Callback<MouseEvent>,
    #[prop(optional)] class: Option<&'static str>,
) -> AnyView {
    view! {
        <button type="button" class=class on:click=move |event| on_press.run(event)>
            <Prose text=label />
        </button>
    }
    .into_any()
}

/// A row of examples to load. `on_choose` gets the position of one.
#[component]
pub fn Examples(titles: Vec<String>, #[prop(into)] on_choose: Callback<usize>) -> AnyView {
    if titles.is_empty() {
        return ().into_any();
    }
    let button = |(index, label): (usize, String)| {
        view! { <Button label on_press=move |_| on_choose.run(index) /> }.into_any()
    };
    let buttons: Vec<AnyView> = titles.into_iter().enumerate().map(button).collect();
    view! { <Block class="row examples"><Small text="Try:" />{buttons}</Block> }.into_any()
}

/// `children` follow the signals that they read, and cost nothing while it is shut.
#[component]
pub fn Fold(
    session: Session,
    title: &'static str,
    /// It opens and shuts whenever this changes. In between, the reader decides.
    #[prop(optional)]
    opens_if: Option<Memo<bool>>,
    children: ChildrenFn,
) -> AnyView {
    let is_open = RwSignal::new(opens_if.is_some_and(|wanted| wanted.get_untracked()));
    let fold = NodeRef::<leptos::html::Details>::new();
    let notice_state = move || {
        let element = fold.get_untracked();
        is_open.set(element.is_some_and(|element| element.open()));
    };
    Effect::new(move |before: Option<Option<bool>>| {
        let wanted = opens_if.map(|wanted| wanted.get());
        let has_changed = before.map_or(wanted == Some(true), |before| before != wanted);
        if let Some(element) = fold.get_untracked().filter(|_| has_changed) {
            element.set_open(wanted == Some(true));
        }
        // The reader may have opened it before the program arrived.
        notice_state();
        wanted
    });
    let is_shown = Memo::new(move |_| is_open.get() || !session.is_live());
    let content = live(move || {
        if is_shown.get() {
            children()
        } else {
            ().into_any()
        }
    });
    view! {
        <details node_ref=fold open=is_open.get_untracked() on:toggle=move |_| notice_state()>
            <summary>{title}</summary>
            {content}
        </details>
    }
    .into_any()
}
