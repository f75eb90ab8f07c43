//! What a function's `Args` can hold besides plain values.

mod action;
mod components;
mod handles;
mod named_event;
mod seconds;
mod value;

pub use self::components::Components;
pub use self::handles::{ComponentName, GroupName, MapName, NodeName, PrefabName, RelationName, SpawnField};
pub use self::named_event::NamedEvent;
pub use self::seconds::Seconds;
pub(crate) use self::seconds::ticks_in;
pub(crate) use self::value::ValueSource;
pub use self::value::{Field, FieldMut, Value, Who};
