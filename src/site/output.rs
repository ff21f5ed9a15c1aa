//! Where a build's files go. `staging` has the sink that writes to disk.

use crate::diagnostic::{Diagnostic, Failure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, mem};

/// Takes files from many threads at once. A name is a path from the site's root.
pub trait Sink: Sync {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure>;
    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure>;
}

/// A file that is made from no source.
pub struct Extra {
    pub name: String,
    pub text: String,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn failed(path: &Path, why: impl ToString) -> Failure {
    Diagnostic::error("output", path.display(), why).into()
}

/// A site for the preview server.
#[derive(Default)]
pub struct InMemory(Mutex<BTreeMap<String, Content>>);

enum Content {
    Bytes(Vec<u8>),
    /// A real path, without links.
    File(PathBuf),
}

impl InMemory {
    /// Takes over the other's files, in place of any of the same names.
    pub fn absorb(&self, other: Self) {
        locked(&self.0).extend(mem::take(&mut *locked(&other.0)));
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        match locked(&self.0).get(name)? {
            Content::Bytes(bytes) => Some(bytes.clone()),
            // The file may have become a link since the build.
            Content::File(path) if path.canonicalize().ok()? != *path => None,
            Content::File(path) => fs::read(path).ok(),
        }
    }
}

impl Sink for InMemory {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        locked(&self.0).insert(name.into(), Content::Bytes(bytes.into()));
        Ok(())
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        let real = from.canonicalize().map_err(|why| failed(from, why))?;
        locked(&self.0).insert(name.into(), Content::File(real));
        Ok(())
    }
}
