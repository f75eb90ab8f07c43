//! Turning at a steady rate.

use std::f32::consts::{PI, TAU};

use becs_core::{Delta, Registry, RegistryError};
use glam::{DQuat, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::space::{Angle, Rotation};

/// Arguments of [`spin`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Spin {
    /// Radians a second, anticlockwise; half a turn by default.
    pub rate: f32,
}

impl Default for Spin {
    fn default() -> Self {
        Self { rate: PI }
    }
}

/// Turns about z. The angle stays within one turn, where it keeps its precision.
#[inline]
pub fn spin(angle: &mut Angle, args: &Spin, delta: Delta) {
    let turned = angle.0 + args.rate * delta.seconds();
    let turned = if turned < 0.0 { turned + TAU } else { turned };
    angle.0 = if turned >= TAU { turned - TAU } else { turned };
}

/// Arguments of [`rotate`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Rotate {
    /// Radians a second, by the right-hand rule; half a turn by default.
    pub rate: f32,
    /// A direction in the world; up by default.
    pub axis: Vec3,
}

impl Default for Rotate {
    fn default() -> Self {
        Self { rate: PI, axis: Vec3::Y }
    }
}

/// Turns about any axis.
pub fn rotate(rotation: &mut Rotation, args: &Rotate, delta: Delta) {
    let axis = args.axis.as_dvec3().normalize_or(DVec3::Y);
    let turn = DQuat::from_axis_angle(axis, f64::from(args.rate) * f64::from(delta.seconds()));
    rotation.0 = (turn * rotation.precise()).as_quat();
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("spin", spin)?.doc("Turns `Angle` by `rate` radians a second");
    registry.behavior("rotate", rotate)?.doc("Turns `Rotation` about an axis").check(|args| {
        if args.axis == Vec3::ZERO {
            Err("`axis` has no length, so it is no direction".into())
        } else {
            Ok(())
        }
    });
    Ok(())
}
