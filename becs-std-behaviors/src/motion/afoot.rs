//! Walking on the ground in 3-D, for whatever sets the velocity.

use std::f32::consts::{FRAC_PI_2, TAU};

use becs_core::{Delta, Error, Memory, Registry};
use glam::Quat;

use crate::arguments::arguments;
use crate::check;
use crate::collision::contacts::Contacts;
use crate::describe::Describe;
use crate::space::plane::{Plane, heading};
use crate::space::pose::{Rotation, Velocity};

/// Units a second. Slower than this, an entity keeps its facing.
const STANDING: f32 = 0.05;

arguments! {
    /// Arguments of `face_motion`.
    struct FaceMotion as FaceMotionCall {
        /// Radians a second.
        rate: f32 = 12.0,
    }
}

/// Turns about y, to face the way that it moves.
fn face_motion((rotation, velocity): (&mut Rotation, &Velocity), args: &FaceMotion, delta: Delta) {
    let way = Plane::Xz.flatten(velocity.0);
    if way.is_finite() && way.length_squared() > STANDING * STANDING {
        let (from, most) = (heading(Plane::Xz.facing(None, Some(rotation))), args.rate * delta.seconds());
        rotation.0 = Quat::from_rotation_y(
            from + libm::remainderf(heading(way) - from, TAU).clamp(-most, most) - FRAC_PI_2,
        );
    }
}

arguments! {
    /// Arguments of `fall`.
    struct Fall as FallCall {
        /// How fast its downward speed grows.
        gravity: f32 = 20.0,
    }
}

/// Replaces the upward part of the velocity with that of a free fall. Decisions set all three parts, and would fly.
fn fall((velocity, contacts): (&mut Velocity, &Contacts), args: &Fall, delta: Delta, mut speed: Memory<f32>) {
    *speed = if contacts.grounded { 0.0 } else { *speed } + args.gravity * delta.seconds();
    velocity.0.y = -*speed;
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("face_motion", face_motion)?
        .describe("Turns `Rotation` about y, to face the way that it moves")
        .check(|args| check::positive("rate", args.rate));
    registry
        .behavior("fall", fall)?
        .describe("Keeps a body on the ground or falling, whatever upward speed a decision gave it");
    Ok(())
}
