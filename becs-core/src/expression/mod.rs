//! Expressions: from text to a typed tree, and two ways to work that out.
//!
//! [`walk`] takes one entity down the tree, and is the definition. [`strip`] does one operation at a time on many rows,
//! as a column database does, so that choosing the operation is paid for once and each loop vectorises.
//!
//! A strip has 256 entities, and the standard `set`, `add` and `compare` run on strips too. A `calc` that writes a
//! resource or another entity takes one entity at a time. A call whose arguments are all literals evaluates nothing,
//! even if its function is registered as `computed`. A declared component is stored in a column, as a registered one
//! is.

mod code;
mod functions;
pub mod strip;
mod syntax;
pub mod tokens;
mod tree;
mod typing;
pub mod walk;

pub(crate) use self::code::Code;
pub(crate) use self::tree::{Formula, Home, Leaf, Place, Term, Type};
pub(crate) use self::typing::{Meaning, Typer, Vocabulary, Wish};

/// In bytes.
pub const MOST_LENGTH: usize = 16_384;
/// Operations inside each other. It bounds every recursion over an expression.
pub const MOST_DEPTH: usize = 100;
