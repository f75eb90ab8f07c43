//! The batch executor.
//!
//! An entity carries twelve bytes: the id of its *configuration*, which says which nodes are active and is
//! shared with every entity in the same situation, the place of its *record*, which holds what is its
//! own, and the edition of both. No entity ever changes archetype because its state changed.
//!
//! - [`config`], [`summary`]: what a configuration is, and the flat call lists that follow from it.
//! - [`planner`], [`step`], [`graph`]: what a stimulus does to a configuration, worked out once and kept.
//! - [`tiling`], [`tile`], [`schedule`], [`decide`]: rows grouped by configuration, and the phases over those groups.
//! - [`crew`], [`pace`]: the threads that take the tiles.
//! - [`runner`], [`search`], [`contest`], [`queues`], [`serial`]: a plan's ops and questions, in batches.
//! - [`minds`], [`layout`], [`records`], [`cohorts`], [`packing`]: the per-entity part.

mod cohorts;
mod config;
mod contest;
mod crew;
mod decide;
mod graph;
mod lane;
mod layout;
mod minds;
mod pace;
mod packing;
mod partition;
mod planner;
mod queues;
mod records;
mod runner;
mod schedule;
mod search;
mod serial;
mod step;
mod summary;
mod tile;
mod tiling;

use hecs::{ColumnBatchBuilder, ColumnBatchType, Entity, EntityBuilderClone, World};

use self::config::Blueprint;
use self::crew::Crew;
use self::graph::{ConfigId, Graph};
use self::lane::Lane;
use self::minds::{Mind, Minds};
use self::queues::Routes;
use self::serial::Serial;
use self::step::Stimulus;
use self::tile::Span;
use self::tiling::Tiling;
use crate::behavior::{Needs, Phase};
use crate::engine::{Cohort, Context, Engine, Env, MindState, NEVER, Output, Stimuli, Usage};
use crate::ids::{ComponentId, MapId, NodeId};
use crate::input::Controller;
use crate::program::Program;
use crate::raw::{Row, Words};
use crate::registry::{Erased, Registry, batch_with};

const NO_STIMULI: Stimuli<'_> = Stimuli { paused_groups: &[], controls: &[], events: &[] };

pub(crate) struct Executor {
    mind: ComponentId,
    controller: ComponentId,
    minds: Minds,
    tiling: Tiling,
    crew: Crew,
    routes: Routes,
    serial: Serial,
    sort_rows_after: Option<u32>,
    /// Whether any call that runs in `decide` or `commit` draws random numbers.
    counts_steps: bool,
    /// By phase: whether any node has a call for it.
    has_calls: [bool; 6],
    /// The rows that are leaving, sorted so that those that leave alike are together.
    leaving: Vec<(u32, u32, ConfigId, u16)>,
}

/// What every thread sees during a phase.
struct Shared<'a> {
    env: &'a Env<'a>,
    blueprint: Blueprint<'a>,
    graph: &'a Graph,
    words: &'a Words,
    stimuli: &'a Stimuli<'a>,
    routes: &'a Routes,
    mind: ComponentId,
    controller: ComponentId,
    rows_per_tile: usize,
    counts_steps: bool,
}

impl Shared<'_> {
    /// The time that clocks are set by.
    #[inline]
    fn now(&self) -> u64 {
        clock_time(self.env.frame.delta.tick())
    }
}

/// Clocks start long before tick 0, so that a word of zero reads as "never".
#[inline]
fn clock_time(tick: u64) -> u64 {
    NEVER + tick
}

impl Executor {
    pub fn new(registry: &mut Registry, rows_per_tile: u16, sort_rows_after: Option<u32>) -> Self {
        let (mind, controller) =
            (registry.copyable_component::<Mind>(), registry.mention_component::<Controller>());
        Self::empty(mind, controller, rows_per_tile.max(1).into(), sort_rows_after)
    }

    fn empty(
        mind: ComponentId,
        controller: ComponentId,
        rows_per_tile: u32,
        sort_rows_after: Option<u32>,
    ) -> Self {
        Self {
            mind,
            controller,
            minds: Minds::new(),
            tiling: Tiling::new(rows_per_tile),
            crew: Crew::default(),
            routes: Routes::default(),
            serial: Serial::default(),
            sort_rows_after,
            counts_steps: false,
            has_calls: [false; 6],
            leaving: Vec::new(),
        }
    }

