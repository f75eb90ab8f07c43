//! The rules of the tick, for many rows of one chunk at once.
//!
//! Each function here takes a node and the rows that it applies to. Where rows differ, they are parted, and each part
//! goes on as a batch. A row meets the same steps in the same order as it would alone; and rows do not see each other
//! within a phase, so the order of the parts does not matter.

mod agenda;
mod amounts;
mod calls;
mod choices;
mod completion;
mod controls;
mod decide;
mod departures;
mod entries;
mod exits;
mod guards;
mod indexing;
mod lots;
mod rows;
mod search;
mod selection;
mod states;
mod stimuli;
mod timers;
mod transitions;
mod utility;

use std::cell::Cell;

use hecs::Entity;

use self::agenda::Agenda;
pub use self::decide::decide_tile;
pub use self::departures::{Departures, Leaving};
use self::entries::FoundTargets;
use self::guards::GuardBatch;
pub use self::guards::MOST_SETS_TO_LOOK_AHEAD;
use self::rows::{Pools, Rows};
use self::selection::Selection;
use self::states::{MapCursors, States};
pub use self::states::{PartOffsets, SHARED_POSITIONS};
use self::stimuli::Inboxes;
pub use self::stimuli::Routes;
use super::Shared;
use super::deferred::DeferredCalls;
use super::index::{Attachment, Cursor, Index, RowMask};
use super::plan::{NodePlan, Pass, PlannedProgram, SetDef, SetId};
use super::schedule::JobBuilder;
use super::tile::Chunk;
use crate::base::ids::{ComponentId, NodeId};
use crate::behavior::call::{Cause, Job};
use crate::load::NodeDef;
use crate::run::engine::{Caller, FastPaths, TraceEvent};
use crate::storage::{ArchetypeView, Row};

/// One thread's memory. All of it is reused, so a steady tick allocates nothing.
#[derive(Default)]
pub struct Worker {
    pub scratch: Scratch,
    pools: Pools,
    cursors: MapCursors,
}

#[derive(Default)]
pub struct Scratch {
    pub caller: Caller,
    pub deferred: DeferredCalls,
    pub fast_paths: FastPaths,
    /// Whether its next tile is likely to be the one before.
    pub is_backward: bool,
    pub job_builder: JobBuilder,
    pub columns: Vec<ComponentId>,
    jobs: Vec<Job>,
    found: FoundTargets,
    selection: Selection,
    guards: GuardBatch,
    inboxes: Inboxes,
    finishes: Agenda,
    timers: Agenda,
    /// The rows that something has happened to since they last settled.
    unsettled: Vec<u16>,
    /// These are by row.
    progress: Vec<Progress>,
    steps: Vec<u32>,
    /// Whether a handler with `last` has fired. It is empty until one has.
    deaf: Vec<bool>,
    staged: Vec<Option<Entity>>,
    /// Room for one set as bits.
    members: RowMask,
}

#[derive(Clone, Copy)]
struct Progress {
    is_unsettled: bool,
    /// The last node that took a step, for naming a loop.
    culprit: NodeId,
}

impl Scratch {
    #[cold]
    fn fit(&mut self, rows: usize) {
        self.progress.resize(rows, Progress { is_unsettled: false, culprit: NodeId(0) });
        self.steps.resize(rows, 0);
        self.staged.resize(rows, None);
        self.members.fit(rows);
        self.selection.fit(rows);
        self.guards.fit(rows);
        self.inboxes.fit(rows);
        self.finishes.fit(rows);
        self.timers.fit(rows);
    }
}

/// One thread's visit to one chunk. A row is known by its offset in the chunk.
pub struct Runner<'a> {
    shared: &'a Shared<'a>,
    planned: PlannedProgram<'a>,
    scratch: &'a mut Scratch,
    pools: &'a Pools,
    index: &'a mut Index,
    first: Row,
    len: u32,
    table: ArchetypeView<'a>,
    /// It also says which of the rows' maps is being worked on.
    states: States<'a>,
    /// What is being reacted to.
    cause: Cause,
    /// The rows are taking a transition, which has noted already that they must settle.
    is_firing: bool,
}

impl<'a> Runner<'a> {
    #[inline]
    pub fn new(shared: &'a Shared<'a>, worker: &'a mut Worker, chunk: &'a mut Chunk) -> Self {
        let (Worker { scratch, pools, cursors }, &mut Chunk { first, len, ref mut index, ref mut offsets }) =
            (worker, chunk);
        if scratch.steps.len() < len as usize {
            scratch.fit((len as usize).next_power_of_two());
        }
        let (table, planned) = (shared.env.frame.view.live(first.archetype), shared.planned);
        let offsets = PartOffsets(Cell::from_mut(offsets).as_array_of_cells());
        let states = States::new(shared, table, offsets, first.index, len, cursors);
        Self {
            shared,
            planned,
            scratch,
            pools,
            index,
            first,
            len,
            table,
            states,
            cause: Cause::Tick,
            is_firing: false,
        }
    }

