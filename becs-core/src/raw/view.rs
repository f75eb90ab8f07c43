//! The world as a table of column addresses that threads can share.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use hecs::{Archetype, Component, Entity, World};

use super::{Place, Row};
use crate::behavior::{Datum, Resources};
use crate::ids::{ComponentId, ResourceId};
use crate::registry::Registry;

/// The address of a column, a component or a resource.
#[derive(Clone, Copy)]
pub struct Pointer(pub(super) NonNull<u8>);

// SAFETY: everything pointed to is `Send + Sync`, and promise 1 keeps threads apart.
unsafe impl Send for Pointer {}
// SAFETY: as above.
unsafe impl Sync for Pointer {}

pub fn column_of<T: Component>(archetype: &Archetype) -> Option<Pointer> {
    archetype.get::<&mut T>().map(|mut column| Pointer(NonNull::from(&mut *column).cast()))
}

pub fn component_of<T: Component>(world: &mut World, entity: Entity) -> Option<Pointer> {
    world.query_one_mut::<&mut T>(entity).ok().map(|component| Pointer(NonNull::from(component).cast()))
}

pub fn resource_of<T: Component>(resources: &mut Resources) -> Option<Pointer> {
    resources.get_mut::<T>().map(|resource| Pointer(NonNull::from(resource).cast()))
}

/// Column addresses by archetype and component, kept between phases.
#[derive(Default)]
pub struct Tables {
    fresh: bool,
    width: usize,
    shapes: Vec<Shape>,
    live: Vec<Option<Pointer>>,
    before: Vec<Option<Pointer>>,
    /// By component: a `Vec` of its values in all archetypes.
    copies: Vec<Option<Box<dyn Any + Send + Sync>>>,
    copied: Vec<ComponentId>,
    resources: Vec<Option<Pointer>>,
}

#[derive(Default)]
struct Shape {
    types: Vec<TypeId>,
    components: Vec<ComponentId>,
    ids: Option<Pointer>,
    len: u32,
}

impl Tables {
    /// Forgets the addresses. Call it after any use of the world that did not go through a [`View`].
    pub fn invalidate(&mut self) {
        self.fresh = false;
    }

    /// Opens the world for a phase, copying the components that it both writes and reads across entities.
    pub fn view<'a>(
        &'a mut self,
        world: &'a mut World,
        resources: &'a mut Resources,
        registry: &Registry,
        copy: impl Iterator<Item = ComponentId>,
    ) -> View<'a> {
        if !self.fresh {
            self.refresh(world, registry);
        }
        for component in self.copied.drain(..) {
            for cell in (component.index()..self.live.len()).step_by(self.width) {
                self.before[cell] = self.live[cell];
            }
        }
        for component in copy {
            if let Some(copy) = registry.component_type(component).copy {
                copy(self, component);
                self.copied.push(component);
            }
        }
        self.resources.clear();
        self.resources.extend(registry.resource_types().map(|resource| (resource.find)(resources)));
        View { world, tables: self }
    }

    fn refresh(&mut self, world: &mut World, registry: &Registry) {
        world.flush();
        self.width = registry.component_count();
        self.copies.resize_with(self.width, || None);
        self.shapes.resize_with(world.archetypes().len(), Shape::default);
        self.live.resize(self.shapes.len() * self.width, None);
        self.before.resize(self.live.len(), None);
        let mut expected = None;
        for (index, (archetype, shape)) in world.archetypes().zip(&mut self.shapes).enumerate() {
            let address = std::ptr::from_ref(archetype).addr();
            assert!(expected.is_none_or(|next| next == address), "hecs keeps its archetypes in one array");
            expected = Some(address + size_of::<Archetype>());

            let cells = index * self.width..(index + 1) * self.width;
            let (live, before) = (&mut self.live[cells.clone()], &mut self.before[cells]);
            // An archetype never changes, but the host may have swapped in another world.
            if !archetype.component_types().eq(shape.types.iter().copied()) {
                shape.types = archetype.component_types().collect();
                shape.components = shape.types.iter().filter_map(|id| registry.component_id(*id)).collect();
                live.fill(None);
                before.fill(None);
            }
            shape.len = archetype.len();
            shape.ids = Some(Pointer(NonNull::from(archetype.ids()).cast()));
            for &component in &shape.components {
                live[component.index()] = (registry.component_type(component).column)(archetype);
                before[component.index()] = live[component.index()];
            }
        }
        self.fresh = true;
    }

    /// Points `before` at a copy of every column of `T`.
    pub fn copy<T: Component + Clone>(&mut self, component: ComponentId) {
        let copy = self.copies[component.index()].get_or_insert_with(|| Box::new(Vec::<T>::new()));
        let copy = copy.downcast_mut::<Vec<T>>().expect("a component id keeps its type");
        let cells = (component.index()..self.live.len()).step_by(self.width);
        let columns =
            cells.zip(&self.shapes).filter_map(|(cell, shape)| Some((cell, self.live[cell]?, shape.len)));
        let mut filled = 0;
        for (_, column, len) in columns.clone() {
            // SAFETY: the address is fresh, the column holds `len` values of `T`, and no phase is running.
            let column = unsafe { std::slice::from_raw_parts(column.0.cast::<T>().as_ptr(), len as usize) };
            // Cloning over old values lets components that own memory reuse it.
            let (over, beyond) = column.split_at(column.len().min(copy.len() - filled));
            copy[filled..filled + over.len()].clone_from_slice(over);
            copy.extend_from_slice(beyond);
            filled += column.len();
        }
        copy.truncate(filled);
        let mut rest = copy.as_slice();
        for (cell, _, len) in columns {
            let (column, after) = rest.split_at(len as usize);
            self.before[cell] = Some(Pointer(NonNull::from(column).cast()));
            rest = after;
        }
    }
}

