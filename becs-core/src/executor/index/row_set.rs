//! Sets of a chunk's rows.

use crate::engine::FastPaths;

/// Enough for a few rows, or for the bits of a small chunk.
const FIRST_CAPACITY: usize = 16;

/// Some rows of a chunk, in order: a list while they are few, and a bit for each row of the chunk once that is
/// smaller. So a member takes two bytes or less, and comes and goes without a pass over the others.
#[derive(Default)]
pub struct RowSet {
    /// The rows, or their bits: a multiple of four items, which are read as one word.
    items: Vec<u16>,
    len: u32,
    is_bits: bool,
}

/// What the sets of one chunk share.
#[derive(Default)]
pub struct SetMemory {
    /// How many rows the chunk has.
    pub rows: usize,
    /// The buffers of sets that have become empty. Entities that go through many states leave no memory in each.
    spare: Vec<Vec<u16>>,
    pub fast_paths: FastPaths,
}

impl SetMemory {
    fn items_for_bits(&self) -> usize {
        self.rows.div_ceil(64) * 4
    }

    fn take(&mut self) -> Vec<u16> {
        self.spare.pop().unwrap_or_else(|| Vec::with_capacity(FIRST_CAPACITY))
    }

    fn give(&mut self, mut buffer: Vec<u16>) {
        buffer.clear();
        self.spare.push(buffer);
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
        if self.items.capacity() == 0 {
            self.items = memory.take();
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
            self.len -= removed;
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
            let words = self.items.as_chunks_mut().0.iter_mut().zip(&mask.words);
            for (items, &masked) in words.filter(|(_, masked)| **masked != 0) {
                let word = word(items);
                self.len -= (word & masked).count_ones();
                *items = [0, 16, 32, 48].map(|shift| ((word & !masked) >> shift) as u16);
            }
        } else if self.items.iter().any(|&row| mask.contains(row)) {
            self.items.retain(|&row| !mask.contains(row));
            self.len = self.items.len() as u32;
        }
        self.shrink(memory, work);
    }

    #[inline]
    fn shrink(&mut self, memory: &mut SetMemory, work: &mut Vec<u16>) {
        if self.is_empty() {
            self.clear(memory);
        } else if self.is_bits && self.len() < self.items.len() / 4 {
            memory.fast_paths |= FastPaths::SET_TO_LIST;
            work.clear();
            self.list(work);
            self.items.clone_from(work);
            self.is_bits = false;
        }
    }

    pub fn clear(&mut self, memory: &mut SetMemory) {
        let Self { items, .. } = std::mem::take(self);
        if items.capacity() > 0 {
            memory.give(items);
        }
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        self.items.as_chunks().0.iter().map(word)
    }

    /// Appends the rows.
    #[inline]
    pub fn list(&self, out: &mut Vec<u16>) {
        if self.is_bits {
            list_bits(self.words(), self.len(), out)
        } else {
            out.extend_from_slice(&self.items)
        }
    }

    /// Appends the rows that are also in `mask`.
    pub fn list_within(&self, mask: &RowMask, out: &mut Vec<u16>) {
        if self.is_bits {
            list_bits(
                self.words().zip(&mask.words).map(|(word, masked)| word & masked),
                self.len().min(mask.len),
                out,
            );
        } else {
            keep(&self.items, out, |_, row| mask.contains(row));
        }
    }
}

#[inline(always)]
fn word(items: &[u16; 4]) -> u64 {
    items.iter().rev().fold(0, |word, &item| word << 16 | u64::from(item))
}

/// Returns how many were not set before.
#[inline]
fn set_bits(items: &mut [u16], rows: &[u16]) -> u32 {
    let set = |&row: &u16| {
        let item = &mut items[usize::from(row / 16)];
        u32::from(!std::mem::replace(item, *item | 1 << (row % 16)) >> (row % 16) & 1)
    };
    rows.iter().map(set).sum()
}

/// Appends the rows for which `wanted`, given also the row's position, is true. It does not branch on that.
#[inline(always)]
pub fn keep(rows: &[u16], out: &mut Vec<u16>, mut wanted: impl FnMut(usize, u16) -> bool) {
    let (start, mut kept) = (out.len(), 0);
    out.resize(start + rows.len(), 0);
    let room = &mut out[start..];
    for (position, &row) in rows.iter().enumerate() {
        room[kept] = row;
        kept += usize::from(wanted(position, row));
    }
    out.truncate(start + kept);
}

/// For each byte: the positions of its bits, and how many they are.
static BITS: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut positions, mut counts, mut at) = ([[0; 8]; 256], [0; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            positions[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        at += 1;
    }
    (positions, counts)
};

/// Appends the positions of at most `most` bits, a byte at a time, since a branch for each would be mispredicted.
#[inline]
fn list_bits(words: impl Iterator<Item = u64>, most: usize, out: &mut Vec<u16>) {
    let mut end = out.len();
    out.resize(end + most + 256 + 8, 0);
    for (index, word) in words.enumerate().filter(|&(_, word)| word != 0) {
        // A count in a byte cannot leave this window, which spares the checks of bounds.
        let window: &mut [u16; 256 + 8] = out[end..].first_chunk_mut().expect("there is room for every bit");
        let (mut first, mut count) = ([(index * 64) as u16; 8], 0_u8);
        for byte in word.to_le_bytes().map(usize::from) {
            let rows: [u16; 8] = std::array::from_fn(|at| first[at].wrapping_add(BITS.0[byte][at]));
            window[usize::from(count)..][..8].copy_from_slice(&rows);
            count = count.wrapping_add(BITS.1[byte]);
            first = first.map(|row| row.wrapping_add(8));
        }
        end += usize::from(count);
    }
    out.truncate(end);
}

/// Some rows of a chunk, as bits.
#[derive(Default)]
pub struct RowMask {
    words: Vec<u64>,
    len: usize,
}

impl RowMask {
    /// Makes room for so many rows.
    pub fn fit(&mut self, rows: usize) {
        self.words.resize(self.words.len().max(rows.div_ceil(64)), 0);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn contains(&self, row: u16) -> bool {
        self.words[usize::from(row / 64)] >> (row % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, row: u16) {
        self.len += usize::from(!self.contains(row));
        self.words[usize::from(row / 64)] |= 1 << (row % 64);
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            self.words.fill(0);
        }
    }

    /// Appends the rows.
    pub fn list(&self, out: &mut Vec<u16>) {
        list_bits(self.words.iter().copied(), self.len, out);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::digest::mix;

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
                set.list(&mut listed);
                assert!(listed[1..].iter().eq(&tree) && set.len() == tree.len(), "{rows} rows, step {step}");
            }
            assert!(
                rows < 1000 || memory.fast_paths.contains(FastPaths::SET_TO_BITS | FastPaths::SET_TO_LIST)
            );
        }
    }
}
