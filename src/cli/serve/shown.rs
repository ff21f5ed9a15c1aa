//! What the preview shows at the moment, in the browser and in the terminal.

use crate::cli::{complain, complain_of};
use crate::diagnostic::{Diagnostic, Failure, printable};
use crate::engine::finding::Severity;
use crate::site::InMemory;
use serde_json::json;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};
use tokio::sync::watch;

const MOST_IN_BROWSER: usize = 200;
const MOST_REMINDERS: usize = 10;

#[derive(Clone, Default)]
pub struct Shown {
    /// Of the last good build.
    pub files: Arc<InMemory>,
    /// The path under which the site is published.
    pub base_path: String,
    /// A page reloads when this differs from its own.
    pub edition: u128,
    /// Of the last build, good or not. Sorted.
    messages: Arc<[Diagnostic]>,
}

impl Shown {
    /// What `public/preview.js` is sent.
    pub fn news(&self) -> String {
        let texts = |severity| -> Vec<String> {
            let messages = self.of(severity).take(MOST_IN_BROWSER);
            let plain = |it: &Diagnostic| anstream::adapter::strip_str(&it.render()).to_string();
            messages.map(plain).collect()
        };
        let news = json!({
            "edition": self.edition.to_string(),
            "errors": texts(Severity::Error),
            "warnings": texts(Severity::Warning),
            "warningCount": self.of(Severity::Warning).count(),
        });
        news.to_string()
    }

    fn of(&self, severity: Severity) -> impl Iterator<Item = &Diagnostic> {
        self.messages
            .iter()
            .filter(move |it| it.severity == severity)
    }
}

/// The side of the preview that builds.
pub struct Stage(pub watch::Sender<Shown>);

impl Stage {
    pub fn files(&self) -> Arc<InMemory> {
        self.0.borrow().files.clone()
    }

    pub fn replace_site(&self, files: InMemory, base_path: String) {
        self.0.send_if_modified(|shown| {
            shown.files = Arc::new(files);
            shown.base_path = base_path;
            // Pages hear of it with the messages.
            false
        });
    }

    /// Has open pages reload. Returns the messages that stood before.
    pub fn reload(&self, messages: Vec<Diagnostic>) -> Arc<[Diagnostic]> {
        // The clock, so that a page from an earlier run of the server reloads too.
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let before = self.0.borrow().messages.clone();
        self.0.send_modify(|shown| {
            shown.edition = now.unwrap_or_default().as_nanos();
            shown.messages = messages.into();
        });
        before
    }

    /// Prints the new messages whole, and a line for each warning that still stands.
    pub fn report(&self, before: &[Diagnostic]) {
        let messages = self.0.borrow().messages.clone();
        let (old, new): (Vec<_>, Vec<_>) =
            (messages.iter()).partition(|message| before.binary_search(message).is_ok());
        complain_of(new);
        let standing: Vec<_> = old
            .iter()
            .filter(|it| it.severity == Severity::Warning)
            .collect();
        for warning in standing.iter().take(MOST_REMINDERS) {
            let line = warning
                .line
                .map(|line| format!(":{line}"))
                .unwrap_or_default();
            let reminder = format!("still: {}{line}: {}", warning.file, warning.message);
            complain(printable(&reminder));
        }
        match messages
            .iter()
            .filter(|it| it.severity == Severity::Warning)
            .count()
        {
            0 => complain("Rebuilt"),
            1 => complain("Rebuilt, with 1 warning"),
            count => complain(format!("Rebuilt, with {count} warnings")),
        }
    }

    /// The same failure is told only once, or a log of this output would never end.
    pub fn fail(&self, Failure(mut messages): Failure) {
        messages.sort();
        if *self.0.borrow().messages == *messages {
            return;
        }
        complain_of(messages.iter().filter(|it| it.severity == Severity::Error));
        complain("Still serving the last good site");
        self.0.send_modify(|shown| shown.messages = messages.into());
    }
}
