//! A world, the maps that run on it, and the tick.

mod commit;
mod event_queue;
mod hash;
mod host;
mod inspect;
mod options;
mod ownership;
mod paths;
mod reload;
mod report;
mod rewind;
#[cfg(feature = "formats")]
mod save;
mod self_test;
mod snapshot;
mod spawning;
mod systems;
mod tick;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hecs::{Entity, World};

use self::event_queue::EventQueue;
pub use self::event_queue::HostEvent;
pub use self::inspect::NodeState;
pub use self::options::Options;
use self::ownership::Ownership;
use self::report::Counters;
pub use self::report::{FunctionReport, LoopReport, Report, SkipReport, TickError};
#[cfg(feature = "formats")]
pub use self::save::is_save;
pub use self::self_test::{Difference, Divergence, SelfTest, SelfTestError};
pub use self::snapshot::Snapshot;
pub use self::systems::SystemOutput;
use crate::base::error::{Error, Warning};
use crate::base::symbol::Symbol;
use crate::behavior::call::{Control, Delta, Phase};
use crate::behavior::link::DEFAULT_TICK_RATE;
use crate::behavior::registry::Registry;
use crate::load::{LoadContext, Loaded, Loader, Program};
use crate::model::input::Input;
use crate::model::scene::Scene;
use crate::run::engine::{Engine, FastPaths, PhaseOutput, TraceFilter};
use crate::run::executor::{Executor, Settings};
use crate::run::reference::Reference;
use crate::storage::{Avx2, Resources, Tables};

/// A `hecs::World` and the behavior maps that run on it.
pub struct Simulation {
    registry: Arc<Registry>,
    program: Arc<Program>,
    options: Options,
    avx2: Option<Avx2>,
    engine: Box<dyn Engine>,

    // The state of the game.
    world: World,
    resources: Resources,
    seed: u64,
    tick: u64,
    /// Its outbox holds the events and commands that are waiting.
    output: PhaseOutput,
    controls: Vec<(Entity, Control, Symbol)>,
    /// By name, each with its count.
    paused_groups: Vec<(Symbol, u32)>,
    ownership: Ownership,

    // Where the host has got to.
    input: Input,
    next_phase: Phase,
    /// Nanoseconds times the tick rate that `advance` has not run yet.
    owed: u128,
    fraction: f32,
    is_running: bool,
    is_parallel: bool,
    /// By the phase that it began with: whether the host's last call forked, or ran a system that could gain by it.
    wanted_threads: [bool; 6],
    has_slow_system: bool,
    stopped: Option<TickError>,
    trace: Option<TraceFilter>,
    counters: Counters,

    // Caches and buffers.
    tables: Tables,
    /// The host has borrowed the world since the tables' addresses were taken.
    is_world_lent: AtomicBool,
    may_have_orphans: bool,
    event_queue: EventQueue,
    buffers: commit::CommitBuffers,
}

impl Simulation {
    /// A simulation with an empty world and no maps.
    pub fn new(mut registry: Registry, options: Options) -> Self {
        let engine: Box<dyn Engine> = match options.reference {
            true => Box::new(Reference::new(&mut registry)),
            false => Box::new(Executor::new(
                &mut registry,
                Settings {
                    tile_rows: options.tuning.tile_rows.max(1).into(),
                    sort_rows_after: options.sort_rows.then_some(options.tuning.sort_rows_after.max(1)),
                    lookahead_from: options.tuning.lookahead_from,
                },
            )),
        };
        let mut resources = Resources::default();
        for codec in registry.resource_types().filter_map(|resource| resource.codec.as_ref()) {
            resources.insert_any((codec.fresh)());
        }
        Self {
            registry: Arc::new(registry),
            program: Arc::default(),
            avx2: Avx2::detect().filter(|_| options.simd),
            engine,
            world: World::new(),
            resources,
            seed: options.seed.unwrap_or(0),
            tick: 0,
            output: PhaseOutput::default(),
            controls: Vec::new(),
            paused_groups: Vec::new(),
            ownership: Ownership::default(),
            input: Input::default(),
            next_phase: Phase::Input,
            owed: 0,
            fraction: 1.0,
            is_running: false,
            is_parallel: false,
            wanted_threads: [false; 6],
            has_slow_system: false,
            stopped: None,
            trace: None,
            counters: Counters::default(),
            tables: Tables::default(),
            is_world_lent: AtomicBool::new(false),
            may_have_orphans: false,
            event_queue: EventQueue::default(),
            buffers: commit::CommitBuffers::default(),
            options,
        }
    }

