//! Scenes: one model, and the files that hold it.

mod files;
mod includes;
mod model;
mod scxml;

pub use files::{Format, write_atomically};
pub use model::{Scene, Template};
