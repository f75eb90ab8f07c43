//! Things that are fired.

use becs_core::{Commands, Entity, Fields, Out, PrefabName, Registry, RegistryError};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::space::{Angle, Position, Velocity};

/// Who is to blame for what an entity does. A projectile's prefab writes `()`, and [`shoot`] fills it in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Owner {
    /// It may be gone.
    pub entity: Option<Entity>,
}

impl Owner {
    /// The owner, or the entity itself if it has none.
    #[inline]
    pub(super) fn or(owner: Option<&Self>, myself: Entity) -> Option<Entity> {
        owner.and_then(|owner| owner.entity).or(Some(myself))
    }
}

/// Arguments of [`shoot`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shoot {
    /// The projectile.
    pub prefab: PrefabName,
    /// Units a second; 10 by default.
    #[serde(default = "muzzle_speed")]
    pub speed: f32,
}

fn muzzle_speed() -> f32 {
    10.0
}

/// Spawns a projectile here that flies at the target, or without one straight ahead.
pub fn shoot(
    (myself, position, angle, owner): (Entity, &Position, Option<&Angle>, Option<&Owner>),
    args: &Shoot,
    target: Option<Out<&Position>>,
    mut commands: Commands,
) {
    let aim = target.and_then(|target| (target.0 - position.0).try_normalize());
    let direction = aim.unwrap_or_else(|| angle.map_or(Vec3::X, |angle| angle.direction()));
    commands
        .spawn(args.prefab)
        .with(*position)
        .with(Velocity(direction * args.speed))
        .with(Angle::towards(direction).unwrap_or_default())
        .with(Owner { entity: Owner::or(owner, myself) });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .component::<Owner>("Owner")?
        .doc("Who is to blame for what an entity does, such as who fired it");
    registry
        .behavior("shoot", shoot)?
        .doc("Spawns a `prefab` that flies at the target or straight ahead, and knows its `Owner`")
        .check(|args| check::not_negative("speed", args.speed));
    Ok(())
}
