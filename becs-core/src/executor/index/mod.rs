//! For each node that is active anywhere in a chunk, the rows on which it is.
//!
//! The records are the truth, and the index can always be made from them. Entries and exits keep it up, so a steady
//! world is never gone through again.

mod row_set;

use self::row_set::SetMemory;
pub use self::row_set::{RowMask, RowSet, keep};
use super::plan::{Pass, Plan, SetDef, SetId, Topics};
use crate::engine::FastPaths;
use crate::ids::MapId;

const PASSES: usize = Pass::all().bits().count_ones() as usize;

/// A map at one position among entities' maps. Taken in this order, they are in every entity's own order, however
/// its maps were attached.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attachment(u64);

impl Attachment {
    #[inline]
    pub fn new(position: u32, map: MapId) -> Self {
        Self(u64::from(position) << 32 | u64::from(map.0))
    }

    #[inline]
    pub fn position(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub fn map(self) -> MapId {
        MapId(self.0 as u32)
    }
}

/// The sets of one attachment, by [`SetId`].
#[derive(Default)]
struct Sets {
    all: Vec<IndexedSet>,
    /// A bit for each that has rows.
    occupied: Vec<u64>,
}

#[derive(Default)]
pub struct IndexedSet {
    pub rows: RowSet,
    /// For a timer: it comes due on none of the rows before this tick.
    pub wake: u64,
}

/// A place in a walk over the sets, which goes on rightly while sets fill and empty.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    attachment: Attachment,
    next: SetId,
}

#[derive(Default)]
pub struct Index {
    /// In order.
    attachments: Vec<(Attachment, Box<Sets>)>,
    /// The position of the last that was looked for.
    recent: usize,
    /// By pass: how many of its sets have rows.
    counts: [u32; PASSES],
    /// The passes that have any.
    pub passes: Pass,
    /// The passes in which a set has filled or emptied, and in which one has changed at all, since these were cleared.
    pub reshaped: Pass,
    pub changed: Pass,
    /// No timer comes due before this tick.
    pub wake: u64,
    /// At least what the rows' maps listen for, and by edge the actions among that.
    pub topics: Topics,
    pub actions: [u64; 4],
    /// The rows about which it is wrong.
    pub stale: RowMask,
    pub is_all_stale: bool,
    memory: SetMemory,
    #[expect(clippy::vec_box, reason = "they go back into `attachments` as they are")]
    spare: Vec<Box<Sets>>,
    work: Vec<u16>,
}

impl Index {
    /// The chunk now has this many rows.
    pub fn resize(&mut self, rows: u32) {
        let (old, new) = (self.memory.rows, rows as usize);
        self.memory.rows = new;
        self.stale.fit(new);
        self.is_all_stale |= old == 0 || new == 0;
        if !self.is_all_stale {
            (old.min(new)..old.max(new)).for_each(|row| self.stale.insert(row as u16));
        }
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.is_all_stale || self.stale.len() > 0
    }

    /// Forgets the stale rows, and lists those of them that are still there.
    pub fn drop_stale(&mut self, plan: &Plan, out: &mut Vec<u16>) {
        let is_all = std::mem::take(&mut self.is_all_stale) || self.stale.len() > self.memory.rows * 3 / 4;
        if is_all {
            self.change_all(plan, |set, _, memory, _| set.clear(memory));
            self.memory.fast_paths |= FastPaths::FULL_INDEX;
            (self.topics, self.actions) = Default::default();
            out.extend((0..self.memory.rows).map(|row| row as u16));
        } else {
            self.memory.fast_paths |= FastPaths::PARTIAL_INDEX;
            self.change_all(plan, RowSet::remove_mask);
            self.stale.list(out);
            out.truncate(out.partition_point(|&row| usize::from(row) < self.memory.rows));
        }
        self.stale.clear();
    }

    /// Forgets every row.
    pub fn clear(&mut self, plan: &Plan) {
        self.change_all(plan, |set, _, memory, _| set.clear(memory));
        self.drop_unused();
        self.is_all_stale = true;
    }

    fn change_all(
        &mut self,
        plan: &Plan,
        change: impl Fn(&mut RowSet, &RowMask, &mut SetMemory, &mut Vec<u16>),
    ) {
        for at in 0..self.attachments.len() {
            let (definitions, mut from) = (&plan.map(self.attachments[at].0.map()).sets.all, 0);
            while let Some(id) = self.attachments[at].1.next_occupied(from) {
                self.change(at, id, &definitions[id as usize], &change);
                from = id + 1;
            }
        }
    }

    /// Forgets the maps that have no row in any set.
    pub fn drop_unused(&mut self) {
        let unused = self.attachments.extract_if(.., |(_, sets)| sets.next_occupied(0).is_none());
        self.spare.extend(unused.map(|(_, sets)| sets));
    }

    #[inline]
    fn find(&mut self, attachment: Attachment) -> Result<usize, usize> {
        if self.attachments.get(self.recent).is_none_or(|recent| recent.0 != attachment) {
            self.recent = self.attachments.binary_search_by_key(&attachment, |entry| entry.0)?;
        }
        Ok(self.recent)
    }

