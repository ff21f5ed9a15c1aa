//! The site's folder. No path that the site names may lead out of it.

use crate::admin::file::is_private_table;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::site::output::locked;
use crate::site::yaml;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, io, path};

#[derive(Clone, Default)]
pub struct Folder {
    /// As the user gave it, which is how messages name its files.
    path: PathBuf,
    /// The files, there or not, on which any page may depend.
    shared_inputs: Arc<Mutex<BTreeSet<PathBuf>>>,
}

/// Why a path that the site names is not read.
#[derive(Debug)]
pub enum PathError {
    Unresolved(io::Error),
    Outside,
    PrivateTable,
    Unreadable(Failure),
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unresolved(why) if why.kind() == io::ErrorKind::NotFound => {
                f.write_str("there is no such file or folder")
            }
            Self::Unresolved(why) => why.fmt(f),
            Self::Outside => f.write_str("it is outside the site's folder"),
            Self::PrivateTable => f.write_str("it is a policy's private table"),
            Self::Unreadable(Failure(causes)) => {
                causes.iter().try_for_each(|why| f.write_str(&why.message))
            }
        }
    }
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.join(path)
    }

    /// The real path, unless `..` or a link leads out of the folder, or it is never published.
    pub fn confined(&self, path: &Path) -> Result<PathBuf, PathError> {
        let real = path.canonicalize().map_err(PathError::Unresolved)?;
        if is_private_table(path) || is_private_table(&real) {
            return Err(PathError::PrivateTable);
        }
        match self.path.canonicalize() {
            Ok(folder) if real.starts_with(&folder) => Ok(real),
            _ => Err(PathError::Outside),
        }
    }

    /// A file that one page includes.
    pub fn read(&self, path: &Path) -> Result<String, PathError> {
        let real = self.confined(path)?;
        if !real.is_file() {
            return Err(PathError::Unresolved(io::ErrorKind::NotFound.into()));
        }
        read_text(path, limits::PAGE_BYTES).map_err(PathError::Unreadable)
    }

    /// A file on which any page may depend.
    pub fn read_shared(&self, path: &Path) -> Result<String, PathError> {
        locked(&self.shared_inputs).insert(path.into());
        self.read(path)
    }

    pub fn read_yaml(&self, path: &Path) -> Result<Value, Failure> {
        let fail = |why: String| Diagnostic::error("config", path.display(), why);
        let text = self.read_shared(path).map_err(|why| match why {
            PathError::Unreadable(failure) => failure,
            _ => fail(format!("cannot read this file: {why}")).into(),
        })?;
        Ok(yaml::parse(&text).map_err(|why| fail(why.to_string()).on_line(why.line))?)
    }

    pub fn shared_inputs(&self) -> BTreeSet<PathBuf> {
        locked(&self.shared_inputs).clone()
    }
}

/// One spelling for all paths of a file, whether or not it exists.
pub fn identity(path: &Path) -> PathBuf {
    let absolute = path::absolute(path).unwrap_or_else(|_| path.into());
    for ancestor in absolute.ancestors() {
        if let (Ok(mut real), Ok(rest)) = (ancestor.canonicalize(), absolute.strip_prefix(ancestor))
        {
            real.extend(rest.components().filter(|part| *part != Component::CurDir));
            return real;
        }
    }
    absolute
}