    /// A simulation of a world that you already have. Its entities run nothing until they are given
    /// [maps](Self::add_map).
    pub fn with_world(registry: Registry, options: Options, world: World) -> Self {
        let mut simulation = Self::new(registry, options);
        *simulation.world_mut() = world;
        simulation
    }

    /// Adds a scene's maps and prefabs, sets its resources and spawns its entities. It may build on the
    /// scenes loaded before it. If it fails, nothing has changed.
    pub fn load(&mut self, scene: &Scene) -> Result<Vec<Warning>, Error> {
        self.world.flush();
        let Loaded { program, resources, spawns, warnings } =
            Loader::load(scene, &self.program, self.load_context(&self.world))?;
        self.program = Arc::new(program);
        self.engine.loaded(&self.program, &self.registry);
        self.seed = self.options.seed.or(scene.seed).unwrap_or(self.seed);
        if !scene.actions.is_empty() || scene.bindings != Default::default() {
            self.input.redefine(&self.program.scene_names.actions, &self.program.written.bindings);
        }
        resources.into_iter().for_each(|resource| self.resources.insert_any(resource));
        self.tables.invalidate();
        spawns.iter().for_each(|(prefab, count)| self.instantiate_many(prefab, *count as u32));
        Ok(warnings)
    }

    fn load_context<'a>(&'a self, world: &'a World) -> LoadContext<'a> {
        LoadContext {
            registry: &self.registry,
            limits: &self.options.limits,
            world,
            add_state_component: self.engine.add_state_component(),
        }
    }

    /// The world. Its components can be changed through hecs's own borrows.
    pub fn world(&self) -> &World {
        self.is_world_lent.store(true, Ordering::Relaxed);
        &self.world
    }

    /// The world, to change in any way. An entity despawned here does not run its exits, and one brought
    /// from another simulation's world arrives without its maps.
    ///
    /// The next phase looks over every entity again, so prefer [`world`](Self::world) where that will do.
    pub fn world_mut(&mut self) -> &mut World {
        self.tables.invalidate();
        self.engine.disturbed();
        self.may_have_orphans = true;
        &mut self.world
    }

    /// The resources.
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// The resources, to change.
    pub fn resources_mut(&mut self) -> &mut Resources {
        &mut self.resources
    }

    /// The world and the resources at once, for a system that fills one from the other.
    pub fn world_and_resources(&mut self) -> (&World, &mut Resources) {
        *self.is_world_lent.get_mut() = true;
        (&self.world, &mut self.resources)
    }

    /// The actions, their bindings, and the players' frames.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Where the host reports its devices.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.input
    }

    /// The registry that it was made with.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The number of the tick that is under way or next, which is also how many are done.
    pub fn ticks(&self) -> u64 {
        self.tick
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        Some(self.program.scene_names.tick_rate).filter(|&rate| rate > 0).unwrap_or(DEFAULT_TICK_RATE)
    }

    /// What behaviors get as their [`Delta`] just now.
    pub fn delta(&self) -> Delta {
        Delta::new(self.tick_rate(), self.tick).drawn_at(self.fraction)
    }

    /// Each of the executor's fast paths, and whether it has been taken. For this project's tests.
    #[doc(hidden)]
    pub fn fast_paths(&self) -> Vec<(&'static str, bool)> {
        FastPaths::all()
            .iter_names()
            .map(|(name, path)| (name, self.output.fast_paths.contains(path)))
            .collect()
    }

    /// What every random value derives from.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}
