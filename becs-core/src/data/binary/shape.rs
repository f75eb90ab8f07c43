//! The layout that the values of a column have in common.

use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};

macro_rules! forms {
    ($($form:ident)*) => {
        /// What a value is to serde. Saves hold these by number, so new ones go last.
        #[derive(Clone, Copy, Default, PartialEq)]
        pub(super) enum Form {
            #[default]
            Unknown,
            $($form,)*
        }

        impl Form {
            pub fn from_byte(byte: u8) -> Result<Self, Error> {
                let form = [Self::Unknown, $(Self::$form),*].get(usize::from(byte)).copied();
                form.ok_or_else(|| Error::new("a value is of no known kind"))
            }
        }
    };
}

forms! {
    Unit Bool I8 I16 I32 I64 I128 U8 U16 U32 U64 U128 F32 F64 Char Text Bytes
    Option Newtype List Table Tuple Struct Enum
}

/// A position in [`ColumnShape::types`].
pub(super) type TypeIndex = u32;

/// It stays blank, and stands for any type whose layout is not being noted.
pub(super) const UNTRACKED: TypeIndex = 0;
pub(super) const ROOT: TypeIndex = 1;

/// It has only what some value has: neither a variant that none uses, nor the items of lists that are all empty.
#[derive(PartialEq)]
pub(crate) struct ColumnShape<'a> {
    /// Each Rust type is here once, so a recursive one has an end.
    pub(super) types: Vec<TypeShape<'a>>,
}

#[derive(Default, PartialEq)]
pub(super) struct TypeShape<'a> {
    pub form: Form,
    /// Members in order, variants by their number, a table's key and value, or the one type that is inside.
    pub children: Vec<Child<'a>>,
    /// Whether `children` has all of a struct's or a tuple's.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Child<'a> {
    pub name: &'a str,
    pub index: TypeIndex,
}

impl<'a> ColumnShape<'a> {
    pub(super) fn blank() -> Self {
        Self { types: vec![TypeShape::default(), TypeShape::default()] }
    }

    pub fn write(&self, out: &mut Writer) -> Result<(), Error> {
        out.list(&self.types, |out, TypeShape { form, children, is_whole }| {
            out.put(&(*form as u8, is_whole))?;
            out.put_list(children.iter().map(|child| (child.name, child.index)))
        })
    }

    pub fn read(input: &mut Reader<'a>) -> Result<Self, Error> {
        let types = input.list(|input| {
            let (form, is_whole) = input.get()?;
            let children = input.list(|input| Ok(Child { name: input.text()?, index: input.get()? }))?;
            Ok(TypeShape { form: Form::from_byte(form)?, children, is_whole })
        })?;
        Ok(Self { types })
    }
}
