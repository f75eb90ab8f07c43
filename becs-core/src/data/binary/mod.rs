//! Values as bytes that can still be read after their types have changed.
//!
//! A column of values is written as bincode would write it, together with its [`Shape`]: the members' and variants'
//! names, and the kind of each number. While the type has that shape, bincode reads it. Otherwise [`ValueReader`] does,
//! by name.
//!
//! Values that differ in shape, as with `skip_serializing_if` or `untagged`, are written *tagged* instead. Each then
//! has its kinds and names in its own bytes.

mod read;
mod shape;
mod write;

pub(crate) use self::read::ValueReader;
pub(crate) use self::shape::Shape;
pub(crate) use self::write::ValueWriter;

/// What types are told when they ask whether the format is for people.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Readership {
    Machines,
    People,
}
