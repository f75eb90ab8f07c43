//! Putting a file's text into a message.

use std::fmt::Write;

use super::LONGEST_NAME;

/// `text`, cut to a length that a message can quote.
pub(crate) fn shortened(text: &str) -> String {
    truncated(text, LONGEST_NAME)
}

pub(crate) fn truncated(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Escapes what would let a file's text steer a terminal or reorder a line.
///
/// Errors and warnings do it themselves. Use it on any name from a scene that you print.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c == '\t' {
            out.push(' ');
        } else if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(out, "{}", c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}
