//! A ball in a box.
//!
//! Flight is worked out in closed form, and a tick is split at the moment of impact. Stepping instead would
//! gain or lose a little height at every bounce, whatever the restitution.
//!
//! The height of each bounce is that of the last times the square of `restitution`.

use becs_core::{
    Delta, Emit, Error, FieldKind, Fields, MemberDocs, Memory, Random, Recipient, Registry, Seconds, Value,
    Values,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::forces::EARTH;
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::collision::shape::Collider;
use crate::describe::Describe;
use crate::space::pose::{Position, Scale, Velocity, vector};

arguments! {
    /// Arguments of `bounce`.
    struct Bounce as BounceCall {
        /// The box's least corner.
        min: Vec3 = Vec3::new(-10.0, 0.0, 0.0),
        /// Its greatest. A box with no depth leaves z alone.
        max: Vec3 = Vec3::new(10.0, 10.0, 0.0),
        /// Downward acceleration. With 0 the box is a table seen from above.
        gravity: f32 = EARTH,
        /// The share of its speed into a wall that comes back.
        restitution: f32 = 0.7,
        /// The speed that it loses in a second of rolling.
        friction: f32 = 2.0,
        /// The least speed at which it leaves the floor again.
        rest_speed: f32 = 0.5,
        /// Whether it starts at a random place in the box.
        random_start: bool = false,
        /// Its velocity at the start and at each relaunch, such as `random((-4, 6), (4, 12))`.
        launch: Option<Value> = None,
        /// How long it lies still before it is launched again. By default it stays.
        relaunch: Option<Seconds> = None,
    }
}

/// A side of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Fields)]
#[serde(rename_all = "snake_case")]
pub enum Wall {
    /// The least x.
    Left,
    /// The greatest x.
    Right,
    /// The least y.
    Floor,
    /// The greatest y.
    Ceiling,
    /// The least z.
    Back,
    /// The greatest z.
    Front,
}

const WALLS: [[Wall; 2]; 3] =
    [[Wall::Left, Wall::Right], [Wall::Floor, Wall::Ceiling], [Wall::Back, Wall::Front]];

/// The event `bounced`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[non_exhaustive]
pub struct Bounced {
    /// What it hit. Only a box with depth has a `back` and a `front`.
    pub wall: Wall,
    /// Its speed into the wall.
    pub speed: f32,
}

impl Bounced {
    /// Off this wall, which it hit at this speed.
    pub fn new(wall: Wall, speed: f32) -> Self {
        Self { wall, speed }
    }
}

/// The event `launched`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Launched;

/// The event `rolling`: it has stopped leaving the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Rolling;

/// The event `stopped`: it has come to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Stopped;

/// What a `bounce` is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Bouncing {
    /// It has not run yet.
    #[default]
    New,
    /// It is off the floor.
    Flying,
    /// It is moving along the floor.
    Rolling,
    /// It has lain still for this many ticks.
    Still(u32),
}

/// One axis of the ball's motion.
#[derive(Clone, Copy)]
struct Line {
    at: f32,
    speed: f32,
}

impl Line {
    fn after(self, time: f32, pull: f32) -> Self {
        Self { at: self.at + (self.speed + 0.5 * pull * time) * time, speed: self.speed + pull * time }
    }

    /// Flies between two walls. Returns which of them it hit, if either, and how fast.
    fn fly(&mut self, walls: [f32; 2], pull: f32, time: f32, args: &Bounce) -> Option<(usize, f32)> {
        let start = Self { at: self.at.max(walls[0]).min(walls[1]), ..*self };
        *self = start.after(time, pull);
        let side = [self.at < walls[0], self.at > walls[1]].iter().position(|&is_past| is_past)?;
        let (way, outwards) = (walls[side] - start.at, [-1.0, 1.0][side]);
        let impact = (start.speed * start.speed + 2.0 * pull * way).max(0.0).sqrt().min(f32::MAX);
        let mean_speed = (start.speed + impact * outwards) / 2.0;
        let left = time - if mean_speed == 0.0 { 0.0 } else { (way / mean_speed).clamp(0.0, time) };

        let rebound = impact * args.restitution;
        // A hop that would end within a tick cannot be shown.
        let settles = pull * outwards > 0.0 && rebound < args.rest_speed.max(pull.abs() * time);
        *self = match settles {
            true => Self { at: walls[side], speed: 0.0 },
            false => Self { at: walls[side], speed: -outwards * rebound }.after(left, pull),
        };
        self.at = self.at.max(walls[0]).min(walls[1]);
        (impact > 0.0).then_some((side, impact))
    }
}

