//! Scenes, whatever file they came from, and their builder.

mod builder;
mod merge;
mod model;
mod patch;
mod relation;

#[cfg(feature = "formats")]
pub(crate) use merge::Merged;
pub use model::{Scene, Template};
pub use patch::{MapPatch, Patch, PrefabPatch};
pub use relation::{OnDespawn, Relation};
