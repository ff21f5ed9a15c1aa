//! Search: the one tokenizer, and ranking. The generator writes the index with it, and the browser queries with it.
//!
//! A shard has one line a term: the term, a tab, then `gap:weight` pairs, where gaps between section numbers add up.

use std::collections::BTreeMap;

/// Drops the endings of plurals and verbs, so that "jobs" finds "job".
fn stem(word: &mut String) {
    for (ending, shortest) in [("s", 4), ("ing", 7), ("ed", 6), ("e", 5)] {
        if word.len() >= shortest && word.ends_with(ending) && !word.ends_with("ss") {
            word.truncate(word.len() - ending.len());
        }
    }
}

/// Calls `emit` with each term. An option such as `--cpus-per-task` is a term of its own, before its words.
pub fn tokenize(text: &str, mut emit: impl FnMut(&str)) {
    let mut term = String::new();
    for run in text
        .split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'))
        .filter(|run| (2..60).contains(&run.len()))
    {
        let name = run.trim_start_matches('-');
        let dashes = run.len() - name.len();
        if name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (dashes == 2 || (dashes == 1 && name.len() == 1) || name.contains('_'))
        {
            term.clear();
            term.push_str(run);
            term.make_ascii_lowercase();
            emit(&term);
        }
        for word in name.split(['-', '_']).filter(|word| word.len() > 1) {
            term.clear();
            if word.is_ascii() {
                term.push_str(word);
                term.make_ascii_lowercase();
            } else {
                term.extend(word.chars().flat_map(char::to_lowercase));
            }
            stem(&mut term);
            emit(&term);
        }
    }
}

/// The terms of a query. An option stands for itself alone.
pub fn query_terms(query: &str) -> Vec<String> {
    let mut terms: Vec<String> = Vec::new();
    for word in query.split_whitespace().take(8) {
        let start = terms.len();
        tokenize(word, |term| terms.push(term.into()));
        if terms
            .get(start)
            .is_some_and(|first| first.starts_with('-') || first.contains('_'))
        {
            terms.truncate(start + 1);
        }
    }
    terms.truncate(8);
    terms
}

/// The sections that match best.
/// `index` holds the shards of all the query's terms.
pub fn rank(terms: &[&str], index: &str, sections: u32) -> Vec<u32> {
    let mut scores: BTreeMap<u32, (u32, u32)> = BTreeMap::new();
    for (position, &typed) in terms.iter().enumerate() {
        let entries = index.lines().filter_map(|line| line.split_once('\t'));
        for (term, postings) in entries.filter(|(term, _)| term.starts_with(typed)).take(40) {
            let count = postings.split(' ').count() as u32;
            let rarity = 1 + (sections.max(1) / count.max(1) + 1).ilog2();
            let (mut section, closeness) = (0_u32, if term == typed { 8 } else { 1 });
            for (gap, weight) in postings.split(' ').filter_map(|pair| pair.split_once(':')) {
                section = section.saturating_add(gap.parse().unwrap_or(0));
                let (matched, score) = scores.entry(section).or_default();
                *matched |= 1 << position.min(31);
                *score = score.saturating_add(
                    u32::from(weight.parse::<u8>().unwrap_or(0)) * rarity * closeness,
                );
            }
        }
    }
    let mut best: Vec<_> = scores
        .into_iter()
        .map(|(section, (matched, score))| {
            (u32::MAX - matched.count_ones(), u32::MAX - score, section)
        })
        .collect();
    best.sort_unstable();
    best.into_iter().take(8).map(|entry| entry.2).collect()
}

/// The most frequent word in `vocabulary` that is one or two slips away from `typed`.
pub fn correct<'a>(typed: &str, vocabulary: &'a str) -> Option<&'a str> {
    let allowed = 1 + usize::from(typed.len() > 6);
    let near = vocabulary
        .lines()
        .filter(|word| word.len().abs_diff(typed.len()) <= allowed)
        .map(|word| (strsim::osa_distance(typed, word), word));
    near.filter(|&(distance, _)| distance <= allowed && typed.len() > 3)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, word)| word)
}
