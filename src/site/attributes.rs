//! The syntax `{ .class #id key="value" }`, of `attr_list` and of a code fence's options.

use super::pattern::pattern;
use crate::site::html::{Html, html};

pattern!(ITEM = r#"([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?"#);
pattern!(LEADING = r"^\{:? *([^}\n ][^}\n]*)\}");
pattern!(TRAILING = r"(?:^| +)\{:? *([^{}\n ][^{}\n]*)\} *$");

/// Keeps an element's text out of the search.
pub const UNSEARCHED: &str = "data-search-exclude";

#[derive(Default)]
pub struct Attributes {
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub pairs: Vec<(String, String)>,
    pub words: Vec<String>,
}

impl Attributes {
    /// Reads what stands between the braces.
    pub fn parse(text: &str) -> Self {
        let mut attributes = Self::default();
        if !text.contains(['=', '.', '#']) {
            attributes.words = text.split_whitespace().map(Into::into).collect();
            return attributes;
        }
        for item in ITEM.captures_iter(text) {
            // In double quotes, in single quotes, or bare.
            let value = item.get(2).or(item.get(3)).or(item.get(4));
            match (&item[1], value.map(|value| value.as_str().to_owned())) {
                ("id", Some(value)) => attributes.id = Some(value),
                ("class", Some(value)) => attributes.classes.push(value),
                (key, Some(value)) => attributes.pairs.push((key.into(), value)),
                // The colon of a closing `:}`.
                (":", None) => {}
                (word, None) if word.starts_with('#') => attributes.id = Some(word[1..].into()),
                (word, None) if word.starts_with('.') => attributes.classes.push(word[1..].into()),
                (word, None) => attributes.words.push(word.into()),
            }
        }
        attributes
    }

    /// The attributes that start a text, and what follows them.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        if !text.starts_with('{') {
            return None;
        }
        let found = LEADING.captures(text)?;
        let after = &text[found.get_match().end()..];
        Some((Self::parse(&found[1]).if_meant()?, after))
    }

    /// The attributes that end a text, after what comes before them.
    pub fn trailing(text: &str) -> Option<(&str, Self)> {
        if !text.trim_end().ends_with('}') {
            return None;
        }
        let found = TRAILING.captures(text)?;
        let before = &text[..found.get_match().start()];
        Some((before, Self::parse(&found[1]).if_meant()?))
    }

    /// Braces around plain words are the author's text.
    fn if_meant(self) -> Option<Self> {
        let only_words = self.id.is_none() && self.classes.is_empty() && self.pairs.is_empty();
        (!only_words || self.words == ["download"] || self.words == [UNSEARCHED]).then_some(self)
    }

    /// Of a code fence, in lower case.
    pub fn language(&self) -> String {
        let name = self.words.first().or(self.classes.first());
        name.map(|name| name.to_lowercase()).unwrap_or_default()
    }

    pub fn is_unsearched(&self) -> bool {
        self.words.iter().any(|word| word == UNSEARCHED) || self.get(UNSEARCHED).is_some()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.pairs.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    /// For a tag, each with a space before it.
    pub fn html(&self) -> Html {
        let mut all = Html::default();
        let mut add = |key: &str, value: &str| all.push(html!(" {}=\"{}\"", key, value));
        if let Some(id) = &self.id {
            add("id", id);
        }
        if !self.classes.is_empty() {
            add("class", &self.classes.join(" "));
        }
        for (key, value) in &self.pairs {
            add(key, value);
        }
        for word in &self.words {
            add(word, "");
        }
        all
    }
}
