//! Which sections have each term, and how much it says about them.

use super::sections::{Role, Section};
use crate::engine::search::{query_terms, tokenize};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// How much one occurrence of a term adds, and the sum at which it stops adding.
#[derive(Clone, Copy)]
struct Weight {
    each: u8,
    most: u8,
}

// A word in a heading says more than one in the text, and a word in a short section more than one
// in a long.
const IN_LONG_TEXT: Weight = Weight { each: 2, most: 12 };
const IN_SHORT_TEXT: Weight = Weight { each: 3, most: 12 };
const IN_TITLE_FAR_ABOVE: Weight = Weight { each: 2, most: 40 };
const IN_TITLE: Weight = Weight { each: 20, most: 40 };
const IN_HEADING: Weight = Weight { each: 24, most: 90 };
const AS_SUBJECT: Weight = Weight { each: 60, most: 90 };
const IN_REFERENCE: Weight = Weight { each: 1, most: 1 };

const LONG_TEXT_BYTES: usize = 1_500;

pub struct Term {
    pub text: String,
    /// In the order of the sections.
    pub postings: Vec<Posting>,
}

pub struct Posting {
    pub section: u32,
    pub weight: u8,
}

type Postings = FxHashMap<String, Vec<Posting>>;

/// Sorted.
pub fn terms(sections: &[&Section]) -> Vec<Term> {
    let per_thread = sections.len().div_ceil(rayon::current_num_threads()).max(1);
    let parts: Vec<Postings> = sections
        .par_chunks(per_thread)
        .enumerate()
        .map(|(part, sections)| index(sections, part * per_thread))
        .collect();
    let mut all = Postings::default();
    for (term, postings) in parts.into_iter().flatten() {
        all.entry(term).or_default().extend(postings);
    }
    let mut terms: Vec<Term> = all
        .into_iter()
        .map(|(text, postings)| Term { text, postings })
        .collect();
    terms.sort_unstable_by(|one, other| one.text.cmp(&other.text));
    terms
}

fn index(sections: &[&Section], first_number: usize) -> Postings {
    let mut postings = Postings::default();
    for (number, section) in (first_number as u32..).zip(sections) {
        let mut add = |term: &str, weight| count(&mut postings, term, number, weight);
        match section.role {
            Role::Reference => add_reference(section, &mut add),
            _ => add_text(section, &mut add),
        }
    }
    postings
}

/// The last term of a code is the whole of it.
fn add_reference(section: &Section, add: &mut impl FnMut(&str, Weight)) {
    if let Some((whole, words)) = query_terms(&section.page_title).split_last() {
        for word in words {
            add(word, IN_REFERENCE);
        }
        add(whole, IN_HEADING);
    }
    for option in &section.subjects {
        add(option, IN_REFERENCE);
    }
}

fn add_text(section: &Section, add: &mut impl FnMut(&str, Weight)) {
    let in_text = if section.text.len() < LONG_TEXT_BYTES {
        IN_SHORT_TEXT
    } else {
        IN_LONG_TEXT
    };
    let in_title = match section.role {
        Role::TopOfPage => IN_TITLE,
        _ => IN_TITLE_FAR_ABOVE,
    };
    // From the lowest cap to the highest, so that none lowers an earlier sum.
    tokenize(&section.text, |term| add(term, in_text));
    tokenize(&section.trail, |term| add(term, IN_TITLE_FAR_ABOVE));
    tokenize(&section.page_title, |term| add(term, in_title));
    tokenize(&section.heading, |term| add(term, IN_HEADING));
    for option in &section.subjects {
        add(option, AS_SUBJECT);
    }
}

fn count(postings: &mut Postings, term: &str, section: u32, weight: Weight) {
    let first = Posting {
        section,
        weight: weight.each,
    };
    // `entry` would copy the term for every occurrence.
    let Some(list) = postings.get_mut(term) else {
        postings.insert(term.into(), vec![first]);
        return;
    };
    match list.last_mut() {
        Some(last) if last.section == section => {
            last.weight = (last.weight + weight.each).min(weight.most);
        }
        _ => list.push(first),
    }
}
