//! Positions in a text, and small helpers for wording.

/// A byte range of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(position: usize) -> Self {
        Self::new(position, position)
    }

    pub fn to(self, last: Self) -> Self {
        Self::new(self.start.min(last.start), self.end.max(last.end))
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }

    /// Whether they overlap or meet.
    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// Each line with its offset, line feed included.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line))
    })
}

/// Turns offsets into line numbers, which count from 1.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}

/// Parts of a larger text joined into one, which remembers where each part came from.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub text: String,
    /// Where each part starts, here and in the original.
    parts: Vec<(usize, usize)>,
}

impl Excerpt {
    pub fn whole(text: &str, origin: usize) -> Self {
        Self {
            text: text.to_owned(),
            parts: vec![(0, origin)],
        }
    }

    pub fn push(&mut self, part: &str, origin: usize) {
        self.parts.push((self.text.len(), origin));
        self.text.push_str(part);
    }

    /// Appends a range of another excerpt, line by line so that each keeps its origin.
    pub fn push_from(&mut self, other: &Excerpt, range: Span) {
        for (at, line) in lines_at(range.of(&other.text)) {
            self.push(line, other.origin(range.start + at));
        }
    }

    pub fn origin(&self, offset: usize) -> usize {
        let part = self
            .parts
            .partition_point(|&(start, _)| start <= offset)
            .saturating_sub(1);
        self.parts
            .get(part)
            .map_or(0, |&(start, origin)| origin + offset - start)
    }

    pub fn span(&self, local: Span) -> Span {
        let start = self.origin(local.start);
        Span::new(
            start,
            if local.end > local.start {
                self.origin(local.end - 1) + 1
            } else {
                start
            },
        )
    }
}

/// Whether `word` is in a list of words separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|entry| entry == word)
}

/// Matches `*` against any run of characters.
pub fn glob_matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(mut rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty();
    };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else {
            return false;
        };
        rest = after;
    }
    rest.ends_with(last)
}

/// The candidate that `typed` most probably meant.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed
        .chars()
        .take(64)
        .collect::<String>()
        .to_ascii_lowercase();
    let scored = candidates.into_iter().map(|name| {
        (
            strsim::osa_distance(&typed, &name.to_ascii_lowercase()),
            name,
        )
    });
    scored
        .filter(|&(distance, _)| distance <= typed.len() / 3)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// A user's text as code inside a message: on one line, and cut if long.
pub fn code(text: &str) -> String {
    let visible = |c: char| {
        if c == '`' {
            '\''
        } else if c.is_control() {
            '·'
        } else {
            c
        }
    };
    let shown: String = text.chars().take(80).map(visible).collect();
    format!(
        "`{shown}{}`",
        if text.chars().nth(80).is_some() {
            "…"
        } else {
            ""
        }
    )
}

/// "a, b and c".
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => String::new(),
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number with at most `places` decimals. Integer arithmetic spares the browser the float formatter.
pub fn decimal(value: f64, places: u32) -> String {
    if !value.is_finite() {
        return "∞".into();
    }
    let scale = 10_u64.pow(places);
    let scaled = (value.abs() * scale as f64).round() as u64;
    let sign = if value < 0.0 && scaled > 0 { "-" } else { "" };
    let text = format!(
        "{sign}{}.{:0width$}",
        scaled / scale,
        scaled % scale,
        width = places as usize
    );
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Reads digits with an optional decimal point: the only numbers that Slurm prints.
pub fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    if !(1..=40).contains(&(whole.len() + fraction.len())) {
        return None;
    }
    let digits = whole
        .chars()
        .chain(fraction.chars())
        .try_fold(0.0, |sum, c| Some(sum * 10.0 + f64::from(c.to_digit(10)?)));
    Some(digits? / 10_f64.powi(fraction.len() as i32))
}

/// FNV-1a, for names that change with their content. Stable across releases.
pub fn fingerprint(bytes: &[u8]) -> String {
    let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{:08x}", (hash ^ (hash >> 32)) as u32)
}

/// A letter of any script, told from punctuation and symbols by its block. Unicode's exact tables are a large download.
pub fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || matches!(c, '\u{c0}'..='\u{1fff}' | '\u{3040}'..='\u{d7ff}')
}
