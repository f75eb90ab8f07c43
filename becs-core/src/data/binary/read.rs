//! Bytes into Rust values, matching members and variants by name.

use super::{Encounters, TypeCounts};
use crate::data::erased::KeyList;
use std::any::Any;
use std::cell::{Cell, RefCell};

use serde::Deserializer;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::shape::{Child, ColumnShape, Form, ROOT, TypeIndex, TypeShape};
use super::{Readership, ValueWriter};
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::base::wire::Reader;
use crate::data::erased::{DynDeserializer, DynVisitor, Items, Offer, Request, Seed, Supplier};
use crate::data::key::KeyParser;
use crate::data::migration::{Migration, Outdated};
use crate::data::{Erased, ValueType};

type Result<T = ()> = std::result::Result<T, Error>;

const MAX_DEPTH: u32 = 256;

/// Some values take no bytes, so a forged shape could describe any number of them.
const STEPS_PER_BYTE: usize = 64;
const FREE_STEPS: usize = 1 << 20;

pub(crate) struct ValueReader<'a> {
    input: Cell<Reader<'a>>,
    /// Without one, the values are tagged.
    shape: Option<&'a ColumnShape<'a>>,
    readership: Readership,
    outdated: &'a Outdated,
    met: RefCell<Encounters>,
    /// A migration's old type is being read again, without regard to its members' names.
    by_position: Cell<bool>,
    steps_left: Cell<usize>,
    /// The innermost type that has refused a value.
    culprit: Cell<Option<&'static str>>,
}

impl<'a> ValueReader<'a> {
    pub fn new(
        input: Reader<'a>,
        count: usize,
        shape: Option<&'a ColumnShape<'a>>,
        readership: Readership,
        outdated: &'a Outdated,
    ) -> Self {
        let steps = (input.0.len() + count).saturating_mul(STEPS_PER_BYTE).saturating_add(FREE_STEPS);
        let (met, by_position, culprit) = Default::default();
        Self {
            input: input.into(),
            shape,
            readership,
            outdated,
            met,
            by_position,
            steps_left: steps.into(),
            culprit,
        }
    }

    pub fn read(&self, value_type: ValueType) -> Result<Erased> {
        value_type.read(DynDeserializer(&self.root(value_type))).map_err(|error| self.blame(error))
    }

    /// Reads a value of an earlier version of the type.
    pub fn migrate(&self, value_type: ValueType, migration: &Migration) -> Result<Box<dyn Any>> {
        self.root(value_type).migrate(migration).map_err(|error| self.blame(error))
    }

    /// How many bytes are left, and what was met.
    pub fn finish(self) -> (usize, Encounters) {
        (self.input.get().0.len(), self.met.into_inner())
    }

    fn root(&self, value_type: ValueType) -> SavedValue<'_, 'a> {
        SavedValue {
            reader: self,
            index: ROOT,
            depth: 0,
            name: "",
            settled: (value_type.name)(),
            is_skipped: false,
        }
    }

    fn blame(&self, error: Error) -> Error {
        match self.culprit.take() {
            Some(name) => error.context(format!("in `{name}`")),
            None => error,
        }
    }

    fn take<T>(&self, read: impl FnOnce(&mut Reader<'a>) -> Result<T>) -> Result<T> {
        let mut input = self.input.get();
        read(&mut input).inspect(|_| self.input.set(input))
    }

    fn get<T: DeserializeOwned>(&self) -> Result<T> {
        self.take(Reader::get)
    }
}

/// The next value in the input.
#[derive(Clone, Copy)]
struct SavedValue<'r, 'a> {
    reader: &'r ValueReader<'a>,
    index: TypeIndex,
    depth: u32,
    /// If it is a member of a struct.
    name: &'a str,
    /// The type whose version has been dealt with for this value.
    settled: &'static str,
    is_skipped: bool,
}

impl<'r, 'a> SavedValue<'r, 'a> {
    fn shape(self) -> Result<Option<&'a TypeShape<'a>>> {
        self.reader.shape.map(|shape| shape.types.get(self.index as usize).ok_or_else(malformed)).transpose()
    }

