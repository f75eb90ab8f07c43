//! What any map needs: fields, time, chance, spawning, and control of nodes and maps.

pub mod control;
pub mod fields;
pub mod flow;
pub mod relations;
pub mod spawning;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    fields::register(registry)?;
    flow::register(registry)?;
    spawning::register(registry)?;
    registry.yielding("std", relations::register)?;
    control::register(registry)
}
