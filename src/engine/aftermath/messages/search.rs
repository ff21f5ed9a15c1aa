//! Finds many wordings in a line at once, in time that is linear in the line.

use crate::engine::order::sort_by_rank;

/// A wording is looked up by this much of its start.
const KEY_BYTES: usize = 4;
/// The most that one `*` stands for.
const LONGEST_GAP: usize = 200;
const ESCAPE: char = '\u{1b}';

/// A line as it is compared: in lower case, with single spaces, and without colours or backticks.
pub fn plain(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut in_escape = false;
    for c in line.chars() {
        match c {
            ESCAPE => in_escape = true,
            _ if in_escape => in_escape = !c.is_ascii_alphabetic(),
            '`' | '\u{feff}' => {}
            '‘' | '’' => plain.push('\''),
            '–' | '—' => plain.push_str("--"),
            _ if !c.is_whitespace() => plain.push(c.to_ascii_lowercase()),
            _ if plain.is_empty() || plain.ends_with(' ') => {}
            _ => plain.push(' '),
        }
    }
    plain.truncate(plain.trim_end().len());
    plain
}

struct Wording {
    key: u64,
    pattern: String,
    starts_line: bool,
    owner: usize,
}

/// Wordings in the syntax of `messages.txt`, each with a number for its owner.
pub struct Index(Vec<Wording>);

impl Index {
    pub fn new(wordings: &mut dyn Iterator<Item = (usize, &str)>) -> Self {
        let wording = |(owner, text): (usize, &str)| {
            let pattern = plain(text.trim_start_matches('^'));
            Some(Wording {
                key: key(pattern.as_bytes())?,
                starts_line: text.starts_with('^'),
                pattern,
                owner,
            })
        };
        let mut all: Vec<Wording> = wordings.filter_map(wording).collect();
        sort_by_rank(&mut all, |wording| wording.key);
        Self(all)
    }

    /// The least of the owners that count and have a wording in this `plain` line.
    pub fn find(&self, line: &str, counts: &dyn Fn(usize) -> bool) -> Option<usize> {
        let mut best = None;
        let mut rest = line.as_bytes();
        let mut starts_word = true;
        let first_word = line.trim_start_matches('(').len();
        while let [byte, after @ ..] = rest {
            let is_in_word = byte.is_ascii_alphanumeric();
            if starts_word && is_in_word {
                for wording in self.starting_like(rest) {
                    if best.is_none_or(|best| wording.owner < best)
                        && (!wording.starts_line || rest.len() == first_word)
                        && counts(wording.owner)
                        && fits(wording.pattern.as_bytes(), rest)
                    {
                        best = Some(wording.owner);
                    }
                }
            }
            starts_word = !is_in_word;
            rest = after;
        }
        best
    }

    fn starting_like(&self, text: &[u8]) -> impl Iterator<Item = &Wording> {
        let key = key(text).unwrap_or(u64::MAX);
        let first = self.0.partition_point(|wording| wording.key < key);
        let from_first = self.0.get(first..).unwrap_or_default().iter();
        from_first.take_while(move |wording| wording.key == key)
    }
}

fn key(text: &[u8]) -> Option<u64> {
    Some(u32::from_be_bytes(*text.first_chunk::<KEY_BYTES>()?).into())
}

/// Whether the text starts with the pattern.
fn fits(pattern: &[u8], text: &[u8]) -> bool {
    let mut pieces = pattern.split(|&byte| byte == b'*');
    let mut rest = after_piece(pieces.next().unwrap_or_default(), text);
    for piece in pieces {
        let Some(text) = rest else {
            return false;
        };
        let mut gaps = 0..=LONGEST_GAP.min(text.len());
        rest = gaps.find_map(|gap| after_piece(piece, text.get(gap..)?));
    }
    rest.is_some()
}

fn after_piece<'a>(piece: &[u8], mut text: &'a [u8]) -> Option<&'a [u8]> {
    let starts_with_digit = |text: &[u8]| text.first().is_some_and(u8::is_ascii_digit);
    for (position, &wanted) in (1..).zip(piece) {
        if wanted == b'$' && position == piece.len() {
            return text.is_empty().then_some(text);
        }
        if wanted != b'#' {
            text = text.strip_prefix(&[wanted])?;
            continue;
        }
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
        text = text
            .get(digits.count()..)
            .filter(|_| starts_with_digit(text))?;
    }
    let ends_in_number = piece.last().is_some_and(u8::is_ascii_digit);
    (!ends_in_number || !starts_with_digit(text)).then_some(text)
}
