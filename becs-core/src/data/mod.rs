//! Values as they are written, with their positions.
//!
//! Every format is read into one tree, [`Data`], and Rust values are parsed from that. So an argument can
//! wait untyped until the registry knows its type, and a fault found then still points into the file.

#[cfg(feature = "formats")]
pub(crate) mod binary;
mod buffered;
mod bulk;
mod complaints;
mod de;
#[cfg(feature = "formats")]
mod editing;
#[cfg(feature = "formats")]
mod encoding;
mod erased;
mod handle;
mod key;
mod located;
#[cfg(feature = "formats")]
pub(crate) mod migration;
#[cfg(feature = "formats")]
mod probe;
#[cfg(feature = "formats")]
mod read;
pub(crate) mod scope;
mod ser;
#[cfg(feature = "formats")]
mod slips;
mod table;
#[cfg(test)]
mod tests;
mod transfer;
mod value_type;
mod wording;
mod write;

use std::any::type_name;
use std::fmt;

use hecs::Entity;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::bulk::{bytes_of_names, size_of_bytes};
pub(crate) use self::de::is_whole;
#[cfg(feature = "formats")]
pub use self::encoding::decode_text;
use self::erased::DynDeserializer;
#[cfg(feature = "formats")]
pub(crate) use self::erased::Request;
pub(crate) use self::handle::Handle;
pub(crate) use self::located::number_or_computed;
pub use self::located::{Located, Name, Names};
#[cfg(feature = "formats")]
pub(crate) use self::probe::{Answer, ProbeStep};
pub use self::table::Table;
#[cfg(feature = "formats")]
pub(crate) use self::value_type::serde_name;
pub(crate) use self::value_type::{Erased, ValueType, typed, unboxed};
#[cfg(feature = "formats")]
pub(crate) use self::{editing::EditedText, encoding::encode_like};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::text::{Notation, Span};

/// A value that has been read but not yet given a type. Equality ignores positions.
///
/// | RON | JSON | Meaning |
/// |---|---|---|
/// | `(a: 1)`, `{"a": 1}` | `{"a": 1}` | a record |
/// | `(1, 2)`, `[1, 2]` | `[1, 2]` | a list |
/// | `f(a: 1)`, `f(1)`, `f(1, 2)` | `{"f": {"a": 1}}`, `{"f": 1}`, `{"f": [1, 2]}` | a call or a variant |
/// | `idle`, `"idle"` | `"idle"` | text, or a call or variant without arguments |
/// | `None`, `Some(1)` | `null`, `1` | an optional value |
#[derive(Clone)]
pub struct Data {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
    List(Vec<Data>),
    Record(Vec<(Name, Data)>),
    Tagged(Name, Box<Data>),
}

/// What errors call text that came from no file.
#[cfg(feature = "formats")]
pub(crate) const UNNAMED_FILE: &str = "<text>";

impl Data {
    /// Reads RON.
    #[cfg(feature = "formats")]
    pub fn from_ron(text: &str) -> Result<Self, Error> {
        Self::read_ron(UNNAMED_FILE, text)
    }

