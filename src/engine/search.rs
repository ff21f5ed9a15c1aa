//! Search: the one tokenizer, and ranking. The generator writes the index with it, and the browser
//! queries with it.
//!
//! A shard has one line a term: the term, a tab, then `gap:weight` pairs, where the gaps between
//! section numbers add up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// In bytes. A longer run of letters and dashes is a hash or a path, which nobody types.
const RUN_LENGTHS: Range<usize> = 1..60;
const MOST_QUERY_TERMS: usize = 8;
/// How many terms of the index one typed term may be the start of.
const MOST_COMPLETIONS: usize = 40;
const MOST_RESULTS: usize = 8;
/// A whole term counts this many times as much as one that was only begun.
const WHOLE_TERM_FACTOR: u32 = 8;
const SHORTEST_WORD_CORRECTED: usize = 4;
const SHORTEST_WORD_WITH_TWO_SLIPS: usize = 7;

/// The words of a question that say nothing about its answer.
const FILLERS: &[&str] = &[
    "an", "are", "can", "do", "does", "for", "how", "in", "is", "my", "of", "on", "the", "to",
    "what", "why",
];

/// The endings of plurals and verbs, in the order in which they are dropped.
const ENDINGS: [Ending; 4] = [
    Ending::new("s", 4),
    Ending::new("ing", 7),
    Ending::new("ed", 6),
    Ending::new("e", 5),
];

struct Ending {
    letters: &'static str,
    /// A shorter word keeps it.
    shortest_word: usize,
}

impl Ending {
    const fn new(letters: &'static str, shortest_word: usize) -> Self {
        Self {
            letters,
            shortest_word,
        }
    }
}

/// Drops endings, so that "jobs" finds "job".
fn stem(word: &mut String) {
    for ending in ENDINGS {
        let has_ending = word.ends_with(ending.letters) && !word.ends_with("ss");
        if has_ending && word.len() >= ending.shortest_word {
            word.truncate(word.len() - ending.letters.len());
        }
    }
}

/// Calls `emit` with each term. An option such as `--cpus-per-task` is a term of its own, before
/// its words. Words with hyphens are also one word, after them, so that `fairshare` finds
/// `fair-share`.
pub fn tokenize(text: &str, mut emit: impl FnMut(&str)) {
    // One buffer for all terms, since the generator passes whole sites through here.
    let mut term = String::new();
    let spelt_out = text
        .contains("++")
        .then(|| text.replace("C++", "cplusplus").replace("c++", "cplusplus"));
    let text = spelt_out.as_deref().unwrap_or(text);
    let runs = text.split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'));
    for run in runs.filter(|run| RUN_LENGTHS.contains(&run.len())) {
        if is_option_or_variable(run) {
            set_to_ascii_lowercase(&mut term, run);
            emit(&term);
        }
        for word in run.split(['-', '_']) {
            if word.len() > 1 || (is_name(word) && !run.starts_with('-')) {
                set_to_lowercase(&mut term, word);
                stem(&mut term);
                emit(&term);
            }
        }
        if is_compound(run) {
            set_to_ascii_lowercase(&mut term, run);
            term.retain(|c| c != '-');
            stem(&mut term);
            emit(&term);
        }
    }
}

/// Of one letter, such as `R` or `C`.
fn is_name(word: &str) -> bool {
    matches!(word.as_bytes(), [b'B'..=b'H' | b'J'..=b'Z'])
}

fn is_compound(run: &str) -> bool {
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphabetic());
    run.contains('-') && run.split('-').all(is_word)
}

/// Such as `--mem`, `-N` or `SLURM_JOB_ID`.
fn is_option_or_variable(run: &str) -> bool {
    let name = run.trim_start_matches('-');
    let dashes = run.len() - name.len();
    let is_option = dashes == 2 || (dashes == 1 && name.len() == 1);
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && (is_option || name.contains('_'))
}

fn set_to_ascii_lowercase(term: &mut String, text: &str) {
    term.clear();
    term.push_str(text);
    term.make_ascii_lowercase();
}

fn set_to_lowercase(term: &mut String, text: &str) {
    if text.is_ascii() {
        set_to_ascii_lowercase(term, text);
    } else {
        term.clear();
        term.extend(text.chars().flat_map(char::to_lowercase));
    }
}

