//! Arguments that name a field, or that stand for a value worked out on each call.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Needs, Random};
use crate::behavior::link::{self, Bound};
use crate::data::scope;
use crate::data::{Data, Handle, Kind, is_whole};
use crate::storage::{Datum, FieldKind};

/// A field to read through [`Values`](crate::Values): `"Health.current"` on the entity or of a resource,
/// `"target.Health.current"`, the same after `sender` or an entity's name, or `"event.amount"`. The call is skipped
/// where it is missing.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(transparent)]
pub struct Field {
    path: Symbol,
    #[serde(skip)]
    pub(crate) bound: Bound,
}

/// A [`Field`] to write as well. With one of another entity or of a resource, the call runs after the phase's other
/// calls.
/// It cannot name a field of an event.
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

    /// Checks that `value` is of a kind that this field can hold. If it is a color's name and the field a vector of
    /// four, it stands for that color from now on.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        value.fit(self.path, self.bound)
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
    /// By its position among the call's computed arguments.
    Computed(usize, FieldKind),
    Myself,
    Target,
    Sender,
}

impl ValueSource {
    pub fn parse(data: &Data) -> Result<Self, Error> {
        let source = match &data.kind {
            Kind::Record(_) | Kind::Tagged(..) => Self::parse_tagged(data),
            Kind::List(lanes) if lanes.iter().any(|lane| lane.tag().is_some()) => link::joined_lanes(lanes)
                .and_then(|joined| Self::parse_tagged(&tagged("expr", text(&joined)))),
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
            "color" => inner.parse().and_then(link::color).map(|color| Self::Literal(Datum::Vector(color))),
            "int" => inner.parse().map(|whole| Self::Literal(Datum::Integer(whole))),
            _ => Ok(link::computed_value(data)?
                .map_or_else(|(at, ty)| Self::Computed(at, ty.kind()), Self::Literal)),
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
            Self::Computed(_, kind) => *kind,
            Self::Random { low: Datum::Vector(_), .. } | Self::Random { high: Datum::Vector(_), .. } => {
                FieldKind::Vector
            }
            Self::Random { .. } => FieldKind::Number,
            Self::Myself | Self::Target | Self::Sender => FieldKind::Entity,
        }
    }

    /// The color that this names, if it is a name that is given to a field which takes one.
    pub fn color_for(&self, field: Bound) -> Result<Option<[f32; 4]>, String> {
        match *self {
            Self::Literal(Datum::Name(name)) if field.is_color => {
                link::color(name).map(Some).map_err(|error| error.message().to_owned())
            }
            _ => Ok(None),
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
    Error::new(
        "expected a number, a vector, a bool, a name, `expr(..)`, `field(..)`, `random(.., ..)` or `entity(..)`",
    )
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
/// `field("target.Health.current")`, `expr("Health.max / 2")`, `random(1, 6)`, `entity(target)` or a scorer's call.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) source: ValueSource,
    written: Data,
    /// What a name stands for, once it is known to be given to a color.
    color: OnceLock<[f32; 4]>,
}

impl Value {
    fn new(source: ValueSource, written: Data) -> Self {
        Self { source, written, color: OnceLock::new() }
    }

    pub(super) fn fit(&self, path: Symbol, field: Bound) -> Result<(), String> {
        match self.source.color_for(field)? {
            Some(color) => Ok(_ = self.color.set(color)),
            None => self.source.fits(path, field),
        }
    }

    /// An expression, for a default or for the builder.
    pub fn expr(expression: &str) -> Self {
        let written = tagged("expr", text(expression));
        if link::is_loading() {
            Self::from_written(written)
        } else {
            Self::new(ValueSource::Field(Bound::default()), written)
        }
    }

    fn from_written(written: Data) -> Self {
        let source =
            scope::in_default(ValueSource::parse(&written)).unwrap_or(ValueSource::Field(Bound::default()));
        Self::new(source, written)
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
        match self.source {
            ValueSource::Literal(name @ Datum::Name(_)) => {
                Some(self.color.get().map_or(name, |&color| Datum::Vector(color)))
            }
            ValueSource::Literal(datum) => Some(datum),
            _ => None,
        }
    }

    /// The kind of value that it gives.
    pub fn kind(&self) -> FieldKind {
        self.literal().map_or(self.source.kind(), Datum::kind)
    }
}

/// A literal. An entity cannot be written down, and loads as none: name it with [`Who`].
impl<T: Into<Datum>> From<T> for Value {
    fn from(value: T) -> Self {
        let datum = value.into();
        Self::new(ValueSource::Literal(datum), datum.to_data())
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

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Value.announce();
        let written = Data::deserialize(deserializer)?;
        Ok(Self::new(ValueSource::parse(&written).map_err(scope::raise)?, written))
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
        Self(Value::new(source, text(name)))
    }

    pub(crate) fn parse(written: Data) -> Result<Self, Error> {
        let source = match &written.kind {
            Kind::Text(name) => ValueSource::entity(name).map_err(|error| error.at(&written.span))?,
            _ => ValueSource::parse(&written)?,
        };
        match source.kind() {
            FieldKind::Entity => Ok(Self(Value::new(source, written))),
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
