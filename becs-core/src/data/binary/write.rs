//! Rust values into bytes, noting their shape on the way.
//!
//! What is generic here is compiled for each type. It only checks that a value fits the shape so far, and leaves all
//! else to functions that are compiled once.

use std::any::type_name;
use std::collections::HashMap;

use serde::{Serialize, Serializer, ser};

use super::shape::{Child, ColumnShape, Form, ROOT, TypeIndex, TypeShape, UNTRACKED};
use super::{Readership, TypeCounts};
use crate::base::error::Error;

/// A hand-written `Serialize` may number its variants in any way.
const MOST_VARIANTS: usize = 1 << 12;

/// The type name of what a variant holds, which has none of its own.
const ANONYMOUS: &str = "";

pub(crate) struct ValueWriter {
    pub bytes: Vec<u8>,
    pub shape: ColumnShape<'static>,
    /// How many values it takes, from the first, to show all of the shape.
    pub samples: usize,
    /// The values differ in shape, so the bytes are of no use.
    pub is_irregular: bool,
    /// If it is set, and values are tagged: the types that are inside them.
    pub nested: Option<TypeCounts>,
    /// `None` while it keeps a shape.
    tagged: Option<Readership>,
    indices: HashMap<&'static str, TypeIndex>,
    count: usize,
}

impl ValueWriter {
    /// It appends to `bytes`.
    pub fn new(bytes: Vec<u8>, tagged: Option<Readership>) -> Self {
        let (samples, is_irregular, nested, indices, count) = Default::default();
        Self { bytes, shape: ColumnShape::blank(), samples, is_irregular, nested, tagged, indices, count }
    }

    #[inline]
    pub fn value<T: Serialize>(&mut self, value: &T) -> Result<(), Error> {
        self.count += 1;
        let index = if self.tagged.is_some() { UNTRACKED } else { ROOT };
        value.serialize(ValueSerializer { writer: self, index })
    }

    #[inline]
    fn note(&mut self, name: &'static str) {
        if let Some(nested) = &mut self.nested {
            nested.add(name, 1);
        }
    }

    #[inline(always)]
    fn begin(&mut self, index: TypeIndex, form: Form) {
        if self.shape.types[index as usize].form != form {
            self.begin_unknown(index, form);
        }
    }

    #[inline(never)]
    fn begin_unknown(&mut self, index: TypeIndex, form: Form) {
        match (self.tagged, form, &mut self.shape.types[index as usize].form) {
            (Some(_), Form::Newtype, _) => {}
            (Some(_), Form::Tuple | Form::Struct, _) => {
                self.bytes.extend([form as u8].into_iter().chain([0; 8]))
            }
            (Some(_), ..) => self.bytes.push(form as u8),
            (None, _, known @ Form::Unknown) if index != UNTRACKED => {
                (*known, self.samples) = (form, self.count)
            }
            (None, ..) => self.is_irregular = true,
        }
    }

    #[inline(always)]
    fn child(
        &mut self,
        parent: TypeIndex,
        position: usize,
        name: Option<&'static str>,
        type_name: &'static str,
    ) -> TypeIndex {
        match self.shape.types[parent as usize].children.get(position) {
            Some(child) if name.is_none_or(|name| std::ptr::eq(child.name, name)) => child.index,
            _ => self.unknown_child(parent, position, name, type_name),
        }
    }

    #[inline(never)]
    fn unknown_child(
        &mut self,
        parent: TypeIndex,
        position: usize,
        name: Option<&'static str>,
        type_name: &'static str,
    ) -> TypeIndex {
        if self.tagged.is_some() {
            if self.nested.is_some() {
                self.note(without_pointers(type_name));
            }
            name.into_iter().for_each(|name| self.put_counted(name.as_bytes()));
            return UNTRACKED;
        }
        let (name, next) = (name.unwrap_or_default(), self.shape.types.len() as TypeIndex);
        let TypeShape { children, is_whole, .. } = &mut self.shape.types[parent as usize];
        let known = children.get(position).filter(|child| child.index != UNTRACKED);
        if let Some(child) = known.filter(|child| child.name == name) {
            return child.index;
        }
        if known.is_some() || *is_whole || parent == UNTRACKED || position >= MOST_VARIANTS {
            self.is_irregular = true;
            return UNTRACKED;
        }
        let index =
            if type_name == ANONYMOUS { next } else { *self.indices.entry(type_name).or_insert(next) };
        children.resize(children.len().max(position + 1), Child::default());
        (children[position], self.samples) = (Child { name, index }, self.count);
        self.shape.types.extend((index == next).then(TypeShape::default));
        index
    }