    /// Runs a phase: `work` in parallel or not, and then the serial calls that it queued.
    fn phase(
        &mut self,
        mut context: Context<'_>,
        phase: Phase,
        stimuli: &Stimuli<'_>,
        work: impl FnOnce(&Shared<'_>, &mut Tiling, &mut Crew),
    ) {
        if self.minds.vet(context.world) {
            context.tables.invalidate();
        }
        let (env, output) = context.open(phase, self.mind);
        self.routes.fill(env.frame.view, stimuli);
        let shared = Shared {
            env: &env,
            blueprint: self.minds.blueprint(env.setup.program),
            graph: &self.minds.graph,
            words: &self.minds.records.words,
            stimuli,
            routes: &self.routes,
            mind: self.mind,
            controller: self.controller,
            rows_per_tile: self.tiling.largest() as usize,
            counts_steps: self.counts_steps,
        };
        work(&shared, &mut self.tiling, &mut self.crew);
        output.forked += std::mem::take(&mut self.crew.forked);
        self.crew.lanes().for_each(|lane| {
            lane.caller.flush(output);
            self.serial.collect(&mut lane.serial);
        });
        let caller = &mut self.crew.first_lane().caller;
        self.serial.run(&shared, caller, &mut self.tiling);
        caller.flush(output);
    }
}

impl Engine for Executor {
    fn furnisher(&self) -> fn(&mut EntityBuilderClone) {
        |bundle| _ = bundle.add(Mind::BLANK)
    }

    fn loaded(&mut self, program: &Program, registry: &Registry) {
        self.minds.lay_out(program, registry);
        self.tiling.touch_all();
        let random = program.sites.iter().filter(|site| site.needs.contains(Needs::RANDOM));
        let per_tick = [Phase::Update, Phase::LateUpdate, Phase::Draw];
        self.counts_steps = random.into_iter().any(|site| {
            !per_tick.iter().any(|&phase| program.node(site.node).list(phase).contains(&site.id))
        });
        for phase in per_tick {
            self.has_calls[phase as usize] = program.nodes.iter().any(|node| !node.list(phase).is_empty());
        }
    }

    fn add_maps(&mut self, world: &mut World, program: &Program, entity: Entity, maps: &[MapId]) {
        self.moving(world, entity, false);
        self.minds.add_maps(world, program, entity, maps);
    }

    fn maps(&self, world: &World, entity: Entity, out: &mut Vec<MapId>) {
        if let Some(mind) = self.minds.of(world, entity) {
            out.extend(self.minds.graph.config(mind.config).state.maps.iter().map(|added| added.map));
        }
    }

    fn state(
        &self,
        world: &World,
        program: &Program,
        registry: &Registry,
        entity: Entity,
        tick: u64,
    ) -> Option<MindState> {
        let Mind { config, record, .. } = self.minds.of(world, entity)?;
        let alone = self.minds.cohort(program, registry, config, vec![entity], &[record], clock_time(tick));
        Some(MindState::of(&alone, 0, program))
    }

    fn moving(&mut self, world: &mut World, entity: Entity, despawned: bool) {
        self.tiling.grown();
        if !self.tiling.is_all_touched()
            && let Some(row) = Row::of(world, entity)
        {
            // hecs fills the gap with the archetype's last row.
            let len = world.archetypes().nth(row.archetype as usize).map_or(1, hecs::Archetype::len);
            self.tiling.touch(row);
            self.tiling.touch(Row { index: len - 1, ..row });
        }
        if despawned {
            self.minds.forget(world, entity);
        }
    }

    fn disturbed(&mut self) {
        self.tiling.touch_all();
        self.minds.disturb();
    }

    fn decide(&mut self, context: Context<'_>, stimuli: &Stimuli<'_>) {
        self.phase(context, Phase::Decide, stimuli, |shared, tiling, crew| {
            crew.for_each_tile(shared, tiling, decide::decide_tile)
        });
    }

    fn run(&mut self, context: Context<'_>, phase: Phase) {
        if self.has_calls[phase as usize] {
            self.phase(context, phase, &NO_STIMULI, |shared, tiling, crew| {
                crew.for_each_tile(shared, tiling, schedule::run_tile)
            });
        }
    }

