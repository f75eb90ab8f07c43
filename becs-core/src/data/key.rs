//! Keys of maps. A record's keys are text, as in JSON, so a key of another type is held as its RON.
//! Without the feature `formats`, only integers and bools are read back from that.

use serde::de::Visitor;
use serde::{Deserializer, forward_to_deserialize_any};

use super::buffered::ParseRun;
use super::de::Parser;
use super::{Data, Kind, Located, Name};
use crate::base::error::Error;

pub(super) fn to_name(key: Data) -> Name {
    match key.kind {
        Kind::Text(value) => Located { value, span: key.span },
        _ => Located { value: key.to_string(), span: key.span },
    }
}

/// Parses a key as whatever type is asked for.
pub(super) struct KeyParser<'a>(pub &'a str);

impl KeyParser<'_> {
    /// The value that the key spells, or else its text.
    fn value(&self, wanted: fn(&Kind) -> bool) -> Data {
        let spelled = cfg_select! {
            feature = "formats" => Data::from_ron(self.0).ok().map(|data| data.kind),
            _ => self.0.parse().map(Kind::Int).or(self.0.parse().map(Kind::Bool)).ok(),
        };
        let spelled = spelled.filter(wanted);
        spelled.unwrap_or_else(|| Kind::Text(self.0.to_owned())).into()
    }
}

macro_rules! parse_as_ron {
    ($($method:ident($($arg:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($arg: $type,)* visitor: V) -> Result<V::Value, Error> {
            Parser::new(&self.value(|_| true), &ParseRun::default()).$method($($arg,)* visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for KeyParser<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0 == "None" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let value = self.value(|kind| matches!(kind, Kind::Tagged(..)));
        Parser::new(&value, &ParseRun::default()).deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any!(char str string bytes byte_buf identifier ignored_any);

    parse_as_ron! {
        deserialize_bool() deserialize_f32() deserialize_f64() deserialize_unit() deserialize_seq()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_map() deserialize_tuple(length: usize) deserialize_unit_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
    }
}
