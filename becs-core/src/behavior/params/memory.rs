//! State that belongs to one call on one entity.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::Param;
use crate::base::digest::{Checksum, Digest};
use crate::behavior::call::{CallContext, JobContext, MemoryType, Signature, Skip};
use crate::behavior::types::{Args, Types};
use crate::storage::{AHEAD, Bytes, PackedColumn, Unaligned};

/// A value for this entity and this call, made by `Default` when the node is entered.
///
/// It is part of the world hash and of saves. It must be `Copy`: what owns memory belongs in a component.
/// In `enter` and `exit`, which run once, it is always fresh.
pub struct Memory<'a, T: Copy + Send> {
    value: T,
    home: Option<Unaligned<T>>,
    records: PhantomData<&'a ()>,
}

impl<T: Copy + Send> Deref for Memory<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Copy + Send> DerefMut for Memory<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

// Records are packed, so the call works on an aligned copy.
impl<T: Copy + Send> Drop for Memory<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            // SAFETY: the call is still running, and this is its memory (promises 1 and 3).
            unsafe { home.write(self.value) }
        }
    }
}

impl<T: Args + Copy + Default> Param for Memory<'_, T> {
    type Item<'a> = Memory<'a, T>;
    type Args = ();
    type State = ();
    /// Each call's place in the records, and those.
    type Fetch<'a> = (&'a [usize], Bytes<'a>);

    fn declare(_: &mut Types, signature: &mut Signature) {
        let mut fresh = PackedColumn::new::<T>();
        fresh.push(T::default());
        signature.keep(MemoryType {
            fresh,
            digest: |column| Digest::of(&column.get::<T>(0)),
            checksum: |column, places, sums| {
                for (row, &(at, weight)) in (0..).zip(places) {
                    sums[at] =
                        sums[at].wrapping_add(Checksum::of(&column.get::<T>(row)).wrapping_mul(weight));
                }
            },
            #[cfg(feature = "formats")]
            storage: crate::behavior::types::CellStorage::of::<T>(),
        });
    }

    #[inline(always)]
    fn fetch<'a>((): (), job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
        Ok((job.batch.inputs.memory, job.batch.records))
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (places, records): Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        places
            .get(call.position + AHEAD)
            .inspect(|&&at| [at, at + size_of::<T>()].into_iter().for_each(|at| records.prefetch(at)));
        let home = places.get(call.position).map(|&at| records.value_at(at));
        // SAFETY: the engine put a `T` there when the node was entered (promise 3).
        let value = home.as_ref().map_or_else(T::default, |home| unsafe { home.read() });
        Ok(Memory { value, home, records: PhantomData })
    }
}
