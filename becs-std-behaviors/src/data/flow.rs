//! Waiting, failing and chance.

use becs_core::{Delta, Error, Memory, Random, Registry, Seconds, Status, Value, Values};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;

arguments! {
    /// Arguments of `wait` and `lifetime`.
    struct Wait as WaitCall {
        /// The time, or the least. Zero takes one tick.
        seconds: Seconds = Seconds::new(1.0),
        /// The greatest time. With it, the time is drawn anew whenever the node is entered.
        up_to: Option<Seconds> = None,
    }
}

impl Wait {
    pub(super) fn check(&self) -> Checked {
        match self.up_to {
            Some(most) if most < self.seconds => Err("`up_to` is less than `seconds`".into()),
            _ => Ok(()),
        }
    }
}

/// The ticks that are left of a `Wait`; none before it starts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Countdown(u32);

impl Countdown {
    /// Counts one tick, and returns whether the time is up. It then starts again.
    #[inline]
    pub fn tick(&mut self, time: &Wait, delta: Delta, mut random: Random) -> bool {
        if self.0 == 0 {
            let least = time.seconds.ticks(delta);
            let spread = time.up_to.map_or(0, |most| most.ticks(delta).saturating_sub(least));
            self.0 = least + random.below(u64::from(spread) + 1) as u32;
        }
        self.0 = self.0.saturating_sub(1);
        self.0 == 0
    }
}

/// Is done when it has run for a time, and at the earliest in its first tick.
fn wait((): (), args: &Wait, delta: Delta, mut left: Memory<Countdown>, random: Random) -> Status {
    Status::done_if(left.tick(args, delta, random))
}

/// Does nothing, and is never done.
fn idle((): ()) -> Status {
    Status::Running
}

/// Fails at once.
fn fail((): ()) -> Status {
    Status::Failed
}

arguments! {
    /// Arguments of `chance`.
    struct Chance as ChanceCall {
        /// From 0 to 1.
        probability: Value = 0.5.into(),
    }
}

/// Holds with a probability, each time that it is asked.
fn chance(values: Values, args: &Chance, mut random: Random) -> bool {
    random.chance(values.number(&args.probability))
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("wait", wait)?
        .describe("Is done after `seconds`, or a random time from that `up_to` another")
        .check(Wait::check);
    registry.behavior("idle", idle)?.doc("Does nothing, and is never done");
    registry.behavior("fail", fail)?.doc("Fails at once");
    registry
        .condition("chance", chance)?
        .describe("Holds with a probability, each time that it is asked")
        .check(|args| check::number("probability", &args.probability, check::fraction));
    Ok(())
}
