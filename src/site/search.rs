//! Writes the search index: terms in shards, and sections in small chunks, so that a query loads little.

use super::output::Sink;
use super::sources::Page;
use super::urls;
use crate::diagnostic::Failure;
use crate::engine::search::tokenize;
use crate::engine::text::fingerprint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::json;
use std::fmt::Write;

const SHARD_BYTES: usize = 24_000;
const CHUNK_BYTES: usize = 6_000;
/// An excerpt comes from this much of a section; all of it is indexed.
const EXCERPT_BYTES: usize = 3_000;
/// A term that is nearly everywhere keeps only its best sections.
const MOST_POSTINGS: usize = 1_500;
/// Each section repeats this much of its page's title.
const TITLE_BYTES: usize = 200;
const VOCABULARY: usize = 5_000;

pub struct Section {
    url: String,
    page: String,
    heading: String,
    text: String,
}

/// Divides an article at its headings, and drops the markup.
pub fn sections(page: &Page, article: &str) -> Vec<Section> {
    let start = |anchor: &str| Section {
        url: urls::encoded(&page.url) + anchor,
        page: page.title[..page.title.floor_char_boundary(TITLE_BYTES)].into(),
        heading: String::new(),
        text: String::new(),
    };
    let (mut sections, mut current, mut in_heading, mut rest) =
        (Vec::new(), start(""), false, article);
    while let Some((text, after)) = rest.split_once('<') {
        *if in_heading {
            &mut current.heading
        } else {
            &mut current.text
        } += text;
        let (tag, after) = after.split_once('>').unwrap_or_default();
        let name = tag.split([' ', '\n']).next().unwrap_or_default();
        let skipped = match name {
            "script" | "style" | "svg" => Some(format!("</{name}>")),
            "div" if tag.contains("data-widget") => Some(super::markdown::WIDGET_END.into()),
            _ => None,
        };
        rest = skipped
            .and_then(|end| Some(after.split_once(&end)?.1))
            .unwrap_or(after);
        match name.as_bytes() {
            [b'h', level @ b'1'..=b'6'] => {
                let anchor = tag
                    .split("id=\"")
                    .nth(1)
                    .and_then(|rest| rest.split('"').next())
                    .filter(|_| *level != b'1');
                sections.push(std::mem::replace(
                    &mut current,
                    start(
                        &anchor
                            .map(|anchor| format!("#{anchor}"))
                            .unwrap_or_default(),
                    ),
                ));
                in_heading = true;
            }
            [b'/', b'h', b'1'..=b'6'] => in_heading = false,
            b"/td" | b"/th" | b"/label" | b"/pre" => current.text.push(' '),
            _ => {}
        }
    }
    sections.push(current);
    for text in sections
        .iter_mut()
        .flat_map(|section| [&mut section.heading, &mut section.text])
    {
        *text = html_escape::decode_html_entities(text)
            .split_ascii_whitespace()
            .fold(String::with_capacity(text.len()), |all, word| {
                all + word + " "
            });
        text.pop();
    }
    sections.retain(|section| !section.heading.is_empty() || !section.text.is_empty());
    sections
}

type Postings = FxHashMap<String, Vec<(u32, u8)>>;

fn index(sections: &[Section], first: usize) -> Postings {
    let mut postings = Postings::default();
    for (number, section) in (first as u32..).zip(sections) {
        // A word in a heading says more than one in the text, and a word in a short section more than one in a long.
        let in_text = if section.text.len() < 1500 { 3 } else { 2 };
        for (text, weight, most) in [
            (&section.text, in_text, 12),
            (
                &section.page,
                if section.url.contains('#') { 2 } else { 20 },
                40,
            ),
            (&section.heading, 24, 90),
        ] {
            tokenize(text, |term| match postings.get_mut(term) {
                Some(list) => match list.last_mut().filter(|last| last.0 == number) {
                    Some(last) => last.1 = (last.1 + weight).min(most),
                    None => list.push((number, weight)),
                },
                None => _ = postings.insert(term.into(), vec![(number, weight)]),
            });
        }
    }
    postings
}

