//! What changes a velocity, and moving by it.
//!
//! These run on everything that moves, so they take plain numbers and select rather than branch: their loops
//! vectorise.

use std::hint::select_unpredictable;

use becs_core::{Delta, Error, Out, Registry};
use glam::{DVec3, Vec3};

use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::limit::{AtLeast, AtMost};
use crate::space::pose::{Angle, Position, Rotation, Velocity};

pub(super) const EARTH: f32 = 9.81;

/// Moves by the velocity.
#[inline]
fn integrate((position, velocity): (&mut Position, &Velocity), delta: Delta) {
    position.0 += velocity.0 * delta.seconds();
}

arguments! {
    /// Arguments of `gravity`.
    struct Gravity as GravityCall {
        /// Downward acceleration.
        strength: f32 = EARTH,
    }
}

/// Pulls down.
#[inline]
fn gravity(velocity: &mut Velocity, args: &Gravity, delta: Delta) {
    velocity.0.y -= args.strength * delta.seconds();
}

arguments! {
    /// Arguments of `accelerate`.
    struct Accelerate as AccelerateCall {
        /// The acceleration. With none, only the limits are left.
        by: Vec3 = Vec3::ZERO,
        /// The least velocity on each axis.
        min: AtLeast<Vec3> = AtLeast::OPEN,
        /// The greatest velocity on each axis.
        max: AtMost<Vec3> = AtMost::OPEN,
    }
}

/// Changes the velocity, and keeps it between two limits.
#[inline]
fn accelerate(velocity: &mut Velocity, args: &Accelerate, delta: Delta) {
    velocity.0 = (velocity.0 + args.by * delta.seconds()).max(args.min.0).min(args.max.0);
}

arguments! {
    /// Arguments of `thrust`.
    struct Thrust as ThrustCall {
        /// Acceleration forwards. A negative one is backwards.
        strength: f32 = 1.0,
    }
}

/// Accelerates along the [`Angle`], or else along the −z of the [`Rotation`], or else along +x.
#[inline]
fn thrust(
    (velocity, angle, rotation): (&mut Velocity, Option<&Angle>, Option<&Rotation>),
    args: &Thrust,
    delta: Delta,
) {
    let turned = || rotation.map(|rotation| (rotation.precise() * DVec3::NEG_Z).as_vec3());
    let facing = angle.map(|angle| angle.direction()).or_else(turned).unwrap_or(Vec3::X);
    velocity.0 += facing * (args.strength * delta.seconds());
}

arguments! {
    /// Arguments of `limit_speed`.
    struct LimitSpeed as LimitSpeedCall {
        /// The greatest speed.
        max: f32,
    }
}

/// Slows what is too fast, keeping its direction.
#[inline]
fn limit_speed(velocity: &mut Velocity, args: &LimitSpeed) {
    let speed = velocity.0.length();
    velocity.0 *= if speed > args.max { args.max / speed } else { 1.0 };
}

arguments! {
    /// Arguments of `drag`.
    struct Drag as DragCall {
        /// How fast the difference from the wind decays: 1 leaves about 37% after a second.
        rate: f32 = 1.0,
        /// The velocity of the air.
        wind: Vec3 = Vec3::ZERO,
    }
}

/// Draws the velocity toward the wind's, and never past it.
#[inline]
fn drag(velocity: &mut Velocity, args: &Drag, delta: Delta) {
    // Left to decay, a velocity would end among the denormal numbers, where arithmetic is many times slower.
    const STILL: f32 = 1e-18;
    let share = (args.rate * delta.seconds()).min(1.0);
    let slowed = velocity.0 + (args.wind - velocity.0) * share;
    velocity.0 = slowed.map(|lane| if lane.abs() < STILL { 0.0 } else { lane });
}

arguments! {
    /// Arguments of `attract`.
    struct Attract as AttractCall {
        /// Acceleration toward the target. A negative one repels.
        strength: f32 = 1.0,
    }
}

/// Accelerates toward the target, as strongly at any distance.
#[inline]
fn attract(
    (position, velocity): (&Position, &mut Velocity),
    args: &Attract,
    delta: Delta,
    target: Out<&Position>,
) {
    velocity.0 += (target.0 - position.0).normalize_or_zero() * (args.strength * delta.seconds());
}

arguments! {
    /// Arguments of `rebound`.
    struct Rebound as ReboundCall {
        /// The least y.
        floor: f32 = 0.0,
        /// The share of its downward speed that comes back.
        restitution: f32 = 0.6,
        /// Upward speed to add, as a trampoline does.
        kick: f32 = 0.0,
    }
}

/// Throws what is below a floor back up. It is the cheap way to bounce, for particles.
#[inline]
fn rebound((position, velocity): (&mut Position, &mut Velocity), args: &Rebound) {
    // Without a branch, since which bodies land on a tick cannot be predicted.
    let (has_landed, upwards) =
        (position.0.y < args.floor, args.kick + velocity.0.y.abs() * args.restitution);
    position.0.y = select_unpredictable(has_landed, args.floor, position.0.y);
    velocity.0.y = select_unpredictable(has_landed, upwards, velocity.0.y);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("integrate", integrate)?.doc("Moves by the velocity");
    registry.behavior("gravity", gravity)?.describe("Pulls down");
    registry
        .behavior("accelerate", accelerate)?
        .describe("Changes the velocity, and keeps each axis of it between `min` and `max`")
        .check(|args| check::corners(args.min.0, args.max.0));
    registry
        .behavior("limit_speed", limit_speed)?
        .describe("Slows what is too fast, keeping its direction")
        .check(|args| check::not_negative("max", args.max));
    registry
        .behavior("drag", drag)?
        .describe("Draws the velocity toward the wind's")
        .check(|args| check::not_negative("rate", args.rate));
    registry.behavior("attract", attract)?.describe("Accelerates toward the target, or away if negative");
    registry
        .behavior("rebound", rebound)?
        .describe("Throws what is below a floor back up: a cheap bounce, for particles")
        .check(|args| check::fraction("restitution", args.restitution));
    registry.yielding("std", |registry| {
        registry.behavior("thrust", thrust)?.describe("Accelerates along the facing");
        Ok(())
    })
}
