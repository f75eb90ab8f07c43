//! Adding to a resource from many calls at once.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::ops::Deref;

use hecs::Component;

use super::{Param, Res};
use crate::base::ids::ResourceId;
use crate::behavior::call::{CallContext, JobContext, Signature, Skip, SumColumn};
use crate::behavior::types::Types;
use crate::storage::{Column, Resources};

/// A resource with a list of numbers that calls can [add to](AddTo) in parallel.
pub trait Totals: Component {
    /// The type of those numbers.
    type Number: Summand;

    /// The numbers.
    fn totals(&self) -> &[Self::Number];

    /// The same numbers, to change.
    fn totals_mut(&mut self) -> &mut [Self::Number];
}

/// `f32`, `f64`, or an integer of up to 64 bits. This trait is sealed.
pub trait Summand: sealed::FixedPoint {}

mod sealed {
    pub trait FixedPoint: Copy {
        /// `None` if it is not finite.
        fn to_fixed(self) -> Option<i128>;
        fn plus(self, fixed: i128) -> Self;
    }
}

macro_rules! integers {
    ($($number:ty),*) => {$(
        impl Summand for $number {}

        impl sealed::FixedPoint for $number {
            #[inline(always)]
            fn to_fixed(self) -> Option<i128> {
                Some(self.into())
            }

            #[inline]
            fn plus(self, fixed: i128) -> Self {
                fixed.saturating_add(self.into()).clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

/// A float's 1, as a whole number.
const ONE: f64 = (1_u64 << 32) as f64;
/// Below this, the processor converts by itself.
const QUICK: f64 = i64::MAX as f64;

macro_rules! floats {
    ($($number:ty),*) => {$(
        impl Summand for $number {}

        impl sealed::FixedPoint for $number {
            #[inline(always)]
            fn to_fixed(self) -> Option<i128> {
                match f64::from(self) * ONE {
                    scaled if scaled.abs() < QUICK => Some((scaled as i64).into()),
                    // It leaves room for 2³² of the largest.
                    scaled => self.is_finite().then(|| scaled.clamp(-QUICK * ONE, QUICK * ONE) as i128),
                }
            }

            #[inline]
            fn plus(self, fixed: i128) -> Self {
                let sum = i64::try_from(fixed).map_or_else(|_| fixed as f64, |fixed| fixed as f64);
                (f64::from(self) + sum / ONE) as Self
            }
        }
    )*};
}

floats!(f32, f64);

/// Adds to a resource's [`Totals`] without being queued, as it would be with [`ResMut`](crate::ResMut). It reads the
/// resource as [`Res`] does.
///
/// The amounts are summed exactly, and the sums go into the totals at the end of the phase. So the result is the same
/// in any order and on any number of threads.
///
/// Each thread keeps 16 bytes for each total.
pub struct AddTo<'a, T> {
    resource: &'a T,
    sums: &'a [Cell<i128>],
    touched: &'a [Cell<u64>],
    job: &'a JobContext<'a>,
}

impl<T: Totals> AddTo<'_, T> {
    /// Adds to one total. Integers saturate. A float counts in steps of 2⁻³², rounded toward zero, up to ±2⁶³; one that is not
    /// finite is left out and [reported](crate::Report::dropped).
    ///
    /// # Panics
    ///
    /// If there is no total at `index`.
    #[inline]
    pub fn add(&self, index: usize, amount: T::Number) {
        let (sum, bits) = (&self.sums[index], &self.touched[index / 64]);
        match sealed::FixedPoint::to_fixed(amount) {
            Some(fixed) => {
                sum.set(sum.get().wrapping_add(fixed));
                bits.set(bits.get() | 1 << (index % 64));
            }
            None => self.job.batch.outbox.borrow_mut().sums.refused += 1,
        }
    }
}

impl<T> Deref for AddTo<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.resource
    }
}

fn add_sums<T: Totals>(column: &mut SumColumn, resources: &mut Resources) -> u64 {
    let (totals, mut lost) = (resources.get_mut().map_or(&mut [][..], T::totals_mut), 0);
    column.drain(|index, sum| match totals.get_mut(index) {
        Some(total) => *total = sealed::FixedPoint::plus(*total, sum),
        None => lost += 1,
    });
    lost
}

impl<T: Totals> Param for AddTo<'_, T> {
    type Item<'a> = AddTo<'a, T>;
    type Args = ();
    type State = ResourceId;
    type Fetch<'a> = (Column<'a, T>, &'a [Cell<i128>], &'a [Cell<u64>]);

    fn declare(types: &mut Types, signature: &mut Signature) -> ResourceId {
        let id = Res::<T>::declare(types, signature);
        signature.add_to(id);
        id
    }

    #[inline]
    fn fetch<'a>(id: ResourceId, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
        let (resource, mut outbox) = (Res::<T>::fetch(id, job)?, job.batch.outbox.borrow_mut());
        // SAFETY: only serial calls write a resource, and none borrows one twice (promises 1 and 2).
        let len = unsafe { resource.get(0) }.totals().len();
        let column = outbox.sums.column(TypeId::of::<T>(), add_sums::<T>, len);
        // SAFETY: the column has so many. It is this thread's, and a function has it once, so nothing moves it during a job.
        unsafe {
            let sums = std::slice::from_raw_parts(column.sums.as_mut_ptr().cast(), len);
            Ok((
                resource,
                sums,
                std::slice::from_raw_parts(column.touched.as_mut_ptr().cast(), len.div_ceil(64)),
            ))
        }
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (resource, sums, touched): Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        // SAFETY: as for `Res`.
        Ok(AddTo { resource: unsafe { resource.get(0) }, sums, touched, job: call.job })
    }
}
