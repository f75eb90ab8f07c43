//! Things that are fired.

use becs_core::{Commands, Entity, Error, Out, PrefabName, Registry};
use glam::Vec3;

use super::instigator::Instigator;
use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::space::pose::{Angle, Position, Velocity};

arguments! {
    /// Arguments of `shoot`.
    struct Shoot as ShootCall {
        /// The projectile.
        prefab: PrefabName,
        /// Units a second.
        speed: f32 = 10.0,
    }
}

/// Spawns a projectile here that flies at the target, or without one straight ahead.
fn shoot(
    (myself, position, angle, instigator): (Entity, &Position, Option<&Angle>, Option<&Instigator>),
    args: &Shoot,
    target: Option<Out<&Position>>,
    mut commands: Commands,
) {
    let aim = target.and_then(|target| (target.0 - position.0).try_normalize());
    let direction = aim.unwrap_or_else(|| angle.map_or(Vec3::X, |angle| angle.direction()));
    commands
        .spawn(args.prefab)
        .insert(*position)
        .insert(Velocity(direction * args.speed))
        .insert(Angle::toward(direction).unwrap_or_default())
        .insert(Instigator { entity: Instigator::or(instigator, myself) });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("shoot", shoot)?
        .describe("Spawns a `prefab` that flies at the target or straight ahead, and knows its `Instigator`")
        .check(|args| check::not_negative("speed", args.speed));
    Ok(())
}
