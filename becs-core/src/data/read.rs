//! RON and JSON text into [`Data`].
//!
//! Neither format's crate reports where a value is, and ron drops the `f` of `f(1)`. So the crate first
//! checks the whole text, and then a walk over its brackets notes the positions, handing every word,
//! literal and comment back to the crate. Recursing on raw values instead would scan the text twice more
//! for each level of nesting, and stop at ron's fixed depth limit before a map reaches ours.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};

use super::table::check_unique;
use super::{Data, Kind, Located, Name, Syntax, slips};
use crate::base::error::Error;
use crate::base::text::{Notation, SourceFile, Span};

/// Bounds every recursion over a tree that was read. A node takes two levels, and a call one or two.
const MAX_DEPTH: usize = 160;

pub(super) fn read(file: &str, text: &str, syntax: Syntax) -> Result<Data, Error> {
    // A RON text may span lines, and must not depend on how the editor ended them.
    let source = SourceFile::new(file, &text.replace("\r\n", "\n"));
    match syntax {
        Syntax::Ron => check_ron(&source)?,
        Syntax::Json => check_json(&source, 0, source.text())?,
    }
    Walk::new(&source, source.text(), syntax).value()
}

pub(super) fn read_lines(file: &str, text: &str) -> Result<Vec<Data>, Error> {
    let source = SourceFile::new(file, text);
    let (mut values, mut start) = (Vec::new(), 0);
    for line in source.text().split_inclusive('\n') {
        if !line.trim_ascii().is_empty() {
            check_json(&source, start, line.trim_ascii_end())
                .map_err(|error| error.context("each line must be one JSON value"))?;
            values.push(Walk::new(&source, &source.text()[start..], Syntax::Json).value()?);
        }
        start += line.len();
    }
    Ok(values)
}

fn check_ron(source: &Arc<SourceFile>) -> Result<(), Error> {
    // ron counts each level twice.
    let options = ron::Options::default().with_recursion_limit(2 * MAX_DEPTH + 2);
    let fault = |offset, error: &ron::Error| malformed(source, offset, Syntax::Ron, ron_error(error));
    let mut ron = ron::Deserializer::from_str_with_options(source.text(), &options)
        .map_err(|error| fault(source.offset_at(error.span.end.line, error.span.end.col), &error.code))?;
    let checked = IgnoredAny::deserialize(&mut ron).and_then(|_| ron.end());
    checked.map_err(|error| fault(source.text().len() - ron.remainder().len(), &error))
}

fn ron_error(error: &ron::Error) -> Error {
    match error {
        ron::Error::ExceededRecursionLimit => too_deep(),
        ron::Error::InvalidEscape(_) => invalid_escape(),
        other => {
            let mut message = other.to_string();
            if let Some(initial) = message.get_mut(..1) {
                initial.make_ascii_lowercase();
            }
            Error::new(message)
        }
    }
}

/// Checks `text`, which is the whole source or one line of it, and lies at `start`.
fn check_json(source: &Arc<SourceFile>, start: usize, text: &str) -> Result<(), Error> {
    serde_json::from_str(text).map(|IgnoredAny| ()).map_err(|error| {
        let offset = start + source.line_start(error.line()) + error.column().saturating_sub(1);
        malformed(source, offset, Syntax::Json, json_error(&error))
    })
}

/// A syntax error at `offset`: the parser's own, unless the cause is a well-known slip.
fn malformed(source: &Arc<SourceFile>, offset: usize, syntax: Syntax, error: Error) -> Error {
    let (before, after) = source.text().split_at(source.text().floor_char_boundary(offset));
    slips::explain(before, after, syntax).map_or(error, Error::new).at(&source.span(offset))
}

fn json_error(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause) {
        "invalid escape" => invalid_escape(),
        cause => Error::new(cause),
    }
}

fn invalid_escape() -> Error {
    Error::new(r"this is not a valid escape; write a backslash as `\\`, or in a path use `/`")
}

fn too_deep() -> Error {
    Error::new(format!("brackets are nested more than {MAX_DEPTH} deep"))
}

fn not_finite() -> Error {
    Error::new("numbers must be finite")
}

/// A cursor over text that is known to be well formed. It always rests on a token.
pub(super) struct Walk<'a> {
    source: &'a Arc<SourceFile>,
    rest: &'a str,
    syntax: Syntax,
    depth: usize,
    is_in_key: bool,
    /// The offset just after the last token.
    pub end: usize,
}

impl<'a> Walk<'a> {
    /// `rest` is the end of the source's text.
    pub fn new(source: &'a Arc<SourceFile>, rest: &'a str, syntax: Syntax) -> Self {
        let mut walk = Self { source, rest, syntax, depth: 0, is_in_key: false, end: 0 };
        walk.advance(0);
        walk
    }

    pub fn value(&mut self) -> Result<Data, Error> {
        let mut span = self.here();
        let kind = if self.eat('[') {
            Kind::List(self.until(']', Self::value)?)
        } else if self.eat('{') {
            if self.syntax == Syntax::Ron {
                span.notation = Notation::Braces;
            }
            self.record('}', Self::map_key)?
        } else if self.eat('(') {
            return self.parenthesized(span);
        } else if let Some(word) = self.word() {
            return self.after_word(word, span);
        } else {
            self.literal().map_err(|error| error.at(&span))?
        };
        Ok(Data { kind, span })
    }

