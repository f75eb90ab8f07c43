//! Doing something in one place.

use std::f32::consts::{PI, TAU};

use becs_core::hecs::EntityRef;
use becs_core::{Commands, Datum, Delta, Memory, Out, Registry, RegistryError, Res, Seconds, Status};
use serde::{Deserialize, Serialize};

use super::{Actor, Approach, Mover, WALKING_SPEED, check_travel};
use crate::board::{Board, Route};
use crate::check;
use crate::space::{Angle, Position};
use crate::tags::{Tag, Tags};

/// Arguments of [`look_at`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LookAt {
    /// Radians a second; by default it turns at once.
    pub rate: Option<f32>,
}

/// Turns to the target, the shorter way round.
pub fn look_at(
    (position, angle): (&Position, &mut Angle),
    args: &LookAt,
    delta: Delta,
    target: Out<&Position>,
) {
    let Some(wanted) = Angle::towards(target.0 - position.0) else { return };
    let turn = (wanted.0 - angle.0 + PI).rem_euclid(TAU) - PI;
    match args.rate.map(|rate| rate * delta.seconds()) {
        Some(most) if turn.abs() > most => angle.0 += most.copysign(turn),
        _ => *angle = wanted,
    }
}

/// Where an actor looks during an [`activity`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gaze {
    /// At the target, if there is one.
    #[default]
    Target,
    /// Away from the target.
    Away,
    /// Wherever it was looking.
    Ahead,
}

/// Arguments of [`activity`]: the usual parameters of a decision.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    /// How long it takes, once there; by default for ever.
    pub seconds: Option<Seconds>,
    /// A delay before anything else.
    pub think: Seconds,
    /// Whether it stands still to think and to act; true by default.
    pub stop: bool,
    /// It first goes this near to the target; by default it acts from where it is.
    pub arrive: Option<f32>,
    /// Units a second, on the way; 3 by default.
    pub speed: f32,
    /// Where it looks while it acts.
    pub look: Gaze,
    /// A tag to put on the target when it has thought. The target needs a `Tags`, and keeps the tag.
    pub mark: Option<Tag>,
}

impl Default for Activity {
    fn default() -> Self {
        let (think, look) = (Seconds::default(), Gaze::default());
        Self { seconds: None, think, stop: true, arrive: None, speed: WALKING_SPEED, look, mark: None }
    }
}

/// What [`activity`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    thought: u32,
    has_set_out: bool,
    acted: u32,
    route: Route,
}

/// Thinks, marks the target, goes to it and spends time there. Its node's name says what the activity is.
pub fn activity(
    mover: Mover,
    args: &Activity,
    delta: Delta,
    target: Option<Out<&Position>>,
    mut progress: Memory<Progress>,
    board: Res<Board>,
    mut commands: Commands,
) -> Status {
    let mut actor = Actor::from(mover);
    if args.stop {
        actor.halt();
    }
    if progress.thought < args.think.ticks() {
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
            match actor.travel(
                target.0,
                Approach { speed: args.speed, arrive },
                &mut progress.route,
                &board,
                delta,
            ) {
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
    Status::done_if(args.seconds.is_some_and(|seconds| progress.acted >= seconds.ticks()))
}

fn put_tag(entity: EntityRef, tag: Datum) {
    if let (Some(mut tags), Some(tag)) = (entity.get::<&mut Tags>(), tag.name()) {
        tags.add(tag.into());
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("look_at", look_at)?
        .doc("Turns to the target, at once or at a `rate`")
        .check(|args| args.rate.map_or(Ok(()), |rate| check::positive("rate", rate)));
    registry
        .behavior("activity", activity)?
        .doc("Spends `seconds` on something; can first `think`, `mark` the target and `arrive` at it")
        .check(|args| check_travel(args.speed, args.arrive.unwrap_or(0.0)));
    Ok(())
}
