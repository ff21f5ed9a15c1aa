//! Text that the admin has listed as private.

use crate::admin::file::Loaded;
use crate::diagnostic::{Diagnostic, Failure};
use crate::site::sources::Page;
use regex::bytes::{Regex, RegexBuilder};
use std::path::Path;

pub const CODE: &str = "private";

pub struct Privacy {
    pattern: Option<Regex>,
    except: Vec<String>,
}

impl Privacy {
    pub fn new(policies: &[Loaded]) -> Result<Self, Failure> {
        let lists = policies.iter().map(|loaded| &loaded.file.private);
        let one = |pattern: &String| {
            let edge =
                |c: Option<char>| if c.is_some_and(|c| c.is_ascii_alphanumeric() || c == '*') { r"\b" } else { "" };
            format!(
                "{}{}{}",
                edge(pattern.chars().next()),
                regex::escape(pattern).replace(r"\*", r"[\w.-]*\w"),
                edge(pattern.chars().last())
            )
        };
        let alternatives: Vec<String> = lists
            .clone()
            .flat_map(|private| &private.patterns)
            .filter(|pattern| !pattern.is_empty())
            .map(one)
            .collect();
        let pattern = (!alternatives.is_empty())
            .then(|| RegexBuilder::new(&alternatives.join("|")).unicode(false).case_insensitive(true).build())
            .transpose();
        let codes =
            crate::engine::rules::groups().into_iter().flat_map(|(_, rules)| rules).map(|rule| rule.code.into());
        Ok(Self {
            pattern: pattern.map_err(|why| Diagnostic::error(CODE, "[private] patterns", why))?,
            except: lists.flat_map(|private| private.except.clone()).chain(codes).collect(),
        })
    }

    fn find(&self, bytes: &[u8], file: &str) -> Option<(usize, Diagnostic)> {
        let found = self
            .pattern
            .as_ref()?
            .find_iter(bytes)
            .find(|found| !self.except.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(found.as_bytes())))?;
        let mut diagnostic = Diagnostic::error(
            CODE,
            file,
            format!("`{}` matches a private pattern of the policy", String::from_utf8_lossy(found.as_bytes())),
        );
        diagnostic.help.push("remove it, or list it under `except` in [private] if it may be published".into());
        Some((found.start(), diagnostic))
    }

    pub fn check(&self, text: &str, file: &str) -> Option<Diagnostic> {
        self.find(text.as_bytes(), file).map(|(_, diagnostic)| diagnostic)
    }

    /// What no single line of a page's source shows: its URL, its front matter, and its text as a reader sees it.
    pub fn check_page(&self, page: &Page, html: &str) -> Option<Diagnostic> {
        self.pattern.as_ref()?;
        let text: String = html.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
        self.check(&format!("{} {} {}", page.url, page.meta, html_escape::decode_html_entities(&text)), &page.file)
    }

    /// A copied file's name, and its content if that is text.
    pub fn check_file(&self, name: &str, path: &Path) -> Option<Diagnostic> {
        let (file, _) = (path.display().to_string(), self.pattern.as_ref()?);
        self.check(name, &file).or_else(|| {
            let bytes = crate::diagnostic::read_bytes(path, crate::engine::limits::OUTPUT_BYTES)
                .ok()
                .filter(|bytes| !bytes.iter().take(4096).any(|&byte| byte == 0))?;
            self.find(&bytes, &file)
                .map(|(at, diagnostic)| diagnostic.on_line(bytes[..at].split(|&byte| byte == b'\n').count()))
        })
    }
}
