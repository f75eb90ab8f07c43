//! An action that takes time, and can miss.

use std::f32::consts::PI;

use becs_core::{
    Delta, Emit, Entity, Error, Fields, MemberDocs, Memory, Out, Recipient, Registry, Seconds, Status,
    Symbol, Value, Values,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::blows::{Blows, Struck, wound};
use super::instigator::Instigator;
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::senses::zone::Zone;
use crate::space::pose::{Angle, Position, Velocity};

/// The event `impact`, which an actor gets while its action is still running. A handler adds any effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Impact {
    /// The `name` of the `act`.
    pub name: Symbol,
    /// Whether there was a target in range and in front.
    pub hit: bool,
}

arguments! {
    /// Arguments of `act`.
    struct Act as ActCall {
        /// What events call it.
        name: Symbol = Symbol::new("act"),
        /// Its duration.
        seconds: Seconds = Seconds::new(0.5),
        /// When it takes effect; halfway by default.
        impact: Option<Seconds> = None,
        /// A lag after the duration.
        recovery: Seconds = Seconds::default(),
        /// What it takes from the target's `Health`, at the end of the tick.
        damage: Value = 0.0.into(),
        /// Whether it has effect from the impact to the end of the duration, with `damage` for a second.
        continuous: bool = false,
        /// Its range.
        within: f32 = 1.5,
        /// The whole width of what counts as in front, in radians. Without an `Angle`, all is in front.
        view: f32 = PI,
        /// Whether it first turns to the target.
        aim: bool = true,
        /// Whether it stands still throughout.
        stop: bool = true,
    }
}

impl Act {
    /// The tick of the impact, counted from 1.
    #[inline]
    fn impact_tick(&self, delta: Delta) -> u32 {
        let length = self.seconds.ticks(delta);
        let before = self.impact.map_or(length / 2, |impact| impact.ticks(delta));
        before.saturating_add(self.continuous.into()).min(length).max(1)
    }

    #[inline]
    fn zone(&self, has_facing: bool) -> Zone {
        Zone { within: Some(self.within), beyond: 0.0, view: has_facing.then_some(self.view) }
    }

    fn check(&self) -> Checked {
        check::lasts("seconds", self.seconds)?;
        if self
            .impact
            .is_some_and(|impact| impact > self.seconds || self.continuous && impact == self.seconds)
        {
            return Err("`impact` must come before the end of `seconds`".into());
        }
        check::number("damage", &self.damage, check::not_negative)?;
        self.zone(true).check()
    }
}

/// What `act` remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Swing {
    ticks: u32,
    has_hit: bool,
}

type Performer<'a> =
    (Entity, &'a Position, Option<&'a mut Angle>, Option<&'a mut Velocity>, Option<&'a Instigator>);

/// Winds up, takes effect if the target is then in range and in front, and recovers. A miss is done too.
#[expect(clippy::too_many_arguments, reason = "each is something that the executor supplies")]
fn act(
    (myself, position, mut angle, velocity, instigator): Performer,
    args: &Act,
    delta: Delta,
    values: Values,
    target: Option<Out<&Position>>,
    mut swing: Memory<Swing>,
    (mut commands, mut struck): Blows,
    mut impacts: Emit<Impact>,
) -> Status {
    swing.ticks = swing.ticks.saturating_add(1);
    if let Some(velocity) = velocity.filter(|_| args.stop) {
        velocity.0 = Vec3::ZERO;
    }
    if let (1, true, Some(angle), Some(target)) = (swing.ticks, args.aim, &mut angle, &target) {
        **angle = Angle::toward(target.0 - position.0).unwrap_or(**angle);
    }

    let (name, impact) = (args.name, args.impact_tick(delta));
    let (last, share) =
        if args.continuous { (args.seconds.ticks(delta), delta.seconds()) } else { (impact, 1.0) };
    if (impact..=last).contains(&swing.ticks) {
        let reach = args.zone(angle.is_some()).probe((myself, position, angle.as_deref()));
        let victim = target.filter(|target| reach.covers(target.0)).map(|target| target.entity());
        if let Some(victim) = victim {
            let damage = values.number(&args.damage) * share;
            wound(&mut commands, victim, damage);
            // Told on every tick, the victim of a continuous action would never stop being hurt.
            if !std::mem::replace(&mut swing.has_hit, true) {
                struck.send(victim, Struck { name, damage, by: Instigator::or(instigator, myself) });
            }
        }
        if swing.ticks == impact {
            impacts.send(Recipient::Myself, Impact { name, hit: victim.is_some() });
        }
    }
    // It outlasts the impact, so that its node is there to get the event.
    let end = args.seconds.ticks(delta).saturating_add(args.recovery.ticks(delta));
    Status::done_if(swing.ticks >= end.max(impact.saturating_add(1)))
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Impact>("impact")?.doc("The entity's own `act` has come to its impact").member_docs();
    registry
        .behavior("act", act)?
        .describe(
            "Takes `seconds` and a `recovery`; at `impact` it lands on a target `within` range and in `view`",
        )
        .check(Act::check);
    Ok(())
}
