//! Types that give a meaning to the text that they read.

use std::cell::Cell;

/// A type that gives meaning to the text or [`Data`](super::Data) that it reads, so that probing it would say too
/// little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handle {
    Action,
    Amount,
    Call,
    Component,
    Components,
    #[cfg(feature = "formats")]
    Entity,
    Field,
    FieldMut,
    Group,
    Map,
    Node,
    Prefab,
    Relation,
    Seconds,
    NamedEvent,
    SpawnField,
    Value,
    Who,
}

thread_local! {
    static ANNOUNCED: Cell<Option<Handle>> = const { Cell::new(None) };
}

impl Handle {
    /// Tells a probe, if there is one, what the next value is for. Serde itself has no way to say it.
    pub fn announce(self) {
        ANNOUNCED.set(Some(self));
    }

    /// The last one to be announced since this was called.
    #[cfg(feature = "formats")]
    pub(super) fn take_announced() -> Option<Self> {
        ANNOUNCED.take()
    }
}
