//! What saves need of a type that they do not know. Each function handles a whole column.

use std::any::Any;

use hecs::ColumnBatchBuilder;

use super::packing::{pack_fixed, unpack_fixed};
use super::{Args, Packer};
use super::{Codec, DeclaredMember, DeclaredType, RustComponent, RustEvent, RustResource};
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::base::wire::{Reader, Writer};
use crate::data::{Erased, typed};
use crate::storage::{AnySlice, PackedColumn};
use crate::storage::{Datum, Payload};

#[derive(Clone, Copy)]
pub(crate) struct ComponentStorage {
    pub pack: fn(&Packer<'_>, AnySlice<'_>, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Packer<'_>, &mut Reader<'_>, usize, &ColumnBatchBuilder) -> Result<(), Error>,
}

impl ComponentStorage {
    pub const fn of<T: Args>() -> Self {
        fn pack<T: Args>(packer: &Packer<'_>, column: AnySlice<'_>, out: &mut Writer) -> Result<(), Error> {
            packer.pack::<T>(column.typed(), out)
        }

        fn unpack<T: Args>(
            packer: &Packer<'_>,
            input: &mut Reader<'_>,
            count: usize,
            batch: &ColumnBatchBuilder,
        ) -> Result<(), Error> {
            let mut writer = batch.writer::<T>().expect("the type was declared");
            packer.unpack(input, count, |value| _ = writer.push(value))
        }

        Self { pack: pack::<T>, unpack: unpack::<T> }
    }
}

/// For a resource or an event.
#[derive(Clone, Copy)]
pub(crate) struct ValueStorage {
    pub pack: fn(&Packer<'_>, &dyn Any, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Packer<'_>, &mut Reader<'_>) -> Result<Erased, Error>,
}

impl ValueStorage {
    pub const fn of<T: Args>() -> Self {
        fn pack<T: Args>(packer: &Packer<'_>, value: &dyn Any, out: &mut Writer) -> Result<(), Error> {
            packer.pack(std::slice::from_ref(typed::<T>(value)), out)
        }

        fn unpack<T: Args>(packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Erased, Error> {
            Ok(Box::new(packer.unpack_one::<T>(input)?))
        }

        Self { pack: pack::<T>, unpack: unpack::<T> }
    }
}

/// For a column of nodes' state.
#[derive(Clone, Copy)]
pub struct CellStorage {
    pub(crate) pack: fn(&Packer<'_>, &PackedColumn, &mut Writer) -> Result<(), Error>,
    pub(crate) unpack: fn(&Packer<'_>, &mut Reader<'_>, u32) -> Result<PackedColumn, Error>,
}

impl CellStorage {
    /// For a type of ours, which has neither versions nor a shape.
    pub(crate) const fn fixed<T: Args + Copy>() -> Self {
        Self {
            pack: |_, column, out| pack_fixed((0..column.len()).map(|row| column.get::<T>(row)), out),
            unpack: |_, input, count| {
                let mut column = PackedColumn::new::<T>();
                unpack_fixed(input, count, |value: T| column.push(value))?;
                Ok(column)
            },
        }
    }

    pub(crate) const fn of<T: Args + Copy>() -> Self {
        Self {
            pack: |packer, column, out| {
                let mut values = Vec::with_capacity(column.len() as usize);
                for row in 0..column.len() {
                    values.push(column.get::<T>(row));
                }
                packer.pack(&values, out)
            },
            unpack: |packer, input, count| {
                let mut column = PackedColumn::new::<T>();
                packer.unpack(input, count as usize, |value: T| column.push(value))?;
                Ok(column)
            },
        }
    }
}

impl Codec<RustComponent> {
    pub fn pack(&self, packer: &Packer<'_>, column: AnySlice<'_>, out: &mut Writer) -> Result<(), Error> {
        match self {
            Self::Rust(rust) => (rust.storage.pack)(packer, column, out),
            Self::Declared(declared) => declared.pack(declared.slot.rows(column), out),
        }
    }

    pub fn unpack(
        &self,
        packer: &Packer<'_>,
        input: &mut Reader<'_>,
        count: usize,
        batch: &ColumnBatchBuilder,
    ) -> Result<(), Error> {
        let declared = match self {
            Self::Rust(rust) => return (rust.storage.unpack)(packer, input, count, batch),
            Self::Declared(declared) => declared,
        };
        let mut column = declared.slot.stored.new_copy().expect("a slot can be cloned");
        column.take(declared.slot.column(&declared.unpack(input, count)?));
        column.fill(batch, &Vec::from_iter(0..count as u32));
        Ok(())
    }
}

impl Codec<RustResource> {
    pub fn pack(&self, packer: &Packer<'_>, value: &dyn Any, out: &mut Writer) -> Result<(), Error> {
        match self {
            Self::Rust(rust) => (rust.storage.pack)(packer, value, out),
            Self::Declared(declared) => declared.pack([declared.slot.words(value)].into_iter(), out),
        }
    }

    pub fn unpack(&self, packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Erased, Error> {
        match self {
            Self::Rust(rust) => (rust.storage.unpack)(packer, input),
            Self::Declared(declared) => declared.unpack(input, 1).map(|words| declared.slot.boxed(&words)),
        }
    }
}

impl Codec<RustEvent> {
    /// Writes whether the payload is of this type, and then its value.
    pub fn pack(&self, packer: &Packer<'_>, payload: &Payload, out: &mut Writer) -> Result<(), Error> {
        match self {
            Self::Rust(rust) => {
                let value = (rust.from_payload)(payload);
                out.put(&value.is_some())?;
                value.map_or(Ok(()), |value| (rust.storage.pack)(packer, &*value, out))
            }
            Self::Declared(declared) => {
                let words = declared.words_of(payload);
                out.put(&words.is_some())?;
                words.map_or(Ok(()), |words| declared.pack([&words[..]].into_iter(), out))
            }
        }
    }

    /// Reads the value.
    pub fn unpack(&self, packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Payload, Error> {
        match self {
            Self::Rust(rust) => (rust.storage.unpack)(packer, input).map(rust.to_payload),
            Self::Declared(declared) => {
                declared.unpack(input, 1).map(|words| Payload::of_words(declared.slot, &words))
            }
        }
    }
}

impl DeclaredType {
    /// The members' names, and then each row's values.
    fn pack<'w>(&self, mut rows: impl Iterator<Item = &'w [u64]>, out: &mut Writer) -> Result<(), Error> {
        out.put_list(self.members.iter().map(|member| member.name))?;
        rows.try_for_each(|words| self.values(words).try_for_each(|value| out.put(&value)))
    }

    /// A save has its own declarations, so they differ only if a migration of its scenes has changed them.
    fn unpack(&self, input: &mut Reader<'_>, count: usize) -> Result<Vec<u64>, Error> {
        let members = input.list(|input| {
            let name = input.text()?;
            let gone = || Error::new(format!("the member `{}` is gone", shortened(name)));
            self.members.iter().find(|member| member.name == name).ok_or_else(gone)
        })?;
        let mut words = Vec::new();
        for start in (0..count).map(|row| row * self.default.len()) {
            words.extend(&self.default);
            for DeclaredMember { name, ty, layout } in &members {
                let value = input.get::<Datum>()?;
                if !ty.kind().accepts(value.kind()) {
                    return Err(Error::new(format!("`{name}` holds {ty}, not {}", value.kind())));
                }
                layout.write_words(&mut words[start..], value);
            }
        }
        Ok(words)
    }
}
