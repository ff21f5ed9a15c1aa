//! Keeps the admin's private text off the site, by looking at each file on its way out.

mod decode;
mod patterns;

use crate::admin::file::Loaded;
use crate::diagnostic::{Diagnostic, Failure, read_bytes, read_text};
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::site::assets;
use crate::site::output::{Sink, locked};
use crate::site::sources::{Page, Sources};
use patterns::{Matches, Patterns, TooManyHosts};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

const CODE: &str = "private";
/// One is enough to fail the build.
const MOST_MESSAGES: usize = 200;
/// A file with a NUL among its first bytes is not text, unless its name says so.
const SAMPLE_BYTES: u64 = 4096;

/// Each private text, with the generated files that hold it.
type Leaks = BTreeMap<String, BTreeSet<String>>;

/// A sink that notes private text, and hands everything on.
pub struct Screen<'a> {
    sink: &'a dyn Sink,
    sources: &'a Sources,
    policies: &'a [Loaded],
    patterns: Option<Patterns>,
    /// Words of the theme's own markup, such as class names, that happen to fit a pattern.
    theme_words: Matches,
    generated: Mutex<Leaks>,
    /// Each private text that was found in a source, with the messages that say where.
    traced: Mutex<BTreeMap<String, Vec<Diagnostic>>>,
}

fn complaint(word: &str, file: impl ToString) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(
        CODE,
        file,
        format!("`{word}` matches a private pattern of the policy"),
    );
    diagnostic
        .help
        .push("take it out, or list it under `except` in [private] if it may be published".into());
    diagnostic
}

fn is_markup(name: &str) -> bool {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    kind.subtype() == "html"
        || kind.subtype() == "xml"
        || kind.suffix().is_some_and(|suffix| suffix == "xml")
}

impl<'a> Screen<'a> {
    pub fn new(
        sink: &'a dyn Sink,
        sources: &'a Sources,
        policies: &'a [Loaded],
    ) -> Result<Self, Failure> {
        let patterns = Patterns::new(policies)
            .map_err(|why| Diagnostic::error(CODE, "[private] patterns", why))?;
        let theme_words = patterns
            .as_ref()
            .and_then(|patterns| patterns.find(&assets::theme_text()).ok());
        Ok(Self {
            sink,
            sources,
            policies,
            patterns,
            theme_words: theme_words.unwrap_or_default(),
            generated: Mutex::default(),
            traced: Mutex::default(),
        })
    }

    fn in_text(&self, text: &str, file: &str) -> Result<Matches, Failure> {
        let Some(patterns) = &self.patterns else {
            return Ok(Matches::new());
        };
        let too_many = |TooManyHosts(list)| {
            let message = format!(
                "`{list}` is past the limit of hosts that are searched for private names; shorten it, or list it under `except` in [private]"
            );
            Diagnostic::error(CODE, file, message)
        };
        let mut found = Matches::new();
        for reading in decode::readings(text) {
            found.extend(patterns.find(&reading).map_err(too_many)?);
        }
        Ok(found)
    }

    fn in_markup(&self, html: &str, file: &str) -> Result<Matches, Failure> {
        let page = decode::page(html);
        let mut found = self.in_text(&page.unseen, file)?;
        found.retain(|word, _| !self.theme_words.contains_key(word));
        found.extend(self.in_text(&page.joined, file)?);
        found.extend(self.in_text(&page.spaced, file)?);
        Ok(found)
    }

    fn trace(&self, word: &str, file: &str, line: Option<usize>) {
        let mut diagnostic = complaint(word, file);
        diagnostic.line = line;
        let mut traced = locked(&self.traced);
        traced.entry(word.into()).or_default().push(diagnostic);
    }

    fn screen_policies(&self, packed: &[u8]) -> Result<(), Failure> {
        let policies = Policy::unpack(packed).unwrap_or_default();
        for (mut policy, loaded) in policies.into_iter().zip(self.policies) {
            policy.fingerprint.clear();
            let public = decode::strings(&serde_json::to_value(policy).unwrap_or_default());
            let published = self.in_text(&public, &loaded.name)?;
            let written = self.in_text(&loaded.text, &loaded.name)?;
            for word in published.keys() {
                self.trace(word, &loaded.name, written.get(word).copied());
            }
        }
        Ok(())
    }

