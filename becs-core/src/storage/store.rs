//! The one owner of a world, its resources and the addresses of their values.

use std::any::TypeId;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};

use hecs::{Archetype, Component, Entity, World};

use super::{Datum, FieldLayout, Resources, Row, StoredType, Tables, View};
use crate::base::ids::ComponentId;
use crate::storage::Pointer;

/// Any use of the world may move its columns or borrow them anew. So the only ways to the world are here, and each
/// marks the addresses as stale.
pub struct Store {
    world: World,
    resources: Resources,
    tables: Tables,
    /// The bytes of one of each known component.
    widest_row: u64,
    /// Atomic since a `&World` is enough to write components and to reserve entities.
    is_stale: AtomicBool,
}

impl Store {
    /// An empty world. The position of each type is its id.
    pub fn new(components: Vec<StoredType>, resources: Vec<TypeId>) -> Self {
        let mut store = Self {
            world: World::new(),
            resources: Resources::default(),
            tables: Tables::default(),
            widest_row: 0,
            is_stale: true.into(),
        };
        store.set_types(components, resources);
        store
    }

    /// Gives the ids to other types.
    pub fn set_types(&mut self, components: Vec<StoredType>, resources: Vec<TypeId>) {
        self.widest_row = components.iter().map(|stored| stored.size() as u64).sum();
        (self.tables, self.is_stale) = (Tables::new(components, resources), true.into());
    }

    #[inline]
    pub fn world(&self) -> &World {
        self.is_stale.store(true, Ordering::Relaxed);
        &self.world
    }

    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        *self.is_stale.get_mut() = true;
        &mut self.world
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// Their addresses are taken for each phase.
    pub fn resources_mut(&mut self) -> &mut Resources {
        &mut self.resources
    }

    pub fn world_and_resources(&mut self) -> (&World, &mut Resources) {
        *self.is_stale.get_mut() = true;
        (&self.world, &mut self.resources)
    }

    /// Opens the world with nothing copied.
    pub fn view(&mut self) -> View<'_> {
        self.view_with(std::iter::empty::<(_, fn(usize) -> bool)>())
    }

    /// Opens the world for a phase, copying the components that it both writes and reads across entities, each in the
    /// archetypes that pass its test.
    pub fn view_with(
        &mut self,
        copies: impl Iterator<Item = (ComponentId, impl Fn(usize) -> bool + Copy)>,
    ) -> View<'_> {
        if *self.is_stale.get_mut() {
            self.tables.refresh(&mut self.world);
            *self.is_stale.get_mut() = false;
        }
        // SAFETY: the tables are fresh.
        unsafe { self.tables.copy(copies) };
        self.tables.find_resources(&mut self.resources);
        View { tables: &self.tables }
    }

    pub fn field(&self, entity: Entity, component: ComponentId, field: &FieldLayout) -> Option<Datum> {
        let (stored, row) = (self.tables.types[component.index()], Row::of(self.world(), entity)?);
        stored.read(self.world.archetypes().nth(row.archetype as usize)?, |column| {
            column.expect(field.owner());
            // SAFETY: the column is borrowed, and has this row and the field's type.
            unsafe { field.read(column.first(), row.index) }
        })
    }

    pub fn resource_field(&self, field: &FieldLayout) -> Option<Datum> {
        // SAFETY: it was found by the field's type, and is borrowed.
        self.resources
            .get_any(field.owner())
            .map(|resource| unsafe { field.read(Pointer(NonNull::from(resource).cast()), 0) })
    }

    /// Writes a field. Returns whether the entity has it.
    pub fn set_field(
        &mut self,
        entity: Entity,
        component: ComponentId,
        field: &FieldLayout,
        value: Datum,
    ) -> bool {
        let stored = self.tables.types[component.index()];
        assert!(stored.id() == field.owner(), "a field is written in its own type");
        let world = self.world_mut();
        let Some(row) = Row::of(world, entity) else { return false };
        let archetype = world.archetypes().nth(row.archetype as usize);
        let column = archetype.and_then(|archetype| stored.column(archetype));
        // SAFETY: the column has this row and the field's type, and the world is borrowed uniquely.
        column.map(|column| unsafe { field.write(column, row.index, value) }).is_some()
    }

    /// Writes a field of a resource. Returns whether that is there.
    pub fn set_resource_field(&mut self, field: &FieldLayout, value: Datum) -> bool {
        let resource = self.resources.get_any_mut(field.owner());
        // SAFETY: it was found by the field's type, and is borrowed uniquely.
        resource
            .map(|resource| unsafe { field.write(Pointer(NonNull::from(resource).cast()), 0, value) })
            .is_some()
    }
}

/// Questions that leave the addresses as they are.
impl Store {
    #[inline]
    pub fn entity_count(&self) -> u32 {
        self.world.len()
    }

    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.world.contains(entity)
    }

    /// The known components take no more than this.
    pub fn most_bytes(&self) -> u64 {
        u64::from(self.world.len()) * self.widest_row
    }

    pub fn archetype_count(&self) -> u32 {
        self.world.archetypes().len() as u32
    }

    /// An archetype's column of `T`, which is empty if there is no such column or archetype.
    pub fn read_column<T: Component, R>(
        &mut self,
        archetype: u32,
        component: ComponentId,
        read: impl FnOnce(&[T]) -> R,
    ) -> R {
        if *self.is_stale.get_mut() || archetype >= self.archetype_count() {
            let column = self.world.archetypes().nth(archetype as usize).and_then(Archetype::get::<&T>);
            return read(column.as_deref().unwrap_or_default());
        }
        let view = View { tables: &self.tables };
        // SAFETY: the tables are fresh, and the store is borrowed uniquely.
        let column =
            unsafe { view.slice(Row { archetype, index: 0 }, view.live(archetype).len(), component, true) };
        read(column.map_or(&[], |column| column.typed()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBER: ComponentId = ComponentId(0);

    fn numbers(store: &mut Store) -> Vec<u32> {
        let view = store.view();
        let columns = (0..view.archetype_count()).filter_map(|index| view.live(index).column::<u32>(NUMBER));
        // SAFETY: the column is of `u32`, and nothing else is running.
        columns.flat_map(|column| unsafe { column.values() }).copied().collect()
    }

    #[test]
    fn a_view_follows_whatever_was_done_to_the_world() {
        let mut store = Store::new(vec![StoredType::of::<u32>()], Vec::new());
        store.world_mut().spawn((0_u32,));
        assert_eq!(numbers(&mut store), [0]);
        // Enough to move the column.
        (1..1000_u32).for_each(|number| _ = store.world_mut().spawn((number,)));
        assert_eq!(numbers(&mut store), Vec::from_iter(0..1000));
        let reserved = store.world().reserve_entity();
        assert!(store.view().locate(reserved).is_some());
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic = "a column is used as its own type"]
    fn debug_builds_check_a_columns_type() {
        let mut store = Store::new(vec![StoredType::of::<u32>()], Vec::new());
        store.world_mut().spawn((0_u32,));
        store.view().live(1).column::<f32>(NUMBER);
    }
}
