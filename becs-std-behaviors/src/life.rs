//! Health, age and dying of it.

use becs_core::{Delta, Error, Fields, MemberDocs, Registry};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::limit::AtMost;

/// Hit points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Health {
    /// What is left.
    pub current: f32,
    /// Where healing stops.
    pub max: f32,
}

impl Health {
    /// Full health.
    pub fn new(max: f32) -> Self {
        Self { current: max, max }
    }

    /// So much health, out of so much.
    pub fn of(current: f32, max: f32) -> Self {
        Self { current, max }
    }
}

impl Default for Health {
    fn default() -> Self {
        Self::new(100.0)
    }
}

/// What an actor lacks, for maps to raise, to weigh and to satisfy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Needs {
    /// The need for food.
    pub hunger: f32,
    /// The need for drink.
    pub thirst: f32,
    /// The need for sleep.
    pub fatigue: f32,
    /// The need for safety.
    pub fear: f32,
}

/// Seconds lived, as `age` counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Age(pub f32);

arguments! {
    /// Arguments of `age`.
    struct Aging as AgeCall {
        /// The age at which it starts again from 0. By default it never does.
        period: AtMost<f32> = AtMost::OPEN,
    }
}

/// Counts the seconds in [`Age`].
#[inline]
fn age(age: &mut Age, args: &Aging, delta: Delta) {
    let older = age.0 + delta.seconds();
    age.0 = if older >= args.period.0 { older - args.period.0 } else { older };
}

arguments! {
    /// Arguments of `regenerate`.
    struct Regenerate as RegenerateCall {
        /// Points a second.
        rate: f32 = 1.0,
    }
}

/// Heals, up to `Health.max`.
#[inline]
fn regenerate(health: &mut Health, args: &Regenerate, delta: Delta) {
    let healed = health.current + args.rate * delta.seconds();
    health.current = if healed < health.max { healed } else { health.max };
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Health>("Health")?
        .doc("Hit points, and where healing stops")
        .member_docs()
        .check(|health| check::not_negative("max", health.max));
    registry
        .component::<Needs>("Needs")?
        .doc("Hunger, thirst, fatigue and fear, for maps to raise and weigh")
        .member_docs();
    registry.component::<Age>("Age")?.doc("Seconds lived, as `age` counts them");
    registry
        .behavior("age", age)?
        .describe("Counts the seconds in `Age`, starting again at `period`")
        .check(|args| check::positive("period", args.period.0));
    registry.behavior("regenerate", regenerate)?.describe("Heals by `rate` a second, up to `Health.max`");
    Ok(())
}
