//! The fixed step.

/// The fixed step, and where in time a call is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta {
    seconds: f32,
    fraction: f32,
    pub(crate) tick_rate: u32,
    tick: u64,
}

impl Delta {
    /// The step of tick number `tick`, at `tick_rate` ticks a second. For calling a behavior by hand.
    pub fn new(tick_rate: u32, tick: u64) -> Self {
        Self { seconds: 1.0 / tick_rate as f32, fraction: 1.0, tick_rate, tick }
    }

    pub(crate) fn drawn_at(self, fraction: f32) -> Self {
        Self { fraction, ..self }
    }

    /// The length of a tick.
    #[inline]
    pub fn seconds(self) -> f32 {
        self.seconds
    }

    /// The number of this tick, from 0. While drawing, the number of the next.
    #[inline]
    pub fn tick(self) -> u64 {
        self.tick
    }

    /// While drawing: how far the frame lies between the last two ticks, from 0 to 1. Otherwise 1.
    #[inline]
    pub fn fraction(self) -> f32 {
        self.fraction
    }
}
