//! The batch executor. Its unit is the node: nothing in it is keyed by, or planned for, a combination of
//! independent regions, so an entity that is in eight states at once costs about eight times one.
//!
//! An entity carries the place of its *record*, which has a small value for each of its regions, and its timers,
//! targets and memory. Each chunk of rows has an *index* from the active nodes to the rows. No entity ever changes
//! archetype because its state changed.
//!
//! | Modules | Job |
//! |---|---|
//! | [`plan`] | what can be worked out at load |
//! | [`records`], [`map_state`], [`node_states`], [`cohorts`], [`checksum`] | each entity's state |
//! | [`tiling`], [`tile`], [`index`], [`sorter`] | the rows on which each node is active |
//! | [`runner`] | `decide` and the exits in `commit`: the rules, for many rows at once |
//! | [`schedule`], [`deferred`] | the phases that run lists of calls, and the calls that wait for a phase's end |
//! | [`workers`], [`timings`], [`pool`] | the threads, and their memory |

mod checksum;
mod cohorts;
mod deferred;
mod index;
mod map_state;
mod node_states;
mod plan;
mod pool;
mod records;
mod runner;
mod schedule;
mod sorter;
mod tile;
mod tiling;
mod timings;
mod workers;

use hecs::{Entity, EntityBuilderClone, World};

use self::checksum::RecordSummer;
use self::deferred::DeferredRunner;
use self::map_state::ExtraKind;
use self::node_states::{NodeStateRef, NodeStates};
use self::plan::{Plan, PlannedProgram};
use self::runner::{Departures, Leaving, Routes};
use self::sorter::{RowSorter, SortKeys};
use self::tiling::Tiling;
use self::workers::Workers;
use crate::base::ids::{ComponentId, MapId, NodeId};
use crate::behavior::call::{Control, Phase};
use crate::behavior::registry::Registry;
use crate::data::Erased;
use crate::load::{OwnWrites, Program};
use crate::model::input::Controller;
use crate::run::engine::{
    Cohort, Context, Engine, EntityState, Env, FastPaths, NEVER, RunLog, Stimuli, Usage,
};
use crate::storage::{ArchetypeView, Bytes, ReadOnly, Row, SharedBytes, Store, Words};

const NO_STIMULI: Stimuli<'_> = Stimuli { paused_groups: &[], controls: &[], events: &[] };

/// What the executor takes from the options.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub tile_rows: u32,
    pub sort_rows_after: Option<u32>,
    pub lookahead_from: u32,
}

pub(crate) struct Executor {
    settings: Settings,
    state_component: ComponentId,
    controller: ComponentId,
    plan: Plan,
    states: NodeStates,
    /// A copy of the records from the start of the phase, for `in_state` on a target.
    records_before: Words,
    sorter: RowSorter,
    tiling: Tiling,
    workers: Workers,
    routes: Routes,
    deferred: DeferredRunner,
    departures: Departures,
    /// Room to count despawns by archetype.
    despawns: Vec<u32>,
    /// By archetype: what its entities may write in the present phase.
    written: Vec<OwnWrites>,
    /// It is made when it is first needed.
    summer: Option<RecordSummer>,
}

/// What every thread sees during a phase.
struct Shared<'a> {
    env: &'a Env<'a>,
    planned: PlannedProgram<'a>,
    records: SharedBytes<'a>,
    /// A copy from the start of the phase, if that enters or exits nodes and asks about targets' states.
    records_before: Option<&'a Words>,
    has_extras: bool,
    stimuli: &'a Stimuli<'a>,
    routes: &'a Routes,
    state_component: ComponentId,
    controller: ComponentId,
    tile_rows: usize,
    lookahead_from: u32,
}

impl Shared<'_> {
    /// The time that clocks are set by.
    #[inline]
    fn now(&self) -> u64 {
        clock_time(self.env.frame.delta.tick())
    }

    #[inline]
    fn records_at_start(&self) -> Bytes<'_, ReadOnly> {
        self.records_before.map_or(self.records.get().read_only(), Words::bytes)
    }

    /// Where the record of each of an archetype's rows is.
    #[inline]
    #[allow(unsafe_code)]
    fn state_refs<'t>(&self, table: ArchetypeView<'t>) -> Option<&'t [NodeStateRef]> {
        // SAFETY: the id was made for this type, which no function can name and no phase writes.
        table.column(self.state_component).map(|column| unsafe { column.values() })
    }
}

