//! A formula for many rows, one operation at a time.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::code::{Class, Code, Instruction, Register, Work};
use super::tree::{Formula, Leaf, Op, Operand, Type};
use crate::storage::{Avx2, Converts, Datum, Lane};

/// A formula's registers stay in the nearest cache, and each loop is long enough to repay choosing it.
pub const STRIP: usize = 256;

/// The rows that a formula is worked out for.
pub trait Strip {
    fn len(&self) -> usize;
    fn read(&self, leaf: Leaf, row: usize) -> Datum;
    fn write(&self, slot: usize, row: usize, value: Datum);
    /// Reads the `T` at a lane of a field on every row, if it is one of their own and is stored so.
    fn gather<T: Lane>(&self, slot: usize, lane: u8, out: &mut [impl Converts<T>]) -> bool;
    /// Writes it likewise, on all rows or where `mask` says.
    fn scatter<T: Lane>(
        &self,
        slot: usize,
        lane: u8,
        values: &[impl Converts<T>],
        mask: Option<&[bool]>,
    ) -> bool;
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block<T>([T; STRIP]);

/// One thread's registers.
#[derive(Default)]
pub struct Registers {
    singles: Vec<Block<f32>>,
    doubles: Vec<Block<f64>>,
    wholes: Vec<Block<i64>>,
    flags: Vec<Block<bool>>,
    mask: Vec<bool>,
}

impl Registers {
    /// Works a formula out, and writes what it assigns on the rows that are `present`. If the last call had the same
    /// formula and resources and no fewer rows, `is_primed` spares what is the same for all.
    #[inline]
    pub fn run(
        &mut self,
        formula: &Formula,
        strip: &impl Strip,
        present: Option<&[bool]>,
        is_primed: bool,
        avx2: Option<Avx2>,
    ) {
        let code = formula.code.as_ref().expect("a formula without code is walked");
        let Self { singles, doubles, wholes, flags, mask } = self;
        match formula.is_wide {
            true => {
                Machine::new(code, doubles, wholes, flags).run(code, strip, present, mask, is_primed, avx2)
            }
            false => {
                Machine::new(code, singles, wholes, flags).run(code, strip, present, mask, is_primed, avx2)
            }
        }
    }

    /// These three tell of the last run. Its result, if that is a bool.
    #[inline]
    pub fn answers(&self, formula: &Formula) -> Option<&[bool; STRIP]> {
        let register = formula.code.as_ref()?.result.first().filter(|result| result.class == Class::Flag)?;
        Some(&self.flags[register.index as usize].0)
    }

    /// Whether each row's numbers were finite, unless they had to be.
    #[inline]
    pub fn soundness(&self, formula: &Formula) -> Option<&[bool; STRIP]> {
        Some(&self.flags[formula.code.as_ref()?.is_sound?.index as usize].0)
    }

    #[inline]
    pub fn result(&self, formula: &Formula, row: usize) -> Datum {
        let mut value = Operand::default();
        for (lane, &Register { class, index }) in
            value.lanes.iter_mut().zip(formula.code.iter().flat_map(|code| &code.result))
        {
            match class {
                Class::Float if formula.is_wide => *lane = self.doubles[index as usize].0[row],
                Class::Float => *lane = self.singles[index as usize].0[row].into(),
                Class::Whole => value.whole = self.wholes[index as usize].0[row],
                Class::Flag => value.whole = self.flags[index as usize].0[row].into(),
            }
        }
        value.datum(formula.ty())
    }
}

struct Machine<'a, F> {
    floats: &'a mut [Block<F>],
    wholes: &'a mut [Block<i64>],
    flags: &'a mut [Block<bool>],
}

impl<'a, F: Float> Machine<'a, F> {
    fn new(
        code: &Code,
        floats: &'a mut Vec<Block<F>>,
        wholes: &'a mut Vec<Block<i64>>,
        flags: &'a mut Vec<Block<bool>>,
    ) -> Self {
        fn at_least<T: Copy + Default>(file: &mut Vec<Block<T>>, count: u32) -> &mut [Block<T>] {
            if file.len() < count as usize {
                file.resize(count as usize, Block([T::default(); STRIP]));
            }
            file
        }
        let [float_count, whole_count, flag_count] = code.registers;
        Self {
            floats: at_least(floats, float_count),
            wholes: at_least(wholes, whole_count),
            flags: at_least(flags, flag_count),
        }
    }

