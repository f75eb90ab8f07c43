//! The lengths and checksums round a binary file's contents, which would stop nearly every change at the door.

use std::ops::Range;

const SAVE_LENGTH: Range<usize> = 12..20;
const SAVE_CHECKSUM: Range<usize> = 20..24;

/// The save with a header that matches its body.
pub fn resealed(save: &[u8]) -> Vec<u8> {
    let mut save = save.to_vec();
    if let Some((header, body)) = save.split_at_mut_checked(SAVE_CHECKSUM.end) {
        header[SAVE_LENGTH].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[SAVE_CHECKSUM].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
    save
}

/// What comes before a save's maps and their length, the RON of those maps, and the state of the game.
pub fn split_save(save: &[u8]) -> Option<[&[u8]; 3]> {
    let version = save.windows(8).position(|word| word == b"version:")?;
    let start = save[..version].iter().rposition(|&byte| byte == b'(')?;
    let (before, length) = save[..start].split_last_chunk()?;
    let (maps, state) = save[start..].split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some([before, maps, state])
}

pub fn join_save([before, maps, state]: [&[u8]; 3]) -> Vec<u8> {
    [before, &(maps.len() as u64).to_le_bytes(), maps, state].concat()
}

/// A GLB's JSON and its binary data.
pub fn split_glb(glb: &[u8]) -> Option<[&[u8]; 2]> {
    let length = u32::from_le_bytes(*glb.get(12..)?.first_chunk()?);
    let (json, rest) = glb.get(20..)?.split_at_checked(length as usize)?;
    Some([json, rest.get(8..).unwrap_or_default()])
}

pub fn join_glb([json, binary]: [&[u8]; 2]) -> Vec<u8> {
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let chunks = [&length(json.len())[..], b"JSON", json, &length(binary.len()), b"BIN\0", binary].concat();
    [&b"glTF\x02\0\0\0"[..], &length(12 + chunks.len()), &chunks].concat()
}
