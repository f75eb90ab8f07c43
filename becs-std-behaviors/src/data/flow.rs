//! Waiting, failing and chance.

use becs_core::{Memory, Random, Registry, RegistryError, Seconds, Status, Value, Values};
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};

/// A time that is fixed, or drawn anew whenever the node is entered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    /// The time, or the least; 1 by default.
    pub seconds: Seconds,
    /// The greatest time.
    pub up_to: Option<Seconds>,
}

impl Default for Wait {
    fn default() -> Self {
        Self { seconds: Seconds::new(1.0), up_to: None }
    }
}

impl Wait {
    pub(crate) fn check(&self) -> Checked {
        match self.up_to {
            Some(most) if most.ticks() < self.seconds.ticks() => Err("`up_to` is less than `seconds`".into()),
            _ => Ok(()),
        }
    }
}

/// The ticks that are left of a [`Wait`]; none before it starts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Countdown(u32);

impl Countdown {
    /// Counts one tick, and returns whether the time is up. It then starts again.
    #[inline]
    pub fn tick(&mut self, time: &Wait, mut random: Random) -> bool {
        if self.0 == 0 {
            let least = time.seconds.ticks();
            let spread = time.up_to.map_or(0, |most| most.ticks().saturating_sub(least));
            self.0 = least + random.below(u64::from(spread) + 1) as u32;
        }
        self.0 = self.0.saturating_sub(1);
        self.0 == 0
    }
}

/// Is done when it has run for a time, and at the earliest in its first tick.
pub fn wait((): (), args: &Wait, mut left: Memory<Countdown>, random: Random) -> Status {
    Status::done_if(left.tick(args, random))
}

/// Does nothing, and is never done.
pub fn idle((): ()) -> Status {
    Status::Running
}

/// Fails at once.
pub fn fail((): ()) -> Status {
    Status::Failed
}

/// Arguments of [`chance`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Chance {
    /// From 0 to 1; a half by default.
    pub probability: Value,
}

impl Default for Chance {
    fn default() -> Self {
        Self { probability: 0.5.into() }
    }
}

/// Holds with a probability, each time that it is asked.
pub fn chance(values: Values, args: &Chance, mut random: Random) -> bool {
    random.chance(values.number(&args.probability))
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("wait", wait)?
        .doc("Is done after `seconds`, or a random time from that `up_to` another")
        .check(Wait::check);
    registry.behavior("idle", idle)?.doc("Does nothing, and is never done");
    registry.behavior("fail", fail)?.doc("Fails at once");
    registry
        .condition("chance", chance)?
        .doc("Holds with a probability, each time that it is asked")
        .check(|args| check::number("probability", &args.probability, check::fraction));
    Ok(())
}
