//! What a search can find: a page's passages, each with its address.

use crate::engine::search::tokenize;
use crate::site::config::Config;
use crate::site::markdown::Passage;
use crate::site::sources::{Indexing, Page};
use crate::site::{tags, titles, urls};
use std::collections::{BTreeMap, BTreeSet};

/// In bytes: how much of a reference page a result quotes from.
const SUMMARY: usize = 200;
const LONGEST_OPTION: usize = 60;
/// How many options one heading is compared with.
const MOST_SUBJECTS: usize = 50;

pub struct Section {
    pub url: String,
    pub page_title: String,
    pub heading: String,
    pub trail: String,
    pub text: String,
    pub role: Role,
    /// The options that it is about: its page names them, and its heading has their words.
    pub subjects: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    TopOfPage,
    BelowHeading,
    /// It is found only by its whole title, and by the options that it explains.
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
    }
    let options = options_in(&sections);
    for section in &mut sections {
        if page.indexing == Indexing::TitleOnly {
            section
                .text
                .truncate(section.text.floor_char_boundary(SUMMARY));
            section.role = Role::Reference;
            section.subjects = options.values().flatten().cloned().collect();
        } else {
            section.subjects = subjects(&section.heading, &options);
        }
    }
    sections
}

/// The long options, by the term of their first word.
type Options = BTreeMap<String, BTreeSet<String>>;

fn options_in(sections: &[Section]) -> Options {
    let mut options = Options::new();
    for section in sections {
        for (start, _) in section.text.match_indices("--") {
            let text =
                &section.text[start..section.text.floor_char_boundary(start + LONGEST_OPTION)];
            let word = text.split([' ', '=']).next().unwrap_or_default();
            if let [option, first_word, ..] = terms_of(word).as_slice()
                && option.starts_with("--")
            {
                options
                    .entry(first_word.clone())
                    .or_default()
                    .insert(option.clone());
            }
        }
    }
    options
}

fn subjects(heading: &str, options: &Options) -> Vec<String> {
    if options.is_empty() {
        return Vec::new();
    }
    let words = terms_of(&heading[..heading.floor_char_boundary(titles::LONGEST)]);
    let is_subject =
        |option: &&String| terms_of(option).iter().skip(1).all(|it| words.contains(it));
    let begun = words.iter().filter_map(|word| options.get(word)).flatten();
    begun
        .take(MOST_SUBJECTS)
        .filter(is_subject)
        .cloned()
        .collect()
}

fn terms_of(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    tokenize(text, |term| terms.push(term.to_owned()));
    terms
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
            Some(_) => Role::BelowHeading,
        },
        subjects: Vec::new(),
        heading: passage.heading,
        trail: passage.trail,
        text: passage.text,
    }
}

/// Tabs and line ends are the index's own separators.
fn on_one_line(text: &str) -> String {
    text.replace(['\t', '\n'], " ")
}
