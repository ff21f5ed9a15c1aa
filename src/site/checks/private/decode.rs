//! The text that a reader, or a program, can get out of a published file.

use crate::diagnostic::{Diagnostic, Failure, read_bytes};
use crate::engine::limits;
use crate::site::pattern::pattern;
use percent_encoding::percent_decode_str;
use regex::Captures;
use serde_json::Value;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pattern!(ESCAPE = r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|/|[nrt])");
pattern!(COLOUR = r"(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[0-9;]*[A-Za-z]");

/// Keeps two values from being read as one phrase.
pub const APART: &str = " | ";
/// A file with a NUL among its first bytes is not text, unless its name says so.
const SAMPLE_BYTES: u64 = 4096;

/// The text as it stands, and without a terminal's colours and the escapes of URLs, JSON and HTML.
/// Its lines stay where they are.
pub fn readings(text: &str) -> Vec<String> {
    let plain = COLOUR.replace_all(text, "");
    let plain = ESCAPE.replace_all(&plain, |escape: &Captures| unescaped(escape).to_string());
    let plain = html_escape::decode_html_entities(&plain).replace("%0A", " ");
    let plain = percent_decode_str(&plain).decode_utf8_lossy().into_owned();
    if plain == text {
        vec![plain]
    } else {
        vec![text.into(), plain]
    }
}

/// A control character becomes a space.
fn unescaped(escape: &Captures) -> char {
    if &escape[0] == r"\/" {
        return '/';
    }
    let digits = escape.get(1).or(escape.get(2));
    digits
        .and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok())
        .and_then(char::from_u32)
        .filter(|c| !c.is_control())
        .unwrap_or(' ')
}

/// Every string in the value.
pub fn strings(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::String(text) => return text.clone(),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(table) => table.values().map(strings).collect(),
        _ => Vec::new(),
    };
    parts.join(APART)
}

/// Of a file that is published as `name`. Empty for an image or any other file that is not text.
pub fn text_of_file(name: &str, path: &Path) -> Result<String, Failure> {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    if starts_as_binary(path)? && kind.type_() != "text" {
        return Ok(String::new());
    }
    let help = "a text file is searched for private text before it is published: \
        split it, or list it under `exclude_docs`";
    let bytes = read_bytes(path, limits::OUTPUT_BYTES).map_err(|why| why.with_help(help))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace('\0', ""))
}

fn starts_as_binary(path: &Path) -> Result<bool, Failure> {
    let mut sample = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample))
        .map_err(|why| Diagnostic::error("unreadable", path.display(), why))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&sample);
    Ok(text.contains('\0'))
}
