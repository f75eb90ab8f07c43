//! The game's side of 3-D models: which animations play, where the camera is, and the light. A host draws them.

pub mod animator;
pub mod morph;
pub mod playing;
pub mod posing;
pub mod view;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.yielding("std", |registry| {
        animator::register(registry)?;
        morph::register(registry)?;
        playing::register(registry)?;
        posing::register(registry)?;
        view::register(registry)
    })
}