/// Clocks start long before tick 0, so that a word of zero reads as "never".
#[inline]
fn clock_time(tick: u64) -> u64 {
    NEVER + tick
}

/// What a snapshot holds besides the world.
struct ExecutorSnapshot {
    states: NodeStates,
    sorter: RowSorter,
}

impl Executor {
    pub fn new(registry: &mut Registry, settings: Settings) -> Self {
        let state_component = registry.types_mut().state_component::<NodeStateRef>();
        Self::empty(settings, state_component, registry.types_mut().mention_component::<Controller>())
    }

    fn empty(settings: Settings, state_component: ComponentId, controller: ComponentId) -> Self {
        Self {
            settings,
            state_component,
            controller,
            plan: Plan::default(),
            states: NodeStates::new(),
            records_before: Words::default(),
            sorter: RowSorter::default(),
            tiling: Tiling::new(settings.tile_rows),
            workers: Workers::default(),
            routes: Routes::default(),
            deferred: DeferredRunner::default(),
            departures: Departures::default(),
            despawns: Vec::new(),
            written: Vec::new(),
            summer: None,
        }
    }

    fn planned<'a>(&'a self, program: &'a Program) -> PlannedProgram<'a> {
        PlannedProgram { program, plan: &self.plan }
    }

    /// Runs a phase: `work` in parallel or not, and then the calls that it deferred.
    #[allow(unsafe_code)]
    fn phase(
        &mut self,
        mut context: Context<'_>,
        phase: Phase,
        stimuli: &Stimuli<'_>,
        work: impl FnOnce(&Shared<'_>, &mut Tiling, &mut Workers, &mut Departures),
    ) {
        self.states.clear_foreign(context.store);
        self.written.clear();
        // Exits run apart from the tiles.
        if phase != Phase::Commit && !context.setup.program.copies(phase).is_empty() {
            self.tiling.list_writes(context.store.view(), self.state_component, &mut self.written);
        }
        let (env, outbox, log) = context.open(phase, None, &self.written);
        let (program, records) = (env.setup.program, &mut self.states.records.words);
        // No other phase enters or exits a node.
        let is_copied = program.reads_states_across && matches!(phase, Phase::Decide | Phase::Commit);
        if is_copied {
            self.records_before.clone_from(records);
        }
        self.routes.fill(env.frame.view, stimuli, env.setup.traces_events());
        let shared = Shared {
            env: &env,
            planned: PlannedProgram { program, plan: &self.plan },
            // SAFETY: a record is used by the thread that holds its tile. Others read `records_before`, unless the
            // phase changes no slot (promise 1).
            records: unsafe { SharedBytes::new(records.bytes_mut()) },
            records_before: is_copied.then_some(&self.records_before),
            has_extras: self.states.has_extras,
            stimuli,
            routes: &self.routes,
            state_component: self.state_component,
            controller: self.controller,
            tile_rows: self.settings.tile_rows as usize,
            lookahead_from: self.settings.lookahead_from,
        };
        work(&shared, &mut self.tiling, &mut self.workers, &mut self.departures);
        log.forked += std::mem::take(&mut self.workers.forked);
        let mut has_deferred = false;
        for scratch in self.workers.all().map(|worker| &mut worker.scratch) {
            scratch.caller.flush(outbox, log);
            log.fast_paths |= scratch.fast_paths;
            has_deferred |= !scratch.deferred.is_empty();
        }
        if has_deferred {
            let exchange = |workers: &mut Workers, runner: &mut DeferredRunner| {
                workers
                    .all()
                    .enumerate()
                    .for_each(|(at, worker)| runner.exchange(at, &mut worker.scratch.deferred));
            };
            exchange(&mut self.workers, &mut self.deferred);
            let caller = &mut self.workers.first().scratch.caller;
            log.fast_paths |= self.deferred.run(&shared, caller, &mut self.tiling);
            caller.flush(outbox, log);
            exchange(&mut self.workers, &mut self.deferred);
        }
    }
}

impl Engine for Executor {
    fn add_state_component(&self) -> fn(&mut EntityBuilderClone) {
        |bundle| _ = bundle.add(NodeStateRef::BLANK)
    }

