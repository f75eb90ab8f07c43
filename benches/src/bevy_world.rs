//! What the bevy_ecs engines have in common.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::{Entity, World};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use crate::body::{self, Age, Angle, Health, Opacity, Position, Velocity};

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