    fn run(
        mut self,
        code: &Code,
        strip: &impl Strip,
        present: Option<&[bool]>,
        mask: &mut Vec<bool>,
        is_primed: bool,
        avx2: Option<Avx2>,
    ) {
        match avx2 {
            Some(avx2) => avx2.run(
                code,
                #[inline(always)]
                |code| self.work_out(code, strip, present, mask, is_primed),
            ),
            None => self.work_out(code, strip, present, mask, is_primed),
        }
    }

    #[inline(always)]
    fn work_out(
        &mut self,
        code: &Code,
        strip: &impl Strip,
        present: Option<&[bool]>,
        mask: &mut Vec<bool>,
        is_primed: bool,
    ) {
        for instructions in [&code.once, &code.each].into_iter().skip(is_primed.into()) {
            for instruction in instructions {
                self.execute(instruction, strip);
            }
        }
        if code.stores.is_empty() {
            return;
        }
        let len = strip.len();
        let conditions =
            code.result.iter().chain(&code.is_sound).map(|flag| &self.flags[flag.index as usize].0[..len]);
        mask.clear();
        for condition in conditions.chain(present).filter(|condition| !all(condition)) {
            mask.resize(len, true);
            mask.iter_mut().zip(condition).for_each(|(wanted, holds)| *wanted &= holds);
        }
        let mask = Some(&mask[..]).filter(|mask| !mask.is_empty());
        for store in &code.stores {
            let (slot, lane, index) = (store.slot, store.lane, store.from.index as usize);
            let is_done = match store.from.class {
                Class::Float => {
                    let values = &self.floats[index].0[..len];
                    strip.scatter::<f32>(slot, lane, values, mask)
                        || strip.scatter::<f64>(slot, lane, values, mask)
                }
                Class::Whole => {
                    store.ty == Type::Integer
                        && strip.scatter::<i64>(slot, lane, &self.wholes[index].0[..len], mask)
                }
                Class::Flag => false,
            };
            for row in (0..if is_done { 0 } else { len }).filter(|&row| mask.is_none_or(|mask| mask[row])) {
                let value = match store.from.class {
                    Class::Float => Datum::Number(self.floats[index].0[row].wide()),
                    Class::Whole => {
                        Operand { whole: self.wholes[index].0[row], ..Operand::default() }.datum(store.ty)
                    }
                    Class::Flag => Datum::Bool(self.flags[index].0[row]),
                };
                strip.write(slot, row, value);
            }
        }
    }

