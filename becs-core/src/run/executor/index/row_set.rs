//! Sets of a chunk's rows.

use std::num::NonZeroU32;

use super::bits::{RowMask, keep, list_bits, list_few_bits, set_bits, word};
use crate::run::engine::FastPaths;
use crate::storage::prefetch_all;

/// Enough for a few rows, or for the bits of a small chunk.
const SMALL: usize = 16;
/// A crowd that arrives leaves a large buffer for each of its maps, which nothing would use again.
const MOST_SPARE: usize = 32;

/// Some rows of a chunk, in order: a list while they are few, and a bit for each row of the chunk once that is
/// smaller. So a member takes two bytes or less, and comes and goes without a pass over the others.
#[derive(Default)]
pub struct RowSet {
    /// The rows, or their bits: a multiple of four items, which are read as one word.
    items: Vec<u16>,
    len: u32,
    is_bits: bool,
    /// Where the bits are listed, if they have not changed since: in which round of the listing, and from where.
    listed: Option<(NonZeroU32, u32)>,
}

/// What the sets of one chunk share.
#[derive(Default)]
pub struct SetMemory {
    /// How many rows the chunk has.
    pub rows: usize,
    /// The buffers of sets that have become empty. Entities that go through many states leave no memory in each.
    spare: Vec<Vec<u16>>,
    spare_large: Vec<Vec<u16>>,
    listing: Listing,
    bit_sets: u32,
    pub fast_paths: FastPaths,
}

/// The rows of the bit sets that were listed lately. What `update` lists, the next `decide` wants again.
#[derive(Default)]
struct Listing {
    rows: Vec<u16>,
    /// It is emptied when it is full and holds outdated lists, which starts another round.
    round: u32,
    has_outdated: bool,
}

impl Listing {
    fn keep(&mut self, rows: &[u16]) -> Option<(NonZeroU32, u32)> {
        let is_full = |kept: &Vec<u16>| kept.len() + rows.len() > kept.capacity();
        if self.round == 0 || (is_full(&self.rows) && self.has_outdated) {
            self.rows.clear();
            // Rather than use a round's number again, it keeps nothing more.
            (self.round, self.has_outdated) = (self.round.saturating_add(1), false);
        }
        let round = NonZeroU32::new(self.round).filter(|&round| round < NonZeroU32::MAX)?;
        if is_full(&self.rows) {
            self.rows.reserve_exact(rows.len() + self.rows.len() / 16);
        }
        self.rows.extend_from_slice(rows);
        Some((round, (self.rows.len() - rows.len()) as u32))
    }
}

impl SetMemory {
    fn items_for_bits(&self) -> usize {
        self.rows.div_ceil(64) * 4
    }

    fn take(&mut self, rows: usize) -> Vec<u16> {
        let large = if rows > SMALL || self.spare.is_empty() { self.spare_large.pop() } else { None };
        large.or_else(|| self.spare.pop()).unwrap_or_else(|| Vec::with_capacity(SMALL))
    }

    fn give(&mut self, mut buffer: Vec<u16>) {
        buffer.clear();
        if buffer.capacity() <= SMALL {
            self.spare.push(buffer);
        } else if self.spare_large.len() < MOST_SPARE {
            self.spare_large.push(buffer);
        }
    }
}

impl RowSet {
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// `work` is only room to work in.
    pub fn insert(&mut self, rows: &[u16], memory: &mut SetMemory, work: &mut Vec<u16>) {
        memory.listing.has_outdated |= self.listed.take().is_some();
        if self.items.capacity() == 0 {
            self.items = memory.take(rows.len());
        }
        let bit_items = memory.items_for_bits();
        if !self.is_bits && self.len() + rows.len() <= bit_items {
            if self.items.capacity() < self.len() + rows.len() {
                self.items.reserve_exact(rows.len() + self.len() / 4);
            }
            for &row in rows {
                if self.items.last().is_none_or(|&last| last < row) {
                    self.items.push(row);
                } else if let Err(place) = self.items.binary_search(&row) {
                    self.items.insert(place, row);
                }
            }
            self.len = self.items.len() as u32;
            return;
        }
        work.clear();
        if !std::mem::replace(&mut self.is_bits, true) {
            memory.fast_paths |= FastPaths::SET_TO_BITS;
            memory.bit_sets += 1;
            work.append(&mut self.items);
            self.len = 0;
        }
        if self.items.len() < bit_items {
            self.items.reserve_exact(bit_items - self.items.len());
            self.items.resize(bit_items, 0);
        }
        self.len += set_bits(&mut self.items, work) + set_bits(&mut self.items, rows);
    }

    /// Rows that are not in it are passed over.
    pub fn remove(&mut self, rows: &[u16], memory: &mut SetMemory, work: &mut Vec<u16>) {
        if self.is_bits {
            let mut removed = 0;
            for &row in rows {
                if let Some(item) = self.items.get_mut(usize::from(row / 16)) {
                    removed += u32::from(*item >> (row % 16) & 1);
                    *item &= !(1 << (row % 16));
                }
            }
            self.take_off(removed, memory);
        } else {
            for row in rows {
                _ = self.items.binary_search(row).map(|place| self.items.remove(place));
            }
            self.len = self.items.len() as u32;
        }
        self.shrink(memory, work);
    }

