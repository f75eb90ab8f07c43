//! A trace in words: what ran for one entity, and why the rest did not. `becs explain` prints it, and the
//! inspector shows it.

mod events;
mod moves;
mod reasons;
mod steps;
mod tree;

#[cfg(feature = "window")]
pub(crate) use self::events::hears;
pub(crate) use self::events::{Arrival, arrivals};
pub(crate) use self::moves::Moves;
pub(crate) use self::reasons::why_not;
pub(crate) use self::steps::Step;
pub(crate) use self::tree::{Branch, grow};
