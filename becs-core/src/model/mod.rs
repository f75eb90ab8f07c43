//! Maps, scenes and input as they are written, before any name in them is looked up.

pub mod input;
pub mod map;
pub mod scene;
