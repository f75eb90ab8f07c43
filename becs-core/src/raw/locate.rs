//! From an entity to its row.
//!
//! hecs keeps this table but does not expose it. A query that borrows nothing and yields its own position
//! reads it, which spares us a second table that would go stale whenever the host moves a row.

use std::any::TypeId;

use hecs::{Access, Archetype, Entity, EntityMeta, Fetch, Query, World};

/// Where an entity's components are, until the world's structure next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub archetype: u32,
    pub index: u32,
}

impl Row {
    #[inline]
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let (address, index) = world.query_one::<Position>(entity).get().ok()?;
        // `Tables::refresh` checks that the archetypes lie in one array.
        let first = std::ptr::from_ref(world.archetypes().next()?).addr();
        let archetype = ((address - first) / size_of::<Archetype>()) as u32;
        // A reserved entity has no row yet.
        (index != u32::MAX).then_some(Self { archetype, index })
    }
}

#[derive(Clone)]
struct Position(usize);

impl Query for Position {
    type Item<'a> = (usize, u32);
    type Fetch = Self;

    #[inline]
    unsafe fn get<'a>(_: &[EntityMeta], fetch: &Self, index: usize) -> Self::Item<'a> {
        (fetch.0, index as u32)
    }
}

// SAFETY: it touches no component, so it has no borrow to declare.
unsafe impl Fetch for Position {
    type State = ();

    fn dangling() -> Self {
        Self(0)
    }

    fn access(_: &Archetype) -> Option<Access> {
        Some(Access::Iterate)
    }

    #[inline]
    fn borrow(_: &Archetype, (): ()) {}

    #[inline]
    fn prepare(_: &Archetype) -> Option<()> {
        Some(())
    }

    #[inline]
    fn execute(archetype: &Archetype, (): ()) -> Self {
        Self(std::ptr::from_ref(archetype).addr())
    }

    #[inline]
    fn release(_: &Archetype, (): ()) {}

    fn for_each_borrow(_: impl FnMut(TypeId, bool)) {}
}
