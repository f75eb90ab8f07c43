//! The step, and durations in whole ticks.

use std::any::Any;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::batch::{CallContext, JobContext};
use super::{Param, Signature, Skip};
use crate::behavior::link;
use crate::behavior::registry::Registry;
use crate::data::Handle;

/// The fixed step, and where in time a call is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta {
    seconds: f32,
    fraction: f32,
    tick_rate: u32,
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

impl Param for Delta {
    type Item<'a> = Self;
    type Args = ();
    type State = ();
    type Fetch<'a> = Self;
    const PLAIN: bool = true;

    fn declare(_: &mut Registry, _: &mut Signature) {}

    #[inline(always)]
    fn fetch<'a>((): (), job_context: &'a JobContext<'a>) -> Result<Self, Skip> {
        Ok(job_context.batch.frame.delta)
    }

    #[inline(always)]
    fn get<'a, A: Any>(delta: Self::Fetch<'a>, _: &'a A, _: CallContext<'a>) -> Result<Self::Item<'a>, Skip> {
        Ok(delta)
    }
}

/// A duration: seconds in files, and whole ticks to count in, so that nothing drifts.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
#[serde(transparent)]
pub struct Seconds(f64);

impl Seconds {
    /// A duration. A negative one is refused when it is loaded, and otherwise has no ticks.
    #[inline]
    pub const fn new(seconds: f64) -> Self {
        Self(seconds)
    }

    /// The seconds, as they were written.
    #[inline]
    pub const fn get(self) -> f64 {
        self.0
    }

    /// The nearest number of ticks, and at least one if the duration is positive.
    #[inline]
    pub fn ticks(self, delta: Delta) -> u32 {
        self.ticks_at(delta.tick_rate)
    }

    #[inline]
    fn ticks_at(self, tick_rate: u32) -> u32 {
        // The cast saturates. `round` would be a call on the default target.
        ((self.0 * f64::from(tick_rate) + 0.5) as u32).max((self.0 > 0.0).into())
    }
}

impl From<f64> for Seconds {
    fn from(seconds: f64) -> Self {
        Self(seconds)
    }
}

pub fn ticks_in(seconds: f64, tick_rate: u32) -> Result<u32, String> {
    if seconds < 0.0 {
        Err(format!("a duration cannot be negative, and this one is {seconds} seconds"))
    } else if seconds * f64::from(tick_rate) <= f64::from(u32::MAX) {
        Ok(Seconds(seconds).ticks_at(tick_rate))
    } else {
        Err(format!("{seconds} seconds is more than the longest duration, {} ticks", u32::MAX))
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Seconds.announce();
        let seconds = f64::deserialize(deserializer)?;
        ticks_in(seconds, link::tick_rate()).map(|_| Self(seconds)).map_err(de::Error::custom)
    }
}
