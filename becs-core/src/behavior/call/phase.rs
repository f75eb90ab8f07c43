//! The stages of the tick.

use std::fmt;

/// A stage of the tick, or drawing. It prints as maps spell it.
// Its number keys random streams, in three bits, so those that are here keep theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Devices and intents become actions.
    Input,
    /// Nodes are entered and exited.
    Decide,
    /// `update` calls run.
    Update,
    /// `late_update` calls run.
    LateUpdate,
    /// Queued changes to the world's structure take effect.
    Commit,
    /// `draw` calls run, outside the tick.
    Draw,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Input => "input",
            Self::Decide => "decide",
            Self::Update => "update",
            Self::LateUpdate => "late_update",
            Self::Commit => "commit",
            Self::Draw => "draw",
        })
    }
}
