//! Notices when a site's files change.

use anyhow::Result;
use notify::{Event, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// Editors save in several steps.
const QUIET: Duration = Duration::from_millis(10);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub enum Watching {
    ByEvents,
    ByPolling,
}

pub struct Edits {
    signals: mpsc::Receiver<()>,
    /// Signals end when this is dropped.
    _watcher: Box<dyn Watcher + Send>,
}

impl Edits {
    pub fn watch(folder: &Path, policy: Option<&Path>, watching: Watching) -> Result<Self> {
        let (sender, signals) = mpsc::channel();
        let signal = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| is_edit(&event)) {
                _ = sender.send(());
            }
        };
        let config = notify::Config::default()
            .with_poll_interval(POLL_INTERVAL)
            .with_follow_symlinks(false);
        let mut watcher: Box<dyn Watcher + Send> = match watching {
            Watching::ByEvents => Box::new(RecommendedWatcher::new(signal, config)?),
            Watching::ByPolling => Box::new(PollWatcher::new(signal, config)?),
        };
        watcher.watch(folder, RecursiveMode::Recursive)?;
        if let Some(policy) = policy {
            // Its folder, because an editor may save by replacing the file.
            let beside = policy.canonicalize()?.with_file_name("");
            // A second watch inside the site would replace the recursive one.
            if !beside.starts_with(folder.canonicalize()?) {
                watcher.watch(&beside, RecursiveMode::NonRecursive)?;
            }
        }
        Ok(Self {
            signals,
            _watcher: watcher,
        })
    }

    /// Waits until an edit is complete. Returns `false` if no more can come.
    pub fn wait(&self) -> bool {
        let edited = self.signals.recv().is_ok();
        while self.signals.recv_timeout(QUIET).is_ok() {}
        edited
    }
}

fn is_edit(event: &Event) -> bool {
    let is_gits = |path: &PathBuf| path.iter().any(|part| part == ".git");
    !event.kind.is_access() && !event.paths.iter().all(is_gits)
}
