//! An expression whose names have been resolved, and whose operands have the types that its operations need.

use std::fmt;
use std::ops::Range;

use hecs::Entity;

use super::Code;
use crate::base::symbol::Symbol;
use crate::data::Data;
use crate::storage::{Datum, FieldKind, FieldLayout, Packed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Integer,
    Bool,
    Vector(u8),
    Name,
    Entity,
}

/// A value of any type. Numbers and vectors are in `lanes`, and the other types in `whole`.
#[derive(Clone, Copy, Default)]
pub struct Operand {
    pub lanes: [f64; 4],
    pub whole: i64,
}

/// A value that comes from the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    /// By its slot among the call's bindings.
    Field(usize),
    /// The answer of one of the calls that are written inside this one.
    Call(usize),
    /// One of the call's computed arguments.
    Argument(usize),
    /// From 0 up to 1. The salt keeps a call's draws apart.
    Random(u64),
    Myself,
    Target,
    Sender,
    Step,
    Time,
    Repetition,
}

/// A field that an expression names.
#[derive(Clone, Debug)]
pub struct Place {
    pub slot: usize,
    pub layout: FieldLayout,
    pub storage: Home,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Own,
    /// It is the same for every row.
    Resource,
    /// In another entity or an event.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Pow,
    Atan2,
    Negate,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Sin,
    Cos,
    /// Rounds to 32 bits.
    Single,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    If,
    Clamp,
    Lerp,
    Length,
    Normalize,
    Dot,
    Distance,
    /// Between a whole number and a number; from a number to every lane; or to more or fewer lanes.
    Convert,
    /// All the lanes of its operands, in order.
    Join,
    Pick([u8; 4]),
    /// The first operand, with these lanes taken from the second.
    Replace([u8; 4]),
}

#[derive(Clone, Debug)]
pub enum Term {
    Constant(Datum),
    Leaf(Leaf),
    Field(Place),
    Apply(Op, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub term: Term,
    /// It is empty for what the author did not write.
    pub text: Range<usize>,
}

/// A value, or assignments, or a test and the assignments that depend on it.
pub struct Formula {
    pub result: Option<Expr>,
    pub assignments: Vec<(Place, Expr)>,
    /// What `result` was made from.
    pub text: String,
    /// It computes in 64 bits.
    pub is_wide: bool,
    /// A number that is not finite is never its result, and never written.
    pub is_checked: bool,
    /// `None` if it can only be walked.
    pub code: Option<Code>,
}

impl Type {
    pub fn of(layout: &FieldLayout) -> Self {
        Self::of_kind(layout.kind(), layout.lanes())
    }

    pub fn of_kind(kind: FieldKind, lanes: u8) -> Self {
        match kind {
            FieldKind::Number => Self::Number,
            FieldKind::Integer => Self::Integer,
            FieldKind::Bool => Self::Bool,
            FieldKind::Vector => Self::Vector(lanes),
            FieldKind::Name => Self::Name,
            FieldKind::Entity => Self::Entity,
        }
    }

    pub fn kind(self) -> FieldKind {
        match self {
            Self::Number => FieldKind::Number,
            Self::Integer => FieldKind::Integer,
            Self::Bool => FieldKind::Bool,
            Self::Vector(_) => FieldKind::Vector,
            Self::Name => FieldKind::Name,
            Self::Entity => FieldKind::Entity,
        }
    }

    /// How many floating-point numbers it has.
    #[inline]
    pub fn lanes(self) -> usize {
        match self {
            Self::Number => 1,
            Self::Vector(lanes) => lanes.into(),
            _ => 0,
        }
    }

    /// A value of this type, as a file would write it.
    pub fn written(self, value: Datum) -> Data {
        let written = match value {
            Datum::Number(number) if f64::from(number as f32) == number => Data::of(&(number as f32)),
            Datum::Vector(lanes) => Data::of(&lanes[..self.lanes()]),
            Datum::Entity(entity) => Data::of(&entity),
            _ => Ok(value.to_data()),
        };
        written.expect("these types can always be written")
    }

    pub(super) fn with_lanes(lanes: usize) -> Self {
        if lanes == 1 { Self::Number } else { Self::Vector(lanes as u8) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vector(lanes) => write!(f, "a vector of {lanes}"),
            _ => self.kind().fmt(f),
        }
    }
}

impl Operand {
    /// An event's field may be of another kind of number than the first that has its name.
    #[inline]
    pub fn of(datum: Datum) -> Self {
        let whole = |whole| Self { whole, ..Self::default() };
        match datum {
            Datum::Number(number) => Self { lanes: [number, 0.0, 0.0, 0.0], whole: number as i64 },
            Datum::Integer(whole) => Self { lanes: [whole as f64, 0.0, 0.0, 0.0], whole },
            Datum::Vector(lanes) => Self { lanes: lanes.map(f64::from), whole: 0 },
            Datum::Bool(value) => whole(value.into()),
            Datum::Name(name) => whole(name.index() as i64),
            Datum::Entity(entity) => whole(entity.to_bits() as i64),
        }
    }

    #[inline]
    pub fn datum(self, ty: Type) -> Datum {
        match ty {
            Type::Number => Datum::Number(self.lanes[0]),
            Type::Integer => Datum::Integer(self.whole),
            Type::Bool => Datum::Bool(self.whole != 0),
            Type::Vector(_) => Datum::Vector(self.lanes.map(|lane| lane as f32)),
            Type::Name => Datum::Name(Symbol::at(self.whole as usize)),
            Type::Entity => Datum::Entity(Entity::from_bits(self.whole as u64)),
        }
    }
}

impl Expr {
    /// Whether it, or anything in it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(&self.term)
            || matches!(&self.term, Term::Apply(_, operands) if operands.iter().any(|inner| inner.any(test)))
    }
}

impl Formula {
    pub fn ty(&self) -> Type {
        self.result.as_ref().map_or(Type::Bool, |result| result.ty)
    }
}
