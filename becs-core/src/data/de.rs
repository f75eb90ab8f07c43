//! [`Data`] into Rust values.

use std::ops::Range;

use serde::de::{
    self, DeserializeSeed, EnumAccess, Error as _, Expected, MapAccess, SeqAccess, Unexpected, VariantAccess,
    Visitor,
};
use serde::{Deserializer, forward_to_deserialize_any};

use super::buffered::{BAIT, NO_ENTITY, ParseRun, too_large, unknown_key};
use super::key::KeyParser;
use super::{Data, Kind, Name, transfer};
use crate::base::error::Error;
use crate::base::text::{Notation, shortened};

type Result<T> = std::result::Result<T, Error>;
type Fields = &'static [&'static str];

/// The deserializer of one value.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    data: &'a Data,
    run: &'a ParseRun<'a>,
    /// The value's key, if there was no list of fields to check it against.
    unchecked_key: Option<&'a Name>,
}

impl<'a> Parser<'a> {
    pub fn new(data: &'a Data, run: &'a ParseRun<'a>) -> Self {
        Self { data, run, unchecked_key: None }
    }

    /// Parses the value, lending its position to errors and to [`Span::current`](super::Span::current).
    pub fn feed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let _current = self.data.span.enter();
        seed.deserialize(self).map_err(|error| error.at(&self.data.span))
    }

    /// Looks through a type's own name, as in `Health(current: 1)`.
    fn inside(self, type_name: &str) -> Self {
        match self.data.tag() {
            Some((tag, data)) if tag.value == type_name && self.data.span.notation != Notation::Braces => {
                Self { data, ..self }
            }
            _ => self,
        }
    }

    fn mismatch(self, expected: &dyn Expected) -> Error {
        let described;
        let found = match &self.data.kind {
            Kind::Null => Unexpected::Unit,
            Kind::Bool(value) => Unexpected::Bool(*value),
            Kind::Float(number) => Unexpected::Float(*number),
            Kind::Text(text) => Unexpected::Str(text),
            Kind::List(_) => Unexpected::Seq,
            Kind::Record(_) => Unexpected::Map,
            Kind::Int(number) => {
                described = format!("the number {number}");
                Unexpected::Other(&described)
            }
            Kind::Tagged(tag, _) => {
                described = format!("`{}(...)`", shortened(tag));
                Unexpected::Other(&described)
            }
        };
        Error::invalid_type(found, expected).at(&self.data.span)
    }

    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.data.kind {
            Kind::Int(number) => visit_integer(number, visitor),
            Kind::Float(number) if is_whole(number) => visit_integer(number as i128, visitor),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn float(self, expected: &dyn Expected) -> Result<f64> {
        match self.data.kind {
            Kind::Int(number) => Ok(number as f64),
            Kind::Float(number) if number.is_finite() => Ok(number),
            Kind::Float(_) => Err(Error::new("numbers must be finite")),
            _ => Err(self.mismatch(expected)),
        }
    }

    fn list<'de, V: Visitor<'de>>(self, items: &[Data], range: Range<usize>, visitor: V) -> Result<V::Value> {
        let mut access = Items { items, range, run: self.run };
        let value = visitor.visit_seq(&mut access)?;
        match access.range.next() {
            Some(used) => Err(Error::invalid_length(items.len(), &format!("a list of {used}").as_str())),
            None => Ok(value),
        }
    }

    /// The members of a record, where none may also be written as nothing or as the type's name.
    fn members(self, type_name: &str, expected: &dyn Expected) -> Result<&'a [(Name, Data)]> {
        match &self.data.kind {
            Kind::Record(members) => Ok(members),
            Kind::Null => Ok(&[]),
            Kind::Text(text) if text == type_name && !text.is_empty() => Ok(&[]),
            _ => Err(self.mismatch(expected)),
        }
    }

    fn access(self, members: &'a [(Name, Data)], keys_checked: bool) -> Members<'a> {
        Members { members, range: 0..members.len(), run: self.run, keys_checked }
    }
}

/// Beyond 2^53, a float no longer says which integer was written.
pub(crate) fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= (1u64 << f64::MANTISSA_DIGITS) as f64
}

fn visit_integer<'de, V: Visitor<'de>>(number: i128, visitor: V) -> Result<V::Value> {
    match (u64::try_from(number), i64::try_from(number)) {
        (Ok(number), _) => visitor.visit_u64(number),
        (_, Ok(number)) => visitor.visit_i64(number),
        _ => visitor.visit_i128(number),
    }
}

fn check_keys(members: &[(Name, Data)], fields: Fields) -> Result<()> {
    match members.iter().find(|(key, _)| !fields.contains(&key.as_str())) {
        Some((key, _)) => Err(Error::unknown_field(key, fields).at(&key.span)),
        None => Ok(()),
    }
}

