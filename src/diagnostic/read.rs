//! Reads the files that messages point into, up to a limit.

use super::{Diagnostic, Failure};
use crate::engine::limits;
use crate::engine::text::Span;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const CODE: &str = "unreadable";

/// Stops reading at the limit, so that a huge file or an endless stream is refused quickly. `-` is
/// standard input.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let bytes = read_at_most(path, limit as u64 + 1).map_err(|why| cannot_read(path, why))?;
    if bytes.len() > limit {
        return Err(cannot_read(path, limits::too_large("it", limit)));
    }
    Ok(bytes)
}

/// UTF-8, or whatever a byte order mark announces.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Failure> {
    let bytes = read_bytes(path, limit)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed && let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        let message = "this is not UTF-8 text; save the file as UTF-8";
        let span = Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8());
        let diagnostic = Diagnostic::error(CODE, path.display(), message);
        return Err(diagnostic.at(&text, span).into());
    }
    Ok(text.into_owned())
}

/// As `read_text`, for a log, into which a program can write any bytes.
pub fn read_lossy(path: &Path, limit: usize) -> Result<String, Failure> {
    let bytes = read_bytes(path, limit)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin().take(most).read_to_end(&mut bytes)?;
    } else {
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn cannot_read(path: &Path, why: impl Display) -> Failure {
    let message = format!("cannot read {}: {why}", path.display());
    Diagnostic::error(CODE, path.display(), message).into()
}
