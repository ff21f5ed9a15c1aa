//! What a search can find: a page's passages, each with its address.

use crate::site::config::Config;
use crate::site::markdown::Passage;
use crate::site::sources::{Indexing, Page};
use crate::site::{tags, titles, urls};

/// In bytes: how much of a reference page a result quotes from.
const SUMMARY: usize = 200;

pub struct Section {
    pub url: String,
    pub page_title: String,
    pub heading: String,
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    TopOfPage,
    BelowHeading,
    /// A tab or a fold, whose heading is only repeated from above.
    HiddenPart,
    /// It is found by its whole title alone.
    Reference,
}

pub fn sections(config: &Config, page: &Page, passages: Vec<Passage>) -> Vec<Section> {
    let mut sections: Vec<Section> = passages.into_iter().map(|it| section(page, it)).collect();
    match page.indexing {
        Indexing::Nothing => sections.clear(),
        Indexing::TitleOnly => sections.truncate(1),
        Indexing::AllText => {}
    }
    if let Some(first) = sections.first_mut() {
        for tag in tags::of_page(config, page) {
            first.text += &format!(" #{}", on_one_line(&tag));
        }
        if page.indexing == Indexing::TitleOnly {
            first.text.truncate(first.text.floor_char_boundary(SUMMARY));
            first.role = Role::Reference;
        }
    }
    sections
}

fn section(page: &Page, passage: Passage) -> Section {
    let mut url = urls::encoded(&page.url);
    if let Some(anchor) = &passage.anchor {
        url += &format!("#{}", on_one_line(anchor));
    }
    Section {
        url,
        page_title: on_one_line(&page.title[..page.title.floor_char_boundary(titles::LONGEST)]),
        role: match passage.anchor {
            None => Role::TopOfPage,
            Some(_) if passage.is_hidden_part => Role::HiddenPart,
            Some(_) => Role::BelowHeading,
        },
        heading: passage.heading,
        text: passage.text,
    }
}

/// Tabs and line ends are the index's own separators.
fn on_one_line(text: &str) -> String {
    text.replace(['\t', '\n'], " ")
}
