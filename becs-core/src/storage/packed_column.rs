//! A list of `Copy` values of one type, for code that does not know which.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::{Bytes, ReadOnly};

#[derive(Clone)]
pub struct PackedColumn {
    type_id: TypeId,
    /// The words that one value takes.
    width: usize,
    len: u32,
    words: Vec<MaybeUninit<u64>>,
}

impl PackedColumn {
    pub fn new<T: Copy + Send + Sync + 'static>() -> Self {
        Self { type_id: TypeId::of::<T>(), width: size_of::<T>().div_ceil(8), len: 0, words: Vec::new() }
    }

    pub fn of<T: Copy + Send + Sync + 'static>(values: impl IntoIterator<Item = T>) -> Self {
        let (mut column, values) = (Self::new::<T>(), values.into_iter());
        column.words.reserve(values.size_hint().0 * column.width);
        values.for_each(|value| column.push(value));
        column
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.words.clear();
    }

    /// The bytes that one value takes in a record.
    #[inline]
    pub fn value_size(&self) -> usize {
        self.width * 8
    }

    /// Where a value's words are.
    #[inline]
    fn range(&self, row: u32, type_id: TypeId) -> std::ops::Range<usize> {
        assert!(row < self.len && type_id == self.type_id, "a column is used with its own rows and type");
        row as usize * self.width..(row as usize + 1) * self.width
    }

    #[inline]
    pub fn get<T: Copy + 'static>(&self, row: u32) -> T {
        let words = &self.words[self.range(row, TypeId::of::<T>())];
        // SAFETY: every row holds a value of the column's type.
        unsafe { words.as_ptr().cast::<T>().read_unaligned() }
    }

    #[inline]
    pub fn set<T: Copy + 'static>(&mut self, row: u32, value: T) {
        let range = self.range(row, TypeId::of::<T>());
        // SAFETY: a `T` fits in one row's words.
        unsafe { self.words[range].as_mut_ptr().cast::<T>().write_unaligned(value) }
    }

    #[inline]
    pub fn push<T: Copy + 'static>(&mut self, value: T) {
        assert!(TypeId::of::<T>() == self.type_id, "a column is used with its own type");
        self.words.resize(self.words.len() + size_of::<T>().div_ceil(8), MaybeUninit::new(0));
        self.len += 1;
        self.set(self.len - 1, value);
    }

    /// Appends some rows of a column of the same type.
    pub fn extend_from(&mut self, source: &Self, rows: impl IntoIterator<Item = u32>) {
        for row in rows {
            self.words.extend_from_slice(&source.words[source.range(row, self.type_id)]);
            self.len += 1;
        }
    }

    /// The column of some of its rows.
    pub fn select(&self, rows: impl IntoIterator<Item = u32>) -> Self {
        let rows = rows.into_iter();
        let mut column = Self { len: 0, words: Vec::with_capacity(rows.size_hint().0 * self.width), ..*self };
        column.extend_from(self, rows);
        column
    }

    /// Appends a value from a record.
    ///
    /// # Safety
    ///
    /// There must be one of the column's type there.
    #[inline]
    pub unsafe fn push_from(&mut self, record: Bytes<'_, ReadOnly>, at: usize) {
        let words = record.address(at, self.value_size()).cast::<MaybeUninit<u64>>();
        // SAFETY: the words are in bounds, and may hold anything.
        self.words.extend((0..self.width).map(|index| unsafe { words.add(index).read_unaligned() }));
        self.len += 1;
    }

    /// Copies a value into a record.
    ///
    /// # Safety
    ///
    /// As for [`Unaligned::write`](super::Unaligned::write).
    #[inline]
    pub unsafe fn copy_to(&self, row: u32, record: Bytes<'_>, at: usize) {
        // SAFETY: it is borrowed until the copy is made.
        let value =
            unsafe { Bytes::<ReadOnly>::of(NonNull::from(&self.words[self.range(row, self.type_id)])) };
        record.copy_from(at, value, 0, self.value_size());
    }

    /// The values, as a record.
    ///
    /// # Safety
    ///
    /// Only values of the column's type may be read and written through it, each in a row's place.
    pub unsafe fn bytes_mut(&mut self) -> Bytes<'_> {
        // SAFETY: the borrow is that of the result.
        unsafe { Bytes::of(NonNull::from(&mut self.words[..])) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_rows_whatever_their_size() {
        let column = PackedColumn::of([(1_u8, 2_u64), (3, 4)]).select([1, 1, 0]);
        assert_eq!([0, 1, 2].map(|row| column.get::<(u8, u64)>(row)), [(3, 4), (3, 4), (1, 2)]);
        assert_eq!(PackedColumn::of([(), ()]).select([1]).len(), 1);
    }

    #[test]
    #[should_panic = "its own rows and type"]
    fn a_value_cannot_be_read_as_another_type() {
        PackedColumn::of([2_u8]).get::<bool>(0);
    }
}
