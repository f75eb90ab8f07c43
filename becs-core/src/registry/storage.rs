//! What snapshots and saves need of a type that they do not know. Each function handles a whole column.

use std::any::{Any, TypeId};

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component};

use super::Registry;
use crate::behavior::Args;
use crate::error::LoadError;
use crate::raw::{Payload, Words};
use crate::wire::{Reader, Writer};

/// A value of any type that threads can share.
pub(crate) type Erased = Box<dyn Any + Send + Sync>;

/// A copy of one component's column.
pub(crate) trait ColumnCopy: Send + Sync {
    fn take(&mut self, archetype: &Archetype);
    /// Overwrites the rows that both have.
    fn put_back(&self, archetype: &Archetype);
    fn declare(&self, types: &mut ColumnBatchType);
    fn fill(&self, batch: &ColumnBatchBuilder, rows: &[u32]);
}

impl<T: Component + Clone> ColumnCopy for Vec<T> {
    fn take(&mut self, archetype: &Archetype) {
        if let Some(column) = archetype.get::<&T>() {
            column[..].clone_into(self);
        }
    }

    fn put_back(&self, archetype: &Archetype) {
        if let Some(mut column) = archetype.get::<&mut T>() {
            let len = column.len().min(self.len());
            column[..len].clone_from_slice(&self[..len]);
        }
    }

    fn declare(&self, types: &mut ColumnBatchType) {
        types.add::<T>();
    }

    fn fill(&self, batch: &ColumnBatchBuilder, rows: &[u32]) {
        let mut writer = batch.writer::<T>().expect("the type was declared");
        rows.iter().for_each(|&row| _ = writer.push(self[row as usize].clone()));
    }
}

/// A batch of `len` rows, in which one column is already filled with `blank`.
pub(crate) fn batch_with<T: Component + Clone>(
    blank: T,
    mut types: ColumnBatchType,
    len: u32,
) -> ColumnBatchBuilder {
    types.add::<T>();
    let batch = types.into_batch(len);
    let mut writer = batch.writer::<T>().expect("the type was added");
    while writer.push(blank.clone()).is_ok() {}
    drop(writer);
    batch
}

#[derive(Clone)]
pub(crate) struct ComponentStorage {
    pub declare: fn(&mut ColumnBatchType),
    pub pack: fn(&Registry, &Archetype, &mut Writer) -> Result<(), LoadError>,
    pub unpack: fn(&Registry, &mut Reader<'_>, usize, &ColumnBatchBuilder) -> Result<(), LoadError>,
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
    /// Makes the second a copy of the first, in the memory that it has.
    pub copy: fn(&dyn Any, &mut dyn Any),
    pub pack: fn(&Registry, &dyn Any, &mut Writer) -> Result<(), LoadError>,
    pub unpack: fn(&Registry, &mut Reader<'_>) -> Result<Erased, LoadError>,
}

impl ResourceStorage {
    pub fn of<T: Args + Clone>() -> Self {
        Self {
            copy: |from, to| {
                if let Some((from, to)) = from.downcast_ref::<T>().zip(to.downcast_mut::<T>()) {
                    to.clone_from(from);
                }
            },
            pack: |registry, value, out| registry.pack::<T>(value.downcast_ref::<T>().into_iter(), out),
            unpack: |registry, input| Ok(Box::new(registry.unpack_one::<T>(input)?)),
        }
    }
}

#[derive(Clone)]
pub(crate) struct EventStorage {
    /// Whether a payload is of this type. An event that is sent by name alone has none.
    pub holds: fn(&Payload) -> bool,
    pub pack: fn(&Registry, &Payload, &mut Writer) -> Result<(), LoadError>,
    pub unpack: fn(&Registry, &mut Reader<'_>) -> Result<Payload, LoadError>,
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
    pub(crate) pack: fn(&Registry, &Words, u32, &mut Writer) -> Result<(), LoadError>,
    pub(crate) unpack: fn(&Registry, &mut Reader<'_>, u32) -> Result<Words, LoadError>,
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

impl Registry {
    /// Lets saves and snapshots leave out a component that is not registered with
    /// [`component`](Self::component), such as a renderer's handle. Otherwise they refuse, and name it.
    ///
    /// Any entity may lack it after a restore, so the game must not depend on it.
    pub fn transient_component<T: Component>(&mut self) {
        self.transient.push(TypeId::of::<T>());
    }

    pub(crate) fn is_transient(&self, type_id: TypeId) -> bool {
        self.transient.contains(&type_id)
    }
}
