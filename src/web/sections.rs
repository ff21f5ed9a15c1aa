//! Keeps a widget's sections on the page, touching only those that changed.

use crate::widgets::Section;
use web_sys::Element;

struct Drawn {
    name: &'static str,
    markup: String,
    element: Element,
}

#[derive(Default)]
pub struct Sections {
    drawn: Vec<Drawn>,
    edition: u32,
}

impl Sections {
    /// A section that the reader types into is redrawn only in a new edition. None is moved, which
    /// would cost it the focus: sections come and go, but keep their order.
    pub fn draw(&mut self, parent: &Element, sections: Vec<Section>, edition: u32) {
        let fresh = std::mem::replace(&mut self.edition, edition) != edition;
        let mut old = std::mem::take(&mut self.drawn);
        for section in sections.into_iter().rev() {
            let markup = section.html.into_string();
            let kept = old
                .iter()
                .position(|drawn| drawn.name == section.name)
                .map(|index| old.swap_remove(index));
            let redraw = kept.as_ref().is_none_or(|kept| {
                if section.typed {
                    fresh
                } else {
                    kept.markup != markup
                }
            });
            let Some(element) = kept
                .map(|kept| kept.element)
                .or_else(|| self.insert(parent, section.name))
            else {
                continue;
            };
            if redraw && patch_lines(&element, &markup).is_none() {
                element.set_inner_html(&markup);
            }
            self.drawn.push(Drawn {
                name: section.name,
                markup,
                element,
            });
        }
        for gone in old {
            gone.element.remove();
        }
    }

    /// Sections are drawn from the last to the first, so a new one goes in front of the one drawn
    /// before it.
    fn insert(&self, parent: &Element, name: &str) -> Option<Element> {
        let element = gloo::utils::document().create_element("div").ok()?;
        element.set_class_name(name);
        parent
            .insert_before(&element, self.drawn.last().map(|next| &*next.element))
            .ok()?;
        Some(element)
    }
}

/// Replaces only the changed lines of the box's copy. Laying out all of them again would be most of
/// a keystroke's time.
fn patch_lines(section: &Element, markup: &str) -> Option<()> {
    let shown = section.query_selector(".lines").ok()??;
    let parsed = gloo::utils::document().create_element("div").ok()?;
    parsed.set_inner_html(markup);
    let wanted = parsed.first_element_child()?;
    let (old, new) = (
        super::page::all(&shown, "div"),
        super::page::all(&wanted, "div"),
    );
    let alike = |(old, new): &(&Element, &Element)| old.is_equal_node(Some(new));
    let above = old.iter().zip(&new).take_while(alike).count();
    let (old, new) = (old.get(above..)?, new.get(above..)?);
    let below = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(alike)
        .count();
    let (gone, kept) = old.split_at_checked(old.len() - below)?;
    for line in gone {
        line.remove();
    }
    for line in new.get(..new.len() - below)? {
        shown
            .insert_before(line, kept.first().map(|next| &**next))
            .ok()?;
    }
    Some(())
}
