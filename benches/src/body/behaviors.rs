//! The arithmetic and the arguments that every engine shares.
//!
//! Nothing here decays towards zero, since denormals would come to dominate a long run, and nothing comes to
//! rest, so that late ticks branch as early ones do.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Age, Angle, Health, Opacity, Position, Velocity};

/// Seconds a tick.
pub const DELTA: f32 = 1.0 / 60.0;

/// Declares each behavior's arguments and the constant that holds their values.
macro_rules! arguments {
    ($($constant:ident = $name:ident { $($field:ident: $type:ty = $value:expr),* })*) => {$(
        #[doc = concat!("Arguments of the behavior that [`", stringify!($constant), "`] is for.")]
        #[derive(Clone, Copy, Debug, Serialize, Deserialize)]
        #[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
        pub struct $name {
            $(pub(crate) $field: $type),*
        }

        #[doc = concat!("The [`", stringify!($name), "`] that every engine uses.")]
        pub const $constant: $name = $name { $($field: $value),* };
    )*};
}

arguments! {
    GRAVITY = Gravity { strength: f32 = 9.81 }
    DRAG = Drag { rate: f32 = 0.1, wind: Vec3 = Vec3::new(1.5, 0.25, -0.5) }
    GLIDE = Glide { pace: f32 = 1.0 }
    BOUNCE = Bounce { floor: f32 = 0.0, restitution: f32 = 0.6, kick: f32 = 2.0 }
    SPIN = Spin { rate: f32 = 1.7 }
    AGING = Aging { lifetime: f32 = 10.0 }
    FADE = Fade { rate: f32 = 0.125 }
    REGENERATE = Regenerate { rate: f32 = 0.5, limit: f32 = 100.0 }
}

/// Pulls down.
#[inline]
pub fn gravity(velocity: &mut Velocity, args: &Gravity, delta: f32) {
    velocity.0.y -= args.strength * delta;
}

/// Draws the velocity towards the wind's.
#[inline]
pub fn drag(velocity: &mut Velocity, args: &Drag, delta: f32) {
    velocity.0 += (args.wind - velocity.0) * (args.rate * delta);
}

/// Moves by the velocity.
#[inline]
pub fn integrate(position: &mut Position, velocity: &Velocity, delta: f32) {
    position.0 += velocity.0 * delta;
}

/// [`integrate`] with an argument, for workloads in which every behavior has some.
#[inline]
pub fn glide(position: &mut Position, velocity: &Velocity, args: &Glide, delta: f32) {
    integrate(position, velocity, args.pace * delta);
}

/// Throws what fell through the floor back up.
#[inline]
pub fn bounce(position: &mut Position, velocity: &mut Velocity, args: &Bounce) {
    if position.0.y < args.floor {
        position.0.y = args.floor;
        velocity.0.y = args.kick - velocity.0.y * args.restitution;
    }
}

/// Turns, keeping the angle within one revolution.
#[inline]
pub fn spin(angle: &mut Angle, args: &Spin, delta: f32) {
    angle.0 = wrap(angle.0 + args.rate * delta, TAU);
}

/// Grows older, and starts again at the end of a lifetime.
#[inline]
pub fn age(age: &mut Age, args: &Aging, delta: f32) {
    age.0 = wrap(age.0 + delta, args.lifetime);
}

/// Fades out with age.
#[inline]
pub fn fade(opacity: &mut Opacity, age: &Age, args: &Fade) {
    opacity.0 = (1.0 - age.0 * args.rate).max(0.0);
}

/// Heals, up to a limit.
#[inline]
pub fn regenerate(health: &mut Health, args: &Regenerate, delta: f32) {
    health.0 = (health.0 + args.rate * delta).min(args.limit);
}

#[inline]
fn wrap(value: f32, period: f32) -> f32 {
    if value >= period { value - period } else { value }
}
