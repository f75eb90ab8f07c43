//! Finding and judging what is near.
//!
//! Searches go through the [`SpatialIndex`](index::SpatialIndex), so within a tick they all see the world as it was just before
//! `decide`. Nobody finds itself, and of two that are equally near the lower entity comes first.
//!
//! The index has a grid for each tag that the loaded maps search for, and a k-d tree in any crowded cell. Rows are
//! gathered in parallel, and then each tag is sorted on one thread. A scene with no senses has no index.
//!
//! Finding the nearest takes about constant time at an even density, and logarithmic time in a crowd, even one on a
//! single point. A search for all costs as much as it finds, so it is quadratic when everyone is on one spot. An entity
//! at exactly the distance `within` or `beyond` is found.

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
