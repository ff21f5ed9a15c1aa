//! Notices which of a site's files change.

use crate::site::{COMMIT_LOG, identity};
use anyhow::Result;
use notify::{Event, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Editors save in several steps.
const QUIET: Duration = Duration::from_millis(10);
/// A program that writes all the time must not hold the preview up.
const LONGEST_SAVE: Duration = Duration::from_millis(200);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// How the names of files end that editors and shells keep for themselves.
const NOISE: &[&str] = &[
    "~",
    "#",
    ".swp",
    ".swo",
    ".swx",
    ".kate-swp",
    ".tmp",
    "nohup.out",
];

pub enum Watching {
    ByEvents,
    ByPolling,
}

pub struct Edits {
    paths: mpsc::Receiver<PathBuf>,
    /// Events end when this is dropped.
    _watcher: Box<dyn Watcher + Send>,
}

pub type Edited = BTreeSet<PathBuf>;

impl Edits {
    pub fn watch(folder: &Path, policy: Option<&Path>, watching: Watching) -> Result<Self> {
        let folder = folder.canonicalize()?;
        let (sender, paths) = mpsc::channel();
        let send = move |event: notify::Result<Event>| {
            let edits = event.into_iter().filter(|event| !event.kind.is_access());
            for path in edits.flat_map(|event| event.paths) {
                if !is_noise(&path) {
                    _ = sender.send(path);
                }
            }
        };
        let config = notify::Config::default()
            .with_poll_interval(POLL_INTERVAL)
            .with_follow_symlinks(false);
        let mut watcher: Box<dyn Watcher + Send> = match watching {
            Watching::ByEvents => Box::new(RecommendedWatcher::new(send, config)?),
            Watching::ByPolling => Box::new(PollWatcher::new(send, config)?),
        };
        watcher.watch(&folder, RecursiveMode::Recursive)?;
        if let Some(policy) = policy {
            // Its folder, because an editor may save by replacing the file.
            let beside = policy.canonicalize()?.with_file_name("");
            // A second watch inside the site would replace the recursive one.
            if !beside.starts_with(&folder) {
                watcher.watch(&beside, RecursiveMode::NonRecursive)?;
            }
        }
        Ok(Self {
            paths,
            _watcher: watcher,
        })
    }

    /// Waits until an edit is complete. Empty if none has begun in time, and None if none can come.
    pub fn wait(&self, patience: Duration) -> Option<Edited> {
        let mut paths = match self.paths.recv_timeout(patience) {
            Ok(path) => Edited::from([path]),
            Err(RecvTimeoutError::Timeout) => return Some(Edited::new()),
            Err(RecvTimeoutError::Disconnected) => return None,
        };
        let start = Instant::now();
        while start.elapsed() < LONGEST_SAVE
            && let Ok(path) = self.paths.recv_timeout(QUIET)
        {
            paths.insert(path);
        }
        // A link counts under its own name, and under that of its target.
        let targets: Edited = paths.iter().map(|path| identity(path)).collect();
        Some(&paths | &targets)
    }
}

fn is_noise(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (path.iter().any(|part| part == ".git") && !path.ends_with(COMMIT_LOG))
        || name.starts_with(".#")
        || NOISE.iter().any(|ending| name.ends_with(ending))
}
