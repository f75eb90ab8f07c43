//! The camera and the light of a 3-D scene.

use std::f32::consts::PI;

use becs_core::{Delta, Entity, Error, Fields, MemberDocs, Registry, ResMut, Seconds};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::draw::camera::catch_up;
use crate::draw::color::Color;
use crate::space::plane::Plane;
use crate::space::pose::{Position, Rotation};

/// The resource that says from where models are seen. The 2-D [`Camera`](crate::Camera) still gives the picture's
/// proportions and its background.
///
/// While `eye` is at `center`, as by default, the view is a model's first camera, or failing that one that fits all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Camera3d {
    /// Where it is.
    pub eye: Vec3,
    /// The point in the middle of the view.
    pub center: Vec3,
    /// The angle from the bottom of the view to its top, in radians.
    pub fov: f32,
    /// A node with a camera of its own, to look through in place of all that.
    pub through: Option<Entity>,
}

impl Default for Camera3d {
    fn default() -> Self {
        Self { eye: Vec3::ZERO, center: Vec3::ZERO, fov: 0.8, through: None }
    }
}

impl Camera3d {
    fn check(&self) -> Checked {
        if self.fov > 0.0 && self.fov < PI {
            Ok(())
        } else {
            Err(format!("`fov` is radians, from 0 to π, and not {}", self.fov))
        }
    }
}

/// The resource that lights models, along with their own lights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction toward the sun. A model's first directional light takes the sun's place.
    pub sun: Vec3,
    /// How a white surface that faces the sun looks by its light alone.
    pub sun_color: Color,
    /// The ambient light from above.
    pub sky_color: Color,
    /// The ambient light from below.
    pub ground_color: Color,
    /// Whether the sun casts shadows.
    pub shadows: bool,
    /// Multiplies the brightness of the models' own lights.
    pub lights: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            sun: Vec3::new(-0.45, 0.8, 0.55),
            sun_color: Color::new(0.88, 0.86, 0.8, 1.0),
            sky_color: Color::new(0.6, 0.63, 0.68, 1.0),
            ground_color: Color::new(0.44, 0.42, 0.4, 1.0),
            shadows: true,
            lights: 1.0,
        }
    }
}

arguments! {
    /// Arguments of `camera_chase`.
    struct CameraChase as CameraChaseCall {
        /// Where the camera is, from the entity.
        offset: Vec3 = Vec3::new(0.0, 4.0, 8.0),
        /// Where it looks, from the entity.
        look: Vec3 = Vec3::Y,
        /// The time in which the camera makes up half of its distance. With 0 it is locked on.
        lag: Seconds = Seconds::new(0.15),
        /// Whether both turn about y with the entity, so that +z is behind it.
        relative: bool = false,
    }
}

/// Moves the 3-D camera after the entity.
fn camera_chase(
    (at, rotation): (&Position, Option<&Rotation>),
    args: &CameraChase,
    delta: Delta,
    mut camera: ResMut<Camera3d>,
) {
    let ahead = if args.relative { Plane::Xz.facing(None, rotation) } else { Vec2::Y };
    let place = |offset: Vec3| {
        at.0 + Plane::Xz.lift(-ahead * offset.z - ahead.perp() * offset.x) + Vec3::Y * offset.y
    };
    // One that has not been placed yet has nowhere to come from.
    let share = if camera.eye == camera.center { 1.0 } else { catch_up(args.lag, delta) };
    let [eye, center] = [(camera.eye, args.offset), (camera.center, args.look)]
        .map(|(from, to)| from + (place(to) - from) * share);
    if eye.is_finite() && center.is_finite() {
        (camera.eye, camera.center) = (eye, center);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .resource::<Camera3d>("Camera3d")?
        .doc("From where models are seen")
        .member_docs()
        .check(Camera3d::check);
    registry
        .resource::<Lighting>("Lighting")?
        .doc("The sun and the ambient light on models")
        .member_docs()
        .check(|lighting| check::not_negative("lights", lighting.lights));
    registry.behavior("camera_chase", camera_chase)?.describe("Moves the 3-D camera after the entity");
    Ok(())
}
