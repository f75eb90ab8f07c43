//! [`Data`] into Rust values.

use std::ops::Range;

use serde::de::{Error as _, Expected, Unexpected};

use super::buffered::{BAIT, NO_ENTITY, ParseRun, too_large, unknown_key};
use super::erased::{DynDeserializer, DynVisitor, Items, KeyList, Offer, Request, Seed, Supplier};
use super::key::KeyParser;
use super::{Data, Kind, Name, scope, transfer, wording};
use crate::base::error::Error;
use crate::base::text::{Notation, shortened};

type Result<T = ()> = std::result::Result<T, Error>;

/// Supplies one value of a tree.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    data: &'a Data,
    run: &'a ParseRun<'a>,
    /// The value's key, if there was no list of fields to check it against.
    unchecked_key: Option<&'a Name>,
}

impl Supplier for Parser<'_> {
    fn supply(&self, request: Request, visitor: &mut dyn DynVisitor) -> Result {
        #[cfg(feature = "formats")]
        if request.type_name().is_some()
            && let Some(present) = super::migration::migrate_text(visitor.type_names()[1], self.data)?
        {
            return Parser::new(&present, &ParseRun::default()).supply(request, visitor);
        }
        if let Some((tag, text)) = self.data.tag()
            && tag.as_str() == "expr"
            && matches!(
                request,
                Request::F32
                    | Request::F64
                    | Request::Integer { .. }
                    | Request::Bool
                    | Request::Tuple(_, 2..)
            )
        {
            return Parser::new(&scope::constant(&text.parse()?)?, self.run).supply(request, visitor);
        }
        let offer = match (request, &self.data.kind) {
            (Request::Any | Request::Identifier, _) => return self.untyped(visitor),
            (Request::List | Request::Bytes, _) => return self.list(visitor),
            (Request::Tuple(name, length), _) => return self.tuple(name, length, visitor),
            (Request::Table, _) => return self.table(visitor),
            (Request::Struct(name, keys), _) => return self.record(name, keys, visitor),
            (Request::Enum(_, variants), _) => return self.variant(variants, visitor),
            (Request::Newtype(name), _) => return visitor.visit(Offer::Newtype(&self.inside(name))),
            (Request::Unit(name), _) => {
                check_keys(self.inside(name).members(name, &"`()`")?, &[])?;
                Offer::Unit
            }
            (Request::Ignored, _) => {
                self.unchecked_key.map_or(Ok(Offer::Unit), |key| Err(unknown_key(key)))?
            }
            (Request::Option, Kind::Null) => Offer::None,
            (Request::Option, _) => Offer::Some(self),
            (Request::Bool, Kind::Bool(value)) => Offer::Bool(*value),
            (Request::Text, Kind::Text(text)) => Offer::Text(text),
            (Request::F32, _) => match self.float(visitor)? {
                number if (number as f32).is_finite() => Offer::F32(number as f32),
                number => return Err(too_large(number)),
            },
            (Request::F64, _) => Offer::F64(self.float(visitor)?),
            (Request::Integer { bits: 64, is_signed: false }, Kind::Text(name)) => {
                Offer::Integer(self.entity_bits(name, visitor)?.into())
            }
            (Request::Integer { .. }, Kind::Int(number)) => Offer::Integer(*number),
            (Request::Integer { .. }, Kind::Float(number)) if is_whole(*number) => {
                Offer::Integer(*number as i128)
            }
            (Request::Bool | Request::Text | Request::Integer { .. }, _) => {
                return Err(self.mismatch(visitor));
            }
        };
        visitor.visit(offer)
    }

    /// Lends the value's position to errors and to [`Span::current`](super::Span::current).
    fn feed(&self, seed: Seed<'_>) -> Result {
        let _current = self.data.span.enter();
        seed(DynDeserializer(self)).map_err(|error| error.at(&self.data.span))
    }
}

