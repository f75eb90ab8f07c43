//! The value of a field.

use std::fmt;

use glam::{Quat, Vec2, Vec3, Vec4};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::base::symbol::Symbol;
use crate::data::{Data, Kind};

/// What kind of value a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// `f32` or `f64`.
    Number,
    /// Any integer up to 64 bits.
    Integer,
    /// `bool`.
    Bool,
    /// A glam vector or quaternion of `f32`.
    Vector,
    /// A [`Symbol`], or an enum without data.
    Name,
    /// `Entity` or `Option<Entity>`.
    Entity,
}

impl FieldKind {
    /// Whether a field of this kind can be given a value of that one.
    pub fn accepts(self, value: Self) -> bool {
        self == value
            || matches!(
                (self, value),
                (Self::Number | Self::Vector | Self::Integer, Self::Number | Self::Integer)
            )
    }
}

impl fmt::Display for FieldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "a number",
            Self::Integer => "a whole number",
            Self::Bool => "true or false",
            Self::Vector => "a vector",
            Self::Name => "a name",
            Self::Entity => "an entity",
        })
    }
}

/// The value of a field, whatever its type.
// Saves hold it, so new variants go last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Datum {
    /// A floating-point number.
    Number(f64),
    /// An integer.
    Integer(i64),
    /// A bool.
    Bool(bool),
    /// A vector, filled up with zeroes.
    Vector([f32; 4]),
    /// A symbol or an enum's variant.
    Name(Symbol),
    /// An entity, or none.
    Entity(Option<Entity>),
}

impl Datum {
    /// The kind of field that it comes from.
    pub fn kind(self) -> FieldKind {
        match self {
            Self::Number(_) => FieldKind::Number,
            Self::Integer(_) => FieldKind::Integer,
            Self::Bool(_) => FieldKind::Bool,
            Self::Vector(_) => FieldKind::Vector,
            Self::Name(_) => FieldKind::Name,
            Self::Entity(_) => FieldKind::Entity,
        }
    }

    /// A number or an integer, as a number.
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Integer(integer) => Some(integer as f64),
            _ => None,
        }
    }

    /// An integer, or the one nearest to a number.
    #[inline]
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number.round() as i64),
            Self::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// A vector, or a number in every lane.
    #[inline]
    pub fn vector(self) -> Option<Vec4> {
        match self {
            Self::Vector(lanes) => Some(lanes.into()),
            _ => self.number().map(|number| Vec4::splat(number as f32)),
        }
    }

    /// A bool.
    #[inline]
    pub fn bool(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    /// A symbol or an enum's variant.
    #[inline]
    pub fn name(self) -> Option<Symbol> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// An entity, if there is one.
    #[inline]
    pub fn entity(self) -> Option<Entity> {
        if let Self::Entity(entity) = self { entity } else { None }
    }
}

impl Datum {
    /// As a file would write it.
    pub(crate) fn to_data(self) -> Data {
        Data::from(match self {
            Datum::Number(number) => Kind::Float(number),
            Datum::Integer(integer) => Kind::Int(integer.into()),
            Datum::Bool(value) => Kind::Bool(value),
            Datum::Vector(lanes) => {
                Kind::List(lanes.iter().map(|&lane| Data::from(Kind::Float(lane.into()))).collect())
            }
            Datum::Name(name) => Kind::Text(name.to_string()),
            Datum::Entity(_) => Kind::Null,
        })
    }
}

macro_rules! conversions {
    ($($ty:ty => |$value:ident| $datum:expr;)*) => {$(
        impl From<$ty> for Datum {
            #[inline]
            fn from($value: $ty) -> Self {
                $datum
            }
        }
    )*};
}

conversions! {
    f32 => |number| Self::Number(number.into());
    f64 => |number| Self::Number(number);
    i8 => |integer| Self::Integer(integer.into());
    u8 => |integer| Self::Integer(integer.into());
    i16 => |integer| Self::Integer(integer.into());
    u16 => |integer| Self::Integer(integer.into());
    u32 => |integer| Self::Integer(integer.into());
    i32 => |integer| Self::Integer(integer.into());
    i64 => |integer| Self::Integer(integer);
    bool => |value| Self::Bool(value);
    Vec2 => |vector| Self::Vector([vector.x, vector.y, 0.0, 0.0]);
    Vec3 => |vector| Self::Vector([vector.x, vector.y, vector.z, 0.0]);
    Vec4 => |vector| Self::Vector(vector.to_array());
    Quat => |rotation| Self::Vector(rotation.to_array());
    Symbol => |name| Self::Name(name);
    Entity => |entity| Self::Entity(Some(entity));
    Option<Entity> => |entity| Self::Entity(entity);
}
