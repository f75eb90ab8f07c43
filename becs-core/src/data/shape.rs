//! A struct's name and fields, learned from what it asks of a deserializer.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

type StructShape = (&'static str, &'static [&'static str]);

/// `None` unless `T` is a struct with named fields, none of them flattened, or a newtype of one.
pub(super) fn struct_shape<T: DeserializeOwned>() -> Option<StructShape> {
    let mut shape = None;
    // It always fails: no value is on offer.
    let _ = T::deserialize(Listener(&mut shape));
    shape
}

struct Listener<'a>(&'a mut Option<StructShape>);

impl<'de> Deserializer<'de> for Listener<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom(""))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = Some((name, fields));
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