    fn loaded(&mut self, program: &Program, registry: &Registry) {
        (self.plan, self.summer) = (Plan::new(program, registry), None);
        self.tiling.touch_all();
    }

    fn add_maps(&mut self, world: &mut World, _: &Program, entity: Entity, maps: &[MapId]) {
        if !maps.is_empty() {
            self.moving(world, entity);
            self.states.add_maps(world, &self.plan.layouts, entity, maps);
        }
    }

    fn add_first_maps(&mut self, world: &mut World, _: &Program, entity: Entity, maps: &[MapId]) {
        // Its row is new, or was touched when it was vacated.
        self.tiling.grown();
        self.states.add_maps(world, &self.plan.layouts, entity, maps);
    }

    fn maps(&self, world: &World, entity: Entity, out: &mut Vec<MapId>) {
        if let Some(own) = self.states.of(world, entity) {
            out.extend(
                own.maps(self.states.records.bytes(), &self.plan.layouts).map(|state| state.header().map()),
            );
        }
    }

    fn state(
        &self,
        world: &World,
        program: &Program,
        registry: &Registry,
        entity: Entity,
        tick: u64,
    ) -> Option<EntityState> {
        let own = self.states.of(world, entity)?;
        let alone =
            self.states.cohort(self.planned(program), registry, vec![entity], &[own], clock_time(tick));
        Some(EntityState::of(&alone, 0, program))
    }

    fn checksum(
        &mut self,
        archetype: &hecs::Archetype,
        first: usize,
        program: &Program,
        registry: &Registry,
        tick: u64,
        sums: &mut [u64],
    ) {
        let Some(references) = archetype.get::<&NodeStateRef>() else { return };
        let planned = PlannedProgram { program, plan: &self.plan };
        let summer = self.summer.get_or_insert_with(|| RecordSummer::new(planned, registry));
        summer.add(&self.states, &self.plan.layouts, &references[first..], clock_time(tick), sums);
    }

    fn moving(&mut self, world: &mut World, entity: Entity) {
        self.tiling.grown();
        if self.tiling.wants_touch()
            && let Some(row) = Row::of(world, entity)
        {
            // hecs fills the gap with the archetype's last row.
            let len = world.archetypes().nth(row.archetype as usize).map_or(1, hecs::Archetype::len);
            self.tiling.vacate(row);
            self.tiling.vacate(Row { index: len - 1, ..row });
        }
    }

    #[allow(unsafe_code)]
    fn despawning(&mut self, store: &mut Store, entities: &[Entity]) {
        let view = store.view();
        self.despawns.resize(view.archetype_count() as usize, 0);
        for (row, table) in entities.iter().filter_map(|&entity| view.column_index(true).find(entity)) {
            let count = &mut self.despawns[row.archetype as usize];
            *count += 1;
            if self.tiling.wants_touch() {
                self.tiling.vacate(row);
                self.tiling.vacate(Row { index: table.len() - *count, ..row });
            }
            if let Some(references) = table.column(self.state_component) {
                // SAFETY: the id was made for this type, and no phase is running.
                self.states.forget(&self.plan.layouts, *unsafe { references.get(row.index as usize) });
            }
        }
        self.despawns.clear();
        self.tiling.grown();
    }

    fn disturbed(&mut self) {
        self.tiling.touch_all();
        self.states.disturb();
    }

    fn decide(&mut self, context: Context<'_>, stimuli: &Stimuli<'_>) {
        self.states.clear_foreign(context.store);
        for &(entity, control, name) in stimuli.controls {
            let kind = match control {
                Control::Pause => ExtraKind::Pauses,
                Control::SwitchOff => ExtraKind::SwitchedOff,
                Control::Resume | Control::SwitchOn | Control::Restart => continue,
            };
            let planned = PlannedProgram { program: context.setup.program, plan: &self.plan };
            if self.states.add_counts(context.store.world_mut(), planned, entity, name, kind) {
                self.moving(context.store.world_mut(), entity);
            }
        }
        self.phase(context, Phase::Decide, stimuli, |shared, tiling, workers, _| {
            workers.for_each_tile(shared, tiling, runner::decide_tile)
        });
    }

