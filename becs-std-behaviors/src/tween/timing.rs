//! Time, for everything that tweens. It is counted in whole ticks, so nothing drifts.

use becs_core::{Seconds, Status};
use serde::{Deserialize, Serialize};

use super::Ease;
use crate::check::Checked;

/// Declares arguments that end with those of a [`Timing`]. Flattening one into them would hide them from
/// `becs list`, and stop the first from being written without its name.
macro_rules! timed {
    ($(#[$doc:meta])* pub struct $name:ident { $($members:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub struct $name {
            $($members)*
            /// The time for one way; 1 by default. Zero takes one tick.
            #[serde(default = "crate::tween::timing::one_second")]
            pub seconds: becs_core::Seconds,
            /// The curve; linear by default.
            #[serde(default)]
            pub ease: $crate::tween::Ease,
            /// Whether it comes back again, along the same curve in reverse.
            #[serde(default)]
            pub ping_pong: bool,
            /// How many times it plays; 1 by default.
            #[serde(default = "crate::tween::timing::once")]
            pub times: u32,
            /// Whether it plays without end.
            #[serde(default)]
            pub forever: bool,
        }

        impl $name {
            #[inline]
            fn timing(&self) -> $crate::tween::timing::Timing {
                let Self { seconds, ease, ping_pong, times, forever, .. } = *self;
                $crate::tween::timing::Timing { seconds, ease, ping_pong, times: (!forever).then_some(times) }
            }
        }
    };
}

pub(super) use timed;

pub(super) fn one_second() -> Seconds {
    Seconds::new(1.0)
}

pub(super) fn once() -> u32 {
    1
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub seconds: Seconds,
    pub ease: Ease,
    pub ping_pong: bool,
    /// `None` for ever.
    pub times: Option<u32>,
}

impl Timing {
    pub fn check(self) -> Checked {
        if self.times == Some(0) {
            return Err("`times` must be at least 1; for no end, write `forever: true`".into());
        }
        self.ease.check()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    /// Ticks into this leg.
    tick: u32,
    plays: u32,
    is_returning: bool,
}

/// Where a tick has brought a tween.
pub(super) struct Moment {
    /// Exactly 0 at the start and 1 at the end. Some curves go beyond both.
    pub along: f64,
    /// Whether it has just reached either end.
    pub is_at_end: bool,
    pub status: Status,
}

impl Clock {
    #[inline]
    pub fn tick(&mut self, timing: Timing) -> Moment {
        let length = timing.seconds.ticks().max(1);
        self.tick += 1;
        let from_start = if self.is_returning { length.saturating_sub(self.tick) } else { self.tick };
        let is_at_end = self.tick >= length;
        if is_at_end {
            self.tick = 0;
            self.is_returning = timing.ping_pong && !self.is_returning;
            self.plays = self.plays.saturating_add((!self.is_returning).into());
        }
        Moment {
            along: timing.ease.at(f64::from(from_start) / f64::from(length)),
            is_at_end,
            status: Status::done_if(timing.times.is_some_and(|times| self.plays >= times)),
        }
    }
}
