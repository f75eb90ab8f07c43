//! Where things are. y is up, and a 2-D game lies in the XY plane.

use becs_core::{Fields, Registry, RegistryError};
use glam::{DQuat, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The centre of an entity, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Position(pub Vec3);

/// Units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Velocity(pub Vec3);

/// Radians about z, where 0 is +x: a 2-D actor's facing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Angle(pub f32);

impl Angle {
    /// The facing along a direction, unless that has no length in the plane.
    #[inline]
    pub fn towards(direction: Vec3) -> Option<Self> {
        // Adding 0 turns −0 into 0, on which `atan2` would otherwise depend.
        (direction.x != 0.0 || direction.y != 0.0).then(|| Self(libm::atan2f(direction.y + 0.0, direction.x)))
    }

    /// The direction that it faces, of length 1.
    #[inline]
    pub fn direction(self) -> Vec3 {
        let (sine, cosine) = libm::sincosf(self.0);
        Vec3::new(cosine, sine, 0.0)
    }
}

/// An orientation in 3-D.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Rotation(pub Quat);

impl Rotation {
    /// As a unit quaternion to compute with. glam's `f32` ones round differently on each kind of processor.
    pub(crate) fn precise(self) -> DQuat {
        let quaternion = self.0.as_dquat();
        if quaternion.length_squared().is_normal() { quaternion.normalize() } else { DQuat::IDENTITY }
    }
}

/// How much an entity is stretched along each of its axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Scale(pub Vec3);

impl Default for Scale {
    fn default() -> Self {
        Self(Vec3::ONE)
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.component::<Position>("Position")?.doc("The centre of an entity, in the world; y is up");
    registry.component::<Velocity>("Velocity")?.doc("Units a second");
    registry.component::<Angle>("Angle")?.doc("Radians about z, where 0 is +x: a 2-D actor's facing");
    registry.component::<Rotation>("Rotation")?.doc("An orientation, as a quaternion (x, y, z, w)").check(
        |rotation| match rotation.0.length() {
            0.99..=1.01 => Ok(()),
            length => Err(format!("a quaternion must have length 1, and this one has {length}")),
        },
    );
    registry.component::<Scale>("Scale")?.doc("How much an entity is stretched along each of its axes");
    Ok(())
}
