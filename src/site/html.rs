//! Markup in which text stays text: only a literal template can add a tag.

use std::fmt::Write;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Html(String);

pub trait Markup {
    fn write(&self, out: &mut String);
}

/// Fills each `{}` of a literal with an escaped value.
macro_rules! html {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::site::html::Html::fill($template, &[$(&$value),*])
    };
}
pub(crate) use html;

impl Html {
    pub fn fill(template: &'static str, values: &[&dyn Markup]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), values.len(), "{template}");
        let mut out = String::new();
        for (index, piece) in template.split("{}").enumerate() {
            out += piece;
            if let Some(value) = values.get(index) {
                value.write(&mut out);
            }
        }
        Self(out)
    }

    /// For markup that the site's own authors wrote.
    pub fn trusted(markup: String) -> Self {
        Self(markup)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    pub fn push(&mut self, more: Self) {
        self.0 += &more.0;
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.push(part);
        }
        all
    }
}

impl Markup for Html {
    fn write(&self, out: &mut String) {
        *out += &self.0;
    }
}

impl Markup for str {
    fn write(&self, out: &mut String) {
        for piece in self.split_inclusive(['&', '<', '>', '"']) {
            let entity = match piece.as_bytes().last() {
                Some(b'&') => "&amp;",
                Some(b'<') => "&lt;",
                Some(b'>') => "&gt;",
                Some(b'"') => "&quot;",
                _ => "",
            };
            *out += piece
                .get(..piece.len() - usize::from(!entity.is_empty()))
                .unwrap_or_default();
            *out += entity;
        }
    }
}

impl Markup for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl Markup for usize {
    fn write(&self, out: &mut String) {
        _ = write!(out, "{self}");
    }
}

impl<T: Markup + ?Sized> Markup for &T {
    fn write(&self, out: &mut String) {
        (**self).write(out);
    }
}

impl<T: Markup> Markup for Option<T> {
    fn write(&self, out: &mut String) {
        if let Some(value) = self {
            value.write(out);
        }
    }
}
