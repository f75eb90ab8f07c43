//! State that belongs to one call on one entity.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use super::Param;
use crate::base::digest::Digest;
use crate::behavior::call::{CallContext, JobContext, MemoryType, Needs, Signature, Skip};
use crate::behavior::registry::Registry;
use crate::behavior::types::{Args, WordStorage};
use crate::storage::Words;

/// A value for this entity and this call, made by `Default` when the node is entered.
///
/// It is part of the world hash and of saves. It must be `Copy`: what owns memory belongs in a component.
/// In `enter` and `exit`, which run once, it is always fresh.
pub struct Memory<'a, T: Copy + Send> {
    value: T,
    home: Option<(&'a Words, usize)>,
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
        if let Some((words, at)) = self.home {
            words.bytes().write(at, self.value);
        }
    }
}

impl<T: Args + Copy + Default> Param for Memory<'_, T> {
    type Item<'a> = Memory<'a, T>;
    type Args = ();
    type State = ();
    type Fetch<'a> = ();

    fn declare(_: &mut Registry, signature: &mut Signature) {
        let fresh = Words::zeroed(Words::count::<T>());
        fresh.write(0, T::default());
        signature.needs |= Needs::MEMORY;
        let digest = |words: &Words| Digest::of(&words.read::<T>(0));
        let memory = MemoryType {
            fresh,
            digest,
            #[cfg(feature = "formats")]
            storage: WordStorage::of::<T>(),
        };
        if signature.memory.replace(memory).is_some() {
            signature.problem =
                Some("it takes two `Memory` parameters; put both values in one struct".into());
        }
    }

    #[inline(always)]
    fn fetch<'a>((): (), _: &'a JobContext<'a>) -> Result<(), Skip> {
        Ok(())
    }

    #[inline(always)]
    fn get<'a, A: Any>((): Self::Fetch<'a>, _: &'a A, call: CallContext<'a>) -> Result<Self::Item<'a>, Skip> {
        let batch = call.job_context.batch;
        let home = batch.inputs.memory.get(call.position).map(|&at| (batch.words, at));
        Ok(Memory { value: home.map_or_else(T::default, |(words, at)| words.bytes().read(at)), home })
    }
}
