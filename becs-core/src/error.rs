//! Errors and warnings that point into a file.

use std::fmt::{self, Display, Write};
use std::io;

use serde::de::{Expected, Unexpected};

use crate::data::{Span, note_rejection};
use crate::limits::Limit;

/// How many valid names a message lists when none is near.
const NAMES_LISTED: usize = 8;
/// How many characters of a source line are shown on each side of the caret.
const EXCERPT_REACH: usize = 60;
/// Names longer than this are neither quoted whole nor compared, which takes quadratic time.
const LONGEST_NAME: usize = 100;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file's name as it was given.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// Why something could not be registered, loaded, saved or done: the cause, the place if it is in a file and, for a
/// misspelling, the likely fix.
#[derive(Clone)]
pub struct Error(Box<Report>);

/// What sort of [`Error`] it is, for a host that treats them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a name or a value is wrong or damaged.
    Invalid,
    /// A file could not be read or written.
    Io(io::ErrorKind),
    /// It goes past one of the [`Limits`](crate::Limits).
    Limit(Limit),
    /// A later release wrote the scene or the save.
    Newer,
    /// It can be done only between ticks.
    Busy,
    /// A [`TickError`](crate::TickError) has stopped the simulation.
    Stopped,
}

/// Something that loads, but is probably not what its author meant.
#[derive(Clone)]
pub struct Warning(Report);

#[derive(Clone)]
struct Report {
    kind: ErrorKind,
    message: String,
    suggestion: Option<String>,
    span: Span,
}

impl Error {
    /// An error with no position. [`Located::blame`](crate::Located::blame) gives it one.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Report { kind, message: message.into(), suggestion: None, span: Span::default() }))
    }

    /// Names the limit that the cause goes past.
    #[must_use]
    pub(crate) fn past(mut self, limit: Limit) -> Self {
        self.0.kind = ErrorKind::Limit(limit);
        self.0.message += &format!(" (the limit `{limit}`)");
        self
    }

    /// Says that `name` is no `what`, and suggests the nearest valid name or lists a few.
    pub fn unknown(what: &str, name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let valid: Vec<_> = valid.into_iter().collect();
        let mut error = Self::new(format!("unknown {what} `{}`", shortened(name)));
        error.0.suggestion = nearest(name, &valid);
        if error.0.suggestion.is_none() && !valid.is_empty() {
            let listed: Vec<_> =
                valid.iter().take(NAMES_LISTED).map(|name| shortened(name.as_ref())).collect();
            let one_of = if valid.len() > 1 { "one of " } else { "" };
            error.0.message += &format!("; expected {one_of}`{}`", listed.join("`, `"));
            if valid.len() > NAMES_LISTED {
                error.0.message += &format!(" and {} more", valid.len() - NAMES_LISTED);
            }
        }
        error
    }

    /// Gives the error a position unless it has one, so that the innermost wins.
    #[must_use]
    pub(crate) fn at(mut self, span: &Span) -> Self {
        if self.0.span.is_nowhere() {
            self.0.span = span.clone();
        }
        self
    }

    /// Puts `context: ` before the message.
    #[must_use]
    pub(crate) fn context(mut self, context: impl Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault is, if it came from text.
    pub fn location(&self) -> Option<Location> {
        self.0.span.location()
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The valid name nearest to a misspelled one.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }
}

impl Warning {
    pub(crate) fn new(message: impl Into<String>, span: &Span) -> Self {
        Self(Report {
            kind: ErrorKind::Invalid,
            message: message.into(),
            suggestion: None,
            span: span.clone(),
        })
    }

    /// Suggests the valid name that is nearest to `name`, if one is near.
    #[must_use]
    pub(crate) fn suggesting(mut self, name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.0.suggestion = nearest(name, valid);
        self
    }

    /// What the warning points at, if it came from text.
    pub fn location(&self) -> Option<Location> {
        self.0.span.location()
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name that was probably meant.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of_kind(ErrorKind::Io(error.kind()), error.to_string())
    }
}

impl From<Error> for Warning {
    fn from(error: Error) -> Self {
        Self(*error.0)
    }
}

impl Display for Report {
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
    write!(f, "\n    {before}{after}\n    {:indent$}^", "", indent = before.chars().count())
}

