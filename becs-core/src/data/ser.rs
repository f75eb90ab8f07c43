//! Rust values into [`Data`].

use serde::{Serialize, Serializer, ser};

use super::table::check_unique;
use super::{Data, Kind, Name, key, transfer};
use crate::base::error::Error;
use crate::base::text::{Notation, Span};

type Built = Result<Data, Error>;

pub(super) struct Builder;

/// To serde an entity is a plain number, and a type need not be `'static`, which rules out `TypeId`.
pub(super) fn marking_entities(built: Built, type_name: &str) -> Built {
    let mut data = built?;
    if type_name.trim_start_matches('&') == std::any::type_name::<hecs::Entity>() {
        data.span.notation = Notation::Entity;
    }
    Ok(data)
}

fn written_as(notation: Notation, kind: Kind) -> Data {
    Data { kind, span: Span::default().written_as(notation) }
}

fn tagged(variant: Option<&str>, data: Data) -> Data {
    match variant {
        Some(variant) => Kind::Tagged(variant.into(), Box::new(data)).into(),
        None => data,
    }
}

/// The `f64` that prints as briefly as `number` does: 0.1, not 0.10000000149011612.
fn widen(number: f32) -> f64 {
    // Rounding twice, to `f64` and then to `f32`, can land on a neighbour.
    let exact = |short: &f64| (*short as f32).to_bits() == number.to_bits();
    format!("{number:e}").parse().ok().filter(exact).unwrap_or(number.into())
}

macro_rules! integers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, number: $type) -> Built {
            Ok(Kind::Int(number.into()).into())
        }
    )*};
}

impl Serializer for Builder {
    type Ok = Data;
    type Error = Error;
    type SerializeSeq = ListCollector;
    type SerializeTuple = ListCollector;
    type SerializeTupleStruct = ListCollector;
    type SerializeTupleVariant = ListCollector;
    type SerializeMap = RecordCollector;
    type SerializeStruct = RecordCollector;
    type SerializeStructVariant = RecordCollector;

    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_u128(self, number: u128) -> Built {
        let too_large = |_| Error::new(format!("{number} is too large to write"));
        self.serialize_i128(number.try_into().map_err(too_large)?)
    }

    fn serialize_bool(self, value: bool) -> Built {
        Ok(Kind::Bool(value).into())
    }

    fn serialize_f32(self, number: f32) -> Built {
        self.serialize_f64(widen(number))
    }

    fn serialize_f64(self, number: f64) -> Built {
        Ok(Kind::Float(number).into())
    }

    fn serialize_char(self, character: char) -> Built {
        Ok(Kind::Text(character.into()).into())
    }

    fn serialize_str(self, text: &str) -> Built {
        Ok(Kind::Text(text.into()).into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Built {
        Ok(Kind::Null.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        Data::of(value)
    }

    fn serialize_unit(self) -> Built {
        Ok(transfer::receive().unwrap_or_default())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Built {
        Ok(Data::default())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Built {
        Ok(written_as(Notation::Bare, Kind::Text(variant.into())))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Built {
        Data::of(value)
    }

    fn serialize_newtype_variant<T>(self, _: &'static str, _: u32, variant: &'static str, value: &T) -> Built
    where
        T: Serialize + ?Sized,
    {
        Ok(tagged(Some(variant), Data::of(value)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<ListCollector, Error> {
        Ok(ListCollector::new(None, Notation::Plain))
    }

    fn serialize_tuple(self, _: usize) -> Result<ListCollector, Error> {
        Ok(ListCollector::new(None, Notation::Parentheses))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<ListCollector, Error> {
        Ok(ListCollector::new(None, Notation::Parentheses))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<ListCollector, Error> {
        Ok(ListCollector::new(Some(variant), Notation::Parentheses))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<RecordCollector, Error> {
        Ok(RecordCollector::new(None, Notation::Braces))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<RecordCollector, Error> {
        Ok(RecordCollector::new(None, Notation::Parentheses))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<RecordCollector, Error> {
        Ok(RecordCollector::new(Some(variant), Notation::Parentheses))
    }
}

/// A list or a record that is being built.
pub(super) struct Collector<T> {
    variant: Option<&'static str>,
    notation: Notation,
    parts: Vec<T>,
}

type ListCollector = Collector<Data>;
type RecordCollector = Collector<(Name, Data)>;

impl<T> Collector<T> {
    fn new(variant: Option<&'static str>, notation: Notation) -> Self {
        Self { variant, notation, parts: Vec::new() }
    }

    fn finish(self, kind: fn(Vec<T>) -> Kind) -> Built {
        Ok(tagged(self.variant, written_as(self.notation, kind(self.parts))))
    }
}

// These are not generic, so that they are not compiled again for each member of each type.
impl ListCollector {
    fn add(&mut self, item: Built) -> Result<(), Error> {
        item.map(|item| self.parts.push(item))
    }
}

impl RecordCollector {
    fn add(&mut self, key: &str, value: Built) -> Result<(), Error> {
        value.map(|value| self.parts.push((key.into(), value)))
    }
}

macro_rules! lists {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for ListCollector {
            type Ok = Data;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.add(Data::of(value))
            }

            fn end(self) -> Built {
                self.finish(Kind::List)
            }
        }
    )*};
}

lists!(SerializeSeq::serialize_element, SerializeTuple::serialize_element);
lists!(SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for RecordCollector {
            type Ok = Data;
            type Error = Error;

            fn serialize_field<T>(&mut self, key: &'static str, value: &T) -> Result<(), Error>
            where
                T: Serialize + ?Sized,
            {
                self.add(key, Data::of(value))
            }

            fn end(self) -> Built {
                self.finish(Kind::Record)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for RecordCollector {
    type Ok = Data;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.parts.push((key::to_name(Data::of(key)?), Data::default()));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let (_, slot) = self.parts.last_mut().ok_or_else(|| Error::new("a value came before its key"))?;
        *slot = Data::of(value)?;
        Ok(())
    }

    fn end(self) -> Built {
        check_unique(&self.parts)?;
        self.finish(Kind::Record)
    }
}
