//! Going to something, or away from it.

use becs_core::{Delta, FieldKind, Memory, Out, Registry, RegistryError, Res, Status, Value, Values};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Actor, Mover, WALKING_SPEED, check_travel};
use crate::board::{Board, Route};
use crate::check;
use crate::space::Position;

/// Arguments of [`approach`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Approach {
    /// Units a second; 3 by default.
    pub speed: f32,
    /// How near is near enough; 0.5 by default.
    pub arrive: f32,
}

impl Default for Approach {
    fn default() -> Self {
        Self { speed: WALKING_SPEED, arrive: 0.5 }
    }
}

/// Goes to the target. It is done on arrival, and fails if there is no way.
#[inline]
pub fn approach(
    mover: Mover,
    args: &Approach,
    delta: Delta,
    target: Out<&Position>,
    mut route: Memory<Route>,
    board: Res<Board>,
) -> Status {
    Actor::from(mover).travel(target.0, *args, &mut route, &board, delta)
}

/// Arguments of [`move_to`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveTo {
    /// The place. A field or a random one is read once, on setting out.
    pub to: Value,
    /// Units a second; 3 by default.
    #[serde(default = "walking_speed")]
    pub speed: f32,
    /// How near is near enough.
    #[serde(default)]
    pub arrive: f32,
}

pub(super) fn walking_speed() -> f32 {
    WALKING_SPEED
}

/// What [`move_to`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Journey {
    goal: Option<Vec3>,
    route: Route,
}

/// Goes to a place. It is done on arrival, and fails if there is no way.
pub fn move_to(
    mover: Mover,
    args: &MoveTo,
    delta: Delta,
    values: Values,
    mut journey: Memory<Journey>,
    board: Res<Board>,
) -> Status {
    let goal =
        *journey.goal.get_or_insert_with(|| values.get(&args.to).vector().unwrap_or_default().truncate());
    let how = Approach { speed: args.speed, arrive: args.arrive };
    Actor::from(mover).travel(goal, how, &mut journey.route, &board, delta)
}

/// Arguments of [`follow`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Follow {
    /// Units a second; 3 by default.
    pub speed: f32,
    /// It stops this near; 1.5 by default.
    pub arrive: f32,
    /// It sets off again when the target is this much further; 0.5 by default.
    pub slack: f32,
}

impl Default for Follow {
    fn default() -> Self {
        Self { speed: WALKING_SPEED, arrive: 1.5, slack: 0.5 }
    }
}

/// What [`follow`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Following {
    is_resting: bool,
    route: Route,
}

/// Stays near the target for ever. The slack keeps it from starting and stopping on every tick.
#[inline]
pub fn follow(
    mover: Mover,
    args: &Follow,
    delta: Delta,
    target: Out<&Position>,
    mut state: Memory<Following>,
    board: Res<Board>,
) {
    let arrive = if state.is_resting { args.arrive + args.slack } else { args.arrive };
    let how = Approach { speed: args.speed, arrive };
    state.is_resting =
        Actor::from(mover).travel(target.0, how, &mut state.route, &board, delta) == Status::Done;
}

/// Arguments of [`avoid`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Avoid {
    /// Units a second; 3 by default.
    pub speed: f32,
    /// It halts and is done this far away; by default never.
    pub until: Option<f32>,
}

impl Default for Avoid {
    fn default() -> Self {
        Self { speed: WALKING_SPEED, until: None }
    }
}

/// Runs straight away from the target, or along +x from on top of it.
#[inline]
pub fn avoid(mover: Mover, args: &Avoid, target: Out<&Position>) -> Status {
    let mut actor = Actor::from(mover);
    let away = actor.at - target.0;
    if args.until.is_some_and(|safe| away.length() >= safe) {
        actor.halt();
        return Status::Done;
    }
    actor.go(if away == Vec3::ZERO { Vec3::X } else { away }, args.speed);
    Status::Running
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("approach", approach)?
        .doc("Goes to the target, round walls; done within `arrive`, and fails if there is no way")
        .check(|args| check_travel(args.speed, args.arrive));
    registry
        .behavior("move_to", move_to)?
        .doc("Goes to a place, round walls; done within `arrive`, and fails if there is no way")
        .check(|args| {
            check::holds("to", FieldKind::Vector, &args.to).and(check_travel(args.speed, args.arrive))
        });
    registry
        .behavior("follow", follow)?
        .doc("Keeps near the target: stops within `arrive`, and sets off when it is `slack` further")
        .check(|args| check_travel(args.speed, args.arrive).and(check::not_negative("slack", args.slack)));
    registry.behavior("avoid", avoid)?.doc("Runs away from the target, `until` it is that far").check(
        |args| {
            check::positive("speed", args.speed).and(check::not_negative("until", args.until.unwrap_or(0.0)))
        },
    );
    Ok(())
}