    fn child(self, position: usize) -> Result<Self> {
        let Child { name, index } = match self.shape()? {
            Some(shape) => *shape.children.get(position).ok_or_else(malformed)?,
            None => Child::default(),
        };
        if self.depth == MAX_DEPTH {
            return Err(Error::new(format!("values are nested more than {MAX_DEPTH} deep")));
        }
        Ok(Self { index, name, depth: self.depth + 1, settled: "", ..self })
    }

    /// A member or a variant.
    fn named_child(self, position: usize) -> Result<Self> {
        let child = self.child(position)?;
        Ok(if self.reader.shape.is_some() {
            child
        } else {
            Self { name: self.reader.take(Reader::text)?, ..child }
        })
    }

    /// The value that is inside any newtypes, and its form. It takes nothing from the input.
    fn peek(self) -> Result<(Self, Form)> {
        match self.shape()? {
            Some(TypeShape { form: Form::Newtype, .. }) => self.child(0)?.peek(),
            Some(shape) => Ok((self, shape.form)),
            None => Ok((self, Form::from_byte(self.reader.input.get().get()?)?)),
        }
    }

    fn migrate(self, migration: &Migration) -> Result<Box<dyn Any>> {
        let (reader, start) = (self.reader, self.reader.input.get());
        let old = (migration.read)(DynDeserializer(&self)).or_else(|error| {
            // The old type need not have the old names, if it has the same kinds of value in the same order.
            if reader.shape.is_none() || reader.by_position.replace(true) {
                return Err(error);
            }
            reader.input.set(start);
            let old = (migration.read)(DynDeserializer(&self));
            reader.by_position.set(false);
            old.map_err(|_| error).inspect(|_| reader.culprit.set(None))
        })?;
        Ok((migration.convert)(old))
    }

    fn skip(self) -> Result {
        DynDeserializer(&Self { is_skipped: true, ..self }).deserialize_any(IgnoredAny).map(drop)
    }

    /// The visitor cannot be handed a finished value, so that is written and read once more.
    fn offer_migrated(self, migration: &Migration, request: Request, visitor: &mut dyn DynVisitor) -> Result {
        let mut writer = ValueWriter::new(Vec::new(), Some(self.reader.readership));
        writer.nested = Some(TypeCounts::default());
        let earlier = std::mem::take(&mut self.reader.met.borrow_mut().types);
        (migration.write)(&*self.migrate(migration)?, &mut writer)?;
        self.reader.met.borrow_mut().types = earlier;
        // What the migration has made is up to date.
        let made = writer.nested.take().unwrap_or_default();
        made.0.into_iter().for_each(|(name, count)| self.reader.met.borrow_mut().types.add(name, count));
        let outdated = Outdated::default();
        let reader = ValueReader::new(Reader(&writer.bytes), 1, None, self.reader.readership, &outdated);
        SavedValue { reader: &reader, index: ROOT, depth: 0, name: "", settled: "", is_skipped: false }
            .offer(request, visitor)
    }

