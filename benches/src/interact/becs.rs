//! One node, whose finder reads the component and whose call has an `Out`.

use becs_core::{Delta, Entity, Out, Registry, RegistryError};
use hecs::World;

use super::{Access, Target, Weapon};
use crate::actors::Scripted;
use crate::body::{Health, Position, Velocity};
use crate::hecs_world;

const SCENE: &str = r#"(maps: {
    "read": (target: aimed_at(), update: [steer()]),
    "write": (target: aimed_at(), update: [strike()]),
})"#;

fn aimed_at(target: &Target) -> Option<Entity> {
    Some(target.0)
}

fn steer((at, velocity): (&Position, &mut Velocity), delta: Delta, target: Out<&Position>) {
    super::steer(at, velocity, &target, delta.seconds());
}

fn strike(weapon: &Weapon, mut victim: Out<&mut Health>) {
    super::strike(weapon, &mut victim);
}

fn registry() -> Result<Registry, RegistryError> {
    let mut registry = Registry::new();
    registry.finder("aimed_at", aimed_at)?;
    registry.behavior("steer", steer)?;
    registry.behavior("strike", strike)?;
    Ok(registry)
}

pub(super) fn new(world: World, access: Access) -> Scripted {
    let map = if access == Access::Read { "read" } else { "write" };
    Scripted::new(registry().expect("the functions are valid"), SCENE, world, hecs_world::values)
        .attach_to_all(map)
}
