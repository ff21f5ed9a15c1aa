//! Mermaid diagrams. They are drawn by the build, so that a page loads no script for them.

use super::document::{Document, Origin};
use crate::engine::finding::Severity;
use crate::site::html::{Html, html};
use crate::site::pattern::pattern;
use merman::svg::SvgRenderOptions;
use merman::{OperationControl, RenderError, Renderer};

pattern!(WIDTH = r#"viewBox="\S+ \S+ ([0-9]+)"#);

pub(super) const LANGUAGE: &str = "mermaid";

pub(super) fn render(document: &mut Document, source: &str, origin: Origin) -> Html {
    let as_text = html!("<pre class=\"mermaid\"><code>{}</code></pre>\n", source);
    let scripts = &document.site.config.appearance.scripts;
    let has_own_script = scripts.iter().any(|script| script.path.contains(LANGUAGE));
    if has_own_script || document.is_overgrown() {
        return as_text;
    }
    let id = format!("diagram-{}", document.diagrams);
    document.diagrams += 1;
    match draw(source, id) {
        Ok(svg) if document.may_grow(svg.len(), origin) => html!(
            "<figure class=\"diagram\"><div tabindex=\"0\" style=\"--width:{}px\">{}</div>\
             <details><summary>The diagram as text</summary><pre><code>{}</code></pre></details>\
             </figure>\n",
            WIDTH
                .captures(&svg)
                .map_or("0".into(), |found| found[1].to_owned()),
            Html::trusted(svg),
            source
        ),
        Ok(_) => as_text,
        Err(why) => {
            let message = format!("this diagram cannot be drawn, so it is shown as text: {why}");
            document.report(Severity::Warning, "diagram", origin, message);
            as_text
        }
    }
}

/// The id keeps the styles of a page's diagrams apart.
fn draw(source: &str, id: String) -> Result<String, RenderError> {
    let renderer = Renderer::new();
    let request = renderer
        .default_svg_request()
        .with_options(SvgRenderOptions {
            diagram_id: Some(id),
            ..SvgRenderOptions::default()
        });
    let drawn = renderer.render_svg_with(source, request, OperationControl::new())?;
    Ok(drawn.svg().into())
}
