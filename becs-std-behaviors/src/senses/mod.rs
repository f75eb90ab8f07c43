//! Finding and judging what is near.
//!
//! Searches go through the [`SpatialIndex`](index::SpatialIndex), so within a tick they all see the world as it was just before
//! `decide`. Nobody finds itself, and of two that are equally near the lower entity comes first.

pub mod frame;
mod grid;
pub mod index;
pub mod probe;
pub mod searching;
pub mod tree;
pub mod zone;

use becs_core::{Error, Phase, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .system("spatial_index", Phase::Decide, index::rebuild)?
        .doc("Notes where the entities are that have a tag that the maps search for");
    searching::register(registry)
}
