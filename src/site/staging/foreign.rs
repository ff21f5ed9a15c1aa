//! Carries over what others have put into the old site, such as `CNAME` or `.git`, and its
//! folders' owners and modes.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Lists the files that the build wrote. Only those are ever removed.
pub const MANIFEST: &str = ".clusterdocs-files";

pub fn keep(old: &Path, new: &Path) -> io::Result<()> {
    let ours = written_by_us(old);
    let mut folders = vec![(PathBuf::new(), old.metadata()?)];
    for entry in WalkDir::new(old).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(old).map_err(io::Error::other)?;
        if entry.file_type().is_dir() {
            folders.push((name.into(), entry.path().metadata()?));
        }
        // A build writes no links.
        let is_ours = ours.contains(name) && !entry.path_is_symlink();
        if !is_ours && name != Path::new(MANIFEST) {
            link(&entry, &new.join(name)).map_err(|why| cannot_keep(name, why))?;
        }
    }
    // From the inside out, since a folder's mode can forbid changes in it.
    for (name, before) in folders.iter().rev() {
        let folder = new.join(name);
        if !folder.is_dir() {
            continue;
        }
        match inherit(&folder, before) {
            Ok(()) => {}
            // Colleagues take turns to build a site, and only root may give a folder away.
            Err(why) if why.kind() == io::ErrorKind::PermissionDenied && ours.contains(name) => {}
            Err(why) => return Err(cannot_keep(name, why)),
        }
    }
    Ok(())
}

/// Gives a file or folder the owner, group and mode of the one that it replaces.
pub fn inherit(path: &Path, old: &Metadata) -> io::Result<()> {
    let new = path.metadata()?;
    if new.gid() != old.gid() {
        chown(path, None, Some(old.gid()))?;
    }
    fs::set_permissions(path, old.permissions())?;
    if new.uid() != old.uid() {
        chown(path, Some(old.uid()), None)?;
    }
    Ok(())
}

/// The files in a site's manifest, and the folders that they are in.
fn written_by_us(site: &Path) -> BTreeSet<PathBuf> {
    let manifest = fs::read(site.join(MANIFEST)).unwrap_or_default();
    let files: Vec<PathBuf> = serde_json::from_slice(&manifest).unwrap_or_default();
    let with_folders = files.iter().flat_map(|file| file.ancestors());
    with_folders.map(PathBuf::from).collect()
}

fn link(entry: &DirEntry, to: &Path) -> io::Result<()> {
    if entry.file_type().is_dir() {
        return fs::create_dir_all(to);
    }
    fs::create_dir_all(to.with_file_name(""))?;
    fs::hard_link(entry.path(), to)
}

fn cannot_keep(name: &Path, why: io::Error) -> io::Error {
    io::Error::other(format!(
        "{} was not written by clusterdocs, and cannot be kept in the new site: {why}",
        name.display()
    ))
}
