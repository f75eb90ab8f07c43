//! Eight bevy_ecs systems over contiguous columns, with change detection bypassed.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::World;

use super::{Kinds, columns, with_args};
use crate::bevy_world::{Bevy, system, untracked};
use crate::body::behaviors::{Aging, Bounce, Drag, Fade, Glide, Gravity, Regenerate, Spin};
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity, body};
use crate::harness::Setup;

pub(super) fn new(Setup { entities, threads }: Setup, kinds: Kinds) -> Bevy {
    let mut world = World::new();
    let spawn = |index| {
        // Disabled while it is put together, so that no query matches the tables that it passes through.
        let mut entity = world.spawn((body(index), Disabled));
        kinds.steps(index).for_each(|step| with_args!(step, |args| entity.insert(args)));
        entity.remove::<Disabled>().id()
    };
    let entities = (0..entities).map(spawn).collect();
    let systems = [
        system::<(&mut Velocity, &Gravity)>(threads, |(v, args)| columns::gravity(untracked(v), args)),
        system::<(&mut Velocity, &Drag)>(threads, |(v, args)| columns::drag(untracked(v), args)),
        system::<(&mut Position, &Velocity, &Glide)>(threads, |(p, v, args)| {
            columns::glide(untracked(p), v, args);
        }),
        system::<(&mut Position, &mut Velocity, &Bounce)>(threads, |(p, v, args)| {
            columns::bounce(untracked(p), untracked(v), args);
        }),
        system::<(&mut Angle, &Spin)>(threads, |(a, args)| columns::spin(untracked(a), args)),
        system::<(&mut Age, &Aging)>(threads, |(a, args)| columns::age(untracked(a), args)),
        system::<(&mut Opacity, &Age, &Fade)>(threads, |(o, a, args)| columns::fade(untracked(o), a, args)),
        system::<(&mut Health, &Regenerate)>(threads, |(h, args)| columns::regenerate(untracked(h), args)),
    ];
    Bevy::new(world, entities, threads, systems)
}
