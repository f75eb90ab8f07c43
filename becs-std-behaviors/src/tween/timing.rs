//! Time, for everything that tweens. It is counted in whole ticks, so nothing drifts.

use becs_core::{Delta, Seconds, Status};
use serde::{Deserialize, Serialize};

use super::ease::Ease;
use crate::check::Checked;

/// Declares arguments that end with those of a [`Timing`]. Flattening one into them would hide them from
/// `becs list`, and stop the first from being written without its name.
macro_rules! timed {
    ($(#[$doc:meta])* struct $name:ident as $builder:ident { $($members:tt)* }) => {
        crate::arguments::arguments! {
            $(#[$doc])*
            struct $name as $builder {
                $($members)*
                /// The time for one way. Zero takes one tick.
                seconds: Seconds = Seconds::new(1.0),
                /// The curve.
                ease: Ease = Ease::Linear,
                /// Whether it comes back again, along the same curve in reverse.
                ping_pong: bool = false,
                /// How many times it plays, with `ping_pong` there and back.
                times: u32 = 1,
                /// Whether it plays without end, and so is never done.
                repeat: bool = false,
            }
        }

        impl $name {
            #[inline]
            fn timing(&self) -> crate::tween::timing::Timing {
                let Self { seconds, ease, ping_pong, times, repeat, .. } = *self;
                crate::tween::timing::Timing { seconds, ease, ping_pong, times: (!repeat).then_some(times) }
            }
        }
    };
}

pub(super) use timed;

#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub seconds: Seconds,
    pub ease: Ease,
    pub ping_pong: bool,
    /// `None` for ever.
    pub times: Option<u32>,
}

impl Timing {
    /// The nearest time within the tween, and where that is.
    pub fn at(self, seconds: f64) -> (f64, Moment) {
        let (leg, legs) = (self.seconds.get().max(f64::MIN_POSITIVE), if self.ping_pong { 2.0 } else { 1.0 });
        let seconds = match self.times {
            Some(times) => seconds.clamp(0.0, leg * legs * f64::from(times)),
            None => seconds.rem_euclid(leg * legs),
        };
        // The end of one play is not yet the start of the next.
        let played = seconds / leg;
        let within = played - ((played / legs).ceil() - 1.0).max(0.0) * legs;
        let along = self.ease.at(if within > 1.0 { 2.0 - within } else { within });
        (seconds, Moment { along, is_at_end: false, status: Status::Running })
    }

    pub fn check(self) -> Checked {
        if self.times == Some(0) {
            return Err("`times` must be at least 1; for no end, write `repeat: true`".into());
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

/// How far a tween of one number has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sweep {
    pub start: Option<f32>,
    pub clock: Clock,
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
    pub fn tick(&mut self, timing: Timing, delta: Delta) -> Moment {
        let length = timing.seconds.ticks(delta).max(1);
        self.tick = self.tick.saturating_add(1);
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
