//! Names that a library defines in one part of a scene and uses in another.

use crate::base::symbol::Symbol;
use crate::behavior::link;

/// A kind of name that core knows nothing of, such as an image's.
///
/// A library reports each definition and each mention from its `Deserialize`. If a scene defines any name of the
/// kind, loading warns of those that it only mentions. Outside a load, reports do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Namespace {
    pub(crate) noun: &'static str,
}

impl Namespace {
    /// The namespace of what warnings call `noun`.
    pub const fn new(noun: &'static str) -> Self {
        Self { noun }
    }

    /// Reports that the scene has something of this name.
    pub fn define(self, name: Symbol) {
        link::note_name(self, name, true);
    }

    /// Reports that the scene refers to this name.
    pub fn mention(self, name: Symbol) {
        link::note_name(self, name, false);
    }
}
