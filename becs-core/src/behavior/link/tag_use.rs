//! What a scene does with each tag.

use crate::base::symbol::Symbol;
use crate::behavior::link;

/// One way in which a scene mentions a tag.
///
/// Tags need no declaration, and core does not store them. A library that does reports each mention while it is
/// parsed, so that loading can bind maps by tag and warn of a tag that is looked for in vain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TagUse {
    /// The prefab or entity being loaded has it from the start, and gets the maps that are bound to it.
    Carried,
    /// Something can come to have it.
    Granted,
    /// Something asks whether it is there.
    Tested,
    /// Something searches for those that have it, which may take an index.
    Sensed,
}

impl TagUse {
    /// Reports a mention, from a `Deserialize` or a `Default`. Outside a load it does nothing.
    pub fn note(self, tag: Symbol) {
        link::note_tag(self, tag);
    }
}
