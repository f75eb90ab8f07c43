//! For each node that is active anywhere in a chunk, the rows on which it is.
//!
//! The records are the truth, and the index can always be made from them. Entries and exits keep it up, so a steady
//! world is never gone through again.

mod bits;
mod row_set;
mod targets;

pub use self::bits::{RowMask, keep};
use self::row_set::{RowSet, SetMemory};
pub use self::targets::ArchetypeSet;
use self::targets::KeptTargets;
use super::plan::{Pass, Plan, SetDef, SetId, Topics};
use crate::base::ids::MapId;
use crate::load::OwnWrites;
use crate::run::engine::FastPaths;
use crate::storage::prefetch_all;

/// So many empty sets may count as recent, and one more for each that is occupied.
const SPARE_RECENT: u32 = 16;
/// The sets of so many maps stay in the cache.
const FEW_MAPS: usize = 256;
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
    /// A bit for each that has rows, and a bit for each that has had any lately.
    answers: Vec<[u64; 2]>,
}

#[derive(Default)]
pub struct IndexedSet {
    pub rows: RowSet,
    /// For a timer: it comes due on none of the rows before this tick.
    pub wake: u64,
}

/// Which sets a walk takes.
#[derive(Clone, Copy, Default)]
enum Which {
    #[default]
    Occupied,
    /// Those too that were lately, and are likely to be again. What is made from these lasts longer.
    Recent,
}

/// A place in a walk over the sets, which goes on rightly while sets fill and empty.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    attachment: Attachment,
    next: SetId,
    which: Which,
}

impl Cursor {
    /// A walk that takes some empty sets too, and stays the same until the index is [reshaped](Index::reshaped).
    pub fn lasting() -> Self {
        Self { which: Which::Recent, ..Self::default() }
    }
}

