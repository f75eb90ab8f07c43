//! Eight flecs systems, each a `run` callback over field slices.
//!
//! flecs gives each thread the same rows in every system, so threads meet only once a tick. The calling
//! thread is one of its workers already, so a burst needs no moving.

use flecs_ecs::prelude::*;

use crate::body::behaviors::DELTA;
use crate::body::{self, Age, Angle, Health, Opacity, Position, Velocity, body, columns};
use crate::harness::{Engine, Setup};

pub struct Flecs {
    world: World,
    entities: Vec<Entity>,
}

impl Flecs {
    pub fn new(setup: Setup) -> Self {
        let world = World::new();
        let spawn = |(position, velocity, angle, age, opacity, health)| {
            world.entity().set(position).set(velocity).set(angle).set(age).set(opacity).set(health).id()
        };
        let entities = (0..setup.entities).map(body).map(spawn).collect();

        // Systems run in the order they are declared.
        system::<&mut Velocity>(&world, |it| columns::gravity(it.field_mut::<Velocity>(0).as_mut_slice()));
        system::<&mut Velocity>(&world, |it| columns::drag(it.field_mut::<Velocity>(0).as_mut_slice()));
        system::<(&mut Position, &Velocity)>(&world, |it| {
            let (mut positions, velocities) = (it.field_mut::<Position>(0), it.field::<Velocity>(1));
            columns::integrate(positions.as_mut_slice(), velocities.as_slice());
        });
        system::<(&mut Position, &mut Velocity)>(&world, |it| {
            let (mut positions, mut velocities) = (it.field_mut::<Position>(0), it.field_mut::<Velocity>(1));
            columns::bounce(positions.as_mut_slice(), velocities.as_mut_slice());
        });
        system::<&mut Angle>(&world, |it| columns::spin(it.field_mut::<Angle>(0).as_mut_slice()));
        system::<&mut Age>(&world, |it| columns::age(it.field_mut::<Age>(0).as_mut_slice()));
        system::<(&mut Opacity, &Age)>(&world, |it| {
            columns::fade(it.field_mut::<Opacity>(0).as_mut_slice(), it.field::<Age>(1).as_slice());
        });
        system::<&mut Health>(&world, |it| columns::regenerate(it.field_mut::<Health>(0).as_mut_slice()));

        if setup.threads > 1 {
            world.set_threads(setup.threads as i32);
        }
        Self { world, entities }
    }
}

fn system<Q: QueryTuple>(world: &World, run: fn(&TableIter<true>)) {
    world.system::<Q>().par_run(move |mut tables| {
        while tables.next() {
            run(&tables);
        }
    });
}

impl Engine for Flecs {
    fn tick(&mut self) {
        self.world.progress_time(DELTA);
    }

    fn values(&self) -> Option<Vec<f32>> {
        let read = |&entity| {
            let entity = self.world.entity_from_id(entity);
            body::values(entity.cloned::<(&Position, &Velocity, &Angle, &Age, &Opacity, &Health)>())
        };
        Some(self.entities.iter().flat_map(read).collect())
    }
}