    /// Offers a struct or a tuple as whichever of the two is asked for, or else as its only member.
    fn offer_by_position(
        self,
        members: &[Child<'_>],
        request: Request,
        visitor: &mut dyn DynVisitor,
    ) -> Option<Result> {
        let is_moved = |keys: KeyList| {
            members.iter().zip(keys).any(|(member, key)| member.name != *key && keys.contains(&member.name))
        };
        let mut items = SavedItems {
            parent: self,
            form: Form::Tuple,
            len: members.len(),
            done: 0,
            value: None,
            keys: &[],
        };
        match request {
            Request::Tuple(_, len) if len == members.len() => Some(visitor.visit(Offer::List(&mut items))),
            Request::Struct(_, keys) if keys.len() == members.len() && !is_moved(keys) => {
                Some(visitor.visit(Offer::Record(&mut SavedItems { form: Form::Struct, keys, ..items })))
            }
            _ => (members.len() == 1).then(|| self.child(0)?.supply(request, visitor)),
        }
    }

    fn offer(self, request: Request, visitor: &mut dyn DynVisitor) -> Result {
        let reader = self.reader;
        reader.steps_left.set(reader.steps_left.get().checked_sub(1).ok_or_else(malformed)?);
        let (this, form) = self.peek()?;
        if matches!(request, Request::Any) {
            reader.met.borrow_mut().has_buffered = true;
        }
        match request {
            Request::Ignored if self.is_skipped => {
                return self.skip().and_then(|()| visitor.visit(Offer::Unit));
            }
            Request::Ignored => {
                return Err(Error::new(format!("the member `{}` is gone", shortened(self.name))));
            }
            Request::Newtype(_) => return visitor.visit(Offer::Newtype(&Self { settled: "", ..this })),
            Request::Option if form != Form::Option => return visitor.visit(Offer::Some(&this)),
            _ if reader.shape.is_none() => _ = reader.get::<u8>()?,
            _ => {}
        }
        let integer = |number: i128| match request {
            Request::F32 | Request::F64 if number as f64 as i128 == number => float(number as f64, request),
            _ => Ok(Offer::Integer(number)),
        };
        let offer = match form {
            Form::Unit if matches!(request, Request::Struct(..)) => {
                return this.offer_items(Form::Struct, 0, visitor);
            }
            Form::Unit => Offer::Unit,
            Form::Bool => Offer::Bool(reader.get()?),
            Form::I8 => integer(reader.get::<i8>()?.into())?,
            Form::I16 => integer(reader.get::<i16>()?.into())?,
            Form::I32 => integer(reader.get::<i32>()?.into())?,
            Form::I64 => integer(reader.get::<i64>()?.into())?,
            Form::I128 => Offer::Integer(reader.get()?),
            Form::U8 => integer(reader.get::<u8>()?.into())?,
            Form::U16 => integer(reader.get::<u16>()?.into())?,
            Form::U32 => integer(reader.get::<u32>()?.into())?,
            Form::U64 => integer(reader.get::<u64>()?.into())?,
            Form::U128 => reader
                .get()
                .map(|number: u128| number.try_into().map_or(Offer::Unsigned(number), Offer::Integer))?,
            Form::F32 if matches!(request, Request::F32) => Offer::F32(reader.get()?),
            Form::F32 => Offer::F64(reader.get::<f32>()?.into()),
            Form::F64 => float(reader.get()?, request)?,
            Form::Char => return visitor.visit(Offer::Text(reader.get::<char>()?.encode_utf8(&mut [0; 4]))),
            Form::Text => Offer::Text(reader.take(Reader::text)?),
            Form::Bytes => Offer::Bytes(reader.take(Reader::section)?.0),
            Form::Option if reader.get()? => return visitor.visit(Offer::Some(&this.child(0)?)),
            Form::Option => Offer::None,
            Form::List | Form::Table | Form::Tuple | Form::Struct => {
                let members = this.shape()?.filter(|_| matches!(form, Form::Tuple | Form::Struct));
                let unnamed = members.filter(|_| reader.by_position.get());
                if let Some(offered) =
                    unnamed.and_then(|shape| this.offer_by_position(&shape.children, request, visitor))
                {
                    return offered;
                }
                let len = members.map_or_else(|| reader.get(), |shape| Ok(shape.children.len()))?;
                return this.offer_items(form, len, visitor);
            }
            Form::Enum => return this.offer_variant(request, visitor),
            Form::Unknown | Form::Newtype => return Err(malformed()),
        };
        visitor.visit(offer)
    }

    fn offer_items(self, form: Form, len: usize, visitor: &mut dyn DynVisitor) -> Result {
        let mut items = SavedItems { parent: self, form, len, done: 0, value: None, keys: &[] };
        visitor.visit(match form {
            Form::Table | Form::Struct => Offer::Record(&mut items),
            _ => Offer::List(&mut items),
        })?;
        match items.done {
            done if done < len => Err(Error::new(format!("it has room for {done} of the {len} items"))),
            _ => Ok(()),
        }
    }

    fn offer_variant(self, request: Request, visitor: &mut dyn DynVisitor) -> Result {
        let number = if self.reader.shape.is_some() { self.reader.get::<u32>()? } else { 0 };
        let content = self.named_child(number as usize)?;
        match request {
            Request::Enum(..) => {
                visitor.visit(Offer::Variant { name: &KeyParser(content.name), content: &content })
            }
            // This is how serde's buffer keeps a variant.
            _ if content.peek()?.1 == Form::Unit => {
                content.skip().and_then(|()| visitor.visit(Offer::Text(content.name)))
            }
            _ => {
                let mut only = SavedItems {
                    parent: self,
                    form: Form::Enum,
                    len: 1,
                    done: 0,
                    value: Some(content),
                    keys: &[],
                };
                visitor.visit(Offer::Record(&mut only))
            }
        }
    }
}

impl Supplier for SavedValue<'_, '_> {
    fn supply(&self, request: Request, visitor: &mut dyn DynVisitor) -> Result {
        let Some(name) = request.type_name() else { return self.offer(request, visitor) };
        let (reader, [_, type_name]) = (self.reader, visitor.type_names());
        let offered = match reader.outdated.migration(type_name).filter(|_| type_name != self.settled) {
            None => {
                if !reader.outdated.0.is_empty() {
                    [name, type_name].into_iter().for_each(|name| reader.met.borrow_mut().types.add(name, 1));
                }
                self.offer(request, visitor)
            }
            Some(migration) => {
                reader.met.borrow_mut().migrations += 1;
                reader.met.borrow_mut().types.add(type_name, 1);
                migration.and_then(|migration| {
                    Self { settled: type_name, ..*self }.offer_migrated(migration, request, visitor)
                })
            }
        };
        offered.inspect_err(|_| reader.culprit.set(reader.culprit.get().or(Some(name))))
    }

