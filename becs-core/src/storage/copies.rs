//! Copies of columns whose type is known only at run time.

use hecs::{Archetype, ColumnBatchBuilder, Component};

use super::AnySlice;

/// A copy of one component's column.
pub trait ColumnCopy: Send + Sync {
    /// Puts these values after its first `keep`, and keeps what lies beyond them.
    fn take_after(&mut self, keep: usize, column: AnySlice<'_>);
    fn truncate(&mut self, len: usize);
    fn values(&self) -> AnySlice<'_>;
    /// Overwrites the rows that both have.
    fn put_back(&self, archetype: &Archetype);
    fn fill(&self, batch: &ColumnBatchBuilder, rows: &[u32]);
}

impl dyn ColumnCopy {
    /// Becomes a copy of a column.
    pub fn take(&mut self, column: AnySlice<'_>) {
        self.take_after(0, column);
        self.truncate(column.len());
    }
}

impl<T: Component + Clone> ColumnCopy for Vec<T> {
    fn take_after(&mut self, keep: usize, column: AnySlice<'_>) {
        // Cloning over old values lets components that own memory reuse it.
        let column = column.typed::<T>();
        let (over, beyond) = column.split_at(column.len().min(self.len() - keep));
        self[keep..keep + over.len()].clone_from_slice(over);
        self.extend_from_slice(beyond);
    }

    fn truncate(&mut self, len: usize) {
        Vec::truncate(self, len);
    }

    fn values(&self) -> AnySlice<'_> {
        AnySlice::new(self)
    }

    fn put_back(&self, archetype: &Archetype) {
        if let Some(mut column) = archetype.get::<&mut T>() {
            let len = column.len().min(self.len());
            column[..len].clone_from_slice(&self[..len]);
        }
    }

    fn fill(&self, batch: &ColumnBatchBuilder, rows: &[u32]) {
        let mut writer = batch.writer::<T>().expect("the type was declared");
        for &row in rows {
            _ = writer.push(self[row as usize].clone());
        }
    }
}

/// A batch of `len` rows, in which one column is already filled with `blank`.
#[cfg(feature = "formats")]
pub(crate) fn batch_with<T: Component + Clone>(
    blank: T,
    mut types: hecs::ColumnBatchType,
    len: u32,
) -> ColumnBatchBuilder {
    types.add::<T>();
    let batch = types.into_batch(len);
    let mut writer = batch.writer::<T>().expect("the type was added");
    while writer.push(blank.clone()).is_ok() {}
    drop(writer);
    batch
}
