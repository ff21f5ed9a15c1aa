//! Keeps the admin's private text off the site, by looking at each file on its way out.

mod decode;
mod expression;
mod markup;
mod patterns;

use crate::admin::file::Loaded;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::site::assets;
use crate::site::output::{Sink, locked};
use crate::site::sources::{Page, Sources};
use decode::APART;
use patterns::{Matches, Patterns};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::Path;
use std::sync::Mutex;

const CODE: &str = "private";
/// One is enough to fail the build.
const MOST_MESSAGES: usize = 200;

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
    leaks: Mutex<Leaks>,
    /// Each private text that was found in a source, with the messages that say where.
    traced: Mutex<BTreeMap<String, Vec<Diagnostic>>>,
}

impl Sink for Screen<'_> {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        if self.patterns.is_some() {
            self.screen_generated(name, bytes)?;
        }
        self.sink.write(name, bytes)
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        if self.patterns.is_some() {
            self.screen_copy(name, from)?;
        }
        self.sink.copy(name, from)
    }
}

impl<'a> Screen<'a> {
    pub fn new(
        sink: &'a dyn Sink,
        sources: &'a Sources,
        policies: &'a [Loaded],
    ) -> Result<Self, Failure> {
        let patterns = Patterns::new(policies)
            .map_err(|why| Diagnostic::error(CODE, "[private] patterns", why))?;
        let theme_words = match &patterns {
            Some(patterns) => patterns.find(&assets::theme_text()).unwrap_or_default(),
            None => Matches::new(),
        };
        Ok(Self {
            sink,
            sources,
            policies,
            patterns,
            theme_words,
            leaks: Mutex::default(),
            traced: Mutex::default(),
        })
    }

    /// One message for each source of private text. A page's title is on every page, so its copies
    /// are not listed. `shared_sources` are the files whose text can be on any page.
    pub fn finish(self, shared_sources: &BTreeSet<String>) -> Result<Vec<Diagnostic>, Failure> {
        let leaks = mem::take(&mut *locked(&self.leaks));
        if !leaks.is_empty() {
            self.trace_to_pages(&leaks)?;
            self.trace_to_files(&leaks, shared_sources)?;
            self.trace_the_rest(&leaks);
        }
        let traced = mem::take(&mut *locked(&self.traced));
        Ok(traced.into_values().flatten().take(MOST_MESSAGES).collect())
    }

    fn screen_generated(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        let file = match self.sources.page_at(name) {
            // The findings' reference is the same on every site.
            Some(page) if page.generated && page.tool.is_none() => return Ok(()),
            Some(page) => &page.file,
            None if name.starts_with(assets::POLICIES) => return self.screen_policies(bytes),
            // So are our programs. The search index is made of the pages' text, cut in ways that
            // would spoil an exception.
            None if name.starts_with(assets::FOLDER) => return Ok(()),
            None => name,
        };
        let mut found = self.in_markup(&String::from_utf8_lossy(bytes), file)?;
        found.extend(self.in_text(name, file)?);
        let mut leaks = locked(&self.leaks);
        for word in found.into_keys() {
            leaks.entry(word).or_default().insert(name.into());
        }
        Ok(())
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

    fn screen_copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        let file = from.display().to_string();
        let text = decode::text_of_file(name, from)?;
        let on_lines = self.in_text(&text, &file)?;
        let mut found = self.in_text(name, &file)?;
        found.extend(on_lines.clone());
        if markup::is_markup(name) {
            found.extend(self.in_markup(&text, &file)?);
        }
        for word in found.keys() {
            self.trace(word, &file, on_lines.get(word).copied());
        }
        Ok(())
    }

    /// `file` is named if the search fails.
    fn in_text(&self, text: &str, file: &str) -> Result<Matches, Failure> {
        let mut found = Matches::new();
        if let Some(patterns) = &self.patterns {
            for reading in decode::readings(text) {
                let matches = patterns.find(&reading);
                found.extend(matches.map_err(|why| Diagnostic::error(CODE, file, why))?);
            }
        }
        Ok(found)
    }

    fn in_markup(&self, html: &str, file: &str) -> Result<Matches, Failure> {
        let texts = markup::texts(html);
        let mut found = self.in_text(&texts.unseen, file)?;
        found.retain(|word, _| !self.theme_words.contains_key(word));
        found.extend(self.in_text(&texts.joined, file)?);
        found.extend(self.in_text(&texts.spaced, file)?);
        Ok(found)
    }

    fn trace_to_pages(&self, leaks: &Leaks) -> Result<(), Failure> {
        let names: BTreeSet<&String> = leaks.values().flatten().collect();
        for page in self.pages_among(names) {
            let beside_text = format!("{}{APART}{}", page.source, decode::strings(&page.meta));
            self.trace_in(leaks, &page.text, &page.file, Some(page.first_line()))?;
            self.trace_in(leaks, &beside_text, &page.file, None)?;
        }
        Ok(())
    }

    fn trace_to_files(&self, leaks: &Leaks, files: &BTreeSet<String>) -> Result<(), Failure> {
        for file in files {
            let text = read_text(Path::new(file), limits::PAGE_BYTES)?;
            self.trace_in(leaks, &text, file, Some(1))?;
        }
        Ok(())
    }

    /// What no source holds as it stands was put together by Markdown or a macro.
    fn trace_the_rest(&self, leaks: &Leaks) {
        for (word, names) in leaks {
            if locked(&self.traced).contains_key(word) {
                continue;
            }
            // An author's page is a likelier source than one of ours.
            let page = self.pages_among(names).min_by_key(|page| page.generated);
            if let Some(file) = page.map(|page| &page.file).or(names.first()) {
                self.trace(word, file, None);
            }
        }
    }

    fn pages_among<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> impl Iterator<Item = &Page> {
        let names = names.into_iter();
        names.filter_map(|name| self.sources.page_at(name))
    }

    /// Notes where a source holds any of the leaks. `first_line` is `None` if it has no lines.
    fn trace_in(
        &self,
        leaks: &Leaks,
        text: &str,
        file: &str,
        first_line: Option<usize>,
    ) -> Result<(), Failure> {
        for (word, line) in self.in_text(text, file)? {
            if leaks.contains_key(&word) {
                self.trace(&word, file, first_line.map(|first| first + line - 1));
            }
        }
        Ok(())
    }

    fn trace(&self, word: &str, file: &str, line: Option<usize>) {
        let message = format!("`{word}` matches a private pattern of the policy");
        let help = "take it out, or list it under `except` in [private] if it may be published";
        let mut diagnostic = Diagnostic::error(CODE, file, message).with_help(help);
        diagnostic.line = line;
        let mut traced = locked(&self.traced);
        traced.entry(word.into()).or_default().push(diagnostic);
    }
}
