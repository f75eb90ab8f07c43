//! Writing files safely.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::base::error::Error;

pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    write_atomically(path, bytes)
        .map_err(|error| Error::from(error).context(format!("cannot write `{}`", path.display())))
}

/// Writes a file so that a crash or a full disk leaves the old contents or the new, never a part.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path.as_ref(), bytes.as_ref())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming onto a link would replace the link, not the file behind it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(not_a_file());
    }
    // Made by hand, since a temporary file is otherwise its owner's alone.
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new()
        .prefix(".becs-")
        .suffix(".tmp")
        .make_in(folder, |draft| File::create_new(draft))?;
    let file = draft.as_file_mut();
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

pub(crate) fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")
}
