//! How the two numbers of a stick lie in the world.

use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::pose::{Angle, Rotation};

/// The axes that a vector action moves along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Plane {
    /// Left and right alone, as on the ground of a game seen from the side.
    X,
    /// Up is +y, as in a game seen from above. The facing is the [`Angle`].
    Xy,
    /// Up is −z, as on the ground in 3-D. The facing is the −z of the [`Rotation`].
    Xz,
}

impl Plane {
    /// A vector of the plane, in the world.
    #[inline]
    pub(crate) fn lift(self, flat: Vec2) -> Vec3 {
        match self {
            Self::X => Vec3::new(flat.x, 0.0, 0.0),
            Self::Xy => flat.extend(0.0),
            Self::Xz => Vec3::new(flat.x, 0.0, -flat.y),
        }
    }

    /// The part of a vector that lies in the plane.
    #[inline]
    pub(crate) fn flatten(self, vector: Vec3) -> Vec2 {
        match self {
            Self::X => Vec2::new(vector.x, 0.0),
            Self::Xy => vector.truncate(),
            Self::Xz => Vec2::new(vector.x, -vector.z),
        }
    }

    /// The unit vector of the plane along which an entity faces; up if it has no facing.
    #[inline]
    pub(crate) fn facing(self, angle: Option<&Angle>, rotation: Option<&Rotation>) -> Vec2 {
        let facing = match self {
            Self::X => None,
            Self::Xy => angle.map(|angle| Vec2::from_angle(angle.0)),
            Self::Xz => rotation.map(|turn| self.flatten((turn.precise() * DVec3::NEG_Z).as_vec3())),
        };
        facing.and_then(Vec2::try_normalize).unwrap_or(Vec2::Y)
    }
}

/// The angle of a vector of a plane, from +x.
#[inline]
pub(crate) fn heading(way: Vec2) -> f32 {
    // Adding zero turns −0 into 0, which atan2 tells apart.
    libm::atan2f(way.y + 0.0, way.x + 0.0)
}
