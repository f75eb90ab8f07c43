//! Moving a position directly, with no velocity.

use std::f32::consts::TAU;

use becs_core::{Delta, Error, FieldKind, Memory, Random, Registry, Seconds, Status, Value, Values};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::space::pose::{Position, vector};

arguments! {
    /// Arguments of `slide`.
    struct Slide as SlideCall {
        /// Where to go. It is worked out once, in the first tick.
        to: Value,
        /// Units a second.
        speed: f32 = 1.0,
        /// Whether `to` is measured from where it starts.
        relative: bool = false,
    }
}

/// Moves straight to a point at a steady speed, and is done exactly on it.
fn slide(
    position: &mut Position,
    args: &Slide,
    delta: Delta,
    values: Values,
    mut goal: Memory<Option<Vec3>>,
) -> Status {
    let goal = *goal.get_or_insert_with(|| {
        let to = vector(values.get(&args.to));
        if args.relative { position.0 + to } else { to }
    });
    // In f64, where no distance overflows.
    let (way, step) = (goal.as_dvec3() - position.0.as_dvec3(), f64::from(args.speed * delta.seconds()));
    // Rounding must not leave a sliver for one more tick.
    let arrives = way.length() <= step * 1.01;
    position.0 = if arrives { goal } else { position.0 + (way * (step / way.length())).as_vec3() };
    Status::done_if(arrives)
}

/// The place that `bob` or `hover` sways about. It follows whatever else moves the entity.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Anchor {
    at: Vec3,
    left_at: Vec3,
}

impl Anchor {
    /// Adding each tick's change instead would let rounding carry the entity away.
    #[inline]
    fn place(&mut self, position: &mut Position, offset: Vec3) {
        self.at += position.0 - self.left_at;
        self.left_at = self.at + offset;
        position.0 = self.left_at;
    }
}

arguments! {
    /// Arguments of `bob`.
    struct Bob as BobCall {
        /// The furthest that it goes, either way.
        by: Vec3 = Vec3::Y * 0.25,
        /// The time for one swing there and back.
        period: Seconds = Seconds::new(2.0),
        /// Whether it starts at a random point of its swing, so that a row of things is out of step.
        random_start: bool = false,
    }
}

/// How far a `bob` has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Bobbing {
    anchor: Anchor,
    tick: Option<u32>,
}

/// Swings along a line in a sine wave.
fn bob(position: &mut Position, args: &Bob, delta: Delta, mut state: Memory<Bobbing>, mut random: Random) {
    let period = args.period.ticks(delta).max(1);
    let first = || if args.random_start { random.below(period.into()) as u32 } else { 0 };
    let tick = state.tick.unwrap_or_else(first).wrapping_add(1) % period;
    state.tick = Some(tick);
    state.anchor.place(position, args.by * libm::sinf(TAU * (tick as f32 / period as f32)));
}

arguments! {
    /// Arguments of `hover`.
    struct Hover as HoverCall {
        /// The furthest that it strays on each axis.
        by: Vec3 = Vec3::new(0.5, 0.5, 0.0),
        /// The time from one point to the next.
        period: Seconds = Seconds::new(1.0),
    }
}

/// How far a `hover` has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Hovering {
    anchor: Anchor,
    points: [Vec3; 3],
    tick: u32,
}

/// Drifts about its place, along a smooth random curve.
fn hover(
    position: &mut Position,
    args: &Hover,
    delta: Delta,
    mut state: Memory<Hovering>,
    mut random: Random,
) {
    if state.tick == 0 {
        let next = args.by * Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0)));
        state.points = [state.points[1], state.points[2], next];
    }
    let period = args.period.ticks(delta).max(1);
    let tick = state.tick.wrapping_add(1);
    let t = tick as f32 / period as f32;
    state.tick = tick % period;
    // A quadratic B-spline: it has no corners, and never leaves the hull of its points.
    let ([first, middle, last], before, after) = (state.points, (1.0 - t) * (1.0 - t) / 2.0, t * t / 2.0);
    state.anchor.place(position, first * before + middle * (1.0 - before - after) + last * after);
}

arguments! {
    /// Arguments of `wrap`.
    struct Wrap as WrapCall {
        /// The box's least corner.
        min: Vec3,
        /// Its greatest. An axis on which the two are equal does not wrap.
        max: Vec3,
    }
}

/// Brings what leaves a box back in on the other side.
#[inline]
fn wrap(position: &mut Position, args: &Wrap) {
    for axis in 0..3 {
        let (at, min, max) = (position.0[axis], args.min[axis], args.max[axis]);
        if (at < min || at >= max) && min < max {
            position.0[axis] = wrapped(at.into(), min.into(), max.into()) as f32;
        }
    }
}

#[cold]
fn wrapped(at: f64, min: f64, max: f64) -> f64 {
    min + (at - min).rem_euclid(max - min)
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("slide", slide)?.describe("Moves straight to a point, and is done on it").check(
        |args| {
            check::holds("to", FieldKind::Vector, &args.to)?;
            check::not_negative("speed", args.speed)
        },
    );
    registry
        .behavior("bob", bob)?
        .describe("Swings along a line in a sine wave, on top of its velocity")
        .check(|args| check::lasts("period", args.period));
    registry
        .behavior("hover", hover)?
        .describe("Drifts about its place along a smooth random curve, on top of its velocity")
        .check(|args| check::lasts("period", args.period));
    registry
        .behavior("wrap", wrap)?
        .describe("Brings what leaves a box back in on the other side")
        .check(|args| check::corners(args.min, args.max));
    Ok(())
}
