//! Text files as editors save them.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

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

/// `text` with the encoding, the byte-order mark and the bare carriage returns of the file that it was decoded from.
pub(crate) fn encode_like(file: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(file).unwrap_or((unmarked_encoding(file), 0));
    let has_bare_returns = file.contains(&b'\r') && decode("", file).is_ok_and(|old| !old.contains('\n'));
    let text = if has_bare_returns { text.replace('\n', "\r") } else { text.to_owned() };
    let mut bytes = file[..mark].to_vec();
    match encoding {
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.bytes()),
    }
    bytes
}

/// Every format starts with an ASCII character, so a zero byte gives away UTF-16.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

fn decode(file: &str, bytes: &[u8]) -> Result<String, Error> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = bytes {
        return Err(fault(file, "", "the file is UTF-32"));
    }
    let mut decoder = unmarked_encoding(bytes).new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        (DecoderResult::Malformed(len, after), read) if decoder.encoding() == UTF_8 => {
            let byte = bytes[read - usize::from(len + after)];
            Err(fault(file, &text, &format!("the byte 0x{byte:02X} is not valid UTF-8")))
        }
        (DecoderResult::Malformed(..), _) => Err(fault(file, &text, "this UTF-16 has half of a character")),
        (DecoderResult::OutputFull, _) => Err(fault(file, "", "the file is too long")),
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
            "f:1:2: this UTF-16 has half of a character; save the file as UTF-8"
        );
    }
}
