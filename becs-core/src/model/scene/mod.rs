//! Scenes, whatever file they came from, and their builder.

mod builder;
mod model;

pub use model::{Scene, Template};
