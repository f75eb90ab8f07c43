//! A shared value of any type, with its address at hand.

use std::any::Any;
use std::ptr::NonNull;
use std::sync::Arc;

use super::Pointer;

/// An `Arc<dyn Any>` asks its vtable where the value is, which takes as long as a small job.
#[derive(Clone)]
pub struct SharedAny {
    value: Pointer,
    owner: Arc<dyn Any + Send + Sync>,
}

impl SharedAny {
    pub fn new(owner: Arc<dyn Any + Send + Sync>) -> Self {
        let value: &dyn Any = &*owner;
        Self { value: Pointer(NonNull::from(value).cast()), owner }
    }

    pub fn as_any(&self) -> &dyn Any {
        &*self.owner
    }

    /// It is good for as long as any clone lives.
    #[inline(always)]
    pub fn address(&self) -> Pointer {
        self.value
    }
}