    /// `None` for an image or any other file that is not text.
    fn text_of(name: &str, path: &Path) -> Result<Option<String>, Failure> {
        let mut sample = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample));
        read.map_err(|why| Diagnostic::error("unreadable", path.display(), why))?;
        let named_as_text = mime_guess::from_path(name)
            .first()
            .is_some_and(|kind| kind.type_() == "text");
        if encoding_rs::UTF_8.decode(&sample).0.contains('\0') && !named_as_text {
            return Ok(None);
        }
        let bytes = read_bytes(path, limits::OUTPUT_BYTES).map_err(|mut failure| {
            let help = "a text file is searched for private text before it is published: split it, or list it under `exclude_docs`";
            for diagnostic in &mut failure.0 {
                diagnostic.help.push(help.into());
            }
            failure
        })?;
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.replace('\0', "")))
    }

    fn page_at(&self, name: &str) -> Option<&'a Page> {
        self.sources
            .at_url(name)
            .map(|index| &self.sources.pages[index])
    }

    /// Notes where a source holds any of the text that was published. `first_line` is `None` if it has no lines.
    fn trace_in(
        &self,
        published: &Leaks,
        text: &str,
        file: &str,
        first_line: Option<usize>,
    ) -> Result<(), Failure> {
        for (word, line) in self.in_text(text, file)? {
            if published.contains_key(&word) {
                self.trace(&word, file, first_line.map(|first| first + line - 1));
            }
        }
        Ok(())
    }

    /// One message for each source of private text. A page's title is on every page, so its copies are not listed.
    /// `shared_sources` are the files whose text can be on any page.
    pub fn finish(self, shared_sources: &BTreeSet<String>) -> Result<Vec<Diagnostic>, Failure> {
        let published = std::mem::take(&mut *locked(&self.generated));
        let outputs: BTreeSet<&String> = published.values().flatten().collect();
        for page in outputs.into_iter().filter_map(|name| self.page_at(name)) {
            let outside_text = format!("{} | {}", page.source, decode::strings(&page.meta));
            self.trace_in(&published, &page.text, &page.file, Some(page.first_line))?;
            self.trace_in(&published, &outside_text, &page.file, None)?;
        }
        for file in shared_sources.iter().filter(|_| !published.is_empty()) {
            let text = read_text(Path::new(file), limits::PAGE_BYTES)?;
            self.trace_in(&published, &text, file, Some(1))?;
        }
        // What no source holds as it stands was put together by Markdown or a macro.
        for (word, names) in &published {
            let pages = names.iter().filter_map(|name| self.page_at(name));
            let page = pages.min_by_key(|page| page.generated);
            let is_traced = locked(&self.traced).contains_key(word);
            if !is_traced && let Some(file) = page.map(|page| &page.file).or(names.first()) {
                self.trace(word, file, None);
            }
        }
        let traced = std::mem::take(&mut *locked(&self.traced));
        Ok(traced.into_values().flatten().take(MOST_MESSAGES).collect())
    }
}

impl Sink for Screen<'_> {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        let page = self.page_at(name);
        // Our programs and the findings' reference are the same on every site. The search index is made of the pages'
        // text, cut in ways that would spoil an exception.
        let adds_nothing = match page {
            Some(page) => page.generated && page.tool.is_none(),
            None => name.starts_with(assets::FOLDER),
        };
        if self.patterns.is_some() && adds_nothing && name.starts_with(assets::POLICIES) {
            self.screen_policies(bytes)?;
        } else if self.patterns.is_some() && !adds_nothing {
            let file = page.map_or(name, |page| &page.file);
            let mut found = self.in_markup(&String::from_utf8_lossy(bytes), file)?;
            found.extend(self.in_text(name, file)?);
            for word in found.into_keys() {
                locked(&self.generated)
                    .entry(word)
                    .or_default()
                    .insert(name.into());
            }
        }
        self.sink.write(name, bytes)
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        if self.patterns.is_some() {
            let file = from.display().to_string();
            let text = Self::text_of(name, from)?.unwrap_or_default();
            let with_lines = self.in_text(&text, &file)?;
            let mut found = self.in_text(name, &file)?;
            found.extend(with_lines.clone());
            if is_markup(name) {
                found.extend(self.in_markup(&text, &file)?);
            }
            for word in found.keys() {
                self.trace(word, &file, with_lines.get(word).copied());
            }
        }
        self.sink.copy(name, from)
    }
}
