//! What passes between an executor and a kernel.

use std::cell::RefCell;

use hecs::Entity;

use super::{
    CallTarget, Cause, Computed, Delta, Envelope, Job, Outbox, Phase, RandomKeys, Site, Skip, Status, Whose,
};
use crate::base::ids::SiteId;
use crate::behavior::call::QueueBudget;
use crate::storage::{AnySlice, ArchetypeView, Avx2, Bytes, Lookahead, Pointer, RelationTables, View};

/// What is the same for every call of a phase.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub view: View<'a>,
    pub sites: &'a [Site],
    /// By site.
    pub arguments: &'a [Pointer],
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
    pub targets: Vec<CallTarget>,
    /// Byte positions in [`Batch::records`]. Calls without one get fresh memory.
    pub memory: Vec<usize>,
    pub events: Vec<Envelope>,
    pub steps: Vec<DecideStep>,
    /// The candidates that a finder is asked about under [`Want::Sought`]. They are alive.
    pub sought: Vec<Option<Entity>>,
}

/// The same, borrowed from wherever they are.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub targets: &'a [CallTarget],
    pub memory: &'a [usize],
    pub events: &'a [Envelope],
    pub steps: &'a [DecideStep],
    pub sought: &'a [Option<Entity>],
}

impl CallInputs {
    /// Those of `lent`, and its own where that has none.
    #[inline]
    pub fn with<'a>(&'a self, lent: &Inputs<'a>) -> Inputs<'a> {
        fn either<'a, T>(lent: &'a [T], own: &'a [T]) -> &'a [T] {
            if lent.is_empty() { own } else { lent }
        }
        Inputs {
            targets: either(lent.targets, &self.targets),
            memory: either(lent.memory, &self.memory),
            events: either(lent.events, &self.events),
            steps: either(lent.steps, &self.steps),
            sought: &self.sought,
        }
    }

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
    /// What finders of one entity have returned, or `DANGLING`, before it joins the candidates.
    pub picks: Vec<Entity>,
}

/// One function's calls.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub frame: &'a Frame<'a>,
    pub jobs: &'a [Job],
    pub offsets: &'a [u16],
    /// The position of the first call.
    pub first: usize,
    pub inputs: &'a Inputs<'a>,
    pub records: Bytes<'a>,
    pub outbox: &'a RefCell<Outbox>,
    pub lookahead: &'a Lookahead,
    pub cause: Cause,
    /// The status of the calls' node.
    pub status: Status,
    pub want: Want,
    pub computed: &'a Computed<'a>,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn arguments(&self) -> BatchArguments<'a> {
        BatchArguments {
            written: self.frame.arguments,
            copies: self.computed.arguments,
            first: self.computed.first,
        }
    }
}

/// Where the arguments of a batch's jobs are.
#[derive(Clone, Copy)]
pub struct BatchArguments<'a> {
    written: &'a [Pointer],
    copies: Option<AnySlice<'a>>,
    first: usize,
}

impl BatchArguments<'_> {
    /// For a job whose first call has this position.
    #[inline(always)]
    pub fn of(self, job: &Job, position: usize) -> Pointer {
        match self.copies {
            None => self.written[job.site.index()],
            Some(copies) => copies.address(position - self.first),
        }
    }
}

/// What a job's calls have in common.
#[derive(Clone, Copy)]
pub struct JobContext<'a> {
    pub batch: &'a Batch<'a>,
    pub site: &'a Site,
    pub archetype: u32,
    pub table: ArchetypeView<'a>,
}

impl<'a> JobContext<'a> {
    #[inline(always)]
    pub fn new(batch: &'a Batch<'a>, &Job { site, archetype, .. }: &Job) -> Self {
        Self {
            batch,
            site: &batch.frame.sites[site.index()],
            archetype,
            table: batch.frame.view.live(archetype),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn skip(&self, site: SiteId, skip: Skip, count: u32) {
        self.batch.outbox.borrow_mut().skip(site, skip, count);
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
        self.job.batch.inputs.targets.get(self.position)?.entity()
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

    /// The key of this call's random stream.
    #[inline]
    pub fn key(self) -> u64 {
        RandomKeys::new(self.job).of(self)
    }
}

/// [`Wanted`](crate::Wanted) for a whole batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    All,
    First,
    Few(u32),
    Sought,
    /// Of a finder that returns an entity: that, left in [`Results::picks`] whether it is alive or not.
    Returned,
}
