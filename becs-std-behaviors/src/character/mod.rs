//! A character controller, as small behaviors that turn actions into a velocity.
//!
//! They read the entity's `Controller`, so a player and an AI drive the same map. Which of them runs when is
//! the map's business, and `gravity`, `integrate` and the colliders do the rest.

mod intents;
mod jumping;
mod moving;
mod pace;
mod plane;

use becs_core::{Registry, RegistryError};

pub use self::intents::*;
pub use self::jumping::*;
pub use self::moving::*;
pub use self::pace::*;
pub use self::plane::Plane;

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    pace::register(registry)?;
    moving::register(registry)?;
    jumping::register(registry)?;
    intents::register(registry)
}
