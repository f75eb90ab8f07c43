//! From a row to the state of one of its maps.

use std::cell::Cell;

use super::Runner;
use super::rows::Groups;
use crate::base::ids::MapId;
use crate::run::engine::FastPaths;
use crate::run::executor::Shared;
use crate::run::executor::map_state::{Header, MapState, SlotValue};
use crate::run::executor::node_states::NodeStateRef;
use crate::run::executor::plan::{MapLayout, Slot, Width};
use crate::storage::{ArchetypeView, Bytes, prefetch};

/// More than an entity can have maps.
const POSITIONS: u64 = 1 << 24;

/// Maps after so many are always found by walking.
pub const SHARED_POSITIONS: usize = 32;

/// By position: how far into its record every row of a chunk has its map there, if that is the same for all.
#[derive(Clone, Copy)]
pub struct PartOffsets<'a>(pub &'a [Cell<u32>; SHARED_POSITIONS]);

impl PartOffsets<'_> {
    /// No row has a map at the position.
    const UNUSED: u32 = u32::MAX - 1;
    const MIXED: u32 = u32::MAX;

    /// For rows about which nothing is known.
    pub fn mixed() -> [u32; SHARED_POSITIONS] {
        std::array::from_fn(|position| if position == 0 { 0 } else { Self::MIXED })
    }

    /// The chunk has no rows.
    pub fn reset(self) {
        self.0[1..].iter().for_each(|offset| offset.set(Self::UNUSED));
    }

    #[inline(always)]
    fn get(self, position: u32) -> u32 {
        self.0.get(position as usize).map_or(Self::MIXED, Cell::get)
    }

    /// Some rows have a map after the one at `position`, whose part has this size if that is fixed.
    pub fn note_next(self, position: u32, size: Option<u32>) {
        let offset = size.map_or(Self::MIXED, |size| self.get(position).saturating_add(size));
        if let Some(next) = self.0.get(position as usize + 1) {
            let is_same = offset < Self::UNUSED && [Self::UNUSED, offset].contains(&next.get());
            next.set(if is_same { offset } else { Self::MIXED });
        }
    }
}

/// For chunks whose offsets are mixed, by row: the last part of its record that was looked for. A pass takes maps in
/// order, so that finding the next is one step, however many there are.
#[derive(Default)]
pub struct MapCursors {
    /// The visit plus the part's position, and where the part starts.
    rows: Vec<Cell<(u64, usize)>>,
    /// It grows by `POSITIONS`, which makes the earlier visits' cursors void.
    visit: u64,
}

#[derive(Clone, Copy)]
pub struct States<'a> {
    /// Which of each row's maps is meant.
    pub position: u32,
    offset: u32,
    pub offsets: PartOffsets<'a>,
    /// By row.
    references: &'a [NodeStateRef],
    bytes: Bytes<'a>,
    pub layouts: &'a [MapLayout],
    cursors: &'a [Cell<(u64, usize)>],
    visit: u64,
}

impl<'a> States<'a> {
    #[inline]
    pub fn new(
        shared: &'a Shared<'a>,
        table: ArchetypeView<'a>,
        offsets: PartOffsets<'a>,
        first: u32,
        len: u32,
        cursors: &'a mut MapCursors,
    ) -> Self {
        if cursors.visit > u64::MAX - 2 * POSITIONS {
            *cursors = MapCursors::default();
        }
        cursors.visit += POSITIONS;
        if cursors.rows.len() < len as usize {
            cursors.rows.resize((len as usize).next_power_of_two(), Cell::default());
        }
        Self {
            position: 0,
            offset: 0,
            offsets,
            references: &shared.state_refs(table).expect("chunks cover rows with node states")
                [first as usize..],
            bytes: shared.records.get(),
            layouts: &shared.planned.plan.layouts,
            cursors: &cursors.rows,
            visit: cursors.visit,
        }
    }

    #[inline(always)]
    fn reference(self, row: u16) -> NodeStateRef {
        self.references[usize::from(row)]
    }

    #[inline(always)]
    pub fn has_maps(self, row: u16) -> bool {
        self.reference(row).has_maps()
    }

    #[inline(always)]
    pub fn at(self, position: u32) -> Self {
        Self { position, offset: self.offsets.get(position), ..self }
    }

    /// The few rows that fire are far apart, and have not been touched for long. These two start to load their
    /// references, and later their records, all at once.
    #[inline]
    pub fn prefetch_references(self, rows: &[u16]) {
        rows.iter().for_each(|&row| prefetch(self.references.as_ptr().wrapping_add(row.into()).addr()));
    }

