//! Asking the host for a sound.

use becs_core::{Emit, Fields, Recipient, Registry, RegistryError, Symbol, Value, Values};
use serde::{Deserialize, Serialize};

use super::Sounds;
use crate::check;

/// The event `sound`, which the host drains and plays. Its sender is where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Sound {
    /// Which sound.
    pub name: Symbol,
    /// 1 is as recorded.
    pub volume: f32,
    /// 1 is as recorded, and 2 an octave higher.
    pub pitch: f32,
}

/// Arguments of [`sound`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlaySound {
    /// Which sound.
    pub name: Symbol,
    /// 1 by default.
    #[serde(default = "as_recorded")]
    pub volume: Value,
    /// 1 by default.
    #[serde(default = "as_recorded")]
    pub pitch: Value,
}

fn as_recorded() -> Value {
    1.0.into()
}

/// Sends the host a [`Sound`].
pub fn sound(values: Values, args: &PlaySound, mut sounds: Emit<Sound>) {
    let (volume, pitch) = (values.number(&args.volume), values.number(&args.pitch));
    sounds.send(Recipient::Host, Sound { name: args.name, volume, pitch });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.resource::<Sounds>("Sounds")?.doc("Sound effects by name, each a wave and a few notes");
    registry.event::<Sound>("sound")?.doc("A sound for the host to play");
    registry.behavior("sound", sound)?.doc("Asks the host to play a sound").check(|args| {
        check::number("volume", &args.volume, check::not_negative)?;
        check::number("pitch", &args.pitch, check::positive)
    });
    Ok(())
}
