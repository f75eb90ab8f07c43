//! A deserializer that asks a type one question about the form it is read from.
//!
//! A type may refuse made-up values, and an enum shows one variant at a time, so no single parse reveals
//! a whole type. Each probe instead follows one path into it and stops there.

use std::any::type_name;
use std::cell::Cell;
use std::fmt;

use serde::Deserializer;
use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, EnumAccess, Expected, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};

use super::Data;
use super::buffered::ParseRun;
use super::de::Parser;

type KeyList = &'static [&'static str];

/// A type that gives meaning to the text or [`Data`] that it reads, so that probing it would say too little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handle {
    Action,
    Call,
    Component,
    Components,
    Entity,
    Field,
    FieldMut,
    Group,
    Map,
    Node,
    Prefab,
    Seconds,
    NamedEvent,
    SpawnField,
    Value,
    Who,
}

thread_local! {
    static ANNOUNCED: Cell<Option<Handle>> = const { Cell::new(None) };
}

impl Handle {
    /// Tells a probe, if there is one, what the next value is for. Serde itself has no way to say it.
    pub fn announce(self) {
        ANNOUNCED.set(Some(self));
    }
}

/// What a type asked its deserializer for.
#[derive(Clone, Copy)]
pub(crate) enum Request {
    Any,
    Bool,
    Integer {
        min: i128,
        max: i128,
    },
    Number,
    Text,
    Option,
    Unit(&'static str),
    Newtype(&'static str),
    List,
    Tuple(&'static str, usize),
    Table,
    /// A struct with a flattened member, whose keys serde does not reveal.
    OpenStruct,
    Struct(&'static str, KeyList),
    Enum(&'static str, KeyList),
    Handle(Handle),
}

/// One move into a type, or a value to try on it.
#[derive(Clone)]
pub(crate) enum ProbeStep {
    IntoOption,
    IntoNewtype,
    IntoVariant(&'static str),
    /// The item that follows these.
    IntoItem(Vec<Data>),
    IntoKey,
    /// The value under this key.
    IntoValue(Data),
    TryNull,
    TryBool,
    TryInteger,
    TryNumber,
    TryText,
    TryMembers(Vec<(Data, Data)>),
}

/// How a probe ended.
#[derive(Clone, Copy)]
pub(crate) enum Answer {
    /// The path's end was reached. The visitor's name tells one type from another.
    Asked {
        request: Request,
        visitor: &'static str,
    },
    Missing(&'static str),
    WrongType,
    WrongValue,
    /// A value that was made up for the way there did not parse.
    BadSample,
    Other,
}

/// Probes one type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prober(fn(Probe<'_>) -> Result<(), Answer>);

impl Prober {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self(|probe| T::deserialize(probe).map(drop))
    }

    pub fn ask(self, path: &[ProbeStep]) -> Answer {
        let answer = Cell::new(None);
        let result = self.0(Probe { path, answer: &answer }.fresh());
        answer.get().or(result.err()).unwrap_or(Answer::Other)
    }
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    path: &'a [ProbeStep],
    /// Kept aside, since a type may swallow or reword errors.
    answer: &'a Cell<Option<Answer>>,
}

impl Probe<'_> {
    /// Forgets the handles that earlier values announced.
    fn fresh(self) -> Self {
        ANNOUNCED.set(None);
        self
    }

    fn end<T>(self, answer: Answer) -> Result<T, Answer> {
        self.answer.set(self.answer.get().or(Some(answer)));
        Err(answer)
    }

    fn reply<'de, V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, Answer> {
        let Some((step, path)) = self.path.split_first() else {
            let request = ANNOUNCED.take().map_or(request, Request::Handle);
            return self.end(Answer::Asked { request, visitor: type_name::<V>() });
        };
        let next = Self { path, ..self }.fresh();
        match step {
            ProbeStep::IntoOption => visitor.visit_some(next),
            ProbeStep::IntoNewtype => visitor.visit_newtype_struct(next),
            ProbeStep::IntoVariant(name) => visitor.visit_enum(ProbeVariant(name, next)),
            ProbeStep::IntoItem(before) => {
                visitor.visit_seq(Script { samples: before.iter().collect(), next: Some(next) })
            }
            ProbeStep::IntoKey => visitor.visit_map(Script { samples: Vec::new(), next: Some(next) }),
            ProbeStep::IntoValue(key) => visitor.visit_map(Script { samples: vec![key], next: Some(next) }),
            ProbeStep::TryNull => visitor.visit_unit(),
            ProbeStep::TryBool => visitor.visit_bool(true),
            ProbeStep::TryInteger => visitor.visit_u64(1),
            ProbeStep::TryNumber => visitor.visit_f64(0.5),
            ProbeStep::TryText => visitor.visit_str("a"),
            ProbeStep::TryMembers(members) => {
                let samples = members.iter().flat_map(|(key, value)| [key, value]).collect();
                self.end(visitor.visit_map(Script { samples, next: None }).err().unwrap_or(Answer::Other))
            }
        }
    }
}

macro_rules! requests {
    ($($method:ident($($arg:ident: $type:ty),*) => $request:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($arg: $type,)* visitor: V) -> Result<V::Value, Answer> {
            self.reply($request, visitor)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {
        requests!($($method() => Request::Integer { min: <$type>::MIN.into(), max: <$type>::MAX.into() };)*);
    };
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Answer;

    integers!(deserialize_i8 i8 deserialize_i16 i16 deserialize_i32 i32 deserialize_i64 i64 deserialize_i128 i64);
    integers!(deserialize_u8 u8 deserialize_u16 u16 deserialize_u32 u32 deserialize_u64 u64 deserialize_u128 u64);

    requests! {
        deserialize_any() => Request::Any;
        deserialize_ignored_any() => Request::Any;
        deserialize_bool() => Request::Bool;
        deserialize_f32() => Request::Number;
        deserialize_f64() => Request::Number;
        deserialize_char() => Request::Text;
        deserialize_str() => Request::Text;
        deserialize_string() => Request::Text;
        deserialize_identifier() => Request::Text;
        deserialize_bytes() => Request::List;
        deserialize_byte_buf() => Request::List;
        deserialize_seq() => Request::List;
        deserialize_option() => Request::Option;
        deserialize_unit() => Request::Unit("");
        deserialize_unit_struct(name: &'static str) => Request::Unit(name);
        deserialize_newtype_struct(name: &'static str) => Request::Newtype(name);
        deserialize_tuple(length: usize) => Request::Tuple("", length);
        deserialize_tuple_struct(name: &'static str, length: usize) => Request::Tuple(name, length);
        deserialize_struct(name: &'static str, keys: KeyList) => Request::Struct(name, keys);
        deserialize_enum(name: &'static str, variants: KeyList) => Request::Enum(name, variants);
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Answer> {
        let is_struct = (&visitor as &dyn Expected).to_string().starts_with("struct ");
        self.reply(if is_struct { Request::OpenStruct } else { Request::Table }, visitor)
    }
}

/// A list's items, or a record's keys and values in turn: some samples, and then the rest of the path.
struct Script<'a> {
    samples: Vec<&'a Data>,
    next: Option<Probe<'a>>,
}

impl<'de> SeqAccess<'de> for Script<'_> {
    type Error = Answer;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Answer> {
        if self.samples.is_empty() {
            return self.next.take().map(|next| seed.deserialize(next.fresh())).transpose();
        }
        Parser::new(self.samples.remove(0), &ParseRun::default())
            .feed(seed)
            .map(Some)
            .or(Err(Answer::BadSample))
    }
}

impl<'de> MapAccess<'de> for Script<'_> {
    type Error = Answer;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Answer> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Answer> {
        self.next_element_seed(seed)?.ok_or(Answer::Other)
    }
}

struct ProbeVariant<'a>(&'static str, Probe<'a>);

impl<'de, 'a> EnumAccess<'de> for ProbeVariant<'a> {
    type Error = Answer;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Answer> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, self.1))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Answer;

    fn unit_variant(self) -> Result<(), Answer> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Answer> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Answer> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: KeyList, visitor: V) -> Result<V::Value, Answer> {
        self.deserialize_struct("", keys, visitor)
    }
}

impl de::Error for Answer {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Other
    }

    fn invalid_type(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Self::WrongType
    }

    fn invalid_value(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Self::WrongValue
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Missing(key)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the end of a probe")
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Answer {}