/// The terms of a query. An option or a variable stands for itself alone.
pub fn query_terms(query: &str) -> Vec<String> {
    let mut terms: Vec<String> = Vec::new();
    let is_filler = |word: &&str| FILLERS.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_all_filler = query.split_whitespace().all(|word| is_filler(&word));
    let words = query
        .split_whitespace()
        .filter(|word| is_all_filler || !is_filler(word));
    for word in words.take(MOST_QUERY_TERMS) {
        let start = terms.len();
        // A name of one letter is a capital in the text, but seldom in a query.
        let capital = (word.len() == 1).then(|| word.to_ascii_uppercase());
        tokenize(capital.as_deref().unwrap_or(word), |term| {
            terms.push(term.into())
        });
        if terms
            .get(start)
            .is_some_and(|first| is_option_or_variable(first))
        {
            terms.truncate(start + 1);
        }
    }
    terms.truncate(MOST_QUERY_TERMS);
    terms
}

/// How well one section fits a query.
#[derive(Default)]
struct Fit {
    /// One bit for each of the query's terms that the section has.
    terms: u32,
    score: u32,
}

/// A term's weight in one section.
struct Posting {
    section: u32,
    weight: u8,
}

/// The sections that match best: those with most of the terms, and then by score. `index` holds
/// the shards of all the query's terms, and `sections` is how many the site has.
pub fn rank(terms: &[&str], index: &str, sections: u32) -> Vec<u32> {
    let mut fits: BTreeMap<u32, Fit> = BTreeMap::new();
    for (position, &typed) in terms.iter().enumerate() {
        let entries = index.lines().filter_map(|line| line.split_once('\t'));
        let completions = entries.filter(|(term, _)| match typed.len() {
            1 => *term == typed,
            _ => term.starts_with(typed),
        });
        for (term, pairs) in completions.take(MOST_COMPLETIONS) {
            let closeness = if term == typed { WHOLE_TERM_FACTOR } else { 1 };
            let factor = closeness * rarity(pairs, sections);
            for posting in postings(pairs) {
                let fit = fits.entry(posting.section).or_default();
                fit.terms |= 1 << position.min(u32::BITS as usize - 1);
                fit.score = fit.score.saturating_add(u32::from(posting.weight) * factor);
            }
        }
    }
    let mut best: Vec<(u32, Fit)> = fits.into_iter().collect();
    best.sort_unstable_by_key(|(section, fit)| {
        (
            Reverse(fit.terms.count_ones()),
            Reverse(fit.score),
            *section,
        )
    });
    best.truncate(MOST_RESULTS);
    best.into_iter().map(|(section, _)| section).collect()
}

/// Grows by one each time the number of sections that have the term halves.
fn rarity(pairs: &str, sections: u32) -> u32 {
    let with_term = pairs.split(' ').count() as u32;
    1 + (sections.max(1) / with_term.max(1) + 1).ilog2()
}

fn postings(pairs: &str) -> impl Iterator<Item = Posting> {
    let mut section = 0_u32;
    pairs.split(' ').filter_map(move |pair| {
        let (gap, weight) = pair.split_once(':')?;
        section = section.saturating_add(gap.parse().unwrap_or(0));
        Some(Posting {
            section,
            weight: weight.parse().unwrap_or(0),
        })
    })
}

/// What was probably meant by a term that the site does not have: another word, or two that were
/// run together. `vocabulary` has one word a line, the most frequent first.
pub fn correct<'a>(typed: &str, vocabulary: &'a str) -> Vec<&'a str> {
    match nearest(typed, vocabulary) {
        Some(word) => vec![word],
        None => halves(typed, vocabulary).map_or(Vec::new(), Vec::from),
    }
}

fn halves<'a>(typed: &str, vocabulary: &'a str) -> Option<[&'a str; 2]> {
    vocabulary.lines().find_map(|first| {
        let rest = typed.strip_prefix(first)?;
        Some([first, vocabulary.lines().find(|word| *word == rest)?])
    })
}

/// The word that is one or two slips away. The more frequent wins a tie.
fn nearest<'a>(typed: &str, vocabulary: &'a str) -> Option<&'a str> {
    let allowed = match typed.len() {
        ..SHORTEST_WORD_CORRECTED => return None,
        SHORTEST_WORD_CORRECTED..SHORTEST_WORD_WITH_TWO_SLIPS => 1,
        _ => 2,
    };
    vocabulary
        .lines()
        .filter(|word| word.len().abs_diff(typed.len()) <= allowed)
        .map(|word| (strsim::osa_distance(typed, word), word))
        .filter(|&(slips, _)| slips <= allowed)
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, word)| word)
}
