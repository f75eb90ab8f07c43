//! `Serialize` and `Deserialize` for [`Data`] itself.
//!
//! Serde's data model has no place for tags and positions. So when the other side is our own serializer
//! or deserializer, the tree goes round serde through a thread-local; any other gets the JSON twin.

use std::any::type_name;
use std::cell::Cell;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::erased::DynVisitor;
use super::ser::Builder;
use super::{Data, Kind, Table};
use crate::base::text::Span;

thread_local! {
    static IN_TRANSIT: Cell<Option<Data>> = const { Cell::new(None) };
}

/// Leaves `data` for the unit that is serialized or visited next.
pub(super) fn send(data: &Data) {
    IN_TRANSIT.set(Some(data.clone()));
}

pub(super) fn receive() -> Option<Data> {
    IN_TRANSIT.take()
}

/// Whether the visitor is building a [`Data`].
pub(super) fn wants_data(visitor: &dyn DynVisitor) -> bool {
    visitor.type_names()[0] == type_name::<AnyValue>()
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if type_name::<S>() == type_name::<Builder>() {
            send(self);
            return serializer.serialize_unit();
        }
        match &self.kind {
            Kind::Null => serializer.serialize_none(),
            Kind::Bool(value) => serializer.serialize_bool(*value),
            Kind::Int(number) => match (u64::try_from(*number), i64::try_from(*number)) {
                (Ok(number), _) => serializer.serialize_u64(number),
                (_, Ok(number)) => serializer.serialize_i64(number),
                _ => serializer.serialize_i128(*number),
            },
            Kind::Float(number) => serializer.serialize_f64(*number),
            Kind::Text(text) => serializer.serialize_str(text),
            Kind::List(items) => serializer.collect_seq(items),
            Kind::Record(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
            Kind::Tagged(tag, args) => serializer.collect_map([(tag, args)]),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

/// Inside serde's buffer, the nearest position known is that of the buffered value.
fn found<E>(kind: Kind) -> Result<Data, E> {
    Ok(Data { kind, span: Span::current() })
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, text, a list or a record")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Data, E> {
        receive().map_or_else(|| found(Kind::Null), Ok)
    }

    fn visit_none<E: de::Error>(self) -> Result<Data, E> {
        found(Kind::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Data, E> {
        found(Kind::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Data, E> {
        found(Kind::Int(number.into()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Data, E> {
        found(Kind::Int(number.into()))
    }

    fn visit_i128<E: de::Error>(self, number: i128) -> Result<Data, E> {
        found(Kind::Int(number))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Data, E> {
        found(Kind::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
        found(Kind::Text(text.to_owned()))
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Data, D::Error> {
        Data::deserialize(inner)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Data, D::Error> {
        Data::deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Data, A::Error> {
        found(Kind::List(Vec::deserialize(SeqAccessDeserializer::new(items))?))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Data, A::Error> {
        found(Kind::Record(Table::deserialize(MapAccessDeserializer::new(members))?.0))
    }
}