macro_rules! show_as_report {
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

show_as_report!(Error, Warning);

impl std::error::Error for Error {}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        note_rejection(found, expected);
        let found = match found {
            Unexpected::Bool(value) => format!("`{value}`"),
            Unexpected::Unsigned(number) => format!("the number {number}"),
            Unexpected::Signed(number) => format!("the number {number}"),
            Unexpected::Float(number) => format!("the number {number:?}"),
            Unexpected::Str(text) => format!("the text \"{}\"", shortened(text)),
            Unexpected::Unit => "nothing".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a record".to_owned(),
            other => other.to_string(),
        };
        Self::new(format!("expected {}, found {found}", in_plain_words(expected)))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::new(format!("expected {}, found a list of {length}", in_plain_words(expected)))
    }

    fn unknown_variant(variant: &str, valid: &'static [&'static str]) -> Self {
        Self::unknown("variant", variant, valid)
    }

    fn unknown_field(field: &str, valid: &'static [&'static str]) -> Self {
        let mut error = Self::unknown("key", field, valid);
        if valid.is_empty() {
            error.0.message += "; none is expected here";
        }
        error
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("missing key `{field}`"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new(format!("duplicate key `{field}`"))
    }
}

/// Rewords serde's names for types for someone who writes scenes, not Rust.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let whole = |low: i128, high: i128| format!("a whole number from {low} to {high}");
    match expected.as_str() {
        "f32" | "f64" => "a number".to_owned(),
        "u8" => whole(0, u8::MAX.into()),
        "u16" => whole(0, u16::MAX.into()),
        "u32" => whole(0, u32::MAX.into()),
        "i8" => whole(i8::MIN.into(), i8::MAX.into()),
        "i16" => whole(i16::MIN.into(), i16::MAX.into()),
        "i32" => whole(i32::MIN.into(), i32::MAX.into()),
        "u64" | "usize" => "a whole number from 0 to 2^64 - 1".to_owned(),
        "i64" | "isize" => "a whole number from -2^63 to 2^63 - 1".to_owned(),
        "a boolean" => "`true` or `false`".to_owned(),
        "a string" => "text".to_owned(),
        "a sequence" => "a list".to_owned(),
        "a map" => "a record".to_owned(),
        other => match other.strip_prefix("struct ") {
            Some(name) => format!("a record ({name})"),
            None => other.replace("a sequence of", "a list of").replace("f32 values", "numbers"),
        },
    }
}

/// The valid name that `name` is most likely a slip for. Ties go to the first.
pub(crate) fn nearest(name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let length = name.chars().count();
    if length > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let tolerance = (length / 3).max(1);
    let distance = |candidate: &str| {
        if candidate.len() > 4 * LONGEST_NAME {
            return None;
        }
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let abbreviated = length.min(candidate.len()) >= 3
            && (candidate.starts_with(&name) || name.starts_with(&candidate));
        // Replacing the only letter of a name is no slip.
        (edits <= tolerance && edits < length || abbreviated).then_some(edits)
    };
    let near = valid.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate.as_ref().to_owned())
}

/// `text`, cut to a length that a message can quote.
pub(crate) fn shortened(text: &str) -> String {
    truncated(text, LONGEST_NAME)
}

fn truncated(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Escapes what would let a file's text steer a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Source;

    #[test]
    fn an_error_shows_place_cause_fix_and_line() {
        let source = Source::new("dog.ron", "(\r\n\té: sped,\r\n)");
        let error = Error::unknown("key", "sped", ["range", "speed"]).at(&source.span(8));
        assert_eq!(
            error.at(&source.span(0)).context("in `dog`").to_string(),
            "dog.ron:2:5: in `dog`: unknown key `sped`; did you mean `speed`?\n    é: sped,\n       ^"
        );
    }

    #[test]
    fn far_names_are_listed_not_suggested() {
        let error = Error::unknown("map", "zebra", ["dog", "cat"]);
        assert_eq!(error.to_string(), "unknown map `zebra`; expected one of `dog`, `cat`");
        assert_eq!(nearest("q", ["x", "y"]), None);
        assert_eq!(nearest("health", ["Wealth", "Health"]).as_deref(), Some("Health"));
    }

    #[test]
    fn long_lines_are_cut_and_control_characters_escaped() {
        let source = Source::new("f", &format!("{}\u{1b}{}", "a".repeat(500), "b".repeat(500)));
        let (a, b, gap) = ("a".repeat(60), "b".repeat(59), " ".repeat(63));
        assert_eq!(
            Warning::new("odd\n", &source.span(500)).to_string(),
            format!("f:1:501: odd\\n\n    ...{a}\\u{{1b}}{b}...\n    {gap}^")
        );
    }
}