/// The world during a phase: its structure is fixed and its values change.
#[derive(Clone, Copy)]
pub struct View<'a> {
    world: &'a World,
    tables: &'a Tables,
}

impl<'a> View<'a> {
    pub fn archetype_count(self) -> u32 {
        self.tables.shapes.len() as u32
    }

    #[inline]
    pub fn locate(self, entity: Entity) -> Option<Row> {
        Row::of(self.world, entity)
    }

    /// An archetype's columns as they are now.
    #[inline]
    pub fn live(self, archetype: u32) -> Table<'a> {
        self.table(&self.tables.live, archetype)
    }

    /// An archetype's columns as they were when the phase began. They are for reading only.
    #[inline]
    pub fn before(self, archetype: u32) -> Table<'a> {
        self.table(&self.tables.before, archetype)
    }

    #[inline]
    fn table(self, cells: &'a [Option<Pointer>], archetype: u32) -> Table<'a> {
        let (index, width) = (archetype as usize, self.tables.width);
        Table {
            world: self.world,
            shape: &self.tables.shapes[index],
            columns: &cells[index * width..][..width],
        }
    }

    /// A resource, as a column of one row.
    #[inline]
    pub fn resource<T>(self, resource: ResourceId) -> Option<Column<'a, T>> {
        self.tables.resources[resource.index()].map(|pointer| Column::new(pointer, 1))
    }

    pub fn read_resource(self, resource: ResourceId, place: &Place) -> Option<Datum> {
        // SAFETY: `place` lies in this resource's type (promise 3), which only serial calls write (promise 1).
        self.tables.resources[resource.index()].map(|pointer| unsafe { place.read(pointer, 0) })
    }

    pub fn write_resource(self, resource: ResourceId, place: &Place, value: Datum) {
        if let Some(pointer) = self.tables.resources[resource.index()] {
            // SAFETY: as for reading; a call with such a field is serial and holds no reference to it.
            unsafe { place.write(pointer, 0, value) }
        }
    }
}

/// One archetype's columns.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    world: &'a World,
    shape: &'a Shape,
    columns: &'a [Option<Pointer>],
}

impl<'a> Table<'a> {
    pub fn len(self) -> u32 {
        self.shape.len
    }

    #[inline]
    pub fn has(self, component: ComponentId) -> bool {
        self.columns[component.index()].is_some()
    }

    #[inline]
    pub fn column<T>(self, component: ComponentId) -> Option<Column<'a, T>> {
        self.columns[component.index()].map(|pointer| Column::new(pointer, self.shape.len))
    }

    /// The addresses of some rows of a column whose values are `size` bytes long.
    pub fn addresses(self, component: ComponentId, size: usize, rows: Range<u32>) -> Option<Range<usize>> {
        let first = self.columns[component.index()]?.0.addr().get();
        let address = |row: u32| first + row.min(self.shape.len) as usize * size;
        Some(address(rows.start)..address(rows.end))
    }

    #[inline]
    pub fn entity(self, row: u32) -> Entity {
        let ids = self.shape.ids.filter(|_| row < self.shape.len).expect("the row is in the archetype");
        // SAFETY: the id is in one of the world's archetypes, so its entity is alive.
        unsafe { self.world.find_entity_from_id(*Column::<u32>::new(ids, self.shape.len).get(row)) }
    }

    #[inline(always)]
    pub fn read(self, component: ComponentId, place: &Place, row: u32) -> Option<Datum> {
        let column = self.columns[component.index()].filter(|_| row < self.shape.len)?;
        // SAFETY: the row exists, `place` lies in this component's type (promise 3), and nothing else is
        // writing it (promises 1 and 2).
        Some(unsafe { place.read(column, row) })
    }

    #[inline]
    pub fn write(self, component: ComponentId, place: &Place, row: u32, value: Datum) {
        if let Some(column) = self.columns[component.index()].filter(|_| row < self.shape.len) {
            // SAFETY: as for reading, and nothing else is reading it either.
            unsafe { place.write(column, row, value) }
        }
    }
}

/// One component of one archetype.
pub struct Column<'a, T> {
    first: NonNull<T>,
    len: u32,
    view: PhantomData<&'a ()>,
}

impl<T> Clone for Column<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Column<'_, T> {}

impl<'a, T> Column<'a, T> {
    #[inline(always)]
    fn new(pointer: Pointer, len: u32) -> Self {
        Self { first: pointer.0.cast(), len, view: PhantomData }
    }

    #[inline(always)]
    pub fn get(self, row: impl RowIndex) -> &'a T {
        debug_assert!(row.index() < self.len as usize, "the row is in the column");
        // SAFETY: rows come from this view's archetype, and nothing is writing this one (promises 1 and 2).
        unsafe { self.first.add(row.index()).as_ref() }
    }

    #[inline(always)]
    pub fn get_mut(self, row: impl RowIndex) -> &'a mut T {
        debug_assert!(row.index() < self.len as usize, "the row is in the column");
        // SAFETY: rows come from this view's archetype, and nothing else is using this one (promises 1 and 2).
        unsafe { self.first.add(row.index()).as_mut() }
    }
}

/// Kernels count rows in `usize`, so that the optimiser sees no wrapping; everything else uses `u32`.
pub trait RowIndex: Copy {
    fn index(self) -> usize;
}

impl RowIndex for u32 {
    #[inline(always)]
    fn index(self) -> usize {
        self as usize
    }
}

impl RowIndex for usize {
    #[inline(always)]
    fn index(self) -> usize {
        self
    }
}