    #[inline(always)]
    fn execute(&mut self, &Instruction { work, to, from }: &Instruction, strip: &impl Strip) {
        let (Self { floats, wholes, flags }, len) = (self, strip.len().min(STRIP));
        let (out, [a, b, c]) = (to.index as usize, from.map(|from| from.index as usize));
        let op = match (work, to.class) {
            (Work::Fill(bits), Class::Float) => {
                return floats[out].0[..len].fill(F::of(f64::from_bits(bits)));
            }
            (Work::Fill(bits), Class::Whole) => return wholes[out].0[..len].fill(bits as i64),
            (Work::Fill(bits), Class::Flag) => return flags[out].0[..len].fill(bits != 0),
            (Work::Load(leaf, lane), Class::Float) => {
                let out = &mut floats[out].0[..len];
                if !matches!(leaf, Leaf::Field(slot) if strip.gather::<f32>(slot, lane, out) || strip.gather::<f64>(slot, lane, out))
                {
                    load(strip, leaf, out, |value| F::of(value.lanes[usize::from(lane)]));
                }
                return;
            }
            (Work::Load(leaf, lane), Class::Whole) => {
                let out = &mut wholes[out].0[..len];
                if !matches!(leaf, Leaf::Field(slot) if strip.gather::<i64>(slot, lane, out)) {
                    load(strip, leaf, out, |value| value.whole);
                }
                return;
            }
            (Work::Load(leaf, _), Class::Flag) => {
                return load(strip, leaf, &mut flags[out].0[..len], |value| value.whole != 0);
            }
            (Work::IsFinite, _) => return each(&mut flags[out], [&floats[a]; 2], len, |a, _| a.is_finite()),
            (Work::Apply(op), _) => op,
        };
        macro_rules! within {
            ($file:ident, $work:expr) => {{
                let (out, sources) = apart($file, out, [a, b]);
                each(out, sources, len, $work)
            }};
        }
        macro_rules! compare {
            ($file:ident, $work:expr) => {
                each(&mut flags[out], [&$file[a], &$file[b]], len, $work)
            };
        }
        let zero = F::default();
        match (op, from[0].class) {
            (Op::If, _) => match to.class {
                Class::Float => select(&flags[a], apart(floats, out, [b, c]), len),
                Class::Whole => select(&flags[a], apart(wholes, out, [b, c]), len),
                Class::Flag => {
                    let (out, [test, one, other]) = apart(flags, out, [a, b, c]);
                    select(test, (out, [one, other]), len);
                }
            },
            (Op::And, _) => within!(flags, |a, b| a & b),
            (Op::Or, _) => within!(flags, |a, b| a | b),
            (Op::Not, _) => within!(flags, |a, _| !a),
            (_, Class::Flag) => within!(flags, |a, b| a == b),

            (Op::Convert, Class::Whole) => {
                each(&mut floats[out], [&wholes[a]; 2], len, |a, _| F::of(a as f64))
            }
            (Op::Less, Class::Whole) => compare!(wholes, |a, b| a < b),
            (Op::AtMost, Class::Whole) => compare!(wholes, |a, b| a <= b),
            (Op::Equal, Class::Whole) => compare!(wholes, |a, b| a == b),
            (Op::Add, Class::Whole) => within!(wholes, i64::saturating_add),
            (Op::Subtract, Class::Whole) => within!(wholes, i64::saturating_sub),
            (Op::Multiply, Class::Whole) => within!(wholes, i64::saturating_mul),
            (Op::Remainder, Class::Whole) => within!(wholes, |a, b| a.checked_rem(b).unwrap_or(0)),
            (Op::Min, Class::Whole) => within!(wholes, i64::min),
            (Op::Max, Class::Whole) => within!(wholes, i64::max),
            (Op::Negate, Class::Whole) => within!(wholes, |a, _| a.saturating_neg()),
            (Op::Abs, Class::Whole) => within!(wholes, |a, _| a.saturating_abs()),
            (Op::Sign, Class::Whole) => within!(wholes, |a, _| a.signum()),

            (Op::Convert, _) => each(&mut wholes[out], [&floats[a]; 2], len, |a, _| a.round().wide() as i64),
            (Op::Less, _) => compare!(floats, |a, b| a < b),
            (Op::AtMost, _) => compare!(floats, |a, b| a <= b),
            (Op::Equal, _) => compare!(floats, |a, b| a == b),
            (Op::Add, _) => within!(floats, F::add),
            (Op::Subtract, _) => within!(floats, F::sub),
            (Op::Multiply, _) => within!(floats, F::mul),
            (Op::Divide, _) => within!(floats, F::div),
            (Op::Remainder, _) => within!(floats, F::remainder),
            (Op::Min, _) => within!(floats, |a, b| if b < a { b } else { a }),
            (Op::Max, _) => within!(floats, |a, b| if b > a { b } else { a }),
            (Op::Pow, _) => within!(floats, F::pow),
            (Op::Atan2, _) => within!(floats, |y, x| F::angle(y + zero, x + zero)),
            (Op::Negate, _) => within!(floats, |a, _| -a),
            (Op::Abs, _) => within!(floats, |a, _| a.abs()),
            (Op::Sign, _) => within!(floats, |a, _| F::of(if a > zero {
                1.0
            } else if a < zero {
                -1.0
            } else {
                0.0
            })),
            (Op::Floor, _) => within!(floats, |a, _| a.floor()),
            (Op::Ceil, _) => within!(floats, |a, _| a.ceil()),
            (Op::Round, _) => within!(floats, |a, _| a.round()),
            (Op::Sqrt, _) => within!(floats, |a, _| a.sqrt()),
            (Op::Sin, _) => within!(floats, |a, _| a.sine()),
            (Op::Cos, _) => within!(floats, |a, _| a.cosine()),
            (Op::Single, _) => within!(floats, |a, _| F::of((a.wide() as f32).into())),
            _ => unreachable!("the others are made of these"),
        }
    }
}

