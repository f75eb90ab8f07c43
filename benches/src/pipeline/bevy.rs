//! Eight bevy_ecs systems over contiguous columns, with change detection bypassed.
//!
//! The four costly systems all use `Velocity` and cannot overlap, so threads go to work inside each system
//! and the schedule stays on the cheaper single-threaded executor.

use bevy_ecs::prelude::*;
use bevy_ecs::query::ContiguousQueryData;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::ComputeTaskPool;

use crate::bevy_world::{self, untracked};
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity, body, columns};
use crate::harness::{Burst, Engine, Setup};

pub struct Bevy {
    world: World,
    schedule: Schedule,
    entities: Vec<Entity>,
    parallel: bool,
}

impl Bevy {
    pub fn new(setup: Setup) -> Self {
        let parallel = setup.threads > 1;
        if parallel {
            bevy_world::start_pool(setup.threads);
        }
        let mut world = World::new();
        let entities = world.spawn_batch((0..setup.entities).map(body)).collect();

        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(
            (
                system::<&mut Velocity>(parallel, |v| columns::gravity(untracked(v))),
                system::<&mut Velocity>(parallel, |v| columns::drag(untracked(v))),
                system::<(&mut Position, &Velocity)>(parallel, |(p, v)| columns::integrate(untracked(p), v)),
                system::<(&mut Position, &mut Velocity)>(parallel, |(p, v)| {
                    columns::bounce(untracked(p), untracked(v));
                }),
                system::<&mut Angle>(parallel, |a| columns::spin(untracked(a))),
                system::<&mut Age>(parallel, |a| columns::age(untracked(a))),
                system::<(&mut Opacity, &Age)>(parallel, |(o, a)| columns::fade(untracked(o), a)),
                system::<&mut Health>(parallel, |h| columns::regenerate(untracked(h))),
            )
                .chain(),
        );
        Self { world, schedule, entities, parallel }
    }
}

fn system<D: ContiguousQueryData + 'static>(
    parallel: bool,
    run: fn(D::Contiguous<'_, '_>),
) -> impl Fn(Query<D>) {
    move |mut query| {
        if parallel {
            query.contiguous_par_iter_mut().expect("components are in tables").for_each(run);
        } else {
            query.contiguous_iter_mut().expect("components are in tables").for_each(run);
        }
    }
}

impl Engine for Bevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(bevy_world::values(&self.world, &self.entities))
    }

    fn run(&mut self, burst: &mut Burst) {
        if !self.parallel {
            return burst.time(|| self.tick());
        }
        // The like of rayon's `install`: a worker runs the burst, and `false` keeps this thread out of it.
        ComputeTaskPool::get().scope_with_executor(false, None, |scope| {
            scope.spawn(async { burst.time(|| self.tick()) });
        });
    }
}
