//! Errors and warnings that point into a file.

mod display;

use std::fmt::Display;
use std::io;

use crate::base::limits::{Limit, Limits};
use crate::base::text::{Location, Span, nearest, shortened, unseen_in};

/// How many valid names a message lists when none is near.
const NAMES_LISTED: usize = 8;

/// Why something could not be registered, loaded, saved or done: the cause, the place if it is in a file and, for a
/// misspelling, the likely fix.
#[derive(Clone)]
pub struct Error(Box<Diagnostic>);

/// What sort of [`Error`] it is, for a host that treats them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a name or a value is wrong or damaged.
    Invalid,
    /// A file could not be read or written.
    Io(io::ErrorKind),
    /// It goes past one of the [`Limits`].
    Limit(Limit),
    /// A later release, of BECS or of the game, wrote the scene or the save.
    Newer,
    /// It can be done only between ticks.
    Busy,
    /// A [`TickError`](crate::TickError) has stopped the simulation.
    Stopped,
}

/// Something that loads, but is probably not what its author meant.
#[derive(Clone)]
pub struct Warning(Diagnostic);

#[derive(Clone)]
struct Diagnostic {
    kind: ErrorKind,
    complaint: Complaint,
    message: String,
    suggestion: Option<String>,
    span: Span,
}

/// What a type had against a value, for a probe that reads the type from its refusals.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Complaint {
    WrongType,
    WrongValue,
    Missing(&'static str),
    /// A value that the probe made up for the way there did not parse.
    #[cfg(feature = "formats")]
    BadSample,
    #[default]
    Other,
}

impl Error {
    /// An error with no position. [`Located::blame`](crate::Located::blame) gives it one.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic {
            kind,
            complaint: Complaint::Other,
            message: message.into(),
            suggestion: None,
            span: Span::default(),
        }))
    }

    /// Names the limit that the cause goes past.
    #[must_use]
    pub(crate) fn past(mut self, limit: Limit) -> Self {
        self.0.kind = ErrorKind::Limit(limit);
        self.0.message += &format!(" (the limit `{limit}`)");
        self
    }

    pub(crate) fn past_scene_size(limits: &Limits) -> Self {
        let message = format!("written out in full, the scene has a size of more than {}", limits.scene_size);
        Self::new(message).past(Limit::SceneSize)
    }

    /// Says that `name` is no `what`, and suggests the nearest valid name or lists a few.
    pub fn unknown(what: &str, name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let valid = Vec::from_iter(valid);
        Self::unknown_among(what, name, &Vec::from_iter(valid.iter().map(AsRef::as_ref)))
    }

    fn unknown_among(what: &str, name: &str, valid: &[&str]) -> Self {
        let mut error = Self::new(format!("unknown {what} `{}`", shortened(name)));
        error.0.suggestion = nearest(name, valid);
        let (own, meant) = (unseen_in(name), error.0.suggestion.as_deref().and_then(unseen_in));
        if let Some(unseen) = own.xor(meant) {
            let which = if own.is_some() { "it" } else { "the nearest name" };
            error.0.message += &format!(" (names are compared exactly, and {which} has {unseen})");
        }
        if error.0.suggestion.is_none() && !valid.is_empty() {
            let listed: Vec<_> = valid.iter().take(NAMES_LISTED).map(|name| shortened(name)).collect();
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

    /// Puts advice after the message.
    #[must_use]
    pub(crate) fn advising(mut self, advice: &str) -> Self {
        self.0.message += &format!(" ({advice})");
        self
    }

    /// Puts `context: ` before the message.
    #[must_use]
    pub(crate) fn context(mut self, context: impl Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    #[must_use]
    pub(crate) fn complaining(mut self, complaint: Complaint) -> Self {
        self.0.complaint = complaint;
        self
    }

    #[cfg(feature = "formats")]
    pub(crate) fn complaint(&self) -> Complaint {
        self.0.complaint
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
        Self(Diagnostic {
            kind: ErrorKind::Invalid,
            complaint: Complaint::Other,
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

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::SourceFile;

    #[test]
    fn names_that_look_alike_are_told_apart() {
        let (joined, parted) = ("poussée", "pousse\u{301}e");
        let message = |name, valid| Error::unknown("event", name, [valid]).message().to_owned();
        assert!(message(parted, joined).ends_with("and it has an accent as a separate character)"));
        assert!(message("old dog", "old\u{a0}dog").ends_with("and the nearest name has a no-break space)"));
    }

    #[test]
    fn an_error_shows_place_cause_fix_and_line() {
        let source = SourceFile::new("dog.ron", "(\r\n\té: sped,\r\n)");
        let error = Error::unknown("key", "sped", ["range", "speed"]).at(&source.span(8));
        assert_eq!(
            error.at(&source.span(0)).context("in `dog`").to_string(),
            "dog.ron:2:5: in `dog`: unknown key `sped`; did you mean `speed`?\n    é: sped,\n       ^"
        );
    }

    #[test]
    fn the_caret_counts_wide_characters_twice_and_accents_not_at_all() {
        let source = SourceFile::new("f", "犬e\u{301}?");
        assert_eq!(Error::new("x").at(&source.span(6)).to_string().lines().last(), Some("       ^"));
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
        let source = SourceFile::new("f", &format!("{}\u{1b}{}", "a".repeat(500), "b".repeat(500)));
        let (a, b, gap) = ("a".repeat(60), "b".repeat(59), " ".repeat(63));
        assert_eq!(
            Warning::new("odd\n", &source.span(500)).to_string(),
            format!("f:1:501: odd\\n\n    ...{a}\\u{{1b}}{b}...\n    {gap}^")
        );
    }
}
