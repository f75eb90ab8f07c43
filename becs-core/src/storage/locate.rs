//! From an entity to its row.
//!
//! hecs keeps this table but does not expose it. A query that borrows nothing and yields its own position
//! reads it, which spares us a second table that would go stale whenever the host moves a row.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Arc;

use hecs::{Access, Archetype, Entity, EntityMeta, Fetch, PreparedQuery, PreparedView, Query, World};

/// Where an entity's components are, until the world's structure next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub archetype: u32,
    pub index: u32,
}

impl Row {
    /// That of an entity that is gone.
    pub const NOWHERE: Self = Self { archetype: u32::MAX, index: 0 };

    #[inline]
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        Self::at(world.query_one::<RowQuery>(entity).get().ok()?, first_address(world))
    }

    #[inline(always)]
    fn at(RowAddress { address, index, .. }: RowAddress, first_address: usize) -> Option<Self> {
        // `Locator::refresh` checks that the archetypes lie in one array.
        let archetype = ((address - first_address) / size_of::<Archetype>()) as u32;
        // A reserved entity has no row yet.
        (index != u32::MAX).then_some(Self { archetype, index })
    }

    /// # Panics
    /// If the world has no such row.
    pub fn entity(self, world: &World) -> Entity {
        let archetype = world.archetypes().nth(self.archetype as usize).expect("the row is in the world");
        // SAFETY: the id is in one of the world's archetypes, so its entity is alive.
        unsafe { world.find_entity_from_id(archetype.ids()[self.index as usize]) }
    }
}

/// Equality in one instruction. `==` and `to_bits` each take the two halves apart.
#[inline(always)]
pub fn is_same_entity(one: Entity, other: Entity) -> bool {
    // SAFETY: an entity is eight bytes with no padding, since `to_bits` gives as many.
    let word = |entity| unsafe { std::mem::transmute::<Entity, u64>(entity) };
    word(one) == word(other)
}

fn first_address(world: &World) -> usize {
    world.archetypes().next().map_or(0, |first| std::ptr::from_ref(first).addr())
}

/// The same two lookups as [`Row`]'s, in a few instructions, for a world whose structure stands still.
pub struct Locator {
    /// Never shared. Moving a `Box` would revoke the view's borrow of it, and moving an `Arc` does not.
    query: Arc<PreparedQuery<RowQuery>>,
    /// It borrows `query` and the world, and dangles once that has changed.
    view: MaybeUninit<PreparedView<'static, RowQuery>>,
    first_address: usize,
    generations: NonNull<[EntityMeta]>,
}

// SAFETY: it only reads, and only what a `&World` can.
unsafe impl Send for Locator {}
// SAFETY: as above.
unsafe impl Sync for Locator {}

impl Default for Locator {
    fn default() -> Self {
        let (view, generations) = (MaybeUninit::uninit(), NonNull::from(&[]));
        Self { query: Arc::default(), view, first_address: 0, generations }
    }
}

impl Locator {
    pub fn refresh(&mut self, world: &mut World) {
        self.first_address = first_address(world);
        let expected = (self.first_address..).step_by(size_of::<Archetype>());
        let addresses = world.archetypes().map(|archetype| std::ptr::from_ref(archetype).addr());
        assert!(
            addresses.zip(expected).all(|(one, other)| one == other),
            "hecs keeps its archetypes in one array"
        );

        let mut view = Arc::get_mut(&mut self.query).expect("it is never shared").view_mut(world);
        self.generations = view.iter_mut().next().map_or(NonNull::from(&[]), |any| any.generations);
        // SAFETY: only the lifetime changes, and `locate` asks its caller to keep to the real one.
        self.view
            .write(unsafe { std::mem::transmute::<PreparedView<'_, _>, PreparedView<'static, _>>(view) });
    }

    /// # Safety
    ///
    /// The world's structure must be as it was at the last `refresh`.
    #[inline(always)]
    pub unsafe fn locate(&self, entity: Entity) -> Option<Row> {
        // SAFETY: the view is still good, and its query borrows nothing.
        Row::at(unsafe { self.view.assume_init_ref().get_unchecked(entity) }?, self.first_address)
    }

    /// Good for as long as `locate` is.
    pub fn entity_column(&self, archetype: &Archetype) -> EntityColumn {
        EntityColumn {
            fetch: Fetch::execute(archetype, ()),
            ids: archetype.ids().into(),
            generations: self.generations,
        }
    }
}

/// The entities of one archetype, by row.
pub struct EntityColumn {
    fetch: <Entity as Query>::Fetch,
    ids: NonNull<[u32]>,
    generations: NonNull<[EntityMeta]>,
}

// SAFETY: as for `Locator`.
unsafe impl Send for EntityColumn {}
// SAFETY: as above.
unsafe impl Sync for EntityColumn {}

impl Default for EntityColumn {
    fn default() -> Self {
        Self { fetch: Fetch::dangling(), ids: NonNull::from(&[]), generations: NonNull::from(&[]) }
    }
}

impl EntityColumn {
    /// # Safety
    ///
    /// The world's structure must be as it was when this was made, and stay so during `'a`.
    #[inline(always)]
    pub unsafe fn ids<'a>(&self) -> &'a [u32] {
        // SAFETY: the caller vouches for it.
        unsafe { self.ids.as_ref() }
    }

    /// Starts to load an entity's generation.
    #[inline(always)]
    pub fn prefetch(&self, id: u32) {
        super::prefetch(self.generations.cast::<EntityMeta>().as_ptr().wrapping_add(id as usize).addr());
    }

    /// # Safety
    ///
    /// The archetype must have this row, and the world's structure must be as it was when this was made.
    #[inline(always)]
    pub unsafe fn entity(&self, row: u32) -> Entity {
        // SAFETY: the caller vouches for both addresses, and for the row.
        unsafe { <Entity as Query>::get(self.generations.as_ref(), &self.fetch, row as usize) }
    }
}

/// The address of an archetype.
#[derive(Clone)]
struct RowQuery(usize);

struct RowAddress {
    address: usize,
    index: u32,
    generations: NonNull<[EntityMeta]>,
}

impl Query for RowQuery {
    type Item<'a> = RowAddress;
    type Fetch = Self;

    #[inline(always)]
    unsafe fn get<'a>(meta: &[EntityMeta], fetch: &Self, index: usize) -> Self::Item<'a> {
        RowAddress { address: fetch.0, index: index as u32, generations: meta.into() }
    }
}

// SAFETY: it touches no component, so it has no borrow to declare.
unsafe impl Fetch for RowQuery {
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
