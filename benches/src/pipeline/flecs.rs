//! Eight flecs systems, each a `run` callback over field slices.

use flecs_ecs::prelude::*;

use crate::body::{Age, Angle, Health, Opacity, Position, Velocity, body, columns};
use crate::flecs_world::{Flecs, system};
use crate::harness::Setup;

pub(super) fn new(setup: Setup, passes: usize) -> Flecs {
    let world = World::new();
    let (positions, velocities, angles, ages, opacities, healths): (
        Vec<_>,
        Vec<_>,
        Vec<_>,
        Vec<_>,
        Vec<_>,
        Vec<_>,
    ) = (0..setup.entities).map(body).collect();
    let entities = world
        .entity_bulk(setup.entities as u32)
        .set(&positions)
        .set(&velocities)
        .set(&angles)
        .set(&ages)
        .set(&opacities)
        .set(&healths)
        .build();
    (0..passes).for_each(|_| add_systems(&world));
    Flecs::new(world, entities, setup.threads)
}

/// Systems run in the order they are declared.
fn add_systems(world: &World) {
    system::<&mut Velocity>(world, |it| columns::gravity(it.field_mut::<Velocity>(0).as_mut_slice()));
    system::<&mut Velocity>(world, |it| columns::drag(it.field_mut::<Velocity>(0).as_mut_slice()));
    system::<(&mut Position, &Velocity)>(world, |it| {
        let (mut positions, velocities) = (it.field_mut::<Position>(0), it.field::<Velocity>(1));
        columns::integrate(positions.as_mut_slice(), velocities.as_slice());
    });
    system::<(&mut Position, &mut Velocity)>(world, |it| {
        let (mut positions, mut velocities) = (it.field_mut::<Position>(0), it.field_mut::<Velocity>(1));
        columns::bounce(positions.as_mut_slice(), velocities.as_mut_slice());
    });
    system::<&mut Angle>(world, |it| columns::spin(it.field_mut::<Angle>(0).as_mut_slice()));
    system::<&mut Age>(world, |it| columns::age(it.field_mut::<Age>(0).as_mut_slice()));
    system::<(&mut Opacity, &Age)>(world, |it| {
        columns::fade(it.field_mut::<Opacity>(0).as_mut_slice(), it.field::<Age>(1).as_slice());
    });
    system::<&mut Health>(world, |it| columns::regenerate(it.field_mut::<Health>(0).as_mut_slice()));
}
