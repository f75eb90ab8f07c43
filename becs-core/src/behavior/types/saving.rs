//! What saves need of a type that they do not know. Each function handles a whole column.

use std::any::Any;

use hecs::ColumnBatchBuilder;

use super::{Args, Types};
use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::data::{Erased, typed};
use crate::storage::{AnySlice, PackedColumn};

#[derive(Clone, Copy)]
pub(crate) struct ComponentStorage {
    pub pack: fn(&Types, AnySlice<'_>, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Types, &mut Reader<'_>, usize, &ColumnBatchBuilder) -> Result<(), Error>,
}

impl ComponentStorage {
    pub const fn of<T: Args>() -> Self {
        fn pack<T: Args>(types: &Types, column: AnySlice<'_>, out: &mut Writer) -> Result<(), Error> {
            types.pack::<T>(column.typed(), out)
        }

        fn unpack<T: Args>(
            types: &Types,
            input: &mut Reader<'_>,
            count: usize,
            batch: &ColumnBatchBuilder,
        ) -> Result<(), Error> {
            let mut writer = batch.writer::<T>().expect("the type was declared");
            types.unpack(input, count, |value| _ = writer.push(value))
        }

        Self { pack: pack::<T>, unpack: unpack::<T> }
    }
}

/// For a resource or an event.
#[derive(Clone, Copy)]
pub(crate) struct ValueStorage {
    pub pack: fn(&Types, &dyn Any, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Types, &mut Reader<'_>) -> Result<Erased, Error>,
}

impl ValueStorage {
    pub const fn of<T: Args>() -> Self {
        fn pack<T: Args>(types: &Types, value: &dyn Any, out: &mut Writer) -> Result<(), Error> {
            types.pack(std::slice::from_ref(typed::<T>(value)), out)
        }

        fn unpack<T: Args>(types: &Types, input: &mut Reader<'_>) -> Result<Erased, Error> {
            Ok(Box::new(types.unpack_one::<T>(input)?))
        }

        Self { pack: pack::<T>, unpack: unpack::<T> }
    }
}

/// For a column of nodes' state.
#[derive(Clone, Copy)]
pub struct CellStorage {
    pub(crate) pack: fn(&Types, &PackedColumn, &mut Writer) -> Result<(), Error>,
    pub(crate) unpack: fn(&Types, &mut Reader<'_>, u32) -> Result<PackedColumn, Error>,
}

impl CellStorage {
    pub(crate) const fn of<T: Args + Copy>() -> Self {
        Self {
            pack: |types, column, out| {
                let mut values = Vec::with_capacity(column.len() as usize);
                for row in 0..column.len() {
                    values.push(column.get::<T>(row));
                }
                types.pack(&values, out)
            },
            unpack: |types, input, count| {
                let mut column = PackedColumn::new::<T>();
                types.unpack(input, count as usize, |value: T| column.push(value))?;
                Ok(column)
            },
        }
    }
}