    fn leave(&mut self, mut context: Context<'_>, maps: &[(Entity, MapId)], entities: &[Entity]) {
        let mut leaving = std::mem::take(&mut self.leaving);
        self.phase(context.reborrow(), Phase::Commit, &NO_STIMULI, |shared, _, crew| {
            let singles = maps.iter().map(|(entity, map)| (std::slice::from_ref(entity), Some(*map)));
            for (entities, map) in singles.chain([(entities, None)]) {
                leave_together(shared, crew.first_lane(), entities, Stimulus::Leave(map), &mut leaving);
            }
        });
        self.leaving = leaving;
        for &(entity, map) in maps {
            self.moving(context.world, entity, false);
            self.minds.remove_map(context.world, context.setup.program, entity, map);
            context.tables.invalidate();
        }
    }

    fn end_tick(&mut self, world: &mut World, program: &Program, tick: u64, output: &mut Output) -> bool {
        self.crew.end_tick();
        let is_rebuilt = self.minds.tidy(world, program, &mut output.vanished);
        if is_rebuilt {
            self.tiling.touch_all();
        }
        let Minds { packer, graph, .. } = &mut self.minds;
        if self.sort_rows_after.is_some_and(|ticks| tick.is_multiple_of(ticks.max(1).into())) {
            packer.look(world);
        }
        packer.sort(world, graph, |row| self.tiling.touch(row)) || is_rebuilt
    }

    fn add_usage(&self, total: &mut Vec<Usage>) {
        self.crew.add_usage(total);
    }

    fn retire(&mut self, context: Context<'_>, exits: &[(NodeId, &[Entity])]) {
        self.phase(context, Phase::Commit, &NO_STIMULI, |shared, _, crew| {
            for &(node, entities) in exits {
                leave_together(shared, crew.first_lane(), entities, Stimulus::Retire(node), &mut Vec::new());
            }
        });
        self.tiling.touch_all();
    }

    fn mind(&self) -> ComponentId {
        self.mind
    }

    fn fresh(&self) -> Box<dyn Engine> {
        Box::new(Self::empty(self.mind, self.controller, self.tiling.largest(), self.sort_rows_after))
    }

    fn blank_batch(&self, types: ColumnBatchType, len: u32) -> ColumnBatchBuilder {
        batch_with(Mind::BLANK, types, len)
    }

    fn cohorts(&self, world: &World, program: &Program, registry: &Registry, tick: u64) -> Vec<Cohort<Row>> {
        self.minds.cohorts(world, program, registry, clock_time(tick))
    }

    fn import(&mut self, world: &mut World, program: &Program, cohort: &Cohort<Row>, tick: u64) {
        self.minds.import(world, program, cohort, clock_time(tick));
        self.tiling.touch_all();
    }

    fn remember(&self, memo: &mut Option<Erased>) {
        self.minds.remember(memo);
    }

    fn recall(&mut self, world: &mut World, memo: &Erased) {
        self.minds.recall(world, memo);
        self.tiling.touch_all();
    }
}

fn leave_together(
    shared: &Shared<'_>,
    lane: &mut Lane,
    entities: &[Entity],
    exits: Stimulus,
    rows: &mut Vec<(u32, u32, ConfigId, u16)>,
) {
    let (view, size) = (shared.env.frame.view, shared.rows_per_tile as u32);
    rows.clear();
    rows.extend(entities.iter().filter_map(|&entity| {
        let Row { archetype, index } = view.locate(entity)?;
        let config = view.live(archetype).column::<Mind>(shared.mind)?.get(index).config;
        Some((archetype, index - index % size, config, (index % size) as u16))
    }));
    rows.sort_unstable();
    for alike in rows.chunk_by(|one, other| (one.0, one.1, one.2) == (other.0, other.1, other.2)) {
        let (archetype, index, config, _) = alike[0];
        let mut offsets = lane.pools.offsets.filled(alike.iter().map(|&(.., offset)| offset));
        decide::leave(
            shared,
            lane,
            Span { first: Row { archetype, index }, len: size },
            &mut offsets,
            config,
            exits,
        );
        lane.pools.offsets.give(offsets);
    }
}
