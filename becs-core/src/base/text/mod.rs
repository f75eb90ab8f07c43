//! Text that a person wrote: places in it, quotations from it, and slips in its names.

mod nearest;
mod quote;
mod span;
mod unseen;

pub(crate) use self::nearest::nearest;
pub use self::quote::printable;
pub(crate) use self::quote::{shortened, truncated};
pub use self::span::Location;
#[cfg(feature = "formats")]
pub(crate) use self::span::SourceFile;
pub(crate) use self::span::{Notation, Span};
#[cfg(feature = "formats")]
pub(crate) use self::unseen::name_of_unseen;
pub(crate) use self::unseen::unseen_in;

/// Names longer than this are neither quoted whole nor compared, which takes quadratic time.
const LONGEST_NAME: usize = 100;
