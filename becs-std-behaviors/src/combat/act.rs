//! An action that takes time, and can miss.

use std::f32::consts::PI;

use becs_core::{
    Delta, Emit, Entity, Fields, Memory, Out, Recipient, Registry, RegistryError, Seconds, Status, Symbol,
    Value, Values,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::blows::wound;
use super::{Blows, Owner, Struck};
use crate::check::{self, Checked};
use crate::senses::Zone;
use crate::space::{Angle, Position, Velocity};

/// The event `impact`, which an actor gets while its action is still running. A handler adds any effect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Impact {
    /// What the action is called.
    pub action: Symbol,
    /// Whether there was a target in range and in front.
    pub landed: bool,
}

/// Arguments of [`act`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Act {
    /// What events call it; `act` by default.
    pub action: Symbol,
    /// Its duration; half a second by default.
    pub seconds: Seconds,
    /// When it takes effect; halfway by default.
    pub impact: Option<Seconds>,
    /// A lag after the duration.
    pub recovery: Seconds,
    /// What it takes from the target's `Health`; nothing by default.
    pub damage: Value,
    /// Whether it has effect from the impact to the end of the duration, with `damage` for a second.
    pub continuous: bool,
    /// Its range; 1.5 by default.
    pub within: f32,
    /// The whole width of what counts as in front, in radians; π by default. It needs an `Angle`.
    pub view: f32,
    /// Whether it first turns to the target; true by default.
    pub aim: bool,
    /// Whether it stands still throughout; true by default.
    pub stop: bool,
}

impl Default for Act {
    fn default() -> Self {
        Self {
            action: Symbol::new("act"),
            seconds: Seconds::new(0.5),
            impact: None,
            recovery: Seconds::default(),
            damage: 0.0.into(),
            continuous: false,
            within: 1.5,
            view: PI,
            aim: true,
            stop: true,
        }
    }
}

impl Act {
    /// The tick of the impact, counted from 1.
    #[inline]
    fn impact_tick(&self) -> u32 {
        let before = self.impact.map_or(self.seconds.ticks() / 2, Seconds::ticks);
        if self.continuous { before.saturating_add(1) } else { before.max(1) }
    }

    #[inline]
    fn zone(&self, has_facing: bool) -> Zone {
        Zone { within: Some(self.within), beyond: 0.0, view: has_facing.then_some(self.view) }
    }

    fn check(&self) -> Checked {
        check::lasts("seconds", self.seconds)?;
        if self.impact_tick() > self.seconds.ticks() {
            return Err("`impact` must come before the end of `seconds`".into());
        }
        check::number("damage", &self.damage, check::not_negative)?;
        self.zone(true).check()
    }
}

/// What [`act`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Swing {
    ticks: u32,
    has_landed: bool,
}

type Performer<'a> =
    (Entity, &'a Position, Option<&'a mut Angle>, Option<&'a mut Velocity>, Option<&'a Owner>);

/// Winds up, takes effect if the target is then in range and in front, and recovers. A miss is done too.
#[expect(clippy::too_many_arguments, reason = "each is something that the executor supplies")]
pub fn act(
    (myself, position, mut angle, velocity, owner): Performer,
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
        **angle = Angle::towards(target.0 - position.0).unwrap_or(**angle);
    }

    let (action, impact) = (args.action, args.impact_tick());
    let (last, share) = if args.continuous { (args.seconds.ticks(), delta.seconds()) } else { (impact, 1.0) };
    if (impact..=last).contains(&swing.ticks) {
        let reach = args.zone(angle.is_some()).probe((myself, position, angle.as_deref()));
        let victim = target.filter(|target| reach.covers(target.0)).map(|target| target.entity());
        if let Some(victim) = victim {
            let damage = values.number(&args.damage) * share;
            wound(&mut commands, victim, damage);
            // Told on every tick, the victim of a continuous action would never stop being hurt.
            if !std::mem::replace(&mut swing.has_landed, true) {
                struck.send(victim, Struck { action, damage, by: Owner::or(owner, myself) });
            }
        }
        if swing.ticks == impact {
            impacts.send(Recipient::Myself, Impact { action, landed: victim.is_some() });
        }
    }
    // It outlasts the impact, so that its node is there to get the event.
    let end = args.seconds.ticks().saturating_add(args.recovery.ticks());
    Status::done_if(swing.ticks >= end.max(impact.saturating_add(1)))
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.event::<Impact>("impact")?.doc("The entity's own action has come to its impact");
    registry
        .behavior("act", act)?
        .doc(
            "Takes `seconds` and a `recovery`; at `impact` it lands on a target `within` range and in `view`",
        )
        .check(Act::check);
    Ok(())
}
