//! MkDocs's URLs. Inside the generator a URL is a path from the site's root, not yet percent-encoded.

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

/// The path without its Markdown ending, if it has one.
pub fn markdown_stem(path: &str) -> Option<&str> {
    path.rsplit_once('.')
        .filter(|(_, ending)| matches!(*ending, "md" | "markdown" | "mdown" | "mkdn" | "mkd"))
        .map(|(stem, _)| stem)
}

pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

pub fn is_index(source: &str) -> bool {
    markdown_stem(&source[folder_of(source).len()..])
        .is_some_and(|stem| stem == "index" || stem == "README")
}

pub fn of_page(source: &str, directories: bool) -> String {
    let stem = markdown_stem(source).unwrap_or(source);
    match (is_index(source), directories) {
        (true, true) => folder_of(source).into(),
        (true, false) => format!("{}index.html", folder_of(source)),
        (false, true) => format!("{stem}/"),
        (false, false) => format!("{stem}.html"),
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
    for part in folder
        .split('/')
        .chain(path.split('/'))
        .filter(|part| !matches!(*part, "" | "."))
    {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    Some(
        parts.join("/")
            + if path.ends_with('/') && !parts.is_empty() {
                "/"
            } else {
                ""
            },
    )
}

/// The way from a page to the root, ending in a slash.
pub fn root_from(url: &str) -> String {
    Some("../".repeat(url.matches('/').count()))
        .filter(|way| !way.is_empty())
        .unwrap_or("./".into())
}

pub fn encoded(url: &str) -> String {
    utf8_percent_encode(url, UNSAFE).to_string()
}

pub fn relative(from: &str, to: &str) -> String {
    let shared: usize = folder_of(from)
        .split_inclusive('/')
        .zip(to.split_inclusive('/'))
        .take_while(|(one, other)| one == other)
        .map(|(part, _)| part.len())
        .sum();
    let way = "../".repeat(from[shared..].matches('/').count()) + &encoded(&to[shared..]);
    if way.is_empty() { "./".into() } else { way }
}

pub fn is_external(link: &str) -> bool {
    link.starts_with("//")
        || link.split_once(':').is_some_and(|(scheme, _)| {
            !scheme.is_empty()
                && scheme
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        })
}
