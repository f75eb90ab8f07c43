//! What the flecs engines have in common.
//!
//! flecs gives each thread the same rows in every system, so threads meet only once a tick. The calling
//! thread is one of its workers already, so a burst needs no moving.

use flecs_ecs::prelude::*;

use crate::body::behaviors::DELTA;
use crate::body::{self, Age, Angle, Health, Opacity, Position, Velocity};
use crate::harness::Engine;

/// A world whose systems are declared.
pub struct Flecs {
    world: World,
    entities: Vec<Entity>,
    values: fn(&World, &[Entity]) -> Vec<f32>,
}

impl Flecs {
    pub fn new(world: World, entities: Vec<Entity>, threads: usize) -> Self {
        if threads > 1 {
            world.set_threads(threads as i32);
        }
        Self { world, entities, values }
    }

    /// For a world whose components are not the shared ones.
    pub fn read_by(self, values: fn(&World, &[Entity]) -> Vec<f32>) -> Self {
        Self { values, ..self }
    }
}

impl Engine for Flecs {
    fn tick(&mut self) {
        self.world.progress_time(DELTA);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some((self.values)(&self.world, &self.entities))
    }

    fn bookkeeping(&self) -> usize {
        self.entities.capacity() * size_of::<Entity>()
    }
}

fn values(world: &World, entities: &[Entity]) -> Vec<f32> {
    let read = |&entity| {
        let entity = world.entity_from_id(entity);
        body::values(entity.cloned::<(&Position, &Velocity, &Angle, &Age, &Opacity, &Health)>())
    };
    entities.iter().flat_map(read).collect()
}

/// Declares a system that hands each table, or a thread's share of it, to `run`.
pub fn system<Q: QueryTuple>(world: &World, run: fn(&TableIter<true>)) {
    world.system::<Q>().par_run(move |mut tables| {
        while tables.next() {
            run(&tables);
        }
    });
}
