//! Writes the search index: terms in shards, and sections in small chunks, so that a query loads
//! little. `public/search.js` reads it.

mod sections;
mod terms;

pub use sections::{Section, sections};

use super::assets::FOLDER;
use super::output::Sink;
use crate::diagnostic::Failure;
use crate::engine::text::fingerprint;
use rayon::prelude::*;
use serde_json::json;
use std::cmp::Reverse;
use std::fmt::Write;
use terms::{Posting, Term};

const SHARD_BYTES: usize = 24_000;
const SMALLEST_CHUNK_BYTES: usize = 6_000;
const LARGEST_CHUNK_BYTES: usize = 24_000;
/// An excerpt comes from this much of a section; all of it is indexed.
const EXCERPT_BYTES: usize = 3_000;
/// A term that is nearly everywhere keeps only its best sections.
const MOST_POSTINGS: usize = 1_500;
/// The number of words that a mistyped query is compared with.
const VOCABULARY: usize = 5_000;
const SHORTEST_WORD_BYTES: usize = 4;

/// Lines that go into one file.
struct Batch {
    /// The position of its first line among all.
    first: usize,
    text: String,
}

pub fn write(sections: &[&Section], sink: &dyn Sink) -> Result<(), Failure> {
    let mut terms = terms::terms(sections);
    let vocabulary = vocabulary(&terms);
    let shards = batches(terms.par_iter_mut().map(term_line).collect(), SHARD_BYTES);

    // The manifest lists every chunk, so a large site gets larger ones.
    let section_count = sections.len();
    let chunk_bytes = (section_count / 2).clamp(SMALLEST_CHUNK_BYTES, LARGEST_CHUNK_BYTES);
    let section_lines = sections.iter().copied().map(section_line).collect();
    let chunks = batches(section_lines, chunk_bytes);

    let first_terms = shards.iter().map(|shard| &terms[shard.first].text);
    let chunk_lengths = chunks.iter().map(|chunk| chunk.text.matches('\n').count());
    let manifest = json!({
        "edition": edition(&shards, &chunks),
        "sections": section_count,
        "shards": first_terms.collect::<Vec<_>>(),
        "chunks": chunk_lengths.collect::<Vec<_>>(),
    });

    write_batches(sink, "terms", &shards)?;
    write_batches(sink, "text", &chunks)?;
    write_file(sink, "words.txt", &vocabulary)?;
    write_file(sink, "index.json", &manifest.to_string())
}

/// The commonest words, one a line.
fn vocabulary(terms: &[Term]) -> String {
    let is_word = |text: &str| {
        text.len() >= SHORTEST_WORD_BYTES
            && !text.contains(|c: char| c.is_ascii_digit() || c == '_')
    };
    let mut words: Vec<&Term> = terms.iter().filter(|term| is_word(&term.text)).collect();
    words.sort_by_key(|word| Reverse(word.postings.len()));
    words.truncate(VOCABULARY);
    words.iter().flat_map(|word| [&word.text, "\n"]).collect()
}

/// The term, then `step:weight` for each section, where the step is from the section before.
fn term_line(term: &mut Term) -> String {
    let postings = &mut term.postings;
    if postings.len() > MOST_POSTINGS {
        postings.sort_by_key(|posting| Reverse(posting.weight));
        postings.truncate(MOST_POSTINGS);
        postings.sort_unstable_by_key(|posting| posting.section);
    }
    let mut line = format!("{}\t", term.text);
    let mut previous = 0;
    for &Posting { section, weight } in postings.iter() {
        _ = write!(line, "{}:{weight} ", section - previous);
        previous = section;
    }
    line + "\n"
}

fn section_line(section: &Section) -> String {
    let title = &section.page_title;
    let excerpt = &section.text[..section.text.floor_char_boundary(EXCERPT_BYTES)];
    format!("{}\t{title}\t{}\t{excerpt}\n", section.url, section.trail)
}

/// Joins lines into files of about `size`.
fn batches(lines: Vec<String>, size: usize) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    for (position, line) in lines.into_iter().enumerate() {
        match batches.last_mut() {
            Some(last) if last.text.len() + line.len() <= size => last.text += &line,
            _ => batches.push(Batch {
                first: position,
                text: line,
            }),
        }
    }
    batches
}

/// A browser must not mix files from two builds.
fn edition(shards: &[Batch], chunks: &[Batch]) -> String {
    let outline: String = shards
        .iter()
        .chain(chunks)
        .map(|batch| fingerprint(batch.text.as_bytes()))
        .collect();
    fingerprint(outline.as_bytes())
}

fn write_batches(sink: &dyn Sink, kind: &str, batches: &[Batch]) -> Result<(), Failure> {
    batches
        .par_iter()
        .enumerate()
        .map(|(number, batch)| write_file(sink, &format!("{kind}-{number}.txt"), &batch.text))
        .collect()
}

fn write_file(sink: &dyn Sink, name: &str, text: &str) -> Result<(), Failure> {
    sink.write(&format!("{FOLDER}search/{name}"), text.as_bytes())
}
