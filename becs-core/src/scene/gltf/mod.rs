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
use super::files::{Format, write_file};
use super::folder::{Disk, Folder, Noting};
use super::{Scene, includes};
use crate::error::LoadError;
use crate::limits::Limits;
use crate::registry::Registry;

impl Scene {
    /// Like [`open`](Self::open), and the file or its includes may also be glTF or GLB.
    ///
    /// Nodes become entities, placed by the components that [`Registry::node_components`] names.
    pub fn import(path: impl AsRef<Path>, registry: &Registry, limits: &Limits) -> Result<Self, LoadError> {
        includes::gather(path.as_ref(), limits, &mut Disk, Some(&registry.node_components))
    }

    /// Like [`import`](Self::import), and tells `note` of each path before it is looked for, so that a tool can
    /// watch them.
    pub fn import_noting(
        path: impl AsRef<Path>,
        registry: &Registry,
        limits: &Limits,
        note: impl FnMut(&Path),
    ) -> Result<Self, LoadError> {
        includes::gather(path.as_ref(), limits, &mut Noting(note.into()), Some(&registry.node_components))
    }

    /// Like [`write`](Self::write), and the file may also be glTF or GLB, with a node for each entity.
    pub fn export(&self, path: impl AsRef<Path>, registry: &Registry) -> Result<(), LoadError> {
        let path = path.as_ref();
        match Format::of_file(path)? {
            format if format.is_model() => {
                write_file(path, self.within(Model::empty(), registry)?.to_bytes(format)?)
            }
            _ => self.write(path),
        }
    }

    /// Writes `model` with this scene added to `path`, which may be the same file.
    ///
    /// An entity that has a node's name is attached to that node, and the others become new nodes. If `path`
    /// is in another folder, the model's buffers and images are copied there.
    pub fn export_into(
        &self,
        model: impl AsRef<Path>,
        path: impl AsRef<Path>,
        registry: &Registry,
        limits: &Limits,
    ) -> Result<(), LoadError> {
        let (from, to) = (model.as_ref(), path.as_ref());
        let format_of = |path: &Path| {
            let not_a_model = || format!("the name `{}` must end in .gltf or .glb", path.display());
            Format::from_path(path)
                .filter(|format| format.is_model())
                .ok_or_else(|| LoadError::new(not_a_model()))
        };
        let (from_format, to_format) = (format_of(from)?, format_of(to)?);
        let mut disk = Disk;
        let mut folder = Folder::around(from, limits, &mut disk)?;
        let bytes = folder.read(from)?;
        let model =
            self.within(Model::parse(&from.display().to_string(), &bytes, from_format, limits)?, registry)?;
        let bytes = model.to_bytes(to_format)?;
        uris::copy_files(&model.json, &mut folder, from, to)?;
        write_file(to, bytes)
    }

    fn within<'a>(&self, mut model: Model<'a>, registry: &Registry) -> Result<Model<'a>, LoadError> {
        write::embed(self, &mut model.json, &registry.node_components)?;
        Ok(model)
    }
}
