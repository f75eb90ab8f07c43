//! The per-entity words that a configuration cannot share: targets, clocks, shadows and memory.

use crate::raw::Words;

/// One array of all records, with a free list for each length.
#[derive(Default)]
pub struct Records {
    pub words: Words,
    free: Vec<Vec<u32>>,
}

impl Records {
    /// A record of zeroes.
    pub fn allocate(&mut self, len: u32) -> u32 {
        match self.free.get_mut(len as usize).and_then(Vec::pop) {
            Some(record) => {
                (record..record + len).for_each(|at| self.words.write(at, 0_u64));
                record
            }
            None => self.words.grow(len),
        }
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.free.clone_from(&source.free);
    }

    pub fn release(&mut self, record: u32, len: u32) {
        if len > 0 {
            self.free.resize_with(self.free.len().max(len as usize + 1), Vec::new);
            self.free[len as usize].push(record);
        }
    }
}
