//! What any map needs: fields, time, chance, spawning, sound, and control of nodes and maps.

mod control;
mod fields;
mod flow;
mod sound;
mod spawning;
mod synth;

use becs_core::{Registry, RegistryError};

pub use self::control::*;
pub use self::fields::*;
pub use self::flow::*;
pub use self::sound::*;
pub use self::spawning::*;
pub use self::synth::{Effect, Sounds};

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    fields::register(registry)?;
    flow::register(registry)?;
    spawning::register(registry)?;
    sound::register(registry)?;
    control::register(registry)
}
