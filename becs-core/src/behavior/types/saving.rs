//! What saves need of a type that they do not know. Each function handles a whole column.

use std::any::Any;

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType};

use super::Args;
use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::behavior::registry::Registry;
use crate::storage::{Erased, Payload, Words};

#[derive(Clone)]
pub(crate) struct ComponentStorage {
    pub declare: fn(&mut ColumnBatchType),
    pub pack: fn(&Registry, &Archetype, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Registry, &mut Reader<'_>, usize, &ColumnBatchBuilder) -> Result<(), Error>,
}

impl ComponentStorage {
    pub fn of<T: Args>() -> Self {
        Self {
            declare: |types| _ = types.add::<T>(),
            pack: |registry, archetype, out| {
                registry.pack::<T>(archetype.get::<&T>().expect("the archetype has it").iter(), out)
            },
            unpack: |registry, input, count, batch| {
                let mut writer = batch.writer::<T>().expect("the type was declared");
                registry.unpack(input, count, |value| _ = writer.push(value))
            },
        }
    }
}

#[derive(Clone)]
pub(crate) struct ResourceStorage {
    pub pack: fn(&Registry, &dyn Any, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Registry, &mut Reader<'_>) -> Result<Erased, Error>,
}

impl ResourceStorage {
    pub fn of<T: Args>() -> Self {
        Self {
            pack: |registry, value, out| registry.pack::<T>(value.downcast_ref::<T>().into_iter(), out),
            unpack: |registry, input| Ok(Box::new(registry.unpack_one::<T>(input)?)),
        }
    }
}

#[derive(Clone)]
pub(crate) struct EventStorage {
    /// Whether a payload is of this type. An event that is sent by name alone has none.
    pub holds: fn(&Payload) -> bool,
    pub pack: fn(&Registry, &Payload, &mut Writer) -> Result<(), Error>,
    pub unpack: fn(&Registry, &mut Reader<'_>) -> Result<Payload, Error>,
}

impl EventStorage {
    pub fn of<T: Args + Copy>() -> Self {
        Self {
            holds: |payload| payload.get::<T>().is_some(),
            pack: |registry, payload, out| registry.pack::<T>(payload.get::<T>().into_iter(), out),
            unpack: |registry, input| registry.unpack_one::<T>(input).map(Payload::new),
        }
    }
}

/// For a column of so many values, packed in words.
#[derive(Clone, Copy)]
pub struct WordStorage {
    pub(crate) pack: fn(&Registry, &Words, u32, &mut Writer) -> Result<(), Error>,
    pub(crate) unpack: fn(&Registry, &mut Reader<'_>, u32) -> Result<Words, Error>,
}

impl WordStorage {
    pub(crate) fn of<T: Args + Copy>() -> Self {
        Self {
            pack: |registry, words, count, out| {
                registry.pack::<T>((0..count).map(|row| words.read::<T>(row * Words::count::<T>())), out)
            },
            unpack: |registry, input, count| {
                let mut words = Words::default();
                registry.unpack(input, count as usize, |value: T| {
                    let at = words.grow(Words::count::<T>());
                    words.write(at, value);
                })?;
                Ok(words)
            },
        }
    }
}