#[derive(Default)]
pub struct Index {
    /// In order.
    attachments: Vec<(Attachment, Box<Sets>)>,
    /// The position of the last that was looked for.
    latest: usize,
    /// By pass: how many of its sets have rows.
    counts: [u32; PASSES],
    /// How many sets are occupied, and how many recent.
    totals: [u32; 2],
    /// The passes that have any.
    pub passes: Pass,
    /// The passes whose recent sets are others, and those in which a set has changed, since these were cleared.
    pub reshaped: Pass,
    pub changed: Pass,
    /// No timer comes due before this tick.
    pub wake: u64,
    /// At least what the rows' maps listen for, and by edge the actions among that.
    pub topics: Topics,
    pub actions: [u64; 4],
    /// Whether a node was indexed that had yet to make its first choice. After a reload, any node can be such.
    pub has_fresh: bool,
    pub targets: KeptTargets,
    /// At least what the maps of the rows that have been indexed write.
    pub written: OwnWrites,
    /// Whether any stale row may have other maps than those.
    pub has_newcomers: bool,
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
        self.has_newcomers = true;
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
            self.targets.forget_all();
            (self.topics, self.actions, self.has_fresh, self.written) = Default::default();
            out.extend((0..self.memory.rows).map(|row| row as u16));
        } else {
            self.memory.fast_paths |= FastPaths::PARTIAL_INDEX;
            self.change_all(plan, RowSet::remove_mask);
            self.stale.list(out);
            self.targets.forget(None, out);
            out.truncate(out.partition_point(|&row| usize::from(row) < self.memory.rows));
        }
        self.stale.clear();
        self.has_newcomers = false;
    }

    /// Forgets every row.
    pub fn clear(&mut self, plan: &Plan) {
        self.change_all(plan, |set, _, memory, _| set.clear(memory));
        self.drop_unused();
        self.targets.forget_all();
        self.is_all_stale = true;
    }

    fn change_all(
        &mut self,
        plan: &Plan,
        change: impl Fn(&mut RowSet, &RowMask, &mut SetMemory, &mut Vec<u16>),
    ) {
        for at in 0..self.attachments.len() {
            let (definitions, mut from) = (&plan.map(self.attachments[at].0.map()).sets.all, 0);
            while let Some(id) = self.attachments[at].1.next(Which::Occupied, from) {
                self.change(at, id, &definitions[id as usize], &change);
                from = id + 1;
            }
        }
    }

    /// Forgets the maps that have no row in any set.
    pub fn drop_unused(&mut self) {
        for (_, mut sets) in
            self.attachments.extract_if(.., |(_, sets)| sets.next(Which::Occupied, 0).is_none())
        {
            self.totals[1] -= sets.answers.drain(..).map(|[_, recent]| recent.count_ones()).sum::<u32>();
            self.spare.push(sets);
            (self.reshaped, self.changed) = (Pass::all(), Pass::all());
        }
    }

    #[cold]
    fn forget_recent(&mut self) {
        let answers = self.attachments.iter_mut().flat_map(|(_, sets)| &mut sets.answers);
        answers.for_each(|[occupied, recent]| *recent = *occupied);
        (self.totals[1], self.reshaped, self.changed) = (self.totals[0], Pass::all(), Pass::all());
    }

    #[inline]
    fn find(&mut self, attachment: Attachment) -> Result<usize, usize> {
        let is_at = |at: usize| self.attachments.get(at).is_some_and(|entry| entry.0 == attachment);
        if !is_at(self.latest) {
            let search = || self.attachments.binary_search_by_key(&attachment, |entry| entry.0);
            let is_next = is_at(self.latest + 1);
            self.latest = if is_next { self.latest + 1 } else { search()? };
            if is_next {
                self.look_ahead(self.latest);
            }
        }
        Ok(self.latest)
    }

    /// With thousands of maps, a walk over their sets would wait for memory at every pointer. So those of the maps to
    /// come are loaded, one pointer further at each step.
    #[inline]
    fn look_ahead(&self, at: usize) {
        if self.attachments.len() > FEW_MAPS
            && let Some([(_, near), _, (_, middle), _, (_, far)]) = self.attachments.get(at + 2..at + 7)
        {
            prefetch_all(std::slice::from_ref::<Sets>(far));
            prefetch_all(&middle.answers);
            prefetch_all(&middle.all);
            near.all.iter().take(16).for_each(|set| set.rows.prefetch());
        }
    }

    #[cold]
    fn attach(&mut self, place: usize, attachment: Attachment, plan: &Plan) -> usize {
        let (mut sets, count) =
            (self.spare.pop().unwrap_or_default(), plan.map(attachment.map()).sets.all.len());
        sets.all.reserve_exact(count.saturating_sub(sets.all.len()));
        sets.all.resize_with(count, IndexedSet::default);
        sets.answers.resize(count.div_ceil(64), [0; 2]);
        self.attachments.insert(place, (attachment, sets));
        place
    }

    /// A set that has rows.
    #[inline]
    pub fn set(&mut self, attachment: Attachment, id: SetId) -> Option<&mut IndexedSet> {
        let at = self.find(attachment).ok()?;
        Some(&mut self.attachments[at].1.all[id as usize]).filter(|set| !set.rows.is_empty())
    }

    /// Appends a set's rows.
    #[inline]
    pub fn list(&mut self, attachment: Attachment, id: SetId, out: &mut Vec<u16>) {
        if let Ok(at) = self.find(attachment) {
            self.attachments[at].1.all[id as usize].rows.list(&mut self.memory, out);
        }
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
            self.change(self.latest, id, definition, |set, _, memory, work| set.remove(rows, memory, work));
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
            let ([occupied, recent], bit) = (&mut sets.answers[id as usize / 64], 1 << (id % 64));
            *occupied ^= bit;
            self.totals[0] = if before == 0 { self.totals[0] + 1 } else { self.totals[0] - 1 };
            if std::mem::replace(recent, *recent | bit) & bit == 0 {
                self.totals[1] += 1;
                self.reshaped |= definition.passes;
                if self.totals[1] > 2 * self.totals[0] + SPARE_RECENT {
                    self.forget_recent();
                }
            }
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
        if matches!(cursor.which, Which::Occupied) && !self.passes.intersects(pass) {
            return None;
        }
        let start = self.find(cursor.attachment).unwrap_or_else(|place| place);
        for (at, (attachment, sets)) in self.attachments.iter().enumerate().skip(start) {
            let definitions = &plan.map(attachment.map()).sets;
            let mut from = if *attachment == cursor.attachment { cursor.next } else { 0 };
            if at > start {
                self.look_ahead(at);
                let later = self.attachments.get(at + 2).filter(|_| self.attachments.len() > FEW_MAPS);
                later.inspect(|(later, _)| prefetch_all(&plan.map(later.map()).sets.all));
            }
            while definitions.passes.intersects(pass)
                && let Some(id) = sets.next(cursor.which, from)
            {
                from = id + 1;
                if definitions.all[id as usize].passes.intersects(pass) {
                    (self.latest, *cursor) = (at, Cursor { attachment: *attachment, next: from, ..*cursor });
                    return Some((*attachment, id, &definitions.all[id as usize]));
                }
            }
        }
        None
    }

    pub fn occupied_sets(&self) -> u32 {
        self.totals[0]
    }

    pub fn take_fast_paths(&mut self) -> FastPaths {
        self.memory.fast_paths.set_if(self.attachments.len() > FEW_MAPS, FastPaths::MANY_MAPS);
        std::mem::take(&mut self.memory.fast_paths)
    }
}

impl Sets {
    #[inline]
    fn next(&self, which: Which, from: SetId) -> Option<SetId> {
        let mut word = from as usize / 64;
        let mut bits = self.answers.get(word)?[which as usize] & u64::MAX << (from % 64);
        while bits == 0 {
            word += 1;
            bits = self.answers.get(word)?[which as usize];
        }
        Some(word as u32 * 64 + bits.trailing_zeros())
    }
}
