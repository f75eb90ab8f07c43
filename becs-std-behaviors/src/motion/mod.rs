//! Moving things: forces, turning, sliding, swaying, and bouncing in a box.

mod bounce;
mod forces;
mod paths;
mod turning;

use becs_core::{Registry, RegistryError};

pub use self::bounce::*;
pub use self::forces::*;
pub use self::paths::*;
pub use self::turning::*;

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    forces::register(registry)?;
    turning::register(registry)?;
    paths::register(registry)?;
    bounce::register(registry)
}
