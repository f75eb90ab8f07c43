//! What the mutation tests and the fuzzer share: good files, ways to spoil them, and what a host does with them.

mod framing;
mod mutation;
mod pieces;
mod seeds;
mod trial;

/// A kind of file that BECS reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A scene in RON, or in JSON if it starts with `{`.
    Scene,
    /// A statechart.
    Scxml,
    /// A saved game. Its length and checksum are put right before it is read, so that changes get past them.
    Save,
    /// A binary glTF model.
    Glb,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Scene, Self::Scxml, Self::Save, Self::Glb];

    /// What commands and file names call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Scxml => "scxml",
            Self::Save => "save",
            Self::Glb => "glb",
        }
    }
}
