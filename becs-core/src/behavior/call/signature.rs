//! What a function's parameters add up to.

use std::any::TypeId;

use crate::base::ids::{ComponentId, ResourceId};
use crate::storage::PackedColumn;

bitflags::bitflags! {
    /// What an executor must supply to a call, or expect from it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Needs: u16 {
        /// It looks at its target if there is one.
        const TARGET = 1;
        /// It is skipped without a target.
        const LIVE_TARGET = 1 << 1;
        const MEMORY = 1 << 2;
        const EVENT = 1 << 3;
        const RANDOM = 1 << 4;
        const COMMANDS = 1 << 5;
        const EMIT = 1 << 6;
        const CANDIDATES = 1 << 7;
        const VALUES = 1 << 8;
        /// It returns a `Status`.
        const STATUS = 1 << 9;
        /// It names a field of the sender, or of a named entity.
        const OTHERS = 1 << 10;
        /// It adds to a resource's totals.
        const SUMS = 1 << 11;
        /// What only a behavior of the tick may have, besides a mutable borrow.
        const EFFECTS = Self::MEMORY.bits() | Self::COMMANDS.bits() | Self::EMIT.bits() | Self::SUMS.bits();
    }
}

/// One borrow of a component or a resource.
#[derive(Clone, Copy, Debug)]
pub struct Access<Id = ComponentId> {
    pub id: Id,
    pub write: bool,
    pub required: bool,
}

/// A type that cannot be borrowed as both lists ask at once.
pub fn conflict<Id: Copy + Eq>(these: &[Access<Id>], those: &[Access<Id>]) -> Option<Id> {
    let clash =
        |this: &&Access<Id>| those.iter().any(|that| this.id == that.id && (this.write || that.write));
    these.iter().find(clash).map(|access| access.id)
}

#[derive(Clone, Default)]
pub struct Signature {
    pub own: Vec<Access>,
    pub target: Vec<Access>,
    pub lookup: Vec<Access>,
    pub resources: Vec<Access<ResourceId>>,
    /// Those of the resources that it adds to.
    sums: Vec<ResourceId>,
    pub needs: Needs,
    pub memory: Option<MemoryType>,
    /// The types of event without which it is skipped.
    pub events: Vec<TypeId>,
    /// How many `&Args` parameters there are.
    pub args: usize,
    /// In how many ways it offers candidates.
    pub offers: usize,
    /// Set while the parameters inside an `Option` are declared.
    pub optional: bool,
    /// Why a parameter cannot be served.
    pub problem: Option<String>,
}

impl Signature {
    pub fn keep(&mut self, memory: MemoryType) {
        self.needs |= Needs::MEMORY;
        if self.memory.replace(memory).is_some() {
            self.problem = Some("it takes two `Memory` parameters; put both values in one struct".into());
        }
    }

    pub fn add_to(&mut self, resource: ResourceId) {
        self.needs |= Needs::SUMS;
        if self.sums.contains(&resource) {
            self.problem = Some("it takes two `AddTo` parameters for one resource; use one".into());
        }
        self.sums.push(resource);
    }

    pub fn need(&mut self, needs: Needs) {
        self.needs |= needs;
        self.offers += usize::from(needs.contains(Needs::CANDIDATES));
    }
}

/// Adds the checksum of each value to the sum at some position, times a weight.
pub type MemorySummer = fn(&PackedColumn, &[(usize, u64)], &mut [u64]);

/// What engines need in order to keep a memory whose type they do not know.
#[derive(Clone)]
pub struct MemoryType {
    /// One value.
    pub fresh: PackedColumn,
    /// Of the first value.
    pub digest: fn(&PackedColumn) -> u64,

    pub checksum: MemorySummer,
    #[cfg(feature = "formats")]
    pub storage: crate::behavior::types::CellStorage,
}
