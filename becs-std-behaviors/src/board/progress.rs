//! Noticing that a move is getting nowhere.

use becs_core::{Delta, Seconds};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A move is looked at this often, and watched from then until it makes progress.
const LOOKS: Seconds = Seconds::new(2.0);

/// The seconds of watching after which it fails. A crowd at a door clears sooner.
const PATIENCE: f32 = 3.0;

/// Progress is the way of this many seconds at full speed, and at most `STRIDE`.
const PACE: f32 = 0.25;
const STRIDE: f32 = 0.5;

/// How things stood when the watching began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Watch {
    /// On a straight way, the goal; and on a way round, where the actor was.
    mark: Vec3,
    /// How far the goal was, or on a way round −1.
    distance: f32,
    seconds: f32,
}

impl Watch {
    #[inline]
    pub fn is_due(delta: Delta) -> bool {
        let period = u64::from(LOOKS.ticks(delta));
        delta.tick() % period == period / 2
    }

    pub fn new([at, goal]: [Vec3; 2], is_straight: bool) -> Self {
        let (mark, distance) = if is_straight { (goal, at.distance(goal)) } else { (at, -1.0) };
        Self { mark, distance, seconds: 0.0 }
    }

    /// The watch after a tick at this speed, unless `now` shows progress.
    pub fn after(self, now: Self, speed: f32, delta: Delta) -> Option<Self> {
        let (stride, seconds) = ((speed * PACE).min(STRIDE), self.seconds + delta.seconds());
        if (now.distance < 0.0) != (self.distance < 0.0) {
            return Some(Self { seconds, ..now });
        }
        let has_progressed = now.distance <= self.distance - stride || now.mark.distance(self.mark) >= stride;
        (!has_progressed).then_some(Self { seconds, ..self })
    }

    pub fn is_over(self) -> bool {
        self.seconds > PATIENCE
    }
}