    #[inline]
    pub fn prefetch_records(self, rows: &[u16]) {
        rows.iter().for_each(|&row| self.bytes.prefetch(self.reference(row).start()));
    }

    /// The row must have a map at the position.
    #[inline(always)]
    pub fn get(self, row: u16) -> MapState<'a> {
        let at = match self.offset {
            PartOffsets::UNUSED.. => self.walk(row),
            offset => self.reference(row).start() + offset as usize,
        };
        MapState { bytes: self.bytes, at }
    }

    /// Appends what `read` makes of each row's state. It is [`get`](Self::get), with the choice outside the loop.
    #[inline(always)]
    pub fn read_all<T>(self, rows: &[u16], out: &mut Vec<T>, mut read: impl FnMut(MapState<'a>) -> T) {
        let Self { bytes, references, offset, .. } = self;
        if offset < PartOffsets::UNUSED {
            let start = move |row: u16| references[usize::from(row)].start() + offset as usize;
            out.extend(rows.iter().map(move |&row| read(MapState { bytes, at: start(row) })));
        } else {
            out.extend(rows.iter().map(move |&row| read(MapState { bytes, at: self.walk(row) })));
        }
    }

    /// The same for one slot, with the choice of its width outside the loop too.
    #[inline(always)]
    pub fn read_slots<T>(self, rows: &[u16], slot: Slot, out: &mut Vec<T>, read: impl Fn(SlotValue) -> T) {
        match slot.width {
            Width::One => {
                self.read_all(rows, out, move |state| read(SlotValue(state.read::<u8>(slot.at).into())))
            }
            _ => self.read_all(rows, out, move |state| read(state.slot(slot))),
        }
    }

    /// Whether it is known that no row has a second map.
    #[inline]
    pub fn have_one_map(self) -> bool {
        self.offsets.get(1) == PartOffsets::UNUSED
    }

    #[inline(always)]
    fn walk(self, row: u16) -> usize {
        let (cursor, wanted) = (&self.cursors[usize::from(row)], self.visit + u64::from(self.position));
        let (mut reached, mut at) = cursor.get();
        if reached != wanted {
            if !(self.visit..wanted).contains(&reached) {
                (reached, at) = (self.visit, self.reference(row).start());
            }
            (reached..wanted).for_each(|_| at = MapState { bytes: self.bytes, at }.end(self.layouts));
            cursor.set((wanted, at));
        }
        at
    }
}

impl<'a> Runner<'a> {
    /// Groups rows by these bits of a slot.
    pub(super) fn split_by_slot<'r>(&self, rows: &'r [u16], slot: Slot, bits: u32) -> Groups<'a, 'r> {
        let mut keys = self.pools.indices.take();
        self.states.read_slots(rows, slot, &mut keys, move |value| value.0 & bits);
        self.pools.split_by_keys(rows, &keys)
    }

    /// Turns to the rows' maps at this position.
    #[inline]
    pub(super) fn go_to(&mut self, position: u32) {
        self.states = self.states.at(position);
        let path = if self.states.offset < PartOffsets::UNUSED {
            FastPaths::SHARED_OFFSET
        } else {
            FastPaths::WALKED_OFFSET
        };
        self.scratch.fast_paths.set_if(position > 0, path);
    }

    /// Visits the maps of rows that have any, in each row's order, and tells whether the root is running there.
    pub(super) fn for_each_map(
        &mut self,
        rows: &[u16],
        mut visit: impl FnMut(&mut Self, MapId, bool, &[u16]),
    ) {
        let mut fewer = None;
        for position in 0.. {
            let rows = fewer.as_deref().map_or(rows, Vec::as_slice);
            let (states, mut keys) = (self.states.at(position), self.pools.indices.take());
            states.read_all(rows, &mut keys, |state| state.header().0);
            let with_next = keys.iter().filter(|&&header| Header(header).has(Header::HAS_NEXT)).count();
            keys.iter_mut()
                .for_each(|key| *key = Header(*key).map().0 << 1 | u32::from(Header(*key).is_running()));
            let groups = self.pools.split_by_keys(rows, &keys);
            for (key, rows) in groups.iter() {
                self.go_to(position);
                visit(self, MapId(key >> 1), key & 1 == 1, rows);
            }
            drop(groups);
            if with_next == 0 {
                break;
            } else if with_next < rows.len() {
                fewer = Some(self.pools.filter(rows, |row| states.get(row).header().has(Header::HAS_NEXT)));
            }
        }
    }
}
