//! The world as columns that threads can share.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use hecs::Entity;

use super::{AnySlice, ArchetypeInfo, Datum, FieldColumn, FieldLayout, Locator, Pointer, Row, Tables};
use super::{Lane, LaneRows};
use crate::base::ids::{ComponentId, ResourceId};

/// The world during a phase: its structure is fixed and its values change.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// They are fresh, and their store stays borrowed for as long as they do.
    pub(super) tables: &'a Tables,
}

impl<'a> View<'a> {
    pub fn archetype_count(self) -> u32 {
        self.tables.archetypes.len() as u32
    }

    #[inline(always)]
    pub fn locate(self, entity: Entity) -> Option<Row> {
        self.column_index(true).find(entity).map(|(row, _)| row)
    }

    /// An archetype's columns as they are now.
    #[inline(always)]
    pub fn live(self, archetype: u32) -> ArchetypeView<'a> {
        self.column_index(true).table(archetype)
    }

    /// An archetype's columns as they were when the phase began. They are for reading only.
    #[inline(always)]
    pub fn before(self, archetype: u32) -> ArchetypeView<'a> {
        self.column_index(false).table(archetype)
    }

    /// Every archetype, as [`live`](Self::live) or as [`before`](Self::before) gives it.
    #[inline(always)]
    pub fn column_index(self, is_live: bool) -> ColumnIndex<'a> {
        let Tables { locator, archetypes, live, before, types, .. } = self.tables;
        ColumnIndex { locator, archetypes, cells: if is_live { live } else { before }, width: types.len() }
    }

    /// Some rows of a column, whatever its type.
    ///
    /// # Safety
    ///
    /// Nothing may write those rows during `'a`.
    pub unsafe fn slice(
        self,
        first: Row,
        len: u32,
        component: ComponentId,
        is_live: bool,
    ) -> Option<AnySlice<'a>> {
        let table = self.column_index(is_live).table(first.archetype);
        assert!(
            u64::from(first.index) + u64::from(len) <= table.len().into(),
            "the rows are in the archetype"
        );
        let column = table.columns[component.index()]?;
        // SAFETY: the column was found through this very type, and has the rows.
        Some(unsafe { self.tables.types[component.index()].slice(column, first.index, len) })
    }

    #[inline]
    pub fn has_resource(self, resource: ResourceId) -> bool {
        self.tables.resources[resource.index()].1.is_some()
    }

    #[inline]
    fn resource_of_type(self, resource: ResourceId, type_id: TypeId) -> Option<Pointer> {
        let (known, pointer) = &self.tables.resources[resource.index()];
        debug_assert!(*known == type_id, "a resource is used as its own type");
        *pointer
    }

    /// A resource, as a column of one row.
    #[inline]
    pub fn resource<T: 'static>(self, resource: ResourceId) -> Option<Column<'a, T>> {
        self.resource_of_type(resource, TypeId::of::<T>()).map(|pointer| Column::new(pointer, 1))
    }

    /// # Safety
    ///
    /// The field must be one of this resource's, and nothing may be writing that.
    pub unsafe fn read_resource(self, resource: ResourceId, layout: &FieldLayout) -> Option<Datum> {
        // SAFETY: the caller vouches for it.
        self.resource_of_type(resource, layout.owner()).map(|pointer| unsafe { layout.read(pointer, 0) })
    }

    /// # Safety
    ///
    /// As for reading, and nothing may be reading it either.
    pub unsafe fn write_resource(self, resource: ResourceId, layout: &FieldLayout, value: Datum) {
        if let Some(pointer) = self.resource_of_type(resource, layout.owner()) {
            // SAFETY: the caller vouches for it.
            unsafe { layout.write(pointer, 0, value) }
        }
    }
}

/// What it takes to get from an entity to its columns, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct ColumnIndex<'a> {
    locator: &'a Locator,
    archetypes: &'a [ArchetypeInfo],
    /// `width` for each archetype.
    cells: &'a [Option<Pointer>],
    width: usize,
}

impl<'a> ColumnIndex<'a> {
    #[inline(always)]
    fn table(self, archetype: u32) -> ArchetypeView<'a> {
        assert!((archetype as usize) < self.archetypes.len(), "the archetype is in the world");
        // SAFETY: just checked.
        unsafe { self.known_table(archetype as usize) }
    }

    /// # Safety
    ///
    /// The world must have this archetype.
    #[inline(always)]
    unsafe fn known_table(self, archetype: usize) -> ArchetypeView<'a> {
        let Self { archetypes, cells, width, .. } = self;
        // SAFETY: each archetype has its info, and its row of cells.
        unsafe {
            let columns = cells.get_unchecked(archetype * width..).get_unchecked(..width);
            ArchetypeView { info: archetypes.get_unchecked(archetype), columns }
        }
    }

    /// A row's archetype, unless it is [nowhere](Row::NOWHERE).
    #[inline(always)]
    pub fn table_of(self, row: Row) -> Option<ArchetypeView<'a>> {
        // SAFETY: it is checked first.
        ((row.archetype as usize) < self.archetypes.len())
            .then(|| unsafe { self.known_table(row.archetype as usize) })
    }

    #[inline(always)]
    pub fn find(self, entity: Entity) -> Option<(Row, ArchetypeView<'a>)> {
        // SAFETY: an index comes from a view, during which the world's structure is fixed.
        unsafe { self.locator.locate(entity).map(|row| (row, self.known_table(row.archetype as usize))) }
    }
}

