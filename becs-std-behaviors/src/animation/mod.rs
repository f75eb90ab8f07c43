//! Choosing a sprite's frame, and the weights of a blend.

mod blend;
mod frames;

use becs_core::{Registry, RegistryError};

pub use self::blend::*;
pub use self::frames::*;

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    frames::register(registry)?;
    blend::register(registry)
}
