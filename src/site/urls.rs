//! MkDocs's URLs.
//!
//! Inside the generator a URL is a path from the site's root, not yet percent-encoded.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'?')
    .add(b'%')
    .add(b'`')
    .add(b'\\')
    .add(b':');

const MARKDOWN_ENDINGS: &[&str] = &["md", "markdown", "mdown", "mkdn", "mkd"];

/// What `use_directory_urls` chooses between.
#[derive(Clone, Copy, Default)]
pub enum UrlStyle {
    /// `guide/`
    #[default]
    Directories,
    /// `guide.html`
    Files,
}

/// The path without its Markdown ending, if it has one.
pub fn markdown_stem(path: &str) -> Option<&str> {
    let (stem, ending) = path.rsplit_once('.')?;
    MARKDOWN_ENDINGS.contains(&ending).then_some(stem)
}

/// With its closing slash, or empty at the root.
pub fn folder_of(path: &str) -> &str {
    match path.rfind('/') {
        Some(slash) => &path[..=slash],
        None => "",
    }
}

pub fn is_index(source: &str) -> bool {
    let name = &source[folder_of(source).len()..];
    matches!(markdown_stem(name), Some("index" | "README"))
}

pub fn of_page(source: &str, style: UrlStyle) -> String {
    let stem = markdown_stem(source).unwrap_or(source);
    match style {
        UrlStyle::Directories if is_index(source) => folder_of(source).into(),
        UrlStyle::Directories => format!("{stem}/"),
        UrlStyle::Files if is_index(source) => format!("{}index.html", folder_of(source)),
        UrlStyle::Files => format!("{stem}.html"),
    }
}

pub fn file_of(url: &str) -> String {
    if url.is_empty() || url.ends_with('/') {
        format!("{url}index.html")
    } else {
        url.into()
    }
}

/// Follows a relative path from a folder. `None` if it leads above the root.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    let mut joined = parts.join("/");
    if path.ends_with('/') && !joined.is_empty() {
        joined.push('/');
    }
    Some(joined)
}

/// The way from a page to the root, ending in a slash.
pub fn root_from(url: &str) -> String {
    relative(url, "")
}

pub fn encoded(url: &str) -> String {
    utf8_percent_encode(url, UNSAFE).to_string()
}

/// The link from one page to another, encoded.
pub fn relative(from: &str, to: &str) -> String {
    let shared: usize = folder_of(from)
        .split_inclusive('/')
        .zip(to.split_inclusive('/'))
        .take_while(|(one, other)| one == other)
        .map(|(part, _)| part.len())
        .sum();
    let levels_up = from[shared..].matches('/').count();
    let way = "../".repeat(levels_up) + &encoded(&to[shared..]);
    if way.is_empty() { "./".into() } else { way }
}

/// A link from the config, as a page must write it whose way to the root is `root`.
pub fn located(root: &str, link: &str) -> String {
    if is_absolute(link) {
        link.into()
    } else {
        format!("{root}{link}")
    }
}

/// Whether the link means the same on every page.
pub fn is_absolute(link: &str) -> bool {
    is_external(link) || link.starts_with('/')
}

pub fn is_external(link: &str) -> bool {
    let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.');
    let has_scheme = link
        .split_once(':')
        .is_some_and(|(scheme, _)| !scheme.is_empty() && scheme.chars().all(is_in_scheme));
    has_scheme || link.starts_with("//")
}
