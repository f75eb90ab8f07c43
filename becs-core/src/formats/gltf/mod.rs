//! Scenes in glTF and GLB.
//!
//! An entity is a node, and what glTF has no word for goes in [`extras`]. The model is kept as the tree
//! that was read and never as types of ours, so whatever we do not know is written back as it came.

mod accessors;
mod clips;
mod container;
mod extras;
mod json;
mod nodes;
mod placement;
mod pose;
mod read;
mod uris;
mod write;

use std::path::Path;

use self::container::Model;
pub(super) use self::read::read;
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
        let format_of = |path: &Path| {
            let not_a_model = || format!("the name `{}` must end in .gltf or .glb", path.display());
            Format::from_path(path)
                .filter(|format| format.is_model())
                .ok_or_else(|| Error::new(not_a_model()))
        };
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
        write::embed(self, &mut model.json, &registry.gltf_components, limits)?;
        Ok(model)
    }
}
