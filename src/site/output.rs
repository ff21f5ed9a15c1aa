//! Where a build goes: a folder that is swapped in whole, or memory.

use crate::diagnostic::{Diagnostic, Failure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Lists the files that the build wrote. Only those are ever removed.
const MANIFEST: &str = ".clusterdocs-files";

pub trait Sink: Sync {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure>;
    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure>;
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

#[derive(Default)]
pub struct InMemory(Mutex<BTreeMap<String, Content>>);

impl InMemory {
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        match locked(&self.0).get(name)? {
            Content::Bytes(bytes) => Some(bytes.clone()),
            // The file may have become a link since the build.
            Content::File(path) => {
                fs::read(path.canonicalize().ok().filter(|real| real == path)?).ok()
            }
        }
    }
}

impl Sink for InMemory {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        locked(&self.0).insert(name.into(), Content::Bytes(bytes.into()));
        Ok(())
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        locked(&self.0).insert(
            name.into(),
            Content::File(from.canonicalize().map_err(|why| failed(from, why))?),
        );
        Ok(())
    }
}

/// A hidden folder beside the output, which takes its place once the build is whole.
pub struct Staging {
    out: PathBuf,
    workshop: PathBuf,
    written: Mutex<BTreeSet<String>>,
    _lock: fs::File,
}

fn failed(path: &Path, why: impl ToString) -> Failure {
    Diagnostic::error("output", path.display(), why).into()
}

fn files_below(folder: &Path) -> impl Iterator<Item = io::Result<walkdir::DirEntry>> {
    walkdir::WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .map(|entry| entry.map_err(io::Error::from))
}

/// Removes a tree of the build's own, whose kept folders may be read-only.
fn remove_copy(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_dir())
    {
        if entry.path().metadata()?.mode() & 0o200 == 0 {
            fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700))?;
        }
    }
    fs::remove_dir_all(folder)
}

/// Gives a file or folder the owner, group and mode of the one that it replaces.
pub fn inherit(path: &Path, old: &fs::Metadata) -> io::Result<()> {
    let new = path.metadata()?;
    let differing = |wanted: u32, present: u32| (wanted != present).then_some(wanted);
    let (owner, group) = (
        differing(old.uid(), new.uid()),
        differing(old.gid(), new.gid()),
    );
    if group.is_some() {
        std::os::unix::fs::chown(path, None, group)?;
    }
    fs::set_permissions(path, old.permissions())?;
    if owner.is_some() {
        std::os::unix::fs::chown(path, owner, None)?;
    }
    Ok(())
}

