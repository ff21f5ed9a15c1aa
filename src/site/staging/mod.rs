//! A hidden folder beside the output, which takes its place once the build is whole.

mod foreign;

pub use foreign::inherit;

use super::output::{Sink, failed, locked};
use crate::diagnostic::Failure;
use foreign::MANIFEST;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use std::collections::BTreeSet;
use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{self, Component, Path, PathBuf};
use std::sync::Mutex;
use walkdir::WalkDir;

/// In the workshop: the site that is being built.
const NEW: &str = "new";
/// In the workshop: the last site, while it is moved aside.
const OLD: &str = "old";
/// In the workshop: the file whose lock keeps a second build out.
const LOCK: &str = "lock";

const OWNER_MAY_WRITE: u32 = 0o200;
const ALL_OF_OWNER: u32 = 0o700;
const ALL_OF_OTHERS: u32 = 0o077;

pub struct Staging {
    out: PathBuf,
    workshop: PathBuf,
    written: Mutex<BTreeSet<String>>,
    _lock: File,
}

impl Staging {
    pub fn beside(out: &Path, docs: &Path) -> Result<Self, Failure> {
        Self::prepare(out, docs).map_err(|why| failed(out, why))
    }

    fn prepare(out: &Path, docs: &Path) -> io::Result<Self> {
        let out = resolved(out)?;
        check_apart(&out, &docs.canonicalize()?)?;
        check_replaceable(&out)?;
        let workshop = open_workshop(&out)?;
        let staging = Self {
            _lock: lock(&workshop)?,
            out,
            workshop,
            written: Mutex::default(),
        };
        staging.recover()?;
        fs::create_dir(staging.workshop.join(NEW))?;
        Ok(staging)
    }

    /// Clears away what an earlier build left, first putting back a site that was moved aside.
    fn recover(&self) -> io::Result<()> {
        let old = self.workshop.join(OLD);
        if old.exists() && !self.out.exists() {
            fs::rename(&old, &self.out)?;
        }
        for copy in [self.workshop.join(NEW), old] {
            if copy.exists() {
                remove_copy(&copy)?;
            }
        }
        Ok(())
    }

    /// Makes room for a file of the new site.
    fn place(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.workshop.join(NEW).join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        locked(&self.written).insert(name.into());
        Ok(path)
    }

    /// Swaps the result into place.
    pub fn publish(self) -> Result<(), Failure> {
        let manifest = serde_json::to_vec(&*locked(&self.written)).unwrap_or_default();
        self.write(MANIFEST, &manifest)?;
        self.swap().map_err(|why| failed(&self.out, why))
    }

    fn swap(&self) -> io::Result<()> {
        let new = self.workshop.join(NEW);
        if self.out.exists() {
            foreign::keep(&self.out, &new)?;
            if renameat_with(CWD, &new, CWD, &self.out, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
            // Network file systems cannot exchange two folders in one step.
            fs::rename(&self.out, self.workshop.join(OLD))?;
        }
        fs::rename(&new, &self.out)
    }

    fn close_workshop(&self) -> io::Result<()> {
        self.recover()?;
        fs::remove_file(self.workshop.join(LOCK))?;
        fs::remove_dir(&self.workshop)
    }
}

impl Sink for Staging {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.place(name)
            .and_then(|path| fs::write(path, bytes))
            .map_err(|why| failed(&self.out.join(name), why))
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        self.place(name)
            .and_then(|path| copy_content(from, &path))
            .map_err(|why| failed(from, why))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // If this fails, the next build tries again.
        _ = self.close_workshop();
    }
}

/// An absolute path, with links followed as far as it exists.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let absolute = path::absolute(path)?;
    for ancestor in absolute.ancestors() {
        if let Ok(real) = ancestor.canonicalize() {
            let missing = absolute.strip_prefix(ancestor).map_err(io::Error::other)?;
            return Ok(real.join(missing).components().collect());
        }
    }
    Err(io::ErrorKind::NotFound.into())
}

fn check_apart(out: &Path, docs: &Path) -> io::Result<()> {
    // A `..` that is left follows a folder that does not exist yet, and could lead anywhere.
    let goes_up = out.components().any(|part| part == Component::ParentDir);
    if out.starts_with(docs) || docs.starts_with(out) || goes_up {
        return Err(io::Error::other(
            "the output folder must be apart from the sources; choose another with --out",
        ));
    }
    Ok(())
}

/// The output must be new, empty but for `.git`, or an earlier build.
fn check_replaceable(out: &Path) -> io::Result<()> {
    if !out.exists() || out.join(MANIFEST).exists() {
        return Ok(());
    }
    let mut entries = fs::read_dir(out)?.flatten();
    if entries.any(|entry| entry.file_name() != ".git") {
        return Err(io::Error::other(
            "this folder holds files that clusterdocs did not write; \
             choose another with --out, or move them away",
        ));
    }
    Ok(())
}

fn open_workshop(out: &Path) -> io::Result<PathBuf> {
    let name = out.file_name().unwrap_or_default().display();
    let workshop = out.with_file_name(format!(".{name}.clusterdocs-build"));
    fs::create_dir_all(&workshop)?;
    // Until the swap, the new site holds kept files without their folders' protection.
    let private = workshop.metadata()?.mode() & !ALL_OF_OTHERS;
    _ = fs::set_permissions(&workshop, Permissions::from_mode(private));
    Ok(workshop)
}

fn lock(workshop: &Path) -> io::Result<File> {
    let file = File::create(workshop.join(LOCK))?;
    // Any other error means a file system without locks, where the build goes on.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another build is writing to this folder"));
    }
    Ok(file)
}

/// Unlike `fs::copy`, this does not hand a read-only source's permissions on.
fn copy_content(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
    Ok(())
}

/// Removes a tree of the build's own, whose kept folders may be read-only.
fn remove_copy(folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let path = entry.path();
        if entry.file_type().is_dir() && path.metadata()?.mode() & OWNER_MAY_WRITE == 0 {
            fs::set_permissions(path, Permissions::from_mode(ALL_OF_OWNER))?;
        }
    }
    fs::remove_dir_all(folder)
}
