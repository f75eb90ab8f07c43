//! Health, age and dying of it.

use becs_core::{Commands, Delta, Fields, Memory, Random, Registry, RegistryError};
use serde::{Deserialize, Serialize};

use crate::check;
use crate::data::{Countdown, Wait};

/// Hit points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Health {
    /// What is left; 100 by default.
    pub current: f32,
    /// Where healing stops; 100 by default.
    pub max: f32,
}

impl Default for Health {
    fn default() -> Self {
        Self { current: 100.0, max: 100.0 }
    }
}

/// What an actor lacks, for maps to raise, to weigh and to satisfy. Each is 0 by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Needs {
    /// For food.
    pub hunger: f32,
    /// For drink.
    pub thirst: f32,
    /// For sleep.
    pub fatigue: f32,
    /// For safety.
    pub fear: f32,
}

/// Seconds lived, as [`age`] counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Age(pub f32);

/// Arguments of [`age`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Aging {
    /// The age at which it starts again from 0. By default it never does.
    pub period: f32,
}

impl Default for Aging {
    fn default() -> Self {
        Self { period: f32::MAX }
    }
}

/// Counts the seconds in [`Age`].
#[inline]
pub fn age(age: &mut Age, args: &Aging, delta: Delta) {
    let older = age.0 + delta.seconds();
    age.0 = if older >= args.period { older - args.period } else { older };
}

/// Arguments of [`regenerate`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Regenerate {
    /// Points a second; 1 by default.
    pub rate: f32,
}

impl Default for Regenerate {
    fn default() -> Self {
        Self { rate: 1.0 }
    }
}

/// Heals, up to `Health.max`.
#[inline]
pub fn regenerate(health: &mut Health, args: &Regenerate, delta: Delta) {
    let healed = health.current + args.rate * delta.seconds();
    health.current = if healed < health.max { healed } else { health.max };
}

/// Despawns the entity when the call has run for a time.
pub fn lifetime((): (), args: &Wait, mut left: Memory<Countdown>, random: Random, mut commands: Commands) {
    if left.tick(args, random) {
        commands.despawn(commands.myself());
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .component::<Health>("Health")?
        .doc("Hit points, and where healing stops")
        .check(|health| check::not_negative("max", health.max));
    registry
        .component::<Needs>("Needs")?
        .doc("Hunger, thirst, fatigue and fear, for maps to raise and weigh");
    registry.component::<Age>("Age")?.doc("Seconds lived, as `age` counts them");
    registry
        .behavior("age", age)?
        .doc("Counts the seconds in `Age`, starting again at `period`")
        .check(|args| check::positive("period", args.period));
    registry.behavior("regenerate", regenerate)?.doc("Heals by `rate` a second, up to `Health.max`");
    registry
        .behavior("lifetime", lifetime)?
        .doc("Despawns the entity after `seconds`, or a random time from that `up_to` another")
        .check(Wait::check);
    Ok(())
}
