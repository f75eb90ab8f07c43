//! Asking the host for a sound.

use becs_core::{Emit, Error, Fields, MemberDocs, Recipient, Registry, Symbol, Value, Values};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;

/// The event `sound`, which the host drains and plays. Its sender is where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[non_exhaustive]
pub struct Sound {
    /// One of the scene's `Sounds`, or any other that the host knows.
    pub name: Symbol,
    /// 1 is as recorded.
    pub volume: f32,
    /// 1 is as recorded, and 2 an octave higher.
    pub pitch: f32,
}

impl Sound {
    /// The sound of this name, as it was recorded.
    pub fn new(name: impl Into<Symbol>) -> Self {
        Self { name: name.into(), volume: 1.0, pitch: 1.0 }
    }
}

arguments! {
    /// Arguments of `sound`.
    struct PlaySound as SoundCall {
        /// One of the scene's `Sounds`, or any other that the host knows.
        name: Symbol,
        /// 1 is as recorded.
        volume: Value = 1.0.into(),
        /// 1 is as recorded, and 2 an octave higher.
        pitch: Value = 1.0.into(),
    }
}

/// Sends the host a [`Sound`].
fn sound(values: Values, args: &PlaySound, mut sounds: Emit<Sound>) {
    let (volume, pitch) = (values.number(&args.volume), values.number(&args.pitch));
    sounds.send(Recipient::Host, Sound { name: args.name, volume, pitch });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Sound>("sound")?.doc("A sound for the host to play").member_docs();
    registry.behavior("sound", sound)?.describe("Asks the host to play a sound").check(|args| {
        check::number("volume", &args.volume, check::not_negative)?;
        check::number("pitch", &args.pitch, check::positive)
    });
    Ok(())
}
