//! What saves need of a type that they do not know. Each function handles a whole column.

use std::any::Any;

use hecs::ColumnBatchBuilder;

use super::packing::{pack_fixed, unpack_fixed};
use super::{Args, Packer};
use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::data::{Erased, typed};
use crate::storage::{AnySlice, PackedColumn};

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
