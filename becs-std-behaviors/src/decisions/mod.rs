//! What an actor wants to do.
//!
//! A decision only states a wish, as a [`Velocity`] and a facing. Once all have decided,
//! [`walk`](crate::board::walk) in `late_update` settles how far each gets. A decision that is interrupted
//! leaves its velocity behind, so give its node `exit: [stop()]`.

mod activity;
mod going;
mod roaming;

use becs_core::{Delta, Fields, Registry, RegistryError, Status};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::activity::{Activity, Gaze, LookAt, Progress, activity, look_at};
pub use self::going::{
    Approach, Avoid, Follow, Following, Journey, MoveTo, approach, avoid, follow, move_to,
};
pub use self::roaming::{Flock, Patrol, Round, Stroll, Wander, flock, patrol, wander};
use crate::board::{Board, Route};
use crate::check::{self, Checked};
use crate::space::{Angle, Position, Velocity};

/// Units a second, for the decisions that are given no speed.
const WALKING_SPEED: f32 = 3.0;
/// Anyone this near has arrived.
const TOUCHING: f32 = 0.01;
/// An actor aims at this share of its arrival distance, so that it comes to rest clear of the edge.
const INSIDE: f32 = 0.9;

/// A factor on the speed of every decision, for swimming, sprinting or being slowed.
///
/// It scales a character's moves too. With a [`Character`](crate::character::Character), speed modifiers set it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Pace(pub f32);

/// The components that a decision works on.
pub type Mover<'a> = (&'a Position, &'a mut Velocity, Option<&'a mut Angle>, Option<&'a Pace>);

/// A [`Mover`], with the steps that decisions are made of.
pub struct Actor<'a> {
    at: Vec3,
    velocity: &'a mut Vec3,
    angle: Option<&'a mut Angle>,
    pace: f32,
}

impl<'a> From<Mover<'a>> for Actor<'a> {
    #[inline]
    fn from((position, velocity, angle, pace): Mover<'a>) -> Self {
        Self { at: position.0, velocity: &mut velocity.0, angle, pace: pace.map_or(1.0, |pace| pace.0) }
    }
}

impl Actor<'_> {
    /// Stands still.
    #[inline]
    pub fn halt(&mut self) {
        *self.velocity = Vec3::ZERO;
    }

    /// Turns to a direction, unless it has none in the plane.
    #[inline]
    pub fn face(&mut self, direction: Vec3) {
        if let Some(angle) = &mut self.angle
            && let Some(towards) = Angle::towards(direction)
        {
            **angle = towards;
        }
    }

    /// Moves in a direction of any length, and faces it.
    #[inline]
    pub fn go(&mut self, direction: Vec3, speed: f32) {
        *self.velocity = direction.normalize_or_zero() * (speed * self.pace);
        self.face(direction);
    }

    /// Heads for a place, round walls and without overshooting.
    ///
    /// It halts and is done within the arrival distance, and halts and fails if there is no way there.
    #[inline]
    pub fn travel(
        &mut self,
        goal: Vec3,
        how: Approach,
        route: &mut Route,
        board: &Board,
        delta: Delta,
    ) -> Status {
        let distance = self.at.distance(goal);
        if distance <= how.arrive.max(TOUCHING) {
            self.halt();
            return Status::Done;
        }
        let Some(next) = route.next(board, self.at, goal, delta) else {
            self.halt();
            return Status::Failed;
        };
        let room = if next == goal { distance - INSIDE * how.arrive } else { self.at.distance(next) };
        self.go(next - self.at, how.speed.min(room / (delta.seconds() * self.pace)));
        Status::Running
    }
}

/// Stands still.
#[inline]
pub fn stop(velocity: &mut Velocity) {
    velocity.0 = Vec3::ZERO;
}

fn check_travel(speed: f32, arrive: f32) -> Checked {
    check::positive("speed", speed)?;
    check::not_negative("arrive", arrive)
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .component::<Pace>("Pace")?
        .doc("A factor on the speed of every decision")
        .check(|pace| check::not_negative("Pace", pace.0));
    registry.behavior("stop", stop)?.doc("Sets the velocity to zero");
    going::register(registry)?;
    roaming::register(registry)?;
    activity::register(registry)
}
