//! What snapshots need of a type that they do not know.

use std::any::Any;

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component};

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
