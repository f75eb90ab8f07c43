//! What comes first in a save: its mark, format, length and checksum.

use crate::base::error::{Error, ErrorKind};
use crate::base::wire::{Reader, Writer};

/// Not text, and spoilt by anything that converts line endings, like PNG's.
pub(super) const MARK: [u8; 8] = *b"\x89BECS\r\n\x1a";
/// The newest format that this library reads, and the one it writes.
const FORMAT: u32 = 2;
pub(super) const HEADER_BYTES: usize = MARK.len() + 4 + 8 + 4;

/// A writer that has left room for the header.
pub(super) fn begin() -> Writer {
    Writer { bytes: vec![0; HEADER_BYTES] }
}

pub(super) fn seal(Writer { mut bytes }: Writer) -> Result<Vec<u8>, Error> {
    let (room, body) = bytes.split_at_mut(HEADER_BYTES);
    let mut header = Writer::default();
    header.put(&(MARK, FORMAT, body.len() as u64, crc32fast::hash(body)))?;
    room.copy_from_slice(&header.bytes);
    Ok(bytes)
}

/// Checks the start of a file of `len` bytes, and returns its format and the checksum of its body.
pub(super) fn check(start: &[u8], len: u64) -> Result<(u32, u32), Error> {
    let refuse = |cause: String| Err(Error::new(cause));
    let Some(rest) = start.strip_prefix(&MARK) else { return refuse("it is not a BECS save".into()) };
    let Ok((format, body, checksum)) = Reader(rest).get::<(u32, u64, u32)>() else {
        return refuse("it is cut short within its header".into());
    };
    let expected = body.saturating_add(HEADER_BYTES as u64);
    match format {
        0 => refuse("its header is damaged".into()),
        _ if format > FORMAT => Err(Error::of_kind(
            ErrorKind::Newer,
            format!("its format, {format}, is newer than this BECS, which reads up to {FORMAT}"),
        )),
        _ if len < expected => refuse(format!("it is cut short: it has {len} of {expected} bytes")),
        _ if len > expected => refuse(format!("it is damaged: it has {len} bytes instead of {expected}")),
        _ => Ok((format, checksum)),
    }
}

/// The format and the body of a whole save.
pub(super) fn unseal(save: &[u8]) -> Result<(u32, Reader<'_>), Error> {
    let (format, checksum) = check(save, save.len() as u64)?;
    let body = &save[HEADER_BYTES..];
    if crc32fast::hash(body) != checksum {
        return Err(Error::new("it is damaged: its checksum does not match"));
    }
    Ok((format, Reader(body)))
}
