//! The behaviors as values, for workloads that give each use of one its own arguments.

use super::BodyMut;
use super::behaviors::*;

/// A behavior with its arguments.
#[derive(Clone, Copy)]
pub enum Step {
    Gravity(Gravity),
    Drag(Drag),
    Glide(Glide),
    Bounce(Bounce),
    Spin(Spin),
    Age(Aging),
    Fade(Fade),
    Regenerate(Regenerate),
}

impl Step {
    /// All eight in the pipeline's order, each with one of its usual arguments scaled.
    pub const fn all(scale: f32) -> [Self; 8] {
        [
            Self::Gravity(Gravity { strength: GRAVITY.strength * scale }),
            Self::Drag(Drag { rate: DRAG.rate * scale, ..DRAG }),
            Self::Glide(Glide { pace: GLIDE.pace * scale }),
            Self::Bounce(Bounce { kick: BOUNCE.kick * scale, ..BOUNCE }),
            Self::Spin(Spin { rate: SPIN.rate * scale }),
            Self::Age(Aging { lifetime: AGING.lifetime * scale }),
            Self::Fade(Fade { rate: FADE.rate / scale }),
            Self::Regenerate(Regenerate { rate: REGENERATE.rate * scale, ..REGENERATE }),
        ]
    }

    /// Where the step is a constant, only its own behavior is left of this.
    #[inline(always)]
    pub fn run(self, (position, velocity, angle, lived, opacity, health): BodyMut) {
        match self {
            Self::Gravity(args) => gravity(velocity, &args, DELTA),
            Self::Drag(args) => drag(velocity, &args, DELTA),
            Self::Glide(args) => glide(position, velocity, &args, DELTA),
            Self::Bounce(args) => bounce(position, velocity, &args),
            Self::Spin(args) => spin(angle, &args, DELTA),
            Self::Age(args) => age(lived, &args, DELTA),
            Self::Fade(args) => fade(opacity, lived, &args),
            Self::Regenerate(args) => regenerate(health, &args, DELTA),
        }
    }
}
