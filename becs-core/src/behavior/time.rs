//! The step, and durations in whole ticks.

use std::any::Any;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::batch::{Scope, Seat};
use super::{Param, Signature, Skip};
use crate::data::Handle;
use crate::link;
use crate::registry::Registry;

/// The fixed step, and where in time a call is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta {
    seconds: f32,
    fraction: f32,
    tick: u64,
}

impl Delta {
    /// The step of tick number `tick`, at `tick_rate` ticks a second. For calling a behavior by hand.
    pub fn new(tick_rate: u32, tick: u64) -> Self {
        Self { seconds: 1.0 / tick_rate as f32, fraction: 1.0, tick }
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
    fn fetch<'a>((): (), scope: &'a Scope<'a>) -> Result<Self, Skip> {
        Ok(scope.batch.frame.delta)
    }

    #[inline(always)]
    fn get<'a, A: Any>(delta: Self::Fetch<'a>, _: &'a A, _: Seat<'a>) -> Result<Self::Item<'a>, Skip> {
        Ok(delta)
    }
}

/// A duration argument: seconds in files and whole ticks inside, so that nothing drifts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seconds {
    seconds: f64,
    ticks: u32,
}

impl Seconds {
    /// A duration, for a default or for the builder. A negative one is refused when it is loaded.
    pub fn new(seconds: f64) -> Self {
        Self { seconds, ticks: ticks_in(seconds, link::tick_rate()).unwrap_or(0) }
    }

    /// The nearest number of ticks, and at least one if the duration is positive.
    #[inline]
    pub fn ticks(self) -> u32 {
        self.ticks
    }
}

pub fn ticks_in(seconds: f64, tick_rate: u32) -> Result<u32, String> {
    let ticks = (seconds * f64::from(tick_rate)).round();
    if seconds < 0.0 {
        Err(format!("a duration cannot be negative, and this one is {seconds} seconds"))
    } else if ticks <= f64::from(u32::MAX) {
        Ok((ticks as u32).max((seconds > 0.0).into()))
    } else {
        Err(format!("{seconds} seconds is more than the longest duration, {} ticks", u32::MAX))
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.seconds.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Seconds.announce();
        let seconds = f64::deserialize(deserializer)?;
        Ok(Self { seconds, ticks: ticks_in(seconds, link::tick_rate()).map_err(de::Error::custom)? })
    }
}
