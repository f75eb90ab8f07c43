//! Scenes, whatever file they came from, and their builder.

mod builder;
mod declarations;
mod merge;
mod model;
mod patch;
mod relation;

pub use declarations::Declarations;
#[cfg(feature = "formats")]
pub(crate) use merge::Merged;
pub use model::{ColliderKind, Scene, Template};
pub use patch::{MapPatch, Patch, PrefabPatch};
pub use relation::{OnDespawn, Relation};
