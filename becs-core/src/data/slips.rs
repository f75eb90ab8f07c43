//! Causes that a parser reports only as "expected a value": habits of other languages, editors and web pages.

use super::Syntax;
use crate::base::text::name_of_unseen;

/// The cause of a syntax error that lies between `before` and `after`, if it is a well-known one.
pub(super) fn explain(before: &str, after: &str, syntax: Syntax) -> Option<String> {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| after.starts_with(prefix));
    let unseen = after.chars().next().and_then(|next| Some((next, name_of_unseen(next)?)));
    let cause = match syntax {
        _ if let Some((character, name)) = unseen => {
            return Some(format!("there is {name} here (U+{:04X}); remove it", u32::from(character)));
        }
        _ if before.trim().is_empty() && after.trim().is_empty() => "the file is empty",
        _ if starts_with(&["```"]) => "a Markdown code fence is not part of the format; remove it",
        _ if starts_with(&["“", "”", "„", "‘", "’"]) => "text goes in straight double quotes",
        Syntax::Json if starts_with(&["'"]) => "text goes in straight double quotes",
        Syntax::Json if starts_with(&["}", "]"]) && before.trim_end().ends_with(',') => {
            "JSON allows no comma before a closing bracket"
        }
        Syntax::Json if starts_with(&["//", "/*", "#"]) => "JSON allows no comments",
        Syntax::Json if starts_with(&["NaN", "Infinity"]) => "numbers must be finite",
        Syntax::Ron if starts_with(&["# "]) || before.trim_end().ends_with('#') => {
            "a comment starts with `//`"
        }
        _ => return None,
    };
    Some(cause.to_owned())
}
