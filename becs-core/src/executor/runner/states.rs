//! From a row to the state of one of its maps.

use std::cell::Cell;

use super::Runner;
use crate::executor::Shared;
use crate::executor::map_state::{Header, MapState};
use crate::executor::node_states::NodeStateRef;
use crate::executor::plan::MapLayout;
use crate::ids::MapId;
use crate::raw::{Bytes, Column, Table};

/// More than an entity can have maps.
const POSITIONS: u64 = 1 << 24;

/// By row: the last part of its record that was looked for. A pass takes maps in order, so that finding the next
/// is one step, however many there are.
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
    references: Column<'a, NodeStateRef>,
    first: usize,
    bytes: Bytes<'a>,
    pub layouts: &'a [MapLayout],
    cursors: &'a [Cell<(u64, usize)>],
    visit: u64,
}

impl<'a> States<'a> {
    #[inline]
    pub fn new(
        shared: &'a Shared<'a>,
        table: Table<'a>,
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
            references: table.column(shared.state_component).expect("chunks cover rows with node states"),
            first: first as usize,
            bytes: shared.records.bytes(),
            layouts: &shared.blueprint.plan.layouts,
            cursors: &cursors.rows,
            visit: cursors.visit,
        }
    }

    #[inline(always)]
    fn reference(self, row: u16) -> NodeStateRef {
        *self.references.get(self.first + usize::from(row))
    }

    #[inline(always)]
    pub fn has_maps(self, row: u16) -> bool {
        self.reference(row).has_maps()
    }

    #[inline(always)]
    pub fn at(self, position: u32) -> Self {
        Self { position, ..self }
    }

    /// The row must have a map at the position.
    #[inline(always)]
    pub fn get(self, row: u16) -> MapState<'a> {
        let part = |at| MapState { bytes: self.bytes, at };
        if self.position == 0 {
            return part(self.reference(row).start());
        }
        let (cursor, wanted) = (&self.cursors[usize::from(row)], self.visit + u64::from(self.position));
        let (mut reached, mut at) = cursor.get();
        if reached != wanted {
            if !(self.visit..wanted).contains(&reached) {
                (reached, at) = (self.visit, self.reference(row).start());
            }
            (reached..wanted).for_each(|_| at = part(at).end(self.layouts));
            cursor.set((wanted, at));
        }
        part(at)
    }
}

impl Runner<'_> {
    /// Visits the maps of rows that have any, in each row's order, and tells whether the root is running there.
    pub(super) fn for_each_map(
        &mut self,
        rows: &[u16],
        mut visit: impl FnMut(&mut Self, MapId, bool, &[u16]),
    ) {
        let mut fewer = None;
        for position in 0.. {
            let rows = fewer.as_deref().map_or(rows, Vec::as_slice);
            let (states, mut with_next) = (self.states.at(position), 0);
            let groups = self.pools.split(rows, |row| {
                let header = states.get(row).header();
                with_next += usize::from(header.has(Header::HAS_NEXT));
                header.map().0 << 1 | u32::from(header.is_running())
            });
            for (key, rows) in groups.iter() {
                self.states.position = position;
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
