//! Arguments that name a field, or that stand for a value worked out on each call.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Needs, Random};
use crate::behavior::link::{self, Bound};
use crate::data::scope;
use crate::data::{Data, Handle, Kind, is_whole};
use crate::storage::{Datum, FieldKind};

/// A field to read through [`Values`](crate::Values): `"Health.current"` on the entity or of a resource,
/// `"target.Health.current"`, or `"event.amount"`. The call is skipped where it is missing.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(transparent)]
pub struct Field {
    path: Symbol,
    #[serde(skip)]
    pub(crate) bound: Bound,
}

/// A [`Field`] to write as well. With one of the target or of a resource, the call runs after the phase's other
/// calls.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(transparent)]
pub struct FieldMut(pub(crate) Field);

impl Field {
    /// The handle for a path, for a default or for the builder.
    pub fn new(path: &str) -> Self {
        Self::in_default(path, false)
    }

    fn in_default(path: &str, write: bool) -> Self {
        Self {
            path: Symbol::new(path),
            bound: scope::in_default(link::field(path, write)).unwrap_or_default(),
        }
    }

    fn parse<'de, D: Deserializer<'de>>(deserializer: D, write: bool) -> Result<Self, D::Error> {
        let path = String::deserialize(deserializer)?;
        Ok(Self { bound: link::field(&path, write).map_err(scope::raise)?, path: Symbol::new(&path) })
    }

    /// The kind of value that it holds, once it is loaded.
    pub fn kind(&self) -> FieldKind {
        self.bound.kind
    }

    /// Checks that `value` is of a kind that this field can hold.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        value.source.fits(self.path, self.bound)
    }
}

impl FieldMut {
    /// The handle for a path, for a default or for the builder.
    pub fn new(path: &str) -> Self {
        Self(Field::in_default(path, true))
    }
}

impl Deref for FieldMut {
    type Target = Field;

    #[inline]
    fn deref(&self) -> &Field {
        &self.0
    }
}

impl From<&str> for Field {
    fn from(path: &str) -> Self {
        Self::new(path)
    }
}

impl From<&str> for FieldMut {
    fn from(path: &str) -> Self {
        Self::new(path)
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Field.announce();
        Self::parse(deserializer, false)
    }
}

impl<'de> Deserialize<'de> for FieldMut {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::FieldMut.announce();
        Field::parse(deserializer, true).map(Self)
    }
}

/// Where a [`Value`] comes from.
#[derive(Clone, Copy, Debug)]
pub enum ValueSource {
    Literal(Datum),
    Field(Bound),
    /// The salt keeps a call's ranges apart.
    Random {
        low: Datum,
        high: Datum,
        salt: u64,
    },
    Myself,
    Target,
    Sender,
}

impl ValueSource {
    pub fn parse(data: &Data) -> Result<Self, Error> {
        let source = match &data.kind {
            Kind::Record(_) | Kind::Tagged(..) => Self::parse_tagged(data),
            _ => literal(data).map(Self::Literal),
        };
        source.map_err(|error| error.at(&data.span))
    }

    fn parse_tagged(data: &Data) -> Result<Self, Error> {
        let (tag, inner) = data.as_tagged().ok_or_else(not_a_value)?;
        match tag.as_str() {
            "field" => link::field(&inner.parse::<String>()?, false).map(Self::Field),
            "entity" => Self::entity(&inner.parse::<String>()?),
            "random" => {
                let (low, high) = inner.parse::<(Data, Data)>()?;
                let (low, high) = (literal(&low)?, literal(&high)?);
                match (low.number(), high.number()) {
                    (Some(low), Some(high)) if low > high => {
                        Err(Error::new(format!("the range from {low} to {high} is backwards")))
                    }
                    _ if low.vector().and(high.vector()).is_none() => {
                        Err(Error::new("`random` takes two numbers or two vectors"))
                    }
                    _ => Ok(Self::Random { low, high, salt: link::salt() }),
                }
            }
            other => Err(Error::unknown("kind of value", other, ["field", "random", "entity"])),
        }
    }

    fn entity(name: &str) -> Result<Self, Error> {
        let (source, needs) = match name {
            "self" => (Self::Myself, Needs::empty()),
            "target" => (Self::Target, Needs::TARGET | Needs::LIVE_TARGET),
            "sender" => (Self::Sender, Needs::EVENT),
            _ => (Self::Literal(scope::entity(name)?.into()), Needs::empty()),
        };
        link::need(needs);
        Ok(source)
    }

    fn kind(&self) -> FieldKind {
        match self {
            Self::Literal(datum) => datum.kind(),
            Self::Field(bound) => bound.kind,
            Self::Random { low: Datum::Vector(_), .. } | Self::Random { high: Datum::Vector(_), .. } => {
                FieldKind::Vector
            }
            Self::Random { .. } => FieldKind::Number,
            Self::Myself | Self::Target | Self::Sender => FieldKind::Entity,
        }
    }

    /// Checks that the field at `path` can hold this.
    pub fn fits(&self, path: Symbol, field: Bound) -> Result<(), String> {
        if !field.kind.accepts(self.kind()) {
            return Err(format!("`{path}` holds {}, not {}", field.kind, self.kind()));
        }
        match (self, link::variants(path)) {
            (Self::Literal(Datum::Name(name)), Some(variants)) if !variants.contains(name) => {
                let names: Vec<_> = variants.iter().map(|variant| format!("`{variant}`")).collect();
                Err(format!("`{path}` is one of {}, not `{name}`", names.join(", ")))
            }
            _ => Ok(()),
        }
    }

