//! What the batch executor and the reference interpreter have in common: their inputs, their outputs and
//! the way a function is called. None of it schedules anything or knows what a node does.

mod amounts;
mod call_rows;
mod caller;
mod changes;
mod cohort;
mod evaluator;
mod fast_paths;
mod state;
mod threads;
mod trace;
mod watch;
mod writes;

use std::cell::Cell;
use std::time::Duration;

use hecs::{Entity, EntityBuilderClone, World};

pub(crate) use self::amounts::{RunsLeft, count_of};
pub(crate) use self::caller::{CallReason, Caller, Dispatch, FunctionPanic, JobList, Usage};
pub(crate) use self::cohort::{Active, Cohort, Configuration, StateCell, for_each_row};
pub(crate) use self::fast_paths::FastPaths;
pub(crate) use self::state::{Activation, AddedMap, EntityState, NEVER, new_stamp};
pub use self::threads::Threads;
pub(crate) use self::threads::{join, thread_index};
pub use self::trace::{Bar, Outcome, TraceEvent, TraceFilter, TraceRecord};
use crate::base::clock::Clock;
use crate::base::ids::{ComponentId, MapId, NodeId};
use crate::base::limits::Limits;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Control, Delta, Envelope, Frame, Outbox, Phase, QueueBudget};
use crate::behavior::registry::Registry;
use crate::data::Erased;
use crate::load::{OwnWrites, PhaseCopy, Program};
use crate::storage::{Avx2, RelationTables, Row, Store};

/// Runs a program's maps over a world.
pub(crate) trait Engine: Send + Sync {
    /// Adds the component that holds an entity's nodes to a prefab, so that adding maps does not move a new entity.
    fn add_state_component(&self) -> fn(&mut EntityBuilderClone);
    /// The program has grown.
    fn loaded(&mut self, program: &Program, registry: &Registry);

    /// Adds maps, none of which the entity has, after those that it has.
    fn add_maps(&mut self, world: &mut World, program: &Program, entity: Entity, maps: &[MapId]);
    /// The same, for an entity that has just been spawned from a prefab.
    fn add_first_maps(&mut self, world: &mut World, program: &Program, entity: Entity, maps: &[MapId]) {
        self.add_maps(world, program, entity, maps);
    }

    /// The entity's maps, in order.
    fn maps(&self, world: &World, entity: Entity, out: &mut Vec<MapId>);
    fn state(
        &self,
        world: &World,
        program: &Program,
        registry: &Registry,
        entity: Entity,
        tick: u64,
    ) -> Option<EntityState>;

    /// Adds a checksum of the nodes of some rows, from `first` on, to their sums. It is the engine's own, but the same
    /// for equal states.
    fn checksum(
        &mut self,
        archetype: &hecs::Archetype,
        first: usize,
        program: &Program,
        registry: &Registry,
        tick: u64,
        sums: &mut [u64],
    );

    /// The entity may be about to change archetype.
    fn moving(&mut self, world: &mut World, entity: Entity);

    /// These entities, each named once, are about to be despawned if they are alive.
    fn despawning(&mut self, store: &mut Store, entities: &[Entity]);
    /// The host may have done anything to the world.
    fn disturbed(&mut self);