    #[cold]
    fn attach(&mut self, place: usize, attachment: Attachment, plan: &Plan) -> usize {
        let (mut sets, count) =
            (self.spare.pop().unwrap_or_default(), plan.map(attachment.map()).sets.all.len());
        sets.all.reserve_exact(count.saturating_sub(sets.all.len()));
        sets.all.resize_with(count, IndexedSet::default);
        sets.occupied.resize(count.div_ceil(64), 0);
        self.attachments.insert(place, (attachment, sets));
        place
    }

    /// A set that has rows.
    #[inline]
    pub fn set(&mut self, attachment: Attachment, id: SetId) -> Option<&mut IndexedSet> {
        let at = self.find(attachment).ok()?;
        Some(&mut self.attachments[at].1.all[id as usize]).filter(|set| !set.rows.is_empty())
    }

    #[inline]
    pub fn insert(&mut self, plan: &Plan, attachment: Attachment, id: SetId, rows: &[u16]) {
        if !rows.is_empty() {
            let at = self.find(attachment).unwrap_or_else(|place| self.attach(place, attachment, plan));
            let definition = &plan.map(attachment.map()).sets.all[id as usize];
            self.change(at, id, definition, |set, _, memory, work| set.insert(rows, memory, work));
        }
    }

    /// Adds rows to a timer's set. It may come due on them at `wake`.
    #[inline]
    pub fn insert_timed(&mut self, plan: &Plan, attachment: Attachment, id: SetId, rows: &[u16], wake: u64) {
        if !rows.is_empty() {
            let wake = self.set(attachment, id).map_or(wake, |set| set.wake.min(wake));
            self.insert(plan, attachment, id, rows);
            self.set(attachment, id).expect("it has rows").wake = wake;
            self.wake = self.wake.min(wake);
        }
    }

    #[inline]
    pub fn remove(&mut self, plan: &Plan, attachment: Attachment, id: SetId, rows: &[u16]) {
        if !rows.is_empty() && self.set(attachment, id).is_some() {
            let definition = &plan.map(attachment.map()).sets.all[id as usize];
            self.change(self.recent, id, definition, |set, _, memory, work| set.remove(rows, memory, work));
        }
    }

    #[inline]
    fn change(
        &mut self,
        at: usize,
        id: SetId,
        definition: &SetDef,
        change: impl FnOnce(&mut RowSet, &RowMask, &mut SetMemory, &mut Vec<u16>),
    ) {
        let sets = &mut *self.attachments[at].1;
        let set = &mut sets.all[id as usize].rows;
        let before = set.len();
        change(set, &self.stale, &mut self.memory, &mut self.work);
        if set.len() != before {
            self.changed |= definition.passes;
        }
        if set.is_empty() != (before == 0) {
            sets.occupied[id as usize / 64] ^= 1 << (id % 64);
            self.reshaped |= definition.passes;
            let mut bits = definition.passes.bits();
            while bits != 0 {
                let (bit, count) =
                    (bits & bits.wrapping_neg(), &mut self.counts[bits.trailing_zeros() as usize]);
                *count = if before == 0 { *count + 1 } else { *count - 1 };
                self.passes.set(Pass::from_bits_retain(bit), *count > 0);
                bits ^= bit;
            }
        }
    }

    /// The next set that has rows and is in a pass.
    #[inline]
    pub fn next<'p>(
        &mut self,
        plan: &'p Plan,
        pass: Pass,
        cursor: &mut Cursor,
    ) -> Option<(Attachment, SetId, &'p SetDef)> {
        if !self.passes.intersects(pass) {
            return None;
        }
        let start = self.find(cursor.attachment).unwrap_or_else(|place| place);
        for (at, (attachment, sets)) in self.attachments.iter().enumerate().skip(start) {
            let definitions = &plan.map(attachment.map()).sets;
            let mut from = if *attachment == cursor.attachment { cursor.next } else { 0 };
            while definitions.passes.intersects(pass)
                && let Some(id) = sets.next_occupied(from)
            {
                from = id + 1;
                if definitions.all[id as usize].passes.intersects(pass) {
                    (self.recent, *cursor) = (at, Cursor { attachment: *attachment, next: from });
                    return Some((*attachment, id, &definitions.all[id as usize]));
                }
            }
        }
        None
    }

    pub fn take_fast_paths(&mut self) -> FastPaths {
        std::mem::take(&mut self.memory.fast_paths)
    }
}

impl Sets {
    #[inline]
    fn next_occupied(&self, from: SetId) -> Option<SetId> {
        let mut word = from as usize / 64;
        let mut bits = self.occupied.get(word)? & u64::MAX << (from % 64);
        while bits == 0 {
            word += 1;
            bits = *self.occupied.get(word)?;
        }
        Some(word as u32 * 64 + bits.trailing_zeros())
    }
}
