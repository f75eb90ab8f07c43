//! Writing files safely.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::error::Error;

pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    write_atomically(path, bytes)
        .map_err(|error| Error::from(error).context(format!("cannot write `{}`", path.display())))
}

/// Writes a file so that a crash or a full disk leaves the old contents or the new, never a part.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);

    // Renaming onto a link would replace the link, not the file behind it.
    let path = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(not_a_file());
    }
    // A rename is atomic only within a file system, so the draft goes beside the file.
    let (draft, mut file) = loop {
        let count = WRITES.fetch_add(1, Ordering::Relaxed);
        let draft = path.with_file_name(format!(".becs-{}-{count}.tmp", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (draft, file?),
        }
    };
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes.as_ref()))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

pub(crate) fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")
}
