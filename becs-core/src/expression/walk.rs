//! A formula for one entity, by a plain walk of its tree.
//!
//! Every number is held in 64 bits, and rounded to 32 after each operation unless the formula is wide. For `+ − × ÷ √`
//! that gives the bits of 32-bit arithmetic.

use super::tree::{Expr, Formula, Leaf, Op, Operand, Term, Type};
use crate::storage::Datum;

/// The call that a formula is part of.
pub trait Surroundings {
    fn read(&self, leaf: Leaf) -> Datum;
    fn write(&self, slot: usize, value: Datum);
    /// Hears the value of each part of the result that the author wrote, inner parts first.
    fn note(&self, _text: &str, _: Type, _: Datum) {}
}

/// A result was not finite, and nothing has been written.
pub struct NotFinite;

struct Walker<'a, S> {
    call: &'a S,
    /// What is being walked was made from this. It is empty for the assignments.
    text: &'a str,
    is_wide: bool,
    has_fault: bool,
}

impl Formula {
    /// Returns its result, or true if it has none. `undo` is memory to work in.
    pub fn walk(&self, call: &impl Surroundings, undo: &mut Vec<(usize, Datum)>) -> Result<Datum, NotFinite> {
        let mut walker = Walker { call, text: &self.text, is_wide: self.is_wide, has_fault: false };
        let result = self.result.as_ref().map_or(Datum::Bool(true), |result| walker.checked(result, false));
        walker.text = "";
        undo.clear();
        for (place, value) in self.assignments.iter().filter(|_| result == Datum::Bool(true)) {
            undo.push((place.slot, call.read(Leaf::Field(place.slot))));
            call.write(place.slot, walker.checked(value, place.layout.is_double()));
        }
        if walker.has_fault && self.is_checked {
            undo.iter().rev().for_each(|&(slot, old)| call.write(slot, old));
            return Err(NotFinite);
        }
        Ok(result)
    }

    /// Its value, if that is the same for every call.
    pub fn constant(&self) -> Option<Result<Datum, NotFinite>> {
        struct Nothing;
        impl Surroundings for Nothing {
            fn read(&self, _: Leaf) -> Datum {
                unreachable!("a constant reads nothing")
            }

            fn write(&self, _: usize, _: Datum) {}
        }
        let varies = self.result.as_ref()?.any(&|term| matches!(term, Term::Leaf(_) | Term::Field(_)));
        (!varies && self.assignments.is_empty()).then(|| self.walk(&Nothing, &mut Vec::new()))
    }
}