impl<'a> Parser<'a> {
    pub fn new(data: &'a Data, run: &'a ParseRun<'a>) -> Self {
        Self { data, run, unchecked_key: None }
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

    fn float(self, expected: &dyn Expected) -> Result<f64> {
        match self.data.kind {
            Kind::Int(number) => Ok(number as f64),
            Kind::Float(number) if number.is_finite() => Ok(number),
            Kind::Float(_) => Err(Error::new("numbers must be finite")),
            _ => Err(self.mismatch(expected)),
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

    /// An `Entity` asks for its bits, and files give its name.
    fn entity_bits(self, name: &str, expected: &dyn Expected) -> Result<u64> {
        if self.run.is_at_bait() {
            return Ok(NO_ENTITY);
        }
        self.run.note_entity_name(|| self.mismatch(expected));
        scope::entity(name).map(|entity| entity.to_bits().get())
    }

    fn untyped(self, visitor: &mut dyn DynVisitor) -> Result {
        if transfer::wants_data(visitor) {
            transfer::send(self.data);
            return visitor.visit(Offer::Unit);
        }
        if self.run.is_at_bait() {
            return visitor.visit(Offer::Bytes(BAIT));
        }
        self.run.note_untyped(self.data, self.unchecked_key);
        match &self.data.kind {
            Kind::Null => visitor.visit(Offer::Unit),
            Kind::Bool(value) => visitor.visit(Offer::Bool(*value)),
            Kind::Int(number) => visitor.visit(Offer::Integer(*number)),
            Kind::Float(number) if self.run.whole_floats_as_integers && is_whole(*number) => {
                visitor.visit(Offer::Integer(*number as i128))
            }
            Kind::Float(_) => self.supply(Request::F64, visitor),
            Kind::Text(text) => visitor.visit(Offer::Text(text)),
            // serde's tuples and arrays have at most 32 items, so a longer list is one that a probe may prune.
            Kind::List(items) if items.len() > 32 => self.list(visitor),
            Kind::List(items) => self.offer_items(items, 0..items.len(), visitor),
            Kind::Record(members) => visitor.visit(Offer::Record(&mut self.entries(members, false))),
            Kind::Tagged(tag, args) => {
                let twin = [(tag.clone(), Data::clone(args))];
                visitor.visit(Offer::Record(&mut self.entries(&twin, false)))
            }
        }
    }

    fn list(self, visitor: &mut dyn DynVisitor) -> Result {
        match &self.data.kind {
            Kind::List(items) => self.offer_items(items, self.run.items_to_parse(items.len()), visitor),
            Kind::Record(members) if members.is_empty() => self.offer_items(&[], 0..0, visitor),
            _ => Err(self.mismatch(visitor)),
        }
    }

    fn tuple(self, name: &str, length: usize, visitor: &mut dyn DynVisitor) -> Result {
        let inner = if name.is_empty() { self } else { self.inside(name) };
        match &inner.data.kind {
            // Flat games leave out z.
            Kind::List(items) if matches!((name, length, items.len()), ("Vec3" | "Vec3A", 3, 2)) => {
                inner.offer_items(&[items[0].clone(), items[1].clone(), Kind::Int(0).into()], 0..3, visitor)
            }
            Kind::List(items) => inner.offer_items(items, 0..items.len(), visitor),
            // `(x)` is read as `x`.
            _ if length == 1 => inner.offer_items(std::slice::from_ref(inner.data), 0..1, visitor),
            _ => inner.list(visitor),
        }
    }

    fn offer_items(self, items: &[Data], range: Range<usize>, visitor: &mut dyn DynVisitor) -> Result {
        let mut list = ListItems { items, range, run: self.run };
        visitor.visit(Offer::List(&mut list))?;
        match list.range.next() {
            Some(used) => Err(Error::invalid_length(items.len(), &format!("a list of {used}").as_str())),
            None => Ok(()),
        }
    }

    fn table(self, visitor: &mut dyn DynVisitor) -> Result {
        let mut entries = match (wording::flattening_struct(visitor), &self.data.kind) {
            (Some(name), _) => self.entries(self.inside(&name).members(&name, visitor)?, false),
            (None, Kind::Record(members)) => {
                RecordItems { range: self.run.items_to_parse(members.len()), ..self.entries(members, false) }
            }
            (None, _) => return Err(self.mismatch(visitor)),
        };
        visitor.visit(Offer::Record(&mut entries))
    }

    fn record(self, name: &str, keys: KeyList, visitor: &mut dyn DynVisitor) -> Result {
        let inner = if keys.contains(&name) { self } else { self.inside(name) };
        let members = inner.members(name, visitor)?;
        check_keys(members, keys)?;
        visitor.visit(Offer::Record(&mut self.entries(members, true)))
    }

    fn entries(self, members: &'a [(Name, Data)], keys_checked: bool) -> RecordItems<'a> {
        RecordItems { members, range: 0..members.len(), run: self.run, keys_checked }
    }

    fn variant(self, variants: KeyList, visitor: &mut dyn DynVisitor) -> Result {
        let no_args = Data::default();
        let (name, args) = match (&self.data.kind, self.data.tag()) {
            (Kind::Text(name), _) => (name.as_str(), &no_args),
            (_, Some((name, args))) => (name.as_str(), args),
            // RON cannot tell a variant called `None` from an absent value.
            (Kind::Null, _) if variants.contains(&"None") => ("None", &no_args),
            _ => return Err(self.mismatch(&format!("one of `{}`", variants.join("`, `")).as_str())),
        };
        visitor.visit(Offer::Variant { name: &KeyParser(name), content: &Parser::new(args, self.run) })
    }
}

/// Beyond 2^53, a float no longer says which integer was written.
pub(crate) fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= (1u64 << f64::MANTISSA_DIGITS) as f64
}

fn check_keys(members: &[(Name, Data)], fields: KeyList) -> Result {
    match members.iter().find(|(key, _)| !fields.contains(&key.as_str())) {
        Some((key, _)) => Err(Error::unknown_field(key, fields).at(&key.span)),
        None => Ok(()),
    }
}

struct ListItems<'a> {
    items: &'a [Data],
    range: Range<usize>,
    run: &'a ParseRun<'a>,
}

impl Items for ListItems<'_> {
    fn next(&mut self, seed: Seed<'_>) -> Result {
        let Some(index) = self.range.next() else { return Ok(()) };
        self.run.descend(index, || Parser::new(&self.items[index], self.run).feed(seed))
    }

    fn remaining(&self) -> Option<usize> {
        Some(self.range.len())
    }
}

struct RecordItems<'a> {
    members: &'a [(Name, Data)],
    range: Range<usize>,
    run: &'a ParseRun<'a>,
    keys_checked: bool,
}

impl Items for RecordItems<'_> {
    fn next(&mut self, seed: Seed<'_>) -> Result {
        let Some((key, _)) = self.members[self.range.clone()].first() else { return Ok(()) };
        let _current = key.span.enter();
        KeyParser(key).feed(seed).map_err(|error| error.at(&key.span))
    }

    fn value(&mut self, seed: Seed<'_>) -> Result {
        let index = self.range.next().ok_or_else(|| Error::new("a value was read without its key"))?;
        let (key, data) = &self.members[index];
        let parser = Parser { data, run: self.run, unchecked_key: (!self.keys_checked).then_some(key) };
        self.run.descend(index, || parser.feed(seed))
    }

    fn remaining(&self) -> Option<usize> {
        Some(self.range.len())
    }
}