    /// Reads JSON.
    #[cfg(feature = "formats")]
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::read_json(UNNAMED_FILE, text)
    }

    /// Reads JSON Lines: one value for each line that is not blank. Errors, now or later, give `file`.
    #[cfg(feature = "formats")]
    pub fn from_json_lines(file: &str, text: &str) -> Result<Vec<Self>, Error> {
        read::read_lines(file, text)
    }

    /// The written form of a Rust value. Numbers that are not finite are kept, though nothing parses them.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, Error> {
        ser::marking_entities(value.serialize(ser::Builder), type_name::<T>())
    }

    /// Replaces each entity in a value that [`of`](Self::of) made with the text that `name` gives it.
    pub fn name_entities(&mut self, name: &impl Fn(Entity) -> String) {
        match &mut self.kind {
            Kind::Int(bits) if self.span.notation == Notation::Entity => {
                if let Some(entity) = u64::try_from(*bits).ok().and_then(Entity::from_bits) {
                    *self = Kind::Text(name(entity)).into();
                }
            }
            Kind::List(items) => items.iter_mut().for_each(|item| item.name_entities(name)),
            Kind::Record(members) => members.iter_mut().for_each(|(_, value)| value.name_entities(name)),
            Kind::Tagged(_, inner) => inner.name_entities(name),
            _ => {}
        }
    }

    /// Gives the value a type. Unknown keys and numbers that are not finite are errors, whatever the
    /// type's serde attributes say.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.parse_with(|deserializer| T::deserialize(deserializer))
    }

    fn parse_with<T>(&self, read: fn(DynDeserializer<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let mut value = None;
        buffered::parse_strictly(self, &mut |deserializer, is_trial| {
            let read = read(deserializer)?;
            if !is_trial {
                value = Some(read);
            }
            Ok(())
        })?;
        Ok(value.expect("a parse that succeeds has read a value"))
    }

    /// The value as indented RON.
    pub fn to_ron(&self) -> String {
        write::indented(self, Syntax::Ron)
    }

    /// The value as indented JSON, in which numbers that are not finite are `null`.
    #[cfg(feature = "formats")]
    pub fn to_json(&self) -> String {
        write::indented(self, Syntax::Json)
    }

    #[cfg(feature = "formats")]
    pub(crate) fn read_ron(file: &str, text: &str) -> Result<Self, Error> {
        read::read(file, text, Syntax::Ron)
    }

    #[cfg(feature = "formats")]
    pub(crate) fn read_json(file: &str, text: &str) -> Result<Self, Error> {
        read::read(file, text, Syntax::Json)
    }

    /// Whether it is `()`, as the arguments of `f()` are.
    pub(crate) fn is_empty(&self) -> bool {
        match &self.kind {
            Kind::Null => true,
            Kind::List(items) => items.is_empty(),
            Kind::Record(members) => members.is_empty(),
            _ => false,
        }
    }

    /// The name and arguments of a call or variant, in any of its spellings.
    pub(crate) fn as_tagged(&self) -> Option<(Name, Self)> {
        if let Kind::Text(text) = &self.kind {
            let no_args =
                Self { kind: Kind::Record(Vec::new()), span: self.span.written_as(Notation::Plain) };
            return Some((Located::placed(text.clone(), self.span.clone()), no_args));
        }
        self.tag().map(|(name, args)| (name.clone(), args.clone()))
    }

    /// The parts of `name(args)` or of its JSON twin.
    pub(crate) fn tag(&self) -> Option<(&Name, &Self)> {
        match &self.kind {
            Kind::Tagged(name, args) => Some((name, args)),
            Kind::Record(members) if members.len() == 1 => Some((&members[0].0, &members[0].1)),
            _ => None,
        }
    }

    /// Hashes it so that RON and its JSON twin agree, as do `6` and `6.0`, and values of different kinds do not.
    pub(crate) fn digest(&self, digest: &mut Digest) {
        let member = |digest: &mut Digest, key: &Name, value: &Self| value.digest(digest.value(key));
        match &self.kind {
            Kind::Null => _ = digest.word(0),
            Kind::Bool(value) => _ = digest.word(1).value(value),
            Kind::Int(number) => _ = digest.word(2).value(number),
            Kind::Float(number) if is_whole(*number) => _ = digest.word(2).value(&(*number as i128)),
            Kind::Float(number) => _ = digest.word(3).value(number),
            Kind::Text(text) => _ = digest.word(4).value(text),
            Kind::List(items) => {
                digest.word(5).value(&items.len());
                items.iter().for_each(|item| item.digest(digest));
            }
            Kind::Record(members) => {
                digest.word(6).value(&members.len());
                members.iter().for_each(|(key, value)| member(digest, key, value));
            }
            Kind::Tagged(tag, args) => member(digest.word(6).word(1), tag, args),
        }
    }

    /// Lays `over` on top: its keys replace or join those of a record, and anything else is replaced whole.
    pub(crate) fn merge(&mut self, over: &Self) {
        let (Kind::Record(members), Kind::Record(changes)) = (&mut self.kind, &over.kind) else {
            return self.clone_from(over);
        };
        table::merge(members, changes.clone(), |member, change| *member = change);
    }
}

impl From<Kind> for Data {
    fn from(kind: Kind) -> Self {
        Self { kind, span: Span::default() }
    }
}

/// An empty record: no arguments.
impl Default for Data {
    fn default() -> Self {
        Kind::Record(Vec::new()).into()
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// RON on one line.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&write::one_line(self))
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Ron,
    #[cfg_attr(not(feature = "formats"), expect(dead_code))]
    Json,
}

/// For `skip_serializing_if`: files hold only what differs from the defaults.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
