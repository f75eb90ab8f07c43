//! Vectors that are lent for a moment, so that code that recurses allocates nothing in a steady tick.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

const FIRST_CAPACITY: usize = 1024;

pub struct Pool<T>(RefCell<Vec<Vec<T>>>);

/// It goes back to its pool when it is dropped.
pub struct Pooled<'a, T> {
    vector: Vec<T>,
    pool: &'a Pool<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Pool<T> {
    #[inline]
    pub fn take(&self) -> Pooled<'_, T> {
        let vector = self.0.borrow_mut().pop().unwrap_or_else(|| Vec::with_capacity(FIRST_CAPACITY));
        Pooled { vector, pool: self }
    }

    #[inline]
    pub fn filled(&self, values: impl IntoIterator<Item = T>) -> Pooled<'_, T> {
        let mut vector = self.take();
        vector.extend(values);
        vector
    }

    #[inline]
    pub fn copied(&self, values: &[T]) -> Pooled<'_, T>
    where
        T: Copy,
    {
        let mut vector = self.take();
        vector.extend_from_slice(values);
        vector
    }

    /// Takes what a vector holds, and leaves it empty.
    #[inline]
    pub fn drained(&self, source: &mut Vec<T>) -> Pooled<'_, T> {
        let mut vector = self.take();
        std::mem::swap(&mut *vector, source);
        vector
    }
}

impl<T> Deref for Pooled<'_, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.vector
    }
}

impl<T> DerefMut for Pooled<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.vector
    }
}

impl<T> Drop for Pooled<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.vector.clear();
        self.pool.0.borrow_mut().push(std::mem::take(&mut self.vector));
    }
}
