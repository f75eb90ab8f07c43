//! Going to something, or away from it.

use becs_core::{Delta, Error, FieldKind, Memory, Out, Registry, Res, Status, Value, Values};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::actor::{Actor, Gait, Mover, Traveller, WALKING_SPEED};
use crate::arguments::arguments;
use crate::board::route::Route;
use crate::board::state::Board;
use crate::check;
use crate::describe::Describe;
use crate::space::pose::{Position, Velocity, vector};

/// Stands still.
#[inline]
fn stop(velocity: &mut Velocity) {
    velocity.0 = Vec3::ZERO;
}

arguments! {
    /// Arguments of `approach`.
    struct Approach as ApproachCall {
        /// Units a second.
        speed: f32 = WALKING_SPEED,
        /// How near is near enough.
        arrive: f32 = 0.5,
    }
}

/// Goes to the target. It is done on arrival, and fails if there is no way.
#[inline]
fn approach(
    mover: Traveller,
    args: &Approach,
    delta: Delta,
    target: Out<&Position>,
    mut route: Memory<Route>,
    board: Res<Board>,
) -> Status {
    Actor::travelling(mover).travel(target.0, Gait::new(args.speed, args.arrive), &mut route, &board, delta)
}

arguments! {
    /// Arguments of `move_to`.
    struct MoveTo as MoveToCall {
        /// The place. A field or a random one is read once, on setting out.
        to: Value,
        /// Units a second.
        speed: f32 = WALKING_SPEED,
        /// How near is near enough.
        arrive: f32 = 0.0,
    }
}

/// What `move_to` remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Journey {
    goal: Option<Vec3>,
    route: Route,
}

/// Goes to a place. It is done on arrival, and fails if there is no way.
fn move_to(
    mover: Traveller,
    args: &MoveTo,
    delta: Delta,
    values: Values,
    mut journey: Memory<Journey>,
    board: Res<Board>,
) -> Status {
    let goal = *journey.goal.get_or_insert_with(|| vector(values.get(&args.to)));
    let gait = Gait::new(args.speed, args.arrive);
    Actor::travelling(mover).travel(goal, gait, &mut journey.route, &board, delta)
}

arguments! {
    /// Arguments of `follow`.
    struct Follow as FollowCall {
        /// Units a second.
        speed: f32 = WALKING_SPEED,
        /// It stops this near.
        arrive: f32 = 1.5,
        /// It sets off again when the target is this much further.
        slack: f32 = 0.5,
    }
}

/// What `follow` remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Following {
    is_resting: bool,
    route: Route,
}

/// Stays near the target for ever. The slack keeps it from starting and stopping on every tick.
#[inline]
fn follow(
    mover: Traveller,
    args: &Follow,
    delta: Delta,
    target: Out<&Position>,
    mut state: Memory<Following>,
    board: Res<Board>,
) {
    let arrive = if state.is_resting { args.arrive + args.slack } else { args.arrive };
    let gait = Gait::new(args.speed, arrive);
    state.is_resting =
        Actor::travelling(mover).travel(target.0, gait, &mut state.route, &board, delta) == Status::Done;
}

arguments! {
    /// Arguments of `avoid`.
    struct Avoid as AvoidCall {
        /// Units a second.
        speed: f32 = WALKING_SPEED,
        /// It stops and is done this far away; by default never.
        until: Option<f32> = None,
    }
}

/// Runs straight away from the target, or along +x from on top of it.
#[inline]
fn avoid(mover: Mover, args: &Avoid, target: Out<&Position>) -> Status {
    let mut actor = Actor::from(mover);
    let away = actor.at - target.0;
    if args.until.is_some_and(|safe| away.length() >= safe) {
        actor.stop();
        return Status::Done;
    }
    actor.go(if away == Vec3::ZERO { Vec3::X } else { away }, args.speed);
    Status::Running
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("stop", stop)?.doc("Sets the velocity to zero");
    registry
        .behavior("approach", approach)?
        .describe("Goes to the target, round walls; done within `arrive`, and fails if there is no way")
        .check(|args| Gait::new(args.speed, args.arrive).check());
    registry
        .behavior("move_to", move_to)?
        .describe("Goes to a place, round walls; done within `arrive`, and fails if there is no way")
        .check(|args| {
            check::holds("to", FieldKind::Vector, &args.to).and(Gait::new(args.speed, args.arrive).check())
        });
    registry
        .behavior("follow", follow)?
        .describe("Keeps near the target: stops within `arrive`, and sets off when it is `slack` further")
        .check(|args| {
            Gait::new(args.speed, args.arrive).check().and(check::not_negative("slack", args.slack))
        });
    registry.behavior("avoid", avoid)?.describe("Runs away from the target, `until` it is that far").check(
        |args| {
            check::not_negative("speed", args.speed)
                .and(check::not_negative("until", args.until.unwrap_or(0.0)))
        },
    );
    Ok(())
}
