//! Reading the files of one scene, within its limits.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::files::too_many_bytes;
use crate::base::disk::not_a_file;
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};

/// Where files come from.
pub(super) trait Storage {
    /// The one path that all spellings of a file's or folder's path share.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;

    /// A file's bytes, or `None` if there are more than `limit`.
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>>;
}

pub(super) struct Disk;

impl Storage for Disk {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(Path::new(".").join(path))
    }

    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        // Asked before opening, because opening a pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(not_a_file());
        }
        if metadata.len() > limit {
            return Ok(None);
        }
        // The file may have grown since.
        let mut bytes = Vec::new();
        File::open(path)?.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        Ok((bytes.len() as u64 <= limit).then_some(bytes))
    }
}

/// The disk, with someone told of each file.
pub(super) struct Noting<F>(pub RefCell<F>);

impl<F: FnMut(&Path)> Storage for Noting<F> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.borrow_mut()(path);
        Disk.identify(path)
    }

    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        Disk.read(path, limit)
    }
}

pub(super) struct Embedded<F>(pub F);

impl<F: FnMut(&Path) -> io::Result<Vec<u8>>> Storage for Embedded<F> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(plain(path))
    }

    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.0(path)?).filter(|bytes| bytes.len() as u64 <= limit))
    }
}

/// The folder of the file that was opened, and how much more may be read.
pub(super) struct Folder<'a> {
    storage: &'a mut dyn Storage,
    pub limits: &'a Limits,
    identity: PathBuf,
    bytes_left: u64,
}

impl<'a> Folder<'a> {
    pub fn around(file: &Path, limits: &'a Limits, storage: &'a mut dyn Storage) -> Result<Self, Error> {
        let identity = storage.identify(folder_of(file)).map_err(|error| unreadable(file, error))?;
        Ok(Self { storage, limits, identity, bytes_left: limits.file_bytes })
    }

    pub fn identify(&self, path: &Path) -> Result<PathBuf, Error> {
        self.storage.identify(path).map_err(|error| unreadable(path, error))
    }

    /// Reads a file that the host named.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let identity = self.identify(path)?;
        let bytes = self.storage.read(&identity, self.bytes_left).map_err(|error| unreadable(path, error))?;
        let bytes = bytes.ok_or_else(|| too_many_bytes(&path.display().to_string(), self.limits))?;
        self.bytes_left -= bytes.len() as u64;
        Ok(bytes)
    }

    /// Reads a file that another file named.
    pub fn read_inside(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let is_inside = (self.identify(path)?.strip_prefix(&self.identity))
            .is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))));
        if is_inside || self.limits.leave_scene_folder {
            return self.read(path);
        }
        let name = path.display();
        Err(Error::new(format!("`{name}` is outside the scene's folder")).past(Limit::LeaveSceneFolder))
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The path with `.` and `..` worked out, without a look at the disk.
pub(super) fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// A scene saved on Windows should open everywhere.
pub(super) fn portable(path: &str) -> Result<String, Error> {
    if path.contains(char::is_control) {
        let cause = r"this path has an escape such as `\n` or `\t`; write a backslash as `\\`, or use `/`";
        return Err(Error::new(cause));
    }
    Ok(path.replace('\\', "/"))
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::from(error).context(format!("cannot read `{}`", path.display()))
}
