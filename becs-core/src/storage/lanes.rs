//! One number of many rows, between a column and a dense array.

use super::{FieldLayout, Pointer, Repr};

/// A number that a field can be stored as.
///
/// # Safety
///
/// `is_in` must be true only if a `Self` lies at that lane, and any `Self` may.
pub unsafe trait Lane: Copy {
    fn is_in(repr: &Repr, lane: u8) -> bool;
}

// SAFETY: a vector is consecutive `f32`s.
unsafe impl Lane for f32 {
    #[inline]
    fn is_in(repr: &Repr, lane: u8) -> bool {
        matches!(repr, Repr::F32 if lane == 0) || matches!(repr, Repr::Vector(lanes) if lane < *lanes)
    }
}

// SAFETY: the representation names this type.
unsafe impl Lane for f64 {
    #[inline]
    fn is_in(repr: &Repr, lane: u8) -> bool {
        matches!(repr, Repr::F64) && lane == 0
    }
}

// SAFETY: likewise.
unsafe impl Lane for i64 {
    #[inline]
    fn is_in(repr: &Repr, lane: u8) -> bool {
        matches!(repr, Repr::Int { bytes: 8, signed: true }) && lane == 0
    }
}

/// What a stored `T` can be held as.
pub trait Converts<T>: Copy {
    fn loaded(value: T) -> Self;
    fn stored(self) -> T;
}

impl<T: Lane> Converts<T> for T {
    #[inline(always)]
    fn loaded(value: T) -> Self {
        value
    }

    #[inline(always)]
    fn stored(self) -> T {
        self
    }
}

impl Converts<f32> for f64 {
    #[inline(always)]
    fn loaded(value: f32) -> Self {
        value.into()
    }

    #[inline(always)]
    fn stored(self) -> f32 {
        self as f32
    }
}

impl Converts<f64> for f32 {
    #[inline(always)]
    fn loaded(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn stored(self) -> f64 {
        self.into()
    }
}

/// One lane of one field, on consecutive rows or at some offsets from a row.
pub struct LaneRows<'a, T> {
    first: *mut T,
    stride: usize,
    offsets: Option<&'a [u16]>,
}

/// Runs `$body` with the common strides as constants, which spares a register and lets the compiler unroll.
macro_rules! with_stride {
    ($stride:expr, |$known:ident| $body:expr) => { with_stride!($stride, |$known| $body, 4 8 12 16 32) };
    ($stride:expr, |$known:ident| $body:expr, $($common:literal)*) => {
        match $stride {
            $($common => { let $known = $common; $body })*
            $known => $body,
        }
    };
}

impl<'a, T: Lane> LaneRows<'a, T> {
    /// `None` unless the lane is a `T`.
    #[inline]
    pub(super) fn new(
        column: Pointer,
        layout: &FieldLayout,
        lane: u8,
        base: u32,
        offsets: Option<&'a [u16]>,
    ) -> Option<Self> {
        let (stride, offset) = layout.lane::<T>(lane)?;
        Some(Self {
            first: column.0.as_ptr().wrapping_add(base as usize * stride + offset).cast(),
            stride,
            offsets,
        })
    }

    /// # Safety
    ///
    /// The column must be of the field's type and have all the rows, and nothing may be writing them.
    #[inline(always)]
    pub unsafe fn gather(self, out: &mut [impl Converts<T>]) {
        // SAFETY: the caller vouches for it.
        let read = |bytes: usize| Converts::loaded(unsafe { self.first.byte_add(bytes).read_unaligned() });
        match self.offsets {
            Some(offsets) => out
                .iter_mut()
                .zip(offsets)
                .for_each(|(out, &row)| *out = read(usize::from(row) * self.stride)),
            None => with_stride!(self.stride, |stride| for (row, out) in out.iter_mut().enumerate() {
                *out = read(row * stride);
            }),
        }
    }

    /// # Safety
    ///
    /// As for `gather`; nothing may be reading them either, and the column must be a live one.
    #[inline(always)]
    pub unsafe fn scatter<V: Converts<T>>(self, values: &[V], mask: Option<&[bool]>) {
        // SAFETY: the caller vouches for it.
        let write =
            |bytes: usize, value: V| unsafe { self.first.byte_add(bytes).write_unaligned(value.stored()) };
        let rows = values.iter().copied().enumerate();
        if self.offsets.is_none() && mask.is_none() {
            return with_stride!(self.stride, |stride| rows
                .for_each(|(row, value)| write(row * stride, value)));
        }
        for (row, value) in rows.filter(|&(row, _)| mask.is_none_or(|mask| mask[row])) {
            write(self.offsets.map_or(row, |offsets| offsets[row].into()) * self.stride, value);
        }
    }
}
