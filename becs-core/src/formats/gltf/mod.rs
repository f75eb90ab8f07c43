//! Scenes in glTF and GLB.
//!
//! An entity is a node, and what glTF has no word for goes in [`extras`]. The model is kept as the tree
//! that was read and never as types of ours, so whatever we do not know is written back as it came.

mod accessors;
mod animations;
mod clips;
mod colliders;
mod container;
mod extras;
mod joining;
mod json;
mod linking;
mod model_file;
mod nodes;
mod outline;
mod packing;
mod placement;
mod pose;
mod properties;
mod read;
mod reference;
mod uris;
mod write;

use std::path::Path;

use self::container::Model;
pub(super) use self::linking::ModelLinker;
pub use self::model_file::{ModelFile, ModelNode};
pub(super) use self::properties::Properties;
pub(super) use self::read::{NodeEntities, read};
use self::write::Attaching;
use super::files::Format;
use super::folder::{Disk, Folder};
use crate::base::disk::write_file;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::behavior::registry::Registry;
use crate::model::scene::Scene;

/// A model of nothing but the scene.
pub(super) fn to_bytes(scene: &Scene, format: Format, registry: &Registry) -> Result<Vec<u8>, Error> {
    scene.within(Model::empty(), registry, &Limits::default())?.to_bytes(format)
}

fn format_of(model: &Path) -> Result<Format, Error> {
    let not_a_model = || Error::new(format!("the name `{}` must end in .gltf or .glb", model.display()));
    Format::from_path(model).filter(|format| format.is_model()).ok_or_else(not_a_model)
}

impl Scene {
    /// Writes `model` with this scene added to `path`, which may be the same file.
    ///
    /// An entity that has a node's name is attached to that node, and the others become new nodes. If `path`
    /// is in another folder, the model's buffers and images are copied there.
    pub fn write_into(
        &self,
        model: impl AsRef<Path>,
        path: impl AsRef<Path>,
        registry: &Registry,
        limits: &Limits,
    ) -> Result<(), Error> {
        let (from, to) = (model.as_ref(), path.as_ref());
        let (from_format, to_format) = (format_of(from)?, format_of(to)?);
        let mut disk = Disk;
        let mut folder = Folder::around(from, limits, &mut disk)?;
        let bytes = folder.read(from)?;
        let model = self.within(
            Model::parse(&from.display().to_string(), &bytes, from_format, limits)?,
            registry,
            limits,
        )?;
        let bytes = model.to_bytes(to_format)?;
        uris::copy_files(&model.json, &mut folder, from, to)?;
        write_file(to, bytes)
    }

    fn within<'a>(
        &self,
        mut model: Model<'a>,
        registry: &Registry,
        limits: &Limits,
    ) -> Result<Model<'a>, Error> {
        write::embed(self, &mut model.json, Attaching::ToForeignNodes, &registry.gltf_components, limits)?;
        Ok(model)
    }
}