impl Staging {
    pub fn beside(out: &Path, docs: &Path) -> Result<Self, Failure> {
        let prepare = || {
            let (absolute, docs) = (std::path::absolute(out)?, docs.canonicalize()?);
            let (existing, real) = absolute
                .ancestors()
                .find_map(|ancestor| Some((ancestor, ancestor.canonicalize().ok()?)))
                .ok_or(io::ErrorKind::NotFound)?;
            let out: PathBuf = real
                .join(absolute.strip_prefix(existing).map_err(io::Error::other)?)
                .components()
                .collect();
            if out.starts_with(&docs)
                || docs.starts_with(&out)
                || out
                    .components()
                    .any(|part| part == std::path::Component::ParentDir)
            {
                return Err(io::Error::other(
                    "the output folder must be apart from the sources; choose another with --out",
                ));
            }
            if out.exists()
                && !out.join(MANIFEST).exists()
                && fs::read_dir(&out)?
                    .any(|entry| entry.is_ok_and(|entry| entry.file_name() != ".git"))
            {
                return Err(io::Error::other(
                    "this folder holds files that clusterdocs did not write; choose another with --out, or move them away",
                ));
            }
            let workshop = out.with_file_name(format!(
                ".{}.clusterdocs-build",
                out.file_name().unwrap_or_default().display()
            ));
            fs::create_dir_all(&workshop)?;
            // Until the swap, the new site holds kept files without their folders' protection.
            let mode = workshop.metadata()?.mode();
            _ = fs::set_permissions(&workshop, fs::Permissions::from_mode(mode & !0o077));
            let lock = fs::File::create(workshop.join("lock"))?;
            if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
                return Err(io::Error::other("another build is writing to this folder"));
            }
            let staging = Self {
                out,
                workshop,
                written: Mutex::default(),
                _lock: lock,
            };
            staging.recover()?;
            fs::create_dir(staging.workshop.join("new"))?;
            Ok(staging)
        };
        prepare().map_err(|why| failed(out, why))
    }

    /// Clears away what an earlier build left, first putting back a site that was moved aside.
    fn recover(&self) -> io::Result<()> {
        if self.workshop.join("old").exists() && !self.out.exists() {
            fs::rename(self.workshop.join("old"), &self.out)?;
        }
        ["new", "old"]
            .map(|name| self.workshop.join(name))
            .iter()
            .filter(|path| path.exists())
            .try_for_each(|path| remove_copy(path))
    }

    fn place(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.workshop.join("new").join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        locked(&self.written).insert(name.into());
        Ok(path)
    }

    pub fn publish(self) -> Result<(), Failure> {
        let manifest = serde_json::to_vec(&*locked(&self.written)).unwrap_or_default();
        self.write(MANIFEST, &manifest)?;
        let (new, old) = (self.workshop.join("new"), self.workshop.join("old"));
        let swap = || {
            if !self.out.exists() {
                return fs::rename(&new, &self.out);
            }
            self.keep_foreign_files(&new)?;

            // Network file systems cannot exchange two folders in one step.
            rustix::fs::renameat_with(
                rustix::fs::CWD,
                &new,
                rustix::fs::CWD,
                &self.out,
                rustix::fs::RenameFlags::EXCHANGE,
            )
            .or_else(|_| fs::rename(&self.out, &old).and_then(|()| fs::rename(&new, &self.out)))
        };
        swap().map_err(|why| failed(&self.out, why))
    }

    /// Links what others have put into the old site, such as `CNAME` or `.git`, into the new one.
    fn keep_foreign_files(&self, new: &Path) -> io::Result<()> {
        let ours: BTreeSet<PathBuf> =
            serde_json::from_slice(&fs::read(self.out.join(MANIFEST)).unwrap_or_default())
                .unwrap_or_default();
        let our_folders: BTreeSet<&Path> = ours.iter().flat_map(|file| file.ancestors()).collect();
        let cannot_keep = |name: &Path, why: io::Error| {
            io::Error::other(format!(
                "{} was not written by clusterdocs, and cannot be kept in the new site: {why}",
                name.display()
            ))
        };
        let mut folders = vec![(PathBuf::new(), self.out.metadata()?)];
        for entry in files_below(&self.out) {
            let entry = entry?;
            let name = entry
                .path()
                .strip_prefix(&self.out)
                .map_err(io::Error::other)?;
            if entry.file_type().is_dir() {
                folders.push((name.into(), entry.path().metadata()?));
            }
            if name == Path::new(MANIFEST)
                || (our_folders.contains(name) && !entry.path_is_symlink())
            {
                continue;
            }
            let kept = if entry.file_type().is_dir() {
                fs::create_dir_all(new.join(name))
            } else {
                fs::create_dir_all(new.join(name).with_file_name(""))
                    .and_then(|()| fs::hard_link(entry.path(), new.join(name)))
            };
            kept.map_err(|why| cannot_keep(name, why))?;
        }
        // From the inside out, since a folder's mode can forbid changes in it.
        for (name, old) in folders
            .iter()
            .rev()
            .filter(|(name, _)| new.join(name).is_dir())
        {
            match inherit(&new.join(name), old) {
                // Colleagues take turns to build a site, and only root may give a folder away.
                Err(why)
                    if why.kind() == io::ErrorKind::PermissionDenied
                        && our_folders.contains(name.as_path()) => {}
                kept => kept.map_err(|why| cannot_keep(name, why))?,
            }
        }
        Ok(())
    }
}

impl Sink for Staging {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.place(name)
            .and_then(|path| fs::write(path, bytes))
            .map_err(|why| failed(&self.out.join(name), why))
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        // Unlike `fs::copy`, this does not hand a read-only source's permissions on.
        self.place(name)
            .and_then(|path| io::copy(&mut fs::File::open(from)?, &mut fs::File::create(path)?))
            .map(drop)
            .map_err(|why| failed(from, why))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        _ = self
            .recover()
            .and_then(|()| fs::remove_file(self.workshop.join("lock")))
            .and_then(|()| fs::remove_dir(&self.workshop));
    }
}
