//! Moving a position directly, with no velocity.

use std::f32::consts::TAU;

use becs_core::{Delta, FieldKind, Memory, Random, Registry, RegistryError, Seconds, Status, Value, Values};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::space::Position;

/// Arguments of [`slide`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slide {
    /// Where to go. It is worked out once, in the first tick.
    pub to: Value,
    /// Units a second; 1 by default.
    #[serde(default = "unit_speed")]
    pub speed: f32,
    /// Whether `to` is measured from where it starts.
    #[serde(default)]
    pub relative: bool,
}

fn unit_speed() -> f32 {
    1.0
}

/// Moves straight to a point at a steady speed, and is done exactly on it.
pub fn slide(
    position: &mut Position,
    args: &Slide,
    delta: Delta,
    values: Values,
    mut goal: Memory<Option<Vec3>>,
) -> Status {
    let goal = *goal.get_or_insert_with(|| {
        let to = values.get(&args.to).vector().unwrap_or_default().truncate();
        if args.relative { position.0 + to } else { to }
    });
    // In f64, where no distance overflows.
    let (way, step) = (goal.as_dvec3() - position.0.as_dvec3(), f64::from(args.speed * delta.seconds()));
    // Rounding must not leave a sliver for one more tick.
    let arrives = way.length() <= step * 1.01;
    position.0 = if arrives { goal } else { position.0 + (way * (step / way.length())).as_vec3() };
    Status::done_if(arrives)
}

/// The place that [`bob`] or [`hover`] sways about. It follows whatever else moves the entity.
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

/// Arguments of [`bob`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Bob {
    /// The furthest that it goes, either way; a quarter up by default.
    pub by: Vec3,
    /// The time for one swing there and back; 2 by default.
    pub period: Seconds,
    /// Whether it starts at a random point of its swing, so that a row of things is out of step.
    pub stagger: bool,
}

impl Default for Bob {
    fn default() -> Self {
        Self { by: Vec3::Y * 0.25, period: Seconds::new(2.0), stagger: false }
    }
}

/// How far a [`bob`] has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bobbing {
    anchor: Anchor,
    tick: Option<u32>,
}

/// Swings along a line in a sine wave.
pub fn bob(position: &mut Position, args: &Bob, mut state: Memory<Bobbing>, mut random: Random) {
    let period = args.period.ticks().max(1);
    let first = || if args.stagger { random.below(period.into()) as u32 } else { 0 };
    let tick = (state.tick.unwrap_or_else(first) + 1) % period;
    state.tick = Some(tick);
    state.anchor.place(position, args.by * libm::sinf(TAU * (tick as f32 / period as f32)));
}

/// Arguments of [`hover`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Hover {
    /// The furthest that it strays on each axis; a half in x and y by default.
    pub range: Vec3,
    /// The time from one point to the next; 1 by default.
    pub period: Seconds,
}

impl Default for Hover {
    fn default() -> Self {
        Self { range: Vec3::new(0.5, 0.5, 0.0), period: Seconds::new(1.0) }
    }
}

/// How far a [`hover`] has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Hovering {
    anchor: Anchor,
    points: [Vec3; 3],
    tick: u32,
}

/// Drifts about its place, along a smooth random curve.
pub fn hover(position: &mut Position, args: &Hover, mut state: Memory<Hovering>, mut random: Random) {
    if state.tick == 0 {
        let next = args.range * Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0)));
        state.points = [state.points[1], state.points[2], next];
    }
    let period = args.period.ticks().max(1);
    let t = (state.tick + 1) as f32 / period as f32;
    state.tick = (state.tick + 1) % period;
    // A quadratic B-spline: it has no corners, and never leaves the hull of its points.
    let ([first, middle, last], before, after) = (state.points, (1.0 - t) * (1.0 - t) / 2.0, t * t / 2.0);
    state.anchor.place(position, first * before + middle * (1.0 - before - after) + last * after);
}

/// Arguments of [`wrap`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Wrap {
    /// The box's least corner.
    pub min: Vec3,
    /// Its greatest. An axis on which the two are equal does not wrap.
    pub max: Vec3,
}

/// Brings what leaves a box back in on the other side.
#[inline]
pub fn wrap(position: &mut Position, args: &Wrap) {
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

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("slide", slide)?.doc("Moves straight to a point, and is done on it").check(|args| {
        check::holds("to", FieldKind::Vector, &args.to)?;
        check::positive("speed", args.speed)
    });
    registry
        .behavior("bob", bob)?
        .doc("Swings along a line in a sine wave, on top of its velocity")
        .check(|args| check::lasts("period", args.period));
    registry
        .behavior("hover", hover)?
        .doc("Drifts about its place along a smooth random curve, on top of its velocity")
        .check(|args| check::lasts("period", args.period));
    registry
        .behavior("wrap", wrap)?
        .doc("Brings what leaves a box back in on the other side")
        .check(|args| check::corners(args.min, args.max));
    Ok(())
}
