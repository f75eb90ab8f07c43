//! Reading and writing any component's fields.

use std::cmp::Ordering;

use becs_core::{Datum, Delta, Error, Field, FieldKind, FieldMut, Fields, Registry, Value, Values};
use glam::Vec4;
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;

/// A whole number for whatever a game counts: a score, lives, keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields)]
pub struct Counter(pub i64);

arguments! {
    /// Arguments of `set`.
    struct Set as SetCall {
        /// What to write.
        field: FieldMut,
        /// Its new value.
        to: Value,
    }
}

/// Gives a field a value.
#[inline]
fn set(mut values: Values, args: &Set) {
    values.write(&args.field, values.get(&args.to));
}

arguments! {
    /// Arguments of `add`.
    struct Add as AddCall {
        /// A number, a whole number or a vector. Whole numbers saturate, and cannot grow `per_second`.
        field: FieldMut,
        /// What to add.
        amount: Value = 1.into(),
        /// What to multiply the amount by, such as -1 to subtract a field.
        factor: Value = 1.into(),
        /// Whether the amount is for a second, and not for a call.
        per_second: bool = false,
        /// The least result.
        min: Option<Value> = None,
        /// The greatest result.
        max: Option<Value> = None,
    }
}

/// Adds to a field, within limits. Whole numbers saturate, and vectors are limited lane by lane.
#[inline]
fn add(mut values: Values, args: &Add, delta: Delta) {
    let (amount, factor) = (values.get(&args.amount), values.get(&args.factor));
    let limit = |limit: &Option<Value>| limit.as_ref().map(|limit| values.get(limit));
    let (min, max) = (limit(&args.min), limit(&args.max));
    let scale = factor.number().unwrap_or(1.0) * if args.per_second { delta.seconds().into() } else { 1.0 };
    let step = amount.number().unwrap_or(0.0) * scale;
    let sum = match values.read(&args.field) {
        Datum::Integer(old) => {
            let step = match (amount, factor) {
                (Datum::Integer(amount), Datum::Integer(factor)) => amount.saturating_mul(factor),
                _ => step.round() as i64,
            };
            let (min, max) = (min.and_then(Datum::integer), max.and_then(Datum::integer));
            Datum::Integer(limited(old.saturating_add(step), min, max))
        }
        Datum::Vector(old) => {
            let sum = Vec4::from(old) + amount.vector().unwrap_or_default() * scale as f32;
            let lane = |limit: Option<Datum>, lane: usize| Some(limit?.vector()?[lane]);
            Datum::Vector([0, 1, 2, 3].map(|n| limited(sum[n], lane(min, n), lane(max, n))))
        }
        old => {
            let (min, max) = (min.and_then(Datum::number), max.and_then(Datum::number));
            Datum::Number(limited(old.number().unwrap_or(0.0) + step, min, max))
        }
    };
    values.write(&args.field, sum);
}

#[inline]
fn limited<T: PartialOrd + Copy>(value: T, min: Option<T>, max: Option<T>) -> T {
    let value = max.filter(|max| value > *max).unwrap_or(value);
    min.filter(|min| value < *min).unwrap_or(value)
}

impl Add {
    /// The same sum, rounded at the same steps.
    fn formula(&self) -> Option<String> {
        let time = if self.per_second { "dt" } else { "1.0" };
        let mut given = [&self.amount, &self.factor].into_iter().chain(&self.min).chain(&self.max);
        let (mut sum, rounded) = match self.field.kind() {
            FieldKind::Number => (format!("@field + $amount * ($factor * {time})"), ""),
            // The `if` gives the amount all four lanes before it is scaled.
            FieldKind::Vector => {
                let step = format!("if(true, single($amount), vec4(0)) * single($factor * {time})");
                (format!("single(@field + single({step}))"), "single")
            }
            _ if given.all(|value| value.kind() == FieldKind::Integer) => {
                ("@field + $amount * $factor".into(), "")
            }
            _ => return None,
        };
        for (limit, name, keep) in [(&self.max, "max", "min"), (&self.min, "min", "max")] {
            if limit.is_some() {
                sum = format!("{keep}({sum}, {rounded}(${name}))");
            }
        }
        Some(format!("@field = {sum}"))
    }

    fn check(&self) -> Checked {
        match self.field.kind() {
            FieldKind::Integer if self.per_second => {
                return Err(
                    "a whole number cannot grow by a part each tick; use a handler with `every`".into()
                );
            }
            FieldKind::Number | FieldKind::Integer | FieldKind::Vector => {}
            other => return Err(format!("the field holds {other}, which cannot be added to")),
        }
        check::holds("factor", FieldKind::Number, &self.factor)?;
        [&self.amount].into_iter().chain(&self.min).chain(&self.max).try_for_each(|v| self.field.check(v))?;
        let literal = |limit: &Option<Value>| limit.as_ref()?.literal()?.vector();
        let Some((min, max)) = literal(&self.min).zip(literal(&self.max)) else { return Ok(()) };
        (0..3).try_for_each(|lane| check::ordered(("min", min[lane]), ("max", max[lane])))
    }
}

