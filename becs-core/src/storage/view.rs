//! The world as columns that threads can share.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use hecs::Entity;

use super::{ArchetypeInfo, Datum, FieldLayout, Locator, Pointer, Row, Tables};
use crate::base::ids::{ComponentId, ResourceId};

/// The world during a phase: its structure is fixed and its values change.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// They are fresh, and the world stays borrowed for as long as they do.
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
        let Tables { locator, archetypes, live, before, width, .. } = self.tables;
        ColumnIndex { locator, archetypes, cells: if is_live { live } else { before }, width: *width }
    }

    /// A resource, as a column of one row.
    #[inline]
    pub fn resource<T>(self, resource: ResourceId) -> Option<Column<'a, T>> {
        self.tables.resources[resource.index()].map(|pointer| Column::new(pointer, 1))
    }

    pub fn read_resource(self, resource: ResourceId, layout: &FieldLayout) -> Option<Datum> {
        // SAFETY: `layout` lies in this resource's type (promise 3), which only serial calls write (promise 1).
        self.tables.resources[resource.index()].map(|pointer| unsafe { layout.read(pointer, 0) })
    }

    pub fn write_resource(self, resource: ResourceId, layout: &FieldLayout, value: Datum) {
        if let Some(pointer) = self.tables.resources[resource.index()] {
            // SAFETY: as for reading; a call with such a field is serial and holds no reference to it.
            unsafe { layout.write(pointer, 0, value) }
        }
    }
}

/// What it takes to get from an entity to its columns, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct ColumnIndex<'a> {
    locator: &'a Locator,
    archetypes: &'a [ArchetypeInfo],
    /// `width` for each shape.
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
        // SAFETY: there is a shape for each archetype, and a row of cells for each shape.
        unsafe {
            let columns = cells.get_unchecked(archetype * width..).get_unchecked(..width);
            ArchetypeView { info: archetypes.get_unchecked(archetype), columns }
        }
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

    #[inline]
    pub fn column<T>(self, component: ComponentId) -> Option<Column<'a, T>> {
        self.columns[component.index()].map(|pointer| Column::new(pointer, self.info.len))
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

    #[inline(always)]
    pub fn read(self, component: ComponentId, layout: &FieldLayout, row: u32) -> Option<Datum> {
        let column = self.columns[component.index()].filter(|_| row < self.info.len)?;
        // SAFETY: the row exists, `layout` lies in this component's type (promise 3), and nothing else is
        // writing it (promises 1 and 2).
        Some(unsafe { layout.read(column, row) })
    }

    /// A field, if it is there and is an `f32`.
    #[inline(always)]
    pub fn read_f32(self, component: ComponentId, layout: &FieldLayout, row: u32) -> Option<f32> {
        let column = self.columns[component.index()].filter(|_| row < self.info.len)?;
        // SAFETY: as for `read`.
        unsafe { layout.read_f32(column, row) }
    }

    #[inline]
    pub fn write(self, component: ComponentId, layout: &FieldLayout, row: u32, value: Datum) {
        if let Some(column) = self.columns[component.index()].filter(|_| row < self.info.len) {
            // SAFETY: as for reading, and nothing else is reading it either.
            unsafe { layout.write(column, row, value) }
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