impl<S: Surroundings> Walker<'_, S> {
    fn checked(&mut self, expr: &Expr, is_double: bool) -> Datum {
        let value = self.value(expr);
        let fits = |lane: &f64| if is_double { lane.is_finite() } else { (*lane as f32).is_finite() };
        self.has_fault |= !value.lanes[..expr.ty.lanes()].iter().all(fits);
        value.datum(expr.ty)
    }

    fn round(&self, number: f64) -> f64 {
        if self.is_wide { number } else { f64::from(number as f32) }
    }

    /// A number or a vector, from each of its lanes.
    fn floats(&self, ty: Type, lane: impl Fn(usize) -> f64) -> Operand {
        Operand {
            lanes: std::array::from_fn(|at| if at < ty.lanes() { self.round(lane(at)) } else { 0.0 }),
            whole: 0,
        }
    }

    fn value(&mut self, expr: &Expr) -> Operand {
        let given = |this: &Self, datum| {
            let Operand { lanes, whole } = Operand::of(datum);
            Operand { whole, ..this.floats(expr.ty, |at| lanes[at]) }
        };
        let value = match &expr.term {
            Term::Constant(datum) => return given(self, *datum),
            Term::Leaf(leaf) => given(self, self.call.read(*leaf)),
            Term::Field(place) => given(self, self.call.read(Leaf::Field(place.slot))),
            Term::Apply(op, operands) => {
                let mut values = [Operand::default(); 4];
                values.iter_mut().zip(operands).for_each(|(value, operand)| *value = self.value(operand));
                self.apply(*op, expr.ty, operands, &values)
            }
        };
        if let Some(text) = self.text.get(expr.text.clone()).filter(|text| !text.is_empty()) {
            self.call.note(text, expr.ty, value.datum(expr.ty));
        }
        value
    }

    fn apply(&mut self, op: Op, ty: Type, operands: &[Expr], values: &[Operand; 4]) -> Operand {
        let ([a, b, c, _], from) = (values, operands[0].ty);
        let whole = |whole: i64| Operand { whole, ..Operand::default() };
        let dot = |a: &Operand, b: &Operand| {
            let products = (0..from.lanes()).map(|at| self.round(a.lanes[at] * b.lanes[at]));
            products.reduce(|sum, product| self.round(sum + product)).unwrap_or_default()
        };
        match op {
            Op::If => *if a.whole != 0 { b } else { c },
            Op::And => whole(a.whole & b.whole),
            Op::Or => whole(a.whole | b.whole),
            Op::Not => whole(a.whole ^ 1),
            Op::Equal | Op::NotEqual => {
                let is_equal = if from.lanes() == 0 { a.whole == b.whole } else { a.lanes == b.lanes };
                whole((is_equal == (op == Op::Equal)).into())
            }
            Op::Less | Op::AtMost | Op::Greater | Op::AtLeast if from == Type::Integer => {
                whole(ranks(op, a.whole, b.whole).into())
            }
            Op::Less | Op::AtMost | Op::Greater | Op::AtLeast => {
                whole(ranks(op, a.lanes[0], b.lanes[0]).into())
            }
            Op::Convert => match (from, ty) {
                (Type::Integer, _) => self.floats(ty, |_| a.whole as f64),
                (_, Type::Integer) => {
                    self.has_fault |= !a.lanes[0].is_finite();
                    whole(a.lanes[0].round() as i64)
                }
                (Type::Number, _) => self.floats(ty, |_| a.lanes[0]),
                _ => self.floats(ty, |at| a.lanes[at]),
            },
            Op::Join => {
                let all =
                    || operands.iter().zip(values).flat_map(|(part, value)| &value.lanes[..part.ty.lanes()]);
                self.floats(ty, |at| all().nth(at).copied().unwrap_or_default())
            }
            Op::Pick(lanes) => self.floats(ty, |at| a.lanes[usize::from(lanes[at])]),
            Op::Replace(lanes) => self.floats(ty, |at| {
                let new = lanes[..operands[1].ty.lanes()].iter().position(|&lane| usize::from(lane) == at);
                new.map_or(a.lanes[at], |from| b.lanes[from])
            }),
            Op::Dot => self.floats(ty, |_| dot(a, b)),
            Op::Length => self.floats(ty, |_| dot(a, a).sqrt()),
            Op::Distance => {
                let way = self.floats(from, |at| a.lanes[at] - b.lanes[at]);
                self.floats(ty, |_| dot(&way, &way).sqrt())
            }
            Op::Normalize => {
                let length = self.round(dot(a, a).sqrt());
                self.floats(ty, |at| if length == 0.0 { 0.0 } else { a.lanes[at] / length })
            }
            _ if ty == Type::Integer => whole(integer(op, a.whole, b.whole, c.whole)),
            _ => self.floats(ty, |at| self.lane(op, a.lanes[at], b.lanes[at], c.lanes[at])),
        }
    }

    fn lane(&self, op: Op, a: f64, b: f64, c: f64) -> f64 {
        let (min, max) = (|a, b| if b < a { b } else { a }, |a, b| if b > a { b } else { a });
        let either = |wide: fn(f64, f64) -> f64, narrow: fn(f32, f32) -> f32| {
            if self.is_wide { wide(a, b) } else { narrow(a as f32, b as f32).into() }
        };
        match op {
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply => a * b,
            Op::Divide => a / b,
            Op::Remainder => libm::fmod(a, b),
            Op::Min => min(a, b),
            Op::Max => max(a, b),
            Op::Clamp => max(min(a, c), b),
            Op::Lerp => a + self.round(self.round(b - a) * c),
            Op::Negate => -a,
            Op::Abs => a.abs(),
            Op::Sign => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
            Op::Floor => a.floor(),
            Op::Ceil => a.ceil(),
            Op::Round => a.round(),
            Op::Sqrt => a.sqrt(),
            Op::Single => (a as f32).into(),
            Op::Sin => either(|a, _| libm::sin(a), |a, _| libm::sinf(a)),
            Op::Cos => either(|a, _| libm::cos(a), |a, _| libm::cosf(a)),
            Op::Pow => either(libm::pow, libm::powf),
            // Adding 0 turns −0 into 0.
            Op::Atan2 => either(|y, x| libm::atan2(y + 0.0, x + 0.0), |y, x| libm::atan2f(y + 0.0, x + 0.0)),
            _ => unreachable!("`apply` has the others"),
        }
    }
}

fn ranks<T: PartialOrd>(op: Op, a: T, b: T) -> bool {
    match op {
        Op::Less => a < b,
        Op::AtMost => a <= b,
        Op::Greater => a > b,
        _ => a >= b,
    }
}

fn integer(op: Op, a: i64, b: i64, c: i64) -> i64 {
    match op {
        Op::Add => a.saturating_add(b),
        Op::Subtract => a.saturating_sub(b),
        Op::Multiply => a.saturating_mul(b),
        Op::Remainder => a.checked_rem(b).unwrap_or(0),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.min(c).max(b),
        Op::Negate => a.saturating_neg(),
        Op::Abs => a.saturating_abs(),
        Op::Sign => a.signum(),
        _ => unreachable!("no other keeps whole numbers whole"),
    }
}