/// Joins lines into files of about `size`, and returns each with the position of its first line.
fn batches(lines: Vec<String>, size: usize) -> Vec<(usize, String)> {
    let mut batches: Vec<(usize, String)> = Vec::new();
    for (position, line) in lines.into_iter().enumerate() {
        match batches
            .last_mut()
            .filter(|(_, text)| text.len() + line.len() <= size)
        {
            Some((_, text)) => *text += &line,
            None => batches.push((position, line)),
        }
    }
    batches
}

pub fn write(sections: Vec<Section>, sink: &dyn Sink) -> Result<(), Failure> {
    let part = sections.len().div_ceil(rayon::current_num_threads()).max(1);
    let parts: Vec<Postings> = sections
        .par_chunks(part)
        .enumerate()
        .map(|(number, sections)| index(sections, number * part))
        .collect();
    let mut postings = Postings::default();
    parts
        .into_iter()
        .flatten()
        .for_each(|(term, list)| postings.entry(term).or_default().extend(list));
    let mut terms: Vec<_> = postings.into_iter().collect();
    terms.sort_unstable_by(|one, other| one.0.cmp(&other.0));
    let mut frequent: Vec<_> = terms
        .iter()
        .filter(|(term, _)| {
            term.len() > 3 && !term.contains(|c: char| c.is_ascii_digit() || c == '_')
        })
        .collect();
    frequent.sort_by_key(|(_, list)| std::cmp::Reverse(list.len()));
    let vocabulary: String = frequent
        .iter()
        .take(VOCABULARY)
        .flat_map(|(term, _)| [term, "\n"])
        .collect();
    let line = |(term, list): &mut (String, Vec<(u32, u8)>)| {
        if list.len() > MOST_POSTINGS {
            list.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
            list.truncate(MOST_POSTINGS);
            list.sort_unstable();
        }
        let (mut line, mut previous) = (format!("{term}\t"), 0);
        list.iter().for_each(|&(section, weight)| {
            _ = write!(
                line,
                "{}:{weight} ",
                section - std::mem::replace(&mut previous, section)
            )
        });
        line + "\n"
    };
    let shards = batches(terms.par_iter_mut().map(line).collect(), SHARD_BYTES);
    let row = |section: Section| {
        format!(
            "{}\t{}\t{}\t{}\n",
            section.url,
            section.page.replace(['\t', '\n'], " "),
            section.heading,
            &section.text[..section.text.floor_char_boundary(EXCERPT_BYTES)]
        )
    };
    let count = sections.len();
    let chunks = batches(
        sections.into_iter().map(row).collect(),
        CHUNK_BYTES.max(count / 2).min(4 * CHUNK_BYTES),
    );
    // A browser must not mix files from two builds.
    let edition = fingerprint(
        shards
            .iter()
            .chain(&chunks)
            .map(|(first, text)| format!("{first} {}", text.len()))
            .collect::<String>()
            .as_bytes(),
    );
    for (kind, files) in [("terms", &shards), ("text", &chunks)] {
        files
            .par_iter()
            .enumerate()
            .try_for_each(|(number, (_, text))| {
                sink.write(
                    &format!("_clusterdocs/search/{kind}-{number}.txt"),
                    text.as_bytes(),
                )
            })?;
    }
    let sizes: Vec<usize> = chunks
        .iter()
        .map(|(_, text)| text.matches('\n').count())
        .collect();
    let manifest = json!({ "edition": edition, "sections": count, "shards": shards.iter().map(|&(first, _)| &terms[first].0).collect::<Vec<_>>(), "chunks": sizes });
    sink.write("_clusterdocs/search/words.txt", vocabulary.as_bytes())?;
    sink.write(
        "_clusterdocs/search/index.json",
        manifest.to_string().as_bytes(),
    )
}
