//! Findings, each beside its fixes.

use super::{Block, Code, Link, List, Paragraph};
use crate::engine::finding::Finding;
use crate::widgets::session::Session;
use leptos::prelude::*;

/// A link to the section of the site that explains something, to follow a sentence.
#[component]
pub fn ReadMore(session: Session, docs: Option<String>) -> AnyView {
    let link = |href| view! { " " <Link href text="Read more" /> }.into_any();
    docs.and_then(|path| session.url(&path))
        .map(link)
        .into_any()
}

/// `place` says where it stands, and `children` are its buttons.
#[component]
pub fn FindingItem(
    session: Session,
    finding: Finding,
    #[prop(optional)] place: Option<AnyView>,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    let severity = finding.severity.label();
    let code = finding.rule.code;
    let pattern = finding
        .pattern
        .map(|text| view! { <Paragraph text="A safe way to write it:" /><Code text /> }.into_any());
    // Where the site has no page for it, `public/element.js` shows its explanation.
    let explanation = match session.url(&format!("findings/{code}/")) {
        Some(href) => view! { <Link href text=code /> }.into_any(),
        None => {
            view! { <button type="button" aria-haspopup="dialog" data-finding=code>{code}</button> }
                .into_any()
        }
    };
    let buttons = children.map(|children| children());
    view! {
        <Block class=format!("finding {severity}")>
            <Paragraph text=finding.message><ReadMore session docs=finding.docs /></Paragraph>
            {pattern}
            <Block class="row">{buttons}</Block>
            <Block class="meta">
                <Paragraph class="severity" text=severity />
                {place}
                {explanation}
            </Block>
        </Block>
    }
    .into_any()
}

#[component]
pub fn Findings(items: Vec<AnyView>) -> AnyView {
    view! { <List class="findings" items /> }.into_any()
}
