//! What the bevy_ecs engines have in common.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::{Entity, IntoScheduleConfigs, Query, Schedule, World};
use bevy_ecs::query::ContiguousQueryData;
use bevy_ecs::schedule::{ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use crate::body::{self, Age, Angle, Health, Opacity, Position, Velocity};
use crate::harness::{Burst, Engine};

/// Bodies, and systems that run one after another.
///
/// The costly systems all use `Velocity` and cannot overlap, so threads go to work inside each system and
/// the schedule stays on the cheaper single-threaded executor.
pub struct Bevy {
    world: World,
    schedule: Schedule,
    entities: Vec<Entity>,
    parallel: bool,
}

impl Bevy {
    pub fn new(
        world: World,
        entities: Vec<Entity>,
        threads: usize,
        systems: impl IntoIterator<Item = ScheduleConfigs<ScheduleSystem>>,
    ) -> Self {
        if threads > 1 {
            start_pool(threads);
        }
        let chain = systems.into_iter().reduce(|earlier, next| (earlier, next).chain());
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(chain.expect("there are systems"));
        Self { world, schedule, entities, parallel: threads > 1 }
    }
}

impl Engine for Bevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(values(&self.world, &self.entities))
    }

    fn run(&mut self, burst: &mut Burst) {
        run_burst(self.parallel, || burst.time(|| self.tick()));
    }

    fn bookkeeping(&self) -> usize {
        self.entities.capacity() * size_of::<Entity>()
    }
}

/// The like of rayon's `install`, if `parallel`: a worker runs the burst, and this thread stays out of it.
pub fn run_burst(parallel: bool, burst: impl FnOnce() + Send) {
    if !parallel {
        return burst();
    }
    ComputeTaskPool::get().scope_with_executor(false, None, |scope| scope.spawn(async { burst() }));
}

/// A system that hands contiguous columns to `run`.
pub fn system<D: ContiguousQueryData + 'static>(
    threads: usize,
    run: fn(D::Contiguous<'_, '_>),
) -> ScheduleConfigs<ScheduleSystem> {
    let system = move |mut query: Query<D>| {
        if threads > 1 {
            query.contiguous_par_iter_mut().expect("components are in tables").for_each(run);
        } else {
            query.contiguous_iter_mut().expect("components are in tables").for_each(run);
        }
    };
    system.into_configs()
}

/// The values of these bodies.
pub fn values(world: &World, entities: &[Entity]) -> Vec<f32> {
    let read = |&entity: &Entity| {
        let b = world.entity(entity).components::<(&Position, &Velocity, &Angle, &Age, &Opacity, &Health)>();
        body::values((*b.0, *b.1, *b.2, *b.3, *b.4, *b.5))
    };
    entities.iter().flat_map(read).collect()
}

/// A column to write without stamping each row as changed, which no other engine has to do.
pub fn untracked<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(column).0
}

/// Starts the pool on which bevy_ecs does all its parallel work.
pub fn start_pool(threads: usize) {
    let pool = ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    assert_eq!(pool.thread_num(), threads, "bevy_ecs has one pool in a process, so one thread count");
}
