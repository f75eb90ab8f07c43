//! Typed values that remember where they were written.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Data, Handle};
use crate::base::error::Error;
use crate::base::text::Span;
use crate::base::text::shortened;

/// A value and its place in a file, for errors that are found after parsing.
///
/// It compares, prints and serializes as the value alone. Make one in Rust with `value.into()`.
#[derive(Clone, Default)]
pub struct Located<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
    /// For a node's number that is computed: how. `value` then means nothing.
    pub(crate) computed: Option<Box<Data>>,
}

/// A name as it was written.
pub type Name = Located<String>;

impl<T> Located<T> {
    pub(crate) fn placed(value: T, span: Span) -> Self {
        Self { value, span, computed: None }
    }

    /// Points an error at this value, unless it has a position already.
    #[must_use]
    pub fn blame(&self, error: Error) -> Error {
        error.at(&self.span)
    }

    /// An error that points here, for a `Deserialize` that finds the fault only when it has read more.
    pub fn error<E: de::Error>(&self, cause: impl Into<String>) -> E {
        super::scope::raise(Error::new(cause).at(&self.span))
    }
}

/// Reads a number, or how to compute one.
pub(crate) fn number_or_computed<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Located<f64>>, D::Error> {
    Handle::Amount.announce();
    let written = Data::deserialize(deserializer)?;
    match written.tag() {
        Some(_) => {
            Ok(Some(Located { value: 0.0, span: written.span.clone(), computed: Some(Box::new(written)) }))
        }
        None => written.parse().map_err(super::scope::raise),
    }
}

impl Name {
    /// The place of one of its bytes, or failing that its own.
    pub(crate) fn span_at(&self, offset: usize) -> Span {
        self.span.inside(&self.value[..offset]).unwrap_or_else(|| self.span.clone())
    }

    /// Points an error at one of its bytes. If no file has that, the message says where in the text it is.
    pub(crate) fn blame_at(&self, offset: usize, error: Error) -> Error {
        let before = &self.value[..offset];
        if let Some(span) = self.span.inside(before) {
            return error.at(&span);
        }
        let (line, column) =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap_or_default().chars().count() + 1);
        error.context(format!("at {line}:{column} of `{}`", shortened(self))).at(&self.span)
    }

    /// Each character with its own place, or with that of the whole text if it was written with escapes.
    pub fn letters(&self) -> impl Iterator<Item = Located<char>> {
        let is_verbatim = self.span.quotes(&self.value);
        self.char_indices().map(move |(at, value)| {
            Located::placed(value, self.span.advanced(if is_verbatim { 1 + at } else { 0 }))
        })
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Located<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.computed = None;
        &mut self.value
    }
}

impl<T> From<T> for Located<T> {
    fn from(value: T) -> Self {
        Self::placed(value, Span::default())
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Located<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value && self.computed == other.computed
    }
}

impl<T: Eq> Eq for Located<T> {}

impl<T: fmt::Debug> fmt::Debug for Located<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.computed {
            Some(computed) => fmt::Display::fmt(computed, f),
            None => self.value.fmt(f),
        }
    }
}

impl<T: fmt::Display> fmt::Display for Located<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.computed {
            Some(computed) => fmt::Display::fmt(computed, f),
            None => self.value.fmt(f),
        }
    }
}

impl<T: Serialize> Serialize for Located<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.computed {
            Some(computed) => computed.serialize(serializer),
            None => self.value.serialize(serializer),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|value| Self::placed(value, Span::current()))
    }
}

/// A list of names. One name may be written without the brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names(pub(crate) Vec<Name>);

impl Deref for Names {
    type Target = Vec<Name>;

    fn deref(&self) -> &Vec<Name> {
        &self.0
    }
}

impl DerefMut for Names {
    fn deref_mut(&mut self) -> &mut Vec<Name> {
        &mut self.0
    }
}

impl<N: Into<Name>> FromIterator<N> for Names {
    fn from_iter<I: IntoIterator<Item = N>>(names: I) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

impl<'a> IntoIterator for &'a Names {
    type Item = &'a Name;
    type IntoIter = std::slice::Iter<'a, Name>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_slice() {
            [only] => only.serialize(serializer),
            names => names.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Names;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name or a list of names")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Names, E> {
                Ok(Names(vec![Located::placed(text.to_owned(), Span::current())]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Names, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(names)).map(Names)
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}
