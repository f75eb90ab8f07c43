//! How much room a value takes, for the limit `scene_size`. It is nominal, so that every platform agrees.

use super::{Data, Kind, Name};

/// What a key or a value takes beside its text.
const ITEM_BYTES: usize = 64;
/// About what a node or a call takes, and the unit of a scene's size.
const UNIT_BYTES: usize = 1024;

/// The size of something that takes this many bytes.
pub(crate) fn size_of_bytes(bytes: usize) -> usize {
    bytes / UNIT_BYTES
}

impl Data {
    pub(crate) fn bytes(&self) -> usize {
        ITEM_BYTES
            + match &self.kind {
                Kind::Null | Kind::Bool(_) | Kind::Int(_) | Kind::Float(_) => 0,
                Kind::Text(text) => text.len(),
                Kind::List(items) => items.iter().map(Self::bytes).sum(),
                Kind::Record(members) => {
                    members.iter().map(|(key, value)| bytes_of_names([key]) + value.bytes()).sum()
                }
                Kind::Tagged(tag, args) => bytes_of_names([tag]) + args.bytes(),
            }
    }
}

pub(crate) fn bytes_of_names<'a>(names: impl IntoIterator<Item = &'a Name>) -> usize {
    names.into_iter().map(|name| ITEM_BYTES + name.len()).sum()
}
