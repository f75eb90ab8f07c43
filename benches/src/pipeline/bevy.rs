//! Eight bevy_ecs systems over contiguous columns, with change detection bypassed.

use bevy_ecs::prelude::World;

use crate::bevy_world::{Bevy, system, untracked};
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity, body, columns};
use crate::harness::Setup;

pub(super) fn new(Setup { entities, threads }: Setup, passes: usize) -> Bevy {
    let mut world = World::new();
    let entities = world.spawn_batch((0..entities).map(body)).collect();
    let pass = |_| {
        [
            system::<&mut Velocity>(threads, |v| columns::gravity(untracked(v))),
            system::<&mut Velocity>(threads, |v| columns::drag(untracked(v))),
            system::<(&mut Position, &Velocity)>(threads, |(p, v)| columns::integrate(untracked(p), v)),
            system::<(&mut Position, &mut Velocity)>(threads, |(p, v)| {
                columns::bounce(untracked(p), untracked(v));
            }),
            system::<&mut Angle>(threads, |a| columns::spin(untracked(a))),
            system::<&mut Age>(threads, |a| columns::age(untracked(a))),
            system::<(&mut Opacity, &Age)>(threads, |(o, a)| columns::fade(untracked(o), a)),
            system::<&mut Health>(threads, |h| columns::regenerate(untracked(h))),
        ]
    };
    Bevy::new(world, entities, threads, (0..passes).flat_map(pass))
}
