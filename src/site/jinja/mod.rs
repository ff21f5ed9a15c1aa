//! Jinja as Python has it, for the theme and for the `macros` plugin.

mod date;
mod macros;
mod methods;

pub use date::now;
pub use macros::{Macros, Unknown};

use super::pattern::pattern;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value};
use minijinja_contrib::filters;
use std::error::Error as _;

// Raw text, a comment, or a tag.
pattern!(
    TAG = concat!(
        r"(?s)\{%[-+]?\s*raw\s*[-+]?%\}.*?(?:endraw|\z)|\{#.*?(?:#\}|\z)",
        r"|(?<tag>\{\{.*?(?:\}\}|\z)|\{%.*?(?:%\}|\z))",
    )
);

const LONGEST_TAG: usize = 4096;
/// What a template is called that comes from a page.
pub const UNNAMED: &str = "<string>";
/// The steps that one template may take. A list of 5,000 programs takes a twentieth of this.
const FUEL: u64 = 10_000_000;

/// As in MkDocs, nothing is escaped unasked.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    minijinja_contrib::add_to_environment(&mut environment);
    environment.add_filter("filesizeformat", file_size);
    environment.set_unknown_method_callback(methods::call);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    // Its errors then name the variable that is missing.
    environment.set_debug(true);
    environment.set_fuel(Some(FUEL));
    environment
}

/// Refuses a tag so long that compiling it could overflow the stack.
pub fn checked<Source: AsRef<str>>(source: Source) -> Result<Source, Error> {
    let mut tags = TAG
        .captures_iter(source.as_ref())
        .filter_map(|it| it.name("tag"));
    if tags.any(|tag| tag.len() > LONGEST_TAG) {
        let message =
            format!("a tag is never closed, or longer than the limit of {LONGEST_TAG} bytes");
        return Err(Error::new(ErrorKind::SyntaxError, message));
    }
    Ok(source)
}

/// Python's takes a number that is written as text, too.
fn file_size(bytes: &Value, is_binary: Option<bool>) -> Result<String, Error> {
    let text = bytes.to_string();
    let not_a_number = |_| {
        Error::new(
            ErrorKind::InvalidOperation,
            format!("`{text}` is no number"),
        )
    };
    Ok(filters::filesizeformat(
        text.trim().parse().map_err(not_a_number)?,
        is_binary,
    ))
}

/// The error of an included or extended template comes wrapped in others.
pub fn innermost(mut error: &Error) -> &Error {
    while let Some(inner) = error.source().and_then(|inner| inner.downcast_ref()) {
        error = inner;
    }
    error
}

pub fn cause(error: &Error) -> String {
    let error = innermost(error);
    match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => format!("it takes more than the limit of {FUEL} steps"),
        (_, Some(detail)) => detail.into(),
        (kind, None) => kind.to_string(),
    }
}
