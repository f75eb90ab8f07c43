//! Parting lists of rows. Every part keeps the order of the whole.

use std::cell::RefCell;

use hecs::Entity;

use super::utility::BestOption;
use crate::base::ids::SiteId;
use crate::behavior::call::{CallResult, CallTarget};
use crate::run::executor::index::keep;
use crate::run::executor::plan::Goal;
use crate::run::executor::pool::{Pool, Pooled};

pub type Rows<'a> = Pooled<'a, u16>;

#[derive(Default)]
pub struct Pools {
    pub rows: Pool<u16>,
    pub indices: Pool<u32>,
    pub targets: Pool<Option<Entity>>,
    pub call_targets: Pool<CallTarget>,
    pub picks: Pool<Entity>,
    pub answers: Pool<CallResult>,
    pub found: Pool<(u32, Entity)>,
    pub scores: Pool<f32>,
    pub standings: Pool<BestOption>,
    pub hashes: Pool<u64>,
    pub goals: Pool<Goal>,
    pub calls: Pool<(SiteId, u32)>,
    ends: Pool<(u32, u32)>,
    /// By key: zero between uses.
    counts: RefCell<Vec<u32>>,
}

/// Rows, grouped by a key.
pub enum Groups<'a, 'r> {
    One(u32, &'r [u16]),
    /// Each key with the end of its rows.
    Several(Pooled<'a, (u32, u32)>, Rows<'a>),
}

impl Groups<'_, '_> {
    /// None is empty.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[u16])> {
        let (only, ends, rows) = match self {
            &Self::One(key, rows) => {
                (Some((key, rows.len() as u32)).filter(|_| !rows.is_empty()), &[][..], rows)
            }
            Self::Several(ends, rows) => (None, &ends[..], &rows[..]),
        };
        let mut start = 0;
        only.into_iter()
            .chain(ends.iter().copied())
            .map(move |(key, end)| (key, &rows[std::mem::replace(&mut start, end as usize)..end as usize]))
    }
}

impl Pools {
    #[inline(always)]
    pub fn filter(&self, rows: &[u16], mut wanted: impl FnMut(u16) -> bool) -> Rows<'_> {
        let mut kept = self.rows.take();
        keep(rows, &mut kept, |_, row| wanted(row));
        kept
    }

    /// The rows for which `is_first` is true, and the others.
    #[inline(always)]
    pub fn partition(&self, rows: &[u16], is_first: impl FnMut(u16) -> bool) -> (Rows<'_>, Rows<'_>) {
        let first = self.filter(rows, is_first);
        let second = self.without(rows, &first);
        (first, second)
    }

    /// The rows that are not in `part`, which is a part of them.
    pub fn without(&self, rows: &[u16], part: &[u16]) -> Rows<'_> {
        let mut next = 0;
        match part.len() {
            0 => self.rows.copied(rows),
            len if len == rows.len() => self.rows.take(),
            _ => self.filter(rows, |row| {
                let is_in_part = part.get(next) == Some(&row);
                next += usize::from(is_in_part);
                !is_in_part
            }),
        }
    }

    /// The rows that answered yes.
    pub fn marked(&self, rows: &[u16], answers: &[CallResult]) -> Rows<'_> {
        let mut kept = self.rows.take();
        for_each_yes(answers, |position| kept.push(rows[position]));
        kept
    }

    /// Groups rows by a number, which must be small enough to index a table. `key` is asked once for each, in order.
    #[inline(always)]
    pub fn split<'r>(&self, rows: &'r [u16], mut key: impl FnMut(u16) -> u32) -> Groups<'_, 'r> {
        if let &[only] = rows {
            return Groups::One(key(only), rows);
        }
        self.split_by_keys(rows, &self.indices.filled(rows.iter().map(|&row| key(row))))
    }

    /// A counting sort, in which the counts become each group's next free place.
    pub fn split_by_keys<'r>(&self, rows: &'r [u16], keys: &[u32]) -> Groups<'_, 'r> {
        let (any, all) = keys.iter().fold((0, u32::MAX), |(any, all), key| (any | key, all & key));
        if any == all || rows.is_empty() {
            return Groups::One(any, rows);
        }
        let (mut counts, mut ends, mut sorted) =
            (self.counts.borrow_mut(), self.ends.take(), self.rows.take());
        if counts.len() <= any as usize {
            counts.resize((any as usize + 1).next_power_of_two().max(1024), 0);
        }
        let counts = &mut counts[..];
        for &key in keys {
            if counts[key as usize] == 0 {
                ends.push((key, 0));
            }
            counts[key as usize] += 1;
        }
        let mut next = 0;
        for (key, end) in ends.iter_mut() {
            next += std::mem::replace(&mut counts[*key as usize], next);
            *end = next;
        }
        sorted.resize(rows.len(), 0);
        let places = &mut sorted[..];
        for (&key, &row) in keys.iter().zip(rows) {
            let place = &mut counts[key as usize];
            places[*place as usize] = row;
            *place += 1;
        }
        ends.iter().for_each(|&(key, _)| counts[key as usize] = 0);
        Groups::Several(ends, sorted)
    }
}

/// Visits the positions of the answers that are yes, in a time that mostly goes with their number.
#[inline(always)]
pub fn for_each_yes(answers: &[CallResult], mut visit: impl FnMut(usize)) {
    // The multiplication gathers the low bit of each of eight bytes into the top one.
    let pack = |answers: &[CallResult; 8]| {
        u64::from_le_bytes(answers.map(|answer| answer as u8)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    let pack_all = |answers: &[[CallResult; 8]], above| {
        answers.iter().rev().fold(above, |bits, answers| bits << 8 | pack(answers))
    };
    let mut visit_bits = |first: usize, mut bits: u64| {
        while bits != 0 {
            visit(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    };
    let (blocks, rest) = answers.as_chunks::<64>();
    for (index, block) in blocks.iter().enumerate() {
        visit_bits(index * 64, pack_all(block.as_chunks().0, 0));
    }
    let (eights, last) = rest.as_chunks();
    visit_bits(
        blocks.len() * 64,
        pack_all(eights, last.iter().rev().fold(0, |bits, &answer| bits << 1 | answer as u64)),
    );
}
