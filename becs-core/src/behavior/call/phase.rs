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

#[derive(Clone, Copy, Default)]
pub struct PhaseSet(u8);

impl PhaseSet {
    pub fn of(phases: &[Phase]) -> Self {
        Self(phases.iter().fold(0, |bits, &phase| bits | 1 << phase as u8))
    }

    pub fn contains(self, phase: Phase) -> bool {
        self.0 >> phase as u8 & 1 == 1
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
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