macro_rules! forward {
    ($target:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Parser<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if transfer::wants_data::<V>() {
            transfer::send(self.data);
            return visitor.visit_unit();
        }
        if self.run.is_at_bait() {
            return visitor.visit_bytes(BAIT);
        }
        self.run.note_untyped(self.data, self.unchecked_key);
        match &self.data.kind {
            Kind::Null => visitor.visit_unit(),
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Int(number) => visit_integer(*number, visitor),
            Kind::Float(number) if self.run.whole_floats_as_integers && is_whole(*number) => {
                self.integer(visitor)
            }
            Kind::Float(_) => self.deserialize_f64(visitor),
            Kind::Text(text) => visitor.visit_str(text),
            // serde's tuples and arrays have at most 32 items, so a longer list is one that a probe may prune.
            Kind::List(items) if items.len() > 32 => self.deserialize_seq(visitor),
            Kind::List(items) => self.list(items, 0..items.len(), visitor),
            Kind::Record(members) => visitor.visit_map(self.access(members, false)),
            Kind::Tagged(tag, args) => {
                let twin = [(tag.clone(), Data::clone(args))];
                visitor.visit_map(Members { members: &twin, range: 0..1, run: self.run, keys_checked: false })
            }
        }
    }

    forward!(integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    forward!(integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u128);
    forward!(deserialize_str: deserialize_char deserialize_string);
    forward!(deserialize_seq: deserialize_bytes deserialize_byte_buf);
    forward_to_deserialize_any!(identifier);

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::Text(_) if self.run.is_at_bait() => visitor.visit_u64(NO_ENTITY),
            // An `Entity` asks for its bits, and files give its name.
            Kind::Text(name) => {
                self.run.note_entity_name(|| self.mismatch(&visitor));
                visitor.visit_u64(crate::behavior::link::entity_bits(name)?)
            }
            _ => self.integer(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.float(&visitor)?;
        if (number as f32).is_finite() { visitor.visit_f32(number as f32) } else { Err(too_large(number)) }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.float(&visitor)?;
        visitor.visit_f64(number)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.data.kind {
            Kind::Bool(value) => visitor.visit_bool(value),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::Text(text) => visitor.visit_str(text),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.data.kind {
            Kind::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_unit_struct("", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        check_keys(self.inside(name).members(name, &"`()`")?, &[])?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.inside(name))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::List(items) => self.list(items, self.run.items_to_parse(items.len()), visitor),
            Kind::Record(members) if members.is_empty() => self.list(&[], 0..0, visitor),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::List(items) => self.list(items, 0..items.len(), visitor),
            // `(x)` is read as `x`.
            _ if length == 1 => self.list(std::slice::from_ref(self.data), 0..1, visitor),
            _ => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_tuple_struct<V>(self, name: &'static str, length: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        let inner = self.inside(name);
        match &inner.data.kind {
            // Flat games leave out z.
            Kind::List(items) if matches!((name, length, items.len()), ("Vec3" | "Vec3A", 3, 2)) => {
                inner.list(&[items[0].clone(), items[1].clone(), Kind::Int(0).into()], 0..3, visitor)
            }
            _ => inner.deserialize_tuple(length, visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // A struct with a flattened field asks for a map, and only its description tells it from one.
        let description = (&visitor as &dyn Expected).to_string();
        if let Some(name) = description.strip_prefix("struct ") {
            let members = self.inside(name).members(name, &visitor)?;
            return visitor.visit_map(self.access(members, false));
        }
        let Kind::Record(members) = &self.data.kind else { return Err(self.mismatch(&visitor)) };
        visitor.visit_map(Members {
            range: self.run.items_to_parse(members.len()),
            ..self.access(members, false)
        })
    }

    fn deserialize_struct<V>(self, name: &'static str, fields: Fields, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        let inner = if fields.contains(&name) { self } else { self.inside(name) };
        let members = inner.members(name, &visitor)?;
        check_keys(members, fields)?;
        visitor.visit_map(self.access(members, true))
    }

    fn deserialize_enum<V>(self, _: &'static str, variants: Fields, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        let no_args = Data::default();
        let (name, args) = match (&self.data.kind, self.data.tag()) {
            (Kind::Text(name), _) => (name.as_str(), &no_args),
            (_, Some((name, args))) => (name.as_str(), args),
            // RON cannot tell a variant called `None` from an absent value.
            (Kind::Null, _) if variants.contains(&"None") => ("None", &no_args),
            _ => return Err(self.mismatch(&format!("one of `{}`", variants.join("`, `")).as_str())),
        };
        visitor.visit_enum(Variant { name, args: Parser::new(args, self.run) })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.unchecked_key {
            Some(key) => Err(unknown_key(key)),
            None => visitor.visit_unit(),
        }
    }
}

struct Items<'a> {
    items: &'a [Data],
    range: Range<usize>,
    run: &'a ParseRun<'a>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(index) = self.range.next() else { return Ok(None) };
        self.run.descend(index, || Parser::new(&self.items[index], self.run).feed(seed)).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.range.len())
    }
}

struct Members<'a> {
    members: &'a [(Name, Data)],
    range: Range<usize>,
    run: &'a ParseRun<'a>,
    keys_checked: bool,
}

impl<'de> MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, _)) = self.members[self.range.clone()].first() else { return Ok(None) };
        let _current = key.span.enter();
        seed.deserialize(KeyParser(key)).map(Some).map_err(|error| error.at(&key.span))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let index = self.range.next().ok_or_else(|| Error::new("a value was read without its key"))?;
        let (key, data) = &self.members[index];
        let parser = Parser { data, run: self.run, unchecked_key: (!self.keys_checked).then_some(key) };
        self.run.descend(index, || parser.feed(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.range.len())
    }
}

struct Variant<'a> {
    name: &'a str,
    args: Parser<'a>,
}

impl<'de, 'a> EnumAccess<'de> for Variant<'a> {
    type Error = Error;
    type Variant = Parser<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Parser<'a>)> {
        Ok((seed.deserialize(KeyParser(self.name))?, self.args))
    }
}

impl<'de> VariantAccess<'de> for Parser<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.feed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Fields, visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", fields, visitor)
    }
}
