//! Scenes: one model, and the files that hold it.

mod files;
mod folder;
mod gltf;
mod includes;
mod model;
mod scxml;

pub use files::{Format, write_atomically};
pub use model::{Scene, Template};