    pub fn caller(&mut self) -> &mut Caller {
        &mut self.scratch.caller
    }

    #[inline]
    fn node(&self, id: NodeId) -> (&'a NodeDef, &'a NodePlan) {
        self.planned.node(id)
    }

    #[inline]
    fn row(&self, row: u16) -> Row {
        Row { index: self.first.index + u32::from(row), ..self.first }
    }

    #[inline]
    fn entity(&self, row: u16) -> Entity {
        self.table.entity(self.row(row).index)
    }

    #[inline]
    fn tick(&self) -> u64 {
        self.shared.env.frame.delta.tick()
    }

    #[inline]
    fn is_traced(&self) -> bool {
        self.shared.env.setup.trace.is_some()
    }

    #[inline]
    fn note(&mut self, id: NodeId, rows: &[u16], event: impl Fn() -> TraceEvent) {
        if self.is_traced() {
            for &row in rows {
                let row = self.row(row);
                self.scratch.caller.note(self.shared.env, row, id, &event);
            }
        }
    }

    /// Starts a microstep: an entry, an exit or a firing.
    #[inline]
    fn begin(&mut self, id: NodeId, rows: &[u16], event: fn(Cause) -> TraceEvent) {
        self.count_step(rows);
        if !self.is_firing {
            self.unsettle(rows, |was_unsettled| (!was_unsettled).then_some(id));
        }
        let cause = self.cause;
        self.note(id, rows, || event(cause));
    }

    #[inline]
    fn count_step(&mut self, rows: &[u16]) {
        if self.planned.plan.counts_steps {
            let steps = &mut self.scratch.steps[..];
            rows.iter().for_each(|&row| steps[usize::from(row)] += 1);
        }
    }

    /// Notes that rows have to settle. `culprit` is told whether one had to already.
    #[inline]
    fn unsettle(&mut self, rows: &[u16], culprit: impl Fn(bool) -> Option<NodeId>) {
        let Scratch { progress, unsettled, .. } = &mut *self.scratch;
        let progress = &mut progress[..];
        super::index::keep(rows, unsettled, |_, row| {
            let own = &mut progress[usize::from(row)];
            own.culprit = culprit(own.is_unsettled).unwrap_or(own.culprit);
            !std::mem::replace(&mut own.is_unsettled, true)
        });
    }

    fn take_unsettled(&mut self) -> Rows<'a> {
        let (rows, progress) =
            (self.pools.rows.drained(&mut self.scratch.unsettled), &mut self.scratch.progress[..]);
        rows.iter().for_each(|&row| progress[usize::from(row)].is_unsettled = false);
        rows
    }

    #[inline]
    fn attachment(&self, id: NodeId) -> Attachment {
        Attachment::new(self.states.position, self.planned.program.node(id).map)
    }

    /// Adds rows to one of a node's sets, if it has that one.
    #[inline]
    fn join(&mut self, id: NodeId, set: Option<SetId>, rows: &[u16]) {
        if let Some(set) = set {
            self.index.insert(self.planned.plan, self.attachment(id), set, rows);
        }
    }

    #[inline]
    fn leave(&mut self, id: NodeId, set: Option<SetId>, rows: &[u16]) {
        if let Some(set) = set {
            self.index.remove(self.planned.plan, self.attachment(id), set, rows);
        }
    }

    /// The rows that one of a node's sets holds just now.
    #[inline]
    fn members(&mut self, id: NodeId, set: SetId) -> Rows<'a> {
        let mut rows = self.pools.rows.take();
        self.index.list(self.attachment(id), set, &mut rows);
        rows
    }

    /// The rows that pass a test, which is told whether each is in one of a node's sets.
    #[inline]
    fn filter_by_set(
        &mut self,
        id: NodeId,
        set: SetId,
        rows: &[u16],
        wanted: impl Fn(u16, bool) -> bool,
    ) -> Rows<'a> {
        let (members, mask) = (self.members(id, set), &mut self.scratch.members);
        members.iter().for_each(|&row| mask.insert(row));
        let kept = self.pools.filter(rows, |row| wanted(row, mask.contains(row)));
        mask.clear();
        kept
    }

    /// Visits each set of a pass that has rows when its turn comes, in every row's own order.
    #[inline]
    fn sweep(&mut self, pass: Pass, mut visit: impl FnMut(&mut Self, SetId, &SetDef)) {
        let mut cursor = Cursor::default();
        while let Some((attachment, set, definition)) = self.index.next(self.planned.plan, pass, &mut cursor)
        {
            self.go_to(attachment.position());
            visit(self, set, definition);
        }
    }
}
