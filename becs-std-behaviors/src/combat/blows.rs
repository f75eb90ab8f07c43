//! Doing something to another entity, and letting bystanders know.

use becs_core::hecs::EntityRef;
use becs_core::{
    Commands, Datum, Emit, Entity, Fields, Out, Registry, RegistryError, Res, Signal, Signals, Symbol, Value,
    Values,
};
use serde::{Deserialize, Serialize};

use super::Owner;
use crate::check;
use crate::life::Health;
use crate::senses::{Probe, SpatialIndex};
use crate::space::Position;
use crate::tags::SensedTag;

/// The event `struck`: the recipient was the target of an action that landed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Struck {
    /// What the action is called.
    pub action: Symbol,
    /// What it took from `Health`, which has happened by now.
    pub damage: f32,
    /// Who is to blame: the sender's [`Owner`], or else the sender.
    pub by: Option<Entity>,
}

/// The parameters with which a behavior lands a blow.
pub type Blows<'a> = (Commands<'a>, Emit<'a, Struck>);

/// Takes health at the end of the tick. That keeps the caller parallel, and any number of blows all count.
#[inline]
pub(super) fn wound(commands: &mut Commands, victim: Entity, damage: f32) {
    fn take_health(victim: EntityRef, damage: Datum) {
        if let (Some(mut health), Some(damage)) = (victim.get::<&mut Health>(), damage.number()) {
            let left = health.current - damage as f32;
            health.current = if left > 0.0 { left } else { 0.0 };
        }
    }

    if damage > 0.0 {
        commands.edit(victim, damage, take_health);
    }
}

/// Arguments of [`strike`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Strike {
    /// What it takes from the target's `Health`; 10 by default.
    pub damage: Value,
    /// What the target is told that it was; `strike` by default.
    pub action: Symbol,
}

impl Default for Strike {
    fn default() -> Self {
        Self { damage: 10.0.into(), action: Symbol::new("strike") }
    }
}

/// Lands a blow on the target at once, from any distance.
pub fn strike(
    (myself, owner): (Entity, Option<&Owner>),
    args: &Strike,
    values: Values,
    victim: Out<Entity>,
    (mut commands, mut struck): Blows,
) {
    let damage = values.number(&args.damage);
    wound(&mut commands, *victim, damage);
    struck.send(*victim, Struck { action: args.action, damage, by: Owner::or(owner, myself) });
}

/// Arguments of [`announce`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Announce {
    /// What to send.
    pub event: Signal,
    /// Who can notice it.
    pub tag: SensedTag,
    /// From how far.
    pub within: f32,
    /// Only this many do, the nearest.
    pub limit: Option<u32>,
}

/// Sends an event to the others who are near.
pub fn announce(
    (myself, position): (Entity, &Position),
    args: &Announce,
    index: Res<SpatialIndex>,
    mut signals: Signals,
) {
    let limit = args.limit.map_or(usize::MAX, |limit| limit as usize);
    index.with_nearest(*args.tag, &Probe::new(myself, position.0, args.within), limit, |others| {
        others.iter().for_each(|other| signals.send(other.entity, &args.event));
    });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.event::<Struck>("struck")?.doc("An action has landed on the entity");
    registry
        .behavior("strike", strike)?
        .doc("Takes `damage` from the target's health at once, and sends it `struck`")
        .check(|args| check::number("damage", &args.damage, check::not_negative));
    registry
        .behavior("announce", announce)?
        .doc("Sends an `event` to those with a `tag` `within` a distance")
        .check(|args| check::not_negative("within", args.within));
    Ok(())
}