    pub fn remove_mask(&mut self, mask: &RowMask, memory: &mut SetMemory, work: &mut Vec<u16>) {
        if self.is_bits {
            let (words, mut removed) = (self.items.as_chunks_mut().0.iter_mut().zip(&mask.words), 0);
            for (items, &masked) in words.filter(|(_, masked)| **masked != 0) {
                let word = word(items);
                removed += (word & masked).count_ones();
                *items = [0, 16, 32, 48].map(|shift| ((word & !masked) >> shift) as u16);
            }
            self.take_off(removed, memory);
        } else if self.items.iter().any(|&row| mask.contains(row)) {
            self.items.retain(|&row| !mask.contains(row));
            self.len = self.items.len() as u32;
        }
        self.shrink(memory, work);
    }

    #[inline]
    fn take_off(&mut self, removed: u32, memory: &mut SetMemory) {
        self.len -= removed;
        memory.listing.has_outdated |= self.listed.take_if(|_| removed > 0).is_some();
    }

    #[inline]
    fn shrink(&mut self, memory: &mut SetMemory, work: &mut Vec<u16>) {
        if self.is_empty() {
            self.clear(memory);
        } else if self.is_bits && self.len() < self.items.len() * 3 / 4 {
            memory.fast_paths |= FastPaths::SET_TO_LIST;
            work.clear();
            list_bits(&self.items, self.len(), work);
            self.items.clone_from(work);
            (self.is_bits, self.listed, memory.bit_sets) = (false, None, memory.bit_sets - 1);
            if memory.bit_sets == 0 && memory.listing.rows.capacity() > 2 * memory.rows {
                // A crowd that began in few states has spread out.
                memory.listing.rows = Vec::new();
            }
        }
    }

    pub fn clear(&mut self, memory: &mut SetMemory) {
        let Self { items, listed, is_bits, .. } = std::mem::take(self);
        memory.bit_sets -= u32::from(is_bits);
        memory.listing.has_outdated |= listed.is_some();
        if items.capacity() > 0 {
            memory.give(items);
        }
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch_all(&self.items[..self.items.len().min(1)]);
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        self.items.as_chunks().0.iter().map(word)
    }

    /// Appends the rows.
    #[inline]
    pub fn list(&mut self, memory: &mut SetMemory, out: &mut Vec<u16>) {
        let (start, listing) = (out.len(), &mut memory.listing);
        match self.listed {
            _ if !self.is_bits => out.extend_from_slice(&self.items),
            _ if self.len() == memory.rows => out.extend((0..self.len).map(|row| row as u16)),
            Some((round, first)) if round.get() == listing.round => {
                memory.fast_paths |= FastPaths::LISTING_KEPT;
                out.extend_from_slice(&listing.rows[first as usize..][..self.len()]);
            }
            _ => {
                list_bits(&self.items, self.len(), out);
                self.listed = listing.keep(&out[start..]);
            }
        }
    }

    /// Appends the rows that are also in `mask`.
    pub fn list_within(&self, mask: &RowMask, out: &mut Vec<u16>) {
        if self.is_bits {
            list_few_bits(
                self.words().zip(&mask.words).map(|(word, masked)| word & masked),
                self.len().min(mask.len()),
                out,
            );
        } else {
            keep(&self.items, out, |_, row| mask.contains(row));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::digest::mix;

    #[test]
    fn a_set_agrees_with_a_tree_as_it_fills_and_empties() {
        for rows in [1, 64, 65, 1000, 65_535] {
            let (mut set, mut tree, mut work) = (RowSet::default(), BTreeSet::new(), Vec::new());
            let mut memory = SetMemory { rows, ..SetMemory::default() };
            for step in 0..400_u64 {
                let count = 1 + mix(step) % (rows as u64 / 40 + 1);
                let pick = |at| mix(step << 20 | at) as usize;
                let mut some = Vec::from_iter((0..count).map(|at| (pick(at) % rows) as u16));
                let mut mask = RowMask::default();
                mask.fit(rows);
                if step % 100 < 30 {
                    set.insert(&some, &mut memory, &mut work);
                    tree.extend(&some);
                } else {
                    some.extend(tree.iter().step_by(6));
                    some.iter().for_each(|&row| mask.insert(row));
                    let mut within = Vec::new();
                    set.list_within(&mask, &mut within);
                    assert!(within.iter().eq(tree.iter().filter(|&&row| mask.contains(row))));
                    match step % 2 {
                        0 => set.remove(&some, &mut memory, &mut work),
                        _ => set.remove_mask(&mask, &mut memory, &mut work),
                    }
                    tree.retain(|&row| !mask.contains(row));
                }
                let mut listed = vec![7];
                set.list(&mut memory, &mut listed);
                assert!(listed[1..].iter().eq(&tree) && set.len() == tree.len(), "{rows} rows, step {step}");
            }
            assert!(
                rows < 1000 || memory.fast_paths.contains(FastPaths::SET_TO_BITS | FastPaths::SET_TO_LIST)
            );
        }
    }
}
