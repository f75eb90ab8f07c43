//! Durations in whole ticks.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::behavior::call::Delta;
use crate::behavior::link;
use crate::data::Handle;
use crate::storage::derive_support::Described;
use crate::storage::{Fields, describe_argument, offset_in_option};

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

// SAFETY: it is an `f64`, and may be any.
#[allow(unsafe_code)]
unsafe impl Fields for Seconds {
    fn describe(path: &str, offset: usize, out: &mut Described) {
        describe_argument::<f64>(path, offset + std::mem::offset_of!(Self, 0), out);
    }
}

// SAFETY: as for an optional number.
#[allow(unsafe_code)]
unsafe impl Fields for Option<Seconds> {
    fn describe(path: &str, offset: usize, out: &mut Described) {
        Seconds::describe(path, offset + offset_in_option::<Seconds>(), out);
    }
}
