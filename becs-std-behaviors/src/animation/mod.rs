//! Choosing a sprite's frame, and the weights of a blend.

pub mod blend;
pub mod frames;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    frames::register(registry)?;
    blend::register(registry)
}
