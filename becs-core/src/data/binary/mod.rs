//! Values as bytes that can still be read after their types have changed.
//!
//! A column of values is written as bincode would write it, together with its [`ColumnShape`]: the members' and variants'
//! names, and the kind of each number. While the type has that shape, bincode reads it. Otherwise [`ValueReader`] does,
//! by name.
//!
//! Values that differ in shape, as with `skip_serializing_if` or `untagged`, are written *tagged* instead. Each then
//! has its kinds and names in its own bytes.

mod read;
mod shape;
mod write;

pub(crate) use self::read::ValueReader;
pub(crate) use self::shape::ColumnShape;
pub(crate) use self::write::ValueWriter;

/// What types are told when they ask whether the format is for people.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Readership {
    Machines,
    People,
}

/// How often each type has occurred, under Rust's name for it and under serde's.
#[derive(Default)]
pub(crate) struct TypeCounts(std::collections::BTreeMap<&'static str, usize>);

impl TypeCounts {
    #[inline(never)]
    fn add(&mut self, name: &'static str, count: usize) {
        *self.0.entry(name).or_default() += count;
    }

    pub fn get(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }
}

/// What a [`ValueReader`] has come across.
#[derive(Default)]
pub(crate) struct Encounters {
    /// They are counted only if any type is outdated.
    pub types: TypeCounts,
    pub migrations: usize,
    /// Whether serde has copied a value into its buffer, where no reader sees which types take it.
    pub has_buffered: bool,
}