    fn decide(&mut self, context: Context<'_>, stimuli: &Stimuli<'_>);
    /// Runs the `update`, `late_update` or `draw` lists.
    fn run(&mut self, context: Context<'_>, phase: Phase);
    /// One wave of exits: first of single maps, which are then removed, and then of whole entities.
    fn leave(&mut self, context: Context<'_>, maps: &[(Entity, MapId)], entities: &[Entity]);

    fn end_tick(&mut self, store: &mut Store, program: &Program, tick: u64, log: &mut RunLog);
    /// Adds what it has run, and has not put in a [`RunLog`], to a count by function.
    fn add_usage(&self, total: &mut Vec<Usage>);
    /// Exits each node on its entities, in this order, because a reload is taking it away.
    fn retire(&mut self, context: Context<'_>, exits: &[(NodeId, &[Entity])]);

    /// The component that holds an entity's nodes.
    fn state_component(&self) -> ComponentId;
    /// An engine like this one that has loaded nothing.
    fn fresh(&self) -> Box<dyn Engine>;
    /// A batch of `len` entities that have that component too, with no maps in it.
    #[cfg(feature = "formats")]
    fn blank_batch(&self, types: hecs::ColumnBatchType, len: u32) -> hecs::ColumnBatchBuilder;
    /// The nodes of every entity that has maps.
    fn cohorts(&self, world: &World, program: &Program, registry: &Registry, tick: u64) -> Vec<Cohort<Row>>;
    /// Overwrites the nodes of entities that have the component, and that this engine has not met.
    fn import(&mut self, world: &mut World, program: &Program, cohort: &Cohort<Row>, tick: u64);
    /// Copies what it keeps outside the world, into the memory of an earlier copy if there is one.
    fn snapshot(&self, copy: &mut Option<Erased>);
    /// Goes back to such a copy, made under the program that is loaded. The world has gone back already.
    fn restore(&mut self, world: &mut World, copy: &Erased);
}

/// What `decide` has to react to, besides the world.
pub(crate) struct Stimuli<'a> {
    pub paused_groups: &'a [(Symbol, u32)],
    pub controls: &'a [(Entity, Control, Symbol)],
    /// In the order of delivery.
    pub events: &'a [Envelope],
}

impl Stimuli<'_> {
    pub fn pauses(&self, program: &Program, map: MapId) -> bool {
        program
            .map(map)
            .group
            .is_some_and(|group| self.paused_groups.iter().any(|&(paused, _)| paused == group))
    }
}

/// What has run, for reports and traces.
#[derive(Default)]
pub(crate) struct RunLog {
    /// By function.
    pub usage: Vec<Usage>,
    /// The nodes at which loops were cut, and on how many entities.
    pub loops: Vec<(NodeId, u64)>,
    pub trace: Vec<TraceRecord>,
    /// Entities with maps that were despawned without the engine being told.
    pub vanished: u64,
    /// The time between forks and their joins.
    pub forked: Duration,
    pub fast_paths: FastPaths,
}

/// The settings of one phase.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub registry: &'a Registry,
    pub program: &'a Program,
    pub limits: &'a Limits,
    pub relations: &'a RelationTables,
    pub budget: &'a QueueBudget,
    pub delta: Delta,
    pub seed: u64,
    pub avx2: Option<Avx2>,
    /// Otherwise formulas are walked, and no function has a stand-in.
    pub uses_strips: bool,
    pub threads: &'a Threads,
    pub parallel_from: Duration,
    pub profile: bool,
    pub clock: Clock,
    pub trace: Option<&'a TraceFilter>,
}

impl Setup<'_> {
    pub fn traces_events(&self) -> bool {
        self.trace.is_some_and(|filter| filter.events)
    }
}

/// Everything that a phase works on.
pub(crate) struct Context<'a> {
    pub setup: Setup<'a>,
    pub store: &'a mut Store,
    pub outbox: &'a mut Outbox,
    pub log: &'a mut RunLog,
}

/// What calls can see while a phase runs.
pub(crate) struct Env<'a> {
    pub setup: Setup<'a>,
    pub frame: Frame<'a>,
}

impl Context<'_> {
    pub fn reborrow(&mut self) -> Context<'_> {
        Context { setup: self.setup, store: self.store, outbox: self.outbox, log: self.log }
    }

    /// Starts a phase, or a wave of `commit`. `state_component` is copied if an `in_state` asks about a target. `written` has,
    /// by archetype, at least what its entities write on themselves; it is empty if that is not known.
    pub fn open(
        &mut self,
        phase: Phase,
        state_component: Option<ComponentId>,
        written: &[OwnWrites],
    ) -> (Env<'_>, &mut Outbox, &mut RunLog) {
        let setup @ Setup { program, relations, budget, delta, seed, avx2, .. } = self.setup;
        let states = state_component.filter(|_| program.reads_states_across);
        let states = states.map(|component| PhaseCopy { component, is_for_own_writes: false });
        let is_spared = Cell::new(false);
        let copies = program.copies(phase).iter().copied().chain(states).map(
            |PhaseCopy { component, is_for_own_writes }| {
                let (written, is_spared) = (if is_for_own_writes { written } else { &[] }, &is_spared);
                (component, move |archetype: usize| {
                    let is_written =
                        written.get(archetype).is_none_or(|writes| writes.may_have(phase, component));
                    is_spared.update(|any| any || !is_written);
                    is_written
                })
            },
        );
        let view = self.store.view_with(copies);
        self.log.fast_paths.set_if(is_spared.get(), FastPaths::COPY_SPARED);
        (
            Env {
                setup,
                frame: Frame {
                    view,
                    sites: &program.sites,
                    arguments: &program.arguments,
                    relations,
                    budget,
                    phase,
                    delta,
                    seed,
                    avx2,
                },
            },
            self.outbox,
            self.log,
        )
    }
}
