//! What has to be worked out for a call, and what that comes to.

use std::sync::Arc;

use crate::base::ids::SiteId;
use crate::data::Data;
use crate::expression::Formula;
use crate::expression::strip::STRIP;
use crate::storage::{AnySlice, Datum, FieldLayout};

#[derive(Default)]
pub struct Computation {
    /// The scorers and conditions that its formulas ask.
    pub calls: Vec<SiteId>,
    pub arguments: Vec<ComputedArgument>,
    pub body: Body,
    /// Its function is called as many times as its arguments say.
    pub is_repeated: bool,
}

#[derive(Clone)]
pub struct ComputedArgument {
    pub written: Data,
    pub formula: Arc<Formula>,
    /// Where it goes in the arguments. Without one, a handle asks for it by its position.
    pub member: Option<FieldLayout>,
}

/// What does a call's work.
#[derive(Default)]
pub enum Body {
    #[default]
    Kernel,
    /// The kernel, or for many rows this formula.
    StandIn(Formula),
    Formula(Formula),
}

/// What has been worked out for a strip of a batch's calls.
#[derive(Clone, Copy, Default)]
pub struct Computed<'a> {
    /// The position of the strip's first call.
    pub first: usize,
    /// Each call's own arguments. With them, each call is a job by itself.
    pub arguments: Option<AnySlice<'a>>,
    /// A strip's room for each computed argument.
    pub values: &'a [Datum],
    /// It gives each repetition of a call its own random stream.
    pub salt: u64,
}

impl Computed<'_> {
    #[inline]
    pub fn value(&self, argument: usize, position: usize) -> Datum {
        let value = self.values.get(argument * STRIP + position - self.first);
        *value.expect("a computed value works only as an argument of its call")
    }
}
