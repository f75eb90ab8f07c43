//! Sound effects, which the host plays.
//!
//! A host that drains a `sound` event gets the effect with `Sounds::get`, and its samples with `samples(rate)`.

pub mod playing;
pub mod synth;

use becs_core::{Error, Registry};

use self::synth::Sounds;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.resource::<Sounds>("Sounds")?.doc("Sound effects by name, each a wave and a few notes");
    playing::register(registry)
}
