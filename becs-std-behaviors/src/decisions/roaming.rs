//! Moving about without a target.

use std::f32::consts::TAU;

use becs_core::{Delta, Entity, Error, Lookup, Memory, Random, Registry, Res, Seconds, Status};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::actor::{Actor, Gait, Mover, Traveller, WALKING_SPEED};
use crate::arguments::arguments;
use crate::board::route::Route;
use crate::board::state::Board;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::senses::index::SpatialIndex;
use crate::senses::probe::{Neighbor, Probe};
use crate::space::pose::{Angle, Velocity};
use crate::tags::tag::SensedTag;

arguments! {
    /// Arguments of `wander`.
    struct Wander as WanderCall {
        /// Units a second.
        speed: f32 = 1.0,
        /// How long it keeps to one plan, on average.
        every: Seconds = Seconds::new(2.0),
        /// The chance that a plan is to stand still.
        rest: f32 = 0.25,
        /// It turns back this far from where it began; by default never.
        within: Option<f32> = None,
    }
}

/// What `wander` remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Stroll {
    home: Option<Vec3>,
    heading: Vec3,
    ticks_left: u64,
}

/// Strolls in one random direction after another.
fn wander(mover: Mover, args: &Wander, delta: Delta, mut stroll: Memory<Stroll>, mut random: Random) {
    let mut actor = Actor::from(mover);
    let homeward = (*stroll.home.get_or_insert(actor.at) - actor.at).with_z(0.0);
    if stroll.ticks_left == 0 {
        let ticks = u64::from(args.every.ticks(delta));
        stroll.ticks_left = 1 + ticks / 2 + random.below(ticks);
        stroll.heading = match random.chance(args.rest) {
            true => Vec3::ZERO,
            false => Angle(random.between(0.0, TAU)).direction(),
        };
    }
    stroll.ticks_left -= 1;
    if args.within.is_some_and(|within| homeward.length() > within) && stroll.heading.dot(homeward) < 0.0 {
        stroll.heading = homeward;
    }
    actor.go(stroll.heading, args.speed);
}

arguments! {
    /// Arguments of `patrol`.
    struct Patrol as PatrolCall {
        /// The places, visited in a loop.
        points: Vec<Vec3>,
        /// Units a second.
        speed: f32 = WALKING_SPEED,
        /// How near to each is near enough.
        arrive: f32 = 0.0,
        /// How long it waits at each.
        pause: Seconds = Seconds::default(),
        /// With it, it starts at the first place, and is done at the last after so many rounds.
        laps: Option<u32> = None,
    }
}

/// What `patrol` remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Round {
    /// With `laps`, it counts on through all of them.
    point: Option<u32>,
    pause_left: u32,
    route: Route,
}

/// Visits places in a loop, from the nearest on. It passes over one that it cannot reach.
fn patrol(
    mover: Traveller,
    args: &Patrol,
    delta: Delta,
    mut round: Memory<Round>,
    board: Res<Board>,
) -> Status {
    let (mut actor, count) = (Actor::travelling(mover), args.points.len() as u32);
    if round.pause_left > 0 || count == 0 {
        round.pause_left = round.pause_left.saturating_sub(1);
        actor.stop();
        return Status::Running;
    }
    let distance = |point: &u32| actor.at.distance_squared(args.points[*point as usize]).to_bits();
    let point = match args.laps {
        Some(_) => round.point.unwrap_or(0),
        None => *round.point.get_or_insert_with(|| (0..count).min_by_key(distance).unwrap_or(0)) % count,
    };
    let (place, gait) = (args.points[(point % count) as usize], Gait::new(args.speed, args.arrive));
    if actor.travel(place, gait, &mut round.route, &board, delta) == Status::Running {
        return Status::Running;
    }
    let next = point.saturating_add(1);
    *round = Round { point: Some(next), pause_left: args.pause.ticks(delta), route: Route::default() };
    Status::done_if(args.laps.is_some_and(|laps| next / count >= laps))
}

arguments! {
    /// Arguments of `flock`.
    struct Flock as FlockCall {
        /// Whom to flock with.
        tag: SensedTag,
        /// How far it sees.
        within: f32 = 5.0,
        /// How many of the nearest it heeds.
        limit: u32 = 7,
        /// Units a second.
        speed: f32 = WALKING_SPEED,
        /// It shies from those nearer than this.
        spacing: f32 = 1.0,
        /// How hard it shies.
        separation: f32 = 8.0,
        /// How hard it matches their heading.
        alignment: f32 = 2.0,
        /// How hard it makes for their middle.
        cohesion: f32 = 1.0,
    }
}

impl Flock {
    /// How fast one neighbor turns the heading.
    #[inline]
    fn pull(&self, myself: Entity, at: Vec3, other: &Neighbor, heading: Vec3) -> Vec3 {
        let (away, distance) = (other.away(myself, at), other.distance_squared.sqrt());
        away * (self.separation * (1.0 - distance / self.spacing).max(0.0)
            - self.cohesion * distance / self.within)
            + heading * self.alignment
    }

    fn check(&self) -> Checked {
        let positive = [("within", self.within), ("limit", self.limit as f32), ("spacing", self.spacing)];
        check::not_negative("speed", self.speed)?;
        positive.into_iter().try_for_each(|(name, value)| check::positive(name, value))
    }
}

/// Moves at a steady speed with its nearest neighbors: apart from them, along with them and toward them.
fn flock(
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

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("wander", wander)?
        .describe(
            "Strolls at random, with a new plan `every` so often, `within` a distance of where it began",
        )
        .check(|args| {
            check::not_negative("speed", args.speed)?;
            check::fraction("rest", args.rest)?;
            check::not_negative("within", args.within.unwrap_or(0.0))
        });
    registry
        .behavior("patrol", patrol)?
        .describe("Visits `points` in a loop from the nearest on, or from the first for so many `laps`")
        .check(|args| {
            args.points.first().ok_or("`points` is empty")?;
            check::count("laps", args.laps)?;
            Gait::new(args.speed, args.arrive).check()
        })
        .waited_on_if(|args| args.laps.is_some());
    registry
        .behavior("flock", flock)?
        .describe("Moves with the nearest of a `tag`, by `separation`, `alignment` and `cohesion`")
        .check(Flock::check);
    Ok(())
}