/// One archetype's columns.
#[derive(Clone, Copy)]
pub struct ArchetypeView<'a> {
    info: &'a ArchetypeInfo,
    columns: &'a [Option<Pointer>],
}

impl<'a> ArchetypeView<'a> {
    #[inline]
    pub fn len(self) -> u32 {
        self.info.len
    }

    #[inline]
    pub fn has(self, component: ComponentId) -> bool {
        self.columns[component.index()].is_some()
    }

    #[inline(always)]
    fn column_of_type(self, component: ComponentId, type_id: TypeId) -> Option<Pointer> {
        let column = self.columns[component.index()];
        debug_assert!(
            column.is_none() || self.info.components.contains(&(component, type_id)),
            "a column is used as its own type"
        );
        column
    }

    #[inline]
    pub fn column<T: 'static>(self, component: ComponentId) -> Option<Column<'a, T>> {
        self.column_of_type(component, TypeId::of::<T>()).map(|pointer| Column::new(pointer, self.info.len))
    }

    /// The addresses of some rows of a column whose values are `size` bytes long.
    pub fn addresses(self, component: ComponentId, size: usize, rows: Range<u32>) -> Option<Range<usize>> {
        let first = self.columns[component.index()]?.0.addr().get();
        let address = |row: u32| first + row.min(self.info.len) as usize * size;
        Some(address(rows.start)..address(rows.end))
    }

    #[inline]
    pub fn entity(self, row: u32) -> Entity {
        assert!(row < self.info.len, "the row is in the archetype");
        // SAFETY: the row exists, and a table comes from a view.
        unsafe { self.info.entity_column.entity(row) }
    }

    /// The ids of its entities, by row.
    #[inline(always)]
    pub fn ids(self) -> &'a [u32] {
        // SAFETY: a table comes from a view.
        unsafe { self.info.entity_column.ids() }
    }

    #[inline(always)]
    pub fn prefetch_entity(self, row: usize) {
        self.ids().get(row).inspect(|&&id| self.info.entity_column.prefetch(id));
    }

    #[inline]
    pub fn field_column(self, component: ComponentId, layout: &FieldLayout) -> Option<FieldColumn> {
        Some(FieldColumn::new(self.column_of_type(component, layout.owner())?, layout))
    }

    /// # Safety
    ///
    /// The field must be one of this component's, and nothing may be writing the row's value.
    #[inline(always)]
    pub unsafe fn read(self, component: ComponentId, layout: &FieldLayout, row: u32) -> Option<Datum> {
        let column = self.column_of_type(component, layout.owner()).filter(|_| row < self.info.len)?;
        // SAFETY: the row exists, and the caller vouches for the rest.
        Some(unsafe { layout.read(column, row) })
    }

    /// A lane of a field, if it is there and is a `T`: from a row on, or at some offsets from it.
    #[inline]
    pub fn lane_rows<'o, T: Lane>(
        self,
        component: ComponentId,
        layout: &FieldLayout,
        lane: u8,
        base: u32,
        offsets: Option<&'o [u16]>,
    ) -> Option<LaneRows<'o, T>> {
        LaneRows::new(self.column_of_type(component, layout.owner())?, layout, lane, base, offsets)
    }

    /// A field, if it is there and is an `f32`.
    ///
    /// # Safety
    ///
    /// As for [`read`](Self::read).
    #[inline(always)]
    pub unsafe fn read_f32(self, component: ComponentId, layout: &FieldLayout, row: u32) -> Option<f32> {
        let column = self.column_of_type(component, layout.owner()).filter(|_| row < self.info.len)?;
        // SAFETY: as above.
        unsafe { layout.read_f32(column, row) }
    }

    /// # Safety
    ///
    /// As for reading; nothing may be reading the value either, and the columns must be the live ones.
    #[inline]
    pub unsafe fn write(self, component: ComponentId, layout: &FieldLayout, row: u32, value: Datum) {
        if let Some(column) = self.column_of_type(component, layout.owner()).filter(|_| row < self.info.len) {
            // SAFETY: as above.
            unsafe { layout.write(column, row, value) }
        }
    }
}

/// The address of one component of one archetype.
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
    pub fn prefetch(self, row: usize) {
        super::prefetch(self.first.as_ptr().wrapping_add(row).addr());
    }

    /// # Safety
    ///
    /// The column must be of `T` and have this row, and nothing may write its value during `'a`.
    #[inline(always)]
    pub unsafe fn get(self, row: usize) -> &'a T {
        debug_assert!(row < self.len as usize, "the row is in the column");
        // SAFETY: the caller vouches for it.
        unsafe { self.first.add(row).as_ref() }
    }

    /// # Safety
    ///
    /// As for [`get`](Self::get); nothing else may read the value either, and the column must be a live one.
    #[inline(always)]
    pub unsafe fn get_mut(self, row: usize) -> &'a mut T {
        debug_assert!(row < self.len as usize, "the row is in the column");
        // SAFETY: the caller vouches for it.
        unsafe { self.first.add(row).as_mut() }
    }

    /// # Safety
    ///
    /// The column must be of `T`, and nothing may write any of it during `'a`.
    #[inline(always)]
    pub unsafe fn values(self) -> &'a [T] {
        // SAFETY: the caller vouches for it.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.len as usize) }
    }
}
