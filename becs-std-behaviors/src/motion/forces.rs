//! What changes a velocity, and moving by it.
//!
//! These run on everything that moves, so they take plain numbers and select rather than branch: their loops
//! vectorise.

use std::hint::select_unpredictable;

use becs_core::{Delta, Out, Registry, RegistryError};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::space::{Position, Velocity};

pub(super) const EARTH: f32 = 9.81;

/// Moves by the velocity.
#[inline]
pub fn integrate((position, velocity): (&mut Position, &Velocity), delta: Delta) {
    position.0 += velocity.0 * delta.seconds();
}

/// Arguments of [`gravity`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Gravity {
    /// Downward acceleration; 9.81 by default.
    pub strength: f32,
}

impl Default for Gravity {
    fn default() -> Self {
        Self { strength: EARTH }
    }
}

/// Pulls down.
#[inline]
pub fn gravity(velocity: &mut Velocity, args: &Gravity, delta: Delta) {
    velocity.0.y -= args.strength * delta.seconds();
}

/// Arguments of [`accelerate`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Accelerate {
    /// The acceleration; none by default, which leaves only the limits.
    pub by: Vec3,
    /// The least velocity on each axis.
    pub min: Vec3,
    /// The greatest velocity on each axis.
    pub max: Vec3,
}

impl Default for Accelerate {
    fn default() -> Self {
        Self { by: Vec3::ZERO, min: Vec3::MIN, max: Vec3::MAX }
    }
}

/// Changes the velocity, and keeps it between two limits.
#[inline]
pub fn accelerate(velocity: &mut Velocity, args: &Accelerate, delta: Delta) {
    velocity.0 = (velocity.0 + args.by * delta.seconds()).max(args.min).min(args.max);
}

/// Arguments of [`limit_speed`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LimitSpeed {
    /// The greatest speed.
    pub max: f32,
}

/// Slows what is too fast, keeping its direction.
#[inline]
pub fn limit_speed(velocity: &mut Velocity, args: &LimitSpeed) {
    let speed = velocity.0.length();
    velocity.0 *= if speed > args.max { args.max / speed } else { 1.0 };
}

/// Arguments of [`drag`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Drag {
    /// How fast the difference from the wind decays; 1 by default, which leaves about 37% after a second.
    pub rate: f32,
    /// The velocity of the air; still by default.
    pub wind: Vec3,
}

impl Default for Drag {
    fn default() -> Self {
        Self { rate: 1.0, wind: Vec3::ZERO }
    }
}

/// Draws the velocity towards the wind's, and never past it.
#[inline]
pub fn drag(velocity: &mut Velocity, args: &Drag, delta: Delta) {
    // Left to decay, a velocity would end among the denormal numbers, where arithmetic is many times slower.
    const STILL: f32 = 1e-18;
    let share = (args.rate * delta.seconds()).min(1.0);
    let slowed = velocity.0 + (args.wind - velocity.0) * share;
    velocity.0 = slowed.map(|lane| if lane.abs() < STILL { 0.0 } else { lane });
}

/// Arguments of [`attract`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Attract {
    /// Acceleration towards the target; 1 by default. A negative one repels.
    pub strength: f32,
}

impl Default for Attract {
    fn default() -> Self {
        Self { strength: 1.0 }
    }
}

/// Accelerates towards the target, as strongly at any distance.
#[inline]
pub fn attract(
    (position, velocity): (&Position, &mut Velocity),
    args: &Attract,
    delta: Delta,
    target: Out<&Position>,
) {
    velocity.0 += (target.0 - position.0).normalize_or_zero() * (args.strength * delta.seconds());
}

/// Arguments of [`rebound`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Rebound {
    /// The least y; 0 by default.
    pub floor: f32,
    /// The share of its downward speed that comes back; 0.6 by default.
    pub restitution: f32,
    /// Upward speed to add, as a trampoline does.
    pub kick: f32,
}

impl Default for Rebound {
    fn default() -> Self {
        Self { floor: 0.0, restitution: 0.6, kick: 0.0 }
    }
}

/// Throws what is below a floor back up. It is the cheap way to bounce, for particles.
#[inline]
pub fn rebound((position, velocity): (&mut Position, &mut Velocity), args: &Rebound) {
    // Without a branch, since which bodies land on a tick cannot be predicted.
    let (has_landed, upwards) =
        (position.0.y < args.floor, args.kick + velocity.0.y.abs() * args.restitution);
    position.0.y = select_unpredictable(has_landed, args.floor, position.0.y);
    velocity.0.y = select_unpredictable(has_landed, upwards, velocity.0.y);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("integrate", integrate)?.doc("Moves by the velocity");
    registry.behavior("gravity", gravity)?.doc("Pulls down");
    registry
        .behavior("accelerate", accelerate)?
        .doc("Changes the velocity, and keeps each axis of it between `min` and `max`")
        .check(|args| check::corners(args.min, args.max));
    registry
        .behavior("limit_speed", limit_speed)?
        .doc("Slows what is too fast, keeping its direction")
        .check(|args| check::not_negative("max", args.max));
    registry
        .behavior("drag", drag)?
        .doc("Draws the velocity towards the wind's")
        .check(|args| check::not_negative("rate", args.rate));
    registry.behavior("attract", attract)?.doc("Accelerates towards the target, or away if negative");
    registry
        .behavior("rebound", rebound)?
        .doc("Throws what is below a floor back up: a cheap bounce, for particles")
        .check(|args| check::fraction("restitution", args.restitution));
    Ok(())
}
