//! The memory of all entities' records.

use crate::storage::{Bytes, ReadOnly, Words};

/// Records start at multiples of this many bytes.
const UNIT: usize = 4;

/// Where a record starts.
#[derive(Clone, Copy, PartialEq)]
pub struct Record(u32);

impl Record {
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn start(self) -> usize {
        self.0 as usize * UNIT
    }
}

/// One array of all records, with a free list for each length. Lengths are in bytes.
#[derive(Default)]
pub struct Records {
    pub words: Words,
    /// In units.
    len: u32,
    free: Vec<Vec<Record>>,
    free_units: usize,
}

impl Records {
    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_, ReadOnly> {
        self.words.bytes()
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> Bytes<'_> {
        self.words.bytes_mut()
    }

    /// The bytes that records take or have taken.
    pub fn size(&self) -> usize {
        self.len as usize * UNIT
    }

    /// The bytes that released records have left.
    pub fn free_size(&self) -> usize {
        self.free_units * UNIT
    }

    /// The bytes that a record of this length takes.
    pub fn room_for(len: usize) -> usize {
        len.next_multiple_of(UNIT)
    }

    /// A record of zeroes.
    pub fn allocate(&mut self, len: usize) -> Record {
        let units = len.div_ceil(UNIT);
        let Some(record) = self.free.get_mut(units).and_then(Vec::pop) else { return self.grow(units) };
        self.free_units -= units;
        self.bytes_mut().zero(record.start(), len);
        record
    }

    /// Consecutive records of zeroes.
    pub fn allocate_many(&mut self, len: usize, count: u32) -> impl Iterator<Item = Record> + Clone + use<> {
        let units = len.div_ceil(UNIT);
        let first = self.grow(units.saturating_mul(count as usize));
        (0..count).map(move |index| Record(first.0 + index * units as u32))
    }

    fn grow(&mut self, units: usize) -> Record {
        let len = u32::try_from(units).ok().and_then(|units| self.len.checked_add(units));
        let first = std::mem::replace(&mut self.len, len.expect("entity state fits in 16 GiB"));
        self.words.grow(self.size().div_ceil(Words::bytes_in(1)) as u32 - self.words.len());
        Record(first)
    }

    pub fn release(&mut self, record: Record, len: usize) {
        let units = len.div_ceil(UNIT);
        if units > 0 {
            self.free.resize_with(self.free.len().max(units + 1), Vec::new);
            self.free[units].push(record);
            self.free_units += units;
        }
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.free.clone_from(&source.free);
        (self.len, self.free_units) = (source.len, source.free_units);
    }
}
