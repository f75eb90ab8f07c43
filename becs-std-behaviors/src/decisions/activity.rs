//! Doing something in one place.

use std::f32::consts::{PI, TAU};

use becs_core::hecs::EntityRef;
use becs_core::{Commands, Datum, Delta, Error, Memory, Out, Registry, Res, Seconds, Status};
use serde::{Deserialize, Serialize};

use super::actor::{Actor, Gait, Traveller, WALKING_SPEED};
use crate::arguments::arguments;
use crate::board::route::Route;
use crate::board::state::Board;
use crate::check;
use crate::describe::Describe;
use crate::space::pose::{Angle, Position};
use crate::tags::set::Tags;
use crate::tags::tag::Tag;

arguments! {
    /// Arguments of `look_at`.
    struct LookAt as LookAtCall {
        /// Radians a second; by default it turns at once.
        rate: Option<f32> = None,
    }
}

/// Turns to the target, the shorter way round.
fn look_at((position, angle): (&Position, &mut Angle), args: &LookAt, delta: Delta, target: Out<&Position>) {
    let Some(wanted) = Angle::toward(target.0 - position.0) else { return };
    let turn = (wanted.0 - angle.0 + PI).rem_euclid(TAU) - PI;
    match args.rate.map(|rate| rate * delta.seconds()) {
        Some(most) if turn.abs() > most => angle.0 += most.copysign(turn),
        _ => *angle = wanted,
    }
}

/// Where an actor looks during an `activity`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gaze {
    /// At the target, if there is one.
    #[default]
    Target,
    /// Away from the target.
    Away,
    /// Wherever it was looking.
    Ahead,
}

arguments! {
    /// Arguments of `activity`: the usual parameters of a decision.
    struct Activity as ActivityCall {
        /// How long it takes, once there; by default for ever.
        seconds: Option<Seconds> = None,
        /// A delay before anything else.
        think: Seconds = Seconds::default(),
        /// Whether it stands still to think and to act.
        stop: bool = true,
        /// It first goes this near to the target; by default it acts from where it is.
        arrive: Option<f32> = None,
        /// Units a second, on the way.
        speed: f32 = WALKING_SPEED,
        /// Where it looks while it acts: at the `target`, `away` from it, or `ahead` as before.
        look: Gaze = Gaze::Target,
        /// A tag to put on the target when it has thought. The target needs a `Tags`, and keeps the tag.
        mark: Option<Tag> = None,
    }
}

/// What `activity` remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Progress {
    thought: u32,
    has_set_out: bool,
    acted: u32,
    route: Route,
}

/// Thinks, marks the target, goes to it and spends time there. Its node's name says what the activity is.
fn activity(
    mover: Traveller,
    args: &Activity,
    delta: Delta,
    target: Option<Out<&Position>>,
    mut progress: Memory<Progress>,
    board: Res<Board>,
    mut commands: Commands,
) -> Status {
    let mut actor = Actor::travelling(mover);
    if args.stop {
        actor.stop();
    }
    if progress.thought < args.think.ticks(delta) {
        progress.thought += 1;
        return Status::Running;
    }
    if !std::mem::replace(&mut progress.has_set_out, true)
        && let (Some(tag), Some(target)) = (args.mark, &target)
    {
        commands.edit(target.entity(), tag.symbol(), put_tag);
    }
    if let Some(arrive) = args.arrive {
        let Some(target) = &target else { return Status::Failed };
        // Once it has begun, a target that drifts over the edge does not pull it away again.
        if progress.acted == 0 {
            match actor.travel(target.0, Gait::new(args.speed, arrive), &mut progress.route, &board, delta) {
                Status::Done => {}
                on_the_way => return on_the_way,
            }
        }
    }
    match (args.look, target) {
        (Gaze::Target, Some(target)) => actor.face(target.0 - actor.at),
        (Gaze::Away, Some(target)) => actor.face(actor.at - target.0),
        _ => {}
    }
    progress.acted = progress.acted.saturating_add(1);
    Status::done_if(args.seconds.is_some_and(|seconds| progress.acted >= seconds.ticks(delta)))
}

fn put_tag(entity: EntityRef, tag: Datum) {
    if let (Some(mut tags), Some(tag)) = (entity.get::<&mut Tags>(), tag.name()) {
        tags.add(tag.into());
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("look_at", look_at)?
        .describe("Turns to the target, at once or at a `rate`")
        .check(|args| args.rate.map_or(Ok(()), |rate| check::positive("rate", rate)));
    registry
        .behavior("activity", activity)?
        .describe("Spends `seconds` on something; can first `think`, `mark` the target and `arrive` at it")
        .check(|args| Gait::new(args.speed, args.arrive.unwrap_or(0.0)).check());
    Ok(())
}