    fn after_word(&mut self, word: &str, mut span: Span) -> Result<Data, Error> {
        let kind = match word {
            "true" => Kind::Bool(true),
            "false" => Kind::Bool(false),
            "None" => Kind::Null,
            "inf" | "inff32" | "inff64" | "NaN" | "NaNf32" | "NaNf64" => return Err(not_finite().at(&span)),
            _ if self.eat('(') => {
                let args = self.parenthesized(span.clone())?;
                if word == "Some" {
                    return Ok(args);
                }
                Kind::Tagged(Located::placed(word.to_owned(), span.clone()), Box::new(args))
            }
            _ => {
                span.notation = Notation::Bare;
                Kind::Text(word.to_owned())
            }
        };
        Ok(Data { kind, span })
    }

    /// What follows a `(`: a struct, a tuple or one value.
    fn parenthesized(&mut self, mut span: Span) -> Result<Data, Error> {
        span.notation = Notation::Parentheses;
        let mut ahead = Self { ..*self };
        let kind = if ahead.eat(')') || ahead.word().is_some() && ahead.eat(':') {
            self.record(')', Self::field_name)?
        } else {
            match <[Data; 1]>::try_from(self.until(')', Self::value)?) {
                Ok([only]) => return Ok(only),
                Err(items) => Kind::List(items),
            }
        };
        Ok(Data { kind, span })
    }

    fn record(&mut self, close: char, key: fn(&mut Self) -> Result<Name, Error>) -> Result<Kind, Error> {
        let members = self.until(close, |walk| {
            let key = key(walk)?;
            walk.eat(':');
            Ok((key, walk.value()?))
        })?;
        check_unique(&members)?;
        Ok(Kind::Record(members))
    }

    fn field_name(&mut self) -> Result<Name, Error> {
        let span = self.here();
        let word = self.word().ok_or_else(|| Error::new("expected a key").at(&span))?;
        Ok(Located::placed(word.to_owned(), span))
    }

    fn map_key(&mut self) -> Result<Name, Error> {
        // A key is kept as text, whose escapes would double with each level of keys inside it.
        if std::mem::replace(&mut self.is_in_key, true) {
            return Err(Error::new("a key cannot hold a map").at(&self.here()));
        }
        let key = self.value()?;
        self.is_in_key = false;
        Ok(super::key::to_name(key))
    }

    /// The comma-separated items up to `close`.
    fn until<T>(
        &mut self,
        close: char,
        item: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep().at(&self.here()));
        }
        self.depth += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            self.eat(',');
        }
        self.depth -= 1;
        items.shrink_to_fit();
        Ok(items)
    }

    /// Takes a RON identifier, if one is next.
    pub fn word(&mut self) -> Option<&'a str> {
        if self.syntax == Syntax::Json || self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return None;
        }
        let mut ron = ron::Deserializer::from_str(self.rest).ok()?;
        let word = ron.deserialize_identifier(WordVisitor).ok()?;
        self.advance(self.rest.len() - ron.remainder().len());
        Some(word)
    }

    pub fn literal(&mut self) -> Result<Kind, Error> {
        let (data, length) = match self.syntax {
            Syntax::Ron => {
                let mut ron =
                    ron::Deserializer::from_str(self.rest).map_err(|error| ron_error(&error.code))?;
                let data = Data::deserialize(&mut ron).map_err(|error| ron_error(&error))?;
                (data, self.rest.len() - ron.remainder().len())
            }
            Syntax::Json => {
                let mut json = serde_json::Deserializer::from_str(self.rest).into_iter::<Data>();
                let data = json.next().ok_or_else(|| Error::new("expected a value"))?;
                (data.map_err(|error| json_error(&error))?, json.byte_offset())
            }
        };
        self.advance(length);
        match data.kind {
            Kind::Float(number) if !number.is_finite() => Err(not_finite()),
            kind => Ok(kind),
        }
    }

    pub fn eat(&mut self, punctuation: char) -> bool {
        let found = self.rest.starts_with(punctuation);
        if found {
            self.advance(1);
        }
        found
    }

    /// Moves over `length` bytes and on to the next token.
    fn advance(&mut self, length: usize) {
        self.end = self.offset() + self.rest[..length].trim_ascii_end().len();
        self.rest = self.rest[length..].trim_ascii_start();
        // A new ron deserializer skips comments, attributes and the rarer kinds of space.
        if self.rest.starts_with(|c: char| matches!(c, '/' | '#') || !c.is_ascii_graphic())
            && let Ok(ron) = ron::Deserializer::from_str(self.rest)
        {
            self.rest = ron.remainder();
        }
    }

    fn here(&self) -> Span {
        self.source.span(self.offset())
    }

    /// That of the next token.
    pub fn offset(&self) -> usize {
        self.source.text().len() - self.rest.len()
    }
}

struct WordVisitor;

impl<'de> Visitor<'de> for WordVisitor {
    type Value = &'de str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an identifier")
    }

    fn visit_borrowed_str<E: de::Error>(self, word: &'de str) -> Result<&'de str, E> {
        Ok(word)
    }
}
