//! What `{% include-markdown "file" start="..." %}` and `{!file!}` ask for.

use crate::site::pattern::pattern;

// A file's name and the options' values may hold `%}`.
pattern!(
    TAGGED = concat!(
        r#"^\{%\s*(?<kind>include-markdown|include)\s+(?:"(?<double>[^"]*)"|'(?<single>[^']*)')"#,
        r#"(?<options>(?:\s+[a-z-]+=(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w-]+))*)\s*%\}"#,
    )
);
pattern!(OPTION = r#"([a-z-]+)=(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([\w-]+))"#);
pattern!(BANGED = r"^\{!\s*([^!{}\n]+?)\s*!\}");

/// They change nothing that a reader sees.
const HARMLESS_OPTIONS: &[&str] = &["comments", "encoding", "trailing-newlines"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Markdown,
    /// `{% include %}`, which Jinja has too.
    Text,
    /// `{!file!}`.
    Banged,
}

pub struct Directive {
    pub form: Form,
    /// Of the directive as it is written.
    pub bytes: usize,
    pub file: String,
    pub has_options: bool,
    pub start: Option<String>,
    pub end: Option<String>,
    pub heading_offset: isize,
    pub dedents: bool,
    pub keeps_margin: bool,
    pub rewrites_links: bool,
    pub is_recursive: bool,
    pub unknown_options: Vec<String>,
}

impl Directive {
    /// The one that starts this text.
    pub fn leading(text: &str) -> Option<Self> {
        if text.starts_with("{!") {
            let found = BANGED.captures(text)?;
            return Some(Self::new(Form::Banged, found[0].len(), &found[1]));
        }
        let found = TAGGED.captures(text)?;
        let form = match &found["kind"] {
            "include" => Form::Text,
            _ => Form::Markdown,
        };
        let file = found.name("double").or(found.name("single"))?;
        let mut directive = Self::new(form, found[0].len(), file.as_str());
        for option in OPTION.captures_iter(&found["options"]) {
            let value = option.get(2).or(option.get(3)).or(option.get(4))?;
            directive.set(&option[1], value.as_str());
        }
        Some(directive)
    }

    fn new(form: Form, bytes: usize, file: &str) -> Self {
        Self {
            form,
            bytes,
            file: file.into(),
            has_options: false,
            start: None,
            end: None,
            heading_offset: 0,
            dedents: false,
            keeps_margin: true,
            rewrites_links: form == Form::Markdown,
            is_recursive: true,
            unknown_options: Vec::new(),
        }
    }

    fn set(&mut self, option: &str, value: &str) {
        self.has_options = true;
        let is_on = value == "true";
        match option {
            "start" => self.start = unescaped(value),
            "end" => self.end = unescaped(value),
            "heading-offset" => self.heading_offset = value.parse().unwrap_or(0),
            "dedent" => self.dedents = is_on,
            "preserve-includer-indent" => self.keeps_margin = is_on,
            "rewrite-relative-urls" => self.rewrites_links = is_on,
            "recursive" => self.is_recursive = is_on,
            _ if HARMLESS_OPTIONS.contains(&option) => {}
            _ => self.unknown_options.push(option.into()),
        }
    }
}

fn unescaped(value: &str) -> Option<String> {
    let mut text = String::new();
    let mut chars = value.chars();
    while let Some(c) = chars.next() {
        text.push(match (c == '\\').then(|| chars.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            Some(escaped) => escaped,
            None => c,
        });
    }
    Some(text).filter(|text| !text.is_empty())
}
