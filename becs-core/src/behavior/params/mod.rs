//! What a function can ask for, and how a kernel makes it.

#![allow(unsafe_code, reason = "columns become references here, under the promises in `storage`")]

mod candidates;
mod commands;
mod events;
mod fields;
mod memory;
mod out;
mod param;
mod query;
mod relations;
mod resources;
mod time_and_chance;
mod totals;
mod trigger;
mod values;

pub use self::candidates::{Candidates, Wanted};
pub use self::commands::{Commands, Spawn};
pub use self::events::{Emit, Event};
pub use self::memory::Memory;
pub use self::out::{Lookup, Out};
pub(crate) use self::param::context_param;
pub use self::param::{EntityIn, Param};
pub use self::query::{Query, ReadOnlyQuery};
pub use self::relations::Relations;
pub use self::resources::{Res, ResMut};
pub use self::totals::{AddTo, Summand, Totals};
pub use self::trigger::Trigger;
pub use self::values::Values;
