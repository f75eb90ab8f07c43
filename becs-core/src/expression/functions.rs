//! The operators and the built-in functions, and the types that each takes.

use super::tree::{Op, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Operands {
    /// Whole numbers stay whole. Otherwise as `Floats`.
    Numeric,
    /// Numbers or vectors, lane by lane.
    Floats,
    /// Vectors, giving a number.
    Measure,
    Ordered,
    /// Any two of one type.
    Alike,
    Bools,
}

/// Each with how many operands it takes.
const TABLE: [(&str, usize, Op, Operands); 33] = {
    use Op::*;
    use Operands::*;
    [
        ("+", 2, Add, Numeric),
        ("-", 2, Subtract, Numeric),
        ("-", 1, Negate, Numeric),
        ("*", 2, Multiply, Numeric),
        ("/", 2, Divide, Floats),
        ("%", 2, Remainder, Numeric),
        ("<", 2, Less, Ordered),
        ("<=", 2, AtMost, Ordered),
        (">", 2, Greater, Ordered),
        (">=", 2, AtLeast, Ordered),
        ("==", 2, Equal, Alike),
        ("!=", 2, NotEqual, Alike),
        ("&&", 2, And, Bools),
        ("||", 2, Or, Bools),
        ("!", 1, Not, Bools),
        ("abs", 1, Abs, Numeric),
        ("sign", 1, Sign, Numeric),
        ("min", 2, Min, Numeric),
        ("max", 2, Max, Numeric),
        ("clamp", 3, Clamp, Numeric),
        ("floor", 1, Floor, Floats),
        ("ceil", 1, Ceil, Floats),
        ("round", 1, Round, Floats),
        ("sqrt", 1, Sqrt, Floats),
        ("pow", 2, Pow, Floats),
        ("sin", 1, Sin, Floats),
        ("cos", 1, Cos, Floats),
        ("atan2", 2, Atan2, Floats),
        ("lerp", 3, Lerp, Floats),
        ("normalize", 1, Normalize, Floats),
        ("length", 1, Length, Measure),
        ("dot", 2, Dot, Measure),
        ("distance", 2, Distance, Measure),
    ]
};

/// Those that have rules of their own.
const SPECIAL: [&str; 6] = ["if", "vec2", "vec3", "vec4", "random", "color"];

/// The operation of this name that takes so many operands; or else how many it does take, if there is one.
pub fn find(name: &str, count: usize) -> Result<(Op, Operands), Option<usize>> {
    let named = || TABLE.iter().filter(|entry| entry.0 == name);
    named()
        .find(|entry| entry.1 == count)
        .map(|entry| (entry.2, entry.3))
        .ok_or(named().next().map(|entry| entry.1))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SPECIAL
        .into_iter()
        .chain(TABLE.iter().map(|entry| entry.0).filter(|name| name.starts_with(char::is_alphabetic)))
}

/// The type that values of two types can both become.
pub fn common(one: Type, other: Type) -> Option<Type> {
    let is_numeric = |ty: Type| ty == Type::Integer || ty.lanes() > 0;
    match one == other {
        true => Some(one),
        false => {
            (is_numeric(one) && is_numeric(other)).then(|| Type::with_lanes(one.lanes().max(other.lanes())))
        }
    }
}

impl Operands {
    /// What an operand of this type counts as, if it will do.
    pub fn admit(self, ty: Type) -> Option<Type> {
        match (self, ty) {
            (Self::Floats | Self::Measure, Type::Integer) => Some(Type::Number),
            (Self::Alike, _)
            | (Self::Bools, Type::Bool)
            | (Self::Numeric | Self::Ordered, Type::Integer | Type::Number)
            | (Self::Floats | Self::Measure, Type::Number)
            | (Self::Numeric | Self::Floats | Self::Measure, Type::Vector(_)) => Some(ty),
            _ => None,
        }
    }

    pub fn result(self, operands: Type) -> Type {
        match self {
            Self::Numeric | Self::Floats => operands,
            Self::Measure => Type::Number,
            Self::Ordered | Self::Alike | Self::Bools => Type::Bool,
        }
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Ordered => "numbers",
            Self::Bools => "true or false",
            _ => "numbers or vectors",
        }
    }
}
