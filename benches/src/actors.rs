//! What the workloads whose maps are written as scenes have in common.

use std::time::Duration;

use becs_core::{Delta, Options, Registry, Scene, Simulation};
use becs_std_behaviors::{Position, Tag, Tags, Velocity};
use glam::Vec3;
use hecs::{Entity, Query, World};

use crate::body::random;
use crate::harness::Engine;

pub const TICK_RATE: u32 = 60;

/// A fixed number from 0 to 1 for each entity and stream.
pub fn unit(index: usize, stream: u8) -> f32 {
    random(index, stream) as f32 / u32::MAX as f32
}

/// A fixed place in a square of this area.
pub fn scattered(index: usize, area: f32) -> Position {
    Position(Vec3::new(unit(index, 0), unit(index, 1), 0.0) * area.sqrt())
}

/// What the standard `integrate` does.
#[inline]
pub fn integrate((position, velocity): (&mut Position, &Velocity), delta: Delta) {
    position.0 += velocity.0 * delta.seconds();
}

pub fn tagged(name: &str) -> Tags {
    let mut tags = Tags::default();
    tags.add(Tag::new(name));
    tags
}

/// Some numbers of each entity that a query matches, given that entities sort in the order spawned.
pub fn values<Q: Query, const N: usize>(
    world: &World,
    numbers: impl Fn(Q::Item<'_>) -> [f32; N],
) -> Vec<f32> {
    let mut rows =
        Vec::from_iter(world.query::<(Entity, Q)>().iter().map(|(entity, row)| (entity.id(), numbers(row))));
    rows.sort_unstable_by_key(|&(id, _)| id);
    rows.into_iter().flat_map(|(_, numbers)| numbers).collect()
}

/// How many batches a hand-written loop splits into. Actors differ in cost, so threads need many to share.
pub fn batches(threads: usize) -> usize {
    if threads == 1 { 1 } else { 16 * threads }
}

type Reading = Box<dyn Fn(&Simulation) -> Vec<f32> + Send>;

/// A simulation whose logic is a scene's maps.
pub struct Scripted {
    pub simulation: Simulation,
    values: Reading,
}

impl Scripted {
    pub fn new(registry: Registry, scene: &str, world: World, values: fn(&World) -> Vec<f32>) -> Self {
        let mut simulation = Simulation::new(registry, Options::default());
        *simulation.world_mut() = world;
        simulation.load(&Scene::from_ron(scene).expect("the scene parses")).expect("the scene is valid");
        Self { simulation, values: Box::new(move |simulation| values(simulation.world())) }
    }

    /// For values that are not all in the world.
    pub fn read_by(self, values: fn(&Simulation) -> Vec<f32>) -> Self {
        Self { values: Box::new(values), ..self }
    }

    /// Gives a map to every entity.
    pub fn attach_to_all(mut self, map: &str) -> Self {
        for entity in Vec::from_iter(self.simulation.world().iter().map(|row| row.entity())) {
            self.simulation.add_map(entity, map).expect("the map is loaded");
        }
        self
    }

    /// Gives a map to every entity with the tag of the same name.
    pub fn bind(mut self, name: &str) -> Self {
        let tag = Tag::new(name);
        let mut query = self.simulation.world().query::<(Entity, &Tags)>();
        let entities =
            Vec::from_iter(query.iter().filter(|(_, tags)| tags.has(tag)).map(|(entity, _)| entity));
        drop(query);
        entities
            .into_iter()
            .for_each(|entity| self.simulation.add_map(entity, name).expect("the map is loaded"));
        self
    }
}

impl Engine for Scripted {
    fn tick(&mut self) {
        self.simulation.tick().expect("no behavior panics");
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some((self.values)(&self.simulation))
    }

    fn parallel_time(&self) -> Option<Duration> {
        Some(self.simulation.report().parallel_time)
    }
}
