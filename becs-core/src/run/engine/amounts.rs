//! What a node's computed numbers and its lot come to.

use hecs::Entity;

use super::Env;
use crate::base::digest::Digest;
use crate::behavior::args::Seconds;
use crate::behavior::call::{Random, Status};

/// How many more times a node starts again instead of finishing. See [`Word::RunsLeft`](crate::load::Word).
#[derive(Clone, Copy)]
pub(crate) struct RunsLeft(pub u64);

impl RunsLeft {
    pub fn new(times: u32, retries: u32) -> Self {
        Self(u64::from(retries) << 32 | u64::from(times.saturating_sub(1)))
    }

    /// `None` if a run that ends in this way is the last.
    #[inline]
    pub fn after(self, status: Status) -> Option<Self> {
        let shift = if status == Status::Done { 0 } else { 32 };
        ((self.0 >> shift) as u32 > 0).then(|| Self(self.0 - (1 << shift)))
    }
}

/// A computed count. It is 0 if the scorer was skipped.
pub(crate) fn count_of(score: f32) -> u32 {
    score.round() as u32
}

impl Env<'_> {
    /// A computed duration. It is 0 if the scorer was skipped.
    #[inline]
    pub fn ticks_of(&self, seconds: f32) -> u32 {
        Seconds::new(seconds.into()).ticks(self.frame.delta)
    }

    /// The [word](crate::load::Word::Due) of a computed timer that starts at this age.
    #[inline]
    pub fn due_at(&self, age: u64, seconds: f32) -> u64 {
        if seconds.is_nan() { 0 } else { age + u64::from(self.ticks_of(seconds).max(1)) }
    }

    /// A child's lot under `random`, whose path has the hash `key`. The greatest wins, and each child's chance of having
    /// that goes with its weight.
    pub fn lot(&self, key: u64, entity: Entity, step: u32, weight: f32) -> f32 {
        let key = Digest::default()
            .word(self.frame.seed ^ key)
            .word(self.frame.delta.tick())
            .word(entity.to_bits().get())
            .word(step.into())
            .finish();
        let draw = ((Random::new(key).bits() >> 12) as f64 + 0.5) / (1_u64 << 52) as f64;
        (f64::from(weight) / -libm::log(draw)) as f32
    }
}
