//! Words. In all of them, backticks mark code and nothing else is markup.

use crate::widgets::session::Session;
use leptos::prelude::*;

#[component]
pub fn Prose(#[prop(into)] text: String) -> AnyView {
    let piece = |(index, piece): (usize, &str)| match piece.to_owned() {
        piece if piece.is_empty() => None,
        piece if index % 2 == 0 => Some(piece.into_any()),
        piece => Some(view! { <code>{piece}</code> }.into_any()),
    };
    let pieces: Vec<AnyView> = text.split('`').enumerate().filter_map(piece).collect();
    pieces.into_any()
}

/// `children` follow the text.
#[component]
pub fn Paragraph(
    #[prop(into)] text: String,
    #[prop(optional)] class: Option<&'static str>,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    let more = children.map(|children| children());
    view! { <p class=class><Prose text />{more}</p> }.into_any()
}

#[component]
pub fn Small(#[prop(into)] text: String) -> AnyView {
    view! { <Paragraph class="small" text /> }.into_any()
}

#[component]
pub fn Notice(#[prop(into)] text: String) -> AnyView {
    view! { <Paragraph class="notice" text /> }.into_any()
}

#[component]
pub fn Heading(session: Session, text: &'static str) -> AnyView {
    // An embedded widget must not break the outline of the page around it.
    if session.is_embedded() {
        return view! { <Paragraph class="heading" text /> }.into_any();
    }
    view! { <h2 class="heading">{text}</h2> }.into_any()
}

#[component]
pub fn Link(href: String, #[prop(into)] text: String) -> AnyView {
    view! { <a href=href><Prose text /></a> }.into_any()
}

/// A block of code, which can be scrolled by keyboard.
#[component]
pub fn Code(#[prop(into)] text: String) -> AnyView {
    view! { <pre tabindex="0"><code>{text}</code></pre> }.into_any()
}

/// Nothing if there are no items.
#[component]
pub fn List(items: Vec<AnyView>, #[prop(optional)] class: Option<&'static str>) -> AnyView {
    if items.is_empty() {
        return ().into_any();
    }
    let item = |item: AnyView| view! { <li>{item}</li> }.into_any();
    let items: Vec<AnyView> = items.into_iter().map(item).collect();
    view! { <ul class=class>{items}</ul> }.into_any()
}
