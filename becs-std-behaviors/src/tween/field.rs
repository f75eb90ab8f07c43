//! Tweening any field.

use std::f64::consts::TAU;

use becs_core::{Datum, Delta, Error, FieldKind, FieldMut, Memory, Registry, Seconds, Status, Value, Values};
use glam::Quat;
use serde::{Deserialize, Serialize};

use super::ease::Ease;
use super::timing::{Clock, timed};
use crate::check::Checked;
use crate::describe::Describe;
use crate::space::pose::Rotation;

timed! {
    /// Arguments of `tween`.
    struct Tween as TweenCall {
        /// A number, a whole number or a vector.
        field: FieldMut,
        /// Where it ends. Like `from`, it is worked out once, in the first tick.
        to: Value,
        /// Where it starts; by default, where it is.
        from: Option<Value> = None,
        /// Whether `to` is measured from the start.
        relative: bool = false,
        /// Whether it turns the shorter way, for an angle or a quaternion.
        shortest: bool = false,
        /// A number in which it keeps how many seconds it has played. Write that to seek. With it, it is never done.
        playhead: Option<FieldMut> = None,
        /// What each second adds to `playhead`. Below 0 it plays backwards.
        speed: f32 = 1.0,
    }
}

/// How far a `tween` has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Tweening {
    ends: Option<(Datum, Datum)>,
    clock: Clock,
}

/// Takes a field to a value over a time, and is done exactly on it.
fn tween(mut values: Values, args: &Tween, delta: Delta, mut state: Memory<Tweening>) -> Status {
    let (from, to) = *state.ends.get_or_insert_with(|| {
        let from = args.from.as_ref().map_or_else(|| values.read(&args.field), |from| values.get(from));
        let to = values.get(&args.to);
        let to = if args.relative { sum(from, to) } else { to };
        match (from.number().zip(to.number()), args.shortest) {
            (Some((start, end)), true) => (from, Datum::Number(start + libm::remainder(end - start, TAU))),
            _ => (from, to),
        }
    });
    let moment = match &args.playhead {
        Some(playhead) => {
            let played = values.read(playhead).number().unwrap_or(0.0)
                + f64::from(args.speed) * f64::from(delta.seconds());
            let (played, moment) = args.timing().at(played);
            values.write(playhead, played);
            moment
        }
        None => state.clock.tick(args.timing(), delta),
    };
    let value = match (moment.along, from, to) {
        (0.0, ..) => from,
        (1.0, ..) => to,
        (along, Datum::Vector(from), Datum::Vector(to)) if args.shortest => {
            let [from, to] = [from, to].map(|lanes| Rotation(Quat::from_array(lanes)).precise());
            Datum::Vector(from.slerp(to, along).as_quat().to_array())
        }
        (along, ..) => combine(from, to, |from, to| from + (to - from) * along),
    };
    values.write(&args.field, value);
    moment.status
}

fn sum(one: Datum, other: Datum) -> Datum {
    match (one, other) {
        (Datum::Integer(one), Datum::Integer(other)) => Datum::Integer(one.saturating_add(other)),
        _ => combine(one, other, |one, other| one + other),
    }
}

/// Works on two numbers, or on two vectors lane by lane.
#[inline]
fn combine(one: Datum, other: Datum, work: impl Fn(f64, f64) -> f64) -> Datum {
    if let (Some(one), Some(other)) = (one.number(), other.number()) {
        return Datum::Number(work(one, other));
    }
    let (one, other) = (one.vector().unwrap_or_default(), other.vector().unwrap_or_default());
    Datum::Vector([0, 1, 2, 3].map(|lane| work(one[lane].into(), other[lane].into()) as f32))
}

impl Tween {
    fn check(&self) -> Checked {
        match self.field.kind() {
            FieldKind::Number | FieldKind::Integer | FieldKind::Vector => {}
            other => return Err(format!("the field holds {other}, which has nothing in between; use `set`")),
        }
        match self.playhead.map(|playhead| playhead.kind()) {
            None if self.speed != 1.0 => {
                return Err("`speed` needs a `playhead`; for a steady speed, change `seconds`".into());
            }
            None | Some(FieldKind::Number) => {}
            Some(other) => return Err(format!("`playhead` holds {other}, not a number")),
        }
        self.from.iter().chain([&self.to]).try_for_each(|end| self.field.check(end))?;
        self.timing().check()
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("tween", tween)?
        .describe(
            "Takes a number or a vector to a value over a time, along a curve, and is done exactly on it",
        )
        .check(Tween::check);
    Ok(())
}
