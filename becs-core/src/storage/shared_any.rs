//! A shared value of any type, whose type can be checked without a call.

use std::any::{Any, TypeId};
use std::ptr::NonNull;
use std::sync::Arc;

use super::Pointer;

/// An `Arc<dyn Any>` asks its vtable for the type, which takes as long as a small job.
#[derive(Clone)]
pub struct SharedAny {
    type_id: TypeId,
    value: Pointer,
    owner: Arc<dyn Any + Send + Sync>,
}

impl SharedAny {
    pub fn new(owner: Arc<dyn Any + Send + Sync>) -> Self {
        let value: &dyn Any = &*owner;
        Self { type_id: value.type_id(), value: Pointer(NonNull::from(value).cast()), owner }
    }

    pub fn as_any(&self) -> &dyn Any {
        &*self.owner
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        super::prefetch(self.value.0.addr().get());
    }

    #[inline(always)]
    pub fn get<T: Any>(&self) -> Option<&T> {
        // SAFETY: the value is a `T`, and lives as long as its owner.
        (self.type_id == TypeId::of::<T>()).then(|| unsafe { self.value.0.cast().as_ref() })
    }
}
