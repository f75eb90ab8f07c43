//! Checks on arguments, so that the same fault is worded the same way everywhere.

use becs_core::input::{Action, ActionKind};
use becs_core::{Datum, FieldKind, Seconds, Value};
use glam::Vec3;

pub(crate) type Checked = Result<(), String>;

pub(crate) fn positive(name: &str, value: f32) -> Checked {
    if value > 0.0 { Ok(()) } else { Err(format!("`{name}` must be more than 0, and is {value}")) }
}

pub(crate) fn not_negative(name: &str, value: f32) -> Checked {
    if value >= 0.0 { Ok(()) } else { Err(format!("`{name}` cannot be negative, and is {value}")) }
}

/// A number of things, if one is given.
pub(crate) fn count(name: &str, count: impl Into<Option<u32>>) -> Checked {
    count.into().map_or(Ok(()), |count| positive(name, count as f32))
}

pub(crate) fn fraction(name: &str, value: f32) -> Checked {
    match value {
        0.0..=1.0 => Ok(()),
        _ => Err(format!("`{name}` must be from 0 to 1, and is {value}")),
    }
}

/// Each is a name and its value.
pub(crate) fn ordered((low_name, low): (&str, f32), (high_name, high): (&str, f32)) -> Checked {
    if low <= high {
        Ok(())
    } else {
        Err(format!("`{low_name}` ({low}) is more than `{high_name}` ({high})"))
    }
}

/// Checks that a value is a number and, if it is known at load, that it passes `check`.
pub(crate) fn number(name: &str, value: &Value, check: fn(&str, f32) -> Checked) -> Checked {
    holds(name, FieldKind::Number, value)?;
    value.literal().and_then(Datum::number).map_or(Ok(()), |number| check(name, number as f32))
}

/// Checks that a value could be written to a field of this kind.
pub(crate) fn holds(name: &str, kind: FieldKind, value: &Value) -> Checked {
    if kind.accepts(value.kind()) { Ok(()) } else { Err(format!("`{name}` is {kind}, not {}", value.kind())) }
}

/// The arguments `min` and `max`, as the corners of a box.
pub(crate) fn corners(min: Vec3, max: Vec3) -> Checked {
    ordered(("min.x", min.x), ("max.x", max.x))?;
    ordered(("min.y", min.y), ("max.y", max.y))?;
    ordered(("min.z", min.z), ("max.z", max.z))
}

pub(crate) fn lasts(name: &str, time: Seconds) -> Checked {
    if time.get() > 0.0 { Ok(()) } else { Err(format!("`{name}` must be more than 0 seconds")) }
}

pub(crate) fn action(name: &str, action: Action, kinds: &[ActionKind]) -> Checked {
    if kinds.contains(&action.kind()) {
        return Ok(());
    }
    let spelt = |kind: &ActionKind| format!("{kind:?}").to_lowercase();
    let (wanted, found) = (kinds.iter().map(spelt).collect::<Vec<_>>().join(" or "), spelt(&action.kind()));
    Err(format!("`{name}` needs an action of kind {wanted}, and `{}` is of kind {found}", action.name()))
}