    fn run(&mut self, context: Context<'_>, phase: Phase) {
        if self.plan.has_calls[phase as usize] {
            self.phase(context, phase, &NO_STIMULI, |shared, tiling, workers, _| {
                workers.for_each_tile(shared, tiling, schedule::run_tile)
            });
        }
    }

    fn leave(&mut self, mut context: Context<'_>, maps: &[(Entity, MapId)], entities: &[Entity]) {
        self.phase(context.reborrow(), Phase::Commit, &NO_STIMULI, |shared, _, workers, departures| {
            // Each entity's first map leaves with the others' first.
            let own = maps.chunk_by(|one, other| one.0 == other.0);
            let turns = own.flat_map(|own| (0..).zip(own));
            let maps = turns.map(|(turn, &(entity, map))| (turn, Leaving::Map(map), entity));
            let entities = entities.iter().map(|&entity| (u32::MAX, Leaving::Entity, entity));
            departures.run(shared, workers.first(), maps.chain(entities));
        });
        for &(entity, map) in maps {
            self.moving(context.store.world_mut(), entity);
            self.states.remove_map(context.store.world_mut(), &self.plan.layouts, entity, map);
        }
    }

    fn end_tick(&mut self, store: &mut Store, program: &Program, tick: u64, log: &mut RunLog) {
        self.workers.end_tick(&mut self.tiling);
        let is_compacted = self.states.tidy(store, &self.plan.layouts, &mut log.vanished);
        let planned = PlannedProgram { program, plan: &self.plan };
        let keys = SortKeys { planned, states: &self.states, component: self.state_component };
        let is_sorted = self
            .settings
            .sort_rows_after
            .is_some_and(|ticks| self.sorter.run(store, keys, tick, ticks, |row| self.tiling.vacate(row)));
        log.fast_paths.set_if(is_compacted, FastPaths::RECORDS_COMPACTED);
        log.fast_paths.set_if(is_sorted, FastPaths::ROWS_SORTED);
    }

    fn add_usage(&self, total: &mut Vec<Usage>) {
        self.workers.add_usage(total);
    }

    fn retire(&mut self, context: Context<'_>, exits: &[(NodeId, &[Entity])]) {
        self.phase(context, Phase::Commit, &NO_STIMULI, |shared, _, workers, departures| {
            for &(node, entities) in exits {
                departures.run(
                    shared,
                    workers.first(),
                    entities.iter().map(|&entity| (0, Leaving::Node(node), entity)),
                );
            }
        });
        self.tiling.touch_all();
    }

    fn state_component(&self) -> ComponentId {
        self.state_component
    }

    fn fresh(&self) -> Box<dyn Engine> {
        Box::new(Self::empty(self.settings, self.state_component, self.controller))
    }

    #[cfg(feature = "formats")]
    fn blank_batch(&self, types: hecs::ColumnBatchType, len: u32) -> hecs::ColumnBatchBuilder {
        crate::storage::batch_with(NodeStateRef::BLANK, types, len)
    }

    fn cohorts(&self, world: &World, program: &Program, registry: &Registry, tick: u64) -> Vec<Cohort<Row>> {
        self.states.cohorts(world, self.planned(program), registry, clock_time(tick))
    }

    fn import(&mut self, world: &mut World, program: &Program, cohort: &Cohort<Row>, tick: u64) {
        self.states.import(world, PlannedProgram { program, plan: &self.plan }, cohort, clock_time(tick));
        self.tiling.touch_all();
    }

    fn snapshot(&self, copy: &mut Option<Erased>) {
        let blank = || {
            Box::new(ExecutorSnapshot { states: NodeStates::new(), sorter: RowSorter::default() }) as Erased
        };
        let copy =
            copy.get_or_insert_with(blank).downcast_mut::<ExecutorSnapshot>().expect("it made the copy");
        copy.states.copy_from(&self.states);
        copy.sorter.copy_from(&self.sorter);
    }

    fn restore(&mut self, world: &mut World, copy: &Erased) {
        let copy = copy.downcast_ref::<ExecutorSnapshot>().expect("it made the copy");
        self.states.restore(world, &copy.states);
        self.sorter.copy_from(&copy.sorter);
        self.tiling.touch_all();
    }
}
