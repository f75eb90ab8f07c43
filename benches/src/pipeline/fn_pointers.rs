//! Logic as data without batching: each entity holds a list of functions, and each looks up its components.

use hecs::{Component, Entity, RefMut, World};

use crate::body::behaviors::*;
use crate::body::body;
use crate::harness::{Engine, Setup};
use crate::hecs_world;

/// The component that says what an entity does.
struct Behaviors(&'static [fn(&World, Entity)]);

const PIPELINE: Behaviors = Behaviors(&[
    |world, entity| gravity(&mut get(world, entity), &GRAVITY, DELTA),
    |world, entity| drag(&mut get(world, entity), &DRAG, DELTA),
    |world, entity| integrate(&mut get(world, entity), &get(world, entity), DELTA),
    |world, entity| bounce(&mut get(world, entity), &mut get(world, entity), &BOUNCE),
    |world, entity| spin(&mut get(world, entity), &SPIN, DELTA),
    |world, entity| age(&mut get(world, entity), &AGING, DELTA),
    |world, entity| fade(&mut get(world, entity), &get(world, entity), &FADE),
    |world, entity| regenerate(&mut get(world, entity), &REGENERATE, DELTA),
]);

fn get<T: Component>(world: &World, entity: Entity) -> RefMut<'_, T> {
    world.get::<&mut T>(entity).expect("every entity is a whole body")
}

pub struct FnPointers {
    world: World,
}

impl FnPointers {
    pub fn new(setup: Setup) -> Self {
        let bodies = (0..setup.entities).map(body);
        Self { world: bodies.map(|b| (b.0, b.1, b.2, b.3, b.4, b.5, PIPELINE)).collect() }
    }
}

impl Engine for FnPointers {
    fn tick(&mut self) {
        for (entity, behaviors) in &mut self.world.query::<(Entity, &Behaviors)>() {
            for behavior in behaviors.0 {
                behavior(&self.world, entity);
            }
        }
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
