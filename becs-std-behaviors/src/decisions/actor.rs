//! The steps that decisions are made of.

use becs_core::{Delta, Status};
use glam::Vec3;

use crate::board::costs::PathCosts;
use crate::board::route::Route;
use crate::board::state::Board;
use crate::check::{self, Checked};
use crate::motion::pace::Pace;
use crate::space::lengths;
use crate::space::pose::{Angle, Position, Velocity};

/// Units a second, for the decisions that are given no speed.
pub(super) const WALKING_SPEED: f32 = 3.0;
/// Anyone this near has arrived.
const TOUCHING: f32 = 0.01;
/// An actor aims at this share of its arrival distance, so that it comes to rest clear of the edge.
const INSIDE: f32 = 0.9;

/// How an [`Actor`] travels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// Units a second, before its `Pace`.
    pub speed: f32,
    /// How near is near enough.
    pub arrive: f32,
}

impl Gait {
    /// At this speed, to within this distance.
    #[inline]
    pub const fn new(speed: f32, arrive: f32) -> Self {
        Self { speed, arrive }
    }

    pub(super) fn check(self) -> Checked {
        check::not_negative("speed", self.speed)?;
        check::not_negative("arrive", self.arrive)
    }
}

/// The components that a decision works on. A behavior of your own takes them first, and makes an [`Actor`].
pub type Mover<'a> = (&'a Position, &'a mut Velocity, Option<&'a mut Angle>, Option<&'a Pace>);

/// A [`Mover`] that plans its way by its [`PathCosts`]. It makes an [`Actor`] too.
pub type Traveller<'a> = (Mover<'a>, Option<&'a PathCosts>);

/// A [`Mover`], with the steps that decisions are made of.
pub struct Actor<'a> {
    pub(super) at: Vec3,
    pub(super) velocity: &'a mut Vec3,
    angle: Option<&'a mut Angle>,
    pace: f32,
    costs: &'a PathCosts,
}

impl<'a> From<Mover<'a>> for Actor<'a> {
    #[inline]
    fn from((position, velocity, angle, pace): Mover<'a>) -> Self {
        Self {
            at: position.0,
            velocity: &mut velocity.0,
            angle,
            pace: Pace::of(pace),
            costs: &PathCosts::NONE,
        }
    }
}

impl<'a> Actor<'a> {
    /// From a [`Traveller`].
    #[inline]
    pub fn travelling((mover, costs): Traveller<'a>) -> Self {
        Self { costs: costs.unwrap_or(&PathCosts::NONE), ..mover.into() }
    }
}

impl Actor<'_> {
    /// Stands still.
    #[inline]
    pub fn stop(&mut self) {
        *self.velocity = Vec3::ZERO;
    }

    /// Turns to a direction, unless it has none in the plane.
    #[inline]
    pub fn face(&mut self, direction: Vec3) {
        if let Some(angle) = &mut self.angle
            && let Some(toward) = Angle::toward(direction)
        {
            **angle = toward;
        }
    }

    /// Moves in a direction of any length, and faces it.
    #[inline]
    pub fn go(&mut self, direction: Vec3, speed: f32) {
        *self.velocity = lengths::normalize_or_zero(direction) * (speed * self.pace);
        self.face(direction);
    }

    /// Heads for a place, round walls and without overshooting.
    ///
    /// It stops and is done within the arrival distance, and stops and fails if there is no way there or it has got no
    /// nearer for three to five seconds.
    #[inline]
    pub fn travel(
        &mut self,
        goal: Vec3,
        gait: Gait,
        route: &mut Route,
        board: &Board,
        delta: Delta,
    ) -> Status {
        let distance = lengths::distance(self.at, goal);
        if distance <= gait.arrive.max(TOUCHING) {
            self.stop();
            return Status::Done;
        }
        let (ends, speed) = ([self.at, goal], gait.speed * self.pace);
        let next = route.next_at_cost(board, self.costs, ends, delta);
        let Some(next) = next.filter(|_| !route.is_stuck(ends, speed, delta)) else {
            self.stop();
            return Status::Failed;
        };
        let room =
            if next == goal { distance - INSIDE * gait.arrive } else { lengths::distance(self.at, next) };
        self.go(next - self.at, gait.speed.min(room / (delta.seconds() * self.pace)));
        Status::Running
    }
}
