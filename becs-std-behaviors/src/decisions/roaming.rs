//! Moving about without a target.

use std::f32::consts::TAU;

use becs_core::{Delta, Entity, Lookup, Memory, Random, Registry, RegistryError, Res, Seconds, Status};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::going::walking_speed;
use super::{Actor, Approach, Mover, check_travel};
use crate::board::{Board, Route};
use crate::check::{self, Checked};
use crate::senses::{Neighbour, Probe, SpatialIndex};
use crate::space::{Angle, Velocity};
use crate::tags::SensedTag;

/// Arguments of [`wander`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Wander {
    /// Units a second; 1 by default.
    pub speed: f32,
    /// How long it keeps to one plan, on average; 2 seconds by default.
    pub every: Seconds,
    /// The chance that a plan is to stand still; 0.25 by default.
    pub rest: f32,
    /// It turns back this far from where it began; by default never.
    pub range: Option<f32>,
}

impl Default for Wander {
    fn default() -> Self {
        Self { speed: 1.0, every: Seconds::new(2.0), rest: 0.25, range: None }
    }
}

/// What [`wander`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Stroll {
    home: Option<Vec3>,
    heading: Vec3,
    ticks_left: u64,
}

/// Strolls in one random direction after another.
pub fn wander(mover: Mover, args: &Wander, mut stroll: Memory<Stroll>, mut random: Random) {
    let mut actor = Actor::from(mover);
    let homeward = (*stroll.home.get_or_insert(actor.at) - actor.at).with_z(0.0);
    if stroll.ticks_left == 0 {
        let ticks = u64::from(args.every.ticks());
        stroll.ticks_left = 1 + ticks / 2 + random.below(ticks);
        stroll.heading = match random.chance(args.rest) {
            true => Vec3::ZERO,
            false => Angle(random.between(0.0, TAU)).direction(),
        };
    }
    stroll.ticks_left -= 1;
    if args.range.is_some_and(|range| homeward.length() > range) && stroll.heading.dot(homeward) < 0.0 {
        stroll.heading = homeward;
    }
    actor.go(stroll.heading, args.speed);
}

/// Arguments of [`patrol`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patrol {
    /// The places, visited in a loop.
    pub points: Vec<Vec3>,
    /// Units a second; 3 by default.
    #[serde(default = "walking_speed")]
    pub speed: f32,
    /// How near to each is near enough.
    #[serde(default)]
    pub arrive: f32,
    /// How long it waits at each.
    #[serde(default)]
    pub pause: Seconds,
}

/// What [`patrol`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Round {
    point: Option<u32>,
    pause_left: u32,
    route: Route,
}

/// Visits places in a loop, from the nearest on. It passes over one that it cannot reach.
pub fn patrol(mover: Mover, args: &Patrol, delta: Delta, mut round: Memory<Round>, board: Res<Board>) {
    let (mut actor, count) = (Actor::from(mover), args.points.len() as u32);
    if round.pause_left > 0 || count == 0 {
        round.pause_left = round.pause_left.saturating_sub(1);
        return actor.halt();
    }
    let distance = |point: &u32| actor.at.distance_squared(args.points[*point as usize]).to_bits();
    let point = *round.point.get_or_insert_with(|| (0..count).min_by_key(distance).unwrap_or(0)) % count;
    let how = Approach { speed: args.speed, arrive: args.arrive };
    if actor.travel(args.points[point as usize], how, &mut round.route, &board, delta) != Status::Running {
        *round = Round { point: Some(point + 1), pause_left: args.pause.ticks(), route: Route::default() };
    }
}

/// Arguments of [`flock`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flock {
    /// Whom to flock with.
    pub tag: SensedTag,
    /// How far it sees; 5 by default.
    #[serde(default = "number::<5>")]
    pub within: f32,
    /// How many of the nearest it heeds; 7 by default.
    #[serde(default = "seven")]
    pub limit: u32,
    /// Units a second; 3 by default.
    #[serde(default = "walking_speed")]
    pub speed: f32,
    /// It shies from those nearer than this; 1 by default.
    #[serde(default = "number::<1>")]
    pub spacing: f32,
    /// How hard it shies; 8 by default.
    #[serde(default = "number::<8>")]
    pub separation: f32,
    /// How hard it matches their heading; 2 by default.
    #[serde(default = "number::<2>")]
    pub alignment: f32,
    /// How hard it makes for their middle; 1 by default.
    #[serde(default = "number::<1>")]
    pub cohesion: f32,
}

fn number<const N: u8>() -> f32 {
    N.into()
}

fn seven() -> u32 {
    7
}

impl Flock {
    /// How fast one neighbour turns the heading.
    #[inline]
    fn pull(&self, myself: Entity, at: Vec3, other: &Neighbour, heading: Vec3) -> Vec3 {
        let (away, distance) = (other.away(myself, at), other.distance_squared.sqrt());
        away * (self.separation * (1.0 - distance / self.spacing).max(0.0)
            - self.cohesion * distance / self.within)
            + heading * self.alignment
    }

    fn check(&self) -> Checked {
        let positive = [
            ("within", self.within),
            ("limit", self.limit as f32),
            ("speed", self.speed),
            ("spacing", self.spacing),
        ];
        positive.into_iter().try_for_each(|(name, value)| check::positive(name, value))
    }
}

/// Moves at a steady speed with its nearest neighbours: apart from them, along with them and towards them.
pub fn flock(
    (myself, mover): (Entity, Mover),
    args: &Flock,
    delta: Delta,
    index: Res<SpatialIndex>,
    velocities: Lookup<&Velocity>,
) {
    let mut actor = Actor::from(mover);
    let probe = Probe::new(myself, actor.at, args.within);
    // They come in a fixed order, so the sum has the same bits every time.
    let turn = index.with_nearest(*args.tag, &probe, args.limit as usize, |others| {
        let heading =
            |other| velocities.get(other).map_or(Vec3::ZERO, |velocity| velocity.0.normalize_or_zero());
        let pulls = others.iter().map(|other| args.pull(myself, actor.at, other, heading(other.entity)));
        pulls.sum::<Vec3>() / others.len().max(1) as f32
    });
    actor.go(actor.velocity.normalize_or_zero() + turn * delta.seconds(), args.speed);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("wander", wander)?
        .doc("Strolls at random, with a new plan `every` so often, within a `range` of where it began")
        .check(|args| {
            check::positive("speed", args.speed)?;
            check::fraction("rest", args.rest)?;
            check::not_negative("range", args.range.unwrap_or(0.0))
        });
    registry.behavior("patrol", patrol)?.doc("Visits `points` in a loop, from the nearest on").check(
        |args| {
            args.points.first().ok_or("`points` is empty")?;
            check_travel(args.speed, args.arrive)
        },
    );
    registry
        .behavior("flock", flock)?
        .doc("Moves with the nearest of a `tag`, by `separation`, `alignment` and `cohesion`")
        .check(Flock::check);
    Ok(())
}
