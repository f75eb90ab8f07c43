//! Scenes: one model, and the files that hold it.

mod builder;
#[cfg(feature = "formats")]
mod files;
#[cfg(feature = "formats")]
mod folder;
#[cfg(feature = "formats")]
mod gltf;
#[cfg(feature = "formats")]
mod includes;
mod model;
#[cfg(feature = "formats")]
mod parts;
#[cfg(feature = "formats")]
mod scxml;

#[cfg(feature = "formats")]
pub use files::Format;
pub use model::{Scene, Template};
