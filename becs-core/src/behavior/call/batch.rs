//! What passes between an executor and a kernel.

use std::cell::RefCell;

use hecs::Entity;

use super::{Cause, Computed, Delta, Envelope, Job, Outbox, Phase, Site, Skip, Status, Whose};
use crate::base::digest::Digest;
use crate::behavior::call::QueueBudget;
use crate::storage::{ArchetypeView, Avx2, Bytes, ColumnIndex, Lookahead, RelationTables, Row, View};

/// What is the same for every call of a phase.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub view: View<'a>,
    pub sites: &'a [Site],
    pub relations: &'a RelationTables,
    pub budget: &'a QueueBudget,
    pub phase: Phase,
    pub delta: Delta,
    pub seed: u64,
    pub avx2: Option<Avx2>,
}

/// What distinguishes the calls of one step of `decide` from those of another, for their random streams.
#[derive(Clone, Copy, Debug, Default)]
pub struct DecideStep {
    /// The entries, exits, firings and raised events of this entity so far in this phase.
    pub count: u32,
    /// The position, from 1, of the event being handled among this tick's; 0 for none or a raised one.
    pub event: u32,
}

/// Per-call inputs, by position in the batch. Each is filled only for functions that ask for it.
#[derive(Default)]
pub struct CallInputs {
    pub targets: Vec<Option<Entity>>,
    /// Byte positions in [`Batch::records`]. Calls without one get fresh memory.
    pub memory: Vec<usize>,
    pub events: Vec<Envelope>,
    pub steps: Vec<DecideStep>,
    /// The candidates that a finder is asked about under [`Want::Sought`].
    pub sought: Vec<Option<Entity>>,
}

impl CallInputs {
    #[inline]
    pub fn clear(&mut self) {
        self.targets.clear();
        self.memory.clear();
        self.events.clear();
        self.steps.clear();
        self.sought.clear();
    }
}

/// What one call came to. The values are those of a `bool`, so that conditions vectorise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CallResult {
    /// False, `Running` or skipped.
    No = 0,
    /// True or `Done`.
    Yes = 1,
    Failed = 2,
}

impl From<bool> for CallResult {
    #[inline(always)]
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl CallResult {
    pub fn status(self) -> Status {
        match self {
            Self::No => Status::Running,
            Self::Yes => Status::Done,
            Self::Failed => Status::Failed,
        }
    }
}

/// Per-call outputs, by position in the batch. Candidates go to the outbox.
#[derive(Default)]
pub struct Results {
    pub answers: Vec<CallResult>,
    /// NaN where the call was skipped.
    pub scores: Vec<f32>,
    /// What finders of one entity have returned, before it joins the candidates.
    pub picks: Vec<Option<Entity>>,
}

/// One function's calls: the unit of dynamic dispatch.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub frame: &'a Frame<'a>,
    pub jobs: &'a [Job],
    pub offsets: &'a [u16],
    /// The position of the first call.
    pub first: usize,
    pub inputs: &'a CallInputs,
    pub records: Bytes<'a>,
    pub outbox: &'a RefCell<Outbox>,
    pub lookahead: &'a Lookahead,
    pub cause: Cause,
    /// The status of the calls' node.
    pub status: Status,
    pub want: Want,
    pub computed: &'a Computed<'a>,
}

/// What a job's calls have in common.
#[derive(Clone, Copy)]
pub struct JobContext<'a> {
    pub batch: &'a Batch<'a>,
    pub site: &'a Site,
    pub archetype: u32,
    pub table: ArchetypeView<'a>,
}

/// The way from a job's calls to their targets.
#[derive(Clone, Copy)]
pub struct TargetResolver<'a> {
    targets: &'a [Option<Entity>],
    column_index: ColumnIndex<'a>,
    /// The job's archetype, if an entity cannot be its own target.
    own_archetype: Option<u32>,
}

impl<'a> TargetResolver<'a> {
    #[inline(always)]
    pub fn new(&JobContext { batch, site, archetype, .. }: &JobContext<'a>) -> Self {
        Self {
            targets: &batch.inputs.targets,
            column_index: batch.frame.view.column_index(site.writes_target),
            own_archetype: (site.writes_target && site.aliases_itself).then_some(archetype),
        }
    }

    /// A call's target, its columns as the call may see them, and its row.
    #[inline(always)]
    pub fn target(self, call: CallContext<'_>) -> Result<(Entity, ArchetypeView<'a>, u32), Skip> {
        let Some(&Some(entity)) = self.targets.get(call.position) else { return Err(Skip::NoTarget) };
        let Some((Row { archetype, index }, table)) = self.column_index.find(entity) else {
            return Err(Skip::NoTarget);
        };
        if index as usize == call.row && self.own_archetype == Some(archetype) {
            return Err(Skip::Aliased);
        }
        Ok((entity, table, index))
    }
}

/// One call of a job. Parameters keep it and work out the entity only if they are used.
#[derive(Clone, Copy)]
pub struct CallContext<'a> {
    pub job: &'a JobContext<'a>,
    pub row: usize,
    pub position: usize,
}

impl<'a> CallContext<'a> {
    #[inline]
    pub fn entity(self) -> Entity {
        self.job.table.entity(self.row as u32)
    }

    #[inline]
    pub fn view(self) -> View<'a> {
        self.job.batch.frame.view
    }

    #[inline]
    pub fn outbox(self) -> std::cell::RefMut<'a, Outbox> {
        self.job.batch.outbox.borrow_mut()
    }

    #[inline]
    pub fn event(self) -> Option<&'a Envelope> {
        self.job.batch.inputs.events.get(self.position)
    }

    #[inline]
    pub fn target_entity(self) -> Option<Entity> {
        *self.job.batch.inputs.targets.get(self.position)?
    }

    /// The entity that a path starts with, its columns as the call may see them, and its row.
    #[inline]
    pub fn other(self, whose: Whose) -> Option<(Entity, ArchetypeView<'a>, u32)> {
        let entity = match whose {
            Whose::Sender => self.event()?.sender?,
            Whose::Named(entity) => entity,
        };
        let (row, table) = self.view().column_index(self.job.site.writes_target).find(entity)?;
        Some((entity, table, row.index))
    }

    /// The key of this call's random stream. The site's key covers its path and its list.
    #[inline]
    pub fn key(self) -> u64 {
        let Batch { frame, inputs, computed, .. } = self.job.batch;
        let step = inputs.steps.get(self.position).copied().unwrap_or_default();
        Digest::default()
            .word(frame.seed ^ self.job.site.key ^ computed.salt)
            .word(frame.delta.tick() << 3 | frame.phase as u64)
            .word(self.entity().to_bits().get())
            .word(self.target_entity().map_or(0, |target| target.to_bits().get()))
            .word(u64::from(step.count) << 32 | u64::from(step.event))
            .finish()
    }
}

/// [`Wanted`](crate::Wanted) for a whole batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    All,
    First,
    Few(u32),
    Sought,
}
