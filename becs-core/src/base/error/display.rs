//! How an error or a warning prints: place, cause, likely fix and source line.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use super::{Diagnostic, Error, Warning};
use crate::base::text::{printable, truncated};

/// How many characters of a source line are shown on each side of the caret.
const EXCERPT_REACH: usize = 60;

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.span.location() {
            write!(f, "{location}: ")?;
        }
        f.write_str(&printable(&self.message))?;
        if let Some(suggestion) = &self.suggestion {
            write!(f, "; did you mean `{}`?", printable(suggestion))?;
        }
        match self.span.line_around() {
            Some((before, after)) => write_excerpt(f, before.trim_start(), after.trim_end()),
            None => Ok(()),
        }
    }
}

/// Writes a source line, with a caret under the start of `after`.
fn write_excerpt(f: &mut fmt::Formatter<'_>, before: &str, after: &str) -> fmt::Result {
    if before.is_empty() && after.is_empty() {
        return Ok(());
    }
    let before = match before.char_indices().nth_back(EXCERPT_REACH) {
        Some((cut, dropped)) => format!("...{}", printable(&before[cut + dropped.len_utf8()..])),
        None => printable(before),
    };
    let after = printable(&truncated(after, EXCERPT_REACH));
    write!(f, "\n    {before}{after}\n    {:indent$}^", "", indent = before.width())
}

macro_rules! show_as_diagnostic {
    ($($type:ty),*) => {$(
        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        /// The same as `Display`, since this is what `unwrap` and `main` print.
        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

show_as_diagnostic!(Error, Warning);
