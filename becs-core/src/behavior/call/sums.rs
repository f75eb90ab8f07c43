//! What calls have added to resources during a phase.
//!
//! Amounts are kept as whole numbers, whose sum does not depend on their order or on which thread had which.

use std::any::TypeId;

use crate::storage::Resources;

/// Adds a column to its resource, and returns how many of its sums had no total to go to.
pub type AddSums = fn(&mut SumColumn, &mut Resources) -> u64;

#[derive(Default)]
pub struct Sums {
    columns: Vec<(TypeId, AddSums, SumColumn)>,
    /// The amounts that were not finite.
    pub refused: u64,
}

/// One resource's sums, by index. They are zero between phases.
#[derive(Default)]
pub struct SumColumn {
    pub sums: Vec<i128>,
    /// A bit for each that has been added to, so that merging takes as long as there are of those.
    pub touched: Vec<u64>,
    is_used: bool,
}

impl SumColumn {
    /// Takes out each sum that has been added to.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(usize, i128)) {
        self.is_used = false;
        for (word, bits) in self.touched.iter_mut().enumerate() {
            while *bits != 0 {
                let index = word * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                visit(index, std::mem::take(&mut self.sums[index]));
            }
        }
    }
}

impl Sums {
    /// A resource's column, with room for so many sums. A game has few, so they are searched in turn.
    pub fn column(&mut self, resource: TypeId, add: AddSums, len: usize) -> &mut SumColumn {
        let at = self.columns.iter().position(|entry| entry.0 == resource).unwrap_or_else(|| {
            self.columns.push((resource, add, SumColumn::default()));
            self.columns.len() - 1
        });
        let column = &mut self.columns[at].2;
        if column.sums.len() < len {
            column.sums.resize(len, 0);
            column.touched.resize(len.div_ceil(64), 0);
        }
        column.is_used = true;
        column
    }

    /// Moves all of `other`'s into these.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        self.refused += std::mem::take(&mut other.refused);
        for (resource, add, from) in other.columns.iter_mut().filter(|entry| entry.2.is_used) {
            let is_first = !self.columns.iter().any(|entry| entry.0 == *resource && entry.2.is_used);
            let to = self.column(*resource, *add, from.sums.len());
            if is_first {
                std::mem::swap(to, from);
                from.is_used = false;
                continue;
            }
            from.drain(|index, sum| {
                to.sums[index] = to.sums[index].wrapping_add(sum);
                to.touched[index / 64] |= 1 << (index % 64);
            });
        }
    }

    /// Adds them to their resources. Returns how many amounts and sums were lost.
    pub fn apply(&mut self, resources: &mut Resources) -> u64 {
        let used = self.columns.iter_mut().filter(|entry| entry.2.is_used);
        used.map(|(_, add, column)| add(column, resources)).sum::<u64>() + std::mem::take(&mut self.refused)
    }
}
