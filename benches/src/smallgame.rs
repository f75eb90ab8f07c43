//! `smallgame`: 2,000 entities, 250 component types, 150 behaviors and 50 kinds of entity.
//!
//! There is so little to compute that what counts is the cost of getting from one behavior to the next. Each
//! behavior [grows](becs_benches_smallgame::grow) one component by another. A kind has six behaviors and their
//! twelve components, and the entities go round the kinds. In BECS a kind is a map; a peer has 150 systems.

use becs_benches_smallgame::{
    KINDS, Number, Stat, Visitor, behaviors_of, grow, hecs_systems, rate, visit_all,
};
use becs_core::{Call, Node, Options, Registry, Simulation};
use hecs::{EntityBuilder, World};

use crate::becs_world::Becs;
use crate::harness::{Engine, Entrant, OnRayon, Setup, Workload};

/// The workload and its engines.
pub fn workload() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::new(s.threads, becs(s))),
        Entrant::new("hecs", HecsSystems::new).serial(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", peers::Bevy::new),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", peers::flecs),
    ];
    Workload::new("smallgame", &[2_000], entrants).weight(10)
}

fn behavior<W: Number, R: Number>((stat, by): (&mut Stat<W>, &Stat<R>), &rate: &f32) {
    grow(stat, by, rate);
}

/// A registry, and a call of each of its behaviors.
struct Behaviors(Registry, Vec<Call>);

impl Visitor for Behaviors {
    fn visit<W: Number, R: Number>(&mut self) {
        let Self(registry, calls) = self;
        registry.behavior(&format!("grow_{}", calls.len()), behavior::<W, R>).expect("the behavior is valid");
        calls.push(registry.call(behavior::<W, R>, rate::<W>()).expect("it is registered"));
    }
}

fn becs(setup: Setup) -> Becs {
    let mut behaviors = Behaviors(Registry::new(), Vec::new());
    visit_all(&mut behaviors);
    let Behaviors(registry, calls) = behaviors;
    let map =
        |kind| behaviors_of(kind).map(|behavior| calls[behavior].clone()).fold(Node::new(), Node::update);
    let mut builders = hecs_systems::builders(setup.entities);
    let bundles = builders.iter_mut().map(EntityBuilder::build);
    Becs::interleaved(Simulation::new(registry, Options::default()), (0..KINDS).map(map), bundles)
        .read_by(hecs_systems::values)
}

struct HecsSystems {
    world: World,
    systems: Vec<hecs_systems::System>,
}

impl HecsSystems {
    fn new(setup: Setup) -> Self {
        let world = hecs_systems::builders(setup.entities).iter_mut().map(EntityBuilder::build).collect();
        Self { world, systems: hecs_systems::systems() }
    }
}

impl Engine for HecsSystems {
    fn tick(&mut self) {
        self.systems.iter_mut().for_each(|system| system(&mut self.world));
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_systems::values(&self.world))
    }
}

#[cfg(feature = "peers")]
mod peers {
    use becs_benches_smallgame::{bevy_systems, flecs_systems};
    use bevy_ecs::prelude::{Entity, Schedule, World};
    use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};

    use crate::bevy_world;
    use crate::flecs_world::Flecs;
    use crate::harness::{Engine, Setup};

    pub fn flecs(setup: Setup) -> Flecs {
        let world = flecs_ecs::prelude::World::new();
        let entities = flecs_systems::fill(&world, setup.entities);
        Flecs::new(world, entities, setup.threads).read_by(flecs_systems::values)
    }

    /// The systems are independent and too small to split, so threads take whole ones.
    pub struct Bevy {
        world: World,
        schedule: Schedule,
        entities: Vec<Entity>,
    }

    impl Bevy {
        pub fn new(setup: Setup) -> Self {
            let (mut world, mut schedule) = (World::new(), bevy_systems::schedule());
            if setup.threads > 1 {
                bevy_world::start_pool(setup.threads);
                schedule.set_executor(MultiThreadedExecutor::new());
            } else {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
            Self { entities: bevy_systems::spawn(&mut world, setup.entities), world, schedule }
        }
    }

    impl Engine for Bevy {
        fn tick(&mut self) {
            self.schedule.run(&mut self.world);
        }

        fn values(&self) -> Option<Vec<f32>> {
            Some(bevy_systems::values(&self.world, &self.entities))
        }
    }
}
