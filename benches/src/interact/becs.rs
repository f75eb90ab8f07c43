//! One node, whose finder reads the component and whose call has an `Out`.
//!
//! A node asks its finder again on every tick, since it must exit when its target changes. Reading needs no node's
//! target: `becs-lookup` goes straight from the component, as the peer does.

use becs_core::{Delta, Entity, Error, Lookup, Out, Registry};
use hecs::World;

use super::{Target, Weapon};
use crate::actors::Scripted;
use crate::body::{Health, Position, Velocity};
use crate::hecs_world;

const SCENE: &str = r#"(maps: {
    "read": (target: aimed_at(), update: [steer()]),
    "look up": (update: [steer_by_lookup()]),
    "write": (target: aimed_at(), update: [strike()]),
})"#;

fn aimed_at(target: &Target) -> Option<Entity> {
    Some(target.0)
}

fn steer((at, velocity): (&Position, &mut Velocity), delta: Delta, target: Out<&Position>) {
    super::steer(at, velocity, &target, delta.seconds());
}

fn steer_by_lookup(
    (target, at, velocity): (&Target, &Position, &mut Velocity),
    delta: Delta,
    positions: Lookup<&Position>,
) {
    if let Some(target) = positions.get(target.0) {
        super::steer(at, velocity, target, delta.seconds());
    }
}

fn strike(weapon: &Weapon, mut victim: Out<&mut Health>) {
    super::strike(weapon, &mut victim);
}

fn registry() -> Result<Registry, Error> {
    let mut registry = Registry::new();
    registry.finder("aimed_at", aimed_at)?;
    registry.behavior("steer", steer)?;
    registry.behavior("steer_by_lookup", steer_by_lookup)?;
    registry.behavior("strike", strike)?;
    Ok(registry)
}

pub(super) fn new(world: World, map: &str) -> Scripted {
    Scripted::new(registry().expect("the functions are valid"), SCENE, world, hecs_world::values)
        .attach_to_all(map)
}
