//! The state as a bevy_ecs marker component: each state is a table, and a transition moves the entity.
//!
//! Each state has a system that decides and one that runs its behaviors over contiguous columns. The states'
//! systems are independent, so threads take whole systems. That executor hands out work from outside its
//! pool, so a burst is not moved there.

use std::iter::zip;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};

use super::{Key, initial_state, key, should_leave};
use crate::bevy_world::{self, untracked};
use crate::body::{BodyMut, body, columns};
use crate::harness::{Engine, Setup};

#[derive(Component, Default)]
struct Marker<const NUMBER: u32>;

trait State: Component + Default {
    const NUMBER: u32;
    type Next: State;
}

macro_rules! ring {
    ($($number:literal => $next:literal),*) => {$(
        impl State for Marker<$number> {
            const NUMBER: u32 = $number;
            type Next = Marker<$next>;
        }
    )*};
}

ring!(0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7, 7 => 0);

type Next<S> = <S as State>::Next;

/// Of any two states, one is among the four after the other, which proves their queries disjoint.
type Only<S> = (With<S>, WithoutTwo<Next<S>>, WithoutTwo<Next<Next<Next<S>>>>);
type WithoutTwo<S> = (Without<S>, Without<Next<S>>);

#[derive(Resource, Clone, Copy)]
struct Guard {
    tick: u32,
    threshold: u32,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Decide;

fn decide<S: State>(query: Query<(Entity, &Key), With<S>>, guard: Res<Guard>, mut commands: Commands) {
    let Guard { tick, threshold } = *guard;
    let mut leaving = Vec::new();
    for (entities, keys) in query.contiguous_iter().expect("components are in tables") {
        let due = zip(entities, keys).filter(|(_, key)| should_leave(key, tick, S::NUMBER, threshold));
        due.for_each(|(&entity, _)| leaving.push(entity));
    }
    // One command for them all is cheaper than two for each.
    commands.queue(move |world: &mut World| {
        for entity in leaving {
            world.entity_mut(entity).remove::<S>().insert(S::Next::default());
        }
    });
}

fn update<S: State>(mut query: Query<BodyMut<'static>, Only<S>>) {
    for table in query.contiguous_iter_mut().expect("components are in tables") {
        let (positions, velocities, angles) = (untracked(table.0), untracked(table.1), untracked(table.2));
        let (ages, opacities, healths) = (untracked(table.3), untracked(table.4), untracked(table.5));
        match S::NUMBER {
            0 | 6 => columns::gravity(velocities),
            1 => columns::drag(velocities),
            2 | 7 => columns::bounce(positions, velocities),
            3 => columns::spin(angles),
            4 => columns::age(ages),
            _ => columns::regenerate(healths),
        }
        match S::NUMBER {
            0 | 1 => columns::integrate(positions, velocities),
            2 => columns::regenerate(healths),
            3 => columns::age(ages),
            4 | 7 => columns::fade(opacities, ages),
            5 => columns::spin(angles),
            _ => columns::drag(velocities),
        }
    }
}

pub struct BevyMarkers {
    world: World,
    schedule: Schedule,
    entities: Vec<Entity>,
}

impl BevyMarkers {
    pub fn new(setup: Setup, threshold: u32) -> Self {
        let mut world = World::new();
        world.insert_resource(Guard { tick: 0, threshold });
        let entities = world.spawn_batch((0..setup.entities).map(|i| (body(i), key(i)))).collect();

        let mut schedule = Schedule::default();
        if setup.threads > 1 {
            bevy_world::start_pool(setup.threads);
            schedule.set_executor(MultiThreadedExecutor::new());
        } else {
            schedule.set_executor(SingleThreadedExecutor::new());
        }

        let mut engine = Self { world, schedule, entities };
        engine.add_states_from::<Marker<0>>();
        engine
    }

    /// Adds the systems of `S` and of the states after it, and marks the entities that start in each.
    fn add_states_from<S: State>(&mut self) {
        self.schedule.add_systems((decide::<S>.in_set(Decide), update::<S>.after(Decide)));
        for (index, &entity) in self.entities.iter().enumerate() {
            if initial_state(index) == S::NUMBER {
                self.world.entity_mut(entity).insert(S::default());
            }
        }
        if S::Next::NUMBER != 0 {
            self.add_states_from::<S::Next>();
        }
    }
}

impl Engine for BevyMarkers {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
        self.world.resource_mut::<Guard>().tick += 1;
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(bevy_world::values(&self.world, &self.entities))
    }
}
