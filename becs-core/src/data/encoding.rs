//! Text files as editors save them.

use crate::base::error::Error;
use crate::base::text::SourceFile;

/// The text of a file saved as UTF-8 or UTF-16, with or without a byte-order mark.
///
/// If its lines all end in a bare carriage return, those become line feeds. `file` is the name that errors
/// give.
pub fn decode_text(file: &str, bytes: &[u8]) -> Result<String, Error> {
    let text = decode(file, bytes)?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn decode(file: &str, bytes: &[u8]) -> Result<String, Error> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(fault(file, "", "the file is UTF-32")),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(file, rest),
        [0xFF, 0xFE, rest @ ..] => utf16(file, rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(file, rest, u16::from_be_bytes),
        // Every format starts with an ASCII character, so a zero byte gives away unmarked UTF-16.
        [1..=0x7F, 0, ..] => utf16(file, bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(file, bytes, u16::from_be_bytes),
        _ => utf8(file, bytes),
    }
}

fn utf8(file: &str, bytes: &[u8]) -> Result<String, Error> {
    let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(String::new()) };
    match chunk.invalid().first() {
        Some(byte) => Err(fault(file, chunk.valid(), &format!("the byte 0x{byte:02X} is not valid UTF-8"))),
        None => Ok(chunk.valid().to_owned()),
    }
}

fn utf16(file: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| fault(file, &text, "this UTF-16 has half of a surrogate pair"))?);
    }
    match odd_byte {
        [] => Ok(text),
        _ => Err(fault(file, &text, "this UTF-16 ends in the middle of a character")),
    }
}

/// An error just after the text that could be decoded.
fn fault(file: &str, decoded: &str, cause: &str) -> Error {
    Error::new(format!("{cause}; save the file as UTF-8"))
        .at(&SourceFile::new(file, decoded).span(decoded.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "(é: \"🐕\")";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [marked.as_bytes(), &little, &big] {
                assert_eq!(decode_text("f", bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn bare_carriage_returns_end_lines_if_nothing_else_does() {
        assert_eq!(decode_text("f", b"// a\r()\r").unwrap(), "// a\n()\n");
        assert_eq!(decode_text("f", b"\"\r\"\r\n").unwrap(), "\"\r\"\r\n");
    }

    #[test]
    fn other_bytes_are_named_with_their_place() {
        let first_line =
            |bytes| decode_text("f", bytes).unwrap_err().to_string().lines().next().unwrap().to_owned();
        assert_eq!(
            first_line(b"(\ncaf\xE9)"),
            "f:2:4: the byte 0xE9 is not valid UTF-8; save the file as UTF-8"
        );
        assert_eq!(
            first_line(b"\xFF\xFE(\0)"),
            "f:1:2: this UTF-16 ends in the middle of a character; save the file as UTF-8"
        );
    }
}
