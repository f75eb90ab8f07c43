//! Eight flecs systems, each a `run` callback over field slices.

use flecs_ecs::prelude::*;

use super::{Kinds, columns, with_args};
use crate::body::behaviors::{Aging, Bounce, Drag, Fade, Glide, Gravity, Regenerate, Spin};
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity, body};
use crate::flecs_world::{Flecs, system};
use crate::harness::Setup;

pub(super) fn new(setup: Setup, kinds: Kinds) -> Flecs {
    let world = World::new();
    let spawn = |index| {
        let (position, velocity, angle, age, opacity, health) = body(index);
        // Disabled while it is put together, so that no query matches the tables that it passes through.
        let entity = world.entity().disable_self();
        entity.set(position).set(velocity).set(angle).set(age).set(opacity).set(health);
        kinds.steps(index).for_each(|step| with_args!(step, |args| entity.set(args)));
        entity.enable_self().id()
    };
    let entities = (0..setup.entities).map(spawn).collect();

    // Systems run in the order they are declared.
    system::<(&mut Velocity, &Gravity)>(&world, |it| {
        columns::gravity(it.field_mut::<Velocity>(0).as_mut_slice(), it.field::<Gravity>(1).as_slice());
    });
    system::<(&mut Velocity, &Drag)>(&world, |it| {
        columns::drag(it.field_mut::<Velocity>(0).as_mut_slice(), it.field::<Drag>(1).as_slice());
    });
    system::<(&mut Position, &Velocity, &Glide)>(&world, |it| {
        columns::glide(
            it.field_mut::<Position>(0).as_mut_slice(),
            it.field::<Velocity>(1).as_slice(),
            it.field::<Glide>(2).as_slice(),
        );
    });
    system::<(&mut Position, &mut Velocity, &Bounce)>(&world, |it| {
        columns::bounce(
            it.field_mut::<Position>(0).as_mut_slice(),
            it.field_mut::<Velocity>(1).as_mut_slice(),
            it.field::<Bounce>(2).as_slice(),
        );
    });
    system::<(&mut Angle, &Spin)>(&world, |it| {
        columns::spin(it.field_mut::<Angle>(0).as_mut_slice(), it.field::<Spin>(1).as_slice());
    });
    system::<(&mut Age, &Aging)>(&world, |it| {
        columns::age(it.field_mut::<Age>(0).as_mut_slice(), it.field::<Aging>(1).as_slice());
    });
    system::<(&mut Opacity, &Age, &Fade)>(&world, |it| {
        columns::fade(
            it.field_mut::<Opacity>(0).as_mut_slice(),
            it.field::<Age>(1).as_slice(),
            it.field::<Fade>(2).as_slice(),
        );
    });
    system::<(&mut Health, &Regenerate)>(&world, |it| {
        columns::regenerate(it.field_mut::<Health>(0).as_mut_slice(), it.field::<Regenerate>(1).as_slice());
    });
    Flecs::new(world, entities, setup.threads)
}
