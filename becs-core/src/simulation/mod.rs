//! A world, the maps that run on it, and the tick.

mod by_name;
mod checksum;
mod command_order;
mod commit;
mod dropped;
mod evaluate;
mod event_queue;
mod feed;
mod hash;
mod host;
mod inspect;
mod limits;
mod options;
mod ownership;
mod paths;
mod relations;
mod reload;
mod report;
mod rewind;
#[cfg(feature = "formats")]
mod save;
mod self_test;
mod snapshot;
mod spawned_prefabs;
mod spawning;
mod state;
mod systems;
mod thread_trials;
mod tick;

use std::sync::Arc;

use hecs::World;

pub use self::dropped::{DropReport, Dropped};
pub use self::event_queue::HostEvent;
pub use self::feed::{ComponentFeed, EntityFeed};
pub use self::inspect::NodeState;
pub use self::options::Options;
pub use self::report::{FunctionReport, LoopReport, Report, SkipReport, TickError};
#[cfg(feature = "formats")]
pub use self::save::{is_save, starts_as_save};
pub use self::self_test::{Difference, Divergence, SelfTest, SelfTestError};
pub use self::snapshot::Snapshot;
use self::state::{GameState, HostState};
pub use self::systems::SystemOutput;
use crate::base::error::{Error, Warning};
use crate::behavior::call::Delta;
use crate::behavior::link::DEFAULT_TICK_RATE;
use crate::behavior::registry::Registry;
use crate::load::{LoadContext, Loaded, Loader};
use crate::model::input::Input;
use crate::model::scene::Scene;
use crate::run::engine::{Engine, FastPaths};
use crate::run::executor::{Executor, Settings};
use crate::run::reference::Reference;
use crate::storage::{Avx2, Resources};

/// A `hecs::World` and the behavior maps that run on it.
pub struct Simulation {
    /// The one that it was made with, and that with the types that the present program declares.
    base: Arc<Registry>,
    registry: Arc<Registry>,
    options: Options,
    avx2: Option<Avx2>,
    game: GameState,
    host: HostState,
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
        let registry = Arc::new(registry);
        Self {
            avx2: Avx2::detect().filter(|_| options.simd),
            game: GameState::new(registry.types.new_store(), engine, options.seed.unwrap_or(0)),
            host: HostState::default(),
            base: registry.clone(),
            registry,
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
        self.game.store.world_mut().flush();
        let Loaded { program, resources, spawns, warnings } =
            Loader::load(scene, &self.game.program, self.load_context(self.game.store.world()))?;
        self.use_types_of(&program);
        self.game.program = Arc::new(program);
        self.game.engine.loaded(&self.game.program, &self.registry);
        self.game.seed = self.options.seed.or(scene.seed).unwrap_or(self.game.seed);
        if !scene.actions.is_empty() || scene.bindings != Default::default() {
            self.host
                .input
                .redefine(&self.game.program.scene_names.actions, &self.game.program.written.bindings);
        }
        resources.into_iter().for_each(|resource| self.game.store.resources_mut().insert_any(resource));
        self.populate(&spawns);
        Ok(warnings)
    }

    fn load_context<'a>(&'a self, world: &'a World) -> LoadContext<'a> {
        LoadContext {
            registry: &self.base,
            limits: &self.options.limits,
            world,
            add_state_component: self.game.engine.add_state_component(),
        }
    }

    /// The world. Its components can be changed through hecs's own borrows.
    pub fn world(&self) -> &World {
        self.game.store.world()
    }

    /// The world, to change in any way. An entity despawned here does not run its exits, and one brought
    /// from another simulation's world arrives without its maps.
    ///
    /// The next phase looks over every entity again, so prefer [`world`](Self::world) where that will do.
    pub fn world_mut(&mut self) -> &mut World {
        self.game.engine.disturbed();
        (self.game.may_have_orphans, self.game.may_have_dead_links) = (true, true);
        self.game.store.world_mut()
    }

    /// The resources.
    pub fn resources(&self) -> &Resources {
        self.game.store.resources()
    }

    /// The resources, to change.
    pub fn resources_mut(&mut self) -> &mut Resources {
        self.game.store.resources_mut()
    }

    /// The world and the resources at once, for a system that fills one from the other.
    pub fn world_and_resources(&mut self) -> (&World, &mut Resources) {
        self.game.store.world_and_resources()
    }

    /// The actions, their bindings, and the players' frames.
    pub fn input(&self) -> &Input {
        &self.host.input
    }

    /// Where the host reports its devices.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.host.input
    }

    /// The registry that it was made with.
    #[expect(clippy::misnamed_getters, reason = "the field of this name has the declared types too")]
    pub fn registry(&self) -> &Registry {
        &self.base
    }

    /// That registry with the types that the loaded scenes declare, for a tool to list.
    pub fn registry_with_declared(&self) -> &Registry {
        &self.registry
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The number of the tick that is under way or next, which is also how many are done.
    pub fn ticks(&self) -> u64 {
        self.game.tick
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        Some(self.game.program.scene_names.tick_rate).filter(|&rate| rate > 0).unwrap_or(DEFAULT_TICK_RATE)
    }

    /// What behaviors get as their [`Delta`] just now.
    pub fn delta(&self) -> Delta {
        Delta::new(self.tick_rate(), self.game.tick).drawn_at(self.host.fraction)
    }

    /// Each of the executor's fast paths, and whether it has been taken. For this project's tests.
    #[doc(hidden)]
    pub fn fast_paths(&self) -> Vec<(&'static str, bool)> {
        FastPaths::all()
            .iter_names()
            .map(|(name, path)| (name, self.host.log.fast_paths.contains(path)))
            .collect()
    }

    /// What every random value derives from.
    pub fn seed(&self) -> u64 {
        self.game.seed
    }
}