impl Bounce {
    fn axes(&self) -> std::ops::Range<usize> {
        0..if self.min.z < self.max.z { 3 } else { 2 }
    }

    /// The corners between which the body's position must stay. Where it does not fit, it is centered.
    fn room(&self, collider: Option<&Collider>, scale: Option<&Scale>) -> [Vec3; 2] {
        let body = collider.map(|collider| collider.placed(&Position::default(), scale));
        let (center, half) = body.map_or((Vec3::ZERO, Vec3::ZERO), |body| (body.center(), body.half_size()));
        let middle = self.min / 2.0 + self.max / 2.0;
        [(self.min + half).min(middle) - center, (self.max - half).max(middle) - center]
    }

    fn check(&self) -> Checked {
        check::corners(self.min, self.max)?;
        check::not_negative("gravity", self.gravity)?;
        check::fraction("restitution", self.restitution)?;
        check::not_negative("friction", self.friction)?;
        check::not_negative("rest_speed", self.rest_speed)?;
        match (&self.launch, self.relaunch) {
            (Some(launch), _) => check::holds("launch", FieldKind::Vector, launch),
            (None, Some(_)) => Err("`relaunch` needs a `launch` velocity".into()),
            (None, None) => Ok(()),
        }
    }
}

type Reports<'a> = (Emit<'a, Launched>, Emit<'a, Bounced>, Emit<'a, Rolling>, Emit<'a, Stopped>);

/// Flies, bounces, rolls and stops in a box. It does its own gravity and integration.
fn bounce(
    (position, velocity, collider, scale): (&mut Position, &mut Velocity, Option<&Collider>, Option<&Scale>),
    args: &Bounce,
    delta: Delta,
    mut state: Memory<Bouncing>,
    values: Values,
    mut random: Random,
    (mut launched, mut bounced, mut rolling, mut stopped): Reports,
) {
    let [low, high] = args.room(collider, scale);
    let is_due = match *state {
        Bouncing::New => true,
        Bouncing::Still(ticks) => args.relaunch.is_some_and(|pause| ticks >= pause.ticks(delta)),
        _ => false,
    };
    if *state == Bouncing::New && args.random_start {
        args.axes().for_each(|axis| position.0[axis] = random.between(low[axis], high[axis]));
    }
    if let Some(launch) = args.launch.as_ref().filter(|_| is_due) {
        velocity.0 = vector(values.get(launch));
        *state = Bouncing::Flying;
        launched.send(Recipient::Myself, Launched);
    }

    for axis in args.axes() {
        let mut line = Line { at: position.0[axis], speed: velocity.0[axis] };
        let pull = if axis == 1 { -args.gravity } else { 0.0 };
        if low[axis] >= high[axis] {
            line = Line { at: low[axis], speed: 0.0 };
        } else if let Some((side, speed)) = line.fly([low[axis], high[axis]], pull, delta.seconds(), args) {
            bounced.send(Recipient::Myself, Bounced { wall: WALLS[axis][side], speed });
        }
        (position.0[axis], velocity.0[axis]) = (line.at, line.speed);
    }

    if args.gravity > 0.0 && (position.0.y > low.y || velocity.0.y != 0.0) {
        *state = Bouncing::Flying;
        return;
    }
    let (speed, loss) = (velocity.0.length(), args.friction * delta.seconds());
    velocity.0 *= if speed > loss { 1.0 - loss / speed } else { 0.0 };
    let now = match *state {
        _ if speed > loss => Bouncing::Rolling,
        Bouncing::Still(ticks) => Bouncing::Still(ticks.saturating_add(1)),
        _ => Bouncing::Still(0),
    };
    match now {
        Bouncing::Rolling if *state != now => rolling.send(Recipient::Myself, Rolling),
        Bouncing::Still(0) => stopped.send(Recipient::Myself, Stopped),
        _ => {}
    }
    *state = now;
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Bounced>("bounced")?.doc("From `bounce`: it hit a wall").member_docs();
    registry.event::<Launched>("launched")?.doc("From `bounce`: `launch` has given it a velocity");
    registry
        .event::<Rolling>("rolling")?
        .doc("From `bounce`: its rebound from the floor has fallen below `rest_speed`");
    registry
        .event::<Stopped>("stopped")?
        .doc("From `bounce`: it has come to rest, until anything gives it a velocity");
    registry
        .behavior("bounce", bounce)?
        .describe("Flies, bounces, rolls and stops in a box, with its own gravity and integration")
        .check(Bounce::check);
    Ok(())
}