/// Without an early exit, so that it vectorises.
#[inline]
pub fn all(flags: &[bool]) -> bool {
    flags.iter().fold(true, |all, &flag| all & flag)
}

#[inline(never)]
fn load<T>(strip: &impl Strip, leaf: Leaf, out: &mut [T], convert: impl Fn(Operand) -> T) {
    out.iter_mut().enumerate().for_each(|(row, out)| *out = convert(Operand::of(strip.read(leaf, row))));
}

/// One register to write, and others to read.
#[inline(always)]
fn apart<T, const N: usize>(file: &mut [T], out: usize, from: [usize; N]) -> (&mut T, [&T; N]) {
    let (before, rest) = file.split_at_mut(out);
    let (own, after) = rest.split_first_mut().expect("the register is in the file");
    let (before, after) = (&*before, &*after);
    (own, from.map(|at| if at < out { &before[at] } else { &after[at - out - 1] }))
}

#[inline(always)]
fn each<T: Copy, R>(out: &mut Block<R>, [a, b]: [&Block<T>; 2], len: usize, work: impl Fn(T, T) -> R) {
    for ((out, &a), &b) in out.0[..len].iter_mut().zip(&a.0).zip(&b.0) {
        *out = work(a, b);
    }
}

#[inline(always)]
fn select<T: Copy>(test: &Block<bool>, (out, [one, other]): (&mut Block<T>, [&Block<T>; 2]), len: usize) {
    for (((out, &holds), &one), &other) in out.0[..len].iter_mut().zip(&test.0).zip(&one.0).zip(&other.0) {
        *out = if holds { one } else { other };
    }
}

macro_rules! floats {
    ($($type:ident: $fmod:ident $pow:ident $atan2:ident $sin:ident $cos:ident;)*) => {
        trait Float: Copy + Default + PartialOrd + Converts<f32> + Converts<f64>
            + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
        {
            fn of(number: f64) -> Self;
            fn wide(self) -> f64;
            fn is_finite(self) -> bool;
            fn abs(self) -> Self;
            fn floor(self) -> Self;
            fn ceil(self) -> Self;
            fn round(self) -> Self;
            fn sqrt(self) -> Self;
            fn sine(self) -> Self;
            fn cosine(self) -> Self;
            fn remainder(self, divisor: Self) -> Self;
            fn pow(self, exponent: Self) -> Self;
            fn angle(y: Self, x: Self) -> Self;
        }

        $(impl Float for $type {
            #[inline(always)] fn of(number: f64) -> Self { number as Self }
            #[inline(always)] fn wide(self) -> f64 { self.into() }
            #[inline(always)] fn is_finite(self) -> bool { self.is_finite() }
            #[inline(always)] fn abs(self) -> Self { self.abs() }
            #[inline(always)] fn floor(self) -> Self { self.floor() }
            #[inline(always)] fn ceil(self) -> Self { self.ceil() }
            #[inline(always)] fn round(self) -> Self { self.round() }
            #[inline(always)] fn sqrt(self) -> Self { self.sqrt() }
            fn sine(self) -> Self { libm::$sin(self) }
            fn cosine(self) -> Self { libm::$cos(self) }
            fn remainder(self, divisor: Self) -> Self { libm::$fmod(self, divisor) }
            fn pow(self, exponent: Self) -> Self { libm::$pow(self, exponent) }
            fn angle(y: Self, x: Self) -> Self { libm::$atan2(y, x) }
        })*
    };
}

floats! {
    f32: fmodf powf atan2f sinf cosf;
    f64: fmod pow atan2 sin cos;
}
