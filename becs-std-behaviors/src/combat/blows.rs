//! Doing something to another entity, and letting bystanders know.

use becs_core::hecs::EntityRef;
use becs_core::{
    Commands, Datum, Emit, Entity, Error, Fields, MemberDocs, NamedEvent, Out, Registry, Res, Symbol, Value,
    Values,
};
use serde::{Deserialize, Serialize};

use super::instigator::Instigator;
use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::life::Health;
use crate::senses::index::SpatialIndex;
use crate::senses::probe::Probe;
use crate::space::pose::Position;
use crate::tags::tag::SensedTag;

/// The event `struck`: the recipient was the target of an action that landed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Struck {
    /// The `name` of the `act` or the `strike`.
    pub name: Symbol,
    /// What it took from `Health`, which has happened by now.
    pub damage: f32,
    /// Who is to blame: the sender's `Instigator`, or else the sender.
    pub by: Option<Entity>,
}

/// The parameters with which a behavior lands a blow.
pub(super) type Blows<'a> = (Commands<'a>, Emit<'a, Struck>);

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

arguments! {
    /// Arguments of `strike`.
    struct Strike as StrikeCall {
        /// What it takes from the target's `Health`, at the end of the tick.
        damage: Value = 10.0.into(),
        /// What events call it.
        name: Symbol = Symbol::new("strike"),
    }
}

/// Lands a blow on the target at once, from any distance.
fn strike(
    (myself, instigator): (Entity, Option<&Instigator>),
    args: &Strike,
    values: Values,
    victim: Out<Entity>,
    (mut commands, mut struck): Blows,
) {
    let damage = values.number(&args.damage);
    wound(&mut commands, *victim, damage);
    struck.send(*victim, Struck { name: args.name, damage, by: Instigator::or(instigator, myself) });
}

arguments! {
    /// Arguments of `announce`.
    struct Announce as AnnounceCall {
        /// What to send.
        event: NamedEvent,
        /// Who can notice it.
        tag: SensedTag,
        /// From how far.
        within: f32,
        /// Only this many do, the nearest.
        limit: Option<u32> = None,
    }
}

/// Sends an event to the others who are near.
fn announce(
    (myself, position): (Entity, &Position),
    args: &Announce,
    index: Res<SpatialIndex>,
    mut signals: Emit<NamedEvent>,
) {
    let limit = args.limit.map_or(usize::MAX, |limit| limit as usize);
    index.with_nearest(*args.tag, &Probe::new(myself, position.0, args.within), limit, |others| {
        others.iter().for_each(|other| signals.send(other.entity, &args.event));
    });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Struck>("struck")?.doc("An `act` or a `strike` has hit the entity").member_docs();
    registry
        .behavior("strike", strike)?
        .describe("Hits the target at once, from any distance, and sends it `struck`")
        .check(|args| check::number("damage", &args.damage, check::not_negative));
    registry
        .behavior("announce", announce)?
        .describe("Sends an `event` to those with a `tag` `within` a distance")
        .check(|args| {
            check::not_negative("within", args.within)?;
            check::count("limit", args.limit)
        });
    Ok(())
}
