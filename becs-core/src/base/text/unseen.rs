//! Characters that a person cannot see in their editor.

pub(crate) fn name_of_unseen(character: char) -> Option<&'static str> {
    match character {
        '\u{feff}' => Some("a byte-order mark"),
        '\u{a0}' | '\u{202f}' => Some("a no-break space"),
        '\u{2000}'..='\u{200d}' | '\u{2060}' | '\u{3000}' => Some("a typographic space"),
        '\0' | '\u{1a}' => Some("a control character"),
        _ => None,
    }
}

/// What makes `name` differ from one that looks the same.
pub(crate) fn unseen_in(name: &str) -> Option<&'static str> {
    name.chars().find_map(|character| match character {
        '\u{300}'..='\u{36f}' => Some("an accent as a separate character"),
        _ => name_of_unseen(character),
    })
}
