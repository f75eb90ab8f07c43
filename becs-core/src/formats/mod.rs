//! The files that hold scenes: RON, JSON, SCXML and glTF.

mod files;
mod folder;
mod gltf;
mod includes;
mod parts;
mod scene_files;
mod schema;
mod scxml;

pub use self::gltf::{ModelFile, ModelNode};
pub use files::Format;
pub use scene_files::SceneFiles;