    fn feed(&self, seed: Seed<'_>) -> Result {
        seed(DynDeserializer(self))
    }

    fn is_human_readable(&self) -> bool {
        self.reader.readership == Readership::People
    }
}

struct SavedItems<'r, 'a> {
    parent: SavedValue<'r, 'a>,
    form: Form,
    len: usize,
    done: usize,
    /// What goes with the last key.
    value: Option<SavedValue<'r, 'a>>,
    /// Names to offer in place of the members' own.
    keys: KeyList,
}

impl Items for SavedItems<'_, '_> {
    fn next(&mut self, seed: Seed<'_>) -> Result {
        if self.done == self.len {
            return Ok(());
        }
        self.done += 1;
        match self.form {
            Form::List => return self.parent.child(0)?.feed(seed),
            Form::Tuple => return self.parent.child(self.done - 1)?.feed(seed),
            Form::Table => {
                self.value = Some(self.parent.child(1)?);
                return self.parent.child(0)?.feed(seed);
            }
            Form::Struct => self.value = Some(self.parent.named_child(self.done - 1)?),
            _ => {}
        }
        let saved = self.value.ok_or_else(malformed)?.name;
        KeyParser(self.keys.get(self.done - 1).unwrap_or(&saved)).feed(seed)
    }

    fn value(&mut self, seed: Seed<'_>) -> Result {
        self.value.take().ok_or_else(malformed)?.feed(seed)
    }

    fn remaining(&self) -> Option<usize> {
        Some(self.len - self.done)
    }
}

fn float<'o>(number: f64, request: Request) -> Result<Offer<'o>> {
    match request {
        Request::F32 if f64::from(number as f32) == number || number.is_nan() => {
            Ok(Offer::F32(number as f32))
        }
        Request::F32 => Err(Error::new(format!("a 32-bit number cannot hold {number:?} exactly"))),
        _ => Ok(Offer::F64(number)),
    }
}

fn malformed() -> Error {
    Error::new("a value does not fit the shape that it was saved with")
}
