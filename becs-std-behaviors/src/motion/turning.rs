//! Turning at a steady rate.

use std::f32::consts::{PI, TAU};

use becs_core::{Delta, Error, Registry};
use glam::{DQuat, DVec3, Vec3};

use crate::arguments::arguments;
use crate::describe::Describe;
use crate::space::pose::{Angle, Rotation};

arguments! {
    /// Arguments of `spin`.
    struct Spin as SpinCall {
        /// Radians a second, anticlockwise.
        rate: f32 = PI,
    }
}

/// Turns about z. The angle stays within one turn, where it keeps its precision.
#[inline]
fn spin(angle: &mut Angle, args: &Spin, delta: Delta) {
    let turned = angle.0 + args.rate * delta.seconds();
    let turned = if turned < 0.0 { turned + TAU } else { turned };
    angle.0 = if turned >= TAU { turned - TAU } else { turned };
}

arguments! {
    /// Arguments of `rotate`.
    struct Rotate as RotateCall {
        /// Radians a second, by the right-hand rule.
        rate: f32 = PI,
        /// A direction in the world.
        axis: Vec3 = Vec3::Y,
    }
}

/// Turns about any axis.
fn rotate(rotation: &mut Rotation, args: &Rotate, delta: Delta) {
    let axis = args.axis.as_dvec3().normalize_or(DVec3::Y);
    let turn = DQuat::from_axis_angle(axis, f64::from(args.rate) * f64::from(delta.seconds()));
    rotation.0 = (turn * rotation.precise()).as_quat();
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("spin", spin)?.describe("Turns `Angle` by `rate` radians a second");
    registry.behavior("rotate", rotate)?.describe("Turns `Rotation` about an axis").check(|args| {
        if args.axis == Vec3::ZERO {
            Err("`axis` has no length, so it is no direction".into())
        } else {
            Ok(())
        }
    });
    Ok(())
}
