//! Resources as parameters.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use hecs::Component;

use super::Param;
use crate::base::ids::ResourceId;
use crate::behavior::call::{Access, CallContext, JobContext, Signature, Skip};
use crate::behavior::types::Types;
use crate::storage::Column;

/// Reads a resource.
pub struct Res<'a, T>(&'a T);

/// Changes a resource. The call runs after the phase's other calls, in order of the calling entity.
pub struct ResMut<'a, T>(&'a mut T);

impl<T> DerefMut for ResMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

macro_rules! params {
    ($($name:ident $write:literal $get:ident),*) => {$(
        impl<T> Deref for $name<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: Component> Param for $name<'_, T> {
            type Item<'a> = $name<'a, T>;
            type Args = ();
            type State = ResourceId;
            type Fetch<'a> = Column<'a, T>;
            const PLAIN: bool = !$write;

            fn declare(types: &mut Types, signature: &mut Signature) -> ResourceId {
                let id = types.mention_resource::<T>();
                signature.resources.push(Access { id, write: $write, required: !signature.optional });
                id
            }

            #[inline(always)]
            fn fetch<'a>(id: ResourceId, job: &'a JobContext<'a>) -> Result<Column<'a, T>, Skip> {
                job.batch.frame.view.resource(id).ok_or(Skip::MissingResource)
            }

            #[inline(always)]
            unsafe fn get<'a, A: Any>(
                resource: Self::Fetch<'a>,
                _: &'a A,
                _: CallContext<'a>,
            ) -> Result<Self::Item<'a>, Skip> {
                // SAFETY: only serial calls write a resource, and none borrows one twice (promises 1 and 2).
                Ok($name(unsafe { resource.$get(0) }))
            }
        }
    )*};
}

params!(Res false get, ResMut true get_mut);
