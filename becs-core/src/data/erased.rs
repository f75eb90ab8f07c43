//! The one deserializer that types are compiled for.
//!
//! serde compiles a type's `Deserialize` again for each deserializer, with that deserializer's own logic inlined, and
//! that is most of what a user's crate takes to build. So [`DynDeserializer`] only passes each [`Request`] to a
//! [`Supplier`], which is compiled once, in this crate. It also calls only the methods of a visitor that suit the
//! request.

use std::any::type_name;
use std::fmt;

use serde::Deserializer;
use serde::de::{
    self, DeserializeSeed, EnumAccess, Error as _, Expected, MapAccess, SeqAccess, Unexpected, VariantAccess,
    Visitor,
};

use crate::base::error::Error;

type Result<T = ()> = std::result::Result<T, Error>;
pub(crate) type KeyList = &'static [&'static str];

/// What a type asks its deserializer for.
#[derive(Clone, Copy)]
pub(crate) enum Request {
    Any,
    Ignored,
    Identifier,
    Bool,
    Integer { bits: u32, is_signed: bool },
    F32,
    F64,
    Text,
    Bytes,
    Option,
    Unit(&'static str),
    Newtype(&'static str),
    List,
    Tuple(&'static str, usize),
    Table,
    Struct(&'static str, KeyList),
    Enum(#[cfg_attr(not(feature = "formats"), expect(dead_code))] &'static str, KeyList),
}

#[cfg(feature = "formats")]
impl Request {
    /// What serde calls the type that asks, if it is a struct or an enum.
    pub fn type_name(self) -> Option<&'static str> {
        match self {
            Self::Unit(name)
            | Self::Newtype(name)
            | Self::Tuple(name, _)
            | Self::Struct(name, _)
            | Self::Enum(name, _) => Some(name).filter(|name| !name.is_empty()),
            _ => None,
        }
    }
}

/// What it gets.
pub(crate) enum Offer<'a> {
    Unit,
    Bool(bool),
    Integer(i128),
    #[cfg_attr(not(feature = "formats"), expect(dead_code))]
    Unsigned(u128),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    None,
    Some(&'a dyn Supplier),
    Newtype(&'a dyn Supplier),
    List(&'a mut dyn Items),
    Record(&'a mut dyn Items),
    Variant {
        name: &'a dyn Supplier,
        content: &'a dyn Supplier,
    },
}

/// Reads one value, and keeps it.
pub(crate) type Seed<'s> = &'s mut dyn FnMut(DynDeserializer<'_>) -> Result;

/// Where one value comes from.
pub(crate) trait Supplier {
    /// Makes the visitor one offer, or fails.
    fn supply(&self, request: Request, visitor: &mut dyn DynVisitor) -> Result;

    /// Has a whole value read.
    fn feed(&self, seed: Seed<'_>) -> Result;

    fn is_human_readable(&self) -> bool {
        true
    }
}

/// A list's items, or a record's keys and values.
pub(crate) trait Items {
    /// Has the next item or key read, if there is one.
    fn next(&mut self, seed: Seed<'_>) -> Result;

    /// Has the last key's value read.
    fn value(&mut self, _: Seed<'_>) -> Result {
        Err(Error::new("a list has no keys"))
    }

    fn remaining(&self) -> Option<usize>;
}

pub(crate) trait DynVisitor: Expected {
    fn visit(&mut self, offer: Offer<'_>) -> Result;

    /// Its own type's, and that of the value that it makes. Neither need be `'static`, which rules out `TypeId`.
    fn type_names(&self) -> [&'static str; 2];
}

#[derive(Clone, Copy)]
pub(crate) struct DynDeserializer<'a>(pub &'a dyn Supplier);

/// The kinds of offer that a request can bring.
mod takes {
    pub const UNIT: u16 = 1;
    pub const BOOL: u16 = 1 << 1;
    pub const INTEGER: u16 = 1 << 2;
    pub const F32: u16 = 1 << 3;
    pub const F64: u16 = 1 << 4;
    pub const TEXT: u16 = 1 << 5;
    pub const BYTES: u16 = 1 << 6;
    pub const OPTION: u16 = 1 << 7;
    pub const NEWTYPE: u16 = 1 << 8;
    pub const LIST: u16 = 1 << 9;
    pub const RECORD: u16 = 1 << 10;
    pub const VARIANT: u16 = 1 << 11;
    pub const INDEX: u16 = 1 << 12;
    pub const ANY: u16 = UNIT | BOOL | INTEGER | F64 | TEXT | BYTES | OPTION | LIST | RECORD;
}

/// A visitor, and then its value.
struct Visiting<V, T, const TAKES: u16> {
    visitor: Option<V>,
    value: Option<T>,
}

impl<'de, V: Visitor<'de>, const TAKES: u16> Expected for Visiting<V, V::Value, TAKES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.visitor {
            Some(visitor) => visitor.expecting(f),
            None => Ok(()),
        }
    }
}

impl<'de, V: Visitor<'de>, const TAKES: u16> DynVisitor for Visiting<V, V::Value, TAKES> {
    fn visit(&mut self, offer: Offer<'_>) -> Result {
        let Some(visitor) = self.visitor.take() else { out_of_turn() };
        // An arm whose constant is false is never compiled.
        macro_rules! arms {
            ($($kind:ident: $offer:pat $(if $guard:expr)? => $visit:expr,)*) => {
                match offer {
                    $($offer if const { TAKES & takes::$kind != 0 } $(&& $guard)? => $visit,)*
                    other => Err(unsuitable(&other, &visitor)),
                }
            };
        }
        let visited = arms! {
            UNIT: Offer::Unit => visitor.visit_unit(),
            BOOL: Offer::Bool(value) => visitor.visit_bool(value),
            INDEX: Offer::Integer(number) if number >> u64::BITS == 0 => visitor.visit_u64(number as u64),
            INTEGER: Offer::Integer(number) => visit_integer(number, visitor),
            INTEGER: Offer::Unsigned(number) => visitor.visit_u128(number),
            F32: Offer::F32(number) => visitor.visit_f32(number),
            F64: Offer::F64(number) => visitor.visit_f64(number),
            TEXT: Offer::Text(text) => visitor.visit_str(text),
            BYTES: Offer::Bytes(bytes) => visitor.visit_bytes(bytes),
            OPTION: Offer::None => visitor.visit_none(),
            OPTION: Offer::Some(inner) => visitor.visit_some(DynDeserializer(inner)),
            NEWTYPE: Offer::Newtype(inner) => visitor.visit_newtype_struct(DynDeserializer(inner)),
            LIST: Offer::List(items) => visitor.visit_seq(DynAccess(items)),
            RECORD: Offer::Record(items) => visitor.visit_map(DynAccess(items)),
            VARIANT: Offer::Variant { name, content } => visitor.visit_enum(DynVariant { name, content }),
        };
        keep(visited, &mut self.value)
    }

    fn type_names(&self) -> [&'static str; 2] {
        [type_name::<V>(), type_name::<V::Value>()]
    }
}

fn visit_integer<'de, V: Visitor<'de>>(number: i128, visitor: V) -> Result<V::Value> {
    match (u64::try_from(number), i64::try_from(number)) {
        (Ok(number), _) => visitor.visit_u64(number),
        (_, Ok(number)) => visitor.visit_i64(number),
        _ => visitor.visit_i128(number),
    }
}

fn keep<T>(result: Result<T>, slot: &mut Option<T>) -> Result {
    match result {
        Ok(value) => *slot = Some(value),
        Err(error) => return Err(error),
    }
    Ok(())
}

fn kept<T>(result: Result, slot: Option<T>) -> Result<T> {
    match (result, slot) {
        (Err(error), _) => Err(error),
        (Ok(()), Some(value)) => Ok(value),
        (Ok(()), None) => out_of_turn(),
    }
}

#[cold]
#[inline(never)]
fn out_of_turn() -> ! {
    unreachable!("a supplier makes one offer, or fails")
}

#[cold]
#[inline(never)]
fn unsuitable(offer: &Offer<'_>, expected: &dyn Expected) -> Error {
    let found = match *offer {
        Offer::Unit | Offer::None => Unexpected::Unit,
        Offer::Bool(value) => Unexpected::Bool(value),
        Offer::Integer(number) => {
            i64::try_from(number).map_or(Unexpected::Other("a number"), Unexpected::Signed)
        }
        Offer::Unsigned(_) => Unexpected::Other("a number"),
        Offer::F32(number) => Unexpected::Float(number.into()),
        Offer::F64(number) => Unexpected::Float(number),
        Offer::Text(text) => Unexpected::Str(text),
        Offer::Bytes(bytes) => Unexpected::Bytes(bytes),
        Offer::Some(_) => Unexpected::Option,
        Offer::Newtype(_) => Unexpected::NewtypeStruct,
        Offer::List(_) => Unexpected::Seq,
        Offer::Record(_) => Unexpected::Map,
        Offer::Variant { .. } => Unexpected::Enum,
    };
    Error::invalid_type(found, expected)
}

macro_rules! requests {
    ($($method:ident($($arg:ident: $type:ty),*) => $request:expr, $($takes:ident)|+;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($arg: $type,)* visitor: V) -> Result<V::Value> {
            let mut visiting = Visiting::<_, _, { $(takes::$takes)|+ }> { visitor: Some(visitor), value: None };
            kept(self.0.supply($request, &mut visiting), visiting.value)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {
        requests!($($method() => Request::Integer { bits: <$type>::BITS, is_signed: <$type>::MIN != 0 }, INTEGER;)*);
    };
}

impl<'de> Deserializer<'de> for DynDeserializer<'_> {
    type Error = Error;

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }

    integers!(deserialize_i8 i8 deserialize_i16 i16 deserialize_i32 i32 deserialize_i64 i64 deserialize_i128 i128);
    integers!(deserialize_u8 u8 deserialize_u16 u16 deserialize_u32 u32 deserialize_u64 u64 deserialize_u128 u128);

    requests! {
        deserialize_any() => Request::Any, ANY;
        deserialize_ignored_any() => Request::Ignored, UNIT | TEXT;
        deserialize_identifier() => Request::Identifier, TEXT | INDEX;
        deserialize_bool() => Request::Bool, BOOL;
        deserialize_f32() => Request::F32, F32;
        deserialize_f64() => Request::F64, F64;
        deserialize_char() => Request::Text, TEXT;
        deserialize_str() => Request::Text, TEXT;
        deserialize_string() => Request::Text, TEXT;
        deserialize_bytes() => Request::Bytes, LIST | TEXT | BYTES;
        deserialize_byte_buf() => Request::Bytes, LIST | TEXT | BYTES;
        deserialize_option() => Request::Option, OPTION;
        deserialize_unit() => Request::Unit(""), UNIT;
        deserialize_unit_struct(name: &'static str) => Request::Unit(name), UNIT;
        deserialize_newtype_struct(name: &'static str) => Request::Newtype(name), NEWTYPE;
        deserialize_seq() => Request::List, LIST;
        deserialize_tuple(length: usize) => Request::Tuple("", length), LIST;
        deserialize_tuple_struct(name: &'static str, length: usize) => Request::Tuple(name, length), LIST;
        deserialize_map() => Request::Table, RECORD;
        deserialize_struct(name: &'static str, keys: KeyList) => Request::Struct(name, keys), RECORD;
        deserialize_enum(name: &'static str, variants: KeyList) => Request::Enum(name, variants), VARIANT;
    }
}

/// The value that `seed` reads, if `feed` has it read one.
fn read_with<'de, S: DeserializeSeed<'de>>(
    seed: S,
    feed: &mut dyn FnMut(Seed<'_>) -> Result,
) -> (Result, Option<S::Value>) {
    let (mut seed, mut value) = (Some(seed), None);
    let fed = feed(&mut |deserializer| match seed.take() {
        Some(seed) => keep(seed.deserialize(deserializer), &mut value),
        None => out_of_turn(),
    });
    (fed, value)
}

struct DynAccess<'a>(&'a mut dyn Items);

impl<'de> SeqAccess<'de> for DynAccess<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match read_with(seed, &mut |seed| self.0.next(seed)) {
            (Ok(()), value) => Ok(value),
            (Err(error), _) => Err(error),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.remaining()
    }
}

impl<'de> MapAccess<'de> for DynAccess<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (fed, value) = read_with(seed, &mut |seed| self.0.value(seed));
        kept(fed, value)
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.remaining()
    }
}

struct DynVariant<'a> {
    name: &'a dyn Supplier,
    content: &'a dyn Supplier,
}

impl<'de, 'a> EnumAccess<'de> for DynVariant<'a> {
    type Error = Error;
    type Variant = DynDeserializer<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant)> {
        Ok((seed.deserialize(DynDeserializer(self.name))?, DynDeserializer(self.content)))
    }
}

impl<'de> VariantAccess<'de> for DynDeserializer<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let (fed, value) = read_with(seed, &mut |seed| self.0.feed(seed));
        kept(fed, value)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: KeyList, visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", keys, visitor)
    }
}