    #[inline(never)]
    fn variant(
        &mut self,
        parent: TypeIndex,
        number: u32,
        name: &'static str,
        type_name: &'static str,
    ) -> ValueSerializer<'_> {
        self.begin(parent, Form::Enum);
        if self.tagged.is_none() {
            self.bytes.extend_from_slice(&number.to_le_bytes());
        }
        ValueSerializer { index: self.child(parent, number as usize, Some(name), type_name), writer: self }
    }

    /// A struct or a tuple of `len` members has ended, whose bytes began at `start`.
    #[inline(always)]
    fn end(&mut self, index: TypeIndex, start: usize, len: usize) {
        let known = &self.shape.types[index as usize];
        if !known.is_whole || known.children.len() != len {
            self.end_unknown(index, start, len);
        }
    }

    #[inline(never)]
    fn end_unknown(&mut self, index: TypeIndex, start: usize, len: usize) {
        let known = &mut self.shape.types[index as usize];
        match self.tagged {
            Some(_) => self.set_len(start, len),
            None if index != UNTRACKED && known.children.len() == len => known.is_whole = true,
            None => self.is_irregular = true,
        }
    }

    /// Fills in the length that comes just before `start`.
    fn set_len(&mut self, start: usize, len: usize) {
        self.bytes[start - size_of::<u64>()..start].copy_from_slice(&(len as u64).to_le_bytes());
    }

    fn put_counted(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(&(bytes.len() as u64).to_le_bytes());
        self.bytes.extend_from_slice(bytes);
    }
}

/// Writes one value of one of the shape's types.
struct ValueSerializer<'w> {
    writer: &'w mut ValueWriter,
    index: TypeIndex,
}

impl<'w> ValueSerializer<'w> {
    #[inline(always)]
    fn put(&mut self, form: Form, bytes: &[u8]) -> Result<(), Error> {
        self.writer.begin(self.index, form);
        self.writer.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn put_counted(self, form: Form, bytes: &[u8]) -> Result<(), Error> {
        self.writer.begin(self.index, form);
        self.writer.put_counted(bytes);
        Ok(())
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(
        &mut self,
        position: usize,
        name: Option<&'static str>,
        value: &T,
    ) -> Result<(), Error> {
        let index = self.writer.child(self.index, position, name, type_name::<T>());
        value.serialize(ValueSerializer { writer: self.writer, index })
    }

    #[inline(always)]
    fn open(mut self, form: Form, bytes: &[u8]) -> Result<Compound<'w>, Error> {
        self.put(form, bytes)?;
        Ok(Compound { start: self.writer.bytes.len(), len: 0, cursor: self })
    }
}

macro_rules! numbers {
    ($($method:ident $type:ty => $form:ident),*) => {$(
        #[inline(always)]
        fn $method(mut self, number: $type) -> Result<(), Error> {
            self.put(Form::$form, &number.to_le_bytes())
        }
    )*};
}

impl<'w> Serializer for ValueSerializer<'w> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'w>;
    type SerializeTuple = Compound<'w>;
    type SerializeTupleStruct = Compound<'w>;
    type SerializeTupleVariant = Compound<'w>;
    type SerializeMap = Compound<'w>;
    type SerializeStruct = Compound<'w>;
    type SerializeStructVariant = Compound<'w>;

    numbers!(serialize_i8 i8 => I8, serialize_i16 i16 => I16, serialize_i32 i32 => I32, serialize_i64 i64 => I64);
    numbers!(serialize_u8 u8 => U8, serialize_u16 u16 => U16, serialize_u32 u32 => U32, serialize_u64 u64 => U64);
    numbers!(serialize_i128 i128 => I128, serialize_u128 u128 => U128, serialize_f32 f32 => F32, serialize_f64 f64 => F64);

