//! What storage knows of a component's type.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;

use hecs::{Archetype, ColumnBatchType, Component, TypeInfo};

use super::{ColumnCopy, Pointer};

type ReadColumn<'r> = &'r mut dyn FnMut(AnySlice<'_>);

#[derive(Clone, Copy)]
pub struct StoredType {
    id: TypeId,
    size: usize,
    owns_memory: bool,
    info: fn() -> TypeInfo,
    column: fn(&Archetype) -> Option<Pointer>,
    borrow: fn(&Archetype, ReadColumn<'_>),
    new_copy: Option<fn() -> Box<dyn ColumnCopy>>,
}

impl StoredType {
    pub const fn of<T: Component>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            size: size_of::<T>(),
            owns_memory: std::mem::needs_drop::<T>(),
            info: TypeInfo::of::<T>,
            column: column_of::<T>,
            borrow: borrow::<T>,
            new_copy: None,
        }
    }

    pub const fn cloneable<T: Component + Clone>() -> Self {
        Self { new_copy: Some(new_copy::<T>), ..Self::of::<T>() }
    }

    pub fn id(&self) -> TypeId {
        self.id
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn owns_memory(&self) -> bool {
        self.owns_memory
    }

    pub fn is_cloneable(&self) -> bool {
        self.new_copy.is_some()
    }

    /// Gives a batch a column of this type.
    pub fn declare(&self, batch: &mut ColumnBatchType) {
        batch.add_dynamic((self.info)());
    }

    /// An empty copy of a column, if the type can be cloned.
    pub fn new_copy(&self) -> Option<Box<dyn ColumnCopy>> {
        self.new_copy.map(|new| new())
    }

    /// Reads an archetype's column of this type, if it has one.
    pub fn read<R>(&self, archetype: &Archetype, read: impl FnOnce(AnySlice<'_>) -> R) -> Option<R> {
        let (mut read, mut result) = (Some(read), None);
        (self.borrow)(archetype, &mut |column| result = read.take().map(|read| read(column)));
        result
    }

    /// It is good until the world is next used.
    pub(super) fn column(&self, archetype: &Archetype) -> Option<Pointer> {
        (self.column)(archetype)
    }

    /// # Safety
    ///
    /// `column` must hold values of this type in these rows, and nothing may write them during `'a`.
    pub(super) unsafe fn slice<'a>(&self, column: Pointer, first: u32, len: u32) -> AnySlice<'a> {
        // SAFETY: the rows are in the column.
        let first = unsafe { column.0.add(first as usize * self.size) };
        AnySlice { id: self.id, first, len: len as usize, size: self.size(), values: PhantomData }
    }
}

fn column_of<T: Component>(archetype: &Archetype) -> Option<Pointer> {
    Some(Pointer(NonNull::from(&mut *archetype.get::<&mut T>()?).cast()))
}

fn borrow<T: Component>(archetype: &Archetype, read: ReadColumn<'_>) {
    if let Some(column) = archetype.get::<&T>() {
        read(AnySlice::new(&column));
    }
}

fn new_copy<T: Component + Clone>() -> Box<dyn ColumnCopy> {
    Box::new(Vec::<T>::new())
}

/// A `&[T]` that knows its `T`.
#[derive(Clone, Copy)]
pub struct AnySlice<'a> {
    id: TypeId,
    first: NonNull<u8>,
    len: usize,
    /// Of one value.
    size: usize,
    values: PhantomData<&'a ()>,
}

impl<'a> AnySlice<'a> {
    pub fn new<T: 'static>(values: &'a [T]) -> Self {
        Self {
            id: TypeId::of::<T>(),
            first: NonNull::from(values).cast(),
            len: values.len(),
            size: size_of::<T>(),
            values: PhantomData,
        }
    }

    pub(super) fn first(self) -> Pointer {
        Pointer(self.first)
    }

    pub fn len(self) -> usize {
        self.len
    }

    /// # Panics
    ///
    /// If it holds another type.
    pub fn typed<T: 'static>(self) -> &'a [T] {
        self.expect(TypeId::of::<T>());
        // SAFETY: it was made from such a slice.
        unsafe { std::slice::from_raw_parts(self.first.cast().as_ptr(), self.len) }
    }

    /// Where one value is.
    #[inline(always)]
    pub fn address(self, index: usize) -> Pointer {
        assert!(index < self.len, "the slice has the value");
        // SAFETY: just checked.
        Pointer(unsafe { self.first.add(index * self.size) })
    }

    #[inline]
    pub fn expect(&self, id: TypeId) {
        assert!(self.id == id, "a column is read as its own type");
    }
}
