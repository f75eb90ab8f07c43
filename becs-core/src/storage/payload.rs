//! An event's value, whatever its type.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::SlotType;
use super::{Datum, FieldLayout, Pointer};

/// An event's value, stored inline so that sending never allocates.
#[derive(Clone, Copy)]
pub struct Payload {
    type_id: TypeId,
    words: [MaybeUninit<u64>; 6],
}

impl Payload {
    /// The most bytes that it holds.
    pub const SIZE: usize = 48;

    /// A value of a declared event, whose slot only lends it a type.
    pub fn of_words(slot: &SlotType, words: &[u64]) -> Self {
        Self {
            type_id: slot.stored.id(),
            words: std::array::from_fn(|at| MaybeUninit::new(words.get(at).copied().unwrap_or(0))),
        }
    }

    #[inline]
    pub fn write(&mut self, layout: &FieldLayout, value: Datum) {
        if self.holds(layout) {
            // SAFETY: as in `read`.
            unsafe { layout.write(Pointer(NonNull::from(&mut self.words).cast()), 0, value) }
        }
    }

    #[inline]
    fn holds(&self, layout: &FieldLayout) -> bool {
        self.type_id == layout.owner() && layout.bytes().end <= Self::SIZE
    }

    #[inline]
    pub fn new<T: Copy + Send + Sync + 'static>(value: T) -> Self {
        const {
            assert!(
                size_of::<T>() <= Self::SIZE,
                "an event is at most 48 bytes: keep the rest in a component"
            )
        };
        let mut words = [MaybeUninit::new(0); 6];
        // SAFETY: the assertion shows that it fits.
        unsafe { words.as_mut_ptr().cast::<T>().write_unaligned(value) };
        Self { type_id: TypeId::of::<T>(), words }
    }

    #[inline]
    pub fn get<T: Copy + 'static>(&self) -> Option<T> {
        // SAFETY: `new` wrote a value of this very type.
        (self.type_id == TypeId::of::<T>())
            .then(|| unsafe { self.words.as_ptr().cast::<T>().read_unaligned() })
    }

    /// The field at `layout`, if that lies in the payload's type.
    #[inline]
    pub fn read(&self, layout: &FieldLayout) -> Option<Datum> {
        let pointer = Pointer(NonNull::from(&self.words).cast());
        // SAFETY: the layout was made for the type that `new` wrote.
        self.holds(layout).then(|| unsafe { layout.read(pointer, 0) })
    }
}