    #[inline]
    fn serialize_bool(mut self, value: bool) -> Result<(), Error> {
        self.put(Form::Bool, &[value.into()])
    }

    fn serialize_char(mut self, value: char) -> Result<(), Error> {
        self.put(Form::Char, value.encode_utf8(&mut [0; 4]).as_bytes())
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.put_counted(Form::Text, text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Error> {
        self.put_counted(Form::Bytes, bytes)
    }

    fn serialize_none(mut self) -> Result<(), Error> {
        self.put(Form::Option, &[0])
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result<(), Error> {
        self.put(Form::Option, &[1])?;
        self.child(0, None, value)
    }

    fn serialize_unit(mut self) -> Result<(), Error> {
        self.put(Form::Unit, &[])
    }

    fn serialize_unit_struct(self, kind: &'static str) -> Result<(), Error> {
        self.writer.note(kind);
        self.serialize_unit()
    }

    fn serialize_unit_variant(
        self,
        kind: &'static str,
        number: u32,
        name: &'static str,
    ) -> Result<(), Error> {
        self.writer.note(kind);
        self.writer.variant(self.index, number, name, ANONYMOUS).serialize_unit()
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        kind: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.writer.note(kind);
        self.writer.begin(self.index, Form::Newtype);
        self.child(0, None, value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        kind: &'static str,
        number: u32,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.writer.note(kind);
        value.serialize(self.writer.variant(self.index, number, name, type_name::<T>()))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'w>, Error> {
        self.open(Form::List, &[0; size_of::<u64>()])
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'w>, Error> {
        self.open(Form::Table, &[0; size_of::<u64>()])
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Compound<'w>, Error> {
        self.open(Form::Tuple, &[])
    }

    #[inline]
    fn serialize_tuple_struct(self, kind: &'static str, _: usize) -> Result<Compound<'w>, Error> {
        self.writer.note(kind);
        self.open(Form::Tuple, &[])
    }

    #[inline]
    fn serialize_struct(self, kind: &'static str, _: usize) -> Result<Compound<'w>, Error> {
        self.writer.note(kind);
        self.open(Form::Struct, &[])
    }

    fn serialize_tuple_variant(
        self,
        kind: &'static str,
        number: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'w>, Error> {
        self.writer.note(kind);
        self.writer.variant(self.index, number, name, ANONYMOUS).open(Form::Tuple, &[])
    }

    fn serialize_struct_variant(
        self,
        kind: &'static str,
        number: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'w>, Error> {
        self.writer.note(kind);
        self.writer.variant(self.index, number, name, ANONYMOUS).open(Form::Struct, &[])
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.writer.tagged == Some(Readership::People)
    }
}

/// A list, a table, a tuple or a struct that is being written.
struct Compound<'w> {
    cursor: ValueSerializer<'w>,
    start: usize,
    len: usize,
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($name:ident)?)),*) => {$(
        impl ser::$trait for Compound<'_> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Error> {
                self.len += 1;
                self.cursor.child(self.len - 1, None$(.or(Some($name)))?, value)
            }

            #[inline]
            fn end(self) -> Result<(), Error> {
                self.cursor.writer.end(self.cursor.index, self.start, self.len);
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeTuple::serialize_element(), SerializeTupleStruct::serialize_field(), SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name), SerializeStructVariant::serialize_field(name)
}

impl ser::SerializeSeq for Compound<'_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.len += 1;
        self.cursor.child(0, None, value)
    }

    fn end(self) -> Result<(), Error> {
        self.cursor.writer.set_len(self.start, self.len);
        Ok(())
    }
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        ser::SerializeSeq::serialize_element(self, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.cursor.child(1, None, value)
    }

    fn end(self) -> Result<(), Error> {
        ser::SerializeSeq::end(self)
    }
}

/// serde writes `&T`, `Box<T>` and their like as a `T`.
fn without_pointers(type_name: &str) -> &str {
    let inner = match type_name.split_once('<') {
        _ if type_name.starts_with('&') => type_name.strip_prefix('&'),
        Some((outer, rest)) if ["::Box", "::Rc", "::Arc"].iter().any(|pointer| outer.ends_with(pointer)) => {
            rest.strip_suffix('>')
        }
        _ => None,
    };
    inner.map_or(type_name, without_pointers)
}
