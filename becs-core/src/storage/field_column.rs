//! One field of one archetype, resolved so far that a loop reads it with a single load.

use hecs::Entity;

use super::{FieldLayout, Pointer, Repr};

#[derive(Clone, Copy)]
pub struct FieldColumn {
    /// The field in the first row.
    first: *const u8,
    stride: usize,
    holds: Holds,
}

/// The kinds that most fields are of.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Number,
    Entity,
    OptionalEntity,
    Other,
}

impl FieldColumn {
    #[inline]
    pub(super) fn new(column: Pointer, layout: &FieldLayout) -> Self {
        let (repr, stride) = layout.repr_and_stride();
        let holds = match repr {
            Repr::F32 => Holds::Number,
            Repr::Entity => Holds::Entity,
            Repr::OptionalEntity => Holds::OptionalEntity,
            _ => Holds::Other,
        };
        Self { first: column.0.as_ptr().wrapping_add(layout.bytes().start), stride, holds }
    }

    #[inline(always)]
    fn address(self, row: usize) -> *const u8 {
        self.first.wrapping_add(row * self.stride)
    }

    #[inline(always)]
    pub fn prefetch(self, row: usize) {
        super::prefetch(self.address(row).addr());
    }

    /// Its value, if it is an `f32`.
    ///
    /// # Safety
    ///
    /// The view that it came from must still be there and have this row, and nothing may be writing the value.
    #[inline(always)]
    pub unsafe fn number(self, row: usize) -> Option<f32> {
        // SAFETY: the caller vouches for the value, and `Fields` for the offset and representation.
        (self.holds == Holds::Number).then(|| unsafe { self.address(row).cast::<f32>().read_unaligned() })
    }

    /// Its value, if it is an entity or an option of one.
    ///
    /// # Safety
    ///
    /// As for [`number`](Self::number).
    #[inline(always)]
    pub unsafe fn entity(self, row: usize) -> Option<Option<Entity>> {
        // SAFETY: as above.
        unsafe {
            match self.holds {
                Holds::Entity => Some(Some(self.address(row).cast::<Entity>().read_unaligned())),
                Holds::OptionalEntity => Some(self.address(row).cast::<Option<Entity>>().read_unaligned()),
                Holds::Number | Holds::Other => None,
            }
        }
    }
}
