//! The components that place an entity.

use std::sync::LazyLock;

use becs_core::{Datum, Fields, SpawnField};
use glam::{DQuat, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The center of an entity, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Position(pub Vec3);

impl Position {
    /// For setting on what is about to be spawned.
    pub(crate) fn spawn_field() -> SpawnField {
        static FIELD: LazyLock<SpawnField> = LazyLock::new(|| SpawnField::new("Position"));
        *FIELD
    }
}

/// Units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Velocity(pub Vec3);

/// Radians about z, where 0 is +x: a 2-D actor's facing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Angle(pub f32);

impl Angle {
    /// The facing along a direction, unless that has no length in the plane.
    #[inline]
    pub fn toward(direction: Vec3) -> Option<Self> {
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

/// All that places an entity, to be changed together.
pub(crate) type Placement<'a> =
    (&'a mut Position, Option<&'a mut Angle>, Option<&'a mut Rotation>, Option<&'a mut Scale>);

/// A value that loading has checked to be a vector.
#[inline]
pub(crate) fn vector(value: Datum) -> Vec3 {
    value.vector().unwrap_or_default().truncate()
}
