//! Copies of a call's arguments, one for each row, to write computed members in.

use std::any::{Any, TypeId};
use std::ptr::NonNull;

use super::{AnySlice, Datum, FieldLayout, Pointer};

pub struct ArgumentCopies {
    type_id: TypeId,
    values: Box<dyn Copies>,
    /// It is into `values`.
    first: Pointer,
    len: usize,
}

trait Copies: Send + Sync {
    /// Returns the address of the first.
    fn grow(&mut self, original: &dyn Any, len: usize) -> Pointer;
    fn all(&self) -> AnySlice<'_>;
    fn get(&self, row: usize) -> &dyn Any;
}

impl<T: Any + Clone + Send + Sync> Copies for Vec<T> {
    fn grow(&mut self, original: &dyn Any, len: usize) -> Pointer {
        while self.len() < len {
            self.push(crate::data::typed::<T>(original).clone());
        }
        Pointer(NonNull::new(self.as_mut_ptr().cast()).expect("a vector has an address"))
    }

    fn all(&self) -> AnySlice<'_> {
        AnySlice::new(self)
    }

    fn get(&self, row: usize) -> &dyn Any {
        &self[row]
    }
}

impl ArgumentCopies {
    pub fn new<T: Any + Clone + Send + Sync>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            values: Box::new(Vec::<T>::new()),
            first: Pointer(NonNull::dangling()),
            len: 0,
        }
    }

    /// Sees that there are so many at least.
    #[inline]
    pub fn fit(&mut self, original: &dyn Any, len: usize) {
        if self.len < len {
            // A `Clone` may panic after the vector has moved.
            self.len = 0;
            (self.first, self.len) = (self.values.grow(original, len), len);
        }
    }

    #[inline]
    pub fn write(&mut self, field: &FieldLayout, row: usize, value: Datum) {
        assert!(field.owner() == self.type_id && row < self.len, "a field is written in its own type");
        // SAFETY: just checked, and they are borrowed uniquely.
        unsafe { field.write(self.first, row as u32, value) }
    }

    pub fn all(&self) -> AnySlice<'_> {
        self.values.all()
    }

    #[inline]
    pub fn get(&self, row: usize) -> &dyn Any {
        self.values.get(row)
    }
}