    /// A value between two others, each lane of a vector drawn by itself.
    #[inline]
    pub fn draw(low: Datum, high: Datum, mut random: Random) -> Datum {
        match (low.number(), high.number()) {
            (Some(low), Some(high)) => Datum::Number(low + (high - low) * f64::from(random.unit())),
            _ => {
                let (low, high) = (low.vector().unwrap_or_default(), high.vector().unwrap_or_default());
                Datum::Vector([0, 1, 2, 3].map(|lane| random.between(low[lane], high[lane])))
            }
        }
    }
}

fn not_a_value() -> Error {
    Error::new("expected a number, a vector, a bool, a name, `field(..)`, `random(.., ..)` or `entity(..)`")
}

fn literal(data: &Data) -> Result<Datum, Error> {
    Ok(match &data.kind {
        Kind::Null => Datum::Entity(None),
        Kind::Bool(value) => Datum::Bool(*value),
        Kind::Int(_) => Datum::Integer(data.parse()?),
        // One number is one value, however it is spelt.
        Kind::Float(number) if is_whole(*number) => Datum::Integer(*number as i64),
        // Parsing it as an f32 refuses what would become infinite in one.
        Kind::Float(number) => data.parse::<f32>().map(|_| Datum::Number(*number))?,
        Kind::Text(text) => Datum::Name(Symbol::new(text)),
        Kind::List(items) if (2..=4).contains(&items.len()) => {
            let mut lanes = [0.0; 4];
            for (lane, item) in lanes.iter_mut().zip(items) {
                *lane = item.parse()?;
            }
            Datum::Vector(lanes)
        }
        _ => return Err(not_a_value().at(&data.span)),
    })
}

/// An argument that [`Values::get`](crate::Values::get) works out: a literal such as `4` or `(0, 1, 0)`,
/// `field("target.Health.current")`, `random(1, 6)` or `entity(target)`.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) source: ValueSource,
    written: Data,
}

impl Value {
    fn from_written(written: Data) -> Self {
        let source =
            scope::in_default(ValueSource::parse(&written)).unwrap_or(ValueSource::Field(Bound::default()));
        Self { source, written }
    }

    /// The value of a field, for a default or for the builder.
    pub fn field(path: &str) -> Self {
        Self::from_written(tagged("field", text(path)))
    }

    /// A random number or vector, for a default or for the builder.
    pub fn random(low: impl Into<Datum>, high: impl Into<Datum>) -> Self {
        Self::from_written(tagged(
            "random",
            unplaced(Kind::List(vec![low.into().to_data(), high.into().to_data()])),
        ))
    }

    /// The value, if it is the same on every call.
    #[inline]
    pub fn literal(&self) -> Option<Datum> {
        if let ValueSource::Literal(datum) = self.source { Some(datum) } else { None }
    }

    /// The kind of value that it gives.
    pub fn kind(&self) -> FieldKind {
        self.source.kind()
    }
}

/// A literal. An entity cannot be written down, and loads as none: name it with [`Who`].
impl<T: Into<Datum>> From<T> for Value {
    fn from(value: T) -> Self {
        let datum = value.into();
        Self { source: ValueSource::Literal(datum), written: datum.to_data() }
    }
}

fn unplaced(kind: Kind) -> Data {
    Data { kind, span: Default::default() }
}

fn text(text: &str) -> Data {
    unplaced(Kind::Text(text.to_owned()))
}

fn tagged(tag: &str, inner: Data) -> Data {
    unplaced(Kind::Tagged(tag.into(), Box::new(inner)))
}

impl Datum {
    /// As a file would write it.
    pub(crate) fn to_data(self) -> Data {
        unplaced(match self {
            Datum::Number(number) => Kind::Float(number),
            Datum::Integer(integer) => Kind::Int(integer.into()),
            Datum::Bool(value) => Kind::Bool(value),
            Datum::Vector(lanes) => {
                Kind::List(lanes.iter().map(|&lane| unplaced(Kind::Float(lane.into()))).collect())
            }
            Datum::Name(name) => Kind::Text(name.to_string()),
            Datum::Entity(_) => Kind::Null,
        })
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Value.announce();
        let written = Data::deserialize(deserializer)?;
        Ok(Self { source: ValueSource::parse(&written).map_err(scope::raise)?, written })
    }
}

/// An argument that [`Values::entity`](crate::Values::entity) works out: `self`, `target`, `sender`, the name
/// of one of the scene's entities, or `field("Owner.entity")`. The default is `self`.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Who(pub(crate) Value);

impl Who {
    /// `"self"`, `"target"`, `"sender"` or an entity's name, for a default or for the builder.
    pub fn new(name: &str) -> Self {
        let source = scope::in_default(ValueSource::entity(name)).unwrap_or(ValueSource::Myself);
        Self(Value { source, written: text(name) })
    }

    pub(crate) fn parse(written: Data) -> Result<Self, Error> {
        let source = match &written.kind {
            Kind::Text(name) => ValueSource::entity(name).map_err(|error| error.at(&written.span))?,
            _ => ValueSource::parse(&written)?,
        };
        match source.kind() {
            FieldKind::Entity => Ok(Self(Value { source, written })),
            other => Err(Error::new(format!("expected an entity, found {other}")).at(&written.span)),
        }
    }
}

impl From<&str> for Who {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl Default for Who {
    fn default() -> Self {
        Self::new("self")
    }
}

impl<'de> Deserialize<'de> for Who {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Who.announce();
        Self::parse(Data::deserialize(deserializer)?).map_err(scope::raise)
    }
}
