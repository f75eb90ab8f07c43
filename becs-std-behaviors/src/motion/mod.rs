//! Moving things: forces, turning, sliding, swaying, and bouncing in a box.

pub mod afoot;
pub mod bounce;
pub mod forces;
pub mod pace;
pub mod placing;
pub mod turning;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    forces::register(registry)?;
    pace::register(registry)?;
    turning::register(registry)?;
    placing::register(registry)?;
    registry.yielding("std", afoot::register)?;
    bounce::register(registry)
}