arguments! {
    /// Arguments of `compare`. Every test that is given must hold.
    struct Compare as CompareCall {
        /// What to test. With no test given, it is a bool that must be true.
        field: Field,
        /// It is this.
        equals: Option<Value> = None,
        /// It is not this.
        not_equals: Option<Value> = None,
        /// It is this or more.
        at_least: Option<Value> = None,
        /// It is this or less.
        at_most: Option<Value> = None,
        /// It is more than this.
        above: Option<Value> = None,
        /// It is less than this.
        below: Option<Value> = None,
    }
}

/// Tests a field against values.
#[inline]
fn compare(values: Values, args: &Compare) -> bool {
    let field = values.read(&args.field);
    let holds = |bound: &Option<Value>, test: fn(Option<Ordering>) -> bool| {
        bound.as_ref().is_none_or(|bound| test(order(field, values.get(bound))))
    };
    holds(&args.at_most, |order| order.is_some_and(Ordering::is_le))
        && holds(&args.at_least, |order| order.is_some_and(Ordering::is_ge))
        && holds(&args.below, |order| order == Some(Ordering::Less))
        && holds(&args.above, |order| order == Some(Ordering::Greater))
        && holds(&args.equals, |order| order == Some(Ordering::Equal))
        && holds(&args.not_equals, |order| order != Some(Ordering::Equal))
        && (field != Datum::Bool(false) || args.equals.is_some() || args.not_equals.is_some())
}

#[inline]
fn order(field: Datum, bound: Datum) -> Option<Ordering> {
    match (field, bound) {
        (Datum::Integer(field), Datum::Integer(bound)) => Some(field.cmp(&bound)),
        // An `f32` that was set to 0.1 must equal 0.1.
        (Datum::Number(field), Datum::Number(bound)) if field == f64::from(bound as f32) => {
            Some(Ordering::Equal)
        }
        (Datum::Number(_) | Datum::Integer(_), _) => field.number()?.partial_cmp(&bound.number()?),
        _ => (field == bound).then_some(Ordering::Equal),
    }
}

impl Compare {
    /// The same tests, with the same idea of what is equal.
    fn formula(&self) -> Option<String> {
        let tests = [
            (&self.equals, "equals", "@field == # || ~"),
            (&self.not_equals, "not_equals", "!(@field == # || ~)"),
            (&self.at_least, "at_least", "@field >= # || ~"),
            (&self.at_most, "at_most", "@field <= # || ~"),
            (&self.above, "above", "@field > # && !(~)"),
            (&self.below, "below", "@field < # && !(~)"),
        ];
        let spelt = tests.into_iter().filter_map(|(bound, name, test)| {
            let are_numbers = [self.field.kind(), bound.as_ref()?.kind()] == [FieldKind::Number; 2];
            let test = test.replace('~', if are_numbers { "@field == single(#)" } else { "false" });
            Some(format!("({})", test.replace('#', &format!("${name}"))))
        });
        spelt.reduce(|all, one| format!("{all} && {one}")).or_else(|| Some("@field".into()))
    }

    fn check(&self) -> Checked {
        let kind = self.field.kind();
        let ranks = || [&self.at_least, &self.at_most, &self.above, &self.below].into_iter().flatten();
        let mut tests = ranks().chain(&self.equals).chain(&self.not_equals).peekable();
        if tests.peek().is_none() && kind != FieldKind::Bool {
            return Err("give `equals`, `not_equals`, `at_least`, `at_most`, `above` or `below`".into());
        }
        if ranks().next().is_some() && !FieldKind::Number.accepts(kind) {
            return Err(format!("the field holds {kind}, which only `equals` and `not_equals` can test"));
        }
        tests.try_for_each(|bound| match (kind, bound.kind()) {
            (FieldKind::Vector, other) if other != kind => {
                Err(format!("the field holds a vector, not {other}"))
            }
            _ => self.field.check(bound),
        })
    }
}

arguments! {
    /// Arguments of `value`.
    struct Read as ValueCall {
        /// A number, a bool or a vector.
        field: Field,
    }
}

/// A field as a score: a number itself, 1 or 0 for a bool, and a vector's length.
#[inline]
fn value(values: Values, args: &Read) -> f32 {
    match values.read(&args.field) {
        Datum::Bool(value) => value.into(),
        Datum::Vector(lanes) => lanes.iter().map(|lane| lane * lane).sum::<f32>().sqrt(),
        other => other.number().unwrap_or(0.0) as f32,
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Counter>("Counter")?.doc("A whole number for whatever a game counts");
    registry
        .behavior("set", set)?
        .describe("Gives a field a value")
        .check(|args| args.field.check(&args.to))
        .formula(|_| Some("@field = $to".into()));
    registry
        .behavior("add", add)?
        .describe("Adds to a field, once or per second, between `min` and `max`")
        .check(Add::check)
        .formula(Add::formula);
    registry
        .condition("compare", compare)?
        .describe("Whether a field passes every test given; with none, whether it is true")
        .check(Compare::check)
        .formula(Compare::formula);
    registry
        .scorer("value", value)?
        .describe("A field as a score: a number, 1 or 0, or a vector's length")
        .check(|args| match args.field.kind() {
            kind @ (FieldKind::Name | FieldKind::Entity) => {
                Err(format!("the field holds {kind}, not a number"))
            }
            _ => Ok(()),
        });
    Ok(())
}
