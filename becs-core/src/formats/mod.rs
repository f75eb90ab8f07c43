//! The files that hold scenes: RON, JSON, SCXML and glTF.

mod files;
mod folder;
mod gltf;
mod includes;
mod parts;
mod schema;
mod scxml;

pub use files::Format;
