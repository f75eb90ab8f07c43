//! A character controller, as small behaviors that turn actions into a velocity.
//!
//! They read the entity's `Controller`, so a player and an AI drive the same map. Which of them runs when is
//! the map's business, and `gravity`, `integrate` and the colliders do the rest.

pub mod buffer;
pub mod intents;
pub mod jumping;
pub mod modifiers;
pub mod moving;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    modifiers::register(registry)?;
    moving::register(registry)?;
    jumping::register(registry)?;
    registry.yielding("std", buffer::register)?;
    intents::register(registry)
}
